#include "world/dirty/invalidate.h"

#include "base/error.h"
#include "world/dirty/calm.h"
#include "world/dirty/marking.h"
#include "world/dirty/spread.h"
#include "world/dirty/sunlight.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"

typedef struct comparison {
    const ashlari_derive_options *derive;
    const ashlar_snapshot *before;
    const ashlar_snapshot *after;
    ashlari_kinds kinds;  /* Those to mark in the pass at hand. */
    bool piecemeal;       /* The edit as a whole is. */
    bool loads_piecemeal; /* The chunks that it loads or unloads are. */
    ashlari_marking markings[ASHLARI_KIND_COUNT];
    ashlari_judge judges[ASHLARI_KIND_COUNT];
    ashlari_calm calm; /* Its root is NULL until it is needed. */
    ashlari_invalidation *changes;
    ashlari_spread spread;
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

/* The kinds on which a change has each effect. */
typedef struct effects {
    ashlari_kinds of[ASHLARI_ALL_READERS + 1];
} effects;

/* The kinds under the sky that have no result near `chunks` in either root. Air can have light, so
 * without this a large fill of it would look at each of its chunks. */
static ashlari_kinds calm_throughout(comparison *both, const ashlar_box *chunks) {
    if (!both->calm.root) both->calm = ashlari_calm_make(both->derive, both->after);
    ashlari_calm earlier = both->calm;
    earlier.root = both->before;
    const ashlar_box readers = ashlari_box_grow(chunks, both->calm.reach);
    const ashlari_kinds kinds = both->derive->under_sky & ashlari_calm_kinds(&both->calm, &readers);
    return kinds ? kinds & ashlari_calm_kinds(&earlier, &readers) : 0;
}

static ashlar_status mark_around(comparison *both, const ashlar_box *chunks, ashlari_view before,
                                 ashlari_view after, effects found) {
    const ashlari_kinds for_all = found.of[ASHLARI_ALL_READERS];
    ashlari_kinds kinds = found.of[ASHLARI_OWN_CHUNK] | for_all;
    if (kinds & both->derive->under_sky && ashlari_is_tile(before) && ashlari_is_tile(after))
        kinds &= ~calm_throughout(both, chunks);
    if (!kinds) return ASHLAR_OK;
    const bool of_cubes = ashlari_box_is_single(chunks) ||
                          !(ashlari_view_any(before, ashlari_is_shaped, both->before->materials) ||
                            ashlari_view_any(after, ashlari_is_shaped, both->after->materials));
    const bool loads_or_unloads =
        (before == ASHLARI_UNKNOWN_TILE) != (after == ASHLARI_UNKNOWN_TILE);
    ASHLARI_EACH_KIND (kind, kinds) {
        both->markings[kind].piecemeal = loads_or_unloads ? both->loads_piecemeal : both->piecemeal;
        both->markings[kind].marked_too = for_all;
        both->markings[kind].unloads = after == ASHLARI_UNKNOWN_TILE && before != after;
        ASHLARI_TRY(
            ashlari_mark_around(&both->markings[kind], chunks, of_cubes,
                                for_all >> kind & 1 ? ASHLARI_ALL_READERS : ASHLARI_OWN_CHUNK));
    }
    return ASHLAR_OK;
}

static effects on_all_readers(const comparison *both) {
    return (effects){.of[ASHLARI_ALL_READERS] = both->kinds};
}

/* Whether any of `chunks` may be its background in either tile. That is no content, which decides
 * whether the chunks around it are derived at all. */
static bool may_be_background(const comparison *both, const ashlar_box *chunks, ashlari_view before,
                              ashlari_view after) {
    const ashlari_backgrounds *backgrounds = &both->after->grid.backgrounds;
    bool found = !ashlari_backgrounds_equal(&both->before->grid.backgrounds, backgrounds);
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        const ashlari_slot tile = ashlari_tile(backgrounds->items[i].material);
        found |= (tile == before || tile == after) &&
                 ashlari_boxes_overlap(&backgrounds->items[i].chunks, chunks);
    }
    return found;
}

static ashlar_status on_changed_whole(comparison *both, const ashlar_box *chunks,
                                      ashlari_view before, ashlari_view after) {
    note_cells(both->changes, ashlari_cells_of(chunks));
    if (before == ASHLARI_UNKNOWN_TILE || after == ASHLARI_UNKNOWN_TILE ||
        may_be_background(both, chunks, before, after))
        return mark_around(both, chunks, before, after, on_all_readers(both));
    effects found = {0};
    ASHLARI_EACH_KIND (kind, both->kinds) {
        found.of[ashlari_judge_substitution(&both->judges[kind], ASHLARI_OF_WHOLE_CHUNKS,
                                            ashlari_view_material(before, 0),
                                            ashlari_view_material(after, 0))] |= 1U << kind;
    }
    return mark_around(both, chunks, before, after, found);
}

static ashlar_box changed_cells(const ashlari_changes *changes, const int32_t chunk[3]) {
    if (!ashlari_blobs_equal(ashlari_view_extra(changes->views[0], ASHLARI_GAME_BYTES),
                             ashlari_view_extra(changes->views[1], ASHLARI_GAME_BYTES)))
        return ashlari_cells_of_chunk(chunk);
    if (changes->any_overlay || changes->changed_channels) {
        const ashlar_footprint everything = {.channels = UINT32_MAX, .flags = UINT32_MAX};
        ashlari_mask mask;
        ashlari_footprint_select(&everything, changes, &mask);
        return ashlari_mask_cells(&mask, chunk);
    }
    ashlar_box cells = changes->cell_bounds;
    for (int axis = 0; changes->any_cell && axis < 3; axis++) {
        cells.min[axis] += ASHLAR_CHUNK_SIZE * chunk[axis];
        cells.max[axis] += ASHLAR_CHUNK_SIZE * chunk[axis];
    }
    return cells;
}

static ashlar_status on_changed_entry(void *user, const ashlar_box *chunks, ashlari_view before,
                                      ashlari_view after) {
    comparison *both = user;
    if ((ashlari_is_tile(before) && ashlari_is_tile(after)) || before == ASHLARI_UNKNOWN_TILE ||
        after == ASHLARI_UNKNOWN_TILE)
        return on_changed_whole(both, chunks, before, after);
    ashlari_changes changes;
    ashlari_changes_find(before, after, &changes);
    note_cells(both->changes, changed_cells(&changes, chunks->min));
    ASHLARI_EACH_KIND (kind, both->kinds) {
        both->markings[kind].piecemeal = both->piecemeal;
        both->markings[kind].marked_too = 0;
        both->markings[kind].unloads = false;
        ASHLARI_TRY(ashlari_mark_readers(&both->markings[kind], &both->judges[kind], chunks->min,
                                         &changes));
    }
    return ASHLAR_OK;
}

static ashlar_status on_paged_box(void *user, const ashlar_box *chunks, bool loads) {
    comparison *both = user;
    note_cells(both->changes, ashlari_cells_of(chunks));
    ASHLARI_EACH_KIND (kind, both->kinds & both->derive->under_sky) {
        ashlari_marking *marks = &both->markings[kind];
        marks->piecemeal = true;
        marks->marked_too = both->kinds;
        marks->unloads = !loads;
        ASHLARI_TRY(ashlari_mark_paged(marks, chunks));
    }
    return ASHLAR_OK;
}

static ashlar_status mark_entry(void *both, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? ASHLAR_OK
                                  : mark_around(both, chunks, slot, slot, on_all_readers(both));
}

static ashlar_status mark_if_redefined(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    comparison *both = user;
    if (slot == ASHLARI_ABSENT) return ASHLAR_OK;
    effects found = {0};
    ASHLARI_EACH_KIND (kind, both->kinds)
        found.of[ashlari_judge_redefinitions(&both->judges[kind], slot)] |= 1U << kind;
    return mark_around(both, chunks, slot, slot, found);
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
    const ashlari_kinds all = both->kinds;
    for (int i = 0; i < 2; i++) {
        const ashlari_backgrounds *own = &roots[i]->grid.backgrounds;
        const ashlari_backgrounds *other = &roots[!i]->grid.backgrounds;
        if (index >= own->count) continue;
        const ashlari_background *item = &own->items[index];
        const bool stays =
            index < other->count && memcmp(item, &other->items[index], sizeof *item) == 0;
        both->changes->any |= !stays;
        ASHLARI_EACH_KIND (kind, stays ? all : 0) {
            if (ashlari_judge_redefinitions(&both->judges[kind], ashlari_tile(item->material)) ==
                ASHLARI_NO_EFFECT)
                both->kinds &= ~(1U << kind);
        }
        const ashlar_box near = ashlari_box_grow(&item->chunks, background_reach(both));
        for (int k = 0; k < 2 && both->kinds; k++)
            ASHLARI_TRY(ashlari_tree_visit(&roots[k]->grid.tree, &near, mark_entry, both));
        both->kinds = all;
    }
    return ASHLAR_OK;
}

static ashlar_status mark_changed_backgrounds(comparison *both) {
    const ashlari_grid *before = &both->before->grid;
    const ashlari_grid *after = &both->after->grid;
    if (both->before->materials == both->after->materials &&
        ashlari_backgrounds_equal(&before->backgrounds, &after->backgrounds))
        return ASHLAR_OK;
    ASHLARI_TRY(ashlari_grid_diff_backgrounds(before, after, note_chunks, both));
    for (uint32_t i = 0; i < ASHLAR_MAX_BACKGROUNDS; i++)
        ASHLARI_TRY(mark_changed_background(both, i));
    return ASHLAR_OK;
}

/* For new definitions of materials, and of the kinds themselves. */
static ashlar_status mark_redefinitions(comparison *both) {
    const ashlari_tree *tree = &both->after->grid.tree;
    const ashlar_box all = ashlari_all_chunks();
    const ashlari_kinds renewed =
        both->kinds & ashlari_kinds_redefined(both->derive, both->before, both->after);
    ASHLARI_EACH_KIND (kind, both->kinds) {
        if (!ashlari_judge_minds_redefinitions(&both->judges[kind])) both->kinds &= ~(1U << kind);
    }
    if (both->kinds) ASHLARI_TRY(ashlari_tree_visit(tree, &all, mark_if_redefined, both));
    both->kinds = renewed;
    return renewed ? ashlari_tree_visit(tree, &all, mark_entry, both) : ASHLAR_OK;
}

static ashlar_status note_any(void *changes, const ashlar_box *chunks, ashlari_slot before,
                              ashlari_slot after) {
    (void)chunks;
    (void)before;
    (void)after;
    ((ashlari_invalidation *)changes)->any = true;
    return ASHLAR_ERROR_STATE; /* Any status but success ends the walk. */
}

/* An entry that equals its background changes no cell now, but outlasts that background. */
static void find_any_change(const ashlar_snapshot *before, const ashlar_snapshot *after,
                            ashlari_invalidation *changes) {
    changes->any = before->materials != after->materials ||
                   before->settings.surface != after->settings.surface ||
                   before->settings.surface_is_a_guess != after->settings.surface_is_a_guess ||
                   before->overlays.by_id.top != after->overlays.by_id.top ||
                   before->overlays.own_range != after->overlays.own_range ||
                   before->inbox != after->inbox ||
                   before->sky.covers.top != after->sky.covers.top ||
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
    both.piecemeal = edit_flags & ASHLAR_EDIT_PIECEMEAL;
    both.loads_piecemeal = both.piecemeal || world->edits.state.loads_piecemeal;
    both.calm.root = NULL;
    both.changes = out_changes;
    out_changes->cells = ashlari_box_none();
    find_any_change(before, after, out_changes);
    /* Cells that an overlay hides count as changed too, though they outdate nothing. */
    if (before->overlays.by_chunk.top || after->overlays.by_chunk.top)
        (void)ashlari_grid_diff_entries(&before->source, &after->source, on_changed_entry, &both);

    both.kinds = ashlari_kinds_of(&world->derive, after, world->derive.artifacts);

    ASHLARI_EACH_KIND (kind, both.kinds) {
        both.markings[kind] = ashlari_marking_make(world, after, kind, both.piecemeal);
        both.markings[kind].for_tick = edit_flags & ASHLAR_EDIT_TICK;
        both.judges[kind] =
            ashlari_judge_make(&world->derive, before, after, kind, &both.markings[kind].footprint);
    }
    ASHLARI_EACH_KIND (kind, world->derive.spreading) {
        ashlari_spread_begin(&both.spread, !both.loads_piecemeal && !world->edits.state.by_stream);
        both.markings[kind].spread = &both.spread;
    }
    ASHLARI_TRY(
        world->edits.state.by_stream
            ? ashlari_visit_streamed(world, after, &both.kinds, on_changed_entry, on_paged_box,
                                     &both)
            : ashlari_grid_diff_entries(&before->grid, &after->grid, on_changed_entry, &both));
    ASHLARI_TRY(mark_changed_backgrounds(&both));
    ashlar_box shadows = ashlari_box_none();
    if (world->derive.under_sky)
        ASHLARI_TRY(ashlari_mark_sunlight(world, after, edit_flags, &both.spread, &shadows));
    ASHLARI_EACH_KIND (kind, world->derive.spreading)
        ASHLARI_TRY(ashlari_spread_end(&both.markings[kind]));
    ASHLARI_EACH_KIND (kind, both.kinds) {
        if (both.markings[kind].withdrew) ASHLARI_TRY(ashlari_derived_finish(world, after, kind));
    }
    if (before->materials != after->materials) ASHLARI_TRY(mark_redefinitions(&both));
    if (edit_flags & ASHLAR_EDIT_TICK) ashlari_schedule_join_parts(&world->schedule, &shadows);
    return ASHLAR_OK;
}
