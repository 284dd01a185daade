/* The slab test, with exact times and the line's tie policies. */
#include "ray/exact/touch.h"

/* The latest entry into a slab, or the earliest exit, with a bit for each axis that ties for it. */
typedef struct bound {
    ashlari_time time;
    uint32_t axes;
} bound;

static void tighten(const ashlari_line *line, bound *limit, int axis, double plane, int sense) {
    const ashlari_time time = ashlari_time_at(line, axis, plane);
    const int order = limit->axes ? sense * ashlari_times_compare(line, &time, &limit->time) : 1;
    if (order > 0) *limit = (bound){time, 0};
    if (order >= 0) limit->axes |= 1U << axis;
}

/* Whether the line lies in the slab of an axis along which it does not move. */
static bool lies_within(const ashlari_line *line, int axis, double min, double max) {
    const double origin = line->origin[axis];
    if (origin != min && origin != max) return origin > min && origin < max;
    switch (line->policy.plane) {
    case ASHLAR_PLANE_HIGH:
        return origin == min;
    case ASHLAR_PLANE_LOW:
        return origin == max;
    case ASHLAR_PLANE_BOTH:
        return true;
    default: /* ASHLAR_PLANE_BETWEEN. In a grid plane, the caller checks the other sides. Any other
                face is only grazed. */
        return origin == ashlari_floor(origin);
    }
}

/* Whether the policy counts a graze, in which the line enters and leaves the box at the same
 * time. */
static bool graze_counts(const ashlari_policy *policy, uint32_t entering, uint32_t leaving) {
    if (policy->contact > ASHLAR_CONTACT_ZYX) return policy->contact == ASHLAR_CONTACT_SUPERCOVER;
    for (int turn = 0; entering; turn++) {
        const uint32_t axis = 1U << ashlari_policy_axis(policy, turn);
        if (leaving & axis) return false;
        entering &= ~axis;
    }
    return true;
}

static uint32_t faces_of(const ashlari_line *line, uint32_t axes, uint32_t far_side) {
    uint32_t faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= (axes >> axis & 1) << (ashlari_entry_face(line, axis) ^ far_side);
    return faces;
}

bool ashlari_line_touches(const ashlari_line *line, const double min[3], const double max[3],
                          ashlari_line_contact *out_touch) {
    bound enter = {0};
    bound leave = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t step = line->step[axis];
        if (step == 0) {
            if (!lies_within(line, axis, min[axis], max[axis])) return false;
            continue;
        }
        tighten(line, &enter, axis, step > 0 ? min[axis] : max[axis], 1);
        tighten(line, &leave, axis, step > 0 ? max[axis] : min[axis], -1);
    }
    *out_touch = (ashlari_line_contact){ashlari_time_of(line, 0), 0};
    if (!enter.axes) return true;

    const ashlari_policy *policy = &line->policy;
    const int length = ashlari_times_compare(line, &leave.time, &enter.time);
    const int after_start = ashlari_time_sign(line, &leave.time);
    if (length < 0 || after_start < !ashlari_start_is_closed(policy) ||
        ashlari_times_compare(line, &enter.time, &line->end) >= ashlari_end_is_closed(policy) ||
        (length == 0 && !graze_counts(policy, enter.axes, leave.axes))) {
        return false;
    }
    if (ashlari_time_sign(line, &enter.time) >= 0) {
        *out_touch = (ashlari_line_contact){enter.time, faces_of(line, enter.axes, 0)};
    } else if (after_start == 0) {
        out_touch->faces = faces_of(line, leave.axes, 1);
    }
    return true;
}
