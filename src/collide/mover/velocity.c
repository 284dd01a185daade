/* Clipping a caller's velocity by the result of a move. */
#include "base/sized.h"
#include "collide/mover/planes.h"

#include <ashlar/mover.h>
#include <math.h>
#include <string.h>

_Static_assert(ASHLAR_MAX_MOVE_CONTACTS + 1 <= ASHLARI_MAX_PLANES, "the ground needs a plane too");

/* False for NaN too. */
static bool is_bounded(const double vector[3], double bound) {
    return fabs(vector[0]) <= bound && fabs(vector[1]) <= bound && fabs(vector[2]) <= bound;
}

static bool is_result(const ashlar_move_result *result) {
    ashlar_move_result known;
    if (!ASHLARI_READ_SIZED(ashlar_move_result, &known, result) ||
        known.outcome == ASHLAR_OUTCOME_NONE || result->contact_count > ASHLAR_MAX_MOVE_CONTACTS) {
        return false;
    }
    for (uint32_t i = 0; i < result->contact_count; i++) {
        if (!is_bounded(result->contacts[i].normal, ASHLARI_MAX_NORMAL_COMPONENT)) return false;
    }
    return true;
}

ashlar_status ashlar_move_clip_velocity(const ashlar_move_result *result, ashlar_up up,
                                        double velocity[3]) {
    if (!is_result(result) || up > ASHLAR_UP_Z || !velocity ||
        !is_bounded(velocity, ASHLARI_MAX_VELOCITY))
        return ASHLAR_ERROR_ARGUMENT;
    const int axis = up == ASHLAR_UP_Z ? 2 : 1;
    const bool grounded = result->flags & ASHLAR_MOVED_GROUNDED;
    double desired[3] = {velocity[0], velocity[1], velocity[2]};
    if (grounded && desired[axis] < 0) desired[axis] = 0;

    ashlari_planes planes = {0};
    if (grounded) {
        double floor_normal[3] = {0};
        floor_normal[axis] = 1;
        ashlari_planes_add(&planes, floor_normal);
    }
    for (uint32_t i = 0; i < result->contact_count; i++) {
        const double *normal = result->contacts[i].normal;
        double wall[3];
        const bool as_wall = grounded && ashlari_normal_flatten(normal, axis, wall);
        if (!as_wall && normal[axis] > 0) ashlari_clip_horizontal(normal, axis, desired);
        ashlari_planes_add(&planes, as_wall ? wall : normal);
    }
    ashlari_planes_clip_without_lift(&planes, axis, desired, velocity);
    /* A body that is stuck, or that starts in unknown space, has no contact to clip by. */
    const bool held = result->outcome == ASHLAR_OUTCOME_OVERLAP ||
                      (result->outcome == ASHLAR_OUTCOME_UNKNOWN && result->contact_count == 0);
    if (held) memset(velocity, 0, 3 * sizeof(double));
    return ASHLAR_OK;
}
