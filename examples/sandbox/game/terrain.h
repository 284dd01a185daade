/* The endless landscape: hills, lakes, woods, cottages and caves. The sea is below y = 0. */
#ifndef SANDBOX_GAME_TERRAIN_H
#define SANDBOX_GAME_TERRAIN_H

#include <ashlar/chunk.h>

/* The x and z of one cottage. There is another every COTTAGE_SPACING cells. */
enum { COTTAGE_SPACING = 192, COTTAGE_PLACE = 104 };

/* The y of the lowest cell above the ground. */
int32_t terrain_height(int32_t x, int32_t z);

/* Any thread. */
ashlar_status terrain_make_chunk(const ashlar_world *world, const int32_t chunk[3],
                                 ashlar_chunk **out_chunk);

#endif
