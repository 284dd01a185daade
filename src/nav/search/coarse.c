/* Using the graph of areas: turning a coarse route into guides for the next phase, and a bounded
 * flood fill that finds a goal on an island. */
#include "nav/search/coarse.h"

#include "base/error.h"
#include "nav/agent/actions.h"

/* The flood fill gives up beyond this many areas. */
enum { SMALL_ISLAND = 24 };

static bool is_on_entrance(const ashlar_search *search, const ashlari_search_node *node,
                           const float point[2]) {
    const ashlari_tile_entry *entry =
        ashlari_node_pool_entry(&search->pool, ashlari_node_at(search, node->parent)->entry);
    const ashlari_entrance *entrance = &entry->ref.graph->entrances[node->link];
    bool within = true;
    for (int axis = 0; axis < 2; axis++) {
        const float at = (point[axis] - entry->origin[axis]) * ASHLARI_UNITS;
        within &= at >= (float)entrance->low[axis] - ASHLARI_NAV_ON_ENTRANCE &&
                  at <= (float)entrance->high[axis] + ASHLARI_NAV_ON_ENTRANCE;
    }
    return within;
}

ashlar_status ashlari_search_make_guides(ashlar_search *search, uint32_t node) {
    ASHLARI_ASSERT(search->phase == ASHLARI_PHASE_COARSE);
    ASHLARI_ASSERT(ashlari_node_at(search, node)->region == ASHLARI_AT_GOAL);
    const ashlari_search_node *end = ashlari_node_at(search, node);

    const ashlari_search_node *turning = end; /* Its corner is the last before the guide's aim. */
    search->coarse_cost = end->cost;
    search->guides.count = 0;
    ASHLARI_TRY(ashlari_array_push(&search->guides, &search->to_goal));
    for (node = end->parent; node != ASHLARI_NO_NODE;) {
        const ashlari_search_node *step = ashlari_node_at(search, node);
        ashlari_visit_record *record = ashlari_area_record(
            &search->pool, ashlari_node_pool_entry(&search->pool, step->entry), step->region);
        if (!record->guide) record->guide = (uint32_t)search->guides.count;
        node = step->parent;
        if (node == ASHLARI_NO_NODE || !is_on_entrance(search, step, turning->corner)) continue;
        const ashlari_guide guide = {{turning->corner[0], turning->corner[1], 0},
                                     end->cost - turning->corner_cost};
        ASHLARI_TRY(ashlari_array_push(&search->guides, &guide));
        turning = step->corner_cost < turning->corner_cost ? step : ashlari_node_at(search, node);
    }
    return ASHLAR_OK;
}

typedef struct island {
    ashlar_search *search;
    uint32_t count; /* More than SMALL_ISLAND once the fill has given up. */
    uint32_t entries[SMALL_ISLAND];
    uint32_t areas[SMALL_ISLAND];
} island;

static void add_area(island *found, uint32_t entry, uint32_t area) {
    if (found->count > SMALL_ISLAND) return;
    const ashlari_node_pool *pool = &found->search->pool;
    ashlari_visit_record *record =
        ashlari_area_record(pool, ashlari_node_pool_entry(pool, entry), area);
    if (record->on_island || found->count++ == SMALL_ISLAND) return;
    record->on_island = true;
    found->entries[found->count - 1] = entry;
    found->areas[found->count - 1] = area;
}

/* Follows the entrances that lead both ways. That is cheap, and for most goals the fill soon grows
 * too large to be an island. */
static ashlar_status add_neighbors(island *found, uint32_t index) {
    ASHLARI_ASSERT(index < found->count && index < SMALL_ISLAND);
    ashlari_node_pool *pool = &found->search->pool;
    const ashlari_graph *graph = ashlari_node_pool_entry(pool, found->entries[index])->ref.graph;
    const ashlari_area *area = &graph->areas[found->areas[index]];
    for (uint32_t i = area->first_entrance;
         i < area[1].first_entrance && found->count <= SMALL_ISLAND; i++) {
        const ashlari_entrance *entrance = &graph->entrances[i];
        if (entrance->extra_cost != 0) continue;
        uint32_t entry;
        ASHLARI_TRY(
            ashlari_node_pool_follow(pool, found->entries[index], entrance->offset, &entry));
        const ashlari_tile_ref *ref = &ashlari_node_pool_entry(pool, entry)->ref;
        if (entrance->target != ASHLARI_UNRESOLVED && ref->graph) {
            add_area(found, entry, entrance->target);
        } else if (ref->state != ASHLAR_TILE_CURRENT) {
            found->count = SMALL_ISLAND + 1;
        }
    }
    return ASHLAR_OK;
}

static void add_sources_in(island *found, uint32_t index, uint32_t entry) {
    const ashlari_node_pool *pool = &found->search->pool;
    const ashlari_tile_ref *ref = &ashlari_node_pool_entry(pool, entry)->ref;
    const int32_t *target = ashlari_node_pool_entry(pool, found->entries[index])->ref.chunk;
    if (ref->state == ASHLAR_TILE_MISSING || ref->state == ASHLAR_TILE_BEHIND)
        found->count = SMALL_ISLAND + 1;
    const ashlari_graph *graph = ref->graph;
    for (uint32_t area = 0; graph && area < graph->area_count; area++) {
        for (uint32_t i = graph->areas[area].first_entrance;
             i < graph->areas[area + 1].first_entrance; i++) {
            bool leads_in = graph->entrances[i].target == found->areas[index];
            for (int axis = 0; axis < 3; axis++)
                leads_in &= ref->chunk[axis] + graph->entrances[i].offset[axis] == target[axis];
            if (leads_in) add_area(found, entry, area);
        }
    }
}

/* Adds the areas that lead into the island's area `index`, even by a one-way link. */
static ashlar_status add_sources(island *found, uint32_t index) {
    ashlari_node_pool *pool = &found->search->pool;
    int32_t own[3];
    memcpy(own, ashlari_node_pool_entry(pool, found->entries[index])->ref.chunk, sizeof own);
    const ashlar_box around = ashlari_tiles_leading_to(pool->agent.profile, ASHLAR_UP_Z, own);
    ASHLARI_EACH_IN_BOX (chunk, &around) {
        if (chunk[0] != own[0] && chunk[1] != own[1]) continue;
        uint32_t entry;
        ASHLARI_TRY(ashlari_node_pool_find(pool, chunk, &entry));
        add_sources_in(found, index, entry);
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_search_find_island(ashlar_search *search, bool *out_cut_off) {
    ASHLARI_ASSERT(search->goal.location.exists);
    const ashlari_node_pool *pool = &search->pool;
    const ashlari_graph *graph = ashlari_node_pool_entry(pool, search->goal.entry)->ref.graph;
    const ashlari_profile *profile = pool->agent.profile;
    *out_cut_off = false;
    if (!graph) return ASHLAR_OK;
    island found = {.search = search};
    memset(found.entries, 0xFF, sizeof found.entries);
    add_area(&found, search->goal.entry, graph->regions[search->goal.location.region].area);
    for (uint32_t i = 0; i < found.count && found.count <= SMALL_ISLAND; i++)
        ASHLARI_TRY(add_neighbors(&found, i));
    /* Without one-way links the island is now complete, unless some tile is behind. */
    const bool is_whole = !ashlari_has_off_mesh_links(profile) && !pool->agent.derived->safety.top;
    for (uint32_t i = 0; !is_whole && i < found.count && found.count <= SMALL_ISLAND; i++)
        ASHLARI_TRY(add_sources(&found, i));
    const ashlari_tile_entry *start = ashlari_node_pool_entry(pool, search->start.entry);
    *out_cut_off = found.count <= SMALL_ISLAND &&
                   !(start->ref.graph &&
                     ashlari_area_record(
                         pool, start, start->ref.graph->regions[search->start.location.region].area)
                         ->on_island);
    for (uint32_t i = 0; i < found.count && i < SMALL_ISLAND; i++) {
        if (found.entries[i] != UINT32_MAX)
            ashlari_area_record(pool, ashlari_node_pool_entry(pool, found.entries[i]),
                                found.areas[i])
                ->on_island = false;
    }
    return ASHLAR_OK;
}
