/* The entry points of the ray kernel, which choose a path for each ray. See
 * base/simd/dispatch.h. */
#include "ray/exact/snapshot_scene.inl"

#include "ray/kernel/batch.inl"

/* The deepest tree spans more cells than an int32_t counts. */
static bool has_fast_paths(const ashlari_ray_query *query) {
    const ashlari_tree *tree = &query->snapshot->grid.tree;
    return tree->top && tree->depth < ASHLARI_MAX_TREE_DEPTH;
}

bool ASHLARI_KERNEL(ashlari_trace_ray)(const ashlari_ray_query *query, const ashlar_ray *ray,
                                       ashlar_ray_hit *out_hit) {
    tracer loaded = {.given = ray, .hit = out_hit};
    if (!load_ray(query, &loaded)) return finish_exactly(query, &loaded, 0);
    if (is_short(query, &loaded) && step_through(query, &loaded)) return true;
    if (!has_fast_paths(query)) return finish_exactly(query, &loaded, 0);
    /* The descent takes its ray's address, so it gets a copy, and the DDA's stays in registers. */
    descent down;
    down.ray = loaded;
    descend_and_correct(query, &down);
    return true;
}

/* Loads a ray into an idle lane, unless it needs the exact cast. False if it is invalid. */
ASHLARI_INLINE bool admit(const ashlari_ray_query *query, batch *rays, const ashlar_ray *given,
                          ashlar_ray_hit *hit) {
    ASHLARI_ASSERT(rays->idle.count > 0);
    lane *ray = rays->idle.lanes[rays->idle.count - 1];
    tracer *loaded = &ray->down.ray;
    loaded->given = given;
    loaded->hit = hit;
    ashlari_prefetch_range(hit, sizeof *hit);
    ashlari_prefetch(ashlari_branch_of(ashlari_slot_of(given) + MAX_LANES * sizeof *given));
    if (!load_ray(query, loaded)) return finish_exactly(query, loaded, 0);
    rays->idle.count--;
    if (is_short(query, loaded)) {
        begin_steps(loaded, &ray->walk);
        rays->walking.lanes[rays->walking.count++] = ray;
    } else {
        rays->moving.lanes[rays->moving.count++] = ray;
    }
    return true;
}

/* Corrects the rays of a batch that descended in lanes. */
static ASHLARI_NOINLINE void correct_long_rays(const ashlari_ray_query *query,
                                               const ashlar_ray *rays, size_t count,
                                               ashlar_ray_hit *hits) {
    for (size_t i = 0; i < count; i++) {
        tracer ray = {.given = &rays[i], .hit = &hits[i]};
        if (load_ray(query, &ray) && !is_short(query, &ray)) correct_for_evicted(query, &ray);
    }
}

bool ASHLARI_KERNEL(ashlari_trace_rays)(const ashlari_ray_query *query, const ashlar_ray *rays,
                                        size_t count, ashlar_ray_hit *out_hits) {
    bool valid = true;
    if (count < 8 || !has_fast_paths(query)) {
        for (size_t i = 0; i < count; i++)
            valid &= ASHLARI_KERNEL(ashlari_trace_ray)(query, &rays[i], &out_hits[i]);
        return valid;
    }
    batch live;
    batch_init(&live, &query->snapshot->grid.tree);
    for (size_t next = 0; next < count || live.moving.count > 0;) {
        const size_t first_new = live.moving.count;
        for (; next < count && live.idle.count > 0; next++)
            valid &= admit(query, &live, &rays[next], &out_hits[next]);
        if (live.walking.count > 0) walk_lanes(query, &live);
        advance_lanes(query, &live, first_new);
    }
    if (hides_evicted(&query->snapshot->grid)) correct_long_rays(query, rays, count, out_hits);
    return valid;
}
