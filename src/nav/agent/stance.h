/* The rules of movement for one position, as a path check needs them. The tile builder applies the
 * same rules to whole bitmaps, in floors.c, slopes.c, ledges.c and volumes.c of nav/build.
 * tests/nav/test_path_checks.c tests that the two agree. */
#ifndef ASHLARI_NAV_AGENT_STANCE_H
#define ASHLARI_NAV_AGENT_STANCE_H

#include "nav/agent/block_cache.h"

#include <ashlar/path.h>

/* A place for the agent, in units from the world's origin. Like a bin of a tile, it is not a point:
 * it is the unit square at `at` on a walker's floor, or the unit cube for other agents. So a gap
 * that only just fits the agent is closed, as it is in a tile. */
typedef struct ashlari_stance {
    int64_t at[3];
    /* Its ground. Both are set where a liquid and a solid tie, since a tile may have either. */
    bool is_wet;
    bool is_dry;
} ashlari_stance;

/* Whether the agent can be at `stance->at`. Sets the ground. */
bool ashlari_stance_is_valid(ashlari_block_cache *cache, ashlari_stance *stance);

/* Moves a walker to the highest floor within a step, and then tests the stance as above. */
bool ashlari_stance_settle(ashlari_block_cache *cache, ashlari_stance *stance);

/* The same for a walker whose position is on a smooth surface, under where its box rests. */
bool ashlari_stance_lift(ashlari_block_cache *cache, ashlari_stance *stance);

/* Whether the agent gets from a stance to the next along `axis`. `direction` is 1 or -1. */
bool ashlari_stance_step(ashlari_block_cache *cache, const ashlari_stance *from, int axis,
                         int direction, ashlari_stance *out_to);

/* Whether a walker can jump, drop or climb between two valid stances: the higher at the brink of a
 * ledge, and the lower half a footprint further out along `axis`. */
bool ashlari_stance_crosses_ledge(ashlari_block_cache *cache, const ashlari_stance *from,
                                  const ashlari_stance *to, int axis, ashlar_action action);

/* Shortens `range`, a signed number of units from `at` along each axis, so that it stays within one
 * bin. It then ends before any block begins or ceases to matter, so the rules give the same answers
 * all along it. */
void ashlari_clip_to_bin(ashlari_block_cache *cache, const int64_t at[3], int32_t range[3]);

#endif
