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
    if (content) bricks &= content->branch.solid;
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
