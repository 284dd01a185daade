/* The narrow phase for one triangle, which is given relative to the body. These tests take it for a
 * thin sheet that stands alone. Which side is solid, and which of its edges lie flat in a surface,
 * is for the caller to know. */
#ifndef ASHLARI_COLLIDE_NARROW_TRIANGLE_H
#define ASHLARI_COLLIDE_NARROW_TRIANGLE_H

#include "collide/narrow/body.h"

typedef struct ashlari_local_triangle {
    ashlari_vec3 corners[3];
    ashlari_vec3 normal; /* A unit vector. Seen from its side, the corners are counter-clockwise. */
} ashlari_local_triangle;

ASHLARI_INLINE ashlari_local_triangle
ashlari_triangle_translate(const ashlari_local_triangle *triangle, ashlari_vec3 by, double scale) {
    const ashlari_vec3 shift = vec3_scale(by, scale);
    return (ashlari_local_triangle){{vec3_add(triangle->corners[0], shift),
                                     vec3_add(triangle->corners[1], shift),
                                     vec3_add(triangle->corners[2], shift)},
                                    triangle->normal};
}

ASHLARI_INLINE bool vec3_equal(ashlari_vec3 a, ashlari_vec3 b) {
    return a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2];
}

ASHLARI_INLINE ashlari_plane ashlari_triangle_plane(const ashlari_local_triangle *triangle) {
    return (ashlari_plane){triangle->normal, vec3_dot(triangle->normal, triangle->corners[0])};
}

/* Whether the triangle lies in `plane`, and faces the same way. */
ASHLARI_INLINE bool ashlari_triangle_is_in(const ashlari_local_triangle *triangle,
                                           const ashlari_plane *plane) {
    return vec3_equal(triangle->normal, plane->normal) &&
           fabs(vec3_dot(plane->normal, triangle->corners[0]) - plane->offset) <=
               ASHLARI_DISTANCE_TIE;
}

/* The greatest dot(direction, p) of any point p in the triangle. */
ASHLARI_INLINE double ashlari_triangle_support(const ashlari_local_triangle *triangle,
                                               ashlari_vec3 direction) {
    return ashlari_fmax(ashlari_fmax(vec3_dot(direction, triangle->corners[0]),
                                     vec3_dot(direction, triangle->corners[1])),
                        vec3_dot(direction, triangle->corners[2]));
}

/* The gap between the two when projected on `normal`, a unit vector from the triangle to the body.
 * It never exceeds their distance. */
ASHLARI_INLINE double ashlari_triangle_separation_along(const ashlari_body *body,
                                                        const ashlari_local_triangle *triangle,
                                                        ashlari_vec3 normal) {
    return -ashlari_triangle_support(triangle, normal) - ashlari_body_extent(body, normal);
}

/* Lists the corners of the face, the edge or the corner that leads along the unit vector `normal`,
 * in their order. Returns how many there are. */
ASHLARI_INLINE uint32_t ashlari_triangle_leading_corners(const ashlari_local_triangle *triangle,
                                                         ashlari_vec3 normal,
                                                         ashlari_vec3 out_corners[3]) {
    const double lowest = ashlari_triangle_support(triangle, normal) - ASHLARI_SLOP;
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        out_corners[count] = triangle->corners[i];
        count += vec3_dot(normal, triangle->corners[i]) >= lowest;
    }
    return count;
}

/* Whether `point` is straight in front of the triangle or behind it, its rim included. */
ASHLARI_INLINE bool ashlari_triangle_spans(const ashlari_local_triangle *triangle,
                                           ashlari_vec3 point) {
    bool spans = true;
    ASHLARI_UNROLL
    for (int i = 0; i < 3; i++) {
        const ashlari_vec3 edge = vec3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        spans &= vec3_dot(vec3_cross(edge, triangle->normal),
                          vec3_sub(point, triangle->corners[i])) <= 0;
    }
    return spans;
}

/* Whether the segment from -`half_axis` to `half_axis` passes through the triangle. */
ASHLARI_INLINE bool ashlari_triangle_is_pierced(const ashlari_local_triangle *triangle,
                                                ashlari_vec3 half_axis) {
    const double height = vec3_dot(triangle->normal, triangle->corners[0]);
    const double rise = vec3_dot(triangle->normal, half_axis);
    return fabs(height) < fabs(rise) &&
           ashlari_triangle_spans(triangle, vec3_scale(half_axis, height / rise));
}

/* --- In motion. The rules are those of time_of_impact.h --- */

typedef struct ashlari_triangle_impact {
    double touch; /* The time of impact. */
    double entry; /* When the body is in it by the slop. */
    /* The separating axis that the body crosses last. For a round one it is zero, unless the hit is
     * plainly in the face. */
    ashlari_vec3 normal;
} ashlari_triangle_impact;

/* Returns `touch`, ASHLARI_TOI_INSIDE or ASHLARI_TOI_NEVER, and fills `out_impact` in the first
 * case. An impact after `limit` may be reported as the last. */
double ashlari_triangle_toi(const ashlari_body *body, const ashlari_local_triangle *triangle,
                            ashlari_vec3 motion, double limit, ashlari_triangle_impact *out_impact);

/* When a point that moves from the origin first comes within `radius`, which must be positive.
 * There is no slop. */
double ashlari_triangle_point_toi(const ashlari_local_triangle *triangle, ashlari_vec3 motion,
                                  double radius);

/* --- At rest --- */

/* The point of the triangle that is nearest to the origin. */
ashlari_vec3 ashlari_triangle_nearest_point(const ashlari_local_triangle *triangle);

/* Beyond `max_distance` the distance may be too small, but it is still beyond. */
ashlari_separation ashlari_triangle_separation(const ashlari_body *body,
                                               const ashlari_local_triangle *triangle,
                                               double max_distance);

enum { ASHLARI_MAX_TIED_AXES = 16 };

/* For a body with no radius: lists the separating axes along which the gap is `min_separation` or
 * more, and returns their number. Where features meet end to end there are several. */
uint32_t ashlari_triangle_list_axes(const ashlari_body *body,
                                    const ashlari_local_triangle *triangle, double min_separation,
                                    ashlari_separation out_axes[ASHLARI_MAX_TIED_AXES]);

/* The point of the triangle that the body touches once it has moved to close `separation`. */
ashlari_vec3 ashlari_triangle_contact_point(const ashlari_body *body,
                                            const ashlari_local_triangle *triangle,
                                            const ashlari_separation *separation);

#endif
