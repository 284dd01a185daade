/* Times of impact for hulls, and for capsules that do not lie along an axis. */
#include "collide/narrow/time_of_impact.h"

#include "collide/narrow/distance.h"

/* The positions at which the hull overlaps the box form a convex polyhedron (their Minkowski
 * difference), with one face for each separating axis. So this clips a ray against those faces. */
double ashlari_hull_toi(const ashlari_body *body, const ashlari_aabb *box, ashlari_vec3 motion) {
    ASHLARI_ASSERT(body->kind == ASHLARI_BODY_HULL);
    double touch = 0;
    double enter = ASHLARI_TOI_INSIDE;
    double leave = 1;
    for (uint32_t i = 0; i < body->sat_axis_count; i++) {
        const double separation = ashlari_sat_separation(&body->sat_axes[i], box);
        const double approach = -vec3_dot(body->sat_axes[i].normal, motion);
        if (separation + ASHLARI_SLOP >= 0) {
            if (approach <= separation + ASHLARI_SLOP) return ASHLARI_TOI_NEVER;
            enter = ashlari_fmax(enter, (separation + ASHLARI_SLOP) / approach);
            if (separation > 0) touch = ashlari_fmax(touch, separation / approach);
        } else if (approach < separation + ASHLARI_SLOP) {
            leave = ashlari_fmin(leave, (separation + ASHLARI_SLOP) / approach);
        }
        if (enter >= leave) return ASHLARI_TOI_NEVER;
    }
    return enter < 0 ? ASHLARI_TOI_INSIDE : touch;
}

typedef struct capsule {
    ashlari_vec3 half_axis;
    ashlari_vec3 motion;
    double radius;
} capsule;

/* The sphere at one end of the capsule, -1 or 1, against the box. */
static double end_toi(const capsule *moving, const ashlari_aabb *box, double end) {
    const ashlari_sweep_motion path = ashlari_sweep_motion_of(vec4_from_vec3(moving->motion));
    const ashlari_aabb seen = ashlari_aabb_translate(box, moving->half_axis, -end);
    const ashlari_slabs slabs =
        ashlari_slabs_of(&path, vec4_from_vec3(seen.min), vec4_from_vec3(seen.max));
    return ashlari_fmax(ashlari_point_toi(&path, &slabs, moving->radius, 0, 1), 0);
}

/* The capsule's cylinder against a point. */
static double corner_toi(const capsule *moving, ashlari_vec3 corner) {
    const ashlari_vec3 along = vec3_normalize(moving->half_axis);
    const ashlari_vec3 offset = vec3_cross(corner, along);
    const ashlari_vec3 speed = vec3_cross(moving->motion, along);
    const double excess = vec3_dot(offset, offset) - moving->radius * moving->radius;
    double t = 0;
    if (excess >= 0) {
        const double approach = vec3_dot(offset, speed);
        const ashlari_vec3 miss = vec3_cross(offset, speed);
        const double discriminant =
            vec3_dot(speed, speed) * moving->radius * moving->radius - vec3_dot(miss, miss);
        if (approach <= 0 || discriminant <= 0) return ASHLARI_TOI_NEVER;
        t = excess / (approach + sqrt(discriminant));
    }
    const double height = vec3_dot(vec3_move(corner, moving->motion, -t), along);
    return fabs(height) <= vec3_length(moving->half_axis) ? t : ASHLARI_TOI_NEVER;
}

/* The cylinder against the edge that runs from `corner` up to `top` on `axis`, not counting its
 * ends. */
static double edge_toi(const capsule *moving, ashlari_vec3 corner, int axis, double top) {
    ASHLARI_ASSERT(top >= corner.at[axis]);
    ashlari_vec3 flat = moving->half_axis;
    flat.at[axis] = 0;
    const ashlari_vec3 across = vec3_normalize(vec3_cross(flat, vec3_along(axis, 1)));
    const double side = vec3_dot(across, corner);
    const double clearance = fabs(side) - moving->radius;
    double t = 0;
    if (clearance >= 0) {
        const double approach = vec3_dot(across, moving->motion) * (side < 0 ? -1 : 1);
        if (approach <= clearance) return ASHLARI_TOI_NEVER;
        t = clearance / approach;
    }
    const ashlari_vec3 seen = vec3_move(corner, moving->motion, -t);
    const double fraction = vec3_dot(seen, flat) / vec3_dot(flat, flat);
    const double height = fraction * moving->half_axis.at[axis] + moving->motion.at[axis] * t;
    return fabs(fraction) <= 1 && height >= corner.at[axis] && height <= top ? t
                                                                             : ASHLARI_TOI_NEVER;
}

/* The core must start outside the box. The first contact is then with an end of the capsule, a
 * corner of the box or an edge of the box. */
static double first_feature_toi(const capsule *moving, const ashlari_aabb *box) {
    double t = ashlari_fmin(end_toi(moving, box, -1), end_toi(moving, box, 1));
    for (int index = 0; index < 8; index++) {
        const ashlari_vec3 corner = ashlari_aabb_corner(box, index);
        t = ashlari_fmin(t, corner_toi(moving, corner));
        for (int axis = 0; axis < 3; axis++) {
            if (index >> axis & 1) continue;
            t = ashlari_fmin(t, edge_toi(moving, corner, axis, box->max.at[axis]));
        }
    }
    return t;
}

double ashlari_capsule_toi(const ashlari_body *body, const ashlari_aabb *box, ashlari_vec3 motion,
                           double t) {
    ASHLARI_ASSERT(body->kind == ASHLARI_BODY_CAPSULE && body->radius > ASHLARI_SLOP && t >= 0);
    capsule moving = {body->core, motion, body->radius - ASHLARI_SLOP};
    if (t == 0 && ashlari_segment_distance(vec3_scale(body->core, -1), body->core, box).distance <
                      moving.radius)
        return ASHLARI_TOI_INSIDE;
    /* A capsule thinner by the slop decides whether the box stops it, and the full one says
     * when. */
    const ashlari_aabb near = ashlari_aabb_translate(box, motion, -t);
    const double deep = t + first_feature_toi(&moving, &near);
    if (deep >= 1) return ASHLARI_TOI_NEVER;
    moving.radius = body->radius;
    return ashlari_fmin(t + first_feature_toi(&moving, &near), deep);
}

double ashlari_time_of_impact(const ashlari_body *body, const ashlari_aabb *box,
                              ashlari_vec3 motion) {
    const ashlari_sweep_motion path = ashlari_sweep_motion_of(vec4_from_vec3(motion));
    const ashlari_slabs slabs =
        ashlari_slabs_of(&path, vec4_from_vec3(vec3_sub(box->min, body->aabb.max)),
                         vec4_from_vec3(vec3_sub(box->max, body->aabb.min)));
    double entry;
    if (!ashlari_slabs_penetrate(&path, &slabs, &entry)) return ASHLARI_TOI_NEVER;
    return ashlari_toi_after_slabs(body, &path, vec4_from_vec3(box->min), vec4_from_vec3(box->max),
                                   &slabs, ashlari_slabs_touch_time(&path, &slabs), entry, 1);
}
