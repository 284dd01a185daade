/* The life of a batch: it starts, gives out its jobs, and is published or queued again.
 * See world/jobs/schedule.h. */
#ifndef ASHLARI_WORLD_JOBS_BATCH_H
#define ASHLARI_WORLD_JOBS_BATCH_H

#include "world/jobs/publish.h"
#include "world/state/tasks.h"

/* The kinds that a batch publishes only if they have been wanted ever since it began. A drawn
 * result that came back late might not fit its neighbours. A dependent one might have been built
 * while its dependencies were not kept current. */
static inline ashlari_kinds ashlari_kinds_wanted_throughout(const ashlari_derive_options *derive) {
    return derive->drawn | derive->dependent;
}

/* Only the writer can publish, and workers idle meanwhile. So during a call that runs every job,
 * and in which nothing else can happen to the world, the writer adds one large batch's results to
 * the next root as they come in. That work is dropped if another root is published first. */
typedef struct ashlari_head_start {
    const ashlari_batch *batch; /* NULL if none has begun. */
    uint64_t version;           /* Of the root that it began from. */
    uint32_t added;             /* Members. */
    ashlari_publication publication;
} ashlari_head_start;

/* `room` must last until the second call. */
void ashlari_head_start_begin(ashlar_world *world, ashlari_head_start *room);
void ashlari_head_start_end(ashlar_world *world);

/* The batch with the most urgent job among `ranks` of a lane, or NULL. It may start one. */
ashlar_status ashlari_batch_choose(ashlar_world *world, uint32_t lane, uint64_t ranks,
                                   ashlari_batch **out_batch);

/* The member that gets the batch's next job. */
ashlari_member *ashlari_batch_next_member(ashlari_batch *batch);

/* Whether its jobs read its root as they run. Otherwise the one job takes a halo, and the batch
 * lets go of the root, which would keep evicted chunks alive. */
static inline bool ashlari_batch_keeps_root(const ashlari_batch *batch) {
    return batch->count > 1 || batch->has_dependencies || batch->has_clusters;
}

/* Notes that the next member now has its job. */
void ashlari_batch_give(ashlar_world *world, ashlari_batch *batch);

/* Takes back a member whose job was cancelled. */
void ashlari_batch_take_back(ashlar_world *world, ashlari_member *member);

/* Notes that a member's job has brought its results, and publishes every batch that is then ready.
 */
ashlar_status ashlari_batch_complete(ashlar_world *world, ashlari_member *member,
                                     ashlar_ending *out_ending);

/* Queues the work of a batch again, and that of all the batches that must be published after it.
 * Their jobs get this `ending`. */
void ashlari_batch_abort(ashlar_world *world, ashlari_batch *batch, ashlar_ending ending);

/* For the world's end. Jobs that are out are cancelled, and stay valid until they are finished. */
void ashlari_batches_destroy(ashlar_world *world);

#endif
