/* The sites that one search has met, with its notes on their regions and areas. */
#ifndef ASHLARI_NAV_SEARCH_NODE_POOL_H
#define ASHLARI_NAV_SEARCH_NODE_POOL_H

#include "nav/tile/site.h"

typedef struct ashlari_page {
    ashlari_site site;
    float origin[3];      /* In cells from the corner of the search's first chunk. */
    uint32_t first_note;  /* One for each area, and then one for each region. */
    uint32_t region_note; /* The first of those. */
    uint32_t beside[5]
                   [3]; /* The pages at the nearest offsets, plus one; 0 until they are needed. */
} ashlari_page;

/* All zeros has not been reached in any phase. */
typedef struct ashlari_note {
    uint32_t label;
    uint8_t phase;
    uint8_t extra_labels;
    bool expanded;
    bool on_island;
    uint32_t guide; /* For an area on the coarse route: its place among the guides, plus one. */
} ashlari_note;

typedef struct ashlari_atlas {
    ashlari_agent agent;
    int32_t base[3]; /* The first chunk. */
    ashlari_array pages;
    ashlari_array notes;
    ashlari_array index; /* Open addressing: pages plus one. Its count is a power of two. */
} ashlari_atlas;

ashlari_atlas ashlari_atlas_make(ashlari_heap *heap);
void ashlari_atlas_clear(ashlari_atlas *atlas);

/* Forgets every page, and keeps the memory. */
void ashlari_atlas_restart(ashlari_atlas *atlas, const int32_t base[3]);

/* These two may add a page, which moves all pages and notes. */
ashlar_status ashlari_atlas_find(ashlari_atlas *atlas, const int32_t chunk[3], uint32_t *out_page);
ashlar_status ashlari_atlas_find_beside(ashlari_atlas *atlas, uint32_t page, const int8_t offset[3],
                                        uint32_t *out_page);

ASHLARI_INLINE ashlari_page *ashlari_atlas_page(const ashlari_atlas *atlas, uint32_t page) {
    return (ashlari_page *)atlas->pages.items + page;
}

ASHLARI_INLINE ashlar_status ashlari_atlas_follow(ashlari_atlas *atlas, uint32_t page,
                                                  const int8_t offset[3], uint32_t *out_page) {
    if (offset[2] >= -1 && offset[2] <= 1) {
        const uint32_t known =
            ashlari_atlas_page(atlas, page)->beside[2 + 2 * offset[1] + offset[0]][1 + offset[2]];
        *out_page = known - 1;
        if (known) return ASHLAR_OK;
    }
    return ashlari_atlas_find_beside(atlas, page, offset, out_page);
}

ASHLARI_INLINE ashlari_note *ashlari_region_note(const ashlari_atlas *atlas,
                                                 const ashlari_page *page, uint32_t region) {
    return (ashlari_note *)atlas->notes.items + page->region_note + region;
}

ASHLARI_INLINE ashlari_note *ashlari_area_note(const ashlari_atlas *atlas, const ashlari_page *page,
                                               uint32_t area) {
    return (ashlari_note *)atlas->notes.items + page->first_note + area;
}

/* Lists the links of a region. Those of an open site are made afresh, at the end of `made`. */
ashlar_status ashlari_atlas_get_links(ashlari_atlas *atlas, uint32_t page, uint32_t region,
                                      ashlari_array *made, const ashlari_link_to **out_links,
                                      uint32_t *out_count);

#endif
