#include "world/stream/pressure.h"

#include "world/state/budget.h"
#include "world/state/world.h"
#include "world/stream/block.h"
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

/* Sheds about `bytes` from `ranks`, the furthest first, and looks at `steps` blocks at most. */
static void shed(ashlar_world *world, uint64_t ranks, uint64_t bytes, uint32_t steps) {
    ashlari_stream *stream = world->stream;
    ashlari_queue *loaded = &stream->loaded;
    const uint64_t each =
        ashlari_resident_bytes(world) / (stream->counts[ASHLARI_COUNT_STAYING] + 1) + 1;
    for (uint64_t freed = 0; freed < bytes && loaded->ranks & ranks && steps > 0; steps--) {
        ashlari_link *link = loaded->heads[ashlari_highest_bit(loaded->ranks & ranks)];
        ashlari_resident_block *block = ASHLARI_ITEM_OF(ashlari_resident_block, in_loaded, link);
        uint32_t rank;
        uint64_t furthest = ashlari_block_furthest(world, block, &rank);
        if (rank < link->rank) {
            ashlari_queue_push(loaded, link, rank);
            continue;
        }
        for (; furthest && freed < bytes; furthest &= furthest - 1, freed += each)
            block->shed |= ashlari_bit(ashlari_lowest_bit(furthest));
        ashlari_residents_requeue_in(world, block, block->shed);
        stream->next_shed = stream->calls + CALLS_BETWEEN_SHEDS;
    }
}

/* The bytes that should be shed now, or 0, and the ranks to shed them from. */
static uint64_t find_excess(const ashlar_world *world, uint64_t *out_ranks) {
    const ashlari_stream *stream = world->stream;
    const uint64_t resident = ashlari_resident_bytes(world);
    const uint64_t step = stream->options.memory_budget / 32;
    *out_ranks = OUTER_RANKS;
    if (stream->calls < stream->next_shed || resident + step <= ashlari_load_limit(stream))
        return 0;
    if (resident > ashlari_render_limit(stream))
        return resident - ashlari_render_limit(stream) + step;
    const ashlari_link *waiting = ashlari_queue_first_in(&stream->loads, OUTER_RANKS);
    if (!waiting || resident + stream->mean_load_bytes <= ashlari_load_limit(stream)) return 0;
    /* Only for a load that is two ranks nearer, or the two would evict each other for ever. */
    *out_ranks = UINT64_MAX << waiting->rank << 2;
    return resident + step - ashlari_load_limit(stream);
}

bool ashlari_pressure_relieve(ashlar_world *world, uint32_t steps) {
    ashlari_stream *stream = world->stream;
    if (ashlari_resident_bytes(world) > ashlari_render_limit(stream)) cancel_render_jobs(world);
    uint64_t ranks;
    const uint64_t excess = find_excess(world, &ranks);
    if (excess == 0) return true;
    /* Most worlds never shed, so this queue is sorted only now. */
    for (uint32_t i = 0; i < steps; i++) {
        ashlari_link *link = ashlari_queue_take_outdated(&stream->loaded);
        if (link) {
            ashlari_block_rank_loaded(world,
                                      ASHLARI_ITEM_OF(ashlari_resident_block, in_loaded, link));
        } else {
            shed(world, ranks, excess, steps);
            return true;
        }
    }
    return false;
}
