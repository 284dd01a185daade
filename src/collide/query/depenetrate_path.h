/* Which straight paths a body may be pushed along: only through what it already overlaps. */
#ifndef ASHLARI_COLLIDE_QUERY_DEPENETRATE_PATH_H
#define ASHLARI_COLLIDE_QUERY_DEPENETRATE_PATH_H

#include "collide/query/probe.h"

/* An overlap up to this deep, in cells, is a graze. A host that stores positions as floats leaves
 * them with every wall and floor, so a graze gives no right to pass through. */
#define ASHLARI_GRAZE 0x1p-10

/* True if `motion` takes the body into no obstacle but those that it overlaps at `start`, and no
 * further than a graze into those that it only grazes. With `may_graze`, it may graze new ones too,
 * as it must to move along a floor that it has sunk into. */
bool ashlari_escape_path_is_open(const ashlari_probe *probe, ashlari_vec3 start,
                                 ashlari_vec3 motion, bool may_graze);

#endif
