/* The points where the surface crosses edges, with their normals (Hermite data), and the loops
 * through them. Meshes and queries place every other vertex from these, with the same functions. */
#ifndef ASHLARI_SURFACE_POINTS_H
#define ASHLARI_SURFACE_POINTS_H

#include "base/vec3.h"
#include "surface/contour.h"
#include "surface/tolerances.h"

#include <ashlar/mesh.h>

/* The samples of one chunk, and the points at its crossings. Of a point, this layer uses only the
 * position and the normal. */
typedef struct ashlari_hermite_data {
    const int8_t *samples; /* The chunk's first, in an array like ashlari_field::values. */
    /* Fills in a box of samples before they are read. NULL if all are there. */
    void (*load)(void *user, const ashlar_box *samples);
    void *user;
    float origin[3]; /* The position of the first sample. */
    int32_t stride;
    ashlar_vertex *vertices;
    /* For dual contouring: whether each point lies on a plane with a reliable normal. */
    bool *is_planar;
} ashlari_hermite_data;

/* A loop, with its segments. */
typedef struct ashlari_loop_view {
    const ashlari_contour_segment *segments;
    uint32_t count;
    uint8_t cube[3];
} ashlari_loop_view;

ASHLARI_INLINE ashlari_loop_view ashlari_loop_view_of(const ashlari_contours *contours,
                                                      const ashlari_loop *loop) {
    return (ashlari_loop_view){contours->segments + loop->first,
                               loop->count,
                               {loop->cube[0], loop->cube[1], loop->cube[2]}};
}

ASHLARI_INLINE const int8_t *ashlari_sample_at(const ashlari_hermite_data *points,
                                               const int32_t at[3]) {
    return points->samples + at[0] + at[1] * ashlari_field_step(1) + at[2] * ashlari_field_step(2);
}

ASHLARI_INLINE ashlari_vec3 vec3_of_floats(const float from[3]) {
    return (ashlari_vec3){{from[0], from[1], from[2]}};
}

/* Rounds a length in cells to the vertex grid. */
ASHLARI_INLINE float ashlari_snap(double length) {
    return (float)ashlari_floor(length * ASHLARI_VERTEX_GRID + 0.5) / ASHLARI_VERTEX_GRID;
}

/* How far along an edge the field is zero, from the samples at its ends. */
ASHLARI_INLINE float ashlari_crossing_fraction(int32_t low, int32_t high) {
    return (float)low / (float)(low - high);
}

/* That fraction in steps of the vertex grid. */
ASHLARI_INLINE int32_t ashlari_crossing_steps(float fraction) {
    return (int32_t)(fraction * ASHLARI_VERTEX_GRID + 0.5F);
}

/* One component of the negated gradient at a crossing, which points outwards. Along the edge, where
 * `is_along` has all bits set, that is the `drop` between the two ends, so a normal always points
 * to the outside end. Across it, the negated central differences at both ends are interpolated. */
ASHLARI_INLINE float ashlari_crossing_slope(int32_t low, int32_t high, float fraction, int32_t drop,
                                            int32_t is_along) {
    return (float)(low & ~is_along) * (1 - fraction) + (float)(high & ~is_along) * fraction +
           (float)(2 * drop & is_along);
}

ASHLARI_INLINE float ashlari_inverse_length(float x, float y, float z) {
    return 1 / sqrtf(x * x + y * y + z * z);
}

/* Points a normal along `direction`, unless that is too short to trust. */
ASHLARI_INLINE void ashlari_point_set_normal(ashlar_vertex *point, ashlari_vec3 direction) {
    const double length = vec3_length(direction);
    for (int axis = 0; length > ASHLARI_MIN_NORMAL_LENGTH && axis < 3; axis++)
        point->normal[axis] = (float)(direction.at[axis] / length);
}

/* Whether two unit normals differ by enough to make a crease. */
ASHLARI_INLINE bool ashlari_is_crease(ashlari_vec3 a, ashlari_vec3 b) {
    return vec3_dot(a, b) < ASHLARI_CREASE_COSINE;
}

/* Vertices are worked out in the chunk's own coordinates, from its first sample. So rounding does
 * not depend on where in a wide mesh the chunk is. These convert to them and back. */
ASHLARI_INLINE ashlari_vec3 ashlari_point_at(const ashlari_hermite_data *points,
                                             uint32_t crossing) {
    return vec3_sub(vec3_of_floats(points->vertices[crossing].position),
                    vec3_of_floats(points->origin));
}

ASHLARI_INLINE void ashlari_position_store(const ashlari_hermite_data *points, ashlari_vec3 at,
                                           float out_position[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_position[axis] = points->origin[axis] + ashlari_snap(at.at[axis]);
}

/* The centroid of a loop's points. */
static inline ashlari_vec3 ashlari_loop_mean(const ashlari_hermite_data *points,
                                             const ashlari_loop_view *loop) {
    ashlari_vec3 sum = {{0}};
    for (uint32_t i = 0; i < loop->count; i++)
        sum = vec3_add(sum, ashlari_point_at(points, loop->segments[i].crossing));
    return vec3_divide(sum, loop->count);
}

/* Clamps a position to a loop's cube, grown on each side by `margin` times its size. A negative
 * margin shrinks the cube, and -0.5 gives its centre. */
static inline ashlari_vec3 ashlari_loop_clamp(const ashlari_hermite_data *points,
                                              const ashlari_loop_view *loop, ashlari_vec3 position,
                                              double margin) {
    ASHLARI_ASSERT(margin >= -0.5);
    const double side = points->stride;
    for (int axis = 0; axis < 3; axis++) {
        const double low = loop->cube[axis];
        position.at[axis] = ashlari_fmin(ashlari_fmax(position.at[axis], low - margin * side),
                                         low + side + margin * side);
    }
    return position;
}

#endif
