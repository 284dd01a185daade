/* The verb that moves a body: sweep. */
#include "replay/arguments.h"

#include <math.h>

/* In the order of the library's constants, which begin at ASHLAR_SHAPE_BOX. */
static const char *const kinds[] = {"box", "sphere", "capsule", NULL};

/* The library rejects these too, but its status does not say which argument was wrong. */
static bool check_size(replay *r, const char *name, double size) {
    return (size >= 0x1p-16 && size <= ASHLAR_MAX_SHAPE_REACH) ||
           FAIL(r->error, "%s must be from 2^-16 to %d", name, ASHLAR_MAX_SHAPE_REACH);
}

static bool take_shape(replay *r, ashlar_shape *shape) {
    uint32_t index;
    if (!take_choice(r, "SHAPE", kinds, &index)) return false;
    *shape = (ashlar_shape){.kind = ASHLAR_SHAPE_BOX + index};
    if (shape->kind == ASHLAR_SHAPE_BOX) {
        if (!take_vector(r, "HALF", shape->half_extents)) return false;
        for (int axis = 0; axis < 3; axis++) {
            if (!check_size(r, "HALF", shape->half_extents[axis])) return false;
        }
        return true;
    }
    if (shape->kind == ASHLAR_SHAPE_CAPSULE && !take_vector(r, "HALF-AXIS", shape->half_axis))
        return false;
    return take_number(r, "R", &shape->radius) && check_size(r, "R", shape->radius);
}

static bool check_reach(replay *r, const ashlar_shape *shape, const double start[3],
                        const double motion[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double reach =
            shape->half_extents[axis] + fabs(shape->half_axis[axis]) + shape->radius;
        if (reach > ASHLAR_MAX_SHAPE_REACH) {
            return FAIL(r->error, "the shape reaches more than %d cells from its centre",
                        ASHLAR_MAX_SHAPE_REACH);
        }
        if (fmax(fabs(start[axis]), fabs(start[axis] + motion[axis])) + reach > ASHLAR_CELL_LIMIT)
            return FAIL(r->error, "the body must stay within %d cells of zero", ASHLAR_CELL_LIMIT);
    }
    return true;
}

bool run_sweep(replay *r) {
    ashlar_shape shape;
    double start[3];
    double motion[3];
    ashlar_sweep_hit hit;
    if (!take_shape(r, &shape) || !take_vector(r, "START", start) ||
        !take_vector(r, "MOTION", motion) || !take_end(r) ||
        !check_reach(r, &shape, start, motion) ||
        !succeeded(ashlar_snapshot_sweep(r->snapshot, &shape, start, motion, NULL, &hit),
                   r->error)) {
        return false;
    }
    if (hit.outcome == ASHLAR_OUTCOME_HIT) {
        const double *normal = hit.touch.normal;
        /* Adding zero keeps "-0" out of the answer. */
        (void)fprintf(r->out, "hit %.17g %.17g %.17g %.17g\n", hit.t + 0.0, normal[0] + 0.0,
                      normal[1] + 0.0, normal[2] + 0.0);
    } else if (hit.outcome == ASHLAR_OUTCOME_UNKNOWN) {
        (void)fprintf(r->out, "unknown %.17g\n", hit.t + 0.0);
    } else {
        (void)fputs(hit.outcome == ASHLAR_OUTCOME_MISS ? "miss\n" : "overlap\n", r->out);
    }
    return true;
}
