#include "world/dirty/spread.h"

#include "base/error.h"
#include "grid/tree/block.h"
#include "light/reach.h"
#include "world/state/world.h"

enum { FEW_CHUNKS = 512 }; /* Up to so many are looked at one by one. */

typedef struct ashlari_marked_block marked_block;

void ashlari_spread_begin(ashlari_spread *spread, bool may_be_small) {
    spread->is_small = may_be_small;
    spread->pending = ashlari_box_none();
    memset(spread->in_use, 0, sizeof spread->in_use);
}

static uint32_t place_of(const int32_t block[3]) {
    return (uint32_t)((block[0] & 7) | (block[1] & 3) << 3 | (block[2] & 7) << 5);
}

/* The chunks of a block that this commit has marked whole, as far as it remembers. */
static uint64_t marked_in(const ashlari_marking *marks, const int32_t block[3]) {
    const uint32_t place = place_of(block);
    const marked_block *held = &marks->spread->blocks[place];
    const bool is_held = marks->spread->in_use[place / 64] >> place % 64 & 1 &&
                         memcmp(held->at, block, sizeof held->at) == 0 &&
                         held->piecemeal == marks->piecemeal;
    return is_held ? held->chunks : 0;
}

static bool is_marked_whole(const ashlari_marking *marks, const int32_t chunk[3]) {
    int32_t block[3];
    ashlari_block_of_chunk(chunk, block);
    return marked_in(marks, block) & ashlari_block_bit(chunk);
}

static void remember(const ashlari_marking *marks, const int32_t block[3], uint64_t chunks) {
    const uint32_t place = place_of(block);
    marks->spread->in_use[place / 64] |= ashlari_bit(place % 64);
    marks->spread->blocks[place] =
        (marked_block){{block[0], block[1], block[2]}, marks->piecemeal, chunks};
}

bool ashlari_spread_covers(const ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlar_box own = ashlari_box_at(chunk);
    const ashlar_box near = ashlari_box_grow(&own, 1);
    const ashlar_box blocks = ashlari_box_coarsen(&near, 2);
    ASHLARI_EACH_IN_BOX (block, &blocks) {
        if (ashlari_block_mask(block, &near) & ~marked_in(marks, block)) return false;
    }
    return true;
}

static ashlar_status mark_chunk(ashlari_marking *marks, const int32_t chunk[3]) {
    const ashlar_box one = ashlari_box_at(chunk);
    return ashlari_mark_box(marks, &one);
}

/* The steps on one axis from the nearest of `cells` into a chunk. */
static int32_t steps_along(const ashlar_box *cells, const int32_t chunk[3], int axis) {
    const int32_t first = chunk[axis] * ASHLAR_CHUNK_SIZE;
    return ashlari_max(first - cells->max[axis], 0) +
           ashlari_max(cells->min[axis] - (first + ASHLAR_CHUNK_SIZE - 1), 0);
}

/* The coordinates of a chunk on one axis that are within `steps` of a box, as one byte of flags. */
static ashlari_outdated outdate_along(const ashlar_box *cells, const int32_t chunk[3], int axis,
                                      int32_t steps, uint32_t byte) {
    const int32_t first = chunk[axis] * ASHLAR_CHUNK_SIZE;
    return steps < 0 ? 0
                     : ashlari_outdate(byte, cells->min[axis] - first - steps,
                                       cells->max[axis] - first + steps);
}

/* Marks each channel as far as its `steps` go from a box. */
static ashlar_status mark_within(const ashlari_marking *base, const ashlar_box *cells,
                                 const int32_t steps[ASHLARI_LIGHT_CHANNELS]) {
    ashlari_marking marks = *base;
    const int32_t furthest =
        ashlari_max(ashlari_max(steps[0], steps[1]), ashlari_max(steps[2], steps[3]));
    if (furthest < 0) return ASHLAR_OK;
    marks.affected = ashlari_box_grow(cells, furthest);
    marks.is_local = true;
    const ashlar_box chunks = ashlari_chunks_of(&marks.affected);
    if (ashlari_box_volume(&chunks) > FEW_CHUNKS) return ashlari_mark_box(&marks, &chunks);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        const int32_t x = steps_along(cells, chunk, 0);
        const int32_t y = steps_along(cells, chunk, 1);
        const int32_t z = steps_along(cells, chunk, 2);
        if (x + y + z > furthest || is_marked_whole(&marks, chunk)) continue;
        marks.parts = outdate_along(cells, chunk, 0, furthest - y - z, ASHLARI_OUTDATED_X) |
                      outdate_along(cells, chunk, 1, furthest - x - z, ASHLARI_OUTDATED_Y);
        for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++)
            marks.parts |= outdate_along(cells, chunk, 2, steps[channel] - x - y, channel);
        ASHLARI_TRY(mark_chunk(&marks, chunk));
    }
    return ASHLAR_OK;
}

static ashlar_status mark_in_reach(const ashlari_marking *marks, const ashlar_box *cells) {
    const int32_t reach = ASHLARI_LIGHT_REACH;
    return mark_within(marks, cells, (const int32_t[]){reach, reach, reach, reach});
}

/* What the marks of the pending box are like: those of a commit that is not piecemeal. */
static ashlari_marking for_pending(const ashlari_marking *marks) {
    ashlari_marking fresh = ashlari_marking_make(marks->world, marks->after, marks->kind, false);
    fresh.for_tick = marks->for_tick;
    fresh.spread = marks->spread;
    return fresh;
}

/* Notes that the commit is not small after all. */
static ashlar_status give_up(const ashlari_marking *marks) {
    ashlari_spread *spread = marks->spread;
    const bool has_pending = spread->is_small && !ashlari_box_is_empty(&spread->pending);
    spread->is_small = false;
    if (!has_pending) return ASHLAR_OK;
    const ashlari_marking fresh = for_pending(marks);
    return mark_in_reach(&fresh, &spread->pending);
}

ashlar_status ashlari_mark_cells(ashlari_marking *marks, const ashlar_box *cells) {
    ashlari_spread *spread = marks->spread;
    const ashlar_box both = ashlari_box_union(&spread->pending, cells);
    if (spread->is_small && ashlari_light_is_small(&both)) {
        spread->pending = both;
        return ASHLAR_OK;
    }
    ASHLARI_TRY(give_up(marks));
    const ashlar_box chunks = ashlari_chunks_of(cells);
    return ashlari_box_volume(cells) < ASHLARI_MANY_CELLS
               ? mark_in_reach(marks, cells)
               : ashlari_mark_around(marks, &chunks, false, ASHLARI_ALL_READERS);
}

ashlar_status ashlari_spread_from_chunks(ashlari_marking *marks, const ashlar_box *chunks,
                                         bool *out_is_done) {
    ASHLARI_TRY(give_up(marks));
    const ashlar_box near = ashlari_box_grow(chunks, 1);
    *out_is_done = !marks->unloads && ashlari_box_volume(&near) <= FEW_CHUNKS;
    if (!*out_is_done) return ASHLAR_OK;
    const ashlar_box blocks = ashlari_box_coarsen(&near, 2);
    ashlari_marking whole = *marks;
    whole.is_local = true;
    whole.affected = ashlari_cells_of(&near);
    ASHLARI_EACH_IN_BOX (block, &blocks) {
        const uint64_t marked = marked_in(marks, block);
        const uint64_t fresh = ashlari_block_mask(block, &near) & ~marked;
        ASHLARI_EACH_IN_MASK (chunk, block, fresh) ASHLARI_TRY(mark_chunk(&whole, chunk));
        remember(marks, block, marked | fresh);
    }
    return ASHLAR_OK;
}

/* Marks those of `chunks` that need a result and have none, or the reverse. Their light is what it
 * was, or is marked for that too, so nothing that reads it has to follow. */
static ashlar_status mark_changed_needs(const ashlari_marking *base, const ashlar_box *chunks) {
    ashlari_marking marks = *base;
    marks.marked_too = UINT32_MAX;
    const ashlar_snapshot *root = marks.after;
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        if (!ashlari_is_chunk(chunk) || is_marked_whole(&marks, chunk)) continue;
        const bool has =
            ashlari_tree_get(&root->derived[marks.kind].results, chunk) != ASHLARI_ABSENT;
        const bool needs = !marks.descriptor->is_barren(root, 0, chunk) &&
                           ashlari_kind_is_near_content(&marks.world->derive, &root->grid,
                                                        marks.kind, &marks.footprint, chunk);
        if (has != needs) ASHLARI_TRY(mark_chunk(&marks, chunk));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_spread_impact(ashlari_marking *marks, const int32_t chunk[3],
                                    const ashlari_impact *impact) {
    const ashlar_box own = ashlari_box_at(chunk);
    const bool has_effect = ashlari_impact_reaches(impact, &impact->bounds, ASHLARI_OWN_CHUNK);
    marks->changed = own;
    if (has_effect && ashlari_box_volume(&impact->bounds) >= ASHLARI_MANY_CELLS)
        return ashlari_mark_around(marks, &own, false, ASHLARI_ALL_READERS);
    /* Whether a chunk is calm depends on how its neighbours are stored. */
    const bool is_stored_anew =
        ashlari_is_tile(impact->views[0]) || ashlari_is_tile(impact->views[1]);
    const ashlar_box near = ashlari_box_grow(&own, is_stored_anew);
    if (has_effect || is_stored_anew) ASHLARI_TRY(mark_changed_needs(marks, &near));
    if (!has_effect) return ASHLAR_OK;
    const ashlar_box cells = ashlari_mask_cells(impact->mask, chunk);
    return ashlari_mark_cells(marks, &cells);
}

ashlar_status ashlari_spread_end(ashlari_marking *marks) {
    const ashlari_spread *spread = marks->spread;
    if (!spread->is_small || ashlari_box_is_empty(&spread->pending)) return ASHLAR_OK;
    int32_t steps[ASHLARI_LIGHT_CHANNELS];
    ashlari_light_find_reach(marks->world->root, marks->after, &spread->pending, steps);
    const ashlari_marking fresh = for_pending(marks);
    return mark_within(&fresh, &spread->pending, steps);
}
