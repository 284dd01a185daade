/* Turns what surface/terrain.h gives into obstacles. */
#include "collide/obstacle/ground.h"

#include "surface/terrain.h"

typedef struct forwarding {
    ashlari_obstacle_visitor *visit;
    void *user;
} forwarding;

static void name_after(ashlari_obstacle *obstacle, const ashlari_triangle *triangle) {
    memcpy(obstacle->cell, triangle->cell, sizeof obstacle->cell);
    obstacle->part.overlay = triangle->overlay;
    obstacle->part.material = triangle->material;
    obstacle->part.box = ASHLAR_TOUCH_TRIANGLE;
}

/* The corners lie on a coarse grid, so they stay exact when they are measured from the cell. */
static bool forward_triangle(void *user, const ashlari_triangle *triangle) {
    const forwarding *to = user;
    ashlari_obstacle obstacle;
    obstacle.type = ASHLARI_OBSTACLE_TRIANGLE;
    name_after(&obstacle, triangle);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float shift = (float)(triangle->origin[axis] - triangle->cell[axis]);
        const float a = obstacle.corners[0][axis] = triangle->corners[0][axis] + shift;
        const float b = obstacle.corners[1][axis] = triangle->corners[1][axis] + shift;
        const float c = obstacle.corners[2][axis] = triangle->corners[2][axis] + shift;
        const float low = a < b ? a : b;
        const float high = a > b ? a : b;
        obstacle.part.min[axis] = low < c ? low : c;
        obstacle.part.max[axis] = high > c ? high : c;
    }
    return to->visit(to->user, &obstacle);
}

bool ashlari_visit_triangles(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                             const ashlari_aabb *bounds, ashlari_obstacle_visitor *visit,
                             void *user) {
    if (!ashlari_obstacle_set_covers(set, bounds)) {
        return ashlari_terrain_visit(terrain, bounds->min.at, bounds->max.at, forward_triangle,
                                     &(forwarding){visit, user});
    }
    for (uint32_t i = set->box_count; i < set->count; i++) {
        const ashlari_obstacle *triangle = &set->obstacles[i];
        bool touches = true;
        ASHLARI_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const double corner = triangle->cell[axis];
            touches &= (corner + triangle->part.min[axis] <= bounds->max.at[axis]) &
                       (corner + triangle->part.max[axis] >= bounds->min.at[axis]);
        }
        if (touches && !visit(user, triangle)) return false;
    }
    return true;
}

bool ashlari_find_ground(ashlari_terrain *terrain, ashlari_vec3 position, ashlari_vec3 offset,
                         ashlari_obstacle *out_ground) {
    int32_t cell[3];
    double within[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = ashlari_floor(position.at[axis] + offset.at[axis]);
        within[axis] = position.at[axis] - cell[axis] + offset.at[axis];
    }
    ashlari_triangle solid;
    if (!ashlari_is_cell(cell) || !ashlari_terrain_contains(terrain, cell, within, &solid))
        return false;
    *out_ground = (ashlari_obstacle){.type = ASHLARI_OBSTACLE_GROUND, .part.max = {1, 1, 1}};
    name_after(out_ground, &solid);
    return true;
}

typedef struct exit_search {
    ashlari_vec3 point;
    bool is_unknown;
    double distance;
    double depth; /* Of the point under the plane of `ground`. */
    ashlari_obstacle *ground;
} exit_search;

/* Of the triangles at one edge or corner, it keeps the one that faces away from the point most. */
static bool keep_nearest(void *user, const ashlari_obstacle *triangle) {
    exit_search *search = user;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, search->point);
    const double depth = vec3_dot(seen.normal, seen.corners[0]);
    const double limit = search->distance + ASHLARI_LENGTH_ROUNDING;
    if (fabs(depth) > limit || ashlari_obstacle_is_unknown(triangle) > search->is_unknown)
        return true;
    const double distance = vec3_length(ashlari_triangle_nearest_point(&seen));
    if (distance > limit ||
        (distance > search->distance - ASHLARI_LENGTH_ROUNDING && depth <= search->depth))
        return true;
    search->distance = distance;
    search->depth = depth;
    *search->ground = *triangle;
    search->ground->type = ASHLARI_OBSTACLE_GROUND;
    if (search->is_unknown) search->ground->part.material = ASHLAR_UNKNOWN;
    return true;
}

void ashlari_ground_find_exit(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                              ashlari_vec3 point, ashlari_obstacle *ground) {
    ASHLARI_ASSERT(ground->type == ASHLARI_OBSTACLE_GROUND);
    exit_search search = {point, ashlari_obstacle_is_unknown(ground), .depth = -DBL_MAX,
                          .ground = ground};
    for (int32_t radius = 1; radius <= ASHLARI_MAX_MEASURED_DEPTH; radius *= 2) {
        const ashlari_vec3 reach = {{radius, radius, radius}};
        const ashlari_aabb bounds = {vec3_sub(point, reach), vec3_add(point, reach)};
        search.distance = radius;
        (void)ashlari_visit_triangles(terrain, set, &bounds, keep_nearest, &search);
        if (search.depth != -DBL_MAX) return;
    }
}

/* The triangles that meet at one point of the surface. */
typedef struct fan {
    ashlari_vec3 point;
    ashlari_vec3 normal;
    double facing; /* The sum of the dot products of their normals with `normal`. */
} fan;

/* False if the triangle holds the point, and rises from it along the normal. */
static bool add_to_fan(void *user, const ashlari_obstacle *triangle) {
    fan *around = user;
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(triangle, around->point);
    if (fabs(vec3_dot(seen.normal, seen.corners[0])) > ASHLARI_LENGTH_ROUNDING) return true;
    const ashlari_vec3 nearest = ashlari_triangle_nearest_point(&seen);
    if (vec3_dot(nearest, nearest) > ASHLARI_LENGTH_ROUNDING * ASHLARI_LENGTH_ROUNDING) return true;
    around->facing += vec3_dot(seen.normal, around->normal);
    return ashlari_triangle_support(&seen, around->normal) <= ASHLARI_SLOP;
}

/* A plane that supports all triangles at the feature shows that it is convex, or that it is concave
 * and seen from beneath. Their normals tell which. */
bool ashlari_is_active_feature(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                               const ashlari_obstacle *triangle, ashlari_vec3 normal) {
    const ashlari_vec3 origin = ashlari_obstacle_origin(triangle);
    const ashlari_local_triangle local = ashlari_obstacle_triangle(triangle, origin);
    ashlari_vec3 feature[3];
    const uint32_t count = ashlari_triangle_leading_corners(&local, normal, feature);
    if (count == 3) return false;
    const ashlari_vec3 middle = vec3_scale(vec3_add(feature[0], feature[count - 1]), 0.5);
    fan around = {vec3_add(origin, middle), normal, 0};
    const ashlari_aabb at_point = {around.point, around.point};
    return ashlari_visit_triangles(terrain, set, &at_point, add_to_fan, &around) &&
           around.facing > 0;
}
