/* Times of impact for bodies that are not aligned with the axes. */
#include "collide/narrow/time_of_impact.h"

#include "collide/narrow/distance.h"

/* The hull's position is in the box exactly while it is behind every side, so this is a ray
 * against a convex polyhedron. */
double ashlari_hull_impact(const ashlari_body *body, const ashlari_bounds *box,
                           ashlari_vec3 motion) {
    double touch = 0;
    double enter = ASHLARI_INSIDE;
    double leave = 1;
    for (uint32_t i = 0; i < body->side_count; i++) {
        const double gap = ashlari_side_gap(&body->sides[i], box);
        const double approach = -vec3_dot(body->sides[i].normal, motion);
        if (gap + ASHLARI_SLOP >= 0) {
            if (approach <= gap + ASHLARI_SLOP) return ASHLARI_NEVER;
            enter = ashlari_fmax(enter, (gap + ASHLARI_SLOP) / approach);
            if (gap > 0) touch = ashlari_fmax(touch, gap / approach);
        } else if (approach < gap + ASHLARI_SLOP) {
            leave = ashlari_fmin(leave, (gap + ASHLARI_SLOP) / approach);
        }
        if (enter >= leave) return ASHLARI_NEVER;
    }
    return enter < 0 ? ASHLARI_INSIDE : touch;
}

typedef struct capsule {
    ashlari_vec3 half_axis;
    ashlari_vec3 motion;
    double radius;
} capsule;

static double end_impact(const capsule *moving, const ashlari_bounds *box, double end) {
    const ashlari_course course = ashlari_course_of(vec4_from_vec3(moving->motion));
    const ashlari_bounds seen = ashlari_bounds_move(box, moving->half_axis, -end);
    const ashlari_ways ways =
        ashlari_ways_to(&course, vec4_from_vec3(seen.low), vec4_from_vec3(seen.high));
    return ashlari_fmax(ashlari_point_impact(&course, &ways, moving->radius, 0, 1), 0);
}

/* The capsule's cylinder against a point. */
static double corner_impact(const capsule *moving, ashlari_vec3 corner) {
    const ashlari_vec3 along = vec3_normalize(moving->half_axis);
    const ashlari_vec3 gap = vec3_cross(corner, along);
    const ashlari_vec3 speed = vec3_cross(moving->motion, along);
    const double excess = vec3_dot(gap, gap) - moving->radius * moving->radius;
    double t = 0;
    if (excess >= 0) {
        const double approach = vec3_dot(gap, speed);
        const ashlari_vec3 miss = vec3_cross(gap, speed);
        const double discriminant =
            vec3_dot(speed, speed) * moving->radius * moving->radius - vec3_dot(miss, miss);
        if (approach <= 0 || discriminant <= 0) return ASHLARI_NEVER;
        t = excess / (approach + sqrt(discriminant));
    }
    const double height = vec3_dot(vec3_move(corner, moving->motion, -t), along);
    return fabs(height) <= vec3_length(moving->half_axis) ? t : ASHLARI_NEVER;
}

/* The cylinder against the inside of the edge that runs from `corner` up to `top` on `axis`. */
static double edge_impact(const capsule *moving, ashlari_vec3 corner, int axis, double top) {
    ashlari_vec3 flat = moving->half_axis;
    flat.at[axis] = 0;
    const ashlari_vec3 across = vec3_normalize(vec3_cross(flat, vec3_along(axis, 1)));
    const double side = vec3_dot(across, corner);
    const double way = fabs(side) - moving->radius;
    double t = 0;
    if (way >= 0) {
        const double approach = vec3_dot(across, moving->motion) * (side < 0 ? -1 : 1);
        if (approach <= way) return ASHLARI_NEVER;
        t = way / approach;
    }
    const ashlari_vec3 seen = vec3_move(corner, moving->motion, -t);
    const double share = vec3_dot(seen, flat) / vec3_dot(flat, flat);
    const double height = share * moving->half_axis.at[axis] + moving->motion.at[axis] * t;
    return fabs(share) <= 1 && height >= corner.at[axis] && height <= top ? t : ASHLARI_NEVER;
}

/* For a core that starts outside the box. It is first met by an end, a corner or an edge. */
static double first_feature(const capsule *moving, const ashlari_bounds *box) {
    double t = ashlari_fmin(end_impact(moving, box, -1), end_impact(moving, box, 1));
    for (int index = 0; index < 8; index++) {
        const ashlari_vec3 corner = ashlari_bounds_corner(box, index);
        t = ashlari_fmin(t, corner_impact(moving, corner));
        for (int axis = 0; axis < 3; axis++) {
            if (index >> axis & 1) continue;
            t = ashlari_fmin(t, edge_impact(moving, corner, axis, box->high.at[axis]));
        }
    }
    return t;
}

double ashlari_capsule_impact(const ashlari_body *body, const ashlari_bounds *box,
                              ashlari_vec3 motion, double t) {
    capsule moving = {body->core, motion, body->radius - ASHLARI_SLOP};
    if (t == 0 && ashlari_gap_to_segment(vec3_scale(body->core, -1), body->core, box).distance <
                      moving.radius)
        return ASHLARI_INSIDE;
    const ashlari_bounds near = ashlari_bounds_move(box, motion, -t);
    const double deep = t + first_feature(&moving, &near);
    if (deep >= 1) return ASHLARI_NEVER;
    moving.radius = body->radius;
    return ashlari_fmin(t + first_feature(&moving, &near), deep);
}

double ashlari_impact_with(const ashlari_body *body, const ashlari_bounds *box,
                           ashlari_vec3 motion) {
    const ashlari_course course = ashlari_course_of(vec4_from_vec3(motion));
    const ashlari_ways ways =
        ashlari_ways_to(&course, vec4_from_vec3(vec3_sub(box->low, body->bounds.high)),
                        vec4_from_vec3(vec3_sub(box->high, body->bounds.low)));
    double entry;
    if (!ashlari_ways_lead_in(&course, &ways, &entry)) return ASHLARI_NEVER;
    return ashlari_impact(body, &course, vec4_from_vec3(box->low), vec4_from_vec3(box->high), &ways,
                          ashlari_ways_touch(&course, &ways), entry, 1);
}
