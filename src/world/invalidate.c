#include "world/invalidate.h"

#include "base/error.h"
#include "mesh/mesh.h"
#include "world/world.h"

typedef struct marker {
    const ashlar_snapshot *before;
    ashlar_snapshot *after;
    ashlar_footprint footprint;
    bool only_withdraws; /* The change at hand leaves its readers incomplete. */
    double marks_left;
    ashlari_invalidation *changes;
} marker;

static ashlar_status mark(marker *marks, const int32_t chunk[3]) {
    ashlari_tree *dirty = &marks->after->meshes.dirty;
    marks->changes->newly_dirty += ashlari_tree_get(dirty, chunk) == ASHLARI_ABSENT;
    return ashlari_tree_set(dirty, marks->after->object.heap, chunk,
                            ashlari_tile(marks->after->version));
}

static ashlar_status mark_if_solid(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    marker *marks = user;
    if (!ashlari_slot_has_solid(slot)) return ASHLAR_OK;
    marks->marks_left -= ashlari_box_volume(chunks);
    if (marks->marks_left < 0) return ASHLAR_ERROR_LIMIT;
    ASHLARI_EACH_IN_BOX (chunk, chunks) ASHLARI_TRY(mark(marks, chunk));
    return ASHLAR_OK;
}

/* Marks those of `chunks` that have a result, may have one under way, or could get one. */
static ashlar_status mark_box(marker *marks, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box valid = ashlari_box_meet(chunks, &all);
    if (ashlari_box_is_empty(&valid)) return ASHLAR_OK;
    ASHLARI_TRY(ashlari_tree_visit(&marks->before->meshes.results, &valid, mark_if_solid, marks));
    ASHLARI_TRY(ashlari_tree_visit(&marks->before->meshes.dirty, &valid, mark_if_solid, marks));
    if (marks->only_withdraws) return ASHLAR_OK;
    return ashlari_grid_visit(&marks->after->grid, &valid, mark_if_solid, marks);
}

/* Marks the readers of a box in which every cell changed. A chunk that reads nothing but a box
 * that is uniform, before and after, has no surface either time, and is left out. */
static ashlar_status mark_around(marker *marks, const ashlar_box *chunks) {
    const ashlar_box offsets = ashlari_footprint_offsets(&marks->footprint);
    ashlar_box inside = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        inside.min[axis] -= offsets.min[axis];
        inside.max[axis] -= offsets.max[axis];
    }
    ashlar_box rim[6];
    const uint32_t count = ashlari_box_subtract(chunks, &inside, rim);
    for (uint32_t i = 0; i < count; i++) ASHLARI_TRY(mark_box(marks, &rim[i]));

    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        if (!(side[0] | side[1] | side[2]) || !ashlari_footprint_reads(&marks->footprint, side))
            continue;
        ashlar_box readers = *chunks;
        for (int axis = 0; axis < 3; axis++) {
            if (side[axis] == 0) continue;
            readers.min[axis] =
                side[axis] < 0 ? chunks->min[axis] - offsets.max[axis] : chunks->max[axis] + 1;
            readers.max[axis] =
                side[axis] < 0 ? chunks->min[axis] - 1 : chunks->max[axis] - offsets.min[axis];
        }
        ASHLARI_TRY(mark_box(marks, &readers));
    }
    return ASHLAR_OK;
}

/* Marks the chunks whose footprint reaches a change within `chunk`. */
static ashlar_status mark_readers(marker *marks, const int32_t chunk[3],
                                  const ashlari_changes *changes) {
    const ashlar_box offsets = ashlari_footprint_offsets(&marks->footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        if (!ashlari_footprint_sees(&marks->footprint, offset, changes)) continue;
        const int32_t at[3] = {chunk[0] - offset[0], chunk[1] - offset[1], chunk[2] - offset[2]};
        const ashlar_box reader = ashlari_box_at(at);
        ASHLARI_TRY(mark_box(marks, &reader));
    }
    return ASHLAR_OK;
}

/* A background is derived only in and beside content, wherever in its chunk that lies. */
static ashlar_status mark_backgrounds_beside(marker *marks, const int32_t chunk[3]) {
    const ashlari_grid *grid = &marks->after->grid;
    if (ashlari_grid_has_content(&marks->before->grid, chunk) ==
        ashlari_grid_has_content(grid, chunk))
        return ASHLAR_OK;
    for (int face = -1; face < 6; face++) {
        ashlar_box beside = ashlari_box_at(chunk);
        if (face >= 0) beside.max[face / 2] = beside.min[face / 2] += face & 1 ? 1 : -1;
        if (face < 0 || !ashlari_grid_has_content(grid, beside.min))
            ASHLARI_TRY(mark_box(marks, &beside));
    }
    return ASHLAR_OK;
}

static ashlar_status note_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                 ashlari_view after) {
    (void)before;
    (void)after;
    ashlari_invalidation *changes = ((marker *)user)->changes;
    const ashlar_box cells = ashlari_cells_of(chunks);
    changes->cells = ashlari_box_join(&changes->cells, &cells);
    return ASHLAR_OK;
}

static void note_mask(ashlari_invalidation *changes, const int32_t chunk[3],
                      const ashlari_mask *mask) {
    ashlar_box cells = ashlari_mask_bounds(mask);
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] += 16 * chunk[axis];
        cells.max[axis] += 16 * chunk[axis];
    }
    changes->cells = ashlari_box_join(&changes->cells, &cells);
}

static ashlar_status on_changed_entry(void *user, const ashlar_box *chunks, ashlari_view before,
                                      ashlari_view after) {
    marker *marks = user;
    marks->only_withdraws = after == ASHLARI_UNKNOWN_TILE;
    const bool tiles = ashlari_is_tile(before) && ashlari_is_tile(after);
    if (tiles || !ashlari_blobs_equal(ashlari_view_extra(before, ASHLARI_GAME_BYTES),
                                      ashlari_view_extra(after, ASHLARI_GAME_BYTES))) {
        (void)note_chunks(marks, chunks, before, after);
    }
    if (tiles) return mark_around(marks, chunks);

    ashlari_changes changes;
    ashlari_changes_find(before, after, &changes);
    if (changes.any_cell) note_mask(marks->changes, chunks->min, &changes.cells);
    for (uint32_t channel = 0; channel < ASHLARI_CHANNEL_COUNT; channel++) {
        if (changes.changed_channels >> channel & 1)
            note_mask(marks->changes, chunks->min, &changes.channels[channel]);
    }
    ASHLARI_TRY(mark_backgrounds_beside(marks, chunks->min));
    return mark_readers(marks, chunks->min, &changes);
}

static ashlar_status mark_entry(void *marks, const ashlar_box *chunks, ashlari_slot slot) {
    return slot == ASHLARI_ABSENT ? ASHLAR_OK : mark_around(marks, chunks);
}

static ashlar_status mark_if_redefined(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    marker *marks = user;
    const ashlari_rules *const rules[2] = {marks->before->rules, marks->after->rules};
    if (slot == ASHLARI_ABSENT || !ashlari_view_any(slot, ashlari_is_redefined, rules))
        return ASHLAR_OK;
    return mark_around(marks, chunks);
}

/* Backgrounds have no end, so only the entries in and beside the one at `index` are marked. */
static ashlar_status mark_changed_background(marker *marks, uint32_t index) {
    const ashlar_snapshot *roots[2] = {marks->before, marks->after};
    const ashlari_rules *const rules[2] = {roots[0]->rules, roots[1]->rules};
    for (int i = 0; i < 2; i++) {
        const ashlari_backgrounds *own = &roots[i]->grid.backgrounds;
        const ashlari_backgrounds *other = &roots[!i]->grid.backgrounds;
        if (index >= own->count) continue;
        const ashlari_background *item = &own->items[index];
        if (index < other->count && memcmp(item, &other->items[index], sizeof *item) == 0 &&
            !ashlari_is_redefined(rules, (ashlar_material_id)item->material)) {
            continue;
        }
        marks->changes->any = true;
        /* An entry decides whether its neighbour is derived, which reads its own neighbours. */
        const ashlar_box near = ashlari_box_grow(&item->chunks, 2);
        for (int k = 0; k < 2; k++)
            ASHLARI_TRY(ashlari_tree_visit(&roots[k]->grid.tree, &near, mark_entry, marks));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_invalidate(const ashlar_world *world, ashlar_snapshot *after,
                                 ashlari_invalidation *out_changes) {
    const ashlar_snapshot *before = world->root;
    *out_changes =
        (ashlari_invalidation){.any = before->rules != after->rules, .cells = ashlari_box_none()};
    /* Each chunk can be met from itself and six neighbours, and in two ways. */
    marker marks = {.before = before,
                    .after = after,
                    .footprint = ashlari_mesh_footprint(&world->mesh_options),
                    .marks_left = 14.0 * ASHLAR_MAX_EDIT_CHUNKS,
                    .changes = out_changes};
    /* An entry that equals its background changes no cell now, but outlasts that background. */
    out_changes->any |= ashlari_grid_update_bounds(&after->grid, &before->grid);
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->grid, &after->grid, on_changed_entry, &marks));
    ASHLARI_TRY(ashlari_grid_diff_backgrounds(&before->grid, &after->grid, note_chunks, &marks));

    marks.only_withdraws = false;
    for (uint32_t i = 0; i < ASHLAR_MAX_BACKGROUNDS; i++)
        ASHLARI_TRY(mark_changed_background(&marks, i));
    if (before->rules == after->rules) return ASHLAR_OK;
    const ashlar_box all = ashlari_all_chunks();
    return ashlari_tree_visit(&after->grid.tree, &all, mark_if_redefined, &marks);
}
