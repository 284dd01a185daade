#include "demo/errand.h"

#include "common/scatter.h"

#include <stdlib.h>
#include <string.h>

/* The view is probed with a square grid of rays. A path is looked at in SAMPLES places. */
enum { GRID = 64, PROBES = GRID * GRID, TRIES = 2000, SAMPLES = 32 };

typedef struct chooser {
    const walker *walker;
    const ashlar_snapshot *const *snapshots;
    const camera *view;
    double places[PROBES][3];
    int place_count;
} chooser;

/* Keeps the place where a ray lands, if the walker can stand there both before and after. */
static void probe(chooser *c, const ashlar_ray *ray) {
    ashlar_ray_hit hit;
    ashlar_snapshot_cast_ray(c->snapshots[0], ray, NULL, &hit);
    if (hit.outcome != ASHLAR_OUTCOME_HIT || hit.face != ASHLAR_FACE_POS_Y) return;
    const double middle[3] = {hit.cell[0] + 0.5, hit.point[1], hit.cell[2] + 0.5};
    for (int i = 0; i < 2; i++) {
        ashlar_place place;
        ashlar_snapshot_find_place(c->snapshots[i], WALKER_PROFILE, middle, 0.01, &place);
        if (place.outcome != ASHLAR_OUTCOME_HIT) return;
    }
    memcpy(c->places[c->place_count++], middle, sizeof middle);
}

/* The share of a path on which the walker's head is in view. */
static double share_in_view(const chooser *c, const ashlar_snapshot *snapshot,
                            const ashlar_path *path) {
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(path, &waypoints, &count);
    const double spacing = path_length(path) / SAMPLES;
    double along = spacing / 2;
    int seen = 0;
    for (size_t i = 1; i < count; i++) {
        const vec3 from = vec3_from(waypoints[i - 1].position);
        const vec3 edge = vec3_subtract(vec3_from(waypoints[i].position), from);
        const double length = sqrt(vec3_dot(edge, edge));
        while (along < length) {
            vec3 head = vec3_step(from, edge, along / length);
            head.y += c->walker->profile.height;
            seen += camera_sees(c->view, snapshot, head);
            along += spacing;
        }
        along -= length;
    }
    return (double)seen / SAMPLES;
}

/* Best is a long path in plain view that changes much, then one that is cut or opened, and last one
 * that stays as it was. 0 if there is no path at all, or if it cannot beat `best`. */
static double score(const chooser *c, const errand *e, ashlar_path *const paths[2], double best) {
    if (!paths[0] && !paths[1]) return 0;
    const vec3 apart = vec3_subtract(vec3_from(e->ends[1]), vec3_from(e->ends[0]));
    double value = sqrt(sqrt(vec3_dot(apart, apart)));
    for (int i = 0; i < 2; i++) {
        const int shown = paths[i] ? i : 1 - i;
        value *= 0.01 + pow(share_in_view(c, c->snapshots[shown], paths[shown]), 4);
    }
    if (!paths[0] || !paths[1]) return 1e-2 * value;
    const double change = fabs(path_length(paths[1]) - path_length(paths[0]));
    if (value * (0.1 + change) <= best) return 0;
    const bool changed = change > 1 || path_is_broken(paths[0], c->snapshots[1]);
    return changed ? value * (0.1 + change) : 1e-8 * value;
}

static bool try_pairs(const chooser *c, errand *best, ashlar_error *error) {
    double best_value = 0;
    for (int attempt = 0; attempt < TRIES && c->place_count > 1; attempt++) {
        errand e = {.found = true};
        for (int end = 0; end < 2; end++) {
            const int place = (int)(scatter(attempt, end, 0) * c->place_count);
            memcpy(e.ends[end], c->places[place], sizeof e.ends[end]);
        }
        ashlar_path *paths[2] = {NULL, NULL};
        bool ok = true;
        for (int i = 0; i < 2 && ok; i++) {
            ok = walker_plan(c->walker, c->snapshots[i], e.ends[0], e.ends[1], &paths[i], error);
        }
        const double value = ok ? score(c, &e, paths, best_value) : 0;
        ashlar_path_destroy(paths[0]);
        ashlar_path_destroy(paths[1]);
        if (!ok) return false;
        if (value <= best_value) continue;
        best_value = value;
        *best = e;
    }
    return true;
}

bool errand_choose(const walker *w, const ashlar_snapshot *const snapshots[2], const camera *view,
                   errand *out_errand, ashlar_error *error) {
    *out_errand = (errand){0};
    chooser *c = calloc(1, sizeof *c);
    if (!c) return FAIL(error, "out of memory");
    c->walker = w;
    c->snapshots = snapshots;
    c->view = view;
    for (int y = 0; y < GRID; y++) {
        for (int x = 0; x < GRID; x++) {
            const ashlar_ray ray = camera_ray(view, (x + 0.5) / GRID, (y + 0.5) / GRID);
            probe(c, &ray);
        }
    }
    const bool ok = try_pairs(c, out_errand, error);
    free(c);
    return ok;
}
