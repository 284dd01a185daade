/* Finding the shut doors on a path. */
#ifndef ASHLARI_NAV_PATH_DOORS_H
#define ASHLARI_NAV_PATH_DOORS_H

#include "base/array.h"
#include "nav/agent/agent.h"

/* Splits each edge where it meets a shut door, and names the door on the part that passes through
 * it. The waypoints are in world units. */
ashlar_status ashlari_name_doors(const ashlari_agent *agent, ashlari_array *waypoints);

/* The fraction of an edge, given in world units, before it meets a shut door that the agent could
 * open but that no waypoint of `named` names. 1 if it meets none. */
double ashlari_find_unnamed_door(const ashlari_agent *agent, const ashlar_waypoint edge[2],
                                 const ashlar_waypoint *named, size_t named_count);

#endif
