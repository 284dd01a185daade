#include "world/stream/demand.h"

#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream/block.h"
#include "world/stream/resident.h"

/* Shell n reaches 2^n blocks from an interest's centre. The first is a whole cube. After the widest
 * that any interest needs comes one more, for the blocks that each has left behind. */
enum { FIRST_SHELL = 1 };

void ashlari_demand_begin_sweep(ashlar_world *world) {
    ashlari_demand_sweep_state *sweep = &world->stream->sweep;
    if (sweep->is_under_way) return;
    if (!ashlari_interests_retarget(&world->interests, &world->derive, world->root) &&
        !sweep->has_failed)
        return;
    *sweep = (ashlari_demand_sweep_state){
        .is_under_way = true, .repairs = sweep->has_failed, .shell = FIRST_SHELL};
}

/* After a failure, a result may be wanted without its dependencies, and the margins would keep it
 * so. A world with dependencies therefore starts afresh, without them. */
static const ashlari_demand *granted_to(const ashlar_world *world,
                                        const ashlari_resident_block *block) {
    static const ashlari_demand nothing = {{0}};
    return !block || (world->stream->sweep.repairs && world->derive.dependent) ? &nothing
                                                                               : &block->demand;
}

static void set_demand(ashlar_world *world, ashlari_resident_block *block,
                       const ashlari_demand *demand) {
    const uint64_t was_wanted = block->wanted;
    const uint64_t was_core = block->core;
    const uint32_t under_sky = world->interests.under_sky;
    const uint64_t was_under_sky = ashlari_block_demand(block, under_sky);
    block->demand = *demand;
    block->wanted = block->for_sky | ashlari_block_demand(block, ASHLARI_DEMAND_CELLS);
    block->core = ashlari_block_demand(block, world->interests.core);
    if (ashlari_block_demand(block, under_sky) != was_under_sky)
        ashlari_tower_outdate(world, block->entry.chunk);
    if (block->core != was_core) {
        block->next_loads = 0;
        ashlari_link_remove(&block->in_announcements);
    }
    ashlari_residents_requeue_in(world, block,
                                 (block->wanted ^ was_wanted) | (block->core ^ was_core));
}

/* `block` is NULL if there is none at `at` yet. */
static void review(ashlar_world *world, const int32_t at[3], ashlari_resident_block *block) {
    const ashlari_demand *granted = granted_to(world, block);
    ashlari_demand demand;
    ashlari_interests_demand(&world->interests, at, granted, &demand);
    if (memcmp(&demand, block ? &block->demand : granted, sizeof demand) == 0) return;
    if (!block) block = ashlari_block_obtain(world, at);
    if (block) {
        set_demand(world, block, &demand);
    } else {
        world->stream->sweep.has_failed = world->stream->sweep.has_just_failed = true;
    }
}

void ashlari_demand_review(ashlar_world *world, ashlari_resident_block *block) {
    review(world, block->entry.chunk, block);
}

/* The blocks of one interest in one shell: those of `box` that are not in `hole`. */
typedef struct shell {
    ashlar_box box;
    ashlar_box hole;
} shell;

static ashlar_box blocks_of(const ashlar_box *chunks) {
    return ashlari_box_is_empty(chunks) ? ashlari_box_none() : ashlari_box_coarsen(chunks, 2);
}

static shell find_shell(ashlari_demand_sweep_state *sweep, const ashlari_interest *interest) {
    const ashlar_box bounds = blocks_of(&interest->target.bounds);
    if (sweep->is_leaving) return (shell){blocks_of(&interest->applied.bounds), bounds};
    if (ashlari_box_is_empty(&bounds)) return (shell){bounds, bounds};
    ashlar_box centre;
    for (int axis = 0; axis < 3; axis++)
        centre.min[axis] = centre.max[axis] = (bounds.min[axis] + bounds.max[axis]) >> 1;
    shell found = {ashlari_box_grow(&centre, 1 << sweep->shell), ashlari_box_none()};
    sweep->needs_wider_shell |= !ashlari_box_covers(&found.box, &bounds);
    found.box = ashlari_box_intersection(&found.box, &bounds);
    if (sweep->shell > FIRST_SHELL) found.hole = ashlari_box_grow(&centre, 1 << (sweep->shell - 1));
    return found;
}

/* Those of a row of blocks that are in the shell, and in which any demand may have changed. */
static uint64_t find_candidates(const shell *in, const ashlari_zone_changes *changes,
                                const int32_t first[3]) {
    uint64_t row = ashlari_row_range(first[0], in->box.min[0], in->box.max[0]);
    if (ashlari_box_contains(&in->hole, (const int32_t[3]){in->hole.min[0], first[1], first[2]}))
        row &= ~ashlari_row_range(first[0], in->hole.min[0], in->hole.max[0]);
    uint64_t changed = 0;
    for (uint32_t i = 0; row && i < changes->count; i++) {
        const uint64_t touched = row & ashlari_zone_row(&changes->items[i].zone, first, false);
        if (touched) changed |= touched & ~ashlari_zone_row(&changes->items[i].hole, first, true);
    }
    return changed;
}

/* Returns the number of blocks. They have long left the cache, so all are fetched first. */
static int32_t review_row(ashlar_world *world, const int32_t first[3], uint64_t row) {
    ashlari_resident_block *blocks[ASHLARI_ROW_BLOCKS];
    int32_t at[ASHLARI_ROW_BLOCKS][3];
    int32_t count = 0;
    for (; row; row &= row - 1, count++) {
        memcpy(at[count], first, sizeof *at);
        at[count][0] += (int32_t)ashlari_lowest_bit(row);
        blocks[count] = ashlari_table_find(&world->stream->blocks, at[count]);
        if (blocks[count]) ashlari_prefetch_range(blocks[count], sizeof **blocks);
    }
    for (int32_t i = 0; i < count; i++) review(world, at[i], blocks[i]);
    return count;
}

/* False if `steps` ran out first. */
static bool sweep_shell(ashlar_world *world, const ashlari_interest *interest, int64_t *steps) {
    ashlari_demand_sweep_state *sweep = &world->stream->sweep;
    const shell in = find_shell(sweep, interest);
    if (ashlari_box_is_empty(&in.box) || ashlari_box_covers(&in.hole, &in.box)) return true;
    ashlari_zone_changes changes;
    ashlari_interests_list_changes(&world->interests, interest, sweep->repairs, &changes);
    /* In x, `row` counts rows of ASHLARI_ROW_BLOCKS. */
    ashlar_box rows = {{0}, {0}};
    for (int axis = 0; axis < 3; axis++) rows.max[axis] = in.box.max[axis] - in.box.min[axis];
    rows.max[0] /= ASHLARI_ROW_BLOCKS;
    do {
        if ((*steps)-- <= 0) return false;
        const int32_t first[3] = {in.box.min[0] + sweep->row[0] * ASHLARI_ROW_BLOCKS,
                                  in.box.min[1] + sweep->row[1], in.box.min[2] + sweep->row[2]};
        *steps -= review_row(world, first, find_candidates(&in, &changes, first));
    } while (ashlari_box_advance(&rows, sweep->row));
    return true;
}

static void end_sweep(ashlar_world *world) {
    ashlari_demand_sweep_state *sweep = &world->stream->sweep;
    sweep->is_under_way = false;
    /* What a ticket keeps is rebuilt sooner. */
    if (sweep->has_tickets) ashlari_schedule_outdate_ranks(&world->schedule);
    ashlari_interests_conclude(&world->interests);
}

void ashlari_demand_sweep(ashlar_world *world, uint32_t steps) {
    ashlari_demand_sweep_state *sweep = &world->stream->sweep;
    const ashlari_interests *interests = &world->interests;
    ASHLARI_ASSERT(sweep->is_under_way);
    for (int64_t left = steps;; sweep->shell++, sweep->item = 0) {
        for (; sweep->item < interests->items.count; sweep->item++) {
            const ashlari_interest *interest =
                (const ashlari_interest *)interests->items.items + sweep->item;
            if (!interest->is_retargeted && !sweep->repairs) continue;
            sweep->has_tickets |= !interest->is_viewer;
            if (!sweep_shell(world, interest, &left)) return;
        }
        if (sweep->is_leaving) break;
        sweep->is_leaving = !sweep->needs_wider_shell;
        sweep->needs_wider_shell = false;
    }
    end_sweep(world);
}
