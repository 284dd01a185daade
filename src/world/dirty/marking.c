#include "world/dirty/marking.h"

#include "base/error.h"
#include "grid/snapshot/safety.h"
#include "mesh/build.h"
#include "nav/tile/needless.h"
#include "world/derive/wide.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"

ashlari_marker ashlari_marker_make(ashlar_world *world, ashlar_snapshot *after, uint32_t kind,
                                   bool piecemeal) {
    /* Each chunk can be met from itself and six neighbours, and in three ways. */
    return (ashlari_marker){.world = world,
                            .after = after,
                            .kind = kind,
                            .footprint = ashlari_kind_footprint(&world->derive, after, kind),
                            .piecemeal = piecemeal,
                            .marks_left = 21.0 * ASHLAR_MAX_EDIT_CHUNKS};
}

/* A collider holds the solids of its own chunk alone. */
static ashlar_status add_safety(const ashlari_marker *marks, const int32_t chunk[3]) {
    const bool own = ashlari_box_contains(&marks->changed, chunk);
    const bool bare =
        marks->kind == ASHLARI_COLLIDERS && ashlari_may_be_bare_rock(marks->world->root, chunk);
    if (marks->kind == ASHLARI_MESHES || (marks->kind == ASHLARI_COLLIDERS && !own && !bare))
        return ASHLAR_OK;
    ashlar_snapshot *root = marks->after;
    ashlari_tree *overlays = &root->derived[marks->kind].safety;
    if (!marks->mask || bare)
        return ashlari_tree_set(overlays, root->object.heap, chunk, ashlari_tile(root->version));
    const ashlar_box cells = ashlari_mask_cells(marks->mask, marks->changed.min);
    return ashlari_safety_add(overlays, root->object.heap, chunk, &cells, own ? marks->mask : NULL,
                              root->version);
}

static bool has_or_awaits_result(const ashlari_marker *marks, const int32_t chunk[3]) {
    const ashlari_derived *derived = &marks->world->root->derived[marks->kind];
    const ashlari_task *task = ashlari_table_find(&marks->world->schedule.tasks, chunk);
    return (task && task->members) ||
           ashlari_tree_get(&derived->results, chunk) != ASHLARI_ABSENT ||
           ashlari_tree_get(&derived->safety, chunk) != ASHLARI_ABSENT;
}

/* A mesh goes with the first chunk that it reads. Were it to linger, it might meet the mesh of that
 * chunk's next stay, which need not fit it. */
static ashlar_status withdraw_mesh(ashlari_marker *marks, const int32_t chunk[3]) {
    ashlari_schedule *schedule = &marks->world->schedule;
    const ashlari_task *task = ashlari_table_find(&schedule->tasks, chunk);
    marks->withdrew = true;
    ASHLARI_TRY(ashlari_derived_withdraw(marks->after, ASHLARI_MESHES, chunk));
    if (!task || !task->members) return ASHLAR_OK;
    return ashlari_schedule_mark(schedule, chunk, 1U << ASHLARI_MESHES, ASHLARI_FOR_UNLOAD);
}

/* An edit marks what is not wanted too: should that change, its mesh must not land before those of
 * its neighbours. */
static ashlar_status mark(ashlari_marker *marks, const int32_t chunk[3]) {
    if (marks->only_withdraws && marks->kind == ASHLARI_MESHES) return withdraw_mesh(marks, chunk);
    if (ashlari_kind_is_barren_at(marks->after, marks->kind, chunk) &&
        !has_or_awaits_result(marks, chunk))
        return ASHLAR_OK;
    const ashlari_kinds kinds = 1U << marks->kind;
    const bool wanted = ashlari_wanted_kinds(marks->world, chunk) & kinds;
    uint8_t causes = marks->swaps ? ASHLARI_FOR_SWAP : ASHLARI_FOR_EDIT;
    if (marks->piecemeal || (!wanted && marks->kind != ASHLARI_MESHES)) {
        if (!wanted && !has_or_awaits_result(marks, chunk)) return ASHLAR_OK;
        causes = wanted && !marks->only_withdraws ? ASHLARI_FOR_STREAM : 0;
    }
    if (wanted) ASHLARI_TRY(add_safety(marks, chunk));
    return ashlari_schedule_mark(&marks->world->schedule, chunk, kinds, causes);
}

static ashlar_status mark_each(ashlari_marker *marks, const ashlar_box *chunks) {
    marks->marks_left -= ashlari_box_volume(chunks);
    if (marks->marks_left < 0) return ASHLAR_ERROR_LIMIT;
    ASHLARI_EACH_IN_BOX (chunk, chunks) ASHLARI_TRY(mark(marks, chunk));
    return ASHLAR_OK;
}

static ashlar_status mark_if_present(void *marks, const ashlar_box *chunks, ashlari_slot slot) {
    return slot != ASHLARI_ABSENT ? mark_each(marks, chunks) : ASHLAR_OK;
}

static ashlar_status mark_if_fertile(void *user, const ashlar_box *chunks, ashlari_view view) {
    ashlari_marker *marks = user;
    return ashlari_kind_may_yield(marks->kind, view) ? mark_each(marks, chunks) : ASHLAR_OK;
}

typedef struct wide_search {
    ashlari_marker *marks;
    const ashlar_box *firsts;
} wide_search;

/* Marks the wide meshes that begin among `firsts` and are made of any of `chunks`. */
static ashlar_status mark_wide_if_fertile(void *user, const ashlar_box *chunks, ashlari_view view) {
    const wide_search *search = user;
    if (!ashlari_kind_may_yield(ASHLARI_MESHES, view)) return ASHLAR_OK;
    const ashlar_mesh_options *options = &search->marks->world->derive.mesh;
    ashlar_box firsts = *chunks;
    for (int axis = 0; axis < 3; axis++) firsts.min[axis] -= ashlari_wide_extent(options);
    firsts = ashlari_box_intersection(&firsts, search->firsts);
    const ashlar_box meshes = ashlari_spans_beginning_in(options, &firsts);
    if (ashlari_box_is_empty(&meshes)) return ASHLAR_OK;
    /* A mesh is met from up to eight times as many chunks. */
    search->marks->marks_left -= ashlari_box_volume(&meshes) / 8;
    if (search->marks->marks_left < 0 || ashlari_box_volume(&meshes) > ASHLAR_MAX_EDIT_CHUNKS)
        return ASHLAR_ERROR_LIMIT;
    const int32_t width = 1 << ashlari_span_shift(options);
    ASHLARI_EACH_IN_BOX (at, &meshes)
        ASHLARI_TRY(
            mark(search->marks, (const int32_t[3]){at[0] * width, at[1] * width, at[2] * width}));
    return ASHLAR_OK;
}

static ashlar_status mark_fertile(ashlari_marker *marks, const ashlari_grid *grid,
                                  const ashlar_box *chunks) {
    const ashlari_derive_options *derive = &marks->world->derive;
    if (!ashlari_kind_is_wide(derive, marks->kind))
        return ashlari_grid_visit(grid, chunks, mark_if_fertile, marks);
    ashlar_box made_of = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        made_of.max[axis] = ashlari_min(made_of.max[axis] + ashlari_wide_extent(&derive->mesh),
                                        ASHLAR_CHUNK_LIMIT - 1);
    }
    return ashlari_grid_visit(grid, &made_of, mark_wide_if_fertile, &(wide_search){marks, chunks});
}

/* The other chunks of a wide mesh have tasks too, for other kinds. */
static ashlar_status mark_if_under_way(void *user, void *record) {
    ashlari_marker *marks = user;
    const ashlari_task *task = record;
    if (marks->kind == ASHLARI_MESHES &&
        !ashlari_span_begins_at(&marks->world->derive.mesh, task->entry.chunk))
        return ASHLAR_OK;
    return task->members ? mark(marks, task->entry.chunk) : ASHLAR_OK;
}

ashlar_status ashlari_mark_box(ashlari_marker *marks, const ashlar_box *chunks) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box valid = ashlari_box_intersection(chunks, &all);
    if (ashlari_box_is_empty(&valid)) return ASHLAR_OK;
    const ashlari_grid *grid = &marks->after->grid;
    /* Buried rock has nothing to withdraw, but cannot count on a neighbour that is unknown. */
    if (marks->only_withdraws && marks->kind == ASHLARI_COLLIDERS)
        ASHLARI_TRY(ashlari_tree_visit(&grid->tree, &valid, mark_if_fertile, marks));
    /* A chunk that an edit empties has to wait for its neighbours' meshes, even if its own was
     * never built: until they land, they count on it to be solid. */
    const bool joins = marks->kind == ASHLARI_MESHES && !marks->piecemeal && !marks->only_withdraws;
    const ashlari_grid *before = &marks->world->root->grid;
    if (ashlari_kind_is_wide(&marks->world->derive, marks->kind)) {
        const ashlar_box meshes = ashlari_spans_beginning_in(&marks->world->derive.mesh, &valid);
        if (ashlari_box_is_empty(&meshes)) return ASHLAR_OK;
    } else if (ashlari_box_is_single(&valid)) {
        const bool fertile =
            !marks->only_withdraws &&
            (ashlari_kind_may_yield(marks->kind, ashlari_grid_view(grid, valid.min)) ||
             (joins && ashlari_kind_may_yield(marks->kind, ashlari_grid_view(before, valid.min))));
        return fertile || has_or_awaits_result(marks, valid.min) ? mark_each(marks, &valid)
                                                                 : ASHLAR_OK;
    }
    const ashlari_derived *derived = &marks->world->root->derived[marks->kind];
    ASHLARI_TRY(ashlari_tree_visit(&derived->results, &valid, mark_if_present, marks));
    ASHLARI_TRY(ashlari_tree_visit(&derived->safety, &valid, mark_if_present, marks));
    if (marks->world->schedule.wave_count > 0) {
        ASHLARI_TRY(
            ashlari_table_visit(&marks->world->schedule.tasks, &valid, mark_if_under_way, marks));
    }
    if (joins) ASHLARI_TRY(mark_fertile(marks, before, &valid));
    return marks->only_withdraws ? ASHLAR_OK : mark_fertile(marks, grid, &valid);
}

/* A chunk that reads nothing but a box of cubes that is uniform, before and after, has no surface
 * either time, and is left out. */
ashlar_status ashlari_mark_around(ashlari_marker *marks, const ashlar_box *chunks, bool of_cubes) {
    marks->changed = *chunks;
    marks->mask = NULL;
    const ashlar_box offsets = ashlari_footprint_offsets(&marks->footprint);
    ashlar_box inside = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        inside.min[axis] -= offsets.min[axis];
        inside.max[axis] -= offsets.max[axis];
    }
    ashlar_box rim[6] = {*chunks};
    const uint32_t count = of_cubes ? ashlari_box_subtract(chunks, &inside, rim) : 1;
    for (uint32_t i = 0; i < count; i++) ASHLARI_TRY(ashlari_mark_box(marks, &rim[i]));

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
        ASHLARI_TRY(ashlari_mark_box(marks, &readers));
    }
    return ASHLAR_OK;
}

/* A background is derived only in and beside content, wherever in its chunk that lies. */
static ashlar_status mark_backgrounds_beside(ashlari_marker *marks, const int32_t chunk[3]) {
    const ashlari_grid *grid = &marks->after->grid;
    if (ashlari_kind_sees_content(&marks->world->root->grid, marks->kind, chunk) ==
        ashlari_kind_sees_content(grid, marks->kind, chunk))
        return ASHLAR_OK;
    marks->mask = NULL;
    if (marks->kind >= ASHLARI_NAVIGATION ||
        ashlari_kind_is_wide(&marks->world->derive, marks->kind)) {
        const ashlar_box own = ashlari_box_at(chunk);
        return ashlari_mark_around(marks, &own, true);
    }
    for (int face = -1; face < 6; face++) {
        marks->changed = ashlari_box_at(chunk);
        if (face >= 0)
            marks->changed.max[face / 2] = marks->changed.min[face / 2] += face & 1 ? 1 : -1;
        if (face < 0 || !ashlari_kind_sees_content(grid, marks->kind, marks->changed.min))
            ASHLARI_TRY(ashlari_mark_box(marks, &marks->changed));
    }
    return ASHLAR_OK;
}

/* A job that is out may be about to withdraw the tile. */
static ashlar_status mark_if_tileless(ashlari_marker *marks, const int32_t chunk[3]) {
    const ashlari_task *task = ashlari_table_find(&marks->world->schedule.tasks, chunk);
    const ashlari_tree *tiles = &marks->after->derived[marks->kind].results;
    if (!(task && task->members) && ashlari_tree_get(tiles, chunk) != ASHLARI_ABSENT)
        return ASHLAR_OK;
    const ashlar_box own = ashlari_box_at(chunk);
    return ashlari_mark_box(marks, &own);
}

/* That a chunk needs no tile is told from whole chunks, so it can end with a change of cells or
 * channels that the tile would not read. */
static ashlar_status mark_newly_needed_tiles(ashlari_marker *marks, const int32_t chunk[3]) {
    const ashlar_snapshot *before = marks->world->root;
    const ashlari_profile *profile =
        ashlari_profile_of(marks->after->materials, marks->kind - ASHLARI_NAVIGATION);
    marks->changed = ashlari_box_at(chunk);
    marks->mask = NULL;
    int32_t above[3] = {chunk[0], chunk[1], chunk[2]};
    above[ashlari_nav_axis(before->settings.up, ASHLARI_UP)]++;
    if (ashlari_is_chunk(above) && ashlari_has_no_places_at(profile, before, above) &&
        !ashlari_has_no_places_at(profile, marks->after, above))
        ASHLARI_TRY(mark_if_tileless(marks, above));
    const ashlari_view old = ashlari_grid_view(&before->grid, chunk);
    if (!ashlari_is_tile(old)) return ASHLAR_OK;
    const ashlar_box offsets = ashlari_footprint_offsets(&marks->footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] - offset[0], chunk[1] - offset[1], chunk[2] - offset[2]};
        if (ashlari_is_chunk(at) && ashlari_grid_view(&before->grid, at) == old)
            ASHLARI_TRY(mark_if_tileless(marks, at));
    }
    return ASHLAR_OK;
}

/* A stitched mesh reads one layer of a neighbour's cells, at that neighbour's level. */
static ashlar_footprint footprint_into(const ashlari_marker *marks, const int32_t chunk[3]) {
    ashlar_mesh_options options = marks->world->derive.mesh;
    if (marks->kind != ASHLARI_MESHES || !ashlari_has_lods(&options) || options.skirt_depth > 0)
        return marks->footprint;
    options.coarsest_level =
        ashlari_lod_of(&options, ashlari_tree_get(&marks->after->levels, chunk));
    /* A coarse surface reads further than the finest, whatever the level of what it reads. */
    if (ashlari_mesher_is_smooth(options.mesher) && options.coarsest_level == 0)
        options.coarsest_level = 1;
    return ashlari_mesh_footprint(&options);
}

ashlar_status ashlari_mark_readers(ashlari_marker *marks, const int32_t chunk[3],
                                   const ashlari_changes *changes) {
    ASHLARI_TRY(mark_backgrounds_beside(marks, chunk));
    if (marks->kind >= ASHLARI_NAVIGATION) ASHLARI_TRY(mark_newly_needed_tiles(marks, chunk));
    ashlari_mask mask;
    ashlari_footprint_select(&marks->footprint, changes, &mask);
    const ashlar_box bounds = ashlari_mask_bounds(&mask);
    if (ashlari_box_is_empty(&bounds)) return ASHLAR_OK;
    marks->changed = ashlari_box_at(chunk);
    marks->mask = &mask;
    ashlar_status status = ASHLAR_OK;
    const ashlar_box offsets = ashlari_footprint_offsets(&marks->footprint);
    const ashlar_footprint footprint = footprint_into(marks, chunk);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        if (status != ASHLAR_OK || !ashlari_footprint_reads(&marks->footprint, offset)) continue;
        const ashlar_box part = ashlari_footprint_part(&footprint, offset);
        const ashlar_box read = ashlari_box_intersection(&part, &bounds);
        if (ashlari_box_is_empty(&read) || !ashlari_mask_touches(&mask, &read)) continue;
        const int32_t at[3] = {chunk[0] - offset[0], chunk[1] - offset[1], chunk[2] - offset[2]};
        const ashlar_box reader = ashlari_box_at(at);
        status = ashlari_mark_box(marks, &reader);
    }
    marks->mask = NULL;
    return status;
}
