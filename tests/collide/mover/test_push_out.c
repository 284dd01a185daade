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

/* A closet of one cell is filled with stone while the body leans into its -X wall. */
static void fill_closet(test_scene *s, bool thin, double sunk) {
    build(s, BOX(-1, -1, -1, 2, 2, 1), STONE);
    if (thin) {
        build(s, BOX(-1, 0, 0, -1, 1, 0), ASHLAR_AIR);
        add_object(s, POINT(-1 / 256.0, 0, 0), POINT(0, 2, 1), STONE);
    }
    place(s, s->body.half_width - sunk, 0, 0.5);
    move(s, 0, 0, 0);
    assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_OVERLAP);
}

TEST(a_shallow_overlap_does_not_open_a_wall_however_thin) {
    static const double depths[] = {1e-4, 0.002, 0.01, 0.03};
    for (size_t i = 0; i < 2 * COUNT_OF(depths); i++) {
        EACH_FRAME_AND_BODY(s) {
            s->options.push_distance = 10;
            fill_closet(s, i % 2, depths[i / 2]);
        }
    }
}

TEST(a_door_that_pins_a_body_by_a_hair_lets_it_through) {
    for (int round = 0; round < 2; round++) {
        test_scene scene = {.body = round ? CAPSULE_BODY : BOX_BODY}, *s = &scene;
        next_frame(s);
        const double half_width = s->body.half_width, leaf = 2 * half_width - 0.01;
        build(s, BOX(-1, -1, -1, 4, 2, 1), STONE);
        build(s, BOX(0, 0, 0, 3, 1, 0), ASHLAR_AIR);
        add_object(s, POINT(leaf, 0, 0), POINT(1, 2, 1), STONE);
        place(s, half_width - 1e-4, 0, 0.5);
        move(s, 0, 0, 0);
        assert_near(s->result.position[0], 1 + half_width, 1e-8);
        ashlar_world_destroy(s->world);
    }
}

TEST(a_body_sunk_in_the_floor_rises_and_slides_out_of_a_pillar) {
    static const double depths[] = {0.0005, 0.002, 0.01, 0.05};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        EACH_FRAME_AND_BODY(s) {
            build_floor(s);
            build(s, BOX(-8, 2, -8, 8, 5, 8), STONE);
            build(s, BOX(0, 0, 0, 0, 1, 0), STONE);
            place(s, 0.4, -depths[i], 0.5);
            move(s, 0, 0, 0);
            assert_feet(s, -s->body.half_width, 0, 0.5);
        }
    }
}

/* A person, in cells of 10 cm. */
static const test_body FINE_CAPSULE = {true, 3, 18};

TEST(a_capsule_leaves_a_thick_door_or_wall_of_small_cells) {
    for (int variant = 0; variant < 4; variant++) {
        for (test_scene scene = {.body = FINE_CAPSULE}, *s = &scene; next_frame(s);) {
            build_floor(s);
            if (variant & 1) {
                add_door(s, BOX(0, 0, -40, 4, 60, 40), STONE);
            } else {
                build(s, BOX(0, 0, -40, 4, 60, 40), STONE);
            }
            for (int i = 0; i < 10; i++) {
                place(s, 0.25 + 0.5 * i, variant & 2 ? -0.1 : 0, 0.13 * i);
                move(s, 0, 0, 0);
                assert_near(s->result.position[0], i < 5 ? -3 : 8, 1e-6);
                assert_true(s->result.position[1] > -1e-6 && s->result.position[1] < 1);
            }
        }
    }
}

/* Stone fills the body's side of a diagonal wall, whose steps reach into the corners of its AABB.
 */
TEST(a_capsule_does_not_cross_a_diagonal_wall_of_small_cells) {
    for (test_scene scene = {.body = FINE_CAPSULE}, *s = &scene; next_frame(s);) {
        build_floor(s);
        for (int x = -30; x <= 30; x++) build(s, BOX(x, 0, -56 - x, x, 40, 5 - x), STONE);
        place(s, 0, 0, 0);
        move(s, 0, 0, 0);
        assert_int_equal(s->result.outcome, ASHLAR_OUTCOME_OVERLAP);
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
        cmocka_unit_test(a_shallow_overlap_does_not_open_a_wall_however_thin),
        cmocka_unit_test(a_door_that_pins_a_body_by_a_hair_lets_it_through),
        cmocka_unit_test(a_body_sunk_in_the_floor_rises_and_slides_out_of_a_pillar),
        cmocka_unit_test(a_capsule_leaves_a_thick_door_or_wall_of_small_cells),
        cmocka_unit_test(a_capsule_does_not_cross_a_diagonal_wall_of_small_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
