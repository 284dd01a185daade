/* Finding the shut doors on a path. */
#ifndef ASHLARI_NAV_PATH_DOORS_H
#define ASHLARI_NAV_PATH_DOORS_H

#include "base/array.h"
#include "nav/agent/agent.h"

/* Splits the edges of waypoints in world units at the shut doors on them, and names those. */
ashlar_status ashlari_name_doors(const ashlari_agent *agent, ashlari_array *waypoints);

/* The share of an edge, in world units, that the agent travels before it meets a shut door that it
 * could open, but that none of `named` names. 1 if it meets none. */
double ashlari_find_unnamed_door(const ashlari_agent *agent, const ashlar_waypoint edge[2],
                                 const ashlar_waypoint *named, size_t named_count);

#endif
