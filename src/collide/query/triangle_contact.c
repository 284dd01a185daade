/* Finds contact normals on triangles, and names the faces, edges and corners that they are on. */
#include "collide/query/triangle_contact.h"

#include "collide/obstacle/ground.h"
#include "collide/query/contact.h"

static uint64_t add_number(uint64_t surface, double number) {
    const double without_sign_of_zero = number + 0;
    return ashlari_surface_mix(surface, ashlari_load64(&without_sign_of_zero));
}

/* Places are rounded to a grid that is finer than that of the corners, and off its lines. */
static uint64_t add_place(uint64_t surface, double place) {
    return add_number(surface, floor(place / ASHLARI_SURFACE_ID_STEP + 1.0 / 3));
}

/* Scales a vector so that its longest component, on the axis that is returned, is 1 or -1. Exact
 * multiples of one vector all give the same bits. */
static int scale_to_unit_cube(ashlari_vec3 *direction) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (fabs(direction->at[axis]) > fabs(direction->at[longest])) longest = axis;
    }
    *direction = vec3_divide(*direction, fabs(direction->at[longest]));
    return longest;
}

/* A hash of the plane, the line or the point of a triangle that leads along `normal`. */
static uint64_t surface_of(const ashlari_obstacle *triangle, ashlari_vec3 normal) {
    const ashlari_vec3 origin = ashlari_obstacle_origin(triangle);
    const ashlari_local_triangle local = ashlari_obstacle_triangle(triangle, origin);
    ashlari_vec3 feature[3];
    const uint32_t count = ashlari_triangle_leading_corners(&local, normal, feature);
    uint64_t surface = ashlari_surface_mix(0, 2 * count + ashlari_obstacle_is_unknown(triangle));
    ashlari_vec3 point = vec3_add(origin, feature[0]);
    if (count > 1) {
        ashlari_vec3 direction = vec3_sub(feature[1], feature[0]);
        if (count == 3) direction = vec3_cross(direction, vec3_sub(feature[2], feature[0]));
        const int longest = scale_to_unit_cube(&direction);
        if (count == 2) direction = vec3_scale(direction, direction.at[longest]);
        for (int axis = 0; axis < 3; axis++) surface = add_number(surface, direction.at[axis]);
        if (count == 3) return add_place(surface, vec3_dot(direction, point));
        point = vec3_move(point, direction, -point.at[longest]);
    }
    for (int axis = 0; axis < 3; axis++) surface = add_place(surface, point.at[axis]);
    return surface;
}

/* `point` is relative to the obstacle's cell. */
static void fill_touch(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                       ashlari_vec3 point, const ashlari_separation *separation,
                       ashlar_touch *touch) {
    vec3_store(touch->point, vec3_add(ashlari_obstacle_origin(obstacle), point),
               query->snapshot->settings.cell_size);
    vec3_store(touch->normal, separation->normal, 1);
    touch->distance = separation->distance;
    const bool has_normal = vec3_dot(separation->normal, separation->normal) > 0;
    touch->surface = has_normal ? surface_of(obstacle, separation->normal) : 0;
    ashlari_touch_set_obstacle(touch, obstacle);
}

/* A box or a hull that has slid into a hollow touches the end of an edge there. Several axes then
 * tie, and the first need not be one of the surface's. Across a real gap the nearest points
 * give the one true normal. `motion` may be zero; if not, the axis must oppose it. */
static bool find_tied_axis(const ashlari_shape_query *query, const ashlari_obstacle *triangle,
                           const ashlari_local_triangle *seen, ashlari_vec3 motion,
                           ashlari_separation *separation) {
    if (query->body.radius > 0 || ashlari_body_is_point(&query->body) ||
        separation->distance < -ASHLARI_SLOP || separation->distance >= ASHLARI_MIN_CORE_DISTANCE)
        return false;
    ashlari_separation axes[ASHLARI_MAX_TIED_AXES];
    const uint32_t count = ashlari_triangle_list_axes(
        &query->body, seen, ashlari_fmax(separation->distance - ASHLARI_SLOP, -ASHLARI_SLOP), axes);
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_dot(motion, motion) > 0 && vec3_dot(axes[i].normal, motion) >= 0) continue;
        if (!vec3_equal(axes[i].normal, seen->normal) &&
            !ashlari_is_active_feature(query->terrain, query->set, triangle, axes[i].normal))
            continue;
        *separation = axes[i];
        return true;
    }
    return false;
}

/* `hit` is the triangle as the body sees it at time `t`. */
static ashlari_vec3 find_impact_normal(const ashlari_shape_query *query,
                                       const ashlari_obstacle *triangle,
                                       const ashlari_local_triangle *hit, ashlari_vec3 motion,
                                       double t) {
    const ashlari_body *body = &query->body;
    const double gap = ashlari_triangle_separation_along(body, hit, hit->normal);
    const bool face_would_do = gap >= -ASHLARI_SLOP && vec3_dot(hit->normal, motion) < 0;
    if (face_would_do && gap >= -ASHLARI_LENGTH_ROUNDING) return hit->normal;

    ashlari_triangle_impact impact = {.normal = {{0}}};
    if (body->radius == 0) {
        const ashlari_local_triangle at_start = ashlari_triangle_translate(hit, motion, t);
        (void)ashlari_triangle_toi(body, &at_start, motion, 1, &impact);
    }
    const ashlari_vec3 normal = vec3_dot(impact.normal, impact.normal) > 0
                                    ? impact.normal
                                    : ashlari_triangle_separation(body, hit, DBL_MAX).normal;
    /* A round body reaches an edge that is not active only if it has sunk in a little. */
    if ((body->radius > 0 && !face_would_do) ||
        ashlari_is_active_feature(query->terrain, query->set, triangle, normal))
        return normal;
    if (face_would_do) return hit->normal;
    ashlari_separation contact = {0, normal};
    (void)find_tied_axis(query, triangle, hit, motion, &contact);
    return contact.normal;
}

static ashlari_local_triangle triangle_at(const ashlari_obstacle *triangle, ashlari_vec3 start,
                                          ashlari_vec3 motion, double t) {
    const ashlari_local_triangle at_start = ashlari_obstacle_triangle(triangle, start);
    return ashlari_triangle_translate(&at_start, motion, -t);
}

/* From the body to the obstacle's cell, given where the body sees its first corner. */
static ashlari_vec3 origin_seen(const ashlari_obstacle *obstacle,
                                const ashlari_local_triangle *seen) {
    const float *first = obstacle->corners[0];
    return vec3_sub(seen->corners[0], (ashlari_vec3){{first[0], first[1], first[2]}});
}

void ashlari_describe_triangle_impact(const ashlari_shape_query *query,
                                      const ashlari_obstacle *triangle, ashlari_vec3 start,
                                      ashlari_vec3 motion, double t, ashlar_touch *out_touch) {
    const ashlari_local_triangle hit = triangle_at(triangle, start, motion, t);
    const ashlari_separation contact = {0, find_impact_normal(query, triangle, &hit, motion, t)};
    const ashlari_vec3 point = ashlari_triangle_contact_point(&query->body, &hit, &contact);
    fill_touch(query, triangle, vec3_sub(point, origin_seen(triangle, &hit)), &contact, out_touch);
}

bool ashlari_settle_triangle_separation(const ashlari_shape_query *query,
                                        const ashlari_obstacle *triangle, ashlari_vec3 position,
                                        ashlari_separation *separation) {
    const ashlari_body *body = &query->body;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, position);
    const double gap = ashlari_triangle_separation_along(body, &seen, seen.normal);
    if (gap >= separation->distance - ASHLARI_LENGTH_ROUNDING) {
        separation->normal = seen.normal;
        return true;
    }
    if (ashlari_is_active_feature(query->terrain, query->set, triangle, separation->normal) ||
        find_tied_axis(query, triangle, &seen, (ashlari_vec3){{0}}, separation))
        return true;
    if (separation->distance >= -ASHLARI_SLOP) {
        separation->normal = seen.normal;
        return false;
    }
    /* If only the rounded skin of a body is in the triangle's rim, a neighbour holds the deepest
     * point. And a triangle that faces away from the body's centre is the far side of something. */
    const bool is_skin_deep = separation->distance > ASHLARI_MIN_CORE_DISTANCE - body->radius &&
                              vec3_dot(separation->normal, seen.normal) > 0;
    if (is_skin_deep || vec3_dot(seen.normal, vec3_sub(body->center, seen.corners[0])) < 0) {
        separation->normal = (ashlari_vec3){{0}};
        return false;
    }
    const double depth = ashlari_obstacle_depth_along(body, triangle, position, seen.normal);
    *separation = (ashlari_separation){ashlari_fmin(-depth, separation->distance), seen.normal};
    return true;
}

void ashlari_fill_surface_touch(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                                ashlari_vec3 position, const ashlari_separation *separation,
                                ashlar_touch *out_touch, ashlari_vec3 *out_point) {
    const ashlari_body *body = &query->body;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(obstacle, position);
    *out_point = body->center;
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE &&
        vec3_dot(separation->normal, separation->normal) > 0) {
        *out_point = ashlari_triangle_contact_point(body, &seen, separation);
    } else if (vec3_dot(seen.normal, seen.normal) > 0) {
        const ashlari_local_triangle centered = ashlari_triangle_translate(&seen, body->center, -1);
        *out_point = vec3_add(body->center, ashlari_triangle_nearest_point(&centered));
    }
    fill_touch(query, obstacle, vec3_sub(*out_point, origin_seen(obstacle, &seen)), separation,
               out_touch);
}
