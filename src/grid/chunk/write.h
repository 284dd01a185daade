/* Writing cells straight into a chunk's bit planes.
 *
 * A chunk that is being written is *loose*. It has the usual layout and a sorted palette, so its
 * cells are read as those of any chunk. But its palette may have entries that no cell uses any
 * more, it may be raw although a palette would be smaller, and its summary mask is not kept.
 * ashlari_chunk_compact() gives it the one form that ashlari_chunk_encode() gives the same cells.
 */
#ifndef ASHLARI_GRID_CHUNK_WRITE_H
#define ASHLARI_GRID_CHUNK_WRITE_H

#include "grid/chunk/chunk.h"

enum { ASHLARI_NO_INDEX = -1 };

/* What the planes hold for a cell of `material`: its palette index, or in a raw chunk the id
 * itself. ASHLARI_NO_INDEX if the palette lacks it, or the chunk has no planes. */
ASHLARI_INLINE int32_t ashlari_chunk_find_index(const ashlar_chunk *chunk,
                                                ashlar_material_id material) {
    if (ASHLARI_UNLIKELY(chunk->palette_size == 0))
        return chunk->bits ? material : ASHLARI_NO_INDEX;
    const uint16_t *palette = ashlari_chunk_palette(chunk);
    uint32_t first = 0;
    for (uint32_t count = chunk->palette_size; count > 1; count -= count / 2)
        first += palette[first + count / 2] <= material ? count / 2 : 0;
    return palette[first] == material ? (int32_t)first : ASHLARI_NO_INDEX;
}

/* A loose copy of `chunk` that has an index for `material`, and shares its extras. NULL if memory
 * ran out. If `chunk` is uniform, only its header is read, and it must be of another material. */
ashlar_chunk *ashlari_chunk_loosen(ashlari_heap *heap, const ashlar_chunk *chunk,
                                   ashlar_material_id material);

/* Whether all of `cells` hold `material` already. */
bool ashlari_chunk_holds(const ashlar_chunk *chunk, const ashlari_mask *cells,
                         ashlar_material_id material);

/* Sets `cells` to `material`, in a loose chunk that has an index for it. */
void ashlari_chunk_fill_mask(ashlar_chunk *chunk, const ashlari_mask *cells,
                             ashlar_material_id material);

/* Starts to fetch what ashlari_chunk_fill_row() will write, so that those cache misses overlap with
 * the search of the palette. */
ASHLARI_INLINE void ashlari_chunk_prefetch_row(const ashlar_chunk *chunk, uint32_t row) {
    ashlari_prefetch_range(ashlari_chunk_slice(chunk, row >> 4), 128);
    ashlari_prefetch(&chunk->payload[(row & 12) + row / 64 * 16]);
}

/* As ashlari_chunk_fill_mask(), for the cells of row y + 16 * z whose x is a bit of `cells`. */
ASHLARI_INLINE void ashlari_chunk_fill_row(ashlar_chunk *chunk, uint32_t row, uint32_t cells,
                                           ashlar_material_id material, uint32_t index) {
    ASHLARI_ASSERT((int32_t)index == ashlari_chunk_find_index(chunk, material));
    const uint32_t y = row & 15, z = row >> 4;
    uint16_t *plane = (uint16_t *)ashlari_chunk_slice(chunk, z) + y;
    for (uint32_t left = chunk->bits; left > 0; left--, plane += 16, index >>= 1)
        *plane = (uint16_t)((*plane & ~cells) | (index & 1 ? cells : 0));

    uint64_t *bricks = &chunk->payload[y / 4 * 4 + z / 4 * 16];
    const uint64_t solid = material == ASHLAR_AIR ? 0 : UINT64_MAX;
    for (uint32_t x = 0; x < 4; x++) {
        const uint64_t bits = (uint64_t)(cells >> 4 * x & 15) << (y % 4 * 4 + z % 4 * 16);
        bricks[x] ^= (bricks[x] ^ solid) & bits;
    }
}

/* Compacts the cells and the channels of a loose chunk. If it can do so in place, it returns
 * `chunk` with one more reference. Otherwise it returns a new chunk, or NULL if memory ran out. */
ashlar_chunk *ashlari_chunk_compact(ashlar_chunk *chunk);

#endif
