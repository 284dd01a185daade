#include "support/support.h"

static ashlar_halo *create_halo(const ashlar_world *world, const ashlar_footprint *footprint) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *halo;
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), footprint, &halo));
    ashlar_snapshot_release(snapshot);
    return halo;
}

static ashlar_halo_info info_of(const ashlar_halo *halo) {
    ashlar_halo_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_halo_get_info(halo, &info));
    return info;
}

static bool is_stale(const ashlar_halo *halo, const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint32_t stale;
    assert_ok(ashlar_halo_check_stale(halo, snapshot, &stale));
    ashlar_snapshot_release(snapshot);
    return stale;
}

TEST(the_footprint_decides_the_leases_and_whether_they_are_complete) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(-1, 0, 0), 1);
    unload(world, BOX(1, 1, 1, 1, 1, 1));
    const struct {
        ashlar_footprint footprint;
        uint32_t leases, unknown;
    } cases[] = {{{{0, 0, 0}, {0, 0, 0}, 26, 0, 0, 0}, 1, 0},
                 {{{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0}, 7, 0},
                 {{{1, 1, 1}, {1, 1, 1}, 18, 0, 0, 0}, 19, 0},
                 {{{16, 1, 1}, {1, 1, 1}, 26, 0, 0, 0}, 27, 1},
                 {{{17, 0, 0}, {1, 1, 1}, 26, 0, 0, 0}, 16, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ashlar_halo *halo = create_halo(world, &cases[i].footprint);
        assert_int_equal(info_of(halo).lease_count, cases[i].leases);
        assert_int_equal(info_of(halo).unknown_count, cases[i].unknown);
        ashlar_lease lease;
        for (uint32_t k = 0; k < cases[i].leases; k++) {
            assert_ok(ashlar_halo_get_lease(halo, k, &lease));
            assert_int_equal(lease.version, chunk_info(world, lease.chunk).version);
            assert_int_equal(k == 0, !(lease.chunk[0] | lease.chunk[1] | lease.chunk[2]));
        }
        assert_refused(ashlar_halo_get_lease(halo, cases[i].leases, &lease));
        ashlar_halo_destroy(halo);
    }
    ashlar_world_destroy(world);
}

static bool in_footprint(const ashlar_footprint *footprint, const int32_t cell[3]) {
    uint32_t outside = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < -(int32_t)footprint->below[axis] ||
            cell[axis] > 15 + (int32_t)footprint->above[axis])
            return false;
        outside += cell[axis] < 0 || cell[axis] > 15;
    }
    return outside <= (footprint->neighbors == 6 ? 1U : footprint->neighbors == 18 ? 2U : 3U);
}

TEST(a_halo_is_stale_exactly_when_a_cell_in_its_footprint_changed) {
    test_random random = {4};
    ashlar_world *world = new_air_world(NULL);
    int stale_count = 0;
    for (int round = 0; round < 1500; round++) {
        ashlar_footprint footprint = {.neighbors = (const uint32_t[3]){6, 18, 26}[round % 3]};
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++) {
            footprint.below[axis] = random_int(&random, 0, round % 5 ? 3 : 20);
            footprint.above[axis] = random_int(&random, 0, 3);
            const int32_t edge = random_int(&random, 0, 1) ? -(int32_t)footprint.below[axis]
                                                           : 15 + (int32_t)footprint.above[axis];
            cell[axis] = random_int(&random, 0, 2) ? edge + random_int(&random, -1, 1) : 8;
        }
        ashlar_halo *halo = create_halo(world, &footprint);
        ashlar_snapshot *before = take_snapshot(world);
        const ashlar_material_id old = cell_in(before, cell);
        set_cell(world, cell, (old + 1) % 6);
        assert_int_equal(is_stale(halo, world), in_footprint(&footprint, cell));
        stale_count += in_footprint(&footprint, cell);

        ashlar_material_id read;
        assert_ok(ashlar_halo_read_cells(
            halo, BOX(cell[0], cell[1], cell[2], cell[0], cell[1], cell[2]), &read, NULL));
        assert_int_equal(read, in_footprint(&footprint, cell) ? old : ASHLAR_UNKNOWN);
        ashlar_snapshot_release(before);
        ashlar_halo_destroy(halo);
    }
    assert_in_range(stale_count, 300, 1200);
    ashlar_world_destroy(world);
}

TEST(channels_materials_and_loads_outdate_only_the_halos_that_read_them) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(16, 0, 0), 1);
    ashlar_halo *plain = create_halo(world, &(ashlar_footprint){{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0});
    ashlar_halo *lit = create_halo(
        world, &(ashlar_footprint){{0, 0, 0}, {0, 0, 0}, 6, 1 << ASHLAR_CHANNEL_LIGHT, 0, 0});
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_write_channel(edit, BOX(3, 3, 3, 3, 3, 3), ASHLAR_CHANNEL_LIGHT, "a", NULL);
    ashlar_edit_set_material(edit, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
    commit_edit(edit);
    assert_false(is_stale(plain, world));
    assert_true(is_stale(lit, world));
    set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE));
    assert_true(is_stale(plain, world));
    ashlar_halo_destroy(plain);

    plain = create_halo(world, &(ashlar_footprint){{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0});
    unload(world, BOX(1, 1, 0, 1, 1, 0));
    assert_false(is_stale(plain, world));
    unload(world, BOX(0, 1, 0, 0, 1, 0));
    assert_true(is_stale(plain, world));
    ashlar_halo_destroy(plain);
    ashlar_halo_destroy(lit);
    ashlar_world_destroy(world);
}

TEST(a_lease_keeps_its_chunks_and_nothing_else) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    fill_box(world, BOX(0, 0, 0, 999, 0, 0), 3);
    ashlar_halo *halo = create_halo(world, &(ashlar_footprint){{1, 1, 1}, {1, 1, 1}, 6, 0, 0, 0});
    assert_true(counter.live_bytes > 60000);
    ashlar_world_destroy(world);
    assert_in_range(counter.live_bytes, 2048, 4096);
    ashlar_material_id read[2];
    assert_ok(ashlar_halo_read_cells(halo, BOX(16, 0, 0, 17, 0, 0), read, NULL));
    assert_true(read[0] == 3 && read[1] == ASHLAR_UNKNOWN);
    ashlar_halo_destroy(halo);
    assert_int_equal(counter.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_footprint_decides_the_leases_and_whether_they_are_complete),
        cmocka_unit_test(a_halo_is_stale_exactly_when_a_cell_in_its_footprint_changed),
        cmocka_unit_test(channels_materials_and_loads_outdate_only_the_halos_that_read_them),
        cmocka_unit_test(a_lease_keeps_its_chunks_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
