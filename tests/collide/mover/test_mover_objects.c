/* The mover among objects and doors, and riding them. */
#include "collide/mover/mover_scene.h"

#include <math.h>

enum { GROUNDED = ASHLAR_MOVED_GROUNDED, WALL = ASHLAR_MOVED_INTO_WALL };

static const double SPEEDS[] = {0.02, 0.3, 100};
/* An object's sides are rounded outward by up to this. */
static const double ROUNDING = 0x1p-16 + 1e-8;

TEST(an_object_of_just_the_step_height_is_walked_over_whatever_its_material) {
    static const struct {
        double height;
        ashlar_material_id material;
    } crates[] = {{0.3, STONE}, {0.6, PLATE}, {1.1, SLAB}};
    for (size_t i = 0; i < COUNT_OF(crates); i++) {
        EACH_FRAME_AND_BODY(s) {
            const double height = crates[i].height;
            build_floor(s);
            const ashlar_overlay_id crate =
                add_object(s, POINT(1.2, 0, -2), POINT(2.7, height, 2), crates[i].material);
            s->options.step_height = s->options.snap_distance = height;
            for (size_t j = 0; j < COUNT_OF(SPEEDS); j++) {
                place(s, 0.5, 0, 0.5);
                walk(s, 1.5, SPEEDS[j]);
                assert_near(s->result.position[0], 2, 1e-5);
                assert_near(s->result.position[1], height, ROUNDING);
                assert_int_equal(s->result.ground.overlay, crate);
                walk(s, 2, SPEEDS[j]);
                assert_true(s->result.position[0] > 3.99);
                assert_near(s->result.position[1], 0, 1e-8);
            }
        }
    }
}

TEST(an_object_that_is_too_high_is_a_wall_with_no_seams) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        const ashlar_overlay_id wall =
            add_object(s, POINT(1.2, 0, -2), POINT(2.7, 0.601, 40), PLATE);
        s->options.step_height = 0.6;
        place(s, 0.5, 0, 0.5);
        for (int i = 0; i < 100; i++) move(s, 0.3, -0.01, 0.25);
        assert_near(s->result.position[0], 1.2 - s->body.half_width, ROUNDING);
        assert_near(s->result.position[1], 0, 1e-8);
        assert_near(s->result.position[2], 25.5, 1e-6);
        assert_flags(s, GROUNDED | WALL);
        assert_int_equal(s->result.contacts[0].overlay, wall);
    }
}

TEST(a_door_has_the_shape_of_its_material) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        const ashlar_overlay_id door = add_door(s, BOX(1, 0, -2, 3, 0, 2), SLAB);
        s->options.step_height = 0.5;
        place(s, 0.5, 0, 0.5);
        walk(s, 2, 0.25);
        assert_feet(s, 2.5, 0.5, 0.5);
        assert_int_equal(s->result.ground.overlay, door);
    }
}

/* A slab whose top is a square of two cells around `at`. */
static void put_lift(test_scene *s, ashlar_overlay_id lift, const double at[3]) {
    move_object(s, lift, POINT(at[0] - 1, at[1] - 0.25, at[2] - 1),
                POINT(at[0] + 1, at[1], at[2] + 1));
}

static ashlar_overlay_id board_lift(test_scene *s, double x) {
    const ashlar_overlay_id lift = add_object(s, POINT(-1, -0.25, -1), POINT(1, 0, 1), STONE);
    s->rides = true;
    place(s, x, 0.01, 0);
    move(s, 0, -1, 0);
    assert_int_equal(s->result.footing.overlay, lift);
    return lift;
}

TEST(a_rider_keeps_its_place_on_a_lift_that_goes_any_way) {
    static const double velocities[][3] = {
        {0, -2, 0}, {0, 5, 0}, {3, 0, -1}, {-40, 90, 7}, {9, -70, 0}};
    EACH_FRAME_AND_BODY(s) {
        /* So near the rim, a box that the lift rises into has its shortest way out to the side. */
        const double x = s->body.round ? 1.1 : 1.24, rate = s->frame % 3 ? 60 : 20;
        const ashlar_overlay_id lift = board_lift(s, x);
        const double sag = s->result.position[1];
        double at[3] = {0};
        for (size_t i = 0; i < 4 * COUNT_OF(velocities); i++) {
            const double *velocity = velocities[i / 4];
            for (int axis = 0; axis < 3; axis++) at[axis] += velocity[axis] / rate;
            put_lift(s, lift, at);
            tick(s, 0, 0, rate);
            assert_int_equal(s->result.flags & ~(uint32_t)ASHLAR_MOVED_OUT_OF_SOLID, GROUNDED);
            for (int axis = 0; axis < 3; axis++) {
                assert_near(s->result.position[axis], at[axis] + POINT(x, sag, 0)[axis], 1e-3);
                assert_near(s->result.carry[axis], velocity[axis] / rate, 2 * ROUNDING);
                assert_near(s->result.push[axis], 0, ROUNDING);
            }
        }
    }
}

TEST(a_rider_walks_on_its_lift_and_jumps_off) {
    EACH_FRAME_AND_BODY(s) {
        const ashlar_overlay_id lift = board_lift(s, 0);
        put_lift(s, lift, POINT(2, -1, 0));
        move(s, 0.5, -0.1, 0.25);
        assert_near(s->result.position[0], 2.5, ROUNDING);
        assert_flags(s, GROUNDED);
        move(s, 0, 0.5, 0);
        assert_memory_equal(&s->result.footing, &(ashlar_footing){0}, sizeof(ashlar_footing));
        put_lift(s, lift, POINT(3, -1, 0));
        move(s, 0, 0, 0);
        assert_near(s->result.position[0], 2.5, ROUNDING);
    }
}

TEST(a_lift_carries_no_body_through_a_wall_or_a_ceiling) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(3, 0, -9, 3, 2, 9), PANE);
        build(s, BOX(-9, 3, -9, 9, 3, 9), PLATE);
        const ashlar_overlay_id lift = board_lift(s, 0);
        put_lift(s, lift, POINT(3.5, 0, 2));
        move(s, 0, 0, 0);
        assert_near(s->result.position[0], 3 - s->body.half_width, 1e-8);
        assert_near(s->result.position[2], 2, ROUNDING);
        assert_flags(s, GROUNDED | WALL);
        put_lift(s, lift, POINT(3.5, 7, 2));
        move(s, 0, 0, 0);
        assert_near(s->result.position[1], 3 - s->body.height, 1e-8);
        assert_flags(s, ASHLAR_MOVED_INTO_CEILING);
    }
}

TEST(a_platform_of_two_objects_is_ridden_as_one) {
    EACH_FRAME_AND_BODY(s) {
        const ashlar_overlay_id other = add_object(s, POINT(1, -0.25, -1), POINT(3, 0, 1), STONE);
        const ashlar_overlay_id lift = board_lift(s, 0.8);
        for (int i = 1; i <= 4; i++) {
            put_lift(s, lift, POINT(0, i / 8.0, 0));
            put_lift(s, other, POINT(2, i / 8.0, 0));
            assert_true(tick(s, 0, 0, 60));
            assert_near(s->result.position[0], 0.8, ROUNDING);
            assert_near(s->result.position[1], i / 8.0, 2 * ROUNDING);
        }
    }
}

TEST(ground_that_is_gone_or_ignored_carries_nothing) {
    for (int gone = 0; gone < 2; gone++) {
        EACH_FRAME(s) {
            const ashlar_overlay_id lift = board_lift(s, 0);
            put_lift(s, lift, POINT(0.5, 0, 0));
            if (gone) {
                ashlar_edit *edit = begin_edit(s->world);
                assert_ok(ashlar_edit_remove_overlay(edit, lift));
                commit_edit(edit);
            } else {
                s->options.ignored = &lift;
                s->options.ignored_count = 1;
            }
            move(s, 0, 0, 0);
            assert_near(s->result.position[0], 0, 1e-8);
            assert_flags(s, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_of_just_the_step_height_is_walked_over_whatever_its_material),
        cmocka_unit_test(an_object_that_is_too_high_is_a_wall_with_no_seams),
        cmocka_unit_test(a_door_has_the_shape_of_its_material),
        cmocka_unit_test(a_rider_keeps_its_place_on_a_lift_that_goes_any_way),
        cmocka_unit_test(a_rider_walks_on_its_lift_and_jumps_off),
        cmocka_unit_test(a_lift_carries_no_body_through_a_wall_or_a_ceiling),
        cmocka_unit_test(a_platform_of_two_objects_is_ridden_as_one),
        cmocka_unit_test(ground_that_is_gone_or_ignored_carries_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
