/* An A* node: one route into a region or an area, and its cost.
 *
 * A walker's node carries the state of the funnel algorithm: the route's last corner, and the
 * two portal ends that bound the view from there. So its cost is that of the route pulled tight,
 * and not that of a zigzag from portal to portal. Lengths are in cells from the corner of the
 * search's first chunk. */
#ifndef ASHLARI_NAV_SEARCH_NODE_H
#define ASHLARI_NAV_SEARCH_NODE_H

#include "base/assertion.h"
#include "base/platform/compiler.h"
#include "nav/agent/tolerances.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct ashlari_search_node {
    float point[3]; /* Where it enters the region. */
    float cost;     /* From the start to `point`: g, in A*. */
    float corner[2];
    float corner_cost;
    float sides[2][2]; /* Right and left. At the corner itself they bound nothing. */
    float total;       /* `cost` plus the unweighted heuristic: f, in A*. */
    uint32_t entry;    /* Of its tile, in the node pool. */
    uint32_t region;   /* In the coarse phase, an area. */
    uint32_t parent;
    uint32_t link; /* The link or entrance taken: in the parent's graph, or in `made_links`. */
} ashlari_search_node;

/* A rectangle, or for a walker a segment, that lies across `axis`. */
typedef struct ashlari_portal {
    float low[3];
    float high[3];
    int axis;
    bool forward;
    float rate_ratio; /* The rate beyond it, divided by the rate before it. */
} ashlari_portal;

ASHLARI_INLINE float ashlari_node_distance(const float *a, const float *b, int axes) {
    ASHLARI_ASSERT(axes == 2 || axes == 3);
    float square = (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
    if (axes == 3) square += (a[2] - b[2]) * (a[2] - b[2]);
    return sqrtf(square);
}

/* Where the rate changes at a portal, the cheapest line bends there, by Snell's law. This estimates
 * the fraction of its sideways run that comes before the portal. `before` and `after` are the
 * distances of its ends from the portal's plane. */
static inline float ashlari_refracted_fraction(float rate_ratio, float before, float after,
                                               float length) {
    const float ratio = rate_ratio < 1 ? rate_ratio : 1 / rate_ratio;
    const float costly = rate_ratio < 1 ? before : after;
    const float depth = before + after - costly + costly * ratio;
    const float run_squared = fmaxf(length * length - (before + after) * (before + after), 0);
    const float fraction =
        ratio * costly /
        sqrtf(depth * depth + (1 - ratio * ratio) * run_squared + ASHLARI_NAV_TINY);
    return rate_ratio < 1 ? fraction : 1 - fraction;
}

/* Approximates the point of a portal at which the line from `from` to `to` crosses most cheaply. */
ASHLARI_INLINE void ashlari_portal_aim(const ashlari_portal *portal, const float *from,
                                       const float *to, int axes, float *out_point) {
    ASHLARI_ASSERT(portal->axis < axes && portal->rate_ratio > 0);
    const float line = portal->low[portal->axis];
    const float before = fabsf(line - from[portal->axis]);
    const float after = fabsf(to[portal->axis] - line);
    const float fraction = ASHLARI_UNLIKELY(portal->rate_ratio != 1)
                               ? ashlari_refracted_fraction(portal->rate_ratio, before, after,
                                                            ashlari_node_distance(from, to, axes))
                               : before / (before + after + ASHLARI_NAV_TINY);
    for (int axis = 0; axis < axes; axis++) {
        const float at = from[axis] + (to[axis] - from[axis]) * fraction;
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

/* Starts a new funnel at the node's point. */
ASHLARI_INLINE void ashlari_funnel_restart(ashlari_search_node *node) {
    for (int axis = 0; axis < 2; axis++)
        node->corner[axis] = node->sides[0][axis] = node->sides[1][axis] = node->point[axis];
    node->corner_cost = node->cost;
}

/* Sets the corner, point and cost of `next`, which follows `node` over ground of this `rate`.
 * True if it turns at a new corner. */
ASHLARI_INLINE bool ashlari_funnel_advance(const ashlari_search_node *node,
                                           const ashlari_portal *portal, const float aim[2],
                                           float rate, ashlari_search_node *next) {
    ashlari_portal_aim(portal, node->corner, aim, 2, next->point);
    const bool past_right = ashlari_turn(node->corner, node->sides[0], next->point) < 0;
    const bool past_left = ashlari_turn(node->corner, node->sides[1], next->point) > 0;
    const float *corner = node->corner;
    next->corner_cost = node->corner_cost;
    if (past_right || past_left) {
        corner = node->sides[past_left];
        /* A point behind the corner is past both. */
        if (past_right && past_left &&
            ashlari_node_distance(node->sides[0], next->point, 2) <
                ashlari_node_distance(corner, next->point, 2))
            corner = node->sides[0];
        next->corner_cost += rate * ashlari_node_distance(node->corner, corner, 2);
        ashlari_portal_aim(portal, corner, aim, 2, next->point);
    }
    memcpy(next->corner, corner, sizeof next->corner);
    next->cost = next->corner_cost + rate * ashlari_node_distance(corner, next->point, 2);
    return past_right || past_left;
}

/* Narrows the funnel of `next` to the portal. */
ASHLARI_INLINE void ashlari_funnel_narrow(const ashlari_search_node *node,
                                          const ashlari_portal *portal, bool turned,
                                          ashlari_search_node *next) {
    const bool high_is_left = portal->forward == (portal->axis == 0);
    const float *ends[2] = {high_is_left ? portal->low : portal->high,
                            high_is_left ? portal->high : portal->low};
    const bool narrows_right = turned || ashlari_turn(node->corner, node->sides[0], ends[0]) >= 0;
    const bool narrows_left = turned || ashlari_turn(node->corner, node->sides[1], ends[1]) <= 0;
    memcpy(next->sides[0], narrows_right ? ends[0] : node->sides[0], sizeof next->sides[0]);
    memcpy(next->sides[1], narrows_left ? ends[1] : node->sides[1], sizeof next->sides[1]);
}

#endif
