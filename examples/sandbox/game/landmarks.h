/* Trees, cottages and gardens. Each function takes the position of the lowest cell above the
 * ground. */
#ifndef SANDBOX_GAME_LANDMARKS_H
#define SANDBOX_GAME_LANDMARKS_H

#include "sandbox/game/canvas.h"

enum { TREE_RADIUS = 3, LANDMARK_HEIGHT = 14 };

/* `size` is from 0 to 1. */
void paint_oak(canvas *c, int32_t x, int32_t y, int32_t z, double size);
void paint_fir(canvas *c, int32_t x, int32_t y, int32_t z, double size);

/* Its door is at y + 1 and z + 3. */
void paint_cottage(canvas *c, int32_t x, int32_t y, int32_t z);

/* What lies around a cottage: a path, lamps, a pond in the west and a fenced bed in the east. */
void paint_garden(canvas *c, int32_t x, int32_t y, int32_t z);

#endif
