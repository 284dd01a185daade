/* A bit mask with one bit for each cell of a chunk. */
#ifndef ASHLARI_GRID_CHUNK_MASK_H
#define ASHLARI_GRID_CHUNK_MASK_H

#include "grid/tree/box.h"

/* Bit x of row y + 16 * z. A slice of one z fills a 256-bit register. */
typedef struct ashlari_mask {
    _Alignas(8) uint16_t rows[256];
} ashlari_mask;

ASHLARI_INLINE bool ashlari_mask_get(const ashlari_mask *mask, uint32_t cell_index) {
    ASHLARI_ASSERT(cell_index < ASHLAR_CHUNK_CELLS);
    return mask->rows[cell_index >> 4] >> (cell_index & 15) & 1;
}

static inline void ashlari_mask_add(ashlari_mask *mask, const ashlari_mask *other) {
    for (size_t row = 0; row < 256; row++) mask->rows[row] |= other->rows[row];
}

/* These boxes are in the chunk's own coordinates, from 0 to 15. */
bool ashlari_mask_touches(const ashlari_mask *mask, const ashlar_box *local);
void ashlari_mask_fill(ashlari_mask *mask, const ashlar_box *local, bool value);
ashlar_box ashlari_mask_bounds(const ashlari_mask *mask);

/* As ashlari_mask_bounds(), in world cells. */
ashlar_box ashlari_mask_cells(const ashlari_mask *mask, const int32_t chunk[3]);

/* The bounds, from 0 to 3, of the set bits of a 4 x 4 x 4 mask that is not empty. */
ashlar_box ashlari_children_bounds(uint64_t children);

/* The bounds, in world cells, of the set bricks in a chunk's summary mask that is not empty. */
static inline ashlar_box ashlari_bricks_cells(uint64_t bricks, const int32_t chunk[3]) {
    const ashlar_box bounds = ashlari_children_bounds(bricks);
    ashlar_box cells = ashlari_box_refine(&bounds, 2);
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] += 16 * chunk[axis];
        cells.max[axis] += 16 * chunk[axis];
    }
    return cells;
}

/* Rearranges a mask into 64 bricks of 4 x 4 x 4 cells. Bricks, and the bits in each, are in the
 * order of a node's children. Returns the summary: a bit for each brick that is not empty. */
uint64_t ashlari_mask_to_bricks(const ashlari_mask *mask, uint64_t out_bricks[64]);

#endif
