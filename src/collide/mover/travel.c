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
    return ashlari_fmax(ASHLARI_STRIDE * mover->cell_size, mover->min_slide_length);
}

/* A slide changes ramps no more often than this on one spot. Each is steeper than the last, but a
 * turn along a wall starts them anew. */
enum { MAX_RAMPS = 8 };

/* One horizontal slide from the ground, and back to the ground if that is near. `out_time` is the
 * time that it took. False if it has climbed onto something that does not hold it. */
static bool try_stride(ashlari_mover *mover, const double velocity[3], double time, bool may_climb,
                       double *out_time) {
    ASHLARI_ASSERT(velocity[mover->up] == 0);
    const ashlari_stride_start from = ashlari_mover_stride_start(mover);
    ashlari_slide slide;
    ashlari_slide_begin(&slide, velocity, time, stride_length(mover), true);
    if (may_climb) ashlari_slide_take_ramp(mover, &slide, &mover->state.ground, true);
    ashlar_touch blocker;
    for (int ramps = 0; ashlari_slide_next_blocker(mover, &slide, &blocker);) {
        if (may_climb && ramps++ < MAX_RAMPS &&
            ashlari_slide_take_ramp(mover, &slide, &blocker,
                                    !ashlari_mover_is_walkable(mover, &mover->state.ground)))
            continue;
        if (may_climb && ashlari_mover_step_up(mover, &slide, &blocker, from.floor)) break;
        ashlari_slide_deflect(mover, &slide, &blocker);
    }
    *out_time = slide.time_taken;
    return ashlari_mover_follow_ground(mover, &from);
}

/* The same, over a step or up a slope if need be. If that leads to no hold, or an edge sheds the
 * body behind where it began, it tries without climbing, and else stays: it would only go round and
 * round. */
static double stride_forward(ashlari_mover *mover, const ashlari_mover_state *from,
                             const double velocity[3], double time) {
    const double slack = mover->slop * sqrt(ashlari_mover_dot(velocity, velocity));
    for (int tries = 0; tries < 2; tries++) {
        double taken;
        if (try_stride(mover, velocity, time, tries == 0, &taken) &&
            ashlari_mover_progress_since(mover, from, velocity) >= -slack)
            return taken;
        ashlari_mover_restore(mover, from);
    }
    if (!ashlari_mover_is_walkable(mover, &from->ground))
        ashlari_mover_add_contact(mover, &from->ground);
    return time;
}

/* The same, but shorter if it would lose the ground: it may have passed over a narrow tread. */
static double stride(ashlari_mover *mover, const double velocity[3], double time) {
    ashlari_mover_state from;
    ashlari_mover_save(mover, &from);
    const double shortest =
        ashlari_fmax(ASHLARI_MIN_STRIDE * mover->cell_size, mover->min_slide_length);
    for (;;) {
        time = stride_forward(mover, &from, velocity, time);
        if (ashlari_mover_is_grounded(mover) || mover->options.snap_distance == 0 ||
            time * sqrt(ashlari_mover_dot(velocity, velocity)) <= shortest)
            return time;
        ashlari_mover_restore(mover, &from);
        time /= 2;
    }
}

/* Takes the longest safe stride along one axis, by halving. */
static void edge_forward(ashlari_mover *mover, int axis, double time) {
    ASHLARI_ASSERT(axis != mover->up);
    double velocity[3] = {0};
    velocity[axis] = mover->motion[axis];
    ashlari_mover_state from;
    ashlari_mover_save(mover, &from);
    double safe = 0, unsafe = time, tried = time;
    do {
        stride_forward(mover, &from, velocity, tried);
        if (ashlari_mover_is_grounded(mover)) {
            if (tried == time) return;
            safe = tried;
        } else {
            unsafe = tried;
        }
        ashlari_mover_restore(mover, &from);
        tried = (safe + unsafe) / 2;
    } while ((unsafe - safe) * fabs(velocity[axis]) > ASHLARI_LEDGE_PRECISION * mover->cell_size);
    if (safe > 0) stride_forward(mover, &from, velocity, safe);
}

/* Ledges run along the axes, so to try each axis alone is to slide along them. */
static double stride_on_ledge(ashlari_mover *mover, const double velocity[3], double time) {
    ashlari_mover_state from;
    ashlari_mover_save(mover, &from);
    const double taken = stride(mover, velocity, time);
    if (ashlari_mover_is_grounded(mover)) return taken;

    ashlari_mover_restore(mover, &from);
    mover->state.flags |= ASHLAR_MOVED_TO_LEDGE;
    const double fraction =
        ashlari_fmin(time, stride_length(mover) / sqrt(ashlari_mover_dot(velocity, velocity)));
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
