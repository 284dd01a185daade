/* Above ground: a wall across the creatures' way, a door, a block, sand and water. */
#include "sandbox/tour/tour.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/doors.h"
#include "sandbox/game/terrain.h"

#include <stdio.h>

/* The lowest cell above the ground, under the middle of the cottage. */
enum { X = COTTAGE_PLACE, Y = 2, Z = COTTAGE_PLACE };

/* It has one gap, which is too small for the ox. */
static bool build_wall(tour *t) {
    return tour_fill(t, &(ashlar_box){{X - 7, Y, Z + 9}, {X - 1, Y, Z + 9}}, BRICKS) &&
           tour_fill(t, &(ashlar_box){{X + 1, Y, Z + 9}, {X + 7, Y, Z + 9}}, BRICKS) &&
           tour_fill(t, &(ashlar_box){{X - 7, Y + 1, Z + 9}, {X + 7, Y + 1, Z + 9}}, SLAB);
}

static bool lead_creatures(tour *t) {
    const creature *c = t->app.game.creatures;
    if (!tour_hold(t, (controls){0}, 0.1) ||
        !tour_expect(t, c[FOX].path && c[OX].path, "both creatures come to the player") ||
        !build_wall(t) || !tour_hold(t, (controls){0}, 1.7) ||
        !tour_photograph_from(t, "yard", (double[]){X - 6.5, Y + 6.5, Z + 19.5}, -1.05, -0.23) ||
        !tour_compare_formats(t))
        return false;
    t->app.view.tint_lods = true;
    if (!tour_photograph_from(t, "levels", (double[]){X + 11.5, Y + 45, Z + 19.5}, -2.15, -0.4) ||
        !tour_compare_formats(t))
        return false;
    t->app.view.tint_lods = false;
    return tour_expect(t, c[FOX].broken_paths && c[OX].broken_paths,
                       "the wall breaks both paths") &&
           tour_hold(t, (controls){0}, 8) &&
           tour_expect(t, tour_distance_to(t, FOX) < 4 && tour_distance_to(t, OX) < 4,
                       "both get past the wall");
}

static bool is_indoors(const body *b) {
    return fabs(b->feet[0] - X - 0.5) < 3.5 && fabs(b->feet[2] - Z - 0.5) < 2.5;
}

/* Looks down at the wall, blasts a way through it, and goes up the stairs. */
static bool enter_cottage(tour *t) {
    const game *g = &t->app.game;
    return tour_press(t, (controls){.tilt = -0.1, .blast = true}) &&
           tour_press(t, (controls){.tilt = 0.1}) &&
           tour_hold(t, (controls){.forward = 1, .jump = true}, 1) &&
           tour_hold(t, (controls){.forward = 1}, 2) &&
           tour_expect(t, fabs(g->player.body.feet[2] - (Z + 3 + 9 / 16.0 + 0.3)) < 1e-3,
                       "the door stops the player") &&
           tour_press(t, (controls){.use = true}) && tour_hold(t, (controls){.forward = 1}, 1.5) &&
           tour_expect(t, is_indoors(&g->player.body), "the open door lets the player in") &&
           tour_press(t, (controls){.turn = acos(-1), .tilt = -0.3}) &&
           tour_hold(t, (controls){0}, 8) &&
           tour_expect(t,
                       is_indoors(&g->creatures[FOX].body) && !is_indoors(&g->creatures[OX].body),
                       "the fox comes in, and the ox does not") &&
           tour_photograph(t, "indoors");
}

static bool build_and_resume(tour *t) {
    if (!tour_press(t, (controls){.turn = 0.9, .tilt = -0.2, .slot = 3, .build = true}))
        return false;
    const ashlar_ray_hit target = t->app.game.player.target;
    if (!tour_expect(t, tour_read_cell(t, target.front_cell) == GLASS, "the player lays glass") ||
        !tour_restart(t) || !tour_hold(t, (controls){0}, 0.1))
        return false;
    const ashlar_snapshot *now = t->app.renderer.meshes.shown;
    const ashlar_overlay_id door = doors_find(now, (double[]){X, Y + 1, Z + 3}, 0);
    return tour_expect(t, tour_read_cell(t, target.front_cell) == GLASS,
                       "the save keeps the glass") &&
           tour_expect(t, door && door_is_open(now, door), "the save keeps the door open");
}

static size_t count_near(const tour *t, ashlar_material_id material, int32_t low, int32_t high) {
    const ashlar_box cells = {{X - 16, low, Z - 16}, {X + 16, high, Z + 16}};
    ashlar_finder finder;
    ashlar_found_cell found[16];
    size_t count = 0;
    ashlar_outcome outcome;
    ashlar_finder_begin(&finder, t->app.renderer.meshes.shown, &cells, &material, 1, NULL);
    ashlar_finder_next(&finder, found, 16, &count, &outcome);
    return count;
}

/* The player stands on the cottage's floor. Every step checks that they are not inside a solid. */
static bool pour_sand_and_water(tour *t) {
    const double *feet = t->app.game.player.body.feet;
    const int32_t x = (int32_t)floor(feet[0]), z = (int32_t)floor(feet[2]);
    return tour_fill(t, &(ashlar_box){{x, Y + 3, z}, {x, Y + 3, z}}, SAND) &&
           tour_fill(t, &(ashlar_box){{X - 8, Y + 2, Z}, {X - 8, Y + 6, Z}}, WATER) &&
           tour_hold(t, (controls){0}, 2) &&
           tour_expect(t, count_near(t, SAND, Y + 1, Y + 1) == 1,
                       "the sand slides off the player") &&
           tour_expect(t, count_near(t, WATER, Y, Y) == 5, "the water spreads on the lawn");
}

bool tour_yard(tour *t) {
    if (!lead_creatures(t) || !enter_cottage(t) || !build_and_resume(t) || !pour_sand_and_water(t))
        return false;
    puts("yard     both creatures planned around a wall; a door and a block outlived a restart");
    puts("poured   sand that slid off the player, and water that spread out");
    return true;
}
