/* The broad phase of the slope limit at one position.
 *
 * To test the limit exactly, stance.c walks up and down the steps around a position, with several
 * box queries for each stride. Here one query gives a cross-section of the floors along an axis,
 * which rules out nearly all ground that is not too steep. */
#ifndef ASHLARI_NAV_AGENT_SECTION_H
#define ASHLARI_NAV_AGENT_SECTION_H

#include "nav/agent/block_cache.h"

/* False only if no flight of steps along `axis` has a steepness above 0.5 for a walker that stands
 * at `at`. See ashlari_flight_steepness(). */
bool ashlari_may_be_too_steep(ashlari_block_cache *cache, const int64_t at[3], int axis);

#endif
