/* The time of impact (TOI) of a translating body with one box, which is given relative to the
 * body's start. Time runs from 0 to 1 over the motion.
 *
 * Every test begins with the slab test on the body's AABB, which is the whole answer for an
 * axis-aligned box. Other bodies then refine it exactly, with no iteration to a tolerance.
 *
 * A box stops the body only if it would be penetrated by more than the slop before time 1. The time
 * of impact is then when the body first touches it. Boxes are held in vectors of four lanes, of
 * which the last is unused. */
#ifndef ASHLARI_COLLIDE_NARROW_TIME_OF_IMPACT_H
#define ASHLARI_COLLIDE_NARROW_TIME_OF_IMPACT_H

#include "base/simd/vec4.inl"
#include "collide/narrow/body.h"

#define ASHLARI_TOI_NEVER 2.0
#define ASHLARI_TOI_INSIDE (-1.0) /* The body starts more than the slop inside. */

/* A motion, prepared for slab tests. On an axis with no motion, times are vast but finite. */
typedef struct ashlari_sweep_motion {
    ashlari_vec4 motion;
    ashlari_vec4 speed;
    ashlari_vec4 divisor;
    ashlari_vec4 inverse;
    /* Added to entry times, so that an axis with no motion never enters what it only touches. */
    ashlari_vec4 delay;
} ashlari_sweep_motion;

/* For each axis, the distance that the body's AABB travels until it enters a box's slab, and until
 * it has left it. */
typedef struct ashlari_slabs {
    ashlari_vec4 enter;
    ashlari_vec4 exit;
} ashlari_slabs;

ASHLARI_INLINE ashlari_vec4 vec4_from_vec3(ashlari_vec3 a) {
    return vec4_make(a.at[0], a.at[1], a.at[2], 0);
}

ASHLARI_INLINE ashlari_vec3 vec4_to_vec3(ashlari_vec4 a) {
    ashlari_vec3 result;
    vec4_store3(result.at, a);
    return result;
}

ASHLARI_INLINE ashlari_sweep_motion ashlari_sweep_motion_of(ashlari_vec4 motion) {
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 size = vec4_abs(motion);
    const ashlari_vec4 negligible = vec4_repeat(ASHLARI_NEGLIGIBLE);
    const ashlari_vec4 divisor =
        vec4_if_less(size, negligible, vec4_repeat(ASHLARI_STILL_SPEED), size);
    return (ashlari_sweep_motion){
        vec4_if_less(size, negligible, zero, motion), vec4_if_less(size, negligible, zero, size),
        divisor, vec4_div(vec4_repeat(1), divisor),
        vec4_if_less(size, negligible, vec4_repeat(ASHLARI_TOI_NEVER), zero)};
}

/* `below` is the box's minimum less the body's maximum, and `above` the box's maximum less the
 * body's minimum. */
ASHLARI_INLINE ashlari_slabs ashlari_slabs_of(const ashlari_sweep_motion *path, ashlari_vec4 below,
                                              ashlari_vec4 above) {
    const ashlari_vec4 zero = vec4_repeat(0);
    return (ashlari_slabs){vec4_if_less(path->motion, zero, vec4_sub(zero, above), below),
                           vec4_if_less(path->motion, zero, vec4_sub(zero, below), above)};
}

/* Whether the AABB penetrates the box by more than the slop during the motion. `out_time` is when
 * it does, and negative if it starts that deep. */
ASHLARI_INLINE bool ashlari_slabs_penetrate(const ashlari_sweep_motion *path,
                                            const ashlari_slabs *slabs, double *out_time) {
    const ashlari_vec4 slop = vec4_repeat(ASHLARI_SLOP);
    const ashlari_vec4 enter =
        vec4_add(vec4_mul(vec4_add(slabs->enter, slop), path->inverse), path->delay);
    const ashlari_vec4 leave = vec4_mul(vec4_sub(slabs->exit, slop), path->inverse);
    *out_time = vec4_max_lane(vec4_with_last(enter, -1));
    return ashlari_fmax(*out_time, 0) < vec4_min_lane(vec4_with_last(leave, 1));
}

/* When the AABB first touches a box that it penetrates. It divides instead of multiplying by the
 * inverse, so that equal times compare equal. */
ASHLARI_INLINE double ashlari_slabs_touch_time(const ashlari_sweep_motion *path,
                                               const ashlari_slabs *slabs) {
    return vec4_max_lane(vec4_with_last(vec4_div(slabs->enter, path->divisor), 0));
}

/* A ray against a box rounded by `radius`: the first time from `t` to `limit` at which the point
 * with these slabs is nearer than that. The squared distance is convex, and quadratic between the
 * knots at which the point crosses the box's planes, so each span between knots is solved in
 * turn. */
ASHLARI_INLINE double ashlari_point_toi(const ashlari_sweep_motion *path,
                                        const ashlari_slabs *slabs, double radius, double t,
                                        double limit) {
    ASHLARI_ASSERT(radius > 0 && t >= 0);
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 never = vec4_repeat(ASHLARI_TOI_NEVER);
    const ashlari_vec4 enter = vec4_mul(slabs->enter, path->inverse);
    const ashlari_vec4 leave = vec4_mul(slabs->exit, path->inverse);
    for (;;) {
        const ashlari_vec4 now = vec4_repeat(t);
        const ashlari_vec4 place = vec4_mul(path->speed, now);
        const ashlari_vec4 offset =
            vec4_sub(place, vec4_if_less(now, enter, slabs->enter,
                                         vec4_if_less(now, leave, place, slabs->exit)));
        const double excess = vec4_sum3(vec4_mul(offset, offset)) - radius * radius;
        if (excess < 0) return t == 0 ? ASHLARI_TOI_INSIDE : t;
        const ashlari_vec4 speed =
            vec4_if_less(now, enter, path->speed, vec4_if_less(now, leave, zero, path->speed));
        const double slope = vec4_sum3(vec4_mul(offset, speed));
        if (slope >= 0) return ASHLARI_TOI_NEVER;
        const double knot = vec4_min_lane(
            vec4_with_last(vec4_if_less(now, enter, enter, vec4_if_less(now, leave, leave, never)),
                           ASHLARI_TOI_NEVER));
        const double discriminant = slope * slope - vec4_sum3(vec4_mul(speed, speed)) * excess;
        const double root = t + excess / (sqrt(ashlari_fmax(discriminant, 0)) - slope);
        if (discriminant > 0 && root <= knot) return root <= limit ? root : ASHLARI_TOI_NEVER;
        if (knot > limit) return ASHLARI_TOI_NEVER;
        t = knot;
    }
}

/* Whether a point stays over one face of the box from time `touch` to time `entry`. A sphere around
 * it then has the same time of impact as its AABB. */
ASHLARI_INLINE bool ashlari_stays_over_a_face(const ashlari_sweep_motion *path,
                                              const ashlari_slabs *slabs, double touch,
                                              double entry) {
    const uint32_t within = vec4_less(slabs->enter, vec4_mul(path->speed, vec4_repeat(touch))) &
                            vec4_less(vec4_mul(path->speed, vec4_repeat(entry)), slabs->exit);
    const uint32_t outside = ~within & 7;
    return entry >= 0 && !(outside & (outside - 1));
}

/* The cases of ashlari_toi_after_slabs() that are not inline. `t` is when the AABB touches the
 * box. */
double ashlari_capsule_toi(const ashlari_body *body, const ashlari_aabb *box, ashlari_vec3 motion,
                           double t);
double ashlari_hull_toi(const ashlari_body *body, const ashlari_aabb *box, ashlari_vec3 motion);

/* The time of impact with a box that the body's AABB touches at `touch` and penetrates at `entry`.
 * An impact after `limit` may be reported as ASHLARI_TOI_NEVER. */
ASHLARI_INLINE double ashlari_toi_after_slabs(const ashlari_body *body,
                                              const ashlari_sweep_motion *path, ashlari_vec4 min,
                                              ashlari_vec4 max, const ashlari_slabs *slabs,
                                              double touch, double entry, double limit) {
    ASHLARI_ASSERT(limit >= 0 && limit <= 1 && touch >= 0);
    if (body->kind == ASHLARI_BODY_BOX) return entry < 0 ? ASHLARI_TOI_INSIDE : touch;
    if (body->kind == ASHLARI_BODY_ROUND) {
        const ashlari_vec4 radius = vec4_repeat(body->radius);
        const ashlari_slabs core = {vec4_add(slabs->enter, radius), vec4_sub(slabs->exit, radius)};
        if (ashlari_stays_over_a_face(path, &core, touch, entry)) return touch;
        const double t =
            ashlari_fmax(ashlari_point_toi(path, &core, body->radius, touch, limit), 0);
        if (t > limit) return ASHLARI_TOI_NEVER;
        const double deep = ashlari_point_toi(path, &core, body->radius - ASHLARI_SLOP, t, 1);
        return deep < 1 ? ashlari_fmin(t, deep) : ASHLARI_TOI_NEVER;
    }
    const ashlari_aabb box = {vec4_to_vec3(min), vec4_to_vec3(max)};
    const ashlari_vec3 motion = vec4_to_vec3(path->motion);
    return body->kind == ASHLARI_BODY_HULL ? ashlari_hull_toi(body, &box, motion)
                                           : ashlari_capsule_toi(body, &box, motion, touch);
}

/* The whole test for one box: a time from 0 to 1, ASHLARI_TOI_INSIDE or ASHLARI_TOI_NEVER. */
double ashlari_time_of_impact(const ashlari_body *body, const ashlari_aabb *box,
                              ashlari_vec3 motion);

#endif
