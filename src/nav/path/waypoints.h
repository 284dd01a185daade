/* Turning crossings into waypoints. */
#ifndef ASHLARI_NAV_PATH_WAYPOINTS_H
#define ASHLARI_NAV_PATH_WAYPOINTS_H

#include "nav/path/crossing.h"

/* Turns the crossings into the search's waypoints, still in units and in our axes. */
ashlar_status ashlari_trace_waypoints(ashlar_search *search);

#endif
