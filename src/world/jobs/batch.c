#include "world/jobs/batch.h"

#include "base/error.h"
#include "world/jobs/cluster.h"
#include "world/jobs/dependencies.h"
#include "world/jobs/group.h"
#include "world/jobs/publish.h"
#include "world/state/world.h"

enum {
    MAX_BATCHES_PER_TASK = 4, /* Behind a job that is stuck, no more than these pile up. */
    LARGE_BATCH = 256,        /* Members, from which on a head start is worth while. */
    LOOK_AHEAD = 8,           /* Members to prefetch while publishing. */
    JOBS_PER_TURN = 16        /* Then a large batch lets the others of its rank go first. */
};

static size_t batch_size(uint32_t count) {
    return sizeof(ashlari_batch) + count * sizeof(ashlari_member);
}

static bool has_jobs_to_give(const ashlari_batch *batch) {
    return batch->taken < batch->count || batch->returned;
}

/* A bit for each stage that builds any of `kinds`, leaving out those that clusters do. */
static uint8_t stages_of(const ashlari_derive_options *derive, ashlari_kinds kinds) {
    uint32_t stages = (kinds & ~derive->dependent & ~derive->spreading) != 0;
    ASHLARI_EACH_KIND (kind, kinds & derive->dependent)
        stages |= 1U << derive->stages[derive->artifact_of[kind]];
    return (uint8_t)stages;
}

static ashlari_member *add_member(const ashlar_world *world, ashlari_batch *batch,
                                  ashlari_task *task, ashlari_kinds kinds) {
    const ashlari_derive_options *derive = &world->derive;
    ASHLARI_ASSERT(kinds != 0);
    ashlari_member *member = &batch->members[batch->count++];
    *member = (ashlari_member){.task = task,
                               .batch = batch,
                               .since = task->since,
                               .kinds = kinds,
                               .withdrawn = ashlari_kinds_wanted_throughout(derive) &
                                            ~ashlari_wanted_kinds(world, task->entry.chunk),
                               .optional = task->members ? 0 : task->optional & kinds,
                               .withdrawn_as = ASHLAR_ENDING_CANCELLED,
                               .stages = stages_of(derive, kinds)};
    ashlari_member **end = &task->members;
    while (*end) end = &(*end)->later;
    *end = member;
    batch->blocked_members += task->members != member;
    batch->job_count += member->stages == 1 ? 1 : ashlari_count_bits(member->stages);
    batch->has_dependencies |= member->stages > 1;
    batch->has_clusters |= (kinds & derive->spreading) != 0;
    task->needed = 0;
    return member;
}

/* Moves `taken` on to a member that has a job in this stage. */
static void skip_idle_members(ashlari_batch *batch) {
    while (batch->taken < batch->count &&
           !(batch->members[batch->taken].stages >> batch->stage & 1))
        batch->taken++;
}

/* Begins the first stage from `stage` on that has any jobs. */
static void begin_stage(ashlari_batch *batch, uint32_t stage) {
    ASHLARI_ASSERT(batch->stage_end == batch->finished && batch->finished < batch->job_count);
    if (!batch->has_dependencies) {
        batch->stage_end = batch->job_count;
        skip_idle_members(batch);
        return;
    }
    for (; batch->stage_end == batch->finished; stage++) {
        ASHLARI_ASSERT(stage < ASHLARI_MAX_ARTIFACTS);
        batch->stage = (uint8_t)stage;
        for (uint32_t i = 0; i < batch->count; i++)
            batch->stage_end += batch->members[i].stages >> stage & 1U;
    }
    batch->taken = 0;
    skip_idle_members(batch);
}

/* Adds the needed kinds of a task outside the group. Its other kinds stay queued. */
static void borrow(ashlar_world *world, ashlari_batch *batch, ashlari_task *task) {
    const ashlari_kinds kinds = task->needed;
    add_member(world, batch, task, kinds)->is_borrowed = true;
    if (task->queued & kinds) ashlari_task_dequeue_alone(world, task, kinds);
}

/* Makes a batch of a group and of the tasks that it needs. NULL if memory ran out. */
static ashlari_batch *start(ashlar_world *world, ashlari_task *leader, ashlari_task *const *needed,
                            size_t needed_count) {
    ashlari_schedule *schedule = &world->schedule;
    uint32_t count = leader->live;
    for (size_t i = 0; i < needed_count; i++)
        count += needed[i]->leader != leader || !needed[i]->queued;
    ashlari_batch *batch = ashlari_allocate(world->heap, batch_size(count));
    if (!batch) return NULL;
    /* Batches take ranks 1 to 63 in turn, so that the end of one wakes few groups in vain. */
    schedule->last_wait_rank = schedule->last_wait_rank % 63 + 1;
    *batch = (ashlari_batch){
        .work = {.is_batch = true, .lane = leader->lane, .causes = leader->work.causes},
        .pinned = world->root,
        .wait_rank = schedule->last_wait_rank};
    ashlari_retain(batch->pinned);
    schedule->batch_count++;
    schedule->jobs_left -= leader->live;
    ashlari_queue_push_front(leader->work.link.queue, &batch->work.link, leader->work.link.rank);
    ashlari_link_remove(&leader->work.link);
    for (ashlari_task *task = leader, *next; task; task = next) {
        next = task->next_in_group;
        task->leader = NULL;
        if (task->queued | task->needed)
            add_member(world, batch, task, task->queued | task->needed);
        task->queued = task->optional = 0;
        ashlari_task_prune(schedule, task);
    }
    for (size_t i = 0; i < needed_count; i++) {
        if (needed[i]->needed) borrow(world, batch, needed[i]);
    }
    ASHLARI_ASSERT(batch->count == count);
    if (batch->has_clusters) ashlari_clusters_form(world, batch);
    schedule->jobs_left += batch->job_count;
    begin_stage(batch, 0);
    return batch;
}

/* Leaves `out_batch` NULL if the group's dependencies have made it merge or wait instead. */
static ashlar_status try_start(ashlar_world *world, ashlari_task *leader,
                               ashlari_batch **out_batch) {
    if (!(leader->group_kinds & world->derive.dependent)) {
        *out_batch = start(world, leader, NULL, 0);
        return *out_batch ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
    }
    ashlari_array needed = ashlari_array_make(world->heap, sizeof(ashlari_task *));
    bool can_start;
    ashlar_status status = ashlari_dependencies_gather(world, leader, &needed, &can_start);
    if (can_start) {
        *out_batch = start(world, leader, (ashlari_task *const *)needed.items, needed.count);
        if (!*out_batch) status = ASHLAR_ERROR_MEMORY;
    }
    ashlari_dependencies_forget(&needed);
    return status;
}

/* A group does not start while an earlier batch on one of its chunks has jobs to give, now or in a
 * later stage. Those go first, and the edits that come meanwhile merge into the group. If it cannot
 * start, this either finds such a batch or parks the group. */
static bool is_clear_to_start(ashlari_schedule *schedule, ashlari_task *leader,
                              ashlari_batch **out_earlier) {
    for (; leader->checked; leader->checked = leader->checked->next_in_group) {
        int depth = 0;
        for (ashlari_member *member = leader->checked->members; member; member = member->later) {
            ashlari_batch *batch = member->batch;
            if (has_jobs_to_give(batch)) {
                *out_earlier = batch;
                return false;
            }
            if (batch->stage_end < batch->job_count) {
                ashlari_group_wait(schedule, leader, batch);
                return false;
            }
            depth++;
        }
        if (depth >= MAX_BATCHES_PER_TASK) {
            ashlari_queue_push(&schedule->parked, &leader->work.link, 0);
            return false;
        }
    }
    return true;
}

ashlar_status ashlari_batch_choose(ashlar_world *world, uint32_t lane, uint64_t ranks,
                                   ashlari_batch **out_batch) {
    const ashlari_queue *queue = &world->schedule.lanes[lane].queue;
    *out_batch = NULL;
    for (ashlari_link *link;
         !*out_batch && (link = ashlari_queue_first_in(queue, ranks)) != NULL;) {
        ashlari_work *work = ASHLARI_ITEM_OF(ashlari_work, link, link);
        if (work->is_batch) {
            *out_batch = ASHLARI_ITEM_OF(ashlari_batch, work, work);
            break;
        }
        ashlari_task *leader = ASHLARI_ITEM_OF(ashlari_task, work, work);
        if (is_clear_to_start(&world->schedule, leader, out_batch))
            ASHLARI_TRY(try_start(world, leader, out_batch));
    }
    return ASHLAR_OK;
}

ashlari_member *ashlari_batch_next_member(ashlari_batch *batch) {
    ASHLARI_ASSERT(has_jobs_to_give(batch) && batch->pinned);
    return batch->returned ? batch->returned : &batch->members[batch->taken];
}

static void unpin(ashlari_batch *batch) {
    ashlari_release(batch->pinned);
    batch->pinned = NULL;
}

void ashlari_batch_give(ashlar_world *world, ashlari_batch *batch) {
    if (batch->returned) {
        batch->returned = batch->returned->returned;
    } else {
        batch->taken++;
        skip_idle_members(batch);
    }
    if (!has_jobs_to_give(batch)) {
        ashlari_link_remove(&batch->work.link);
    } else if (batch->taken % JOBS_PER_TURN == 0) {
        ashlari_queue_push(ashlari_queue_for(&world->schedule, &batch->work), &batch->work.link,
                           batch->work.link.rank);
    }
    if (!ashlari_batch_keeps_root(batch)) unpin(batch);
}

void ashlari_batch_take_back(ashlar_world *world, ashlari_member *member) {
    ashlari_batch *batch = member->batch;
    member->job = NULL;
    if (!batch->pinned) {
        ashlari_batch_abort(world, batch, ASHLAR_ENDING_CANCELLED);
        return;
    }
    member->returned = batch->returned;
    batch->returned = member;
    if (!batch->work.link.queue)
        ashlari_queue_push(ashlari_queue_for(&world->schedule, &batch->work), &batch->work.link,
                           batch->work.link.rank);
}

static void drop_head_start(ashlari_head_start *early) {
    ashlari_release(early->publication.root);
    *early = (ashlari_head_start){0};
}

void ashlari_head_start_begin(ashlar_world *world, ashlari_head_start *room) {
    *room = (ashlari_head_start){0};
    /* Borrowing a dependency could put a member behind after it was added, and a member of a
     * cluster does not know when it is finished. */
    world->schedule.head_start = world->derive.dependent | world->derive.spreading ? NULL : room;
}

void ashlari_head_start_end(ashlar_world *world) {
    if (world->schedule.head_start) drop_head_start(world->schedule.head_start);
    world->schedule.head_start = NULL;
}

/* Frees a batch whose members have left their tasks, and wakes the groups that waited for it. */
static void destroy(ashlar_world *world, ashlari_batch *batch) {
    ashlari_schedule *schedule = &world->schedule;
    ASHLARI_ASSERT(schedule->batch_count > 0);
    ASHLARI_ASSERT(schedule->jobs_left >= batch->job_count - batch->finished);
    if (schedule->head_start && schedule->head_start->batch == batch)
        drop_head_start(schedule->head_start);
    const uint64_t waiting = ashlari_bit(0) | ashlari_bit(batch->wait_rank);
    ashlari_table *tasks = &schedule->lanes[batch->work.lane].tasks;
    schedule->jobs_left -= batch->job_count - batch->finished;
    schedule->batch_count--;
    ashlari_link_remove(&batch->work.link);
    ashlari_link_remove(&batch->ending);
    ashlari_release(batch->pinned);
    ashlari_free(world->heap, batch, batch_size(batch->count));
    for (ashlari_link *link; (link = ashlari_queue_first_in(&schedule->parked, waiting)) != NULL;)
        ashlari_group_rank(world, ASHLARI_ITEM_OF(ashlari_task, work.link, link));
    ashlari_table_shrink(tasks);
}

static void leave_task(const ashlari_member *member) {
    ashlari_member **link = &member->task->members;
    while (*link != member) link = &(*link)->later;
    *link = member->later;
}

/* Counts `ending` for each job of a member in `stages`, and releases their results. */
static void end_jobs(ashlar_world *world, ashlari_member *member, uint32_t stages,
                     ashlar_ending ending) {
    for (; stages; stages &= stages - 1) ashlari_stats_note_ending(&world->stats, ending);
    ashlari_results_clear(&member->results, member->attempted);
}

/* Cuts a member of an aborted batch off from its job, which is counted when the host finishes it.
 */
static void abandon(ashlar_world *world, ashlari_member *member, ashlar_ending ending) {
    ashlar_job *job = member->job;
    if (job) {
        job->member = NULL;
        job->aborted_as = ending;
        ashlari_retain(job->root);
        ashlari_atomic_exchange(&job->cancelled, 1);
    }
    end_jobs(world, member, member->stages_done, ending);
}

void ashlari_batch_abort(ashlar_world *world, ashlari_batch *batch, ashlar_ending ending) {
    ashlari_queue doomed = {0};
    ashlari_queue_push(&doomed, &batch->ending, 0);
    for (ashlari_link *link; (link = ashlari_queue_first(&doomed)) != NULL;) {
        batch = ASHLARI_ITEM_OF(ashlari_batch, ending, link);
        ashlari_task *with = NULL;
        for (ashlari_member *member = batch->members; member < batch->members + batch->count;
             member++) {
            if (member->later && member->later->batch->ending.queue != &doomed)
                ashlari_queue_push(&doomed, &member->later->batch->ending, 0);
            leave_task(member);
            abandon(world, member, ending);
            if (!member->kinds) {
                ashlari_task_prune(&world->schedule, member->task);
                continue;
            }
            /* What was borrowed is no part of the edit, and is borrowed again if need be. */
            const uint8_t causes = member->is_borrowed ? ASHLARI_FOR_STREAM : batch->work.causes;
            const bool joins = causes & ASHLARI_ATOMIC_CAUSES;
            ashlari_task_queue(world, member->task, member->kinds, causes, member->since,
                               joins ? with : NULL);
            if (joins) with = member->task;
        }
        destroy(world, batch);
    }
}

/* The kinds of a member that have been marked again since its batch began. */
static ashlari_kinds kinds_behind(const ashlari_member *member) {
    ashlari_kinds changed = member->task->queued;
    for (const ashlari_member *later = member->later; later; later = later->later)
        changed |= later->kinds;
    return changed & member->kinds;
}

static ashlar_ending ending_of(const ashlar_world *world, const ashlari_member *member) {
    if (member->outcome != ASHLAR_ENDING_PUBLISHED) return member->outcome;
    const ashlari_kinds wanted = ashlari_wanted_kinds(world, member->task->entry.chunk);
    if (!member->kinds && wanted) return ASHLAR_ENDING_STALE;
    if (!(member->kinds & wanted)) return ASHLAR_ENDING_CANCELLED;
    if (member->withdrawn & member->attempted) return member->withdrawn_as;
    return kinds_behind(member) ? ASHLAR_ENDING_PUBLISHED_BEHIND : ASHLAR_ENDING_PUBLISHED;
}

/* Only the writer can publish a large batch, and its results have long left the cache. */
ASHLARI_INLINE void prefetch_member(const ashlari_member *member) {
    ashlari_prefetch_range(member->task, sizeof *member->task);
    ASHLARI_EACH_KIND (kind, member->kinds)
        ashlari_prefetch(ashlari_branch_of(member->results.slots[kind]));
}

/* Adds the members from `first` on, up to one that is unfinished. Returns its index. */
static uint32_t add_results(ashlari_publication *publication, const ashlari_batch *batch,
                            uint32_t first) {
    uint32_t index = first;
    for (; index < batch->count; index++) {
        const ashlari_member *member = &batch->members[index];
        if (member->stages_done != member->stages) break;
        if (batch->count - index > LOOK_AHEAD) prefetch_member(member + LOOK_AHEAD);
        ashlari_publication_add(publication, member->task->entry.chunk, &member->results,
                                member->kinds & ~member->withdrawn, kinds_behind(member));
    }
    return index;
}

static void work_ahead(ashlar_world *world, const ashlari_batch *batch) {
    ashlari_head_start *early = world->schedule.head_start;
    if (!early || batch->count < LARGE_BATCH) return;
    if (!early->batch)
        *early = (ashlari_head_start){batch, world->root->version, 0, {.world = world}};
    if (early->batch == batch && early->version == world->root->version)
        early->added = add_results(&early->publication, batch, early->added);
}

static ashlar_status publish(ashlar_world *world, const ashlari_batch *batch) {
    ASHLARI_ASSERT(batch->finished == batch->job_count && batch->blocked_members == 0);
    ashlari_publication publication = {.world = world};
    uint32_t added = 0;
    ashlari_head_start *early = world->schedule.head_start;
    if (early && early->batch == batch && early->version == world->root->version) {
        publication = early->publication;
        added = early->added;
        *early = (ashlari_head_start){0};
    }
    (void)add_results(&publication, batch, added);
    return ashlari_publication_commit(&publication);
}

/* Ends a batch that has been published, and lists those that were waiting for it alone. */
static void retire(ashlar_world *world, ashlari_batch *batch, ashlari_queue *ready) {
    const double now = ashlari_clock_read(&world->derive.clock);
    for (ashlari_member *member = batch->members; member < batch->members + batch->count;
         member++) {
        if (batch->members + batch->count - member > LOOK_AHEAD)
            prefetch_member(member + LOOK_AHEAD);
        ASHLARI_ASSERT(member->task->members == member && member->stages_done == member->stages);
        const ashlar_ending ending = ending_of(world, member);
        if (ending == ASHLAR_ENDING_PUBLISHED || ending == ASHLAR_ENDING_PUBLISHED_BEHIND)
            ashlari_samples_add(&world->stats.lags, now - member->since);
        end_jobs(world, member, member->stages, ending);
        ashlari_batch *next = member->later ? member->later->batch : NULL;
        if (next && --next->blocked_members == 0 && next->finished == next->job_count)
            ashlari_queue_push(ready, &next->ending, 0);
        leave_task(member);
        ashlari_task_prune(&world->schedule, member->task);
    }
    destroy(world, batch);
}

static ashlar_status begin_next_stage(ashlar_world *world, ashlari_batch *batch) {
    ASHLARI_TRY(ashlari_dependencies_stage(world, batch));
    if (batch->finished == batch->job_count) return ASHLAR_OK;
    begin_stage(batch, batch->stage + 1U);
    ashlari_queue_push_front(ashlari_queue_for(&world->schedule, &batch->work), &batch->work.link,
                             batch->work.link.rank);
    return ASHLAR_OK;
}

ashlar_status ashlari_batch_complete(ashlar_world *world, ashlari_member *member,
                                     ashlar_ending *out_ending) {
    ashlari_batch *batch = member->batch;
    ASHLARI_ASSERT(batch->finished < batch->stage_end);
    ASHLARI_ASSERT((member->stages & ~member->stages_done) >> batch->stage & 1);
    member->stages_done |= (uint8_t)(1U << batch->stage);
    world->schedule.jobs_left--;
    if (++batch->finished == batch->stage_end && batch->finished < batch->job_count &&
        begin_next_stage(world, batch) != ASHLAR_OK) {
        *out_ending = ASHLAR_ENDING_FAILED;
        ashlari_batch_abort(world, batch, ASHLAR_ENDING_FAILED);
        return ASHLAR_ERROR_MEMORY;
    }
    if (batch->finished == batch->job_count) unpin(batch);
    *out_ending = ending_of(world, member);
    if (batch->finished < batch->job_count || batch->blocked_members > 0) {
        work_ahead(world, batch);
        if (*out_ending <= ASHLAR_ENDING_PUBLISHED_BEHIND) *out_ending = ASHLAR_ENDING_WAITING;
        return ASHLAR_OK;
    }
    ashlar_status status = ASHLAR_OK;
    ashlari_queue *ready = &world->schedule.ready;
    ashlari_queue_push(ready, &batch->ending, 0);
    bool own = true;
    for (ashlari_link *link; (link = ashlari_queue_first(ready)) != NULL; own = false) {
        batch = ASHLARI_ITEM_OF(ashlari_batch, ending, link);
        if (publish(world, batch) == ASHLAR_OK) {
            retire(world, batch, ready);
            continue;
        }
        status = ASHLAR_ERROR_MEMORY;
        if (own) *out_ending = ASHLAR_ENDING_FAILED;
        ashlari_batch_abort(world, batch, ASHLAR_ENDING_FAILED);
    }
    return status;
}

/* Lists the batches that begin with this task, and so each of them once. */
static ashlar_status collect_batches(void *batches, void *record) {
    const ashlari_task *task = record;
    for (ashlari_member *member = task->members; member; member = member->later) {
        if (member == member->batch->members)
            ashlari_queue_push(batches, &member->batch->ending, 0);
    }
    return ASHLAR_OK;
}

void ashlari_batches_destroy(ashlar_world *world) {
    ashlari_schedule *schedule = &world->schedule;
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        (void)ashlari_table_visit(&schedule->lanes[lane].tasks, NULL, collect_batches,
                                  &schedule->ready);
    for (ashlari_link *link; (link = ashlari_queue_first(&schedule->ready)) != NULL;)
        ashlari_batch_abort(world, ASHLARI_ITEM_OF(ashlari_batch, ending, link),
                            ASHLAR_ENDING_CANCELLED);
    for (ashlari_link *link; (link = ashlari_queue_first(&schedule->jobs_out)) != NULL;) {
        ashlari_link_remove(link);
        ASHLARI_ITEM_OF(ashlar_job, out, link)->world = NULL;
    }
    for (int lane = 0; lane < ASHLARI_LANE_COUNT; lane++)
        ashlari_table_clear(&schedule->lanes[lane].tasks);
}
