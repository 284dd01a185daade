/* Checking paths and positions against the cells, by the planner's rules but without tiles. */
#ifndef ASHLARI_NAV_PATH_CHECK_H
#define ASHLARI_NAV_PATH_CHECK_H

#include "nav/agent/agent.h"
#include "nav/path/path.h"

/* As ashlar_snapshot_check_path(). `*out_check` must be zeroed; `agent->derived` may be NULL. */
void ashlari_path_check(const ashlari_agent *agent, const ashlar_path *path, uint32_t first_edge,
                        ashlar_path_check *out_check);

/* Whether the cells let the agent be at `position`, which is in world units. */
bool ashlari_agent_fits(const ashlari_agent *agent, const double position[3]);

#endif
