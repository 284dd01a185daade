/* Orders of calls in which a save and the world could come to disagree about what is saved. */
#include "io/delta/replica.h"
#include "io/store/fake_disk.h"
#include "io/store/open.h"

#include <stdlib.h>

#define HOME BOX(0, 0, 0, 0, 0, 0)
#define CELL AT(1, 1, 1)

enum { GROUND = 3, HOUSE = 7 };

static session start(fake_disk *disk, bool streams) {
    const ashlar_stream_options stream = {.struct_size = sizeof stream};
    session open = {new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                                    .stream = streams ? &stream : NULL)),
                    NULL};
    if (disk) assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    return open;
}

static void build_house(ashlar_world *world) {
    load_air(world, HOME);
    set_cell(world, CELL, HOUSE);
}

static void add_air(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    commit_edit(edit);
}

static ashlar_status restore(ashlar_world *world, const ashlar_snapshot *snapshot) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_restore_world(edit, snapshot);
    return ashlar_edit_commit(edit, NULL, NULL);
}

static void settle(const session *open) {
    for (int i = 0; i < 3; i++) {
        assert_ok(ashlar_store_serve(
            open->store, open->world,
            SIZED(ashlar_serve_options, .flags = ASHLAR_SERVE_UNTIL_LOADED), NULL, NULL));
    }
}

static ashlar_ticket_id come_home(const session *open) {
    ashlar_ticket_id ticket;
    assert_ok(ashlar_world_add_ticket(open->world, HOME, 0, &ticket));
    settle(open);
    return ticket;
}

static void leave(const session *open, ashlar_ticket_id ticket) {
    assert_ok(ashlar_world_remove_ticket(open->world, ticket));
    settle(open);
}

static ashlar_material_id cell_on_disk(fake_disk *disk) {
    const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
    const ashlar_material_id material = cell_of(reader.world, CELL);
    session_close(&reader);
    return material;
}

/* ashlar_snapshot_save() with ASHLAR_STORE_REPLACE. */
static ashlar_status replace(fake_disk *disk, const ashlar_snapshot *snapshot) {
    ashlar_store *store;
    ashlar_error error;
    assert_ok(ashlari_store_open(&disk->folder, NULL, snapshot->object.heap,
                                 SIZED(ashlar_store_options, .flags = ASHLAR_STORE_REPLACE), &store,
                                 &error));
    const ashlar_status status = ashlar_store_save(store, snapshot, NULL, NULL);
    ashlar_store_close(store);
    return status;
}

static ashlar_status replace_now(fake_disk *disk, const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_status status = replace(disk, snapshot);
    ashlar_snapshot_release(snapshot);
    return status;
}

TEST(a_chunk_that_is_unloaded_before_its_snapshot_is_saved_stays_saved) {
    for (int in_one_call = 0; in_one_call < 2; in_one_call++) {
        fake_disk *disk = fake_disk_create();
        const session open = start(in_one_call ? NULL : disk, false);
        build_house(open.world);
        ashlar_snapshot *late = take_snapshot(open.world);
        unload(open.world, HOME);
        add_air(open.world);
        if (in_one_call) {
            assert_ok(replace(disk, late));
            assert_int_equal(replace_now(disk, open.world), ASHLAR_ERROR_STATE);
        } else {
            assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
            session_flush(&open);
        }
        set_cell(open.world, AT(99, 0, 0), 1);
        assert_int_equal(cell_of(open.world, CELL), ASHLAR_UNKNOWN);
        assert_int_equal(cell_on_disk(disk), HOUSE);
        ashlar_snapshot_release(late);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_box_that_is_loaded_before_a_late_save_does_not_replace_what_that_saves) {
    for (int variant = 0; variant < 8; variant++) {
        const bool streams = variant & 1, saves_in_a_row = variant & 2, is_uniform = variant & 4;
        fake_disk *disk = fake_disk_create();
        const session open = start(disk, streams);
        build_house(open.world);
        if (is_uniform) fill_box(open.world, BOX(0, 0, 0, 15, 15, 15), HOUSE);
        ashlar_snapshot *late = take_snapshot(open.world);
        unload(open.world, HOME);
        load_air(open.world, BOX(-1, 0, 0, 1, 0, 0));
        ashlar_snapshot *next = take_snapshot(open.world);
        assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
        if (saves_in_a_row) assert_ok(ashlar_store_save(open.store, next, NULL, NULL));
        session_flush(&open);
        assert_int_equal(cell_on_disk(disk), HOUSE);

        ashlar_edit *edit = begin_edit(open.world);
        assert_ok(ashlar_edit_set_cell(edit, AT(16, 0, 0), 1));
        assert_int_equal(ashlar_edit_set_cell(edit, AT(2, 2, 2), 1), ASHLAR_ERROR_UNKNOWN_SPACE);
        ashlar_edit_cancel(edit);
        if (streams) come_home(&open);
        assert_int_equal(cell_of(open.world, CELL), streams ? HOUSE : ASHLAR_UNKNOWN);
        session_flush(&open);
        assert_int_equal(cell_on_disk(disk), HOUSE);
        const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
        assert_int_equal(cell_of(reader.world, AT(-1, 0, 0)), ASHLAR_AIR);
        session_close(&reader);
        ashlar_snapshot_release(late);
        ashlar_snapshot_release(next);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_box_that_is_loaded_and_then_written_is_saved_like_any_edit) {
    fake_disk *disk = fake_disk_create();
    const session open = start(disk, false);
    build_house(open.world);
    ashlar_snapshot *late = take_snapshot(open.world);
    unload(open.world, HOME);
    load_air(open.world, HOME);
    set_cell(open.world, CELL, 1);
    assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
    session_flush(&open);
    assert_int_equal(cell_on_disk(disk), 1);
    set_cell(open.world, CELL, ASHLAR_AIR);
    session_flush(&open);
    assert_int_equal(cell_on_disk(disk), ASHLAR_AIR);
    ashlar_snapshot_release(late);
    session_close(&open);
    fake_disk_destroy(disk);
}

static ashlar_chunk *new_ground(const ashlar_world *world, bool is_uniform) {
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) cells[i] = i > 0 || is_uniform ? GROUND : 1;
    ashlar_chunk *chunk;
    assert_ok(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), &chunk));
    return chunk;
}

/* The house is unloaded with its last edit unsaved, and streaming asks for the chunk again. The
 * late save runs after `steps` of these: the request is taken, it is answered, and the answer
 * appears. */
static void save_late_while_streaming(int steps, bool was_saved, bool is_uniform) {
    fake_disk *disk = fake_disk_create();
    const session open = start(disk, true);
    come_home(&open);
    if (was_saved) {
        set_cell(open.world, CELL, GROUND);
        session_flush(&open);
    }
    set_cell(open.world, CELL, HOUSE);
    ashlar_snapshot *late = take_snapshot(open.world);
    unload(open.world, HOME);
    ashlar_chunk *ground = new_ground(open.world, is_uniform);
    ashlar_request load;
    assert_ok(ashlar_world_stream(open.world));
    assert_ok(ashlar_world_take_request(open.world, &load));
    assert_int_equal(load.kind, ASHLAR_REQUEST_LOAD);
    if (steps > 1) assert_ok(ashlar_world_complete_request(open.world, load.id, ground, NULL));
    if (steps > 2) assert_ok(ashlar_world_stream(open.world));
    assert_int_equal(cell_of(open.world, CELL), steps > 2 ? GROUND : ASHLAR_UNKNOWN);

    ashlar_snapshot *next = take_snapshot(open.world);
    assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
    assert_ok(ashlar_store_save(open.store, next, NULL, NULL));
    assert_int_equal(cell_on_disk(disk), HOUSE);
    assert_ok(ashlar_world_stream(open.world));
    if (steps == 1) assert_ok(ashlar_world_complete_request(open.world, load.id, ground, NULL));
    settle(&open);
    assert_int_equal(cell_of(open.world, CELL), HOUSE);

    set_cell(open.world, CELL, 1);
    session_flush(&open);
    assert_int_equal(cell_on_disk(disk), 1);
    ashlar_chunk_release(ground);
    ashlar_snapshot_release(late);
    ashlar_snapshot_release(next);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_chunk_that_streams_in_before_a_late_save_does_not_replace_what_that_saves) {
    for (int steps = 3; steps > 0; steps--) {
        for (int variant = 0; variant < 4; variant++)
            save_late_while_streaming(steps, variant & 1, variant & 2);
    }
}

TEST(a_chunk_that_streams_in_and_is_then_written_is_saved_like_any_edit) {
    fake_disk *disk = fake_disk_create();
    const session open = start(disk, true);
    come_home(&open);
    set_cell(open.world, CELL, HOUSE);
    ashlar_snapshot *late = take_snapshot(open.world);
    unload(open.world, HOME);
    settle(&open);
    set_cell(open.world, CELL, 1);
    assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
    settle(&open);
    session_flush(&open);
    assert_int_equal(cell_of(open.world, CELL), 1);
    assert_int_equal(cell_on_disk(disk), 1);
    ashlar_snapshot_release(late);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(an_undo_stands_though_the_snapshot_before_it_is_saved_afterwards) {
    for (int has_background = 0; has_background < 2; has_background++) {
        fake_disk *disk = fake_disk_create();
        const session open = start(disk, false);
        if (has_background) add_air(open.world);
        ashlar_snapshot *empty = take_snapshot(open.world);
        build_house(open.world);
        ashlar_snapshot *late = take_snapshot(open.world);
        assert_ok(restore(open.world, empty));
        assert_ok(ashlar_store_save(open.store, late, NULL, NULL));
        set_material(open.world, 1, SIZED(ashlar_material, .name = "stone"));
        session_flush(&open);
        assert_int_equal(cell_on_disk(disk), has_background ? ASHLAR_AIR : ASHLAR_UNKNOWN);
        build_house(open.world);
        ashlar_snapshot_release(empty);
        ashlar_snapshot_release(late);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_snapshot_from_before_the_opening_only_unloads) {
    fake_disk *disk = fake_disk_create();
    session open = start(disk, false);
    build_house(open.world);
    session_flush(&open);
    session_close(&open);
    open = start(NULL, false);
    ashlar_snapshot *blank = take_snapshot(open.world);
    assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
    assert_ok(restore(open.world, blank));
    add_air(open.world);
    session_flush(&open);
    assert_int_equal(cell_on_disk(disk), HOUSE);
    ashlar_snapshot_release(blank);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_streaming_world_moves_to_no_store_that_lacks_its_chunks) {
    fake_disk *disks[2] = {fake_disk_create(), fake_disk_create()};
    session open = start(disks[0], true);
    ashlar_ticket_id ticket = come_home(&open);
    set_cell(open.world, CELL, HOUSE);
    leave(&open, ticket);
    ashlar_store *other;
    assert_int_equal(fake_disk_open(disks[1], open.world, 0, &other, NULL), ASHLAR_ERROR_BUSY);
    assert_int_equal(replace_now(disks[1], open.world), ASHLAR_ERROR_STATE);
    ashlar_store_close(open.store);
    assert_int_equal(fake_disk_open(disks[1], open.world, 0, &other, NULL), ASHLAR_ERROR_STATE);

    /* With all of it loaded, the new store gets it though nothing has been edited. */
    assert_ok(fake_disk_open(disks[0], open.world, 0, &open.store, NULL));
    ticket = come_home(&open);
    ashlar_store_close(open.store);
    assert_ok(fake_disk_open(disks[1], open.world, 0, &open.store, NULL));
    leave(&open, ticket);
    session_close(&open);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(cell_on_disk(disks[i]), HOUSE);
        fake_disk_destroy(disks[i]);
    }
}

TEST(a_redo_brings_back_a_chunk_that_only_the_store_has_until_that_is_overwritten) {
    for (int saves_between = 0; saves_between < 2; saves_between++) {
        fake_disk *disk = fake_disk_create();
        const session open = start(disk, true);
        const ashlar_ticket_id ticket = come_home(&open);
        ashlar_snapshot *before = take_snapshot(open.world);
        set_cell(open.world, CELL, HOUSE);
        leave(&open, ticket);
        ashlar_snapshot *after = take_snapshot(open.world);
        assert_ok(restore(open.world, before));
        if (saves_between) session_flush(&open);
        assert_int_equal(restore(open.world, after),
                         saves_between ? ASHLAR_ERROR_UNKNOWN_SPACE : 0);
        come_home(&open);
        assert_int_equal(cell_of(open.world, CELL), saves_between ? ASHLAR_AIR : HOUSE);
        ashlar_snapshot_release(before);
        ashlar_snapshot_release(after);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_chunk_that_is_given_up_goes_from_the_store_and_is_generated_again) {
    fake_disk *disk = fake_disk_create();
    const session open = start(disk, true);
    const ashlar_ticket_id ticket = come_home(&open);
    set_cell(open.world, CELL, HOUSE);
    leave(&open, ticket);
    ashlar_edit *edit = begin_edit_with(open.world, ASHLAR_EDIT_IGNORE_SAVED);
    ashlar_edit_unload(edit, HOME);
    commit_edit(edit);
    come_home(&open);
    assert_int_equal(cell_of(open.world, CELL), ASHLAR_AIR);
    assert_int_equal(cell_on_disk(disk), HOUSE);
    session_flush(&open);
    assert_int_equal(cell_on_disk(disk), ASHLAR_UNKNOWN);
    session_close(&open);
    fake_disk_destroy(disk);
}

TEST(a_prediction_is_saved_only_once_it_is_confirmed_even_if_that_changes_nothing) {
    for (int fills = 0; fills < 2; fills++) {
        const ashlar_box *cells = fills ? BOX(0, 0, 0, 15, 15, 15) : BOX(1, 1, 1, 1, 1, 1);
        fake_disk *disk = fake_disk_create();
        const session open = start(disk, true);
        ashlar_world *server = new_client();
        load_air(server, HOME);
        ashlar_snapshot *sent = take_snapshot(server);
        const ashlar_ticket_id ticket = come_home(&open);
        ashlar_edit *edit = begin_edit_with(open.world, ASHLAR_EDIT_PREDICTED);
        ashlar_edit_fill_box(edit, cells, HOUSE);
        commit_edit(edit);
        ashlar_snapshot *predicted = take_snapshot(open.world);
        assert_ok(ashlar_store_save(open.store, predicted, NULL, NULL));
        assert_int_equal(cell_on_disk(disk), ASHLAR_AIR);
        fill_box(server, cells, HOUSE);
        assert_ok(send_changes(server, &sent, open.world, NULL, ASHLAR_APPLY_PARTIAL).status);
        leave(&open, ticket);
        assert_int_equal(cell_on_disk(disk), HOUSE);
        ashlar_snapshot_release(predicted);
        ashlar_snapshot_release(sent);
        ashlar_world_destroy(server);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

TEST(a_chunk_that_a_host_pages_out_with_its_codec_is_in_the_next_state_record) {
    ashlar_world *world = new_bare_world(NULL);
    add_air(world);
    set_cell(world, CELL, HOUSE);
    ashlar_codec *codecs[2];
    ashlar_chunk *content;
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_codec_create(world, NULL, &codecs[0]));
    assert_ok(ashlar_snapshot_take_chunk(snapshot, HOME->min, &content));
    free(encode_chunk(codecs[0], content).bytes);
    unload(world, HOME);
    const byte_copy saved = encode_state(codecs[0], world);
    ashlar_world *resumed = new_bare_world(NULL);
    assert_ok(ashlar_codec_resume(resumed, saved.bytes, saved.size, NULL, &codecs[1], NULL));
    assert_int_equal(cell_of(resumed, CELL), ASHLAR_UNKNOWN);
    free(saved.bytes);
    ashlar_chunk_release(content);
    ashlar_snapshot_release(snapshot);
    for (int i = 0; i < 2; i++) ashlar_codec_destroy(codecs[i]);
    ashlar_world_destroy(resumed);
    ashlar_world_destroy(world);
}

TEST(a_client_that_resumes_keeps_its_overlay_ids_clear_of_the_servers) {
    ashlar_world *worlds[3] = {new_client(), new_client(), new_client()};
    ashlar_snapshot *sent = NULL;
    assert_ok(send_changes(worlds[0], &sent, worlds[1], NULL, 0).status);
    ashlar_codec *codecs[2];
    assert_ok(ashlar_codec_create(worlds[1], NULL, &codecs[0]));
    const byte_copy saved = encode_state(codecs[0], worlds[1]);
    assert_ok(ashlar_codec_resume(worlds[2], saved.bytes, saved.size, NULL, &codecs[1], NULL));
    ashlar_overlay_id id;
    ashlar_edit *edit = begin_edit(worlds[2]);
    ashlar_edit_add_overlay(edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS), &id);
    commit_edit(edit);
    assert_int_equal(id, ((uint64_t)1 << 48) + 1);
    free(saved.bytes);
    ashlar_snapshot_release(sent);
    for (int i = 0; i < 2; i++) ashlar_codec_destroy(codecs[i]);
    for (int i = 0; i < 3; i++) ashlar_world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chunk_that_is_unloaded_before_its_snapshot_is_saved_stays_saved),
        cmocka_unit_test(a_box_that_is_loaded_before_a_late_save_does_not_replace_what_that_saves),
        cmocka_unit_test(a_box_that_is_loaded_and_then_written_is_saved_like_any_edit),
        cmocka_unit_test(
            a_chunk_that_streams_in_before_a_late_save_does_not_replace_what_that_saves),
        cmocka_unit_test(a_chunk_that_streams_in_and_is_then_written_is_saved_like_any_edit),
        cmocka_unit_test(an_undo_stands_though_the_snapshot_before_it_is_saved_afterwards),
        cmocka_unit_test(a_snapshot_from_before_the_opening_only_unloads),
        cmocka_unit_test(a_streaming_world_moves_to_no_store_that_lacks_its_chunks),
        cmocka_unit_test(
            a_redo_brings_back_a_chunk_that_only_the_store_has_until_that_is_overwritten),
        cmocka_unit_test(a_chunk_that_is_given_up_goes_from_the_store_and_is_generated_again),
        cmocka_unit_test(
            a_prediction_is_saved_only_once_it_is_confirmed_even_if_that_changes_nothing),
        cmocka_unit_test(a_chunk_that_a_host_pages_out_with_its_codec_is_in_the_next_state_record),
        cmocka_unit_test(a_client_that_resumes_keeps_its_overlay_ids_clear_of_the_servers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
