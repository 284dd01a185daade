/* Naming the doors on a path. Tiles are built with the doors open that the agent has keys to, so a
 * search knows nothing of them. They are found afterwards, by clipping each edge against their
 * boxes (the slab test). */
#include "nav/path/doors.h"

#include "base/error.h"
#include "base/vec3.h"
#include "nav/agent/tolerances.h"

static bool is_straight(const ashlari_agent *agent, const ashlar_waypoint edge[2]) {
    const int up = ashlari_nav_axis(agent->snapshot->settings.up, ASHLARI_UP);
    return !agent->profile->walks || edge[0].position[up] == edge[1].position[up];
}

static bool is_shut(const ashlari_overlay *door) {
    return (door->given.material == ASHLAR_AIR) == ((door->given.flags & ASHLAR_OVERLAY_OFF) != 0);
}

/* Finds the fractions of an edge between which the body is in a door's cells. False if it never is.
 */
static bool edge_meets(const ashlari_agent *agent, const ashlar_waypoint edge[2],
                       const ashlari_overlay *door, double out_span[2]) {
    const ashlari_settings *settings = &agent->snapshot->settings;
    const ashlari_profile *profile = agent->profile;
    out_span[0] = 0;
    out_span[1] = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int own = ashlari_nav_axis(settings->up, axis);
        const bool stands = profile->walks && own == ASHLARI_UP;
        const double from = edge[0].position[axis] / settings->cell_size;
        const double to = edge[1].position[axis] / settings->cell_size;
        const double low = door->cells.min[axis] -
                           (double)(stands ? profile->height : profile->half[own]) / ASHLARI_UNITS +
                           ASHLARI_NAV_DOOR_INSET;
        const double high = door->cells.max[axis] + 1 +
                            (stands ? 0 : (double)profile->half[own] / ASHLARI_UNITS) -
                            ASHLARI_NAV_DOOR_INSET;
        if (ashlari_fmax(from, to) <= low || ashlari_fmin(from, to) >= high) return false;
        /* An edge that changes height is a stride and not a line, so its AABB is tested. */
        if (fabs(to - from) < ASHLARI_NAV_DOOR_PARALLEL || !is_straight(agent, edge)) continue;
        out_span[0] = ashlari_fmax(out_span[0], ((to > from ? low : high) - from) / (to - from));
        out_span[1] = ashlari_fmin(out_span[1], ((to > from ? high : low) - from) / (to - from));
    }
    return out_span[0] < out_span[1];
}

/* The first door on an edge that the waypoints so far have not named. */
typedef struct door_search {
    const ashlari_agent *agent;
    const ashlar_waypoint *edge;
    const ashlar_waypoint *named;
    size_t named_count;
    const ashlari_overlay *door;
    double span[2];
} door_search;

static ashlar_status try_doors(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)chunks;
    door_search *search = user;
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    ASHLARI_EACH_OVERLAY (door, list, ASHLARI_DOORS, NULL) {
        double span[2];
        if (!ashlari_profile_opens(search->agent->profile, door) || !is_shut(door) ||
            !edge_meets(search->agent, search->edge, door, span) ||
            (search->door && span[0] >= search->span[0]))
            continue;
        bool named = false;
        for (size_t k = 0; k < search->named_count; k++) named |= search->named[k].door == door->id;
        if (named) continue;
        search->door = door;
        memcpy(search->span, span, sizeof span);
    }
    return ASHLAR_OK;
}

static void find_door(door_search *search) {
    const ashlar_snapshot *snapshot = search->agent->snapshot;
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        const double from = search->edge[0].position[axis] / snapshot->settings.cell_size;
        const double to = search->edge[1].position[axis] / snapshot->settings.cell_size;
        chunks.min[axis] = ashlari_floor(ashlari_fmin(from, to) - ASHLAR_MAX_AGENT_HEIGHT) >> 4;
        chunks.max[axis] = ashlari_floor(ashlari_fmax(from, to) + ASHLAR_MAX_AGENT_HEIGHT) >> 4;
    }
    (void)ashlari_tree_visit(&snapshot->overlays.by_chunk, &chunks, try_doors, search);
}

double ashlari_find_unnamed_door(const ashlari_agent *agent, const ashlar_waypoint edge[2],
                                 const ashlar_waypoint *named, size_t named_count) {
    door_search search = {agent, edge, named, named_count, NULL, {0, 0}};
    if (agent->profile->given.door_keys) find_door(&search);
    return search.door ? search.span[0] : 1;
}

/* Cuts the edge that ends at `index` in two. The first part keeps its door. */
static ashlar_status split(ashlari_array *waypoints, size_t index, double fraction) {
    ASHLARI_ASSERT(index > 0 && index < waypoints->count);
    ASHLARI_ASSERT(fraction >= 0 && fraction <= 1);
    ASHLARI_TRY(ashlari_array_reserve(waypoints, 1));
    ashlar_waypoint *at = (ashlar_waypoint *)waypoints->items + index;
    memmove(at + 1, at, (waypoints->count++ - index) * sizeof *at);
    const ashlari_vec3 from = vec3_load(at[-1].position);
    vec3_store(at->position, vec3_move(from, vec3_sub(vec3_load(at[1].position), from), fraction),
               1);
    at[1].door = 0;
    return ASHLAR_OK;
}

ashlar_status ashlari_name_doors(const ashlari_agent *agent, ashlari_array *waypoints) {
    for (size_t index = 1; index < waypoints->count;) {
        ashlar_waypoint *all = waypoints->items;
        door_search search = {agent, &all[index - 1], all, index + 1, NULL, {0, 0}};
        find_door(&search);
        if (!search.door) {
            index++;
            continue;
        }
        /* Of two doors that are met at once, the first gets an edge that goes nowhere. */
        if (search.span[0] > 0 || all[index].door)
            ASHLARI_TRY(split(waypoints, index++, search.span[0]));
        ((ashlar_waypoint *)waypoints->items)[index].door = search.door->id;
    }
    return ASHLAR_OK;
}
