/* Finding the cells of a set of materials in a box.
 *
 * The search runs through the box's chunks in rows, x fastest, so its order depends on the cells
 * alone and not on the shape of the tree. A uniform region with no match is crossed in one step.
 * After a row, the search also skips the further rows that would cross only those same regions, and
 * after a layer of rows, likewise the further layers. So a huge box costs what is stored in it. */
#include "base/sized.h"
#include "grid/read/material_set.h"
#include "grid/snapshot/root.h"

#include <ashlar/snapshot.h>

enum { BEGUN = 0x66696E64, MASK_WORDS = ASHLAR_CHUNK_CELLS / 64 };

/* An ashlar_finder holds the set of materials, and then this. It is copied in and out with
 * memcpy(), for strict aliasing. */
typedef struct search {
    const ashlari_grid *grid;
    ashlar_box cells;
    uint32_t begun;
    uint32_t visit_budget;
    bool visited_all;
    bool met_match;
    bool met_unknown;

    int32_t next[3]; /* The chunk to visit next. */
    /* On each axis, the last coordinate up to which the regions met so far reach: for x the latest
     * region, for y all those of this row, and for z all those of this layer. */
    int32_t done_to[3];

    /* The latest chunk that had a match, and those of its cells that are yet to be given. */
    int32_t chunk[3];
    ashlari_view view;
    uint64_t pending_words; /* A bit for each 64-bit word of `pending` that is not 0. */
    ashlari_mask pending;
} search;

_Static_assert(sizeof(uint64_t) * ASHLARI_MATERIAL_SET_WORDS + sizeof(search) <=
                   sizeof(ashlar_finder),
               "the search must fit its storage");

ashlar_status ashlar_finder_begin(ashlar_finder *finder, const ashlar_snapshot *snapshot,
                                  const ashlar_box *cells, const ashlar_material_id *materials,
                                  size_t material_count, const ashlar_finder_options *options) {
    if (!finder) return ASHLAR_ERROR_ARGUMENT;
    ashlar_finder_options chosen;
    bool valid = snapshot && ashlari_is_cell_box(cells) && (materials || material_count == 0) &&
                 ASHLARI_READ_SIZED(ashlar_finder_options, &chosen, options);
    uint64_t *wanted = finder->opaque;
    wanted[0] = 0;
    for (size_t i = 0; valid && i < material_count; i++) {
        valid = materials[i] != ASHLAR_UNKNOWN;
        ashlari_material_set_add(wanted, materials[i]);
    }
    search state = {0};
    if (valid) {
        state.grid = &snapshot->source;
        state.cells = *cells;
        state.begun = BEGUN;
        state.visit_budget = chosen.visit_budget;
        ashlari_chunk_of(cells->min, state.next);
        ashlari_chunk_of(cells->max, state.done_to);
    }
    memcpy(finder->opaque + ASHLARI_MATERIAL_SET_WORDS, &state, sizeof state);
    return valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

/* Marks the matching cells of the next chunk, which has `view`, as pending. */
static void select_cells(search *state, const uint64_t *wanted, ashlari_view view) {
    memcpy(state->chunk, state->next, sizeof state->chunk);
    state->view = view;
    ashlari_view_select(view, ashlari_material_set_has, wanted, &state->pending);
    const ashlar_box local = ashlari_box_in_chunk(&state->cells, state->chunk);
    ashlari_mask inside = {0};
    ashlari_mask_fill(&inside, &local, true);
    for (size_t word = 0; word < MASK_WORDS; word++) {
        uint16_t *rows = state->pending.rows + 4 * word;
        const uint64_t matches = ashlari_load64(rows) & ashlari_load64(inside.rows + 4 * word);
        ashlari_store64(rows, matches);
        state->pending_words |= (uint64_t)(matches != 0) << word;
    }
    state->met_match |= state->pending_words != 0;
}

/* Moves past `region`, a box of chunks around the next one that needs no further visit. */
static void skip(search *state, const ashlar_box *region) {
    const ashlar_box chunks = ashlari_chunks_of(&state->cells);
    for (int axis = 0; axis < 3; axis++)
        state->done_to[axis] = ashlari_min(state->done_to[axis], region->max[axis]);
    for (int axis = 0; axis < 3; axis++) {
        const bool has_more = state->done_to[axis] < chunks.max[axis];
        state->next[axis] = has_more ? state->done_to[axis] + 1 : chunks.min[axis];
        state->done_to[axis] = chunks.max[axis];
        if (has_more) return;
    }
    state->visited_all = true;
}

static void visit_next(search *state, const uint64_t *wanted) {
    ASHLARI_ASSERT(!state->visited_all && state->pending_words == 0);
    ashlar_box region;
    const ashlari_view view = ashlari_grid_locate(state->grid, state->next, &region);
    state->met_unknown |= view == ASHLARI_UNKNOWN_TILE;
    if (ashlari_view_any(view, ashlari_material_set_has, wanted)) {
        select_cells(state, wanted, view);
        region = ashlari_box_at(state->next);
    }
    skip(state, &region);
}

static ashlar_found_cell take_pending(search *state) {
    const uint32_t word = ashlari_lowest_bit(state->pending_words);
    uint16_t *rows = state->pending.rows + (size_t)4 * word;
    const uint64_t matches = ashlari_load64(rows);
    const uint64_t rest = matches & (matches - 1);
    ashlari_store64(rows, rest);
    state->pending_words ^= (uint64_t)(rest == 0) << word;

    const uint32_t index = 64 * word + ashlari_lowest_bit(matches);
    ashlar_found_cell found = {.material = ashlari_view_material(state->view, index)};
    for (int axis = 0; axis < 3; axis++)
        found.cell[axis] = 16 * state->chunk[axis] + (int32_t)(index >> 4 * axis & 15);
    return found;
}

static ashlar_outcome outcome_of(const search *state) {
    if (!state->visited_all || state->pending_words) return ASHLAR_OUTCOME_UNFINISHED;
    if (state->met_unknown) return ASHLAR_OUTCOME_UNKNOWN;
    return state->met_match ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS;
}

ashlar_status ashlar_finder_next(ashlar_finder *finder, ashlar_found_cell *out_cells,
                                 size_t capacity, size_t *out_count, ashlar_outcome *out_outcome) {
    if (out_count) *out_count = 0;
    if (out_outcome) *out_outcome = ASHLAR_OUTCOME_NONE;
    /* With no room, a caller's loop would never end. */
    if (!finder || !out_cells || capacity == 0 || !out_count || !out_outcome)
        return ASHLAR_ERROR_ARGUMENT;
    search state;
    memcpy(&state, finder->opaque + ASHLARI_MATERIAL_SET_WORDS, sizeof state);
    if (state.begun != BEGUN) return ASHLAR_ERROR_ARGUMENT;

    size_t count = 0;
    for (uint64_t visits = state.visit_budget ? state.visit_budget : UINT64_MAX;; visits--) {
        while (state.pending_words && count < capacity) out_cells[count++] = take_pending(&state);
        if (state.pending_words || state.visited_all || visits == 0) break;
        visit_next(&state, finder->opaque);
    }
    memcpy(finder->opaque + ASHLARI_MATERIAL_SET_WORDS, &state, sizeof state);
    *out_count = count;
    *out_outcome = outcome_of(&state);
    return ASHLAR_OK;
}
