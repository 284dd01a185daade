/* A frozen image as a source of smooth terrain, for rays. */
#ifndef ASHLARI_FROZEN_TERRAIN_H
#define ASHLARI_FROZEN_TERRAIN_H

#include "ray/smooth/cast.h"

extern const ashlari_smooth_scene ashlari_smooth_frozen;

#endif
