/* What a physics engine gets: colliders, their safety overlays, and the diffs of both. */
#include "world/host.h"

#define OPTIONS SIZED(ashlar_world_options, .artifacts = COLLIDER)

static size_t covered_cells(const ashlar_world *world, const int32_t chunk[3]) {
    const ashlar_safety_overlay overlay = safety_now(world, chunk);
    return safety_cell_count(&overlay);
}

TEST(the_overlay_comes_with_the_edit_and_goes_with_the_current_collider) {
    ashlar_world *world = new_air_world(OPTIONS);
    fill_box(world, BOX(-16, 0, -16, 15, 1, 15), 1);
    update_world(world);
    set_cell(world, AT(-1, 2, -3), 1);
    ashlar_job *late = take_job(world);
    add_overlay(world, OBJECT(1, -8.5, 2, -8, -7.5, 3, -7));
    const int32_t *chunk = AT(-1, 0, -1);
    for (int published = 0; published < 2; published++) {
        const ashlar_safety_overlay overlay = safety_now(world, chunk);
        assert_int_equal(safety_cell_count(&overlay), 3);
        assert_true(safety_holds(&overlay, AT(-1, 2, -3)) && safety_holds(&overlay, AT(-9, 2, -8)));
        assert_memory_equal(&overlay.cells, BOX(-9, 2, -8, -1, 2, -3), sizeof(ashlar_box));
        assert_int_equal(covered_cells(world, AT(0, 0, -1)), 0);
        if (published) break;
        run_and_finish(late);
        run_and_finish(take_job(world));
        assert_int_equal(metrics_of(world).endings[ASHLAR_ENDING_PUBLISHED_BEHIND], 1);
    }
    update_world(world);
    const ashlar_safety_overlay overlay = safety_now(world, chunk);
    assert_true(overlay.version == 0 && overlay.cells.min[0] > overlay.cells.max[0]);
    ashlar_world_destroy(world);
}

TEST(a_chunk_that_is_unknown_new_or_lacks_a_neighbor_is_covered_whole) {
    ashlar_world *world = new_world(OPTIONS);
    const int32_t *chunk = AT(0, 0, 0);
    assert_int_equal(covered_cells(world, chunk), ASHLAR_CHUNK_CELLS);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_load_box(edit, ONLY(0, 0, 0), 1);
    commit_edit(edit);
    assert_int_equal(covered_cells(world, chunk), ASHLAR_CHUNK_CELLS);
    for (int stay = 0; stay < 2; stay++) {
        update_world(world);
        assert_true(covered_cells(world, chunk) == ASHLAR_CHUNK_CELLS &&
                    !collider_generation(world, chunk));
        load_air(world, BOX(-1, -1, -1, 1, 1, 1));
        update_world(world);
        assert_true(covered_cells(world, chunk) == 0 && collider_generation(world, chunk));
        unload(world, ONLY(0, 1, 0));
    }
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_safety_overlay overlay;
    assert_refused(
        ashlar_snapshot_get_safety_overlay(snapshot, AT(ASHLAR_CHUNK_LIMIT, 0, 0), &overlay));
    assert_refused(ashlar_snapshot_get_safety_overlay(NULL, chunk, &overlay));
    assert_int_not_equal(overlay.version, 0); /* That would say that it is empty. */
    assert_refused(ashlar_snapshot_get_safety_overlay(snapshot, chunk, NULL));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static ashlar_world *new_buried_world(void) {
    ashlar_world *world = new_air_world(OPTIONS);
    fill_box(world, BOX(-32, -16, -16, 47, 31, 31), 1);
    update_world(world);
    assert_int_equal(collider_generation(world, AT(0, 0, 0)), 0);
    return world;
}

TEST(buried_rock_that_is_laid_open_is_covered_until_it_has_a_collider) {
    ashlar_world *world = new_buried_world();
    set_cell(world, AT(15, 8, 8), ASHLAR_AIR);
    assert_int_equal(covered_cells(world, AT(0, 0, 0)), ASHLAR_CHUNK_CELLS);
    assert_int_equal(covered_cells(world, AT(1, 0, 0)), ASHLAR_CHUNK_CELLS);
    update_world(world);
    EACH_POINT (chunk, BOX(0, 0, 0, 1, 0, 0))
        assert_true(covered_cells(world, chunk) == 0 && collider_generation(world, chunk));
    ashlar_world_destroy(world);
}

TEST(buried_rock_is_covered_as_soon_as_a_neighbor_is_unloaded) {
    ashlar_world *world = new_buried_world();
    unload(world, ONLY(1, 0, 0));
    assert_int_equal(covered_cells(world, AT(0, 0, 0)), ASHLAR_CHUNK_CELLS);
    update_world(world);
    assert_int_equal(covered_cells(world, AT(0, 0, 0)), ASHLAR_CHUNK_CELLS);
    ashlar_world_destroy(world);
}

TEST(a_late_job_that_found_buried_rock_does_not_leave_a_new_cave_without_walls) {
    ashlar_world *world = new_buried_world();
    set_cell(world, AT(8, 8, 8), ASHLAR_AIR);
    update_world(world);
    set_cell(world, AT(8, 8, 8), 1);
    ashlar_job *late = take_job(world);
    set_cell(world, AT(4, 4, 4), ASHLAR_AIR);
    assert_int_equal(run_and_finish(late), ASHLAR_ENDING_PUBLISHED_BEHIND);
    assert_int_equal(collider_generation(world, AT(0, 0, 0)), 0);
    assert_int_equal(covered_cells(world, AT(0, 0, 0)), ASHLAR_CHUNK_CELLS);
    ashlar_world_destroy(world);
}

TEST(the_inside_of_a_large_region_of_partial_shapes_has_colliders) {
    ashlar_world *world = new_air_world(OPTIONS);
    const ashlar_material *slab =
        SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}});
    set_material(world, 2, slab);
    set_cell(world, AT(-200, 0, 0), 1);
    for (int step = 0; step < 4; step++) {
        if (step < 2) fill_box(world, BOX(0, 0, 0, 63, 63, 63), step ? 1 : 2);
        if (step >= 2)
            set_material(world, 1, step == 2 ? slab : SIZED(ashlar_material, .name = "cube"));
        update_world(world);
        assert_int_equal(collider_generation(world, AT(1, 2, 1)) != 0, step % 2 == 0);
    }
    ashlar_world_destroy(world);
}

TEST(diffs_tell_an_engine_what_to_add_replace_and_remove) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER));
    for (int32_t x = 8; x < 160; x += 16) set_cell(world, AT(x, 8, 8), 1);
    update_world(world);
    ashlar_snapshot *used = take_snapshot(world);
    set_cell(world, AT(8, 8, 8), ASHLAR_AIR);
    set_cell(world, AT(25, 8, 8), 1);
    set_cell(world, AT(41, 8, 8), 1);
    for (int32_t y = 24; y < 64; y += 16) set_cell(world, AT(8, y, 8), 1);
    ashlar_snapshot *edited = take_snapshot(world);
    update_world(world);
    ashlar_snapshot *now = take_snapshot(world);
    for (ashlar_subject subject = ASHLAR_SUBJECT_MESHES; subject <= ASHLAR_SUBJECT_COLLIDERS;
         subject++) {
        assert_int_equal(count_changes(used, edited, subject, 0), 0);
        assert_int_equal(count_changes(used, now, subject, ASHLAR_CHANGE_REMOVED), 1);
        assert_int_equal(count_changes(used, now, subject, ASHLAR_CHANGE_REPLACED), 2);
        assert_int_equal(count_changes(used, now, subject, ASHLAR_CHANGE_ADDED), 3);
    }
    assert_int_equal(
        count_changes(used, edited, ASHLAR_SUBJECT_SAFETY_OVERLAYS, ASHLAR_CHANGE_ADDED), 6);
    assert_int_equal(
        count_changes(edited, now, ASHLAR_SUBJECT_SAFETY_OVERLAYS, ASHLAR_CHANGE_REMOVED), 6);
    ashlar_snapshot_release(used);
    ashlar_snapshot_release(edited);
    ashlar_snapshot_release(now);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overlay_comes_with_the_edit_and_goes_with_the_current_collider),
        cmocka_unit_test(a_chunk_that_is_unknown_new_or_lacks_a_neighbor_is_covered_whole),
        cmocka_unit_test(buried_rock_that_is_laid_open_is_covered_until_it_has_a_collider),
        cmocka_unit_test(buried_rock_is_covered_as_soon_as_a_neighbor_is_unloaded),
        cmocka_unit_test(a_late_job_that_found_buried_rock_does_not_leave_a_new_cave_without_walls),
        cmocka_unit_test(the_inside_of_a_large_region_of_partial_shapes_has_colliders),
        cmocka_unit_test(diffs_tell_an_engine_what_to_add_replace_and_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
