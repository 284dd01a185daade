/* From a search's last node to a path. */
#ifndef ASHLARI_NAV_PATH_PATH_H
#define ASHLARI_NAV_PATH_PATH_H

#include "nav/agent/profile.h"

/* One allocation: this header, then the waypoints. */
struct ashlar_path {
    ashlari_heap *heap;
    size_t size;
    ashlar_path_info info;
    const ashlari_profile *profile; /* Counted. */
    ashlari_settings settings;
    size_t count;
    ashlar_waypoint waypoints[];
};

#endif
