/* Converting rays to cells, and the exact fallback for comparing times. */
#include "ray/exact/line.h"

bool ashlari_policy_is_valid(const ashlari_policy *policy) {
    return policy->contact <= ASHLAR_CONTACT_SUPERCOVER && policy->plane <= ASHLAR_PLANE_BETWEEN &&
           policy->ends <= ASHLAR_ENDS_CLOSED_OPEN &&
           (policy->plane != ASHLAR_PLANE_BETWEEN || policy->contact == ASHLAR_CONTACT_INTERIOR);
}

int ashlari_policy_axis(const ashlari_policy *policy, int turn) {
    ASHLARI_ASSERT(turn >= 0 && turn < 3);
    static const uint8_t orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                         {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    return policy->contact <= ASHLAR_CONTACT_ZYX ? orders[policy->contact][turn] : turn;
}

/* False unless |value| is below `limit` cells. */
static bool to_cells(double value, double cell_size, double limit, double *out_cells) {
    if (ashlari_magnitude(value) > ashlari_magnitude(DBL_MAX)) return false;
    *out_cells = ashlari_flush_denormal(value);
    if (cell_size != 1) *out_cells = ashlari_multiply_divide(*out_cells, 1, cell_size);
    return fabs(*out_cells) < limit;
}

bool ashlari_position_to_cells(const double position[3], double cell_size, double out_cells[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (!to_cells(position[axis], cell_size, ASHLAR_CELL_LIMIT, &out_cells[axis])) return false;
    }
    return true;
}

bool ashlari_ray_to_cells(const ashlar_ray *ray, double cell_size, ashlar_ray *out_ray) {
    if (!ashlari_position_to_cells(ray->origin, cell_size, out_ray->origin)) return false;
    /* A quotient that overflows saturates, and would no longer be the same direction. */
    const double limit = cell_size < 1 ? DBL_MAX : INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        if (!to_cells(ray->direction[axis], cell_size, limit, &out_ray->direction[axis]))
            return false;
    }
    if (ashlari_magnitude(ray->end) > ashlari_magnitude(INFINITY)) return false;
    out_ray->end = ashlari_flush_denormal(ray->end);
    return out_ray->end >= 0;
}

static bool is_extreme(double value) {
    return value != 0 &&
           (fabs(value) < ASHLARI_RAY_MIN_ORDINARY || fabs(value) > ASHLARI_RAY_MAX_ORDINARY);
}

void ashlari_line_init(ashlari_line *line, const ashlar_ray *ray, const ashlari_policy *policy) {
    ASHLARI_ASSERT(ashlari_policy_is_valid(policy) && ray->end >= 0);
    line->policy = *policy;
    memset(line->residue, 0, sizeof line->residue);
    line->extreme = ray->end < 1 && is_extreme(ray->end);
    for (int axis = 0; axis < 3; axis++) {
        line->origin[axis] = ray->origin[axis];
        line->direction[axis] = ray->direction[axis];
        line->step[axis] = (ray->direction[axis] > 0) - (ray->direction[axis] < 0);
        line->extreme |= is_extreme(ray->origin[axis]) || is_extreme(ray->direction[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        /* Never divide by 0, even under a condition: a compiler may hoist the division. */
        const bool invert = line->step[axis] != 0 && !line->extreme;
        line->inverse[axis] = (double)invert / (ray->direction[axis] * invert + !invert);
    }
    line->origin[ASHLARI_TIME_AXIS] = 0;
    line->direction[ASHLARI_TIME_AXIS] = 1;
    line->end = ashlari_time_of(line, ray->end);
}

static int sign_of_difference(double a, double b) {
    return (a > b) - (a < b);
}

/* Compares two times by cross-multiplying: the sign of (plane_a - origin_a) * speed_b - (plane_b -
 * origin_b) * speed_a. */
static int cross_sign(const ashlari_line *line, const ashlari_time *a, const ashlari_time *b) {
    const double origin_a = line->origin[a->axis];
    const double origin_b = line->origin[b->axis];
    const double speed_a = line->direction[a->axis];
    const double speed_b = line->direction[b->axis];
    const double residue_a = line->residue[a->axis];
    const double residue_b = line->residue[b->axis];
    const bool rounded = residue_a != 0 || residue_b != 0;
    if (!line->extreme && !rounded) {
        /* Ties are common between cell centres, and there both differences are exact. */
        const double offset_a = a->plane - origin_a;
        const double offset_b = b->plane - origin_b;
        if (ashlari_difference_error(a->plane, origin_a, offset_a) == 0 &&
            ashlari_difference_error(b->plane, origin_b, offset_b) == 0) {
            const double left = offset_a * speed_b;
            const double right = offset_b * speed_a;
            if (left != right) return sign_of_difference(left, right);
            return sign_of_difference(ashlari_product_error(offset_a, speed_b, left),
                                      ashlari_product_error(offset_b, speed_a, right));
        }
    }
    const double positions[8] = {a->plane, -origin_a, -b->plane, origin_b,
                                 a->plane, -origin_a, -b->plane, origin_b};
    const double speeds[8] = {speed_b,   speed_b,   speed_a,   speed_a,
                              residue_b, residue_b, residue_a, residue_a};
    return ashlari_sign_of_dot(positions, speeds, rounded ? 8 : 4);
}

int ashlari_times_compare_exactly(const ashlari_line *line, const ashlari_time *a,
                                  const ashlari_time *b) {
    const bool a_backward = line->direction[a->axis] < 0;
    const bool b_backward = line->direction[b->axis] < 0;
    if (a->axis == b->axis) return sign_of_difference(a->plane, b->plane) * (a_backward ? -1 : 1);
    if (a->plane == INFINITY) return 1;
    if (b->plane == INFINITY) return -1;
    return cross_sign(line, a, b) * (a_backward == b_backward ? 1 : -1);
}

double ashlari_time_value(const ashlari_line *line, const ashlari_time *time) {
    const double offset = time->plane - line->origin[time->axis];
    if (time->axis == ASHLARI_TIME_AXIS) return offset;
    const double speed = line->direction[time->axis];
    const double t = line->extreme ? ashlari_multiply_divide(offset, 1, speed) : offset / speed;
    return ashlari_fmin(ashlari_fmax(t, 0), line->end.plane);
}
