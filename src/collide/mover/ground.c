/* The ground is found by sweeping down. So it is what would stop a fall, and not an edge that the
 * body merely touches. */
#include "collide/mover/ground.h"

#include "collide/mover/cast.h"
#include "collide/mover/slide.h"

#include <math.h>

enum { MAX_DROP_ITERATIONS = 64 };

/* A body this far from a surface still rests on it. */
static double resting_distance(const ashlari_mover *mover) {
    return ASHLARI_RESTING_SLOPS * mover->slop;
}

double ashlari_mover_height_slack(const ashlari_mover *mover) {
    return mover->slop + mover->cell_size / ASHLARI_SLACK_PARTS;
}

static bool stand_on(ashlari_mover *mover, const ashlar_touch *ground, bool hanging) {
    ASHLARI_ASSERT(ground->material != ASHLAR_UNKNOWN);
    mover->state.flags |= ASHLAR_MOVED_GROUNDED;
    mover->state.met_solid = true;
    mover->state.hanging = hanging;
    mover->state.ground = *ground;
    return true;
}

/* For a body on a steep edge: whether it also touches ground, or is wedged so that it cannot slide
 * off. It could never leave a wedge unless that counted as ground. */
static bool find_firm_hold(const ashlari_mover *mover, const ashlari_slide *fall,
                           ashlar_touch *out_hold) {
    const ashlar_touch *flattest = NULL;
    bool on_unknown = false;
    for (int i = 0; i < fall->planes.count; i++) {
        const ashlar_touch *touch = &fall->blockers[i];
        if (touch->material == ASHLAR_UNKNOWN) {
            on_unknown = true;
        } else if (!flattest || touch->normal[mover->up] > flattest->normal[mover->up]) {
            flattest = touch;
        }
    }
    if (!flattest) return false;
    *out_hold = *flattest;
    return ashlari_mover_is_ground(mover, flattest) || (fall->stopped && !on_unknown);
}

/* A slow capsule is part of the way over a step's edge for many moves, and nothing but its motion
 * tells that it is climbing: the motion that is left by any wall which the edge leans it on. */
static bool is_climbing(const ashlari_mover *mover, const ashlari_slide *fall,
                        const ashlar_touch *edge) {
    double heading[3] = {mover->motion[0], mover->motion[1], mover->motion[2]};
    for (int i = 0; i < fall->planes.count; i++) {
        const double *normal = fall->planes.normals[i];
        if (normal[mover->up] <= 0) ashlari_clip_horizontal(normal, mover->up, heading);
    }
    double wall[3];
    return mover->options.step_height > 0 && edge->normal[mover->up] > 0 &&
           ashlari_normal_flatten(edge->normal, mover->up, wall) &&
           ashlari_mover_dot(heading, wall) < 0;
}

bool ashlari_mover_find_ground(ashlari_mover *mover, bool may_hang) {
    mover->state.flags &= ~(uint32_t)ASHLAR_MOVED_GROUNDED;
    mover->state.hanging = false;

    /* Long enough to sink deeper than a touch into the steepest edge. */
    const double max_length = fmax(mover->radius, mover->cell_size * ASHLARI_MIN_GROUND_SWEEP);
    double down[3] = {0};
    down[mover->up] = -max_length;
    ashlar_sweep_hit hit;
    ashlari_mover_cast(mover, down, &hit);
    if (hit.outcome != ASHLAR_OUTCOME_HIT) return false;
    if (hit.t * max_length * hit.touch.normal[mover->up] > resting_distance(mover)) return false;

    if (ashlari_mover_is_ground(mover, &hit.touch)) {
        /* To hover at all would bar a doorway of just the body's height. */
        if (mover->motion[mover->up] <= 0) ashlari_mover_shift(mover, down, hit.t);
        return stand_on(mover, &hit.touch, false);
    }
    const ashlari_mover_state before = mover->state;
    ashlari_slide fall;
    ashlari_slide_begin(&fall, down, 1, INFINITY, false);
    ashlari_slide_run(mover, &fall);
    mover->state = before;
    ashlar_touch hold;
    if (find_firm_hold(mover, &fall, &hold)) return stand_on(mover, &hold, false);
    return may_hang && is_climbing(mover, &fall, &hit.touch) && stand_on(mover, &hit.touch, true);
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
