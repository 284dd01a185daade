/* How a chunk of 16 x 16 x 16 cells is stored: palette compression, with the indices in bit planes.
 *
 * The palette lists the chunk's materials. It is sorted and has no unused entry, so equal content
 * has equal bytes, and air, if there is any, has index 0. Plane n has bit n of every cell's index,
 * so one bitwise operation works on a whole row or slice of cells. A chunk with too many materials
 * is raw: it has 16 planes of material ids, and no palette.
 *
 * Occupancy (which cells are not air) is stored separately, as 64 bricks of 4 x 4 x 4 bits under a
 * summary mask. To a ray, a chunk thus looks like two more steps down the tree.
 *
 * The extras are a chunk's channels (light and density) and game bytes. A chunk of one material is
 * normally a tile in the tree, and needs this struct only if it has extras. */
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
    ASHLARI_PLANE_BYTES = ASHLAR_CHUNK_CELLS / 8, /* The bricks take as many. */
    /* In `material`, marks a leaf that has no cells of its own. See grid/overlay/patch.h. */
    ASHLARI_PATCHED = ASHLAR_UNKNOWN,
    ASHLARI_MAX_PALETTE = 1279 /* With one entry more, raw ids are no larger. */
};

/* A world's versions count up from here. Lower ones are for tiles: the material plus 1. */
#define ASHLARI_FIRST_VERSION ((uint64_t)1 << 16)

ASHLARI_INLINE uint64_t ashlari_tile_version(ashlari_slot tile) {
    return tile == ASHLARI_UNKNOWN_TILE ? 0 : ashlari_tile_value(tile) + 1;
}

struct ashlar_chunk {
    ashlari_branch branch; /* Its mask summarises the bricks. */
    uint64_t version;
    uint16_t bits;         /* The number of planes. 0 if all cells are the same. */
    uint16_t palette_size; /* 0 when `bits` is 0 or raw. */
    uint16_t material;     /* When `bits` is 0. */
    uint16_t planes_at;    /* Where the planes begin, in words of the payload. */
    ashlari_blob *extras[ASHLARI_EXTRA_COUNT];
#if UINTPTR_MAX == UINT32_MAX
    uint32_t padding[ASHLARI_EXTRA_COUNT]; /* Rays need the payload where a node's children are. */
#endif

    /* In order: the 64 bricks, unless all cells are air; the palette; and for each z, the 16 rows
     * of each plane. That order keeps the bits of one cell close together. */
    uint64_t payload[];
};

ASHLARI_INLINE bool ashlari_chunk_is_patched(const ashlar_chunk *chunk) {
    return chunk->material == ASHLARI_PATCHED;
}

ASHLARI_INLINE const uint16_t *ashlari_chunk_palette(const ashlar_chunk *chunk) {
    return (const uint16_t *)(chunk->payload + 64);
}

/* The 16 rows of plane 0 at `z`. Each further plane follows 16 rows later. */
ASHLARI_INLINE const uint16_t *ashlari_chunk_slice(const ashlar_chunk *chunk, uint32_t z) {
    return (const uint16_t *)(chunk->payload + chunk->planes_at) + (size_t)z * 16 * chunk->bits;
}

/* The material of the cell at `x`, `y` and `z`, from 0 to 15, in a chunk that has planes. */
ASHLARI_INLINE ashlar_material_id ashlari_chunk_read_at(const ashlar_chunk *chunk, uint32_t x,
                                                        uint32_t y, uint32_t z) {
    const uint32_t bits = chunk->bits;
    ASHLARI_ASSERT(bits > 0 && (x | y | z) < 16);
    const uint16_t *row = ashlari_chunk_slice(chunk, z) + y;
    const uint32_t bit = 1U << x;
    uint32_t index = 0;
    if (ASHLARI_UNLIKELY(bits > 4)) {
        for (size_t plane = bits; plane-- > 0;) index = 2 * index + (row[16 * plane] & bit);
        index >>= x;
        if (bits == ASHLARI_RAW_BITS) return (ashlar_material_id)index;
    } else {
        /* `bits` varies from chunk to chunk, so a loop would be mispredicted. Always read four
         * planes: plane 0 again in place of each that is missing, which the mask then drops. */
        static const struct {
            uint8_t rows[3];
            uint8_t mask;
        } reads[5] = {{{0}, 0}, {{0}, 1}, {{16}, 3}, {{16, 32}, 7}, {{16, 32, 48}, 15}};
        const uint8_t *rows = reads[bits].rows;
        const uint32_t low = (row[0] & bit) + 2 * (row[rows[0]] & bit);
        const uint32_t high = (row[rows[1]] & bit) + 2 * (row[rows[2]] & bit);
        index = (low + 4 * high) >> x & reads[bits].mask;
    }
    ASHLARI_ASSERT(index < chunk->palette_size);
    return ashlari_chunk_palette(chunk)[index];
}

ASHLARI_INLINE ashlar_material_id ashlari_chunk_read_planes(const ashlar_chunk *chunk,
                                                            uint32_t cell_index) {
    return ashlari_chunk_read_at(chunk, cell_index & 15, cell_index >> 4 & 15, cell_index >> 8);
}

ASHLARI_INLINE ashlar_material_id ashlari_chunk_material(const ashlar_chunk *chunk,
                                                         uint32_t cell_index) {
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(chunk));
    return ASHLARI_UNLIKELY(chunk->bits == 0) ? chunk->material
                                              : ashlari_chunk_read_planes(chunk, cell_index);
}

/* A chunk with no extras and `words` of uninitialised payload. */
ashlar_chunk *ashlari_chunk_allocate(ashlari_heap *heap, size_t words);

/* These return a new chunk with no extras and no version, or NULL if memory ran out. */
ashlar_chunk *ashlari_chunk_uniform(ashlari_heap *heap, ashlar_material_id material);
ashlar_chunk *ashlari_chunk_encode(ashlari_heap *heap, const ashlar_material_id *cells);
ashlar_chunk *ashlari_chunk_encode_raw(ashlari_heap *heap, const ashlar_material_id *cells);
/* Its bricks and planes are uninitialised. With a `size` of 0 it is raw. */
ashlar_chunk *ashlari_chunk_with_palette(ashlari_heap *heap, const uint16_t *palette,
                                         uint32_t size);

void ashlari_chunk_decode(const ashlar_chunk *chunk, ashlar_material_id *out_cells);

/* Gives `chunk`, which has no extras, references to those of `from`. */
void ashlari_chunk_share_extras(ashlar_chunk *chunk, const ashlar_chunk *from);

/* Shrinks each channel of an unshared chunk whose 4096 values have become equal. */
ashlar_status ashlari_chunk_pack_channels(ashlar_chunk *chunk);

/* A copy in `heap` with no version, or NULL. It shares the extras that are already in that heap. */
ashlar_chunk *ashlari_chunk_clone(ashlari_heap *heap, const ashlar_chunk *chunk);

/* Takes over the reference to a finished chunk, and returns its slot: a tile if it is uniform and
 * has no extras. */
ashlari_slot ashlari_chunk_into_slot(ashlar_chunk *chunk);

/* Whether cells and extras are the same. */
bool ashlari_chunks_equal(const ashlar_chunk *a, const ashlar_chunk *b);

/* The body of ashlar_chunk_create(). */
ashlar_status ashlari_chunk_create(ashlari_heap *heap, const ashlar_chunk_content *content,
                                   ashlar_chunk **out_chunk);

#endif
