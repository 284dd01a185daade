/* Making a path: this file runs the stages that path.h describes. */
#include "nav/path/extract.h"

#include "base/error.h"
#include "base/vec3.h"
#include "nav/agent/ground.h"
#include "nav/agent/tolerances.h"
#include "nav/path/check.h"
#include "nav/path/doors.h"
#include "nav/path/flight.h"
#include "nav/path/funnel.h"
#include "nav/path/raycast.h"
#include "nav/path/waypoints.h"

enum { BISECTIONS = 24 /* They narrow the way across a region to about 2^-9 units. */ };

bool ashlari_route_crosses_dirty_tile(const ashlar_search *search) {
    if (!search->pool.agent.derived->safety.top || search->phase == ASHLARI_PHASE_RAYCAST)
        return false;
    for (uint32_t node = search->last; node != ASHLARI_NO_NODE;
         node = ashlari_node_at(search, node)->parent) {
        if (ashlari_node_pool_entry(&search->pool, ashlari_node_at(search, node)->entry)
                ->ref.state == ASHLAR_TILE_BEHIND)
            return true;
    }
    return false;
}

static double distance_to_goal(const ashlar_search *search, const ashlari_portal_crossing *end,
                               double point[3]) {
    const ashlari_node_pool *pool = &search->pool;
    if (pool->agent.profile->walks) {
        const double local[2] = {point[0] - ashlari_entry_corner(pool, end->entry, 0),
                                 point[1] - ashlari_entry_corner(pool, end->entry, 1)};
        point[ASHLARI_UP] = ashlari_entry_corner(pool, end->entry, ASHLARI_UP) +
                            ashlari_tile_ref_height(&ashlari_node_pool_entry(pool, end->entry)->ref,
                                                    end->region, local);
    }
    ashlari_vec3 offset;
    for (int axis = 0; axis < 3; axis++)
        offset.at[axis] =
            (double)(search->goal.location.chunk[axis] - pool->base[axis]) * ASHLARI_TILE_UNITS +
            search->goal.location.position[axis] - point[axis];
    return vec3_length(offset) / ASHLARI_UNITS;
}

/* Moves the end back toward where the route entered its region, as far as the goal's radius allows.
 */
static void stop_at_radius(const ashlar_search *search) {
    ASHLARI_ASSERT(search->crossings.count >= 2);
    ashlari_portal_crossing *end =
        (ashlari_portal_crossing *)search->crossings.items + search->crossings.count - 1;
    ashlari_vec3 inside = vec3_load(end->point);
    ashlari_vec3 outside = vec3_load(end[-1].point);
    outside.at[end[-1].link.axis] += end[-1].link.shift;
    if (distance_to_goal(search, end, outside.at) <= search->options.goal_radius) inside = outside;
    for (int i = 0; i < BISECTIONS; i++) {
        ashlari_vec3 middle = vec3_scale(vec3_add(inside, outside), 0.5);
        const bool within = distance_to_goal(search, end, middle.at) <= search->options.goal_radius;
        *(within ? &inside : &outside) = middle;
    }
    for (int axis = 0; axis < 3; axis++)
        end->point[axis] = end->low[axis] = end->high[axis] = inside.at[axis];
}

static ashlar_status pull(ashlar_search *search) {
    if (!search->pool.agent.profile->walks) return ashlari_pull_flight(search);
    ashlari_pull_walk(search->crossings.items, search->crossings.count);
    /* The direct phase has already tried every route that is nearly straight. */
    return search->phase == ASHLARI_PHASE_DIRECT ? ASHLAR_OK : ashlari_cut_corners(search);
}

/* The waypoints of a raycast that reached the goal. */
static ashlar_status join_ends(ashlar_search *search) {
    search->waypoints.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&search->waypoints, 2));
    ashlar_waypoint *ends = search->waypoints.items;
    bool moves = false;
    ends[0] = (ashlar_waypoint){.action = ASHLAR_ACTION_START};
    ends[1] = (ashlar_waypoint){.action = ASHLAR_ACTION_WALK};
    for (int axis = 0; axis < 3; axis++) {
        ends[0].position[axis] = search->start.location.position[axis];
        ends[1].position[axis] = ashlari_entry_corner(&search->pool, search->goal.entry, axis) +
                                 search->goal.location.position[axis];
        moves |= ends[0].position[axis] != ends[1].position[axis];
    }
    search->waypoints.count = moves ? 2 : 1;
    return ASHLAR_OK;
}

static ashlar_status follow_nodes(ashlar_search *search) {
    ASHLARI_TRY(ashlari_list_crossings(search));
    if (search->options.goal_radius > 0 && search->route == ASHLAR_ROUTE_FOUND)
        stop_at_radius(search);
    ASHLARI_TRY(pull(search));
    return ashlari_trace_waypoints(search);
}

/* Lowers the waypoints of walks onto a smooth surface, and drops those that then repeat. The ends
 * of a stride stay where the walker's box rests, so that its sweeps are free. */
static void follow_surface(ashlar_search *search) {
    ashlar_waypoint *waypoints = search->waypoints.items;
    const size_t count = search->waypoints.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ashlar_waypoint next = waypoints[i];
        const bool is_walk = next.action == ASHLAR_ACTION_WALK;
        if ((is_walk || i == 0) &&
            (i + 1 == count || waypoints[i + 1].action == ASHLAR_ACTION_WALK))
            ashlari_put_on_ground(&search->pool.agent, next.position);
        bool repeats = is_walk;
        for (int axis = 0; axis < 3 && repeats; axis++)
            repeats = next.position[axis] == waypoints[kept - 1].position[axis];
        if (!repeats) waypoints[kept++] = next;
    }
    search->waypoints.count = kept;
}

/* Fills `search->waypoints`, in world units and axes. Adding 0 turns -0 into 0. */
static ashlar_status find_waypoints(ashlar_search *search) {
    const ashlari_node_pool *pool = &search->pool;
    ASHLARI_TRY(search->phase == ASHLARI_PHASE_RAYCAST ? join_ends(search) : follow_nodes(search));
    const ashlari_settings *settings = &pool->agent.snapshot->settings;
    ashlar_waypoint *waypoints = search->waypoints.items;
    for (size_t i = 0; i < search->waypoints.count; i++) {
        const ashlari_vec3 units = vec3_load(waypoints[i].position);
        for (int axis = 0; axis < 3; axis++) {
            waypoints[i].position[ashlari_nav_axis(settings->up, axis)] =
                (ASHLAR_CHUNK_SIZE * (double)pool->base[axis] + units.at[axis] / ASHLARI_UNITS) *
                    settings->cell_size +
                0;
        }
    }
    if (pool->agent.profile->column) follow_surface(search);
    return pool->agent.profile->given.door_keys
               ? ashlari_name_doors(&pool->agent, &search->waypoints)
               : ASHLAR_OK;
}

static ashlar_path *pack(const ashlar_search *search) {
    ASHLARI_ASSERT(search->waypoints.count > 0);
    const ashlar_waypoint *waypoints = search->waypoints.items;
    const size_t count = search->waypoints.count;
    const size_t size = sizeof(ashlar_path) + count * sizeof *waypoints;
    ashlar_path *path = ashlari_allocate(search->nodes.heap, size);
    if (!path) return NULL;
    const ashlari_agent *agent = &search->pool.agent;
    *path = (ashlar_path){.heap = search->nodes.heap,
                          .size = size,
                          .info = {.partial = search->route != ASHLAR_ROUTE_FOUND,
                                   .profile = search->profile,
                                   .profile_version = agent->profile->version,
                                   .generation = agent->snapshot->version},
                          .profile = agent->profile->variants,
                          .settings = agent->snapshot->settings,
                          .count = count};
    ashlari_retain(path->profile);
    memcpy(path->waypoints, waypoints, count * sizeof *waypoints);
    return path;
}

ashlar_status ashlari_path_create(ashlar_search *search, ashlar_path **out_path,
                                  uint32_t *out_failed_edge) {
    ASHLARI_ASSERT(search->last != ASHLARI_NO_NODE);
    *out_path = NULL;
    *out_failed_edge = UINT32_MAX;
    ASHLARI_TRY(find_waypoints(search));
    ashlar_path *path = pack(search);
    if (!path) return ASHLAR_ERROR_MEMORY;
    ashlar_path_check check = {.outcome = ASHLAR_OUTCOME_MISS};
    if (ashlari_route_crosses_dirty_tile(search))
        ashlari_path_check(&search->pool.agent, path, 0, &check);
    if (check.outcome != ASHLAR_OUTCOME_MISS) path->count = *out_failed_edge = check.edge;
    if (path->count == 0) {
        ashlar_path_destroy(path);
    } else {
        *out_path = path;
    }
    return ASHLAR_OK;
}
