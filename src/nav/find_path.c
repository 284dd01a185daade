/* The public search, and the order of its phases. */
#include "nav/search/search.h"

#include "base/error.h"
#include "base/sized.h"
#include "nav/path/path.h"

enum {
    DEFAULT_MAX_NODES = 1 << 22,
    MAX_SNAP = 256,
    /* In expansions. Most short searches are over by then. */
    LEAST_DIRECT = 24,
    ISLAND_CHECK = 32
};

ashlar_status ashlari_search_create(ashlari_heap *heap, ashlar_search **out_search) {
    ashlar_search *search = ashlari_allocate(heap, sizeof *search);
    if (!search) return ASHLAR_ERROR_MEMORY;
    *search =
        (ashlar_search){.atlas = ashlari_atlas_make(heap),
                        .labels = ashlari_array_make(heap, sizeof(ashlari_label)),
                        .queue = ashlari_array_make(heap, sizeof(uint64_t)),
                        .made_links = ashlari_array_make(heap, sizeof(ashlari_link_to)),
                        .guides = ashlari_array_make(heap, sizeof(ashlari_guide)),
                        .crossings = ashlari_array_make(heap, sizeof(ashlari_portal_crossing)),
                        .waypoints = ashlari_array_make(heap, sizeof(ashlar_waypoint))};
    *out_search = search;
    return ASHLAR_OK;
}

void ashlar_search_reset(ashlar_search *search) {
    if (!search) return;
    ashlari_release(search->atlas.agent.snapshot);
    search->atlas.agent.snapshot = NULL;
}

void ashlar_search_destroy(ashlar_search *search) {
    if (!search) return;
    ashlar_search_reset(search);
    ashlari_atlas_clear(&search->atlas);
    ashlari_array *arrays[] = {&search->labels, &search->queue,     &search->made_links,
                               &search->guides, &search->crossings, &search->waypoints};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) ashlari_array_clear(arrays[i]);
    ashlari_free(search->labels.heap, search, sizeof *search);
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

/* An end with no place keeps the point that was given. */
static ashlar_status settle_end(ashlar_search *search, const double given[3], ashlari_end *end) {
    ashlari_spot *spot = &end->spot;
    for (int axis = 0; axis < 3; axis++) {
        if (!spot->exists) {
            spot->chunk[axis] = (int32_t)floor(given[axis] / ASHLAR_CHUNK_SIZE);
            spot->position[axis] =
                (given[axis] - ASHLAR_CHUNK_SIZE * (double)spot->chunk[axis]) * ASHLARI_UNITS;
        }
        end->point[axis] =
            (float)(ASHLAR_CHUNK_SIZE * (double)(spot->chunk[axis] - search->atlas.base[axis]) +
                    spot->position[axis] / ASHLARI_UNITS);
    }
    return spot->exists ? ashlari_atlas_find(&search->atlas, spot->chunk, &end->page) : ASHLAR_OK;
}

/* An end that was moved past space that is not derived may belong somewhere else. */
static bool may_be_misplaced(const ashlari_spot *spot) {
    return spot->near_unknown && spot->distance > 0;
}

static void give_up(ashlar_search *search) {
    const ashlari_spot *goal = &search->goal.spot;
    const bool goal_is_lost = !goal->exists && search->options.goal_radius == 0;
    const bool unknown = goal_is_lost ? goal->near_unknown
                                      : search->met_unknown || may_be_misplaced(goal) ||
                                            may_be_misplaced(&search->start.spot);
    search->route = unknown ? ASHLAR_ROUTE_UNKNOWN : ASHLAR_ROUTE_NO_PATH;
}

/* A path that must show its steps or its doors, or keep a margin, needs all of its portals. */
static ashlar_status head_for_goal(ashlar_search *search) {
    const ashlari_agent *agent = &search->atlas.agent;
    bool arrived = false;
    if (!(search->options.flags & ASHLAR_SEARCH_PARTIAL)) search->until_island_check = ISLAND_CHECK;
    if (agent->profile->walks && !ashlari_search_shows_steps(search) &&
        search->options.corner_margin == 0)
        ASHLARI_TRY(ashlari_search_try_beeline(search, &arrived));
    if (!arrived) return ashlari_frontier_begin(search, ASHLARI_DIRECT);
    search->phase = ASHLARI_BEELINE;
    search->route = ASHLAR_ROUTE_FOUND;
    search->last = 0;
    return ASHLAR_OK;
}

static ashlar_status set_out(ashlar_search *search, const double start[3], const double goal[3]) {
    const ashlari_agent *agent = &search->atlas.agent;
    const ashlar_search_options *options = &search->options;
    search->route = ASHLAR_ROUTE_UNFINISHED;
    search->last = ASHLARI_NO_LABEL;
    search->until_island_check = 0;
    search->least_rate = ashlari_profile_least_cost(agent->profile, agent->snapshot->materials);
    ashlari_prefetch_ends(agent, start, goal);
    search->start.spot = ashlari_find_spot(agent, start, options->place_distance);
    if (!search->start.spot.exists) {
        search->route =
            search->start.spot.near_unknown ? ASHLAR_ROUTE_UNKNOWN : ASHLAR_ROUTE_NO_PATH;
        return ASHLAR_OK;
    }
    search->goal.spot = options->goal_radius > 0
                            ? (ashlari_spot){0}
                            : ashlari_find_spot(agent, goal, options->place_distance);
    ashlari_atlas_restart(&search->atlas, search->start.spot.chunk);
    ASHLARI_TRY(settle_end(search, start, &search->start));
    ASHLARI_TRY(settle_end(search, goal, &search->goal));
    memcpy(search->to_goal.aim, search->goal.point, sizeof search->goal.point);
    search->goal_radius = (float)options->goal_radius;
    if (!agent->profile->walks)
        search->airspace =
            ashlari_find_airspace(agent, search->start.spot.chunk, search->goal.spot.chunk);
    if (search->goal.spot.exists) return head_for_goal(search);
    if (options->goal_radius > 0 || options->flags & ASHLAR_SEARCH_PARTIAL)
        return ashlari_frontier_begin(search, ASHLARI_FULL);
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
        /* The answer to an earlier question must not pass for this one's. */
        ashlar_search_reset(search);
        return ASHLAR_ERROR_ARGUMENT;
    }
    if (search->atlas.agent.snapshot != snapshot) {
        ashlari_retain(snapshot);
        ashlar_search_reset(search);
    }
    search->atlas.agent = agent;
    search->profile = profile;
    search->options = chosen;
    search->failure = set_out(search, ends[0], ends[1]);
    return search->failure;
}

/* Whether the direct way has proved long, or so crooked that areas will be quicker. */
static bool needs_areas(const ashlar_search *search, const ashlari_label *label) {
    const float straight = ashlari_search_label(search, 0)->estimate;
    const float rate = search->least_rate;
    if (!search->atlas.agent.profile->walks || search->expansions <= LEAST_DIRECT) return false;
    return (label->estimate > 1.04F * straight + 2 * rate &&
            label->estimate - label->cost > 32 * rate) ||
           (float)search->expansions > 40 + straight / rate;
}

/* Tiles that are behind may lead through a new wall. */
static ashlar_status confirm(ashlar_search *search, uint32_t label) {
    search->last = label;
    search->route = ASHLAR_ROUTE_FOUND;
    if (!ashlari_route_is_doubtful(search)) return ASHLAR_OK;
    ashlar_path *path;
    uint32_t failed_edge;
    const ashlar_status status = ashlari_path_create(search, &path, &failed_edge);
    ashlar_path_destroy(path);
    if (status == ASHLAR_OK && failed_edge == UINT32_MAX) return ASHLAR_OK;
    search->route = ASHLAR_ROUTE_UNFINISHED;
    search->last = ASHLARI_NO_LABEL;
    ASHLARI_TRY(status);
    if (search->phase != ASHLARI_WARY) return ashlari_frontier_begin(search, ASHLARI_WARY);
    search->route = ASHLAR_ROUTE_UNKNOWN;
    search->last = label;
    return ASHLAR_OK;
}

static ashlar_status arrive(ashlar_search *search, uint32_t label) {
    if (search->phase == ASHLARI_COARSE) {
        ASHLARI_TRY(ashlari_search_make_guides(search, label));
        return ashlari_frontier_begin(search, ASHLARI_GUIDED);
    }
    /* An area may hide a detour, and then others that were passed over may be shorter. */
    const float promised = 1.12F * search->coarse_cost + 4 * search->least_rate;
    if (search->phase == ASHLARI_GUIDED && ashlari_search_label(search, label)->cost > promised)
        return ashlari_frontier_begin(search, ASHLARI_FULL);
    return confirm(search, label);
}

static ashlar_status step(ashlar_search *search) {
    const bool wants_partial = search->options.flags & ASHLAR_SEARCH_PARTIAL;
    uint32_t number;
    if (!ashlari_frontier_pop(search, &number)) {
        if (search->phase == ASHLARI_GUIDED) return ashlari_frontier_begin(search, ASHLARI_FULL);
        search->met_unknown |= search->phase == ASHLARI_WARY;
        /* What lies beyond the known world may still have no way to the goal. */
        bool cut_off = false;
        if (search->met_unknown && search->goal.spot.exists && search->phase != ASHLARI_WARY)
            ASHLARI_TRY(ashlari_search_find_island(search, &cut_off));
        search->met_unknown &= !cut_off;
        give_up(search);
        return ASHLAR_OK;
    }
    const ashlari_label *label = ashlari_search_label(search, number);
    if (label->node == ASHLARI_AT_GOAL) return arrive(search, number);
    /* Areas would leave a sliced search with nothing to show meanwhile. */
    if (search->phase == ASHLARI_DIRECT && !wants_partial && needs_areas(search, label))
        return ashlari_frontier_begin(search, ASHLARI_COARSE);
    bool cut_off = false;
    if (search->until_island_check > 0 && --search->until_island_check == 0)
        ASHLARI_TRY(ashlari_search_find_island(search, &cut_off));
    if (!cut_off) return ashlari_frontier_expand(search, number);
    search->met_unknown = false;
    give_up(search);
    return ASHLAR_OK;
}

ashlar_status ashlar_search_run(ashlar_search *search, uint32_t budget, ashlar_route *out_route) {
    if (out_route) *out_route = ASHLAR_ROUTE_NONE;
    if (!search || !out_route) return ASHLAR_ERROR_ARGUMENT;
    if (!search->atlas.agent.snapshot) return ASHLAR_ERROR_STATE;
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
    if (!search->atlas.agent.snapshot) return ASHLAR_ERROR_STATE;
    const bool wanted =
        search->route == ASHLAR_ROUTE_FOUND || search->options.flags & ASHLAR_SEARCH_PARTIAL;
    uint32_t failed_edge;
    return wanted && search->last != ASHLARI_NO_LABEL
               ? ashlari_path_create(search, out_path, &failed_edge)
               : ASHLAR_OK;
}
