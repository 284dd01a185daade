/* If the core overlaps the box, the separating axis test gives the depth. If not, the distance is
 * that between their nearest features, less the radius. */
#include "collide/narrow/distance.h"

#include "collide/narrow/polygon.h"

static ashlari_distance point_distance(ashlari_vec3 point, const ashlari_aabb *box) {
    const ashlari_vec3 nearest = vec3_clamp(point, box->min, box->max);
    const ashlari_vec3 offset = vec3_sub(point, nearest);
    return (ashlari_distance){vec3_length(offset), offset, nearest};
}

/* Half the derivative of the squared distance at a point of a segment. It rises with `fraction`,
 * and is linear between the knots where the segment crosses the box's planes. So the nearest point
 * is found by bracketing its zero between two knots, and interpolating. */
static double slope_at(ashlari_vec3 from, ashlari_vec3 along, double fraction,
                       const ashlari_aabb *box) {
    const ashlari_vec3 point = vec3_move(from, along, fraction);
    return vec3_dot(along, vec3_sub(point, vec3_clamp(point, box->min, box->max)));
}

ashlari_distance ashlari_segment_distance(ashlari_vec3 from, ashlari_vec3 to,
                                          const ashlari_aabb *box) {
    const ashlari_vec3 along = vec3_sub(to, from);
    double fractions[2] = {0, 1};
    double slopes[2] = {slope_at(from, along, 0, box), slope_at(from, along, 1, box)};
    if (slopes[0] >= 0) return point_distance(from, box);
    if (slopes[1] <= 0) return point_distance(to, box);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        if (fabs(along.at[axis]) < ASHLARI_NEGLIGIBLE) continue;
        const double plane = face & 1 ? box->max.at[axis] : box->min.at[axis];
        const double knot = (plane - from.at[axis]) / along.at[axis];
        if (knot <= fractions[0] || knot >= fractions[1]) continue;
        const double slope = slope_at(from, along, knot, box);
        fractions[slope >= 0] = knot;
        slopes[slope >= 0] = slope;
    }
    ASHLARI_ASSERT(slopes[0] < 0 && slopes[1] >= 0);
    const double fraction =
        fractions[0] + (fractions[1] - fractions[0]) * slopes[0] / (slopes[0] - slopes[1]);
    return point_distance(vec3_move(from, along, fraction), box);
}

static const ashlari_plane *furthest_face(const ashlari_hull *hull, ashlari_vec3 point,
                                          double *out_height) {
    const ashlari_plane *highest = hull->faces;
    *out_height = -DBL_MAX;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        const double height = vec3_dot(hull->faces[i].normal, point) - hull->faces[i].offset;
        if (height <= *out_height) continue;
        *out_height = height;
        highest = &hull->faces[i];
    }
    return highest;
}

/* Points close to the nearest one tie with it after rounding, but give a worse normal. So a tie
 * goes to the direction that separates the shapes more. */
static bool is_nearer(const ashlari_body *body, const ashlari_aabb *box,
                      const ashlari_distance *result, const ashlari_distance *best) {
    if (fabs(result->distance - best->distance) > ASHLARI_DISTANCE_TIE)
        return result->distance < best->distance;
    return ashlari_separation_along(body, box, vec3_normalize(result->offset)) >
           ashlari_separation_along(body, box, vec3_normalize(best->offset));
}

/* Between two disjoint polyhedra, the nearest pair of points includes a point on an edge of the
 * hull, or a corner of the box. */
static ashlari_distance hull_distance(const ashlari_body *body, const ashlari_aabb *box) {
    ASHLARI_ASSERT(body->kind == ASHLARI_BODY_HULL);
    const ashlari_hull *hull = body->hull;
    ashlari_distance best = {.distance = DBL_MAX};
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        const ashlari_distance result = ashlari_segment_distance(
            hull->points[hull->edges[i][0]], hull->points[hull->edges[i][1]], box);
        if (is_nearer(body, box, &result, &best)) best = result;
    }
    for (int corner = 0; corner < 8; corner++) {
        const ashlari_vec3 point = ashlari_aabb_corner(box, corner);
        double height;
        double overhang;
        const ashlari_vec3 offset = vec3_scale(furthest_face(hull, point, &height)->normal, -1);
        const ashlari_distance result = {height, vec3_scale(offset, height), point};
        if (!is_nearer(body, box, &result, &best)) continue;
        (void)furthest_face(hull, vec3_move(point, offset, height), &overhang);
        if (overhang < ASHLARI_LENGTH_ROUNDING) best = result;
    }
    return best;
}

static ashlari_distance core_distance(const ashlari_body *body, const ashlari_aabb *box) {
    const ashlari_vec3 back = vec3_scale(body->core, -1);
    if (body->kind == ASHLARI_BODY_HULL) return hull_distance(body, box);
    if (body->kind == ASHLARI_BODY_CAPSULE) return ashlari_segment_distance(back, body->core, box);
    const ashlari_vec3 nearest = vec3_clamp(body->center, box->min, box->max);
    return point_distance(vec3_clamp(nearest, back, body->core), &(ashlari_aabb){nearest, nearest});
}

double ashlari_separation_along(const ashlari_body *body, const ashlari_aabb *box,
                                ashlari_vec3 normal) {
    const ashlari_sat_axis sat_axis = {normal, ashlari_body_extent(body, normal)};
    return ashlari_sat_separation(&sat_axis, box);
}

/* The direction between nearest points is imprecise if they are close, or lie on faces that are
 * nearly parallel. If a separating axis does better by more than rounding, it replaces that
 * direction. */
static void refine_offset(const ashlari_body *body, const ashlari_aabb *box, double max_separation,
                          ashlari_distance *result) {
    if (max_separation <=
        ashlari_separation_along(body, box, vec3_normalize(result->offset)) + ASHLARI_DISTANCE_TIE)
        return;
    for (uint32_t i = 0; i < body->sat_axis_count; i++) {
        if (ashlari_sat_separation(&body->sat_axes[i], box) != max_separation) continue;
        result->offset = vec3_scale(body->sat_axes[i].normal, result->distance);
        const ashlari_aabb pair = ashlari_aabb_translate(box, result->offset, 1);
        const ashlari_vec3 point = ashlari_contact_point(body, &pair, body->sat_axes[i].normal);
        result->point = vec3_clamp(vec3_sub(point, result->offset), box->min, box->max);
        return;
    }
}

ashlari_distance ashlari_distance_to_box(const ashlari_body *body, const ashlari_aabb *box) {
    ASHLARI_ASSERT(body->sat_axis_count >= 6 && body->sat_axis_count <= ASHLARI_MAX_SAT_AXES);
    double max_separation = -DBL_MAX;
    for (uint32_t i = 0; i < body->sat_axis_count; i++)
        max_separation =
            ashlari_fmax(max_separation, ashlari_sat_separation(&body->sat_axes[i], box));
    if (max_separation + body->radius < ASHLARI_MIN_CORE_DISTANCE)
        return (ashlari_distance){.distance = max_separation};
    ashlari_distance result = core_distance(body, box);
    if (body->kind > ASHLARI_BODY_ROUND) refine_offset(body, box, max_separation, &result);
    result.distance -= body->radius;
    return result;
}

ashlari_vec3 ashlari_distance_normal(const ashlari_body *body, const ashlari_aabb *box,
                                     const ashlari_distance *result) {
    ashlari_vec3 normal = vec3_normalize(result->offset);
    for (uint32_t i = 0; i < body->sat_axis_count && vec3_dot(normal, normal) == 0; i++) {
        if (ashlari_sat_separation(&body->sat_axes[i], box) == result->distance)
            normal = body->sat_axes[i].normal;
    }
    return normal;
}

/* Finds the middle of the part of a box's face that lies in the hull. Returns how far the hull's
 * planes had to move to reach the face: 0 if they did not. */
static double clip_face(const ashlari_hull *hull, const ashlari_aabb *box, int axis, bool positive,
                        double margin, ashlari_vec3 *out_middle) {
    ASHLARI_ASSERT(axis >= 0 && axis < 3 && margin > 0);
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    const int corners[4] = {0, u, u | v, v};
    ashlari_polygon shape;
    shape.count = 4;
    for (int i = 0; i < 4; i++)
        shape.corners[i] = ashlari_aabb_corner(box, corners[i] | positive << axis);
    double shortfall = 0;
    for (uint32_t i = 0; i < hull->face_count; i++)
        shortfall += ashlari_polygon_clip(&shape, &hull->faces[i], margin);
    *out_middle = ashlari_polygon_middle(&shape);
    return shortfall;
}

/* The margin starts tiny and grows until some part of a face survives the clipping, because a
 * margin lengthens a sharp tip by many times its own size. */
static ashlari_vec3 hull_contact_point(const ashlari_hull *hull, const ashlari_aabb *box,
                                       ashlari_vec3 normal) {
    ashlari_vec3 point = {{0}};
    for (int widening = 0; widening <= 20; widening += 4) {
        const double margin = 2 * ASHLARI_SLOP / (1 << (20 - widening));
        double min_shortfall = DBL_MAX;
        for (int axis = 0; axis < 3; axis++) {
            if (normal.at[axis] == 0) continue;
            ashlari_vec3 middle;
            const double shortfall =
                clip_face(hull, box, axis, normal.at[axis] > 0, margin, &middle);
            if (shortfall == 0) return middle;
            if (shortfall < min_shortfall) point = middle;
            min_shortfall = ashlari_fmin(min_shortfall, shortfall);
        }
    }
    return point;
}

ashlari_vec3 ashlari_contact_point(const ashlari_body *body, const ashlari_aabb *box,
                                   ashlari_vec3 normal) {
    if (body->kind == ASHLARI_BODY_HULL)
        return vec3_clamp(hull_contact_point(body->hull, box, normal), box->min, box->max);
    ashlari_aabb feature = *box;
    for (int axis = 0; axis < 3; axis++) {
        if (normal.at[axis] == 0) continue;
        feature.min.at[axis] = feature.max.at[axis] =
            (normal.at[axis] > 0 ? box->max : box->min).at[axis];
    }
    if (body->kind == ASHLARI_BODY_CAPSULE)
        return ashlari_segment_distance(vec3_scale(body->core, -1), body->core, &feature).point;
    return vec3_clamp(body->center, feature.min, feature.max);
}
