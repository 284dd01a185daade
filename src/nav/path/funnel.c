/* String pulling with the funnel algorithm, which finds the shortest line through a sequence of
 * portals. Where the cost of the ground changes, the line is refracted by Snell's law. */
#include "nav/path/funnel.h"

#include "base/exact.h"
#include "nav/agent/tolerances.h"

enum {
    BISECTIONS = 20,      /* They narrow a portal of 2^14 units to 2^-6. */
    REFRACTION_ROUNDS = 3 /* Moving one crossing changes the best point for its neighbours. */
};

/* Positive if `point` is to the left of the line from `apex` through `side`. */
static double turn(const double apex[2], const double side[2], const double point[2]) {
    return (side[0] - apex[0]) * (point[1] - apex[1]) - (side[1] - apex[1]) * (point[0] - apex[0]);
}

/* The right end of a crossing's portal for side 0, and the left for side 1. */
static const double *end_of(const ashlari_portal_crossing *crossing, int side) {
    if (crossing->is_fixed) return crossing->point;
    const bool high_is_left = crossing->link.forward == (crossing->link.axis == 0);
    return high_is_left == side ? crossing->high : crossing->low;
}

/* Narrows the funnel from `apex` until its sides cross. Returns the next corner, with its point
 * set. */
static ashlari_portal_crossing *find_corner(const double apex[2], ashlari_portal_crossing *next) {
    const double *sides[2] = {end_of(next, 0), end_of(next, 1)};
    ashlari_portal_crossing *owners[2] = {next, next};
    while (!next->is_fixed) {
        next++;
        for (int side = 0; side < 2; side++) {
            const double inward = side ? -1 : 1;
            const double *end = end_of(next, side);
            if (inward * turn(apex, sides[side], end) < 0) continue;
            if (inward * turn(apex, sides[!side], end) > 0) {
                memmove(owners[!side]->point, sides[!side], 2 * sizeof(double));
                return owners[!side];
            }
            sides[side] = end;
            owners[side] = next;
        }
    }
    return next;
}

/* Puts the crossings between two corners on the line that joins them, and returns the far corner.
 * If the line misses a portal, as it can where both corners lie along one, that crossing becomes a
 * corner and is returned instead. */
static ashlari_portal_crossing *draw_line(const double from[2], ashlari_portal_crossing *next,
                                          ashlari_portal_crossing *corner) {
    ASHLARI_ASSERT(next <= corner);
    double fraction = 0;
    for (; next < corner; next++) {
        const int axis = next->link.axis;
        const int other = 1 - axis;
        const double run = corner->point[axis] - from[axis];
        const double along = corner->point[other] - from[other];
        if (fabs(run) > ASHLARI_NAV_PARALLEL) {
            fraction = ashlari_fmax(fraction, (next->low[axis] - from[axis]) / run);
        } else if (fabs(along) > ASHLARI_NAV_PARALLEL) {
            fraction = ashlari_fmax(
                fraction, ((along > 0 ? next->low : next->high)[other] - from[other]) / along);
        }
        fraction = ashlari_fmin(fraction, 1);
        const double at = from[other] + along * fraction;
        next->point[axis] = next->low[axis];
        next->point[other] = ashlari_fmin(ashlari_fmax(at, next->low[other]), next->high[other]);
        next->is_corner = false;
        if (fabs(next->point[other] - at) + fabs(from[axis] + run * fraction - next->low[axis]) >
            ASHLARI_NAV_PORTAL_SLOP)
            break;
    }
    next->is_corner = true;
    return next;
}

static void pull(ashlari_portal_crossing *crossings, size_t count) {
    for (ashlari_portal_crossing *apex = crossings; apex < crossings + count - 1;) {
        double from[2] = {apex->point[0], apex->point[1]};
        if (apex->is_fixed) from[apex->link.axis] += apex->link.shift;
        apex = draw_line(from, apex + 1, find_corner(from, apex + 1));
    }
}

/* Moves a crossing between two rates to where the line through it is cheapest (Snell's law), by
 * bisection on the derivative of the cost. The 1 avoids a division by zero. */
static void refract(ashlari_portal_crossing *crossing) {
    const ashlari_portal_crossing *ends[2] = {crossing - 1, crossing + 1};
    while (!ends[0]->is_corner) ends[0]--;
    while (!ends[1]->is_corner) ends[1]++;
    const int axis = crossing->link.axis;
    const int other = 1 - axis;
    double range[2] = {crossing->low[other], crossing->high[other]};
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (range[0] + range[1]) / 2;
        double slope = 0;
        for (int k = 0; k < 2; k++) {
            const double along = middle - ends[k]->point[other];
            const double across = crossing->point[axis] - ends[k]->point[axis];
            slope += crossing->rates[k] * along / sqrt(along * along + across * across + 1);
        }
        range[slope > 0] = middle;
    }
    crossing->point[other] = (range[0] + range[1]) / 2;
}

static bool refract_all(ashlari_portal_crossing *crossings, size_t count) {
    bool any = false;
    for (size_t i = 1; i + 1 < count; i++) {
        if (crossings[i].rates[0] == crossings[i].rates[1]) continue;
        refract(&crossings[i]);
        any = true;
    }
    return any;
}

/* An off-mesh link is perpendicular to its ledge. So the first pull finds the best place for it,
 * and the last pulls with it fixed there. */
void ashlari_pull_walk(ashlari_portal_crossing *crossings, size_t count) {
    ASHLARI_ASSERT(count >= 2 && crossings[0].is_fixed && crossings[count - 1].is_fixed);
    pull(crossings, count);
    for (int round = 0; round < REFRACTION_ROUNDS && refract_all(crossings, count); round++)
        pull(crossings, count);
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any |= crossings[i].link.shift != 0;
        crossings[i].is_fixed |= crossings[i].link.shift != 0;
    }
    if (any) pull(crossings, count);
}
