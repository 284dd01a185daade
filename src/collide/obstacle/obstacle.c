/* Chooses the narrow phase for each type of obstacle. */
#include "collide/obstacle/obstacle.h"

#include "collide/narrow/distance.h"
#include "collide/narrow/time_of_impact.h"

/* The obstacle is first moved by `shift`, which keeps the precision that adding it to `start` would
 * lose far from the origin. */
static double shifted_toi(const ashlari_body *body, const ashlari_obstacle *obstacle,
                          ashlari_vec3 start, ashlari_vec3 shift, ashlari_vec3 motion,
                          double limit) {
    if (obstacle->type == ASHLARI_OBSTACLE_GROUND) return ASHLARI_TOI_INSIDE;
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE) {
        const ashlari_local_triangle seen = ashlari_obstacle_triangle(obstacle, start);
        const ashlari_local_triangle shifted = ashlari_triangle_translate(&seen, shift, 1);
        ashlari_triangle_impact impact;
        return ashlari_triangle_toi(body, &shifted, motion, limit, &impact);
    }
    const ashlari_aabb seen = ashlari_obstacle_aabb(obstacle, start);
    const ashlari_aabb shifted = ashlari_aabb_translate(&seen, shift, 1);
    return ashlari_time_of_impact(body, &shifted, motion);
}

double ashlari_obstacle_toi(const ashlari_body *body, const ashlari_obstacle *obstacle,
                            ashlari_vec3 start, ashlari_vec3 motion, double limit) {
    return shifted_toi(body, obstacle, start, (ashlari_vec3){{0}}, motion, limit);
}

/* The body sweeps back to the obstacle from beyond its far side. */
double ashlari_obstacle_depth_along(const ashlari_body *body, const ashlari_obstacle *obstacle,
                                    ashlari_vec3 position, ashlari_vec3 direction) {
    ASHLARI_ASSERT(obstacle->type == ASHLARI_OBSTACLE_BOX ||
                   obstacle->type == ASHLARI_OBSTACLE_TRIANGLE);
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, position);
    const double afar = vec3_length(vec3_sub(body->aabb.max, body->aabb.min)) +
                        ashlari_fmax(2, 1.125 * vec3_length(vec3_sub(box.max, box.min)));
    return afar - 2 * afar *
                      shifted_toi(body, obstacle, position, vec3_scale(direction, -afar),
                                  vec3_scale(direction, -2 * afar), 1);
}

/* The body must rise until its centre is at the surface, and then by its own extent. */
static ashlari_separation separation_from_ground(const ashlari_body *body,
                                                 const ashlari_obstacle *ground,
                                                 ashlari_vec3 position) {
    const ashlari_local_triangle seen = ashlari_obstacle_triangle(ground, position);
    if (vec3_dot(seen.normal, seen.normal) == 0)
        return (ashlari_separation){.distance = -ASHLARI_MAX_MEASURED_DEPTH};
    const ashlari_local_triangle centered = ashlari_triangle_translate(&seen, body->center, -1);
    const double depth = vec3_length(ashlari_triangle_nearest_point(&centered));
    const double extent =
        ashlari_body_extent(body, seen.normal) + vec3_dot(seen.normal, body->center);
    return (ashlari_separation){-(depth + extent), seen.normal};
}

ashlari_separation ashlari_obstacle_separation(const ashlari_body *body,
                                               const ashlari_obstacle *obstacle,
                                               ashlari_vec3 position, double max_distance) {
    if (obstacle->type == ASHLARI_OBSTACLE_GROUND)
        return separation_from_ground(body, obstacle, position);
    if (obstacle->type == ASHLARI_OBSTACLE_TRIANGLE) {
        const ashlari_local_triangle seen = ashlari_obstacle_triangle(obstacle, position);
        return ashlari_triangle_separation(body, &seen, max_distance);
    }
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, position);
    const ashlari_distance nearest = ashlari_distance_to_box(body, &box);
    return (ashlari_separation){nearest.distance, ashlari_distance_normal(body, &box, &nearest)};
}
