#include "world/dirty/sunlight.h"

#include "base/error.h"
#include "grid/sky/diff.h"
#include "grid/sky/sky.h"
#include "world/dirty/calm.h"
#include "world/dirty/marking.h"
#include "world/state/world.h"

/* A box of up to this many chunks is marked without looking for parts that need no mark. */
enum { SMALL_BOX = 4 };

typedef struct sunlight {
    ashlar_world *world;
    const ashlar_snapshot *roots[2];
    int up;
    ashlari_kinds kinds;
    /* The offsets of the chunks that each kind reads, also through others, and their furthest. */
    ashlar_box offsets[ASHLARI_KIND_COUNT];
    int32_t reach;
    ashlari_marking markings[ASHLARI_KIND_COUNT];
    bool piecemeal;       /* The edit is, and streaming did not make it. */
    bool loads_piecemeal; /* What gets its first result is. */
    ashlar_box *shadows;
    /* The change at hand. */
    bool was_known;
    ashlar_box cells; /* If so: all that have gained or lost the sun. */
} sunlight;

static ashlar_status mark_cells(sunlight *job, const ashlar_box *cells) {
    ASHLARI_EACH_KIND (kind, job->kinds) {
        ashlari_marking *marks = &job->markings[kind];
        if (!(marks->descriptor->flags & ASHLARI_READS_SKY)) continue;
        marks->piecemeal = job->piecemeal;
        marks->marked_too = 0;
        ASHLARI_TRY(ashlari_mark_cells(marks, cells));
    }
    return ASHLAR_OK;
}

/* Any status but success ends a walk. */
static ashlar_status stop_if_present(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    (void)user;
    (void)chunks;
    return slot != ASHLARI_ABSENT ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static ashlar_status stop_if_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)user;
    (void)chunks;
    return view != ASHLARI_UNKNOWN_TILE ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

/* The results of a kind whose highest chunks are among `chunks`. Those decide whether the sky is
 * known for them. */
static ashlar_box readers_under(const sunlight *job, uint32_t kind, const ashlar_box *chunks) {
    const ashlar_box *offsets = &job->offsets[kind];
    ashlar_box readers = *chunks;
    for (int axis = 0; axis < 3; axis++) {
        readers.min[axis] -= offsets->max[axis];
        readers.max[axis] -= axis == job->up ? offsets->max[axis] : offsets->min[axis];
    }
    return readers;
}

/* Marks what was waiting for the sky over `chunks`. Mostly that has no results yet. Any that it has
 * are from before the sky became unknown, and must be replaced together. */
static ashlar_status mark_waiting(sunlight *job, const ashlar_box *chunks) {
    bool has_results = false;
    ASHLARI_EACH_KIND (kind, job->kinds) {
        const ashlar_box readers = readers_under(job, kind, chunks);
        has_results |= ashlari_tree_visit(&job->roots[0]->derived[kind].results, &readers,
                                          stop_if_present, NULL) != ASHLAR_OK;
    }
    ASHLARI_EACH_KIND (kind, job->kinds) {
        ashlari_marking *marks = &job->markings[kind];
        marks->piecemeal = has_results ? job->piecemeal : job->loads_piecemeal;
        marks->marked_too = has_results ? 0 : job->kinds;
        marks->mask = NULL;
        marks->changed = *chunks;
        const ashlar_box readers = readers_under(job, kind, chunks);
        ASHLARI_TRY(ashlari_mark_box(marks, &readers));
    }
    return ASHLAR_OK;
}

/* False amid one plain material, and amid backgrounds, where nothing is derived. */
static bool may_have_readers(const sunlight *job, const ashlar_box *chunks) {
    const ashlari_grid *grid = &job->roots[1]->grid;
    const ashlar_box all = ashlari_all_chunks();
    ashlar_box near = ashlari_box_grow(chunks, 2 * job->reach);
    near = ashlari_box_intersection(&near, &all);
    ashlari_slot tile = ASHLARI_UNKNOWN_TILE;
    if (ashlari_tree_visit(&grid->tree, &near, stop_if_present, NULL) == ASHLAR_OK) return false;
    if (ashlari_grid_visit(grid, &near, ashlari_match_tile, &tile) != ASHLAR_OK) return true;
    return tile != ASHLARI_UNKNOWN_TILE &&
           ashlari_is_shaped(job->roots[1]->materials, ashlari_view_material(tile, 0));
}

/* Marks the change at hand in `chunks`, which may reach to the bottom of the world. What reads a
 * chunk that the edit loads or unloads is marked for that. */
static ashlar_status mark_part(sunlight *job, const ashlar_box *chunks) {
    for (int side = 0; side < 2; side++) {
        if (ashlari_grid_visit(&job->roots[side]->grid, chunks, stop_if_known, NULL) == ASHLAR_OK)
            return ASHLAR_OK;
    }
    if (ashlari_box_volume(chunks) > SMALL_BOX) {
        if (!may_have_readers(job, chunks)) return ASHLAR_OK;
        ashlar_box halves[2];
        ashlari_box_halve(chunks, halves);
        ASHLARI_TRY(mark_part(job, &halves[0]));
        return mark_part(job, &halves[1]);
    }
    if (!job->was_known) return mark_waiting(job, chunks);
    ashlar_box cells = ashlari_cells_of(chunks);
    cells = ashlari_box_intersection(&cells, &job->cells);
    return mark_cells(job, &cells);
}

static ashlar_status mark_range(sunlight *job, const ashlar_box *stacks, int32_t low,
                                int32_t high) {
    /* Only backgrounds lie beyond the tree's window. */
    const ashlar_box window = ashlari_tree_window(&job->roots[1]->grid.tree);
    if (ashlari_box_is_empty(&window)) return ASHLAR_OK;
    const ashlar_box near = ashlari_box_grow(&window, 2 * job->reach);
    ashlar_box chunks = ashlari_stacks_between(job->roots[1], stacks, low, high);
    chunks = ashlari_box_intersection(&chunks, &near);
    return ashlari_box_is_empty(&chunks) ? ASHLAR_OK : mark_part(job, &chunks);
}

/* Marks the very cells of one chunk that have gained or lost the sun. */
static ashlar_status mark_chunk(sunlight *job, const int32_t chunk[3]) {
    ashlari_marking *light = &job->markings[ASHLARI_LIGHT];
    light->piecemeal = job->piecemeal;
    if (ashlari_spread_covers(light, chunk)) return ASHLAR_OK;
    ashlari_mask cells[2];
    for (int side = 0; side < 2; side++) {
        if (ashlari_grid_view(&job->roots[side]->grid, chunk) == ASHLARI_UNKNOWN_TILE ||
            ashlari_sky_cells(job->roots[side], chunk, &cells[side]) == ASHLARI_SKY_UNKNOWN)
            return ASHLAR_OK;
    }
    if (memcmp(&cells[0], &cells[1], sizeof cells[0]) == 0) return ASHLAR_OK;
    for (size_t row = 0; row < 256; row++) cells[0].rows[row] ^= cells[1].rows[row];
    const ashlar_box changed = ashlari_mask_cells(&cells[0], chunk);
    return mark_cells(job, &changed);
}

/* The cells of `stacks`, at any height, in the columns that are open on one side only. */
static ashlar_box differing_cells(const sunlight *job, const ashlar_box *stacks,
                                  const ashlari_columns open[2]) {
    uint32_t xs = 0;
    uint32_t rows = 0;
    for (uint32_t row = 0; row < 16; row++) {
        const uint32_t differing = (uint32_t)(open[0].rows[row] ^ open[1].rows[row]);
        xs |= differing;
        rows |= (uint32_t)(differing != 0) << row;
    }
    ashlar_box cells = ashlari_cells_of(stacks);
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t bits = axis == 0 ? xs : rows;
        cells.min[axis] += (int32_t)ashlari_lowest_bit(bits);
        cells.max[axis] -= 15 - (int32_t)ashlari_highest_bit(bits);
    }
    return ashlari_stacks_between(job->roots[1], &cells, -ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1);
}

static void note_shadow(const sunlight *job, const ashlar_box *stacks, int32_t low, int32_t high) {
    const ashlar_box chunks = ashlari_stacks_between(job->roots[1], stacks, low, high + 1);
    const ashlar_box readers = ashlari_box_grow(&chunks, job->reach);
    *job->shadows = ashlari_box_union(job->shadows, &readers);
}

/* Neither profile changes from `low` to `high`. */
static ashlar_status mark_run(sunlight *job, const ashlar_box *stacks,
                              const ashlari_sky_profile profiles[2], int32_t low, int32_t high) {
    if (!ashlari_sky_profile_knows(&profiles[1], high)) return ASHLAR_OK;
    job->was_known = ashlari_sky_profile_knows(&profiles[0], high);
    if (job->was_known) {
        const ashlari_columns open[2] = {ashlari_sky_profile_at(&profiles[0], high),
                                         ashlari_sky_profile_at(&profiles[1], high)};
        if (ashlari_columns_equal(&open[0], &open[1])) return ASHLAR_OK;
        job->cells = differing_cells(job, stacks, open);
        if (high > low) note_shadow(job, stacks, low, high);
        /* The ground in the lowest chunk may stop the sun in most of that box. */
        const ashlar_box lowest = ashlari_stacks_between(job->roots[1], stacks, low, low);
        if (ashlari_box_is_single(&lowest) &&
            !ashlari_is_tile(ashlari_grid_view(&job->roots[1]->grid, lowest.min))) {
            ASHLARI_TRY(mark_chunk(job, lowest.min));
            low++;
        }
    }
    return mark_range(job, stacks, low, high);
}

/* The highest height below `height` at which a profile changes, or ASHLARI_NO_HEIGHT. */
static int32_t next_change(const ashlari_sky_profile *profile, int32_t height) {
    const uint32_t passed = ashlari_sky_steps_down_to(profile, height);
    const int32_t step = passed < profile->count ? profile->steps[passed].high : ASHLARI_NO_HEIGHT;
    return profile->gap < height ? ashlari_max(step, profile->gap) : step;
}

static ashlar_status on_changed_profile(void *user, const ashlar_box *stacks,
                                        const ashlari_sky_profile profiles[2]) {
    sunlight *job = user;
    ashlari_towers_outdate(job->world, stacks);
    for (int32_t high = ashlari_sky_top(job->roots[1]); high > ASHLARI_NO_HEIGHT;) {
        const int32_t next =
            ashlari_max(next_change(&profiles[0], high), next_change(&profiles[1], high));
        ASHLARI_TRY(mark_run(job, stacks, profiles, next + 1, high));
        high = next;
    }
    return ASHLAR_OK;
}

/* A cell also casts a shadow in its own chunk, which no profile tells. */
static ashlar_status on_changed_chunks(void *user, const ashlar_box *chunks, ashlari_view before,
                                       ashlari_view after) {
    sunlight *job = user;
    if ((ashlari_is_tile(before) && ashlari_is_tile(after)) ||
        ashlari_view_cells(before) == ashlari_view_cells(after))
        return ASHLAR_OK;
    return mark_chunk(job, chunks->min);
}

ashlar_status ashlari_mark_sunlight(ashlar_world *world, ashlar_snapshot *after,
                                    uint32_t edit_flags, ashlari_spread *spread,
                                    ashlar_box *shadows) {
    const ashlari_edit_state *state = &world->edits.state;
    sunlight job;
    job.world = world;
    job.shadows = shadows;
    job.roots[0] = world->root;
    job.roots[1] = after;
    job.up = ashlari_up_axis(after);
    job.kinds =
        world->derive.under_sky & ashlari_kinds_of(&world->derive, after, world->derive.artifacts);
    job.reach = 0;
    job.piecemeal = edit_flags & ASHLAR_EDIT_PIECEMEAL && !state->by_stream;
    job.loads_piecemeal = edit_flags & ASHLAR_EDIT_PIECEMEAL || state->loads_piecemeal;
    ASHLARI_EACH_KIND (kind, job.kinds) {
        const ashlar_footprint total = ashlari_kind_total_footprint(&world->derive, after, kind);
        job.offsets[kind] = ashlari_footprint_offsets(&total);
        job.reach = ashlari_max(job.reach, ashlari_footprint_reach(&total));
        job.markings[kind] = ashlari_marking_make(world, after, kind, job.piecemeal);
        job.markings[kind].for_tick = edit_flags & ASHLAR_EDIT_TICK;
        if (world->derive.spreading >> kind & 1) job.markings[kind].spread = spread;
    }
    ASHLARI_TRY(ashlari_sky_diff(world->root, after, on_changed_profile, &job));
    if (state->by_stream) return ASHLAR_OK;
    return ashlari_grid_diff_entries(&world->root->grid, &after->grid, on_changed_chunks, &job);
}
