/* Answering a load with a run of air. The chunks of the run that are wanted arrive as air, and the
 * sky gets a cover (grid/sky/cover.h) for the rest, which are never loaded. */
#include "base/error.h"
#include "grid/sky/cover.h"
#include "grid/sky/profile.h"
#include "world/state/world.h"
#include "world/stream.h"
#include "world/stream/block.h"
#include "world/stream/request.h"
#include "world/stream/tower.h"
#include "world/transaction.h"

static ashlar_status cover_unless_saved(void *root, const ashlar_box *chunks, ashlari_slot member) {
    const int up = ashlari_up_axis(root);
    const ashlari_cover air = {chunks->min[up], chunks->max[up], ashlari_all_columns(), 0,
                               ASHLARI_ABSENT};
    return member == ASHLARI_MEMBER ? ASHLAR_OK : ashlari_covers_add(root, chunks->min, &air);
}

/* A door may shade a chunk of air, so that one has to be loaded. */
static ashlar_status uncover_if_replaced(void *root, const ashlar_box *chunk, ashlari_slot slot) {
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    return list && list->sorts & ASHLARI_CELL_OVERLAYS ? ashlari_covers_remove(root, chunk)
                                                       : ASHLAR_OK;
}

/* The chunks of `run` for which the sky needs a cover: none above its highest gap. */
static ashlar_box part_to_cover(const ashlar_world *world, const ashlar_box *run) {
    const ashlar_box block = ashlari_box_coarsen(run, 2);
    if (!ashlari_tower_needs_sky(world, block.min)) return ashlari_box_none();
    const int up = ashlari_up_axis(world->root);
    ashlari_sky_step room;
    const ashlari_sky_profile profile = ashlari_sky_profile_of(world->root, run->min, &room, NULL);
    return ashlari_stacks_between(world->root, run, run->min[up],
                                  ashlari_min(run->max[up], profile.gap));
}

static ashlar_status cover(ashlar_world *world, const ashlar_box *run) {
    const ashlar_box chunks = part_to_cover(world, run);
    if (ashlari_box_is_empty(&chunks)) return ASHLAR_OK;
    ashlar_edit *edit;
    ASHLARI_TRY(ashlari_stream_begin_covering(world, &edit));
    const ashlar_snapshot *before = world->root;
    ashlar_status status =
        ashlari_chunk_set_visit(&before->source.evicted, &chunks, cover_unless_saved, edit->root);
    if (status == ASHLAR_OK)
        status = ashlari_tree_visit(&before->overlays.by_chunk, &chunks, uncover_if_replaced,
                                    edit->root);
    (void)ashlari_edit_fail_on(edit, status);
    return ashlar_edit_commit(edit, NULL, NULL);
}

/* The chunks of a block that are in `run`, and not saved. */
static uint64_t air_in(const ashlar_world *world, const ashlari_resident_block *block,
                       const ashlar_box *run) {
    const ashlari_chunk_set *saved = &world->root->saved;
    uint64_t chunks = ashlari_block_mask(block->entry.chunk, run);
    ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk, saved->blocks.top ? chunks : 0) {
        if (ashlari_chunk_set_contains(saved, chunk)) chunks &= ~ashlari_block_bit(chunk);
    }
    return chunks;
}

/* Those of the `air` that arrive without a request of their own. */
static uint64_t arriving(const ashlari_resident_block *block, uint64_t air) {
    return air & ashlari_block_loadable(block) & ~block->recorded &
           ashlari_block_demand(block, ASHLARI_DEMAND_CELLS);
}

/* Takes the next block of `rest`, as far up as blocks follow one another. NULL after that. */
static ashlari_resident_block *take_block(const ashlar_world *world, ashlar_box *rest,
                                          uint64_t *out_air) {
    const int up = ashlari_up_axis(world->root);
    ashlari_resident_block *block =
        ashlari_box_is_empty(rest) ? NULL : ashlari_block_find(world->stream, rest->min);
    if (block) *out_air = air_in(world, block, rest);
    rest->min[up] = (rest->min[up] | 3) + 1;
    return block;
}

static ashlar_status reserve_arrivals(const ashlar_world *world, ashlar_box rest) {
    uint64_t air;
    for (ashlari_resident_block *block; (block = take_block(world, &rest, &air)) != NULL;) {
        if (arriving(block, air) && !ashlari_block_reserve_arrivals(world->heap, block))
            return ASHLAR_ERROR_MEMORY;
    }
    return ASHLAR_OK;
}

/* Unless the run `is_accepted`, this only frees the room that was reserved. */
static void add_arrivals(ashlar_world *world, ashlar_box rest, uint8_t rank, bool is_accepted) {
    uint64_t air;
    for (ashlari_resident_block *block; (block = take_block(world, &rest, &air)) != NULL;) {
        if (!is_accepted) air = 0;
        ASHLARI_EACH_IN_MASK (chunk, block->entry.chunk,
                              block->arrivals ? arriving(block, air) : 0) {
            block->load_rank = rank;
            ashlari_block_add_arrival(world->stream, block, chunk, NULL);
        }
        if (block->for_sky & air) ashlari_tower_outdate(world, block->entry.chunk);
        ashlari_block_set_for_sky(world, block, block->for_sky & ~air);
    }
}

/* Takes the `count` chunks above that of a load for air. */
static ashlar_status answer_above(ashlar_world *world, const ashlari_request *load,
                                  uint32_t count) {
    const int up = ashlari_up_axis(world->root);
    const uint8_t rank = load->resident->block->load_rank;
    const uint32_t room = (uint32_t)(ASHLAR_CHUNK_LIMIT - 1 - load->chunk[up]);
    ashlar_box run = ashlari_box_at(load->chunk);
    run.min[up]++;
    run.max[up] += (int32_t)(count < room ? count : room);
    ashlar_status status = reserve_arrivals(world, run);
    if (status == ASHLAR_OK) status = cover(world, &run);
    add_arrivals(world, run, rank, status == ASHLAR_OK);
    return status;
}

ashlar_status ashlar_world_complete_with_air(ashlar_world *world, ashlar_request_id id,
                                             uint32_t count, ashlar_ending *out_ending) {
    if (out_ending) *out_ending = ASHLAR_ENDING_NONE;
    const ashlari_request *load;
    ASHLARI_TRY(ashlari_requests_find_load(world, id, &load));
    if (count == 0) return ASHLAR_ERROR_ARGUMENT;
    /* Which chunks are saved must be up to date, and learning that may outdate the load. */
    ASHLARI_TRY(ashlari_collect_receipts(world));
    ASHLARI_TRY(ashlari_requests_find_load(world, id, &load));
    if (load) ASHLARI_TRY(answer_above(world, load, count - 1));
    return ashlar_world_complete_request(world, id, NULL, out_ending);
}
