/* The public ray casts and lines of sight in a snapshot: checking arguments, and choosing between
 * the fast paths (ray/kernel) and the exact cast (ray/exact). */
#include "ray/query.h"

enum { BEGUN = 0x63617374, SIGHT_GROUP = 64 };

/* The content of an ashlar_cast. It is copied in and out with memcpy(), for strict aliasing. */
typedef struct resumable {
    ashlari_cast cast;
    ashlari_smooth_cast smooth;
    ashlari_cast_stepper *next;
    uint32_t begun;
} resumable;

_Static_assert(sizeof(resumable) <= sizeof(ashlar_cast), "the cast must fit its storage");

ASHLARI_INLINE bool read_query(const ashlar_snapshot *snapshot, const ashlar_ray_options *options,
                               ashlar_layers default_layers, ashlari_ray_query *out_query) {
    if (!snapshot) return false;
    /* Field by field, since GCC clears a struct of this size with an instruction that takes a sixth
     * of a short ray's time. */
    _Static_assert(sizeof *out_query <= 112, "a new field must be set here too");
    out_query->snapshot = snapshot;
    out_query->unit = snapshot->settings.cell_size;
    out_query->smooth = NULL;
    out_query->policy = (ashlari_policy){0};
    out_query->filter =
        (ashlari_filter){.materials = snapshot->materials, .layers = default_layers};
    out_query->visit_budget = 0;
    out_query->pass_unknown = false;
    out_query->tall_axis = 0;
    out_query->sights = NULL;
    out_query->residues = NULL;
    if (ASHLARI_UNLIKELY(ashlari_is_smooth(&snapshot->settings)))
        ashlari_ray_query_set_smooth(out_query, &ashlari_smooth_snapshot);
    if (!ashlari_ray_query_choose(out_query, options)) return false;
    ashlari_ray_query_find_overhang(out_query, &snapshot->materials->shapes, snapshot->settings.up);
    return true;
}

/* A ray with a visit budget always takes the exact cast, so that it stops at the same cell on every
 * machine. */
static bool cast_all(const ashlari_ray_query *query, const ashlar_ray *rays, size_t count,
                     ashlar_ray_hit *out_hits) {
    if (query->smooth)
        return ashlari_smooth_cast_all(query, ashlari_cast_next, rays, count, out_hits);
    if (query->visit_budget == 0) {
        const ashlar_simd simd = query->snapshot->settings.simd;
        const bool valid =
            ASHLARI_KERNEL_FOR(simd, ashlari_trace_rays)(query, rays, count, out_hits);
        if (query->tall_axis) {
            ashlari_correct_for_overhangs(query, ASHLARI_KERNEL_FOR(simd, ashlari_trace_ray),
                                          ashlari_cast_once, rays, count, out_hits);
        }
        return valid;
    }
    bool all_valid = true;
    for (size_t i = 0; i < count; i++)
        all_valid &= ashlari_cast_once(query, &rays[i], 0, &out_hits[i]);
    return all_valid;
}

ashlar_status ashlar_snapshot_cast_ray_batch(const ashlar_snapshot *snapshot,
                                             const ashlar_ray *rays, size_t count,
                                             const ashlar_ray_options *options,
                                             ashlar_ray_hit *out_hits) {
    ashlari_ray_query query;
    const bool valid = read_query(snapshot, options, ASHLAR_LAYER_RAY, &query);
    return ashlari_cast_batch(valid ? &query : NULL, cast_all, rays, count, out_hits);
}

ashlar_status ashlar_snapshot_cast_ray(const ashlar_snapshot *snapshot, const ashlar_ray *ray,
                                       const ashlar_ray_options *options, ashlar_ray_hit *out_hit) {
    ashlari_ray_query query;
    if (!ray || !out_hit || !read_query(snapshot, options, ASHLAR_LAYER_RAY, &query))
        return ashlar_snapshot_cast_ray_batch(snapshot, ray, 1, options, out_hit);
    if (query.visit_budget | query.tall_axis | query.filter.skips_ground)
        return cast_all(&query, ray, 1, out_hit) ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
    return ASHLARI_KERNEL_FOR(snapshot->settings.simd, ashlari_trace_ray)(&query, ray, out_hit)
               ? ASHLAR_OK
               : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlari_cast_store(ashlar_cast *cast, const ashlari_ray_query *query,
                                 const ashlar_ray *ray, ashlari_cast_stepper *next) {
    if (!cast) return ASHLAR_ERROR_ARGUMENT;
    memset(cast, 0, sizeof *cast);
    ashlar_ray in_cells;
    if (!query || !ray || !ashlari_ray_to_cells(ray, query->unit, &in_cells))
        return ASHLAR_ERROR_ARGUMENT;
    resumable state = {.next = next, .begun = BEGUN};
    ashlari_cast_begin(&state.cast, query, &in_cells);
    if (query->smooth) ashlari_smooth_cast_begin(&state.smooth, query, &in_cells);
    memcpy(cast, &state, sizeof state);
    return ASHLAR_OK;
}

ashlar_status ashlar_cast_begin(ashlar_cast *cast, const ashlar_snapshot *snapshot,
                                const ashlar_ray *ray, const ashlar_ray_options *options) {
    ashlari_ray_query query;
    const bool valid = read_query(snapshot, options, ASHLAR_LAYER_RAY, &query);
    return ashlari_cast_store(cast, valid ? &query : NULL, ray, ashlari_cast_next);
}

ashlar_status ashlar_cast_next(ashlar_cast *cast, ashlar_ray_hit *out_hit) {
    if (out_hit) ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    if (!cast || !out_hit) return ASHLAR_ERROR_ARGUMENT;
    resumable state;
    memcpy(&state, cast, sizeof state);
    if (state.begun != BEGUN) return ASHLAR_ERROR_ARGUMENT;
    if (state.cast.query.smooth) {
        ashlari_smooth_cast_next(&state.smooth, &state.cast, state.next, out_hit);
    } else {
        state.next(&state.cast, out_hit);
    }
    memcpy(cast, &state, sizeof state);
    return ASHLAR_OK;
}

/* The ray between two points, in cells. It starts at the lexicographically smaller one, so that
 * sight is symmetric. Invalid points give an invalid ray. */
static ashlar_ray sight_line(const double from[3], const double to[3], double cell_size,
                             double out_residue[3]) {
    double points[2][3];
    if (!ashlari_position_to_cells(from, cell_size, points[0]) ||
        !ashlari_position_to_cells(to, cell_size, points[1])) {
        return (ashlar_ray){.end = -1};
    }
    int first = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (points[0][axis] != points[1][axis]) first = points[1][axis] < points[0][axis];
    }
    ashlar_ray ray = {.end = 1};
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = points[first][axis];
        ray.direction[axis] = points[!first][axis] - ray.origin[axis];
        out_residue[axis] =
            ashlari_difference_error(points[!first][axis], ray.origin[axis], ray.direction[axis]);
    }
    return ray;
}

ashlar_status ashlari_check_sights(const ashlari_ray_query *given, ashlari_batch_tracer *trace,
                                   const double *from, const double *to, size_t count,
                                   ashlar_sight *out_sights) {
    if (count > 0 && !out_sights) return ASHLAR_ERROR_ARGUMENT;
    if (!given || (count > 0 && (!from || !to)) ||
        (given->policy.contact | given->policy.plane | given->policy.ends) != 0) {
        for (size_t i = 0; i < count; i++) out_sights[i] = (ashlar_sight){0};
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlari_ray_query query = *given;
    query.policy =
        (ashlari_policy){ASHLAR_CONTACT_SUPERCOVER, ASHLAR_PLANE_BOTH, ASHLAR_ENDS_OPEN_OPEN};
    ashlar_ray rays[SIGHT_GROUP];
    double residues[3 * SIGHT_GROUP];
    query.unit = 1;
    query.sights = rays;
    query.residues = residues;
    bool all_valid = true;
    for (size_t first = 0; first < count; first += SIGHT_GROUP) {
        const size_t size = count - first < SIGHT_GROUP ? count - first : SIGHT_GROUP;
        ashlar_ray_hit hits[SIGHT_GROUP];
        for (size_t i = 0; i < size; i++) {
            rays[i] = sight_line(from + 3 * (first + i), to + 3 * (first + i), given->unit,
                                 residues + 3 * i);
        }
        all_valid &= trace(&query, rays, size, hits);
        for (size_t i = 0; i < size; i++) {
            const ashlar_ray_hit *hit = &hits[i];
            out_sights[first + i] = (ashlar_sight){hit->outcome,
                                                   hit->flags,
                                                   {hit->cell[0], hit->cell[1], hit->cell[2]},
                                                   hit->material,
                                                   0};
        }
    }
    return all_valid ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_snapshot_check_sight_batch(const ashlar_snapshot *snapshot, const double *from,
                                                const double *to, size_t count,
                                                const ashlar_ray_options *options,
                                                ashlar_sight *out_sights) {
    ashlari_ray_query query;
    const bool valid = read_query(snapshot, options, ASHLAR_LAYER_SIGHT, &query);
    return ashlari_check_sights(valid ? &query : NULL, cast_all, from, to, count, out_sights);
}

ashlar_status ashlar_snapshot_check_sight(const ashlar_snapshot *snapshot, const double from[3],
                                          const double to[3], const ashlar_ray_options *options,
                                          ashlar_sight *out_sight) {
    return ashlar_snapshot_check_sight_batch(snapshot, from, to, 1, options, out_sight);
}
