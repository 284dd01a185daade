/* Drawing triangles into one chunk after another.
 *
 * To fill, the chunks of a stack come in rising order of y. A line runs up through the centres of
 * each column of cells, and keeps count of how often the surface winds about it. */
#ifndef ASHLARI_IMPORT_VOXELIZE_RASTER_H
#define ASHLARI_IMPORT_VOXELIZE_RASTER_H

#include "import/voxelize/triangle.h"

#include <ashlar/material.h>

typedef struct ashlari_raster {
    ashlar_box cells;                                 /* Of the chunk in hand. */
    ashlar_material_id materials[ASHLAR_CHUNK_CELLS]; /* ASHLAR_UNKNOWN where nothing is drawn. */
    bool drawn;
    int32_t turns[ASHLAR_CHUNK_CELLS]; /* What each cell adds to its column's winding number. */
    int32_t turns_above[16][16]; /* By z and x: the same, above the centres of the top cells. */
    int32_t windings[16][16];    /* By z and x; 0 again at the top of each stack. */
} ashlari_raster;

/* Moves on to `chunk`. A raster starts out zeroed. */
void ashlari_raster_begin(ashlari_raster *raster, const int32_t chunk[3]);

/* Sets the cells whose inside the triangle meets. */
void ashlari_raster_draw(ashlari_raster *raster, const ashlari_triangle *triangle,
                         ashlar_material_id material);

/* Counts where the lines cross the triangle: in the chunk or on its floor, but not on its roof. */
void ashlari_raster_cross(ashlari_raster *raster, const ashlari_triangle *triangle);

/* After the chunk's last triangle: sets the cells that are enclosed and not drawn. */
void ashlari_raster_fill(ashlari_raster *raster, ashlar_material_id material);

#endif
