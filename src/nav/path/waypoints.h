/* Turning crossings into waypoints. */
#ifndef ASHLARI_NAV_PATH_WAYPOINTS_H
#define ASHLARI_NAV_PATH_WAYPOINTS_H

#include "nav/path/crossing.h"

/* Fills `search->waypoints` from its crossings, still in navigation's units and axes. */
ashlar_status ashlari_trace_waypoints(ashlar_search *search);

#endif
