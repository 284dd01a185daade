#include "world/jobs/dependencies.h"

#include "base/error.h"
#include "world/jobs/group.h"
#include "world/state/world.h"

/* Steady edits around a group could keep it waiting for ever. While streaming it waits once at most
 * for each of the chunks that it reads, which are seldom more than 27. */
enum { MAX_WAITS = 32 };

typedef struct gathering {
    ashlar_world *world;
    ashlari_task *leader;
    ashlari_array *tasks;
    bool may_wait;
    ashlari_batch *awaited; /* Once this is set, the search is over. */
} gathering;

static ashlari_task *task_at(const ashlari_array *tasks, size_t index) {
    return ((ashlari_task *const *)tasks->items)[index];
}

/* The latest batch that builds any of `kinds` for a task, or NULL. */
static ashlari_batch *batch_building(const ashlari_task *task, ashlari_kinds kinds) {
    ashlari_batch *batch = NULL;
    for (const ashlari_member *member = task->members; member; member = member->later) {
        if (member->kinds & kinds) batch = member->batch;
    }
    return batch;
}

static ashlar_status need(gathering *search, uint32_t kind, const int32_t chunk[3]) {
    ashlari_task *task = ashlari_task_find(&search->world->schedule, ASHLARI_MAIN_LANE, chunk);
    const ashlari_kinds kinds = 1U << kind;
    if (!task || task->needed & kinds) return ASHLAR_OK;
    if (task->queued & kinds) {
        if (task->leader == search->leader) return ASHLAR_OK;
    } else {
        ashlari_batch *batch = batch_building(task, kinds);
        if (!batch) return ASHLAR_OK;
        if (search->may_wait) {
            search->awaited = batch;
            return ASHLAR_OK;
        }
    }
    if (!task->needed) ASHLARI_TRY(ashlari_array_push(search->tasks, (const void *)&task));
    task->needed |= kinds;
    return ASHLAR_OK;
}

static ashlar_status need_inputs(gathering *search, const ashlari_task *task, ashlari_kinds kinds) {
    const ashlar_world *world = search->world;
    const ashlari_derive_options *derive = &world->derive;
    const int32_t *chunk = task->entry.chunk;
    if (!kinds) return ASHLAR_OK;
    ASHLARI_EACH_KIND (kind, kinds & ashlari_wanted_kinds(world, chunk)) {
        if (!ashlari_kind_may_yield_at(derive, &world->root->grid, kind, chunk)) continue;
        ASHLARI_EACH_KIND (dependency, ashlari_kind_dependencies(derive, kind)) {
            const ashlar_box offsets = ashlari_kind_reach_in_chunks(derive, kind, dependency);
            ASHLARI_EACH_IN_BOX (offset, &offsets) {
                const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1],
                                       chunk[2] + offset[2]};
                if (search->awaited) return ASHLAR_OK;
                if (!ashlari_is_chunk(at)) continue;
                ASHLARI_ASSERT(ashlari_wanted_kinds(world, at) >> dependency & 1);
                ASHLARI_TRY(need(search, dependency, at));
            }
        }
    }
    return ASHLAR_OK;
}

/* Last stage first: a kind needs only earlier ones, so one pass finds all. */
static ashlar_status find_needs(gathering *search) {
    for (uint32_t stage = ASHLARI_MAX_ARTIFACTS - 1; stage > 0; stage--) {
        const ashlari_kinds kinds = ashlari_kinds_in_stage(&search->world->derive, stage);
        if (!kinds) continue;
        for (const ashlari_task *task = search->leader; task; task = task->next_in_group)
            ASHLARI_TRY(need_inputs(search, task, task->queued & kinds));
        for (size_t i = 0; i < search->tasks->count; i++) {
            const ashlari_task *task = task_at(search->tasks, i);
            ASHLARI_TRY(need_inputs(search, task, task->needed & kinds));
        }
    }
    return ASHLAR_OK;
}

/* To borrow from an edit's group would publish a part of that edit. False if there is none. */
static bool merge_with_edits(const gathering *search) {
    const ashlari_task *own = search->leader;
    bool merged = false;
    for (size_t i = 0; i < search->tasks->count; i++) {
        const ashlari_task *task = task_at(search->tasks, i);
        if (!(task->needed & task->queued) || task->leader == own->leader ||
            !ashlari_work_is_atomic(&task->leader->work))
            continue;
        ashlari_groups_merge(own->leader, task->leader);
        merged = true;
    }
    if (merged) ashlari_group_rank(search->world, own->leader);
    return merged;
}

/* Priority inheritance: urgent work must not wait for a batch that the budgets hold back. */
static void lend_priority(ashlari_batch *batch, uint32_t rank) {
    ashlari_link *link = &batch->work.link;
    if (link->rank <= rank) return;
    if (link->queue) {
        ashlari_queue_push_front(link->queue, link, rank);
    } else {
        link->rank = rank;
    }
}

void ashlari_group_wait(ashlari_schedule *schedule, ashlari_task *leader, ashlari_batch *batch) {
    ASHLARI_ASSERT(leader->work.link.queue == ashlari_queue_for(schedule, &leader->work) &&
                   batch->wait_rank > 0);
    lend_priority(batch, leader->work.link.rank);
    ashlari_queue_push(&schedule->parked, &leader->work.link, batch->wait_rank);
}

ashlar_status ashlari_dependencies_gather(ashlar_world *world, ashlari_task *leader,
                                          ashlari_array *tasks, bool *out_can_start) {
    ASHLARI_ASSERT(leader->leader == leader && tasks->count == 0);
    *out_can_start = false;
    gathering search = {.world = world,
                        .leader = leader,
                        .tasks = tasks,
                        .may_wait = !ashlari_work_is_atomic(&leader->work) &&
                                    leader->work.waits < MAX_WAITS};
    ASHLARI_TRY(find_needs(&search));
    if (search.awaited) {
        leader->work.waits++;
        ashlari_group_wait(&world->schedule, leader, search.awaited);
        return ASHLAR_OK;
    }
    if (merge_with_edits(&search)) return ASHLAR_OK;
    /* The new batch will be published after every earlier one of the tasks that it borrows. */
    for (size_t i = 0; i < tasks->count; i++) {
        for (ashlari_member *member = task_at(tasks, i)->members; member; member = member->later)
            lend_priority(member->batch, leader->work.link.rank);
    }
    *out_can_start = true;
    return ASHLAR_OK;
}

void ashlari_dependencies_forget(ashlari_array *tasks) {
    for (size_t i = 0; i < tasks->count; i++) task_at(tasks, i)->needed = 0;
    ashlari_array_clear(tasks);
}

/* How far past its own chunk `reader` reads the result of `kind` at `chunk`. */
static ashlar_box reach_into(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                             uint32_t reader, uint32_t kind, const int32_t chunk[3]) {
    ashlar_box reach = ashlari_kind_reach(derive, reader, kind);
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, reader);
    if (!descriptor->footprint_into) return reach;
    const ashlar_footprint part =
        descriptor->footprint_into(derive, root, root, reader - descriptor->first_kind, chunk);
    for (int axis = 0; axis < 3; axis++) {
        reach.min[axis] = ashlari_max(reach.min[axis], -(int32_t)part.below[axis]);
        reach.max[axis] = ashlari_min(reach.max[axis], (int32_t)part.above[axis]);
    }
    return reach;
}

/* Makes the readers of a result that has been rebuilt required, as far as it may have changed. */
static void require_readers(const ashlar_world *world, const ashlari_batch *batch, uint32_t kind,
                            const int32_t chunk[3], ashlari_slot before, ashlari_slot after) {
    const ashlari_derive_options *derive = &world->derive;
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    if (!descriptor->compare) return;
    ashlar_box changed = ashlari_box_cube(0, ASHLAR_CHUNK_SIZE - 1);
    if (before != ASHLARI_ABSENT && after != ASHLARI_ABSENT) {
        if (before == after) return;
        changed = descriptor->compare(before, after);
        if (ashlari_box_is_empty(&changed)) return;
    }
    ASHLARI_EACH_KIND (reader, ashlari_kind_readers(derive, batch->pinned, kind)) {
        const ashlar_box reach = reach_into(derive, batch->pinned, reader, kind, chunk);
        ashlar_box cells;
        for (int axis = 0; axis < 3; axis++) {
            cells.min[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE + changed.min[axis] - reach.max[axis];
            cells.max[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE + changed.max[axis] - reach.min[axis];
        }
        const ashlar_box chunks = ashlari_chunks_of(&cells);
        ASHLARI_EACH_IN_BOX (at, &chunks) {
            const ashlari_task *task =
                ashlari_is_chunk(at) ? ashlari_task_find(&world->schedule, ASHLARI_MAIN_LANE, at)
                                     : NULL;
            if (task && task->members && task->members->batch == batch)
                task->members->optional &= ~(1U << reader);
        }
    }
}

static void drop_optional(ashlar_world *world, ashlari_batch *batch, uint32_t stage) {
    const ashlari_kinds kinds = ashlari_kinds_in_stage(&world->derive, stage);
    for (ashlari_member *member = batch->members; member < batch->members + batch->count;
         member++) {
        if (!(member->optional & kinds)) continue;
        member->kinds &= ~(member->optional & kinds);
        if (member->kinds & kinds) continue;
        ASHLARI_ASSERT(member->stages >> stage & 1);
        member->stages &= (uint8_t)~(1U << stage);
        batch->job_count--;
        world->schedule.jobs_left--;
    }
}

ashlar_status ashlari_dependencies_stage(ashlar_world *world, ashlari_batch *batch) {
    ASHLARI_ASSERT(batch->finished == batch->stage_end && batch->has_dependencies);
    const ashlari_kinds kinds =
        ashlari_kinds_in_stage(&world->derive, batch->stage) & world->derive.depended_on;
    ashlar_snapshot *root = ashlari_root_fork(batch->pinned);
    if (!root) return ASHLAR_ERROR_MEMORY;
    /* No job is out, so none reads the old root. */
    ashlari_release(batch->pinned);
    batch->pinned = root;
    for (const ashlari_member *member = batch->members; member < batch->members + batch->count;
         member++) {
        const int32_t *chunk = member->task->entry.chunk;
        ASHLARI_EACH_KIND (kind, member->attempted & kinds) {
            ashlari_tree *results = &root->derived[kind].results;
            const ashlari_slot result = member->results.slots[kind];
            const ashlari_slot old = ashlari_tree_get(results, chunk);
            require_readers(world, batch, kind, chunk, old, result);
            if (old != result) ASHLARI_TRY(ashlari_tree_set(results, world->heap, chunk, result));
        }
    }
    drop_optional(world, batch, batch->stage + 1U);
    return ASHLAR_OK;
}
