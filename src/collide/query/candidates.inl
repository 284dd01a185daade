/* Kernel part: keeping the first of the obstacles that a scan offers to a sweep. */
#ifndef ASHLARI_COLLIDE_QUERY_CANDIDATES_INL
#define ASHLARI_COLLIDE_QUERY_CANDIDATES_INL

#include "collide/narrow/time_of_impact.h"
#include "collide/query/probe.h"

typedef struct sweep {
    ashlari_course course;
    ashlari_vec4 start;
    ashlari_vec4 body_low;
    ashlari_vec4 body_high;
    ashlari_vec4 center;
    const ashlari_probe *probe;
    double tested_until; /* Cells that the bounds touch before this have been offered. */
    double passed;       /* When the body met unknown space, if it passes that. */
    double t;            /* Of the first obstacle so far. */
    double off_center;   /* Its squared distance from the body's centre then. */
    ashlari_obstacle first;
    uint64_t visits;
} sweep;

/* A box, relative to the start, that the body's bounds enter. */
typedef struct candidate {
    ashlari_vec4 low;
    ashlari_vec4 high;
    ashlari_ways ways;
    double entry;
    double touch;
} candidate;

ASHLARI_INLINE ashlari_vec4 corner_of(const int32_t cell[3]) {
    return vec4_from_ints(int4_make(cell[0], cell[1], cell[2], 0));
}

/* The broad phase. False unless the box is entered, and no later than `limit`. */
ASHLARI_INLINE bool approach(const sweep *moving, ashlari_vec4 low, ashlari_vec4 high, double limit,
                             candidate *out) {
    out->low = vec4_sub(low, moving->start);
    out->high = vec4_sub(high, moving->start);
    out->ways = ashlari_ways_to(&moving->course, vec4_sub(out->low, moving->body_high),
                                vec4_sub(out->high, moving->body_low));
    if (!ashlari_ways_lead_in(&moving->course, &out->ways, &out->entry)) return false;
    out->touch = ashlari_ways_touch(&moving->course, &out->ways);
    return out->touch <= limit;
}

ASHLARI_INLINE double latest_time(const sweep *moving) {
    return ashlari_fmin(ashlari_fmax(moving->t, 0), 1);
}

ASHLARI_INLINE double off_center(const sweep *moving, const candidate *box, double t) {
    const ashlari_vec4 center =
        vec4_add(moving->center, vec4_mul(moving->course.motion, vec4_repeat(t)));
    const ashlari_vec4 offset = vec4_sub(vec4_min(vec4_max(center, box->low), box->high), center);
    return vec4_sum3(vec4_mul(offset, offset));
}

/* Of obstacles met at once, a solid comes first, then the one nearest the body's centre, which is
 * never buried behind another. The rest makes the order total. */
static bool wins_tie(const sweep *moving, const int32_t cell[3], bool unknown, double distance) {
    if (unknown != ashlari_obstacle_is_unknown(&moving->first)) return !unknown;
    if (distance != moving->off_center) return distance < moving->off_center;
    for (int axis = 2; axis >= 0; axis--) {
        if (cell[axis] != moving->first.cell[axis]) return cell[axis] < moving->first.cell[axis];
    }
    return false;
}

/* The narrow phase. */
ASHLARI_INLINE void offer(sweep *moving, const int32_t cell[3], const ashlari_cell_obstacle *piece,
                          const candidate *box) {
    const double t = ashlari_impact(&moving->probe->body, &moving->course, box->low, box->high,
                                    &box->ways, box->touch, box->entry, latest_time(moving));
    if (t > moving->t || t > 1) return;
    const bool unknown = piece->material == ASHLAR_UNKNOWN;
    if (unknown && moving->probe->pass_unknown) {
        moving->passed = ashlari_fmin(moving->passed, t);
        return;
    }
    const double distance = off_center(moving, box, ashlari_fmax(t, 0));
    if (t == moving->t && !wins_tie(moving, cell, unknown, distance)) return;
    moving->t = t;
    moving->off_center = distance;
    moving->first = (ashlari_obstacle){{cell[0], cell[1], cell[2]}, *piece};
}

static ASHLARI_NOINLINE void offer_pieces(sweep *moving, const int32_t cell[3],
                                          ashlari_cell_obstacles pieces) {
    const ashlari_vec4 corner = corner_of(cell);
    for (ashlari_cell_obstacle piece; ashlari_cell_obstacles_next(&pieces, &piece);) {
        const ashlari_vec4 low = vec4_make(piece.min[0], piece.min[1], piece.min[2], 0);
        const ashlari_vec4 high = vec4_make(piece.max[0], piece.max[1], piece.max[2], 0);
        candidate box;
        if (approach(moving, vec4_add(corner, low), vec4_add(corner, high), latest_time(moving),
                     &box))
            offer(moving, cell, &piece, &box);
    }
}

static ASHLARI_NOINLINE bool enters_cube(const sweep *moving, const int32_t corner[3],
                                         int32_t size) {
    const ashlari_bounds cube = ashlari_bounds_around(corner, size, vec4_to_vec3(moving->start));
    return ashlari_impact_with(&moving->probe->body, &cube, vec4_to_vec3(moving->course.motion)) <=
           latest_time(moving);
}

static inline bool may_come_first(void *user, const int32_t corner[3], int32_t size,
                                  ashlari_view view) {
    const sweep *moving = user;
    const ashlari_vec4 low = corner_of(corner);
    candidate box;
    if (!approach(moving, low, vec4_add(low, vec4_repeat(size)), latest_time(moving), &box))
        return false;
    const ashlari_body *body = &moving->probe->body;
    if (body->kind > ASHLARI_BODY_ROUND && ashlari_body_dwarfs(body, size) &&
        !enters_cube(moving, corner, size))
        return false;
    /* More unknown space changes nothing once some has been met before it. */
    return view != ASHLARI_UNKNOWN_TILE || ashlari_fmin(moving->passed, moving->t) >= box.touch;
}

static inline bool test_cell(void *user, const int32_t cell[3], ashlari_view view) {
    sweep *moving = user;
    moving->visits++;
    const ashlari_vec4 low = corner_of(cell);
    candidate box;
    if (!approach(moving, low, vec4_add(low, vec4_repeat(1)), latest_time(moving), &box) ||
        box.touch < moving->tested_until)
        return true;
    /* On a floor several cells tie, and most can be dropped without reading their material. */
    if (box.touch == moving->t && box.entry >= 0 && !ashlari_obstacle_is_unknown(&moving->first) &&
        off_center(moving, &box, box.touch) > moving->off_center)
        return true;

    const ashlari_cell_obstacles pieces =
        ashlari_cell_obstacles_of(&moving->probe->filter, view, ashlari_cell_index(cell));
    if (ashlari_cell_obstacles_are_a_cube(&pieces)) {
        const ashlari_cell_obstacle cube = ashlari_cube_obstacle(pieces.material);
        offer(moving, cell, &cube, &box);
    } else {
        offer_pieces(moving, cell, pieces);
    }
    return moving->t != ASHLARI_INSIDE || ashlari_obstacle_is_unknown(&moving->first);
}

#endif
