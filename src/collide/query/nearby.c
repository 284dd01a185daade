/* A branch-and-bound search of the obstacles around a body. A small region is scanned cell by cell.
 * In a large one cubes are merged into runs first, and a run is halved only if one cell cannot
 * answer for all of it. */
#include "collide/query/nearby.h"

#include "collide/obstacle/ground.h"
#include "collide/obstacle/runs.h"
#include "collide/query/scan.h"
#include "collide/query/triangle_contact.h"

/* No cell within `box`, which is relative to the body, has a smaller signed distance than this. */
static double distance_lower_bound(const ashlari_shape_query *query, const ashlari_aabb *box) {
    const ashlari_aabb *aabb = &query->body.aabb;
    double square = 0;
    double max_separation = -DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const double separation = ashlari_fmax(box->min.at[axis] - aabb->max.at[axis],
                                               aabb->min.at[axis] - box->max.at[axis]);
        const double deepest =
            (aabb->max.at[axis] - aabb->min.at[axis] + 1 + query->overhang.at[axis]) / 2;
        max_separation = ashlari_fmax(max_separation, ashlari_fmax(separation, -deepest));
        square += separation > 0 ? separation * separation : 0;
    }
    return (max_separation > 0 ? sqrt(square) : max_separation) - ASHLARI_LENGTH_ROUNDING;
}

static bool is_in_range(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    const ashlari_nearby *search = user;
    const ashlari_body *body = &search->query->body;
    const double max_distance = search->max_distance[view == ASHLARI_UNKNOWN_TILE];
    const ashlari_aabb cube = ashlari_reach_of_cube(search->query, corner, size, search->position);
    if (distance_lower_bound(search->query, &cube) > max_distance) return false;
    return size == 1 || !ashlari_body_is_much_larger(body, size) ||
           ashlari_distance_to_box(body, &cube).distance <= max_distance;
}

static double max_distance_of(const ashlari_nearby *search, const ashlari_obstacle *obstacle) {
    return search->max_distance[ashlari_obstacle_is_unknown(obstacle)];
}

/* Hands one cell's box to the visitor, if it is in range. */
static bool offer_box(ashlari_nearby *search, ashlari_obstacle *box, double *out_distance) {
    const ashlari_aabb aabb = ashlari_obstacle_aabb(box, search->position);
    *out_distance = ashlari_distance_to_box(&search->query->body, &aabb).distance;
    search->was_buried = false;
    if (*out_distance > max_distance_of(search, box)) return true;
    if (box->type == ASHLARI_OBSTACLE_RUN) ashlari_run_to_box(search->query->snapshot, box);
    return search->visit(search, box, *out_distance);
}

static bool visit_cell(void *user, const int32_t cell[3], ashlari_view view) {
    ashlari_nearby *search = user;
    if (!is_in_range(search, cell, 1, view)) return true;
    const ashlari_shape_query *query = search->query;
    ashlari_obstacle box = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles parts =
        ashlari_obstacles_at(query->snapshot, &query->filter, view, cell);
    for (double distance; ashlari_cell_obstacles_next(&parts, &box.part);) {
        if (!offer_box(search, &box, &distance)) return false;
    }
    return true;
}

static bool search_cells(ashlari_nearby *search, const ashlar_box *cells) {
    return ashlari_box_is_empty(cells) ||
           ashlari_scan(search->query, cells, is_in_range, visit_cell, search);
}

typedef struct cover {
    ashlar_box layer;
    bool by_unknown; /* Whether unknown space counts. */
    double volume;
} cover;

static ashlar_box cells_of(const ashlari_obstacle *run) {
    ashlar_box cells = ashlari_box_at(run->cell);
    for (int axis = 0; axis < 3; axis++) cells.max[axis] += ashlari_run_length(run, axis) - 1;
    return cells;
}

static bool add_to_cover(void *user, const ashlari_obstacle *obstacle) {
    cover *found = user;
    if (obstacle->type != ASHLARI_OBSTACLE_RUN ||
        (ashlari_obstacle_is_unknown(obstacle) && !found->by_unknown))
        return false;
    const ashlar_box cells = cells_of(obstacle);
    const ashlar_box covered = ashlari_box_intersection(&cells, &found->layer);
    if (!ashlari_box_is_empty(&covered)) found->volume += ashlari_box_volume(&covered);
    return true;
}

/* Whether full cubes cover all of one face of a run. */
static bool is_covered(const ashlari_shape_query *query, const ashlari_obstacle *run, int axis,
                       bool positive) {
    ashlar_box layer = cells_of(run);
    layer.min[axis] = layer.max[axis] = positive ? layer.max[axis] + 1 : layer.min[axis] - 1;
    cover found = {layer, .by_unknown = !query->pass_unknown};
    ashlari_box_walk walk = {query->snapshot, &query->filter, .visit = add_to_cover,
                             .user = &found};
    return ashlari_is_cell_box(&layer) && ashlari_visit_boxes(&walk, &layer) &&
           found.volume == ashlari_box_volume(&layer);
}

/* True if every cell of a run is certainly buried where the body meets it. */
static bool is_buried(const ashlari_shape_query *query, const ashlari_obstacle *run,
                      const ashlari_aabb *box, const ashlari_distance *nearest) {
    const ashlari_aabb *reach = &query->body.aabb;
    const double apart = vec3_length(nearest->offset);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2;
        const bool positive = face & 1;
        if (apart > 0) {
            /* The contact needs every face that its normal leans to. */
            const double lean = positive ? nearest->offset.at[axis] : -nearest->offset.at[axis];
            if (lean > 2 * ASHLARI_NORMAL_EPSILON * apart && is_covered(query, run, axis, positive))
                return true;
        } else {
            /* Any face that cuts through the body would do. */
            const double beyond = positive ? reach->max.at[axis] - box->max.at[axis]
                                           : box->min.at[axis] - reach->min.at[axis];
            if (beyond >= -ASHLARI_SLOP && !is_covered(query, run, axis, positive)) return false;
        }
    }
    return apart == 0;
}

/* Only cells within `limit` are of interest, however far the search reaches. */
/* NOLINTNEXTLINE(misc-no-recursion): each call halves the run. */
static bool search_run(ashlari_nearby *search, const ashlari_obstacle *run, double limit) {
    const ashlari_body *body = &search->query->body;
    const ashlari_aabb box = ashlari_obstacle_aabb(run, search->position);
    const double max_distance = ashlari_fmin(limit, max_distance_of(search, run));
    if (distance_lower_bound(search->query, &box) > max_distance) return true;
    double distance;
    ashlari_obstacle cell = *run;
    if (run->type == ASHLARI_OBSTACLE_BOX || ashlari_run_is_single(run))
        return offer_box(search, &cell, &distance);

    const ashlari_distance nearest = ashlari_distance_to_box(body, &box);
    if (nearest.distance > max_distance) return true;
    const double tie = nearest.distance + ASHLARI_LENGTH_ROUNDING;
    cell = ashlari_run_cell_met(run, body, &box, &nearest);
    if (!offer_box(search, &cell, &distance)) return false;
    if (search->was_buried ? is_buried(search->query, run, &box, &nearest) : distance <= tie)
        return true;
    /* A cell that is further than the run is met on a face that the next cell of the run buries. */
    if (vec3_dot(nearest.offset, nearest.offset) > 0) limit = tie;
    ashlari_obstacle halves[2];
    ashlari_run_halve(run, vec3_sub(body->center, box.min), halves);
    return search_run(search, &halves[0], limit) && search_run(search, &halves[1], limit);
}

static bool visit_obstacle(void *user, const ashlari_obstacle *obstacle) {
    return search_run(user, obstacle, DBL_MAX);
}

static bool search_boxes(ashlari_nearby *search, const ashlari_aabb *bounds, double max_distance) {
    const ashlari_shape_query *query = search->query;
    if (!search->wants_every_cell && ashlari_obstacle_set_covers(query->set, bounds)) {
        for (uint32_t i = 0; i < query->set->box_count; i++) {
            if (!visit_obstacle(search, &query->set->obstacles[i])) return false;
        }
        return true;
    }
    const ashlar_box cells = ashlari_shape_query_cells(query, search->position, max_distance);
    if (search->wants_every_cell ||
        (!query->terrain && ashlari_box_volume(&cells) <= ASHLARI_MIN_MERGED_VOLUME))
        return search_cells(search, &cells);
    ashlari_box_walk walk = {query->snapshot, &query->filter, is_in_range, visit_obstacle,
                             .user = search};
    return ashlari_visit_boxes(&walk, &cells);
}

static double off_center_of(const ashlari_body *body, const ashlari_aabb *box) {
    return vec3_length(vec3_sub(vec3_clamp(body->center, box->min, box->max), body->center));
}

typedef struct triangle_search {
    ashlari_nearby *search;
    /* The last face that made a contact. No other triangle in its plane is nearer, so one matters
     * only if it is more in front of the body. */
    ashlari_plane face;
    double off_center;
} triangle_search;

/* A contact may be deeper than its triangle alone, so every one that the body is inside is in
 * range, unless none at all is wanted. */
static bool offer_triangle(void *user, const ashlari_obstacle *triangle) {
    triangle_search *among = user;
    ashlari_nearby *search = among->search;
    const ashlari_body *body = &search->query->body;
    if (max_distance_of(search, triangle) == -DBL_MAX) return true;
    const double max_distance =
        ashlari_fmax(max_distance_of(search, triangle), ASHLARI_OVERLAP_DISTANCE);
    const ashlari_aabb box = ashlari_obstacle_aabb(triangle, search->position);
    if (distance_lower_bound(search->query, &box) > max_distance) return true;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, search->position);
    const bool is_plain = !search->wants_every_cell && !ashlari_obstacle_is_unknown(triangle);
    if (is_plain && ashlari_triangle_is_in(&seen, &among->face) &&
        off_center_of(body, &box) >= among->off_center)
        return true;
    const ashlari_separation separation = ashlari_triangle_separation(body, &seen, max_distance);
    if (separation.distance > max_distance) return true;
    search->separation = separation;
    search->was_buried = false;
    if (!search->visit(search, triangle, separation.distance)) return false;
    if (is_plain && !search->was_buried && vec3_equal(separation.normal, seen.normal)) {
        among->face = ashlari_triangle_plane(&seen);
        among->off_center = off_center_of(body, &box);
    }
    return true;
}

static bool offer_ground(ashlari_nearby *search) {
    const ashlari_shape_query *query = search->query;
    ashlari_obstacle ground;
    if (!ashlari_is_under_ground(query, search->position, &ground)) return true;
    if (!search->wants_every_cell) {
        ashlari_ground_find_exit(query->terrain, query->set,
                                 vec3_add(search->position, query->body.center), &ground);
    }
    const double distance =
        ashlari_obstacle_separation(&query->body, &ground, search->position, 0).distance;
    return distance > max_distance_of(search, &ground) || search->visit(search, &ground, distance);
}

void ashlari_nearby_search(ashlari_nearby *search) {
    ASHLARI_ASSERT(search->visit);
    const ashlari_shape_query *query = search->query;
    const double max_distance = ashlari_fmax(search->max_distance[0], search->max_distance[1]);
    const ashlari_aabb bounds =
        ashlari_shape_query_bounds(query, search->position, max_distance + ASHLARI_SLOP / 2);
    if (search_boxes(search, &bounds, max_distance) && query->terrain && offer_ground(search))
        (void)ashlari_visit_triangles(query->terrain, query->set, &bounds, offer_triangle,
                                      &(triangle_search){.search = search});
}

void ashlari_nearby_search_center(ashlari_nearby *search) {
    const ashlari_vec3 center = vec3_add(search->position, search->query->body.center);
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) cell[axis] = ashlari_floor(center.at[axis]);
    const ashlar_box cells = ashlari_box_at(cell);
    if (ashlari_is_cell(cell)) (void)search_cells(search, &cells);
}

/* Whether the contact with a triangle that the body is inside could be `max_distance` deep. It is
 * no deeper than the way out along the face's normal, which is cheaper to find than the contact. */
static bool may_be_deepest(const ashlari_nearby *search, const ashlari_obstacle *triangle,
                           double max_distance) {
    const ashlari_body *body = &search->query->body;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, search->position);
    return search->separation.distance <= max_distance ||
           (ashlari_triangle_separation_along(body, &seen, seen.normal) <= max_distance &&
            -ashlari_obstacle_depth_along(body, triangle, search->position, seen.normal) <=
                max_distance);
}

static bool keep_nearest(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                         double distance) {
    const bool unknown = ashlari_obstacle_is_unknown(obstacle);
    ashlari_nearest *nearest = (ashlari_nearest *)search->user + unknown;
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE && distance <= ASHLARI_SLOP) {
        if (!may_be_deepest(search, obstacle, search->max_distance[unknown])) return true;
        const bool open = ashlari_settle_triangle_separation(search->query, obstacle,
                                                             search->position, &search->separation);
        if (distance < -ASHLARI_SLOP) distance = search->separation.distance;
        if (distance > search->max_distance[unknown]) return true;
        /* Of triangles that the body touches at one corner, some may make no contact there. */
        if (!open)
            distance =
                ashlari_fmin(distance + ASHLARI_LENGTH_ROUNDING, search->max_distance[unknown]);
    }
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, search->position);
    const double off_center = off_center_of(&search->query->body, &box);
    if (nearest->exists && distance == nearest->distance && off_center >= nearest->off_center)
        return true;
    *nearest = (ashlari_nearest){*obstacle, distance, off_center, true};
    search->max_distance[unknown] =
        distance < -ASHLARI_BURIED_DEPTH ? distance - ASHLARI_SLOP : distance;
    return true;
}

void ashlari_find_nearest(const ashlari_shape_query *query, ashlari_vec3 position,
                          double max_distance, ashlari_nearest out_nearest[2]) {
    ASHLARI_ASSERT(max_distance <= ASHLAR_MAX_SHAPE_REACH);
    /* The radius doubles until something is found, so that a near answer is a cheap one. */
    for (int32_t step = 1;; step *= 2) {
        const double tried = ashlari_fmin(max_distance, step);
        out_nearest[0].exists = out_nearest[1].exists = false;
        ashlari_nearby search = {
            query, position, {tried, tried}, keep_nearest, .user = out_nearest};
        /* In rock, the cell at the centre is about the deepest, and so culls most of the others. */
        if (ashlari_body_is_much_larger(&query->body, 4)) ashlari_nearby_search_center(&search);
        ashlari_nearby_search(&search);
        if (tried == max_distance || out_nearest[0].exists ||
            (out_nearest[1].exists && !query->pass_unknown))
            return;
    }
}
