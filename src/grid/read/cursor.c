/* A cursor is a direct-mapped cache of chunk views. It places chunks so that the eight that meet at
 * any corner never evict one another. */
#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>

/* An entry is four words: the chunk's coordinates, and then its view, which is absent while the
 * entry is empty. Only valid chunks are cached, so a match needs no check of the cell's range. */
enum { VIEW = 3, ENTRY_WORDS = 4, ENTRY_COUNT = 8 };

/* In an ashlar_cursor, the grid's address follows the entries. */
enum { GRID = ENTRY_COUNT * ENTRY_WORDS };

_Static_assert(sizeof(uint64_t) * (GRID + 1) <= sizeof(ashlar_cursor),
               "the cursor must fit its storage");

ashlar_status ashlar_cursor_begin(ashlar_cursor *cursor, const ashlar_snapshot *snapshot) {
    if (!cursor) return ASHLAR_ERROR_ARGUMENT;
    for (size_t entry = 0; entry < GRID; entry += ENTRY_WORDS)
        memset(cursor->opaque + entry, 0, ENTRY_WORDS * sizeof(uint64_t));
    cursor->opaque[GRID] = ashlari_slot_of(snapshot ? &snapshot->source : NULL);
    return snapshot ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ASHLARI_INLINE uint64_t *entry_for(ashlar_cursor *cursor, const int32_t chunk[3]) {
    const uint32_t index = (uint32_t)(chunk[0] + 2 * (chunk[1] + 2 * chunk[2])) % ENTRY_COUNT;
    return cursor->opaque + (size_t)index * ENTRY_WORDS;
}

/* Absent if the cell's chunk is not cached. */
ASHLARI_INLINE ashlari_view cached_view(ashlar_cursor *cursor, const int32_t cell[3]) {
    const int32_t chunk[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    const uint64_t *entry = entry_for(cursor, chunk);
    for (int axis = 0; axis < 3; axis++) {
        if (ASHLARI_UNLIKELY((uint32_t)entry[axis] != (uint32_t)chunk[axis])) return ASHLARI_ABSENT;
    }
    return entry[VIEW];
}

/* Finds the cell's chunk in the tree, and caches it. Absent if an argument is invalid. */
ASHLARI_INLINE ashlari_view look_up(ashlar_cursor *cursor, const int32_t cell[3]) {
    const ashlari_grid *grid = cursor ? ashlari_branch_of(cursor->opaque[GRID]) : NULL;
    if (!grid || !ashlari_is_cell(cell)) return ASHLARI_ABSENT;
    const int32_t chunk[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    uint64_t *entry = entry_for(cursor, chunk);
    for (int axis = 0; axis < 3; axis++) entry[axis] = (uint32_t)chunk[axis];
    entry[VIEW] = ashlari_grid_view(grid, chunk);
    return entry[VIEW];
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

/* Out of line, so that a read from the cache saves no registers. */
static ASHLARI_NOINLINE ashlar_status get_uncached_cell(ashlar_cursor *cursor,
                                                        const int32_t cell[3],
                                                        ashlar_material_id *out_material) {
    const ashlari_view view = look_up(cursor, cell);
    if (view == ASHLARI_ABSENT) {
        *out_material = ASHLAR_UNKNOWN;
        return ASHLAR_ERROR_ARGUMENT;
    }
    if (!ashlari_is_tile(view)) prefetch_around(ashlari_view_chunk(view), cell[2] & 15);
    *out_material = ashlari_view_stored_material(view, cell);
    return ASHLAR_OK;
}

ashlar_status ashlar_cursor_get_cell(ashlar_cursor *cursor, const int32_t cell[3],
                                     ashlar_material_id *out_material) {
    if (ASHLARI_UNLIKELY(!out_material)) return ASHLAR_ERROR_ARGUMENT;
    if (ASHLARI_UNLIKELY(!cursor)) return get_uncached_cell(cursor, cell, out_material);
    const ashlari_view view = ASHLARI_UNLIKELY(!cell) ? ASHLARI_ABSENT : cached_view(cursor, cell);
    if (ASHLARI_UNLIKELY(view == ASHLARI_ABSENT))
        return get_uncached_cell(cursor, cell, out_material);
    *out_material = ashlari_view_stored_material(view, cell);
    return ASHLAR_OK;
}

ashlar_status ashlar_cursor_get_channel(ashlar_cursor *cursor, const int32_t cell[3],
                                        ashlar_channel channel, void *out_value) {
    if (!out_value) return ASHLAR_ERROR_ARGUMENT;
    ashlari_view view = cursor && cell ? cached_view(cursor, cell) : ASHLARI_ABSENT;
    if (view == ASHLARI_ABSENT) view = look_up(cursor, cell);
    const bool valid = view != ASHLARI_ABSENT && channel < ASHLARI_CHANNEL_COUNT;
    const ashlari_blob *values = valid ? ashlari_view_extra(view, channel) : NULL;
    *(uint8_t *)out_value = values ? ashlari_channel_get(values, ashlari_cell_index(cell)) : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
