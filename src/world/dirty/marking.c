#include "world/dirty/marking.h"

#include "base/error.h"
#include "grid/snapshot/safety.h"
#include "world/derive/wide.h"
#include "world/dirty/spread.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"

ashlari_marking ashlari_marking_make(ashlar_world *world, ashlar_snapshot *after, uint32_t kind,
                                     bool piecemeal) {
    /* Each chunk can be met from itself and six neighbours, and in three ways: by its result, by
     * its safety overlay, and by its cells. */
    return (ashlari_marking){.world = world,
                             .after = after,
                             .kind = kind,
                             .descriptor = ashlari_descriptor_of(&world->derive, kind),
                             .footprint = ashlari_kind_footprint(&world->derive, after, kind),
                             .piecemeal = piecemeal,
                             .parts = ASHLARI_ALL_OUTDATED,
                             .marks_left = 7.0 * 3 * ASHLAR_MAX_EDIT_CHUNKS};
}

static uint32_t instance_of(const ashlari_marking *marks) {
    return marks->kind - marks->descriptor->first_kind;
}

static bool is_drawn(const ashlari_marking *marks) {
    return marks->descriptor->flags & ASHLARI_IS_DRAWN;
}

static ashlari_layout layout_of(const ashlari_marking *marks) {
    return ashlari_layout_of(&marks->world->derive, marks->kind);
}

static uint32_t lane_of(const ashlari_marking *marks) {
    return ashlari_lane_of(&marks->world->schedule, marks->kind);
}

static const ashlari_task *task_at(const ashlari_marking *marks, const int32_t chunk[3]) {
    return ashlari_task_find(&marks->world->schedule, lane_of(marks), chunk);
}

static bool may_yield(const ashlari_marking *marks, ashlari_view view) {
    return ashlari_kind_may_yield(&marks->world->derive, marks->kind, view);
}

static bool sees_content(const ashlari_marking *marks, const ashlari_grid *grid,
                         const int32_t chunk[3]) {
    return ashlari_kind_sees_content(&marks->world->derive, grid, marks->kind, chunk);
}

static ashlar_status add_safety(const ashlari_marking *marks, const int32_t chunk[3]) {
    if (marks->descriptor->safety == ASHLARI_SAFETY_NONE) return ASHLAR_OK;
    const bool own_only = marks->descriptor->safety == ASHLARI_SAFETY_OWN_CHUNK;
    const bool own = ashlari_box_contains(&marks->changed, chunk);
    const bool buried = own_only && ashlari_may_be_buried(marks->world->root, marks->kind, chunk);
    if (own_only && !own && !buried && layout_of(marks).extent == 0) return ASHLAR_OK;
    ashlar_snapshot *root = marks->after;
    ashlari_tree *overlays = &root->derived[marks->kind].safety;
    if (!marks->mask || buried)
        return ashlari_tree_set(overlays, root->object.heap, chunk, ashlari_tile(root->version));
    const ashlar_box cells = ashlari_mask_cells(marks->mask, marks->changed.min);
    return ashlari_safety_add(overlays, root->object.heap, chunk, &cells, own ? marks->mask : NULL,
                              root->version);
}

static ashlar_status flag_outdated(const ashlari_marking *marks, const int32_t chunk[3]) {
    ashlari_derived *derived = &marks->after->derived[marks->kind];
    if (ashlari_tree_get(&derived->results, chunk) == ASHLARI_ABSENT) return ASHLAR_OK;
    const ashlari_slot old = ashlari_tree_get(&derived->safety, chunk);
    const ashlari_slot flag = old | ashlari_tile(marks->parts);
    return flag == old ? ASHLAR_OK
                       : ashlari_tree_set(&derived->safety, marks->after->object.heap, chunk, flag);
}

static bool has_or_awaits_result(const ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlari_derived *derived = &marks->world->root->derived[marks->kind];
    const ashlari_task *task = task_at(marks, chunk);
    return (task && task->members) ||
           ashlari_tree_get(&derived->results, chunk) != ASHLARI_ABSENT ||
           ashlari_tree_get(&derived->safety, chunk) != ASHLARI_ABSENT;
}

/* A drawn result goes as soon as any chunk that it reads is unloaded. If it stayed, it might end up
 * beside the result of that chunk's next load, which need not fit it. */
static ashlar_status withdraw(ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlari_task *task = task_at(marks, chunk);
    marks->withdrew = true;
    ASHLARI_TRY(ashlari_derived_withdraw(marks->after, marks->kind, chunk));
    if (!task || !task->members) return ASHLAR_OK;
    return ashlari_schedule_mark(&marks->world->schedule, chunk, marks->kind, ASHLARI_FOR_UNLOAD);
}

/* The cells of a kind's results that can see a change to `cells`, if it reads `reach` around each.
 */
static ashlar_box cells_reading(const ashlar_box *cells, const ashlar_box *reach) {
    ashlar_box readers = *cells;
    for (int axis = 0; axis < 3; axis++) {
        readers.min[axis] -= reach->max[axis];
        readers.max[axis] -= reach->min[axis];
    }
    return readers;
}

/* Spreads a mark to the results that read the one at `chunk`. They are a bounded number for each
 * mark, so they do not count toward the limit of an edit. */
static ashlar_status mark_dependents(const ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlari_derive_options *derive = &marks->world->derive;
    ashlar_box outdated = ashlari_cells_of_chunk(chunk);
    if (marks->is_local && marks->descriptor->flags & ASHLARI_IS_PER_CELL)
        outdated = ashlari_box_intersection(&outdated, &marks->affected);
    if (ashlari_box_is_empty(&outdated)) return ASHLAR_OK;
    const ashlari_kinds readers = ashlari_kind_readers(derive, marks->after, marks->kind);
    ASHLARI_EACH_KIND (kind, readers & ~marks->marked_too) {
        ASHLARI_ASSERT(!marks->unloads);
        const ashlar_box reach = ashlari_kind_reach(derive, kind, marks->kind);
        ashlari_marking reader =
            ashlari_marking_make(marks->world, marks->after, kind, marks->piecemeal);
        reader.for_tick = marks->for_tick;
        reader.for_lod = marks->for_lod;
        reader.changed = marks->changed;
        reader.mask = marks->mask;
        reader.is_local = marks->is_local;
        /* The parts of a tick are published separately, and a wide reader may be in another. */
        reader.is_optional = marks->is_local && marks->descriptor->compare && !marks->piecemeal &&
                             !(marks->for_tick && layout_of(&reader).extent > 0);
        reader.affected = cells_reading(&outdated, &reach);
        const ashlar_box chunks = ashlari_chunks_of(&reader.affected);
        ASHLARI_TRY(ashlari_mark_box(&reader, &chunks));
    }
    return ASHLAR_OK;
}

/* An edit marks a drawn kind even where it is not wanted. Should it become wanted, its result must
 * not be published before those of its neighbours. */
static ashlar_status mark(ashlari_marking *marks, const int32_t chunk[3]) {
    if (marks->unloads && is_drawn(marks)) return withdraw(marks, chunk);
    if (marks->descriptor->is_barren &&
        marks->descriptor->is_barren(marks->after, instance_of(marks), chunk) &&
        !has_or_awaits_result(marks, chunk))
        return ASHLAR_OK;
    const ashlari_kinds kinds = 1U << marks->kind;
    if (marks->world->derive.depended_on & kinds) ASHLARI_TRY(mark_dependents(marks, chunk));
    const bool wanted = ashlari_wanted_kinds(marks->world, chunk) & kinds;
    uint8_t causes = marks->for_lod    ? ASHLARI_FOR_LOD
                     : marks->for_tick ? ASHLARI_FOR_TICK
                                       : ASHLARI_FOR_EDIT;
    if (marks->piecemeal || (!wanted && !is_drawn(marks))) {
        if (!wanted && !has_or_awaits_result(marks, chunk)) return ASHLAR_OK;
        causes = wanted && !marks->unloads ? ASHLARI_FOR_STREAM : 0;
    }
    if (wanted) ASHLARI_TRY(add_safety(marks, chunk));
    if (marks->descriptor->flags & ASHLARI_SPREADS) ASHLARI_TRY(flag_outdated(marks, chunk));
    /* A background may read others far from content, which have no results to compare. */
    if (marks->is_optional && wanted && sees_content(marks, &marks->after->grid, chunk))
        causes |= ASHLARI_IF_READ_CHANGES;
    return ashlari_schedule_mark(&marks->world->schedule, chunk, marks->kind, causes);
}

static ashlar_status mark_each(ashlari_marking *marks, const ashlar_box *chunks) {
    marks->marks_left -= ashlari_box_volume(chunks);
    if (marks->marks_left < 0) return ASHLAR_ERROR_LIMIT;
    ASHLARI_EACH_IN_BOX (chunk, chunks) ASHLARI_TRY(mark(marks, chunk));
    return ASHLAR_OK;
}

static ashlar_status mark_if_present(void *marks, const ashlar_box *chunks, ashlari_slot slot) {
    return slot != ASHLARI_ABSENT ? mark_each(marks, chunks) : ASHLAR_OK;
}

static ashlar_status mark_if_yielding(void *user, const ashlar_box *chunks, ashlari_view view) {
    ashlari_marking *marks = user;
    return may_yield(marks, view) ? mark_each(marks, chunks) : ASHLAR_OK;
}

typedef struct wide_search {
    ashlari_marking *marks;
    const ashlar_box *firsts;
} wide_search;

/* Marks the wide results that begin among `firsts` and are made of any of `chunks`. */
static ashlar_status mark_wide_if_yielding(void *user, const ashlar_box *chunks,
                                           ashlari_view view) {
    const wide_search *search = user;
    if (!may_yield(search->marks, view)) return ASHLAR_OK;
    const ashlari_layout layout = layout_of(search->marks);
    ashlar_box firsts = *chunks;
    for (int axis = 0; axis < 3; axis++) firsts.min[axis] -= layout.extent;
    firsts = ashlari_box_intersection(&firsts, search->firsts);
    const ashlar_box spans = ashlari_layout_spans_in(layout, &firsts);
    if (ashlari_box_is_empty(&spans)) return ASHLAR_OK;
    /* Each span is met from up to eight times as many chunks as a narrow result is. */
    search->marks->marks_left -= ashlari_box_volume(&spans) / 8;
    if (search->marks->marks_left < 0 || ashlari_box_volume(&spans) > ASHLAR_MAX_EDIT_CHUNKS)
        return ASHLAR_ERROR_LIMIT;
    const int32_t width = 1 << layout.span_shift;
    ASHLARI_EACH_IN_BOX (at, &spans)
        ASHLARI_TRY(
            mark(search->marks, (const int32_t[3]){at[0] * width, at[1] * width, at[2] * width}));
    return ASHLAR_OK;
}

static ashlar_status mark_yielding(ashlari_marking *marks, const ashlari_grid *grid,
                                   const ashlar_box *chunks) {
    const int32_t extent = layout_of(marks).extent;
    if (extent == 0) return ashlari_grid_visit(grid, chunks, mark_if_yielding, marks);
    ashlar_box made_of = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        made_of.max[axis] = ashlari_min(made_of.max[axis] + extent, ASHLAR_CHUNK_LIMIT - 1);
    }
    return ashlari_grid_visit(grid, &made_of, mark_wide_if_yielding, &(wide_search){marks, chunks});
}

/* The other chunks of a span may have tasks too, but those are for other kinds. */
static ashlar_status mark_if_under_way(void *user, void *record) {
    ashlari_marking *marks = user;
    const ashlari_task *task = record;
    if (!ashlari_layout_begins_at(layout_of(marks), task->entry.chunk)) return ASHLAR_OK;
    return task->members ? mark(marks, task->entry.chunk) : ASHLAR_OK;
}

ashlar_status ashlari_mark_box(ashlari_marking *marks, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box valid = ashlari_box_intersection(chunks, &all);
    if (ashlari_box_is_empty(&valid)) return ASHLAR_OK;
    /* What is not wanted has no result, and is marked when it becomes wanted. */
    if (marks->piecemeal && ashlari_box_is_single(&valid) &&
        !(ashlari_wanted_kinds(marks->world, valid.min) >> marks->kind & 1))
        return ASHLAR_OK;
    const ashlari_grid *grid = &marks->after->grid;
    /* A buried chunk has no result, but needs a safety overlay once a neighbour is unknown. */
    if (marks->unloads && marks->descriptor->safety == ASHLARI_SAFETY_OWN_CHUNK)
        ASHLARI_TRY(ashlari_tree_visit(&grid->tree, &valid, mark_if_yielding, marks));
    /* A chunk that an edit empties joins its neighbours' batch, even if its own result was never
     * built: until they are rebuilt, they count on it to be solid. */
    const bool joins = is_drawn(marks) && !marks->piecemeal && !marks->unloads;
    const ashlari_grid *before = &marks->world->root->grid;
    if (layout_of(marks).extent > 0) {
        const ashlar_box spans = ashlari_layout_spans_in(layout_of(marks), &valid);
        if (ashlari_box_is_empty(&spans)) return ASHLAR_OK;
    } else if (ashlari_box_is_single(&valid)) {
        const bool yields =
            !marks->unloads && (may_yield(marks, ashlari_grid_view(grid, valid.min)) ||
                                (joins && may_yield(marks, ashlari_grid_view(before, valid.min))));
        return yields || has_or_awaits_result(marks, valid.min) ? mark_each(marks, &valid)
                                                                : ASHLAR_OK;
    }
    const ashlari_derived *derived = &marks->world->root->derived[marks->kind];
    ASHLARI_TRY(ashlari_tree_visit(&derived->results, &valid, mark_if_present, marks));
    ASHLARI_TRY(ashlari_tree_visit(&derived->safety, &valid, mark_if_present, marks));
    if (marks->world->schedule.batch_count > 0) {
        ASHLARI_TRY(ashlari_table_visit(&marks->world->schedule.lanes[lane_of(marks)].tasks, &valid,
                                        mark_if_under_way, marks));
    }
    if (joins) ASHLARI_TRY(mark_yielding(marks, before, &valid));
    return marks->unloads ? ASHLAR_OK : mark_yielding(marks, grid, &valid);
}

ashlar_status ashlari_mark_around(ashlari_marking *marks, const ashlar_box *chunks, bool of_cubes,
                                  ashlari_effect effect) {
    marks->changed = *chunks;
    marks->mask = NULL;
    marks->is_local = false;
    if (marks->spread) {
        bool is_done;
        ASHLARI_TRY(ashlari_spread_from_chunks(marks, chunks, &is_done));
        if (is_done) return ASHLAR_OK;
    }
    const ashlar_footprint footprint =
        marks->world->derive.dependent >> marks->kind & 1
            ? ashlari_kind_total_footprint(&marks->world->derive, marks->after, marks->kind)
            : marks->footprint;
    const ashlar_box offsets = ashlari_footprint_offsets(&footprint);
    /* A chunk that reads nothing but uniform cubes, before and after, has no surface either time.
     */
    const bool skips_inside = of_cubes && marks->descriptor->flags & ASHLARI_IS_SURFACE;
    ashlar_box inside = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        inside.min[axis] -= offsets.min[axis];
        inside.max[axis] -= offsets.max[axis];
    }
    ashlar_box rim[6] = {*chunks};
    const uint32_t count = skips_inside ? ashlari_box_subtract(chunks, &inside, rim) : 1;
    for (uint32_t i = 0; i < count; i++) ASHLARI_TRY(ashlari_mark_box(marks, &rim[i]));
    if (effect == ASHLARI_OWN_CHUNK) return ASHLAR_OK;

    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        if (!(side[0] | side[1] | side[2]) || !ashlari_footprint_reads(&footprint, side)) continue;
        ashlar_box readers = *chunks;
        for (int axis = 0; axis < 3; axis++) {
            if (side[axis] == 0) continue;
            readers.min[axis] =
                side[axis] < 0 ? chunks->min[axis] - offsets.max[axis] : chunks->max[axis] + 1;
            readers.max[axis] =
                side[axis] < 0 ? chunks->min[axis] - 1 : chunks->max[axis] - offsets.min[axis];
        }
        ASHLARI_TRY(ashlari_mark_box(marks, &readers));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_mark_paged(ashlari_marking *marks, const ashlar_box *chunks) {
    const ashlar_footprint footprint =
        ashlari_kind_total_footprint(&marks->world->derive, marks->after, marks->kind);
    ASHLARI_ASSERT(marks->piecemeal && footprint.neighbors == 26);
    marks->changed = *chunks;
    marks->mask = NULL;
    marks->is_local = false;
    const ashlar_box offsets = ashlari_footprint_offsets(&footprint);
    const ashlar_box readers = cells_reading(chunks, &offsets);
    if (marks->unloads || layout_of(marks).extent > 0) return ashlari_mark_box(marks, &readers);
    /* One at a time, since many are not wanted, and a single chunk is asked that first. */
    ASHLARI_EACH_IN_BOX (chunk, &readers) {
        const ashlar_box one = ashlari_box_at(chunk);
        ASHLARI_TRY(ashlari_mark_box(marks, &one));
    }
    return ASHLAR_OK;
}

/* Marks a chunk that has begun or ceased to need a result, whatever its cells are. */
static ashlar_status mark_for_need(void *user, const int32_t chunk[3]) {
    ashlari_marking *marks = user;
    const ashlari_task *task = task_at(marks, chunk);
    const ashlari_tree *results = &marks->after->derived[marks->kind].results;
    /* A result that stays until its rebuild keeps the narrower safety overlay that it has got. */
    if (task && task->fresh >> marks->kind & 1 && !task->members &&
        ashlari_tree_get(results, chunk) != ASHLARI_ABSENT)
        return ASHLAR_OK;
    const ashlar_box own = ashlari_box_at(chunk);
    return ashlari_mark_box(marks, &own);
}

/* Marks those readers of `chunk` that have come near content, or are near none any more. */
static ashlar_status mark_changed_nearness(ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlari_derive_options *derive = &marks->world->derive;
    const ashlar_footprint *footprint = &marks->footprint;
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] - offset[0], chunk[1] - offset[1], chunk[2] - offset[2]};
        if (!ashlari_is_chunk(at) || ashlari_kind_is_near_content(derive, &marks->world->root->grid,
                                                                  marks->kind, footprint, at) ==
                                         ashlari_kind_is_near_content(derive, &marks->after->grid,
                                                                      marks->kind, footprint, at))
            continue;
        marks->changed = ashlari_box_at(at);
        ASHLARI_TRY(ashlari_mark_box(marks, &marks->changed));
    }
    return ASHLAR_OK;
}

/* A background is derived only near content. So when a chunk gains its first content or loses its
 * last, that matters to its neighbours even if they cannot see the changed cells. */
static ashlar_status mark_backgrounds_beside(ashlari_marking *marks, const int32_t chunk[3],
                                             bool has_effect) {
    const ashlari_grid *grid = &marks->after->grid;
    if (sees_content(marks, &marks->world->root->grid, chunk) == sees_content(marks, grid, chunk))
        return ASHLAR_OK;
    if (!has_effect) return mark_changed_nearness(marks, chunk);
    if (!ashlari_kind_needs_content_at_face(&marks->world->derive, marks->kind)) {
        const ashlar_box own = ashlari_box_at(chunk);
        return ashlari_mark_around(marks, &own, true, ASHLARI_ALL_READERS);
    }
    for (int face = -1; face < 6; face++) {
        marks->changed = ashlari_box_at(chunk);
        if (face >= 0)
            marks->changed.max[face / 2] = marks->changed.min[face / 2] += face & 1 ? 1 : -1;
        if (face < 0 || !sees_content(marks, grid, marks->changed.min))
            ASHLARI_TRY(ashlari_mark_box(marks, &marks->changed));
    }
    return ASHLAR_OK;
}

/* The cells whose values can see a change within `bounds` of `chunk`, for a per-cell kind. */
static ashlar_box affected_cells(const ashlari_marking *marks, const int32_t chunk[3],
                                 ashlar_box bounds) {
    ashlar_box reach;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] += chunk[axis] * ASHLAR_CHUNK_SIZE;
        bounds.max[axis] += chunk[axis] * ASHLAR_CHUNK_SIZE;
        reach.min[axis] = -(int32_t)marks->footprint.below[axis];
        reach.max[axis] = (int32_t)marks->footprint.above[axis];
    }
    return cells_reading(&bounds, &reach);
}

/* The offsets to a chunk from those whose footprints hold any of its cells within `bounds`. */
static ashlar_box offsets_reading(const ashlar_footprint *footprint, const ashlar_box *bounds) {
    ashlar_box offsets;
    for (int axis = 0; axis < 3; axis++) {
        offsets.min[axis] = -((bounds->max[axis] + (int32_t)footprint->below[axis]) >> 4);
        offsets.max[axis] = (15 - bounds->min[axis] + (int32_t)footprint->above[axis]) >> 4;
    }
    return offsets;
}

/* For an impact with an effect on the result of its own chunk at least. */
static ashlar_status mark_impact(ashlari_marking *marks, const int32_t chunk[3],
                                 const ashlari_impact *impact) {
    const ashlari_descriptor *descriptor = marks->descriptor;
    if (descriptor->flags & ASHLARI_IS_PER_CELL)
        marks->affected = affected_cells(marks, chunk, impact->bounds);
    const ashlar_footprint footprint =
        descriptor->footprint_into
            ? descriptor->footprint_into(&marks->world->derive, marks->world->root, marks->after,
                                         instance_of(marks), chunk)
            : marks->footprint;
    const ashlar_box offsets = offsets_reading(&footprint, &impact->bounds);
    if (ashlari_box_is_single(&offsets)) return ashlari_mark_box(marks, &marks->changed);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        if (!ashlari_footprint_reads(&marks->footprint, offset)) continue;
        if (offset[0] | offset[1] | offset[2]) {
            const ashlar_box part = ashlari_footprint_part(&footprint, offset);
            const ashlar_box read = ashlari_box_intersection(&part, &impact->bounds);
            if (!ashlari_impact_reaches(impact, &read, ASHLARI_ALL_READERS)) continue;
        }
        const int32_t at[3] = {chunk[0] - offset[0], chunk[1] - offset[1], chunk[2] - offset[2]};
        const ashlar_box reader = ashlari_box_at(at);
        ASHLARI_TRY(ashlari_mark_box(marks, &reader));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_mark_readers(ashlari_marking *marks, const ashlari_judge *judge,
                                   const int32_t chunk[3], const ashlari_changes *changes) {
    const ashlari_descriptor *descriptor = marks->descriptor;
    ASHLARI_ASSERT(!marks->unloads && !marks->marked_too && !marks->mask);
    /* A safety overlay records the very cells, and so may those of the kinds that read this one. */
    const bool exact =
        descriptor->safety != ASHLARI_SAFETY_NONE ||
        (marks->world->derive.depended_on | marks->world->derive.spreading) >> marks->kind & 1;
    if (marks->spread && ashlari_spread_covers(marks, chunk)) return ASHLAR_OK;
    /* For a chunk that is filled, it is enough to know that some cell has an effect. */
    const bool is_filled = marks->spread && ashlari_is_tile(changes->views[0]) &&
                           changes->any_cell &&
                           ashlari_box_volume(&changes->cell_bounds) >= ASHLARI_MANY_CELLS;
    ashlari_impact impact;
    ashlari_impact_find(judge, changes, exact && !is_filled, &impact);
    if (marks->spread) return ashlari_spread_impact(marks, chunk, &impact);
    const bool has_effect = ashlari_impact_reaches(&impact, &impact.bounds, ASHLARI_OWN_CHUNK);
    ASHLARI_TRY(mark_backgrounds_beside(marks, chunk, has_effect));
    marks->changed = ashlari_box_at(chunk);
    marks->mask = impact.mask;
    marks->is_local = true;
    const ashlar_status status = has_effect ? mark_impact(marks, chunk, &impact) : ASHLAR_OK;
    marks->mask = NULL;
    marks->is_local = false;
    if (status != ASHLAR_OK || !descriptor->visit_changed_needs) return status;
    return descriptor->visit_changed_needs(&marks->world->derive, marks->world->root, marks->after,
                                           instance_of(marks), chunk, mark_for_need, marks);
}
