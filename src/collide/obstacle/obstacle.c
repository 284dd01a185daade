/* Chooses the narrow phase for each type of obstacle. */
#include "collide/obstacle/obstacle.h"

#include "collide/narrow/distance.h"
#include "collide/narrow/time_of_impact.h"

double ashlari_obstacle_toi(const ashlari_body *body, const ashlari_obstacle *obstacle,
                            ashlari_vec3 start, ashlari_vec3 motion, double limit) {
    (void)limit;
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, start);
    return ashlari_time_of_impact(body, &box, motion);
}

ashlari_separation ashlari_obstacle_separation(const ashlari_body *body,
                                               const ashlari_obstacle *obstacle,
                                               ashlari_vec3 position, double max_distance) {
    (void)max_distance;
    const ashlari_aabb box = ashlari_obstacle_aabb(obstacle, position);
    const ashlari_distance nearest = ashlari_distance_to_box(body, &box);
    return (ashlari_separation){nearest.distance, ashlari_distance_normal(body, &box, &nearest)};
}
