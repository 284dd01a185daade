/* Finding a short, straight way out of solids that crosses no other solid. */
#ifndef ASHLARI_COLLIDE_QUERY_DEPENETRATE_H
#define ASHLARI_COLLIDE_QUERY_DEPENETRATE_H

#include "collide/query/shape_query.h"

/* Turns the touch of an overlap into a way out of at most `reach` cells, if there is one; if not,
 * its normal is zero. The distance stays in cells. */
void ashlari_depenetrate(const ashlari_shape_query *query, ashlari_vec3 position, double reach,
                         ashlar_touch *touch);

#endif
