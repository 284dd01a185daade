/* The invariants of tiles and graphs. Chunks are in the world's axes, and all else in navigation's.
 */
#include "nav/tile/validate.h"

#include "grid/tree/validate.h"
#include "nav/agent/actions.h"
#include "nav/tile/lattice.h"

static bool is_within_tile(const int8_t offset[3]) {
    return !offset[0] && !offset[1] && !offset[2];
}

static ashlari_fault validate_piece(const ashlari_piece *piece) {
    ASHLARI_REQUIRE(piece->floor_count > 0);
    for (int axis = 0; axis < 2; axis++) {
        const int32_t *lines = piece->lines[axis];
        const uint32_t count = piece->line_counts[axis];
        ASHLARI_REQUIRE(count >= 2 && lines[0] <= piece->sides[axis][0] &&
                        lines[count - 1] >= piece->sides[axis][1]);
        for (uint32_t i = 1; i < count; i++) ASHLARI_REQUIRE(lines[i - 1] < lines[i]);
    }
    uint32_t words = 0;
    for (uint32_t i = 0; i < piece->floor_count; i++) {
        const ashlari_tile_floor *floor = &piece->floors[i];
        ASHLARI_REQUIRE(floor->height >= 0 && floor->height < ASHLARI_TILE_UNITS);
        ASHLARI_REQUIRE(i == 0 || floor[-1].height < floor->height);
        ASHLARI_REQUIRE(floor->first_row < floor->end_row &&
                        floor->end_row < piece->line_counts[1]);
        ASHLARI_REQUIRE(floor->first_word == words &&
                        64 * piece->words + 1 >= piece->line_counts[0]);
        words += (floor->end_row - floor->first_row) * piece->words;
    }
    return NULL;
}

static int64_t horizontal_area(const ashlari_extent *box) {
    return (int64_t)(box->high[0] - box->low[0]) * (box->high[1] - box->low[1]);
}

static void add_area(void *sum, uint32_t region, const ashlari_extent *box) {
    (void)region;
    *(int64_t *)sum += horizontal_area(box);
}

static ashlari_fault validate_region(const ashlar_nav_tile *tile, uint32_t index) {
    const ashlari_region *region = &tile->regions[index];
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_REQUIRE(region->low[axis] >= 0 && region->high[axis] <= ASHLARI_TILE_UNITS);
        ASHLARI_REQUIRE(region->low[axis] < region->high[axis]);
    }
    ASHLARI_REQUIRE(region->cost > 0);
    ASHLARI_REQUIRE(region->area < tile->area_count);
    ASHLARI_REQUIRE(region->first_link <= region[1].first_link);
    const ashlari_extent extent = ashlari_region_extent(region);
    for (uint32_t other = 0; other < index; other++)
        ASHLARI_REQUIRE(!ashlari_region_overlaps(&tile->regions[other], &extent));
    if (tile->walks) {
        const ashlari_piece *piece = ashlari_piece_of(tile, region);
        ASHLARI_REQUIRE(ashlari_piece_contains(piece, extent.low[0], extent.low[1]) &&
                        ashlari_piece_contains(piece, extent.high[0] - 1, extent.high[1] - 1));
    }
    /* Each point of a walker's region has exactly one floor. */
    int64_t floor_area = 0;
    ashlari_region_visit_boxes(tile, index, add_area, &floor_area);
    ASHLARI_REQUIRE(floor_area == horizontal_area(&extent));
    return NULL;
}

/* Whether the end of a link lies wholly in a region. */
static bool ends_in(const ashlari_nav_link *link, const ashlari_region *region, bool walks) {
    const ashlari_extent end = ashlari_link_end(link);
    const bool may_lack_height = walks && link->shift == 0 && is_within_tile(link->offset);
    bool inside = true;
    for (int axis = 0; axis < (may_lack_height ? 2 : 3); axis++)
        inside &= end.low[axis] >= region->low[axis] && end.high[axis] <= region->high[axis];
    return inside;
}

/* What holds for a link both in a tile and in its graph. */
static ashlari_fault validate_link(const ashlari_nav_link *link, const ashlari_region *source,
                                   bool walks) {
    const int8_t *offset = link->offset;
    const bool is_off_mesh = ashlari_action_is_off_mesh(link->action);
    ASHLARI_REQUIRE(link->axis < (walks ? 2 : 3) && link->forward <= 1);
    ASHLARI_REQUIRE(link->low[link->axis] == link->high[link->axis]);
    ASHLARI_REQUIRE(walks ? is_off_mesh || link->action == ASHLAR_ACTION_WALK
                          : link->action == ASHLAR_ACTION_FLY);
    ASHLARI_REQUIRE((link->shift != 0) == is_off_mesh);
    ASHLARI_REQUIRE(is_off_mesh ? link->extra_cost > 0 : link->extra_cost == 0);
    ASHLARI_REQUIRE(offset[0] * offset[0] + offset[1] * offset[1] <= 1);
    ASHLARI_REQUIRE(offset[2] >= -4 && offset[2] <= 4);
    const ashlari_extent start = ashlari_link_start(link);
    for (int axis = 0; axis < 3; axis++) {
        ASHLARI_REQUIRE(start.low[axis] < start.high[axis]);
        ASHLARI_REQUIRE(start.low[axis] >= source->low[axis] &&
                        start.high[axis] <= source->high[axis]);
    }
    return NULL;
}

static bool has_link_back(const ashlar_nav_tile *tile, const ashlari_nav_link *link,
                          uint32_t source) {
    const ashlari_region *target = &tile->regions[link->target];
    for (uint32_t i = target->first_link; i < target[1].first_link; i++) {
        const ashlari_nav_link *back = &tile->links[i];
        if (back->target == source && back->shift == 0 && back->axis == link->axis &&
            back->forward != link->forward)
            return true;
    }
    return false;
}

static ashlari_fault validate_tile_links(const ashlar_nav_tile *tile) {
    uint64_t targets = 0;
    for (uint32_t source = 0; source < tile->info.region_count; source++) {
        const ashlari_region *region = &tile->regions[source];
        for (uint32_t i = region->first_link; i < region[1].first_link; i++) {
            const ashlari_nav_link *link = &tile->links[i];
            ASHLARI_VALIDATE(validate_link(link, region, tile->walks));
            if (!is_within_tile(link->offset)) {
                ASHLARI_REQUIRE(link->target == ASHLARI_UNRESOLVED);
                targets |= ashlari_offset_bit(link->offset[0], link->offset[1], link->offset[2]);
                continue;
            }
            ASHLARI_REQUIRE(link->target < tile->info.region_count);
            ASHLARI_REQUIRE(ends_in(link, &tile->regions[link->target], tile->walks));
            ASHLARI_REQUIRE(link->shift != 0 || has_link_back(tile, link, source));
        }
    }
    ASHLARI_REQUIRE(tile->targets == targets);
    return NULL;
}

ashlari_fault ashlari_nav_tile_validate(const ashlar_nav_tile *tile) {
    ASHLARI_REQUIRE(ashlari_atomic_load(&tile->branch.object.references) > 0);
    ASHLARI_REQUIRE(tile->regions[0].first_link == 0);
    ASHLARI_REQUIRE((tile->piece_count > 0) == (tile->walks && tile->info.region_count > 0));
    for (size_t i = 0; i < tile->piece_count; i++)
        ASHLARI_VALIDATE(validate_piece(&tile->pieces[i]));
    /* Areas are numbered in the order of their first regions, and none is empty. */
    uint32_t area_count = 0;
    for (uint32_t i = 0; i < tile->info.region_count; i++) {
        ASHLARI_VALIDATE(validate_region(tile, i));
        ASHLARI_REQUIRE(tile->regions[i].area <= area_count);
        area_count += tile->regions[i].area == area_count;
    }
    ASHLARI_REQUIRE(tile->area_count == area_count);
    return validate_tile_links(tile);
}

/* NULL if there is no tile there. */
static const ashlar_nav_tile *neighbor_of(const ashlar_nav_tile *tile, const ashlari_tree *tiles,
                                          const int8_t offset[3]) {
    int32_t chunk[3];
    for (int axis = 0; axis < 3; axis++)
        chunk[axis] =
            tile->info.origin[axis] / ASHLAR_CHUNK_SIZE + offset[ashlari_nav_axis(tile->up, axis)];
    return ashlari_branch_of(ashlari_tree_get(tiles, chunk));
}

static bool has_link(const ashlari_graph *graph, uint32_t source, const ashlari_nav_link *like,
                     uint32_t target) {
    const ashlari_region *region = &graph->regions[source];
    for (uint32_t i = region->first_link; i < region[1].first_link; i++) {
        const ashlari_nav_link *link = &graph->links[i];
        if (link->target == target && link->action == like->action && link->axis == like->axis &&
            link->low[link->axis] == like->low[like->axis] &&
            memcmp(link->offset, like->offset, sizeof link->offset) == 0)
            return true;
    }
    return false;
}

/* The graph leads to every region that a link of the tile meets. */
static ashlari_fault validate_resolution(const ashlari_graph *graph, const ashlari_tree *tiles,
                                         uint32_t source, const ashlari_nav_link *link) {
    const ashlar_nav_tile *other =
        is_within_tile(link->offset) ? NULL : neighbor_of(graph->tile, tiles, link->offset);
    const ashlari_extent end = ashlari_link_end(link);
    bool meets_any = false;
    for (uint32_t target = 0; other && target < other->info.region_count; target++) {
        if (!ashlari_region_overlaps(&other->regions[target], &end)) continue;
        ASHLARI_REQUIRE(has_link(graph, source, link, target));
        meets_any = true;
    }
    ASHLARI_REQUIRE(meets_any || has_link(graph, source, link, link->target));
    return NULL;
}

static bool has_entrance(const ashlari_graph *graph, uint32_t area, const ashlari_nav_link *link,
                         uint32_t target) {
    for (uint32_t i = graph->areas[area].first_entrance; i < graph->areas[area + 1].first_entrance;
         i++) {
        const ashlari_entrance *entrance = &graph->entrances[i];
        if (entrance->target == target && entrance->extra_cost <= link->extra_cost &&
            memcmp(entrance->offset, link->offset, sizeof link->offset) == 0)
            return true;
    }
    return false;
}

static ashlari_fault validate_graph_link(const ashlari_graph *graph, const ashlari_tree *tiles,
                                         const ashlari_region *source,
                                         const ashlari_nav_link *link) {
    ASHLARI_VALIDATE(validate_link(link, source, graph->walks));
    uint32_t area = ASHLARI_UNRESOLVED;
    if (link->target != ASHLARI_UNRESOLVED) {
        const ashlar_nav_tile *other = neighbor_of(graph->tile, tiles, link->offset);
        ASHLARI_REQUIRE(other && link->target < other->info.region_count);
        ASHLARI_REQUIRE(ends_in(link, &other->regions[link->target], graph->walks));
        area = other->regions[link->target].area;
    }
    ASHLARI_REQUIRE((is_within_tile(link->offset) && area == source->area) ||
                    has_entrance(graph, source->area, link, area));
    return NULL;
}

static ashlari_fault validate_areas(const ashlari_graph *graph, const ashlari_tree *tiles) {
    ASHLARI_REQUIRE(graph->areas[0].first_entrance == 0);
    for (const ashlari_area *area = graph->areas; area < graph->areas + graph->area_count; area++) {
        ASHLARI_REQUIRE(area->cost > 0 && area->first_entrance <= area[1].first_entrance);
        for (uint32_t i = area->first_entrance; i < area[1].first_entrance; i++) {
            const ashlari_entrance *entrance = &graph->entrances[i];
            const ashlar_nav_tile *other = neighbor_of(graph->tile, tiles, entrance->offset);
            ASHLARI_REQUIRE(entrance->axis < 2 &&
                            entrance->low[entrance->axis] == entrance->high[entrance->axis]);
            ASHLARI_REQUIRE(entrance->target == ASHLARI_UNRESOLVED ||
                            (other && entrance->target < other->area_count));
        }
    }
    return NULL;
}

ashlari_fault ashlari_graph_validate(const ashlari_graph *graph, const ashlari_tree *tiles) {
    const ashlar_nav_tile *tile = graph->tile;
    ASHLARI_REQUIRE(neighbor_of(tile, tiles, (const int8_t[3]){0}) == tile);
    ASHLARI_REQUIRE(graph->region_count == tile->info.region_count && graph->region_count > 0);
    ASHLARI_REQUIRE(graph->area_count == tile->area_count && graph->walks == tile->walks);
    ASHLARI_REQUIRE(graph->regions[0].first_link == 0);
    ASHLARI_VALIDATE(validate_areas(graph, tiles));
    for (uint32_t source = 0; source < graph->region_count; source++) {
        const ashlari_region *region = &graph->regions[source];
        const ashlari_region *original = &tile->regions[source];
        ASHLARI_REQUIRE(memcmp(region, original, offsetof(ashlari_region, first_link)) == 0);
        ASHLARI_REQUIRE(region->first_link <= region[1].first_link);
        ASHLARI_REQUIRE(graph->areas[region->area].cost <= region->cost);
        for (uint32_t i = region->first_link; i < region[1].first_link; i++)
            ASHLARI_VALIDATE(validate_graph_link(graph, tiles, region, &graph->links[i]));
        for (uint32_t i = original->first_link; i < original[1].first_link; i++)
            ASHLARI_VALIDATE(validate_resolution(graph, tiles, source, &tile->links[i]));
    }
    return NULL;
}

typedef struct navmesh {
    const ashlar_snapshot *snapshot;
    uint32_t profile;
    const ashlari_derived *derived;
} navmesh;

static ashlari_fault validate_tile_slot(const void *user, const ashlar_box *chunks,
                                        ashlari_slot slot) {
    const navmesh *mesh = user;
    const ashlari_profile *profile = ashlari_profile_of(mesh->snapshot->materials, mesh->profile);
    ASHLARI_REQUIRE(profile && ashlari_is_branch(slot));
    const ashlar_nav_tile *tile = ashlari_branch_of(slot);
    ASHLARI_REQUIRE(tile->info.profile == mesh->profile &&
                    tile->info.profile_version == profile->version);
    ASHLARI_REQUIRE(tile->walks == profile->walks && tile->up == mesh->snapshot->settings.up);
    for (int axis = 0; axis < 3; axis++)
        ASHLARI_REQUIRE(tile->info.origin[axis] == chunks->min[axis] * ASHLAR_CHUNK_SIZE);
    const ashlari_slot graph = ashlari_tree_get(&mesh->derived->graphs, chunks->min);
    ASHLARI_REQUIRE(tile->info.region_count > 0 ? ashlari_is_branch(graph)
                                                : graph == ASHLARI_NO_REGIONS);
    return ashlari_nav_tile_validate(tile);
}

static ashlari_fault validate_graph_slot(const void *user, const ashlar_box *chunks,
                                         ashlari_slot slot) {
    const ashlari_tree *tiles = &((const navmesh *)user)->derived->results;
    ASHLARI_EACH_IN_BOX (chunk, chunks)
        ASHLARI_REQUIRE(ashlari_tree_get(tiles, chunk) != ASHLARI_ABSENT);
    if (!ashlari_is_branch(slot)) return NULL;
    const ashlari_graph *graph = ashlari_branch_of(slot);
    ASHLARI_REQUIRE(ashlari_tree_get(tiles, chunks->min) == ashlari_slot_of(graph->tile));
    return ashlari_graph_validate(graph, tiles);
}

ashlari_fault ashlari_navigation_validate(const ashlar_snapshot *snapshot) {
    for (uint32_t profile = 0; profile < ASHLAR_MAX_PROFILES; profile++) {
        const navmesh mesh = {snapshot, profile, &snapshot->derived[ASHLARI_NAVIGATION + profile]};
        ASHLARI_VALIDATE(ashlari_tree_validate(&mesh.derived->results, validate_tile_slot, &mesh));
        ASHLARI_VALIDATE(ashlari_tree_validate(&mesh.derived->graphs, validate_graph_slot, &mesh));
    }
    return NULL;
}
