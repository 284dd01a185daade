#include "world/stream/pressure.h"

#include "world/state/budget.h"
#include "world/state/world.h"
#include "world/stream/resident.h"

#define OUTER_RANKS (UINT64_MAX << ASHLARI_RANK_OUTER)

/* Shedding frees memory only once the meshes are withdrawn and the host has released its older
 * snapshots. To shed again sooner would shed too much. */
enum { CALLS_BETWEEN_SHEDS = 3 };

ashlari_link *ashlari_pressure_next_request(const ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    const uint64_t flying = stream->bytes_in_flight;
    /* One request may always be out, however large. */
    const uint64_t flight = flying ? flying + stream->mean_load_bytes : 0;
    const uint64_t memory = ashlari_resident_bytes(world) + flying + stream->mean_load_bytes;
    ashlari_link *core = ashlari_queue_first_in(&stream->loads, ~OUTER_RANKS);
    if (core && flight <= stream->options.flight_budget && memory <= stream->options.memory_budget)
        return core;
    if (flight > ashlari_unreserved(stream, stream->options.flight_budget)) return NULL;
    if (stream->saves.count > 0) return ashlari_queue_first(&stream->saves);
    return memory <= ashlari_load_limit(stream) ? ashlari_queue_first(&stream->loads) : NULL;
}

static void cancel_render_jobs(const ashlar_world *world) {
    const ashlari_queue *out = &world->schedule.jobs_out;
    for (ashlari_link *link = ashlari_queue_first_in(out, ASHLARI_RENDER_RANKS); link;
         link = ashlari_link_next(link))
        ashlar_job_cancel(ASHLARI_ITEM_OF(ashlar_job, out, link));
}

/* Sheds about `bytes` from `ranks`, the furthest first. */
static void shed(ashlar_world *world, uint64_t ranks, uint64_t bytes) {
    ashlari_stream *stream = world->stream;
    if (stream->loaded_is_stale) ashlari_residents_requeue_all(world, &stream->loaded, OUTER_RANKS);
    stream->loaded_is_stale = false;
    const uint64_t each = ashlari_resident_bytes(world) / (stream->loaded.count + 1) + 1;
    for (uint64_t freed = 0; freed < bytes && stream->loaded.ranks & ranks; freed += each) {
        ashlari_link *link =
            stream->loaded.heads[ashlari_highest_bit(stream->loaded.ranks & ranks)];
        ashlari_resident *record = ASHLARI_ITEM_OF(ashlari_resident, link, link);
        record->shed = true;
        ashlari_resident_requeue(world, record);
        stream->next_shed = stream->calls + CALLS_BETWEEN_SHEDS;
    }
}

void ashlari_pressure_relieve(ashlar_world *world) {
    const ashlari_stream *stream = world->stream;
    const uint64_t resident = ashlari_resident_bytes(world);
    const uint64_t step = stream->options.memory_budget / 32;
    if (resident > ashlari_render_limit(stream)) cancel_render_jobs(world);
    if (stream->calls < stream->next_shed || resident + step <= ashlari_load_limit(stream)) return;
    const ashlari_link *waiting = ashlari_queue_first_in(&stream->loads, OUTER_RANKS);
    if (resident > ashlari_render_limit(stream)) {
        shed(world, OUTER_RANKS, resident - ashlari_render_limit(stream) + step);
    } else if (waiting && resident + stream->mean_load_bytes > ashlari_load_limit(stream)) {
        /* Only for a load that is two ranks nearer, or the two would evict each other for ever. */
        shed(world, UINT64_MAX << waiting->rank << 2, resident + step - ashlari_load_limit(stream));
    }
}
