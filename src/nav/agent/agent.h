/* An agent, and the rules of where it can be and how it can move.
 *
 * Navigation works in configuration space. The world is a list of boxes, called blocks, and each
 * is grown by the agent's own box (a Minkowski sum). The agent is then a point, which may be
 * anywhere outside them. All lengths are integers, so the rules are exact and deterministic.
 *
 * - frame.h has the axes and units, and tolerances.h the floating-point constants.
 * - profile.h has an agent's size and abilities.
 * - actions.h has the kinds of path edge, and tells how to add one.
 * - blocks.h turns cells and overlays into blocks, and block_cache.h queries them.
 * - columns.h does the same for a smooth surface, and ground.h puts a waypoint on that.
 * - stance.h, with section.h and ladder.h, applies the rules to one position.
 *
 * The later folders use these: nav/tile is the navmesh, nav/build makes it, nav/search finds a
 * route over it, and nav/path turns that into waypoints. */
#ifndef ASHLARI_NAV_AGENT_AGENT_H
#define ASHLARI_NAV_AGENT_AGENT_H

#include "nav/agent/profile.h"

#include <ashlar/shape.h>

/* A profile, with the snapshot that it moves in and its tiles there. */
typedef struct ashlari_agent {
    const ashlar_snapshot *snapshot;
    const ashlari_profile *profile;
    const ashlari_derived *derived;
} ashlari_agent;

/* False if there is no such snapshot or profile. */
bool ashlari_agent_init(ashlari_agent *agent, const ashlar_snapshot *snapshot, uint32_t profile);

/* Converts a point from world units and axes to cells in navigation's axes. False if it is NULL, or
 * outside the range of cells. */
bool ashlari_agent_read_point(const ashlari_agent *agent, const double point[3],
                              double out_cells[3]);

/* Converts a length from world units to cells. False unless that is from 0 to `max_cells`. */
bool ashlari_agent_read_length(const ashlari_agent *agent, double length, double max_cells,
                               double *out_cells);

/* The agent's box, in world units. */
ashlar_shape ashlari_agent_body(const ashlari_agent *agent);

#endif
