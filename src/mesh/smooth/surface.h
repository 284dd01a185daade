/* A smooth mesh under construction, and the making of vertices, which both smooth meshers share.
 *
 * A vertex on a chunk's border depends only on the samples around it, and its position is snapped
 * to ASHLARI_VERTEX_GRID. So every chunk that has the vertex computes exactly the same one. */
#ifndef ASHLARI_MESH_SMOOTH_SURFACE_H
#define ASHLARI_MESH_SMOOTH_SURFACE_H

#include "base/array.h"
#include "mesh/buffers/tolerances.h"
#include "surface/crease.h"

typedef struct ashlari_surface {
    ashlari_array vertices;
    ashlari_array indices;
    ashlari_array skirt_indices;
    ashlari_array blends; /* With ASHLAR_MESH_BLEND: one for each vertex of the finished chunks. */
    ashlar_status status; /* After a failure, additions do nothing. */
    const ashlar_halo *halo;
    uint32_t flags;
    float span; /* In cells, as is the skirt depth. */
    double skirt_depth;
    float frames[6][3][2]; /* For each face direction: what each axis adds to u and v. */
    /* The current chunk. */
    const ashlari_contours *contours;
    int32_t offset[3]; /* From the halo's chunk. */
    float origin[3];   /* The position of its first sample. */
} ashlari_surface;

/* The current chunk's samples, with `vertices` for its points. */
static inline ashlari_hermite_data ashlari_surface_hermite_data(const ashlari_surface *surface,
                                                                ashlar_vertex *vertices) {
    return (ashlari_hermite_data){
        .samples = ashlari_field_sample(surface->contours->field, (const int32_t[3]){0}),
        .origin = {surface->origin[0], surface->origin[1], surface->origin[2]},
        .stride = surface->contours->stride,
        .vertices = vertices};
}

/* The direction of the block face that a normal is nearest to. */
ASHLARI_INLINE int32_t ashlari_nearest_face(float x, float y, float z) {
    const int32_t by_y = (fabsf(y) >= fabsf(x)) & (fabsf(y) >= fabsf(z));
    const int32_t by_z = (fabsf(z) > fabsf(x)) & (by_y ^ 1);
    const int32_t by_x = (by_y | by_z) ^ 1;
    return 2 * by_y + 4 * by_z + ((by_x & (x > 0)) | (by_y & (y > 0)) | (by_z & (z > 0)));
}

/* Vertices are copied and split at many steps. So that the four channels of the world's light
 * follow them, they take the place of `texture` until ashlari_surface_extract_lights(). */
ASHLARI_INLINE ashlar_vertex_light ashlari_vertex_get_channels(const ashlar_vertex *vertex) {
    ashlar_vertex_light light;
    memcpy(&light, &vertex->texture, sizeof light);
    return light;
}

ASHLARI_INLINE void ashlari_vertex_set_channels(ashlar_vertex *vertex, ashlar_vertex_light light) {
    memcpy(&vertex->texture, &light, sizeof light);
}

ASHLARI_INLINE uint32_t ashlari_texture_of(const ashlari_material_table *materials,
                                           ashlar_material_id material, int32_t face) {
    const ashlari_definition *known = ashlari_traits_of(materials, material)->definition;
    return known ? known->material.textures[face] : 0;
}

/* Box mapping: a vertex takes the texture and the projection of the block face that its normal is
 * nearest to. */
ASHLARI_INLINE void ashlari_vertex_map_texture(const ashlari_surface *surface,
                                               ashlar_vertex *restrict vertex, int32_t face) {
    const float (*frame)[2] = surface->frames[face];
    for (int i = 0; i < 2; i++) {
        vertex->uv[i] = vertex->position[0] * frame[0][i] + vertex->position[1] * frame[1][i] +
                        vertex->position[2] * frame[2][i];
    }
    if (!(surface->flags & ASHLAR_MESH_WORLD_LIGHT))
        vertex->texture = ashlari_texture_of(surface->halo->materials, vertex->material, face);
}

/* The same, after the vertex's position or normal has changed. */
static inline void ashlari_vertex_remap_texture(const ashlari_surface *surface,
                                                ashlar_vertex *vertex) {
    const float *normal = vertex->normal;
    ashlari_vertex_map_texture(surface, vertex,
                               ashlari_nearest_face(normal[0], normal[1], normal[2]));
}

/* Sets up texture mapping for a world whose vertical axis is `up`. */
void ashlari_surface_set_frames(ashlari_surface *surface, int up);

/* Returns the vertex's index, which is meaningless once `status` is an error. */
uint32_t ashlari_surface_add_vertex(ashlari_surface *surface, const ashlar_vertex *vertex);
void ashlari_surface_add_triangle(ashlari_surface *surface, ashlari_array *indices, uint32_t a,
                                  uint32_t b, uint32_t c);

/* Makes a vertex for every crossing, by interpolating the field and its gradient. */
void ashlari_surface_place_points(const ashlari_surface *surface, ashlar_vertex *out_vertices);

/* Moves the points on edges that end in a block up to its face. */
void ashlari_surface_raise_to_blocks(const ashlari_surface *surface,
                                     const ashlari_hermite_data *points);

/* Points a vertex's normal along `direction`, unless that is too short to trust, and recomputes its
 * texture coordinates. */
void ashlari_vertex_set_normal(const ashlari_surface *surface, ashlar_vertex *vertex,
                               ashlari_vec3 direction);

/* Makes a vertex at `position`, snapped, for the middle of a loop. It has the mean normal and shade
 * of the loop's points, and the material of the nearest. */
ashlar_vertex ashlari_loop_vertex(const ashlari_surface *surface, const ashlar_vertex *points,
                                  const ashlari_loop *loop, ashlari_vec3 position);

/* Where the surface has detail finer than its cubes, a triangle can face away from its vertex
 * normals, and would be lit from behind. This gives such corners a new vertex with the triangle's
 * own normal. It checks the triangles from index `first` on. */
void ashlari_surface_fix_normals(ashlari_surface *surface, size_t first);

/* Finishes the vertices of a mesh with the world's light: moves their channels to `out_lights`, and
 * gives them their textures and their brightest channel. */
void ashlari_surface_extract_lights(const ashlari_surface *surface, ashlar_vertex *vertices,
                                    ashlar_vertex_light *out_lights);

/* How many samples beyond a chunk's cubes are read. A gradient needs one. The search for creases
 * and the blurred normals of coarse LODs need three. */
enum { ASHLARI_MAX_SMOOTH_REACH = ASHLARI_CREASE_REACH };

static inline int32_t ashlari_smooth_reach(ashlar_mesher mesher, uint32_t lod) {
    return mesher == ASHLAR_MESHER_DUAL_CONTOURING || lod > 0 ? ASHLARI_MAX_SMOOTH_REACH : 1;
}

#endif
