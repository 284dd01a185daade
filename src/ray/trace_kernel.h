/* Kernel: casting one ray, or many at once. See base/simd.h.
 *
 * One ray waits on each of its own steps, and its branches cannot be predicted. A batch keeps many
 * rays live and gives each one step in turn, with no branch, so that their steps overlap. */
#include "ray/tracer.h"

enum { MAX_LANES = 32, FRAME_COUNT = 224 };

/* False if the ray has its result already. `*valid` is cleared if that is because it is invalid. */
ASHLARI_INLINE bool start_ray(const scene *where, tracer *ray, bool *valid) {
    const launch outcome =
        where->top && load_ray(where, ray) ? launch_ray(where, ray) : NEEDS_EXACT;
    if (outcome == MISSED) finish_at_end(where, ray);
    if (outcome == NEEDS_EXACT) *valid &= finish_exactly(where, ray, 0);
    return outcome == LAUNCHED;
}

static bool trace_one(const scene *where, const ashlar_ray *given, ashlar_ray_hit *out_hit) {
    frame stack[MAX_DEPTH + 1];
    tracer ray;
    ray.bottom = stack;
    ray.ray = given;
    ray.hit = out_hit;
    bool valid = true;
    if (!start_ray(where, &ray, &valid)) return valid;
    while (ray.top != stack) {
        if (can_enter(&ray)) {
            enter_next(where, &ray);
        } else if (test_next(where, &ray)) {
            return true;
        }
    }
    finish_at_end(where, &ray);
    return true;
}

/* Asks for the header of what is entered next. The slot of a brick is no address, and a prefetch of
 * one would walk the page tables in vain. */
ASHLARI_INLINE void prefetch_next(const tracer *ray) {
    const ashlari_slot header =
        ashlari_select(ray->top->shift > BRICK_SHIFT, *next_slot(ray), ashlari_slot_of(ray));
    ashlari_prefetch(ashlari_branch_of(header + offsetof(ashlar_chunk, bits)));
}

ASHLARI_INLINE void prefetch_material(const tracer *ray) {
    if (ray->top->shift != 0) return;
    const ashlar_chunk *chunk = next_chunk(ray);
    const uint32_t index = next_cell_index(ray);
    const uint16_t *row = ashlari_chunk_slice(chunk, index >> 8) + (index >> 4 & 15);
    ashlari_prefetch_range(row, 128);
    ashlari_prefetch(ashlari_chunk_palette(chunk));
}

/* Steps the `live` rays until none can enter anything, and returns those that are at a cell or a
 * tile. The others have missed. */
ASHLARI_INLINE uint32_t descend_all(const scene *where, tracer *rays, uint32_t live) {
    uint32_t stopped = 0;
    while (live) {
        uint32_t entering = 0;
        for (uint32_t rest = live; rest; rest &= rest - 1) {
            const uint32_t lane = ashlari_lowest_bit(rest);
            entering |= (uint32_t)can_enter(&rays[lane]) << lane;
            prefetch_next(&rays[lane]);
        }
        stopped |= live & ~entering;
        for (uint32_t rest = entering; rest; rest &= rest - 1) {
            tracer *ray = &rays[ashlari_lowest_bit(rest)];
            enter_next(where, ray);
            ashlari_prefetch(next_slot(ray));
        }
        live = entering;
    }
    return stopped;
}

static bool trace_group(const scene *where, const ashlar_ray *given, size_t count, size_t depth,
                        ashlar_ray_hit *out_hits) {
    frame frames[FRAME_COUNT];
    tracer rays[MAX_LANES];
    bool valid = true;
    uint32_t live = 0;
    for (size_t lane = 0; lane < count; lane++) {
        tracer *ray = &rays[lane];
        ray->bottom = frames + lane * depth;
        /* What an empty stack shows: a cell, so that it is never entered. */
        ray->bottom->pending = 1;
        ray->bottom->children = where->top->children;
        ray->bottom->shift = 0;
        ray->ray = &given[lane];
        ray->hit = &out_hits[lane];
        ashlari_prefetch_range(ray->hit, sizeof *ray->hit);
        if (!start_ray(where, ray, &valid)) continue;
        live |= 1U << lane;
        ashlari_prefetch(next_slot(ray));
    }
    while (live) {
        uint32_t missed = 0;
        live = descend_all(where, rays, live);
        for (uint32_t rest = live; rest; rest &= rest - 1) {
            const uint32_t lane = ashlari_lowest_bit(rest);
            missed |= (uint32_t)(rays[lane].top == rays[lane].bottom) << lane;
        }
        live &= ~missed;
        for (uint32_t rest = live; rest; rest &= rest - 1)
            prefetch_material(&rays[ashlari_lowest_bit(rest)]);
        for (; missed; missed &= missed - 1)
            finish_at_end(where, &rays[ashlari_lowest_bit(missed)]);
        for (uint32_t rest = live; rest; rest &= rest - 1) {
            const uint32_t lane = ashlari_lowest_bit(rest);
            live ^= (uint32_t)test_next(where, &rays[lane]) << lane;
        }
    }
    return valid;
}

bool ASHLARI_KERNEL(ashlari_trace_rays)(const ashlari_ray_query *query, const ashlar_ray *rays,
                                        size_t count, double unit, ashlar_ray_hit *out_hits) {
    const scene where = scene_of(query, unit);
    bool valid = true;
    if (count < 4 || !where.top) {
        for (size_t i = 0; i < count; i++) valid &= trace_one(&where, &rays[i], &out_hits[i]);
        return valid;
    }
    const size_t depth = (size_t)ashlari_min((int32_t)where.top_shift / 2 + 1, MAX_DEPTH) + 1;
    const size_t lanes = FRAME_COUNT / depth < MAX_LANES ? FRAME_COUNT / depth : MAX_LANES;
    for (size_t first = 0; first < count; first += lanes) {
        valid &= trace_group(&where, rays + first, count - first < lanes ? count - first : lanes,
                             depth, out_hits + first);
    }
    return valid;
}
