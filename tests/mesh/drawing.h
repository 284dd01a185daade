/* Meshes as a renderer gets them: a list of triangles in world cells. */
#ifndef TESTS_MESH_DRAWING_H
#define TESTS_MESH_DRAWING_H

#include "support/support.h"

/* Begin with all zeros, and free `corners`. */
typedef struct drawing {
    ashlar_vertex (*corners)[3];
    size_t count;
} drawing;

/* Adds the exact wide buffers of a mesh, which may be NULL, and checks their bounds and ranges. */
void draw_mesh(drawing *to, const ashlar_snapshot *snapshot, const ashlar_mesh *mesh);

/* Draws the published meshes whose lowest chunk is among `chunks`. */
drawing draw_world(ashlar_world *world, const ashlar_box *chunks);

/* Twice the area of a triangle, along its normal. */
void find_area_vector(const ashlar_vertex corners[3], double out_vector[3]);

size_t count_drawn(const drawing *drawn, ashlar_material_id material);

#endif
