#include "world/jobs/validate.h"

#include "world/jobs/group.h"
#include "world/state/world.h"

/* What the walk over the tasks has met, to compare with the schedule's own counts. */
typedef struct census {
    const ashlar_world *world;
    ashlari_fault fault;
    uint64_t jobs_left;
    uint64_t groups;
    uint64_t grouped_tasks; /* By their own `leader`. */
    uint64_t group_sizes;
    uint64_t batches;
    uint64_t queued_batches;
    uint64_t attached_jobs;
} census;

static ashlari_fault validate_group(census *found, const ashlari_task *leader) {
    const ashlari_schedule *schedule = &found->world->schedule;
    const ashlari_link *link = &leader->work.link;
    ASHLARI_REQUIRE(!leader->work.is_batch && leader->work.lane == leader->lane);
    ASHLARI_REQUIRE(link->queue == &schedule->lanes[leader->lane].queue ||
                    link->queue == &schedule->parked);
    ASHLARI_REQUIRE(link->queue != &schedule->parked || schedule->batch_count > 0);
    ASHLARI_REQUIRE(leader->size == 1 || ashlari_work_is_atomic(&leader->work));
    uint32_t size = 0;
    uint32_t live = 0;
    for (const ashlari_task *task = leader; task; task = task->next_in_group) {
        ASHLARI_REQUIRE(task->leader == leader && task->lane == leader->lane &&
                        ++size <= leader->size);
        ASHLARI_REQUIRE(!(task->queued & ~leader->group_kinds));
        live += task->queued != 0;
    }
    ASHLARI_REQUIRE(size == leader->size && live == leader->live && live > 0);
    found->groups++;
    found->group_sizes += size;
    return NULL;
}

static bool is_returned(const ashlari_member *member) {
    const ashlari_member *other = member->batch->returned;
    while (other && other != member) other = other->returned;
    return other != NULL;
}

static ashlari_fault validate_member(census *found, const ashlari_batch *batch, uint32_t index) {
    const ashlari_member *member = &batch->members[index];
    ASHLARI_REQUIRE(member->batch == batch);
    ASHLARI_REQUIRE(member->stages != 0 || member->is_clustered || member->optional);
    ASHLARI_REQUIRE(!member->leads_cluster || (member->is_clustered && member->stages & 1));
    ASHLARI_REQUIRE(member->is_clustered || !(member->kinds & found->world->derive.spreading));
    ASHLARI_REQUIRE(!(member->stages_done & ~member->stages));
    ASHLARI_REQUIRE(!((member->stages ^ member->stages_done) & ((1U << batch->stage) - 1)));
    ASHLARI_REQUIRE(member->stages_done >> batch->stage <= 1);
    ASHLARI_REQUIRE(member->outcome ? member->stages_done || member->is_clustered
                                    : !member->stages_done);
    for (uint32_t kind = 0; kind < ASHLARI_KIND_COUNT; kind++)
        ASHLARI_REQUIRE(member->attempted >> kind & 1 || !member->results.slots[kind]);
    /* A job that has been given and not finished is with the host, or waits to be given again. */
    const bool is_open =
        index < batch->taken && (member->stages & ~member->stages_done) >> batch->stage & 1;
    ASHLARI_REQUIRE((member->job != NULL) + is_returned(member) == is_open);
    if (member->job) {
        ASHLARI_REQUIRE(member->job->member == member);
        ASHLARI_REQUIRE(member->job->out.queue == &found->world->schedule.jobs_out);
        ASHLARI_REQUIRE(!member->job->root || member->job->root == batch->pinned);
        found->attached_jobs++;
    }
    const ashlari_member *listed = member->task->members;
    while (listed && listed != member) listed = listed->later;
    ASHLARI_REQUIRE(listed == member);
    return NULL;
}

static ashlari_fault validate_batch(census *found, const ashlari_batch *batch) {
    uint32_t jobs = 0;
    uint32_t finished = 0;
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        ASHLARI_VALIDATE(validate_member(found, batch, i));
        const ashlari_member *member = &batch->members[i];
        jobs += ashlari_count_bits(member->stages);
        finished += ashlari_count_bits(member->stages_done);
        blocked += member->task->members != member;
    }
    ASHLARI_REQUIRE(batch->work.is_batch && !batch->ending.queue && batch->taken <= batch->count);
    ASHLARI_REQUIRE(jobs == batch->job_count && finished == batch->finished);
    ASHLARI_REQUIRE(blocked == batch->blocked_members);
    /* Otherwise it should have gone on to its next stage, or have been published. */
    ASHLARI_REQUIRE(finished < batch->stage_end || (finished == jobs && blocked > 0));
    const bool has_jobs_to_give = batch->taken < batch->count || batch->returned;
    ASHLARI_REQUIRE(
        batch->work.link.queue ==
        (has_jobs_to_give ? &found->world->schedule.lanes[batch->work.lane].queue : NULL));
    ASHLARI_REQUIRE(batch->pinned || !has_jobs_to_give);
    found->batches++;
    found->queued_batches += has_jobs_to_give;
    found->jobs_left += jobs - finished;
    return NULL;
}

static ashlari_fault validate_task(census *found, const ashlari_task *task) {
    ASHLARI_REQUIRE(!task->fresh && !task->needed && !(task->optional & ~task->queued));
    ASHLARI_EACH_KIND (kind, ashlari_task_dirty_kinds(task) & found->world->derive.spreading) {
        /* Builds trust any result that is not flagged. */
        const ashlari_derived *derived = &found->world->root->derived[kind];
        ASHLARI_REQUIRE(ashlari_tree_get(&derived->results, task->entry.chunk) == ASHLARI_ABSENT ||
                        ashlari_tree_get(&derived->safety, task->entry.chunk) != ASHLARI_ABSENT);
    }
    ASHLARI_EACH_KIND (kind, ashlari_task_dirty_kinds(task))
        ASHLARI_REQUIRE(ashlari_lane_of(&found->world->schedule, kind) == task->lane);
    ASHLARI_REQUIRE(task->leader || (task->members && !task->queued));
    ASHLARI_REQUIRE(task->leader == task || !task->work.link.queue);
    if (found->world->derive.clock.now) {
        ASHLARI_REQUIRE(task->in_ages.queue && task->first_since <= task->since);
        if (ashlari_task_dirty_kinds(task) & found->world->derive.with_safety)
            ASHLARI_REQUIRE(task->in_ages.rank == 0);
    }
    found->jobs_left += task->queued != 0;
    found->grouped_tasks += task->leader != NULL;
    if (task->leader == task) ASHLARI_VALIDATE(validate_group(found, task));
    uint64_t version = 0;
    for (const ashlari_member *member = task->members; member; member = member->later) {
        const ashlari_batch *batch = member->batch;
        ASHLARI_REQUIRE(member->task == task && batch->work.lane == task->lane);
        ASHLARI_REQUIRE(!member->later || member->later->batch != batch);
        /* Batches are published in this order, which must be that of the roots that they read. */
        ASHLARI_REQUIRE(!batch->pinned || batch->pinned->version >= version);
        if (batch->pinned) version = batch->pinned->version;
        if (member == batch->members) ASHLARI_VALIDATE(validate_batch(found, batch));
    }
    return NULL;
}

static ashlar_status visit_task(void *user, void *task) {
    census *found = user;
    found->fault = validate_task(found, task);
    return found->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static ashlari_fault validate_wanted(const ashlar_world *world, const int32_t chunk[3]) {
    const ashlari_derive_options *derive = &world->derive;
    ASHLARI_EACH_KIND (kind, ashlari_wanted_kinds(world, chunk) & derive->dependent) {
        ASHLARI_EACH_KIND (dependency, ashlari_kind_dependencies(derive, kind)) {
            const ashlar_box offsets = ashlari_kind_reach_in_chunks(derive, kind, dependency);
            ASHLARI_EACH_IN_BOX (offset, &offsets) {
                const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1],
                                       chunk[2] + offset[2]};
                ASHLARI_REQUIRE(!ashlari_is_chunk(at) ||
                                ashlari_wanted_kinds(world, at) >> dependency & 1);
            }
        }
    }
    return NULL;
}

static ashlar_status visit_block(void *user, void *block) {
    census *found = user;
    ASHLARI_EACH_IN_MASK (chunk, ((const ashlari_entry *)block)->chunk, UINT64_MAX) {
        if (!found->fault) found->fault = validate_wanted(found->world, chunk);
    }
    return found->fault ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

ashlari_fault ashlari_schedule_validate(const ashlar_world *world) {
    const ashlari_schedule *schedule = &world->schedule;
    ASHLARI_REQUIRE(!schedule->fresh && schedule->ready.count == 0);
    census found = {.world = world};
    size_t queued = schedule->parked.count;
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++) {
        (void)ashlari_table_visit(&schedule->lanes[lane].tasks, NULL, visit_task, &found);
        ASHLARI_VALIDATE(found.fault);
        queued += schedule->lanes[lane].queue.count;
    }
    ASHLARI_REQUIRE(found.jobs_left == schedule->jobs_left);
    ASHLARI_REQUIRE(found.batches == schedule->batch_count);
    ASHLARI_REQUIRE(found.grouped_tasks == found.group_sizes);
    ASHLARI_REQUIRE(found.groups + found.queued_batches == queued);
    uint64_t attached_jobs = 0;
    for (ashlari_link *link = ashlari_queue_first(&schedule->jobs_out); link;
         link = ashlari_link_next(link)) {
        const ashlar_job *job = ASHLARI_ITEM_OF(ashlar_job, out, link);
        ASHLARI_REQUIRE(job->world == world && (job->member == NULL) == (job->aborted_as != 0));
        attached_jobs += job->member != NULL;
    }
    ASHLARI_REQUIRE(attached_jobs == found.attached_jobs);
    if (world->stream && world->derive.dependent)
        (void)ashlari_table_visit(&world->stream->blocks, NULL, visit_block, &found);
    return found.fault;
}
