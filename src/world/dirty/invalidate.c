#include "world/dirty/invalidate.h"

#include "base/error.h"
#include "world/dirty/calm.h"
#include "world/dirty/marking.h"
#include "world/jobs/publish.h"
#include "world/state/world.h"

typedef struct comparison {
    const ashlari_derive_options *derive;
    const ashlar_snapshot *before;
    const ashlar_snapshot *after;
    ashlari_kinds kinds; /* Those to mark in the pass at hand. */
    ashlari_marking markings[ASHLARI_KIND_COUNT];
    ashlari_calm *calm; /* NULL unless the edit is piecemeal, and the world streams. */
    ashlari_invalidation *changes;
} comparison;

static void note_cells(ashlari_invalidation *changes, ashlar_box cells) {
    changes->cells = ashlari_box_union(&changes->cells, &cells);
}

static ashlar_status note_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                 ashlari_view after) {
    (void)before;
    (void)after;
    note_cells(((comparison *)user)->changes, ashlari_cells_of(chunks));
    return ASHLAR_OK;
}

static ashlar_status mark_around(comparison *both, const ashlar_box *chunks, ashlari_view before,
                                 ashlari_view after) {
    const ashlari_kinds calm =
        both->calm ? ashlari_calm_kinds_for_change(both->calm, chunks, before, after) : 0;
    const bool of_cubes = ashlari_box_is_single(chunks) ||
                          !(ashlari_view_any(before, ashlari_is_shaped, both->before->materials) ||
                            ashlari_view_any(after, ashlari_is_shaped, both->after->materials));
    ASHLARI_EACH_KIND (kind, both->kinds & ~calm) {
        both->markings[kind].marked_too = both->kinds;
        both->markings[kind].unloads = after == ASHLARI_UNKNOWN_TILE && before != after;
        ASHLARI_TRY(ashlari_mark_around(&both->markings[kind], chunks, of_cubes));
    }
    return ASHLAR_OK;
}

static ashlar_status on_changed_entry(void *user, const ashlar_box *chunks, ashlari_view before,
                                      ashlari_view after) {
    comparison *both = user;
    const bool whole = (ashlari_is_tile(before) && ashlari_is_tile(after)) ||
                       before == ASHLARI_UNKNOWN_TILE || after == ASHLARI_UNKNOWN_TILE;
    if (whole || !ashlari_blobs_equal(ashlari_view_extra(before, ASHLARI_GAME_BYTES),
                                      ashlari_view_extra(after, ASHLARI_GAME_BYTES)))
        note_cells(both->changes, ashlari_cells_of(chunks));
    if (whole) return mark_around(both, chunks, before, after);

    ashlari_changes changes;
    ashlari_changes_find(before, after, &changes);
    const ashlar_footprint everything = {.channels = UINT32_MAX, .flags = UINT32_MAX};
    ashlari_mask mask;
    ashlari_footprint_select(&everything, &changes, &mask);
    note_cells(both->changes, ashlari_mask_cells(&mask, chunks->min));
    ASHLARI_EACH_KIND (kind, both->kinds) {
        both->markings[kind].marked_too = 0;
        both->markings[kind].unloads = false;
        ASHLARI_TRY(ashlari_mark_readers(&both->markings[kind], chunks->min, &changes));
    }
    return ASHLAR_OK;
}

static ashlar_status mark_entry(void *both, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? ASHLAR_OK : mark_around(both, chunks, slot, slot);
}

static ashlar_status mark_if_redefined(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    comparison *both = user;
    const ashlari_material_table *const materials[2] = {both->before->materials,
                                                        both->after->materials};
    if (slot == ASHLARI_ABSENT || !ashlari_view_any(slot, ashlari_is_redefined, materials))
        return ASHLAR_OK;
    return mark_around(both, chunks, slot, slot);
}

/* How far from a background an entry can be, in chunks, and still cause a result that reads it: the
 * entry has the chunks near it derived, and those read further still. */
static int32_t background_reach(const comparison *both) {
    int32_t reach = 1;
    ASHLARI_EACH_KIND (kind, both->kinds) {
        const ashlar_footprint total =
            ashlari_kind_total_footprint(both->derive, both->after, kind);
        const int32_t derived = ashlari_kind_needs_content_at_face(both->derive, kind)
                                    ? 1
                                    : ashlari_footprint_reach(&both->markings[kind].footprint);
        reach = ashlari_max(reach, derived + ashlari_footprint_reach(&total));
    }
    return reach;
}

/* Backgrounds have no end, so only the entries in and near the one at `index` are marked. */
static ashlar_status mark_changed_background(comparison *both, uint32_t index) {
    const ashlar_snapshot *roots[2] = {both->before, both->after};
    const ashlari_material_table *const materials[2] = {roots[0]->materials, roots[1]->materials};
    for (int i = 0; i < 2; i++) {
        const ashlari_backgrounds *own = &roots[i]->grid.backgrounds;
        const ashlari_backgrounds *other = &roots[!i]->grid.backgrounds;
        if (index >= own->count) continue;
        const ashlari_background *item = &own->items[index];
        if (index < other->count && memcmp(item, &other->items[index], sizeof *item) == 0 &&
            !ashlari_is_redefined(materials, (ashlar_material_id)item->material)) {
            continue;
        }
        both->changes->any = true;
        const ashlar_box near = ashlari_box_grow(&item->chunks, background_reach(both));
        for (int k = 0; k < 2; k++)
            ASHLARI_TRY(ashlari_tree_visit(&roots[k]->grid.tree, &near, mark_entry, both));
    }
    return ASHLAR_OK;
}

static ashlar_status note_any(void *changes, const ashlar_box *chunks, ashlari_slot before,
                              ashlari_slot after) {
    (void)chunks;
    (void)before;
    (void)after;
    ((ashlari_invalidation *)changes)->any = true;
    return ASHLAR_OK;
}

/* An entry that equals its background changes no cell now, but outlasts that background. */
static void find_any_change(const ashlar_snapshot *before, const ashlar_snapshot *after,
                            ashlari_invalidation *changes) {
    changes->any = before->materials != after->materials ||
                   before->overlays.by_id.top != after->overlays.by_id.top ||
                   before->overlays.own_range != after->overlays.own_range ||
                   before->receipts_collected != after->receipts_collected;
    const ashlari_tree *const pairs[][2] = {
        {&before->source.tree, &after->source.tree},
        {&before->source.evicted.blocks, &after->source.evicted.blocks},
        {&before->saved.blocks, &after->saved.blocks},
        {&before->deleted, &after->deleted},
        {&before->predictions.chunks, &after->predictions.chunks},
        {&before->predictions.overlays, &after->predictions.overlays}};
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0] && !changes->any; i++)
        (void)ashlari_tree_diff(pairs[i][0], pairs[i][1], note_any, changes);
}

ashlar_status ashlari_invalidate(ashlar_world *world, ashlar_snapshot *after, uint32_t edit_flags,
                                 ashlari_invalidation *out_changes) {
    const ashlar_snapshot *before = world->root;
    comparison both;
    both.derive = &world->derive;
    both.before = before;
    both.after = after;
    both.kinds = 0;
    both.calm = NULL;
    both.changes = out_changes;
    out_changes->cells = ashlari_box_none();
    find_any_change(before, after, out_changes);
    /* Cells that an overlay hides count as changed too, though they outdate nothing. */
    if (before->overlays.by_chunk.top || after->overlays.by_chunk.top)
        (void)ashlari_grid_diff_entries(&before->source, &after->source, on_changed_entry, &both);

    both.kinds = ashlari_kinds_of(&world->derive, after, world->derive.artifacts);
    ashlari_calm calm;
    if (edit_flags & ASHLAR_EDIT_PIECEMEAL && world->stream) {
        calm = ashlari_calm_make(world, after);
        both.calm = &calm;
    }

    ASHLARI_EACH_KIND (kind, both.kinds) {
        both.markings[kind] =
            ashlari_marking_make(world, after, kind, edit_flags & ASHLAR_EDIT_PIECEMEAL);
        both.markings[kind].for_tick = edit_flags & ASHLAR_EDIT_TICK;
    }
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->grid, &after->grid, on_changed_entry, &both));
    ASHLARI_TRY(ashlari_grid_diff_backgrounds(&before->grid, &after->grid, note_chunks, &both));
    for (uint32_t i = 0; i < ASHLAR_MAX_BACKGROUNDS; i++)
        ASHLARI_TRY(mark_changed_background(&both, i));
    ASHLARI_EACH_KIND (kind, both.kinds) {
        if (both.markings[kind].withdrew) ASHLARI_TRY(ashlari_derived_finish(world, after, kind));
    }
    if (before->materials == after->materials) return ASHLAR_OK;
    const ashlar_box all = ashlari_all_chunks();
    ASHLARI_TRY(ashlari_tree_visit(&after->grid.tree, &all, mark_if_redefined, &both));
    both.kinds &= ashlari_kinds_redefined(&world->derive, before, after);
    return both.kinds ? ashlari_tree_visit(&after->grid.tree, &all, mark_entry, &both) : ASHLAR_OK;
}
