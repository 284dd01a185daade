#include "grid/sky/update.h"

#include "base/error.h"
#include "grid/sky/fall.h"
#include "grid/sky/profile.h"

typedef struct update {
    const ashlar_snapshot *before;
    ashlar_snapshot *after;
    int32_t low; /* The heights of the change at hand. */
    int32_t high;
    ashlar_box unloaded; /* The bounds of the stacks that have lost chunks. */
} update;

/* Any status but success ends a walk. */
static ashlar_status stop_at_content(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)user;
    (void)chunks;
    return ashlari_is_content(slot) ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

/* Whether `stop` finds anything in the stacks of `chunks`, at `high` or below. */
static bool finds_any(const ashlar_snapshot *root, const ashlar_box *chunks, int32_t high,
                      ashlari_visitor *stop) {
    const ashlar_box part = ashlari_stacks_between(root, chunks, -ASHLAR_CHUNK_LIMIT, high);
    return !ashlari_box_is_empty(&part) &&
           ashlari_tree_visit(&root->grid.tree, &part, stop, NULL) != ASHLAR_OK;
}

/* Making covers. */

static bool is_defined(const ashlar_snapshot *root, ashlar_material_id id) {
    return ashlari_traits_of(root->materials, id)->definition != NULL;
}

typedef struct material_notes {
    const ashlar_snapshot *root;
    uint64_t *bits;
} material_notes;

/* An ashlari_material_test that none passes, so that it sees them all. */
static bool note_material(const void *user, ashlar_material_id id) {
    const material_notes *notes = user;
    if (id != ASHLAR_AIR)
        *notes->bits |= ashlari_cover_material_bit(id, is_defined(notes->root, id));
    return false;
}

static ashlar_status remember_view(void *user, const ashlar_box *chunks, ashlari_view view) {
    const update *job = user;
    if (view == ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    const int up = ashlari_up_axis(job->before);
    ashlari_cover cover = {chunks->min[up], chunks->max[up], ashlari_all_columns(), 0,
                           ASHLARI_ABSENT};
    view = ashlari_view_cells(view);
    if (view != ASHLARI_AIR_TILE) {
        (void)ashlari_view_any(view, note_material,
                               &(material_notes){job->before, &cover.materials});
        ashlari_mask cells;
        ashlari_fall_through(job->before, view, &cover.open, &cells);
        if (ashlari_fall_depends_on_neighbors(job->before, view)) cover.cells = view;
    }
    return ashlari_covers_add(job->after, chunks->min, &cover);
}

ashlar_status ashlari_sky_remember(const ashlar_snapshot *before, ashlar_snapshot *after,
                                   const ashlar_box *chunks) {
    const int up = ashlari_up_axis(before);
    ashlari_sky_step room;
    const ashlari_sky_profile profile = ashlari_sky_profile_of(before, chunks->min, &room, NULL);
    /* Streaming loads a shaded chunk again if the roof over it is opened. */
    const int32_t floor =
        before->settings.streams ? ashlari_sky_profile_floor(&profile) : ASHLARI_NO_HEIGHT;
    const ashlar_box reached =
        ashlari_stacks_between(before, chunks, ashlari_max(chunks->min[up], floor),
                               ashlari_min(chunks->max[up], ashlari_sky_top(before)));
    if (ashlari_box_is_empty(&reached)) return ASHLAR_OK;
    return ashlari_grid_visit(&before->grid, &reached, remember_view,
                              &(update){.before = before, .after = after});
}

/* Unloads by the host. It alone can bring a chunk back, so a stack keeps its covers for as long as
 * any light near it is derived. */

/* No result reads the sky further than this from content, in chunks. */
enum { SKY_READ_REACH = ASHLAR_MAX_HALO_WIDTH / ASHLAR_CHUNK_SIZE + 1 };

static ashlar_box stacks_near(const ashlar_snapshot *root, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box near = ashlari_box_grow(chunks, SKY_READ_REACH);
    const ashlar_box valid = ashlari_box_intersection(&near, &all);
    return ashlari_stacks_of(root, &valid);
}

static ashlar_status stop_at_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)user;
    (void)chunks;
    return view != ASHLARI_UNKNOWN_TILE ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

/* Whether the sky may be read in the stacks of `chunks`, at `high` or below. In a background it is
 * read for the content beside it. */
static bool may_be_read(const ashlar_snapshot *root, const ashlar_box *chunks, int32_t high) {
    if (finds_any(root, chunks, high, stop_at_content)) return true;
    const ashlar_box part = ashlari_stacks_between(root, chunks, -ASHLAR_CHUNK_LIMIT, high);
    const ashlar_box near = stacks_near(root, chunks);
    return root->grid.backgrounds.count > 0 && !ashlari_box_is_empty(&part) &&
           ashlari_grid_visit(&root->grid, &part, stop_at_known, NULL) != ASHLAR_OK &&
           finds_any(root, &near, ASHLAR_CHUNK_LIMIT - 1, stop_at_content);
}

/* Halves `chunks` until it has found the stacks in which the sky may be read below them. */
static ashlar_status remember_over_readers(const update *job, const ashlar_box *chunks) {
    const int up = ashlari_up_axis(job->after);
    const ashlar_box stacks = ashlari_stacks_of(job->after, chunks);
    if (!may_be_read(job->after, chunks, chunks->min[up] - 1)) return ASHLAR_OK;
    if (ashlari_box_is_single(&stacks))
        return ashlari_sky_remember(job->before, job->after, chunks);
    ashlar_box halves[2];
    ashlari_box_halve(&stacks, halves);
    for (int i = 0; i < 2; i++) {
        const ashlar_box half =
            ashlari_stacks_between(job->after, &halves[i], chunks->min[up], chunks->max[up]);
        ASHLARI_TRY(remember_over_readers(job, &half));
    }
    return ASHLAR_OK;
}

static ashlar_status remember_if_unloaded(void *user, const ashlar_box *chunks, ashlari_view before,
                                          ashlari_view after) {
    (void)before;
    update *job = user;
    if (after != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    const ashlar_box stacks = ashlari_stacks_of(job->after, chunks);
    job->unloaded = ashlari_box_union(&job->unloaded, &stacks);
    return ashlari_box_volume(&stacks) > ASHLAR_MAX_EDIT_CHUNKS
               ? ASHLAR_OK
               : remember_over_readers(job, chunks);
}

static ashlar_status uncover_unless_read(void *root, const ashlar_box *stack, ashlari_slot covers) {
    return covers == ASHLARI_ABSENT || may_be_read(root, stack, ashlari_sky_top(root))
               ? ASHLAR_OK
               : ashlari_covers_set(root, stack, (ashlari_covers){NULL, 0});
}

static ashlar_status remember_unloads(const ashlar_snapshot *before, ashlar_snapshot *after) {
    update job = {.before = before, .after = after, .unloaded = ashlari_box_none()};
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->grid, &after->grid, remember_if_unloaded, &job));
    if (ashlari_box_is_empty(&job.unloaded)) return ASHLAR_OK;
    const ashlar_box stacks =
        after->grid.backgrounds.count > 0 ? stacks_near(after, &job.unloaded) : job.unloaded;
    ashlari_tree covers = ashlari_tree_copy(&after->sky.covers);
    const ashlar_status status = ashlari_tree_visit(&covers, &stacks, uncover_unless_read, after);
    ashlari_tree_clear(&covers);
    return status;
}

/* Dropping covers. */

static ashlar_status uncover_if_known(void *root, const ashlar_box *chunks, ashlari_view view) {
    return view == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK : ashlari_covers_remove(root, chunks);
}

static ashlar_status uncover_if_loaded(void *root, const ashlar_box *chunks, ashlari_view before,
                                       ashlari_view after) {
    return before == ASHLARI_UNKNOWN_TILE ? uncover_if_known(root, chunks, after) : ASHLAR_OK;
}

/* A host's run of air may pass through chunks that are known. */
static ashlar_status check_new_covers(void *user, const ashlar_box *stack, ashlari_slot before,
                                      ashlari_slot after) {
    (void)before;
    ashlar_snapshot *root = user;
    const ashlari_cover_leaf *leaf = ashlari_branch_of(after);
    for (size_t i = 0; leaf && i < leaf->count; i++) {
        const ashlar_box chunks =
            ashlari_stacks_between(root, stack, leaf->items[i].low, leaf->items[i].high);
        ASHLARI_TRY(ashlari_grid_visit(&root->grid, &chunks, uncover_if_known, root));
    }
    return ASHLAR_OK;
}

static ashlar_status uncover(void *root, const ashlar_box *chunks, ashlari_slot before,
                             ashlari_slot after) {
    (void)before;
    (void)after;
    return ashlari_covers_remove(root, chunks);
}

static bool replaces_cells(ashlari_slot slot) {
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    return list && list->sorts & ASHLARI_CELL_OVERLAYS;
}

static ashlar_status uncover_if_replaced(void *root, const ashlar_box *chunks, ashlari_slot before,
                                         ashlari_slot after) {
    return replaces_cells(before) || replaces_cells(after) ? ashlari_covers_remove(root, chunks)
                                                           : ASHLAR_OK;
}

static ashlar_status uncover_unless_loaded(void *root, const ashlar_box *chunks,
                                           ashlari_slot slot) {
    return ashlari_is_content(slot) ? ASHLAR_OK : ashlari_covers_remove(root, chunks);
}

/* A save has turned out to hold chunks that were not loaded, so a run of air may be wrong. */
static ashlar_status uncover_if_discovered(void *user, const ashlar_box *chunks,
                                           ashlari_slot before, ashlari_slot after) {
    (void)before;
    const update *job = user;
    if (after != ASHLARI_MEMBER) return ASHLAR_OK;
    return ashlari_tree_visit(&job->before->source.tree, chunks, uncover_unless_loaded, job->after);
}

static ashlar_status drop_outdated_covers(update *job) {
    const ashlar_snapshot *before = job->before;
    ashlar_snapshot *after = job->after;
    const uint64_t redefined = ashlari_sky_redefined_materials(before, after);
    if (redefined) ASHLARI_TRY(ashlari_covers_remove_materials(after, redefined));
    if (after->settings.streams)
        ASHLARI_TRY(ashlari_chunk_set_diff(&before->source.evicted, &after->source.evicted,
                                           uncover_if_discovered, job));
    ASHLARI_TRY(ashlari_tree_diff(&before->overlays.by_chunk, &after->overlays.by_chunk,
                                  uncover_if_replaced, after));
    ashlari_tree covers = ashlari_tree_copy(&after->sky.covers);
    const ashlar_status status =
        ashlari_tree_diff(&before->sky.covers, &covers, check_new_covers, after);
    ashlari_tree_clear(&covers);
    ASHLARI_TRY(status);
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->grid, &after->grid, uncover_if_loaded, after));
    return ashlari_grid_diff_backgrounds(&before->grid, &after->grid, uncover_if_loaded, after);
}

/* `source` is the root that the covers of `after` were copied from. */
static ashlar_status update_covers(const ashlar_snapshot *before, const ashlar_snapshot *source,
                                   ashlar_snapshot *after, bool remembers_unloads) {
    if (remembers_unloads) ASHLARI_TRY(remember_unloads(source, after));
    if (!after->sky.covers.top || after->sky.is_replica) return ASHLAR_OK;
    /* A restore deletes what was loaded since its snapshot, whose covers stand for just that. */
    if (source == before)
        ASHLARI_TRY(ashlari_tree_diff(&before->deleted, &after->deleted, uncover, after));
    return drop_outdated_covers(&(update){.before = source, .after = after});
}

/* Updating profiles. */

static ashlar_status update_if_stored(void *user, const ashlar_box *stack, ashlari_slot profile) {
    const update *job = user;
    if (profile == ASHLARI_ABSENT ||
        ashlari_tree_get(&job->after->sky.profiles, stack->min) == ASHLARI_ABSENT)
        return ASHLAR_OK;
    return ashlari_sky_profile_update(job->after, stack->min, job->low, job->high);
}

/* For a stack that has lost a cover, or a chunk that was not a tile. */
static ashlar_status update_or_drop(const update *job, const ashlar_box *stack) {
    ashlar_snapshot *root = job->after;
    if (ashlari_covers_of(root, stack->min).count > 0 ||
        finds_any(root, stack, ashlari_sky_top(root), ashlari_stop_at_mixed))
        return ashlari_sky_profile_update(root, stack->min, job->low, job->high);
    return ashlari_tree_set(&root->sky.profiles, root->object.heap, stack->min, ASHLARI_ABSENT);
}

static ashlar_status on_changed_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                       ashlari_view after) {
    update *job = user;
    const int up = ashlari_up_axis(job->after);
    const ashlar_box stacks = ashlari_stacks_of(job->after, chunks);
    job->low = chunks->min[up];
    job->high = chunks->max[up];
    if (job->low > ashlari_sky_top(job->after) ||
        ashlari_view_cells(before) == ashlari_view_cells(after))
        return ASHLAR_OK;
    if (ashlari_is_mixed(after))
        return ashlari_sky_profile_update(job->after, stacks.min, job->low, job->high);
    if (ashlari_is_mixed(before)) return update_or_drop(job, &stacks);
    const ashlari_tree *stored = &job->before->sky.profiles;
    return ashlari_box_is_single(&stacks)
               ? update_if_stored(job, &stacks, ashlari_tree_get(stored, stacks.min))
               : ashlari_tree_visit(stored, &stacks, update_if_stored, job);
}

/* Widens the job's heights to the covers of `own` that `other` does not have. */
static void add_changed_covers(update *job, ashlari_covers own, ashlari_covers other) {
    for (size_t i = 0; i < own.count; i++) {
        const ashlari_cover *like = ashlari_covers_find(other, own.items[i].low);
        if (like && ashlari_cover_equals(like, &own.items[i])) continue;
        job->low = ashlari_min(job->low, own.items[i].low);
        job->high = ashlari_max(job->high, own.items[i].high);
    }
}

static ashlar_status on_changed_covers(void *user, const ashlar_box *stack, ashlari_slot before,
                                       ashlari_slot after) {
    (void)before;
    (void)after;
    update *job = user;
    const ashlari_covers sides[2] = {ashlari_covers_of(job->before, stack->min),
                                     ashlari_covers_of(job->after, stack->min)};
    job->low = INT32_MAX;
    job->high = INT32_MIN;
    for (int i = 0; i < 2; i++) add_changed_covers(job, sides[i], sides[!i]);
    return job->low <= job->high ? update_or_drop(job, stack) : ASHLAR_OK;
}

uint64_t ashlari_sky_redefined_materials(const ashlar_snapshot *before,
                                         const ashlar_snapshot *after) {
    const ashlari_material_table *const tables[2] = {before->materials, after->materials};
    if (tables[0] == tables[1]) return 0;
    uint64_t bits = 0;
    for (uint32_t id = 1; id < tables[0]->count || id < tables[1]->count; id++) {
        const ashlar_material_id material = (ashlar_material_id)id;
        if (id > ASHLAR_LAST_MATERIAL || !ashlari_is_redefined(tables, material)) continue;
        /* A cover may be from before the material was defined, but none outlasts its definition. */
        if (!is_defined(after, material) || !ashlari_fall_is_alike(before, after, material))
            bits |= ashlari_cover_material_bit(material, false) |
                    ashlari_cover_material_bit(material, is_defined(before, material));
    }
    return bits;
}

ashlar_status ashlari_sky_update(const ashlar_snapshot *before, ashlar_snapshot *after,
                                 const ashlar_snapshot *restored, bool remembers_unloads) {
    ASHLARI_ASSERT(after->settings.has_light);
    ASHLARI_TRY(update_covers(before, restored ? restored : before, after, remembers_unloads));
    update job = {.before = before, .after = after};
    if (ashlari_sky_redefined_materials(before, after) ||
        !ashlari_backgrounds_equal(&before->grid.backgrounds, &after->grid.backgrounds)) {
        const ashlar_box all = ashlari_all_chunks();
        job.low = -ASHLAR_CHUNK_LIMIT;
        job.high = ASHLAR_CHUNK_LIMIT - 1;
        ASHLARI_TRY(ashlari_tree_visit(&before->sky.profiles, &all, update_if_stored, &job));
    }
    ASHLARI_TRY(
        ashlari_tree_diff(&before->sky.covers, &after->sky.covers, on_changed_covers, &job));
    ASHLARI_TRY(ashlari_grid_diff_entries(&before->grid, &after->grid, on_changed_chunks, &job));
    ASHLARI_TRY(ashlari_tree_trim(&after->sky.covers, after->object.heap));
    return ashlari_tree_trim(&after->sky.profiles, after->object.heap);
}
