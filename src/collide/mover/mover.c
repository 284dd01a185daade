/* The public moves: checks arguments, runs the mover and fills in results. */
#include "collide/mover/mover.h"

#include "base/sized.h"
#include "collide/mover/recover.h"
#include "collide/mover/travel.h"
#include "grid/snapshot/root.h"

#include <math.h>
#include <string.h>

/* The sweeps check the rest of a shape. */
static bool read_shape(ashlari_mover *mover, const ashlar_shape *shape) {
    mover->shape = shape;
    mover->radius = shape->radius;
    mover->half_height =
        shape->half_extents[mover->up] + fabs(shape->half_axis[mover->up]) + shape->radius;
    for (int axis = 0; axis < 3; axis++) {
        if (shape->rotation[axis] != 0) return false;
        if (axis != mover->up && shape->half_axis[axis] != 0) return false;
    }
    return shape->kind == ASHLAR_SHAPE_BOX || shape->kind == ASHLAR_SHAPE_SPHERE ||
           shape->kind == ASHLAR_SHAPE_CAPSULE;
}

/* False for NaN too. */
static bool is_within(double value, double min, double max) {
    return value >= min && value <= max;
}

static bool read_options(ashlari_mover *mover, const ashlar_move_options *given) {
    ashlar_move_options *options = &mover->options;
    const uint32_t known_flags = ASHLAR_MOVE_PASS_UNKNOWN | ASHLAR_MOVE_STAY_ON_LEDGE;
    const double longest = ASHLAR_MAX_SHAPE_REACH * mover->cell_size;
    if (!ASHLARI_READ_SIZED(ashlar_move_options, options, given) || options->reserved != 0 ||
        (options->flags & ~known_flags) || !ashlari_layers_are_valid(options->layers) ||
        (!options->ignored && options->ignored_count > 0) ||
        !is_within(options->step_height, 0, longest) ||
        !is_within(options->snap_distance, 0, longest) ||
        !is_within(options->push_distance, 0, longest) || !is_within(options->slope_cosine, 0, 1)) {
        return false;
    }
    if (options->slope_cosine == 0) options->slope_cosine = ASHLARI_COS_45;
    if (options->push_distance == 0) {
        double half_width = mover->half_height;
        for (int axis = 0; axis < 3; axis++)
            half_width = fmax(half_width, mover->shape->half_extents[axis]);
        options->push_distance = fmin(2 * (half_width + mover->cell_size), longest);
    }
    return true;
}

/* Every query for solids that a move makes has these options. */
static ashlar_sweep_options sweep_options_for(const ashlar_move_options *options) {
    return (ashlar_sweep_options){
        .struct_size = sizeof(ashlar_sweep_options),
        .layers = options->layers,
        .flags = options->flags & ASHLAR_MOVE_PASS_UNKNOWN ? ASHLAR_SWEEP_PASS_UNKNOWN : 0,
        .ignored = options->ignored,
        .ignored_count = options->ignored_count};
}

/* Fills what is the same for all moves of a batch. */
static bool prepare(ashlari_mover *mover, const ashlar_snapshot *snapshot,
                    const ashlar_shape *shape, const ashlar_move_options *options) {
    if (!snapshot || !shape) return false;
    const double cell_size = snapshot->settings.cell_size;
    *mover = (ashlari_mover){.snapshot = snapshot,
                             .up = snapshot->settings.up == ASHLAR_UP_Z ? 2 : 1,
                             .cell_size = cell_size,
                             .slop = ASHLARI_SLOP * cell_size};
    if (!read_shape(mover, shape) || !read_options(mover, options)) return false;
    mover->sweep = sweep_options_for(&mover->options);
    return true;
}

static bool begin(ashlari_mover *mover, const double start[3], const double motion[3]) {
    const double limit = ASHLAR_CELL_LIMIT * mover->cell_size;
    for (int axis = 0; axis < 3; axis++) {
        if (!is_within(start[axis], -limit, limit) ||
            !is_within(start[axis] + motion[axis], -limit, limit)) {
            return false;
        }
        mover->origin[axis] = start[axis];
        mover->motion[axis] = fabs(motion[axis]) < ASHLARI_MIN_MOVER_MOTION ? 0 : motion[axis];
    }
    mover->query_failed = mover->provisional = false;
    mover->state = (ashlari_mover_state){0};
    return true;
}

static ashlar_outcome run(ashlari_mover *mover, double out_push[3]) {
    ASHLARI_ASSERT(!mover->query_failed && mover->state.contact_count == 0);
    const ashlar_outcome start = ashlari_mover_push_out(mover, out_push);
    if (start != ASHLAR_OUTCOME_MISS) return start;
    const bool finished = ashlari_mover_travel(mover);
    ashlari_mover_settle(mover);
    if (!finished) return ASHLAR_OUTCOME_UNFINISHED;
    if (mover->state.flags & ASHLAR_MOVED_INTO_UNKNOWN) return ASHLAR_OUTCOME_UNKNOWN;
    return mover->state.met_solid ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS;
}

static void measure_liquid(ashlari_mover *mover, ashlar_move_result *result) {
    ASHLARI_ASSERT(mover->half_height > 0);
    const ashlar_ray_options options = {.struct_size = sizeof options,
                                        .ends = ASHLAR_ENDS_OPEN_OPEN,
                                        .layers = ASHLAR_LAYER_LIQUID,
                                        .ignored = mover->options.ignored,
                                        .ignored_count = mover->options.ignored_count,
                                        .flags = ASHLAR_RAY_PASS_UNKNOWN};
    ashlar_ray head_to_feet = {.end = 2 * mover->half_height};
    ashlari_mover_position(mover, head_to_feet.origin);
    head_to_feet.origin[mover->up] += mover->half_height;
    head_to_feet.direction[mover->up] = -1;
    ashlar_ray_hit hit;
    if (ashlar_snapshot_cast_ray(mover->snapshot, &head_to_feet, &options, &hit) != ASHLAR_OK)
        mover->query_failed = true;
    const double depth = head_to_feet.end - hit.t;
    if (hit.outcome != ASHLAR_OUTCOME_HIT || depth < mover->slop) return;
    result->liquid_depth = depth;
    result->liquid = hit.material;
}

static bool move_one(ashlari_mover *mover, const double start[3], const double motion[3],
                     ashlar_move_result *result) {
    if (!begin(mover, start, motion)) return false;
    result->outcome = run(mover, result->push);
    if (!mover->query_failed) measure_liquid(mover, result);

    const ashlari_mover_state *state = &mover->state;
    ashlari_mover_position(mover, result->position);
    result->flags = state->flags | (mover->provisional ? ASHLAR_MOVED_PROVISIONAL : 0);
    result->step = state->step;
    if (ashlari_mover_is_grounded(mover)) result->ground = state->ground;
    ASHLARI_ASSERT(state->contact_count <= ASHLAR_MAX_MOVE_CONTACTS);
    result->contact_count = state->contact_count;
    memcpy(result->contacts, state->contacts, state->contact_count * sizeof(ashlar_touch));
    if (mover->trace) mover->trace->count = state->trace_count;
    return !mover->query_failed;
}

static ashlar_status move_all(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                              const double *starts, const double *motions, size_t count,
                              const ashlar_move_options *options, ashlari_move_trace *trace,
                              ashlar_move_result *out_results) {
    if (count > 0 && !ASHLARI_CAN_WRITE_SIZED(ashlar_move_result, out_results))
        return ASHLAR_ERROR_ARGUMENT;
    const uint32_t size = count > 0 ? out_results->struct_size : 0;
    ashlari_mover mover;
    const bool ready =
        prepare(&mover, snapshot, shape, options) && (count == 0 || (starts && motions));
    mover.trace = trace;
    bool all_valid = ready;
    for (size_t i = 0; i < count; i++) {
        ashlar_move_result result = {0};
        if (!ready || !move_one(&mover, starts + 3 * i, motions + 3 * i, &result)) {
            result = (ashlar_move_result){0};
            all_valid = false;
        }
        void *theirs = (char *)out_results + i * size;
        memcpy(theirs, &size, sizeof size);
        ashlari_write_sized(theirs, &result, sizeof result);
    }
    return all_valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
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
