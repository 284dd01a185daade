/* Part of the sweep kernel: tests each obstacle that the scan finds, and keeps the first to be
 * hit. */
#ifndef ASHLARI_COLLIDE_QUERY_CANDIDATES_INL
#define ASHLARI_COLLIDE_QUERY_CANDIDATES_INL

#include "collide/narrow/time_of_impact.h"
#include "collide/obstacle/runs.h"
#include "collide/query/shape_query.h"

typedef struct sweep {
    ashlari_sweep_motion path;
    ashlari_vec4 start;
    ashlari_vec4 body_min;
    ashlari_vec4 body_max;
    ashlari_vec4 center;
    ashlari_vec4 cell_reach; /* From a cell's corner, how far its obstacles may extend. */
    const ashlari_shape_query *query;
    double tested_until;   /* Cells that the AABB touches before this time have been tested. */
    double passed;         /* When the body first met unknown space, if it passes through that. */
    double t;              /* The time of impact with `first`, the earliest hit so far. */
    double triangle_touch; /* If `first` is a triangle, `t` only ranks it, and this is its time. */
    double off_center;     /* The squared distance of `first` from the body's centre then. */
    ashlari_obstacle first;
    ashlari_plane face_hit; /* If `first` is a triangle that is hit in its face; else zero. */
    uint64_t visits;
    bool by_cell; /* The usual case: a small body in a world of blocks. */
} sweep;

/* A box that the body's AABB penetrates, relative to the start. */
typedef struct candidate {
    ashlari_vec4 min;
    ashlari_vec4 max;
    ashlari_slabs slabs;
    double entry;
    double touch;
} candidate;

ASHLARI_INLINE ashlari_vec4 corner_of(const int32_t cell[3]) {
    return vec4_from_ints(int4_make(cell[0], cell[1], cell[2], 0));
}

ASHLARI_INLINE ashlari_vec4 load_floats(const float from[3]) {
    return vec4_make(from[0], from[1], from[2], 0);
}

/* The slab test. True if the AABB penetrates the box, and touches it no later than `limit`. */
ASHLARI_INLINE bool enters_box(const sweep *moving, ashlari_vec4 min, ashlari_vec4 max,
                               double limit, candidate *out) {
    out->min = vec4_sub(min, moving->start);
    out->max = vec4_sub(max, moving->start);
    out->slabs = ashlari_slabs_of(&moving->path, vec4_sub(out->min, moving->body_max),
                                  vec4_sub(out->max, moving->body_min));
    if (!ashlari_slabs_penetrate(&moving->path, &out->slabs, &out->entry)) return false;
    out->touch = ashlari_slabs_touch_time(&moving->path, &out->slabs);
    return out->touch <= limit;
}

ASHLARI_INLINE double latest_time(const sweep *moving) {
    return ashlari_fmin(ashlari_fmax(moving->t, 0), 1);
}

ASHLARI_INLINE bool starts_in_a_solid(const sweep *moving) {
    return moving->t == ASHLARI_TOI_INSIDE && !ashlari_obstacle_is_unknown(&moving->first);
}

/* Whether `obstacle` is unknown space, of which the body has passed through some before. */
ASHLARI_INLINE bool is_behind_unknown(const sweep *moving, const ashlari_obstacle *obstacle,
                                      const candidate *box) {
    return ashlari_obstacle_is_unknown(obstacle) && moving->passed < box->touch;
}

/* Relative to the start. */
ASHLARI_INLINE ashlari_vec4 center_at(const sweep *moving, double t) {
    return vec4_add(moving->center, vec4_mul(moving->path.motion, vec4_repeat(t)));
}

ASHLARI_INLINE double off_center(const sweep *moving, const candidate *box, double t) {
    const ashlari_vec4 center = center_at(moving, t);
    const ashlari_vec4 offset = vec4_sub(vec4_min(vec4_max(center, box->min), box->max), center);
    return vec4_sum3(vec4_mul(offset, offset));
}

/* Orders obstacles that are hit at the same time. A solid comes before unknown space. Next comes
 * the one nearest the body's centre, which is never buried behind another. The cell's coordinates
 * decide the rest. */
static bool wins_tie(const sweep *moving, const int32_t cell[3], bool unknown, double distance) {
    ASHLARI_ASSERT(moving->t <= 1);
    if (unknown != ashlari_obstacle_is_unknown(&moving->first)) return !unknown;
    if (distance != moving->off_center) return distance < moving->off_center;
    for (int axis = 2; axis >= 0; axis--) {
        if (cell[axis] != moving->first.cell[axis]) return cell[axis] < moving->first.cell[axis];
    }
    return false;
}

ASHLARI_INLINE double time_of_impact(const sweep *moving, const candidate *box) {
    return ashlari_toi_after_slabs(&moving->query->body, &moving->path, box->min, box->max,
                                   &box->slabs, box->touch, box->entry, latest_time(moving));
}

/* Keeps an obstacle that is hit at time `t`, and returns true, if it comes before the first so
 * far. */
ASHLARI_INLINE bool keep_if_first(sweep *moving, const int32_t cell[3], ashlari_obstacle_type type,
                                  const ashlari_cell_obstacle *part, const candidate *box,
                                  double t) {
    if (t > moving->t || t > 1) return false;
    const bool unknown = part->material == ASHLAR_UNKNOWN;
    if (unknown && moving->query->pass_unknown) {
        moving->passed = ashlari_fmin(moving->passed, t);
        return false;
    }
    const double distance = off_center(moving, box, ashlari_fmax(t, 0));
    if (t == moving->t && !wins_tie(moving, cell, unknown, distance)) return false;
    moving->t = t;
    moving->off_center = distance;
    for (int axis = 0; axis < 3; axis++) moving->first.cell[axis] = cell[axis];
    moving->first.type = type;
    moving->first.part = *part;
    return true;
}

/* The narrow phase for a box. Returns its time of impact. */
ASHLARI_INLINE double test_candidate(sweep *moving, const int32_t cell[3],
                                     ashlari_obstacle_type type, const ashlari_cell_obstacle *part,
                                     const candidate *box) {
    const double t = time_of_impact(moving, box);
    (void)keep_if_first(moving, cell, type, part, box, t);
    return t;
}

static ASHLARI_NOINLINE void test_boxes(sweep *moving, const int32_t cell[3], ashlari_view view) {
    ashlari_cell_obstacles parts =
        ashlari_obstacles_at(moving->query->snapshot, &moving->query->filter, view, cell);
    const ashlari_vec4 corner = corner_of(cell);
    for (ashlari_cell_obstacle part; ashlari_cell_obstacles_next(&parts, &part);) {
        const ashlari_vec4 min = load_floats(part.min);
        const ashlari_vec4 max = load_floats(part.max);
        candidate box;
        if (enters_box(moving, vec4_add(corner, min), vec4_add(corner, max), latest_time(moving),
                       &box))
            (void)test_candidate(moving, cell, ASHLARI_OBSTACLE_BOX, &part, &box);
    }
}

static ASHLARI_NOINLINE bool enters_cube(const sweep *moving, const int32_t corner[3],
                                         int32_t size) {
    const ashlari_aabb cube =
        ashlari_reach_of_cube(moving->query, corner, size, vec4_to_vec3(moving->start));
    return ashlari_time_of_impact(&moving->query->body, &cube, vec4_to_vec3(moving->path.motion)) <=
           latest_time(moving);
}

static inline bool may_come_first(void *user, const int32_t corner[3], int32_t size,
                                  ashlari_view view) {
    const sweep *moving = user;
    const ashlari_vec4 min = corner_of(corner);
    candidate box;
    if (!enters_box(moving, min, vec4_add(vec4_add(min, vec4_repeat(size - 1)), moving->cell_reach),
                    latest_time(moving), &box))
        return false;
    const ashlari_body *body = &moving->query->body;
    if (body->kind > ASHLARI_BODY_ROUND && ashlari_body_is_much_larger(body, size) &&
        !enters_cube(moving, corner, size))
        return false;
    /* Unknown space can be culled if some has been met earlier. */
    return view != ASHLARI_UNKNOWN_TILE || ashlari_fmin(moving->passed, moving->t) >= box.touch;
}

/* Returns false, to end the scan, once the body is found to start inside a solid. */
ASHLARI_INLINE bool test_cell(void *user, const int32_t cell[3], ashlari_view view) {
    sweep *moving = user;
    moving->visits++;
    const ashlari_vec4 min = corner_of(cell);
    candidate box;
    if (!enters_box(moving, min, vec4_add(min, moving->cell_reach), latest_time(moving), &box) ||
        box.touch < moving->tested_until)
        return true;
    /* On a floor several cells tie, and most can be dropped without reading their material. */
    if (box.touch == moving->t && box.entry >= 0 && !ashlari_obstacle_is_unknown(&moving->first) &&
        off_center(moving, &box, box.touch) > moving->off_center)
        return true;

    /* A plain cube is the box that was just tested, and needs no list of obstacles. */
    const ashlari_shape_query *query = moving->query;
    const uint32_t index = ashlari_cell_index(cell);
    const ashlar_material_id material = ashlari_view_material(view, index);
    const ashlari_traits *traits = ashlari_traits_of(query->filter.materials, material);
    if (traits->box_count || material == ASHLAR_UNKNOWN || ashlari_view_patch_at(view, index)) {
        test_boxes(moving, cell, view);
    } else if (traits->layers & query->filter.layers &&
               (!query->meets_tall_boxes || enters_box(moving, min, vec4_add(min, vec4_repeat(1)),
                                                       latest_time(moving), &box))) {
        const ashlari_cell_obstacle cube = ashlari_cube_obstacle(material);
        (void)test_candidate(moving, cell, ASHLARI_OBSTACLE_BOX, &cube, &box);
    }
    return !starts_in_a_solid(moving);
}

ASHLARI_INLINE bool enters_bounds(const sweep *moving, const ashlari_obstacle *obstacle,
                                  candidate *out) {
    const ashlari_vec4 corner = corner_of(obstacle->cell);
    return enters_box(moving, vec4_add(corner, load_floats(obstacle->part.min)),
                      vec4_add(corner, load_floats(obstacle->part.max)), latest_time(moving), out);
}

/* Tests a box, or a run of one cell. */
static ASHLARI_NOINLINE double test_box(sweep *moving, const ashlari_obstacle *obstacle) {
    candidate box;
    return enters_bounds(moving, obstacle, &box)
               ? test_candidate(moving, obstacle->cell, obstacle->type, &obstacle->part, &box)
               : ASHLARI_TOI_NEVER;
}

/* No cell is hit before its run, and a tie goes to the cell nearest the body's centre. So that cell
 * usually answers for the whole run. If it does not, the run is halved. */
/* NOLINTNEXTLINE(misc-no-recursion): each call halves the run. */
static void test_run(sweep *moving, const ashlari_obstacle *run, const candidate *box) {
    if (ashlari_run_is_single(run)) {
        (void)test_candidate(moving, run->cell, run->type, &run->part, box);
        return;
    }
    const double t = time_of_impact(moving, box);
    if (t > moving->t || t > 1) return;
    const ashlari_vec3 center =
        vec4_to_vec3(vec4_sub(center_at(moving, ashlari_fmax(t, 0)), box->min));
    const ashlari_obstacle nearest = ashlari_run_cell_at(run, center);
    if (test_box(moving, &nearest) <= t) return;
    ashlari_obstacle halves[2];
    ashlari_run_halve(run, center, halves);
    for (int i = 0; i < 2 && !starts_in_a_solid(moving); i++) {
        candidate half;
        if (enters_bounds(moving, &halves[i], &half) && !is_behind_unknown(moving, run, &half))
            test_run(moving, &halves[i], &half);
    }
}

static ASHLARI_NOINLINE void test_triangle(sweep *moving, const ashlari_obstacle *triangle,
                                           const candidate *box) {
    const ashlari_local_triangle seen =
        ashlari_obstacle_triangle(triangle, vec4_to_vec3(moving->start));
    /* No triangle in the plane of a face that is hit can be hit sooner, so only ties are left. */
    if (moving->t <= 1 && moving->t >= 0 && moving->first.type == ASHLARI_OBSTACLE_TRIANGLE &&
        ashlari_triangle_is_in(&seen, &moving->face_hit) &&
        off_center(moving, box, moving->t) >= moving->off_center)
        return;
    ashlari_triangle_impact impact;
    const double t =
        ashlari_triangle_toi(&moving->query->body, &seen, vec4_to_vec3(moving->path.motion),
                             latest_time(moving), &impact);
    if (t > 1) return;
    const double rank = t < 0 ? t : t + (impact.entry - t) * ASHLARI_ENTRY_WEIGHT;
    if (!keep_if_first(moving, triangle->cell, triangle->type, &triangle->part, box, rank)) return;
    memcpy(moving->first.corners, triangle->corners, sizeof triangle->corners);
    moving->triangle_touch = t;
    const bool is_on_face = t >= 0 && vec3_equal(impact.normal, seen.normal);
    moving->face_hit = is_on_face ? ashlari_triangle_plane(&seen) : (ashlari_plane){0};
}

/* As test_cell(), for an obstacle of any type. */
static inline bool test_obstacle(void *user, const ashlari_obstacle *obstacle) {
    sweep *moving = user;
    moving->visits++;
    candidate box;
    if (!enters_bounds(moving, obstacle, &box)) return true;
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE) {
        test_triangle(moving, obstacle, &box);
    } else if (obstacle->type == ASHLARI_OBSTACLE_RUN) {
        test_run(moving, obstacle, &box);
    } else {
        (void)test_box(moving, obstacle);
    }
    return !starts_in_a_solid(moving);
}

#endif
