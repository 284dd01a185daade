#include "collide/narrow/convex_reference.h"

#include <string.h>

#ifndef SEEDS
#define SEEDS 60
#endif

typedef struct cloud {
    size_t count;
    vec points[ASHLAR_MAX_HULL_POINTS + 1];
} cloud;

static const cloud tetrahedron = {4, {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

static ashlar_status init_hull(ashlar_hull *hull, const cloud *given, ashlar_error *error) {
    double points[3 * COUNT_OF(given->points)];
    memcpy(points, given->points, sizeof points);
    return ashlar_hull_init(hull, points, given->count, error);
}

/* A world that is air but for the cell (0, 0, 0). */
static ashlar_snapshot *lone_cube(void) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(0, 0, 0), 1);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return snapshot;
}

static ashlar_status try_hull(const ashlar_hull *hull) {
    ashlar_snapshot *snapshot = lone_cube();
    const ashlar_shape shape = {.kind = ASHLAR_SHAPE_HULL, .hull = hull};
    ashlar_sweep_hit hit;
    const ashlar_status status =
        ashlar_snapshot_overlap(snapshot, &shape, POINT(0, 9, 0), NULL, &hit);
    ashlar_snapshot_release(snapshot);
    return status;
}

/* What was there before must not be usable afterwards. */
static void assert_no_hull(const cloud *given, const char *cause) {
    ashlar_hull hull;
    ashlar_error error;
    assert_ok(init_hull(&hull, &tetrahedron, NULL));
    assert_refused(init_hull(&hull, given, &error));
    assert_refused(error.status);
    assert_non_null(strstr(error.message, cause));
    assert_refused(try_hull(&hull));
}

static vec random_vec(test_random *random, double max_component) {
    vec v;
    for (int axis = 0; axis < 3; axis++)
        v.at[axis] = random_real(random, -max_component, max_component);
    return v;
}

static void random_rotation(test_random *random, double out_rotation[4]) {
    for (int i = 0; i < 4; i++) out_rotation[i] = random_real(random, -1, 1);
}

static void shuffle(cloud *points, test_random *random) {
    for (int32_t i = (int32_t)points->count - 1; i > 0; i--) {
        const int32_t other = random_int(random, 0, i);
        const vec kept = points->points[i];
        points->points[i] = points->points[other];
        points->points[other] = kept;
    }
}

/* Turning rounds the points, so that those of a face no longer lie exactly in one plane. */
static void turn(cloud *points, const double rotation[4], vec offset) {
    for (size_t i = 0; i < points->count; i++)
        points->points[i] = vec_step(vec_rotate(points->points[i], rotation), offset, 1);
}

/* From all around a cube, the hull of `given` must measure as the hull of `corners` does. */
static void assert_same_hull(const cloud *given, const cloud *corners, test_random *random,
                             double tolerance) {
    static convex body;
    body.point_count = (int)corners->count;
    memcpy(body.points, corners->points, corners->count * sizeof body.points[0]);
    convex_finish(&body);
    ashlar_hull hull;
    assert_ok(init_hull(&hull, given, NULL));
    ashlar_shape shape = {.kind = ASHLAR_SHAPE_HULL, .hull = &hull};
    ashlar_snapshot *snapshot = lone_cube();
    const bounds cube = {{{0, 0, 0}}, {{1, 1, 1}}};
    for (int round = 0; round < 24; round++) {
        const vec near = corners->points[random_int(random, 0, body.point_count - 1)];
        const vec position = vec_step(random_vec(random, 2.5), near, -1);
        ashlar_sweep_hit hit;
        assert_ok(ashlar_snapshot_find_nearest(snapshot, &shape, position.at, 8, NULL, &hit));
        assert_near(hit.touch.distance, convex_distance(&body, position, &cube, NULL), tolerance);
    }
    ashlar_snapshot_release(snapshot);
}

static cloud box_corners(vec half) {
    cloud box = {.count = 8};
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++)
            box.points[i].at[axis] = i >> axis & 1 ? half.at[axis] : -half.at[axis];
    }
    return box;
}

TEST(repeated_and_inner_points_and_those_on_faces_and_edges_change_nothing) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {seed};
        const vec half = {{0.5, random_real(&random, 0.01, 2), random_real(&random, 0.01, 2)}};
        cloud corners = box_corners(half);
        cloud given = corners;
        for (; given.count < ASHLAR_MAX_HULL_POINTS; given.count++) {
            for (int axis = 0; axis < 3; axis++) {
                const int32_t side = random_int(&random, -1, 1);
                given.points[given.count].at[axis] =
                    half.at[axis] * (side ? side : random_real(&random, -1, 1));
            }
        }
        shuffle(&given, &random);
        double rotation[4] = {0};
        if (seed % 4) random_rotation(&random, rotation);
        const vec offset = random_vec(&random, seed % 3 ? 0 : 200);
        turn(&given, rotation, offset);
        turn(&corners, rotation, offset);
        assert_same_hull(&given, &corners, &random, 1e-9);
    }
}

TEST(points_that_nearly_repeat_or_nearly_share_a_face_change_next_to_nothing) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {seed};
        const double noise =
            ldexp(1, seed & 1 ? -random_int(&random, 26, 32) /* What counts as flat. */
                              : -random_int(&random, 12, 52));
        const cloud corners = box_corners((vec){{1, 1, 1}});
        cloud given = corners;
        for (; given.count < ASHLAR_MAX_HULL_POINTS; given.count++) {
            for (int axis = 0; axis < 3; axis++)
                given.points[given.count].at[axis] = random_int(&random, -1, 1);
        }
        for (size_t i = 0; i < given.count; i++)
            given.points[i] = vec_step(given.points[i], random_vec(&random, noise), 1);
        shuffle(&given, &random);
        assert_same_hull(&given, &corners, &random, 2 * noise + 1e-8);
    }
}

TEST(a_tiny_face_at_a_tip_is_kept) {
    const double side = 0x1p-15;
    cloud spike = {
        6, {{{side, 0, 0}}, {{0, side, 0}}, {{0, 0, side}}, {{4, 3, 3}}, {{3, 4, 3}}, {{3, 3, 4}}}};
    ashlar_hull hull;
    assert_ok(init_hull(&hull, &spike, NULL));
    const ashlar_shape shape = {.kind = ASHLAR_SHAPE_HULL, .hull = &hull};
    ashlar_snapshot *snapshot = lone_cube();
    ashlar_sweep_hit hit;
    assert_ok(
        ashlar_snapshot_sweep(snapshot, &shape, POINT(2, 2, 2), POINT(-2, -2, -2), NULL, &hit));
    assert_int_equal(hit.outcome, ASHLAR_OUTCOME_HIT);
    assert_near(hit.t, (1 + side / 3) / 2, 1e-12);
    for (int axis = 0; axis < 3; axis++) assert_near(hit.touch.normal[axis], sqrt(1.0 / 3), 1e-9);
    ashlar_snapshot_release(snapshot);
}

TEST(balls_prisms_cones_and_slivers_of_the_most_points_keep_every_face) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {seed};
        cloud given = {.count = ASHLAR_MAX_HULL_POINTS};
        for (size_t i = 0; i < given.count; i++) {
            const vec any = random_vec(&random, 1);
            const double angle = (double)i * (8 * atan(1) / 16);
            const vec choices[] = {vec_scale(any, 1 / vec_length(any)),
                                   {{cos(angle), sin(angle), i < 16 ? -0.5 : 0.5}},
                                   {{i ? cos(angle / 2) : 0, i ? sin(angle / 2) : 0, i ? 0 : 3}},
                                   {{any.at[0], any.at[1], any.at[2] * 1e-4}},
                                   {{any.at[0] * 100, any.at[1] * 1e-3, any.at[2] * 1e-3}}};
            given.points[i] = choices[seed % COUNT_OF(choices)];
        }
        double rotation[4];
        random_rotation(&random, rotation);
        turn(&given, rotation, random_vec(&random, seed & 1 ? 0 : 50));
        assert_same_hull(&given, &given, &random, 1e-8);
    }
}

TEST(points_in_one_place_line_or_plane_are_refused) {
    assert_no_hull(&(cloud){.count = 4}, "one place");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {seed};
        cloud flat = {.count = (size_t)random_int(&random, 4, ASHLAR_MAX_HULL_POINTS)};
        for (size_t i = 0; i < flat.count; i++) {
            flat.points[i] = random_vec(&random, 2);
            flat.points[i].at[2] = 0;
            if (seed % 3 == 0) flat.points[i].at[1] = 0;
        }
        double rotation[4] = {0};
        if (seed % 5) random_rotation(&random, rotation);
        turn(&flat, rotation, random_vec(&random, seed & 1 ? 0 : 100));
        assert_no_hull(&flat, "one plane");
    }
}

TEST(bad_points_and_counts_are_refused) {
    const double bad_numbers[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        cloud given = tetrahedron;
        given.points[i].at[i % 3] = bad_numbers[i];
        assert_no_hull(&given, "not finite");
    }
    const size_t bad_counts[] = {0, 3, ASHLAR_MAX_HULL_POINTS + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(bad_counts); i++) {
        cloud given = tetrahedron;
        given.count = bad_counts[i];
        assert_no_hull(&given, "4 to 32");
    }
    ashlar_hull hull = {0};
    assert_refused(try_hull(&hull));
    assert_refused(try_hull(NULL));
    assert_refused(ashlar_hull_init(&hull, NULL, 4, NULL));
    assert_refused(init_hull(NULL, &tetrahedron, NULL));
}

TEST(a_query_refuses_a_hull_that_is_too_thin_or_too_large_for_its_cells) {
    const vec halves[] = {{{1, 0x1p-16, 1}}, {{1, 256, 1}}, {{1, 0x1p-17, 1}}, {{1, 257, 1}}};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        const cloud box = box_corners(halves[i]);
        ashlar_hull hull;
        assert_ok(init_hull(&hull, &box, NULL));
        assert_int_equal(try_hull(&hull), i < 2 ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT);
    }
}

TEST(a_hull_may_be_copied_and_success_clears_the_error) {
    ashlar_hull hull;
    ashlar_error error = {ASHLAR_ERROR_MEMORY, "old"};
    assert_ok(init_hull(&hull, &tetrahedron, &error));
    assert_ok(error.status);
    assert_string_equal(error.message, "");
    const ashlar_hull copy = hull;
    memset(&hull, 0xFF, sizeof hull);
    assert_ok(try_hull(&copy));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_and_inner_points_and_those_on_faces_and_edges_change_nothing),
        cmocka_unit_test(points_that_nearly_repeat_or_nearly_share_a_face_change_next_to_nothing),
        cmocka_unit_test(a_tiny_face_at_a_tip_is_kept),
        cmocka_unit_test(balls_prisms_cones_and_slivers_of_the_most_points_keep_every_face),
        cmocka_unit_test(points_in_one_place_line_or_plane_are_refused),
        cmocka_unit_test(bad_points_and_counts_are_refused),
        cmocka_unit_test(a_query_refuses_a_hull_that_is_too_thin_or_too_large_for_its_cells),
        cmocka_unit_test(a_hull_may_be_copied_and_success_clears_the_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
