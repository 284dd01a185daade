/* The ground is found by sweeping down. So it is what would stop a fall, and not an edge that the
 * body merely touches. */
#include "collide/mover/ground.h"

#include "collide/mover/cast.h"
#include "collide/mover/slide.h"
#include "collide/mover/slope.h"

#include <math.h>
#include <string.h>

enum { MAX_DROP_ITERATIONS = 64 };

ashlari_stride_start ashlari_mover_stride_start(const ashlari_mover *mover) {
    ASHLARI_ASSERT(ashlari_mover_is_grounded(mover));
    const ashlari_mover_state *state = &mover->state;
    return (ashlari_stride_start){{state->offset[0], state->offset[1], state->offset[2]},
                                  state->ground.point[mover->up],
                                  ashlari_touch_is_terrain(&state->ground)};
}

static bool stand_on(ashlari_mover *mover, const ashlar_touch *ground) {
    ASHLARI_ASSERT(ground->material != ASHLAR_UNKNOWN);
    mover->state.flags |= ASHLAR_MOVED_GROUNDED;
    mover->state.met_solid = true;
    mover->state.ground = *ground;
    return true;
}

/* What a sweep down has met. */
typedef struct landing {
    ashlar_touch touch;
    double gap;   /* How far below the body. */
    bool resting; /* The gap is too small to count. */
} landing;

static bool look_down(ashlari_mover *mover, double depth, landing *out) {
    if (!ashlari_mover_look_down(mover, depth, &out->gap, &out->touch)) return false;
    out->resting = out->gap * out->touch.normal[mover->up] <= ASHLARI_RESTING_SLOPS * mover->slop;
    return true;
}

/* To hover at all would bar a doorway of just the body's height. */
static void close_gap(ashlari_mover *mover, double gap) {
    double down[3] = {0};
    down[mover->up] = -gap;
    if (gap > mover->rounding) ashlari_mover_shift(mover, down, 1);
}

/* For a body on something steep: whether it also touches ground, or is wedged so that it cannot
 * slide off. It could never leave a wedge unless that counted as ground. */
static bool find_firm_hold(ashlari_mover *mover, ashlar_touch *out_hold) {
    ashlari_mover_state before;
    ashlari_mover_save(mover, &before);
    double down[3] = {0};
    down[mover->up] = -ashlari_fmax(mover->radius, ASHLARI_MIN_GROUND_SWEEP * mover->cell_size);
    ashlari_slide fall;
    ashlari_slide_begin(&fall, down, 1, INFINITY, false);
    ashlari_slide_run(mover, &fall);
    ashlari_mover_restore(mover, &before);

    const ashlar_touch *flattest = NULL;
    bool on_unknown = false;
    for (int i = 0; i < fall.planes.count; i++) {
        const ashlar_touch *touch = &fall.blockers[i];
        if (touch->material == ASHLAR_UNKNOWN) {
            on_unknown = true;
        } else if (!flattest || touch->normal[mover->up] > flattest->normal[mover->up]) {
            flattest = touch;
        }
    }
    if (!flattest) return false;
    *out_hold = *flattest;
    return ashlari_mover_is_walkable(mover, flattest) || (fall.stopped && !on_unknown);
}

/* Where a round body would come to stand if it slid off an edge, if that is within `depth` of the
 * edge. It finds what no probe at the riser does: a floor across a gap, or a wedge in one. */
static bool find_landing(ashlari_mover *mover, const ashlar_touch *edge, double depth,
                         double *out_height) {
    if (mover->radius == 0 || ashlari_touch_is_terrain(edge)) return false;
    ashlari_mover_state before;
    ashlari_mover_save(mover, &before);
    const double lowest = edge->point[mover->up] - depth - ashlari_mover_height_slack(mover);
    const bool lands =
        ashlari_mover_drop(mover, ashlari_mover_feet(mover) + mover->radius - lowest, false);
    *out_height = mover->state.ground.point[mover->up];
    ashlari_mover_restore(mover, &before);
    return lands && *out_height >= lowest;
}

/* Whether a steep contact is with a step, which holds a body as its tread would hold a box. A slow
 * capsule is part of the way over an edge for many moves, going up or down. A drop that is too high
 * to climb but can be snapped down holds only a body that is on its way down. */
static bool is_on_step(ashlari_mover *mover, const ashlar_touch *touch) {
    const int up = mover->up;
    const double outward =
        mover->motion[0] * touch->normal[0] + mover->motion[3 - up] * touch->normal[3 - up];
    /* A triangle does not tell where its riser ends, so it could be anywhere on a long slope. */
    const bool descends = outward > 0 && !ashlari_touch_is_terrain(touch);
    const double depth =
        ashlari_fmax(mover->options.step_height, descends ? mover->options.snap_distance : 0);
    double foot;
    if (depth == 0 || touch->normal[up] <= 0 ||
        !(ashlari_mover_find_foot(mover, touch, depth, &foot) ||
          find_landing(mover, touch, depth, &foot)))
        return false;
    const double highest = foot + mover->options.step_height + ashlari_mover_height_slack(mover);
    if (touch->point[up] > highest) return descends;
    return !ashlari_mover_starts_steep_slope(mover, touch, foot);
}

/* Stands the body on what it rests on, if that holds it. */
static bool rest_on(ashlari_mover *mover, const ashlar_touch *touch, bool may_hang) {
    double slope[3];
    const bool holds = ashlari_mover_is_walkable(mover, touch)
                           ? !ashlari_mover_sheds_body(mover, touch, slope)
                           : may_hang && is_on_step(mover, touch);
    ashlar_touch other;
    return holds ? stand_on(mover, touch)
                 : find_firm_hold(mover, &other) && stand_on(mover, &other);
}

bool ashlari_mover_find_ground(ashlari_mover *mover, bool may_hang) {
    mover->state.flags &= ~(uint32_t)ASHLAR_MOVED_GROUNDED;
    landing below;
    if (!look_down(mover, ASHLARI_MIN_GROUND_SWEEP * mover->cell_size, &below) || !below.resting)
        return false;
    if (mover->motion[mover->up] <= 0 && ashlari_mover_is_walkable(mover, &below.touch))
        close_gap(mover, below.gap);
    return rest_on(mover, &below.touch, may_hang);
}

bool ashlari_mover_drop(ashlari_mover *mover, double depth, bool may_hang) {
    const double bottom = mover->state.offset[mover->up] - depth;
    for (int iterations = 0; iterations < MAX_DROP_ITERATIONS && depth > 0; iterations++) {
        double down[3] = {0};
        down[mover->up] = -depth;
        ashlari_slide fall;
        ashlari_slide_begin(&fall, down, 1, INFINITY, false);
        ashlari_slide_run(mover, &fall);
        if (ashlari_mover_find_ground(mover, may_hang)) return true;
        depth = mover->state.offset[mover->up] - bottom;
        if (fall.stopped || depth <= mover->slop) break;
    }
    return false;
}

/* How far a stride has taken the body horizontally. */
static double run_since(const ashlari_mover *mover, const ashlari_stride_start *from) {
    const double x = mover->state.offset[0] - from->offset[0];
    const double z = mover->state.offset[3 - mover->up] - from->offset[3 - mover->up];
    return sqrt(x * x + z * z);
}

/* Whether the body may come down to where it is. Among boxes it is the heights of the grounds that
 * count, since a round foot on an edge hangs below it. But such a foot may never touch a low step
 * between two others, so a descent of `incline`, as on a slope at the limit, will do too. On
 * terrain that needs no snap distance. */
static bool is_within_reach(const ashlari_mover *mover, const ashlari_stride_start *from,
                            const ashlar_touch *ground, double incline) {
    const int up = mover->up;
    const double snap = mover->options.snap_distance;
    const double slack = ashlari_mover_height_slack(mover);
    const double descent = from->offset[up] - mover->state.offset[up];
    if (from->on_terrain || ashlari_touch_is_terrain(ground))
        return descent <= ashlari_fmax(snap, incline) + slack;
    return from->floor - ground->point[up] <= snap + slack ||
           descent <= ashlari_fmin(snap, incline);
}

/* Slides on from something steep, which then has stopped nothing that the caller asked for. */
static bool drop_quietly(ashlari_mover *mover, double depth) {
    ashlari_mover_state quiet;
    ashlari_mover_save(mover, &quiet);
    if (!ashlari_mover_drop(mover, depth, true)) return false;
    memcpy(quiet.offset, mover->state.offset, sizeof quiet.offset);
    quiet.trace_count = mover->state.trace_count;
    const ashlar_touch ground = mover->state.ground;
    ashlari_mover_restore(mover, &quiet);
    return stand_on(mover, &ground);
}

bool ashlari_mover_follow_ground(ashlari_mover *mover, const ashlari_stride_start *from) {
    const int up = mover->up;
    ashlari_mover_state *state = &mover->state;
    state->flags &= ~(uint32_t)ASHLAR_MOVED_GROUNDED;
    const double run = run_since(mover, from);
    const double incline =
        ashlari_fmin(run * mover->max_gradient, ASHLAR_MAX_SHAPE_REACH * mover->cell_size);
    const double shortest = ASHLARI_MIN_GROUND_SWEEP * mover->cell_size;
    const double lifted = ashlari_fmax(state->offset[up] - from->offset[up], 0);
    const double deepest =
        lifted + ashlari_fmax(mover->options.snap_distance + mover->radius, incline) + shortest;
    /* The ground is usually near, and a short sweep stays among the obstacles that were gathered.
     */
    landing below;
    if (!look_down(mover, lifted + ashlari_fmin(incline, run) + shortest, &below) &&
        !look_down(mover, deepest, &below))
        return true;
    const ashlar_touch *touch = &below.touch;
    if (below.resting && ashlari_mover_is_walkable(mover, touch)) close_gap(mover, below.gap);
    if (below.resting && rest_on(mover, touch, true)) return true;

    ashlari_mover_state above;
    ashlari_mover_save(mover, &above);
    if (!below.resting) {
        close_gap(mover, below.gap);
        if (is_within_reach(mover, from, touch, incline) && rest_on(mover, touch, true))
            return true;
    }
    double outward[3];
    for (int axis = 0; axis < 3; axis++)
        outward[axis] = mover->origin[axis] + state->offset[axis] - touch->point[axis];
    const bool climbed =
        state->offset[up] > from->offset[up] + mover->slop &&
        mover->motion[0] * outward[0] + mover->motion[3 - up] * outward[3 - up] < 0;
    if (climbed) return false;
    if (!is_within_reach(mover, from, touch, incline) ||
        !drop_quietly(mover, deepest - below.gap) ||
        !is_within_reach(mover, from, &state->ground, incline))
        ashlari_mover_restore(mover, &above);
    return true;
}
