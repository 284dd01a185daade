/* What each part of a profile lets an agent do. */
#include "nav/trip.h"

#include <math.h>

#define assert_found(made) assert_int_equal((made).route, ASHLAR_ROUTE_FOUND)
#define assert_no_path(made) assert_int_equal((made).route, ASHLAR_ROUTE_NO_PATH)
#define DOES(action) (1U << ASHLAR_ACTION_##action)
#define WALKER(...) ((ashlar_profile){.radius = 0.3, .height = 1.8, __VA_ARGS__})

/* Two rooms, and a passage along X between them. */
static void dig_passage(const land *scene, int32_t width) {
    land_fill(scene, BOX(0, 0, 0, 5, 3, 9), ASHLAR_AIR);
    land_fill(scene, BOX(20, 0, 0, 25, 3, 9), ASHLAR_AIR);
    land_fill(scene, BOX(6, 0, 4, 19, 1, 3 + width), ASHLAR_AIR);
}

static trip pass(const land *scene) {
    return land_travel(scene, POINT(3, 0, 5), POINT(23, 0, 5));
}

TEST(a_passage_is_open_when_it_is_wider_than_the_body) {
    EACH_LAND (scene) {
        dig_passage(&scene, 2);
        land_set_profile(&scene, (ashlar_profile){.radius = 0.99, .height = 2});
        const trip made = pass(&scene);
        assert_true(made.count == 2 && fabs(made.length - 20) < 1e-6 && made.actions == DOES(WALK));
        land_set_profile(&scene, (ashlar_profile){.radius = 1.001, .height = 2.002});
        assert_no_path(pass(&scene));
        land_set_profile(&scene, (ashlar_profile){.radius = 0.3, .height = 2.001});
        assert_no_path(pass(&scene));
    }
}

TEST(a_round_walker_takes_no_step_that_its_head_could_tuck_under) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 11, 4, 3), ASHLAR_AIR);
        land_fill(&scene, BOX(6, 0, 0, 11, 0, 3), HIGH_SLAB);
        const double *floor = POINT(2, 0, 2);
        const double *shelf = POINT(9, 1, 2);
        land_set_profile(&scene, (ashlar_profile){.radius = 0.6, .height = 1.2, .step_height = 1});
        assert_no_path(land_travel(&scene, floor, shelf));
        land_set_profile(&scene, (ashlar_profile){.radius = 0.6, .height = 1.7, .step_height = 1});
        assert_found(land_travel(&scene, floor, shelf));
    }
}

TEST(a_rectangle_keeps_its_heading_or_gets_room_to_turn) {
    EACH_LAND (scene) {
        dig_passage(&scene, 2);
        land_set_profile(&scene, (ashlar_profile){.half_extents = {2, 0.6}, .height = 1});
        assert_found(pass(&scene));
        land_set_profile(&scene, (ashlar_profile){.half_extents = {0.6, 2}, .height = 1});
        assert_no_path(pass(&scene));
        land_set_profile(&scene, (ashlar_profile){.half_extents = {0.9, 0.6},
                                                  .height = 1,
                                                  .flags = ASHLAR_PROFILE_TURNS});
        assert_no_path(pass(&scene));
        land_set_profile(&scene, (ashlar_profile){.half_extents = {0.7, 0.6},
                                                  .height = 1,
                                                  .flags = ASHLAR_PROFILE_TURNS});
        assert_found(pass(&scene));
    }
}

TEST(ledges_are_jumped_dropped_and_climbed_as_the_profile_allows) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 4, 45, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(5, 40, 0, 9, 45, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(-5, 2, 0, -1, 5, 4), ASHLAR_AIR);
        const double *pit = POINT(2.5, 0, 2.5);
        const double *shelf = POINT(-2.5, 2, 2.5);
        const double *top = POINT(7.5, 40, 2.5);
        land_set_profile(&scene, WALKER(.step_height = 1, .jump_height = 1.9, .drop_height = 39.9,
                                        .climb_height = 64));
        assert_no_path(land_travel(&scene, pit, shelf));
        assert_no_path(land_travel(&scene, top, pit));
        assert_int_equal(land_travel(&scene, shelf, pit).actions, DOES(WALK) | DOES(DROP));
        land_set_profile(&scene, WALKER(.jump_height = 2, .drop_height = 40, .climb_height = 40));
        assert_int_equal(land_travel(&scene, top, shelf).actions,
                         DOES(WALK) | DOES(DROP) | DOES(JUMP));
        assert_no_path(land_travel(&scene, pit, top));
        land_fill(&scene, BOX(4, 0, 0, 4, 39, 0), LADDER);
        assert_int_equal(land_travel(&scene, pit, top).actions, DOES(WALK) | DOES(CLIMB));
        land_set_profile(&scene, WALKER(.drop_height = 40, .climb_height = 40, .drop_cost = 3));
        assert_int_equal(land_travel(&scene, top, pit).actions, DOES(WALK) | DOES(CLIMB));
        land_fill(&scene, BOX(4, 20, 0, 4, 20, 0), ASHLAR_AIR);
        assert_no_path(land_travel(&scene, pit, top));
    }
}

TEST(a_slope_limit_bars_a_steep_flight_but_not_one_step) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 40, 30, 2), ASHLAR_AIR);
        for (int32_t i = 0; i < 12; i++) land_fill(&scene, BOX(5 + 2 * i, i, 0, 40, i, 2), ROCK);
        const double *foot = POINT(1, 0, 1.5);
        const double *top = POINT(38, 12, 1.5);
        land_set_profile(&scene, WALKER(.step_height = 1, .max_slope = 0.5));
        assert_int_equal(land_travel(&scene, foot, top).count, 2);
        land_set_profile(&scene, WALKER(.step_height = 1, .max_slope = 0.49));
        assert_no_path(land_travel(&scene, foot, top));
        assert_no_path(land_travel(&scene, top, foot));
        land_fill(&scene, BOX(0, 1, 0, 40, 30, 2), ASHLAR_AIR);
        assert_found(land_travel(&scene, foot, POINT(38, 1, 1.5)));
    }
}

TEST(by_default_stairs_of_45_degrees_pass_and_steeper_ones_do_not) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 19, 14, 2), ASHLAR_AIR);
        for (int32_t i = 0; i < 6; i++) {
            land_fill(&scene, BOX(5 + i, i, 0, 19, i, 2), ROCK);
            land_fill(&scene, BOX(5 + i, i, 0, 5 + i, i, 2), STAIR);
        }
        land_set_profile(&scene, WALKER(.step_height = 0.6));
        assert_found(land_travel(&scene, POINT(1, 0, 1.5), POINT(18, 6, 1.5)));
        land_set_profile(&scene, WALKER(.step_height = 0.6, .max_slope = 0.99));
        assert_no_path(land_travel(&scene, POINT(1, 0, 1.5), POINT(18, 6, 1.5)));

        for (int32_t i = 0; i < 4; i++)
            land_fill(&scene, BOX(5 + i, 2 * i, 0, 19, 2 * i + 1, 2), ROCK);
        ashlar_profile giant = {.radius = 0.4, .height = 5, .step_height = 2};
        land_set_profile(&scene, giant);
        assert_no_path(land_travel(&scene, POINT(1, 0, 1.5), POINT(18, 8, 1.5)));
        giant.max_slope = 2.01;
        land_set_profile(&scene, giant);
        assert_found(land_travel(&scene, POINT(1, 0, 1.5), POINT(18, 8, 1.5)));
    }
}

TEST(a_step_that_is_too_near_the_brink_to_stand_on_still_makes_a_flight_steep) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 9, 6, 3), ASHLAR_AIR);
        land_add_object(&scene, POINT(5, 0, 0), POINT(10, 1, 4));
        land_add_object(&scene, POINT(5.25, 1, 0), POINT(10, 2, 4));
        ashlar_profile crate = {.half_extents = {0.5, 0.5}, .height = 2, .step_height = 1};
        land_set_profile(&scene, crate);
        assert_no_path(land_travel(&scene, POINT(2, 0, 2), POINT(4.7, 1, 2)));
        crate.max_slope = 5;
        land_set_profile(&scene, crate);
        assert_found(land_travel(&scene, POINT(2, 0, 2), POINT(4.7, 1, 2)));
    }
}

TEST(a_groove_that_the_body_spans_starts_no_flight) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 9, 4, 2), ASHLAR_AIR);
        land_fill(&scene, BOX(4, -1, 0, 4, -1, 2), STAIR);
        land_fill(&scene, BOX(5, 0, 0, 9, 0, 2), ROCK);
        land_set_profile(&scene, WALKER(.step_height = 1));
        scene.pace = 0.03;
        assert_found(land_travel(&scene, POINT(3, 0, 1.5), POINT(6, 1, 1.5)));
        assert_found(land_travel(&scene, POINT(6, 1, 1.5), POINT(3, 0, 1.5)));
    }
}

TEST(only_swimmers_cross_water_and_divers_never_leave_it) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 39, 4, 5), ASHLAR_AIR);
        land_fill(&scene, BOX(10, -6, 0, 29, -1, 5), WATER);
        const double *banks[2] = {POINT(2, 0, 1), POINT(37, 0, 4)};
        land_set_profile(&scene, WALKER(.step_height = 0.6, .drop_height = 9, .jump_height = 9));
        assert_no_path(land_travel(&scene, banks[0], banks[1]));
        land_set_profile(&scene, WALKER(.step_height = 0.6, .flags = ASHLAR_PROFILE_SWIMS));
        const trip swum = land_travel(&scene, banks[0], banks[1]);
        assert_true(swum.actions == (DOES(WALK) | DOES(SWIM)) && swum.length < 37);

        land_fill(&scene, BOX(20, -3, 0, 20, 4, 5), ROCK);
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.4});
        assert_no_path(land_travel(&scene, POINT(2, 2, 2), POINT(37, 2, 2)));
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY,
                                                  .radius = 0.4,
                                                  .flags = ASHLAR_PROFILE_SWIMS});
        assert_int_equal(land_travel(&scene, POINT(2, 2, 2), POINT(37, 2, 2)).actions,
                         DOES(FLY) | DOES(SWIM));
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_DIVE, .radius = 0.4});
        assert_int_equal(land_travel(&scene, POINT(12, -1, 2), POINT(27, -1, 2)).actions,
                         DOES(SWIM));
        assert_no_path(land_travel(&scene, POINT(12, -1, 2), POINT(12, 2, 2)));
    }
}

TEST(a_swimmer_steps_down_from_a_bank_that_is_above_the_water) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 20, 4, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(0, 0, 0, 5, 0, 4), SLAB);
        land_fill(&scene, BOX(6, -4, 0, 20, -1, 4), WATER);
        land_set_profile(&scene, WALKER(.step_height = 1.5, .flags = ASHLAR_PROFILE_SWIMS));
        assert_found(land_travel(&scene, POINT(3, 0.5, 2), POINT(15, -0.9, 2)));
        assert_found(land_travel(&scene, POINT(15, -0.9, 2), POINT(3, 0.5, 2)));
    }
}

TEST(a_swimmer_passes_a_gate_that_stands_in_the_water) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 20, 4, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(0, -4, 0, 20, -1, 4), WATER);
        land_add_door(&scene, BOX(8, -4, 0, 10, 4, 4), WOOD, 1, true);
        land_set_profile(&scene,
                         WALKER(.step_height = 0.5, .flags = ASHLAR_PROFILE_SWIMS, .door_keys = 1));
        assert_int_equal(land_travel(&scene, POINT(3, -0.5, 2), POINT(9, -0.5, 2)).door_count, 1);
    }
}

#define FORBIDS(material) .material_cost_count = 1, .material_costs = {{material, 0, INFINITY}}

TEST(no_agent_enters_a_liquid_that_it_is_forbidden) {
    static const ashlar_profile agents[] = {
        {.radius = 0.3, .height = 1.8, .step_height = 0.6, .flags = ASHLAR_PROFILE_SWIMS},
        {.gait = ASHLAR_GAIT_FLY, .radius = 0.3, .flags = ASHLAR_PROFILE_SWIMS},
        {.gait = ASHLAR_GAIT_DIVE, .radius = 0.3}};
    for (size_t i = 0; i < COUNT_OF(agents); i++) {
        EACH_LAND (scene) {
            ashlar_profile agent = agents[i];
            const bool walks = agent.gait == ASHLAR_GAIT_WALK;
            const double *ends[2] = {POINT(2, -0.6, 2), POINT(18, -0.6, 2)};
            land_fill(&scene, BOX(0, -3, 0, 19, -1, 9), WATER);
            if (walks) land_fill(&scene, BOX(0, 0, 0, 19, 2, 9), ASHLAR_AIR);
            land_fill(&scene, BOX(9, -3, 0, 10, -1, 6), LAVA);
            land_set_profile(&scene, agent);
            assert_near(land_travel(&scene, ends[0], ends[1]).length, 16, 1e-6);

            agent.material_cost_count = 1;
            agent.material_costs[0] = (ashlar_material_cost){LAVA, 0, INFINITY};
            land_set_profile(&scene, agent);
            assert_near(land_travel(&scene, ends[0], ends[1]).length, 2.6 + 2 * hypot(6.7, 5.3),
                        0.01);
            assert_true(
                land_change_blocks_path(&scene, ends[0], ends[1], BOX(9, -3, 7, 9, -1, 9), LAVA));
            assert_no_path(land_travel(&scene, ends[0], ends[1]));
        }
    }
}

TEST(forbidding_a_liquid_forbids_its_other_levels) {
    enum { FLOWING_LAVA = KELP + 1 };
    EACH_LAND (scene) {
        const double *ends[2] = {POINT(2, -1.5, 2), POINT(18, -1.5, 2)};
        ashlar_material lava = material_in(scene.world, LAVA);
        lava.cull_group = 9;
        lava.liquid_level = 15;
        set_material(scene.world, FLOWING_LAVA, &lava);
        land_fill(&scene, BOX(0, -3, 0, 19, -1, 3), WATER);
        land_fill(&scene, BOX(9, -3, 0, 10, -1, 3), FLOWING_LAVA);
        ashlar_profile diver = {.gait = ASHLAR_GAIT_DIVE,
                                .radius = 0.3,
                                .material_cost_count = 1,
                                .material_costs = {{LAVA, 0, INFINITY}, {FLOWING_LAVA, 0, 1}}};
        land_set_profile(&scene, diver);
        assert_near(land_travel(&scene, ends[0], ends[1]).length, 16, 1e-6);
        /* No cell holds the material that is redefined. */
        set_material(scene.world, LAVA, &lava);
        assert_no_path(land_travel(&scene, ends[0], ends[1]));
        diver.material_cost_count = 2;
        land_set_profile(&scene, diver);
        assert_near(land_travel(&scene, ends[0], ends[1]).length, 16, 1e-6);
    }
}

TEST(a_walker_neither_stands_on_nor_passes_through_what_it_is_forbidden) {
    EACH_LAND (scene) {
        const double *ends[2] = {POINT(2, 0, 2), POINT(18, 0, 2)};
        const double detour = 2.6 + 2 * hypot(6.7, 5.3);
        land_fill(&scene, BOX(0, 0, 0, 19, 3, 9), ASHLAR_AIR);
        land_fill(&scene, BOX(9, -1, 0, 10, -1, 6), WOOD);
        land_set_profile(&scene, WALKER(.step_height = 1, .jump_height = 2, FORBIDS(WOOD)));
        assert_near(land_travel(&scene, ends[0], ends[1]).length, detour, 0.01);
        assert_true(
            land_change_blocks_path(&scene, ends[0], ends[1], BOX(9, -1, 7, 9, -1, 9), WOOD));
        assert_no_path(land_travel(&scene, ends[0], ends[1]));
        land_fill(&scene, BOX(9, 0, 0, 10, 0, 9), SLAB);
        assert_near(land_travel(&scene, ends[0], ends[1]).length, 16, 1e-6);

        land_fill(&scene, BOX(9, 0, 0, 10, 0, 9), ASHLAR_AIR);
        land_fill(&scene, BOX(9, 1, 0, 10, 1, 6), LADDER);
        land_set_profile(&scene, WALKER(.climb_height = 3, FORBIDS(LADDER)));
        assert_near(land_travel(&scene, ends[0], ends[1]).length, detour, 0.01);
    }
}

TEST(a_fence_is_as_high_as_its_collision_box) {
    EACH_LAND (scene) {
        /* In one frame the fence's top lies in the chunk above its cell. */
        land_fill(&scene, BOX(0, 4, 0, 12, 9, 4), ASHLAR_AIR);
        const double *ends[2] = {POINT(2, 4, 2), POINT(10, 4, 2)};
        land_set_profile(&scene, WALKER(.step_height = 1, .jump_height = 1.4, .drop_height = 3));
        assert_true(
            land_change_blocks_path(&scene, ends[0], ends[1], BOX(6, 4, 0, 6, 4, 4), FENCE));
        assert_no_path(land_travel(&scene, ends[0], ends[1]));
        land_set_profile(&scene, WALKER(.jump_height = 1.5, .drop_height = 3));
        assert_int_equal(land_travel(&scene, ends[0], ends[1]).actions,
                         DOES(WALK) | DOES(JUMP) | DOES(DROP));

        land_fill(&scene, BOX(6, 4, 0, 6, 4, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(0, 4, 0, 12, 4, 4), ROCK);
        land_fill(&scene, BOX(6, 6, 0, 6, 9, 4), ROCK);
        const double *above[2] = {POINT(2, 5.5, 2), POINT(10, 5.5, 2)};
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.3});
        assert_true(
            land_change_blocks_path(&scene, above[0], above[1], BOX(6, 4, 0, 6, 4, 4), FENCE));
        assert_no_path(land_travel(&scene, above[0], above[1]));
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.2});
        assert_found(land_travel(&scene, above[0], above[1]));
    }
}

TEST(a_cell_that_stands_in_a_liquid_is_in_it_up_to_its_level) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 5, 0, 19, 9, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(0, 3, 0, 19, 5, 4), SEA);
        land_fill(&scene, BOX(8, 3, 0, 9, 5, 4), KELP);
        const double *afloat[2] = {POINT(2, 5.25, 2), POINT(18, 5.25, 2)};
        land_set_profile(&scene, WALKER(.step_height = 0.5, .flags = ASHLAR_PROFILE_SWIMS));
        const trip swum = land_travel(&scene, afloat[0], afloat[1]);
        assert_true(swum.count == 2 && swum.actions == DOES(SWIM));

        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_DIVE, .radius = 0.25});
        assert_int_equal(land_travel(&scene, POINT(2, 3.5, 2), POINT(18, 5.5, 2)).count, 2);
        assert_no_path(land_travel(&scene, POINT(2, 3.5, 2), POINT(18, 5.6, 2)));
        assert_true(land_change_blocks_path(&scene, POINT(2, 4.7, 2), POINT(18, 4.7, 2),
                                            BOX(12, 5, 0, 12, 5, 4), ASHLAR_AIR));
        assert_true(land_travel(&scene, POINT(2, 4.7, 2), POINT(18, 4.7, 2)).count > 2);

        land_fill(&scene, BOX(0, 3, 0, 19, 5, 4), ASHLAR_AIR);
        land_fill(&scene, BOX(8, 3, 0, 9, 3, 4), KELP);
        const double *banks[2] = {POINT(2, 3, 2), POINT(18, 3, 2)};
        land_set_profile(&scene, WALKER(.step_height = 0.5));
        assert_no_path(land_travel(&scene, banks[0], banks[1]));
        land_set_profile(&scene, WALKER(.step_height = 0.5, .flags = ASHLAR_PROFILE_SWIMS));
        assert_found(land_travel(&scene, banks[0], banks[1]));
        land_set_profile(&scene,
                         WALKER(.step_height = 0.5, .flags = ASHLAR_PROFILE_SWIMS, FORBIDS(SEA)));
        assert_no_path(land_travel(&scene, banks[0], banks[1]));
    }
}

TEST(costs_lead_around_mud_and_along_roads) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 39, 2, 12), ASHLAR_AIR);
        land_fill(&scene, BOX(15, -1, 0, 24, -1, 8), MUD);
        land_set_profile(&scene, WALKER(.step_height = 0));
        assert_near(land_travel(&scene, POINT(5, 0, 2), POINT(35, 0, 2)).length,
                    10 + 2 * hypot(10, 7), 0.1);
        land_set_profile(&scene, WALKER(.material_cost_count = 1, .material_costs = {{MUD, 0, 1}}));
        assert_near(land_travel(&scene, POINT(5, 0, 2), POINT(35, 0, 2)).length, 30, 1e-6);
        land_fill(&scene, BOX(0, -1, 7, 39, -1, 7), ROAD);
        /* Joining and leaving the road at the best angle makes it 37.7, and squarely 40. */
        assert_in_range(land_travel(&scene, POINT(5, 0, 2), POINT(35, 0, 2)).length, 36, 38);
    }
}

TEST(doors_and_objects_block_and_open_routes) {
    EACH_LAND (scene) {
        dig_passage(&scene, 2);
        land_set_profile(&scene, WALKER(.door_keys = 2));
        const ashlar_overlay_id gate = land_add_door(&scene, BOX(9, 0, 4, 9, 1, 5), WOOD, 1, true);
        assert_no_path(pass(&scene));
        land_switch_door(&scene, gate, false);
        assert_true(pass(&scene).door_count == 0 && pass(&scene).count == 2);

        land_switch_door(&scene, gate, true);
        land_fill(&scene, BOX(14, 0, 4, 14, 1, 5), ROCK);
        land_add_door(&scene, BOX(14, 0, 4, 14, 1, 5), ASHLAR_AIR, 4, true);
        land_add_door(&scene, BOX(17, 0, 4, 17, 1, 4), WOOD, 1, true);
        land_add_door(&scene, BOX(17, 0, 5, 17, 1, 5), WOOD, 1, true);
        land_set_profile(&scene, WALKER(.door_keys = 1));
        assert_no_path(pass(&scene));
        land_set_profile(&scene, WALKER(.door_keys = 5));
        assert_int_equal(pass(&scene).door_count, 4);

        land_add_object(&scene, POINT(11.2, 0, 4), POINT(11.9, 0.7, 5.38));
        assert_found(pass(&scene));
        land_add_object(&scene, POINT(11.2, 0, 5.3), POINT(11.9, 0.7, 5.42));
        assert_no_path(pass(&scene));
    }
}

TEST(a_walk_from_an_object_whose_top_the_planner_rounds_can_be_carried_out) {
    /* The crate is a hair more than a step below the shelf, or clearly more. */
    static const struct {
        double step, top;
        ashlar_route route;
    } crates[] = {{1, 0.9995, ASHLAR_ROUTE_FOUND},
                  {1, 0.998, ASHLAR_ROUTE_NO_PATH},
                  {0, 1.9995, ASHLAR_ROUTE_FOUND},
                  {0, 1.3, ASHLAR_ROUTE_NO_PATH}};
    for (size_t i = 0; i < COUNT_OF(crates); i++) {
        EACH_LAND (scene) {
            land_fill(&scene, BOX(0, 0, 0, 11, 5, 3), ASHLAR_AIR);
            land_fill(&scene, BOX(6, 0, 0, 11, 1, 3), ROCK);
            land_add_object(&scene, POINT(0, 0, 0), POINT(6, crates[i].top, 4));
            land_set_profile(&scene, (ashlar_profile){.half_extents = {0.3, 0.3},
                                                      .height = 1.8,
                                                      .step_height = crates[i].step});
            const double *crate = POINT(2, crates[i].top, 2);
            assert_found(land_travel(&scene, crate, POINT(4, crates[i].top, 2)));
            assert_int_equal(land_travel(&scene, crate, POINT(9, 2, 2)).route, crates[i].route);
            assert_int_equal(land_travel(&scene, POINT(9, 2, 2), crate).route, crates[i].route);
        }
    }
}

TEST(a_walk_down_a_narrow_tread_can_be_carried_out) {
    EACH_LAND (scene) {
        land_fill(&scene, BOX(0, 0, 0, 11, 5, 3), ASHLAR_AIR);
        land_add_object(&scene, POINT(0, 0, 0), POINT(4, 1, 4));
        land_add_object(&scene, POINT(4, 0, 0), POINT(4.375, 0.5, 4));
        land_set_profile(&scene, WALKER(.step_height = 0.5, .max_slope = 2));
        for (int start = 0; start < 8; start++) {
            const trip made = land_travel(&scene, POINT(2 + start / 16.0, 1, 2), POINT(9, 0, 2));
            assert_true(made.count == 2 && made.actions == DOES(WALK));
        }
    }
}

TEST(a_flier_crosses_open_sky_in_one_line_and_turns_only_at_corners) {
    EACH_LAND (scene) {
        ashlar_edit *edit = begin_edit(scene.world);
        ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
        commit_edit(edit);
        land_set_profile(&scene, (ashlar_profile){.gait = ASHLAR_GAIT_FLY, .radius = 0.5});
        assert_int_equal(land_travel(&scene, POINT(-300, 20, 7), POINT(400, 310, -123)).count, 2);
        land_fill(&scene, BOX(0, -40, -60, 0, 9, 60), ROCK);
        const trip made = land_travel(&scene, POINT(-40.5, 0, -20), POINT(41.5, 0, 20));
        assert_in_range(made.count, 3, 4);
        assert_near(made.length, hypot(2 * hypot(40, 10.5) + 2, 40), 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passage_is_open_when_it_is_wider_than_the_body),
        cmocka_unit_test(a_round_walker_takes_no_step_that_its_head_could_tuck_under),
        cmocka_unit_test(a_rectangle_keeps_its_heading_or_gets_room_to_turn),
        cmocka_unit_test(ledges_are_jumped_dropped_and_climbed_as_the_profile_allows),
        cmocka_unit_test(a_slope_limit_bars_a_steep_flight_but_not_one_step),
        cmocka_unit_test(by_default_stairs_of_45_degrees_pass_and_steeper_ones_do_not),
        cmocka_unit_test(a_step_that_is_too_near_the_brink_to_stand_on_still_makes_a_flight_steep),
        cmocka_unit_test(a_groove_that_the_body_spans_starts_no_flight),
        cmocka_unit_test(only_swimmers_cross_water_and_divers_never_leave_it),
        cmocka_unit_test(a_swimmer_steps_down_from_a_bank_that_is_above_the_water),
        cmocka_unit_test(a_swimmer_passes_a_gate_that_stands_in_the_water),
        cmocka_unit_test(no_agent_enters_a_liquid_that_it_is_forbidden),
        cmocka_unit_test(forbidding_a_liquid_forbids_its_other_levels),
        cmocka_unit_test(a_walker_neither_stands_on_nor_passes_through_what_it_is_forbidden),
        cmocka_unit_test(a_fence_is_as_high_as_its_collision_box),
        cmocka_unit_test(a_cell_that_stands_in_a_liquid_is_in_it_up_to_its_level),
        cmocka_unit_test(costs_lead_around_mud_and_along_roads),
        cmocka_unit_test(doors_and_objects_block_and_open_routes),
        cmocka_unit_test(a_walk_from_an_object_whose_top_the_planner_rounds_can_be_carried_out),
        cmocka_unit_test(a_walk_down_a_narrow_tread_can_be_carried_out),
        cmocka_unit_test(a_flier_crosses_open_sky_in_one_line_and_turns_only_at_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
