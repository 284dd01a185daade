/* Conservative rasterization of triangles into one chunk at a time, and the fill by winding number.
 *
 * For the fill, a vertical line runs through the centres of each column of cells. A triangle that
 * it crosses adds 1 or -1 to the winding number of the cells above. So the chunks of a column must
 * come in order of rising y. */
#ifndef ASHLARI_IMPORT_VOXELIZE_RASTER_H
#define ASHLARI_IMPORT_VOXELIZE_RASTER_H

#include "import/voxelize/triangle.h"

#include <ashlar/material.h>

typedef struct ashlari_raster {
    ashlar_box cells;                                 /* Of the current chunk. */
    ashlar_material_id materials[ASHLAR_CHUNK_CELLS]; /* ASHLAR_UNKNOWN where nothing is drawn. */
    bool drawn;                                       /* Some cell is set. */
    int32_t winding_deltas[ASHLAR_CHUNK_CELLS];       /* What each cell adds to its column's winding
                                                         number. */
    int32_t winding_deltas_above[16][16]; /* By z and x: the same, above the centres of the top
                                             cells. */
    int32_t windings[16][16]; /* By z and x; 0 again at the top of each column of chunks. */
} ashlari_raster;

/* Moves on to `chunk`. A raster starts out zeroed. */
void ashlari_raster_begin(ashlari_raster *raster, const int32_t chunk[3]);

/* Sets the cells whose interior the triangle overlaps. */
void ashlari_raster_draw(ashlari_raster *raster, const ashlari_triangle *triangle,
                         ashlar_material_id material);

/* Records where the columns' lines cross the triangle: in the chunk or on its bottom face, but not
 * on its top face. */
void ashlari_raster_count_crossings(ashlari_raster *raster, const ashlari_triangle *triangle);

/* After the chunk's last triangle: sets the cells that are enclosed and not drawn. */
void ashlari_raster_fill(ashlari_raster *raster, ashlar_material_id material);

#endif
