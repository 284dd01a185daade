#include "demo/walker.h"

#include <stdlib.h>

/* In cells. */
static const double PACE = 0.25;
static const double NEAR_ENOUGH = 1e-4;

bool walker_create(const scene *s, walker *out_walker, ashlar_error *error) {
    /* Assume that a scene with many cells has small ones, and so needs a larger walker. */
    const double width =
        hypot(s->cells.max[0] + 1.0 - s->cells.min[0], s->cells.max[2] + 1.0 - s->cells.min[2]);
    const double scale = fmin(1 + floor(width / 200), 4);
    *out_walker = (walker){.profile = {.struct_size = sizeof(ashlar_profile),
                                       .radius = 0.4 * scale,
                                       .height = 1.8 * scale,
                                       .step_height = scale}};
    ashlar_edit *edit;
    if (!succeeded(ashlar_edit_begin(s->world, NULL, &edit), error)) return false;
    ashlar_edit_set_profile(edit, WALKER_PROFILE, &out_walker->profile);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK &&
           succeeded(ashlar_search_create(s->world, &out_walker->search), error);
}

bool walker_plan(const walker *w, const ashlar_snapshot *snapshot, const double start[3],
                 const double goal[3], ashlar_path **out_path, ashlar_error *error) {
    const ashlar_search_options how = {.struct_size = sizeof how,
                                       .corner_margin = w->profile.radius};
    ashlar_route route;
    *out_path = NULL;
    return succeeded(ashlar_search_begin(w->search, snapshot, WALKER_PROFILE, start, goal, &how),
                     error) &&
           succeeded(ashlar_search_run(w->search, 0, &route), error) &&
           succeeded(ashlar_path_create(w->search, out_path), error);
}

static bool extend(trail *t, vec3 point, ashlar_error *error) {
    if (t->count == t->capacity) {
        const size_t capacity = 2 * t->capacity + 256;
        vec3 *points = realloc(t->points, capacity * sizeof *points);
        if (!points) return FAIL(error, "out of memory");
        t->points = points;
        t->capacity = capacity;
    }
    t->points[t->count++] = point;
    return true;
}

/* The motion is horizontal. The mover itself steps up and down. */
static bool move(const walker *w, const ashlar_snapshot *snapshot, const double motion[3],
                 vec3 *feet, ashlar_error *error) {
    const ashlar_profile *p = &w->profile;
    const ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX,
                               .half_extents = {p->radius, p->height / 2, p->radius}};
    const ashlar_move_options how = {
        .struct_size = sizeof how, .step_height = p->step_height, .snap_distance = p->step_height};
    const double center[3] = {feet->x, feet->y + p->height / 2, feet->z};
    ashlar_move_result result = {.struct_size = sizeof result};
    if (!succeeded(ashlar_snapshot_move(snapshot, &body, center, motion, &how, &result), error)) {
        return false;
    }
    *feet = vec3_from(result.position);
    feet->y -= p->height / 2;
    return true;
}

static bool walk_to(const walker *w, const ashlar_snapshot *snapshot, vec3 target,
                    double height_tolerance, trail *t, ashlar_error *error) {
    vec3 feet = t->points[t->count - 1];
    for (int ticks = (int)ceil(hypot(target.x - feet.x, target.z - feet.z) / PACE); ticks > 0;
         ticks--) {
        const double motion[3] = {(target.x - feet.x) / ticks, 0, (target.z - feet.z) / ticks};
        if (!move(w, snapshot, motion, &feet, error) || !extend(t, feet, error)) return false;
    }
    t->arrived = hypot(target.x - feet.x, target.z - feet.z) < NEAR_ENOUGH &&
                 fabs(target.y - feet.y) < height_tolerance + NEAR_ENOUGH;
    return true;
}

bool walker_follow(const walker *w, const ashlar_snapshot *snapshot, const ashlar_path *path,
                   trail *out_trail, ashlar_error *error) {
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(path, &waypoints, &count);
    *out_trail = (trail){.arrived = true};
    if (!extend(out_trail, vec3_from(waypoints[0].position), error)) return false;
    for (size_t i = 1; i < count && out_trail->arrived; i++) {
        /* A waypoint may lie exactly on the edge of a step, so the body may be above or below
         * it. */
        const double height_tolerance = i + 1 < count ? w->profile.step_height : 0;
        if (!walk_to(w, snapshot, vec3_from(waypoints[i].position), height_tolerance, out_trail,
                     error))
            return false;
    }
    return true;
}

double path_length(const ashlar_path *path) {
    ashlar_path_info info = {.struct_size = sizeof info};
    ashlar_path_get_info(path, &info);
    return info.length;
}

bool path_is_broken(const ashlar_path *path, const ashlar_snapshot *snapshot) {
    ashlar_path_check check;
    ashlar_snapshot_check_path(snapshot, path, 0, &check);
    return check.outcome != ASHLAR_OUTCOME_MISS;
}
