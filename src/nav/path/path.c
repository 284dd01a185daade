#include "nav/path/path.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/vec3.h"

bool ashlari_route_is_doubtful(const ashlar_search *search) {
    if (!search->atlas.agent.derived->safety.top || search->phase == ASHLARI_BEELINE) return false;
    for (uint32_t label = search->last; label != ASHLARI_NO_LABEL;
         label = ashlari_search_label(search, label)->parent) {
        if (ashlari_atlas_page(&search->atlas, ashlari_search_label(search, label)->page)
                ->site.state == ASHLAR_TILE_BEHIND)
            return true;
    }
    return false;
}

static void set_end(const ashlar_search *search, const ashlari_label *label,
                    const double position[3], ashlari_portal_crossing *end) {
    *end = (ashlari_portal_crossing){
        .page = label->page, .region = label->node, .is_fixed = true, .is_corner = true};
    for (int axis = 0; axis < 3; axis++) {
        end->point[axis] = end->low[axis] = end->high[axis] =
            ashlari_page_corner(&search->atlas, label->page, axis) + position[axis];
    }
}

void ashlari_crossing_init(const ashlar_search *search, uint32_t from_page, uint32_t from_region,
                           const ashlari_link_to *link, ashlari_portal_crossing *crossing) {
    const ashlari_atlas *atlas = &search->atlas;
    /* At the very end of a ledge, the walker could be on another floor than the link's. */
    const double margin = ashlari_fmax(search->options.corner_margin * ASHLARI_UNITS,
                                       link->action != ASHLAR_ACTION_WALK);
    for (int axis = 0; axis < (atlas->agent.profile->walks ? 2 : 3); axis++) {
        const double corner = ashlari_page_corner(atlas, from_page, axis);
        const double inset = ashlari_fmin(margin, (link->high[axis] - link->low[axis]) / 2.0);
        crossing->low[axis] = corner + link->low[axis] + inset;
        crossing->high[axis] = corner + link->high[axis] - inset;
        crossing->point[axis] = ashlari_fmin(
            ashlari_fmax(crossing->point[axis], crossing->low[axis]), crossing->high[axis]);
    }
    crossing->link = *link;
    /* Where the cost changes, the straight way is not the best one. */
    crossing->rates[0] =
        ashlari_site_region(&ashlari_atlas_page(atlas, from_page)->site, from_region)->cost;
    crossing->rates[1] =
        ashlari_site_region(&ashlari_atlas_page(atlas, crossing->page)->site, crossing->region)
            ->cost;
    crossing->is_corner = crossing->is_fixed = crossing->rates[0] != crossing->rates[1];
}

static void set_crossing(const ashlar_search *search, const ashlari_label *label,
                         ashlari_portal_crossing *crossing) {
    const ashlari_label *parent = ashlari_search_label(search, label->parent);
    crossing->page = label->page;
    crossing->region = label->node;
    for (int axis = 0; axis < 3; axis++)
        crossing->point[axis] = (double)label->point[axis] * ASHLARI_UNITS;
    ashlari_crossing_init(search, parent->page, parent->node, ashlari_search_link(search, label),
                          crossing);
}

static ashlar_status list_crossings(ashlar_search *search) {
    const ashlari_label *last = ashlari_search_label(search, search->last);
    const bool at_goal = last->node == ASHLARI_AT_GOAL;
    if (at_goal) last = ashlari_search_label(search, last->parent);
    size_t count = 2;
    for (const ashlari_label *label = last; label->parent != ASHLARI_NO_LABEL;
         label = ashlari_search_label(search, label->parent))
        count++;
    search->crossings.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&search->crossings, count));
    search->crossings.count = count;
    ashlari_portal_crossing *crossings = search->crossings.items;
    const ashlari_spot end =
        at_goal && search->goal.spot.exists
            ? search->goal.spot
            : ashlari_search_approach_goal(search, last->page, last->node, 0x1p32);
    set_end(search, last, end.position, &crossings[--count]);
    for (; --count > 0; last = ashlari_search_label(search, last->parent))
        set_crossing(search, last, &crossings[count]);
    set_end(search, last, search->start.spot.position, crossings);
    return ASHLAR_OK;
}

static double gap_to_goal(const ashlar_search *search, const ashlari_portal_crossing *end,
                          double point[3]) {
    const ashlari_atlas *atlas = &search->atlas;
    if (atlas->agent.profile->walks) {
        const double local[2] = {point[0] - ashlari_page_corner(atlas, end->page, 0),
                                 point[1] - ashlari_page_corner(atlas, end->page, 1)};
        point[ASHLARI_UP] =
            ashlari_page_corner(atlas, end->page, ASHLARI_UP) +
            ashlari_site_height(&ashlari_atlas_page(atlas, end->page)->site, end->region, local);
    }
    ashlari_vec3 gap;
    for (int axis = 0; axis < 3; axis++)
        gap.at[axis] =
            (double)(search->goal.spot.chunk[axis] - atlas->base[axis]) * ASHLARI_TILE_UNITS +
            search->goal.spot.position[axis] - point[axis];
    return vec3_length(gap) / ASHLARI_UNITS;
}

/* Moves the end back toward where the way entered its region, as far as the goal's radius allows.
 */
static void stop_at_radius(const ashlar_search *search) {
    ashlari_portal_crossing *end =
        (ashlari_portal_crossing *)search->crossings.items + search->crossings.count - 1;
    ashlari_vec3 inside = vec3_load(end->point);
    ashlari_vec3 outside = vec3_load(end[-1].point);
    outside.at[end[-1].link.axis] += end[-1].link.shift;
    if (gap_to_goal(search, end, outside.at) <= search->options.goal_radius) inside = outside;
    for (int i = 0; i < 24; i++) {
        ashlari_vec3 middle = vec3_scale(vec3_add(inside, outside), 0.5);
        const bool within = gap_to_goal(search, end, middle.at) <= search->options.goal_radius;
        *(within ? &inside : &outside) = middle;
    }
    for (int axis = 0; axis < 3; axis++)
        end->point[axis] = end->low[axis] = end->high[axis] = inside.at[axis];
}

static ashlar_status pull(ashlar_search *search) {
    if (!search->atlas.agent.profile->walks) return ashlari_pull_flight(search);
    ashlari_pull_walk(search->crossings.items, search->crossings.count);
    /* The direct phase has seen every way that is nearly straight. */
    return search->phase == ASHLARI_DIRECT ? ASHLAR_OK : ashlari_cut_corners(search);
}

static ashlar_status join_ends(ashlar_search *search) {
    search->waypoints.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&search->waypoints, 2));
    ashlar_waypoint *ends = search->waypoints.items;
    bool moves = false;
    ends[0] = (ashlar_waypoint){.action = ASHLAR_ACTION_START};
    ends[1] = (ashlar_waypoint){.action = ASHLAR_ACTION_WALK};
    for (int axis = 0; axis < 3; axis++) {
        ends[0].position[axis] = search->start.spot.position[axis];
        ends[1].position[axis] = ashlari_page_corner(&search->atlas, search->goal.page, axis) +
                                 search->goal.spot.position[axis];
        moves |= ends[0].position[axis] != ends[1].position[axis];
    }
    search->waypoints.count = moves ? 2 : 1;
    return ASHLAR_OK;
}

static ashlar_status follow_labels(ashlar_search *search) {
    ASHLARI_TRY(list_crossings(search));
    if (search->options.goal_radius > 0 && search->route == ASHLAR_ROUTE_FOUND)
        stop_at_radius(search);
    ASHLARI_TRY(pull(search));
    return ashlari_trace_waypoints(search);
}

static ashlar_status find_waypoints(ashlar_search *search) {
    const ashlari_atlas *atlas = &search->atlas;
    ASHLARI_TRY(search->phase == ASHLARI_BEELINE ? join_ends(search) : follow_labels(search));
    const ashlari_settings *settings = &atlas->agent.snapshot->settings;
    ashlar_waypoint *waypoints = search->waypoints.items;
    for (size_t i = 0; i < search->waypoints.count; i++) {
        const ashlari_vec3 units = vec3_load(waypoints[i].position);
        for (int axis = 0; axis < 3; axis++) {
            waypoints[i].position[ashlari_nav_axis(settings->up, axis)] =
                (ASHLAR_CHUNK_SIZE * (double)atlas->base[axis] + units.at[axis] / ASHLARI_UNITS) *
                    settings->cell_size +
                0;
        }
    }
    return atlas->agent.profile->given.door_keys
               ? ashlari_name_doors(&atlas->agent, &search->waypoints)
               : ASHLAR_OK;
}

static ashlar_path *pack(const ashlar_search *search) {
    const ashlar_waypoint *waypoints = search->waypoints.items;
    const size_t count = search->waypoints.count;
    const size_t size = sizeof(ashlar_path) + count * sizeof *waypoints;
    ashlar_path *path = ashlari_allocate(search->labels.heap, size);
    if (!path) return NULL;
    const ashlari_agent *agent = &search->atlas.agent;
    *path = (ashlar_path){.heap = search->labels.heap,
                          .size = size,
                          .info = {.partial = search->route != ASHLAR_ROUTE_FOUND,
                                   .profile = search->profile,
                                   .profile_version = agent->profile->version,
                                   .generation = agent->snapshot->version},
                          .profile = agent->profile,
                          .settings = agent->snapshot->settings,
                          .count = count};
    ashlari_retain(path->profile);
    memcpy(path->waypoints, waypoints, count * sizeof *waypoints);
    return path;
}

ashlar_status ashlari_path_create(ashlar_search *search, ashlar_path **out_path,
                                  uint32_t *out_failed_edge) {
    *out_path = NULL;
    *out_failed_edge = UINT32_MAX;
    ASHLARI_TRY(find_waypoints(search));
    ashlar_path *path = pack(search);
    if (!path) return ASHLAR_ERROR_MEMORY;
    ashlar_path_check check = {.outcome = ASHLAR_OUTCOME_MISS};
    if (ashlari_route_is_doubtful(search))
        ashlari_path_check(&search->atlas.agent, path, 0, &check);
    if (check.outcome != ASHLAR_OUTCOME_MISS) path->count = *out_failed_edge = check.edge;
    if (path->count == 0) {
        ashlar_path_destroy(path);
    } else {
        *out_path = path;
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_path_get_waypoints(const ashlar_path *path,
                                        const ashlar_waypoint **out_waypoints, size_t *out_count) {
    if (out_waypoints) *out_waypoints = path ? path->waypoints : NULL;
    if (out_count) *out_count = path && out_waypoints ? path->count : 0;
    return out_waypoints && out_count ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_path_get_info(const ashlar_path *path, ashlar_path_info *out_info) {
    if (!path || !ASHLARI_CAN_WRITE_SIZED(ashlar_path_info, out_info)) return ASHLAR_ERROR_ARGUMENT;
    ashlar_path_info info = path->info;
    for (size_t i = 1; i < path->count; i++)
        info.length += vec3_length(vec3_sub(vec3_load(path->waypoints[i].position),
                                            vec3_load(path->waypoints[i - 1].position)));
    ashlari_write_sized(out_info, &info, sizeof info);
    return ASHLAR_OK;
}

void ashlar_path_destroy(ashlar_path *path) {
    if (!path) return;
    ashlari_release(path->profile);
    ashlari_free(path->heap, path, path->size);
}
