/* The ground of a smooth world as obstacles: its triangles, and the solid under them.
 *
 * These calls read `set` where it covers what they need, and `terrain` elsewhere. `set` may be
 * NULL. */
#ifndef ASHLARI_COLLIDE_OBSTACLE_GROUND_H
#define ASHLARI_COLLIDE_OBSTACLE_GROUND_H

#include "collide/obstacle/obstacle_set.h"

/* Visits each triangle whose AABB touches `bounds`. False if the visit was ended. */
bool ashlari_visit_triangles(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                             const ashlari_aabb *bounds, ashlari_obstacle_visitor *visit,
                             void *user);

/* Whether the point `offset` from `position` is under the surface. If so, `out_ground` becomes an
 * obstacle of type ASHLARI_OBSTACLE_GROUND that has no triangle yet. */
bool ashlari_find_ground(ashlari_terrain *terrain, ashlari_vec3 position, ashlari_vec3 offset,
                         ashlari_obstacle *out_ground);

/* Gives that ground the triangle nearest to `point`, if one is within ASHLARI_MAX_MEASURED_DEPTH.
 */
void ashlari_ground_find_exit(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                              ashlari_vec3 point, ashlari_obstacle *ground);

/* Whether the surface is convex at the edge or the corner of a triangle that leads along `normal`,
 * so that `normal` is one of its normals there. Flat and concave edges have none of their own. */
bool ashlari_is_active_feature(ashlari_terrain *terrain, const ashlari_obstacle_set *set,
                               const ashlari_obstacle *triangle, ashlari_vec3 normal);

#endif
