#include "collide/query/nearby.h"

#include "collide/narrow/distance.h"
#include "collide/query/scan.h"

/* No piece of the cube is nearer than this, nor deeper. */
static double distance_lower_bound(const ashlari_nearby *search, const int32_t corner[3],
                                   int32_t size) {
    const ashlari_aabb *aabb = &search->query->body.aabb;
    double square = 0;
    double max_separation = -DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        const double min = corner[axis] - search->position.at[axis];
        const double gap =
            ashlari_fmax(min - aabb->max.at[axis], aabb->min.at[axis] - (min + size));
        const double deepest = (aabb->max.at[axis] - aabb->min.at[axis] + 1) / 2;
        max_separation = ashlari_fmax(max_separation, ashlari_fmax(gap, -deepest));
        square += gap > 0 ? gap * gap : 0;
    }
    return (max_separation > 0 ? sqrt(square) : max_separation) - ASHLARI_LENGTH_ROUNDING;
}

static bool is_within_reach(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    const ashlari_nearby *search = user;
    const ashlari_body *body = &search->query->body;
    const double reach = search->reach[view == ASHLARI_UNKNOWN_TILE];
    if (distance_lower_bound(search, corner, size) > reach) return false;
    if (size == 1 || !ashlari_body_is_much_larger(body, size)) return true;
    const ashlari_aabb cube = ashlari_aabb_of_cube(corner, size, search->position);
    return ashlari_distance_to_box(body, &cube).distance <= reach;
}

static bool visit_cell(void *user, const int32_t cell[3], ashlari_view view) {
    ashlari_nearby *search = user;
    if (!is_within_reach(search, cell, 1, view)) return true;
    const ashlari_shape_query *query = search->query;
    ashlari_obstacle obstacle = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles parts =
        ashlari_cell_obstacles_of(&query->filter, view, ashlari_cell_index(cell));
    while (ashlari_cell_obstacles_next(&parts, &obstacle.part)) {
        const ashlari_aabb box = ashlari_obstacle_aabb(&obstacle, search->position);
        const double distance = ashlari_distance_to_box(&query->body, &box).distance;
        if (distance <= search->reach[view == ASHLARI_UNKNOWN_TILE] &&
            !search->visit(search, &obstacle, distance))
            return false;
    }
    return true;
}

static void search_cells(ashlari_nearby *search, const ashlar_box *cells) {
    if (!ashlari_box_is_empty(cells))
        (void)ashlari_scan(search->query, cells, is_within_reach, visit_cell, search);
}

void ashlari_nearby_search(ashlari_nearby *search) {
    const double reach = ashlari_fmax(search->reach[0], search->reach[1]);
    const ashlar_box cells = ashlari_shape_query_cells(search->query, search->position, reach);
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
    /* A large body in rock ties with a great many cells, none of which is any better. */
    search->reach[unknown] = distance < -ASHLARI_BURIED_DEPTH ? distance - ASHLARI_SLOP : distance;
    return true;
}

void ashlari_find_nearest(const ashlari_shape_query *query, ashlari_vec3 position, double reach,
                          ashlari_nearest out_nearest[2]) {
    /* The search widens step by step, so that it costs what the answer is worth. */
    for (int32_t step = 1;; step *= 2) {
        const double tried = ashlari_fmin(reach, step);
        out_nearest[0].exists = out_nearest[1].exists = false;
        ashlari_nearby search = {query, position, {tried, tried}, keep_nearest, out_nearest};
        /* In rock that is about the deepest cell, and so rules out most of the others. */
        if (ashlari_body_is_much_larger(&query->body, 4)) ashlari_nearby_search_center(&search);
        ashlari_nearby_search(&search);
        if (tried == reach || out_nearest[0].exists ||
            (out_nearest[1].exists && !query->pass_unknown))
            return;
    }
}
