#include "world/stream/tower.h"

#include "base/error.h"
#include "grid/sky/cover.h"
#include "grid/sky/profile.h"
#include "grid/sky/sky.h"
#include "grid/sky/update.h"
#include "world/state/world.h"
#include "world/stream/block.h"
#include "world/stream/resident.h"

/* A stack asks for as many chunks at once as the sun is known to pass below them, up to this many.
 * So it climbs to a high sky in few round trips, and loads little beyond the roof of a cave. */
enum { MAX_CLIMB = 16 };

/* A step for each of its stacks. */
enum { STEPS_PER_TOWER = 16 };

static uint64_t under_sky(const ashlar_world *world, const ashlari_resident_block *block) {
    return ashlari_block_demand(block, world->interests.under_sky);
}

static bool needs_sky(const ashlar_world *world, const ashlari_tower *tower) {
    for (const ashlari_resident_block *block = tower->lowest; block; block = block->above) {
        if (under_sky(world, block)) return true;
    }
    return false;
}

bool ashlari_tower_needs_sky(const ashlar_world *world, const int32_t at[3]) {
    return world->interests.under_sky && needs_sky(world, ashlari_tower_find(world, at));
}

static ashlar_box stacks_of(const ashlar_world *world, const ashlari_tower *tower) {
    const ashlar_box chunks = ashlari_block_chunks(tower->entry.chunk, 1);
    return ashlari_stacks_of(world->root, &chunks);
}

void ashlari_block_set_for_sky(ashlar_world *world, ashlari_resident_block *block,
                               uint64_t chunks) {
    const uint64_t changed = block->for_sky ^ chunks;
    block->for_sky = chunks;
    block->wanted = chunks | ashlari_block_demand(block, ASHLARI_DEMAND_CELLS);
    block->next_loads = 0;
    ashlari_residents_requeue_in(world, block, changed);
}

typedef struct ask {
    int32_t block[3];
    uint64_t chunks;
} ask;

typedef struct review {
    ashlar_world *world;
    ashlari_tower *tower;
    int up;
    ashlari_array asks; /* One for each block. */
    uint32_t rank;      /* Of the tower's `waiting`. */
} review;

static ask *find_ask(const review *job, const int32_t block[3]) {
    ask *asks = job->asks.items;
    for (size_t i = 0; i < job->asks.count; i++) {
        if (asks[i].block[job->up] == block[job->up]) return &asks[i];
    }
    return NULL;
}

static ashlar_status ask_for(review *job, const int32_t chunk[3]) {
    ask added = {.chunks = ashlari_block_bit(chunk)};
    ashlari_block_of_chunk(chunk, added.block);
    ask *found = find_ask(job, added.block);
    if (!found) return ashlari_array_push(&job->asks, &added);
    found->chunks |= added.chunks;
    return ASHLAR_OK;
}

/* Asks for the first gaps above `waiting`, and gives the height of the lowest. `last` is that of
 * the stack's highest. */
static ashlar_status ask_above(review *job, const int32_t waiting[3], int32_t last,
                               int32_t *out_first) {
    const ashlar_snapshot *root = job->world->root;
    int32_t at[3] = {waiting[0], waiting[1], waiting[2]};
    int32_t *height = &at[job->up];
    *out_first = *height = ashlari_sky_next_gap(root, at);
    const int32_t end = *height + ashlari_min(*height - waiting[job->up], MAX_CLIMB);
    while (*height < end) {
        ASHLARI_TRY(ask_for(job, at));
        if ((*height)++ == last) break;
        *height = ashlari_sky_next_gap(root, at);
    }
    return ASHLAR_OK;
}

static void note_waiting(review *job, const int32_t chunk[3], bool is_core) {
    const uint32_t rank = ashlari_interests_distance_rank(&job->world->interests, chunk) +
                          (is_core ? 0 : ASHLARI_RANK_OUTER);
    if (rank >= job->rank) return;
    job->rank = rank;
    memcpy(job->tower->waiting, chunk, sizeof job->tower->waiting);
    job->tower->core_is_waiting = is_core;
}

static ashlar_status review_stack(review *job, const int32_t stack[3]) {
    const ashlar_snapshot *root = job->world->root;
    ashlari_sky_step room;
    const ashlari_sky_profile profile = ashlari_sky_profile_of(root, stack, &room, NULL);
    const ashlar_box own = ashlari_box_at(stack);
    const ashlar_box unknown = ashlari_stacks_between(
        root, &own, ashlari_sky_profile_floor(&profile) + 1, profile.gap - 1);
    int32_t asked = ASHLARI_NO_HEIGHT; /* What waits below this has been seen to. */
    for (const ashlari_resident_block *block = job->tower->lowest;
         block && !ashlari_box_is_empty(&unknown); block = block->above) {
        const int32_t *at = block->entry.chunk;
        const ashlar_box chunks = ashlari_block_chunks(at, 1);
        if (!ashlari_boxes_overlap(&chunks, &unknown)) continue;
        const uint64_t waiting =
            ashlari_block_mask(at, &unknown) & block->known & under_sky(job->world, block);
        if (!waiting) continue;
        int32_t lowest[3];
        ashlari_block_first(at, waiting, lowest);
        note_waiting(job, lowest, waiting & block->core);
        if (lowest[job->up] > asked) ASHLARI_TRY(ask_above(job, lowest, profile.gap, &asked));
    }
    return ASHLAR_OK;
}

static ashlar_status find_asks(review *job) {
    const ashlar_box stacks = stacks_of(job->world, job->tower);
    ASHLARI_EACH_IN_BOX (stack, &stacks) ASHLARI_TRY(review_stack(job, stack));
    return ASHLAR_OK;
}

static ashlar_status apply_asks(const review *job) {
    for (ashlari_resident_block *block = job->tower->lowest, *next; block; block = next) {
        next = block->above;
        if (block->for_sky && !find_ask(job, block->entry.chunk))
            ashlari_block_set_for_sky(job->world, block, 0);
    }
    const ask *asks = job->asks.items;
    for (size_t i = 0; i < job->asks.count; i++) {
        ashlari_resident_block *block = ashlari_block_obtain(job->world, asks[i].block);
        if (!block) return ASHLAR_ERROR_MEMORY;
        ashlari_block_set_for_sky(job->world, block, asks[i].chunks);
    }
    return ASHLAR_OK;
}

/* Any status but success ends the walk. */
static ashlar_status stop_if_present(void *user, const ashlar_box *stacks, ashlari_slot slot) {
    (void)user;
    (void)stacks;
    return slot != ASHLARI_ABSENT ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static bool has_covers(const ashlar_world *world, const ashlari_tower *tower) {
    const ashlar_box stacks = stacks_of(world, tower);
    return ashlari_tree_visit(&world->root->sky.covers, &stacks, stop_if_present, NULL) !=
           ASHLAR_OK;
}

/* After a failure the tower stays in the queue. */
static ashlar_status review_tower(ashlar_world *world, ashlari_tower *tower) {
    review job = {world, tower, ashlari_up_axis(world->root),
                  ashlari_array_make(world->heap, sizeof(ask)), UINT32_MAX};
    const bool is_needed = needs_sky(world, tower);
    ashlar_status status = is_needed ? find_asks(&job) : ASHLAR_OK;
    if (status == ASHLAR_OK) status = apply_asks(&job);
    ashlari_array_clear(&job.asks);
    ASHLARI_TRY(status);
    ashlari_link_remove(&tower->link);
    if (!is_needed && has_covers(world, tower)) {
        ashlari_queue_push(&world->stream->unused_covers, &tower->link, 0);
    } else if (!tower->lowest) {
        ashlari_table_remove(&world->stream->towers, tower);
    }
    return ASHLAR_OK;
}

/* A tower that fails goes to the back, since the reviews of others may free what it lacked. */
ashlar_status ashlari_towers_review(ashlar_world *world, uint32_t steps) {
    ashlari_queue *reviews = &world->stream->sky_reviews;
    ashlari_link *link;
    for (uint32_t done = 0; done < steps && (link = ashlari_queue_first(reviews)) != NULL;
         done += STEPS_PER_TOWER) {
        ashlari_queue_push(reviews, link, 0);
        ASHLARI_TRY(review_tower(world, ASHLARI_ITEM_OF(ashlari_tower, link, link)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_tower_remember(const ashlar_world *world, ashlar_snapshot *root,
                                     const int32_t at[3], uint64_t chunks) {
    const int up = ashlari_up_axis(root);
    if (!ashlari_tower_needs_sky(world, at)) return ASHLAR_OK;
    while (chunks) {
        const ashlar_box box = ashlari_block_take_box(at, &chunks);
        const ashlar_box stacks = ashlari_stacks_of(root, &box);
        ASHLARI_EACH_IN_BOX (stack, &stacks) {
            const ashlar_box single = ashlari_box_at(stack);
            const ashlar_box run = ashlari_stacks_between(root, &single, box.min[up], box.max[up]);
            ASHLARI_TRY(ashlari_sky_remember(world->root, root, &run));
        }
    }
    return ASHLAR_OK;
}

/* Each tower is reviewed again. That frees it, or brings it back if the edit has failed. */
ashlar_status ashlari_towers_uncover(ashlar_world *world, ashlar_snapshot *root, uint32_t steps) {
    ashlari_link *link;
    for (uint32_t done = 0;
         done < steps && (link = ashlari_queue_first(&world->stream->unused_covers)) != NULL;
         done += 4 * STEPS_PER_TOWER) {
        const ashlari_tower *tower = ASHLARI_ITEM_OF(ashlari_tower, link, link);
        const ashlar_box stacks = stacks_of(world, tower);
        ashlari_tower_outdate(world, tower->entry.chunk);
        ASHLARI_TRY(ashlari_covers_set(root, &stacks, (ashlari_covers){NULL, 0}));
    }
    return ASHLAR_OK;
}
