/* The cottage's garden: day and night, a lamp, a fence, and stairs in a pond. */
#include "sandbox/tour/tour.h"

#include "sandbox/game/blocks.h"
#include "sandbox/game/terrain.h"

#include <stdio.h>
#include <stdlib.h>

/* The lowest cell above the ground, under the middle of the cottage. */
enum { X = COTTAGE_PLACE, Y = 2, Z = COTTAGE_PLACE };
enum { STAIRS_SLOT = 4, RED_LAMP_SLOT = 7 };

/* In hours since the first morning. */
static const double NOON = 3, DAWN = 20.8, MIDNIGHT = 15;

static void put_player(tour *t, double x, double z, double yaw, double pitch) {
    player *p = &t->app.game.player;
    *p = player_make((double[]){x, Y, z}, false);
    p->yaw = yaw;
    p->pitch = pitch;
}

/* What a frame shows of the meshes. */
typedef struct look {
    double red, green; /* The mean of the pixels that show one. */
    uint32_t hash;
} look;

/* Plays a frame at a fixed time, and does not wait for its rebuilds. */
static bool look_at(tour *t, double hours, controls c, look *out) {
    t->app.game.hours = hours;
    picture p = {0};
    const bool drawn = tour_step(t, &c, 1.0 / 60) && tour_draw_meshes(t, &p);
    *out = (look){0};
    double count = 0;
    for (int i = 0; drawn && i < p.width * p.height; i++) {
        const unsigned char *rgb = p.pixels + 3 * i;
        const uint32_t color = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
        if (color == CLEAR_COLOR) continue;
        out->hash = out->hash * 31 + color;
        count++;
        out->red += (rgb[0] - out->red) / count;
        out->green += (rgb[1] - out->green) / count;
    }
    free(p.pixels);
    return drawn;
}

/* Every frame from the edit on must show either none of it or all, in shape and in light. */
static bool watch_edit(tour *t, controls edit, const look *before, look *out_after) {
    look first, second;
    return look_at(t, MIDNIGHT, edit, &first) && look_at(t, MIDNIGHT, (controls){0}, &second) &&
           tour_hold(t, (controls){0}, 0.1) && look_at(t, MIDNIGHT, (controls){0}, out_after) &&
           tour_expect(t,
                       (first.hash == before->hash || first.hash == out_after->hash) &&
                           (second.hash == first.hash || second.hash == out_after->hash),
                       "no frame shows half of an edit");
}

static bool light_a_lamp(tour *t) {
    put_player(t, X + 0.5, Z + 12.5, acos(0), -0.9);
    look noon, night, lit, dark;
    return tour_hold(t, (controls){.slot = RED_LAMP_SLOT}, 0.2) &&
           look_at(t, NOON, (controls){0}, &noon) && look_at(t, MIDNIGHT, (controls){0}, &night) &&
           tour_expect(t, night.green < noon.green / 2, "the night is dark") &&
           watch_edit(t, (controls){.build = true}, &night, &lit) &&
           tour_expect(t, lit.red > 2 * night.red && lit.red > 1.5 * lit.green,
                       "a red lamp turns the ground red") &&
           tour_press(t, (controls){0}) && watch_edit(t, (controls){.dig = true}, &lit, &dark) &&
           tour_expect(t, dark.hash == night.hash, "its light goes with it");
}

/* A jump clears a cell, and so the rails that are drawn. */
static bool jump_at_the_fence(tour *t) {
    put_player(t, X + 7.5, Z + 1.5, 0, 0);
    const body *b = &t->app.game.player.body;
    return tour_hold(t, (controls){.forward = 1, .jump = true}, 1.5) &&
           tour_expect(t, fabs(b->feet[0] - (X + 9 + 6 / 16.0 - b->radius)) < 1e-3,
                       "the fence stops a jump");
}

static bool wade_into_the_pond(tour *t) {
    put_player(t, X - 6.5, Z + 7.5, acos(-1), -0.75);
    const player *p = &t->app.game.player;
    if (!tour_hold(t, (controls){.forward = 1}, 0.4) || !tour_hold(t, (controls){0}, 0.5) ||
        !tour_expect(t, p->body.swimming, "stairs that stand in water are wet") ||
        !tour_press(t, (controls){.turn = 1.2}) ||
        !tour_press(t, (controls){.slot = STAIRS_SLOT, .build = true}))
        return false;
    const ashlar_ray_hit built = p->target;
    const ashlar_material_id stairs = tour_read_cell(t, built.front_cell);
    return tour_expect(t, stairs >= WET_STAIRS && stairs < WET_STAIRS + 4,
                       "stairs that are built in the pond stand in it");
}

bool tour_garden(tour *t) {
    t->app.game.hours = DAWN;
    if (!tour_hold(t, (controls){0}, 1.6)) return false;
    t->app.hide_metrics = true;
    if (!tour_photograph_from(t, "dawn", (double[]){X - 14.2, Y + 3.2, Z + 13.2}, -0.62, -0.1) ||
        !tour_compare_formats(t) || !light_a_lamp(t) || !jump_at_the_fence(t) ||
        !wade_into_the_pond(t))
        return false;
    puts("garden   a lamp and its light came and went together; a fence held; stairs stood in "
         "water");
    return true;
}
