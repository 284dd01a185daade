/* The sweep kernel, compiled once for each instruction set (see base/simd/dispatch.h).
 *
 * A sweep is cut into short segments, so that a long diagonal one does not scan its whole AABB.
 * Each segment tests the cells in its own swept AABB, and the sweep ends with the segment that
 * holds the first impact. Through empty chunks the segments double in length. */
#include "collide/obstacle/ground.h"
#include "collide/query/candidates.inl"
#include "collide/query/contact.h"
#include "collide/query/scan.h"
#include "collide/query/sweep.h"

ASHLARI_INLINE ashlari_vec4 load_triple(const double *from) {
    return vec4_make(from[0], from[1], from[2], 0);
}

/* The AABB that the body sweeps from time `from` to time `to`, grown by `margin`. */
ASHLARI_INLINE void swept_aabb(const sweep *moving, double from, double to, double margin,
                               ashlari_vec4 out_corners[2]) {
    ASHLARI_ASSERT(from >= 0 && from <= to && to <= 1);
    const ashlari_vec4 first = vec4_mul(moving->path.motion, vec4_repeat(from));
    const ashlari_vec4 last = vec4_mul(moving->path.motion, vec4_repeat(to));
    const ashlari_vec4 min =
        vec4_sub(vec4_add(vec4_min(first, last), moving->body_min), vec4_repeat(margin));
    const ashlari_vec4 max =
        vec4_add(vec4_add(vec4_max(first, last), moving->body_max), vec4_repeat(margin));
    out_corners[0] = vec4_add(moving->start, min);
    out_corners[1] = vec4_add(moving->start, max);
}

/* The cells that the body touches during a segment, clipped to `entered`: those that the whole
 * sweep penetrates. */
ASHLARI_INLINE ashlar_box cells_during(const sweep *moving, const ashlari_vec4 entered[2],
                                       double from, double to) {
    ashlari_vec4 touched[2];
    swept_aabb(moving, from, to, 4 * ASHLARI_SLOP, touched);
    ashlar_box cells;
    int4_store3(cells.min, vec4_truncate(vec4_floor(vec4_max(touched[0], entered[0]))));
    int4_store3(cells.max, vec4_truncate(vec4_floor(vec4_min(touched[1], entered[1]))));
    return cells;
}

/* Tests one segment through the obstacles of any type. A large body meets many cubes at once, so
 * it pays to merge them. */
static ASHLARI_NOINLINE bool test_obstacles(sweep *moving, const ashlar_box *cells, double from,
                                            double to) {
    const ashlari_shape_query *query = moving->query;
    ashlari_box_walk walk = {query->snapshot, &query->filter, may_come_first, test_obstacle,
                             .user = moving};
    if (!ashlari_visit_boxes(&walk, cells)) return false;
    if (!query->terrain) return true;
    ashlari_vec4 swept[2];
    swept_aabb(moving, from, ashlari_fmax(from, ashlari_fmin(to, moving->t)), 4 * ASHLARI_SLOP,
               swept);
    const ashlari_aabb bounds = {vec4_to_vec3(swept[0]), vec4_to_vec3(swept[1])};
    return ashlari_visit_triangles(query->terrain, NULL, &bounds, test_obstacle, moving);
}

/* Searches the world from time `from` on. Returns 1, or the time to resume at if the budget ran
 * out. */
ASHLARI_INLINE double search_world(sweep *moving, double from) {
    ASHLARI_ASSERT(from >= 0 && from < 1);
    const ashlari_shape_query *query = moving->query;
    ashlari_vec4 entered[2];
    swept_aabb(moving, 0, 1, -ASHLARI_SLOP / 2, entered);
    const double cell_time = vec4_min_lane(moving->path.inverse);
    for (double length = ASHLARI_FIRST_SEGMENT;;) {
        const double to = ashlari_fmin(from + length * cell_time, 1);
        const ashlar_box cells = cells_during(moving, entered, from, to);
        const uint64_t visits = moving->visits;
        if (length < ASHLARI_MIN_SKIP) {
            if (moving->by_cell ? !ashlari_scan(query, &cells, may_come_first, test_cell, moving)
                                : !test_obstacles(moving, &cells, from, to))
                return 1;
            const bool is_far = (1 - to) > 2 * ASHLARI_MIN_SKIP * cell_time;
            length = is_far && (moving->visits == visits || moving->t > 1) ? ASHLARI_MIN_SKIP
                                                                           : ASHLARI_SEGMENT;
        } else if (ashlari_sweep_is_clear(query, &cells, moving->passed <= from)) {
            length *= 2;
        } else {
            length = length > ASHLARI_MIN_SKIP ? length / 2 : ASHLARI_SEGMENT;
            continue;
        }
        if (moving->t < to || to == 1) return 1;
        moving->tested_until = from = to;
        if (++moving->visits >= query->visit_budget && query->visit_budget) return from;
    }
}

/* Searches the gathered set. False if the sweep leaves that. */
static ASHLARI_NOINLINE bool search_set(sweep *moving) {
    const ashlari_obstacle_set *set = moving->query->set;
    ashlari_vec4 swept[2];
    swept_aabb(moving, 0, 1, 0, swept);
    if (vec4_less(swept[0], vec4_from_vec3(set->bounds.min)) |
        vec4_less(vec4_from_vec3(set->bounds.max), swept[1]))
        return false;
    for (uint32_t i = 0; i < set->count && test_obstacle(moving, &set->obstacles[i]); i++) {
    }
    return true;
}

/* A body can be under the surface without touching it. False if it starts in known ground. */
static ASHLARI_NOINLINE bool test_ground(sweep *moving) {
    if (!ashlari_is_under_ground(moving->query, vec4_to_vec3(moving->start), &moving->first))
        return true;
    moving->t = ASHLARI_TOI_INSIDE;
    moving->off_center = 0;
    return !starts_in_a_solid(moving);
}

/* Finds the first impact from time `from` on. Returns as search_world() does. */
ASHLARI_INLINE double search(sweep *moving, double from) {
    const ashlari_shape_query *query = moving->query;
    if (query->terrain && from == 0 && !test_ground(moving)) return 1;
    const double reached = query->set && search_set(moving) ? 1 : search_world(moving, from);
    if (moving->t > 1) return reached;
    if (moving->first.type == ASHLARI_OBSTACLE_RUN)
        ashlari_run_to_box(query->snapshot, &moving->first);
    if (moving->first.type == ASHLARI_OBSTACLE_TRIANGLE) moving->t = moving->triangle_touch;
    return reached;
}

/* The fast path for the usual contact: a hit in the interior of one face, which cannot be buried.
 * False for any other hit. */
ASHLARI_INLINE bool describe_face_hit(const sweep *moving, ashlar_touch *touch) {
    ASHLARI_ASSERT(moving->t >= 0 && moving->t <= 1);
    const ashlari_body *body = &moving->query->body;
    if (body->kind > ASHLARI_BODY_ROUND || moving->first.type != ASHLARI_OBSTACLE_BOX) return false;
    const ashlari_cell_obstacle *part = &moving->first.part;
    const ashlari_vec4 corner = corner_of(moving->first.cell);
    const ashlari_vec4 min = vec4_add(corner, load_floats(part->min));
    const ashlari_vec4 max = vec4_add(corner, load_floats(part->max));
    const ashlari_vec4 moved = vec4_mul(moving->path.motion, vec4_repeat(moving->t));
    const ashlari_vec4 offset =
        vec4_min(vec4_max(moved, vec4_sub(min, moving->start)), vec4_sub(max, moving->start));
    /* For each axis, the distance between the core and the box. */
    const ashlari_vec4 separations =
        vec4_sub(vec4_abs(vec4_sub(offset, moved)), vec4_from_vec3(body->core));
    const uint32_t axes =
        vec4_less(vec4_repeat(body->radius > 0 ? 0 : -4 * ASHLARI_SLOP), separations) & 7;
    if (axes == 0 || (axes & (axes - 1))) return false;

    const int axis = (int)ashlari_lowest_bit(axes);
    const bool from_above = vec4_less(moving->path.motion, vec4_repeat(0)) & axes;
    const ashlari_vec4 point = vec4_min(vec4_max(vec4_add(moving->start, moved), min), max);
    const ashlari_vec4 cell_size = vec4_repeat(moving->query->snapshot->settings.cell_size);
    vec4_store3(touch->point, vec4_add(vec4_mul(point, cell_size), vec4_repeat(0)));
    touch->normal[axis] = from_above ? 1 : -1;
    touch->surface = ashlari_surface_add(0, &moving->first, axis, from_above);
    ashlari_touch_set_obstacle(touch, &moving->first);
    return true;
}

ASHLARI_INLINE void report(const sweep *moving, double reached, ashlar_sweep_hit *hit) {
    if (reached < 1 || moving->t > 1) {
        ashlari_sweep_hit_clear(hit, reached < 1 ? ASHLAR_OUTCOME_UNFINISHED : ASHLAR_OUTCOME_MISS,
                                reached);
        if (moving->passed < reached) hit->flags = ASHLAR_HIT_PROVISIONAL;
        return;
    }
    const bool unknown = ashlari_obstacle_is_unknown(&moving->first);
    ashlari_sweep_hit_clear(hit, unknown ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT,
                            moving->t + 0);
    if (moving->t == ASHLARI_TOI_INSIDE) {
        ashlari_sweep_report_overlap(moving->query, &moving->first, vec4_to_vec3(moving->start),
                                     hit);
    } else if (!describe_face_hit(moving, &hit->touch)) {
        ashlari_describe_impact(moving->query, &moving->first, vec4_to_vec3(moving->start),
                                vec4_to_vec3(moving->path.motion), moving->t, &hit->touch);
    }
    if (moving->passed < moving->t) hit->flags |= ASHLAR_HIT_PROVISIONAL;
}

ASHLARI_INLINE void set_body(sweep *moving, const ashlari_shape_query *query) {
    moving->query = query;
    moving->body_min = vec4_from_vec3(query->body.aabb.min);
    moving->body_max = vec4_from_vec3(query->body.aabb.max);
    moving->center = vec4_from_vec3(query->body.center);
    const ashlari_vec3 size = vec3_sub(query->body.aabb.max, query->body.aabb.min);
    moving->by_cell = !query->terrain && (size.at[0] + 1) * (size.at[1] + 1) * (size.at[2] + 1) <=
                                             ASHLARI_MIN_MERGED_VOLUME;
    moving->cell_reach = vec4_add(vec4_from_vec3(query->overhang), vec4_repeat(1));
    moving->off_center = 0;
    moving->first.type = ASHLARI_OBSTACLE_BOX;
    moving->first.part.material = ASHLAR_AIR;
}

ASHLARI_INLINE void set_path(sweep *moving, ashlari_vec4 start, ashlari_vec4 motion) {
    moving->start = start;
    moving->path = ashlari_sweep_motion_of(motion);
    moving->tested_until = 0;
    moving->passed = moving->t = ASHLARI_TOI_NEVER;
    moving->visits = 0;
}

/* False unless the numbers are finite, and the body stays within the range of cells. */
ASHLARI_INLINE bool load_sweep(sweep *moving, const double *start, const double *motion) {
    ashlari_vec4 from = load_triple(start);
    ashlari_vec4 along = load_triple(motion);
    const ashlari_vec4 limit = vec4_repeat(ASHLARI_MAX_COORDINATE);
    if ((vec4_less(vec4_abs(from), limit) & vec4_less(vec4_abs(along), limit)) != 15) return false;
    const double cell_size = moving->query->snapshot->settings.cell_size;
    if (cell_size != 1) {
        from = vec4_div(from, vec4_repeat(cell_size));
        along = vec4_div(along, vec4_repeat(cell_size));
    }
    const ashlari_vec4 to = vec4_add(from, along);
    if (vec4_less(vec4_add(vec4_min(from, to), moving->body_min), vec4_repeat(-ASHLAR_CELL_LIMIT)) |
        vec4_less(vec4_repeat(ASHLAR_CELL_LIMIT), vec4_add(vec4_max(from, to), moving->body_max)))
        return false;
    set_path(moving, from, along);
    return true;
}

/* A batch prefetches a chunk's header this many sweeps ahead, and its cells half as many ahead. */
enum { LOOK_AHEAD = 4 };

typedef struct hint {
    const ashlar_chunk *chunk; /* May be NULL. */
    uint32_t z;
} hint;

/* Prefetches the chunk just beyond a sweep's leading corner, as a guess at what it will hit. */
ASHLARI_INLINE hint prefetch_header(const sweep *moving, const double *start, const double *motion,
                                    double per_unit) {
    const ashlari_vec4 from = load_triple(start);
    const ashlari_vec4 zero = vec4_repeat(0);
    if (vec4_less(vec4_abs(from), vec4_repeat(ASHLAR_CELL_LIMIT / per_unit)) != 15)
        return (hint){NULL, 0};
    const ashlari_vec4 lead = vec4_if_less(
        load_triple(motion), zero, vec4_sub(moving->body_min, vec4_repeat(ASHLARI_PREFETCH_LEAD)),
        vec4_add(moving->body_max, vec4_repeat(ASHLARI_PREFETCH_LEAD)));
    int32_t cell[4];
    int32_t at[3];
    int4_store(cell,
               vec4_truncate(vec4_floor(vec4_add(vec4_mul(from, vec4_repeat(per_unit)), lead))));
    ashlari_chunk_of(cell, at);
    const ashlar_chunk *chunk =
        ashlari_view_chunk(ashlari_tree_get(&moving->query->snapshot->grid.tree, at));
    if (chunk) ashlari_prefetch_range(&chunk->branch.solid, 65);
    return (hint){
        chunk, (uint32_t)ashlari_max((cell[2] & 15) - (vec4_less(zero, lead) >> 2 & 1 ? 1 : 0), 0)};
}

ASHLARI_INLINE void prefetch_cells(hint guess) {
    if (!guess.chunk || !guess.chunk->bits) return;
    ashlari_prefetch_range(guess.chunk->payload + guess.z / 4 * 16, 129);
    ashlari_prefetch_range(ashlari_chunk_slice(guess.chunk, guess.z), 193);
    ashlari_prefetch(ashlari_chunk_palette(guess.chunk));
}

bool ASHLARI_KERNEL(ashlari_sweep)(const ashlari_shape_query *query, const double *starts,
                                   const double *motions, size_t count,
                                   ashlar_sweep_hit *out_hits) {
    sweep moving;
    set_body(&moving, query);
    bool all_valid = true;
    const double per_unit = 1 / query->snapshot->settings.cell_size;
    hint hints[LOOK_AHEAD] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const size_t ahead = i + LOOK_AHEAD;
        if (ahead < count) {
            prefetch_cells(hints[(i + LOOK_AHEAD / 2) % LOOK_AHEAD]);
            hints[i % LOOK_AHEAD] =
                prefetch_header(&moving, starts + 3 * ahead, motions + 3 * ahead, per_unit);
            ashlari_prefetch_range(&out_hits[ahead], sizeof out_hits[ahead]);
        }
        ashlar_sweep_hit *hit = &out_hits[i];
        if (query->resume && hit->outcome != ASHLAR_OUTCOME_UNFINISHED) continue;
        const double from = query->resume ? hit->t : 0;
        if (!load_sweep(&moving, starts + 3 * i, motions + 3 * i) ||
            ashlari_magnitude(from) >= ashlari_magnitude(1) || from < 0) {
            ashlari_sweep_hit_clear(hit, ASHLAR_OUTCOME_NONE, 0);
            all_valid = false;
            continue;
        }
        if (query->resume && hit->flags & ASHLAR_HIT_PROVISIONAL)
            moving.passed = ASHLARI_TOI_INSIDE;
        report(&moving, search(&moving, from), hit);
    }
    return all_valid;
}
