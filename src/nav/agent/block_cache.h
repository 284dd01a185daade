/* Box queries for blocks, straight from a snapshot, with no tiles and no allocation. A path check
 * makes many queries close together, so the blocks around the latest are cached. */
#ifndef ASHLARI_NAV_AGENT_BLOCK_CACHE_H
#define ASHLARI_NAV_AGENT_BLOCK_CACHE_H

#include "nav/agent/blocks.h"

enum { ASHLARI_CACHED_BLOCKS = 384 };

typedef struct ashlari_block_cache {
    const ashlar_snapshot *snapshot;
    const ashlari_profile *profile;
    bool met_unknown;      /* Set by each query that reaches into unknown space. */
    int64_t origin[3];     /* A chunk's corner, in units. The rest is relative to it. */
    ashlari_extent window; /* What the cache covers. */
    size_t count;          /* If this is more than the array holds, each query reads the cells. */
    ashlari_block blocks[ASHLARI_CACHED_BLOCKS];
} ashlari_block_cache;

void ashlari_block_cache_init(ashlari_block_cache *cache, const ashlar_snapshot *snapshot,
                              const ashlari_profile *profile);

/* Visits the blocks that overlap `box`. Both are relative to `at`, which is in units from the
 * world's origin. A block may be cut off, but only beyond the box. */
void ashlari_block_cache_visit(ashlari_block_cache *cache, const int64_t at[3],
                               const ashlari_extent *box, ashlari_block_visitor *visitor,
                               void *user);

#endif
