/* The planner's rules, asked of one position. The tile builder applies them to whole bitmaps, in
 * floors.c, slopes.c, ledges.c and volumes.c; tests/nav/test_path_checks.c holds the two together.
 */
#ifndef ASHLARI_NAV_AGENT_STANCE_H
#define ASHLARI_NAV_AGENT_STANCE_H

#include "nav/agent/block_cache.h"

#include <ashlar/path.h>

/* A place for the agent, in units from the world's origin. Like a bin of a tile it is an area and
 * not a point: the unit square above `at` on a walker's floor, or the unit cube for other agents.
 * So a gap that only just fits the agent is closed, as it is to the planner. */
typedef struct ashlari_stance {
    int64_t at[3];
    /* Its ground. Where a liquid's block and another tie, a tile may have either. */
    bool is_wet;
    bool is_dry;
} ashlari_stance;

/* Whether the agent can be at `stance->at`. Sets the ground. */
bool ashlari_stance_is_valid(ashlari_block_cache *cache, ashlari_stance *stance);

/* The same, after a walker has been moved to the highest floor within a step of it. */
bool ashlari_stance_settle(ashlari_block_cache *cache, ashlari_stance *stance);

/* Whether the agent gets from a stance to the next along `axis`. `direction` is 1 or -1. */
bool ashlari_stance_step(ashlari_block_cache *cache, const ashlari_stance *from, int axis,
                         int direction, ashlari_stance *out_to);

/* Whether a walker can jump, drop or climb between two valid stances: the higher at the brink of a
 * ledge, and the lower half a footprint further out along `axis`. */
bool ashlari_stance_crosses_ledge(ashlari_block_cache *cache, const ashlari_stance *from,
                                  const ashlari_stance *to, int axis, ashlar_action action);

/* Shortens `range`, a signed number of units from `at` on each axis, so that it ends before the
 * first line at which a block begins or ceases to matter. All positions within it are alike. */
void ashlari_clip_to_bin(ashlari_block_cache *cache, const int64_t at[3], int32_t range[3]);

#endif
