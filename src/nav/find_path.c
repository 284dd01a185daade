/* The public search functions, and the order of the phases that nav/search/search.h describes. */
#include "nav/find_path.h"

#include "base/error.h"
#include "base/sized.h"
#include "nav/path/extract.h"
#include "nav/path/raycast.h"
#include "nav/search/astar.h"
#include "nav/search/coarse.h"

enum {
    DEFAULT_MAX_NODES = 1 << 22,
    MAX_SNAP = 256, /* In cells: the limit of `place_distance` and `corner_margin`. */
    /* Most short searches end within this many expansions, and so skip the extra work. */
    MIN_DIRECT_EXPANSIONS = 24,
    EXPANSIONS_BEFORE_ISLAND_CHECK = 32
};

ashlar_status ashlari_search_create(ashlari_heap *heap, ashlar_search **out_search) {
    ashlar_search *search = ashlari_allocate(heap, sizeof *search);
    if (!search) return ASHLAR_ERROR_MEMORY;
    *search =
        (ashlar_search){.pool = ashlari_node_pool_make(heap),
                        .nodes = ashlari_array_make(heap, sizeof(ashlari_search_node)),
                        .open_list = ashlari_array_make(heap, sizeof(uint64_t)),
                        .made_links = ashlari_array_make(heap, sizeof(ashlari_nav_link)),
                        .guides = ashlari_array_make(heap, sizeof(ashlari_guide)),
                        .crossings = ashlari_array_make(heap, sizeof(ashlari_portal_crossing)),
                        .waypoints = ashlari_array_make(heap, sizeof(ashlar_waypoint))};
    *out_search = search;
    return ASHLAR_OK;
}

void ashlar_search_reset(ashlar_search *search) {
    if (!search) return;
    ashlari_release(search->pool.agent.snapshot);
    search->pool.agent.snapshot = NULL;
}

void ashlar_search_destroy(ashlar_search *search) {
    if (!search) return;
    ashlar_search_reset(search);
    ashlari_node_pool_clear(&search->pool);
    ashlari_array *arrays[] = {&search->nodes,  &search->open_list, &search->made_links,
                               &search->guides, &search->crossings, &search->waypoints};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) ashlari_array_clear(arrays[i]);
    ashlari_free(search->nodes.heap, search, sizeof *search);
}

static bool read_options(const ashlari_agent *agent, const ashlar_search_options *given,
                         ashlar_search_options *options) {
    if (!ASHLARI_READ_SIZED(ashlar_search_options, options, given) || options->reserved != 0 ||
        options->flags & ~(uint32_t)(ASHLAR_SEARCH_PARTIAL | ASHLAR_SEARCH_SHOW_STEPS) ||
        !ashlari_agent_read_length(agent, options->place_distance, MAX_SNAP,
                                   &options->place_distance) ||
        !ashlari_agent_read_length(agent, options->goal_radius, ASHLAR_CELL_LIMIT,
                                   &options->goal_radius) ||
        !ashlari_agent_read_length(agent, options->corner_margin, MAX_SNAP,
                                   &options->corner_margin))
        return false;
    if (options->place_distance == 0)
        options->place_distance = (double)agent->profile->height / ASHLARI_UNITS;
    if (options->max_nodes == 0) options->max_nodes = DEFAULT_MAX_NODES;
    if (options->max_nodes > INT32_MAX) options->max_nodes = INT32_MAX;
    return true;
}

/* Completes the start or the goal. One with no location keeps the point that was given. */
static ashlar_status init_end(ashlar_search *search, const double given[3],
                              ashlari_search_end *end) {
    ashlari_location *location = &end->location;
    for (int axis = 0; axis < 3; axis++) {
        if (!location->exists) {
            location->chunk[axis] = (int32_t)floor(given[axis] / ASHLAR_CHUNK_SIZE);
            location->position[axis] =
                (given[axis] - ASHLAR_CHUNK_SIZE * (double)location->chunk[axis]) * ASHLARI_UNITS;
        }
        end->point[axis] =
            (float)(ASHLAR_CHUNK_SIZE * (double)(location->chunk[axis] - search->pool.base[axis]) +
                    location->position[axis] / ASHLARI_UNITS);
    }
    return location->exists ? ashlari_node_pool_find(&search->pool, location->chunk, &end->entry)
                            : ASHLAR_OK;
}

/* An end that was snapped to the navmesh near a missing or outdated tile may belong elsewhere. */
static bool may_be_misplaced(const ashlari_location *location) {
    return location->near_unknown && location->distance > 0;
}

static void give_up(ashlar_search *search) {
    const ashlari_location *goal = &search->goal.location;
    const bool goal_is_lost = !goal->exists && search->options.goal_radius == 0;
    const bool unknown = goal_is_lost ? goal->near_unknown
                                      : search->met_unknown || may_be_misplaced(goal) ||
                                            may_be_misplaced(&search->start.location);
    search->route = unknown ? ASHLAR_ROUTE_UNKNOWN : ASHLAR_ROUTE_NO_PATH;
}

/* Tries a raycast first, unless the path needs its portals: to show steps or doors, or to keep a
 * margin from corners. */
static ashlar_status begin_toward_goal(ashlar_search *search) {
    const ashlari_agent *agent = &search->pool.agent;
    bool arrived = false;
    if (!(search->options.flags & ASHLAR_SEARCH_PARTIAL))
        search->until_island_check = EXPANSIONS_BEFORE_ISLAND_CHECK;
    if (agent->profile->walks && !ashlari_search_shows_steps(search) &&
        search->options.corner_margin == 0)
        ASHLARI_TRY(ashlari_raycast_to_goal(search, &arrived));
    if (!arrived) return ashlari_astar_begin(search, ASHLARI_PHASE_DIRECT);
    search->phase = ASHLARI_PHASE_RAYCAST;
    search->route = ASHLAR_ROUTE_FOUND;
    search->last = 0;
    return ASHLAR_OK;
}

static ashlar_status begin_search(ashlar_search *search, const double start[3],
                                  const double goal[3]) {
    const ashlari_agent *agent = &search->pool.agent;
    const ashlar_search_options *options = &search->options;
    search->route = ASHLAR_ROUTE_UNFINISHED;
    search->last = ASHLARI_NO_NODE;
    search->until_island_check = 0;
    search->min_rate = ashlari_profile_min_cost(agent->profile, agent->snapshot->materials);
    ashlari_prefetch_ends(agent, start, goal);
    search->start.location = ashlari_find_location(agent, start, options->place_distance);
    if (!search->start.location.exists) {
        search->route =
            search->start.location.near_unknown ? ASHLAR_ROUTE_UNKNOWN : ASHLAR_ROUTE_NO_PATH;
        return ASHLAR_OK;
    }
    search->goal.location = options->goal_radius > 0
                                ? (ashlari_location){0}
                                : ashlari_find_location(agent, goal, options->place_distance);
    ashlari_node_pool_restart(&search->pool, search->start.location.chunk);
    ASHLARI_TRY(init_end(search, start, &search->start));
    ASHLARI_TRY(init_end(search, goal, &search->goal));
    memcpy(search->to_goal.aim, search->goal.point, sizeof search->goal.point);
    search->goal_radius = (float)options->goal_radius;
    if (!agent->profile->walks)
        search->airspace =
            ashlari_find_airspace(agent, search->start.location.chunk, search->goal.location.chunk);
    if (search->goal.location.exists) return begin_toward_goal(search);
    if (options->goal_radius > 0 || options->flags & ASHLAR_SEARCH_PARTIAL)
        return ashlari_astar_begin(search, ASHLARI_PHASE_FULL);
    give_up(search);
    return ASHLAR_OK;
}

ashlar_status ashlar_search_begin(ashlar_search *search, const ashlar_snapshot *snapshot,
                                  uint32_t profile, const double start[3], const double goal[3],
                                  const ashlar_search_options *options) {
    ashlari_agent agent;
    ashlar_search_options chosen;
    double ends[2][3];
    if (!search || !ashlari_agent_init(&agent, snapshot, profile) ||
        !ashlari_agent_read_point(&agent, start, ends[0]) ||
        !ashlari_agent_read_point(&agent, goal, ends[1]) ||
        !read_options(&agent, options, &chosen)) {
        /* The result of the previous search must not pass for that of this one. */
        ashlar_search_reset(search);
        return ASHLAR_ERROR_ARGUMENT;
    }
    if (search->pool.agent.snapshot != snapshot) {
        ashlari_retain(snapshot);
        ashlar_search_reset(search);
    }
    search->pool.agent = agent;
    search->profile = profile;
    search->options = chosen;
    search->failure = begin_search(search, ends[0], ends[1]);
    return search->failure;
}

/* Whether the direct phase has met a detour or run long, so that the coarse phase will be quicker.
 */
static bool needs_areas(const ashlar_search *search, const ashlari_search_node *node) {
    const float straight = ashlari_node_at(search, 0)->total;
    const float rate = search->min_rate;
    if (!search->pool.agent.profile->walks || search->expansions <= MIN_DIRECT_EXPANSIONS)
        return false;
    return (node->total > ASHLARI_NAV_DETOUR_FACTOR * straight + ASHLARI_NAV_DETOUR_SLACK * rate &&
            node->total - node->cost > ASHLARI_NAV_MIN_COARSE_DISTANCE * rate) ||
           (float)search->expansions > ASHLARI_NAV_DIRECT_EXPANSIONS + straight / rate;
}

/* Accepts the route to `node`. If it crosses a tile that is behind, it may lead through a new wall,
 * so it is checked against the cells first. */
static ashlar_status confirm(ashlar_search *search, uint32_t node) {
    ASHLARI_ASSERT(ashlari_node_at(search, node)->region == ASHLARI_AT_GOAL);
    search->last = node;
    search->route = ASHLAR_ROUTE_FOUND;
    if (!ashlari_route_crosses_dirty_tile(search)) return ASHLAR_OK;
    ashlar_path *path;
    uint32_t failed_edge;
    const ashlar_status status = ashlari_path_create(search, &path, &failed_edge);
    ashlar_path_destroy(path);
    if (status == ASHLAR_OK && failed_edge == UINT32_MAX) return ASHLAR_OK;
    search->route = ASHLAR_ROUTE_UNFINISHED;
    search->last = ASHLARI_NO_NODE;
    ASHLARI_TRY(status);
    if (search->phase != ASHLARI_PHASE_AVOID_CHANGES)
        return ashlari_astar_begin(search, ASHLARI_PHASE_AVOID_CHANGES);
    search->route = ASHLAR_ROUTE_UNKNOWN;
    search->last = node;
    return ASHLAR_OK;
}

static ashlar_status arrive(ashlar_search *search, uint32_t node) {
    if (search->phase == ASHLARI_PHASE_COARSE) {
        ASHLARI_TRY(ashlari_search_make_guides(search, node));
        return ashlari_astar_begin(search, ASHLARI_PHASE_GUIDED);
    }
    /* An area may hide a detour, and then others that were passed over may be shorter. */
    const float promised = ASHLARI_NAV_GUIDED_FACTOR * search->coarse_cost +
                           ASHLARI_NAV_GUIDED_SLACK * search->min_rate;
    if (search->phase == ASHLARI_PHASE_GUIDED && ashlari_node_at(search, node)->cost > promised)
        return ashlari_astar_begin(search, ASHLARI_PHASE_FULL);
    return confirm(search, node);
}

/* Pops and handles one node, which is one unit of the budget. */
static ashlar_status step(ashlar_search *search) {
    ASHLARI_ASSERT(search->route == ASHLAR_ROUTE_UNFINISHED &&
                   search->phase > ASHLARI_PHASE_RAYCAST);
    const bool wants_partial = search->options.flags & ASHLAR_SEARCH_PARTIAL;
    uint32_t id;
    if (!ashlari_astar_pop(search, &id)) {
        if (search->phase == ASHLARI_PHASE_GUIDED)
            return ashlari_astar_begin(search, ASHLARI_PHASE_FULL);
        search->met_unknown |= search->phase == ASHLARI_PHASE_AVOID_CHANGES;
        /* Unknown space does not matter if the goal is on an island. */
        bool cut_off = false;
        if (search->met_unknown && search->goal.location.exists &&
            search->phase != ASHLARI_PHASE_AVOID_CHANGES)
            ASHLARI_TRY(ashlari_search_find_island(search, &cut_off));
        search->met_unknown &= !cut_off;
        give_up(search);
        return ASHLAR_OK;
    }
    const ashlari_search_node *node = ashlari_node_at(search, id);
    if (node->region == ASHLARI_AT_GOAL) return arrive(search, id);
    /* The coarse phase has no partial path to offer while it runs. */
    if (search->phase == ASHLARI_PHASE_DIRECT && !wants_partial && needs_areas(search, node))
        return ashlari_astar_begin(search, ASHLARI_PHASE_COARSE);
    bool cut_off = false;
    if (search->until_island_check > 0 && --search->until_island_check == 0)
        ASHLARI_TRY(ashlari_search_find_island(search, &cut_off));
    if (!cut_off) return ashlari_astar_expand(search, id);
    search->met_unknown = false;
    give_up(search);
    return ASHLAR_OK;
}

ashlar_status ashlar_search_run(ashlar_search *search, uint32_t budget, ashlar_route *out_route) {
    if (out_route) *out_route = ASHLAR_ROUTE_NONE;
    if (!search || !out_route) return ASHLAR_ERROR_ARGUMENT;
    if (!search->pool.agent.snapshot) return ASHLAR_ERROR_STATE;
    for (uint32_t done = 0; search->route == ASHLAR_ROUTE_UNFINISHED &&
                            search->failure == ASHLAR_OK && (budget == 0 || done < budget);
         done++)
        search->failure = step(search);
    *out_route = search->route;
    return search->failure;
}

ashlar_status ashlar_path_create(ashlar_search *search, ashlar_path **out_path) {
    if (out_path) *out_path = NULL;
    if (!search || !out_path) return ASHLAR_ERROR_ARGUMENT;
    if (!search->pool.agent.snapshot) return ASHLAR_ERROR_STATE;
    const bool wanted =
        search->route == ASHLAR_ROUTE_FOUND || search->options.flags & ASHLAR_SEARCH_PARTIAL;
    uint32_t failed_edge;
    return wanted && search->last != ASHLARI_NO_NODE
               ? ashlari_path_create(search, out_path, &failed_edge)
               : ASHLAR_OK;
}
