/* Kernel: choosing a path for each ray. See base/simd.h. */
#include "ray/batch.h"
#include "ray/stepper.h"

/* The deepest tree spans more cells than an int32_t counts. */
static bool has_fast_paths(const ashlari_ray_query *query) {
    const ashlari_tree *tree = &query->snapshot->grid.tree;
    return tree->top && tree->level < ASHLARI_MAX_TREE_LEVEL;
}

/* False if the ray has its result already. */
ASHLARI_INLINE bool launch_or_finish(const ashlari_ray_query *query, descent *down,
                                     frame *out_frame) {
    const launch outcome = launch_ray(query, down, out_frame);
    if (outcome == MISSED) finish_at_end(query, down);
    if (outcome == NEEDS_EXACT) (void)finish_exactly(query, &down->ray, 0);
    return outcome == LAUNCHED;
}

static ASHLARI_NOINLINE void trace_alone(const ashlari_ray_query *query, descent *down) {
    frame first;
    if (!launch_or_finish(query, down, &first)) return;
    sift_first(query, down, &first);
    descend(query, down, first);
}

bool ASHLARI_KERNEL(ashlari_trace_ray)(const ashlari_ray_query *query, const ashlar_ray *ray,
                                       ashlar_ray_hit *out_hit) {
    descent down;
    tracer *loaded = &down.ray;
    loaded->given = ray;
    loaded->hit = out_hit;
    if (!has_fast_paths(query) || !load_ray(query, loaded)) return finish_exactly(query, loaded, 0);
    if (!is_short(query, loaded) ||
        !step_through(query, loaded, stepper_of(&query->snapshot->grid, loaded))) {
        trace_alone(query, &down);
    }
    return true;
}

/* Short rays wait here while their first chunks are fetched. */
enum { MAX_WAITING = 8 };

typedef struct waiting {
    tracer rays[MAX_WAITING];
    stepper walks[MAX_WAITING];
    size_t count;
} waiting;

static ASHLARI_NOINLINE void trace_waiting(const ashlari_ray_query *query, waiting *short_rays) {
    for (size_t i = 0; i < short_rays->count; i++) {
        if (step_through(query, &short_rays->rays[i], short_rays->walks[i])) continue;
        descent down;
        down.ray = short_rays->rays[i];
        trace_alone(query, &down);
    }
    short_rays->count = 0;
}

/* Starts a ray in the last idle lane, unless it is short or settled at once. False if invalid. */
ASHLARI_INLINE bool admit(const ashlari_ray_query *query, batch *long_rays, waiting *short_rays,
                          const ashlar_ray *given, ashlar_ray_hit *hit) {
    lane *ray = long_rays->idle.lanes[long_rays->idle.count - 1];
    tracer *loaded = &ray->down.ray;
    loaded->given = given;
    loaded->hit = hit;
    ashlari_prefetch_range(hit, sizeof *hit);
    if (!load_ray(query, loaded)) return finish_exactly(query, loaded, 0);
    if (is_short(query, loaded)) {
        short_rays->rays[short_rays->count] = *loaded;
        short_rays->walks[short_rays->count] = stepper_of(&query->snapshot->grid, loaded);
        if (++short_rays->count == MAX_WAITING) trace_waiting(query, short_rays);
    } else if (launch_or_finish(query, &ray->down, ray->bottom + 1)) {
        long_rays->idle.count--;
        long_rays->moving.lanes[long_rays->moving.count++] = ray;
    }
    return true;
}

bool ASHLARI_KERNEL(ashlari_trace_rays)(const ashlari_ray_query *query, const ashlar_ray *rays,
                                        size_t count, ashlar_ray_hit *out_hits) {
    bool valid = true;
    if (count < 8 || !has_fast_paths(query)) {
        for (size_t i = 0; i < count; i++)
            valid &= ASHLARI_KERNEL(ashlari_trace_ray)(query, &rays[i], &out_hits[i]);
        return valid;
    }
    batch long_rays;
    waiting short_rays;
    batch_init(&long_rays, &query->snapshot->grid.tree);
    short_rays.count = 0;
    for (size_t next = 0; next < count || long_rays.moving.count > 0;) {
        const size_t first_new = long_rays.moving.count;
        for (; next < count && long_rays.idle.count > 0; next++)
            valid &= admit(query, &long_rays, &short_rays, &rays[next], &out_hits[next]);
        advance_lanes(query, &long_rays, first_new);
    }
    trace_waiting(query, &short_rays);
    return valid;
}
