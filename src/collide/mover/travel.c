/* Repeats slides until a move's time is used up: walking in short strides while there is ground,
 * and flying while there is none. */
#include "collide/mover/travel.h"

#include "collide/mover/ground.h"
#include "collide/mover/slide.h"
#include "collide/mover/step.h"

#include <math.h>

/* Strides grow longer than ASHLARI_STRIDE if a move would need more than this many. */
enum { MAX_STRIDES = 1024, MAX_ITERATIONS = 4 * MAX_STRIDES };

/* This many slides in a row that are shorter than ASHLARI_SHORT_SLIDE end the move. */
enum { MAX_SHORT_ITERATIONS = 64 };

static double stride_length(const ashlari_mover *mover) {
    return fmax(ASHLARI_STRIDE * mover->cell_size, mover->min_slide_length);
}

static double ground_height(const ashlari_mover *mover) {
    return mover->state.ground.point[mover->up];
}

/* Goes down to ground that is within `depth` of `floor`, or stays. It is the heights of the grounds
 * that count, since a round foot on an edge hangs below it. */
static bool snap_down(ashlari_mover *mover, double floor, double depth, bool may_hang) {
    const ashlari_mover_state before = mover->state;
    const double deepest = depth + ashlari_mover_height_slack(mover);
    if (ashlari_mover_drop(mover, deepest + mover->radius, may_hang) &&
        ground_height(mover) >= floor - deepest) {
        /* The edge that it came round stopped nothing that the caller asked for. */
        ashlari_mover_state after = before;
        for (int axis = 0; axis < 3; axis++) after.offset[axis] = mover->state.offset[axis];
        after.trace_count = mover->state.trace_count;
        after.flags |= ASHLAR_MOVED_GROUNDED;
        after.hanging = mover->state.hanging;
        after.ground = mover->state.ground;
        mover->state = after;
        return true;
    }
    mover->state = before;
    return false;
}

/* One horizontal slide from the ground, and back to the ground if that is near. Returns the time
 * that it took. */
static double try_stride(ashlari_mover *mover, const double velocity[3], double time,
                         bool may_step) {
    ASHLARI_ASSERT(velocity[mover->up] == 0);
    const double floor = ground_height(mover);
    ashlari_slide slide;
    ashlari_slide_begin(&slide, velocity, time, stride_length(mover), true);
    ashlar_touch blocker;
    while (ashlari_slide_next_blocker(mover, &slide, &blocker)) {
        if (may_step && ashlari_mover_step_up(mover, &slide, &blocker, floor)) break;
        ashlari_slide_deflect(mover, &slide, &blocker);
    }
    const ashlar_move_options *options = &mover->options;
    const bool snaps = options->snap_distance > 0 || (options->flags & ASHLAR_MOVE_STAY_ON_LEDGE);
    if (!ashlari_mover_find_ground(mover, true) && snaps)
        snap_down(mover, floor, options->snap_distance, true);
    return slide.time_taken;
}

/* The same, over a step if need be. If an edge then sheds the body behind where it began, it tries
 * without the step, and else stays: it would only go round and round. */
static double stride(ashlari_mover *mover, const double velocity[3], double time) {
    const ashlari_mover_state from = mover->state;
    const double slack = mover->slop * sqrt(ashlari_mover_dot(velocity, velocity));
    for (int tries = 0; tries < 2; tries++) {
        const double taken = try_stride(mover, velocity, time, tries == 0);
        if (ashlari_mover_progress_since(mover, &from, velocity) >= -slack) return taken;
        mover->state = from;
    }
    if (!ashlari_mover_is_ground(mover, &from.ground))
        ashlari_mover_add_contact(mover, &from.ground);
    return time;
}

/* Whether the body could stop here without a fall. One that hangs on an edge would slide off. */
static bool is_safe(ashlari_mover *mover) {
    if (!mover->state.hanging) return ashlari_mover_is_grounded(mover);
    const ashlari_mover_state hanging = mover->state;
    const double depth = fmax(mover->options.step_height, mover->options.snap_distance);
    const bool has_floor = snap_down(mover, ground_height(mover), depth, false);
    mover->state = hanging;
    return has_floor;
}

/* Takes the longest safe stride along one axis, by halving. */
static void edge_forward(ashlari_mover *mover, int axis, double time) {
    ASHLARI_ASSERT(axis != mover->up);
    double velocity[3] = {0};
    velocity[axis] = mover->motion[axis];
    const ashlari_mover_state from = mover->state;
    double safe = 0, unsafe = time, tried = time;
    do {
        stride(mover, velocity, tried);
        if (is_safe(mover)) {
            if (tried == time) return;
            safe = tried;
        } else {
            unsafe = tried;
        }
        mover->state = from;
        tried = (safe + unsafe) / 2;
    } while ((unsafe - safe) * fabs(velocity[axis]) > ASHLARI_LEDGE_PRECISION * mover->cell_size);
    if (safe > 0) stride(mover, velocity, safe);
}

/* Ledges run along the axes, so to try each axis alone is to slide along them. */
static double stride_on_ledge(ashlari_mover *mover, const double velocity[3], double time) {
    const ashlari_mover_state from = mover->state;
    const double taken = stride(mover, velocity, time);
    if (is_safe(mover) || (from.hanging && mover->state.hanging)) return taken;

    mover->state = from;
    mover->state.flags |= ASHLAR_MOVED_TO_LEDGE;
    const double fraction =
        fmin(time, stride_length(mover) / sqrt(ashlari_mover_dot(velocity, velocity)));
    for (int axis = 0; axis < 3; axis++) {
        if (velocity[axis] != 0) edge_forward(mover, axis, fraction);
    }
    return ashlari_mover_distance_from(mover, from.offset) > mover->slop ? fraction : time;
}

static double walk(ashlari_mover *mover, double time) {
    ASHLARI_ASSERT(time > 0 && ashlari_mover_is_grounded(mover));
    double horizontal[3] = {mover->motion[0], mover->motion[1], mover->motion[2]};
    horizontal[mover->up] = 0;
    if (ashlari_mover_dot(horizontal, horizontal) == 0) return time;

    const bool careful = mover->options.flags & ASHLAR_MOVE_STAY_ON_LEDGE;
    const double taken =
        careful ? stride_on_ledge(mover, horizontal, time) : stride(mover, horizontal, time);
    if (!ashlari_mover_is_grounded(mover))
        ashlari_mover_drop(mover, -mover->motion[mover->up] * taken, true);
    return taken;
}

static double fly(ashlari_mover *mover, double time) {
    ASHLARI_ASSERT(time > 0 && !ashlari_mover_is_grounded(mover));
    ashlari_slide slide;
    ashlari_slide_begin(&slide, mover->motion, time, INFINITY, false);
    ashlari_slide_run(mover, &slide);
    return slide.time_taken;
}

bool ashlari_mover_travel(ashlari_mover *mover) {
    mover->min_slide_length = sqrt(ashlari_mover_dot(mover->motion, mover->motion)) / MAX_STRIDES;
    const bool rising = mover->motion[mover->up] > 0;
    if (!rising) ashlari_mover_find_ground(mover, true);
    double time = 1;
    int short_iterations = 0;
    for (int iterations = 0; iterations < MAX_ITERATIONS && time > 0 && !mover->query_failed;
         iterations++) {
        const double from[3] = {mover->state.offset[0], mover->state.offset[1],
                                mover->state.offset[2]};
        if (ashlari_mover_is_grounded(mover)) {
            time -= walk(mover, time);
        } else {
            time -= fly(mover, time);
            if (!rising) ashlari_mover_find_ground(mover, true);
        }
        const bool is_short =
            ashlari_mover_distance_from(mover, from) < ASHLARI_SHORT_SLIDE * mover->cell_size;
        short_iterations = is_short ? short_iterations + 1 : 0;
        if (short_iterations == MAX_SHORT_ITERATIONS) time = 0;
    }
    if (rising) ashlari_mover_find_ground(mover, false);
    return time <= 0;
}
