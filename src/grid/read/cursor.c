/* A cursor is a direct-mapped cache of chunk views. A chunk's entry is chosen by the lowest bit of
 * each of its coordinates, so the eight chunks that meet at a corner never evict one another. */
#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>

/* The words of an entry. Its key is the chunk's highest cell, which is never 0, so a zeroed entry
 * matches nothing. Only valid cells are cached, so a match needs no check of the range. */
enum { KEY_XY, KEY_Z, VIEW, ENTRY_WORDS = 4 };

/* The words of an ashlar_cursor: eight entries, and then the grid. */
enum { GRID = 8 * ENTRY_WORDS };

_Static_assert(sizeof(uint64_t) * (GRID + 1) <= sizeof(ashlar_cursor),
               "the cursor must fit its storage");

ashlar_status ashlar_cursor_begin(ashlar_cursor *cursor, const ashlar_snapshot *snapshot) {
    if (!cursor) return ASHLAR_ERROR_ARGUMENT;
    for (size_t entry = 0; entry < GRID; entry += ENTRY_WORDS) {
        cursor->opaque[entry + KEY_XY] = 0;
        cursor->opaque[entry + KEY_Z] = 0;
    }
    cursor->opaque[GRID] = ashlari_slot_of(snapshot ? &snapshot->source : NULL);
    return snapshot ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ASHLARI_INLINE uint64_t *entry_for(ashlar_cursor *cursor, const int32_t cell[3]) {
    const int32_t index = (cell[0] >> 4 & 1) | (cell[1] >> 3 & 2) | (cell[2] >> 2 & 4);
    return cursor->opaque + (size_t)index * ENTRY_WORDS;
}

ASHLARI_INLINE uint64_t key_xy(const int32_t cell[3]) {
    return ((uint32_t)cell[0] | (uint64_t)(uint32_t)cell[1] << 32) | 0x0000000F0000000FU;
}

ASHLARI_INLINE uint64_t key_z(const int32_t cell[3]) {
    return (uint32_t)cell[2] | 15;
}

/* Absent if the cursor or the cell is invalid. */
static ASHLARI_NOINLINE ashlari_view look_up(ashlar_cursor *cursor, const int32_t cell[3]) {
    const ashlari_grid *grid = ashlari_branch_of(cursor->opaque[GRID]);
    if (!grid || !ashlari_is_cell(cell)) return ASHLARI_ABSENT;
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    uint64_t *entry = entry_for(cursor, cell);
    entry[KEY_XY] = key_xy(cell);
    entry[KEY_Z] = key_z(cell);
    entry[VIEW] = ashlari_grid_view(grid, chunk);
    return entry[VIEW];
}

ASHLARI_INLINE ashlari_view view_at(ashlar_cursor *cursor, const int32_t cell[3]) {
    if (!cursor || !cell) return ASHLARI_ABSENT;
    const uint64_t *entry = entry_for(cursor, cell);
    const bool missed = (entry[KEY_XY] ^ key_xy(cell)) | (entry[KEY_Z] ^ key_z(cell));
    return ASHLARI_UNLIKELY(missed) ? look_up(cursor, cell) : entry[VIEW];
}

ashlar_status ashlar_cursor_get_cell(ashlar_cursor *cursor, const int32_t cell[3],
                                     ashlar_material_id *out_material) {
    if (!out_material) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = view_at(cursor, cell);
    if (view == ASHLARI_ABSENT) {
        *out_material = ASHLAR_UNKNOWN;
        return ASHLAR_ERROR_ARGUMENT;
    }
    *out_material = ashlari_view_material(view, ashlari_cell_index(cell));
    return ASHLAR_OK;
}

ashlar_status ashlar_cursor_get_channel(ashlar_cursor *cursor, const int32_t cell[3],
                                        ashlar_channel channel, void *out_value) {
    if (!out_value) return ASHLAR_ERROR_ARGUMENT;
    const ashlari_view view = view_at(cursor, cell);
    const bool valid = view != ASHLARI_ABSENT && channel < ASHLARI_CHANNEL_COUNT;
    *(uint8_t *)out_value =
        valid ? ashlari_channel_get(ashlari_view_extra(view, channel), ashlari_cell_index(cell))
              : 0;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
