/* Sand and water follow one rule: fall if you can, and else step toward the nearest drop. They
 * differ in how far they look, so sand forms steep heaps and water spreads out.
 *
 * Every move swaps two cells that were just read from the edit. So nothing is lost or doubled when
 * two grains want the same cell, or when the player has changed it in this tick. */
#include "sandbox/game/flow.h"

#include "sandbox/game/blocks.h"

enum { SAND_REACH = 1, WATER_REACH = 8, BATCH = 256 };

static const int32_t SIDES[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

/* Space that is not loaded reads as ASHLAR_UNKNOWN. That is not air, so it acts as a wall until it
 * arrives. */
static ashlar_material_id material_at(ashlar_edit *edit, const int32_t cell[3]) {
    ashlar_material_id material;
    ashlar_edit_get_cell(edit, cell, &material);
    return material;
}

/* No cell changes when a door opens or a body moves on, so a blocked grain asks to be met again. */
static bool must_wait(flow *f, const ashlar_found_cell *grain, const int32_t to[3]) {
    if (!f->is_blocked(f->user, f->seen, to, grain->material)) return false;
    const int32_t *at = grain->cell;
    dirty_mark(&f->dirty, &(ashlar_box){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}});
    return true;
}

static bool is_free(flow *f, ashlar_edit *edit, const ashlar_found_cell *grain,
                    const int32_t cell[3]) {
    return material_at(edit, cell) == ASHLAR_AIR && !must_wait(f, grain, cell);
}

static void swap(ashlar_edit *edit, const ashlar_found_cell *grain, const int32_t to[3]) {
    ashlar_edit_set_cell(edit, grain->cell, material_at(edit, to));
    ashlar_edit_set_cell(edit, to, grain->material);
}

/* The steps through free cells toward `side` until one has a free cell below it, or 0 if that takes
 * more than `reach`. */
static int32_t steps_to_drop(flow *f, ashlar_edit *edit, const ashlar_found_cell *grain,
                             const int32_t side[2], int32_t reach) {
    const int32_t *from = grain->cell;
    for (int32_t steps = 1; steps <= reach; steps++) {
        int32_t at[3] = {from[0] + steps * side[0], from[1], from[2] + steps * side[1]};
        if (!is_free(f, edit, grain, at)) return 0;
        at[1]--;
        if (is_free(f, edit, grain, at)) return steps;
    }
    return 0;
}

static void move(flow *f, ashlar_edit *edit, const ashlar_found_cell *grain) {
    const int32_t *at = grain->cell;
    if (material_at(edit, at) != grain->material) return;
    const int32_t below[3] = {at[0], at[1] - 1, at[2]};
    const ashlar_material_id under = material_at(edit, below);
    const bool sinks = under == ASHLAR_AIR || (under == WATER && grain->material == SAND);
    if (sinks && !must_wait(f, grain, below)) {
        swap(edit, grain, below);
        return;
    }
    const int32_t *best = NULL;
    int32_t reach = grain->material == SAND ? SAND_REACH : WATER_REACH;
    for (uint32_t i = 0; i < 4; i++) {
        /* The first side wins a tie, so it changes with each tick, or heaps would lean. */
        const int32_t *side = SIDES[(f->tick + i) % 4];
        const int32_t steps = steps_to_drop(f, edit, grain, side, reach);
        if (steps == 0) continue;
        best = side;
        reach = steps - 1;
    }
    if (best) swap(edit, grain, (int32_t[]){at[0] + best[0], at[1], at[2] + best[1]});
}

/* The search runs on the snapshot, so a grain that has moved is not met again. It gives each column
 * from the bottom up, so a column falls as one. */
static ashlar_status move_all(flow *f, const ashlar_snapshot *now, ashlar_edit *edit,
                              const ashlar_box *cells) {
    ashlar_finder finder;
    ashlar_status status =
        ashlar_finder_begin(&finder, now, cells, (ashlar_material_id[]){SAND, WATER}, 2, NULL);
    ashlar_outcome outcome = ASHLAR_OUTCOME_UNFINISHED;
    while (status == ASHLAR_OK && outcome == ASHLAR_OUTCOME_UNFINISHED) {
        ashlar_found_cell grains[BATCH];
        size_t count = 0;
        status = ashlar_finder_next(&finder, grains, BATCH, &count, &outcome);
        for (size_t i = 0; i < count; i++) move(f, edit, &grains[i]);
    }
    return status;
}

/* A grain at rest can only start to move when a cell that it looks at changes. */
ashlar_status flow_notice(flow *f, const ashlar_snapshot *now) {
    const ashlar_status status = dirty_mark_changes(&f->dirty, f->seen, now, WATER_REACH);
    ashlar_snapshot_retain(now);
    ashlar_snapshot_release(f->seen);
    f->seen = now;
    return status;
}

ashlar_status flow_tick(flow *f, const int32_t center[3], const ashlar_snapshot *now,
                        ashlar_edit *edit) {
    ashlar_status status = flow_notice(f, now);
    dirty_boxes dirty = dirty_make(center);
    dirty_inherit(&dirty, &f->dirty);
    f->dirty = dirty_make(center);
    for (int i = 0; i < DIRTY_TILES && status == ASHLAR_OK; i++) {
        const ashlar_box *cells = &dirty.boxes[i];
        if (cells->min[0] <= cells->max[0]) status = move_all(f, now, edit, cells);
    }
    f->tick++;
    return status;
}
