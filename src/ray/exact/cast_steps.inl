/* The body of the exact cast. Include a scene first; see ray/exact/snapshot_scene.inl. */
#ifndef ASHLARI_RAY_EXACT_CAST_STEPS_INL
#define ASHLARI_RAY_EXACT_CAST_STEPS_INL

#include "ray/exact/cast.h"
#include "ray/exact/hit.h"
#include "ray/exact/touch.h"

/* The chunk that the walk is in. */
typedef struct chunk_cache {
    int32_t chunk[3];
    ashlari_view view; /* Absent at first. */
} chunk_cache;

static scene_obstacles obstacles_at(const ashlari_cast *cast, chunk_cache *cache,
                                    const int32_t cell[3]) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    if (cache->view == ASHLARI_ABSENT || memcmp(chunk, cache->chunk, sizeof chunk) != 0) {
        memcpy(cache->chunk, chunk, sizeof chunk);
        cache->view = scene_view(&cast->query, chunk);
    }
    return scene_obstacles_of(&cast->query, cache->view, cell);
}

/* Whether one of the remaining obstacles is the whole cell. */
static bool fills_cell(scene_obstacles obstacles) {
    for (ashlari_cell_obstacle obstacle; scene_obstacles_next(&obstacles, &obstacle);) {
        bool fills = true;
        for (int axis = 0; axis < 3; axis++)
            fills &= obstacle.min[axis] == 0 && obstacle.max[axis] >= 1;
        if (fills) return true;
    }
    return false;
}

static bool blocks(const ashlari_cast *cast, ashlar_material_id material) {
    if (cast->query.filter.skips_ground && scene_is_ground(&cast->query, material)) return false;
    return (scene_layers(&cast->query, material) & cast->query.filter.layers) != 0 ||
           material == ASHLAR_UNKNOWN;
}

static bool is_tall(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    return (scene_layers(&cast->query, material) & ASHLARI_LAYER_TALL) && blocks(cast, material);
}

/* Whether the query may meet a liquid in the material's cell, which is not among its boxes. */
static bool may_be_wet(const ashlari_cast *cast, ashlar_material_id material) {
    return scene_layers(&cast->query, material) & scene_shapes(&cast->query)->liquid_layers &
           cast->query.filter.layers;
}

static bool may_block_between(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    return blocks(cast, material) && (scene_box_count(&cast->query, material) == 0 ||
                                      is_tall(cast, material) || may_be_wet(cast, material));
}

/* A box cannot block the line if, on an axis along which the line does not move, it lies to one
 * side of it. The box is that of a cell on the line, or with `from_below` of the cell under one. */
static bool may_touch(const ashlari_cast *cast, const ashlar_material_box *box, bool from_below) {
    bool reached = !from_below || box->max[cast->query.tall_axis] > 16;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = cast->line.origin[axis];
        const double sixteenths = 16 * (origin - ashlari_floor(origin)) +
                                  (from_below && axis == cast->query.tall_axis ? 16 : 0);
        reached &= cast->line.step[axis] != 0 || (sixteenths == 0 && box->max[axis] >= 16) ||
                   (sixteenths >= box->min[axis] && sixteenths <= box->max[axis]);
    }
    return reached;
}

static bool may_touch_any(const ashlari_cast *cast, ashlar_material_id material, bool from_below) {
    for (uint32_t i = 0; i < scene_box_count(&cast->query, material); i++) {
        if (may_touch(cast, &scene_boxes(&cast->query, material)[i], from_below)) return true;
    }
    return false;
}

static bool may_block_from_below(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    if (material != ASHLAR_UNKNOWN)
        return is_tall(cast, material) && may_touch_any(cast, material, true);
    ashlar_material_box tallest = {{0, 0, 0}, {16, 16, 16}};
    tallest.max[cast->query.tall_axis] += scene_shapes(&cast->query)->overhang;
    return !cast->passed.exists && may_touch(cast, &tallest, true);
}

static bool may_block_line(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    return blocks(cast, material) &&
           (scene_box_count(&cast->query, material) == 0 || may_touch_any(cast, material, false) ||
            may_be_wet(cast, material) || may_block_from_below(cast, material));
}

static bool is_unknown(const ashlari_ray_candidate *candidate) {
    return candidate->obstacle.material == ASHLAR_UNKNOWN;
}

static void box_of(const ashlari_ray_candidate *candidate, double min[3], double max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = candidate->cell[axis] + (double)candidate->obstacle.min[axis];
        max[axis] = candidate->cell[axis] + (double)candidate->obstacle.max[axis];
    }
}

/* Whether a face of a candidate's box, which lies in `plane`, is covered by the neighbouring
 * cell. */
static bool is_internal_face(const ashlari_cast *cast, chunk_cache *cache,
                             const ashlari_ray_candidate *candidate, ashlar_face face,
                             double plane) {
    int32_t beside[3] = {candidate->cell[0], candidate->cell[1], candidate->cell[2]};
    const int axis = face / 2;
    /* The cell beside a tall box does not cover the top of its side. */
    if (plane != beside[axis] + (face & 1) ||
        (axis != cast->query.tall_axis && candidate->obstacle.max[cast->query.tall_axis] > 1))
        return false;
    beside[axis] += face & 1 ? 1 : -1;
    if (!ashlari_is_cell(beside)) return false;
    const scene_obstacles obstacles = obstacles_at(cast, cache, beside);
    if (obstacles.own.material == ASHLAR_UNKNOWN) return false;
    /* An object that continues into the next cell has no face here, even if it does not fill that
     * cell. */
    scene_obstacles rest = obstacles;
    rest.own.next = rest.own.count;
    for (ashlari_cell_obstacle obstacle; scene_obstacles_next(&rest, &obstacle);) {
        if (obstacle.overlay == candidate->obstacle.overlay) return true;
    }
    return fills_cell(obstacles);
}

/* Chooses among faces that are hit at the same time, at an edge or a corner. It prefers an exposed
 * face, and then the one whose axis the policy steps last. */
static void choose_face(const ashlari_cast *cast, chunk_cache *cache, uint32_t faces,
                        const double min[3], const double max[3],
                        ashlari_ray_candidate *candidate) {
    candidate->face = ASHLAR_FACE_NONE;
    candidate->internal = false;
    for (int turn = 2; turn >= 0; turn--) {
        const int axis = ashlari_policy_axis(&cast->line.policy, turn);
        if (!(faces >> 2 * axis & 3)) continue;
        const ashlar_face face = (ashlar_face)(2 * axis + (int)(faces >> (2 * axis + 1) & 1));
        const bool internal =
            is_internal_face(cast, cache, candidate, face, face & 1 ? max[axis] : min[axis]);
        if (candidate->face == ASHLAR_FACE_NONE || !internal) {
            candidate->face = face;
            candidate->internal = internal;
        }
        if (!internal) return;
    }
}

/* Whether `a` comes strictly before `b`: by time, then known before unknown, exposed before
 * internal, and last in the order of the walk. */
static bool precedes(const ashlari_line *line, const ashlari_ray_candidate *a,
                     const ashlari_ray_candidate *b) {
    const int order = ashlari_times_compare(line, &a->time, &b->time);
    if (order != 0) return order < 0;
    if (is_unknown(a) != is_unknown(b)) return is_unknown(b);
    if (a->internal != b->internal) return b->internal;
    int64_t lead = 0;
    for (int axis = 0; axis < 3; axis++)
        lead += line->step[axis] * ((int64_t)a->cell[axis] - b->cell[axis]);
    for (int axis = 2; axis >= 0 && lead == 0; axis--)
        lead = (int64_t)a->cell[axis] - b->cell[axis];
    return lead < 0;
}

/* The earliest of a cell's obstacles that the line touches. With `only_tall`, that is among those
 * which rise above the cell. */
static ashlari_ray_candidate test_boxes(const ashlari_cast *cast, chunk_cache *cache,
                                        const int32_t cell[3], scene_obstacles obstacles,
                                        bool only_tall) {
    ashlari_ray_candidate first = {0};
    ashlari_ray_candidate candidate = {.cell = {cell[0], cell[1], cell[2]}, .exists = true};
    while (scene_obstacles_next(&obstacles, &candidate.obstacle)) {
        if (only_tall && candidate.obstacle.max[cast->query.tall_axis] <= 1) continue;
        double min[3];
        double max[3];
        ashlari_line_contact touch;
        box_of(&candidate, min, max);
        if (!ashlari_line_touches(&cast->line, min, max, &touch)) continue;
        candidate.time = touch.time;
        choose_face(cast, cache, touch.faces, min, max, &candidate);
        if (!first.exists || precedes(&cast->line, &candidate, &first)) first = candidate;
    }
    return first;
}

static bool runs_between(const ashlari_cast *cast) {
    return cast->line.policy.plane == ASHLAR_PLANE_BETWEEN && cast->walk.lanes != 0;
}

/* Under ASHLAR_PLANE_BETWEEN, a line in a grid plane is blocked only if the cells on all its sides
 * are full. If some of those are unknown, only they become candidates. */
static bool blocks_between(const ashlari_cast *cast, chunk_cache *cache, ashlar_material_id own) {
    uint32_t lane = 0;
    do {
        int32_t cell[3];
        ashlari_walk_get_cell(&cast->walk, &cast->line, lane, cell);
        const scene_obstacles obstacles = obstacles_at(cast, cache, cell);
        if (!fills_cell(obstacles) ||
            (obstacles.own.material == ASHLAR_UNKNOWN && own != ASHLAR_UNKNOWN))
            return false;
        lane = ashlari_next_lane(cast->walk.lanes, lane);
    } while (lane != 0);
    return true;
}

static void test_obstacles(ashlari_cast *cast, chunk_cache *cache, const int32_t cell[3],
                           scene_obstacles obstacles, bool only_tall) {
    const bool passes = obstacles.own.material == ASHLAR_UNKNOWN && cast->query.pass_unknown;
    if (passes && cast->passed.exists && !cast->query.tall_axis) return;

    const ashlari_ray_candidate candidate = test_boxes(cast, cache, cell, obstacles, only_tall);
    if (passes && candidate.exists &&
        (!cast->passed.exists || precedes(&cast->line, &candidate, &cast->passed)))
        cast->passed = candidate;
    if (passes || !candidate.exists ||
        (cast->reported.exists && !precedes(&cast->line, &cast->reported, &candidate)))
        return;
    if (!cast->best.exists) cast->resume = cast->walk;
    if (!cast->best.exists || precedes(&cast->line, &candidate, &cast->best))
        cast->best = candidate;
}

/* A tall box may reach into the walk's cell from the one below. Its cell is then tested whole, so
 * that it gives the same candidate from either, and is reported once. Under ASHLAR_PLANE_BETWEEN, a
 * line in a horizontal plane runs through the middle of such a box. */
static void test_cell_below(ashlari_cast *cast, chunk_cache *cache, const int32_t cell[3]) {
    const int up = cast->query.tall_axis;
    int32_t below[3] = {cell[0], cell[1], cell[2]};
    below[up]--;
    const bool between = runs_between(cast);
    if (!ashlari_is_cell(below) ||
        (between && (cast->walk.lanes != 1U << up || cast->walk.lane != 0)))
        return;
    const scene_obstacles obstacles = obstacles_at(cast, cache, below);
    if (is_tall(cast, obstacles.own.material) || obstacles.own.material == ASHLAR_UNKNOWN)
        test_obstacles(cast, cache, below, obstacles, between);
}

static void test_cell(ashlari_cast *cast, chunk_cache *cache) {
    int32_t cell[3];
    ashlari_walk_get_cell(&cast->walk, &cast->line, cast->walk.lane, cell);
    if (cast->query.tall_axis) test_cell_below(cast, cache, cell);
    const scene_obstacles obstacles = obstacles_at(cast, cache, cell);
    if (scene_obstacles_may_exist(&obstacles) &&
        (!runs_between(cast) || blocks_between(cast, cache, obstacles.own.material)))
        test_obstacles(cast, cache, cell, obstacles, false);
}

/* Narrows a box of clear chunks around `chunk` to those that no tall box reaches into from below.
 * False if `chunk` is not among them. */
static bool exclude_overhangs(const ashlari_cast *cast, const int32_t chunk[3], ashlar_box *clear) {
    const int up = cast->query.tall_axis;
    int32_t below[3] = {chunk[0], chunk[1], chunk[2]};
    below[up]--;
    if (cast->line.step[up] == 0 && (cast->walk.cell[up] & 15) > 1) return true;
    clear->min[up] = ashlari_min(clear->min[up] + 1, chunk[up]);
    if (clear->min[up] < chunk[up] || !ashlari_is_chunk(below)) return true;
    ashlar_box extent;
    const ashlari_view view = scene_locate(&cast->query, below, &extent);
    extent.max[up] = clear->max[up];
    *clear = ashlari_box_intersection(clear, &extent);
    return !scene_has_overlays(view) && !scene_any(&cast->query, view, may_block_from_below, cast);
}

/* Finds a box of chunks, around the walk's cell in all its lanes, in which nothing can block the
 * line. False if there is none. */
static bool find_clear_chunks(const ashlari_cast *cast, ashlar_box *out_chunks) {
    ASHLARI_ASSERT(ashlari_walk_is_settled(&cast->walk));
    const bool between = runs_between(cast);
    bool all_clear = true;
    bool any_open = false;
    *out_chunks = ashlari_all_chunks();
    uint32_t lane = 0;
    do {
        int32_t chunk[3];
        ashlar_box extent;
        ashlari_walk_get_cell(&cast->walk, &cast->line, lane, chunk);
        ashlari_chunk_of(chunk, chunk);
        const ashlari_view view = scene_locate(&cast->query, chunk, &extent);
        if (cast->query.tall_axis && !exclude_overhangs(cast, chunk, &extent)) return false;
        *out_chunks = ashlari_box_intersection(out_chunks, &extent);
        const bool open =
            !scene_has_overlays(view) &&
            !scene_any(&cast->query, view, between ? may_block_between : may_block_line, cast);
        const bool passed = view == ASHLARI_UNKNOWN_TILE && cast->passed.exists;
        all_clear &= open || passed;
        any_open |= open || passed;
        lane = ashlari_next_lane(cast->walk.lanes, lane);
    } while (lane != 0);
    return between ? any_open : all_clear;
}

static void advance(ashlari_cast *cast, int32_t searched_chunk[3]) {
    int32_t chunk[3];
    ashlari_chunk_of(cast->walk.cell, chunk);
    if (ashlari_walk_is_settled(&cast->walk) && memcmp(chunk, searched_chunk, sizeof chunk) != 0) {
        memcpy(searched_chunk, chunk, sizeof chunk);
        ashlar_box clear;
        if (find_clear_chunks(cast, &clear)) {
            const ashlar_box cells = ashlari_cells_of(&clear);
            ashlari_walk_skip(&cast->walk, &cast->line, &cells);
            return;
        }
    }
    ashlari_walk_advance(&cast->walk, &cast->line);
}

static void describe_candidate(const ashlari_cast *cast, const ashlari_ray_candidate *candidate,
                               ashlar_ray_hit *hit) {
    ASHLARI_ASSERT(candidate->exists);
    const ashlari_line *line = &cast->line;
    ashlari_hit_clear(hit, is_unknown(candidate) ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT,
                      ashlari_time_value(line, &candidate->time));
    int32_t chunk[3];
    ashlari_chunk_of(candidate->cell, chunk);
    memcpy(hit->cell, candidate->cell, sizeof hit->cell);
    hit->version = scene_version(&cast->query, chunk);
    hit->overlay = candidate->obstacle.overlay;
    hit->material = candidate->obstacle.material;
    /* A ray that starts on the plane between two solids has started inside, and gets no face. */
    if (!candidate->internal || ashlari_time_sign(line, &candidate->time) != 0)
        hit->face = candidate->face;
    hit->box = candidate->obstacle.box;
    if (hit->face == ASHLAR_FACE_NONE) hit->flags = ASHLAR_HIT_STARTED_INSIDE;

    double min[3];
    double max[3];
    double offset[3];
    box_of(candidate, min, max);
    const int met = candidate->time.axis;
    for (int axis = 0; axis < 3; axis++) {
        /* On an extreme line t may have saturated, though the point is an ordinary one. */
        offset[axis] = line->extreme
                           ? ashlari_multiply_divide(candidate->time.plane - line->origin[met],
                                                     line->direction[axis], line->direction[met])
                           : hit->t * line->direction[axis];
    }
    ashlari_hit_locate(hit, line->origin, offset, min, max, scene_cell_size(&cast->query));
}

/* Walks until `best` is certain, which is when the walk has passed its time, or the line ends.
 * False if the visit budget ran out first. */
static bool search(ashlari_cast *cast) {
    chunk_cache cache = {.view = ASHLARI_ABSENT};
    int32_t searched_chunk[3] = {INT32_MAX};
    for (uint64_t visits = 0; !ashlari_walk_is_over(&cast->walk); visits++) {
        if (cast->best.exists &&
            ashlari_times_compare(&cast->line, &cast->walk.time, &cast->best.time) > 0)
            break;
        if (visits == cast->query.visit_budget && visits > 0) return false;
        test_cell(cast, &cache);
        advance(cast, searched_chunk);
    }
    return true;
}

ASHLARI_INLINE void cast_next(ashlari_cast *cast, ashlar_ray_hit *out_hit) {
    bool provisional = false;
    if (!search(cast)) {
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_UNFINISHED,
                          ashlari_time_value(&cast->line, &cast->walk.time));
        provisional = cast->passed.exists;
    } else if (!cast->best.exists) {
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_MISS, cast->line.end.plane);
        provisional = cast->passed.exists;
    } else {
        describe_candidate(cast, &cast->best, out_hit);
        provisional = cast->passed.exists && precedes(&cast->line, &cast->passed, &cast->best);
        if (out_hit->outcome == ASHLAR_OUTCOME_HIT) {
            cast->reported = cast->best;
            cast->best.exists = false;
            cast->walk = cast->resume;
        }
    }
    if (provisional) out_hit->flags |= ASHLAR_HIT_PROVISIONAL;
}

ASHLARI_INLINE bool cast_once(const ashlari_ray_query *query, const ashlar_ray *ray,
                              double clear_until, ashlari_cast_stepper *next,
                              ashlar_ray_hit *out_hit) {
    ashlar_ray in_cells;
    if (!ashlari_ray_to_cells(ray, query->unit, &in_cells)) {
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
        return false;
    }
    if (query->filter.layers == ASHLARI_LAYER_TALL) {
        /* The probe of ray/overhang.h asks only how far the fast paths are sure. */
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_UNFINISHED, clear_until);
        return true;
    }
    ashlari_cast cast;
    ashlari_cast_begin(&cast, query, &in_cells);
    if (query->sights) {
        memcpy(cast.line.residue, query->residues + 3 * (ray - query->sights), 3 * sizeof(double));
    }
    if (clear_until > 0) ashlari_walk_seek(&cast.walk, &cast.line, clear_until);
    next(&cast, out_hit);
    return true;
}

#endif
