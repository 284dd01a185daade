#include "world/stream/announce.h"

#include "base/error.h"
#include "world/dirty/calm.h"
#include "world/dirty/marking.h"
#include "world/jobs/publish.h"
#include "world/jobs/schedule.h"
#include "world/state/world.h"
#include "world/stream/block.h"

/* Each chunk that is lost is looked up among the tasks. This many of those make a step. */
enum { LOOKUPS_PER_STEP = 8 };

typedef struct announcement {
    ashlar_world *world;
    ashlar_snapshot *root;
    ashlari_queue blocks; /* Those whose `gaining` or `losing` it has applied to `root`. */
    int64_t steps_left;
    ashlari_calm calm;
} announcement;

bool ashlari_can_announce(const ashlar_world *world) {
    const ashlari_demand_sweep_state *sweep = &world->stream->sweep;
    /* Until a sweep has succeeded, a result may be in demand without its dependencies. */
    if (world->derive.dependent && (sweep->is_under_way || sweep->has_failed)) return false;
    return world->stream->announcements.count > 0;
}

static uint64_t gained_in(const ashlari_resident_block *block, uint32_t artifact) {
    return block->demand.of[artifact] & ~block->announced[artifact];
}

static uint64_t lost_in(const ashlari_resident_block *block, uint32_t artifact) {
    return block->announced[artifact] & ~block->demand.of[artifact];
}

static ashlari_kinds kinds_of(const ashlar_world *world, uint32_t artifact) {
    return ashlari_kinds_of(&world->derive, world->root, 1U << artifact);
}

static ashlar_status withdraw_lost(announcement *work, const ashlari_resident_block *block,
                                   uint32_t artifact) {
    const int32_t *at = block->entry.chunk;
    work->steps_left -= ashlari_count_bits(lost_in(block, artifact)) / LOOKUPS_PER_STEP;
    ASHLARI_EACH_KIND (kind, kinds_of(work->world, artifact)) {
        const ashlari_derived *derived = &work->root->derived[kind];
        const uint64_t held = ashlari_tree_read_block(&derived->results, at).present |
                              ashlari_tree_read_block(&derived->safety, at).present;
        ASHLARI_EACH_IN_MASK (chunk, at, held & lost_in(block, artifact)) {
            ASHLARI_TRY(ashlari_derived_withdraw(work->root, kind, chunk));
            work->steps_left--;
        }
    }
    return ASHLAR_OK;
}

static ashlar_status mark_chunks(announcement *work, const int32_t block[3], uint64_t chunks,
                                 uint32_t kind) {
    ashlari_marking marks = ashlari_marking_make(work->world, work->root, kind, true);
    /* What reads it was not wanted so far either. */
    marks.marked_too = UINT32_MAX;
    ASHLARI_EACH_IN_MASK (chunk, block, chunks) {
        marks.changed = ashlari_box_at(chunk);
        ASHLARI_TRY(ashlari_mark_box(&marks, &marks.changed));
        work->steps_left--;
    }
    return ASHLAR_OK;
}

/* Marks are made only where they are wanted, so the gains count as announced meanwhile. */
static ashlar_status mark_gained(announcement *work, ashlari_resident_block *block,
                                 uint32_t artifact) {
    const uint64_t gained = gained_in(block, artifact);
    const ashlar_box bounds = ashlari_block_bounds(block->entry.chunk, gained);
    ashlari_kinds kinds = kinds_of(work->world, artifact);
    if (kinds & work->calm.kinds) kinds &= ~ashlari_calm_kinds(&work->calm, &bounds);
    ashlar_status status = ASHLAR_OK;
    block->announced[artifact] ^= gained;
    ASHLARI_EACH_KIND (kind, kinds) {
        if (status == ASHLAR_OK) status = mark_chunks(work, block->entry.chunk, gained, kind);
    }
    block->announced[artifact] ^= gained;
    return status;
}

static ashlar_status apply(announcement *work, ashlari_resident_block *block, uint32_t artifact,
                           bool gains);

/* A gain needs the gains of what it reads, and a loss the losses of what reads it. */
static ashlar_status apply_related(announcement *work, const ashlari_resident_block *block,
                                   uint32_t artifact, bool gains) {
    const ashlari_derive_options *derive = &work->world->derive;
    ASHLARI_EACH_ARTIFACT (other, derive->artifacts) {
        const uint32_t reader = gains ? artifact : other;
        const uint32_t read = gains ? other : artifact;
        if (!(derive->dependencies[reader] >> read & 1)) continue;
        const ashlar_box reach = ashlari_kind_reach_in_chunks(
            derive, derive->table->of[reader]->first_kind, derive->table->of[read]->first_kind);
        ashlar_box chunks = ashlari_block_chunks(block->entry.chunk, 1);
        for (int axis = 0; axis < 3; axis++) {
            chunks.min[axis] += gains ? reach.min[axis] : -reach.max[axis];
            chunks.max[axis] += gains ? reach.max[axis] : -reach.min[axis];
        }
        const ashlar_box blocks = ashlari_box_coarsen(&chunks, 2);
        ASHLARI_EACH_IN_BOX (at, &blocks) {
            ashlari_resident_block *near = ashlari_table_find(&work->world->stream->blocks, at);
            if (near) ASHLARI_TRY(apply(work, near, other, gains));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status apply(announcement *work, ashlari_resident_block *block, uint32_t artifact,
                           bool gains) {
    uint8_t *applied = gains ? &block->gaining : &block->losing;
    if (*applied >> artifact & 1 || !(gains ? gained_in : lost_in)(block, artifact))
        return ASHLAR_OK;
    *applied |= (uint8_t)(1U << artifact);
    ashlari_queue_push(&work->blocks, &block->in_announcements, 0);
    work->steps_left--;
    if (work->world->derive.dependent) ASHLARI_TRY(apply_related(work, block, artifact, gains));
    return gains ? mark_gained(work, block, artifact) : withdraw_lost(work, block, artifact);
}

static ashlar_status apply_first_blocks(announcement *work) {
    ashlar_world *world = work->world;
    work->root->version = ashlari_world_next_version(world);
    work->calm = ashlari_calm_make(&world->derive, work->root);
    for (ashlari_link *link; work->steps_left > 0 &&
                             (link = ashlari_queue_first(&world->stream->announcements)) != NULL;) {
        ashlari_resident_block *block =
            ASHLARI_ITEM_OF(ashlari_resident_block, in_announcements, link);
        for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++) {
            if (block->announced[artifact] == block->demand.of[artifact]) continue;
            ASHLARI_TRY(apply(work, block, artifact, false));
            ASHLARI_TRY(apply(work, block, artifact, true));
        }
    }
    ASHLARI_EACH_KIND (kind, ashlari_kinds_of(&world->derive, work->root, ASHLARI_DEMAND_ARTIFACTS))
        ASHLARI_TRY(ashlari_derived_finish(world, work->root, kind));
    return ASHLAR_OK;
}

static void cancel_unwanted_jobs(const ashlar_world *world, const ashlari_task *task) {
    for (const ashlari_member *member = task->members; member; member = member->later) {
        ashlar_job *job = member->job;
        if (job && job->kinds && !(job->kinds & ashlari_wanted_kinds(world, task->entry.chunk)))
            ashlar_job_cancel(job);
    }
}

static void drop_lost_work(ashlar_world *world, const int32_t block[3], uint64_t lost,
                           uint32_t artifact) {
    const uint32_t lane =
        ashlari_lane_of(&world->schedule, world->derive.table->of[artifact]->first_kind);
    ASHLARI_EACH_IN_MASK (chunk, block, lost) {
        const ashlari_task *task = ashlari_task_find(&world->schedule, lane, chunk);
        if (!task) continue;
        cancel_unwanted_jobs(world, task);
        ashlari_schedule_drop(world, chunk, kinds_of(world, artifact));
    }
}

static void conclude(ashlar_world *world, ashlari_resident_block *block) {
    ASHLARI_EACH_ARTIFACT (artifact, block->gaining)
        block->announced[artifact] |= block->demand.of[artifact];
    ASHLARI_EACH_ARTIFACT (artifact, block->losing) {
        const uint64_t lost = lost_in(block, artifact);
        block->announced[artifact] ^= lost;
        drop_lost_work(world, block->entry.chunk, lost, artifact);
    }
}

ashlar_status ashlari_announce(ashlar_world *world, uint32_t steps) {
    announcement work = {
        .world = world, .root = ashlari_root_fork(world->root), .steps_left = steps};
    const ashlar_status status = work.root ? apply_first_blocks(&work) : ASHLAR_ERROR_MEMORY;
    if (status == ASHLAR_OK) {
        ashlari_world_publish(world, work.root);
        ashlari_schedule_commit(world);
    } else {
        ashlari_schedule_roll_back(&world->schedule);
        ashlari_release(work.root);
    }
    for (ashlari_link *link; (link = ashlari_queue_first(&work.blocks)) != NULL;) {
        ashlari_resident_block *block =
            ASHLARI_ITEM_OF(ashlari_resident_block, in_announcements, link);
        if (status == ASHLAR_OK) conclude(world, block);
        block->gaining = block->losing = 0;
        ashlari_link_remove(link);
        ashlari_block_requeue(world, block);
    }
    return status;
}
