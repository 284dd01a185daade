/* The validator of tiles and graphs passes sound data, and finds each kind of damage. */
#include "nav/tile/validate.h"
#include "nav/trip.h"

#include <string.h>

/* A room across two tiles, with a ledge in the first. */
static land make_room(void) {
    land scene = land_create(ASHLAR_UP_Y, 1, 0);
    land_fill(&scene, BOX(2, 4, 2, 29, 11, 13), ASHLAR_AIR);
    land_fill(&scene, BOX(6, 4, 6, 9, 5, 9), ROCK);
    land_set_profile(
        &scene,
        (ashlar_profile){.radius = 0.3, .height = 1.8, .step_height = 0.5, .drop_height = 3});
    update_world(scene.world);
    return scene;
}

static ashlari_derived *navmesh_of(ashlar_snapshot *snapshot) {
    return &snapshot->derived[ASHLARI_NAVIGATION];
}

static void *first_leaf(const ashlari_tree *tree) {
    void *leaf = ashlari_branch_of(ashlari_tree_get(tree, AT(0, 0, 0)));
    assert_non_null(leaf);
    return leaf;
}

static ashlari_nav_link *find_link(ashlari_nav_link *links, const ashlari_region *sentinel,
                                   ashlar_action action, int8_t x_offset) {
    uint32_t i = 0;
    while (i < sentinel->first_link &&
           (links[i].action != action || links[i].offset[0] != x_offset))
        i++;
    assert_true(i < sentinel->first_link);
    return &links[i];
}

static void expect_fault(const ashlar_snapshot *snapshot, const char *condition) {
    const ashlari_fault fault = ashlari_navigation_validate(snapshot);
    if (!fault || !strstr(fault, condition))
        fail_msg("expected a fault with \"%s\", and got %s", condition, fault ? fault : "none");
}

/* While `field` has `value`, the validator reports a condition that contains this text. */
#define EXPECT_FAULT(field, value, condition)                                                      \
    do {                                                                                           \
        unsigned char saved[sizeof(field)];                                                        \
        memcpy(saved, &(field), sizeof saved);                                                     \
        (field) = (value);                                                                         \
        expect_fault(snapshot, condition);                                                         \
        memcpy(&(field), saved, sizeof saved);                                                     \
        assert_null(ashlari_navigation_validate(snapshot));                                        \
    } while (0)

TEST(damage_to_a_tile_is_found) {
    const land scene = make_room();
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlar_nav_tile *tile = first_leaf(&navmesh_of(snapshot)->results);
    const ashlari_region *sentinel = &tile->regions[tile->info.region_count];
    ashlari_nav_link *walk = find_link(tile->links, sentinel, ASHLAR_ACTION_WALK, 0);
    ashlari_nav_link *drop = find_link(tile->links, sentinel, ASHLAR_ACTION_DROP, 0);
    EXPECT_FAULT(tile->info.profile_version, 99, "profile_version");
    EXPECT_FAULT(tile->info.origin[0], 16, "origin");
    EXPECT_FAULT(tile->area_count, 99, "area_count");
    EXPECT_FAULT(tile->targets, 0, "targets");
    EXPECT_FAULT(tile->regions[0].cost, 0, "cost");
    EXPECT_FAULT(tile->regions[1].low[1], tile->regions[0].low[1], "overlaps");
    EXPECT_FAULT(tile->pieces->floors[1].height, tile->pieces->floors[0].height, "height");
    EXPECT_FAULT(tile->pieces->lines[0][1], tile->pieces->lines[0][0], "lines");
    EXPECT_FAULT(tile->pieces->rows[0], 0, "floor_area");
    EXPECT_FAULT(walk->target, tile->info.region_count, "link->target");
    EXPECT_FAULT(walk->shift, 5, "shift");
    EXPECT_FAULT(drop->extra_cost, 0, "extra_cost");
    EXPECT_FAULT(drop->end_height, 0, "ends_in");
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

TEST(damage_to_a_graph_is_found) {
    const land scene = make_room();
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlari_graph *graph = first_leaf(&navmesh_of(snapshot)->graphs);
    ashlari_nav_link *out =
        find_link(graph->links, &graph->regions[graph->region_count], ASHLAR_ACTION_WALK, 1);
    EXPECT_FAULT(graph->regions[0].cost, 2, "original");
    EXPECT_FAULT(graph->areas[0].cost, 2, "cost");
    EXPECT_FAULT(graph->entrances[0].target, 99, "entrance->target");
    EXPECT_FAULT(graph->entrances[0].extra_cost, 99, "has_entrance");
    EXPECT_FAULT(out->target, 99, "link->target");
    EXPECT_FAULT(out->end_height, 0, "ends_in");
    EXPECT_FAULT(graph->regions[graph->region_count].first_link,
                 graph->regions[graph->region_count - 1].first_link, "has_link");
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

TEST(graphs_that_are_missing_or_were_not_linked_again_are_found) {
    const land scene = make_room();
    ashlar_snapshot *before = take_snapshot(scene.world);
    land_fill(&scene, BOX(19, 4, 7, 19, 11, 7), ROCK);
    update_world(scene.world);
    ashlar_snapshot *snapshot = take_snapshot(scene.world);
    ashlari_derived *navmesh = navmesh_of(snapshot);
    ashlari_graph *graph = first_leaf(&navmesh->graphs);
    const ashlari_graph *old = first_leaf(&navmesh_of(before)->graphs);
    /* Only the second tile has changed, which the first one's graph leads into. */
    assert_true(old != graph && old->tile == graph->tile);
    assert_non_null(ashlari_graph_validate(old, &navmesh->results));
    EXPECT_FAULT(navmesh->graphs, (ashlari_tree){0}, "ashlari_is_branch(graph)");
    EXPECT_FAULT(navmesh->results, (ashlari_tree){0}, "ASHLARI_ABSENT");
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(scene.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_to_a_tile_is_found),
        cmocka_unit_test(damage_to_a_graph_is_found),
        cmocka_unit_test(graphs_that_are_missing_or_were_not_linked_again_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
