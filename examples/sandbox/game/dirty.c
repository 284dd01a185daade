#include "sandbox/game/dirty.h"

#include <stdbool.h>

static const ashlar_box NOTHING = {{INT32_MAX, INT32_MAX, INT32_MAX},
                                   {INT32_MIN, INT32_MIN, INT32_MIN}};

static int32_t lower(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t higher(int32_t a, int32_t b) {
    return a > b ? a : b;
}

dirty_boxes dirty_make(const int32_t center[3]) {
    dirty_boxes d;
    for (int axis = 0; axis < 3; axis++) d.corner[axis] = center[axis] - DIRTY_WIDTH / 2;
    for (int i = 0; i < DIRTY_TILES; i++) d.boxes[i] = NOTHING;
    return d;
}

void dirty_mark(dirty_boxes *d, const ashlar_box *cells) {
    for (int i = 0; i < DIRTY_TILES; i++) {
        const int32_t tile[3] = {i % 3, i / 3 % 3, i / 9};
        ashlar_box grown = d->boxes[i];
        bool overlaps = true;
        for (int axis = 0; axis < 3 && overlaps; axis++) {
            const int32_t first = d->corner[axis] + 16 * tile[axis];
            const int32_t min = higher(cells->min[axis], first);
            const int32_t max = lower(cells->max[axis], first + 15);
            grown.min[axis] = lower(grown.min[axis], min);
            grown.max[axis] = higher(grown.max[axis], max);
            overlaps = min <= max;
        }
        if (overlaps) d->boxes[i] = grown;
    }
}

void dirty_inherit(dirty_boxes *d, const dirty_boxes *old) {
    for (int i = 0; i < DIRTY_TILES; i++) dirty_mark(d, &old->boxes[i]);
    for (int axis = 0; axis < 3; axis++) {
        ashlar_box below = {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}};
        ashlar_box above = below;
        below.max[axis] = old->corner[axis] - 1;
        above.min[axis] = old->corner[axis] + DIRTY_WIDTH;
        dirty_mark(d, &below);
        dirty_mark(d, &above);
    }
}

static void mark_around(dirty_boxes *d, const int32_t min[3], const int32_t max[3], int32_t reach) {
    dirty_mark(d, &(ashlar_box){{min[0] - reach, min[1], min[2] - reach},
                                {max[0] + reach, max[1] + 1, max[2] + reach}});
}

/* A diff lists whole chunks. Comparing one's cells costs far less than running a rule on each. */
static void mark_edits(dirty_boxes *d, const ashlar_snapshot *before, const ashlar_snapshot *now,
                       const ashlar_box *chunk, int32_t reach) {
    ashlar_material_id then[ASHLAR_CHUNK_CELLS], since[ASHLAR_CHUNK_CELLS];
    ashlar_snapshot_read_cells(before, chunk, then, NULL);
    ashlar_snapshot_read_cells(now, chunk, since, NULL);
    for (int32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        if (then[i] == since[i]) continue;
        const int32_t *min = chunk->min;
        const int32_t cell[3] = {min[0] + i % 16, min[1] + i / 16 % 16, min[2] + i / 256};
        mark_around(d, cell, cell, reach);
    }
}

ashlar_status dirty_mark_changes(dirty_boxes *d, const ashlar_snapshot *before,
                                 const ashlar_snapshot *now, int32_t reach) {
    ashlar_diff *diff;
    const ashlar_status status = ashlar_diff_create(before, now, ASHLAR_SUBJECT_CHUNKS, &diff);
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    for (size_t i = 0; i < count; i++) {
        const ashlar_box *chunks = &changes[i].chunks;
        ashlar_box cells;
        bool is_one_chunk = true;
        for (int axis = 0; axis < 3; axis++) {
            cells.min[axis] = 16 * chunks->min[axis];
            cells.max[axis] = 16 * chunks->max[axis] + 15;
            is_one_chunk &= chunks->min[axis] == chunks->max[axis];
        }
        if (changes[i].kind == ASHLAR_CHANGE_EDITED && is_one_chunk) {
            mark_edits(d, before, now, &cells, reach);
        } else {
            mark_around(d, cells.min, cells.max, reach);
        }
    }
    ashlar_diff_destroy(diff);
    return status;
}
