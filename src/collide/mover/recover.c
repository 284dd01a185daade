/* Deep penetrations are resolved before a move, as by ashlar_snapshot_push_out(). Shallow ones are
 * resolved after it, by the shortest translation that clears all contact planes. */
#include "collide/mover/recover.h"

#include "collide/mover/near.h"
#include "collide/query/nearby.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_TOUCHES = 8, MAX_ROUNDS = 4 };

ashlar_outcome ashlari_mover_push_out(ashlari_mover *mover, double push[3]) {
    ASHLARI_ASSERT(ashlari_mover_dot(mover->state.offset, mover->state.offset) == 0);
    ashlar_sweep_hit hit;
    if (!ashlari_push_out(mover->query, mover->origin, mover->options.push_distance, &hit)) {
        mover->query_failed = true;
        return ASHLAR_OUTCOME_NONE;
    }
    if (hit.flags & ASHLAR_HIT_PROVISIONAL) mover->provisional = true;
    if (hit.outcome == ASHLAR_OUTCOME_UNKNOWN) mover->state.flags |= ASHLAR_MOVED_INTO_UNKNOWN;
    const double *normal = hit.touch.normal;
    if (hit.outcome != ASHLAR_OUTCOME_OVERLAP || ashlari_mover_dot(normal, normal) == 0)
        return hit.outcome;

    for (int axis = 0; axis < 3; axis++) {
        push[axis] += normal[axis] * -hit.touch.distance;
        mover->origin[axis] += normal[axis] * -hit.touch.distance;
    }
    mover->state.flags |= ASHLAR_MOVED_OUT_OF_SOLID;
    mover->state.met_solid = true;
    return ASHLAR_OUTCOME_MISS;
}

typedef struct surroundings {
    size_t count;
    ashlar_touch touches[MAX_TOUCHES]; /* The deepest first. */
} surroundings;

/* Returns the deepest penetration. */
static double look_around(ashlari_mover *mover, surroundings *around) {
    double position[3];
    ashlari_mover_position(mover, position);
    if (!ashlari_find_touches(mover->query, position, ASHLARI_MAX_SETTLE_SLOPS * mover->slop,
                              around->touches, MAX_TOUCHES, &around->count)) {
        around->count = 0;
        mover->query_failed = true;
    }
    ASHLARI_ASSERT(around->count <= MAX_TOUCHES);
    return around->count ? -around->touches[0].distance : 0;
}

/* The shortest nudge that zeroes the distances of one, two or three touches, of which the later
 * ones may repeat the one before. False if their planes do not meet. */
static bool nudge_to_contact(const ashlar_touch *a, const ashlar_touch *b, const ashlar_touch *c,
                             double out_nudge[3]) {
    ASHLARI_ASSERT(a <= b && b <= c);
    if (a == b) {
        for (int axis = 0; axis < 3; axis++) out_nudge[axis] = a->normal[axis] * -a->distance;
        return a == c;
    }
    double ab[3], bc[3], ca[3];
    ashlari_mover_cross(a->normal, b->normal, ab);
    /* Two planes get a third, across their crease and through the body. */
    const double *third = b == c ? ab : c->normal;
    const double third_distance = b == c ? 0 : c->distance;
    ashlari_mover_cross(b->normal, third, bc);
    ashlari_mover_cross(third, a->normal, ca);
    const double volume = ashlari_mover_dot(ab, third);
    if (fabs(volume) < ASHLARI_MIN_TRIPLE_PRODUCT) return false;
    for (int axis = 0; axis < 3; axis++) {
        out_nudge[axis] =
            -(a->distance * bc[axis] + b->distance * ca[axis] + third_distance * ab[axis]) / volume;
    }
    return true;
}

static bool clears_all(const surroundings *around, const double nudge[3], double slack) {
    for (size_t i = 0; i < around->count; i++) {
        const ashlar_touch *touch = &around->touches[i];
        if (touch->distance + ashlari_mover_dot(touch->normal, nudge) < -slack) return false;
    }
    return true;
}

static bool find_clearing_nudge(const surroundings *around, double limit, double slack,
                                double out_nudge[3]) {
    const ashlar_touch *end = around->touches + around->count;
    double shortest = limit * limit;
    bool found = false;
    for (const ashlar_touch *a = around->touches; a < end && a->distance < 0; a++) {
        for (const ashlar_touch *b = a; b < end; b++) {
            for (const ashlar_touch *c = b; c < end; c++) {
                double nudge[3];
                if (!nudge_to_contact(a, b, c, nudge) ||
                    ashlari_mover_dot(nudge, nudge) >= shortest ||
                    !clears_all(around, nudge, slack)) {
                    continue;
                }
                shortest = ashlari_mover_dot(nudge, nudge);
                memcpy(out_nudge, nudge, sizeof nudge);
                found = true;
            }
        }
    }
    return found;
}

/* For a body that is a hair wider than its gap: to clear one side would double the other. */
static void find_sharing_nudge(const surroundings *around, double out_nudge[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double forward = 0, back = 0;
        for (size_t i = 0; i < around->count && around->touches[i].distance < 0; i++) {
            const double push = around->touches[i].normal[axis] * -around->touches[i].distance;
            forward = ashlari_fmax(forward, push);
            back = ashlari_fmin(back, push);
        }
        out_nudge[axis] = (forward + back) * (forward > 0 && back < 0 ? 0.5 : 1);
    }
}

static bool end_search(ashlari_nearby *search, const ashlari_obstacle *obstacle, double distance) {
    (void)obstacle;
    (void)distance;
    *(bool *)search->user = true;
    return false;
}

/* It seldom is, and to describe all that it touches costs more than to ask. */
static bool is_penetrating(const ashlari_mover *mover) {
    const double depth = mover->rounding / mover->cell_size;
    bool found = false;
    ashlari_nearby search = {
        .query = mover->query,
        .max_distance = {-depth, mover->query->pass_unknown ? -DBL_MAX : -depth},
        .visit = end_search,
        .user = &found};
    double position[3];
    ashlari_mover_position(mover, position);
    if (!ashlari_shape_query_read_position(mover->query, position, &search.position)) return true;
    ashlari_nearby_search(&search);
    return found;
}

void ashlari_mover_settle(ashlari_mover *mover) {
    if (ashlari_near_is_free(mover) || !is_penetrating(mover)) return;
    const double rounding = mover->rounding;
    surroundings around;
    double depth = look_around(mover, &around);
    for (int round = 0; round < MAX_ROUNDS && depth > rounding; round++) {
        double nudge[3];
        if (!find_clearing_nudge(&around, ASHLARI_MAX_SETTLE_SLOPS * mover->slop, rounding, nudge))
            find_sharing_nudge(&around, nudge);
        ashlari_mover_state before;
        ashlari_mover_save(mover, &before);
        const double depth_before = depth;
        ashlari_mover_shift(mover, nudge, 1);
        depth = look_around(mover, &around);
        if (depth > depth_before) {
            ashlari_mover_restore(mover, &before);
            return;
        }
    }
}
