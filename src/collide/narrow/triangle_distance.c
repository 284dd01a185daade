/* The signed distance and the contact point of a body and a triangle.
 *
 * If the core overlaps the triangle, the separating axis test gives the depth. If not, a segment
 * has a closed form, and a polyhedron takes a few steps of GJK (Gilbert, Johnson and Keerthi,
 * 1988), which ends on the nearest features. */
#include "collide/narrow/polygon.h"
#include "collide/narrow/triangle_axes.h"

/* GJK takes about four steps. This bounds those that rounding could add. */
enum { MAX_GJK_STEPS = 64 };

/* The point of a simplex that is nearest to the origin. */
typedef struct nearest_point {
    ashlari_vec3 point;
    uint32_t corners; /* A bit for each corner of the face, edge or vertex that it lies in. */
} nearest_point;

/* The cross products keep the result at right angles to the edge, however short it is. */
static nearest_point nearest_on_edge(const ashlari_vec3 *corners, int from, int to) {
    const ashlari_vec3 along = vec3_sub(corners[to], corners[from]);
    if (vec3_dot(corners[from], along) >= 0) return (nearest_point){corners[from], 1U << from};
    if (vec3_dot(corners[to], along) <= 0) return (nearest_point){corners[to], 1U << to};
    const ashlari_vec3 across = vec3_cross(along, vec3_cross(corners[from], along));
    return (nearest_point){vec3_scale(across, 1 / vec3_dot(along, along)), 1U << from | 1U << to};
}

ASHLARI_INLINE void keep_nearer(nearest_point *best, nearest_point other) {
    if (!best->corners || vec3_dot(other.point, other.point) < vec3_dot(best->point, best->point))
        *best = other;
}

/* `normal` has any length, and is zero if the three corners lie in a line. */
static nearest_point nearest_on_face(const ashlari_vec3 *corners, const int which[3],
                                     ashlari_vec3 normal) {
    const double square = vec3_dot(normal, normal);
    nearest_point best = {.corners = 0};
    for (int i = 0; i < 3; i++) {
        const int from = which[i];
        const int to = which[i == 2 ? 0 : i + 1];
        const ashlari_vec3 outward = vec3_cross(vec3_sub(corners[to], corners[from]), normal);
        if (square == 0 || vec3_dot(outward, corners[from]) < 0)
            keep_nearer(&best, nearest_on_edge(corners, from, to));
    }
    if (best.corners) return best;
    return (nearest_point){vec3_scale(normal, vec3_dot(normal, corners[which[0]]) / square),
                           1U << which[0] | 1U << which[1] | 1U << which[2]};
}

ashlari_vec3 ashlari_triangle_nearest_point(const ashlari_local_triangle *triangle) {
    return nearest_on_face(triangle->corners, (const int[3]){0, 1, 2}, triangle->normal).point;
}

/* From a point of a body's core to the nearest point of the triangle. */
typedef struct link {
    ashlari_vec3 from;
    ashlari_vec3 offset;
} link;

static link link_point(const ashlari_local_triangle *triangle, ashlari_vec3 point) {
    const ashlari_local_triangle seen = ashlari_triangle_translate(triangle, point, -1);
    return (link){point, ashlari_triangle_nearest_point(&seen)};
}

ASHLARI_INLINE void keep_shorter(link *best, link other) {
    if (vec3_dot(other.offset, other.offset) < vec3_dot(best->offset, best->offset)) *best = other;
}

/* Tries the inside of a capsule's core against the corner `from`, and the edge to `to`. */
static void link_core_to_edge(link *best, ashlari_vec3 half_axis, ashlari_vec3 from,
                              ashlari_vec3 to) {
    const double squared_half = vec3_dot(half_axis, half_axis);
    const double place = vec3_dot(from, half_axis);
    if (fabs(place) < squared_half) {
        const ashlari_vec3 across = vec3_cross(half_axis, vec3_cross(from, half_axis));
        keep_shorter(best, (link){vec3_scale(half_axis, place / squared_half),
                                  vec3_scale(across, 1 / squared_half)});
    }
    const ashlari_vec3 edge = vec3_sub(to, from);
    const ashlari_vec3 across = vec3_cross(half_axis, edge);
    if (ashlari_are_parallel(across, squared_half * vec3_dot(edge, edge))) return;
    const double square = vec3_dot(across, across);
    const double on_core = vec3_dot(vec3_cross(from, edge), across);
    const double on_edge = vec3_dot(vec3_cross(from, half_axis), across);
    if (fabs(on_core) >= square || on_edge <= 0 || on_edge >= square) return;
    keep_shorter(best, (link){vec3_scale(half_axis, on_core / square),
                              vec3_scale(across, vec3_dot(from, across) / square)});
}

/* The shortest link from the segment between -`half_axis` and `half_axis`, which does not pierce
 * the triangle. */
static link link_segment(const ashlari_local_triangle *triangle, ashlari_vec3 half_axis) {
    const double toward =
        vec3_dot(triangle->normal, triangle->corners[0]) * vec3_dot(triangle->normal, half_axis);
    const ashlari_vec3 end = vec3_scale(half_axis, copysign(1, toward));
    link best = link_point(triangle, end);
    if (vec3_dot(best.offset, end) >= 0) return best;
    keep_shorter(&best, link_point(triangle, vec3_scale(end, -1)));
    for (int i = 0; i < 3; i++)
        link_core_to_edge(&best, half_axis, triangle->corners[i], triangle->corners[(i + 1) % 3]);
    return best;
}

typedef struct widest_axis {
    ashlari_separation found;
    double max_distance;
} widest_axis;

ASHLARI_INLINE bool keep_widest(void *user, ashlari_vec3 normal, double separation) {
    widest_axis *widest = user;
    if (separation > widest->found.distance + ASHLARI_DISTANCE_TIE)
        widest->found = (ashlari_separation){separation, normal};
    return widest->found.distance <= widest->max_distance;
}

static void try_axis(widest_axis *widest, const ashlari_body *body,
                     const ashlari_local_triangle *triangle, ashlari_vec3 direction) {
    const ashlari_vec3 normal = vec3_normalize(direction);
    if (vec3_dot(normal, normal) == 0) return;
    (void)keep_widest(widest, normal, ashlari_triangle_separation_along(body, triangle, normal));
}

/* For a sphere, a capsule or a point. */
static ashlari_separation round_separation(const ashlari_body *body,
                                           const ashlari_local_triangle *triangle,
                                           double max_distance) {
    const double height = -vec3_dot(triangle->normal, triangle->corners[0]);
    const ashlari_separation plane = {fabs(height) - ashlari_body_extent(body, triangle->normal),
                                      vec3_scale(triangle->normal, height < 0 ? -1 : 1)};
    if (plane.distance > max_distance) return plane;
    if (!ashlari_triangle_is_pierced(triangle, body->core)) {
        const ashlari_vec3 offset = link_segment(triangle, body->core).offset;
        const double length = vec3_length(offset);
        if (length >= ASHLARI_MIN_CORE_DISTANCE)
            return (ashlari_separation){length - body->radius, vec3_scale(offset, -1 / length)};
    }
    widest_axis widest = {plane, DBL_MAX};
    for (int i = 0; i < 3; i++) {
        const ashlari_vec3 edge = vec3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        const ashlari_vec3 across = vec3_cross(edge, body->core);
        try_axis(&widest, body, triangle, across);
        try_axis(&widest, body, triangle, vec3_scale(across, -1));
    }
    return widest.found;
}

/* The index of one of the `points` that reach furthest along `direction`. */
static uint32_t furthest_of(const ashlari_vec3 *points, uint32_t count, ashlari_vec3 direction) {
    uint32_t furthest = 0;
    double reach = -DBL_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const double other = vec3_dot(points[i], direction);
        furthest = other > reach ? i : furthest;
        reach = ashlari_fmax(reach, other);
    }
    return furthest;
}

/* A point of a polyhedron that reaches furthest against `normal`. For a box it is in the middle of
 * the face or the edge that does. */
static ashlari_vec3 leading_point(const ashlari_body *body, ashlari_vec3 normal) {
    const ashlari_hull *hull = body->hull;
    if (body->kind == ASHLARI_BODY_HULL)
        return hull->points[furthest_of(hull->points, hull->point_count, vec3_scale(normal, -1))];
    ashlari_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = normal.at[axis] == 0 ? 0 : copysign(body->core.at[axis], -normal.at[axis]);
    return point;
}

/* The nearest point of a simplex that does not hold the origin. Its newest corner is the last, and
 * is part of the answer unless it is no improvement. */
static nearest_point nearest_on_simplex(const ashlari_vec3 *corners, int count) {
    const int last = count - 1;
    if (count == 1) return (nearest_point){corners[0], 1};
    if (count == 2) return nearest_on_edge(corners, 0, 1);
    nearest_point best = {.corners = 0};
    for (int i = 0; i < (count == 3 ? 1 : 3); i++) {
        const int face[3] = {i, (i + 1) % last, last};
        const ashlari_vec3 u = vec3_sub(corners[face[0]], corners[last]);
        const ashlari_vec3 v = vec3_sub(corners[face[1]], corners[last]);
        ashlari_vec3 normal = vec3_cross(u, v);
        if (ashlari_are_parallel(normal, vec3_dot(u, u) * vec3_dot(v, v)))
            normal = (ashlari_vec3){{0}};
        keep_nearer(&best, nearest_on_face(corners, face, normal));
    }
    return best;
}

/* Turns an axis that separates a polyhedron from the triangle into the one that does so most. */
static void widen_by_gjk(widest_axis *widest, const ashlari_body *body,
                         const ashlari_local_triangle *triangle) {
    ashlari_vec3 simplex[4];
    int count = 0;
    ashlari_vec3 normal = widest->found.normal;
    double upper_bound = DBL_MAX;
    for (int step = 0; step < MAX_GJK_STEPS && count < 4; step++) {
        simplex[count] = vec3_sub(leading_point(body, normal),
                                  triangle->corners[furthest_of(triangle->corners, 3, normal)]);
        if (!keep_widest(widest, normal, vec3_dot(normal, simplex[count++])) ||
            widest->found.distance + ASHLARI_DISTANCE_TIE >= upper_bound)
            return;
        const nearest_point nearest = nearest_on_simplex(simplex, count);
        const double length = vec3_length(nearest.point);
        /* A step may turn the normal and gain too little to show. One that drops the new corner
         * would only repeat itself. */
        if (!(nearest.corners >> (count - 1)) || length < ASHLARI_NEGLIGIBLE) return;
        upper_bound = length;
        normal = vec3_scale(nearest.point, 1 / length);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (nearest.corners >> i & 1) simplex[kept++] = simplex[i];
        }
        count = kept;
    }
}

static bool is_round(const ashlari_body *body) {
    return body->radius > 0 || ashlari_body_is_point(body);
}

ashlari_separation ashlari_triangle_separation(const ashlari_body *body,
                                               const ashlari_local_triangle *triangle,
                                               double max_distance) {
    if (is_round(body)) return round_separation(body, triangle, max_distance);
    widest_axis widest = {.found.distance = -DBL_MAX, .max_distance = max_distance};
    if (ashlari_visit_triangle_axes(body, triangle, keep_widest, &widest) &&
        widest.found.distance >= ASHLARI_LENGTH_ROUNDING)
        widen_by_gjk(&widest, body, triangle);
    return widest.found;
}

typedef struct axis_list {
    double min_separation;
    ashlari_separation *axes;
    uint32_t count;
} axis_list;

ASHLARI_INLINE bool list_axis(void *user, ashlari_vec3 normal, double separation) {
    axis_list *list = user;
    if (separation >= list->min_separation)
        list->axes[list->count++] = (ashlari_separation){separation, normal};
    return list->count < ASHLARI_MAX_TIED_AXES;
}

uint32_t ashlari_triangle_list_axes(const ashlari_body *body,
                                    const ashlari_local_triangle *triangle, double min_separation,
                                    ashlari_separation out_axes[ASHLARI_MAX_TIED_AXES]) {
    axis_list list = {min_separation, out_axes, 0};
    (void)ashlari_visit_triangle_axes(body, triangle, list_axis, &list);
    return list.count;
}

/* The middle of the part of a triangle that a polyhedron touches, from the side of `normal`. */
static ashlari_vec3 clip_to_body(const ashlari_body *body, const ashlari_local_triangle *triangle,
                                 ashlari_vec3 normal) {
    ashlari_polygon feature;
    feature.corners[2] = triangle->corners[2];
    feature.count = ashlari_triangle_leading_corners(triangle, normal, feature.corners);
    if (feature.count == 1) return feature.corners[0];
    if (feature.count == 3) {
        const ashlari_vec3 lead = leading_point(body, normal);
        const ashlari_vec3 point =
            vec3_move(lead, normal, vec3_dot(normal, vec3_sub(feature.corners[0], lead)));
        if (body->kind == ASHLARI_BODY_BOX && ashlari_triangle_spans(triangle, point)) return point;
    }
    const bool is_hull = body->kind == ASHLARI_BODY_HULL;
    const ashlari_sat_axis *faces = body->sat_axes + (is_hull ? 6 : 0);
    /* A margin lengthens a sharp tip by many times its own size, so it grows only until something
     * survives the clipping. */
    const ashlari_vec3 corners[3] = {feature.corners[0], feature.corners[1], feature.corners[2]};
    const uint32_t count = feature.count;
    for (int widening = 0; widening <= 20; widening += 4) {
        memcpy(feature.corners, corners, sizeof corners);
        feature.count = count;
        double shortfall = 0;
        for (uint32_t i = 0; i < (is_hull ? body->hull->face_count : 6); i++) {
            const ashlari_plane plane = {vec3_scale(faces[i].normal, -1), faces[i].extent};
            shortfall +=
                ashlari_polygon_clip(&feature, &plane, ASHLARI_LENGTH_ROUNDING * (1 << widening));
        }
        if (shortfall == 0) break;
    }
    return ashlari_polygon_middle(&feature);
}

ashlari_vec3 ashlari_triangle_contact_point(const ashlari_body *body,
                                            const ashlari_local_triangle *triangle,
                                            const ashlari_separation *separation) {
    const ashlari_local_triangle touched =
        ashlari_triangle_translate(triangle, separation->normal, separation->distance);
    ashlari_vec3 point;
    if (is_round(body)) {
        const link shortest = link_segment(&touched, body->core);
        point = vec3_add(shortest.from, shortest.offset);
    } else {
        point = clip_to_body(body, &touched, separation->normal);
    }
    return vec3_move(point, separation->normal, -separation->distance);
}
