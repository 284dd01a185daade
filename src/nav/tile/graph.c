/* Making a graph: resolving each link that leaves the tile, and summing links up as entrances. */
#include "nav/tile/graph.h"

#include "base/error.h"

#include <float.h>

typedef struct pending_entrance {
    ashlari_entrance entrance;
    uint32_t next; /* The next of the same area, or UINT32_MAX. */
} pending_entrance;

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

bool ashlari_tiles_have_same_regions(const ashlar_nav_tile *a, const ashlar_nav_tile *b) {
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
    return (ashlari_linker){ashlari_array_make(heap, sizeof(ashlari_nav_link)),
                            ashlari_array_make(heap, sizeof(uint32_t)),
                            ashlari_array_make(heap, sizeof(pending_entrance))};
}

void ashlari_linker_clear(ashlari_linker *linker) {
    ashlari_array_clear(&linker->links);
    ashlari_array_clear(&linker->firsts);
    ashlari_array_clear(&linker->entrances);
}

typedef struct linking {
    ashlari_linker *scratch;
    const ashlar_nav_tile *tile;
    const ashlar_nav_tile *around[64]; /* By offset; set where the tile has targets. */
    size_t first_link;                 /* Of the current region. */
} linking;

static uint32_t index_of_offset(const int8_t offset[3]) {
    return ashlari_lowest_bit(ashlari_offset_bit(offset[0], offset[1], offset[2]));
}

static void find_neighbors(linking *link, const ashlari_tree *tiles, const int32_t chunk[3]) {
    const ashlar_nav_tile *tile = link->tile;
    link->around[index_of_offset((const int8_t[3]){0})] = tile;
    for (uint64_t rest = tile->targets; rest; rest &= rest - 1) {
        int32_t at[3];
        ashlari_offset_of_bit(ashlari_lowest_bit(rest), at);
        ashlari_nav_swap(tile->up, at, at);
        for (int axis = 0; axis < 3; axis++) at[axis] += chunk[axis];
        link->around[ashlari_lowest_bit(rest)] = ashlari_branch_of(ashlari_tree_get(tiles, at));
    }
}

/* Whether two of a walker's links differ only in lying side by side. */
static bool abut(const ashlari_nav_link *a, const ashlari_nav_link *b) {
    const int other = 1 - a->axis;
    return a->target == b->target && a->axis == b->axis && a->low[a->axis] == b->low[a->axis] &&
           (a->high[other] == b->low[other] || b->high[other] == a->low[other]) &&
           a->action == b->action && a->forward == b->forward && a->extra_cost == b->extra_cost &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0;
}

/* The builder cuts a portal wherever the height changes. This merges the parts again. */
static ashlar_status add_link(linking *link, ashlari_nav_link added) {
    ashlari_array *list = &link->scratch->links;
    if (list->count == list->capacity) ASHLARI_TRY(ashlari_array_reserve(list, 256));
    ashlari_nav_link *links = list->items;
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

/* Adds a link to each region that `given` meets. If it meets none it is kept, unresolved, so that a
 * search notices when the other tile is missing or behind. */
static ashlar_status resolve(linking *link, const ashlari_nav_link *given) {
    ASHLARI_ASSERT(given->target != ASHLARI_UNRESOLVED ||
                   link->tile->targets >> index_of_offset(given->offset) & 1);
    const ashlar_nav_tile *other =
        given->target == ASHLARI_UNRESOLVED ? link->around[index_of_offset(given->offset)] : NULL;
    if (!other) return add_link(link, *given);
    const ashlari_extent end = ashlari_link_end(given);
    bool any = false;
    for (uint32_t target = 0; target < other->info.region_count; target++) {
        if (!ashlari_region_overlaps(&other->regions[target], &end)) continue;
        ashlari_nav_link found = *given;
        found.target = target;
        ashlari_link_narrow(&found, &other->regions[target]);
        ASHLARI_TRY(add_link(link, found));
        any = true;
    }
    return any ? ASHLAR_OK : add_link(link, *given);
}

/* Adds a link to the entrance that it belongs to. Those of its area are a linked list at `*first`.
 */
static ashlar_status add_to_entrance(linking *link, uint32_t area, uint32_t *first,
                                     const ashlari_nav_link *crossing) {
    ASHLARI_ASSERT(area < link->tile->area_count);
    const ashlar_nav_tile *other = link->around[index_of_offset(crossing->offset)];
    ASHLARI_ASSERT(crossing->target == ASHLARI_UNRESOLVED ||
                   crossing->target < other->info.region_count);
    const uint32_t target = crossing->target == ASHLARI_UNRESOLVED
                                ? crossing->target
                                : other->regions[crossing->target].area;
    if (other == link->tile && target == area) return ASHLAR_OK;
    pending_entrance *pendings = link->scratch->entrances.items;
    for (uint32_t i = *first; i != UINT32_MAX; i = pendings[i].next) {
        ashlari_entrance *entrance = &pendings[i].entrance;
        if (entrance->target != target ||
            memcmp(entrance->offset, crossing->offset, sizeof entrance->offset) != 0)
            continue;
        for (int axis = 0; axis < 2; axis++) {
            entrance->low[axis] = (int16_t)ashlari_min(entrance->low[axis], crossing->low[axis]);
            entrance->high[axis] = (int16_t)ashlari_max(entrance->high[axis], crossing->high[axis]);
        }
        if (crossing->extra_cost < entrance->extra_cost)
            entrance->extra_cost = crossing->extra_cost;
        return ASHLAR_OK;
    }
    const pending_entrance added = {
        {{crossing->low[0], crossing->low[1]},
         {crossing->high[0], crossing->high[1]},
         {crossing->offset[0], crossing->offset[1], crossing->offset[2]},
         0,
         target,
         crossing->extra_cost},
        *first};
    *first = (uint32_t)link->scratch->entrances.count;
    return ashlari_array_push(&link->scratch->entrances, &added);
}

/* `firsts` gets each region's first link, and then each area's first entrance. */
static ashlar_status find_links(linking *link) {
    const ashlar_nav_tile *tile = link->tile;
    ashlari_linker *scratch = link->scratch;
    const uint32_t count = tile->info.region_count;
    scratch->links.count = scratch->entrances.count = 0;
    ASHLARI_TRY(ashlari_array_reserve(&scratch->firsts, (size_t)count + tile->area_count));
    uint32_t *firsts = scratch->firsts.items;
    memset(firsts + count, 0xFF, tile->area_count * sizeof *firsts);
    for (uint32_t i = 0; i < count; i++) {
        const ashlari_region *region = &tile->regions[i];
        link->first_link = firsts[i] = (uint32_t)scratch->links.count;
        for (uint32_t k = region->first_link; k < region[1].first_link; k++)
            ASHLARI_TRY(resolve(link, &tile->links[k]));
        for (size_t k = link->first_link; k < scratch->links.count; k++) {
            ASHLARI_TRY(add_to_entrance(link, region->area, &firsts[count + region->area],
                                        (const ashlari_nav_link *)scratch->links.items + k));
        }
    }
    return ASHLAR_OK;
}

/* Reduces the bounds of an entrance's portals to their longer middle line. */
static ashlari_entrance straighten(ashlari_entrance entrance) {
    entrance.axis = entrance.high[1] - entrance.low[1] < entrance.high[0] - entrance.low[0];
    entrance.low[entrance.axis] = entrance.high[entrance.axis] =
        (int16_t)((entrance.low[entrance.axis] + entrance.high[entrance.axis]) / 2);
    return entrance;
}

static void pack_areas(const ashlari_linker *scratch, ashlari_graph *graph) {
    const uint32_t *firsts = (const uint32_t *)scratch->firsts.items + graph->region_count;
    const pending_entrance *pendings = scratch->entrances.items;
    uint32_t count = 0;
    for (uint32_t area = 0; area <= graph->area_count; area++) {
        graph->areas[area] = (ashlari_area){count, FLT_MAX};
        for (uint32_t i = area < graph->area_count ? firsts[area] : UINT32_MAX; i != UINT32_MAX;
             i = pendings[i].next)
            graph->entrances[count++] = straighten(pendings[i].entrance);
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
    ASHLARI_ASSERT(tile->info.region_count > 0);
    ASHLARI_ASSERT(ashlari_tree_get(tiles, chunk) == ashlari_slot_of(tile));
    linking link;
    link.scratch = linker;
    link.tile = tile;
    find_neighbors(&link, tiles, chunk);
    ASHLARI_TRY(find_links(&link));
    const uint32_t count = tile->info.region_count;
    const size_t links_size = linker->links.count * sizeof(ashlari_nav_link);
    ashlari_graph *graph =
        ashlari_content_create(linker->links.heap,
                               sizeof *graph + (count + 1) * sizeof(ashlari_region) + links_size +
                                   (tile->area_count + 1) * sizeof(ashlari_area) +
                                   linker->entrances.count * sizeof(ashlari_entrance),
                               drop_graph);
    if (!graph) return ASHLAR_ERROR_MEMORY;
    graph->branch.solid = UINT64_MAX;
    graph->tile = tile;
    graph->walks = tile->walks;
    ashlari_retain(tile);
    graph->region_count = count;
    graph->area_count = tile->area_count;
    graph->entrances = (void *)(graph->areas + tile->area_count + 1);
    graph->regions = (void *)(graph->entrances + linker->entrances.count);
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
