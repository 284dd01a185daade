/* A cursor is a direct-mapped cache of chunks. A chunk's entry is chosen by the lowest bit of each
 * of its coordinates, so the eight chunks that meet at a corner never evict one another. For the
 * usual chunk, of four planes at most, the entry also says where each plane lies. */
#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>

enum { ENTRY_COUNT = 8, DIRECT_PLANES = 4 };

/* The words of an entry. It is empty if they are all 0. */
enum {
    /* Two words that hold four uint32_t: the chunk's lowest cell, and then the rows from one slice
     * to the next, or 0 if PLANES is not set. */
    NUMBERS = 0,
    PLANES = 2, /* The address of the first row of each. */
    VIEW = PLANES + DIRECT_PLANES,
    GRID, /* The address of the snapshot's grid. Only the first entry has it. */
    ENTRY_WORDS
};

enum { SLICE_ROWS = 3 /* Its place among the numbers. */ };

_Static_assert(sizeof(uint64_t) * ENTRY_COUNT * ENTRY_WORDS <= sizeof(ashlar_cursor),
               "the cursor must fit its storage");

ashlar_status ashlar_cursor_begin(ashlar_cursor *cursor, const ashlar_snapshot *snapshot) {
    if (!cursor) return ASHLAR_ERROR_ARGUMENT;
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        uint64_t *entry = cursor->opaque + i * ENTRY_WORDS;
        entry[NUMBERS] = entry[NUMBERS + 1] = entry[VIEW] = 0; /* The planes are then not read. */
    }
    cursor->opaque[GRID] = ashlari_slot_of(snapshot ? &snapshot->source : NULL);
    return snapshot ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ASHLARI_INLINE uint64_t *entry_for(ashlar_cursor *cursor, const int32_t cell[3]) {
    const uint32_t sixteenfold =
        (uint32_t)((cell[0] & 16) + 2 * ((cell[1] & 16) + 2 * (cell[2] & 16)));
    return (void *)((char *)cursor->opaque + sixteenfold * (sizeof(uint64_t) * ENTRY_WORDS / 16));
}

ASHLARI_INLINE uint32_t number_in(const uint64_t *entry, size_t index) {
    uint32_t number;
    memcpy(&number, (const char *)(entry + NUMBERS) + index * sizeof number, sizeof number);
    return number;
}

/* Gets the cell's place in the entry's chunk. False if it lies outside. Only valid chunks are
 * cached, so a cell inside needs no check of its range. */
ASHLARI_INLINE bool locate(const uint64_t *entry, const int32_t cell[3], uint32_t out_local[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        out_local[axis] = (uint32_t)cell[axis] ^ number_in(entry, axis);
        if (ASHLARI_UNLIKELY(out_local[axis] > 15)) return false;
    }
    return true;
}

/* Sets the entry's planes, and returns its SLICE_ROWS. */
ASHLARI_INLINE uint32_t find_planes(uint64_t *entry, const ashlar_chunk *chunk) {
    /* Read in place of a plane that the chunk lacks, so that no read has to ask. */
    static const uint16_t zeros[16 * 16 * (DIRECT_PLANES - 1)] = {0};
    if (chunk->bits > DIRECT_PLANES) return 0;
    for (size_t plane = 0; plane < DIRECT_PLANES; plane++) {
        const ashlari_slot own = ashlari_slot_of(ashlari_chunk_slice(chunk, 0)) + 32 * plane;
        entry[PLANES + plane] = ashlari_if_zero(plane < chunk->bits, ashlari_slot_of(zeros), own);
    }
    return 16U * chunk->bits;
}

/* The reads that follow are likely to need the slices on both sides of `z`. Fetching them together
 * overlaps their cache misses. */
ASHLARI_INLINE void prefetch_around(const ashlar_chunk *chunk, uint32_t z) {
    enum { BEFORE = 128, AFTER = 384 }; /* In bytes: one slice of four planes, and three. */
    ashlari_prefetch(ashlari_chunk_palette(chunk));
    if (chunk->bits == 0) return;
    const ashlari_slot slice = ashlari_slot_of(ashlari_chunk_slice(chunk, z));
    ashlari_prefetch_range(ashlari_branch_of(slice - BEFORE), BEFORE + AFTER);
}

/* The view of the cell's chunk, which it caches. Absent if an argument is invalid. */
ASHLARI_INLINE ashlari_view view_at(ashlar_cursor *cursor, const int32_t cell[3]) {
    if (!cursor || !cell) return ASHLARI_ABSENT;
    uint64_t *entry = entry_for(cursor, cell);
    uint32_t local[3];
    if (locate(entry, cell, local) && entry[VIEW] != ASHLARI_ABSENT) return entry[VIEW];

    const ashlari_grid *grid = ashlari_branch_of(cursor->opaque[GRID]);
    if (!grid || !ashlari_is_cell(cell)) return ASHLARI_ABSENT;
    const int32_t at[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    const ashlari_view view = ashlari_grid_view(grid, at);
    uint32_t slice_rows = 0;
    if (!ashlari_is_tile(view)) {
        prefetch_around(ashlari_branch_of(view), cell[2] & 15);
        slice_rows = find_planes(entry, ashlari_branch_of(view));
    }
    entry[NUMBERS] = (uint32_t)(16 * at[0]) | (uint64_t)(uint32_t)(16 * at[1]) << 32;
    entry[NUMBERS + 1] = (uint32_t)(16 * at[2]) | (uint64_t)slice_rows << 32;
    entry[VIEW] = view;
    return view;
}

/* Any read. It is out of line, so that the usual one saves no registers. */
static ASHLARI_NOINLINE ashlar_status get_any_cell(ashlar_cursor *cursor, const int32_t cell[3],
                                                   ashlar_material_id *out_material) {
    if (!out_material) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = view_at(cursor, cell);
    const bool valid = view != ASHLARI_ABSENT;
    *out_material = valid ? ashlari_view_stored_material(view, cell) : ASHLAR_UNKNOWN;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_cursor_get_cell(ashlar_cursor *cursor, const int32_t cell[3],
                                     ashlar_material_id *out_material) {
    if (ASHLARI_UNLIKELY(!out_material)) return ASHLAR_ERROR_ARGUMENT;
    if (ASHLARI_UNLIKELY(!cursor) || ASHLARI_UNLIKELY(!cell))
        return get_any_cell(cursor, cell, out_material);
    const uint64_t *entry = entry_for(cursor, cell);
    uint32_t local[3];
    if (ASHLARI_UNLIKELY(!locate(entry, cell, local)))
        return get_any_cell(cursor, cell, out_material);
    const ashlari_view view = entry[VIEW];
    if (ashlari_is_tile(view)) {
        *out_material = (ashlar_material_id)ashlari_tile_value(view);
        return ASHLAR_OK;
    }
    const uint32_t slice_rows = number_in(entry, SLICE_ROWS);
    if (ASHLARI_UNLIKELY(slice_rows == 0)) return get_any_cell(cursor, cell, out_material);
    const uint32_t row = local[2] * slice_rows + local[1];
    uint32_t index = 0;
    for (size_t plane = DIRECT_PLANES; plane-- > 0;) {
        const uint16_t *rows = ashlari_branch_of(entry[PLANES + plane]);
        index = 2 * index + (rows[row] & 1U << local[0]);
    }
    *out_material = ashlari_chunk_palette(ashlari_branch_of(view))[index >> local[0]];
    return ASHLAR_OK;
}

ashlar_status ashlar_cursor_get_channel(ashlar_cursor *cursor, const int32_t cell[3],
                                        ashlar_channel channel, void *out_value) {
    if (!out_value) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = view_at(cursor, cell);
    const bool valid = view != ASHLARI_ABSENT && channel < ASHLARI_CHANNEL_COUNT;
    const ashlari_blob *values = valid ? ashlari_view_extra(view, channel) : NULL;
    *(uint8_t *)out_value = values ? ashlari_channel_get(values, ashlari_cell_index(cell)) : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
