/* A line is a ray in cell units. This file orders the times at which it crosses planes, exactly.
 *
 * The comparison is a filtered exact predicate: it uses rounded times where they differ by more
 * than their error, and exact arithmetic otherwise. */
#ifndef ASHLARI_RAY_EXACT_LINE_H
#define ASHLARI_RAY_EXACT_LINE_H

#include "base/exact.h"
#include "grid/tree/box.h"
#include "ray/exact/tolerances.h"

#include <ashlar/traversal.h>
#include <math.h>

/* The caller's rules for ties: at edges and corners, within grid planes, and at the ray's ends. */
typedef struct ashlari_policy {
    ashlar_contact contact;
    ashlar_plane plane;
    ashlar_ends ends;
} ashlari_policy;

/* A fourth axis, with origin 0 and direction 1, so that a plain t is a plane too. */
enum { ASHLARI_TIME_AXIS = 3 };

/* A time, kept exactly as the crossing of `plane` on `axis`. */
typedef struct ashlari_time {
    double plane;
    double rounded; /* Within four roundings of the truth; always 0 on an extreme line. */
    int axis;
} ashlari_time;

typedef struct ashlari_line {
    double origin[4];
    double direction[4];
    double residue[4]; /* For a line through two points, the rounding error of `direction`. */
    double inverse[3]; /* 1 / direction. 0 where that is 0, and on an extreme line. */
    ashlari_time end;
    int32_t step[3];
    ashlari_policy policy;
    /* Some number is so large or small that products of them could leave the range of doubles.
     * Every comparison on such a line is done in integers. */
    bool extreme;
} ashlari_line;

bool ashlari_policy_is_valid(const ashlari_policy *policy);

static inline bool ashlari_start_is_closed(const ashlari_policy *policy) {
    return policy->ends == ASHLAR_ENDS_CLOSED_CLOSED || policy->ends == ASHLAR_ENDS_CLOSED_OPEN;
}

static inline bool ashlari_end_is_closed(const ashlari_policy *policy) {
    return policy->ends == ASHLAR_ENDS_OPEN_CLOSED || policy->ends == ASHLAR_ENDS_CLOSED_CLOSED;
}

/* The axis that is stepped at `turn`, from 0 to 2, when all three tie. The default order is x, y,
 * z. */
int ashlari_policy_axis(const ashlari_policy *policy, int turn);

/* Divides a position by the cell size. False if it is not finite, or not in the range of cells. */
bool ashlari_position_to_cells(const double position[3], double cell_size, double out_cells[3]);

/* Divides a ray by the cell size, and flushes denormals. False if it is invalid. */
bool ashlari_ray_to_cells(const ashlar_ray *ray, double cell_size, ashlar_ray *out_ray);

/* `ray` has been through ashlari_ray_to_cells(). */
void ashlari_line_init(ashlari_line *line, const ashlar_ray *ray, const ashlari_policy *policy);

/* The time at which the line crosses `plane`. It is meaningful only if the line moves along
 * `axis`. */
ASHLARI_INLINE ashlari_time ashlari_time_at(const ashlari_line *line, int axis, double plane) {
    return (ashlari_time){plane, (plane - line->origin[axis]) * line->inverse[axis], axis};
}

/* The plain time `t`, which is not negative. */
ASHLARI_INLINE ashlari_time ashlari_time_of(const ashlari_line *line, double t) {
    return (ashlari_time){t, line->extreme ? 0 : ashlari_fmin(t, ASHLARI_RAY_MAX_TIME),
                          ASHLARI_TIME_AXIS};
}

int ashlari_times_compare_exactly(const ashlari_line *line, const ashlari_time *a,
                                  const ashlari_time *b);

/* The sign of a - b. */
ASHLARI_INLINE int ashlari_times_compare(const ashlari_line *line, const ashlari_time *a,
                                         const ashlari_time *b) {
    const double difference = a->rounded - b->rounded;
    if (fabs(difference) > (fabs(a->rounded) + fabs(b->rounded)) * ASHLARI_RAY_TIME_TOLERANCE)
        return difference > 0 ? 1 : -1;
    return ashlari_times_compare_exactly(line, a, b);
}

ASHLARI_INLINE int ashlari_time_sign(const ashlari_line *line, const ashlari_time *time) {
    const double origin = line->origin[time->axis];
    const int side = (time->plane > origin) - (time->plane < origin);
    return line->direction[time->axis] < 0 ? -side : side;
}

/* Rounds a time to the t that is reported, from 0 to the line's end. */
double ashlari_time_value(const ashlari_line *line, const ashlari_time *time);

/* The face through which a line that moves along `axis` enters a box. */
ASHLARI_INLINE ashlar_face ashlari_entry_face(const ashlari_line *line, int axis) {
    return (ashlar_face)(2 * axis + (line->step[axis] < 0));
}

#endif
