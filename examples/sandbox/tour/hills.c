/* The smooth world: walking, sculpting and shooting. Everything is measured against the triangles
 * that are drawn, and not by a query. */
#include "sandbox/tour/tour.h"

#include "sandbox/game/blocks.h"

#include <stdio.h>

enum { ROCK_SLOT = 2, SMOOTH_SLOT = 3, PAINT_SNOW_SLOT = 8 };

typedef struct ground {
    double height;   /* Infinite if there is none. */
    double flatness; /* The cosine of its slope. */
    ashlar_material_id material;
} ground;

/* Takes a triangle that faces up if it is on the vertical through `at`, and the nearest so far. */
static void meet_triangle(const ashlar_vertex *const v[3], const double at[3], double base,
                          ground *nearest) {
    double area = 0, height = 0, normal[3] = {0};
    for (int i = 0; i < 3; i++) {
        const float *a = v[(i + 1) % 3]->position, *b = v[(i + 2) % 3]->position;
        const double weight = (a[2] - at[2]) * (b[0] - at[0]) - (a[0] - at[0]) * (b[2] - at[2]);
        if (weight < 0) return;
        area += weight;
        height += weight * v[i]->position[1];
        for (int k = 0; k < 3; k++)
            normal[k] += a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    if (area == 0) return;
    height = base + height / area;
    if (fabs(height - at[1]) < fabs(nearest->height - at[1]))
        *nearest =
            (ground){height, area / hypot(area, hypot(normal[0], normal[2])), v[0]->material};
}

static ground drawn_ground(const tour *t, const double point[3]) {
    ground nearest = {.height = INFINITY};
    const meshes *m = &t->app.renderer.meshes;
    for (const gpu_mesh *item = m->items; item < m->items + m->count; item++) {
        const double at[3] = {point[0] - item->origin[0], point[1], point[2] - item->origin[2]};
        const float *min = item->layout.bounds_min, *max = item->layout.bounds_max;
        if (at[0] < min[0] || at[0] > max[0] || at[2] < min[2] || at[2] > max[2]) continue;
        const ashlar_vertex *vertices;
        const uint32_t *indices;
        size_t vertex_count, index_count;
        ashlar_mesh_get_triangles(item->mesh, &vertices, &vertex_count, &indices, &index_count);
        for (size_t i = 0; i < item->layout.free_index_starts[ASHLAR_PASS_CUTOUT]; i += 3) {
            const ashlar_vertex *const v[3] = {&vertices[indices[i]], &vertices[indices[i + 1]],
                                               &vertices[indices[i + 2]]};
            meet_triangle(v, at, item->origin[1], &nearest);
        }
    }
    return nearest;
}

/* Whether a ball rests on the ground, give or take the creases between triangles. */
static bool rests(const tour *t, const double center[3], double radius) {
    const ground below = drawn_ground(t, center);
    const double gap = (center[1] - below.height) * below.flatness - radius;
    return gap > -0.01 && gap < 0.03;
}

static bool walk(tour *t) {
    const body *b = &t->app.game.player.body;
    if (!tour_press(t, (controls){.turn = -acos(0)}) || !tour_hold(t, (controls){0}, 0.5))
        return false;
    double low = b->feet[1], high = low;
    const double start = b->feet[0];
    for (int tick = 0; tick < 360; tick++) {
        if (!tour_press(t, (controls){.forward = 0.6})) return false;
        const double center[3] = {b->feet[0], b->feet[1] + b->radius, b->feet[2]};
        if (!b->grounded || !rests(t, center, b->radius))
            return FAIL(&t->error, "the player left the drawn ground at (%g, %g, %g)", b->feet[0],
                        b->feet[1], b->feet[2]);
        low = fmin(low, b->feet[1]);
        high = fmax(high, b->feet[1]);
    }
    const creature *c = t->app.game.creatures;
    return tour_expect(t, fabs(start - b->feet[0] - 36) < 0.1, "slopes do not change the speed") &&
           tour_expect(t, high - low > 2, "the way leads over a hill") &&
           tour_hold(t, (controls){0}, 1) &&
           tour_expect(t, tour_distance_to(t, FOX) < 4 && tour_distance_to(t, OX) < 5,
                       "both creatures follow") &&
           tour_expect(t, c[FOX].respawns == 1 && c[OX].respawns == 1, "they walk all the way");
}

static bool shoot(tour *t) {
    const ashlar_ray_hit *aim = &t->app.game.player.target;
    const shot *ball = t->app.game.shots.items;
    return tour_press(t, (controls){.tilt = -1.2}) &&
           tour_expect(t, fabs(drawn_ground(t, aim->point).height - aim->point[1]) < 1e-3,
                       "the crosshair is on the drawn ground") &&
           tour_press(t, (controls){.shoot = true}) && tour_hold(t, (controls){0}, 4) &&
           tour_expect(t, rests(t, ball->position, SHOT_RADIUS), "the shot comes to rest on it") &&
           tour_press(t, (controls){.tilt = 1.2});
}

/* The ground under the crosshair, around one use of a brush. */
typedef struct stroke {
    ashlar_ray_hit aim;
    ground before, after;
} stroke;

static bool use_brush(tour *t, int slot, double seconds, stroke *out) {
    out->aim = t->app.game.player.target;
    out->before = drawn_ground(t, out->aim.point);
    const bool done = tour_hold(t, (controls){.slot = slot, .building = true}, seconds) &&
                      tour_hold(t, (controls){0}, 0.1);
    out->after = drawn_ground(t, out->aim.point);
    return done;
}

static bool sculpt(tour *t) {
    stroke s;
    return tour_press(t, (controls){.tilt = -0.4}) && use_brush(t, ROCK_SLOT, 0.3, &s) &&
           tour_expect(t, s.after.height > s.before.height + 0.5, "the brush raises a mound") &&
           use_brush(t, SMOOTH_SLOT, 0.2, &s) &&
           tour_expect(t, s.after.height != s.before.height, "smoothing changes its shape") &&
           use_brush(t, PAINT_SNOW_SLOT, 0.1, &s) &&
           tour_expect(t, s.after.height == s.before.height && s.after.material == FROST,
                       "paint changes only its material") &&
           tour_photograph(t, "mound") && tour_restart(t) && tour_hold(t, (controls){0}, 0.1) &&
           tour_expect(t, drawn_ground(t, s.aim.point).height == s.after.height,
                       "the save keeps the mound");
}

bool tour_hills(tour *t) {
    if (!walk(t)) return false;
    const double *feet = t->app.game.player.body.feet;
    if (!tour_photograph_from(t, "hills", (double[]){feet[0] - 46, 9, feet[2] - 14}, 0.25, -0.08) ||
        !shoot(t) || !sculpt(t))
        return false;
    puts("hills    the player and a shot kept to the drawn ground; creatures followed; a mound was "
         "saved");
    return true;
}
