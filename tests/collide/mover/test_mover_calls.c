/* Batches, clipped velocities, and bad input. */
#include "collide/mover/mover_scene.h"

#include <math.h>
#include <string.h>

static const ashlar_shape CUBE = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.25, 0.25}};
static const double START[3] = {0.5, 0.25, 0.5}, MOTION[3] = {1, -1, 0};

/* A floor with its top at y = 0, and a wall from x = 3. */
static ashlar_snapshot *new_yard(const ashlar_world_options *options) {
    ashlar_world *world = new_air_world(options);
    fill_box(world, BOX(-8, -1, -8, 8, -1, 8), STONE);
    fill_box(world, BOX(3, 0, -8, 3, 3, 8), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static void assert_move_refused(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                const double *start, const double *motion,
                                const ashlar_move_options *options) {
    ashlar_move_result result;
    memset(&result, 0x55, sizeof result);
    result.struct_size = sizeof result;
    assert_refused(ashlar_snapshot_move(snapshot, shape, start, motion, options, &result));
    assert_memory_equal(&result, SIZED(ashlar_move_result, .flags = 0), sizeof result);
}

TEST(a_batch_equals_single_moves_and_allocates_nothing) {
    enum { COUNT = 200, BAD = 7 };
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_snapshot *yard = new_yard(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    const int64_t requests = counter.requests;
    test_random random = {1};
    static double starts[3 * COUNT], motions[3 * COUNT];
    for (int i = 0; i < 3 * COUNT; i++) {
        starts[i] = random_real(&random, -1, 4);
        motions[i] = random_real(&random, -4, 4);
    }
    motions[3 * BAD] = NAN;
    static ashlar_move_result results[COUNT] = {{.struct_size = sizeof(ashlar_move_result)}};
    const ashlar_move_options *options = SIZED(ashlar_move_options, .step_height = 1);
    assert_refused(
        ashlar_snapshot_move_batch(yard, &CUBE, starts, motions, COUNT, options, results));
    for (int i = 0; i < COUNT; i++) {
        ashlar_move_result single = {.struct_size = sizeof single};
        assert_int_equal(
            ashlar_snapshot_move(yard, &CUBE, starts + 3 * i, motions + 3 * i, options, &single),
            i == BAD ? ASHLAR_ERROR_ARGUMENT : ASHLAR_OK);
        assert_memory_equal(&single, &results[i], sizeof single);
        assert_int_equal(single.outcome == ASHLAR_OUTCOME_NONE, i == BAD);
    }
    assert_ok(ashlar_snapshot_move_batch(yard, &CUBE, NULL, NULL, 0, NULL, NULL));
    assert_int_equal(counter.requests, requests);
    ashlar_snapshot_release(yard);
}

TEST(a_batch_takes_a_footing_for_each_body_and_refuses_a_bad_one) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id lift;
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .cells = {{0, -1, 0}, {1, -1, 1}}, .material = STONE),
                                      &lift));
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_footing footings[4] = {{lift, {0, 0, 1}, {0, 0, 0, 1}},
                                        {0},
                                        {lift, {NAN, 0, 1}, {0, 0, 0, 1}},
                                        {lift, {0, 0, 1}, {0}}};
    double starts[12];
    for (int i = 0; i < 12; i++) starts[i] = START[i % 3];
    ashlar_move_result results[4] = {{.struct_size = sizeof results[0]}};
    assert_refused(ashlar_snapshot_move_batch(snapshot, &CUBE, starts, (double[12]){0}, 4,
                                              SIZED(ashlar_move_options, .footing = footings),
                                              results));
    assert_true(results[0].position[0] == 1.5 && results[1].position[0] == 0.5);
    assert_memory_equal(results[0].footing.origin, POINT(1, 0, 1), sizeof(double[3]));
    assert_true(!results[2].outcome && !results[3].outcome);

    /* The usual call reads and writes the same result. */
    results[0].footing = footings[0];
    assert_ok(ashlar_snapshot_move(snapshot, &CUBE, results[0].position, POINT(0, 0, 0),
                                   SIZED(ashlar_move_options, .footing = &results[0].footing),
                                   results));
    assert_true(results[0].position[0] == 2.5);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(results_from_a_newer_header_keep_their_stride) {
    ashlar_snapshot *yard = new_yard(NULL);
    struct {
        ashlar_move_result known;
        uint64_t later;
    } results[2];
    memset(results, 0x55, sizeof results);
    results[0].known.struct_size = sizeof results[0];
    const double starts[] = {0, 5, 0, 1, 5, 0}, motions[] = {0, 1, 0, 0, 2, 0};
    assert_ok(ashlar_snapshot_move_batch(yard, &CUBE, starts, motions, 2, NULL, (void *)results));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(results[i].known.struct_size, sizeof results[0]);
        assert_true(results[i].known.position[1] == 6 + i);
        assert_int_equal(results[i].later, 0);
    }
    ashlar_snapshot_release(yard);
}

TEST(missing_and_impossible_arguments_are_refused) {
    ashlar_snapshot *yard = new_yard(NULL);
    assert_move_refused(NULL, &CUBE, START, MOTION, NULL);
    assert_move_refused(yard, NULL, START, MOTION, NULL);
    assert_move_refused(yard, &CUBE, NULL, MOTION, NULL);
    assert_move_refused(yard, &CUBE, START, NULL, NULL);
    assert_refused(ashlar_snapshot_move(yard, &CUBE, START, MOTION, NULL, NULL));
    assert_refused(ashlar_snapshot_move(yard, &CUBE, START, MOTION, NULL,
                                        &(ashlar_move_result){.struct_size = 8}));
    const double bad[] = {NAN, INFINITY, -INFINITY, 0x1p31, -1e308};
    for (size_t i = 0; i < 3 * COUNT_OF(bad); i++) {
        double vector[3] = {0};
        vector[i % 3] = bad[i / 3];
        assert_move_refused(yard, &CUBE, vector, MOTION, NULL);
        assert_move_refused(yard, &CUBE, START, vector, NULL);
    }
    ashlar_snapshot_release(yard);
}

TEST(only_upright_shapes_move) {
    ashlar_snapshot *yard = new_yard(NULL);
    ashlar_hull hull;
    assert_ok(ashlar_hull_init(&hull, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 4, NULL));
    const ashlar_shape shapes[] = {
        {.kind = 0},
        {.kind = ASHLAR_SHAPE_HULL, .hull = &hull},
        {.kind = ASHLAR_SHAPE_BOX},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, NAN, 1}},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 1, 300}},
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 1, 1}, .rotation = {0, 1, 0, 2}},
        {.kind = ASHLAR_SHAPE_SPHERE, .radius = -1},
        {.kind = ASHLAR_SHAPE_SPHERE, .radius = 1, .reserved = 1},
        {.kind = ASHLAR_SHAPE_CAPSULE, .radius = 1, .half_axis = {0, 0, 1}},
        {.kind = ASHLAR_SHAPE_CAPSULE, .radius = 1, .half_axis = {0, INFINITY, 0}}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_move_refused(yard, &shapes[i], START, MOTION, NULL);

    const ashlar_shape fine[] = {
        {.kind = ASHLAR_SHAPE_BOX, .half_extents = {1, 1, 0.5}, .rotation = {0, 0, 0, 1}},
        {.kind = ASHLAR_SHAPE_CAPSULE, .radius = 1},
        {.kind = ASHLAR_SHAPE_CAPSULE, .radius = 0.5, .half_axis = {0, -0.5, 0}}};
    for (size_t i = 0; i < COUNT_OF(fine); i++) {
        ashlar_move_result result = {.struct_size = sizeof result};
        assert_ok(
            ashlar_snapshot_move(yard, &fine[i], POINT(0, 3, 0), POINT(0, -9, 0), NULL, &result));
        assert_near(result.position[1], 1, 1e-12);
    }
    ashlar_snapshot_release(yard);
}

TEST(impossible_options_are_refused) {
    ashlar_snapshot *yard = new_yard(NULL);
    const ashlar_move_options *options[] = {
        &(ashlar_move_options){0}, SIZED(ashlar_move_options, .flags = 4),
        SIZED(ashlar_move_options, .reserved = 1), SIZED(ashlar_move_options, .layers = 0x10),
        SIZED(ashlar_move_options, .slope_cosine = 1.01)};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_move_refused(yard, &CUBE, START, MOTION, options[i]);
    const double bad[] = {NAN, INFINITY, -0.5, 257};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const ashlar_move_options *each[] = {SIZED(ashlar_move_options, .step_height = bad[i]),
                                             SIZED(ashlar_move_options, .snap_distance = bad[i]),
                                             SIZED(ashlar_move_options, .slope_cosine = bad[i]),
                                             SIZED(ashlar_move_options, .push_distance = bad[i])};
        for (size_t j = 0; j < COUNT_OF(each); j++)
            assert_move_refused(yard, &CUBE, START, MOTION, each[j]);
    }
    ashlar_snapshot_release(yard);
}

static void assert_clipped(const ashlar_move_result *result, const double given[3],
                           const double expected[3]) {
    double velocity[3] = {given[0], given[1], given[2]};
    assert_ok(ashlar_move_clip_velocity(result, ASHLAR_UP_Y, velocity));
    for (int axis = 0; axis < 3; axis++) assert_near(velocity[axis], expected[axis], 1e-7);
}

TEST(a_velocity_loses_what_leads_into_contacts) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(2, 0, -9, 2, 5, 9), STONE);
        build(s, BOX(-9, 5, -9, 2, 5, 9), STONE);
        place(s, 0.5, 0, 0.5);
        move(s, 3, -1, 1);
        assert_clipped(&s->result, POINT(3, -1, 1), POINT(0, 0, 1));
        assert_clipped(&s->result, POINT(-3, 4, 1), POINT(-3, 4, 1));
        move(s, 1, 9, 1);
        assert_clipped(&s->result, POINT(1, 9, 1), POINT(0, 0, 1));
        assert_clipped(&s->result, POINT(1, -9, 1), POINT(0, -9, 1));
        place(s, 0.5, -9, 0.5);
        move(s, 1, 1, 1);
        assert_clipped(&s->result, POINT(1, 1, 1), POINT(0, 0, 0));
    }
}

TEST(edges_do_not_launch_a_velocity) {
    ashlar_move_result result = {.struct_size = sizeof result,
                                 .outcome = ASHLAR_OUTCOME_HIT,
                                 .contact_count = 1,
                                 .contacts = {{.normal = {-0.8, 0.6, 0}}}};
    assert_clipped(&result, POINT(9, 0, 2), POINT(0, 0, 2));
    assert_clipped(&result, POINT(0, -1, 0), POINT(-0.48, -0.64, 0));
    /* The crease of this wall and the slope leads upward. */
    result.contacts[result.contact_count++] = (ashlar_touch){.normal = {0.6, 0, -0.8}};
    assert_clipped(&result, POINT(0, 0, 2), POINT(0, 0, 0));
    result.contact_count = 1;
    result.flags = ASHLAR_MOVED_GROUNDED;
    assert_clipped(&result, POINT(9, -1, 2), POINT(0, 0, 2));

    double velocity[3] = {9, 2, -1};
    result.contact_count = 0;
    assert_ok(ashlar_move_clip_velocity(&result, ASHLAR_UP_Z, velocity));
    assert_memory_equal(velocity, POINT(9, 2, 0), sizeof velocity);
}

TEST(clipping_checks_its_arguments) {
    ashlar_move_result result = {.struct_size = sizeof result};
    double velocity[3] = {1, 2, 3};
    assert_refused(ashlar_move_clip_velocity(&result, ASHLAR_UP_Y, velocity));
    result.outcome = ASHLAR_OUTCOME_HIT;
    assert_refused(ashlar_move_clip_velocity(NULL, ASHLAR_UP_Y, velocity));
    assert_refused(ashlar_move_clip_velocity(&result, 2, velocity));
    assert_refused(ashlar_move_clip_velocity(&result, ASHLAR_UP_Y, NULL));
    assert_refused(ashlar_move_clip_velocity(&result, ASHLAR_UP_Y, (double[]){0, NAN, 0}));
    result.contact_count = ASHLAR_MAX_MOVE_CONTACTS + 1;
    assert_refused(ashlar_move_clip_velocity(&result, ASHLAR_UP_Y, velocity));
    result.contact_count = 1;
    result.contacts[0].normal[2] = NAN;
    assert_refused(ashlar_move_clip_velocity(&result, ASHLAR_UP_Y, velocity));
    assert_memory_equal(velocity, POINT(1, 2, 3), sizeof velocity);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_equals_single_moves_and_allocates_nothing),
        cmocka_unit_test(a_batch_takes_a_footing_for_each_body_and_refuses_a_bad_one),
        cmocka_unit_test(results_from_a_newer_header_keep_their_stride),
        cmocka_unit_test(missing_and_impossible_arguments_are_refused),
        cmocka_unit_test(only_upright_shapes_move),
        cmocka_unit_test(impossible_options_are_refused),
        cmocka_unit_test(a_velocity_loses_what_leads_into_contacts),
        cmocka_unit_test(edges_do_not_launch_a_velocity),
        cmocka_unit_test(clipping_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
