/* The triangles of many smooth meshes in exact world coordinates, and checks on them. */
#ifndef TESTS_MESH_TRIANGLE_MESH_H
#define TESTS_MESH_TRIANGLE_MESH_H

#include "support/support.h"

enum { TRIANGLE_MESH_UNIT = 1024 /* Steps in a cell. */ };

typedef struct triangle_mesh_corner {
    int32_t at[3];
    float normal[3];
    ashlar_material_id material;
} triangle_mesh_corner;

/* All zeros is empty. */
typedef struct triangle_mesh {
    triangle_mesh_corner *corners; /* Three for each triangle. */
    size_t count;
    size_t capacity;
} triangle_mesh;

/* Adds the smooth triangles but the skirts, and checks the mesh's indices, normals and bounds.
 * Accepts NULL. */
void triangle_mesh_add(triangle_mesh *all, const ashlar_mesh *mesh);
void triangle_mesh_add_published(triangle_mesh *all, const ashlar_snapshot *snapshot);
void triangle_mesh_clear(triangle_mesh *all);

typedef struct triangle_mesh_edges {
    size_t unmatched; /* Directed edges that their reverse does not match. */
    size_t repeated;  /* Directed edges that occur more than once. */
} triangle_mesh_edges;

triangle_mesh_edges triangle_mesh_match_edges(const triangle_mesh *all);

/* The vertices that lie within an edge, and the triangles with no area. */
size_t triangle_mesh_count_t_junctions(const triangle_mesh *all);

/* Counts positions that have more than one normal. */
size_t triangle_mesh_count_split_normals(const triangle_mesh *all);

/* The share of the area whose winding is against the sum of its normals. */
double triangle_mesh_share_against_normals(const triangle_mesh *all);

double triangle_mesh_volume(const triangle_mesh *all);

/* How often the surface winds around a point: 1 inside and 0 outside. */
int triangle_mesh_winding(const triangle_mesh *all, const double point[3]);

/* From a point to the nearest vertex, in cells. */
double triangle_mesh_distance(const triangle_mesh *all, const double point[3]);

#endif
