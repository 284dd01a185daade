/* The leases of a halo, against a lookup for each chunk. */
#include "support/support.h"

static ashlar_box random_chunks(test_random *random, int32_t first, int32_t longest) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t low = random_int(random, 0, 11);
        const int32_t high = low + random_int(random, 0, longest);
        box.min[axis] = first + low;
        box.max[axis] = first + (high < 12 ? high : 11);
    }
    return box;
}

/* Tiles, mixed chunks, holes and backgrounds, in 12^3 chunks from `first`. */
static ashlar_world *patchwork(test_random *random, int32_t first, bool open_air) {
    ashlar_world *world = open_air ? new_air_world(NULL) : new_world(NULL);
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(
        world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
    for (int i = 0; i < 120; i++) {
        const ashlar_box box = random_chunks(random, first, i < 12 ? 11 : 1);
        if (i < 2 && !open_air) ashlar_edit_add_background(edit, &box, 20 + i);
        if (i >= 2 && i < 12) ashlar_edit_load_box(edit, &box, i);
        if (i >= 12 && i < 16) ashlar_edit_unload(edit, &box);
        if (i >= 16)
            ashlar_edit_set_cell(edit, AT(16 * box.min[0], 16 * box.min[1], 16 * box.min[2]), 30);
    }
    commit_edit(edit);
    return world;
}

static uint64_t version_of(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_chunk_info held = {.struct_size = sizeof held};
    const bool in_range = ashlar_snapshot_get_chunk_info(snapshot, chunk, &held) == ASHLAR_OK;
    return in_range ? held.version : 1; /* A tile of air. */
}

static void check_halo(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                       uint32_t neighbors) {
    ashlar_halo *halo;
    ashlar_halo_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_halo_create(
        snapshot, chunk, &(ashlar_footprint){{1, 1, 1}, {1, 1, 1}, neighbors, 0, 0, 0}, &halo));
    assert_ok(ashlar_halo_get_info(halo, &info));
    assert_int_equal(info.lease_count, neighbors + 1);
    uint32_t seen = 0;
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < info.lease_count; i++) {
        ashlar_lease lease;
        assert_ok(ashlar_halo_get_lease(halo, i, &lease));
        seen |= 1U << (13 + lease.chunk[0] - chunk[0] + 3 * (lease.chunk[1] - chunk[1]) +
                       9 * (lease.chunk[2] - chunk[2]));
        if (i == 0) assert_int_equal(seen, 1 << 13);
        assert_int_equal(lease.version, version_of(snapshot, lease.chunk));
        unknown += lease.version == 0;
    }
    assert_int_equal(seen,
                     neighbors == 26 ? 0x7FFFFFF : 1 << 4 | 1 << 10 | 7 << 12 | 1 << 16 | 1 << 22);
    assert_int_equal(info.unknown_count, unknown);
    ashlar_halo_destroy(halo);
}

/* A halo of any width has one lease for each chunk of its box. */
static void check_wide_halo(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                            test_random *random, int32_t min_width) {
    ashlar_footprint footprint = {.neighbors = 26};
    uint32_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        footprint.below[axis] = (uint32_t)random_int(random, min_width, ASHLAR_MAX_HALO_WIDTH);
        footprint.above[axis] = (uint32_t)random_int(random, min_width, ASHLAR_MAX_HALO_WIDTH);
        count *= 1 + (footprint.below[axis] + 15) / 16 + (footprint.above[axis] + 15) / 16;
    }
    ashlar_halo *halo;
    ashlar_halo_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    assert_ok(ashlar_halo_get_info(halo, &info));
    assert_int_equal(info.lease_count, count);
    bool seen[17][17][17] = {{{false}}};
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < count; i++) {
        ashlar_lease lease;
        assert_ok(ashlar_halo_get_lease(halo, i, &lease));
        bool *mark = &seen[lease.chunk[0] - chunk[0] + 8][lease.chunk[1] - chunk[1] + 8]
                          [lease.chunk[2] - chunk[2] + 8];
        assert_true(!*mark && lease.version == version_of(snapshot, lease.chunk));
        *mark = true;
        unknown += lease.version == 0;
    }
    assert_int_equal(info.unknown_count, unknown);
    ashlar_halo_destroy(halo);
}

TEST(every_lease_holds_the_chunk_at_its_place) {
    const int32_t firsts[] = {-5, 0, 58, -ASHLAR_CHUNK_LIMIT, ASHLAR_CHUNK_LIMIT - 12};
    for (size_t round = 0; round < 2 * COUNT_OF(firsts); round++) {
        const int32_t first = firsts[round / 2];
        ashlar_world *world = patchwork(&(test_random){round}, first, round % 2);
        ashlar_snapshot *snapshot = take_snapshot(world);
        EACH_POINT (chunk, BOX(first, first, first, first + 11, first + 11, first + 11)) {
            check_halo(snapshot, chunk, 6);
            check_halo(snapshot, chunk, 26);
        }
        test_random random = {round};
        for (int i = 0; i < 6; i++) {
            check_wide_halo(snapshot, random_chunks(&random, first, 0).min, &random,
                            i ? 0 : ASHLAR_MAX_HALO_WIDTH);
        }
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lease_holds_the_chunk_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
