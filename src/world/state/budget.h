/* How a streaming world shares its budgets between gameplay and rendering.
 *
 * A share of each budget is reserved for the *core*: tickets, the artifacts with ASHLARI_IS_CORE,
 * and the cells that they read. Other loads may fill 7/8 of the unreserved memory, which leaves
 * room for what is derived from them. */
#ifndef ASHLARI_WORLD_STATE_BUDGET_H
#define ASHLARI_WORLD_STATE_BUDGET_H

#include "world/state/world.h"

#define ASHLARI_RENDER_RANKS (UINT64_MAX << ASHLARI_RANK_RENDER_STREAM)
#define ASHLARI_CORE_RANKS ((ashlari_bit(ASHLARI_DISTANCE_RANKS) - 1) << ASHLARI_RANK_CORE_STREAM)

static inline uint64_t ashlari_unreserved(const ashlari_stream *stream, uint64_t budget) {
    return budget - budget * stream->options.essential_percent / 100;
}

static inline uint64_t ashlari_resident_bytes(const ashlar_world *world) {
    return (uint64_t)ashlari_atomic_load(&world->heap->bytes);
}

static inline uint64_t ashlari_render_limit(const ashlari_stream *stream) {
    return ashlari_unreserved(stream, stream->options.memory_budget);
}

static inline uint64_t ashlari_load_limit(const ashlari_stream *stream) {
    return ashlari_render_limit(stream) / 8 * 7;
}

#endif
