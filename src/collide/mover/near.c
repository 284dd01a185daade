/* The proofs compare the body's offset with grown boxes, one axis at a time. A round body is judged
 * by its AABB wherever that is enough. */
#include "collide/mover/near.h"

#include "collide/query/contact.h"

#include <math.h>

/* The box that the body is likely to stay in. A slide may turn any way, but a step, a long snap or
 * a probe that leaves the box is rare enough to read the world. False if the move is too long. */
static bool find_reach(const ashlari_mover *mover, ashlari_near_box *out_reach) {
    const int up = mover->up;
    const double *motion = mover->motion;
    const double run = sqrt(motion[0] * motion[0] + motion[3 - up] * motion[3 - up]);
    const double margin = 2 * ASHLARI_MAX_SETTLE_SLOPS * mover->slop;
    const double ramp = mover->query->terrain ? run : 0;
    for (int axis = 0; axis < 3; axis++) {
        out_reach->min[axis] = -run - margin;
        out_reach->max[axis] = run + margin;
    }
    out_reach->min[up] += ashlari_fmin(motion[up], 0) - ASHLARI_MIN_GROUND_SWEEP * mover->cell_size;
    out_reach->max[up] = ashlari_fmax(motion[up], ramp) + margin;
    return run + fabs(motion[up]) <=
           mover->half_size[up] + ASHLARI_MAX_GATHERED_MOTION * mover->cell_size;
}

/* False if an obstacle is not a known box. */
static bool list_boxes(const ashlari_mover *mover, ashlari_near *near) {
    near->count = near->set.count;
    for (uint32_t i = 0; i < near->count; i++) {
        const ashlari_obstacle *obstacle = &near->set.obstacles[i];
        if (ashlari_obstacle_is_unknown(obstacle)) return false;
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const double corner = obstacle->cell[axis];
            const double min = (corner + obstacle->part.min[axis]) * mover->cell_size;
            const double max = (corner + obstacle->part.max[axis]) * mover->cell_size;
            near->boxes[i].min[axis] = min - mover->origin[axis] - mover->half_size[axis];
            near->boxes[i].max[axis] = max - mover->origin[axis] + mover->half_size[axis];
        }
    }
    return true;
}

void ashlari_near_forget(ashlari_mover *mover) {
    mover->query->set = NULL;
    mover->near->is_plain = false;
}

void ashlari_near_gather(ashlari_mover *mover) {
    ashlari_near *near = mover->near;
    ashlari_near_forget(mover);
    if (!find_reach(mover, &near->within)) return;
    double min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = mover->origin[axis] + (near->within.min[axis] - mover->half_size[axis]);
        max[axis] = mover->origin[axis] + (near->within.max[axis] + mover->half_size[axis]);
    }
    ashlari_gather(mover->query, min, max, &near->set);
    near->tolerance = mover->rounding / 2;
    near->is_plain = !(mover->trace && mover->trace->takes_no_fast_path) && mover->query->set &&
                     !mover->query->terrain && near->set.count <= ASHLARI_MAX_NEAR_BOXES &&
                     near->tolerance < mover->slop * ASHLARI_MAX_ROUNDING_SLOPS / 2 &&
                     list_boxes(mover, near);
}

ASHLARI_INLINE bool covers(const ashlari_near *near, const double offset[3]) {
    bool inside = true;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++)
        inside &=
            (offset[axis] >= near->within.min[axis]) & (offset[axis] <= near->within.max[axis]);
    return inside;
}

ASHLARI_INLINE bool is_usable(const ashlari_mover *mover) {
    return mover->near->is_plain && covers(mover->near, mover->state.offset);
}

/* Between the body's AABB and a box. It is negative where they overlap on that axis. */
ASHLARI_INLINE double gap_on(const ashlari_near_box *box, const double offset[3], int axis) {
    return ashlari_fmax(box->min[axis] - offset[axis], offset[axis] - box->max[axis]);
}

/* The least such gap on any axis that keeps them apart all the way from `low` to `high`. */
ASHLARI_INLINE double gap_during(const ashlari_near_box *box, const double low[3],
                                 const double high[3], int axis) {
    return ashlari_fmax(box->min[axis] - high[axis], low[axis] - box->max[axis]);
}

/* Whether the body stays out of a box while its offset is anywhere from `low` to `high`. */
ASHLARI_INLINE bool stays_out(const ashlari_mover *mover, const ashlari_near_box *box,
                              const double low[3], const double high[3]) {
    const double tolerance = mover->near->tolerance;
    const double gaps[3] = {gap_during(box, low, high, 0), gap_during(box, low, high, 1),
                            gap_during(box, low, high, 2)};
    if (ashlari_fmax(ashlari_fmax(gaps[0], gaps[1]), gaps[2]) >= -tolerance) return true;
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double from_core = ashlari_fmax(gaps[axis] + mover->radius, 0);
        square += from_core * from_core;
    }
    return square > 0 && sqrt(square) >= mover->radius - tolerance;
}

bool ashlari_near_is_free(const ashlari_mover *mover) {
    if (!is_usable(mover)) return false;
    const double *offset = mover->state.offset;
    for (uint32_t i = 0; i < mover->near->count; i++) {
        if (!stays_out(mover, &mover->near->boxes[i], offset, offset)) return false;
    }
    return true;
}

bool ashlari_near_is_clear(const ashlari_mover *mover, const double motion[3]) {
    double low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = mover->state.offset[axis] + ashlari_fmin(motion[axis], 0);
        high[axis] = mover->state.offset[axis] + ashlari_fmax(motion[axis], 0);
    }
    const ashlari_near *near = mover->near;
    if (!near->is_plain || !covers(near, low) || !covers(near, high)) return false;
    for (uint32_t i = 0; i < near->count; i++) {
        if (!stays_out(mover, &near->boxes[i], low, high)) return false;
    }
    return true;
}

/* How far the body's core must overlap a box, across a face, for the contact to be plainly with
 * that face and not with an edge of it. */
ASHLARI_INLINE double face_overlap(const ashlari_mover *mover) {
    return mover->radius + ASHLARI_FACE_OVERLAP_SLOPS * mover->slop;
}

static void describe_floor(const ashlari_mover *mover, const ashlari_obstacle *floor,
                           ashlar_touch *out_touch) {
    ashlari_vec3 center;
    ashlari_mover_position(mover, center.at);
    if (mover->cell_size != 1) center = vec3_divide(center, mover->cell_size);
    ashlari_describe_top(mover->query, floor, center, mover->up, out_touch);
}

bool ashlari_near_find_floor(const ashlari_mover *mover, ashlar_touch *out_touch) {
    if (!is_usable(mover)) return false;
    const ashlari_near *near = mover->near;
    const int up = mover->up, across = 3 - up;
    const double *offset = mover->state.offset;
    double sunk[3] = {offset[0], offset[1], offset[2]};
    sunk[up] -= ASHLARI_MIN_GROUND_SWEEP * mover->cell_size;

    /* Of the tops that a sweep meets at once, it reports the nearest to the body's centre. */
    uint32_t nearest = 0;
    double least = INFINITY, next_least = INFINITY;
    for (uint32_t i = 0; i < near->count; i++) {
        const ashlari_near_box *box = &near->boxes[i];
        if (fabs(offset[up] - box->max[up]) > near->tolerance) {
            if (!stays_out(mover, box, sunk, offset)) return false;
            continue;
        }
        const double x = ashlari_fmax(gap_on(box, offset, 0) + mover->half_size[0], 0);
        const double z = ashlari_fmax(gap_on(box, offset, across) + mover->half_size[across], 0);
        const double square = x * x + z * z;
        next_least = ashlari_fmin(next_least, ashlari_fmax(least, square));
        nearest = square < least ? i : nearest;
        least = ashlari_fmin(least, square);
    }
    const ashlari_near_box *floor = &near->boxes[nearest];
    if (least == INFINITY || next_least - least <= mover->slop * mover->cell_size ||
        ashlari_fmax(gap_on(floor, offset, 0), gap_on(floor, offset, across)) >
            -face_overlap(mover))
        return false;
    describe_floor(mover, &near->set.obstacles[nearest], out_touch);
    return true;
}

bool ashlari_near_has_tall_wall(const ashlari_mover *mover, const double normal[3], double rise) {
    const int up = mover->up, axis = normal[0] != 0 ? 0 : 3 - up, along = 3 - up - axis;
    if (fabs(normal[axis]) != 1 || !is_usable(mover)) return false;
    const double *offset = mover->state.offset;
    const double overlap = face_overlap(mover);
    /* The wall must go on as far as the body could slide along it. */
    const double slide = fabs(mover->motion[0]) + fabs(mover->motion[3 - up]);
    const double ahead = mover->radius > 0 ? slide : fabs(mover->motion[along]);
    for (uint32_t i = 0; i < mover->near->count; i++) {
        const ashlari_near_box *box = &mover->near->boxes[i];
        const double face = normal[axis] > 0 ? box->max[axis] : box->min[axis];
        if (fabs(offset[axis] - face) <= mover->near->tolerance &&
            gap_on(box, offset, along) < -overlap - ahead && box->min[up] < offset[up] - overlap &&
            box->max[up] > offset[up] + rise + overlap)
            return true;
    }
    return false;
}

bool ashlari_near_has_only_cubes(const ashlari_mover *mover) {
    return is_usable(mover) && !mover->near->set.has_passable;
}
