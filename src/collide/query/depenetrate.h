/* Depenetration: finds a short way out of solids that crosses no other solid. */
#ifndef ASHLARI_COLLIDE_QUERY_DEPENETRATE_H
#define ASHLARI_COLLIDE_QUERY_DEPENETRATE_H

#include "collide/query/shape_query.h"

/* Sets the normal and the distance of an overlap's `touch` to a way out of at most `max_distance`
 * cells. The distance is left in cells. If there is no way, the normal is zero and the distance is
 * unchanged. */
void ashlari_depenetrate(const ashlari_shape_query *query, ashlari_vec3 position,
                         double max_distance, ashlar_touch *touch);

#endif
