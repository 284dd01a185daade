/* Which paths a body may be pushed along: only through what it already overlaps. */
#ifndef ASHLARI_COLLIDE_QUERY_DEPENETRATE_PATH_H
#define ASHLARI_COLLIDE_QUERY_DEPENETRATE_PATH_H

#include "collide/query/shape_query.h"

/* A way out, in cells: a short nudge off the surfaces that the body has sunk into, and then a
 * straight motion. */
typedef struct ashlari_exit_path {
    const ashlari_shape_query *query;
    ashlari_vec3 start;
    ashlari_vec3 nudge; /* Far shorter than the body is thick, so it cannot cross anything. */
    ashlari_vec3 motion;
    /* An overlap up to this deep is a graze. The body may slide along what it grazes, or back away
     * from it, but not advance into it. */
    double graze_depth;
} ashlari_exit_path;

/* True if the motion takes the body only through obstacles that it overlaps at `start`. */
bool ashlari_exit_path_is_open(ashlari_exit_path path);

/* When the body's centre first crosses the smooth surface each way, or ASHLARI_TOI_NEVER. */
typedef struct ashlari_center_crossings {
    double first_entry;
    double first_exit;
} ashlari_center_crossings;

ashlari_center_crossings ashlari_find_center_crossings(const ashlari_shape_query *query,
                                                       ashlari_vec3 start, ashlari_vec3 motion);

#endif
