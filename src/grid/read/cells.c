/* The public reads of single cells, and of batches of scattered ones. A batch goes in stages, with
 * software prefetching, so that its cache misses overlap. */
#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>

/* Cells that are read together: enough to hide the latency of memory, and one for each bit of a
 * mask. */
enum { GROUP = 64 };

/* Out of line, so that the usual read saves no registers for it. */
static ASHLARI_NOINLINE ashlar_status get_absent_cell(const ashlari_grid *grid,
                                                      const int32_t cell[3],
                                                      ashlar_material_id *out_material) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    *out_material = (ashlar_material_id)ashlari_tile_value(ashlari_grid_fallback(grid, chunk));
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_get_cell(const ashlar_snapshot *snapshot, const int32_t cell[3],
                                       ashlar_material_id *out_material) {
    if (ASHLARI_UNLIKELY(!snapshot || !ashlari_is_cell(cell) || !out_material)) {
        if (out_material) *out_material = ASHLAR_UNKNOWN;
        return ASHLAR_ERROR_ARGUMENT;
    }
    const int32_t chunk[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    const ashlari_slot slot = ashlari_tree_get(&snapshot->source.tree, chunk);
    if (slot == ASHLARI_ABSENT) return get_absent_cell(&snapshot->source, cell, out_material);
    *out_material = ashlari_view_stored_material(slot, cell);
    return ASHLAR_OK;
}

/* Walks all the cells down the tree in lockstep, with no branch that depends on the data. */
static void find_slots(const ashlari_tree *tree, const int32_t *cells, size_t count,
                       ashlari_slot *out_slots) {
    /* Read in place of a node where a slot is not one, so that no branch is needed. */
    static const ashlari_node empty_node = {0};
    const int32_t top_shift = 4 + 2 * tree->depth;
    for (size_t i = 0; i < count; i++) {
        const int32_t *cell = cells + 3 * i;
        const uint32_t x = (uint32_t)((cell[0] >> top_shift) - tree->origin[0]);
        const uint32_t y = (uint32_t)((cell[1] >> top_shift) - tree->origin[1]);
        const uint32_t z = (uint32_t)((cell[2] >> top_shift) - tree->origin[2]);
        const ashlari_node *node = (x | y | z) < 4 && tree->top ? tree->top : &empty_node;
        out_slots[i] = node->children[ashlari_child_index(x, y, z)];
    }
    for (int32_t shift = top_shift - 2; shift >= 4; shift -= 2) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t *cell = (const uint32_t *)cells + 3 * i;
            const ashlari_slot slot = out_slots[i];
            const bool descend = (~slot & 1) & (slot != ASHLARI_ABSENT);
            const ashlari_node *node =
                ashlari_pointer_if_zero(descend, &empty_node, ashlari_branch_of(slot));
            const uint32_t index =
                ashlari_child_index(cell[0] >> shift, cell[1] >> shift, cell[2] >> shift);
            out_slots[i] = ashlari_if_zero(descend, slot, node->children[index]);
        }
    }
}

/* Where a cell's bits lie is known only once its chunk's header has arrived. */
ASHLARI_INLINE void prefetch_cell(const ashlar_chunk *chunk, uint32_t cell_index) {
    if (ASHLARI_UNLIKELY(chunk->bits == 0)) return;
    const uint16_t *row = ashlari_chunk_slice(chunk, cell_index >> 8) + (cell_index >> 4 & 15);
    ashlari_prefetch(row);
    ashlari_prefetch(row + (size_t)16 * (chunk->bits - 1U));
    ashlari_prefetch(ashlari_chunk_palette(chunk));
}

/* Classifies the cells as in a tile, absent or in a chunk, and handles each class in its own
 * loop. */
static void get_group(const ashlari_grid *grid, const int32_t *cells, size_t count,
                      ashlar_material_id *out_materials) {
    ASHLARI_ASSERT(count <= GROUP);
    ashlari_slot slots[GROUP];
    find_slots(&grid->tree, cells, count, slots);
    uint64_t mixed = 0;
    uint64_t absent = 0;
    for (size_t i = 0; i < count; i++) {
        out_materials[i] = (ashlar_material_id)ashlari_tile_value(slots[i]);
        mixed |= (~slots[i] & 1) << i;
        absent |= (uint64_t)(slots[i] == ASHLARI_ABSENT) << i;
    }
    mixed &= ~absent;
    for (uint64_t rest = mixed; rest; rest &= rest - 1)
        ashlari_prefetch(&ashlari_view_chunk(slots[ashlari_lowest_bit(rest)])->bits);
    for (; absent; absent &= absent - 1) {
        const size_t i = ashlari_lowest_bit(absent);
        int32_t chunk[3];
        ashlari_chunk_of(cells + 3 * i, chunk);
        out_materials[i] = ashlari_view_material(ashlari_grid_fallback(grid, chunk), 0);
    }
    for (uint64_t rest = mixed; rest; rest &= rest - 1) {
        const size_t i = ashlari_lowest_bit(rest);
        prefetch_cell(ashlari_view_chunk(slots[i]), ashlari_cell_index(cells + 3 * i));
    }
    for (; mixed; mixed &= mixed - 1) {
        const size_t i = ashlari_lowest_bit(mixed);
        out_materials[i] = ashlari_view_stored_material(slots[i], cells + 3 * i);
    }
}

ashlar_status ashlar_snapshot_get_cell_batch(const ashlar_snapshot *snapshot, const int32_t *cells,
                                             size_t count, ashlar_material_id *out_materials) {
    if (count > 0 && !out_materials) return ASHLAR_ERROR_ARGUMENT;
    bool valid = snapshot && (cells || count == 0);
    for (size_t first = 0; first < count && valid; first += GROUP) {
        const size_t size = count - first < GROUP ? count - first : GROUP;
        uint32_t spread = 0;
        for (size_t i = 3 * first; i < 3 * (first + size); i++)
            spread |= (uint32_t)cells[i] + ASHLAR_CELL_LIMIT;
        valid = spread < 2U * ASHLAR_CELL_LIMIT;
        if (valid) get_group(&snapshot->source, cells + 3 * first, size, out_materials + first);
    }
    for (size_t i = 0; i < count && !valid; i++) out_materials[i] = ASHLAR_UNKNOWN;
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}
