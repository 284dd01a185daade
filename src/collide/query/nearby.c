/* A branch-and-bound search of the cells around a body. */
#include "collide/query/nearby.h"

#include "collide/narrow/distance.h"
#include "collide/query/scan.h"

/* No obstacle in the cube has a smaller signed distance than this. */
static double distance_lower_bound(const ashlari_nearby *search, const int32_t corner[3],
                                   int32_t size) {
    const ashlari_aabb *aabb = &search->query->body.aabb;
    double square = 0;
    double max_separation = -DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const double min = corner[axis] - search->position.at[axis];
        const double separation =
            ashlari_fmax(min - aabb->max.at[axis], aabb->min.at[axis] - (min + size));
        const double deepest = (aabb->max.at[axis] - aabb->min.at[axis] + 1) / 2;
        max_separation = ashlari_fmax(max_separation, ashlari_fmax(separation, -deepest));
        square += separation > 0 ? separation * separation : 0;
    }
    return (max_separation > 0 ? sqrt(square) : max_separation) - ASHLARI_LENGTH_ROUNDING;
}

static bool is_in_range(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    const ashlari_nearby *search = user;
    const ashlari_body *body = &search->query->body;
    const double max_distance = search->max_distance[view == ASHLARI_UNKNOWN_TILE];
    if (distance_lower_bound(search, corner, size) > max_distance) return false;
    if (size == 1 || !ashlari_body_is_much_larger(body, size)) return true;
    const ashlari_aabb cube = ashlari_aabb_of_cube(corner, size, search->position);
    return ashlari_distance_to_box(body, &cube).distance <= max_distance;
}

static bool visit_cell(void *user, const int32_t cell[3], ashlari_view view) {
    ashlari_nearby *search = user;
    if (!is_in_range(search, cell, 1, view)) return true;
    const ashlari_shape_query *query = search->query;
    ashlari_obstacle obstacle = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles parts =
        ashlari_cell_obstacles_of(&query->filter, view, ashlari_cell_index(cell));
    while (ashlari_cell_obstacles_next(&parts, &obstacle.part)) {
        const ashlari_aabb box = ashlari_obstacle_aabb(&obstacle, search->position);
        const double distance = ashlari_distance_to_box(&query->body, &box).distance;
        if (distance <= search->max_distance[view == ASHLARI_UNKNOWN_TILE] &&
            !search->visit(search, &obstacle, distance))
            return false;
    }
    return true;
}

static void search_cells(ashlari_nearby *search, const ashlar_box *cells) {
    if (!ashlari_box_is_empty(cells))
        (void)ashlari_scan(search->query, cells, is_in_range, visit_cell, search);
}

void ashlari_nearby_search(ashlari_nearby *search) {
    ASHLARI_ASSERT(search->visit);
    const double max_distance = ashlari_fmax(search->max_distance[0], search->max_distance[1]);
    const ashlar_box cells =
        ashlari_shape_query_cells(search->query, search->position, max_distance);
    search_cells(search, &cells);
}

void ashlari_nearby_search_center(ashlari_nearby *search) {
    const ashlari_vec3 center = vec3_add(search->position, search->query->body.center);
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) cell[axis] = ashlari_floor(center.at[axis]);
    const ashlar_box cells = ashlari_box_at(cell);
    if (ashlari_is_cell(cell)) search_cells(search, &cells);
}

static bool keep_nearest(ashlari_nearby *search, const ashlari_obstacle *obstacle,
                         double distance) {
    const bool unknown = ashlari_obstacle_is_unknown(obstacle);
    ashlari_nearest *nearest = (ashlari_nearest *)search->user + unknown;
    const ashlari_vec3 center = search->query->body.center;
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, search->position);
    const double off_center = vec3_length(vec3_sub(vec3_clamp(center, box.min, box.max), center));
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
        ashlari_nearby search = {query, position, {tried, tried}, keep_nearest, out_nearest};
        /* In rock, the cell at the centre is about the deepest, and so culls most of the others. */
        if (ashlari_body_is_much_larger(&query->body, 4)) ashlari_nearby_search_center(&search);
        ashlari_nearby_search(&search);
        if (tried == max_distance || out_nearest[0].exists ||
            (out_nearest[1].exists && !query->pass_unknown))
            return;
    }
}
