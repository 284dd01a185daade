/* What the game tells the shaders, and no mesh knows: the time of day, and the biomes. */
#ifndef SANDBOX_GAME_WEATHER_H
#define SANDBOX_GAME_WEATHER_H

#include "sandbox/engine/view.h"

#include <ashlar/ashlar.h>

/* Sets the sun, the biomes and the darkness around the view's eye, and lights its props. `hours`
 * have passed since the first morning, and `seconds` since the last call. */
void weather_show(const ashlar_snapshot *now, double hours, double seconds, view *v);

#endif
