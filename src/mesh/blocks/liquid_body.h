/* The cells of one liquid in and around a chunk: how high it stands in each, and how it is lit.
 *
 * The height of a top's corner is the mean level of the up to four cells that meet there, or the
 * whole cell if one of them is full. All four get the same answer, in any chunk, so their tops
 * leave no gap. Nine cells ask about each one, so what has been read is remembered. */
#ifndef ASHLARI_MESH_BLOCKS_LIQUID_BODY_H
#define ASHLARI_MESH_BLOCKS_LIQUID_BODY_H

#include "mesh/blocks/free.h"

/* Heights are whole 256ths of a cell, so every position is exact in a float. */
enum { ASHLARI_FULL_HEIGHT = 256, ASHLARI_PADDED_CELLS = 18 * 18 * 18 };

typedef struct ashlari_liquid_body {
    const ashlari_free_chunk *chunk;
    uint32_t flags; /* The mesh's. */
    int up;
    ashlar_material_id liquid; /* Any one of its materials. */
    /* The levels of the materials that were read last, by the low bits of their ids. */
    struct ashlari_known_level {
        ashlar_material_id material;
        uint8_t fill; /* 0 until read. */
    } known[16];
    /* These three have the chunk and one cell all round it. The first two are 0 until read. */
    uint8_t fills[ASHLARI_PADDED_CELLS];
    uint8_t openings[ASHLARI_PADDED_CELLS];
    uint32_t lights[ASHLARI_PADDED_CELLS];
} ashlari_liquid_body;

void ashlari_liquid_body_open(ashlari_liquid_body *body, const ashlari_free_chunk *chunk,
                              uint32_t flags, ashlar_material_id liquid);

/* The heights of the top of a cell of the body. Bit 0 of the index is set for the corners that are
 * high along X, and bit 1 for those that are high along the other horizontal axis. */
void ashlari_liquid_corners(ashlari_liquid_body *body, const int32_t at[3], int32_t out_heights[4]);

/* True, with the shade, if the nine cells in front of a face are open and equally lit. That is so
 * for nearly all of a sea, and saves shading its corners one by one. */
bool ashlari_liquid_has_even_shade(ashlari_liquid_body *body, const int32_t at[3], int face,
                                   ashlari_point_shade *out_shade);

/* Opens the shading of a cell, with the nine cells in front of `face` already sampled. */
void ashlari_liquid_open_shading(ashlari_liquid_body *body, const int32_t at[3], int face,
                                 ashlari_cell_shading *out_shading);

#endif
