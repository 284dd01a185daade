/* Faults that users of other voxel libraries met. */
#include "collide/mover/mover_scene.h"

TEST(pushing_a_wall_gains_nothing_and_does_not_stick) {
    EACH_FRAME_AND_BODY(s) {
        s->body.half_width = 0.3005;
        build_floor(s);
        build(s, BOX(3, 0, -20, 3, 2, 20), STONE);
        place(s, 4.3005, 0, 0.5);
        for (int i = 0; i < 1000; i++) move(s, -0.1, 0, 0);
        assert_feet(s, 4.3005, 0, 0.5);
        assert_flags(s, ASHLAR_MOVED_GROUNDED | ASHLAR_MOVED_INTO_WALL);
        move(s, 0, 0, 17);
        assert_feet(s, 4.3005, 0, 17.5);
        assert_flags(s, ASHLAR_MOVED_GROUNDED);
        move(s, 0.1, 0, 0);
        assert_feet(s, 4.4005, 0, 17.5);
    }
}

TEST(slow_moves_far_out_add_up) {
    EACH_FRAME_AND_BODY(s) {
        build(s, BOX(299990, -1, -2, 300020, -1, 2), STONE);
        place(s, 300000, 0, 0.5);
        for (int i = 0; i < 1000; i++) move(s, 0.0123, 0, 0);
        assert_near(s->result.position[0], 300012.3, 1e-6);
        assert_flags(s, ASHLAR_MOVED_GROUNDED);
    }
}

TEST(a_body_steps_up_while_rubbing_a_wall) {
    EACH_FRAME(s) {
        build_floor(s);
        build(s, BOX(-4, 0, 1, 4, 1, 1), STONE);
        build(s, BOX(1, 0, 0, 1, 0, 0), SLAB);
        s->options.step_height = 0.5;
        const double distances[] = {0.125, 0x1p-10};
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            place(s, 0.75, 0, 0.75);
            move(s, distances[i], 0, distances[i]);
            assert_feet(s, 0.75 + distances[i], 0.5, 0.75);
            assert_flags(s, ASHLAR_MOVED_GROUNDED | ASHLAR_MOVED_INTO_WALL);
            assert_near(s->result.step, 0.5, 1e-8);
            assert_int_equal(s->result.contact_count, 1);
            assert_normal(s->result.contacts[0], 0, 0, -1);
        }
    }
}

TEST(a_body_does_not_step_into_a_ceiling) {
    for (int y = -17; y <= 17; y++) {
        EACH_FRAME(s) {
            build(s, BOX(-2, y - 2, -2, 3, y - 2, 2), STONE);
            build(s, BOX(-2, y + 1, -2, 3, y + 1, 2), STONE);
            build(s, BOX(1, y - 1, 0, 1, y - 1, 0), SLAB);
            s->options.step_height = 0.6;
            place(s, 0.5, y - 1, 0.5);
            move(s, 0.5, 0, 0);
            assert_feet(s, 0.75, y - 1, 0.5);
            assert_flags(s, ASHLAR_MOVED_GROUNDED | ASHLAR_MOVED_INTO_WALL);
            assert_true(s->result.step == 0);
        }
    }
}

TEST(a_sphere_meets_no_edge_between_chunks) {
    EACH_FRAME(s) {
        s->body = (test_body){true, 0.125, 0.25};
        build(s, BOX(15, 0, 0, 16, 0, 0), STONE);
        const int splits[] = {1, 2, 16};
        for (size_t i = 0; i < COUNT_OF(splits); i++) {
            place(s, 15.5, 1, 0.5);
            for (int part = 0; part < splits[i]; part++) {
                move(s, 1.0 / splits[i], -0.0625 / splits[i], 0);
                assert_flags(s, ASHLAR_MOVED_GROUNDED);
                assert_normal(s->result.ground, 0, 1, 0);
                assert_int_equal(s->result.contact_count, 0);
            }
            assert_feet(s, 16.5, 1, 0.5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pushing_a_wall_gains_nothing_and_does_not_stick),
        cmocka_unit_test(slow_moves_far_out_add_up),
        cmocka_unit_test(a_body_steps_up_while_rubbing_a_wall),
        cmocka_unit_test(a_body_does_not_step_into_a_ceiling),
        cmocka_unit_test(a_sphere_meets_no_edge_between_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
