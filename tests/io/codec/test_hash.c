/* Content hashes. */
#include "base/xxh64.h"
#include "io/codec/record_reference.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_part(const ashlar_world *world, ashlar_hash_parts parts,
                          const ashlar_box *chunks) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(
        snapshot, SIZED(ashlar_hash_options, .parts = parts, .chunks = chunks), &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

TEST(xxh64_gives_known_values) {
    uint8_t bytes[200];
    test_random random = {1};
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_bits(&random);
    for (size_t size = 0; size <= sizeof bytes; size++)
        assert_int_equal((uint32_t)ashlari_xxh64(bytes, size, 0), reference_checksum(bytes, size));
    assert_int_equal(ashlari_xxh64(NULL, 0, 0), 0xEF46DB3751D8E999U);
}

TEST(it_makes_no_difference_how_space_came_to_be_known) {
    const ashlar_box *region = BOX(-5, -1, 3, 6, 8, 11);
    ashlar_world *worlds[3];
    for (int way = 0; way < 3; way++) {
        worlds[way] = new_bare_world(NULL);
        ashlar_edit *edit = begin_edit(worlds[way]);
        if (way == 0) ashlar_edit_load_box(edit, region, 3);
        if (way == 1) ashlar_edit_add_background(edit, region, 3);
        if (way == 2) {
            ashlar_edit_add_background(edit, BOX(-9, -1, 3, 0, 8, 11), 3);
            ashlar_edit_unload(edit, BOX(-9, -1, 3, -6, 8, 11));
            EACH_POINT (at, region)
                ashlar_edit_load_box(edit, BOX(at[0], at[1], at[2], at[0], at[1], at[2]), 3);
        }
        commit_edit(edit);
        assert_int_equal(hash_of(worlds[way]), hash_of(worlds[0]));
    }
    set_cell(worlds[1], AT(0, 0, 50), 9);
    assert_int_not_equal(hash_of(worlds[1]), hash_of(worlds[0]));
    set_cell(worlds[1], AT(0, 0, 50), 3);
    name_material(worlds[1], 40, "passing");
    set_material(worlds[1], 40, SIZED(ashlar_material, .pass = ASHLAR_PASS_OPAQUE));
    assert_int_equal(hash_of(worlds[1]), hash_of(worlds[0]));
    for (int way = 0; way < 3; way++) ashlar_world_destroy(worlds[way]);
}

TEST(a_chunk_hashes_alike_whether_made_whole_or_edited_in_any_order) {
    test_random random = {2};
    ashlar_world *world = new_bare_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    for (int n = 0; n < 40; n++) {
        static plain_chunk plain;
        plain_chunk_randomize(&plain, &random, n % 8 ? 6 : 5000);
        ashlar_edit *edit = begin_edit(world);
        for (int32_t step = 0; step < ASHLAR_CHUNK_CELLS; step++) {
            const int32_t i = step * (2 * n + 1) % ASHLAR_CHUNK_CELLS;
            ashlar_edit_set_cell(edit, AT(i % 16, i / 16 % 16, i / 256), plain.cells[i]);
        }
        for (uint32_t i = 0; i < 2; i++)
            ashlar_edit_write_channel(edit, BOX(0, 0, 0, 15, 15, 15), i, plain.channels[i], NULL);
        ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), plain.game_bytes, plain.game_byte_count);
        commit_edit(edit);
        ashlar_snapshot *snapshot = take_snapshot(world);
        ashlar_chunk *chunks[2] = {plain_chunk_make(&plain, world)};
        assert_ok(ashlar_snapshot_take_chunk(snapshot, AT(0, 0, 0), &chunks[1]));
        uint64_t hashes[2];
        for (int i = 0; i < 2; i++) {
            assert_ok(ashlar_chunk_hash(chunks[i], &hashes[i]));
            ashlar_chunk_release(chunks[i]);
        }
        assert_int_equal(hashes[0], hashes[1]);
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

TEST(every_small_difference_shows) {
    enum { PLACES = 64, KINDS = 7 };
    uint64_t hashes[PLACES * KINDS];
    for (int32_t n = 0; n < PLACES * KINDS; n++) {
        const int32_t at[3] = {n % 4 * 8, n / 4 % 4 * 16, n / 16 % 4 * 16};
        const ashlar_box cell = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
        const int32_t chunk[3] = {n % 4, n / 4 % 4, n / 16 % 4};
        const uint8_t one = 1;
        ashlar_world *world = new_air_world(NULL);
        ashlar_edit *edit = begin_edit(world);
        ashlar_overlay_id id;
        const int32_t kind = n / PLACES;
        if (kind < 2) ashlar_edit_write_channel(edit, &cell, (uint32_t)kind, &one, NULL);
        if (kind == 2) ashlar_edit_set_cell(edit, at, 1);
        if (kind == 3) ashlar_edit_set_game_bytes(edit, chunk, &one, 1);
        if (kind == 4) ashlar_edit_unload(edit, &cell);
        if (kind == 5)
            ashlar_edit_set_material(edit, (uint16_t)n, SIZED(ashlar_material, .name = "a"));
        if (kind == 6)
            ashlar_edit_add_overlay(
                edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = cell), &id);
        commit_edit(edit);
        hashes[n] = hash_of(world);
        ashlar_world_destroy(world);
    }
    qsort(hashes, COUNT_OF(hashes), sizeof hashes[0], compare_hashes);
    for (size_t i = 1; i < COUNT_OF(hashes); i++) assert_int_not_equal(hashes[i], hashes[i - 1]);
}

TEST(a_part_or_a_region_ignores_the_rest) {
    ashlar_world *world = new_bare_world(NULL);
    furnish_sample(world);
    const ashlar_box *region = BOX(1, -1, -1, 3, 3, 3);
    const uint64_t before[] = {hash_part(world, 0, region),
                               hash_part(world, ASHLAR_HASH_RULES, NULL),
                               hash_part(world, ASHLAR_HASH_CHUNKS, NULL)};
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_remove_overlay(edit, 2);
    commit_edit(edit);
    assert_int_equal(hash_part(world, ASHLAR_HASH_CHUNKS, NULL), before[2]);
    set_cell(world, AT(15, 0, 0), 2);
    assert_int_equal(hash_part(world, 0, region), before[0]);
    set_cell(world, AT(16, 0, 0), 2);
    assert_int_not_equal(hash_part(world, 0, region), before[0]);
    assert_int_equal(hash_part(world, ASHLAR_HASH_RULES, NULL), before[1]);

    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_refused(ashlar_snapshot_hash(snapshot, SIZED(ashlar_hash_options, .parts = 8), &hash));
    assert_refused(ashlar_snapshot_hash(
        snapshot, SIZED(ashlar_hash_options, .chunks = BOX(1, 0, 0, 0, 0, 0)), &hash));
    assert_refused(ashlar_snapshot_hash(NULL, NULL, &hash));
    assert_refused(ashlar_chunk_hash(NULL, &hash));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xxh64_gives_known_values),
        cmocka_unit_test(it_makes_no_difference_how_space_came_to_be_known),
        cmocka_unit_test(a_chunk_hashes_alike_whether_made_whole_or_edited_in_any_order),
        cmocka_unit_test(every_small_difference_shows),
        cmocka_unit_test(a_part_or_a_region_ignores_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
