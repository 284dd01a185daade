/* The body slides along its ground's way with that ground ignored, since a lift that has risen is
 * already around the body's feet. */
#include "collide/mover/ride.h"

#include "collide/mover/recover.h"
#include "collide/mover/slide.h"

#include <math.h>
#include <string.h>

/* A ride that scrapes along more contacts than this ends where it has got to. */
enum { MAX_RIDE_ITERATIONS = 64 };

bool ashlari_footing_is_valid(const ashlar_footing *footing) {
    bool valid = footing->rotation[3] == (footing->overlay ? 1 : 0);
    for (int axis = 0; axis < 3; axis++)
        valid &=
            fabs(footing->origin[axis]) <= ASHLARI_MAX_COORDINATE && footing->rotation[axis] == 0;
    return valid;
}

ashlar_footing ashlari_footing_on(const ashlari_mover *mover, ashlar_overlay_id id) {
    const ashlari_overlay *overlay = ashlari_overlays_find(&mover->query->snapshot->overlays, id);
    if (!overlay || (overlay->given.flags & ASHLAR_OVERLAY_OFF) ||
        ashlari_filter_ignores(&mover->query->filter, id))
        return (ashlar_footing){0};
    ashlar_footing footing = {.overlay = id, .rotation = {0, 0, 0, 1}};
    const bool is_object = overlay->given.kind == ASHLAR_OVERLAY_OBJECT;
    for (int axis = 0; axis < 3; axis++) {
        const double min = is_object ? (double)overlay->min[axis] / ASHLARI_OBJECT_STEPS
                                     : overlay->cells.min[axis];
        const double max = is_object ? (double)overlay->max[axis] / ASHLARI_OBJECT_STEPS
                                     : overlay->cells.max[axis] + 1.0;
        footing.origin[axis] = (axis == mover->up ? max : (min + max) / 2) * mover->cell_size;
    }
    return footing;
}

/* Whether the body would be in nothing at `offset` from its origin. */
static bool is_free_at(const ashlari_mover *mover, const double offset[3]) {
    double position[3];
    for (int axis = 0; axis < 3; axis++) position[axis] = mover->origin[axis] + offset[axis];
    ashlar_sweep_hit hit;
    return ashlari_cast(mover->query, position, (const double[3]){0}, &hit) &&
           hit.outcome == ASHLAR_OUTCOME_MISS;
}

/* A platform of several objects has moved the others into the body too. A way that is shorter than
 * half the body, and ends free, cannot have taken it across any solid. */
static bool escapes_by(const ashlari_mover *mover, const double way[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(way[axis]) > mover->half_size[axis] - mover->radius * (1 - ASHLARI_COS_45))
            return false;
    }
    return is_free_at(mover, way);
}

static void slide_along(ashlari_mover *mover, const double way[3]) {
    mover->min_slide_length = sqrt(ashlari_mover_dot(way, way)) / MAX_RIDE_ITERATIONS;
    double time = 1;
    for (int i = 0; i < 2 * MAX_RIDE_ITERATIONS && time > 0 && !mover->query_failed; i++) {
        ashlari_slide slide;
        ashlari_slide_begin(&slide, way, time, INFINITY, false);
        ashlari_slide_run(mover, &slide);
        time -= slide.time_taken;
    }
}

static void carry(ashlari_mover *mover, double way[3], double push[3]) {
    if (!is_free_at(mover, (const double[3]){0})) {
        if (escapes_by(mover, way)) {
            ashlari_mover_shift(mover, way, 1);
            return;
        }
        if (ashlari_mover_push_out(mover, push) != ASHLAR_OUTCOME_MISS) return;
        /* A push that went the same way has done some of the work. */
        const double done = ashlari_mover_dot(push, way) / ashlari_mover_dot(way, way);
        for (int axis = 0; axis < 3; axis++)
            way[axis] *= 1 - ashlari_fmin(ashlari_fmax(done, 0), 1);
    }
    slide_along(mover, way);
}

void ashlari_mover_ride(ashlari_mover *mover, const ashlar_footing *footing, double push[3],
                        double out_carry[3]) {
    const ashlar_footing now = ashlari_footing_on(mover, footing->overlay);
    double way[3];
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = now.origin[axis] - footing->origin[axis];
        if (fabs(way[axis]) < ASHLARI_MIN_MOVER_MOTION) way[axis] = 0;
    }
    if (!now.overlay || ashlari_mover_dot(way, way) == 0) return;

    ashlari_shape_query_ignore(mover->query, now.overlay);
    carry(mover, way, push);
    ashlari_shape_query_ignore(mover->query, 0);
    for (int axis = 0; axis < 3; axis++) {
        out_carry[axis] = mover->state.offset[axis];
        mover->origin[axis] += out_carry[axis];
        mover->state.offset[axis] = 0;
    }
}
