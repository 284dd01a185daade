/* A path: the waypoints that a caller gets. It holds no snapshot and no tile.
 *
 * A search yields a corridor of regions, and extract.h makes a path of that in these stages:
 *
 * 1. crossing.h lists the portals of the corridor.
 * 2. funnel.h pulls a walker's line tight through them (string pulling), and raycast.h cuts the
 *    corners that only the corridor forced on it. For other agents, flight.h does both.
 * 3. waypoints.h turns the corners into waypoints, with heights and actions.
 * 4. doors.h splits the edges at shut doors, and names those.
 *
 * check.h tests a finished path against a later snapshot. nav/agent/actions.h has the kinds of
 * edge. */
#ifndef ASHLARI_NAV_PATH_PATH_H
#define ASHLARI_NAV_PATH_PATH_H

#include "nav/agent/profile.h"

/* One allocation: this header, then the waypoints. */
struct ashlar_path {
    ashlari_heap *heap;
    size_t size;
    ashlar_path_info info;
    const ashlari_profile *profile; /* A counted reference. */
    ashlari_settings settings;
    size_t count;
    ashlar_waypoint waypoints[];
};

#endif
