/* Finding the rays that pass an evicted chunk, by bisection, and casting them again. */
#include "ray/evicted.h"

#include "base/vec3.h"

#include <math.h>

/* A ray in units of chunks. */
typedef struct line {
    const ashlari_chunk_set *evicted;
    double origin[3];
    double direction[3];
    double speed; /* Along its main axis. */
} line;

static int32_t chunk_at(double position) {
    const double raised = ashlari_fmax(position + ASHLAR_CHUNK_LIMIT, 0);
    return (int32_t)ashlari_fmin(raised, 2.0 * ASHLAR_CHUNK_LIMIT - 1) - ASHLAR_CHUNK_LIMIT;
}

/* A conservative test of the ray between two times. It bisects until a part's AABB has no evicted
 * chunk, or the part is no longer than a chunk and its AABB still has one. */
static bool passes_evicted(const line *ray, double from, double to) {
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        const double ends[2] = {ray->origin[axis] + from * ray->direction[axis],
                                ray->origin[axis] + to * ray->direction[axis]};
        const bool backward = ray->direction[axis] < 0;
        chunks.min[axis] = chunk_at(ends[backward] - ASHLARI_RAY_EVICTED_MARGIN);
        chunks.max[axis] = chunk_at(ends[!backward] + ASHLARI_RAY_EVICTED_MARGIN);
    }
    if (!ashlari_chunk_set_may_overlap(ray->evicted, &chunks)) return false;
    const double middle = (from + to) / 2;
    return (to - from) * ray->speed <= 1 || passes_evicted(ray, from, middle) ||
           passes_evicted(ray, middle, to);
}

static bool may_be_wrong(const ashlari_ray_query *query, const ashlar_ray *given, double t) {
    line ray = {.evicted = &query->snapshot->grid.evicted};
    const double scale = 1 / (ASHLAR_CHUNK_SIZE * query->unit);
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = given->origin[axis] * scale;
        ray.direction[axis] = given->direction[axis] * scale;
        if (fabs(ray.direction[axis]) > ray.speed) ray.speed = fabs(ray.direction[axis]);
    }
    /* The fast paths leave a ray of any other speed to the exact cast. */
    if (ray.speed < ASHLARI_RAY_MIN_RECAST_SPEED || ray.speed > ASHLARI_RAY_MAX_RECAST_SPEED)
        return false;
    const double across_the_world = 2.0 * ASHLAR_CHUNK_LIMIT / ray.speed;
    return passes_evicted(&ray, 0, t < across_the_world ? t : across_the_world);
}

void ashlari_recast_near_evicted(const ashlari_ray_query *query, const ashlar_ray *rays,
                                 size_t count, ashlar_ray_hit *hits) {
    for (size_t i = 0; i < count; i++) {
        if (hits[i].outcome != ASHLAR_OUTCOME_NONE && may_be_wrong(query, &rays[i], hits[i].t))
            (void)ashlari_cast_once(query, &rays[i], 0, &hits[i]);
    }
}
