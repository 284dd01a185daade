/* Times of impact with a triangle. Each is a raycast from the origin against the Minkowski
 * difference of the triangle and the body. For a box or a hull that is a polyhedron, with a face
 * for each separating axis. For a sphere or a capsule it is a few polygons, rounded by the radius.
 */
#include "collide/narrow/time_of_impact.h"
#include "collide/narrow/triangle_axes.h"

/* A ray that is being clipped by one separating plane after another. */
typedef struct clipped_ray {
    ashlari_vec3 motion;
    double limit;
    double leave;
    ashlari_triangle_impact impact;
} clipped_ray;

/* False once the body is known to miss. */
ASHLARI_INLINE bool clip_ray(void *user, ashlari_vec3 normal, double separation) {
    clipped_ray *ray = user;
    const double approach = -vec3_dot(normal, ray->motion);
    const double clearance = separation + ASHLARI_SLOP;
    if (clearance >= 0) {
        if (approach <= clearance || separation > approach * ray->limit + ASHLARI_SLOP)
            return false;
        const double entry = clearance / approach;
        if (entry > ray->impact.entry) {
            ray->impact.entry = entry;
            ray->impact.normal = normal;
        }
        ray->impact.touch = ashlari_fmax(ray->impact.touch, separation / approach);
    } else if (approach < clearance) {
        ray->leave = ashlari_fmin(ray->leave, clearance / approach);
    }
    return ray->impact.entry < ray->leave;
}

static double polyhedron_toi(const ashlari_body *body, const ashlari_local_triangle *triangle,
                             clipped_ray *ray) {
    if (!ashlari_visit_triangle_axes(body, triangle, clip_ray, ray)) return ASHLARI_TOI_NEVER;
    return ray->impact.entry < 0 ? ASHLARI_TOI_INSIDE : ray->impact.touch;
}

/* A ray against shapes that are rounded by `radius`. Each test lowers `t` if it finds an earlier
 * hit, or makes it ASHLARI_TOI_INSIDE. */
typedef struct thick_ray {
    ashlari_vec3 motion;
    double radius;
    double t; /* It starts as the limit. */
    bool has_hit;
    ashlari_vec3 away; /* From the shape to the ray at `t`, of any length. */
} thick_ray;

ASHLARI_INLINE void record_hit(thick_ray *ray, double t, ashlari_vec3 away) {
    if (t > ray->t) return;
    ray->t = t;
    ray->has_hit = true;
    ray->away = away;
}

/* When a point that is `offset` away from a circle or a sphere, and closes in with `speed`, enters
 * it. */
ASHLARI_INLINE double entry_time(ashlari_vec3 offset, ashlari_vec3 speed, double squared_radius) {
    const double excess = vec3_dot(offset, offset) - squared_radius;
    if (excess < 0) return ASHLARI_TOI_INSIDE;
    const double approach = vec3_dot(offset, speed);
    if (approach <= 0) return ASHLARI_TOI_NEVER;
    const ashlari_vec3 miss = vec3_cross(offset, speed);
    const double discriminant = vec3_dot(speed, speed) * squared_radius - vec3_dot(miss, miss);
    return discriminant > 0 ? excess / (approach + sqrt(discriminant)) : ASHLARI_TOI_NEVER;
}

/* The segment from `from` to `from + along`. A ray that enters its infinite cylinder past one end
 * can only hit the sphere at that end. */
static void cast_at_segment(thick_ray *ray, ashlari_vec3 from, ashlari_vec3 along) {
    const double squared_length = vec3_dot(along, along);
    const double squared_radius = ray->radius * ray->radius;
    double t = entry_time(vec3_cross(from, along), vec3_cross(ray->motion, along),
                          squared_radius * squared_length);
    if (t > ray->t) return;
    const ashlari_vec3 seen = vec3_sub(vec3_scale(ray->motion, ashlari_fmax(t, 0)), from);
    const double place = vec3_dot(seen, along);
    if (place > 0 && place < squared_length) {
        record_hit(ray, t, vec3_move(vec3_scale(seen, squared_length), along, -place));
        return;
    }
    const ashlari_vec3 end = place > 0 ? vec3_add(from, along) : from;
    t = entry_time(end, ray->motion, squared_radius);
    record_hit(ray, t, vec3_sub(vec3_scale(ray->motion, ashlari_fmax(t, 0)), end));
}

/* A convex polygon, counter-clockwise around the unit vector `normal`. The ray hits its face, or a
 * side that it passes outside of while it is within the radius of the polygon's plane. */
ASHLARI_INLINE void cast_at_polygon(thick_ray *ray, const ashlari_vec3 *corners, int count,
                                    ashlari_vec3 normal) {
    const double height = -vec3_dot(normal, corners[0]);
    const ashlari_vec3 toward_ray = vec3_scale(normal, copysign(1, height));
    const double clearance = fabs(height) - ray->radius;
    const double approach = -vec3_dot(toward_ray, ray->motion);
    if (clearance >= 0 && (approach <= 0 || approach * ray->t < clearance)) return;
    const double t = clearance >= 0 ? clearance / approach : ASHLARI_TOI_INSIDE;

    const ashlari_vec3 first = vec3_scale(ray->motion, ashlari_fmax(t, 0));
    const ashlari_vec3 last = vec3_scale(ray->motion, ashlari_fmax(ray->t, 0));
    bool starts_outside = false;
    uint32_t sides = 0;
    for (int i = 0; i < count; i++) {
        const ashlari_vec3 side = vec3_sub(corners[i + 1 == count ? 0 : i + 1], corners[i]);
        const ashlari_vec3 outward = vec3_cross(side, normal);
        const double before = vec3_dot(outward, vec3_sub(first, corners[i]));
        const double after = vec3_dot(outward, vec3_sub(last, corners[i]));
        const double least = ashlari_fmin(before, after);
        if (least > 0 && least * least > ray->radius * ray->radius * vec3_dot(side, side)) return;
        starts_outside |= before > 0;
        sides |= (uint32_t)(ashlari_fmax(before, after) > 0) << i;
    }
    if (!starts_outside) {
        record_hit(ray, t, toward_ray);
        return;
    }
    for (; sides; sides &= sides - 1) {
        const int i = (int)ashlari_lowest_bit(sides);
        cast_at_segment(ray, corners[i], vec3_sub(corners[i + 1 == count ? 0 : i + 1], corners[i]));
    }
}

/* The sphere at `center` against the triangle. */
static void cast_sphere(thick_ray *ray, const ashlari_local_triangle *triangle,
                        ashlari_vec3 center) {
    const ashlari_local_triangle seen = ashlari_triangle_translate(triangle, center, -1);
    cast_at_polygon(ray, seen.corners, 3, seen.normal);
}

/* The whole capsule against one edge, which is a ray against a parallelogram. */
static void cast_at_edge(thick_ray *ray, ashlari_vec3 from, ashlari_vec3 to,
                         ashlari_vec3 half_axis) {
    const ashlari_vec3 corners[4] = {vec3_sub(from, half_axis), vec3_sub(to, half_axis),
                                     vec3_add(to, half_axis), vec3_add(from, half_axis)};
    const ashlari_vec3 edge = vec3_sub(to, from);
    const ashlari_vec3 across = vec3_cross(edge, half_axis);
    const double squared_area = vec3_dot(across, across);
    if (squared_area > ASHLARI_MIN_PARALLELOGRAM_SINE * ASHLARI_MIN_PARALLELOGRAM_SINE *
                           vec3_dot(edge, edge) * vec3_dot(half_axis, half_axis)) {
        cast_at_polygon(ray, corners, 4, vec3_scale(across, 1 / sqrt(squared_area)));
        return;
    }
    for (int i = 0; i < 4; i++)
        cast_at_segment(ray, corners[i], vec3_sub(corners[(i + 1) % 4], corners[i]));
}

/* When a sphere or a capsule first touches the triangle, up to `limit`. `end` is the end of its
 * core that is nearer to the triangle's plane, and so the only one that can hit the face. */
static double round_toi(const ashlari_local_triangle *triangle, ashlari_vec3 end, double radius,
                        ashlari_vec3 motion, double limit) {
    thick_ray ray = {.motion = motion, .radius = radius, .t = limit};
    cast_sphere(&ray, triangle, end);
    /* If that end leads in the direction of the hit, the rest of the capsule is behind it. */
    const bool is_settled =
        vec3_dot(end, end) == 0 || (ray.has_hit && (ray.t < 0 || vec3_dot(ray.away, end) <= 0));
    if (!is_settled) {
        if (ashlari_triangle_is_pierced(triangle, end)) return ASHLARI_TOI_INSIDE;
        for (int i = 0; i < 3 && ray.t >= 0; i++)
            cast_at_edge(&ray, triangle->corners[i], triangle->corners[(i + 1) % 3], end);
    }
    return ray.has_hit ? ray.t : ASHLARI_TOI_NEVER;
}

static double round_body_toi(const ashlari_body *body, const ashlari_local_triangle *triangle,
                             clipped_ray *ray) {
    /* The triangle's plane rules out most, and above all the ground that a body slides on. */
    const double height = -vec3_dot(triangle->normal, triangle->corners[0]);
    const ashlari_vec3 toward_body = vec3_scale(triangle->normal, copysign(1, height));
    const double rise = vec3_dot(toward_body, body->core);
    if (!clip_ray(ray, toward_body, fabs(height) - fabs(rise) - body->radius))
        return ASHLARI_TOI_NEVER;
    const ashlari_vec3 end = vec3_scale(body->core, -copysign(1, rise));
    const ashlari_vec3 motion = ray->motion;
    ashlari_triangle_impact *impact = &ray->impact;
    if (impact->entry >= 0 &&
        ashlari_triangle_spans(triangle, vec3_move(end, motion, impact->touch)) &&
        ashlari_triangle_spans(triangle, vec3_move(end, motion, impact->entry)))
        return impact->touch;

    impact->normal = (ashlari_vec3){{0}};
    /* The full body says when, and one that is thinner by the slop says whether. */
    const double t = round_toi(triangle, end, body->radius, motion, ray->limit);
    if (t > 1) return ASHLARI_TOI_NEVER;
    impact->touch = ashlari_fmax(t, 0);
    const ashlari_local_triangle near =
        ashlari_triangle_translate(triangle, motion, -impact->touch);
    const double deep =
        round_toi(&near, end, body->radius - ASHLARI_SLOP, motion, 1 - impact->touch);
    if (deep < 0 && impact->touch == 0) return ASHLARI_TOI_INSIDE;
    impact->entry = impact->touch + ashlari_fmax(deep, 0);
    return impact->entry < 1 ? impact->touch : ASHLARI_TOI_NEVER;
}

double ashlari_triangle_toi(const ashlari_body *body, const ashlari_local_triangle *triangle,
                            ashlari_vec3 motion, double limit,
                            ashlari_triangle_impact *out_impact) {
    ASHLARI_ASSERT(limit >= 0 && limit <= 1);
    clipped_ray ray = {motion, limit, .leave = 1, .impact = {.entry = ASHLARI_TOI_INSIDE}};
    const double t = body->radius > 0 ? round_body_toi(body, triangle, &ray)
                                      : polyhedron_toi(body, triangle, &ray);
    *out_impact = ray.impact;
    return t;
}

double ashlari_triangle_point_toi(const ashlari_local_triangle *triangle, ashlari_vec3 motion,
                                  double radius) {
    ASHLARI_ASSERT(radius > 0);
    return round_toi(triangle, (ashlari_vec3){{0}}, radius, motion, 1);
}
