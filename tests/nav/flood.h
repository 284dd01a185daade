/* The reference for reachability: a flood over a fine grid of positions, in a dense array of
 * quarter cells with Y up. Everything outside the array is solid. */
#ifndef TESTS_NAV_FLOOD_H
#define TESTS_NAV_FLOOD_H

#include "support/support.h"

enum { FLOOD_WIDTH = 20, FLOOD_HEIGHT = 12 }; /* In cells. */

typedef struct flood flood;

flood *flood_create(void);
void flood_destroy(flood *fill);

/* Sets a box of quarter cells, without its high sides. */
void flood_set(flood *fill, const int32_t low[3], const int32_t high[3], bool solid);

/* Floods from a random place of the agent, whose lengths are in cells. False if it has none. */
bool flood_run(flood *fill, const ashlar_profile *profile, test_random *random,
               double out_start[3]);

/* A random place of that agent, and whether the flood got there. */
bool flood_pick(const flood *fill, test_random *random, double out_place[3]);

#endif
