/* What creatures look like. */
#include "sandbox/game/creature.h"

#include <string.h>

enum { COAT, PALE, DARK };

static const float COLORS[SPECIES_COUNT][3][4] = {
    [FOX] = {{0.95F, 0.5F, 0.16F, 1}, {1, 0.96F, 0.9F, 1}, {0.2F, 0.13F, 0.1F, 1}},
    [OX] = {{0.42F, 0.36F, 0.6F, 1}, {0.95F, 0.9F, 0.8F, 1}, {0.18F, 0.15F, 0.24F, 1}}};

/* In hundredths of the height: forward, up and to either side. */
static const struct {
    int center[3];
    int half_extents[3];
    int color;
} PARTS[] = {{{-8, 50, 0}, {34, 22, 22}, COAT}, {{36, 68, 0}, {16, 16, 17}, COAT},
             {{56, 61, 0}, {6, 7, 10}, PALE},   {{52, 74, 10}, {1, 3, 3}, DARK},
             {{34, 91, 13}, {3, 8, 4}, PALE},   {{16, 14, 14}, {6, 14, 6}, DARK},
             {{-32, 14, 14}, {6, 14, 6}, DARK}, {{-50, 62, 0}, {9, 5, 5}, PALE}};

static void show_part(const creature *c, size_t part, int side, view *v) {
    const double unit = c->body.height / 100;
    const double forward = PARTS[part].center[0] * unit;
    const double right = PARTS[part].center[2] * side * unit;
    prop p = {.center = {c->body.feet[0] + forward * cos(c->yaw) - right * sin(c->yaw),
                         c->body.feet[1] + PARTS[part].center[1] * unit - c->body.step_lag,
                         c->body.feet[2] + forward * sin(c->yaw) + right * cos(c->yaw)},
              .yaw = (float)c->yaw};
    for (int axis = 0; axis < 3; axis++)
        p.half_extents[axis] = (float)(PARTS[part].half_extents[axis] * unit);
    memcpy(p.color, COLORS[c->species][PARTS[part].color], sizeof p.color);
    view_add_prop(v, &p);
}

static void show_edge(const creature *c, const double from[3], const double to[3], view *v) {
    const int dots = 1 + (int)(hypot(to[0] - from[0], to[2] - from[2]) / 0.6);
    for (int i = 0; i < dots; i++) {
        prop p = {.half_extents = {0.07F, 0.07F, 0.07F}};
        for (int axis = 0; axis < 3; axis++)
            p.center[axis] = to[axis] + (from[axis] - to[axis]) * i / dots + 0.15 * (axis == 1);
        memcpy(p.color, COLORS[c->species][COAT], sizeof p.color);
        view_add_prop(v, &p);
    }
}

void creature_show(const creature *c, view *v) {
    if (!c->present) return;
    for (size_t part = 0; part < sizeof PARTS / sizeof *PARTS; part++) {
        show_part(c, part, 1, v);
        if (PARTS[part].center[2] != 0) show_part(c, part, -1, v);
    }
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(c->path, &waypoints, &count);
    for (size_t i = c->next; i < count; i++)
        show_edge(c, i == c->next ? c->body.feet : waypoints[i - 1].position, waypoints[i].position,
                  v);
}
