/* String pulling for an agent that flies or dives. */
#ifndef ASHLARI_NAV_PATH_FLIGHT_H
#define ASHLARI_NAV_PATH_FLIGHT_H

#include "nav/path/crossing.h"

/* Shortens the line through the search's crossings, and marks its corners. */
ashlar_status ashlari_pull_flight(ashlar_search *search);

#endif
