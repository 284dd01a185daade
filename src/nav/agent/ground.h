/* From a walker's place on the navmesh to the smooth ground under its centre. */
#ifndef ASHLARI_NAV_AGENT_GROUND_H
#define ASHLARI_NAV_AGENT_GROUND_H

#include "nav/agent/agent.h"

/* Lowers a position that is at the height of a slope onto the surface, or onto a box that covers
 * that. Any other position stays. It is in world units and axes. Never allocates. */
void ashlari_put_on_ground(const ashlari_agent *agent, double position[3]);

#endif
