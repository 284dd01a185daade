/* How a chunk is stored.
 *
 * The palette is sorted and has no unused entry, so equal content has equal bytes, and air, if
 * there is any, has index 0. Indices are stored as bit planes; raw ids are simply 16 planes with no
 * palette. A chunk of one material is a tile, and needs this struct only to carry extras. */
#ifndef ASHLARI_GRID_CHUNK_CHUNK_H
#define ASHLARI_GRID_CHUNK_CHUNK_H

#include "grid/chunk/blob.h"
#include "grid/chunk/mask.h"
#include "grid/tree/slot.h"

#include <ashlar/chunk.h>

enum {
    ASHLARI_CHANNEL_COUNT = 2,
    ASHLARI_GAME_BYTES = 2, /* Its index among the extras, after the channels. */
    ASHLARI_EXTRA_COUNT = 3,
    ASHLARI_RAW_BITS = 16,
    ASHLARI_PATCHED =
        ASHLAR_UNKNOWN,        /* The material of a leaf with overlays; see grid/overlay/patch.h. */
    ASHLARI_MAX_PALETTE = 1279 /* 11 planes and one entry more are as large as 16 planes. */
};

/* Tiles have the version `material + 1`; a world counts from here. */
#define ASHLARI_FIRST_VERSION ((uint64_t)1 << 16)

struct ashlar_chunk {
    ashlari_branch branch; /* Its mask summarises the bricks. */
    uint64_t version;
    uint16_t bits;         /* For each cell. */
    uint16_t palette_size; /* 0 when `bits` is 0 or raw. */
    uint16_t material;     /* When `bits` is 0. */
    uint16_t planes_at;    /* Where the planes begin, in words of the payload. */
    ashlari_blob *extras[ASHLARI_EXTRA_COUNT];
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding[ASHLARI_EXTRA_COUNT]; /* Rays need the payload where a node's children are. */
#endif

    /* The occupancy as 64 bricks, unless all is air; the palette; then for each z, the 16 rows of
     * each plane, so that the bits of one cell lie close together. */
    uint64_t payload[];
};

ASHLARI_INLINE bool ashlari_chunk_is_patched(const ashlar_chunk *chunk) {
    return chunk->material == ASHLARI_PATCHED;
}

ashlar_material_id ashlari_patched_material(const ashlar_chunk *leaf, uint32_t cell_index);

ASHLARI_INLINE const uint16_t *ashlari_chunk_palette(const ashlar_chunk *chunk) {
    return (const uint16_t *)(chunk->payload + 64);
}

/* The 16 rows of plane 0 at `z`. Each further plane follows 16 rows later. */
ASHLARI_INLINE const uint16_t *ashlari_chunk_slice(const ashlar_chunk *chunk, uint32_t z) {
    return (const uint16_t *)(chunk->payload + chunk->planes_at) + (size_t)z * 16 * chunk->bits;
}

ASHLARI_INLINE ashlar_material_id ashlari_chunk_material(const ashlar_chunk *chunk,
                                                         uint32_t cell_index) {
    const uint32_t bits = chunk->bits;
    if (ASHLARI_UNLIKELY(bits == 0)) {
        return ashlari_chunk_is_patched(chunk) ? ashlari_patched_material(chunk, cell_index)
                                               : chunk->material;
    }
    const uint16_t *row = ashlari_chunk_slice(chunk, cell_index >> 8) + (cell_index >> 4 & 15);
    const uint32_t x = cell_index & 15;
    /* Neighbouring chunks differ in width, so a loop over the first planes would mispredict. */
    const size_t last = (size_t)16 * (bits - 1);
    uint32_t index = (uint32_t)(row[0] >> x & 1) |
                     (uint32_t)(row[last < 16 ? last : 16] >> x & 1) << 1 |
                     (uint32_t)(row[last < 32 ? last : 32] >> x & 1) << 2 |
                     (uint32_t)(row[last < 48 ? last : 48] >> x & 1) << 3;
    index &= (1U << bits) - 1;
    if (ASHLARI_UNLIKELY(bits > 4)) {
        for (size_t plane = 4; plane < bits; plane++)
            index |= (uint32_t)(row[16 * plane] >> x & 1) << plane;
        if (bits == ASHLARI_RAW_BITS) return (ashlar_material_id)index;
    }
    return ashlari_chunk_palette(chunk)[index];
}

/* A chunk with no extras and `words` of uninitialised payload. */
ashlar_chunk *ashlari_chunk_allocate(ashlari_heap *heap, size_t words);

/* These give a new chunk with no extras and no version, or NULL. */
ashlar_chunk *ashlari_chunk_uniform(ashlari_heap *heap, ashlar_material_id material);
ashlar_chunk *ashlari_chunk_encode(ashlari_heap *heap, const ashlar_material_id *cells);

void ashlari_chunk_decode(const ashlar_chunk *chunk, ashlar_material_id *out_cells);

/* Whether the chunk has a palette, and would have the same one with `material` in a cell. */
bool ashlari_chunk_keeps_palette(const ashlar_chunk *chunk, uint32_t cell_index,
                                 ashlar_material_id material);

/* Makes such a change, in a chunk that nothing else holds. */
void ashlari_chunk_set_cell(ashlar_chunk *chunk, uint32_t cell_index, ashlar_material_id material);

/* A copy with no version that holds nothing of another heap, or NULL. */
ashlar_chunk *ashlari_chunk_clone(ashlari_heap *heap, const ashlar_chunk *chunk);

/* Takes over a finished chunk, and gives the slot that stands for it: a tile where that will do. */
ashlari_slot ashlari_chunk_into_slot(ashlar_chunk *chunk);

/* Whether cells and extras are the same. */
bool ashlari_chunks_equal(const ashlar_chunk *a, const ashlar_chunk *b);

/* ashlar_chunk_create(), given the heap. */
ashlar_status ashlari_chunk_create(ashlari_heap *heap, const ashlar_chunk_content *content,
                                   ashlar_chunk **out_chunk);

#endif
