/* x */
#ifndef ASHLARI_NAV_AGENT_AGENT_H
#define ASHLARI_NAV_AGENT_AGENT_H

#include "nav/agent/profile.h"

#include <ashlar/shape.h>

/* A profile in a snapshot. */
typedef struct ashlari_agent {
    const ashlar_snapshot *snapshot;
    const ashlari_profile *profile;
    const ashlari_derived *derived;
} ashlari_agent;

/* False if there is no such snapshot or profile. */
bool ashlari_agent_init(ashlari_agent *agent, const ashlar_snapshot *snapshot, uint32_t profile);

/* From world units and axes to cells in ours. False if it is not in the range of cells. */
bool ashlari_agent_read_point(const ashlari_agent *agent, const double point[3],
                              double out_cells[3]);

/* From world units to cells. False unless it is from 0 to `most`. */
bool ashlari_agent_read_length(const ashlari_agent *agent, double length, double max_cells,
                               double *out_cells);

/* The agent's box, in world units. */
ashlar_shape ashlari_agent_body(const ashlari_agent *agent);

#endif
