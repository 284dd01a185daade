/* A sweep that ignores the obstacles which the body starts in. */
#include "collide/query/depenetrate_path.h"

#include "collide/narrow/distance.h"
#include "collide/narrow/time_of_impact.h"
#include "collide/obstacle/ground.h"
#include "collide/query/scan.h"

/* In cubic cells. For a body with a larger AABB, continues_solid() would visit too many cells. */
enum { MAX_CONTINUATION_VOLUME = 1 << 16 };

/* An object is one box, however many cells it is cut into. */
static ashlari_aabb whole_aabb(const ashlari_exit_path *path, const ashlari_obstacle *obstacle) {
    const ashlar_overlay_id id = obstacle->part.overlay;
    const ashlari_overlay *overlay =
        id ? ashlari_overlays_find(&path->query->snapshot->overlays, id) : NULL;
    if (!overlay || overlay->given.kind != ASHLAR_OVERLAY_OBJECT)
        return ashlari_obstacle_aabb(obstacle, path->start);
    ashlari_aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const double start = path->start.at[axis];
        box.min.at[axis] = (double)overlay->min[axis] / ASHLARI_OBJECT_STEPS - start;
        box.max.at[axis] = (double)overlay->max[axis] / ASHLARI_OBJECT_STEPS - start;
    }
    return box;
}

/* `box` is relative to the path's start. */
static double time_of_impact(const ashlari_exit_path *path, const ashlari_aabb *box) {
    const ashlari_aabb nudged = ashlari_aabb_translate(box, path->nudge, -1);
    return ashlari_time_of_impact(&path->query->body, &nudged, path->motion);
}

static bool fills_cell(const ashlari_cell_obstacle *part) {
    bool fills = true;
    for (int axis = 0; axis < 3; axis++) fills &= part->max[axis] - part->min[axis] == 1;
    return fills;
}

/* The axis that `direction` runs along, or -1 if there is no single one. */
static int axis_of(ashlari_vec3 direction) {
    const double *at = direction.at;
    if ((at[0] != 0) + (at[1] != 0) + (at[2] != 0) != 1) return -1;
    return at[0] != 0 ? 0 : at[1] != 0 ? 1 : 2;
}

/* Whether `obstacle` is a cube with another just behind it, of the same material and door. */
static bool has_twin_behind(const ashlari_shape_query *query, const ashlari_obstacle *obstacle,
                            ashlari_vec3 direction) {
    const int axis = axis_of(direction);
    if (axis < 0 || !fills_cell(&obstacle->part) || ashlari_obstacle_is_unknown(obstacle))
        return false;
    int32_t cell[3] = {obstacle->cell[0], obstacle->cell[1], obstacle->cell[2]};
    cell[axis] -= direction.at[axis] > 0 ? 1 : -1;
    if (!ashlari_is_cell(cell)) return false;
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    ashlari_cell_obstacles parts = ashlari_obstacles_at(
        query->snapshot, &query->filter, ashlari_grid_view(&query->snapshot->grid, chunk), cell);
    ashlari_cell_obstacle twin;
    return ashlari_cell_obstacles_next(&parts, &twin) && fills_cell(&twin) &&
           twin.material == obstacle->part.material && twin.overlay == obstacle->part.overlay;
}

/* A round body in a solid of small cells misses the cells in the corners of its AABB, and must pass
 * them to leave. So along an axis, a cube counts as part of its twin, as far as the AABB reaches.
 * This opens no sealed wall: the body's leading point is on the face of the AABB, and so passes
 * only through what the body really overlaps. `cube` is relative to the path's start. */
static bool continues_solid(const ashlari_exit_path *path, const ashlari_obstacle *obstacle,
                            const ashlari_aabb *cube) {
    const ashlari_aabb *body = &path->query->body.aabb;
    const ashlari_vec3 size = vec3_sub(body->max, body->min);
    const int axis = axis_of(path->motion);
    if (axis < 0 || size.at[0] * size.at[1] * size.at[2] > MAX_CONTINUATION_VOLUME) return false;
    const double beyond = path->motion.at[axis] > 0 ? cube->max.at[axis] - body->max.at[axis]
                                                    : body->min.at[axis] - cube->min.at[axis];
    return beyond <= ASHLARI_SLOP && has_twin_behind(path->query, obstacle, path->motion);
}

static bool blocks(const ashlari_exit_path *path, const ashlari_obstacle *obstacle) {
    const ashlari_body *body = &path->query->body;
    const ashlari_aabb box = whole_aabb(path, obstacle);
    const double t = time_of_impact(path, &box);
    if (t > 1) return false;
    const ashlari_distance nearest = ashlari_distance_to_box(body, &box);
    if (nearest.distance < -path->graze_depth) return false;
    if (nearest.distance < -ASHLARI_SLOP &&
        vec3_dot(ashlari_distance_normal(body, &box, &nearest), path->motion) >= -ASHLARI_SLOP)
        return false;
    /* The nudge may take the body's rim into the next cell of the solid that it is in. */
    if (t == ASHLARI_TOI_INSIDE && nearest.distance >= -ASHLARI_SLOP &&
        vec3_dot(path->nudge, path->motion) == 0 &&
        has_twin_behind(path->query, obstacle, path->nudge))
        return false;
    return !continues_solid(path, obstacle, &box);
}

/* Whether all of `cube` is deeper in the body than a graze. */
static bool contains(const ashlari_exit_path *path, const ashlari_aabb *cube) {
    for (int corner = 0; corner < 8; corner++) {
        const ashlari_vec3 point = ashlari_aabb_corner(cube, corner);
        const ashlari_aabb at_point = {point, point};
        if (ashlari_distance_to_box(&path->query->body, &at_point).distance >= -path->graze_depth)
            return false;
    }
    return true;
}

/* Skipping the cubes inside the body makes a large one cost its surface, and not its volume. */
static bool may_block(void *user, const int32_t corner[3], int32_t size, ashlari_view view) {
    const ashlari_exit_path *path = user;
    if (view == ASHLARI_UNKNOWN_TILE && path->query->pass_unknown) return false;
    const ashlari_aabb cube = ashlari_reach_of_cube(path->query, corner, size, path->start);
    const double t = time_of_impact(path, &cube);
    return t == ASHLARI_TOI_INSIDE ? !contains(path, &cube) : t <= 1;
}

static bool cell_is_open(void *user, const int32_t cell[3], ashlari_view view) {
    const ashlari_exit_path *path = user;
    ashlari_obstacle obstacle = {.cell = {cell[0], cell[1], cell[2]}};
    ashlari_cell_obstacles parts =
        ashlari_obstacles_at(path->query->snapshot, &path->query->filter, view, cell);
    while (ashlari_cell_obstacles_next(&parts, &obstacle.part)) {
        if (ashlari_obstacle_is_unknown(&obstacle) && path->query->pass_unknown) continue;
        if (blocks(path, &obstacle)) return false;
    }
    return true;
}

/* Visits the triangles near the way of a box, in stretches so that a diagonal way is cheap. Some
 * come twice. */
static bool visit_triangles_along(const ashlari_shape_query *query, const ashlari_aabb *box,
                                  ashlari_vec3 motion, ashlari_obstacle_visitor *visit,
                                  void *user) {
    const int32_t count = 1 + ashlari_floor(vec3_length(motion) / (2 * ASHLARI_SEGMENT));
    ashlari_aabb first = ashlari_aabb_grow(box, ASHLARI_MIN_HALF_WIDTH);
    for (int axis = 0; axis < 3; axis++) {
        first.min.at[axis] += ashlari_fmin(motion.at[axis] / count, 0);
        first.max.at[axis] += ashlari_fmax(motion.at[axis] / count, 0);
    }
    for (int32_t i = 0; i < count; i++) {
        const ashlari_aabb stretch = ashlari_aabb_translate(&first, motion, (double)i / count);
        if (!ashlari_visit_triangles(query->terrain, query->set, &stretch, visit, user))
            return false;
    }
    return true;
}

typedef struct center_path {
    ashlari_vec3 start;
    ashlari_vec3 motion;
    ashlari_center_crossings found;
} center_path;

/* The centre has a thickness, so that it cannot slip between two triangles. */
static bool add_crossing(void *user, const ashlari_obstacle *triangle) {
    center_path *path = user;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, path->start);
    double *first = vec3_dot(seen.normal, path->motion) < 0 ? &path->found.first_entry
                                                            : &path->found.first_exit;
    const double t = ashlari_triangle_point_toi(&seen, path->motion, ASHLARI_MIN_CORE_DISTANCE);
    *first = ashlari_fmin(*first, ashlari_fmax(t, 0));
    return true;
}

ashlari_center_crossings ashlari_find_center_crossings(const ashlari_shape_query *query,
                                                       ashlari_vec3 start, ashlari_vec3 motion) {
    center_path path = {
        vec3_add(start, query->body.center), motion, {ASHLARI_TOI_NEVER, ASHLARI_TOI_NEVER}};
    (void)visit_triangles_along(query, &(ashlari_aabb){path.start, path.start}, motion,
                                add_crossing, &path);
    return path.found;
}

typedef struct surface_path {
    const ashlari_exit_path *whole;
    ashlari_vec3 from; /* After the nudge. */
    double surfaces;   /* When the body's centre comes out of the ground; negative if it is out. */
} surface_path;

/* A triangle that faces the way ahead leads out of the ground. Any other leads in, and is open only
 * if it belongs to what the body is already in. */
static bool triangle_is_open(void *user, const ashlari_obstacle *triangle) {
    const surface_path *path = user;
    const ashlari_exit_path *whole = path->whole;
    const ashlari_body *body = &whole->query->body;
    if (vec3_dot(ashlari_obstacle_triangle(triangle, path->from).normal, whole->motion) >= 0)
        return true;
    const double t = ashlari_obstacle_toi(body, triangle, path->from, whole->motion, 1);
    if (t > 1 || ashlari_fmax(t, 0) <= path->surfaces) return true;
    const ashlari_separation nearest = ashlari_obstacle_separation(body, triangle, whole->start, 0);
    return nearest.distance < -whole->graze_depth ||
           (nearest.distance < -ASHLARI_SLOP &&
            vec3_dot(nearest.normal, whole->motion) >= -ASHLARI_SLOP);
}

/* Smooth ground is all one solid, so to overlap it must not open all of it: the body's centre may
 * leave it, but never enter. */
static bool surface_is_open(const ashlari_exit_path *whole, ashlari_vec3 from) {
    const ashlari_shape_query *query = whole->query;
    const ashlari_center_crossings center =
        ashlari_find_center_crossings(query, from, whole->motion);
    surface_path path = {whole, from, center.first_exit <= 1 ? center.first_exit : -1};
    const ashlari_aabb bounds = ashlari_shape_query_bounds(query, from, 0);
    return center.first_entry > 1 &&
           visit_triangles_along(query, &bounds, whole->motion, triangle_is_open, &path);
}

bool ashlari_exit_path_is_open(ashlari_exit_path path) {
    ASHLARI_ASSERT(path.graze_depth > 0 && path.graze_depth <= ASHLARI_MAX_SHALLOW_DEPTH);
    const ashlari_vec3 from = vec3_add(path.start, path.nudge);
    const ashlar_box first = ashlari_shape_query_cells(path.query, from, 0);
    const ashlar_box last = ashlari_shape_query_cells(path.query, vec3_add(from, path.motion), 0);
    const ashlar_box cells = ashlari_box_union(&first, &last);
    return ashlari_scan(path.query, &cells, may_block, cell_is_open, &path) &&
           (!path.query->terrain || surface_is_open(&path, from));
}
