/* The triangles of many smooth meshes in exact world coordinates, and checks on them. */
#ifndef TESTS_MESH_SOUP_H
#define TESTS_MESH_SOUP_H

#include "support/support.h"

enum { SOUP_UNIT = 1024 /* Steps in a cell. */ };

typedef struct soup_corner {
    int32_t at[3];
    float normal[3];
    ashlar_material_id material;
} soup_corner;

/* All zeros is empty. */
typedef struct soup {
    soup_corner *corners; /* Three for each triangle. */
    size_t count;
    size_t capacity;
} soup;

/* Adds all but the skirts, and checks the mesh's indices, normals and bounds. Accepts NULL. */
void soup_add(soup *all, const ashlar_mesh *mesh);
void soup_add_published(soup *all, const ashlar_snapshot *snapshot);
void soup_clear(soup *all);

typedef struct soup_edges {
    size_t unmatched; /* Directed edges that their reverse does not match. */
    size_t repeated;  /* Directed edges that occur more than once. */
} soup_edges;

soup_edges soup_match_edges(const soup *all);

/* The vertices that lie within an edge, and the triangles with no area. */
size_t soup_count_t_junctions(const soup *all);

/* Counts positions that have more than one normal. */
size_t soup_count_split_normals(const soup *all);

/* The share of the area whose winding is against the sum of its normals. */
double soup_share_against_normals(const soup *all);

double soup_volume(const soup *all);

/* How often the surface winds around a point: 1 inside and 0 outside. */
int soup_winding(const soup *all, const double point[3]);

/* From a point to the nearest vertex, in cells. */
double soup_distance(const soup *all, const double point[3]);

#endif
