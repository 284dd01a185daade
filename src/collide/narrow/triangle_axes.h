/* The candidate separating axes of a triangle and a body with no radius: the triangle's two faces,
 * the body's faces, and the cross products of their edges.
 *
 * It is all inline, so that each caller gets a copy with its callback inlined. */
#ifndef ASHLARI_COLLIDE_NARROW_TRIANGLE_AXES_H
#define ASHLARI_COLLIDE_NARROW_TRIANGLE_AXES_H

#include "collide/narrow/triangle.h"

/* Gets a unit vector from the triangle to the body, and their gap along it. False ends the test. */
typedef bool ashlari_axis_visitor(void *user, ashlari_vec3 normal, double separation);

/* Whether `across`, the cross product of two edges, is too short to have a direction. */
ASHLARI_INLINE bool ashlari_are_parallel(ashlari_vec3 across, double product_of_squares) {
    return vec3_dot(across, across) <=
           ASHLARI_NORMAL_EPSILON * ASHLARI_NORMAL_EPSILON * product_of_squares;
}

/* A box has an edge on its silhouette in every direction, so only the triangle decides the sign of
 * each axis: its edge must lead, and its third corner trail. */
ASHLARI_INLINE bool ashlari_visit_box_edge_axes(const ashlari_body *body,
                                                const ashlari_local_triangle *triangle,
                                                ashlari_axis_visitor *visit, void *user) {
    for (int i = 0; i < 3; i++) {
        const ashlari_vec3 from = triangle->corners[i];
        const ashlari_vec3 edge = vec3_sub(triangle->corners[i == 2 ? 0 : i + 1], from);
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            /* Otherwise the axis is a face's normal, or no direction at all. */
            if (edge.at[u] == 0 || edge.at[v] == 0 || triangle->normal.at[axis] == 0) continue;
            const double scale = copysign(1, triangle->normal.at[axis]) /
                                 sqrt(edge.at[u] * edge.at[u] + edge.at[v] * edge.at[v]);
            ashlari_vec3 normal = {{0}};
            normal.at[u] = edge.at[v] * scale;
            normal.at[v] = -edge.at[u] * scale;
            const double extent =
                fabs(normal.at[u]) * body->core.at[u] + fabs(normal.at[v]) * body->core.at[v];
            const double support = normal.at[u] * from.at[u] + normal.at[v] * from.at[v];
            if (!visit(user, normal, -support - extent)) return false;
        }
    }
    return true;
}

/* Whether no point of a hull reaches further against `direction` than `point`, but for `margin`. */
ASHLARI_INLINE bool ashlari_hull_leads_with(const ashlari_hull *hull, ashlari_vec3 point,
                                            ashlari_vec3 direction, double margin) {
    const double lowest = vec3_dot(direction, point) - margin;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        if (vec3_dot(direction, hull->points[i]) < lowest) return false;
    }
    return true;
}

/* Two edges give an axis only if each leads its shape toward the other, which few pairs do. */
ASHLARI_INLINE bool ashlari_visit_hull_edge_axes(const ashlari_body *body,
                                                 const ashlari_local_triangle *triangle,
                                                 ashlari_axis_visitor *visit, void *user) {
    const ashlari_hull *hull = body->hull;
    for (uint32_t k = 0; k < hull->edge_count; k++) {
        const ashlari_vec3 point = hull->points[hull->edges[k][0]];
        const ashlari_vec3 along = vec3_sub(hull->points[hull->edges[k][1]], point);
        const ashlari_vec3 inward = vec3_sub(body->center, point);
        const double side = copysign(1, vec3_dot(along, triangle->normal));
        for (int i = 0; i < 3; i++) {
            const ashlari_vec3 edge =
                vec3_sub(triangle->corners[i == 2 ? 0 : i + 1], triangle->corners[i]);
            const ashlari_vec3 across = vec3_scale(vec3_cross(edge, along), side);
            if (vec3_dot(across, inward) <= 0 ||
                ashlari_are_parallel(across, vec3_dot(edge, edge) * vec3_dot(along, along)))
                continue;
            const double size = fabs(across.at[0]) + fabs(across.at[1]) + fabs(across.at[2]);
            if (!ashlari_hull_leads_with(hull, point, across, size * ASHLARI_SILHOUETTE_MARGIN))
                continue;
            const ashlari_vec3 normal = vec3_normalize(across);
            if (!visit(user, normal, ashlari_triangle_separation_along(body, triangle, normal)))
                return false;
        }
    }
    return true;
}

/* The triangle's front comes first, so it wins a tie. Returns false if `visit` ended the test. */
ASHLARI_INLINE bool ashlari_visit_triangle_axes(const ashlari_body *body,
                                                const ashlari_local_triangle *triangle,
                                                ashlari_axis_visitor *visit, void *user) {
    ASHLARI_ASSERT(body->radius == 0);
    const ashlari_vec3 front = triangle->normal;
    const ashlari_vec3 back = vec3_scale(front, -1);
    const double height = vec3_dot(front, triangle->corners[0]);
    if (!visit(user, front, -height - ashlari_body_extent(body, front)) ||
        !visit(user, back, height - ashlari_body_extent(body, back)))
        return false;
    const bool is_hull = body->kind == ASHLARI_BODY_HULL;
    const ashlari_sat_axis *faces = body->sat_axes + (is_hull ? 6 : 0);
    for (uint32_t i = 0; i < (is_hull ? body->hull->face_count : 6); i++) {
        if (!visit(user, faces[i].normal,
                   -ashlari_triangle_support(triangle, faces[i].normal) - faces[i].extent))
            return false;
    }
    return is_hull ? ashlari_visit_hull_edge_axes(body, triangle, visit, user)
                   : ashlari_visit_box_edge_axes(body, triangle, visit, user);
}

#endif
