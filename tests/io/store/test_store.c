/* What a store holds, and what that costs. */
#include "io/store/catalog.h"
#include "io/store/fake_disk.h"

#include <string.h>

static void assert_disk_holds(fake_disk *disk, const ashlar_world *world,
                              const ashlar_box *chunks) {
    const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
    assert_worlds_equal(world, reader.world, chunks);
    assert_int_equal(hash_of(reader.world), hash_of(world));
    session_close(&reader);
}

/* A cell in each of `side` by `side` chunks. */
static void scatter(ashlar_world *world, int32_t side, ashlar_material_id material) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_box(edit, BOX(0, 0, 0, side - 1, 0, side - 1), ASHLAR_AIR);
    EACH_POINT (at, BOX(0, 0, 0, side - 1, 0, side - 1))
        ashlar_edit_set_cell(edit, AT(16 * at[0] + at[2] % 16, 3, 16 * at[2]), material);
    commit_edit(edit);
}

/* What a save writes besides its content: the gap in its pack, and that in the manifest. */
enum { GAPS = 2 * ASHLARI_COPY_GAP };

TEST(some_of_everything_comes_back) {
    fake_disk *disk = fake_disk_create();
    const session open = session_open(disk, 0);
    furnish_sample(open.world);
    session_flush(&open);
    assert_disk_holds(disk, open.world, SAMPLE_CHUNKS);
    assert_in_range(fake_disk_used_bytes(disk) - GAPS, 1, 2000); /* With 262,144 uniform chunks. */
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(the_corners_of_space_come_back) {
    const int32_t max_chunk = ASHLAR_CHUNK_LIMIT - 1;
    fake_disk *disk = fake_disk_create();
    const session open = session_open(disk, 0);
    load_air(open.world, BOX(~max_chunk, ~max_chunk, ~max_chunk, max_chunk, max_chunk, max_chunk));
    set_cell(open.world, AT(16 * ~max_chunk, 16 * max_chunk, 16 * ~max_chunk), 1);
    set_cell(open.world, AT(16 * max_chunk + 15, 16 * ~max_chunk, 16 * max_chunk),
             ASHLAR_LAST_MATERIAL);
    session_flush(&open);
    assert_disk_holds(disk, open.world,
                      BOX(max_chunk, ~max_chunk, max_chunk, max_chunk, ~max_chunk, max_chunk));
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_long_game_of_many_sittings_stays_right_and_small) {
    fake_disk *disk = fake_disk_create();
    ashlar_world *truth = new_bare_world(NULL);
    session open = session_open(disk, 0);
    for (uint32_t step = 1; step <= 300; step++) {
        play_step(truth, step);
        play_step(open.world, step);
        assert_ok(save_step(&open, step, NULL));
        const ashlar_store_info info = store_info(open.store);
        assert_int_equal(info.save_count, step);
        assert_int_equal(fake_disk_count_files(disk), info.pack_count + 1);
        assert_in_range(info.pack_count, 1, 4);
        assert_true(2 * info.dead_bytes <= info.pack_bytes - info.pack_count * ASHLARI_COPY_GAP);
        assert_int_equal(fake_disk_used_bytes(disk) - fake_disk_find(disk, "manifest")->size,
                         info.pack_bytes);
        if (step % 7) continue;
        assert_disk_holds(disk, truth, step % 49 ? NULL : PLAYED_CHUNKS);
        session_close(&open);
        open = session_open(disk, ASHLAR_STORE_MUST_EXIST);
        assert_int_equal(saved_step(open.store), step);
        assert_int_equal(store_info(open.store).dead_bytes, info.dead_bytes);
    }
    session_close(&open);
    ashlar_world_destroy(truth);
    fake_disk_destroy(disk);
}

TEST(a_save_costs_what_changed_and_opening_costs_the_index) {
    fake_disk *disk = fake_disk_create();
    session open = session_open(disk, 0);
    scatter(open.world, 64, 1);
    session_flush(&open);
    const int64_t whole = disk->bytes_written - GAPS - ASHLARI_COPY_GAP; /* Opening wrote one. */
    session_close(&open);

    ashlar_world *streaming = new_world(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
    disk->bytes_read = 0;
    assert_ok(fake_disk_open(disk, streaming, 0, &open.store, NULL));
    assert_in_range(disk->bytes_read, 1, 4096); /* Less than a byte for each chunk. */
    ashlar_store_close(open.store);
    ashlar_world_destroy(streaming);

    open = session_open(disk, 0);
    disk->operations = disk->bytes_read = disk->bytes_written = 0;
    session_flush(&open);
    set_cell(open.world, AT(5, 5, 5), 1);
    set_cell(open.world, AT(5, 5, 5), ASHLAR_AIR);
    session_flush(&open);
    assert_int_equal(disk->operations, 0);
    set_cell(open.world, AT(5, 5, 5), 1);
    session_flush(&open);
    assert_int_equal(disk->bytes_read, 0);
    assert_in_range(disk->bytes_written - GAPS, 1, whole / 200);
    assert_int_equal(store_info(open.store).written_bytes, disk->bytes_written);
    for (int32_t n = 1; n < 256; n++) {
        set_cell(open.world, AT(16 * (n % 64), 9, 16 * (n / 64)), 2);
        session_flush(&open);
    }
    assert_in_range(disk->bytes_written / 256 - GAPS, 1, whole / 100); /* Merges included. */
    assert_disk_holds(disk, open.world, NULL);

    scatter(open.world, 64, 3);
    session_flush(&open);
    assert_int_equal(store_info(open.store).dead_bytes, 0);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(unloading_deletes_nothing) {
    fake_disk *disk = fake_disk_create();
    ashlar_world *truth = new_bare_world(NULL);
    play_step(truth, 1);
    const session open = session_open(disk, 0);
    play_step(open.world, 1);
    set_cell(truth, AT(1, 1, 1), 9);
    set_cell(open.world, AT(1, 1, 1), 9);
    session_flush(&open);
    unload(open.world, BOX(-4, -2, -2, 0, 1, 0));
    set_cell(truth, AT(20, 1, 1), 9);
    set_cell(open.world, AT(20, 1, 1), 9);
    session_flush(&open);
    ashlar_chunk *chunk;
    assert_ok(ashlar_store_load_chunk(open.store, AT(0, 0, 0), &chunk, NULL));
    put_chunk(open.world, AT(0, 0, 0), chunk);
    ashlar_chunk_release(chunk);
    assert_int_equal(cell_of(open.world, AT(1, 1, 1)), 9);
    assert_ok(ashlar_store_load_chunk(open.store, AT(-50, 0, 0), &chunk, NULL));
    assert_null(chunk);

    /* Chunks that the background answered for when they were unloaded stay unknown. */
    const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
    assert_worlds_equal(truth, reader.world, BOX(-4, -2, -2, -1, 1, 1));
    assert_worlds_equal(truth, reader.world, BOX(0, 0, 0, 3, 0, 0));
    assert_int_equal(cell_of(reader.world, AT(0, -20, 0)), ASHLAR_UNKNOWN);
    session_close(&reader);
    session_close(&open);
    ashlar_world_destroy(truth);
    fake_disk_destroy(disk);
}

TEST(an_edit_that_was_saved_and_undone_follows_the_backgrounds_again) {
    fake_disk *disk = fake_disk_create();
    session open = {new_air_world(NULL), NULL};
    assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    ashlar_snapshot *before = take_snapshot(open.world);
    scatter(open.world, 8, 1);
    unload(open.world, BOX(9, 0, 0, 9, 0, 0));
    session_flush(&open);
    ashlar_edit *edit = begin_edit(open.world);
    ashlar_edit_restore_world(edit, before);
    commit_edit(edit);
    session_flush(&open);
    assert_disk_holds(disk, open.world, NULL);

    edit = begin_edit(open.world);
    ashlar_edit_add_background(edit, NULL, 5);
    commit_edit(edit);
    unload(open.world, BOX(1, 0, 0, 1, 0, 0));
    session_flush(&open);
    assert_disk_holds(disk, open.world, BOX(0, 0, 0, 9, 0, 0));
    ashlar_chunk *chunk;
    assert_ok(ashlar_store_load_chunk(open.store, AT(0, 0, 0), &chunk, NULL));
    assert_null(chunk);
    ashlar_snapshot_release(before);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_renumbered_game_rewrites_nothing_and_loses_nothing) {
    fake_disk *disk = fake_disk_create();
    session open = session_open(disk, 0);
    name_material(open.world, 1, "stone");
    name_material(open.world, 2, "tin");
    scatter(open.world, 4, 2);
    fill_box(open.world, BOX(16, 0, 16, 31, 15, 31), 1);
    session_flush(&open);
    const uint64_t packed = store_info(open.store).pack_bytes;
    session_close(&open);

    open.world = new_bare_world(NULL);
    name_material(open.world, 1, "gold");
    name_material(open.world, 2, "stone");
    assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    assert_int_equal(cell_of(open.world, AT(20, 5, 20)), 2);
    assert_int_equal(cell_of(open.world, AT(0, 3, 0)), 3);
    session_flush(&open);
    assert_int_equal(store_info(open.store).pack_bytes, packed);
    /* Each now has, in this game's ids, just what the records have in theirs. */
    set_cell(open.world, AT(0, 3, 0), 2);
    fill_box(open.world, BOX(16, 0, 16, 31, 15, 31), 1);
    session_flush(&open);
    session_close(&open);

    open = session_open(disk, 0);
    assert_int_equal(cell_of(open.world, AT(0, 3, 0)), 1);
    assert_int_equal(cell_of(open.world, AT(16, 3, 0)), 2);
    assert_int_equal(cell_of(open.world, AT(20, 5, 20)), 3);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_replaced_world_stays_until_the_first_save) {
    fake_disk *disk = fake_disk_create();
    const session first = session_open(disk, 0);
    furnish_sample(first.world);
    assert_ok(save_step(&first, 7, NULL));
    ashlar_store_close(first.store);
    const session second = session_open(disk, ASHLAR_STORE_REPLACE);
    play_step(second.world, 1);
    assert_disk_holds(disk, first.world, NULL);
    session_flush(&second);
    assert_disk_holds(disk, second.world, SAMPLE_CHUNKS);
    assert_int_equal(saved_step(second.store), 0);
    assert_int_equal(fake_disk_count_files(disk), 2);
    session_close(&second);
    ashlar_world_destroy(first.world);
    fake_disk_destroy(disk);
}

typedef struct meanwhile {
    session open;
    fake_disk *disk;
    uint32_t step;
} meanwhile;

static void save_and_load_meanwhile(void *user) {
    const meanwhile *other = user;
    assert_int_equal(save_step(&other->open, 9, NULL), ASHLAR_ERROR_BUSY);
    ashlar_chunk *chunk;
    assert_ok(ashlar_store_load_chunk(other->open.store, AT(-1, 0, 0), &chunk, NULL));
    assert_non_null(chunk);
    ashlar_chunk_release(chunk);
}

static void play_on_meanwhile(void *user) {
    meanwhile *writer = user;
    for (int n = 0; n < 12; n++) {
        play_step(writer->open.world, ++writer->step);
        assert_ok(save_step(&writer->open, writer->step, NULL));
    }
}

TEST(others_may_come_between_any_two_operations) {
    fake_disk *disk = fake_disk_create();
    meanwhile writer = {session_open(disk, 0), disk, 0};
    play_on_meanwhile(&writer);
    disk->user = &writer;
    for (int64_t nth = 1; nth <= 10; nth++) {
        disk->interruption = save_and_load_meanwhile;
        disk->fault_at = disk->operations + nth;
        play_step(writer.open.world, ++writer.step);
        assert_ok(save_step(&writer.open, writer.step, NULL));
        assert_true(disk->operations >= disk->fault_at);

        /* The writer reclaims the packs of the manifest that a reader has just read. */
        disk->interruption = play_on_meanwhile;
        disk->fault_at = disk->operations + nth;
        const uint32_t before = writer.step;
        const uint64_t hash = hash_of(writer.open.world);
        const session reader =
            session_open(disk, ASHLAR_STORE_READ_ONLY | (nth % 2 ? ASHLAR_STORE_SKIP_DAMAGED : 0));
        assert_int_equal(hash_of(reader.world),
                         saved_step(reader.store) == before ? hash : hash_of(writer.open.world));
        session_close(&reader);
    }
    session_close(&writer.open);
    fake_disk_destroy(disk);
}

TEST(misuse_is_refused_and_changes_nothing) {
    fake_disk *disk = fake_disk_create();
    ashlar_world *other = new_bare_world(NULL);
    ashlar_store *store;
    const session open = session_open(disk, 0);
    assert_int_equal(fake_disk_open(disk, other, ASHLAR_STORE_READ_ONLY, &store, NULL),
                     ASHLAR_ERROR_NOT_FOUND);
    ashlar_snapshot *old = take_snapshot(open.world);
    play_step(open.world, 1);
    assert_ok(save_step(&open, 1, NULL));
    const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
    disk->bytes_written = 0;

    assert_int_equal(ashlar_store_save(open.store, old, NULL, NULL), ASHLAR_ERROR_STATE);
    assert_refused(ashlar_store_save(reader.store, old, NULL, NULL));
    assert_int_equal(save_step(&reader, 2, NULL), ASHLAR_ERROR_STATE);
    assert_refused(ashlar_store_flush(open.store, other, NULL, NULL));
    assert_refused(ashlar_store_save(open.store, NULL, NULL, NULL));
    assert_refused(
        ashlar_store_save(open.store, old, SIZED(ashlar_save_options, .game_byte_count = 1), NULL));
    assert_int_equal(
        ashlar_store_save(open.store, old,
                          SIZED(ashlar_save_options, .game_bytes = "", .game_byte_count = 1 << 25),
                          NULL),
        ASHLAR_ERROR_LIMIT);
    assert_int_equal(ashlar_store_serve(open.store, open.world, NULL, NULL, NULL),
                     ASHLAR_ERROR_STATE);
    ashlar_chunk *chunk;
    assert_refused(ashlar_store_load_chunk(open.store, AT(1 << 26, 0, 0), &chunk, NULL));
    size_t size;
    assert_int_equal(ashlar_store_read_game_bytes(open.store, NULL, 0, &size), ASHLAR_ERROR_LIMIT);
    assert_int_equal(size, 4);
    load_air(other, BOX(0, 0, 0, 0, 0, 0));
    const uint64_t hash = hash_of(other);
    assert_int_equal(fake_disk_open(disk, other, 0, &store, NULL), ASHLAR_ERROR_STATE);
    assert_int_equal(hash_of(other), hash);
    assert_int_equal(disk->bytes_written, 0);

    ashlar_snapshot_release(old);
    ashlar_world_destroy(other);
    session_close(&reader);
    session_close(&open);
    fake_disk_destroy(disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(some_of_everything_comes_back),
        cmocka_unit_test(the_corners_of_space_come_back),
        cmocka_unit_test(a_long_game_of_many_sittings_stays_right_and_small),
        cmocka_unit_test(a_save_costs_what_changed_and_opening_costs_the_index),
        cmocka_unit_test(unloading_deletes_nothing),
        cmocka_unit_test(an_edit_that_was_saved_and_undone_follows_the_backgrounds_again),
        cmocka_unit_test(a_renumbered_game_rewrites_nothing_and_loses_nothing),
        cmocka_unit_test(a_replaced_world_stays_until_the_first_save),
        cmocka_unit_test(others_may_come_between_any_two_operations),
        cmocka_unit_test(misuse_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
