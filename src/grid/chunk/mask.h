/* One bit for each cell of a chunk. */
#ifndef ASHLARI_GRID_CHUNK_MASK_H
#define ASHLARI_GRID_CHUNK_MASK_H

#include "grid/tree/box.h"

/* Bit x of row y + 16 * z. A slice of one z fills a 256-bit register. */
typedef struct ashlari_mask {
    _Alignas(8) uint16_t rows[256];
} ashlari_mask;

ASHLARI_INLINE bool ashlari_mask_get(const ashlari_mask *mask, uint32_t cell_index) {
    return mask->rows[cell_index >> 4] >> (cell_index & 15) & 1;
}

static inline void ashlari_mask_add(ashlari_mask *mask, const ashlari_mask *other) {
    for (size_t row = 0; row < 256; row++) mask->rows[row] |= other->rows[row];
}

/* Boxes here are counted from the chunk's corner, and lie within it. */
bool ashlari_mask_touches(const ashlari_mask *mask, const ashlar_box *local);
void ashlari_mask_fill(ashlari_mask *mask, const ashlar_box *local, bool value);
ashlar_box ashlari_mask_bounds(const ashlari_mask *mask);

/* The same bounds among the cells of the world. */
ashlar_box ashlari_mask_cells(const ashlari_mask *mask, const int32_t chunk[3]);

/* The bounds, from 0 to 3, of the children or cells in a mask of 64 that is not empty. */
ashlar_box ashlari_children_bounds(uint64_t children);

/* Rearranges a mask into 64 bricks of 4^3 cells, both ordered as a node's children. Returns a bit
 * for each brick that is not empty. */
uint64_t ashlari_mask_to_bricks(const ashlari_mask *mask, uint64_t out_bricks[64]);

#endif
