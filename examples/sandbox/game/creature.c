#include "sandbox/game/creature.h"

#include "sandbox/game/doors.h"

#include <string.h>

/* In cells and seconds. */
static const double SPEED = 3.5, RESPAWN_DISTANCE = 28, PLAN_SECONDS = 1, TILE_SECONDS = 0.2;
enum { SEARCH_BUDGET = 2000 };

static const ashlar_profile PROFILES[SPECIES_COUNT] = {
    [FOX] = {.struct_size = sizeof(ashlar_profile),
             .radius = 0.35,
             .height = 0.8,
             .step_height = 0.5,
             .jump_height = 1,
             .drop_height = 3,
             .door_keys = DOOR_KEY},
    [OX] = {.struct_size = sizeof(ashlar_profile),
            .radius = 0.9,
            .height = 2.2,
            .step_height = 1,
            .drop_height = 3}};

creature creature_make(uint32_t species, bool is_round, ashlar_edit *edit) {
    const ashlar_profile *p = &PROFILES[species];
    ashlar_edit_set_profile(edit, species, p);
    return (creature){.species = species,
                      .body = {.radius = p->radius,
                               .height = p->height,
                               .step_height = p->step_height,
                               .is_round = is_round}};
}

static void forget_path(creature *c) {
    ashlar_path_destroy(c->path);
    c->path = NULL;
    c->plan_age = PLAN_SECONDS;
}

/* A creature that falls behind respawns near the goal, before it leaves the area that has a
 * navmesh. */
static ashlar_status respawn_if_far(creature *c, const ashlar_snapshot *now, const double goal[3]) {
    const double *feet = c->body.feet;
    if (c->present &&
        hypot(hypot(feet[0] - goal[0], feet[2] - goal[2]), feet[1] - goal[1]) < RESPAWN_DISTANCE)
        return ASHLAR_OK;
    const double near[3] = {goal[0] + (c->species == FOX ? -4 : 8), goal[1], goal[2] - 7};
    ashlar_place place;
    const ashlar_status status = ashlar_snapshot_find_place(now, c->species, near, 10, &place);
    c->present = place.outcome == ASHLAR_OUTCOME_HIT;
    c->respawns += c->present;
    memcpy(c->body.feet, place.position, sizeof place.position);
    forget_path(c);
    return status;
}

static ashlar_status plan(creature *c, const ashlar_snapshot *now, ashlar_search *search,
                          const double goal[3]) {
    const ashlar_search_options options = {.struct_size = sizeof options,
                                           .flags = ASHLAR_SEARCH_PARTIAL,
                                           .place_distance = 4,
                                           .goal_radius = 2 + 2 * c->body.radius,
                                           .corner_margin = 0.2};
    forget_path(c);
    c->plan_age = 0;
    c->next = 1;
    ashlar_route route;
    ashlar_status status =
        ashlar_search_begin(search, now, c->species, c->body.feet, goal, &options);
    if (status == ASHLAR_OK) status = ashlar_search_run(search, SEARCH_BUDGET, &route);
    if (status == ASHLAR_OK) status = ashlar_path_create(search, &c->path);
    ashlar_search_reset(search);
    return status;
}

static const ashlar_waypoint *next_waypoint(const creature *c) {
    const ashlar_waypoint *waypoints;
    size_t count;
    ashlar_path_get_waypoints(c->path, &waypoints, &count);
    return c->next < count ? &waypoints[c->next] : NULL;
}

/* Steers toward the next waypoint. Drops need no special case, since gravity handles them. */
static ashlar_status follow(creature *c, const ashlar_snapshot *now, double seconds,
                            ashlar_edit *edit) {
    const ashlar_waypoint *to = next_waypoint(c);
    if (!to) return body_move(&c->body, now, 0, 0, c->body.swimming, seconds);
    if (to->door && !door_is_open(now, to->door)) door_set_open(edit, now, to->door, true);
    const double dx = to->position[0] - c->body.feet[0];
    const double dz = to->position[2] - c->body.feet[2];
    const double left = hypot(dx, dz);
    if (left > 0.01) c->yaw = atan2(dz, dx);
    if (left < 0.01 && c->body.grounded) c->next++;
    const double rate = 1 / fmax(left / SPEED, seconds);
    const bool jump = to->action == ASHLAR_ACTION_JUMP && to->position[1] > c->body.feet[1] + 0.1;
    return body_move(&c->body, now, dx * rate, dz * rate, jump || c->body.swimming, seconds);
}

ashlar_status creature_tick(creature *c, const ashlar_snapshot *now, ashlar_search *search,
                            const double goal[3], double seconds, ashlar_edit *edit) {
    ashlar_status status = respawn_if_far(c, now, goal);
    if (status != ASHLAR_OK || !c->present) return status;
    ashlar_path_check check = {.outcome = ASHLAR_OUTCOME_MISS};
    if (next_waypoint(c)) ashlar_snapshot_check_path(now, c->path, c->next, &check);
    const bool broken = check.outcome != ASHLAR_OUTCOME_MISS;
    if (broken) {
        c->broken_paths++;
        forget_path(c);
    }
    /* A path that still works may no longer be the best: the goal moves, and walls come down. */
    c->plan_age += seconds;
    if (c->plan_age >= PLAN_SECONDS && c->body.grounded) {
        status = plan(c, now, search, goal);
        /* Replan soon: until the edit's navmesh tiles are rebuilt, a search avoids all that it
         * changed. */
        if (broken) c->plan_age = PLAN_SECONDS - TILE_SECONDS;
    }
    return status == ASHLAR_OK ? follow(c, now, seconds, edit) : status;
}
