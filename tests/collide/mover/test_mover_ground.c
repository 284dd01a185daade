/* Steps, slopes, snapping and ledges. */
#include "collide/mover/mover_scene.h"

#include <math.h>

enum { GROUNDED = ASHLAR_MOVED_GROUNDED, WALL = ASHLAR_MOVED_INTO_WALL };

static const double SPEEDS[] = {0.003, 0.05, 0.3, 1, 100};

static void assert_near_feet(const test_scene *s, double x, double y) {
    assert_near(s->result.position[0], x, 1e-5);
    assert_near(s->result.position[1], y, 1e-8);
}

TEST(a_full_cell_is_climbed_at_any_speed) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 120, 0, 3), STONE);
        s->options.step_height = 1;
        const double speeds[] = {1e-4, 0.003, 0.05, 0.3, 1, 100};
        for (size_t i = 0; i < COUNT_OF(speeds); i++) {
            const double distance = fmax(0.35, speeds[i]);
            place(s, 0.69, 0, 0.5);
            const double steps = walk(s, distance, speeds[i]);
            assert_near_feet(s, 0.69 + distance, 1);
            /* The last of a capsule's climb is a slope. */
            assert_near(steps, 1, s->body.round ? 0.09 : 1e-8);
        }
    }
}

TEST(a_step_that_is_too_high_is_a_wall) {
    static const struct {
        ashlar_material_id lower, upper;
        double step_height;
    } steps[] = {{STONE, PLATE, 1},       {STONE, TILE, 1},      {STONE, ASHLAR_AIR, 0.999},
                 {SLAB, ASHLAR_AIR, 0.4}, {SLAB, ASHLAR_AIR, 0}, {TILE, ASHLAR_AIR, 0.2},
                 {TILE, ASHLAR_AIR, 0}};
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            build(s, BOX(1, 0, -3, 3, 0, 3), steps[i].lower);
            build(s, BOX(1, 1, -3, 3, 1, 3), steps[i].upper);
            s->options.step_height = steps[i].step_height;
            for (size_t j = 0; j < COUNT_OF(SPEEDS); j++) {
                place(s, 0.65, 0, 0.5);
                assert_true(walk(s, fmax(0.3, SPEEDS[j]), SPEEDS[j]) == 0);
                assert_true(s->result.position[0] < 0.76);
                assert_near(s->result.position[1], 0, 1e-8);
                assert_flags(s, GROUNDED | WALL);
            }
        }
    }
}

TEST(a_low_step_under_a_lintel_is_taken) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 3, 0, 3), SLAB);
        build(s, BOX(1, 2, -3, 3, 2, 3), LINTEL);
        s->options.step_height = 1;
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            place(s, 0.5, 0, 0.5);
            walk(s, 1, SPEEDS[i]);
            assert_near_feet(s, 1.5, 0.5);
        }
    }
}

TEST(a_step_is_not_taken_where_sliding_along_it_gets_further) {
    EACH_FRAME(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 1, 0, 3), SLAB);
        build(s, BOX(0, 2, 1, 1, 2, 1), STONE);
        s->options.step_height = 0.5;
        place(s, 0.75, 0, 0.75);
        move(s, 0.01, 0, 0.2);
        assert_feet(s, 0.75, 0, 0.95);
    }
}

TEST(stairs_are_walked_up_and_down_without_leaving_the_ground) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        for (int i = 0; i < 4; i++) {
            build(s, BOX(1 + i, i, -1, 9, i, 1), STONE);
            build(s, BOX(1 + i, i, -1, 1 + i, i, 1), STAIR);
        }
        s->options.step_height = s->options.snap_distance = 0.5;
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            place(s, 0.5, 0, 0.5);
            walk(s, 5, SPEEDS[i]);
            assert_near_feet(s, 5.5, 4);
            assert_true(walk(s, -5, SPEEDS[i]) == 0);
            assert_near_feet(s, 0.5, 0);
            assert_flags(s, GROUNDED);
        }
    }
}

TEST(a_body_in_the_air_does_not_step) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 3, 0, 3), STONE);
        s->options.step_height = 1;
        place(s, 0.5, 0.5, 0.5);
        move(s, 1, -0.1, 0);
        assert_feet(s, 1 - s->body.half_width, 0.4, 0.5);
        assert_flags(s, WALL);
    }
}

TEST(the_slope_limit_decides_whether_a_capsule_rolls_over_an_edge) {
    EACH_FRAME(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 3, 0, 3), PLATE);
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            /* The plate meets this capsule at 37.7 degrees. */
            s->body = CAPSULE_BODY;
            s->options.slope_cosine = 0.79;
            place(s, 0.5, 0, 0.5);
            assert_true(walk(s, 1, SPEEDS[i]) == 0);
            assert_near_feet(s, 1.5, 0.0625);

            s->options.slope_cosine = 0.80;
            place(s, 0.5, 0, 0.5);
            walk(s, 1, SPEEDS[i]);
            assert_near_feet(s, 1 - sqrt(0.3 * 0.3 - 0.2375 * 0.2375), 0);

            s->body = BOX_BODY;
            s->options.slope_cosine = 0.01;
            place(s, 0.5, 0, 0.5);
            walk(s, 1, SPEEDS[i]);
            assert_near_feet(s, 0.75, 0);
        }
    }
}

TEST(a_capsule_stands_on_an_edge_up_to_the_slope_limit) {
    EACH_FRAME(s) {
        s->body = CAPSULE_BODY;
        build(s, BOX(-3, -1, -3, -1, -1, 3), STONE);
        place(s, 0.18, 1, 0.5);
        for (int i = 0; i < 50; i++) move(s, 0, -0.1, 0);
        assert_feet(s, 0.18, -0.06, 0.5);
        assert_flags(s, GROUNDED);
        assert_triple(s->result.ground.cell, -1, -1, 0);
        assert_near(s->result.ground.normal[0], 0.6, 1e-7);
        assert_near(s->result.ground.normal[1], 0.8, 1e-7);

        s->options.slope_cosine = 0.81;
        move(s, 0, -50, 0);
        assert_true(s->result.position[1] < -49);
        assert_near(s->result.position[0], 0.32, 0.02);
        assert_flags(s, WALL);
    }
}

TEST(a_steep_edge_holds_a_capsule_only_if_it_is_that_of_a_step) {
    EACH_FRAME(s) {
        s->body = CAPSULE_BODY;
        build(s, BOX(-3, -1, -3, -1, -1, 3), STONE);
        build(s, BOX(0, -2, -3, 3, -2, 3), STONE);
        s->options.snap_distance = 3;
        const double too_low[] = {0, 0.999};
        for (size_t i = 0; i < COUNT_OF(too_low); i++) {
            s->options.step_height = too_low[i];
            place(s, 0.24, -0.12, 0.5);
            for (int j = 0; j < 20; j++) move(s, -0.5, -0.05, 0);
            assert_near(s->result.position[1], -1, 1e-8);
        }

        s->options.step_height = 1;
        place(s, 0.24, -0.12, 0.5);
        walk(s, -0.5, 0.01);
        assert_near_feet(s, -0.26, 0);
    }
}

TEST(a_capsule_that_stops_on_a_step_stays_there) {
    EACH_FRAME(s) {
        s->body = CAPSULE_BODY;
        build_floor(s);
        build(s, BOX(1, 0, -3, 3, 0, 3), STONE);
        s->options.step_height = 1;
        place(s, 0.7, 0, 0.5);
        move(s, 0.01, 0, 0);
        for (int i = 0; i < 20; i++) move(s, 0, -0.1, 0);
        assert_feet(s, 0.71, 0.7 + sqrt(0.3 * 0.3 - 0.29 * 0.29), 0.5);
        assert_flags(s, GROUNDED);
    }
}

TEST(a_capsule_wedged_in_a_gap_stands_and_walks_out) {
    EACH_FRAME(s) {
        s->body = (test_body){true, 0.625, 2};
        build(s, BOX(-3, -1, -3, 3, -1, 3), STONE);
        build(s, BOX(0, -1, -3, 0, -1, 3), ASHLAR_AIR);
        place(s, 0.47, 0, 0.5);
        move(s, 0, -3, 0);
        assert_near(s->result.position[0], 0.5, 1e-5);
        assert_near(s->result.position[1], -0.25, 1e-5);
        assert_true(s->result.flags & GROUNDED);
        move(s, 0, -0.1, 2);
        assert_near(s->result.position[2], 2.5, 1e-8);
        s->options.step_height = 0.5;
        walk(s, 1, 0.003);
        assert_near_feet(s, 1.5, 0);
        walk(s, -2, 0.01);
        assert_near_feet(s, -0.5, 0);
    }
}

TEST(snapping_reaches_as_far_as_asked_and_no_further) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(-3, 0, -3, 0, 0, 3), STONE);
        s->options.snap_distance = 1;
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            place(s, 0.5, 1, 0.5);
            walk(s, 1, SPEEDS[i]);
            assert_near(s->result.position[1], 0, 1e-8);
            assert_near(s->result.position[0], 1.5, 1e-6);
            assert_flags(s, GROUNDED);
        }
        const double too_short[] = {0.999, 0};
        for (size_t i = 0; i < COUNT_OF(too_short); i++) {
            s->options.snap_distance = too_short[i];
            place(s, 0.5, 1, 0.5);
            move(s, 1, 0, 0);
            assert_near(s->result.position[0], 1.5, 1e-8);
            /* A round foot follows the edge as far as the slope limit. */
            assert_near(s->result.position[1], 1, s->body.round ? 0.088 : 1e-8);
            assert_flags(s, 0);
        }
    }
}

TEST(only_a_body_that_was_on_the_ground_snaps) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        s->options.snap_distance = 1;
        place(s, 0.5, 0.5, 0.5);
        move(s, 1, -0.1, 0);
        assert_feet(s, 1.5, 0.4, 0.5);
    }
}

TEST(a_body_that_walks_off_a_ledge_falls_by_its_share_of_the_motion) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(-9, -1, -3, -1, -1, 3), STONE);
        place(s, -5, 0, 0.5);
        move(s, 10, -10, 0);
        assert_feet(s, 5, -5, 0.5);
    }
}

static void assert_at_brink(const test_scene *s, double coordinate) {
    const double overhang = s->body.half_width * (s->body.round ? sqrt(0.5) : 1);
    assert_true(coordinate <= overhang && coordinate > overhang - 0x1p-10 - 0x1p-19);
}

TEST(a_body_stays_on_a_ledge_and_slides_along_it) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(-9, -1, -9, -1, -1, 200), STONE);
        /* No move may carry it over the gap to here. */
        build(s, BOX(2, -1, -9, 200, -1, 200), STONE);
        s->options.flags = ASHLAR_MOVE_STAY_ON_LEDGE;
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            place(s, -0.2, 0, 0.5);
            walk(s, fmax(1, SPEEDS[i]), SPEEDS[i]);
            assert_at_brink(s, s->result.position[0]);
            assert_flags(s, GROUNDED | ASHLAR_MOVED_TO_LEDGE);
            move(s, SPEEDS[i], -0.1, SPEEDS[i]);
            assert_at_brink(s, s->result.position[0]);
            assert_near(s->result.position[2], 0.5 + SPEEDS[i], 1e-8);
        }
        move(s, 0.5, 0.1, 0);
        assert_true(s->result.position[0] > 0.7);
    }
}

TEST(staying_on_ledges_allows_steps_and_drops_within_reach) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(-3, -1, -3, 2, -1, 3), STONE);
        build(s, BOX(1, 0, -3, 1, 0, 3), STONE);
        s->options.flags = ASHLAR_MOVE_STAY_ON_LEDGE;
        s->options.step_height = s->options.snap_distance = 1;
        for (size_t i = 0; i < COUNT_OF(SPEEDS); i++) {
            place(s, 0.5, 0, 0.5);
            assert_true(walk(s, 3, SPEEDS[i]) > 0.9);
            assert_at_brink(s, s->result.position[0] - 3);
        }
    }
}

TEST(unknown_space_below_a_ledge_is_a_drop) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(-9, 0, -9, -1, 0, 9), STONE);
        forget(s, BOX(0, -1, 0, 0, -1, 0));
        s->options.flags = ASHLAR_MOVE_STAY_ON_LEDGE;
        s->options.snap_distance = 2;
        place(s, -1, 1, 4.5);
        move(s, 3, -0.1, 0);
        assert_at_brink(s, s->result.position[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_cell_is_climbed_at_any_speed),
        cmocka_unit_test(a_step_that_is_too_high_is_a_wall),
        cmocka_unit_test(a_low_step_under_a_lintel_is_taken),
        cmocka_unit_test(a_step_is_not_taken_where_sliding_along_it_gets_further),
        cmocka_unit_test(stairs_are_walked_up_and_down_without_leaving_the_ground),
        cmocka_unit_test(a_body_in_the_air_does_not_step),
        cmocka_unit_test(the_slope_limit_decides_whether_a_capsule_rolls_over_an_edge),
        cmocka_unit_test(a_capsule_stands_on_an_edge_up_to_the_slope_limit),
        cmocka_unit_test(a_steep_edge_holds_a_capsule_only_if_it_is_that_of_a_step),
        cmocka_unit_test(a_capsule_that_stops_on_a_step_stays_there),
        cmocka_unit_test(a_capsule_wedged_in_a_gap_stands_and_walks_out),
        cmocka_unit_test(snapping_reaches_as_far_as_asked_and_no_further),
        cmocka_unit_test(only_a_body_that_was_on_the_ground_snaps),
        cmocka_unit_test(a_body_that_walks_off_a_ledge_falls_by_its_share_of_the_motion),
        cmocka_unit_test(a_body_stays_on_a_ledge_and_slides_along_it),
        cmocka_unit_test(staying_on_ledges_allows_steps_and_drops_within_reach),
        cmocka_unit_test(unknown_space_below_a_ledge_is_a_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
