/* The verbs that follow a ray: cells and ray. */
#include "replay/arguments.h"

#include <math.h>

enum { MAX_LISTED_CELLS = 1 << 24, VISITS_AT_ONCE = 64 };

/* In the order of the library's constants. */
static const char *const contacts[] = {"xyz", "xzy",      "yxz",        "yzx", "zxy",
                                       "zyx", "interior", "supercover", NULL};
static const char *const planes[] = {"high", "low", "both", "between", NULL};
static const char *const ends[] = {"(]", "()", "[]", "[)", NULL};

static bool take_ray(replay *r, ashlar_ray *ray, ashlar_ray_options *options) {
    *options = (ashlar_ray_options){.struct_size = sizeof *options};
    if (!take_vector(r, "ORIGIN", ray->origin) || !take_vector(r, "DIRECTION", ray->direction) ||
        !take_number(r, "END", &ray->end) ||
        !take_choice(r, "CONTACT", contacts, &options->contact) ||
        !take_choice(r, "PLANE", planes, &options->plane) ||
        !take_choice(r, "ENDS", ends, &options->ends) || !take_end(r)) {
        return false;
    }
    /* The library rejects these too, but its status does not say which argument was wrong. */
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(ray->origin[axis]) > ASHLAR_CELL_LIMIT) {
            return FAIL(r->error, "ORIGIN must be within %d cells of zero", ASHLAR_CELL_LIMIT);
        }
    }
    if (options->plane == ASHLAR_PLANE_BETWEEN && options->contact != ASHLAR_CONTACT_INTERIOR) {
        return FAIL(r->error, "PLANE between needs CONTACT interior");
    }
    return ray->end >= 0 || FAIL(r->error, "END must not be negative");
}

static bool is_short_enough_to_list(const ashlar_ray *ray) {
    const double speed =
        fabs(ray->direction[0]) + fabs(ray->direction[1]) + fabs(ray->direction[2]);
    return speed == 0 || ray->end <= MAX_LISTED_CELLS / speed;
}

bool run_cells(replay *r) {
    ashlar_ray ray;
    ashlar_ray_options policy;
    if (!take_ray(r, &ray, &policy)) return false;
    if (policy.plane == ASHLAR_PLANE_BETWEEN)
        return FAIL(r->error, "PLANE between is for ray only");
    if (!is_short_enough_to_list(&ray)) {
        return FAIL(r->error, "the ray crosses more than %d cells; lower END", MAX_LISTED_CELLS);
    }
    const ashlar_traversal_options options = {.struct_size = sizeof options,
                                              .contact = policy.contact,
                                              .plane = policy.plane,
                                              .ends = policy.ends};
    ashlar_traversal traversal;
    if (!succeeded(ashlar_traversal_begin(&traversal, &ray, &options), r->error)) return false;

    (void)fputs("cells", r->out);
    ashlar_visit visits[VISITS_AT_ONCE];
    for (size_t count = VISITS_AT_ONCE; count == VISITS_AT_ONCE;) {
        const ashlar_status status =
            ashlar_traversal_next(&traversal, visits, VISITS_AT_ONCE, &count);
        if (!succeeded(status, r->error)) return false;
        for (const ashlar_visit *v = visits; v < visits + count; v++) {
            (void)fprintf(r->out, " %d %d %d %.17g", v->cell[0], v->cell[1], v->cell[2], v->enter);
        }
    }
    (void)fputc('\n', r->out);
    return true;
}

bool run_ray(replay *r) {
    ashlar_ray ray;
    ashlar_ray_options options;
    ashlar_ray_hit hit;
    if (!take_ray(r, &ray, &options) ||
        !succeeded(ashlar_snapshot_cast_ray(r->snapshot, &ray, &options, &hit), r->error)) {
        return false;
    }
    if (hit.outcome == ASHLAR_OUTCOME_MISS) {
        (void)fputs("miss\n", r->out);
    } else {
        (void)fprintf(r->out, "%s %.17g %d %d %d\n",
                      hit.outcome == ASHLAR_OUTCOME_HIT ? "hit" : "unknown", hit.t, hit.cell[0],
                      hit.cell[1], hit.cell[2]);
    }
    return true;
}
