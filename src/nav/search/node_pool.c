/* The entries of a node pool, indexed by a hash table with linear probing. */
#include "nav/search/node_pool.h"

#include "base/error.h"

enum { MIN_INDEX_SIZE = 64 };

ashlari_node_pool ashlari_node_pool_make(ashlari_heap *heap) {
    return (ashlari_node_pool){.entries = ashlari_array_make(heap, sizeof(ashlari_tile_entry)),
                               .records = ashlari_array_make(heap, sizeof(ashlari_visit_record)),
                               .index = ashlari_array_make(heap, sizeof(uint32_t))};
}

void ashlari_node_pool_clear(ashlari_node_pool *pool) {
    ashlari_array_clear(&pool->entries);
    ashlari_array_clear(&pool->records);
    ashlari_array_clear(&pool->index);
}

void ashlari_node_pool_restart(ashlari_node_pool *pool, const int32_t base[3]) {
    memcpy(pool->base, base, sizeof pool->base);
    pool->entries.count = pool->records.count = pool->index.count = 0;
}

/* The slot of the index that holds a chunk, or the empty one where it would go. */
static uint32_t *find_slot(const ashlari_node_pool *pool, const int32_t chunk[3]) {
    ASHLARI_ASSERT(pool->entries.count < pool->index.count);
    ASHLARI_ASSERT((pool->index.count & (pool->index.count - 1)) == 0);
    const uint32_t hash = (uint32_t)chunk[0] * 0x9E3779B1U + (uint32_t)chunk[1] * 0x85EBCA77U +
                          (uint32_t)chunk[2] * 0xC2B2AE3DU;
    uint32_t *slots = pool->index.items;
    for (size_t probe = hash ^ hash >> 15;; probe++) {
        uint32_t *slot = &slots[probe & (pool->index.count - 1)];
        if (!*slot || memcmp(ashlari_node_pool_entry(pool, *slot - 1)->ref.chunk, chunk,
                             3 * sizeof *chunk) == 0)
            return slot;
    }
}

static ashlar_status grow_index(ashlari_node_pool *pool) {
    const size_t count = pool->index.count ? 4 * pool->index.count : MIN_INDEX_SIZE;
    ASHLARI_TRY(ashlari_array_reserve(&pool->index, count - pool->index.count));
    pool->index.count = count;
    memset(pool->index.items, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < pool->entries.count; i++)
        *find_slot(pool, ashlari_node_pool_entry(pool, i)->ref.chunk) = i + 1;
    return ASHLAR_OK;
}

static ashlar_status add_entry(ashlari_node_pool *pool, const int32_t chunk[3]) {
    ASHLARI_TRY(ashlari_array_reserve(&pool->entries, 1));
    const uint32_t index = (uint32_t)pool->entries.count;
    ashlari_tile_entry *entry = (ashlari_tile_entry *)pool->entries.items + index;
    ashlari_tile_ref_init(&entry->ref, &pool->agent, chunk);
    const ashlari_graph *graph = entry->ref.graph;
    if (graph) ashlari_prefetch_range(graph, 512);
    const size_t records = graph ? (size_t)graph->region_count + graph->area_count : 1;
    ASHLARI_TRY(ashlari_array_reserve(&pool->records, records));
    entry->first_record = (uint32_t)pool->records.count;
    entry->region_record = entry->first_record + (graph ? graph->area_count : 0);
    memset((ashlari_visit_record *)pool->records.items + entry->first_record, 0,
           records * sizeof(ashlari_visit_record));
    for (int axis = 0; axis < 3; axis++)
        entry->origin[axis] = (float)(chunk[axis] - pool->base[axis]) * ASHLAR_CHUNK_SIZE;
    memset(entry->beside, 0, sizeof entry->beside);
    entry->beside[2][1] = index + 1;
    pool->records.count += records;
    pool->entries.count++;
    return ASHLAR_OK;
}

ashlar_status ashlari_node_pool_find(ashlari_node_pool *pool, const int32_t chunk[3],
                                     uint32_t *out_entry) {
    if (2 * pool->entries.count >= pool->index.count) ASHLARI_TRY(grow_index(pool));
    uint32_t *slot = find_slot(pool, chunk);
    if (!*slot) {
        ASHLARI_TRY(add_entry(pool, chunk));
        *slot = (uint32_t)pool->entries.count;
    }
    *out_entry = *slot - 1;
    return ASHLAR_OK;
}

ashlar_status ashlari_node_pool_find_beside(ashlari_node_pool *pool, uint32_t entry,
                                            const int8_t offset[3], uint32_t *out_entry) {
    const int32_t *own = ashlari_node_pool_entry(pool, entry)->ref.chunk;
    const int32_t chunk[3] = {own[0] + offset[0], own[1] + offset[1], own[2] + offset[2]};
    ASHLARI_TRY(ashlari_node_pool_find(pool, chunk, out_entry));
    if (offset[2] >= -1 && offset[2] <= 1) {
        const int side = 2 * offset[1] + offset[0];
        ashlari_node_pool_entry(pool, entry)->beside[2 + side][1 + offset[2]] = *out_entry + 1;
        ashlari_node_pool_entry(pool, *out_entry)->beside[2 - side][1 - offset[2]] = entry + 1;
    }
    return ASHLAR_OK;
}

/* An open tile leads into each region of a neighbour that touches the face between them. */
static ashlar_status make_links(ashlari_node_pool *pool, uint32_t entry, int face,
                                ashlari_array *made) {
    const ashlari_nav_link whole =
        ashlari_link_through_face(&ashlari_node_pool_entry(pool, entry)->ref.open, face);
    uint32_t other;
    ASHLARI_TRY(ashlari_node_pool_follow(pool, entry, whole.offset, &other));
    const ashlari_graph *graph = ashlari_node_pool_entry(pool, other)->ref.graph;
    const ashlari_extent end = ashlari_link_end(&whole);
    const size_t first = made->count;
    for (uint32_t region = 0; graph && region < graph->region_count; region++) {
        if (!ashlari_region_overlaps(&graph->regions[region], &end)) continue;
        ashlari_nav_link link = whole;
        link.target = region;
        ashlari_link_narrow(&link, &graph->regions[region]);
        ASHLARI_TRY(ashlari_array_push(made, &link));
    }
    return made->count == first ? ashlari_array_push(made, &whole) : ASHLAR_OK;
}

ashlar_status ashlari_node_pool_get_links(ashlari_node_pool *pool, uint32_t entry, uint32_t region,
                                          ashlari_array *made, const ashlari_nav_link **out_links,
                                          uint32_t *out_count) {
    const ashlari_graph *graph = ashlari_node_pool_entry(pool, entry)->ref.graph;
    if (graph) {
        ASHLARI_ASSERT(region < graph->region_count);
        *out_links = graph->links + graph->regions[region].first_link;
        *out_count = graph->regions[region + 1].first_link - graph->regions[region].first_link;
        return ASHLAR_OK;
    }
    ASHLARI_ASSERT(ashlari_node_pool_entry(pool, entry)->ref.is_open);
    const size_t first = made->count;
    ASHLARI_TRY(ashlari_array_reserve(made, 6));
    for (int face = 0; face < 6; face++) ASHLARI_TRY(make_links(pool, entry, face, made));
    *out_links = (const ashlari_nav_link *)made->items + first;
    *out_count = (uint32_t)(made->count - first);
    return ASHLAR_OK;
}
