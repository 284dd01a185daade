/* Sweeps with known answers, and what must hold between two ways of asking. */
#include "support/support.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { STONE = 1, SLAB = 2, WATER = 3, SWEEP_COUNT = 400 };

static const ashlar_shape crate = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.5, 0.5, 0.5}};
static const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.5};
static const ashlar_shape bodies[] = {
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.5, 0.75}},
    {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.5},
    {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0, 0.25, 0}, .radius = 0.25},
    {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0.5, 0.25, -0.25}, .radius = 0.25},
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.5, 0.75}, .rotation = {0, 1, 0, 3}}};

static ashlar_sweep_hit sweep(const ashlar_world *world, const ashlar_shape *shape,
                              const double start[3], const double motion[3],
                              const ashlar_sweep_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, shape, start, motion, options, &hit));
    ashlar_snapshot_release(snapshot);
    return hit;
}

static void assert_vector(const double got[3], double x, double y, double z) {
    assert_memory_equal(got, POINT(x, y, z), 3 * sizeof(double));
}

static void define_materials(ashlar_world *world) {
    set_material(world, SLAB,
                 SIZED(ashlar_material, .box_count = 2,
                       .boxes = {{{0, 0, 0}, {16, 4, 16}}, {{0, 4, 0}, {16, 8, 16}}}));
    set_material(world, WATER, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
}

TEST(a_hit_names_its_time_point_normal_cell_and_box) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 2));
    define_materials(world);
    set_cell(world, AT(-1, 0, 3), SLAB);
    set_cell(world, AT(-1, 1, 3), WATER);
    ashlar_sweep_hit hit = sweep(world, &ball, POINT(-1, 5.5, 7), POINT(0, -8, 0), NULL);
    assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.t == 0.5 && hit.flags == 0);
    assert_vector(hit.touch.point, -1, 1, 7);
    assert_vector(hit.touch.normal, 0, 1, 0);
    assert_triple(hit.touch.cell, -1, 0, 3);
    assert_true(hit.touch.material == SLAB && hit.touch.box == 1);
    hit = sweep(world, &ball, POINT(-1, 5.5, 7), POINT(0, -8, 0),
                SIZED(ashlar_sweep_options, .layers = ASHLAR_LAYER_LIQUID));
    assert_true(hit.touch.material == WATER && hit.t == 0.125);
    ashlar_world_destroy(world);
}

TEST(a_floor_is_one_surface_with_no_seams) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-40, -3, -40, 40, -1, 40), STONE);
    test_random random = {1};
    const uint64_t surface =
        sweep(world, &crate, POINT(0, 2, 0), POINT(0, -3, 0), NULL).touch.surface;
    for (int i = 0; i < 4000; i++) {
        const double sunk = random_int(&random, 0, 3) * 0x1p-22;
        const double start[3] = {random_int(&random, -80, 80) / 4.0 -
                                     random_int(&random, 0, 1) * 1e-4,
                                 0.5 - sunk, random_int(&random, -80, 80) / 4.0};
        double motion[3] = {random_int(&random, 1, 8), 0, random_int(&random, -8, 8)};
        const ashlar_shape *body = &bodies[i % COUNT_OF(bodies)];
        assert_int_equal(sweep(world, body, start, motion, NULL).outcome, ASHLAR_OUTCOME_MISS);
        motion[1] = -pow(10, random_real(&random, -5.9, 0));
        const ashlar_sweep_hit hit = sweep(world, body, start, motion, NULL);
        assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.touch.surface == surface);
        assert_vector(hit.touch.normal, 0, 1, 0);
    }
    assert_true(sweep(world, &crate, POINT(0, -5, 0), POINT(0, 3, 0), NULL).touch.surface !=
                surface);
    ashlar_world_destroy(world);
}

TEST(a_body_passes_a_gap_that_it_exactly_fits) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(0, 0, -1, 40, 2, 1), STONE);
    fill_box(world, BOX(0, 1, 0, 40, 1, 0), ASHLAR_AIR);
    const ashlar_shape wide = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.5 + 0x1p-19};
    assert_int_equal(sweep(world, &crate, POINT(-2, 1.5, 0.5), POINT(50, 0, 0), NULL).outcome,
                     ASHLAR_OUTCOME_MISS);
    assert_int_equal(sweep(world, &ball, POINT(-2, 1.5, 0.5), POINT(50, 0, 0), NULL).outcome,
                     ASHLAR_OUTCOME_MISS);
    assert_int_equal(sweep(world, &wide, POINT(-2, 1.5, 0.5), POINT(50, 0, 0), NULL).outcome,
                     ASHLAR_OUTCOME_HIT);
    ashlar_world_destroy(world);
}

TEST(an_overlap_comes_with_a_way_out) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-9, -9, -9, 9, 0, 9), STONE);
    const ashlar_sweep_hit hit = sweep(world, &crate, POINT(0.5, 0.25, 0.5), POINT(1, 0, 0), NULL);
    assert_true(hit.outcome == ASHLAR_OUTCOME_OVERLAP && hit.flags == ASHLAR_HIT_STARTED_INSIDE);
    assert_vector(hit.touch.normal, 0, 1, 0);
    assert_near(hit.touch.distance, -1.25, 1e-12);
    assert_vector(sweep(world, &crate, POINT(0, -4.5, 0), POINT(1, 0, 0), NULL).touch.normal, 0, 0,
                  0);
    ashlar_world_destroy(world);
}

TEST(unknown_space_blocks_but_a_solid_wins_a_tie) {
    ashlar_world *world = new_world(NULL);
    load_air(world, BOX(0, 0, 0, 1, 1, 0));
    unload(world, BOX(1, 1, 0, 1, 1, 0));
    ashlar_sweep_hit hit = sweep(world, &crate, POINT(14, 16.25, 8.5), POINT(3, 0, 0), NULL);
    assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t == 0.5);
    hit = sweep(world, &crate, POINT(14, 16.25, 8.5), POINT(3, 0, 0),
                SIZED(ashlar_sweep_options, .flags = ASHLAR_SWEEP_PASS_UNKNOWN));
    assert_true(hit.outcome == ASHLAR_OUTCOME_MISS && hit.flags == ASHLAR_HIT_PROVISIONAL);
    set_cell(world, AT(16, 15, 8), STONE);
    hit = sweep(world, &crate, POINT(14, 16.25, 8.5), POINT(3, 0, 0), NULL);
    assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.t == 0.5);
    ashlar_world_destroy(world);
}

TEST(the_cost_follows_the_swept_volume) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(1 << 28, 1 << 28, 1 << 28), STONE);
    fill_box(world, BOX(100, 0, 0, 163, 63, 63), STONE);
    const double far = 1 << 29;
    const ashlar_sweep_hit hit = sweep(world, &crate, POINT(-0.5, -0.5, -0.5), POINT(far, far, far),
                                       SIZED(ashlar_sweep_options, .visit_budget = 200));
    assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.t == 0.5);
    unload(world, BOX(1 << 16, 1 << 16, 1 << 16, 0xFFFFF, 0xFFFFF, 0xFFFFF));
    assert_int_equal(
        sweep(world, &crate, POINT(-0.5, -0.5, -0.5), POINT(far, far, far),
              SIZED(ashlar_sweep_options, .flags = ASHLAR_SWEEP_PASS_UNKNOWN, .visit_budget = 600))
            .outcome,
        ASHLAR_OUTCOME_HIT);
    ashlar_world_destroy(world);
}

typedef struct sweep_set {
    ashlar_snapshot *snapshot;
    double starts[3 * SWEEP_COUNT];
    double motions[3 * SWEEP_COUNT];
} sweep_set;

/* Scattered blocks and a hole of unknown space, all `shift` cells from the origin. */
static void make_set(sweep_set *set, ashlar_simd simd, int32_t shift) {
    test_random random = {2};
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .simd = simd));
    define_materials(world);
    ashlar_edit *edit = begin_edit(world);
    for (int i = 0; i < 4000; i++) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++) cell[axis] = shift + random_int(&random, -30, 30);
        ashlar_edit_set_cell(edit, cell, (ashlar_material_id)random_int(&random, STONE, WATER));
    }
    ashlar_edit_unload(edit,
                       BOX(shift / 16, shift / 16, shift / 16, shift / 16, shift / 16, shift / 16));
    commit_edit(edit);
    for (int i = 0; i < 3 * SWEEP_COUNT; i++) {
        set->starts[i] = shift + random_int(&random, -60 * 8, 60 * 8) / (i / 3 % 2 ? 8.0 : 16.0);
        set->motions[i] = random_int(&random, 0, 3) ? random_int(&random, -100, 100) : 0;
    }
    set->snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
}

static void sweep_set_of(const sweep_set *set, const ashlar_shape *body, uint32_t flags,
                         uint32_t budget, ashlar_sweep_hit *hits) {
    assert_ok(ashlar_snapshot_sweep_batch(
        set->snapshot, body, set->starts, set->motions, SWEEP_COUNT,
        SIZED(ashlar_sweep_options, .flags = flags, .visit_budget = budget), hits));
}

TEST(every_kernel_and_batch_size_gives_the_same_bits) {
    static sweep_set sets[2];
    static ashlar_sweep_hit hits[SWEEP_COUNT];
    ashlar_simd simds[3];
    make_set(&sets[0], ASHLAR_SIMD_PORTABLE, 0);
    for (size_t s = available_simds(simds); s-- > 0;) {
        make_set(&sets[1], simds[s], 0);
        for (size_t b = 0; b < COUNT_OF(bodies); b++) {
            sweep_set_of(&sets[1], &bodies[b], 0, 0, hits);
            for (size_t i = 0; i < SWEEP_COUNT; i++) {
                ashlar_sweep_hit alone;
                assert_ok(ashlar_snapshot_sweep(sets[0].snapshot, &bodies[b],
                                                sets[0].starts + 3 * i, sets[0].motions + 3 * i,
                                                NULL, &alone));
                assert_memory_equal(&alone, &hits[i], sizeof alone);
            }
        }
        ashlar_snapshot_release(sets[1].snapshot);
    }
    ashlar_snapshot_release(sets[0].snapshot);
}

TEST(a_sweep_far_away_behaves_as_at_the_origin) {
    static sweep_set sets[2];
    static ashlar_sweep_hit hits[2][SWEEP_COUNT];
    make_set(&sets[0], ASHLAR_SIMD_BEST, 0);
    make_set(&sets[1], ASHLAR_SIMD_BEST, -(1 << 24));
    for (size_t b = 0; b < COUNT_OF(bodies); b++) {
        for (int k = 0; k < 2; k++) sweep_set_of(&sets[k], &bodies[b], 0, 0, hits[k]);
        for (size_t i = 0; i < SWEEP_COUNT; i++) {
            assert_true(hits[0][i].outcome == hits[1][i].outcome && hits[0][i].t == hits[1][i].t);
            if (hits[0][i].flags == 0)
                assert_memory_equal(hits[0][i].touch.normal, hits[1][i].touch.normal,
                                    3 * sizeof(double));
        }
    }
    for (int k = 0; k < 2; k++) ashlar_snapshot_release(sets[k].snapshot);
}

TEST(a_resumed_sweep_reaches_the_same_answer) {
    static sweep_set set;
    static ashlar_sweep_hit whole[SWEEP_COUNT];
    static ashlar_sweep_hit sliced[SWEEP_COUNT];
    make_set(&set, ASHLAR_SIMD_BEST, 0);
    for (uint32_t round = 0; round < 2 * COUNT_OF(bodies); round++) {
        const uint32_t flags = round % 2 ? ASHLAR_SWEEP_PASS_UNKNOWN : 0;
        sweep_set_of(&set, &bodies[round / 2], flags, 0, whole);
        int calls = 0;
        for (bool left = true; left; calls++) {
            sweep_set_of(&set, &bodies[round / 2], flags | (calls ? ASHLAR_SWEEP_RESUME : 0), 1,
                         sliced);
            left = false;
            for (size_t i = 0; i < SWEEP_COUNT; i++) {
                left |= sliced[i].outcome == ASHLAR_OUTCOME_UNFINISHED;
                assert_true(sliced[i].t <= whole[i].t && calls < 200);
            }
        }
        assert_true(calls > 10);
        assert_memory_equal(sliced, whole, sizeof whole);
    }
    ashlar_snapshot_release(set.snapshot);
}

TEST(zero_and_tiny_motions_raise_no_flag) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-3, -1, -3, 3, -1, 3), STONE);
    const double speeds[] = {0, -0.0, DBL_MIN / 4, -DBL_MIN, -1e-200, -1e-29, -1};
    EACH_POINT (pick, BOX(0, 0, 0, 6, 6, 4)) {
        feclearexcept(FE_ALL_EXCEPT);
        const ashlar_sweep_hit hit = sweep(world, &bodies[pick[2]], POINT(0, 0.5, 0),
                                           POINT(speeds[pick[0]], speeds[pick[1]], 0), NULL);
        assert_false(fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
        assert_int_equal(hit.outcome, pick[1] == 6 ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS);
    }
    ashlar_world_destroy(world);
}

TEST(bad_input_is_refused_and_never_reads_as_clear) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_shape shapes[] = {
        {0},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 0, 1}},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 257, 1}},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 1, 1}, .radius = 1},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 1, 1}, .rotation = {NAN}},
        {.kind = ASHLAR_SHAPE_SPHERE, .radius = -1},
        {.kind = ASHLAR_SHAPE_CAPSULE, .radius = 1, .half_axis = {INFINITY}},
        {.kind = ASHLAR_SHAPE_HULL},
        {.kind = ASHLAR_SHAPE_HULL, .hull = &(ashlar_hull){{0}}}};
    ashlar_sweep_hit hits[6];
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        hits[0].outcome = ASHLAR_OUTCOME_MISS;
        assert_refused(ashlar_snapshot_sweep(snapshot, &shapes[i], POINT(0, 0, 0), POINT(1, 0, 0),
                                             NULL, hits));
        assert_int_equal(hits[0].outcome, ASHLAR_OUTCOME_NONE);
    }
    const double starts[18] = {[0] = NAN, [9] = 0x1p30, [12] = -DBL_MAX, [15] = NAN};
    const double motions[18] = {[3] = 0x1p30, [6] = 1};
    assert_refused(ashlar_snapshot_sweep_batch(snapshot, &ball, starts, motions, 6, NULL, hits));
    for (int i = 0; i < 6; i++)
        assert_int_equal(hits[i].outcome, i == 2 ? ASHLAR_OUTCOME_MISS : ASHLAR_OUTCOME_NONE);
    assert_refused(ashlar_snapshot_sweep(snapshot, &ball, POINT(0, 0, 0), POINT(1, 0, 0),
                                         SIZED(ashlar_sweep_options, .flags = 4), hits));
    assert_refused(ashlar_snapshot_sweep(NULL, &ball, POINT(0, 0, 0), POINT(1, 0, 0), NULL, hits));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_buried_sweep_gives_the_depth_that_pushing_out_does) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-9, -9, -9, 9, 9, 9), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const double *start = POINT(0.49, 0.49, 0.49);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        ashlar_sweep_hit pushed;
        assert_ok(ashlar_snapshot_push_out(snapshot, &bodies[i], start, 2, NULL, &pushed));
        const ashlar_sweep_hit hit = sweep(world, &bodies[i], start, POINT(1, 0, 0), NULL);
        assert_memory_equal(&hit, &pushed, sizeof hit);
    }
    assert_near(sweep(world, &crate, start, POINT(1, 0, 0), NULL).touch.distance, -0.99, 1e-12);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(large_round_and_tilted_bodies_measure_true_against_rock) {
    /* With how far each reaches below its centre. The box is turned by a 3-4-5 angle. */
    static const struct {
        ashlar_shape shape;
        double below;
    } large[] = {
        {{.kind = ASHLAR_SHAPE_SPHERE, .radius = 30}, 30},
        {{.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {30, 25, -20}, .radius = 2}, 27},
        {{.kind = ASHLAR_SHAPE_BOX, .half_extents = {20, 15, 18}, .rotation = {0, 0, 1, 3}}, 24}};
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-256, -256, -256, 255, -1, 255), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (size_t i = 0; i < COUNT_OF(large); i++) {
        const ashlar_shape *shape = &large[i].shape;
        const double *above = POINT(0.3, large[i].below + 5, 0.7);
        ashlar_sweep_hit hit = sweep(world, shape, above, POINT(3, -20, 1), NULL);
        assert_near(hit.t, 0.25, 1e-12);
        assert_ok(ashlar_snapshot_find_nearest(snapshot, shape, above, 9, NULL, &hit));
        assert_near(hit.touch.distance, 5, 1e-12);
        hit = sweep(world, shape, POINT(0.3, large[i].below - 1.5, 0.7), POINT(1, 0, 0), NULL);
        assert_vector(hit.touch.normal, 0, 1, 0);
        assert_near(hit.touch.distance, -1.5, 1e-9);
        /* Past its widest part, rock that it does not overlap lies over it. */
        hit = sweep(world, shape, POINT(0.3, -10, 0.7), POINT(1, 0, 0), NULL);
        assert_int_equal(hit.outcome, ASHLAR_OUTCOME_OVERLAP);
        assert_vector(hit.touch.normal, 0, 0, 0);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

/* The budget counts cells, so it shows without a clock that the empty corners of the bounds cost
 * nothing. */
TEST(a_long_tilted_pole_visits_only_the_cells_near_it) {
    const ashlar_shape pole = {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {60, 60, 0}, .radius = 4};
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(16, -64, -16, 63, -17, 15), STONE);
    const ashlar_sweep_hit hit = sweep(world, &pole, POINT(0, 0, 0), POINT(6, 6, 0),
                                       SIZED(ashlar_sweep_options, .visit_budget = 100));
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_MISS);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_names_its_time_point_normal_cell_and_box),
        cmocka_unit_test(a_floor_is_one_surface_with_no_seams),
        cmocka_unit_test(a_body_passes_a_gap_that_it_exactly_fits),
        cmocka_unit_test(an_overlap_comes_with_a_way_out),
        cmocka_unit_test(unknown_space_blocks_but_a_solid_wins_a_tie),
        cmocka_unit_test(the_cost_follows_the_swept_volume),
        cmocka_unit_test(every_kernel_and_batch_size_gives_the_same_bits),
        cmocka_unit_test(a_sweep_far_away_behaves_as_at_the_origin),
        cmocka_unit_test(a_resumed_sweep_reaches_the_same_answer),
        cmocka_unit_test(zero_and_tiny_motions_raise_no_flag),
        cmocka_unit_test(bad_input_is_refused_and_never_reads_as_clear),
        cmocka_unit_test(a_buried_sweep_gives_the_depth_that_pushing_out_does),
        cmocka_unit_test(large_round_and_tilted_bodies_measure_true_against_rock),
        cmocka_unit_test(a_long_tilted_pole_visits_only_the_cells_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
