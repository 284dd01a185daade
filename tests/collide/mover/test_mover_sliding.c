/* Flying, sliding, penetrations, liquid and unknown space. */
#include "collide/mover/mover_scene.h"

#include <math.h>

enum { GROUNDED = ASHLAR_MOVED_GROUNDED, WALL = ASHLAR_MOVED_INTO_WALL };

TEST(a_free_move_is_a_miss) {
    EACH_FRAME_AND_BODY(s) {
        place(s, 0.5, 3, 0.5);
        move(s, 70, -20, 0.25);
        assert_feet(s, 70.5, -17, 0.75);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_MISS);
        assert_flags(s, 0);
        assert_memory_equal(&s->result.ground, &(ashlar_touch){0}, sizeof(ashlar_touch));
    }
}

TEST(a_falling_body_lands_and_walks_on) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(7, 0, -3, 9, 0, 3), SLAB);
        s->options.step_height = 0.5;
        place(s, 0.5, 2, 0.5);
        move(s, 8, -8, 0);
        assert_feet(s, 8.5, 0.5, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_HIT);
        assert_flags(s, GROUNDED);
        assert_triple(s->result.ground.cell, 8, 0, 0);
        assert_int_equal(s->result.ground.material, SLAB);
        assert_normal(s->result.ground, 0, 1, 0);
    }
}

TEST(a_body_slides_along_a_wall_into_a_corner) {
    EACH_FRAME_AND_BODY(s) {
        const double half = s->body.half_width;
        build_floor(s);
        build(s, BOX(2, 0, -9, 2, 3, 40), STONE);
        build(s, BOX(-9, 0, 40, 2, 3, 40), STONE);
        place(s, 0.5, 0, 0.5);
        move(s, 20, -1, 20);
        assert_feet(s, 2 - half, 0, 20.5);
        assert_int_equal(s->result.contact_count, 1);
        assert_normal(s->result.contacts[0], -1, 0, 0);
        move(s, 30, -1, 30);
        assert_feet(s, 2 - half, 0, 40 - half);
        assert_flags(s, GROUNDED | WALL);
        assert_int_equal(s->result.contact_count, 2);
    }
}

TEST(a_body_turns_back_to_its_course_where_a_wall_ends) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(1, 0, -3, 1, 3, 1), STONE);
        place(s, 0.5, 0, 0.5);
        move(s, 10, 0, 10);
        assert_true(s->result.position[0] > 8 && s->result.position[2] > 10.4);
    }
}

TEST(a_door_post_in_line_with_a_wall_does_not_snag) {
    for (int side = -1; side <= 1; side += 2) {
        EACH_FRAME(s) {
            build_floor(s);
            /* A lintel's corner touches the body's, and a low wall runs under it. */
            build(s, BOX(side, 1, 1, side, 1, 1), STONE);
            build(s, BOX(side, 0, -3, side, 0, 3), SLAB);
            place(s, 0.5 + side * 0.25, 0, 0.75);
            move(s, side * 0.1, 0, 0.2);
            assert_feet(s, 0.5 + side * 0.25, 0, 0.95);
            assert_int_equal(s->result.contact_count, 1);
            assert_normal(s->result.contacts[0], -side, 0, 0);
        }
    }
}

TEST(a_flying_body_slides_along_a_crease) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(2, 0, -9, 2, 5, 40), STONE);
        build(s, BOX(-9, 5, -9, 2, 5, 40), STONE);
        place(s, 0.5, 1, 0.5);
        move(s, 9, 7, 30);
        assert_feet(s, 2 - s->body.half_width, 5 - s->body.height, 30.5);
        assert_flags(s, WALL | ASHLAR_MOVED_INTO_CEILING);
        assert_int_equal(s->result.contact_count, 2);
    }
}

TEST(a_capsule_goes_round_a_pillar_and_wedges_between_two) {
    EACH_FRAME(s) {
        s->body = CAPSULE_BODY;
        build_floor(s);
        build(s, BOX(2, 0, 0, 2, 3, 0), STONE);
        place(s, 0.5, 0, 1.2);
        move(s, 4, 0, 0);
        assert_true(s->result.position[0] > 4.3);
        assert_near(s->result.position[2], 1.32, 0.02);

        s->body.half_width = 0.625;
        build(s, BOX(2, 0, 2, 2, 3, 2), STONE);
        place(s, 0.5, 0, 1.4);
        move(s, 9, 0, 0);
        assert_near(s->result.position[0], 2 - 0.375, 1e-5);
        assert_near(s->result.position[2], 1.5, 1e-5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_HIT);
    }
}

TEST(a_body_passes_a_tunnel_that_it_exactly_fits) {
    EACH_FRAME_AND_BODY(s) {
        s->body.half_width = 0.5;
        s->body.height = 2;
        build(s, BOX(2, 0, -1, 40, 3, 1), STONE);
        build(s, BOX(2, 0, 0, 40, 1, 0), ASHLAR_AIR);
        build_floor(s);
        place(s, 0.5, 0x1p-19, 0.5);
        move(s, 45, 0, 0);
        assert_feet(s, 45.5, 0, 0.5);
        assert_flags(s, GROUNDED);
    }
}

TEST(a_capsule_finds_its_way_into_a_door_that_it_exactly_fits) {
    EACH_FRAME(s) {
        s->body = (test_body){true, 0.5, 2};
        build_floor(s);
        build(s, BOX(2, 0, -3, 2, 3, 3), STONE);
        build(s, BOX(2, 0, 0, 2, 1, 0), ASHLAR_AIR);
        for (int i = -10; i <= 10; i++) {
            place(s, 1, 0, 0.5 + 0.02 * i);
            move(s, 4, -0.1, 0.013 * i);
            assert_true(s->result.position[0] > 4.5);
        }
    }
}

TEST(no_speed_crosses_a_pane) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(9, -4, -4, 9, 4, 4), PANE);
        for (int power = 1; power <= 7; power++) {
            place(s, 0.5, 0, 0.5);
            move(s, pow(10, power), 0, 0);
            assert_feet(s, 9 - s->body.half_width, 0, 0.5);
        }
    }
}

TEST(a_very_long_walk_finishes) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(0, -1, 0, 3000, -1, 0), STONE);
        place(s, 0.5, 0, 0.5);
        move(s, 3000, -1, 0);
        assert_feet(s, 3000.5, 0, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_HIT);
    }
}

TEST(a_move_that_runs_out_of_slide_iterations_says_so) {
    EACH_FRAME(s) {
        s->body.half_width = 0.125;
        s->options.step_height = s->options.snap_distance = 0.5;
        for (int x = 0; x < 2200; x++) build(s, BOX(x, x, 0, x, x, 0), STAIR);
        place(s, 0.25, 0.5, 0.5);
        move(s, 2190, 0, 0);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_UNFINISHED);
        assert_true(s->result.position[0] > 1000 && s->result.position[0] < 2190);
    }
}

TEST(a_jump_leaves_the_ground_and_stops_at_a_ceiling) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(-3, 3, -3, 3, 3, 3), STONE);
        s->options.snap_distance = 1;
        place(s, 0.5, 0, 0.5);
        move(s, 0.1, 0.001, 0);
        assert_feet(s, 0.6, 0.001, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_MISS);
        move(s, 1, 5, 0);
        assert_feet(s, 1.6, 3 - s->body.height, 0.5);
        assert_flags(s, ASHLAR_MOVED_INTO_CEILING);
        assert_normal(s->result.contacts[0], 0, -1, 0);
    }
}

TEST(every_move_removes_a_shallow_penetration) {
    EACH_FRAME_AND_BODY(s) {
        const double half = s->body.half_width, depth = 0x1.8p-21;
        build_floor(s);
        build(s, BOX(1, 0, -3, 1, 3, 3), STONE);
        place(s, 1 - half + depth, -depth, 0.5);
        move(s, 0, 0, 0);
        assert_feet(s, 1 - half, 0, 0.5);
        assert_flags(s, GROUNDED);
        /* Each of these alone is only a touch. */
        for (int i = 0; i < 100; i++) move(s, depth, 0, 0);
        assert_feet(s, 1 - half, 0, 0.5);
    }
}

TEST(a_squeeze_between_two_walls_is_shared_out) {
    EACH_FRAME_AND_BODY(s) {
        s->body.half_width = 0.5 + 0x1.4p-21;
        build(s, BOX(-1, 0, -9, 1, 3, 9), STONE);
        build(s, BOX(0, 0, -9, 0, 3, 9), ASHLAR_AIR);
        place(s, 0.5 + 0x1p-23, 1, 0.5);
        move(s, 0, 0, 3);
        assert_feet(s, 0.5, 1, 3.5);
        assert_flags(s, 0);
    }
}

TEST(a_body_in_a_solid_is_pushed_out_and_then_moves) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(-3, 0, -3, 3, 0, 3), SLAB);
        place(s, 0.5, 0, 0.5);
        move(s, 1, -0.1, 0);
        assert_feet(s, 1.5, 0.5, 0.5);
        assert_flags(s, GROUNDED | ASHLAR_MOVED_OUT_OF_SOLID);
        assert_near(s->result.push[1], 0.5, 1e-8);
        assert_true(s->result.push[0] == 0 && s->result.push[2] == 0);
    }
}

TEST(a_buried_body_stays_however_far_it_may_be_pushed) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        place(s, 0.5, -6, 0.5);
        move(s, 1, 1, 1);
        assert_feet(s, 0.5, -6, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_OVERLAP);
        assert_flags(s, 0);
        s->options.push_distance = 7;
        move(s, 0, 0, 0);
        assert_feet(s, 0.5, -6, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_OVERLAP);
    }
}

TEST(a_sunken_body_stays_unless_it_may_be_pushed_far_enough) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        place(s, 0.5, -1.5, 0.5);
        s->options.push_distance = 1.4;
        move(s, 1, 1, 1);
        assert_feet(s, 0.5, -1.5, 0.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_OVERLAP);
        s->options.push_distance = 1.6;
        move(s, 0, 0, 0);
        assert_feet(s, 0.5, 0, 0.5);
        assert_flags(s, GROUNDED | ASHLAR_MOVED_OUT_OF_SOLID);
    }
}

TEST(unknown_space_is_a_wall_that_says_so) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        forget(s, BOX(16, 0, -16, 16, 0, 16));
        s->options.step_height = 20;
        place(s, 14, 0, 0.5);
        move(s, 4, 0, 4);
        assert_feet(s, 16 - s->body.half_width, 0, 4.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_UNKNOWN);
        assert_flags(s, GROUNDED | ASHLAR_MOVED_INTO_UNKNOWN);
        assert_int_equal(s->result.contacts[0].material, ASHLAR_UNKNOWN);

        s->options.flags = ASHLAR_MOVE_PASS_UNKNOWN;
        move(s, 4, 0, 0);
        assert_feet(s, 20 - s->body.half_width, 0, 4.5);
        assert_flags(s, GROUNDED | ASHLAR_MOVED_PROVISIONAL);

        s->options.flags = 0;
        move(s, -9, 0, 0);
        assert_feet(s, 20 - s->body.half_width, 0, 4.5);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_UNKNOWN);
    }
}

TEST(unknown_space_stops_a_fall_but_is_not_ground) {
    EACH_FRAME_AND_BODY(s) {
        forget(s, BOX(-16, -1, -16, 16, -1, 16));
        place(s, 0.5, 3, 0.5);
        move(s, 2, -50, 0);
        assert_feet(s, 2.5, 0, 0.5);
        assert_flags(s, ASHLAR_MOVED_INTO_UNKNOWN);
        assert_normal(s->result.contacts[0], 0, 1, 0);
    }
}

TEST(layers_choose_what_stops_a_body) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(2, -3, -3, 2, 3, 3), STONE);
        build(s, BOX(5, -3, -3, 5, 3, 3), GHOST);
        s->options.layers = GHOST_LAYER;
        place(s, 0.5, 0, 0.5);
        move(s, 9, 0, 0);
        assert_feet(s, 5 - s->body.half_width, 0, 0.5);
        assert_int_equal(s->result.contacts[0].material, GHOST);
    }
}

TEST(liquid_depth_runs_from_the_feet_to_the_surface) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(2, 0, 0, 4, 0, 0), WATER);
        build(s, BOX(3, 1, 0, 3, 1, 0), SHALLOWS);
        build(s, BOX(4, 1, 0, 4, 5, 0), WATER);
        const double depths[] = {0, 1, 1.375, s->body.height};
        const ashlar_material_id liquids[] = {ASHLAR_AIR, WATER, SHALLOWS, WATER};
        place(s, 0.5, 0, 0.5);
        for (size_t i = 0; i < COUNT_OF(depths); i++) {
            move(s, 1, 0, 0);
            assert_near(s->result.liquid_depth, depths[i], 1e-8);
            assert_int_equal(s->result.liquid, liquids[i]);
        }
        move(s, 0, 6, 0);
        assert_true(s->result.liquid_depth == 0);
        assert_int_equal(s->result.liquid, ASHLAR_AIR);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_move_is_a_miss),
        cmocka_unit_test(a_falling_body_lands_and_walks_on),
        cmocka_unit_test(a_body_slides_along_a_wall_into_a_corner),
        cmocka_unit_test(a_body_turns_back_to_its_course_where_a_wall_ends),
        cmocka_unit_test(a_door_post_in_line_with_a_wall_does_not_snag),
        cmocka_unit_test(a_flying_body_slides_along_a_crease),
        cmocka_unit_test(a_capsule_goes_round_a_pillar_and_wedges_between_two),
        cmocka_unit_test(a_body_passes_a_tunnel_that_it_exactly_fits),
        cmocka_unit_test(a_capsule_finds_its_way_into_a_door_that_it_exactly_fits),
        cmocka_unit_test(no_speed_crosses_a_pane),
        cmocka_unit_test(a_very_long_walk_finishes),
        cmocka_unit_test(a_move_that_runs_out_of_slide_iterations_says_so),
        cmocka_unit_test(a_jump_leaves_the_ground_and_stops_at_a_ceiling),
        cmocka_unit_test(every_move_removes_a_shallow_penetration),
        cmocka_unit_test(a_squeeze_between_two_walls_is_shared_out),
        cmocka_unit_test(a_body_in_a_solid_is_pushed_out_and_then_moves),
        cmocka_unit_test(a_buried_body_stays_however_far_it_may_be_pushed),
        cmocka_unit_test(a_sunken_body_stays_unless_it_may_be_pushed_far_enough),
        cmocka_unit_test(unknown_space_is_a_wall_that_says_so),
        cmocka_unit_test(unknown_space_stops_a_fall_but_is_not_ground),
        cmocka_unit_test(layers_choose_what_stops_a_body),
        cmocka_unit_test(liquid_depth_runs_from_the_feet_to_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
