#include "reference.h"

#include <math.h>
#include <string.h>

#define UNIT 0x1p54

static wide fixed(double value) {
    const wide scaled = (wide)(value * UNIT);
    assert_true((double)scaled == value * UNIT);
    return scaled;
}

int fraction_compare(fraction a, fraction b) {
    const wide difference = a.above * b.below - b.above * a.below;
    return (difference > 0) - (difference < 0);
}

double fraction_value(fraction a) {
    return (double)a.above / (double)a.below;
}

static bool holds_still_axis(const test_ray *query, wide low, wide high, bool on_grid_plane) {
    if (low > 0 || high < 0) return false;
    if (query->plane == ASHLAR_PLANE_BETWEEN) return on_grid_plane || (low < 0 && high > 0);
    return !(high == 0 && query->plane == ASHLAR_PLANE_HIGH) &&
           !(low == 0 && query->plane == ASHLAR_PLANE_LOW);
}

/* With an axis order, each axis crosses its planes a little later than the one before. */
static bool graze_counts(const test_ray *query, const fraction enters[3], const fraction leaves[3],
                         fraction when) {
    if (query->contact >= ASHLAR_CONTACT_INTERIOR)
        return query->contact == ASHLAR_CONTACT_SUPERCOVER;
    const char *order = (const char *[]){"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}[query->contact];
    for (int in = 0; in < 3; in++) {
        for (int out = 0; out < 3; out++) {
            if (enters[in].below && leaves[out].below && fraction_compare(enters[in], when) == 0 &&
                fraction_compare(leaves[out], when) == 0 &&
                strchr(order, 'x' + in) > strchr(order, 'x' + out)) {
                return false;
            }
        }
    }
    return true;
}

bool reference_touch(const test_ray *query, const int32_t cell[3], const ashlar_material_box *box,
                     fraction *out_time) {
    fraction enters[3] = {{0, 0}};
    fraction leaves[3] = {{0, 0}};
    fraction enter = {0, 0};
    fraction leave = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const double origin = query->ray.origin[axis];
        const wide speed = fixed(query->ray.direction[axis]);
        const wide low = fixed(cell[axis] + (box ? box->min[axis] / 16.0 : 0)) - fixed(origin);
        const wide high = fixed(cell[axis] + (box ? box->max[axis] / 16.0 : 1)) - fixed(origin);
        if (speed == 0) {
            if (!holds_still_axis(query, low, high, origin == floor(origin))) return false;
            continue;
        }
        enters[axis] = speed > 0 ? (fraction){low, speed} : (fraction){-high, -speed};
        leaves[axis] = speed > 0 ? (fraction){high, speed} : (fraction){-low, -speed};
        if (!enter.below || fraction_compare(enters[axis], enter) > 0) enter = enters[axis];
        if (!leave.below || fraction_compare(leaves[axis], leave) < 0) leave = leaves[axis];
    }
    *out_time = enter.above > 0 ? enter : (fraction){0, 1};
    if (!enter.below) return true;

    const int to_end = fraction_compare(enter, (fraction){fixed(query->ray.end), fixed(1)});
    const bool open_start =
        query->ends == ASHLAR_ENDS_OPEN_CLOSED || query->ends == ASHLAR_ENDS_OPEN_OPEN;
    const bool open_end =
        query->ends == ASHLAR_ENDS_CLOSED_OPEN || query->ends == ASHLAR_ENDS_OPEN_OPEN;
    if (fraction_compare(enter, leave) > 0 || leave.above < 0 || to_end > 0) return false;
    if ((leave.above == 0 && open_start) || (to_end == 0 && open_end)) return false;
    return fraction_compare(enter, leave) < 0 || graze_counts(query, enters, leaves, enter);
}

ashlar_box reference_bounds(const test_ray *query) {
    ashlar_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        const double from = query->ray.origin[axis];
        const double to = from + query->ray.direction[axis] * query->ray.end;
        bounds.min[axis] = (int32_t)floor(fmin(from, to) - 0.01);
        bounds.max[axis] = (int32_t)floor(fmax(from, to) + 0.01);
    }
    return bounds;
}

static double on_grid(double value) {
    return round(value * UNIT) / UNIT;
}

static double nudge(test_random *random, double value) {
    const double sign = random_int(random, 0, 1) ? 1 : -1;
    return fabs(value) < 0.25 ? value + sign / UNIT : nextafter(value, sign * INFINITY);
}

test_ray random_ray(test_random *random, const int32_t center[3]) {
    test_ray query = {.contact = random_int(random, 0, 1) ? random_int(random, 0, 5)
                                                          : random_int(random, 6, 7)};
    query.plane = random_int(random, 0, 2);
    query.ends = random_int(random, 0, 3);
    const int32_t style = random_int(random, 0, 7);
    const int32_t parts = (const int32_t[]){1, 2, 4, 10, 2, 1, 1, 1}[style];
    ashlar_ray *ray = &query.ray;
    for (int axis = 0; axis < 3; axis++) {
        ray->origin[axis] =
            center[axis] + (double)random_int(random, -8 * parts, 8 * parts) / parts;
        ray->direction[axis] = (double)random_int(random, -3, 3) / parts;
        if (style >= 6) ray->direction[axis] = random_real(random, -1, 1);
        /* Aimed at a corner, which rounding then misses by a hair. */
        if (style == 6) ray->origin[axis] -= 3 * ray->direction[axis];
        if (style == 7) ray->origin[axis] += random_real(random, 0, 1);
        ray->origin[axis] = on_grid(ray->origin[axis]);
        ray->direction[axis] = on_grid(ray->direction[axis]);
    }
    if (style == 4 || style == 5) {
        double *vector = random_int(random, 0, 1) ? ray->origin : ray->direction;
        const int32_t axis = random_int(random, 0, 2);
        vector[axis] = nudge(random, vector[axis]);
    }
    ray->end = (const double[]){0, 1, 2, 3, 4.5, 6}[random_int(random, 0, 5)] *
               (style >= 6 || parts > 2 ? 3 : 1);
    return query;
}
