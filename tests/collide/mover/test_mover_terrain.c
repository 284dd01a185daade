/* The mover on smooth terrain, with both meshers. */
#include "collide/mover/mover_scene.h"

#include <math.h>

enum { GROUNDED = ASHLAR_MOVED_GROUNDED, WALL = ASHLAR_MOVED_INTO_WALL };

/* Boxes and capsules meet both meshers. */
#define EACH_SMOOTH_FRAME(name)                                                                    \
    for (int round_ = 0; round_ < 2; round_++)                                                     \
        for (test_scene name##_ = {.body = round_ ? CAPSULE_BODY : BOX_BODY, .smooth = true},      \
                        *(name) = &name##_;                                                        \
             next_frame(name);)

/* The frames of dual contouring, which is slow, get the fewest ticks. */
static double rate_of(const test_scene *s) {
    return POINT(60, 20, 144)[s->frame % 3];
}

/* Ground whose top passes through the origin, and rises at this angle toward `heading`, which is an
 * angle from X. */
static void build_slope(test_scene *s, double degrees, double heading) {
    const double angle = degrees * acos(-1) / 180, sine = sin(angle / 2);
    const double rotation[4] = {-sin(heading) * sine, 0, cos(heading) * sine, cos(angle / 2)};
    const double center[3] = {3 * sin(angle) * cos(heading), -3 * cos(angle),
                              3 * sin(angle) * sin(heading)};
    sculpt(s, center, POINT(7, 3, 7), rotation);
}

static void land_at(test_scene *s, double x, double z) {
    place(s, x, 6, z);
    move(s, 0, -12, 0);
    assert_flags(s, GROUNDED);
}

/* Every tick must end on the ground and cover what it asks, with no more rise than `gradient`. */
static void stroll(test_scene *s, double x, double z, double seconds, double gradient) {
    const double rate = rate_of(s);
    for (int i = 0; i < seconds * rate; i++) {
        const ashlar_move_result before = s->result;
        tick(s, x, z, rate);
        assert_flags(s, GROUNDED);
        assert_near(s->result.position[0] - before.position[0], x / rate, 1e-5);
        assert_near(s->result.position[2] - before.position[2], z / rate, 1e-5);
        assert_near(s->result.position[1], before.position[1],
                    gradient * hypot(x, z) / rate + 1e-9);
        assert_true(s->result.step == 0);
    }
}

TEST(a_slope_is_walked_any_way_at_the_speed_asked_and_holds_a_body_at_rest) {
    EACH_SMOOTH_FRAME(s) {
        const double degrees = POINT(5, 20, 38)[(s->frame - 1) / 2 % 3];
        const double gradient = tan((degrees + 5) * acos(-1) / 180);
        build_slope(s, degrees, 0.7 * s->frame);
        /* A slope needs neither. */
        s->options.step_height = s->options.snap_distance = s->frame % 4 < 2 ? 0 : 0.45;
        land_at(s, -0.5, -0.5);
        for (int side = 0; side < 4; side++) {
            const double angle = 0.3 + side * acos(0);
            stroll(s, 6 * cos(angle), 6 * sin(angle), 0.2, gradient);
        }
        stroll(s, 0, 0, 0.1, 0);
    }
}

TEST(a_round_hill_is_crossed_without_a_hop) {
    EACH_SMOOTH_FRAME(s) {
        sculpt(s, POINT(0, -6, 0), POINT(6, 0, 0), NULL);
        s->options.snap_distance = s->frame % 4 < 2 ? 0 : 0.45;
        land_at(s, -2.5, -0.7);
        stroll(s, 10, 2, 0.5, 0.8);
    }
}

TEST(a_steep_slope_is_not_climbed_and_is_slid_down) {
    EACH_SMOOTH_FRAME(s) {
        const double rate = fmin(rate_of(s), 60), heading = 0.7 * s->frame;
        const double x = cos(heading), z = sin(heading);
        sculpt(s, POINT(0, -2, 0), POINT(7, 2, 7), (const double[4]){0, 0, 0, 1});
        build_slope(s, s->frame % 4 < 2 ? 52 : 70, heading);
        s->options.step_height = s->options.snap_distance = 0.45;
        land_at(s, -1.5 * x, -1.5 * z);
        for (int i = 0; i < rate / 2; i++) assert_true(tick(s, 4 * x, 4 * z, rate));
        assert_flags(s, GROUNDED | WALL);
        assert_true(s->result.position[1] < 1);

        place(s, 0.5 * x, 3.2, 0.5 * z);
        for (int i = 0; !tick(s, s->velocity[0], s->velocity[2], rate); i++)
            assert_true(i < 2 * rate);
        assert_true(s->result.position[1] < 1);
    }
}

TEST(a_cliff_of_small_cells_with_no_density_is_not_climbed) {
    EACH_SMOOTH_FRAME(s) {
        s->body.half_width = 1.5;
        s->body.height = 6;
        s->options.step_height = s->options.snap_distance = 4;
        s->gravity = 200;
        build(s, BOX(-9, -3, -5, 9, -1, 5), STONE);
        for (int x = 0; x < 9; x++) build(s, BOX(x, 2 * x, -5, 12, 2 * x + 1, 5), STONE);
        place(s, -3, 0.1, 0.2);
        for (int i = 0; i < 20; i++) {
            if (tick(s, 14, 0, 20) && i > 6) s->velocity[1] = sqrt(2 * 200 * 5);
            assert_true(s->result.position[1] <= 9);
        }
    }
}

TEST(a_steep_bank_is_a_step_if_it_is_low_enough) {
    EACH_SMOOTH_FRAME(s) {
        build(s, BOX(-5, -3, -4, 6, -1, 4), STONE);
        build(s, BOX(0, 0, -4, 6, 1, 4), STONE);
        const bool is_low = s->frame % 4 < 2;
        s->options.step_height = is_low ? 2.1 : 0.6;
        place(s, -1.5, 0.1, 0.2);
        move(s, 0, -1, 0);
        for (int i = 0; i < rate_of(s) / 2; i++) assert_true(tick(s, 6, 0, rate_of(s)));
        assert_true(is_low ? s->result.position[0] > 1.49 : s->result.position[0] < 0);
    }
}

TEST(a_jump_up_a_slope_keeps_its_horizontal_speed) {
    EACH_SMOOTH_FRAME(s) {
        build_slope(s, 30, 0);
        land_at(s, -1, 0.2);
        move(s, 2, 0.1, 0);
        assert_near(s->result.position[0], 1, 1e-5);
        assert_near(s->result.position[2], 0.2, 1e-5);
        move(s, 0, 0.5, 0);
        assert_flags(s, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_is_walked_any_way_at_the_speed_asked_and_holds_a_body_at_rest),
        cmocka_unit_test(a_round_hill_is_crossed_without_a_hop),
        cmocka_unit_test(a_steep_slope_is_not_climbed_and_is_slid_down),
        cmocka_unit_test(a_cliff_of_small_cells_with_no_density_is_not_climbed),
        cmocka_unit_test(a_steep_bank_is_a_step_if_it_is_low_enough),
        cmocka_unit_test(a_jump_up_a_slope_keeps_its_horizontal_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
