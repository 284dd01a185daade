/* What a search learns from areas: where to aim, and that a goal cannot be reached. */
#include "base/error.h"
#include "nav/search/search.h"

enum { SMALL_ISLAND = 24 /* Areas. */ };

static bool is_on_gate(const ashlar_search *search, const ashlari_label *label,
                       const float point[2]) {
    const ashlari_page *page =
        ashlari_atlas_page(&search->atlas, ashlari_search_label(search, label->parent)->page);
    const ashlari_gate *gate = &page->site.graph->gates[label->link];
    bool within = true;
    for (int axis = 0; axis < 2; axis++) {
        const float at = (point[axis] - page->origin[axis]) * ASHLARI_UNITS;
        within &= at >= (float)gate->low[axis] - 16 && at <= (float)gate->high[axis] + 16;
    }
    return within;
}

ashlar_status ashlari_search_make_guides(ashlar_search *search, uint32_t label) {
    const ashlari_label *end = ashlari_search_label(search, label);

    const ashlari_label *turning = end; /* Its corner is the last before the guide's aim. */
    search->coarse_cost = end->cost;
    search->guides.count = 0;
    ASHLARI_TRY(ashlari_array_push(&search->guides, &search->to_goal));
    for (label = end->parent; label != ASHLARI_NO_LABEL;) {
        const ashlari_label *step = ashlari_search_label(search, label);
        ashlari_note *note = ashlari_area_note(
            &search->atlas, ashlari_atlas_page(&search->atlas, step->page), step->node);
        if (!note->guide) note->guide = (uint32_t)search->guides.count;
        label = step->parent;
        if (label == ASHLARI_NO_LABEL || !is_on_gate(search, step, turning->corner)) continue;
        const ashlari_guide guide = {{turning->corner[0], turning->corner[1], 0},
                                     end->cost - turning->corner_cost};
        ASHLARI_TRY(ashlari_array_push(&search->guides, &guide));
        turning =
            step->corner_cost < turning->corner_cost ? step : ashlari_search_label(search, label);
    }
    return ASHLAR_OK;
}

typedef struct island {
    ashlar_search *search;
    uint32_t count; /* More than SMALL_ISLAND once nothing can be said. */
    uint32_t pages[SMALL_ISLAND];
    uint32_t areas[SMALL_ISLAND];
} island;

static void add_area(island *found, uint32_t page, uint32_t area) {
    if (found->count > SMALL_ISLAND) return;
    const ashlari_atlas *atlas = &found->search->atlas;
    ashlari_note *note = ashlari_area_note(atlas, ashlari_atlas_page(atlas, page), area);
    if (note->on_island || found->count++ == SMALL_ISLAND) return;
    note->on_island = true;
    found->pages[found->count - 1] = page;
    found->areas[found->count - 1] = area;
}

/* Gates with no toll lead both ways, and show at little cost that most goals are on no island. */
static ashlar_status add_neighbors(island *found, uint32_t index) {
    ashlari_atlas *atlas = &found->search->atlas;
    const ashlari_graph *graph = ashlari_atlas_page(atlas, found->pages[index])->site.graph;
    const ashlari_area *area = &graph->areas[found->areas[index]];
    for (uint32_t i = area->first_gate; i < area[1].first_gate && found->count <= SMALL_ISLAND;
         i++) {
        const ashlari_gate *gate = &graph->gates[i];
        if (gate->toll != 0) continue;
        uint32_t page;
        ASHLARI_TRY(ashlari_atlas_follow(atlas, found->pages[index], gate->offset, &page));
        const ashlari_site *site = &ashlari_atlas_page(atlas, page)->site;
        if (gate->target != ASHLARI_UNRESOLVED && site->graph) {
            add_area(found, page, gate->target);
        } else if (site->state != ASHLAR_TILE_CURRENT) {
            found->count = SMALL_ISLAND + 1;
        }
    }
    return ASHLAR_OK;
}

static void add_sources_in(island *found, uint32_t index, uint32_t page) {
    const ashlari_atlas *atlas = &found->search->atlas;
    const ashlari_site *site = &ashlari_atlas_page(atlas, page)->site;
    const int32_t *target = ashlari_atlas_page(atlas, found->pages[index])->site.chunk;
    if (site->state == ASHLAR_TILE_MISSING || site->state == ASHLAR_TILE_BEHIND)
        found->count = SMALL_ISLAND + 1;
    const ashlari_graph *graph = site->graph;
    for (uint32_t area = 0; graph && area < graph->area_count; area++) {
        for (uint32_t i = graph->areas[area].first_gate; i < graph->areas[area + 1].first_gate;
             i++) {
            bool leads_in = graph->gates[i].target == found->areas[index];
            for (int axis = 0; axis < 3; axis++)
                leads_in &= site->chunk[axis] + graph->gates[i].offset[axis] == target[axis];
            if (leads_in) add_area(found, page, area);
        }
    }
}

static ashlar_status add_sources(island *found, uint32_t index) {
    ashlari_atlas *atlas = &found->search->atlas;
    int32_t own[3];
    memcpy(own, ashlari_atlas_page(atlas, found->pages[index])->site.chunk, sizeof own);
    const ashlar_box around = ashlari_tiles_leading_to(atlas->agent.profile, ASHLAR_UP_Z, own);
    ASHLARI_EACH_IN_BOX (chunk, &around) {
        if (chunk[0] != own[0] && chunk[1] != own[1]) continue;
        uint32_t page;
        ASHLARI_TRY(ashlari_atlas_find(atlas, chunk, &page));
        add_sources_in(found, index, page);
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_search_find_island(ashlar_search *search, bool *out_cut_off) {
    const ashlari_atlas *atlas = &search->atlas;
    const ashlari_graph *graph = ashlari_atlas_page(atlas, search->goal.page)->site.graph;
    const ashlari_profile *profile = atlas->agent.profile;
    *out_cut_off = false;
    if (!graph) return ASHLAR_OK;
    island found = {.search = search};
    memset(found.pages, 0xFF, sizeof found.pages);
    add_area(&found, search->goal.page, graph->regions[search->goal.spot.region].area);
    for (uint32_t i = 0; i < found.count && found.count <= SMALL_ISLAND; i++)
        ASHLARI_TRY(add_neighbors(&found, i));
    /* Without one-way links that is all of it, unless some tile is out of date. */
    const bool is_whole =
        !profile->jump && !profile->drop && !profile->climb && !atlas->agent.derived->safety.top;
    for (uint32_t i = 0; !is_whole && i < found.count && found.count <= SMALL_ISLAND; i++)
        ASHLARI_TRY(add_sources(&found, i));
    const ashlari_page *start = ashlari_atlas_page(atlas, search->start.page);
    *out_cut_off = found.count <= SMALL_ISLAND &&
                   !(start->site.graph &&
                     ashlari_area_note(atlas, start,
                                       start->site.graph->regions[search->start.spot.region].area)
                         ->on_island);
    for (uint32_t i = 0; i < found.count && i < SMALL_ISLAND; i++) {
        if (found.pages[i] != UINT32_MAX)
            ashlari_area_note(atlas, ashlari_atlas_page(atlas, found.pages[i]), found.areas[i])
                ->on_island = false;
    }
    return ASHLAR_OK;
}
