/* The cache is one window of space, which is filled again whenever a query leaves it. */
#include "nav/agent/block_cache.h"

/* How far the window reaches past the query that fills it: in units, and at most in columns of a
 * smooth surface, each of which is a block. */
enum { MAX_MARGIN = 2 * ASHLARI_UNITS, MAX_MARGIN_COLUMNS = 4 };

/* `at` and `box` are relative to the cache's origin. */
typedef struct query {
    ashlari_block_cache *cache;
    int32_t at[3];
    ashlari_extent box;
    ashlari_block_visitor *visitor;
    void *user;
} query;

void ashlari_block_cache_init(ashlari_block_cache *cache, const ashlar_snapshot *snapshot,
                              const ashlari_profile *profile) {
    memset(cache, 0, offsetof(ashlari_block_cache, blocks));
    cache->snapshot = snapshot;
    cache->profile = profile;
}

static void read_cells(const ashlari_block_cache *cache, const ashlari_extent *box,
                       ashlari_block_visitor *visitor, void *user) {
    int32_t origin[3];
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const int world_axis = ashlari_nav_axis(cache->snapshot->settings.up, axis);
        /* The block of a liquid lies a draft below its cells. */
        const int32_t draft = axis == ASHLARI_UP ? ashlari_profile_draft(cache->profile) : 0;
        const int32_t overhang =
            axis == ASHLARI_UP
                ? ashlari_profile_overhang(cache->profile, cache->snapshot->materials)
                : 0;
        origin[world_axis] = (int32_t)(cache->origin[axis] / ASHLARI_TILE_UNITS);
        cells.min[world_axis] = (box->low[axis] - 1 - overhang) >> ASHLARI_UNIT_SHIFT;
        cells.max[world_axis] = (box->high[axis] + draft) >> ASHLARI_UNIT_SHIFT;
    }
    ashlari_blocks_visit(cache->snapshot, cache->profile, origin, &cells, visitor, user);
}

static void keep(void *user, ashlari_block block) {
    ashlari_block_cache *cache = user;
    if (cache->count < ASHLARI_CACHED_BLOCKS) cache->blocks[cache->count] = block;
    cache->count++;
}

/* Moves the window, if need be, so that it contains the box. */
static void cover(ashlari_block_cache *cache, const int64_t at[3], const ashlari_extent *box) {
    bool covered = true;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t local = at[axis] - cache->origin[axis];
        covered &= local + box->low[axis] >= cache->window.low[axis] &&
                   local + box->high[axis] <= cache->window.high[axis];
    }
    if (covered) return;
    const int32_t column = cache->profile->column;
    const int32_t margin =
        column ? ashlari_min(MAX_MARGIN_COLUMNS * column, MAX_MARGIN) : MAX_MARGIN;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t local = (int32_t)(at[axis] & (ASHLARI_TILE_UNITS - 1));
        cache->origin[axis] = at[axis] - local;
        cache->window.low[axis] =
            local + box->low[axis] - (axis == ASHLARI_UP ? MAX_MARGIN : margin);
        cache->window.high[axis] =
            local + box->high[axis] + (axis == ASHLARI_UP ? MAX_MARGIN : margin);
    }
    cache->count = 0;
    read_cells(cache, &cache->window, keep, cache);
}

/* Passes a block to the query's visitor if it overlaps the query's box. */
static inline void offer(void *user, ashlari_block block) {
    const query *asked = user;
    for (int axis = 0; axis < 3; axis++) {
        if (block.extent.low[axis] >= asked->box.high[axis] ||
            block.extent.high[axis] <= asked->box.low[axis])
            return;
    }
    for (int axis = 0; axis < 3; axis++) {
        block.extent.low[axis] -= asked->at[axis];
        block.extent.high[axis] -= asked->at[axis];
    }
    asked->cache->met_unknown |= (block.roles & ASHLARI_NOT_LOADED) != 0;
    asked->visitor(asked->user, block);
}

void ashlari_block_cache_visit(ashlari_block_cache *cache, const int64_t at[3],
                               const ashlari_extent *box, ashlari_block_visitor *visitor,
                               void *user) {
    ASHLARI_ASSERT(box->low[0] < box->high[0] && box->low[1] < box->high[1]);
    ASHLARI_ASSERT(box->low[ASHLARI_UP] < box->high[ASHLARI_UP]);
    cover(cache, at, box);
    query asked = {.cache = cache, .visitor = visitor, .user = user};
    for (int axis = 0; axis < 3; axis++) {
        asked.at[axis] = (int32_t)(at[axis] - cache->origin[axis]);
        asked.box.low[axis] = asked.at[axis] + box->low[axis];
        asked.box.high[axis] = asked.at[axis] + box->high[axis];
    }
    if (cache->count > ASHLARI_CACHED_BLOCKS) {
        read_cells(cache, &asked.box, offer, &asked);
        return;
    }
    for (size_t i = 0; i < cache->count; i++) offer(&asked, cache->blocks[i]);
}
