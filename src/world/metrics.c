/* ashlar_world_get_metrics(): the counters, and percentiles of the latest timings. */
#include "base/exact.h"
#include "base/sized.h"
#include "world/derive/table.h"
#include "world/state/world.h"
#include "world/stream.h"

#include <ashlar/metrics.h>

static ashlar_percentiles percentiles_of(const ashlari_samples *samples) {
    const size_t count =
        samples->added < ASHLARI_SAMPLE_COUNT ? (size_t)samples->added : ASHLARI_SAMPLE_COUNT;
    if (count == 0) return (ashlar_percentiles){0, 0};
    float sorted[ASHLARI_SAMPLE_COUNT];
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > samples->seconds[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = samples->seconds[i];
    }
    return (ashlar_percentiles){sorted[(count + 1) / 2 - 1], sorted[(count * 99 + 99) / 100 - 1]};
}

typedef struct ages {
    double now;
    ashlari_kinds with_safety;
    ashlar_world_metrics *metrics;
} ages;

static void note_age(const ages *found, ashlari_kinds kinds, double since) {
    ashlar_world_metrics *metrics = found->metrics;
    if (kinds) metrics->dirty_age = ashlari_fmax(metrics->dirty_age, found->now - since);
    if (kinds & found->with_safety)
        metrics->safety_overlay_age = ashlari_fmax(metrics->safety_overlay_age, found->now - since);
}

static void find_ages(const ashlar_world *world, ashlar_world_metrics *metrics) {
    const ages found = {ashlari_clock_read(&world->derive.clock), world->derive.with_safety,
                        metrics};
    for (ashlari_link *link = ashlari_queue_first(&world->schedule.ages); link;
         link = ashlari_link_next(link)) {
        const ashlari_task *task = ASHLARI_ITEM_OF(ashlari_task, in_ages, link);
        if (link->rank > 0 && found.now - task->first_since <= metrics->dirty_age) return;
        note_age(&found, task->queued, task->since);
        for (const ashlari_member *member = task->members; member; member = member->later)
            note_age(&found, member->kinds, member->since);
    }
}

static void add_streaming(const ashlar_world *world, ashlar_world_metrics *metrics) {
    const ashlari_stream *stream = world->stream;
    metrics->stream_backlog = ashlari_stream_backlog(world);
    metrics->requests_out = ashlari_saturate(stream->requests.count);
    metrics->loads_queued = ashlari_saturate(stream->counts[ASHLARI_COUNT_LOADABLE]);
    metrics->saves_queued = ashlari_saturate(stream->saves.count);
    metrics->wanted_chunks = ashlari_saturate(stream->counts[ASHLARI_COUNT_WANTED]);
    metrics->unsaved_chunks = ashlari_saturate(stream->unsaved_count);
    metrics->bytes_in_flight = stream->bytes_in_flight;
    if (metrics->wanted_chunks > 0)
        metrics->unknown_share =
            (double)stream->counts[ASHLARI_COUNT_MISSING] / metrics->wanted_chunks;
}

ashlar_status ashlar_world_get_metrics(const ashlar_world *world,
                                       ashlar_world_metrics *out_metrics) {
    if (!world || !ASHLARI_CAN_WRITE_SIZED(ashlar_world_metrics, out_metrics))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_stats *stats = &world->stats;
    ashlar_world_metrics metrics = {
        .jobs_left = ashlari_saturate(world->schedule.jobs_left),
        .resident_bytes = (uint64_t)ashlari_atomic_load(&world->heap->bytes),
        .jobs_out = ashlari_saturate(world->schedule.jobs_out.count),
        .stale_dropped = stats->endings[ASHLAR_ENDING_STALE] + stats->stale_loads};
    memcpy(metrics.endings, stats->endings, sizeof stats->endings);
    if (world->stream) add_streaming(world, &metrics);
    if (world->derive.clock.now) {
        find_ages(world, &metrics);
        metrics.artifact_lag = percentiles_of(&stats->lags);
        metrics.mesh_rebuild = percentiles_of(&stats->builds[ASHLARI_MESH_ARTIFACT]);
        metrics.collider_rebuild = percentiles_of(&stats->builds[ASHLARI_COLLIDER_ARTIFACT]);
        metrics.light_rebuild = percentiles_of(&stats->builds[ASHLARI_LIGHT_ARTIFACT]);
        metrics.navigation_rebuild = percentiles_of(&stats->builds[ASHLARI_NAVIGATION_ARTIFACT]);
    }
    ashlari_write_sized(out_metrics, &metrics, sizeof metrics);
    return ASHLAR_OK;
}
