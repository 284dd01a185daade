/* Steps that follow one another, played as a game would: with gravity, at several tick rates. */
#include "collide/mover/mover_scene.h"

#include <math.h>

/* Each frame of a scene has one of these rates. */
static double rate_of(const test_scene *s) {
    static const double rates[] = {20, 60, 144};
    return rates[s->frame % 3];
}

static double gradient_of(double degrees) {
    return tan(degrees * acos(-1) / 180);
}

/* Makes the body a person among cells of 10 cm. */
static void shrink_cells(test_scene *s) {
    s->body.half_width = 3;
    s->body.height = 18;
    s->options.step_height = s->options.snap_distance = 4;
    s->gravity = 200;
}

/* A slope of cubes that rises from the floor at x + z * skew = 0 to a height of 30. */
static void build_slope(test_scene *s, double degrees, double skew) {
    const double gradient = gradient_of(degrees) / sqrt(1 + skew * skew);
    const int width = skew == 0 ? 33 : 1;
    build(s, BOX(-48, -1, -16, 79, -1, 16), STONE);
    for (int z = -16; z <= 16; z += width) {
        ashlar_edit *edit = begin_edit(s->world);
        for (int y = 0; y < 30; y++) {
            const int x = (int)floor(y / gradient - z * skew);
            const ashlar_box cells = world_cells(s, BOX(x, y, z, 79, y, z + width - 1));
            assert_ok(ashlar_edit_fill_box(edit, &cells, STONE));
        }
        commit_edit(edit);
    }
}

/* Walks for `distance` along X. Every tick must end on the ground, and cover what it asks. */
static void stroll(test_scene *s, double distance, double speed) {
    const double rate = rate_of(s);
    tick(s, 0, 0, rate);
    for (int i = (int)ceil(fabs(distance) / speed * rate); i > 0; i--) {
        const double x = s->result.position[0], z = s->result.position[2];
        tick(s, copysign(speed, distance), 0, rate);
        assert_flags(s, ASHLAR_MOVED_GROUNDED);
        assert_near(s->result.position[0] - x, copysign(speed, distance) / rate, 1e-5);
        assert_near(s->result.position[2], z, 1e-5);
    }
}

static void assert_stays_put(test_scene *s) {
    const ashlar_move_result before = s->result;
    for (int i = 0; i < 3; i++) assert_true(tick(s, 0, 0, rate_of(s)));
    assert_feet(s, before.position[0], before.position[1], before.position[2]);
}

TEST(a_slope_within_the_limit_is_walked_up_and_down_at_the_speed_asked) {
    static const struct {
        double degrees, skew, cosine;
    } slopes[] = {{20, 0, 0}, {40, 0, 0}, {44.999, 0, 0}, {40, 0.6, 0}, {55, 0, 0.4}};
    EACH_FRAME_AND_BODY(s) {
        const int which = (s->frame - 1) / 2;
        shrink_cells(s);
        s->options.slope_cosine = slopes[which].cosine;
        build_slope(s, slopes[which].degrees, slopes[which].skew);
        place(s, -6, 0, 0.5);
        stroll(s, 15, 43);
        assert_true(s->result.position[1] > 3);
        assert_stays_put(s);
        stroll(s, -17, 43);
        assert_near(s->result.position[1], 0, 1e-8);
    }
}

TEST(a_cliff_of_small_cells_is_not_climbed_by_walking_or_jumping) {
    static const struct {
        double degrees, skew, cosine;
    } cliffs[] = {{75, 0, 0}, {55, 0, 0}, {65, 1, 0}, {65, 0.3, 0}, {40, 0, 0.9}};
    EACH_FRAME_AND_BODY(s) {
        const int which = (s->frame - 1) / 2;
        const double rate = fmin(rate_of(s), 60), skew = cliffs[which].skew;
        shrink_cells(s);
        s->options.slope_cosine = cliffs[which].cosine;
        build_slope(s, cliffs[which].degrees, skew);
        place(s, -7, 0, 0.5);
        for (int i = 0; i < rate / 2; i++) tick(s, 14, 14 * skew, rate);
        assert_true(s->result.position[1] <= 4);
        assert_flags(s, ASHLAR_MOVED_GROUNDED | ASHLAR_MOVED_INTO_WALL);
        /* Each jump rises by 6 cells at most. */
        for (int i = 0; i < rate; i++) {
            if (tick(s, 14, 14 * skew, rate)) s->velocity[1] = sqrt(2 * 200 * 6);
            assert_true(s->result.position[1] <= 10);
        }
    }
}

/* Along each axis alone, all of these are within the limit. */
TEST(a_diagonal_slope_is_judged_by_its_gradient) {
    static const struct {
        double degrees, skew;
    } slopes[] = {{54.7, 1}, {44.9, 1}, {52, -1}, {44.9, -0.7}, {51, 0.8}};
    EACH_FRAME_AND_BODY(s) {
        const double degrees = slopes[(s->frame - 1) / 2].degrees;
        const double skew = slopes[(s->frame - 1) / 2].skew;
        shrink_cells(s);
        build_slope(s, degrees, skew);
        place(s, -9, 0, 0.5);
        for (int i = 0; i < 10; i++) tick(s, 43, s->frame % 2 ? 15 * skew : 0, 20);
        assert_true(s->result.flags & ASHLAR_MOVED_GROUNDED);
        assert_true(degrees > 45 ? s->result.position[1] <= 4 : s->result.position[1] > 8);
    }
}

TEST(a_body_that_lands_on_a_cliff_slides_to_its_foot) {
    EACH_FRAME_AND_BODY(s) {
        const double degrees = s->frame % 4 < 2 ? 75 : 60;
        shrink_cells(s);
        build_slope(s, degrees, 0);
        place(s, 12 / gradient_of(degrees) - 3.5, 15, 0.5);
        for (int i = 0; !tick(s, s->velocity[0], 0, rate_of(s)); i++) assert_true(i < rate_of(s));
        assert_true(s->result.position[1] <= 4);
    }
}

TEST(a_body_comes_to_stand_in_a_gully_between_two_cliffs) {
    EACH_FRAME_AND_BODY(s) {
        shrink_cells(s);
        for (int i = 0; i < 10; i++) {
            build(s, BOX(i, 2 * i, -9, 12, 2 * i + 1, 9), STONE);
            build(s, BOX(-13, 2 * i, -9, -1 - i, 2 * i + 1, 9), STONE);
        }
        place(s, 1.3, 11, 0.5);
        for (int i = 0; !tick(s, 0, 0, rate_of(s)); i++) assert_true(i < 2 * rate_of(s));
        assert_stays_put(s);
    }
}

TEST(a_lone_narrow_ledge_is_stepped_on) {
    EACH_FRAME_AND_BODY(s) {
        shrink_cells(s);
        build(s, BOX(-9, -1, -9, 9, -1, 9), STONE);
        build(s, BOX(0, 0, -9, 9, 2, 9), STONE);
        build(s, BOX(1, 3, -9, 9, 7, 9), STONE);
        place(s, -4, 0, 0.5);
        for (int i = 0; i < rate_of(s) / 4; i++) assert_true(tick(s, 14, 0, rate_of(s)));
        assert_feet(s, -2, s->body.round ? sqrt(5) : 3, 0.5);
        assert_stays_put(s);
    }
}

TEST(stairs_of_45_degrees_pass_the_default_whatever_the_step_height) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(-3, -1, -1, 9, -1, 1), STONE);
        for (int i = 0; i < 3; i++) {
            build(s, BOX(1 + i, i, -1, 9, i, 1), STONE);
            build(s, BOX(1 + i, i, -1, 1 + i, i, 1), STAIR);
        }
        s->options.step_height = s->options.snap_distance = POINT(0.5, 0.6, 1.1)[s->frame / 4];
        place(s, 0.5, 0, 0.5);
        stroll(s, 3.5, 4.3);
        assert_near(s->result.position[1], 3, 1e-8);
        stroll(s, -3.6, 4.3);

        s->options.slope_cosine = 0.72;
        for (int i = 0; i < rate_of(s) / 2; i++) tick(s, 4.3, 0, rate_of(s));
        assert_near(s->result.position[1], 0, 1e-8);
    }
}

TEST(a_jump_gains_no_height_from_an_edge) {
    EACH_FRAME_AND_BODY(s) {
        const double rate = rate_of(s);
        build(s, BOX(-3, -1, -3, 9, -1, 3), STONE);
        build(s, BOX(1, 0, -3, 1, 0, 3), STONE);
        build(s, BOX(1, 1, -3, 1, 1, 3), SLAB);
        s->options.step_height = 0.6;
        s->options.snap_distance = s->frame % 4 < 2 ? 0.6 : 2;
        const double peaks[] = {1.3, 1.4, 1.9};
        for (size_t i = 0; i < COUNT_OF(peaks); i++) {
            place(s, 0.7, 0, 0.5);
            move(s, 0, 0, 0);
            s->velocity[1] = sqrt(2 * 20 * peaks[i]);
            for (bool grounded = false; !grounded;) {
                const double asked = (s->velocity[1] - 20 / rate) / rate;
                const double before = s->result.position[1];
                grounded = tick(s, 4, 0, rate);
                assert_true(grounded || s->result.position[1] - before <= fmax(asked, 0) + 1e-5);
            }
            assert_true((s->result.position[0] > 1) == (peaks[i] > 1.5));
        }
    }
}

TEST(narrow_treads_are_no_ledges_at_any_speed) {
    EACH_FRAME_AND_BODY(s) {
        const double tread = s->frame % 4 < 2 ? 0.25 : 0.0625;
        build(s, BOX(-3, -1, -1, 9, -1, 1), STONE);
        for (int i = 0; i < 1.5 / tread; i++)
            add_object(s, POINT(-2, 0, -1), POINT(i * tread, 1.5 - i * tread, 2), STONE);
        s->options.step_height = s->options.snap_distance = 1.2 * tread;
        s->options.flags = s->frame % 5 ? ASHLAR_MOVE_STAY_ON_LEDGE : 0;
        place(s, -0.5, 1.5 + 0x1p-15, 0.5);
        move(s, 0, -1, 0);
        stroll(s, 2.5, 9);
        assert_near(s->result.position[1], 0, 1e-8);
    }
}

/* The overhang is just beside the way, where a capsule would be if the edge shed it outward. */
TEST(a_capsule_keeps_to_its_way_past_an_overhang) {
    EACH_FRAME(s) {
        s->body = (test_body){true, 0.6, 1.95};
        build(s, BOX(-3, -1, -3, 9, -1, 3), STONE);
        build(s, BOX(-3, 0, -1, 0, 0, 0), STONE);
        build(s, BOX(3, 0, -1, 9, 0, 0), STONE);
        build(s, BOX(-3, 2, 2, 9, 2, 3), LINTEL);
        s->options.step_height = s->options.snap_distance = 1;
        place(s, 0, 1, 1.39);
        move(s, 0, -1, 0);
        stroll(s, 4, 4.3);
        assert_true(s->result.position[1] > 0.8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slope_within_the_limit_is_walked_up_and_down_at_the_speed_asked),
        cmocka_unit_test(a_cliff_of_small_cells_is_not_climbed_by_walking_or_jumping),
        cmocka_unit_test(a_diagonal_slope_is_judged_by_its_gradient),
        cmocka_unit_test(a_body_that_lands_on_a_cliff_slides_to_its_foot),
        cmocka_unit_test(a_body_comes_to_stand_in_a_gully_between_two_cliffs),
        cmocka_unit_test(a_lone_narrow_ledge_is_stepped_on),
        cmocka_unit_test(stairs_of_45_degrees_pass_the_default_whatever_the_step_height),
        cmocka_unit_test(a_jump_gains_no_height_from_an_edge),
        cmocka_unit_test(narrow_treads_are_no_ledges_at_any_speed),
        cmocka_unit_test(a_capsule_keeps_to_its_way_past_an_overhang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
