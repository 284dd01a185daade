/* Looking up a chunk's tile and its state in a snapshot. */
#include "nav/tile/ref.h"

#include "grid/snapshot/safety.h"
#include "nav/tile/needless.h"

/* For a chunk with no tile, finds whether it needs none. `chunk` is in the world's axes. */
static void find_if_needless(ashlari_tile_ref *ref, const ashlari_agent *agent,
                             const int32_t chunk[3]) {
    const ashlar_snapshot *snapshot = agent->snapshot;
    const ashlari_profile *profile = agent->profile;
    if (ashlari_has_no_places_at(profile, snapshot, chunk)) {
        ref->state = ASHLAR_TILE_NEEDLESS;
        return;
    }
    if (!ashlari_is_featureless_around(profile, snapshot, chunk)) return;
    const ashlari_view own = ashlari_grid_view(&snapshot->grid, chunk);
    ashlari_block block;
    (void)ashlari_fills_space_evenly(profile, snapshot->materials, ashlari_view_material(own, 0),
                                     &block);
    ref->state = ASHLAR_TILE_NEEDLESS;
    ref->is_open = !profile->walks && !(block.roles & ASHLARI_BLOCKS);
    ref->open =
        (ashlari_region){.high = {ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS, ASHLARI_TILE_UNITS},
                         .cost = block.cost,
                         .wet = (block.roles & ASHLARI_WET) != 0};
}

static void find_changes(ashlari_tile_ref *ref, const ashlari_agent *agent, ashlari_slot safety) {
    const ashlari_profile *profile = agent->profile;
    ref->state = ASHLAR_TILE_BEHIND;
    ref->changed = profile->window;
    if (ashlari_is_tile(safety)) return;
    const ashlar_box *cells = &((const ashlari_safety *)ashlari_branch_of(safety))->cells;
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(agent->snapshot->settings.up, axis);
        const int32_t corner = ASHLAR_CHUNK_SIZE * ref->chunk[axis];
        /* An edit affects positions as far from it as the tile reads beyond its own sides. */
        ref->changed.low[axis] =
            (cells->min[world_axis] - profile->margin - corner) * ASHLARI_UNITS -
            (profile->reach.high[axis] - ASHLARI_TILE_UNITS);
        ref->changed.high[axis] =
            (cells->max[world_axis] + 1 + profile->margin - corner) * ASHLARI_UNITS -
            profile->reach.low[axis];
    }
}

void ashlari_tile_ref_init(ashlari_tile_ref *ref, const ashlari_agent *agent,
                           const int32_t chunk[3]) {
    int32_t at[3];
    ashlari_nav_swap(agent->snapshot->settings.up, chunk, at);
    memcpy(ref->chunk, chunk, sizeof ref->chunk);
    ref->profile = agent->profile;
    ref->graph = NULL;
    ref->is_open = false;
    ref->state = ASHLAR_TILE_MISSING;
    if (!ashlari_is_chunk(at)) return;
    const ashlari_slot graph = ashlari_tree_get(&agent->derived->graphs, at);
    if (graph == ASHLARI_ABSENT) {
        find_if_needless(ref, agent, at);
        return;
    }
    if (!ashlari_is_tile(graph)) ref->graph = ashlari_branch_of(graph);
    ref->state = ASHLAR_TILE_CURRENT;
    const ashlari_slot safety = ashlari_tree_get(&agent->derived->safety, at);
    if (safety != ASHLARI_ABSENT) find_changes(ref, agent, safety);
}

static void widen(ashlar_box *box, int axis, int32_t chunk) {
    box->min[axis] = ashlari_min(box->min[axis], chunk);
    box->max[axis] = ashlari_max(box->max[axis], chunk);
}

ashlar_box ashlari_find_airspace(const ashlari_agent *agent, const int32_t start[3],
                                 const int32_t goal[3]) {
    const ashlari_grid *grid = &agent->snapshot->grid;
    /* Loaded air counts as content, unless the background is air too. */
    ashlar_box content = ashlari_tree_window(&grid->tree);
    if (grid->backgrounds.open_air) content = ashlari_chunks_of(&grid->bounds);
    ashlar_box space = ashlari_box_at(start);
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(agent->snapshot->settings.up, axis);
        widen(&space, axis, goal[axis]);
        if (!ashlari_box_is_empty(&content)) {
            widen(&space, axis, content.min[world_axis]);
            widen(&space, axis, content.max[world_axis]);
        }
        for (uint32_t i = 0; i < grid->backgrounds.count; i++) {
            const ashlar_box *chunks = &grid->backgrounds.items[i].chunks;
            if (chunks->min[world_axis] > -ASHLAR_CHUNK_LIMIT)
                widen(&space, axis, chunks->min[world_axis]);
            if (chunks->max[world_axis] < ASHLAR_CHUNK_LIMIT - 1)
                widen(&space, axis, chunks->max[world_axis]);
        }
    }
    return ashlari_box_grow(&space, 1 + ashlari_footprint_reach(&agent->profile->footprint));
}

int32_t ashlari_tile_ref_height(const ashlari_tile_ref *ref, uint32_t region,
                                const double point[2]) {
    ASHLARI_ASSERT(ref->graph && ref->graph->walks);
    ASHLARI_ASSERT(region < ref->graph->region_count);
    const ashlari_region *within = &ref->graph->regions[region];
    if (within->high[ASHLARI_UP] - within->low[ASHLARI_UP] == 1) return within->low[ASHLARI_UP];
    const ashlar_nav_tile *tile = ref->graph->tile;
    const ashlari_piece *piece = ashlari_piece_of(tile, within);
    const uint32_t bin[2] = {ashlari_piece_bin(piece, within, 0, point[0]),
                             ashlari_piece_bin(piece, within, 1, point[1])};
    return ashlari_piece_height(piece, within, bin);
}
