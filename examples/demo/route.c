#include "demo/route.h"

#include "common/random.h"

#include <stdlib.h>
#include <string.h>

/* Candidate places come from a square grid of raycasts through the view. A path's visibility is
 * tested at SAMPLES points along it. */
enum { GRID = 64, PROBES = GRID * GRID, TRIES = 2000, SAMPLES = 32 };

typedef struct chooser {
    const walker *walker;
    const ashlar_snapshot *const *snapshots;
    const camera *view;
    double places[PROBES][3];
    int place_count;
} chooser;

/* Keeps the place that a ray hits, if the walker can stand there both before and after the
 * blast. */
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

/* The fraction of a path along which the camera sees the walker's head. */
static double visible_fraction(const chooser *c, const ashlar_snapshot *snapshot,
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

/* Rates a route for the picture. A long, visible path that the blast changes a lot rates highest.
 * Next comes a path that exists only before or only after, and last one that does not change.
 * Returns 0 if there is no path at all, or if the route cannot beat `best`. */
static double score(const chooser *c, const route *candidate, ashlar_path *const paths[2],
                    double best) {
    if (!paths[0] && !paths[1]) return 0;
    const vec3 apart = vec3_subtract(vec3_from(candidate->ends[1]), vec3_from(candidate->ends[0]));
    double value = sqrt(sqrt(vec3_dot(apart, apart)));
    for (int i = 0; i < 2; i++) {
        const int shown = paths[i] ? i : 1 - i;
        value *= 0.01 + pow(visible_fraction(c, c->snapshots[shown], paths[shown]), 4);
    }
    if (!paths[0] || !paths[1]) return 1e-2 * value;
    const double change = fabs(path_length(paths[1]) - path_length(paths[0]));
    if (value * (0.1 + change) <= best) return 0;
    const bool changed = change > 1 || path_is_broken(paths[0], c->snapshots[1]);
    return changed ? value * (0.1 + change) : 1e-8 * value;
}

static bool try_pairs(const chooser *c, route *best, ashlar_error *error) {
    double best_value = 0;
    for (int attempt = 0; attempt < TRIES && c->place_count > 1; attempt++) {
        route candidate = {.found = true};
        for (int end = 0; end < 2; end++) {
            const int place = (int)(random_at(attempt, end, 0) * c->place_count);
            memcpy(candidate.ends[end], c->places[place], sizeof candidate.ends[end]);
        }
        ashlar_path *paths[2] = {NULL, NULL};
        bool ok = true;
        for (int i = 0; i < 2 && ok; i++) {
            ok = walker_plan(c->walker, c->snapshots[i], candidate.ends[0], candidate.ends[1],
                             &paths[i], error);
        }
        const double value = ok ? score(c, &candidate, paths, best_value) : 0;
        ashlar_path_destroy(paths[0]);
        ashlar_path_destroy(paths[1]);
        if (!ok) return false;
        if (value <= best_value) continue;
        best_value = value;
        *best = candidate;
    }
    return true;
}

bool route_choose(const walker *w, const ashlar_snapshot *const snapshots[2], const camera *view,
                  route *out_route, ashlar_error *error) {
    *out_route = (route){0};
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
    const bool ok = try_pairs(c, out_route, error);
    free(c);
    return ok;
}
