/* Checking a snapshot in two passes: each structure by itself, and then that they agree with one
 * another wherever any of them has changed. */
#include "grid/snapshot/validate.h"

#include "grid/chunk/validate.h"
#include "grid/overlay/validate.h"
#include "grid/tree/validate.h"

/* Each structure by itself. */

static ashlari_fault validate_backgrounds(const ashlari_backgrounds *backgrounds) {
    const ashlar_box all = ashlari_all_chunks();
    bool open_air = false;
    ASHLARI_REQUIRE(backgrounds->count <= ASHLAR_MAX_BACKGROUNDS);
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        const ashlari_background *item = &backgrounds->items[i];
        ASHLARI_REQUIRE(ashlari_is_chunk_box(&item->chunks) && item->material < ASHLAR_UNKNOWN);
        open_air = item->material == ASHLAR_AIR && ashlari_box_covers(&item->chunks, &all);
    }
    ASHLARI_REQUIRE(backgrounds->open_air == open_air);
    return NULL;
}

static ashlari_fault validate_source_entry(const void *user, const ashlar_box *chunks,
                                           ashlari_slot slot) {
    const ashlar_snapshot *snapshot = user;
    ASHLARI_REQUIRE(ashlari_is_chunk_box(chunks));
    if (ashlari_is_tile(slot)) {
        ASHLARI_REQUIRE(ashlari_tile_value(slot) <= ASHLAR_UNKNOWN);
        return NULL;
    }
    const ashlar_chunk *chunk = ashlari_branch_of(slot);
    bool needs_a_leaf = chunk->bits != 0;
    for (int extra = 0; extra < ASHLARI_EXTRA_COUNT; extra++)
        needs_a_leaf |= chunk->extras[extra] != NULL;
    ASHLARI_REQUIRE(needs_a_leaf);
    ASHLARI_REQUIRE(chunk->version > ASHLARI_FIRST_VERSION && chunk->version <= snapshot->version);
    return ashlari_chunk_validate(chunk);
}

static ashlari_fault validate_in_bounds(const void *bounds, const ashlar_box *chunks,
                                        ashlari_slot slot) {
    ASHLARI_REQUIRE(ashlari_is_chunk_box(chunks));
    if (slot != ASHLARI_UNKNOWN_TILE && !ashlari_slot_has_solid(slot)) return NULL;
    const ashlar_chunk *leaf = ashlari_view_chunk(slot);
    const ashlar_box cells =
        leaf ? ashlari_bricks_cells(leaf->branch.solid, chunks->min) : ashlari_cells_of(chunks);
    ASHLARI_REQUIRE(ashlari_box_covers(bounds, &cells));
    return NULL;
}

static ashlari_fault validate_grids(const ashlar_snapshot *snapshot,
                                    const ashlar_snapshot *earlier) {
    const ashlari_grid *source = &snapshot->source;
    const ashlari_grid *grid = &snapshot->grid;
    ASHLARI_VALIDATE(validate_backgrounds(&source->backgrounds));
    ASHLARI_VALIDATE(validate_backgrounds(&grid->backgrounds));
    ASHLARI_REQUIRE(ashlari_backgrounds_equal(&source->backgrounds, &grid->backgrounds));
    ASHLARI_VALIDATE(ashlari_chunk_set_validate_since(&source->evicted, &earlier->source.evicted));
    ASHLARI_VALIDATE(ashlari_chunk_set_validate_since(&grid->evicted, &earlier->grid.evicted));
    ASHLARI_VALIDATE(ashlari_chunk_set_validate_since(&snapshot->saved, &earlier->saved));
    ASHLARI_VALIDATE(ashlari_tree_validate_since(&source->tree, &earlier->source.tree,
                                                 validate_source_entry, snapshot));
    ASHLARI_REQUIRE(snapshot->overlays.by_chunk.top || grid->tree.top == source->tree.top);
    /* Bounds that have shrunk may have lost entries that did not change. */
    const ashlari_tree none = {0};
    const bool shrank = !ashlari_box_covers(&grid->bounds, &earlier->grid.bounds);
    return ashlari_tree_validate_since(&grid->tree, shrank ? &none : &earlier->grid.tree,
                                       validate_in_bounds, &grid->bounds);
}

static ashlari_fault validate_nodes(const ashlari_tree *tree, const ashlari_tree *earlier) {
    return ashlari_tree_validate_since(tree, earlier, NULL, NULL);
}

static ashlari_fault validate_other_trees(const ashlar_snapshot *snapshot,
                                          const ashlar_snapshot *earlier) {
    ASHLARI_VALIDATE(validate_nodes(&snapshot->predictions.chunks, &earlier->predictions.chunks));
    ASHLARI_VALIDATE(
        validate_nodes(&snapshot->predictions.overlays, &earlier->predictions.overlays));
    ASHLARI_VALIDATE(validate_nodes(&snapshot->deleted, &earlier->deleted));
    ASHLARI_VALIDATE(validate_nodes(&snapshot->placeholders, &earlier->placeholders));
    ASHLARI_VALIDATE(validate_nodes(&snapshot->lods, &earlier->lods));
    for (int kind = 0; kind < ASHLARI_KIND_COUNT; kind++) {
        const ashlari_derived *now = &snapshot->derived[kind];
        const ashlari_derived *then = &earlier->derived[kind];
        ASHLARI_VALIDATE(validate_nodes(&now->results, &then->results));
        ASHLARI_VALIDATE(validate_nodes(&now->safety, &then->safety));
        ASHLARI_VALIDATE(validate_nodes(&now->graphs, &then->graphs));
    }
    return NULL;
}

/* Agreement within a box of chunks. Each function is given a part of it in which one tree or set is
 * uniform, and compares another with that. */

static ashlar_status stop_unless_equal(void *expected, const ashlar_box *chunks,
                                       ashlari_slot slot) {
    (void)chunks;
    return slot == *(const ashlari_slot *)expected ? ASHLAR_OK : ASHLAR_ERROR_CORRUPT;
}

static ashlari_fault validate_evicted(const void *user, const ashlar_box *chunks,
                                      ashlari_slot expected) {
    const ashlar_snapshot *snapshot = user;
    const bool evicted_if_saved_and_not_loaded =
        ashlari_chunk_set_visit(&snapshot->source.evicted, chunks, stop_unless_equal, &expected) ==
        ASHLAR_OK;
    ASHLARI_REQUIRE(evicted_if_saved_and_not_loaded);
    return NULL;
}

static ashlari_fault validate_eviction(const void *user, const ashlar_box *chunks,
                                       ashlari_slot source) {
    const ashlar_snapshot *snapshot = user;
    if (ashlari_is_content(source)) return validate_evicted(snapshot, chunks, ASHLARI_ABSENT);
    ashlari_slot_check walk = {validate_evicted, snapshot, NULL};
    (void)ashlari_chunk_set_visit(&snapshot->saved, chunks, ashlari_check_slot, &walk);
    return walk.fault;
}

static ashlari_fault validate_same_slot(const void *user, const ashlar_box *chunks,
                                        ashlari_slot source) {
    const ashlari_grid *grid = user;
    const bool resolved_slot_is_the_sources =
        ashlari_tree_visit(&grid->tree, chunks, stop_unless_equal, &source) == ASHLAR_OK;
    ASHLARI_REQUIRE(resolved_slot_is_the_sources);
    return NULL;
}

static ashlari_fault validate_same_view(const void *grid, const ashlar_box *chunks,
                                        ashlari_view source) {
    const bool resolved_view_is_the_sources =
        ashlari_grid_visit(grid, chunks, stop_unless_equal, &source) == ASHLAR_OK;
    ASHLARI_REQUIRE(resolved_view_is_the_sources);
    return NULL;
}

static ashlari_fault validate_patched(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                      const ashlari_overlay_list *list) {
    const ashlari_view view = ashlari_grid_view(&snapshot->grid, chunk);
    const ashlari_patch *patch = ashlari_view_patch(view);
    ASHLARI_REQUIRE(patch && patch->list == list);
    ASHLARI_REQUIRE(patch->source == ashlari_grid_view(&snapshot->source, chunk));
    ASHLARI_REQUIRE(memcmp(patch->chunk, chunk, sizeof patch->chunk) == 0);
    return ashlari_patch_validate(ashlari_view_chunk(view));
}

/* A known chunk with overlays is a patch. Any other reads the same in both grids. Their evicted
 * sets may differ, but only where that changes no view. */
static ashlari_fault validate_resolved(const void *user, const ashlar_box *chunks,
                                       ashlari_slot list) {
    const ashlar_snapshot *snapshot = user;
    const ashlari_grid *source = &snapshot->source;
    if (list != ASHLARI_ABSENT && ashlari_grid_view(source, chunks->min) != ASHLARI_UNKNOWN_TILE)
        return validate_patched(snapshot, chunks->min, ashlari_branch_of(list));
    ashlari_slot_check walk = {validate_same_slot, &snapshot->grid, NULL};
    (void)ashlari_tree_visit(&source->tree, chunks, ashlari_check_slot, &walk);
    ASHLARI_VALIDATE(walk.fault);
    walk.check = validate_same_view;
    (void)ashlari_grid_visit(source, chunks, ashlari_check_slot, &walk);
    return walk.fault;
}

static ashlari_fault validate_region(const void *user, const ashlar_box *chunks,
                                     ashlari_slot unused) {
    (void)unused;
    const ashlar_snapshot *snapshot = user;
    ashlari_slot_check walk = {validate_eviction, snapshot, NULL};
    (void)ashlari_tree_visit(&snapshot->source.tree, chunks, ashlari_check_slot, &walk);
    ASHLARI_VALIDATE(walk.fault);
    walk.check = validate_resolved;
    (void)ashlari_tree_visit(&snapshot->overlays.by_chunk, chunks, ashlari_check_slot, &walk);
    return walk.fault;
}

static ashlari_fault validate_agreement(const ashlar_snapshot *snapshot,
                                        const ashlar_snapshot *earlier) {
    if (!ashlari_backgrounds_equal(&snapshot->source.backgrounds, &earlier->source.backgrounds)) {
        const ashlar_box all = ashlari_all_chunks();
        return validate_region(snapshot, &all, ASHLARI_ABSENT);
    }
    const ashlari_tree *const trees[3][2] = {
        {&earlier->source.tree, &snapshot->source.tree},
        {&earlier->grid.tree, &snapshot->grid.tree},
        {&earlier->overlays.by_chunk, &snapshot->overlays.by_chunk}};
    const ashlari_chunk_set *const sets[3][2] = {
        {&earlier->saved, &snapshot->saved},
        {&earlier->source.evicted, &snapshot->source.evicted},
        {&earlier->grid.evicted, &snapshot->grid.evicted}};
    ashlari_slot_check walk = {validate_region, snapshot, NULL};
    for (int i = 0; i < 3 && !walk.fault; i++)
        (void)ashlari_tree_diff(trees[i][0], trees[i][1], ashlari_check_slot_after, &walk);
    for (int i = 0; i < 3 && !walk.fault; i++)
        (void)ashlari_chunk_set_diff(sets[i][0], sets[i][1], ashlari_check_slot_after, &walk);
    return walk.fault;
}

ashlari_fault ashlari_snapshot_validate(const ashlar_snapshot *snapshot,
                                        const ashlar_snapshot *earlier) {
    static const ashlar_snapshot empty = {0};
    if (!earlier) earlier = &empty;
    ASHLARI_REQUIRE(snapshot->version >= earlier->version);
    ASHLARI_VALIDATE(validate_grids(snapshot, earlier));
    ASHLARI_VALIDATE(ashlari_overlays_validate(&snapshot->overlays, &earlier->overlays));
    ASHLARI_VALIDATE(validate_other_trees(snapshot, earlier));
    return validate_agreement(snapshot, earlier);
}
