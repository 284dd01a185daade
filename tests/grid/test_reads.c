/* Cursors, finders, and reading from chunks and halos, against plain arrays. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 5, CHUNKS = SIDE * SIDE * SIDE, BEDROCK = 2, DOOR = 3, ORE = 40000 };

/* One chunk as the test made it. */
typedef struct plain_chunk {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t channels[2][ASHLAR_CHUNK_CELLS];
} plain_chunk;

typedef struct scene {
    test_random random;
    ashlar_snapshot *snapshot;
    ashlar_box chunks;
    ashlar_box cells;
    plain_chunk plain[CHUNKS];
} scene;

static size_t index_of(const int32_t cell[3]) {
    const int32_t index = (cell[0] & 15) + 16 * (cell[1] & 15) + 256 * (cell[2] & 15);
    return (size_t)index;
}

static const plain_chunk *plain_at(const scene *world, const int32_t cell[3]) {
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = SIDE * index + (size_t)(cell[axis] - world->cells.min[axis]) / 16;
    return &world->plain[index];
}

static void fill_plain(plain_chunk *plain, ashlar_material_id material) {
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) plain->cells[i] = material;
}

/* A chunk in any stored form, with channels that are absent, uniform or varied. */
static ashlar_chunk *create_chunk(const ashlar_world *world, test_random *random,
                                  plain_chunk *out_plain) {
    static const uint32_t ID_RANGES[] = {1, 2, 3, 4, 7, 16, 17, 100, ASHLAR_LAST_MATERIAL};
    const uint32_t range = ID_RANGES[random_int(random, 0, COUNT_OF(ID_RANGES) - 1)];
    const int32_t lowest = range < 1000 ? random_int(random, 0, 2) : 0;
    const bool lit = random_int(random, 0, 2);
    const bool varied = random_int(random, 0, 1);
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        const uint64_t bits = random_bits(random);
        out_plain->cells[i] = (ashlar_material_id)(lowest + (uint32_t)bits % range);
        out_plain->channels[0][i] = (uint8_t)(lit ? bits >> 32 : 0);
        out_plain->channels[1][i] = (uint8_t)(varied ? bits >> 40 : 9);
    }
    if (range == 7) out_plain->cells[random_int(random, 0, 4095)] = ORE;
    ashlar_chunk *chunk;
    assert_ok(ashlar_chunk_create(world,
                                  SIZED(ashlar_chunk_content, .cells = out_plain->cells,
                                        .light = out_plain->channels[0],
                                        .density = (const int8_t *)out_plain->channels[1]),
                                  &chunk));
    return chunk;
}

/* Leaves a chunk to the background, or makes it unknown, evicted, uniform or mixed. */
static void vary_chunk(ashlar_world *world, ashlar_edit *edit, test_random *random,
                       const int32_t at[3], plain_chunk *plain) {
    const ashlar_box *single = BOX(at[0], at[1], at[2], at[0], at[1], at[2]);
    const int32_t kind = random_int(random, 0, 23);
    if (kind < 3) {
        assert_ok(kind == 0 ? ashlar_edit_mark_saved(edit, single)
                            : ashlar_edit_unload(edit, single));
        if (kind == 2) assert_ok(ashlar_edit_load_box(edit, single, 1));
        fill_plain(plain, kind == 2 ? 1 : ASHLAR_UNKNOWN);
    } else if (kind < 8) {
        ashlar_chunk *chunk = create_chunk(world, random, plain);
        assert_ok(ashlar_edit_load_chunk(edit, at, chunk));
        ashlar_chunk_release(chunk);
    }
}

/* Air over bedrock, with varied chunks and a door that no read may see. Some scenes lie at the ends
 * of the coordinates. */
static scene *create_scene(int seed) {
    scene *out = calloc(1, sizeof *out);
    assert_non_null(out);
    out->random.state = (uint64_t)seed;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t firsts[] = {-2, ASHLAR_CHUNK_LIMIT - SIDE, -ASHLAR_CHUNK_LIMIT,
                                  random_int(&out->random, -99, 99)};
        out->chunks.min[axis] = firsts[seed % 4];
        out->chunks.max[axis] = firsts[seed % 4] + SIDE - 1;
        out->cells.min[axis] = 16 * out->chunks.min[axis];
        out->cells.max[axis] = 16 * out->chunks.max[axis] + 15;
    }
    ashlar_box below = out->chunks;
    below.max[1] -= 3;
    below.min[2] += 1;
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_add_background(edit, &below, BEDROCK));
    plain_chunk *plain = out->plain;
    EACH_POINT (at, &out->chunks) {
        fill_plain(plain, at[1] <= below.max[1] && at[2] >= below.min[2] ? BEDROCK : ASHLAR_AIR);
        if (seed % 2 || at[0] == below.min[0] + 1) vary_chunk(world, edit, &out->random, at, plain);
        plain++;
    }
    const int32_t *low = out->cells.min;
    ashlar_overlay_id door;
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .material = DOOR,
                                            .cells = {{low[0] + 8, low[1] + 8, low[2] + 8},
                                                      {low[0] + 40, low[1] + 40, low[2] + 20}}),
                                      &door));
    commit_edit(edit);
    out->snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return out;
}

static void destroy_scene(scene *world) {
    ashlar_snapshot_release(world->snapshot);
    free(world);
}

static ashlar_box random_box(test_random *random, const ashlar_box *within, int32_t longest) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t length = random_int(random, 1, longest);
        box.min[axis] = random_int(random, within->min[axis], within->max[axis] - length + 1);
        box.max[axis] = box.min[axis] + length - 1;
    }
    return box;
}

TEST(a_cursor_reads_what_is_stored_wherever_it_wanders) {
    for (int seed = 0; seed < 4; seed++) {
        scene *world = create_scene(seed);
        ashlar_cursor cursors[2];
        assert_ok(ashlar_cursor_begin(&cursors[0], world->snapshot));
        for (int run = 0; run < 300; run++) {
            /* A copy goes on alone, whatever becomes of the original. */
            ashlar_cursor *cursor = &cursors[~run & 1];
            *cursor = cursors[run & 1];
            memset(&cursors[run & 1], 0xFF, sizeof *cursor);
            const ashlar_box box = random_box(&world->random, &world->cells, 6);
            EACH_POINT (cell, &box) {
                const plain_chunk *plain = plain_at(world, cell);
                ashlar_material_id material;
                uint8_t value;
                assert_ok(ashlar_cursor_get_channel(cursor, cell, run % 2, &value));
                assert_int_equal(value, plain->channels[run % 2][index_of(cell)]);
                assert_ok(ashlar_cursor_get_cell(cursor, cell, &material));
                assert_int_equal(material, plain->cells[index_of(cell)]);
                assert_int_equal(material, cell_in(world->snapshot, cell));
            }
            /* A refusal leaves the cursor usable. */
            ashlar_material_id material;
            assert_refused(ashlar_cursor_get_cell(
                cursor, AT(box.max[0], box.max[1], box.max[2] ^ INT32_MIN), &material));
        }
        destroy_scene(world);
    }
}

/* Gives a finder's cells one at a time, whatever the size of its batches. */
typedef struct reader {
    ashlar_finder finder;
    ashlar_found_cell batch[50];
    size_t capacity, count, taken, calls;
    ashlar_outcome outcome;
} reader;

static void begin_reading(reader *out, const ashlar_snapshot *snapshot, const ashlar_box *box,
                          const ashlar_material_id *materials, size_t count, size_t capacity,
                          uint32_t budget) {
    memset(out, 0xA5, sizeof *out);
    out->capacity = capacity;
    out->count = out->taken = out->calls = 0;
    out->outcome = ASHLAR_OUTCOME_UNFINISHED;
    assert_ok(ashlar_finder_begin(&out->finder, snapshot, box, materials, count,
                                  SIZED(ashlar_finder_options, .visit_budget = budget)));
}

static const ashlar_found_cell *read_next(reader *from) {
    while (from->taken == from->count) {
        if (from->outcome != ASHLAR_OUTCOME_UNFINISHED) return NULL;
        assert_ok(ashlar_finder_next(&from->finder, from->batch, from->capacity, &from->count,
                                     &from->outcome));
        assert_in_range(from->count, 0, from->capacity);
        from->taken = 0;
        from->calls++;
    }
    return &from->batch[from->taken++];
}

static ashlar_outcome check_search(scene *world, const ashlar_box *box,
                                   const ashlar_material_id *materials, size_t count) {
    static reader found;
    const uint32_t budget = (uint32_t)random_int(&world->random, 0, 2);
    begin_reading(&found, world->snapshot, box, materials, count,
                  (size_t)random_int(&world->random, 1, 50), budget);
    size_t matches = 0;
    bool any_unknown = false;
    EACH_POINT (chunk, &world->chunks) {
        ashlar_box part;
        bool overlaps = true;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t low = 16 * chunk[axis];
            part.min[axis] = box->min[axis] > low ? box->min[axis] : low;
            part.max[axis] = box->max[axis] < low + 15 ? box->max[axis] : low + 15;
            overlaps &= part.min[axis] <= part.max[axis];
        }
        if (!overlaps) continue;
        const plain_chunk *plain = plain_at(world, part.min);
        EACH_POINT (cell, &part) {
            const ashlar_material_id material = plain->cells[index_of(cell)];
            any_unknown |= material == ASHLAR_UNKNOWN;
            bool wanted = false;
            for (size_t i = 0; i < count; i++) wanted |= materials[i] == material;
            if (!wanted) continue;
            const ashlar_found_cell expected = {{cell[0], cell[1], cell[2]}, material, 0};
            const ashlar_found_cell *next = read_next(&found);
            assert_true(next && memcmp(next, &expected, sizeof expected) == 0);
            matches++;
        }
    }
    assert_null(read_next(&found));
    const ashlar_outcome expected = any_unknown ? ASHLAR_OUTCOME_UNKNOWN
                                    : matches   ? ASHLAR_OUTCOME_HIT
                                                : ASHLAR_OUTCOME_MISS;
    assert_int_equal(found.outcome, expected);
    if (budget == 0 && matches)
        assert_int_equal(found.calls, (matches + found.capacity - 1) / found.capacity);
    assert_ok(ashlar_finder_next(&found.finder, found.batch, 1, &found.count, &found.outcome));
    assert_int_equal(found.count, 0);
    assert_int_equal(found.outcome, expected);
    return expected;
}

TEST(a_finder_gives_every_match_in_order_and_owns_up_to_unknown_space) {
    static const ashlar_material_id CHOICES[] = {ASHLAR_AIR, 1, BEDROCK, DOOR, 5, 64, 99, ORE};
    int outcomes[6] = {0};
    for (int seed = 0; seed < 4; seed++) {
        scene *world = create_scene(seed);
        check_search(world, &world->cells, (const ashlar_material_id[]){ORE, 6}, 2);
        for (int round = 0; round < 40; round++) {
            ashlar_material_id materials[3];
            for (size_t i = 0; i < 3; i++) materials[i] = CHOICES[random_int(&world->random, 0, 7)];
            const ashlar_box box = random_box(&world->random, &world->cells, round % 8 ? 20 : 60);
            outcomes[check_search(world, &box, materials, (size_t)(round / 2 % 4))]++;
        }
        destroy_scene(world);
    }
    assert_true(outcomes[ASHLAR_OUTCOME_HIT] > 9 && outcomes[ASHLAR_OUTCOME_MISS] > 9 &&
                outcomes[ASHLAR_OUTCOME_UNKNOWN] > 9);
}

/* With a budget of 1, the calls count the visits. */
TEST(a_search_of_all_space_costs_what_is_stored) {
    enum { FAR = ASHLAR_CELL_LIMIT - 1, LOW = -ASHLAR_CELL_LIMIT };
    const ashlar_box *everywhere = BOX(LOW, LOW, LOW, FAR, FAR, FAR);
    const int32_t ores[][3] = {{700, 5, -900}, {3, -4000, 2}, {-20, 40, 2}, {9000, 41, 3}};
    const ashlar_material_id ore = ORE;
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, BOX(-999999, -999999, -999999, 999997, -3, 999990), BEDROCK);
    ashlar_edit_fill_box(edit, BOX(0, 1024, 0, 4095, 2047, 4095), 1);
    for (size_t i = 0; i < COUNT_OF(ores); i++) ashlar_edit_set_cell(edit, ores[i], ore);
    commit_edit(edit);
    for (int evicted = 0; evicted < 2; evicted++) {
        ashlar_snapshot *snapshot = take_snapshot(world);
        static reader found;
        begin_reading(&found, snapshot, everywhere, &ore, 1, 8, 1);
        for (size_t i = 0; i < COUNT_OF(ores); i++) {
            const ashlar_found_cell *next = read_next(&found);
            assert_non_null(next);
            assert_memory_equal(next->cell, ores[i], sizeof ores[i]);
        }
        assert_null(read_next(&found));
        assert_int_equal(found.outcome, evicted ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT);
        assert_in_range(found.calls, 10, 10000);

        /* The first of 2^93 cells of air come at once. */
        begin_reading(&found, snapshot, everywhere, &(ashlar_material_id){ASHLAR_AIR}, 1, 8, 0);
        assert_triple(read_next(&found)->cell, LOW, LOW, LOW);
        ashlar_snapshot_release(snapshot);
        edit = begin_edit(world);
        ashlar_edit_mark_saved(edit, BOX(77, 7000, 5, 77, 7000, 5));
        commit_edit(edit);
    }
    ashlar_world_destroy(world);
}

static void check_palette(const ashlar_chunk *chunk, const plain_chunk *plain) {
    static bool used[65536];
    static ashlar_material_id listed[ASHLAR_CHUNK_CELLS];
    memset(used, 0, sizeof used);
    size_t expected = 0, count;
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        expected += !used[plain->cells[i]];
        used[plain->cells[i]] = true;
    }
    listed[expected - 1] = ASHLAR_UNKNOWN;
    assert_int_equal(ashlar_chunk_list_materials(chunk, listed, expected - 1, &count),
                     ASHLAR_ERROR_LIMIT);
    assert_int_equal(count, expected);
    assert_int_equal(listed[expected - 1], ASHLAR_UNKNOWN);
    assert_ok(ashlar_chunk_list_materials(chunk, listed, expected, &count));
    assert_int_equal(count, expected);
    for (size_t i = 0; i < count; i++)
        assert_true(used[listed[i]] && (i == 0 || listed[i - 1] < listed[i]));
}

TEST(a_chunk_gives_back_what_it_was_made_from) {
    test_random random = {5};
    ashlar_world *world = new_world(NULL);
    static plain_chunk plain, read;
    for (int round = 0; round < 40; round++) {
        ashlar_chunk *chunk = create_chunk(world, &random, &plain);
        check_palette(chunk, &plain);
        assert_ok(ashlar_chunk_read_cells(chunk, NULL, read.cells, NULL));
        for (ashlar_channel channel = 0; channel < 2; channel++)
            assert_ok(
                ashlar_chunk_read_channel(chunk, NULL, channel, read.channels[channel], NULL));
        assert_true(memcmp(&read, &plain, sizeof plain) == 0);

        const ashlar_box box = random_box(&random, BOX(0, 0, 0, 15, 15, 15), 16);
        const int64_t z_fastest[3] = {256, 16, 1};
        assert_ok(ashlar_chunk_read_cells(chunk, &box, read.cells, z_fastest));
        assert_ok(ashlar_chunk_read_channel(chunk, &box, 0, read.channels[0], z_fastest));
        EACH_POINT (at, &box) {
            const size_t to =
                index_of(AT(at[2] - box.min[2], at[1] - box.min[1], at[0] - box.min[0]));
            assert_int_equal(read.cells[to], plain.cells[index_of(at)]);
            assert_int_equal(read.channels[0][to], plain.channels[0][index_of(at)]);
        }
        ashlar_chunk_release(chunk);
    }
    for (uint32_t size = 0; size < 6; size += 5) {
        ashlar_chunk *chunk;
        assert_ok(ashlar_chunk_create(
            world, SIZED(ashlar_chunk_content, .game_bytes = "chest", .game_byte_count = size),
            &chunk));
        const void *bytes;
        size_t got;
        assert_ok(ashlar_chunk_get_game_bytes(chunk, &bytes, &got));
        assert_int_equal(got, size);
        assert_true(size ? memcmp(bytes, "chest", size) == 0 : !bytes);
        ashlar_chunk_release(chunk);
    }
    ashlar_world_destroy(world);
}

TEST(a_halo_gives_the_channels_of_its_footprint_and_no_others) {
    scene *world = create_scene(3);
    uint8_t *values = malloc((size_t)24 * 24 * 24);
    assert_non_null(values);
    int nonzero = 0;
    EACH_POINT (step, BOX(1, 1, 1, 3, 2, 2)) {
        const int32_t *low = world->chunks.min;
        const int32_t *chunk = AT(low[0] + step[0], low[1] + step[1], low[2] + step[2]);
        const ashlar_channel channel = step[0] % 2;
        const ashlar_footprint footprint = {{2, 2, 2}, {3, 3, 3}, 18, .channels = 1U << channel};
        ashlar_halo *halo;
        assert_ok(ashlar_halo_create(world->snapshot, chunk, &footprint, &halo));
        const int32_t x = 16 * chunk[0], y = 16 * chunk[1], z = 16 * chunk[2];
        const ashlar_box *box = BOX(x - 4, y - 4, z - 4, x + 19, y + 19, z + 19);
        assert_refused(ashlar_halo_read_channel(halo, box, !channel, values, NULL));
        assert_ok(ashlar_halo_read_channel(halo, box, channel, values, NULL));
        const uint8_t *value = values;
        EACH_POINT (cell, box) {
            int outside = 0;
            for (int axis = 0; axis < 3; axis++) {
                const int32_t local = cell[axis] - 16 * chunk[axis];
                outside += local < -2 || local > 18 ? 3 : local < 0 || local > 15;
            }
            nonzero += *value != 0;
            assert_int_equal(
                *value++,
                outside > 2 ? 0 : plain_at(world, cell)->channels[channel][index_of(cell)]);
        }
        ashlar_halo_destroy(halo);
    }
    assert_true(nonzero > 4096);
    free(values);
    destroy_scene(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cursor_reads_what_is_stored_wherever_it_wanders),
        cmocka_unit_test(a_finder_gives_every_match_in_order_and_owns_up_to_unknown_space),
        cmocka_unit_test(a_search_of_all_space_costs_what_is_stored),
        cmocka_unit_test(a_chunk_gives_back_what_it_was_made_from),
        cmocka_unit_test(a_halo_gives_the_channels_of_its_footprint_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
