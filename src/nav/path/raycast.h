/* Raycasts on a walker's navmesh. */
#ifndef ASHLARI_NAV_PATH_RAYCAST_H
#define ASHLARI_NAV_PATH_RAYCAST_H

#include "nav/path/crossing.h"

/* Finds whether the straight line from start to goal can be walked, all of it on the cheapest
 * ground that there is. No search could then do better. */
ashlar_status ashlari_raycast_to_goal(ashlar_search *search, bool *out_arrived);

/* After string pulling, drops each corner that a raycast can bypass. Such a corner is on the edge
 * of the route's corridor, and not on an obstacle. */
ashlar_status ashlari_cut_corners(ashlar_search *search);

#endif
