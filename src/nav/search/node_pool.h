/* A* bookkeeping for one search. Each tile that the search reaches gets an entry, with one visit
 * record for each of its areas and regions. Memory is kept between searches. */
#ifndef ASHLARI_NAV_SEARCH_NODE_POOL_H
#define ASHLARI_NAV_SEARCH_NODE_POOL_H

#include "nav/tile/location.h"

typedef struct ashlari_tile_entry {
    ashlari_tile_ref ref;
    float origin[3];        /* In cells from the corner of the search's first chunk. */
    uint32_t first_record;  /* One for each area, and then one for each region. */
    uint32_t region_record; /* The first of those. */
    /* A cache of the neighbouring entries, by offset: an index plus one, or 0 if not looked up. */
    uint32_t beside[5][3];
} ashlari_tile_entry;

/* What the search knows of one region or area. It is all zeros until a phase reaches that. */
typedef struct ashlari_visit_record {
    uint32_t node; /* The best so far. */
    uint8_t phase; /* The phase that `node`, `extra_nodes` and `expanded` belong to. */
    uint8_t extra_nodes;
    bool expanded;
    bool on_island;
    uint32_t guide; /* For an area on the coarse route, the index of its guide plus one. */
} ashlari_visit_record;

typedef struct ashlari_node_pool {
    ashlari_agent agent;
    int32_t base[3]; /* The first chunk. */
    ashlari_array entries;
    ashlari_array records;
    ashlari_array index; /* A hash table by chunk, of entry indices plus one. Its size is 2^n. */
} ashlari_node_pool;

ashlari_node_pool ashlari_node_pool_make(ashlari_heap *heap);
void ashlari_node_pool_clear(ashlari_node_pool *pool);

/* Forgets every entry, and keeps the memory. */
void ashlari_node_pool_restart(ashlari_node_pool *pool, const int32_t base[3]);

/* Find the entry of a chunk, or of a neighbour. They add it if it is new, which invalidates all
 * pointers to entries and records. */
ashlar_status ashlari_node_pool_find(ashlari_node_pool *pool, const int32_t chunk[3],
                                     uint32_t *out_entry);
ashlar_status ashlari_node_pool_find_beside(ashlari_node_pool *pool, uint32_t entry,
                                            const int8_t offset[3], uint32_t *out_entry);

ASHLARI_INLINE ashlari_tile_entry *ashlari_node_pool_entry(const ashlari_node_pool *pool,
                                                           uint32_t entry) {
    ASHLARI_ASSERT(entry < pool->entries.count);
    return (ashlari_tile_entry *)pool->entries.items + entry;
}

/* As ashlari_node_pool_find_beside(), but tries the cache of neighbours first. */
ASHLARI_INLINE ashlar_status ashlari_node_pool_follow(ashlari_node_pool *pool, uint32_t entry,
                                                      const int8_t offset[3], uint32_t *out_entry) {
    ASHLARI_ASSERT(offset[0] * offset[0] + offset[1] * offset[1] <= 1);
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
    ASHLARI_ASSERT((size_t)entry->region_record + region < pool->records.count);
    return (ashlari_visit_record *)pool->records.items + entry->region_record + region;
}

ASHLARI_INLINE ashlari_visit_record *
ashlari_area_record(const ashlari_node_pool *pool, const ashlari_tile_entry *entry, uint32_t area) {
    ASHLARI_ASSERT(entry->first_record + area < entry->region_record);
    return (ashlari_visit_record *)pool->records.items + entry->first_record + area;
}

/* Lists the links of a region. An open tile stores none, so its links are appended to `made`. */
ashlar_status ashlari_node_pool_get_links(ashlari_node_pool *pool, uint32_t entry, uint32_t region,
                                          ashlari_array *made, const ashlari_nav_link **out_links,
                                          uint32_t *out_count);

#endif
