/* The tiles that one search has met, with its notes on their regions and areas. */
#ifndef ASHLARI_NAV_SEARCH_NODE_POOL_H
#define ASHLARI_NAV_SEARCH_NODE_POOL_H

#include "nav/tile/location.h"

typedef struct ashlari_tile_entry {
    ashlari_tile_ref ref;
    float origin[3];        /* In cells from the corner of the search's first chunk. */
    uint32_t first_record;  /* One for each area, and then one for each region. */
    uint32_t region_record; /* The first of those. */
    uint32_t beside[5]
                   [3]; /* The entries at the nearest offsets, plus one; 0 until they are needed. */
} ashlari_tile_entry;

/* All zeros has not been reached in any phase. */
typedef struct ashlari_visit_record {
    uint32_t node;
    uint8_t phase;
    uint8_t extra_nodes;
    bool expanded;
    bool on_island;
    uint32_t guide; /* For an area on the coarse route: its place among the guides, plus one. */
} ashlari_visit_record;

typedef struct ashlari_node_pool {
    ashlari_agent agent;
    int32_t base[3]; /* The first chunk. */
    ashlari_array entries;
    ashlari_array records;
    ashlari_array index; /* Open addressing: entries plus one. Its count is a power of two. */
} ashlari_node_pool;

ashlari_node_pool ashlari_node_pool_make(ashlari_heap *heap);
void ashlari_node_pool_clear(ashlari_node_pool *pool);

/* Forgets every entry, and keeps the memory. */
void ashlari_node_pool_restart(ashlari_node_pool *pool, const int32_t base[3]);

/* These two may add a entry, which moves all entries and notes. */
ashlar_status ashlari_node_pool_find(ashlari_node_pool *pool, const int32_t chunk[3],
                                     uint32_t *out_entry);
ashlar_status ashlari_node_pool_find_beside(ashlari_node_pool *pool, uint32_t entry,
                                            const int8_t offset[3], uint32_t *out_entry);

ASHLARI_INLINE ashlari_tile_entry *ashlari_node_pool_entry(const ashlari_node_pool *pool,
                                                           uint32_t entry) {
    return (ashlari_tile_entry *)pool->entries.items + entry;
}

ASHLARI_INLINE ashlar_status ashlari_node_pool_follow(ashlari_node_pool *pool, uint32_t entry,
                                                      const int8_t offset[3], uint32_t *out_entry) {
    if (offset[2] >= -1 && offset[2] <= 1) {
        const uint32_t known = ashlari_node_pool_entry(pool, entry)
                                   ->beside[2 + 2 * offset[1] + offset[0]][1 + offset[2]];
        *out_entry = known - 1;
        if (known) return ASHLAR_OK;
    }
    return ashlari_node_pool_find_beside(pool, entry, offset, out_entry);
}

ASHLARI_INLINE ashlari_visit_record *ashlari_region_record(const ashlari_node_pool *pool,
                                                           const ashlari_tile_entry *entry,
                                                           uint32_t region) {
    return (ashlari_visit_record *)pool->records.items + entry->region_record + region;
}

ASHLARI_INLINE ashlari_visit_record *
ashlari_area_record(const ashlari_node_pool *pool, const ashlari_tile_entry *entry, uint32_t area) {
    return (ashlari_visit_record *)pool->records.items + entry->first_record + area;
}

/* Lists the links of a region. Those of an open tile are made afresh, at the end of `made`. */
ashlar_status ashlari_node_pool_get_links(ashlari_node_pool *pool, uint32_t entry, uint32_t region,
                                          ashlari_array *made, const ashlari_nav_link **out_links,
                                          uint32_t *out_count);

#endif
