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
    const double below = ASHLARI_MIN_GROUND_SWEEP * mover->cell_size - ashlari_fmin(motion[up], 0);
    const double above = ashlari_fmax(motion[up], ramp);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        out_reach->min[axis] = -(axis == up ? below + ramp : run) - margin;
        out_reach->max[axis] = (axis == up ? above : run) + margin;
    }
    return run + fabs(motion[up]) <=
           mover->half_size[up] + ASHLARI_MAX_GATHERED_MOTION * mover->cell_size;
}

/* False if an obstacle is not a known box. */
static bool list_boxes(const ashlari_mover *mover, ashlari_near *near) {
    near->count = near->set.count;
    near->has_only_cubes = true;
    for (uint32_t i = 0; i < near->count; i++) {
        const ashlari_obstacle *obstacle = &near->set.obstacles[i];
        if (ashlari_obstacle_is_unknown(obstacle)) return false;
        near->has_only_cubes &= obstacle->type == ASHLARI_OBSTACLE_RUN;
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

static void describe_floor(const ashlari_mover *mover, uint32_t floor, ashlar_touch *out_touch) {
    double center[3];
    ashlari_mover_position(mover, center);
    for (int axis = 0; axis < 3 && mover->cell_size != 1; axis++) center[axis] /= mover->cell_size;
    ashlari_describe_top(mover->query, &mover->near->set.obstacles[floor], center, mover->up,
                         out_touch);
}

/* The box whose top a sweep down would report, among those that the feet are level with. */
typedef struct floor_search {
    uint32_t nearest; /* To the body's centre. */
    double least;     /* Its squared distance, horizontally. */
    double next_least;
} floor_search;

static const floor_search NO_FLOOR = {0, INFINITY, INFINITY};

ASHLARI_INLINE void consider_floor(const ashlari_mover *mover, int up, uint32_t index,
                                   const double offset[3], floor_search *search) {
    const ashlari_near_box *box = &mover->near->boxes[index];
    const double x = ashlari_fmax(gap_on(box, offset, 0) + mover->half_size[0], 0);
    const double z = ashlari_fmax(gap_on(box, offset, 3 - up) + mover->half_size[3 - up], 0);
    const double square = x * x + z * z;
    search->next_least = ashlari_fmin(search->next_least, ashlari_fmax(search->least, square));
    search->nearest = square < search->least ? index : search->nearest;
    search->least = ashlari_fmin(search->least, square);
}

ASHLARI_INLINE bool is_over(const ashlari_mover *mover, int up, uint32_t index,
                            const double offset[3]) {
    const ashlari_near_box *box = &mover->near->boxes[index];
    return ashlari_fmax(gap_on(box, offset, 0), gap_on(box, offset, 3 - up)) <=
           -face_overlap(mover);
}

/* Whether the search has a clear winner, which the body plainly stands on. */
ASHLARI_INLINE bool has_found_floor(const ashlari_mover *mover, int up, const floor_search *search,
                                    const double offset[3]) {
    return search->next_least > search->least + mover->slop * mover->cell_size &&
           is_over(mover, up, search->nearest, offset);
}

bool ashlari_near_find_floor(const ashlari_mover *mover, ashlar_touch *out_touch) {
    if (!is_usable(mover)) return false;
    const ashlari_near *near = mover->near;
    const int up = mover->up;
    const double *offset = mover->state.offset;
    double sunk[3];
    for (int axis = 0; axis < 3; axis++)
        sunk[axis] = offset[axis] - (axis == up ? ASHLARI_MIN_GROUND_SWEEP * mover->cell_size : 0);
    floor_search search = NO_FLOOR;
    for (uint32_t i = 0; i < near->count; i++) {
        if (fabs(offset[up] - near->boxes[i].max[up]) <= near->tolerance) {
            consider_floor(mover, up, i, offset, &search);
        } else if (!stays_out(mover, &near->boxes[i], sunk, offset)) {
            return false;
        }
    }
    if (!has_found_floor(mover, up, &search, offset)) return false;
    describe_floor(mover, search.nearest, out_touch);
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

/* Cubes make none with the usual step of one cell. Of the two steps' height that a flight spans at
 * most, its first riser takes a cell, and its run is a cell or more. */
ASHLARI_INLINE bool cubes_are_never_steep(const ashlari_mover *mover) {
    return mover->near->has_only_cubes &&
           2 * mover->options.step_height <= (1 + mover->max_gradient) * mover->cell_size;
}

bool ashlari_near_has_no_steep_flight(const ashlari_mover *mover) {
    return is_usable(mover) && cubes_are_never_steep(mover);
}

bool ashlari_near_is_dry(const ashlari_mover *mover) {
    return mover->query->set && !mover->near->set.has_passable &&
           covers(mover->near, mover->state.offset);
}

/* Adds up strides as a walk does, so that the sum rounds the same. */
static void take_strides(ashlari_mover *mover, const double velocity[3], double speed) {
    const double longest = ASHLARI_STRIDE * mover->cell_size;
    for (double time = 1; time > 0;) {
        const double taken = speed * time > longest ? longest / speed : time;
        ashlari_mover_shift(mover, velocity, taken);
        time -= taken;
    }
}

ASHLARI_INLINE bool fly_freely(ashlari_mover *mover, int up) {
    double low[3], high[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = ashlari_fmin(mover->motion[axis], 0);
        high[axis] = ashlari_fmax(mover->motion[axis], 0);
    }
    low[up] -= ASHLARI_MIN_GROUND_SWEEP * mover->cell_size;
    for (uint32_t i = 0; i < mover->near->count; i++) {
        if (!stays_out(mover, &mover->near->boxes[i], low, high)) return false;
    }
    ashlari_mover_shift(mover, mover->motion, 1);
    return true;
}

/* `up` is a constant in each of the two copies, which keeps the vectors in registers. */
ASHLARI_INLINE bool move_freely(ashlari_mover *mover, int up) {
    const ashlari_near *near = mover->near;
    const double start[3] = {0};
    double end[3], low[3], high[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = axis == up ? 0 : mover->motion[axis];
        low[axis] =
            axis == up ? -ASHLARI_MIN_GROUND_SWEEP * mover->cell_size : ashlari_fmin(end[axis], 0);
        high[axis] = ashlari_fmax(end[axis], 0);
    }
    floor_search first = NO_FLOOR, last = NO_FLOOR;
    for (uint32_t i = 0; i < near->count; i++) {
        if (fabs(near->boxes[i].max[up]) <= near->tolerance) {
            consider_floor(mover, up, i, start, &first);
            consider_floor(mover, up, i, end, &last);
        } else if (!stays_out(mover, &near->boxes[i], low, high)) {
            return false;
        }
    }
    if (first.least == INFINITY || mover->motion[up] > 0) return fly_freely(mover, up);

    /* A body whose centre is off the floor rests on an edge, which may belong to a steep flight. */
    const double speed = sqrt(ashlari_mover_dot(end, end));
    const bool is_one_stride = speed <= ASHLARI_STRIDE * mover->cell_size;
    if (!is_over(mover, up, first.nearest, start) || !has_found_floor(mover, up, &last, end) ||
        (first.least + last.least > 0 && !cubes_are_never_steep(mover)) ||
        (!is_one_stride && first.nearest != last.nearest))
        return false;
    if (is_one_stride) {
        if (speed > 0) ashlari_mover_shift(mover, end, 1);
    } else {
        take_strides(mover, end, speed);
    }
    mover->state.flags |= ASHLAR_MOVED_GROUNDED;
    mover->state.met_solid = true;
    describe_floor(mover, last.nearest, &mover->state.ground);
    return true;
}

bool ashlari_near_move_freely(ashlari_mover *mover) {
    ASHLARI_ASSERT(ashlari_mover_dot(mover->state.offset, mover->state.offset) == 0);
    return mover->near->is_plain &&
           (mover->up == 1 ? move_freely(mover, 1) : move_freely(mover, 2));
}
