#include "world/jobs/batch.h"

#include "base/error.h"
#include "world/jobs/job.h"
#include "world/jobs/publish.h"
#include "world/state/world.h"

enum {
    MAX_WAVES_PER_TASK = 4, /* Behind a job that is stuck, no more than these pile up. */
    LOOK_AHEAD = 8,
    JOBS_PER_TURN = 16 /* Then a large wave lets the others of its rank go first. */
};

static size_t wave_size(uint32_t count) {
    return sizeof(ashlari_wave) + count * sizeof(ashlari_member);
}

static bool has_jobs_to_give(const ashlari_wave *wave) {
    return wave->taken < wave->count || wave->returned;
}

static void enlist(const ashlar_world *world, ashlari_wave *wave, ashlari_task *task) {
    ashlari_member *member = &wave->members[wave->count++];
    *member =
        (ashlari_member){.task = task, .wave = wave, .since = task->since, .kinds = task->queued};
    if (!(ashlari_wanted_kinds(world, task->entry.chunk) & ASHLARI_RENDER_KINDS))
        member->withdrawn = ASHLAR_ENDING_CANCELLED;
    ashlari_member **end = &task->members;
    while (*end) end = &(*end)->later;
    *end = member;
    wave->behind_others += task->members != member;
    task->queued = 0;
}

static ashlar_status start(ashlar_world *world, ashlari_task *leader, ashlari_wave **out_wave) {
    ashlari_wave *wave = ashlari_allocate(world->heap, wave_size(leader->live));
    if (!wave) return ASHLAR_ERROR_MEMORY;
    *wave = (ashlari_wave){.work = {.is_wave = true, .causes = leader->work.causes},
                           .pinned = world->root};
    ashlari_retain(wave->pinned);
    world->schedule.wave_count++;
    ashlari_queue_push_front(&world->schedule.queue, &wave->work.link, leader->work.link.rank);
    ashlari_link_remove(&leader->work.link);
    for (ashlari_task *task = leader, *next; task; task = next) {
        next = task->next_in_group;
        task->leader = NULL;
        if (task->queued) enlist(world, wave, task);
        ashlari_task_prune(&world->schedule, task);
    }
    *out_wave = wave;
    return ASHLAR_OK;
}

/* A group does not start while an earlier wave on one of its chunks has jobs to give: those go
 * first, and the edits meanwhile merge. False if it has to wait for a wave to end. */
static bool find_earlier_wave(ashlari_task *leader, ashlari_wave **out_wave) {
    for (; leader->checked; leader->checked = leader->checked->next_in_group) {
        int depth = 0;
        for (ashlari_member *member = leader->checked->members; member; member = member->later) {
            if (has_jobs_to_give(member->wave)) {
                *out_wave = member->wave;
                return true;
            }
            depth++;
        }
        if (depth >= MAX_WAVES_PER_TASK) return false;
    }
    return true;
}

ashlar_status ashlari_wave_choose(ashlar_world *world, uint64_t ranks, ashlari_wave **out_wave) {
    *out_wave = NULL;
    for (ashlari_link *link;
         (link = ashlari_queue_first_in(&world->schedule.queue, ranks)) != NULL;) {
        ashlari_work *work = ASHLARI_ITEM_OF(ashlari_work, link, link);
        if (work->is_wave) {
            *out_wave = ASHLARI_ITEM_OF(ashlari_wave, work, work);
            break;
        }
        ashlari_task *leader = ASHLARI_ITEM_OF(ashlari_task, work, work);
        if (find_earlier_wave(leader, out_wave))
            return *out_wave ? ASHLAR_OK : start(world, leader, out_wave);
        ashlari_queue_push(&world->schedule.parked, link, 0);
    }
    return ASHLAR_OK;
}

ashlari_member *ashlari_wave_next_member(ashlari_wave *wave) {
    return wave->returned ? wave->returned : &wave->members[wave->taken];
}

static void unpin(ashlari_wave *wave) {
    ashlari_release(wave->pinned);
    wave->pinned = NULL;
}

void ashlari_wave_give(ashlar_world *world, ashlari_wave *wave) {
    if (wave->returned) {
        wave->returned = wave->returned->returned;
    } else {
        wave->taken++;
    }
    if (!has_jobs_to_give(wave)) {
        ashlari_link_remove(&wave->work.link);
    } else if (wave->taken % JOBS_PER_TURN == 0) {
        ashlari_queue_push(&world->schedule.queue, &wave->work.link, wave->work.link.rank);
    }
    /* Its job's leases are all that it needs, and a root would keep evicted chunks alive. */
    if (wave->count == 1) unpin(wave);
}

void ashlari_wave_take_back(ashlar_world *world, ashlari_member *member, uint32_t rank) {
    ashlari_wave *wave = member->wave;
    member->job = NULL;
    if (!wave->pinned) {
        ashlari_wave_abort(world, wave, ASHLAR_ENDING_CANCELLED);
        return;
    }
    member->returned = wave->returned;
    wave->returned = member;
    if (!wave->work.link.queue) ashlari_queue_push(&world->schedule.queue, &wave->work.link, rank);
}

/* Its members have left their tasks. */
static void destroy(ashlar_world *world, ashlari_wave *wave) {
    ashlari_schedule *schedule = &world->schedule;
    schedule->jobs_left -= wave->count - wave->finished;
    schedule->wave_count--;
    ashlari_link_remove(&wave->work.link);
    ashlari_link_remove(&wave->ending);
    ashlari_release(wave->pinned);
    ashlari_free(world->heap, wave, wave_size(wave->count));
    for (ashlari_link *link; (link = ashlari_queue_first(&schedule->parked)) != NULL;)
        ashlari_group_rank(world, ASHLARI_ITEM_OF(ashlari_task, work.link, link));
    ashlari_table_shrink(&schedule->tasks);
}

static void leave_task(const ashlari_member *member) {
    ashlari_member **link = &member->task->members;
    while (*link != member) link = &(*link)->later;
    *link = member->later;
}

static void abandon(ashlar_world *world, ashlari_member *member, ashlar_ending ending) {
    if (member->job) {
        member->job->member = NULL;
        member->job->aborted_as = ending;
        ashlari_retain(member->job->root);
        ashlar_job_cancel(member->job);
    } else if (member->outcome) {
        ashlari_stats_note_ending(&world->stats, ending);
        ashlari_results_clear(&member->results, member->attempted);
    }
}

void ashlari_wave_abort(ashlar_world *world, ashlari_wave *wave, ashlar_ending ending) {
    ashlari_queue doomed = {0};
    ashlari_queue_push(&doomed, &wave->ending, 0);
    for (ashlari_link *link; (link = ashlari_queue_first(&doomed)) != NULL;) {
        wave = ASHLARI_ITEM_OF(ashlari_wave, ending, link);
        ashlari_task *with = NULL;
        for (ashlari_member *member = wave->members; member < wave->members + wave->count;
             member++) {
            if (member->later && member->later->wave->ending.queue != &doomed)
                ashlari_queue_push(&doomed, &member->later->wave->ending, 0);
            leave_task(member);
            abandon(world, member, ending);
            if (!member->kinds) {
                ashlari_task_prune(&world->schedule, member->task);
                continue;
            }
            ashlari_task_queue(world, member->task, member->kinds, wave->work.causes, member->since,
                               with);
            with = member->task;
        }
        destroy(world, wave);
    }
}

/* The kinds of a member, the first of its task, that have changed since its wave began. */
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
    if (member->withdrawn && member->attempted & ASHLARI_RENDER_KINDS) return member->withdrawn;
    return kinds_behind(member) ? ASHLAR_ENDING_PUBLISHED_BEHIND : ASHLAR_ENDING_PUBLISHED;
}

/* No other thread can help a large wave to land, and what it lands has long left the cache. */
ASHLARI_INLINE void prefetch_member(const ashlari_member *member) {
    ashlari_prefetch_range(member->task, sizeof *member->task);
    ASHLARI_EACH_KIND (kind, member->kinds)
        ashlari_prefetch(ashlari_branch_of(member->results.slots[kind]));
}

static ashlar_status publish(ashlar_world *world, const ashlari_wave *wave) {
    ashlari_landing landing = {.world = world};
    for (const ashlari_member *member = wave->members; member < wave->members + wave->count;
         member++) {
        if (wave->members + wave->count - member > LOOK_AHEAD) prefetch_member(member + LOOK_AHEAD);
        ashlari_landing_add(&landing, member->task->entry.chunk, &member->results,
                            member->kinds & ~(member->withdrawn ? ASHLARI_RENDER_KINDS : 0),
                            kinds_behind(member));
    }
    return ashlari_landing_publish(&landing);
}

/* Ends a wave that has been published, and lists those that were waiting for it alone. */
static void retire(ashlar_world *world, ashlari_wave *wave, ashlari_queue *ready) {
    const double now = ashlari_clock_read(&world->derive.clock);
    for (ashlari_member *member = wave->members; member < wave->members + wave->count; member++) {
        const ashlar_ending ending = ending_of(world, member);
        ashlari_stats_note_ending(&world->stats, ending);
        if (ending <= ASHLAR_ENDING_PUBLISHED_BEHIND)
            ashlari_samples_add(&world->stats.lags, now - member->since);
        ashlari_results_clear(&member->results, member->attempted);
        ashlari_wave *next = member->later ? member->later->wave : NULL;
        if (next && --next->behind_others == 0 && next->finished == next->count)
            ashlari_queue_push(ready, &next->ending, 0);
        leave_task(member);
        ashlari_task_prune(&world->schedule, member->task);
    }
    destroy(world, wave);
}

ashlar_status ashlari_wave_complete(ashlar_world *world, ashlari_member *member,
                                    ashlar_ending *out_ending) {
    ashlari_wave *wave = member->wave;
    world->schedule.jobs_left--;
    if (++wave->finished == wave->count) unpin(wave);
    *out_ending = ending_of(world, member);
    if (wave->finished < wave->count || wave->behind_others > 0) {
        if (*out_ending <= ASHLAR_ENDING_PUBLISHED_BEHIND) *out_ending = ASHLAR_ENDING_WAITING;
        return ASHLAR_OK;
    }
    ashlar_status status = ASHLAR_OK;
    ashlari_queue *ready = &world->schedule.ready;
    ashlari_queue_push(ready, &wave->ending, 0);
    bool own = true;
    for (ashlari_link *link; (link = ashlari_queue_first(ready)) != NULL; own = false) {
        wave = ASHLARI_ITEM_OF(ashlari_wave, ending, link);
        if (publish(world, wave) == ASHLAR_OK) {
            retire(world, wave, ready);
            continue;
        }
        status = ASHLAR_ERROR_MEMORY;
        if (own) *out_ending = ASHLAR_ENDING_FAILED;
        ashlari_wave_abort(world, wave, ASHLAR_ENDING_FAILED);
    }
    return status;
}

/* Lists the waves that begin with this task, and so each of them once. */
static ashlar_status collect_waves(void *waves, void *record) {
    const ashlari_task *task = record;
    for (ashlari_member *member = task->members; member; member = member->later) {
        if (member == member->wave->members) ashlari_queue_push(waves, &member->wave->ending, 0);
    }
    return ASHLAR_OK;
}

void ashlari_waves_destroy(ashlar_world *world) {
    ashlari_schedule *schedule = &world->schedule;
    (void)ashlari_table_visit(&schedule->tasks, NULL, collect_waves, &schedule->ready);
    for (ashlari_link *link; (link = ashlari_queue_first(&schedule->ready)) != NULL;)
        ashlari_wave_abort(world, ASHLARI_ITEM_OF(ashlari_wave, ending, link),
                           ASHLAR_ENDING_CANCELLED);
    for (ashlari_link *link; (link = ashlari_queue_first(&schedule->jobs_out)) != NULL;) {
        ashlari_link_remove(link);
        ASHLARI_ITEM_OF(ashlar_job, out, link)->world = NULL;
    }
    ashlari_table_clear(&schedule->tasks);
}
