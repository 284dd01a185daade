#include "nav/tile/graph.h"

#include "base/error.h"

#include <float.h>

typedef struct draft_gate {
    ashlari_gate gate;
    uint32_t next; /* Of the same area. */
} draft_gate;

bool ashlari_is_barren(const ashlari_profile *profile, const ashlari_material_table *materials,
                       ashlar_up up, ashlari_view own, ashlari_view below) {
    if (own == ASHLARI_UNKNOWN_TILE) return false;
    if (!profile->walks || own != ASHLARI_AIR_TILE)
        return ashlari_view_is_rock(profile, materials, own);
    if (ashlari_is_tile(below) || profile->step >= 4 * ASHLARI_UNITS)
        return below == ASHLARI_AIR_TILE;
    const uint64_t top_bricks = up == ASHLAR_UP_Y ? 0xF000F000F000F000U : 0xFFFF000000000000U;
    return !ashlari_view_patch(below) && !(ashlari_view_chunk(below)->branch.solid & top_bricks);
}

bool ashlari_is_barren_at(const ashlari_profile *profile, const ashlar_snapshot *root,
                          const int32_t chunk[3]) {
    const ashlar_up up = root->settings.up;
    const int32_t below[3] = {chunk[0], chunk[1] - (up == ASHLAR_UP_Y),
                              chunk[2] - (up == ASHLAR_UP_Z)};
    const ashlari_view own = ashlari_grid_view(&root->grid, chunk);
    return ashlari_is_barren(profile, root->materials, up, own,
                             own == ASHLARI_AIR_TILE ? ashlari_grid_view(&root->grid, below) : own);
}

bool ashlari_is_featureless(const ashlari_profile *profile, const ashlari_material_table *materials,
                            ashlari_view view) {
    if (!ashlari_is_tile(view) || view == ASHLARI_UNKNOWN_TILE) return false;
    const ashlar_material_id material = ashlari_view_material(view, 0);
    return ashlari_traits_of(materials, material)->box_count == 0 ||
           ashlari_block_of(profile, materials, material).roles == 0;
}

ashlar_box ashlari_tiles_leading_to(const ashlari_profile *profile, ashlar_up up,
                                    const int32_t chunk[3]) {
    const ashlar_box own = ashlari_box_at(chunk);
    ashlar_box around = ashlari_box_grow(&own, 1);
    const int axis = ashlari_nav_axis(up, ASHLARI_UP);
    const int shift = ASHLARI_UNIT_SHIFT + 4;
    around.max[axis] = chunk[axis] + ashlari_max(-(profile->window.low[ASHLARI_UP] >> shift), 1);
    around.min[axis] =
        chunk[axis] - ashlari_max((profile->window.high[ASHLARI_UP] - 1) >> shift, 1);
    return around;
}

bool ashlari_tile_leads_to(const ashlar_nav_tile *tile, const int32_t chunk[3]) {
    int32_t offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = chunk[axis] - (tile->info.origin[axis] >> 4);
    ashlari_nav_swap(tile->up, offset, offset);
    return (offset[0] == 0 || offset[1] == 0) && offset[2] >= -4 && offset[2] <= 4 &&
           tile->targets & ashlari_offset_bit(offset[0], offset[1], offset[2]);
}

bool ashlari_tiles_look_alike(const ashlar_nav_tile *a, const ashlar_nav_tile *b) {
    if (!a || !b || a->info.region_count != b->info.region_count) return false;
    for (uint32_t i = 0; i < a->info.region_count; i++) {
        const ashlari_region *pair[2] = {&a->regions[i], &b->regions[i]};
        if (memcmp(pair[0]->low, pair[1]->low, sizeof pair[0]->low) != 0 ||
            memcmp(pair[0]->high, pair[1]->high, sizeof pair[0]->high) != 0 ||
            pair[0]->area != pair[1]->area)
            return false;
    }
    return true;
}

ashlari_linker ashlari_linker_make(ashlari_heap *heap) {
    return (ashlari_linker){ashlari_array_make(heap, sizeof(ashlari_link_to)),
                            ashlari_array_make(heap, sizeof(uint32_t)),
                            ashlari_array_make(heap, sizeof(draft_gate))};
}

void ashlari_linker_clear(ashlari_linker *linker) {
    ashlari_array_clear(&linker->links);
    ashlari_array_clear(&linker->firsts);
    ashlari_array_clear(&linker->gates);
}

typedef struct linking {
    ashlari_linker *scratch;
    const ashlar_nav_tile *tile;
    const ashlar_nav_tile *around[64]; /* By offset; set where the tile has targets. */
    size_t first_link;                 /* Of the region at hand. */
} linking;

static uint32_t place_of(const int8_t offset[3]) {
    return ashlari_lowest_bit(ashlari_offset_bit(offset[0], offset[1], offset[2]));
}

static void find_neighbors(linking *link, const ashlari_tree *tiles, const int32_t chunk[3]) {
    const ashlar_nav_tile *tile = link->tile;
    link->around[place_of((const int8_t[3]){0})] = tile;
    for (uint64_t rest = tile->targets; rest; rest &= rest - 1) {
        int32_t at[3];
        ashlari_offset_of_bit(ashlari_lowest_bit(rest), at);
        ashlari_nav_swap(tile->up, at, at);
        for (int axis = 0; axis < 3; axis++) at[axis] += chunk[axis];
        link->around[ashlari_lowest_bit(rest)] = ashlari_branch_of(ashlari_tree_get(tiles, at));
    }
}

/* Whether two of a walker's links differ only in lying side by side. */
static bool abut(const ashlari_link_to *a, const ashlari_link_to *b) {
    const int other = 1 - a->axis;
    return a->target == b->target && a->axis == b->axis && a->low[a->axis] == b->low[a->axis] &&
           (a->high[other] == b->low[other] || b->high[other] == a->low[other]) &&
           a->action == b->action && a->forward == b->forward && a->toll == b->toll &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0;
}

/* A portal is cut wherever the height changes, and is put together again here. */
static ashlar_status add_link(linking *link, ashlari_link_to added) {
    ashlari_array *list = &link->scratch->links;
    if (list->count == list->capacity) ASHLARI_TRY(ashlari_array_reserve(list, 256));
    ashlari_link_to *links = list->items;
    for (size_t i = list->count; link->tile->walks && i-- > link->first_link;) {
        if (!abut(&links[i], &added)) continue;
        const int other = 1 - added.axis;
        added.low[other] = (int16_t)ashlari_min(added.low[other], links[i].low[other]);
        added.high[other] = (int16_t)ashlari_max(added.high[other], links[i].high[other]);
        links[i] = links[--list->count];
    }
    links[list->count++] = added;
    return ASHLAR_OK;
}

/* A link that meets no region stays, to tell a search when the other tile is behind. */
static ashlar_status resolve(linking *link, const ashlari_link_to *given) {
    const ashlar_nav_tile *other =
        given->target == ASHLARI_UNRESOLVED ? link->around[place_of(given->offset)] : NULL;
    if (!other) return add_link(link, *given);
    const ashlari_extent end = ashlari_link_end(given);
    bool any = false;
    for (uint32_t target = 0; target < other->info.region_count; target++) {
        if (!ashlari_region_overlaps(&other->regions[target], &end)) continue;
        ashlari_link_to found = *given;
        found.target = target;
        ashlari_link_narrow(&found, &other->regions[target]);
        ASHLARI_TRY(add_link(link, found));
        any = true;
    }
    return any ? ASHLAR_OK : add_link(link, *given);
}

/* Each area has a chain of gates, which begins at `*first`. */
static ashlar_status add_to_gate(linking *link, uint32_t area, uint32_t *first,
                                 const ashlari_link_to *way) {
    const ashlar_nav_tile *other = link->around[place_of(way->offset)];
    const uint32_t target =
        way->target == ASHLARI_UNRESOLVED ? way->target : other->regions[way->target].area;
    if (other == link->tile && target == area) return ASHLAR_OK;
    draft_gate *drafts = link->scratch->gates.items;
    for (uint32_t i = *first; i != UINT32_MAX; i = drafts[i].next) {
        ashlari_gate *gate = &drafts[i].gate;
        if (gate->target != target || memcmp(gate->offset, way->offset, sizeof gate->offset) != 0)
            continue;
        for (int axis = 0; axis < 2; axis++) {
            gate->low[axis] = (int16_t)ashlari_min(gate->low[axis], way->low[axis]);
            gate->high[axis] = (int16_t)ashlari_max(gate->high[axis], way->high[axis]);
        }
        if (way->toll < gate->toll) gate->toll = way->toll;
        return ASHLAR_OK;
    }
    const draft_gate added = {{{way->low[0], way->low[1]},
                               {way->high[0], way->high[1]},
                               {way->offset[0], way->offset[1], way->offset[2]},
                               0,
                               target,
                               way->toll},
                              *first};
    *first = (uint32_t)link->scratch->gates.count;
    return ashlari_array_push(&link->scratch->gates, &added);
}

/* `firsts` gets each region's first link, and then each area's first gate. */
static ashlar_status find_links(linking *link) {
    const ashlar_nav_tile *tile = link->tile;
    ashlari_linker *scratch = link->scratch;
    const uint32_t count = tile->info.region_count;
    scratch->links.count = scratch->gates.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&scratch->firsts, (size_t)count + tile->area_count));
    uint32_t *firsts = scratch->firsts.items;
    memset(firsts + count, 0xFF, tile->area_count * sizeof *firsts);
    for (uint32_t i = 0; i < count; i++) {
        const ashlari_region *region = &tile->regions[i];
        link->first_link = firsts[i] = (uint32_t)scratch->links.count;
        for (uint32_t k = region->first_link; k < region[1].first_link; k++)
            ASHLARI_TRY(resolve(link, &tile->links[k]));
        for (size_t k = link->first_link; k < scratch->links.count; k++) {
            ASHLARI_TRY(add_to_gate(link, region->area, &firsts[count + region->area],
                                    (const ashlari_link_to *)scratch->links.items + k));
        }
    }
    return ASHLAR_OK;
}

static ashlari_gate straighten(ashlari_gate gate) {
    gate.axis = gate.high[1] - gate.low[1] < gate.high[0] - gate.low[0];
    gate.low[gate.axis] = gate.high[gate.axis] =
        (int16_t)((gate.low[gate.axis] + gate.high[gate.axis]) / 2);
    return gate;
}

static void pack_areas(const ashlari_linker *scratch, ashlari_graph *graph) {
    const uint32_t *firsts = (const uint32_t *)scratch->firsts.items + graph->region_count;
    const draft_gate *drafts = scratch->gates.items;
    uint32_t count = 0;
    for (uint32_t area = 0; area <= graph->area_count; area++) {
        graph->areas[area] = (ashlari_area){count, FLT_MAX};
        for (uint32_t i = area < graph->area_count ? firsts[area] : UINT32_MAX; i != UINT32_MAX;
             i = drafts[i].next)
            graph->gates[count++] = straighten(drafts[i].gate);
    }
    for (uint32_t i = 0; i < graph->region_count; i++) {
        float *cost = &graph->areas[graph->regions[i].area].cost;
        if (graph->regions[i].cost < *cost) *cost = graph->regions[i].cost;
    }
}

static void drop_graph(void *object) {
    ashlari_release(((const ashlari_graph *)object)->tile);
}

ashlar_status ashlari_graph_create(ashlari_linker *linker, const ashlari_tree *tiles,
                                   const int32_t chunk[3], const ashlar_nav_tile *tile,
                                   ashlari_graph **out_graph) {
    linking link;
    link.scratch = linker;
    link.tile = tile;
    find_neighbors(&link, tiles, chunk);
    ASHLARI_TRY(find_links(&link));
    const uint32_t count = tile->info.region_count;
    const size_t links_size = linker->links.count * sizeof(ashlari_link_to);
    ashlari_graph *graph =
        ashlari_content_create(linker->links.heap,
                               sizeof *graph + (count + 1) * sizeof(ashlari_region) + links_size +
                                   (tile->area_count + 1) * sizeof(ashlari_area) +
                                   linker->gates.count * sizeof(ashlari_gate),
                               drop_graph);
    if (!graph) return ASHLAR_ERROR_MEMORY;
    graph->branch.solid = UINT64_MAX;
    graph->tile = tile;
    graph->walks = tile->walks;
    ashlari_retain(tile);
    graph->region_count = count;
    graph->area_count = tile->area_count;
    graph->gates = (void *)(graph->areas + tile->area_count + 1);
    graph->regions = (void *)(graph->gates + linker->gates.count);
    graph->links = (void *)(graph->regions + count + 1);
    memcpy(graph->regions, tile->regions, (count + 1) * sizeof(ashlari_region));
    for (uint32_t i = 0; i < count; i++)
        graph->regions[i].first_link = ((const uint32_t *)linker->firsts.items)[i];
    graph->regions[count].first_link = (uint32_t)linker->links.count;
    if (links_size > 0) memcpy(graph->links, linker->links.items, links_size);
    pack_areas(linker, graph);
    *out_graph = graph;
    return ASHLAR_OK;
}
