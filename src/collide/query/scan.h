/* The broad phase: visits the occupied cells of a box, skipping empty bricks and cells by the
 * chunks' occupancy masks.
 *
 * It is all inline, so that each caller gets a copy with its two callbacks inlined. */
#ifndef ASHLARI_COLLIDE_QUERY_SCAN_H
#define ASHLARI_COLLIDE_QUERY_SCAN_H

#include "collide/obstacle/bricks.h"
#include "collide/query/shape_query.h"

/* Gets each cell that is left. False ends the scan. */
typedef bool ashlari_scan_visit(void *user, const int32_t cell[3], ashlari_view view);

/* A scan reads a chunk's summary, a brick, a cell's planes and the palette, each at an address that
 * the last one gives. Guessing them all at once lets those cache misses overlap. */
ASHLARI_INLINE void prefetch_chunk(const ashlar_chunk *chunk, uint64_t bricks, uint32_t z) {
    const uintptr_t payload = (uintptr_t)chunk->payload;
    const uint32_t words[3] = {ashlari_lowest_bit(bricks | ashlari_bit(63)),
                               ashlari_highest_bit(bricks | 1), 64};
    ASHLARI_UNROLL
    for (int i = 0; i < 3; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a chunk of air has no such words. */
        ashlari_prefetch((const void *)(payload + sizeof(uint64_t) * words[i]));
    }
    ashlari_prefetch_range(ashlari_chunk_slice(chunk, z & 15), 129);
}

ASHLARI_INLINE bool ashlari_scan_chunk(const ashlari_shape_query *query, const ashlar_box *cells,
                                       const int32_t chunk[3], ashlari_scan_test *matters,
                                       ashlari_scan_visit *visit, void *user) {
    const ashlari_view view = ashlari_grid_view(&query->snapshot->grid, chunk);
    const ashlar_chunk *content = ashlari_view_chunk(view);
    const int32_t corner[3] = {16 * chunk[0], 16 * chunk[1], 16 * chunk[2]};
    if (!content && !(ashlari_filter_stops(&query->filter, ashlari_view_material(view, 0)) &&
                      matters(user, corner, 16, view)))
        return true;

    uint64_t bricks = ashlari_children_in(cells, corner, 2);
    if (content) {
        prefetch_chunk(content, bricks, (uint32_t)ashlari_max(cells->min[2] - corner[2], 0));
        bricks &= content->branch.solid;
    }
    for (; bricks; bricks &= bricks - 1) {
        const uint32_t index = ashlari_lowest_bit(bricks);
        int32_t brick[3];
        ashlari_child_corner(corner, index, 4, brick);
        uint64_t rest = ashlari_children_in(cells, brick, 0);
        if (content) rest &= content->payload[index];
        /* Culling a brick only pays if it has many cells to visit. */
        if (ashlari_count_bits(rest) > 6 && !matters(user, brick, 4, view)) continue;
        for (; rest; rest &= rest - 1) {
            int32_t cell[3];
            ashlari_child_corner(brick, ashlari_lowest_bit(rest), 1, cell);
            if (!visit(user, cell, view)) return false;
        }
    }
    return true;
}

/* Scans the cells whose obstacles may reach into `touched`. False if `visit` ended the scan. */
ASHLARI_INLINE bool ashlari_scan(const ashlari_shape_query *query, const ashlar_box *touched,
                                 ashlari_scan_test *matters, ashlari_scan_visit *visit,
                                 void *user) {
    const ashlar_box cells = ashlari_cells_reaching(query->snapshot, &query->filter, touched);
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    for (int32_t z = chunks.min[2]; z <= chunks.max[2]; z++) {
        for (int32_t y = chunks.min[1]; y <= chunks.max[1]; y++) {
            for (int32_t x = chunks.min[0]; x <= chunks.max[0]; x++) {
                if (!ashlari_scan_chunk(query, &cells, (const int32_t[3]){x, y, z}, matters, visit,
                                        user))
                    return false;
            }
        }
    }
    return true;
}

#endif
