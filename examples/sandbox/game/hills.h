/* The smooth world: rolling hills, cliffs, lakes and round trees. The sea is below y = 0. */
#ifndef SANDBOX_GAME_HILLS_H
#define SANDBOX_GAME_HILLS_H

#include <ashlar/chunk.h>

/* The y of the surface. */
double hills_height(double x, double z);

/* Any thread. */
ashlar_status hills_make_chunk(const ashlar_world *world, const int32_t chunk[3],
                               ashlar_chunk **out_chunk);

#endif
