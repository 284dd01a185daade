/* The public moves: checks arguments, runs the mover and fills in results. */
#include "collide/mover/mover.h"

#include "base/sized.h"
#include "collide/mover/cast.h"
#include "collide/mover/near.h"
#include "collide/mover/recover.h"
#include "collide/mover/ride.h"
#include "collide/mover/travel.h"
#include "grid/snapshot/root.h"

#include <math.h>
#include <string.h>

static bool read_shape(ashlari_mover *mover, const ashlar_shape *shape) {
    mover->radius = shape->radius;
    for (int axis = 0; axis < 3; axis++) {
        mover->half_size[axis] =
            shape->half_extents[axis] + fabs(shape->half_axis[axis]) + shape->radius;
        if (shape->rotation[axis] != 0) return false;
        if (axis != mover->up && shape->half_axis[axis] != 0) return false;
    }
    return shape->kind != ASHLAR_SHAPE_HULL &&
           ashlari_body_init(&mover->query->body, shape, mover->cell_size);
}

/* False for NaN too. */
static bool is_within(double value, double min, double max) {
    return value >= min && value <= max;
}

static bool read_options(ashlari_mover *mover, const ashlar_move_options *given) {
    ashlar_move_options *options = &mover->options;
    const uint32_t known_flags = ASHLAR_MOVE_PASS_UNKNOWN | ASHLAR_MOVE_STAY_ON_LEDGE;
    const double longest = ASHLAR_MAX_SHAPE_REACH * mover->cell_size;
    if (given && given->struct_size == sizeof *given) {
        *options = *given;
    } else if (!ASHLARI_READ_SIZED(ashlar_move_options, options, given)) {
        return false;
    }
    if (options->reserved != 0 || options->reserved_pointer || (options->flags & ~known_flags) ||
        !ashlari_layers_are_valid(options->layers) ||
        (!options->ignored && options->ignored_count > 0) ||
        !is_within(options->step_height, 0, longest) ||
        !is_within(options->snap_distance, 0, longest) ||
        !is_within(options->push_distance, 0, longest) || !is_within(options->slope_cosine, 0, 1)) {
        return false;
    }
    if (options->slope_cosine == 0) {
        options->slope_cosine = ASHLARI_COS_45;
        mover->max_gradient = 1;
    } else {
        const double cosine = ashlari_fmax(options->slope_cosine, ASHLARI_SLOPE_SLACK);
        mover->max_gradient = ashlari_fmax(sqrt(1 - cosine * cosine) / cosine, ASHLARI_SLOPE_SLACK);
    }
    if (options->push_distance == 0) {
        double half_width = 0;
        for (int axis = 0; axis < 3; axis++)
            half_width = ashlari_fmax(half_width, mover->half_size[axis]);
        options->push_distance = ashlari_fmin(2 * (half_width + mover->cell_size), longest);
    }
    return true;
}

/* Fills what is the same for all moves of a batch. */
static bool prepare(ashlari_mover *mover, ashlari_shape_query *query,
                    const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                    const ashlar_move_options *options) {
    if (!snapshot || !shape) return false;
    const double cell_size = snapshot->settings.cell_size;
    mover->query = query;
    mover->up = snapshot->settings.up == ASHLAR_UP_Z ? 2 : 1;
    mover->cell_size = cell_size;
    mover->slop = ASHLARI_SLOP * cell_size;
    if (!read_shape(mover, shape) || !read_options(mover, options)) return false;
    const ashlar_move_options *chosen = &mover->options;
    ashlari_shape_query_begin(query, snapshot, chosen->layers, chosen->ignored,
                              chosen->ignored_count);
    query->pass_unknown = chosen->flags & ASHLAR_MOVE_PASS_UNKNOWN;
    return true;
}

static bool begin(ashlari_mover *mover, const double start[3], const double motion[3]) {
    const double limit = ASHLAR_CELL_LIMIT * mover->cell_size;
    double largest = mover->cell_size + mover->half_size[mover->up];
    for (int axis = 0; axis < 3; axis++) {
        if (!is_within(start[axis], -limit, limit) ||
            !is_within(start[axis] + motion[axis], -limit, limit)) {
            return false;
        }
        mover->origin[axis] = start[axis];
        mover->motion[axis] = fabs(motion[axis]) < ASHLARI_MIN_MOVER_MOTION ? 0 : motion[axis];
        largest = ashlari_fmax(largest, fabs(start[axis]) + fabs(motion[axis]));
    }
    mover->rounding =
        ashlari_fmin(largest * ASHLARI_POSITION_ROUNDING, ASHLARI_MAX_ROUNDING_SLOPS * mover->slop);
    mover->query->is_above_ground = false;
    ashlari_near_forget(mover);
    mover->query_failed = mover->provisional = mover->landing.is_set = false;
    memset(&mover->state, 0, offsetof(ashlari_mover_state, ground));
    return true;
}

static ashlar_outcome run(ashlari_mover *mover, double push[3]) {
    ashlari_near_gather(mover);
    if (ashlari_near_move_freely(mover))
        return mover->state.met_solid ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS;
    if (ashlari_mover_starts_inside(mover)) {
        const ashlar_outcome start = ashlari_mover_push_out(mover, push);
        if (start != ASHLAR_OUTCOME_MISS) return start;
        if (mover->state.flags & ASHLAR_MOVED_OUT_OF_SOLID) ashlari_near_gather(mover);
    }
    /* From here on it crosses no surface. */
    mover->query->is_above_ground = true;
    const bool finished = ashlari_mover_travel(mover);
    ashlari_mover_settle(mover);
    if (!finished) return ASHLAR_OUTCOME_UNFINISHED;
    if (mover->state.flags & ASHLAR_MOVED_INTO_UNKNOWN) return ASHLAR_OUTCOME_UNKNOWN;
    return mover->state.met_solid ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS;
}

static void measure_liquid(ashlari_mover *mover, ashlar_move_result *result) {
    const double half_height = mover->half_size[mover->up];
    const ashlar_ray_options options = {.struct_size = sizeof options,
                                        .ends = ASHLAR_ENDS_OPEN_OPEN,
                                        .layers = ASHLAR_LAYER_LIQUID,
                                        .ignored = mover->options.ignored,
                                        .ignored_count = mover->options.ignored_count,
                                        .flags = ASHLAR_RAY_PASS_UNKNOWN};
    ashlar_ray head_to_feet = {.end = 2 * half_height};
    ashlari_mover_position(mover, head_to_feet.origin);
    head_to_feet.origin[mover->up] += half_height;
    head_to_feet.direction[mover->up] = -1;
    ashlar_ray_hit hit;
    if (ashlar_snapshot_cast_ray(mover->query->snapshot, &head_to_feet, &options, &hit) !=
        ASHLAR_OK)
        mover->query_failed = true;
    const double depth = head_to_feet.end - hit.t;
    if (hit.outcome != ASHLAR_OUTCOME_HIT || depth < mover->slop) return;
    result->liquid_depth = depth;
    result->liquid = hit.material;
}

/* One body's arguments. They are copied, since they may be in the result that the move overwrites.
 */
typedef struct request {
    double start[3];
    double motion[3];
    ashlar_footing footing;
} request;

typedef struct attempt {
    ashlari_mover *mover;
    const request *asked;
    ashlar_move_result *result;
} attempt;

/* The part of a move that makes shape queries. */
static bool move_body(ashlari_shape_query *query, void *user) {
    (void)query;
    ashlari_mover *mover = ((attempt *)user)->mover;
    const request *asked = ((attempt *)user)->asked;
    ashlar_move_result *result = ((attempt *)user)->result;
    if (!begin(mover, asked->start, asked->motion)) return false;
    if (mover->options.footing) {
        if (!ashlari_footing_is_valid(&asked->footing)) return false;
        if (asked->footing.overlay)
            ashlari_mover_ride(mover, &asked->footing, result->push, result->carry);
    }
    result->outcome = run(mover, result->push);
    if (result->outcome == ASHLAR_OUTCOME_OVERLAP) {
        /* Crushed by its ground, or walled in: it stays where it was. */
        const bool provisional = mover->provisional;
        begin(mover, asked->start, asked->motion);
        mover->provisional = provisional;
        for (int axis = 0; axis < 3; axis++) result->push[axis] = result->carry[axis] = 0;
    }
    return true;
}

/* `result` is all zero at first. The ray for liquids has a terrain reader of its own, so it waits
 * until that of the move is off the stack. */
static bool move_one(ashlari_mover *mover, const request *asked, ashlar_move_result *result) {
    if (!ashlari_shape_query_run(mover->query, move_body, &(attempt){mover, asked, result}))
        return false;
    if (!mover->query_failed && !ashlari_near_is_dry(mover)) measure_liquid(mover, result);

    const ashlari_mover_state *state = &mover->state;
    ashlari_mover_position(mover, result->position);
    result->flags = state->flags | (mover->provisional ? ASHLAR_MOVED_PROVISIONAL : 0);
    result->step = state->step;
    if (ashlari_mover_is_grounded(mover)) {
        result->ground = state->ground;
        if (state->ground.overlay)
            result->footing = ashlari_footing_on(mover, state->ground.overlay);
    }
    ASHLARI_ASSERT(state->contact_count <= ASHLAR_MAX_MOVE_CONTACTS);
    result->contact_count = state->contact_count;
    for (uint32_t i = 0; i < state->contact_count; i++) result->contacts[i] = state->contacts[i];
    if (mover->trace) mover->trace->count = state->trace_count;
    return !mover->query_failed;
}

typedef struct batch {
    ashlari_mover mover;
    const double *starts;
    const double *motions;
    size_t count;
    uint32_t result_size;
    char *results;
} batch;

static void *clear_result(const batch *all, size_t index) {
    void *theirs = all->results + index * all->result_size;
    memset(theirs, 0, all->result_size);
    memcpy(theirs, &all->result_size, sizeof all->result_size);
    return theirs;
}

/* For a caller whose results are of another version. */
static ASHLARI_NOINLINE bool move_and_convert(ashlari_mover *mover, const request *asked,
                                              void *theirs) {
    ashlar_move_result result = {0};
    if (!move_one(mover, asked, &result)) return false;
    ashlari_write_sized(theirs, &result, sizeof result);
    return true;
}

static bool move_each(batch *all) {
    ashlari_mover *mover = &all->mover;
    bool all_valid = true;
    for (size_t i = 0; i < all->count; i++) {
        request asked;
        for (size_t axis = 0; axis < 3; axis++) {
            asked.start[axis] = all->starts[3 * i + axis];
            asked.motion[axis] = all->motions[3 * i + axis];
        }
        if (mover->options.footing) asked.footing = mover->options.footing[i];
        void *theirs = clear_result(all, i);
        if (all->result_size == sizeof(ashlar_move_result)
                ? move_one(mover, &asked, theirs)
                : move_and_convert(mover, &asked, theirs))
            continue;
        clear_result(all, i);
        all_valid = false;
    }
    return all_valid;
}

static ashlar_status move_all(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                              const double *starts, const double *motions, size_t count,
                              const ashlar_move_options *options, ashlari_move_trace *trace,
                              ashlar_move_result *out_results) {
    if (count > 0 && !ASHLARI_CAN_WRITE_SIZED(ashlar_move_result, out_results))
        return ASHLAR_ERROR_ARGUMENT;
    ashlari_shape_query query;
    ashlari_near near;
    batch all;
    all.starts = starts;
    all.motions = motions;
    all.count = count;
    all.result_size = count > 0 ? out_results->struct_size : 0;
    all.results = (char *)out_results;
    if (!prepare(&all.mover, &query, snapshot, shape, options) ||
        (count > 0 && (!starts || !motions))) {
        for (size_t i = 0; i < count; i++) clear_result(&all, i);
        return ASHLAR_ERROR_ARGUMENT;
    }
    all.mover.trace = trace;
    all.mover.near = &near;
    return move_each(&all) ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlari_move(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                           const double start[3], const double motion[3],
                           const ashlar_move_options *options, ashlari_move_trace *trace,
                           ashlar_move_result *out_result) {
    return move_all(snapshot, shape, start, motion, 1, options, trace, out_result);
}

ashlar_status ashlar_snapshot_move(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                   const double start[3], const double motion[3],
                                   const ashlar_move_options *options,
                                   ashlar_move_result *out_result) {
    return move_all(snapshot, shape, start, motion, 1, options, NULL, out_result);
}

ashlar_status ashlar_snapshot_move_batch(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                         const double *starts, const double *motions, size_t count,
                                         const ashlar_move_options *options,
                                         ashlar_move_result *out_results) {
    return move_all(snapshot, shape, starts, motions, count, options, NULL, out_results);
}
