/* Following a straight line from region to region, like Detour's raycast.
 *
 * It costs far less than a search. Most short trips in the open need nothing more, and it takes
 * needless corners out of long ones. */
#include "nav/path/raycast.h"

#include "base/error.h"
#include "nav/agent/tolerances.h"
#include "nav/path/funnel.h"

/* The most regions that a raycast crosses before it gives up: instead of a search, and to cut a
 * corner. */
enum { MAX_RAYCAST_REGIONS = 64, MAX_SHORTCUT_REGIONS = 1024 };

/* A horizontal ray, in units from the corner of the tile that it has reached. */
typedef struct ray {
    double from[2];
    double delta[2];
    double inverse[2];
    uint32_t entry;
    uint32_t region;
} ray;

ASHLARI_INLINE void aim(ray *cast, int axis, double delta) {
    cast->delta[axis] = fabs(delta) < ASHLARI_NAV_PARALLEL ? 0 : delta;
    cast->inverse[axis] = 1 / (cast->delta[axis] + (cast->delta[axis] == 0));
}

/* The graph of the ray's tile, if that is current and its region is dry and has this rate. */
ASHLARI_INLINE const ashlari_graph *plain_ground(const ashlari_node_pool *pool, const ray *cast,
                                                 float rate) {
    const ashlari_tile_ref *ref = &ashlari_node_pool_entry(pool, cast->entry)->ref;
    if (ref->state != ASHLAR_TILE_CURRENT || !ref->graph) return NULL;
    const ashlari_region *region = &ref->graph->regions[cast->region];
    return region->cost == rate && !region->wet ? ref->graph : NULL;
}

/* The link through which the ray leaves its region. NULL if it ends there, or meets a wall. */
ASHLARI_INLINE const ashlari_nav_link *find_way_out(const ashlari_graph *graph, const ray *cast) {
    const ashlari_region *region = &graph->regions[cast->region];
    double fractions[2];
    int32_t lines[2];
    for (int axis = 0; axis < 2; axis++) {
        lines[axis] = (cast->delta[axis] > 0 ? region->high : region->low)[axis];
        fractions[axis] =
            cast->delta[axis] == 0 ? 2 : (lines[axis] - cast->from[axis]) * cast->inverse[axis];
    }
    const int axis = fractions[1] < fractions[0];
    const double along = cast->from[!axis] + cast->delta[!axis] * fractions[axis];
    if (fractions[axis] > 1) return NULL;
    for (uint32_t i = region->first_link; i < region[1].first_link; i++) {
        const ashlari_nav_link *link = &graph->links[i];
        if ((link->axis == axis) & (link->low[axis] == lines[axis]) & (link->shift == 0) &
            (along >= link->low[!axis]) & (along <= link->high[!axis]))
            return link->target == ASHLARI_UNRESOLVED ? NULL : link;
    }
    return NULL;
}

ASHLARI_INLINE ashlar_status cross(ashlari_node_pool *pool, ray *cast,
                                   const ashlari_nav_link *link) {
    for (int axis = 0; axis < 2; axis++)
        cast->from[axis] -= link->offset[axis] * ASHLARI_TILE_UNITS;
    cast->region = link->target;
    return ashlari_node_pool_follow(pool, cast->entry, link->offset, &cast->entry);
}

ashlar_status ashlari_raycast_to_goal(ashlar_search *search, bool *out_arrived) {
    ASHLARI_ASSERT(search->pool.agent.profile->walks);
    ASHLARI_ASSERT(search->start.location.exists && search->goal.location.exists);
    const ashlari_location *ends[2] = {&search->start.location, &search->goal.location};
    ray cast = {.entry = search->start.entry, .region = ends[0]->region};
    for (int axis = 0; axis < 2; axis++) {
        cast.from[axis] = ends[0]->position[axis];
        aim(&cast, axis,
            (double)(ends[1]->chunk[axis] - ends[0]->chunk[axis]) * ASHLARI_TILE_UNITS +
                ends[1]->position[axis] - cast.from[axis]);
    }
    for (int steps = 0; steps < MAX_RAYCAST_REGIONS; steps++) {
        const ashlari_graph *graph = plain_ground(&search->pool, &cast, search->min_rate);
        if (!graph) break;
        *out_arrived = cast.entry == search->goal.entry && cast.region == ends[1]->region;
        const ashlari_nav_link *link = *out_arrived ? NULL : find_way_out(graph, &cast);
        if (!link) break;
        ASHLARI_TRY(cross(&search->pool, &cast, link));
    }
    return ASHLAR_OK;
}

static ashlari_portal_crossing *crossing_at(const ashlar_search *search, size_t index) {
    ASHLARI_ASSERT(index <= search->crossings.capacity);
    return (ashlari_portal_crossing *)search->crossings.items + index;
}

static bool is_in(const ray *cast, const ashlari_portal_crossing *crossing) {
    return cast->entry == crossing->entry && cast->region == crossing->region;
}

/* Casts a ray from corner `first` to corner `last`, and appends its crossings. `*out_next` is the
 * old crossing that follows them, or 0 if something is in the way. */
static ashlar_status add_shortcut(ashlar_search *search, size_t first, size_t last,
                                  size_t *out_next) {
    ASHLARI_ASSERT(first + 1 < last && last < search->crossings.count);
    const ashlari_portal_crossing start = *crossing_at(search, first);
    const float rate = crossing_at(search, first + 1)->rates[0];
    ray cast = {.entry = start.entry, .region = start.region};
    for (int axis = 0; axis < 2; axis++) {
        const double from = start.point[axis] + (axis == start.link.axis ? start.link.shift : 0);
        cast.from[axis] = from - ashlari_entry_corner(&search->pool, start.entry, axis);
        aim(&cast, axis, crossing_at(search, last)->point[axis] - from);
    }
    *out_next = 0;
    for (int steps = 0; steps < MAX_SHORTCUT_REGIONS; steps++) {
        const ashlari_graph *graph = plain_ground(&search->pool, &cast, rate);
        if (!graph) break;
        if (is_in(&cast, crossing_at(search, last - 1)))
            *out_next = last;
        else if (!crossing_at(search, last)->is_fixed && is_in(&cast, crossing_at(search, last)))
            *out_next = last + 1;
        const ashlari_nav_link *link = *out_next ? NULL : find_way_out(graph, &cast);
        if (!link) break;
        const ray before = cast;
        ASHLARI_TRY(cross(&search->pool, &cast, link));
        if (!plain_ground(&search->pool, &cast, rate)) break;
        ashlari_portal_crossing added = {.entry = cast.entry, .region = cast.region};
        ashlari_crossing_init(search, before.entry, before.region, link, &added);
        ASHLARI_TRY(ashlari_array_push(&search->crossings, &added));
    }
    return ASHLAR_OK;
}

static size_t corner_after(const ashlar_search *search, size_t index) {
    do index++;
    while (!crossing_at(search, index)->is_corner);
    return index;
}

/* Replaces the crossings between `first` and `next` with those appended from `count` on. */
static ashlar_status splice(ashlar_search *search, size_t first, size_t next, size_t count) {
    ASHLARI_ASSERT(first < next && next < count && count <= search->crossings.count);
    const size_t added = search->crossings.count - count;
    const size_t rest = count - next;
    ASHLARI_TRY(ashlari_array_reserve(&search->crossings, rest));
    memcpy(crossing_at(search, count + added), crossing_at(search, next),
           rest * sizeof(ashlari_portal_crossing));
    memmove(crossing_at(search, first + 1), crossing_at(search, count),
            (added + rest) * sizeof(ashlari_portal_crossing));
    search->crossings.count = first + 1 + added + rest;
    return ASHLAR_OK;
}

ashlar_status ashlari_cut_corners(ashlar_search *search) {
    bool any = false;
    for (size_t first = 0; first + 1 < search->crossings.count;) {
        const size_t count = search->crossings.count;
        const size_t middle = corner_after(search, first);
        size_t next = 0;
        if (!crossing_at(search, middle)->is_fixed) {
            const size_t last = corner_after(search, middle);
            const ashlari_portal_crossing end = *crossing_at(search, last);
            ASHLARI_TRY(add_shortcut(search, first, last, &next));
            /* If the far corner was replaced too, the last new crossing takes its point until the
             * next pull. */
            if (next > last && search->crossings.count > count) {
                ashlari_portal_crossing *substitute =
                    crossing_at(search, search->crossings.count - 1);
                memcpy(substitute->point, end.point, sizeof end.point);
                substitute->is_corner = true;
            }
        }
        if (next == 0) {
            search->crossings.count = count;
            first = middle;
        } else {
            ASHLARI_TRY(splice(search, first, next, count));
            any = true;
        }
    }
    if (any) ashlari_pull_walk(search->crossings.items, search->crossings.count);
    return ASHLAR_OK;
}
