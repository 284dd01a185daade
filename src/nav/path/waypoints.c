/* From crossings to waypoints. Each corner becomes a waypoint, with its height and its action.
 * Where steps are shown, each change of height adds two more. */
#include "nav/path/waypoints.h"

#include "base/error.h"

typedef struct tracer {
    ashlar_search *search;
    bool shows_steps;
    double height; /* Of the walker, where steps are shown. */
    /* The current region. */
    const ashlari_tile_ref *ref;
    uint32_t region;
    double corner[3];
    ashlar_action action;
} tracer;

/* Appends a waypoint, unless it repeats the last one. */
static ashlar_status add(const tracer *trace, const double point[2], double height,
                         ashlar_action action) {
    ashlari_array *waypoints = &trace->search->waypoints;
    const ashlar_waypoint added = {{point[0], point[1], height}, 0, action, {0}};
    if (waypoints->count > 0) {
        const double *last =
            ((const ashlar_waypoint *)waypoints->items)[waypoints->count - 1].position;
        if (last[0] == point[0] && last[1] == point[1] && last[2] == height) return ASHLAR_OK;
    }
    return ashlari_array_push(waypoints, &added);
}

static void enter(tracer *trace, const ashlari_portal_crossing *crossing) {
    const ashlari_node_pool *pool = &trace->search->pool;
    trace->ref = &ashlari_node_pool_entry(pool, crossing->entry)->ref;
    trace->region = crossing->region;
    for (int axis = 0; axis < 3; axis++)
        trace->corner[axis] = ashlari_entry_corner(pool, crossing->entry, axis);
    trace->action = pool->agent.profile->walks ? ASHLAR_ACTION_WALK : ASHLAR_ACTION_FLY;
    if (ashlari_tile_ref_region(trace->ref, crossing->region)->wet)
        trace->action = ASHLAR_ACTION_SWIM;
}

static double height_at(const tracer *trace, const double point[2]) {
    const double local[2] = {point[0] - trace->corner[0], point[1] - trace->corner[1]};
    return trace->corner[ASHLARI_UP] + ashlari_tile_ref_height(trace->ref, trace->region, local);
}

static ashlar_status step_to(tracer *trace, const double point[2], double height) {
    if (height == trace->height) return ASHLAR_OK;
    ASHLARI_TRY(add(trace, point, trace->height, trace->action));
    trace->height = height;
    return add(trace, point, height, trace->action);
}

/* Follows a line across the bins of the current region, and adds each step on it. */
static ashlar_status add_steps(tracer *trace, const double from[2], const double to[2]) {
    ASHLARI_ASSERT(trace->ref->graph && trace->ref->graph->walks);
    const ashlari_region *region = ashlari_tile_ref_region(trace->ref, trace->region);
    const ashlari_piece *piece = ashlari_piece_of(trace->ref->graph->tile, region);
    uint32_t bin[2];
    uint32_t last[2];
    for (int axis = 0; axis < 2; axis++) {
        bin[axis] = ashlari_piece_bin(piece, region, axis, from[axis] - trace->corner[axis]);
        last[axis] = ashlari_piece_bin(piece, region, axis, to[axis] - trace->corner[axis]);
    }
    for (double point[2] = {from[0], from[1]};;) {
        ASHLARI_TRY(step_to(trace, point,
                            trace->corner[ASHLARI_UP] + ashlari_piece_height(piece, region, bin)));
        double fractions[2] = {2, 2};
        double lines[2] = {0, 0};
        for (int axis = 0; axis < 2; axis++) {
            if (bin[axis] == last[axis]) continue;
            lines[axis] =
                trace->corner[axis] + piece->lines[axis][bin[axis] + (last[axis] > bin[axis])];
            fractions[axis] = (lines[axis] - from[axis]) / (to[axis] - from[axis]);
        }
        const int axis = fractions[1] < fractions[0];
        if (bin[axis] == last[axis]) return ASHLAR_OK;
        bin[axis] += last[axis] > bin[axis] ? 1 : UINT32_MAX;
        point[axis] = lines[axis];
        point[!axis] = from[!axis] + (to[!axis] - from[!axis]) * fractions[axis];
    }
}

/* Adds a walker's waypoints from a crossing, through its region, to the next crossing. */
static ashlar_status trace_region(tracer *trace, const ashlari_portal_crossing *crossing,
                                  bool is_last) {
    const ashlari_portal_crossing *next = crossing + 1;
    double from[2] = {crossing->point[0], crossing->point[1]};
    from[crossing->link.axis] += crossing->link.shift;
    if (crossing->link.shift != 0) {
        trace->height = height_at(trace, from);
        ASHLARI_TRY(add(trace, from, trace->height, crossing->link.action));
    }
    /* A swimmer has no mover to take its steps, so each must be an edge. */
    const bool shows_steps = trace->shows_steps || trace->action == ASHLAR_ACTION_SWIM;
    if (shows_steps) ASHLARI_TRY(add_steps(trace, from, next->point));
    if (is_last) {
        if (shows_steps) ASHLARI_TRY(step_to(trace, next->point, next->point[ASHLARI_UP]));
        return add(trace, next->point, next->point[ASHLARI_UP], trace->action);
    }
    tracer beyond = *trace;
    enter(&beyond, next);
    if (next->is_corner || beyond.action != trace->action) {
        if (!shows_steps) trace->height = height_at(trace, next->point);
        ASHLARI_TRY(add(trace, next->point, trace->height, trace->action));
        /* On leaving the water, put the walker on the floor, where the mover expects it. */
        if (trace->action == ASHLAR_ACTION_SWIM && next->link.shift == 0)
            ASHLARI_TRY(step_to(trace, next->point, height_at(&beyond, next->point)));
    }
    enter(trace, next);
    return ASHLAR_OK;
}

ashlar_status ashlari_trace_waypoints(ashlar_search *search) {
    ASHLARI_ASSERT(search->crossings.count >= 2);
    const ashlari_agent *agent = &search->pool.agent;
    const ashlari_portal_crossing *crossings = search->crossings.items;
    const size_t last = search->crossings.count - 1;
    tracer trace = {.search = search,
                    .shows_steps = ashlari_search_shows_steps(search),
                    .height = crossings->point[ASHLARI_UP]};
    search->waypoints.count = 0;
    enter(&trace, crossings);
    ASHLARI_TRY(add(&trace, crossings->point, trace.height, ASHLAR_ACTION_START));
    for (size_t i = 0; i < last; i++) {
        if (agent->profile->walks) {
            ASHLARI_TRY(trace_region(&trace, &crossings[i], i + 1 == last));
        } else if (crossings[i + 1].is_corner) {
            ASHLARI_TRY(add(&trace, crossings[i + 1].point, crossings[i + 1].point[ASHLARI_UP],
                            trace.action));
            enter(&trace, &crossings[i + 1]);
        }
    }
    return ASHLAR_OK;
}
