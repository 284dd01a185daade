/* The steps of the exact cast, in the scene that was included before. See
 * ray/exact/snapshot_scene.inl. */
#ifndef ASHLARI_RAY_EXACT_CAST_STEPS_INL
#define ASHLARI_RAY_EXACT_CAST_STEPS_INL

#include "ray/exact/cast.h"
#include "ray/exact/hit.h"
#include "ray/exact/touch.h"

/* The chunk that the walk is in. */
typedef struct neighborhood {
    int32_t chunk[3];
    ashlari_view view; /* Absent at first. */
} neighborhood;

static scene_pieces pieces_at(const ashlari_cast *cast, neighborhood *near, const int32_t cell[3]) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    if (near->view == ASHLARI_ABSENT || memcmp(chunk, near->chunk, sizeof chunk) != 0) {
        memcpy(near->chunk, chunk, sizeof chunk);
        near->view = scene_view(&cast->query, chunk);
    }
    return scene_pieces_of(&cast->query, near->view, cell);
}

static bool can_stop(const ashlari_cast *cast, ashlar_material_id material) {
    return (scene_layers(&cast->query, material) & cast->query.filter.layers) != 0 ||
           material == ASHLAR_UNKNOWN;
}

static bool is_full_stop(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    return can_stop(cast, material) && scene_box_count(&cast->query, material) == 0;
}

/* A partial shape may lie wholly beside the line, on an axis along which that does not move. */
static bool is_in_the_way(const void *user, ashlar_material_id material) {
    const ashlari_cast *cast = user;
    const uint32_t box_count = scene_box_count(&cast->query, material);
    bool reached = box_count == 0;
    for (uint32_t i = 0; i < box_count && !reached; i++) {
        const ashlar_material_box *box = &scene_boxes(&cast->query, material)[i];
        reached = true;
        for (int axis = 0; axis < 3; axis++) {
            const double origin = cast->line.origin[axis];
            const double place = 16 * (origin - ashlari_floor(origin));
            reached &= cast->line.step[axis] != 0 || (place == 0 && box->max[axis] == 16) ||
                       (place >= box->min[axis] && place <= box->max[axis]);
        }
    }
    return reached && can_stop(cast, material);
}

static bool is_unknown(const ashlari_stop *stop) {
    return stop->piece.material == ASHLAR_UNKNOWN;
}

static void box_of(const ashlari_stop *stop, double low[3], double high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = stop->cell[axis] + (double)stop->piece.min[axis];
        high[axis] = stop->cell[axis] + (double)stop->piece.max[axis];
    }
}

static bool is_buried(const ashlari_cast *cast, neighborhood *near, const ashlari_stop *stop,
                      ashlar_face face, double plane) {
    int32_t beside[3] = {stop->cell[0], stop->cell[1], stop->cell[2]};
    const int axis = face / 2;
    if (plane != beside[axis] + (face & 1)) return false;
    beside[axis] += face & 1 ? 1 : -1;
    if (!ashlari_is_cell(beside)) return false;
    const scene_pieces pieces = pieces_at(cast, near, beside);
    if (pieces.material == ASHLAR_UNKNOWN) return false;
    /* An object goes on in the next cell, whether or not it fills that. */
    scene_pieces rest = pieces;
    rest.next = rest.count;
    for (ashlari_cell_obstacle piece; scene_pieces_next(&rest, &piece);) {
        if (piece.overlay == stop->piece.overlay) return true;
    }
    return scene_pieces_fill_cell(pieces);
}

/* Of the faces met at once: an open one if there is any, and of those the last to be stepped. */
static void choose_face(const ashlari_cast *cast, neighborhood *near, uint32_t faces,
                        const double low[3], const double high[3], ashlari_stop *stop) {
    stop->face = ASHLAR_FACE_NONE;
    stop->buried = false;
    for (int turn = 2; turn >= 0; turn--) {
        const int axis = ashlari_policy_axis(&cast->line.policy, turn);
        if (!(faces >> 2 * axis & 3)) continue;
        const ashlar_face face = (ashlar_face)(2 * axis + (int)(faces >> (2 * axis + 1) & 1));
        const bool buried = is_buried(cast, near, stop, face, face & 1 ? high[axis] : low[axis]);
        if (stop->face == ASHLAR_FACE_NONE || !buried) {
            stop->face = face;
            stop->buried = buried;
        }
        if (!buried) return;
    }
}

/* Whether `a` comes strictly before `b`. The last keys follow the order of the walk. */
static bool precedes(const ashlari_line *line, const ashlari_stop *a, const ashlari_stop *b) {
    const int order = ashlari_times_compare(line, &a->time, &b->time);
    if (order != 0) return order < 0;
    if (is_unknown(a) != is_unknown(b)) return is_unknown(b);
    if (a->buried != b->buried) return b->buried;
    int64_t lead = 0;
    for (int axis = 0; axis < 3; axis++)
        lead += line->step[axis] * ((int64_t)a->cell[axis] - b->cell[axis]);
    for (int axis = 2; axis >= 0 && lead == 0; axis--)
        lead = (int64_t)a->cell[axis] - b->cell[axis];
    return lead < 0;
}

/* The first box of a cell that the line meets. */
static ashlari_stop test_boxes(const ashlari_cast *cast, neighborhood *near, const int32_t cell[3],
                               scene_pieces pieces) {
    ashlari_stop first = {0};
    ashlari_stop stop = {.cell = {cell[0], cell[1], cell[2]}, .exists = true};
    while (scene_pieces_next(&pieces, &stop.piece)) {
        double low[3];
        double high[3];
        ashlari_meeting touch;
        box_of(&stop, low, high);
        if (!ashlari_line_touches(&cast->line, low, high, &touch)) continue;
        stop.time = touch.time;
        choose_face(cast, near, touch.faces, low, high, &stop);
        if (!first.exists || precedes(&cast->line, &stop, &first)) first = stop;
    }
    return first;
}

static bool runs_between(const ashlari_cast *cast) {
    return cast->line.policy.plane == ASHLAR_PLANE_BETWEEN && cast->walk.lanes != 0;
}

/* All sides must be full. If some are unknown, only those stand for the stop. */
static bool stops_between(const ashlari_cast *cast, neighborhood *near, ashlar_material_id own) {
    uint32_t lane = 0;
    do {
        int32_t cell[3];
        ashlari_walk_get_cell(&cast->walk, &cast->line, lane, cell);
        const scene_pieces pieces = pieces_at(cast, near, cell);
        if (!scene_pieces_fill_cell(pieces) ||
            (pieces.material == ASHLAR_UNKNOWN && own != ASHLAR_UNKNOWN))
            return false;
        lane = ashlari_next_lane(cast->walk.lanes, lane);
    } while (lane != 0);
    return true;
}

static void test_cell(ashlari_cast *cast, neighborhood *near) {
    int32_t cell[3];
    ashlari_walk_get_cell(&cast->walk, &cast->line, cast->walk.lane, cell);
    const scene_pieces pieces = pieces_at(cast, near, cell);
    if (!scene_pieces_may_exist(&pieces) ||
        (runs_between(cast) && !stops_between(cast, near, pieces.material)))
        return;
    const bool passes = pieces.material == ASHLAR_UNKNOWN && cast->query.pass_unknown;
    if (passes && cast->passed.exists) return;

    const ashlari_stop stop = test_boxes(cast, near, cell, pieces);
    if (passes) cast->passed = stop;
    if (passes || !stop.exists ||
        (cast->given.exists && !precedes(&cast->line, &cast->given, &stop)))
        return;
    if (!cast->best.exists) cast->resume = cast->walk;
    if (!cast->best.exists || precedes(&cast->line, &stop, &cast->best)) cast->best = stop;
}

/* Finds chunks around a settled walk, in all its lanes, in which nothing can stop it. */
static bool find_clear_chunks(const ashlari_cast *cast, ashlar_box *out_chunks) {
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
        *out_chunks = ashlari_box_intersection(out_chunks, &extent);
        const bool open =
            !scene_has_overlays(view) &&
            !scene_any(&cast->query, view, between ? is_full_stop : is_in_the_way, cast);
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

static void describe_stop(const ashlari_cast *cast, const ashlari_stop *stop, ashlar_ray_hit *hit) {
    const ashlari_line *line = &cast->line;
    ashlari_hit_clear(hit, is_unknown(stop) ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_HIT,
                      ashlari_time_value(line, &stop->time));
    int32_t chunk[3];
    ashlari_chunk_of(stop->cell, chunk);
    memcpy(hit->cell, stop->cell, sizeof hit->cell);
    hit->version = scene_version(&cast->query, chunk);
    hit->overlay = stop->piece.overlay;
    hit->material = stop->piece.material;
    /* An origin on a plane between two solids is inside as well. */
    if (!stop->buried || ashlari_time_sign(line, &stop->time) != 0) hit->face = stop->face;
    hit->box = stop->piece.box;
    if (hit->face == ASHLAR_FACE_NONE) hit->flags = ASHLAR_HIT_STARTED_INSIDE;

    double low[3];
    double high[3];
    double way[3];
    box_of(stop, low, high);
    const int met = stop->time.axis;
    for (int axis = 0; axis < 3; axis++) {
        /* On an extreme line t may have saturated, though the point is an ordinary one. */
        way[axis] = line->extreme
                        ? ashlari_multiply_divide(stop->time.plane - line->origin[met],
                                                  line->direction[axis], line->direction[met])
                        : hit->t * line->direction[axis];
    }
    ashlari_hit_locate(hit, line->origin, way, low, high, scene_cell_size(&cast->query));
}

/* False if the budget ran out. A stop is certain once the walk has gone past its time. */
static bool search(ashlari_cast *cast) {
    neighborhood near = {.view = ASHLARI_ABSENT};
    int32_t searched_chunk[3] = {INT32_MAX};
    for (uint64_t visits = 0; !ashlari_walk_is_over(&cast->walk); visits++) {
        if (cast->best.exists &&
            ashlari_times_compare(&cast->line, &cast->walk.time, &cast->best.time) > 0)
            break;
        if (visits == cast->query.visit_budget && visits > 0) return false;
        test_cell(cast, &near);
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
        describe_stop(cast, &cast->best, out_hit);
        provisional = cast->passed.exists && precedes(&cast->line, &cast->passed, &cast->best);
        if (out_hit->outcome == ASHLAR_OUTCOME_HIT) {
            cast->given = cast->best;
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
