/* Shape queries in smooth worlds: random ones against the triangles of the mesh, and some with
 * known answers. An argument gives the number of seeds, and a second the first of them. */
#include "collide/query/gathering.h"
#include "collide/query/smooth_checks.h"

#include <stdlib.h>

enum { ROUNDS = 2, OUTCOMES = ASHLAR_OUTCOME_OVERLAP + 1 };

static int seed_count = 2;
static int first_seed = 3;

/* How often each thing happened, so that no check goes idle unnoticed. */
typedef struct tally {
    int sweeps[OUTCOMES];
    int overlaps[OUTCOMES];
    int nearest[OUTCOMES];
    int pushes[OUTCOMES];
    int touches;
    int gathered;
} tally;

static vec random_motion(trial *run) {
    static const double lengths[] = {0.3, 2, 6};
    vec motion = trial_random_vec(run, lengths[random_int(&run->random, 0, 2)]);
    for (int axis = 0; axis < 3; axis++) {
        if (random_int(&run->random, 0, run->friendly ? 1 : 7) == 0) motion.at[axis] = 0;
    }
    return motion;
}

static void check_at_rest(smooth_trial *smooth, tally *seen) {
    trial *run = &smooth->run;
    const double margin = random_int(&run->random, 0, 4) / 4.0;
    seen->overlaps[check_smooth_overlap(smooth)]++;
    seen->nearest[check_smooth_nearest(smooth, 2 * margin)]++;
    seen->touches += (int)check_smooth_touches(smooth, margin);
    const vec motion = vec_scale(random_motion(run), run->cell_size);
    const double reach = random_real(&run->random, 1, 4) * run->cell_size;
    seen->gathered +=
        check_gathering(run->snapshot, &run->shape, &run->options, run->world_position, motion.at,
                        margin * run->cell_size, reach) > 0;
}

/* Each sweep starts where the last one stopped, and most slide along what that one hit. The body
 * ends a little way off or into that. */
static void sweep_and_slide(smooth_trial *smooth, tally *seen) {
    trial *run = &smooth->run;
    vec start = trial_random_vec(run, 8);
    start.at[random_int(&run->random, 0, 2)] = random_int(&run->random, 0, 1) ? 14 : -14;
    trial_place(run, start);
    vec motion = vec_step(random_motion(run), run->position, -1);
    for (int iteration = 0; iteration < 4; iteration++) {
        const ashlar_sweep_hit hit = check_smooth_sweep(smooth, motion);
        seen->sweeps[hit.outcome]++;
        trial_place(run, vec_step(run->position, motion, hit.t));
        const vec normal = {{hit.touch.normal[0], hit.touch.normal[1], hit.touch.normal[2]}};
        motion = random_motion(run);
        if (hit.outcome == ASHLAR_OUTCOME_MISS) {
            motion = vec_step(motion, run->position, -1);
        } else if (random_int(&run->random, 0, 2)) {
            motion = vec_step(motion, normal, -vec_dot(motion, normal));
        }
    }
    check_at_rest(smooth, seen);
    trial_place(run, vec_step(run->position, trial_random_vec(run, 0.5), 0.5));
    check_at_rest(smooth, seen);
    seen->pushes[check_smooth_push_out(smooth, 2)]++;
}

static void start_anywhere(smooth_trial *smooth, tally *seen) {
    trial *run = &smooth->run;
    trial_place(run, trial_random_vec(run, 6));
    seen->sweeps[check_smooth_sweep(smooth, random_motion(run)).outcome]++;
    seen->pushes[check_smooth_push_out(smooth, 8)]++;
    check_at_rest(smooth, seen);
    if (run->shape.kind != ASHLAR_SHAPE_SPHERE) return;
    run->shape = (ashlar_shape){0};
    run->body.radius = 0;
    convex_finish(&run->body);
    seen->nearest[check_smooth_nearest(smooth, 3)]++;
}

TEST(every_query_and_shape_matches_the_mesh) {
    tally seen = {0};
    for (int seed = first_seed; seed < first_seed + seed_count; seed++) {
        smooth_trial *smooth = smooth_trial_create((uint64_t)seed);
        for (int round = 0; round < ROUNDS * BODY_KINDS; round++) {
            trial_choose_body(&smooth->run, (body_kind)(round % BODY_KINDS));
            smooth->run.options.layers = 0;
            sweep_and_slide(smooth, &seen);
            if (round < BODY_KINDS) start_anywhere(smooth, &seen);
        }
        smooth_trial_destroy(smooth);
    }
    assert_true(seen.sweeps[ASHLAR_OUTCOME_HIT] > 10 * seed_count);
    assert_true(seen.sweeps[ASHLAR_OUTCOME_MISS] > 3 * seed_count);
    assert_true(seen.sweeps[ASHLAR_OUTCOME_OVERLAP] > seed_count);
    assert_true(seen.overlaps[ASHLAR_OUTCOME_MISS] > 3 * seed_count);
    assert_true(seen.overlaps[ASHLAR_OUTCOME_OVERLAP] > 3 * seed_count);
    assert_true(seen.nearest[ASHLAR_OUTCOME_HIT] > 3 * seed_count);
    assert_true(seen.touches > 10 * seed_count && seen.gathered > 3 * seed_count);
    assert_true(seen.pushes[ASHLAR_OUTCOME_OVERLAP] >
                20 * seen.pushes[ASHLAR_OUTCOME_NONE] + seed_count);
}

/* All reach half a cell below their centre. */
static const ashlar_shape bodies[] = {
    {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.5},
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.5, 0.75}},
    {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0, 0.25, 0}, .radius = 0.25},
    {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0.5, 0.25, -0.25}, .radius = 0.25},
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.5, 0.75}, .rotation = {0, 1, 0, 3}}};

/* Ground whose top is the plane y = 0. */
static ashlar_world *new_plain(int turn) {
    const ashlar_mesher mesher =
        turn % 2 ? ASHLAR_MESHER_DUAL_CONTOURING : ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_world *world = new_air_world(
        SIZED(ashlar_world_options, .mesh = SIZED(ashlar_mesh_options, .mesher = mesher)));
    fill_box(world, BOX(-32, -32, -32, 31, -1, 31), STONE);
    return world;
}

static ashlar_sweep_hit sweep(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                              const double start[3], const double motion[3], uint32_t flags) {
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(snapshot, shape, start, motion,
                                    SIZED(ashlar_sweep_options, .flags = flags), &hit));
    return hit;
}

static void assert_vector(const double got[3], double x, double y, double z) {
    assert_memory_equal(got, POINT(x, y, z), 3 * sizeof(double));
}

static void slide_on_plain(const ashlar_snapshot *snapshot, const ashlar_shape *body,
                           test_random *random, uint64_t surface) {
    const double sunk = random_int(random, 0, 3) * 0x1p-22;
    double start[3] = {0, 0.5 - sunk, 0};
    double motion[3] = {0};
    for (int axis = 0; axis < 3; axis += 2) {
        start[axis] = random_int(random, -72, 72) / 4.0;
        start[axis] -= random_int(random, 0, 1) * 1e-4;
        motion[axis] = random_int(random, -3, 3);
    }
    assert_int_equal(sweep(snapshot, body, start, motion, 0).outcome, ASHLAR_OUTCOME_MISS);
    motion[1] = -pow(10, random_real(random, -5.9, 0));
    const ashlar_sweep_hit hit = sweep(snapshot, body, start, motion, 0);
    assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.touch.surface == surface);
    assert_vector(hit.touch.normal, 0, 1, 0);

    ashlar_touch touches[4];
    size_t count;
    start[1] -= random_int(random, -1, 1) * 0.2;
    assert_ok(ashlar_snapshot_find_touches(snapshot, body, start, 1, NULL, touches, 4, &count));
    assert_true(count == 1 && touches[0].surface == surface);
    assert_true(fabs(touches[0].distance - (start[1] - 0.5)) < 1e-12);
    assert_vector(touches[0].normal, 0, 1, 0);
}

TEST(a_plain_is_one_surface_with_no_seams) {
    test_random random = {1};
    for (int turn = 0; turn < 2; turn++) {
        ashlar_world *world = new_plain(turn);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const uint64_t surface =
            sweep(snapshot, bodies, POINT(0, 2, 0), POINT(0, -3, 0), 0).touch.surface;
        for (size_t i = 0; i < 20 * (size_t)seed_count; i++)
            slide_on_plain(snapshot, &bodies[i % COUNT_OF(bodies)], &random, surface);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(a_body_under_ground_overlaps_and_is_pushed_up) {
    for (size_t turn = 0; turn < 2 * COUNT_OF(bodies); turn++) {
        ashlar_world *world = new_plain((int)turn);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_shape *body = &bodies[turn % COUNT_OF(bodies)];
        const double depth = turn < COUNT_OF(bodies) ? 1.5 : 11;
        const double *position = POINT(0.3, -depth, 0);
        assert_int_equal(sweep(snapshot, body, position, POINT(1, 0, 0), 0).outcome,
                         ASHLAR_OUTCOME_OVERLAP);
        ashlar_sweep_hit hit;
        assert_ok(ashlar_snapshot_push_out(snapshot, body, position, 16, NULL, &hit));
        assert_true(hit.outcome == ASHLAR_OUTCOME_OVERLAP && hit.touch.material == STONE);
        assert_vector(hit.touch.normal, 0, 1, 0);
        assert_true(fabs(hit.touch.distance + depth + 0.5) < 1e-9);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* A block pins the body to a thin wall of ground, in a tunnel whose only way out is through that.
 */
TEST(a_body_is_not_pushed_through_a_wall_that_it_has_sunk_into) {
    for (int turn = 0; turn < 2; turn++) {
        ashlar_world *world = new_plain(turn);
        set_material(world, GLASS, SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT));
        fill_box(world, BOX(0, 0, -12, 0, 12, 12), STONE);
        fill_box(world, BOX(-12, 0, -12, -1, 12, 12), GLASS);
        set_cell(world, AT(-1, 5, 0), ASHLAR_AIR);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.7};
        ashlar_sweep_hit hit;
        assert_ok(ashlar_snapshot_push_out(snapshot, &ball, POINT(-0.5, 5.5, 0.5), 4, NULL, &hit));
        assert_int_equal(hit.outcome, ASHLAR_OUTCOME_OVERLAP);
        assert_vector(hit.touch.normal, 0, 0, 0);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(unknown_space_is_never_air) {
    for (size_t turn = 0; turn < 2 * COUNT_OF(bodies); turn++) {
        ashlar_world *world = new_plain((int)turn);
        unload(world, BOX(0, -1, 0, 0, 0, 0));
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_shape *body = &bodies[turn % COUNT_OF(bodies)];
        /* Across the border, and down beside it where the ground's last cubes reach into it. */
        ashlar_sweep_hit hit = sweep(snapshot, body, POINT(-9, 0.5, 8), POINT(20, 0, 0), 0);
        assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t > 0 && hit.t < 9.0 / 20);
        hit = sweep(snapshot, body, POINT(-0.3, 5, 8), POINT(0, -10, 0), 0);
        assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t <= 0.45);
        /* If it is taken for air, the known ground has a wall toward it. */
        hit = sweep(snapshot, body, POINT(8, -8, 8), POINT(-20, 0, 0), ASHLAR_SWEEP_PASS_UNKNOWN);
        assert_true(hit.outcome == ASHLAR_OUTCOME_HIT && hit.flags == ASHLAR_HIT_PROVISIONAL);
        assert_true(hit.t < 8.0 / 20 && hit.touch.material == STONE);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

/* The plain's rim is bevelled toward space that is taken for air, and will not be once that loads.
 */
TEST(a_result_that_unknown_cells_have_shaped_is_provisional) {
    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.05};
    const ashlar_sweep_options *pass =
        SIZED(ashlar_sweep_options, .flags = ASHLAR_SWEEP_PASS_UNKNOWN);
    for (int turn = 0; turn < 4; turn++) {
        ashlar_world *world = new_plain(turn);
        unload(world, BOX(0, -1, 0, 0, 0, 0));
        ashlar_snapshot *snapshot = take_snapshot(world);
        const double x = turn < 2 ? -0.3 : -9;
        ashlar_sweep_hit hits[4] = {
            sweep(snapshot, &ball, POINT(x, 1, 8), POINT(0, -3, 0), pass->flags),
            sweep(snapshot, &ball, POINT(x, 0.1, 8), POINT(0, 0, 2), pass->flags)};
        assert_ok(
            ashlar_snapshot_find_nearest(snapshot, &ball, POINT(x, 0.1, 8), 0.2, pass, &hits[2]));
        assert_ok(ashlar_snapshot_overlap(snapshot, &ball, POINT(x, 0, 8), pass, &hits[3]));
        assert_true(hits[0].outcome == ASHLAR_OUTCOME_HIT && hits[0].touch.material == STONE);
        for (size_t i = 0; i < COUNT_OF(hits); i++)
            assert_int_equal(hits[i].flags & ASHLAR_HIT_PROVISIONAL,
                             turn < 2 ? ASHLAR_HIT_PROVISIONAL : 0);
        /* The box around this way holds the unknown chunks, but the way passes far from them. */
        assert_int_equal(
            sweep(snapshot, &ball, POINT(-40, 5, 20), POINT(60, 0, -60), pass->flags).flags, 0);
        ashlar_snapshot_release(snapshot);
        ashlar_world_destroy(world);
    }
}

TEST(long_batched_and_resumed_sweeps_agree) {
    enum { COUNT = 24 };
    smooth_trial *smooth = smooth_trial_create(1);
    trial *run = &smooth->run;
    double starts[3 * COUNT];
    double motions[3 * COUNT];
    for (int i = 0; i < 3 * COUNT; i++) {
        starts[i] =
            random_real(&run->random, 1000, 2000) * (random_int(&run->random, 0, 1) ? 1 : -1);
        motions[i] = 2 * (random_real(&run->random, -1, 1) - starts[i]);
    }
    ashlar_sweep_hit hits[COUNT];
    ashlar_sweep_options options = {.struct_size = sizeof options, .visit_budget = 8};
    for (bool unfinished = true; unfinished; options.flags = ASHLAR_SWEEP_RESUME) {
        assert_ok(ashlar_snapshot_sweep_batch(run->snapshot, bodies, starts, motions, COUNT,
                                              &options, hits));
        unfinished = false;
        for (int i = 0; i < COUNT; i++) unfinished |= hits[i].outcome == ASHLAR_OUTCOME_UNFINISHED;
    }
    int hit_count = 0;
    run->shape = bodies[0];
    run->options.struct_size = sizeof run->options;
    run->body = (convex){.radius = 0.5 / run->cell_size, .point_count = 1};
    convex_finish(&run->body);
    for (size_t i = 0; i < COUNT; i++) {
        const double *start = starts + 3 * i;
        const double *motion = motions + 3 * i;
        trial_place(run, vec_scale((vec){{start[0], start[1], start[2]}}, 1 / run->cell_size));
        const ashlar_sweep_hit hit = check_smooth_sweep(
            smooth, vec_scale((vec){{motion[0], motion[1], motion[2]}}, 1 / run->cell_size));
        assert_true(hit.outcome == hits[i].outcome && hit.t == hits[i].t);
        hit_count += hit.outcome == ASHLAR_OUTCOME_HIT;
    }
    assert_true(hit_count > COUNT / 2);
    smooth_trial_destroy(smooth);
}

/* They aim at corners and edges, where they could slip between two triangles. */
TEST(the_smallest_bodies_do_not_tunnel) {
    const double size = 0x1p-16;
    const ashlar_shape specks[] = {
        {.kind = ASHLAR_SHAPE_SPHERE, .radius = size},
        {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {size, size, 0}, .radius = size},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {size, size, size}},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {size, size, size}, .rotation = {1, 2, 3, 4}}};
    smooth_trial *smooth = smooth_trial_create(0);
    test_random *random = &smooth->run.random;
    for (size_t i = 0; i < 20 * (size_t)seed_count; i++) {
        const drawn *part = &smooth->parts[random_bits(random) % smooth->part_count];
        if (part->is_block) continue;
        const vec *corners = part->face.corners;
        const vec target = vec_step(corners[0], vec_step(corners[1], corners[0], -1),
                                    random_int(random, 0, 2) / 2.0);
        const vec motion = vec_step(trial_random_vec(&smooth->run, 0.1), part->normal, -0.5);
        const ashlar_sweep_hit hit = sweep(smooth->run.snapshot, &specks[i % COUNT_OF(specks)],
                                           vec_step(target, motion, -0.5).at, motion.at, 0);
        assert_true(hit.outcome != ASHLAR_OUTCOME_MISS && hit.t < 0.5);
    }
    smooth_trial_destroy(smooth);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = (int)strtol(argv[1], NULL, 10);
    if (argc > 2) first_seed = (int)strtol(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_query_and_shape_matches_the_mesh),
        cmocka_unit_test(a_plain_is_one_surface_with_no_seams),
        cmocka_unit_test(a_body_under_ground_overlaps_and_is_pushed_up),
        cmocka_unit_test(a_body_is_not_pushed_through_a_wall_that_it_has_sunk_into),
        cmocka_unit_test(unknown_space_is_never_air),
        cmocka_unit_test(a_result_that_unknown_cells_have_shaped_is_provisional),
        cmocka_unit_test(the_smallest_bodies_do_not_tunnel),
        cmocka_unit_test(long_batched_and_resumed_sweeps_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
