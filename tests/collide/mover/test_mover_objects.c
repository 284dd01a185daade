/* The mover among objects and doors. */
#include "collide/mover/mover_scene.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_of_just_the_step_height_is_walked_over_whatever_its_material),
        cmocka_unit_test(an_object_that_is_too_high_is_a_wall_with_no_seams),
        cmocka_unit_test(a_door_has_the_shape_of_its_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
