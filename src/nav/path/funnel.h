/* String pulling for a walker. */
#ifndef ASHLARI_NAV_PATH_FUNNEL_H
#define ASHLARI_NAV_PATH_FUNNEL_H

#include "nav/path/crossing.h"

/* Moves the crossings onto the shortest line through their portals, and marks its corners. */
void ashlari_pull_walk(ashlari_portal_crossing *crossings, size_t count);

#endif
