/* The triangles of a smooth mesh as they grow, and the vertices that both meshers share.
 *
 * A vertex on a chunk's border depends only on the samples around it, and positions are multiples
 * of 1/1024 cell, which floats hold exactly. So each chunk that has it gets the same bits. */
#ifndef ASHLARI_MESH_SMOOTH_SURFACE_H
#define ASHLARI_MESH_SMOOTH_SURFACE_H

#include "base/array.h"
#include "base/vec3.h"
#include "surface/contour.h"

#include <ashlar/mesh.h>

typedef struct ashlari_surface {
    ashlari_array vertices;
    ashlari_array indices;
    ashlari_array skirt_indices;
    ashlar_status status; /* After a failure, additions do nothing. */
    uint32_t flags;
    float span;
    double skirt_depth;
    float frames[6][3][2]; /* What each axis adds to u and v, for each face. */
    /* The chunk at hand. */
    const ashlari_contours *contours;
    float origin[3]; /* The position of its first sample. */
} ashlari_surface;

/* The vertex at each crossing of a chunk. */
typedef struct ashlari_points {
    ashlar_vertex *vertices;
    bool *is_flat; /* Whether it lies on a plane whose normal is known well. NULL if none does. */
} ashlari_points;

ASHLARI_INLINE ashlari_vec3 vec3_of_floats(const float from[3]) {
    return (ashlari_vec3){{from[0], from[1], from[2]}};
}

ASHLARI_INLINE float ashlari_snap(double length) {
    return (float)ashlari_floor(length * 1024 + 0.5) / 1024;
}

/* Whether two unit normals differ by enough to make a crease: about 26 degrees. */
ASHLARI_INLINE bool ashlari_is_crease(ashlari_vec3 a, ashlari_vec3 b) {
    return vec3_dot(a, b) < 0.9;
}

void ashlari_surface_set_frames(ashlari_surface *surface, int up);

uint32_t ashlari_surface_add_vertex(ashlari_surface *surface, const ashlar_vertex *vertex);
void ashlari_surface_add_triangle(ashlari_surface *surface, ashlari_array *indices, uint32_t a,
                                  uint32_t b, uint32_t c);

/* Interpolates the field at every crossing. */
void ashlari_surface_place_points(const ashlari_surface *surface, ashlar_vertex *out_vertices);

/* Sets a vertex's normal, unless `direction` is too short, and maps its texture again. */
void ashlari_vertex_turn(const ashlari_surface *surface, ashlar_vertex *vertex,
                         ashlari_vec3 direction);

/* A vertex for a loop near `position`, with the mean normal and the nearest point's material. */
ashlar_vertex ashlari_loop_vertex(const ashlari_surface *surface, const ashlar_vertex *points,
                                  const ashlari_loop *loop, ashlari_vec3 position);

ashlari_vec3 ashlari_loop_mean(const ashlari_surface *surface, const ashlar_vertex *points,
                               const ashlari_loop *loop);

/* Clamps a position to a loop's cube, grown by `margin` of its side. */
ashlari_vec3 ashlari_loop_clamp(const ashlari_surface *surface, const ashlari_loop *loop,
                                ashlari_vec3 position, double margin);

typedef enum ashlari_bend { ASHLARI_STRAIGHT, ASHLARI_BOWED, ASHLARI_CREASED } ashlari_bend;

/* The vertex, if any, that a step passes on its way to the crossing `end`: where a crease meets its
 * square, or one that keeps it off the side that it grazes. It is the same in both directions. */
ashlari_bend ashlari_step_bend(const ashlari_surface *surface, const ashlari_points *points,
                               const ashlari_step *step, uint32_t end, ashlar_vertex *out_vertex);

/* Hangs skirts from where the chunk meets the border of the mesh, if that has them. */
void ashlari_surface_add_skirts(ashlari_surface *surface, const ashlari_points *points);

/* Where the surface is finer than its cubes, a triangle can face away from its normals. Those from
 * index `first` on that do get their own normal, at the corners that disagree. */
void ashlari_surface_mend_normals(ashlari_surface *surface, size_t first);

/* Each adds the triangles of the chunk at hand. */
void ashlari_march_cubes(ashlari_surface *surface);
void ashlari_contour_dually(ashlari_surface *surface);

/* The samples that are read past the cubes. Creases and coarse normals take the most. */
enum { ASHLARI_WIDEST_REACH = 3 };

static inline int32_t ashlari_smooth_reach(ashlar_mesher mesher, uint32_t lod) {
    return mesher == ASHLAR_MESHER_DUAL_CONTOURING || lod > 0 ? ASHLARI_WIDEST_REACH : 1;
}

/* Whether the surface has a kink near a position. Across a coarse cube, the normals of a gentle
 * curve differ as much as those of a crease, and only this tells them apart. */
bool ashlari_field_bends_at(const ashlari_surface *surface, ashlari_vec3 position);

/* Corrects the points beside creases, which interpolation rounds off, and sets `is_flat`. */
void ashlari_sharpen_points(const ashlari_surface *surface, const ashlari_points *points);

#endif
