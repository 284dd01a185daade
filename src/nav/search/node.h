/* A way into a region or an area, and its cost.
 *
 * A walker's label carries the funnel of its way so far: the last corner, and the two portal ends
 * that bound the view from there. Its cost is so that of the string pulled tight, and not of a
 * zigzag from portal to portal. Lengths are in cells from the corner of the search's first chunk.
 */
#ifndef ASHLARI_NAV_SEARCH_NODE_H
#define ASHLARI_NAV_SEARCH_NODE_H

#include "base/platform/compiler.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct ashlari_label {
    float point[3]; /* On the portal, where it leads best toward the goal. */
    float cost;     /* Up to there. */
    float corner[2];
    float corner_cost;
    float sides[2][2]; /* Right and left. At the corner itself they bound nothing. */
    float estimate;    /* Of the whole way. */
    uint32_t page;
    uint32_t node;
    uint32_t parent;
    uint32_t link; /* Or gate: in the parent's graph, or among those made for open sites. */
} ashlari_label;

/* A rectangle, or for a walker a segment, that lies across `axis`. */
typedef struct ashlari_portal {
    float low[3];
    float high[3];
    int axis;
    bool forward;
    float bend; /* The cost beyond it over the cost before. */
} ashlari_portal;

ASHLARI_INLINE float ashlari_span(const float *a, const float *b, int axes) {
    float square = (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
    if (axes == 3) square += (a[2] - b[2]) * (a[2] - b[2]);
    return sqrtf(square);
}

/* The share of a way's sideways run that comes before a portal at which it is bent, by Snell's law
 * with a first guess at the angle on the cheaper side. */
static inline float ashlari_bent_share(float bend, float before, float after, float length) {
    const float ratio = bend < 1 ? bend : 1 / bend;
    const float dear = bend < 1 ? before : after;
    const float depth = before + after - dear + dear * ratio;
    const float run_squared = fmaxf(length * length - (before + after) * (before + after), 0);
    const float share =
        ratio * dear / sqrtf(depth * depth + (1 - ratio * ratio) * run_squared + 1e-20F);
    return bend < 1 ? share : 1 - share;
}

/* The point of a portal that is about on the cheapest way from `from` to `to`, or nearest to it. */
ASHLARI_INLINE void ashlari_portal_aim(const ashlari_portal *portal, const float *from,
                                       const float *to, int axes, float *out_point) {
    const float line = portal->low[portal->axis];
    const float before = fabsf(line - from[portal->axis]);
    const float after = fabsf(to[portal->axis] - line);
    const float share =
        ASHLARI_UNLIKELY(portal->bend != 1)
            ? ashlari_bent_share(portal->bend, before, after, ashlari_span(from, to, axes))
            : before / (before + after + 1e-20F);
    for (int axis = 0; axis < axes; axis++) {
        const float at = from[axis] + (to[axis] - from[axis]) * share;
        const float above = at > portal->low[axis] ? at : portal->low[axis];
        out_point[axis] = above < portal->high[axis] ? above : portal->high[axis];
    }
}

/* Positive if `point` is to the left of the line from `corner` through `side`. */
ASHLARI_INLINE float ashlari_turn(const float corner[2], const float side[2],
                                  const float point[2]) {
    return (side[0] - corner[0]) * (point[1] - corner[1]) -
           (side[1] - corner[1]) * (point[0] - corner[0]);
}

/* Starts a new funnel at the label's point. */
ASHLARI_INLINE void ashlari_label_anchor(ashlari_label *label) {
    for (int axis = 0; axis < 2; axis++)
        label->corner[axis] = label->sides[0][axis] = label->sides[1][axis] = label->point[axis];
    label->corner_cost = label->cost;
}

/* Sets the corner, point and cost of `next`, which follows `label` over ground of this `rate`.
 * True if it turns at a new corner. */
ASHLARI_INLINE bool ashlari_label_reach(const ashlari_label *label, const ashlari_portal *portal,
                                        const float aim[2], float rate, ashlari_label *next) {
    ashlari_portal_aim(portal, label->corner, aim, 2, next->point);
    const bool past_right = ashlari_turn(label->corner, label->sides[0], next->point) < 0;
    const bool past_left = ashlari_turn(label->corner, label->sides[1], next->point) > 0;
    const float *corner = label->corner;
    next->corner_cost = label->corner_cost;
    if (past_right || past_left) {
        corner = label->sides[past_left];
        /* A point behind the corner is past both. */
        if (past_right && past_left &&
            ashlari_span(label->sides[0], next->point, 2) < ashlari_span(corner, next->point, 2))
            corner = label->sides[0];
        next->corner_cost += rate * ashlari_span(label->corner, corner, 2);
        ashlari_portal_aim(portal, corner, aim, 2, next->point);
    }
    memcpy(next->corner, corner, sizeof next->corner);
    next->cost = next->corner_cost + rate * ashlari_span(corner, next->point, 2);
    return past_right || past_left;
}

/* Narrows the funnel of `next` to the portal. */
ASHLARI_INLINE void ashlari_label_narrow(const ashlari_label *label, const ashlari_portal *portal,
                                         bool turned, ashlari_label *next) {
    const bool high_is_left = portal->forward == (portal->axis == 0);
    const float *ends[2] = {high_is_left ? portal->low : portal->high,
                            high_is_left ? portal->high : portal->low};
    const bool narrows_right = turned || ashlari_turn(label->corner, label->sides[0], ends[0]) >= 0;
    const bool narrows_left = turned || ashlari_turn(label->corner, label->sides[1], ends[1]) <= 0;
    memcpy(next->sides[0], narrows_right ? ends[0] : label->sides[0], sizeof next->sides[0]);
    memcpy(next->sides[1], narrows_left ? ends[1] : label->sides[1], sizeof next->sides[1]);
}

#endif
