/* Pushing out leads only through what the body already overlaps. */
#include "collide/mover/mover_scene.h"

#include <math.h>

static const ashlar_shape BODIES[] = {
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 0.25, 0.25}},
    {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.15, 0.15, 0.15}, .rotation = {1, 2, 0, 3}},
    {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.25},
    {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0x1p-16},
    {.kind = ASHLAR_SHAPE_CAPSULE, .half_axis = {0.1, 0.1, -0.1}, .radius = 0.15}};

/* A sweep that starts in a solid must give the same way out. */
static ashlar_touch push_out(const ashlar_world *world, const ashlar_shape *shape,
                             const double position[3], uint32_t flags) {
    const ashlar_sweep_options options = {.struct_size = sizeof options, .flags = flags};
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_sweep_hit pushed, swept;
    assert_ok(ashlar_snapshot_push_out(snapshot, shape, position, 30, &options, &pushed));
    assert_ok(ashlar_snapshot_sweep(snapshot, shape, position, POINT(1, 0, 0), &options, &swept));
    ashlar_snapshot_release(snapshot);
    assert_int_equal(pushed.outcome, ASHLAR_OUTCOME_OVERLAP);
    assert_memory_equal(swept.touch.normal, pushed.touch.normal, sizeof pushed.touch.normal);
    return pushed.touch;
}

TEST(no_shape_leaves_a_filled_cell_between_walls_that_meet_at_edges) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-1, 0, 0, 1, 0, 0), STONE);
    fill_box(world, BOX(0, -1, 0, 0, 1, 0), STONE);
    fill_box(world, BOX(0, 0, -1, 0, 0, 1), STONE);
    for (size_t i = 0; i < COUNT_OF(BODIES); i++)
        assert_normal(push_out(world, &BODIES[i], POINT(0.5, 0.5, 0.5), 0), 0, 0, 0);
    set_cell(world, AT(0, 0, -1), ASHLAR_AIR);
    for (size_t i = 0; i < COUNT_OF(BODIES); i++)
        assert_normal(push_out(world, &BODIES[i], POINT(0.5, 0.5, 0.5), 0), 0, 0, -1);
    ashlar_world_destroy(world);
}

TEST(unknown_space_is_crossed_only_if_it_is_taken_for_air) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(0, 0, 0, 15, 15, 15), STONE);
    unload(world, BOX(-1, 0, 0, -1, 0, 0));
    for (size_t i = 0; i < COUNT_OF(BODIES); i++) {
        const double *position = POINT(0.5, 8.5, 8.5);
        assert_normal(push_out(world, &BODIES[i], position, 0), 0, 0, 0);
        assert_normal(push_out(world, &BODIES[i], position, ASHLAR_SWEEP_PASS_UNKNOWN), -1, 0, 0);
    }
    ashlar_world_destroy(world);
}

TEST(a_large_body_leaves_the_ground_but_not_through_a_roof) {
    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 20};
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(-64, -64, -64, 63, -1, 63), STONE);
    const ashlar_touch touch = push_out(world, &ball, POINT(0.5, 10, 0.5), 0);
    assert_normal(touch, 0, 1, 0);
    assert_near(touch.distance, -10, 1e-9);
    fill_box(world, BOX(-64, 30, -64, 63, 30, 63), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_push_out(snapshot, &ball, POINT(0.5, 10, 0.5), 50, NULL, &hit));
    assert_normal(hit.touch, 0, 0, 0);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

/* The way through the pane is the shorter one for most places of the leaf. */
static void open_door_on_body(test_scene *s, int sixteenths, double sunk) {
    const double pane = 1 / 16.0, leaf = pane + sixteenths / 16.0;
    build_floor(s);
    build(s, BOX(0, 0, -4, 0, 1, 4), PANE);
    build(s, BOX(-4, 2, -4, 4, 2, 4), STONE);
    add_object(s, POINT(leaf, 0, -4), POINT(leaf + 3 / 16.0, 2, 4), STONE);
    place(s, pane + s->body.half_width - sunk, -sunk, 0.5);
    move(s, 0, 0, 0);
    assert_true(s->result.flags & ASHLAR_MOVED_OUT_OF_SOLID);
    assert_near(s->result.position[0], leaf + 3 / 16.0 + s->body.half_width, 1e-4);
    assert_near(s->result.position[1], 0, 1e-8);
}

TEST(a_door_does_not_push_a_body_through_the_wall_behind_it) {
    for (int sixteenths = 0; sixteenths < 8; sixteenths++) {
        EACH_FRAME_AND_BODY(s) {
            open_door_on_body(s, sixteenths, 0);
        }
    }
}

TEST(a_position_rounded_into_wall_and_floor_neither_opens_the_wall_nor_traps_the_body) {
    for (int sixteenths = 0; sixteenths < 8; sixteenths++) {
        EACH_FRAME_AND_BODY(s) {
            open_door_on_body(s, sixteenths, 1e-4);
        }
    }
}

TEST(a_block_does_not_push_a_body_out_between_the_walls_of_a_corner) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        build(s, BOX(1, 0, -6, 1, 5, 0), STONE);
        build(s, BOX(-6, 0, 1, 0, 5, 1), STONE);
        build(s, BOX(0, 0, 0, 0, 1, 0), STONE);
        const double corner = 1 - s->body.half_width;
        place(s, corner, 0, corner);
        move(s, 0, 0, 0);
        assert_near(fmin(s->result.position[0], s->result.position[2]), -s->body.half_width, 1e-8);
        assert_near(fmax(s->result.position[0], s->result.position[2]), corner, 1e-8);
    }
}

TEST(an_object_is_left_as_a_whole) {
    EACH_FRAME_AND_BODY(s) {
        build_floor(s);
        add_object(s, POINT(-2, 0, -9), POINT(9, 9, 9), STONE);
        place(s, 0.5, 0, 0.5);
        move(s, 0, 0, 0);
        assert_near(s->result.position[0], -2 - s->body.half_width, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_shape_leaves_a_filled_cell_between_walls_that_meet_at_edges),
        cmocka_unit_test(unknown_space_is_crossed_only_if_it_is_taken_for_air),
        cmocka_unit_test(a_large_body_leaves_the_ground_but_not_through_a_roof),
        cmocka_unit_test(a_door_does_not_push_a_body_through_the_wall_behind_it),
        cmocka_unit_test(
            a_position_rounded_into_wall_and_floor_neither_opens_the_wall_nor_traps_the_body),
        cmocka_unit_test(a_block_does_not_push_a_body_out_between_the_walls_of_a_corner),
        cmocka_unit_test(an_object_is_left_as_a_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
