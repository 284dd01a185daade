/* String pulling for a walker. */
#ifndef ASHLARI_NAV_PATH_FUNNEL_H
#define ASHLARI_NAV_PATH_FUNNEL_H

#include "nav/path/crossing.h"

/* These two move the search's crossings onto the tight string, and mark its corners. */
void ashlari_pull_walk(ashlari_portal_crossing *crossings, size_t count);

#endif
