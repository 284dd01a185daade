/* Small scenes with known answers. */
#include "support/support.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

static ashlar_ray_hit cast(const ashlar_world *world, ashlar_ray ray,
                           const ashlar_ray_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_ray_hit hit;
    assert_ok(ashlar_snapshot_cast_ray(snapshot, &ray, options, &hit));
    ashlar_snapshot_release(snapshot);
    return hit;
}

static ashlar_outcome sight(const ashlar_world *world, const double from[3], const double to[3]) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_sight seen;
    assert_ok(ashlar_snapshot_check_sight(snapshot, from, to, NULL, &seen));
    ashlar_snapshot_release(snapshot);
    return seen.outcome;
}

TEST(an_endless_ray_stops_at_unknown_space_or_passes_it_in_a_few_visits) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 0, 0, 0));
    const ashlar_ray ray = {{0.5, 0.5, 0.5}, {1, 0, 0}, INFINITY};
    ashlar_ray_hit hit = cast(world, ray, NULL);
    assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t == 15.5 &&
                hit.material == ASHLAR_UNKNOWN);
    assert_triple(hit.cell, 16, 0, 0);
    hit = cast(world, ray,
               SIZED(ashlar_ray_options, .flags = ASHLAR_RAY_PASS_UNKNOWN, .visit_budget = 8));
    assert_true(hit.outcome == ASHLAR_OUTCOME_MISS && hit.flags == ASHLAR_HIT_PROVISIONAL);
    hit = cast(world, ray,
               SIZED(ashlar_ray_options, .flags = ASHLAR_RAY_PASS_UNKNOWN, .visit_budget = 1));
    assert_true(hit.outcome == ASHLAR_OUTCOME_UNFINISHED && hit.t == 15.5);
    ashlar_world_destroy(world);
}

TEST(an_endless_ray_skims_an_endless_floor_in_a_few_visits) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit,
                               BOX(-ASHLAR_CHUNK_LIMIT, -9, -9, ASHLAR_CHUNK_LIMIT - 1, -1, 9), 1);
    commit_edit(edit);
    const ashlar_ray ray = {{0.5, 0, 0.5}, {-1, 0, 0}, INFINITY};
    assert_int_equal(cast(world, ray,
                          SIZED(ashlar_ray_options, .contact = ASHLAR_CONTACT_INTERIOR,
                                .plane = ASHLAR_PLANE_BETWEEN, .visit_budget = 8))
                         .outcome,
                     ASHLAR_OUTCOME_MISS);
    const ashlar_ray_hit hit = cast(world, (ashlar_ray){{0.5, 1, 0.5}, {1, -0x1p-29, 0}, INFINITY},
                                    SIZED(ashlar_ray_options, .visit_budget = 8));
    assert_triple(hit.cell, 1 << 29, -1, 0);
    ashlar_world_destroy(world);
}

TEST(an_endless_ray_passes_over_endless_slabs_in_a_few_visits) {
    ashlar_world *world = new_world(NULL);
    set_material(world, 1,
                 SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, 1);
    commit_edit(edit);
    const ashlar_ray_options *options = SIZED(ashlar_ray_options, .visit_budget = 8);
    assert_int_equal(
        cast(world, (ashlar_ray){{0.5, 0.75, 0.5}, {1, 0, 0.3}, INFINITY}, options).outcome,
        ASHLAR_OUTCOME_MISS);
    assert_int_equal(
        cast(world, (ashlar_ray){{0.5, 0.25, 0.5}, {1, 0, 0.3}, INFINITY}, options).outcome,
        ASHLAR_OUTCOME_HIT);
    ashlar_world_destroy(world);
}

TEST(an_origin_between_two_solids_is_inside) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(0, 0, 0, 3, 3, 3), 1);
    ashlar_ray_hit hit = cast(world, (ashlar_ray){{2, 1.5, 1.5}, {1, 0, 0}, 9}, NULL);
    assert_true(hit.flags == ASHLAR_HIT_STARTED_INSIDE && hit.face == ASHLAR_FACE_NONE);
    hit = cast(world, (ashlar_ray){{0, 1.5, 1.5}, {1, 0, 0}, 9}, NULL);
    assert_true(hit.flags == 0 && hit.face == ASHLAR_FACE_NEG_X && hit.t == 0);
    ashlar_world_destroy(world);
}

/* A line from p to -2p or -4p passes exactly through zero, though their difference is rounded. */
TEST(sight_runs_exactly_through_both_points) {
    test_random random = {12};
    for (int side = 0; side < 2; side++) {
        ashlar_world *world = new_air_world(NULL);
        set_cell(world, AT(-side, side - 1, 0), 1);
        assert_int_equal(sight(world, POINT(-0.1, -0.3, 0.5), POINT(0.2, 0.6, 0.5)),
                         ASHLAR_OUTCOME_HIT);
        for (int i = 0; i < 500; i++) {
            const double x = random_real(&random, 0.01, 20);
            const double y = random_real(&random, 0.01, 20);
            const double far = i & 1 ? 2 : 4;
            assert_int_equal(sight(world, POINT(-x, -y, 0.5), POINT(far * x, far * y, 0.5)),
                             ASHLAR_OUTCOME_HIT);
            const double off = nextafter(far * y, side ? 0 : INFINITY);
            assert_int_equal(sight(world, POINT(-x, -y, 0.5), POINT(far * x, off, 0.5)),
                             ASHLAR_OUTCOME_MISS);
        }
        ashlar_world_destroy(world);
    }
}

TEST(zero_tiny_and_huge_directions_raise_no_flag) {
    const double speeds[] = {0,     -0.0, DBL_MIN / 4, DBL_MIN, 1e-200,
                             1e-20, -1,   1e20,        -1e200,  DBL_MAX};
    ashlar_simd simds[3];
    for (size_t s = available_simds(simds); s-- > 0;) {
        ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .simd = simds[s]));
        fill_box(world, BOX(-40, -40, -40, 40, 40, 40), 1);
        fill_box(world, BOX(-20, -20, -20, 19, 19, 19), ASHLAR_AIR);
        EACH_POINT (pick, BOX(0, 0, 0, 9, 9, 9)) {
            const ashlar_ray ray = {{0.5, 0, 1e-300 * (pick[0] % 2)},
                                    {speeds[pick[0]], speeds[pick[1]], speeds[pick[2]]},
                                    INFINITY};
            feclearexcept(FE_ALL_EXCEPT);
            const ashlar_ray_hit hit = cast(world, ray, NULL);
            assert_false(fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
            const bool moves = pick[0] > 2 || pick[1] > 2 || pick[2] > 2;
            assert_int_equal(hit.outcome, moves ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS);
            if (moves)
                assert_true(hit.distance >= 19.5 && hit.distance < 35 &&
                            fabs(hit.point[hit.face / 2]) == 20);
        }
        ashlar_world_destroy(world);
    }
}

TEST(a_hit_is_in_world_units_and_names_its_chunks_version) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.25));
    set_cell(world, AT(-20, 1, 1), 9);
    const ashlar_ray_hit hit =
        cast(world, (ashlar_ray){{1.25, 0.375, 0.375}, {-2, 0, 0}, 100}, NULL);
    assert_true(hit.t == 3 && hit.distance == 6 && hit.point[0] == -4.75 && hit.point[1] == 0.375);
    assert_true(hit.face == ASHLAR_FACE_POS_X && hit.material == 9 && hit.flags == 0);
    assert_triple(hit.front_cell, -19, 1, 1);
    assert_int_equal(hit.version, chunk_info(world, AT(-2, 0, 0)).version);
    ashlar_world_destroy(world);
}

TEST(at_an_edge_the_open_face_wins) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-4, -1, -4, 4, -1, 4), 1);
    for (ashlar_contact contact = 0; contact <= ASHLAR_CONTACT_SUPERCOVER; contact++) {
        const ashlar_ray_hit hit = cast(world, (ashlar_ray){{-1, 1, -1}, {1, -1, 1}, 5},
                                        SIZED(ashlar_ray_options, .contact = contact));
        assert_true(hit.t == 1 && hit.face == ASHLAR_FACE_POS_Y && hit.front_cell[1] == 0);
    }
    ashlar_world_destroy(world);
}

TEST(glass_stops_picking_but_not_sight_and_games_have_layers_of_their_own) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 1, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    set_material(world, 2, SIZED(ashlar_material, .layers = 1U << 8));
    set_cell(world, AT(2, 0, 0), 1);
    set_cell(world, AT(4, 0, 0), 2);
    const ashlar_ray ray = {{0.5, 0.5, 0.5}, {1, 0, 0}, 9};
    assert_int_equal(cast(world, ray, NULL).material, 1);
    assert_int_equal(cast(world, ray, SIZED(ashlar_ray_options, .layers = 1U << 8)).material, 2);
    assert_int_equal(
        cast(world, ray, SIZED(ashlar_ray_options, .layers = ASHLAR_LAYER_NONE)).outcome,
        ASHLAR_OUTCOME_MISS);
    assert_int_equal(sight(world, ray.origin, POINT(9, 0.5, 0.5)), ASHLAR_OUTCOME_MISS);
    ashlar_world_destroy(world);
}

TEST(a_point_on_a_wall_is_seen_and_a_touched_edge_blocks) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(8, -5, -5, 8, 0, 5), 1);
    for (int i = 1; i < 200; i++)
        assert_int_equal(sight(world, POINT(i / 201.0, 0.3, 0.1), POINT(8, 0.5, 0.5)),
                         ASHLAR_OUTCOME_MISS);
    assert_int_equal(sight(world, POINT(7, 0, 0.5), POINT(9, 2, 0.5)), ASHLAR_OUTCOME_HIT);
    assert_int_equal(sight(world, POINT(7, 1, 0.5), POINT(10, 1, 0.5)), ASHLAR_OUTCOME_HIT);
    ashlar_world_destroy(world);
}

TEST(sight_is_the_same_both_ways) {
    enum { COUNT = 3000 };
    test_random random = {8};
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.1));
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (cell, BOX(-8, -8, -8, 8, 8, 8))
        ashlar_edit_set_cell(edit, cell, random_int(&random, 0, 25) == 0);
    commit_edit(edit);
    static double points[2][3 * COUNT];
    static ashlar_sight sights[2][COUNT];
    for (int i = 0; i < 6 * COUNT; i++) points[i % 2][i / 2] = random_int(&random, -16, 16) * 0.05;
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (int i = 0; i < 2; i++)
        assert_ok(ashlar_snapshot_check_sight_batch(snapshot, points[i], points[!i], COUNT, NULL,
                                                    sights[i]));
    assert_memory_equal(sights[0], sights[1], sizeof sights[0]);
    int blocked = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(sight(world, &points[0][3 * i], &points[1][3 * i]), sights[0][i].outcome);
        if (sights[0][i].outcome == ASHLAR_OUTCOME_HIT)
            blocked += cell_in(snapshot, sights[0][i].cell);
    }
    assert_in_range(blocked, COUNT / 5, COUNT * 4 / 5);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(invalid_rays_are_errors_that_never_read_as_clear) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.5));
    set_cell(world, AT(4, 0, 0), 1);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_ray rays[] = {{{0, 0.25, 0.25}, {1, 0, 0}, 9},  {{NAN, 0, 0}, {1, 0, 0}, 1},
                               {{0, INFINITY, 0}, {1, 0, 0}, 1}, {{0, 0, 0x1p29}, {1, 0, 0}, 1},
                               {{0, 0, 0}, {NAN, 0, 0}, 1},      {{0, 0, 0}, {0, -INFINITY, 0}, 1},
                               {{0, 0, 0}, {0, 0, DBL_MAX}, 1},  {{0, 0, 0}, {1, 0, 0}, NAN},
                               {{0, 0, 0}, {1, 0, 0}, -1},       {{0, 0, 0}, {1, 0, 0}, -INFINITY}};
    ashlar_ray_hit hits[COUNT_OF(rays)];
    assert_refused(ashlar_snapshot_cast_ray_batch(snapshot, rays, COUNT_OF(rays), NULL, hits));
    assert_int_equal(hits[0].outcome, ASHLAR_OUTCOME_HIT);
    for (size_t i = 1; i < COUNT_OF(rays); i++) {
        assert_int_equal(hits[i].outcome, ASHLAR_OUTCOME_NONE);
        assert_refused(ashlar_snapshot_cast_ray(snapshot, &rays[i], NULL, &hits[0]));
        assert_int_equal(hits[0].outcome, ASHLAR_OUTCOME_NONE);
    }
    assert_refused(ashlar_snapshot_cast_ray(NULL, rays, NULL, hits));
    assert_refused(ashlar_snapshot_cast_ray(snapshot, NULL, NULL, hits));
    assert_refused(ashlar_snapshot_cast_ray(
        snapshot, rays, SIZED(ashlar_ray_options, .plane = ASHLAR_PLANE_BETWEEN), hits));
    assert_refused(
        ashlar_snapshot_cast_ray(snapshot, rays, SIZED(ashlar_ray_options, .flags = 2), hits));
    assert_ok(ashlar_snapshot_cast_ray_batch(snapshot, NULL, 0, NULL, NULL));
    ashlar_cast resumable;
    assert_refused(ashlar_cast_begin(&resumable, snapshot, &rays[1], NULL));
    assert_refused(ashlar_cast_next(&resumable, hits));
    ashlar_sight seen;
    assert_refused(
        ashlar_snapshot_check_sight(snapshot, rays[0].origin, rays[1].origin, NULL, &seen));
    assert_int_equal(seen.outcome, ASHLAR_OUTCOME_NONE);
    assert_refused(ashlar_snapshot_check_sight(snapshot, rays[0].origin, rays[0].origin,
                                               SIZED(ashlar_ray_options, .ends = 1), &seen));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_ray_stops_at_unknown_space_or_passes_it_in_a_few_visits),
        cmocka_unit_test(an_endless_ray_skims_an_endless_floor_in_a_few_visits),
        cmocka_unit_test(an_endless_ray_passes_over_endless_slabs_in_a_few_visits),
        cmocka_unit_test(an_origin_between_two_solids_is_inside),
        cmocka_unit_test(sight_runs_exactly_through_both_points),
        cmocka_unit_test(zero_tiny_and_huge_directions_raise_no_flag),
        cmocka_unit_test(a_hit_is_in_world_units_and_names_its_chunks_version),
        cmocka_unit_test(at_an_edge_the_open_face_wins),
        cmocka_unit_test(glass_stops_picking_but_not_sight_and_games_have_layers_of_their_own),
        cmocka_unit_test(a_point_on_a_wall_is_seen_and_a_touched_edge_blocks),
        cmocka_unit_test(sight_is_the_same_both_ways),
        cmocka_unit_test(invalid_rays_are_errors_that_never_read_as_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
