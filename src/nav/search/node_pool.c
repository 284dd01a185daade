#include "nav/search/node_pool.h"

#include "base/error.h"

enum { LEAST_INDEX = 64 };

ashlari_atlas ashlari_atlas_make(ashlari_heap *heap) {
    return (ashlari_atlas){.pages = ashlari_array_make(heap, sizeof(ashlari_page)),
                           .notes = ashlari_array_make(heap, sizeof(ashlari_note)),
                           .index = ashlari_array_make(heap, sizeof(uint32_t))};
}

void ashlari_atlas_clear(ashlari_atlas *atlas) {
    ashlari_array_clear(&atlas->pages);
    ashlari_array_clear(&atlas->notes);
    ashlari_array_clear(&atlas->index);
}

void ashlari_atlas_restart(ashlari_atlas *atlas, const int32_t base[3]) {
    memcpy(atlas->base, base, sizeof atlas->base);
    atlas->pages.count = atlas->notes.count = atlas->index.count = 0;
}

/* Where the chunk is in the index, or would go. */
static uint32_t *find_entry(const ashlari_atlas *atlas, const int32_t chunk[3]) {
    const uint32_t hash = (uint32_t)chunk[0] * 0x9E3779B1U + (uint32_t)chunk[1] * 0x85EBCA77U +
                          (uint32_t)chunk[2] * 0xC2B2AE3DU;
    uint32_t *entries = atlas->index.items;
    for (size_t place = hash ^ hash >> 15;; place++) {
        uint32_t *entry = &entries[place & (atlas->index.count - 1)];
        if (!*entry || memcmp(ashlari_atlas_page(atlas, *entry - 1)->site.chunk, chunk,
                              3 * sizeof *chunk) == 0)
            return entry;
    }
}

static ashlar_status grow_index(ashlari_atlas *atlas) {
    const size_t count = atlas->index.count ? 4 * atlas->index.count : LEAST_INDEX;
    ASHLARI_TRY(ashlari_array_reserve(&atlas->index, count - atlas->index.count));
    atlas->index.count = count;
    memset(atlas->index.items, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < atlas->pages.count; i++)
        *find_entry(atlas, ashlari_atlas_page(atlas, i)->site.chunk) = i + 1;
    return ASHLAR_OK;
}

static ashlar_status add_page(ashlari_atlas *atlas, const int32_t chunk[3]) {
    ASHLARI_TRY(ashlari_array_reserve(&atlas->pages, 1));
    const uint32_t index = (uint32_t)atlas->pages.count;
    ashlari_page *page = ashlari_atlas_page(atlas, index);
    ashlari_site_init(&page->site, &atlas->agent, chunk);
    const ashlari_graph *graph = page->site.graph;
    if (graph) ashlari_prefetch_range(graph, 512);
    const size_t notes = graph ? (size_t)graph->region_count + graph->area_count : 1;
    ASHLARI_TRY(ashlari_array_reserve(&atlas->notes, notes));
    page->first_note = (uint32_t)atlas->notes.count;
    page->region_note = page->first_note + (graph ? graph->area_count : 0);
    memset(ashlari_area_note(atlas, page, 0), 0, notes * sizeof(ashlari_note));
    for (int axis = 0; axis < 3; axis++)
        page->origin[axis] = (float)(chunk[axis] - atlas->base[axis]) * ASHLAR_CHUNK_SIZE;
    memset(page->beside, 0, sizeof page->beside);
    page->beside[2][1] = index + 1;
    atlas->notes.count += notes;
    atlas->pages.count++;
    return ASHLAR_OK;
}

ashlar_status ashlari_atlas_find(ashlari_atlas *atlas, const int32_t chunk[3], uint32_t *out_page) {
    if (2 * atlas->pages.count >= atlas->index.count) ASHLARI_TRY(grow_index(atlas));
    uint32_t *entry = find_entry(atlas, chunk);
    if (!*entry) {
        ASHLARI_TRY(add_page(atlas, chunk));
        *entry = (uint32_t)atlas->pages.count;
    }
    *out_page = *entry - 1;
    return ASHLAR_OK;
}

ashlar_status ashlari_atlas_find_beside(ashlari_atlas *atlas, uint32_t page, const int8_t offset[3],
                                        uint32_t *out_page) {
    const int32_t *own = ashlari_atlas_page(atlas, page)->site.chunk;
    const int32_t chunk[3] = {own[0] + offset[0], own[1] + offset[1], own[2] + offset[2]};
    ASHLARI_TRY(ashlari_atlas_find(atlas, chunk, out_page));
    if (offset[2] >= -1 && offset[2] <= 1) {
        const int side = 2 * offset[1] + offset[0];
        ashlari_atlas_page(atlas, page)->beside[2 + side][1 + offset[2]] = *out_page + 1;
        ashlari_atlas_page(atlas, *out_page)->beside[2 - side][1 - offset[2]] = page + 1;
    }
    return ASHLAR_OK;
}

/* An open site leads into each region of a neighbour that touches the face between them. */
static ashlar_status make_links(ashlari_atlas *atlas, uint32_t page, int face,
                                ashlari_array *made) {
    const ashlari_link_to whole =
        ashlari_link_through_face(&ashlari_atlas_page(atlas, page)->site.open, face);
    uint32_t other;
    ASHLARI_TRY(ashlari_atlas_follow(atlas, page, whole.offset, &other));
    const ashlari_graph *graph = ashlari_atlas_page(atlas, other)->site.graph;
    const ashlari_extent end = ashlari_link_end(&whole);
    const size_t first = made->count;
    for (uint32_t region = 0; graph && region < graph->region_count; region++) {
        if (!ashlari_region_overlaps(&graph->regions[region], &end)) continue;
        ashlari_link_to link = whole;
        link.target = region;
        ashlari_link_narrow(&link, &graph->regions[region]);
        ASHLARI_TRY(ashlari_array_push(made, &link));
    }
    return made->count == first ? ashlari_array_push(made, &whole) : ASHLAR_OK;
}

ashlar_status ashlari_atlas_get_links(ashlari_atlas *atlas, uint32_t page, uint32_t region,
                                      ashlari_array *made, const ashlari_link_to **out_links,
                                      uint32_t *out_count) {
    const ashlari_graph *graph = ashlari_atlas_page(atlas, page)->site.graph;
    if (graph) {
        *out_links = graph->links + graph->regions[region].first_link;
        *out_count = graph->regions[region + 1].first_link - graph->regions[region].first_link;
        return ASHLAR_OK;
    }
    const size_t first = made->count;
    ASHLARI_TRY(ashlari_array_reserve(made, 6));
    for (int face = 0; face < 6; face++) ASHLARI_TRY(make_links(atlas, page, face, made));
    *out_links = (const ashlari_link_to *)made->items + first;
    *out_count = (uint32_t)(made->count - first);
    return ASHLAR_OK;
}
