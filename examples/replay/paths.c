/* The verb path. */
#include "replay/arguments.h"

/* In the order of the library's constants. */
static const char *const gaits[] = {"walk", "fly", NULL};

static bool take_profile(replay *r, ashlar_profile *profile) {
    *profile = (ashlar_profile){.struct_size = sizeof *profile};
    if (!take_choice(r, "the gait", gaits, &profile->gait) ||
        !take_number(r, "R", &profile->radius))
        return false;
    return profile->gait == ASHLAR_GAIT_FLY || (take_number(r, "HEIGHT", &profile->height) &&
                                                take_number(r, "STEP", &profile->step_height) &&
                                                take_number(r, "DROP", &profile->drop_height));
}

/* Setting a profile to its current value does nothing, so navmesh tiles are reused between
 * queries. */
static bool derive(replay *r, const ashlar_profile *profile) {
    if (!replay_open_edit(r)) return false;
    ashlar_edit_set_profile(r->edit, 0, profile);
    return replay_commit(r) && succeeded(ashlar_world_update(r->world, NULL, NULL), r->error) &&
           replay_refresh(r);
}

static void print_path(FILE *out, ashlar_route route, const ashlar_path *path) {
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(path, &waypoints, &count);
    (void)fputs(path ? "found" : route == ASHLAR_ROUTE_NO_PATH ? "none" : "unknown", out);
    for (size_t i = 0; i < count; i++) {
        const double *at = waypoints[i].position;
        (void)fprintf(out, " %.17g %.17g %.17g", at[0], at[1], at[2]);
    }
    (void)fputc('\n', out);
}

bool run_path(replay *r) {
    ashlar_profile profile;
    double start[3];
    double goal[3];
    if (!take_profile(r, &profile) || !take_vector(r, "START", start) ||
        !take_vector(r, "GOAL", goal) || !take_end(r) || !derive(r, &profile))
        return false;
    /* Snap the start and the goal only far enough to allow for the rounding of the agent's size. */
    const ashlar_search_options options = {
        .struct_size = sizeof options, .flags = ASHLAR_SEARCH_SHOW_STEPS, .place_distance = 0x1p-9};
    ashlar_search *search = NULL;
    ashlar_path *path = NULL;
    ashlar_route route = ASHLAR_ROUTE_NONE;
    ashlar_status status = ashlar_search_create(r->world, &search);
    if (status == ASHLAR_OK)
        status = ashlar_search_begin(search, r->snapshot, 0, start, goal, &options);
    if (status == ASHLAR_OK) status = ashlar_search_run(search, 0, &route);
    if (status == ASHLAR_OK) status = ashlar_path_create(search, &path);
    if (status == ASHLAR_OK) print_path(r->out, route, path);
    ashlar_path_destroy(path);
    ashlar_search_destroy(search);
    return succeeded(status, r->error);
}
