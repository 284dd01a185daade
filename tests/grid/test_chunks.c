/* Coordinates, the forms of a chunk, its channels and its version. */
#include "grid/chunk/chunk.h"
#include "grid/chunk/validate.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define ORIGIN AT(0, 0, 0)
#define FIRST_CHUNK BOX(0, 0, 0, 15, 15, 15)

TEST(negative_cells_belong_to_negative_chunks) {
    int32_t chunk[3];
    int32_t local[3];
    assert_ok(ashlar_cell_split(AT(-1, -16, -17), chunk, local));
    assert_triple(chunk, -1, -1, -2);
    assert_triple(local, 15, 0, 15);
    assert_ok(ashlar_cell_split(AT(15, ASHLAR_CELL_LIMIT - 1, -ASHLAR_CELL_LIMIT), chunk, local));
    assert_triple(chunk, 0, ASHLAR_CHUNK_LIMIT - 1, -ASHLAR_CHUNK_LIMIT);
    assert_triple(local, 15, 15, 0);
    assert_refused(ashlar_cell_split(AT(0, ASHLAR_CELL_LIMIT, 0), chunk, local));
    assert_refused(ashlar_cell_split(AT(0, 0, -ASHLAR_CELL_LIMIT - 1), chunk, local));
}

TEST(a_palette_grows_from_four_materials_to_five_and_shrinks_again) {
    ashlar_world *world = new_air_world(NULL);
    for (int32_t i = 1; i <= 3; i++) set_cell(world, AT(i, 0, 0), 100 * i);
    assert_int_equal(chunk_info(world, ORIGIN).material_count, 4);
    assert_int_equal(chunk_info(world, ORIGIN).payload_bytes, 1024);
    set_cell(world, AT(4, 0, 0), 7);
    assert_int_equal(chunk_info(world, ORIGIN).payload_bytes, 1536);
    set_cell(world, AT(2, 0, 0), 7);
    assert_int_equal(chunk_info(world, ORIGIN).payload_bytes, 1024);
    fill_box(world, BOX(0, 0, 0, 4, 0, 0), ASHLAR_AIR);
    assert_int_equal(chunk_info(world, ORIGIN).form, ASHLAR_CHUNK_UNIFORM);
    assert_int_equal(chunk_info(world, ORIGIN).payload_bytes, 0);
    ashlar_world_destroy(world);
}

TEST(every_width_reads_back_and_raw_is_chosen_only_when_smaller) {
    const struct {
        uint32_t count, bits;
    } cases[] = {{2, 1},   {3, 2},   {8, 3},    {9, 4},     {17, 5},    {64, 6},   {65, 7},
                 {256, 8}, {257, 9}, {513, 10}, {1279, 11}, {1280, 16}, {4096, 16}};
    ashlar_world *world = new_air_world(NULL);
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    static ashlar_material_id read[ASHLAR_CHUNK_CELLS];
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        /* Ids that are far apart, and that collide in a small hash table. */
        for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
            const uint32_t index = i * 37 % ASHLAR_CHUNK_CELLS % cases[c].count;
            cells[i] = (index % 32) * 2048 + index / 32 + c % 2;
        }
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_write_cells(edit, FIRST_CHUNK, cells, NULL);
        commit_edit(edit);
        const ashlar_chunk_info info = chunk_info(world, ORIGIN);
        assert_int_equal(info.form, cases[c].bits == 16 ? ASHLAR_CHUNK_RAW : ASHLAR_CHUNK_PALETTE);
        assert_int_equal(info.payload_bytes, 512 * cases[c].bits);
        assert_int_equal(info.material_count, cases[c].count);

        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_ok(ashlar_snapshot_read_cells(snapshot, FIRST_CHUNK, read, NULL));
        assert_memory_equal(read, cells, sizeof cells);
        EACH_POINT (at, FIRST_CHUNK)
            assert_int_equal(cell_in(snapshot, at), cells[at[0] + 16 * at[1] + 256 * at[2]]);
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

static uint8_t channel_at(const ashlar_world *world, ashlar_channel channel, int32_t x) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint8_t value = 0xEE;
    assert_ok(ashlar_snapshot_read_channel(snapshot, BOX(x, 2, 3, x, 2, 3), channel, &value, NULL));
    ashlar_snapshot_release(snapshot);
    return value;
}

static ashlar_edit_result write_channel(ashlar_world *world, const ashlar_box *cells,
                                        ashlar_channel channel, uint8_t value) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_write_channel(edit, cells, channel, &value, (const int64_t[3]){0, 0, 0});
    return commit_edit(edit);
}

TEST(channels_survive_cell_edits_and_cost_nothing_once_zero) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    load_air(world, BOX(-1, 0, 0, 0, 0, 0));
    const int64_t bare = counter.live_bytes;

    const ashlar_edit_result result =
        write_channel(world, BOX(-2, 2, 3, 1, 2, 3), ASHLAR_CHANNEL_LIGHT, 9);
    assert_memory_equal(&result.changed_cells, BOX(-2, 2, 3, 1, 2, 3), sizeof(ashlar_box));
    ashlar_snapshot *lit = take_snapshot(world);
    write_channel(world, BOX(1, 2, 3, 1, 2, 3), ASHLAR_CHANNEL_DENSITY, 200);
    write_channel(world, BOX(0, 2, 3, 0, 2, 3), ASHLAR_CHANNEL_LIGHT, 4);
    fill_box(world, BOX(-16, 0, 0, 15, 15, 15), 3);
    assert_int_equal(chunk_info(world, ORIGIN).form, ASHLAR_CHUNK_UNIFORM);
    assert_int_equal(chunk_info(world, ORIGIN).channels, 3);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_LIGHT, -2), 9);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_LIGHT, -3), 0);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_LIGHT, 0), 4);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_DENSITY, 1), 200);
    uint8_t old[2];
    assert_ok(
        ashlar_snapshot_read_channel(lit, BOX(0, 2, 3, 1, 2, 3), ASHLAR_CHANNEL_LIGHT, old, NULL));
    assert_memory_equal(old, ((uint8_t[2]){9, 9}), 2);
    ashlar_snapshot_release(lit);

    fill_box(world, BOX(-16, 0, 0, 15, 15, 15), ASHLAR_AIR);
    write_channel(world, BOX(-16, 0, 0, 15, 15, 15), ASHLAR_CHANNEL_LIGHT, 0);
    write_channel(world, FIRST_CHUNK, ASHLAR_CHANNEL_DENSITY, 0);
    update_world(world);
    assert_int_equal(chunk_info(world, ORIGIN).channels, 0);
    assert_in_range(counter.live_bytes, bare, bare + 1024); /* One node, and no chunk. */
    write_channel(world, FIRST_CHUNK, ASHLAR_CHANNEL_LIGHT, 255);
    assert_in_range(counter.live_bytes, bare, bare + 1024); /* Even sky light is one byte. */
    ashlar_world_destroy(world);
}

TEST(a_chunk_moves_to_another_world_with_all_its_extras) {
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS] = {[17] = 5};
    static uint8_t light[ASHLAR_CHUNK_CELLS] = {[1 + 16 * 2 + 256 * 3] = 8};
    static int8_t density[ASHLAR_CHUNK_CELLS] = {[2 + 16 * 2 + 256 * 3] = -1};
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *source = new_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    ashlar_chunk *chunk;
    assert_ok(
        ashlar_chunk_create(source,
                            SIZED(ashlar_chunk_content, .cells = cells, .light = light,
                                  .density = density, .game_bytes = "chest", .game_byte_count = 5),
                            &chunk));
    ashlar_world_destroy(source);

    ashlar_world *world = new_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, AT(1, 0, 0), chunk);
    commit_edit(edit);
    ashlar_chunk_release(chunk);
    assert_int_equal(counter.live_bytes, 0);

    ashlar_snapshot *snapshot = take_snapshot(world);
    const void *bytes;
    size_t size;
    assert_int_equal(cell_in(snapshot, AT(17, 1, 0)), 5);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_LIGHT, 17), 8);
    assert_int_equal(channel_at(world, ASHLAR_CHANNEL_DENSITY, 18), 255);
    assert_ok(ashlar_snapshot_get_game_bytes(snapshot, AT(1, 0, 0), &bytes, &size));
    assert_int_equal(size, 5);
    assert_memory_equal(bytes, "chest", 5);
    assert_int_equal(ashlar_snapshot_get_game_bytes(snapshot, ORIGIN, &bytes, &size),
                     ASHLAR_ERROR_UNKNOWN_SPACE);
    ashlar_snapshot_release(snapshot);

    cells[0] = ASHLAR_UNKNOWN;
    assert_refused(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), &chunk));
    ashlar_world_destroy(world);
}

TEST(a_chunk_set_cell_by_cell_is_stored_as_one_made_whole) {
    test_random random = {7};
    ashlar_world *world = new_air_world(NULL);
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    for (int step = 0; step < 3000; step++) {
        /* Few places, so that materials and whole bricks come and go. */
        const uint32_t index = (uint32_t)random_int(&random, 0, 23) * 178;
        cells[index] = (ashlar_material_id)random_int(&random, 0, 1 + step / 300);
        set_cell(world, AT(index & 15, index >> 4 & 15, index >> 8), cells[index]);
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_chunk *edited;
        ashlar_chunk *whole;
        assert_ok(ashlar_snapshot_take_chunk(snapshot, ORIGIN, &edited));
        assert_ok(ashlar_chunk_create(world, SIZED(ashlar_chunk_content, .cells = cells), &whole));
        assert_true(ashlari_chunks_equal(edited, whole));
        assert_int_equal(edited->branch.solid, whole->branch.solid);
        ashlar_chunk_release(edited);
        ashlar_chunk_release(whole);
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

TEST(versions_change_with_content_and_on_every_load_and_not_otherwise) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, ORIGIN, 1);
    const uint64_t first = chunk_info(world, ORIGIN).version;

    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_cell(edit, AT(1, 1, 1), 2);
    ashlar_edit_set_cell(edit, AT(1, 1, 1), ASHLAR_AIR);
    const ashlar_box changed = commit_edit(edit).changed_cells;
    assert_true(changed.min[0] > changed.max[0]);
    assert_int_equal(chunk_info(world, ORIGIN).version, first);

    edit = begin_edit(world);
    ashlar_edit_set_game_bytes(edit, ORIGIN, "x", 1);
    commit_edit(edit);
    const uint64_t second = chunk_info(world, ORIGIN).version;
    assert_true(second > first);

    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_chunk *chunk;
    assert_ok(ashlar_snapshot_take_chunk(snapshot, ORIGIN, &chunk));
    edit = begin_edit(world);
    ashlar_edit_load_chunk(edit, ORIGIN, chunk);
    commit_edit(edit);
    assert_true(chunk_info(world, ORIGIN).version > second);
    ashlar_chunk_release(chunk);
    ashlar_snapshot_release(snapshot);

    fill_box(world, BOX(16, 0, 0, 47, 15, 15), 4);
    assert_int_equal(chunk_info(world, AT(1, 0, 0)).version,
                     chunk_info(world, AT(2, 0, 0)).version);
    assert_int_not_equal(chunk_info(world, AT(1, 0, 0)).version,
                         chunk_info(world, AT(3, 0, 0)).version);
    ashlar_world_destroy(world);
}

/* Makes one random write of any kind to the first chunk, and the same to `cells` and `light`. */
static void write_somehow(ashlar_edit *edit, test_random *random, int32_t max_material,
                          ashlar_material_id *cells, uint8_t *light) {
    const int32_t kind = random_int(random, 0, 5);
    const int32_t longest = kind == 0 ? 1 : 16;
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t length = ashlari_min(random_int(random, 1, 24), longest);
        box.min[axis] = random_int(random, 0, 16 - length);
        box.max[axis] = box.min[axis] + length - 1;
    }
    const ashlar_material_id material = random_int(random, 0, max_material);
    const ashlar_material_id from = cells[random_int(random, 0, ASHLAR_CHUNK_CELLS - 1)];
    const uint8_t level = material % 2;
    EACH_POINT (at, &box) {
        const uint32_t index = ashlari_cell_index(at);
        if (kind <= 1 || (kind == 2 && cells[index] == from)) cells[index] = material;
        if (kind == 3 || kind == 4) cells[index] = random_int(random, 0, max_material);
        if (kind == 4) ashlar_edit_set_cell(edit, at, cells[index]);
        if (kind == 5) light[index] = level;
    }
    if (kind == 0) ashlar_edit_set_cell(edit, box.min, material);
    if (kind == 1) ashlar_edit_fill_box(edit, &box, material);
    if (kind == 2) ashlar_edit_replace(edit, &box, from, material);
    if (kind == 3)
        ashlar_edit_write_cells(edit, &box, &cells[ashlari_cell_index(box.min)],
                                (int64_t[]){1, 16, 256});
    if (kind == 5)
        ashlar_edit_write_channel(edit, &box, ASHLAR_CHANNEL_LIGHT, &level, (int64_t[3]){0});
}

static int write_trials = 160;

TEST(a_chunk_is_stored_the_same_however_it_was_written) {
    static const int32_t MAX_MATERIALS[] = {1, 2, 4, 8, 31, 64, 300, ASHLAR_LAST_MATERIAL};
    test_random random = {8};
    ashlar_world *world = new_air_world(NULL);
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    static uint8_t light[ASHLAR_CHUNK_CELLS];
    for (int trial = 0; trial < write_trials; trial++) {
        const int32_t max_material = MAX_MATERIALS[trial / 20 % COUNT_OF(MAX_MATERIALS)];
        ashlar_edit *edit = begin_edit(world);
        for (int32_t n = random_int(&random, 1, 5); n > 0; n--)
            write_somehow(edit, &random, max_material, cells, light);
        commit_edit(edit);
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_chunk *edited;
        ashlar_chunk *whole;
        assert_ok(ashlar_snapshot_take_chunk(snapshot, ORIGIN, &edited));
        assert_ok(ashlar_chunk_create(
            world, SIZED(ashlar_chunk_content, .cells = cells, .light = light), &whole));
        assert_valid(ashlari_chunk_validate(edited));
        assert_true(ashlari_chunks_equal(edited, whole));
        ashlar_chunk_release(edited);
        ashlar_chunk_release(whole);
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

/* An argument sets the number of random edits. */
int main(int argc, char **argv) {
    if (argc > 1) write_trials = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(negative_cells_belong_to_negative_chunks),
        cmocka_unit_test(a_palette_grows_from_four_materials_to_five_and_shrinks_again),
        cmocka_unit_test(every_width_reads_back_and_raw_is_chosen_only_when_smaller),
        cmocka_unit_test(channels_survive_cell_edits_and_cost_nothing_once_zero),
        cmocka_unit_test(a_chunk_moves_to_another_world_with_all_its_extras),
        cmocka_unit_test(a_chunk_set_cell_by_cell_is_stored_as_one_made_whole),
        cmocka_unit_test(a_chunk_is_stored_the_same_however_it_was_written),
        cmocka_unit_test(versions_change_with_content_and_on_every_load_and_not_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
