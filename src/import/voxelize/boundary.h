/* The boundary of a triangle mesh: the directed edges that no opposite edge cancels.
 *
 * It is an array of records. A key is an edge between two welded vertices. The value is the corner
 * at which one of the caller's edges along it starts, for messages. */
#ifndef ASHLARI_IMPORT_VOXELIZE_BOUNDARY_H
#define ASHLARI_IMPORT_VOXELIZE_BOUNDARY_H

#include "base/assertion.h"
#include "import/voxelize/radix_sort.h"

/* Packs the lower vertex, the higher one and a direction bit, so that opposite edges differ only in
 * bit 0. */
static inline uint64_t ashlari_edge_key(uint64_t from, uint64_t to) {
    ASHLARI_ASSERT(from <= INT32_MAX && to <= INT32_MAX);
    return from < to ? from << 32 | to << 1 : to << 32 | from << 1 | 1;
}

static inline uint32_t ashlari_edge_from(uint64_t key) {
    return key & 1 ? (uint32_t)key >> 1 : (uint32_t)(key >> 32);
}

static inline uint32_t ashlari_edge_to(uint64_t key) {
    return ashlari_edge_from(key ^ 1);
}

/* Removes edges in opposite pairs, which leaves the boundary, sorted by key. */
ashlar_status ashlari_cancel_edges(ashlari_array *edges);

#endif
