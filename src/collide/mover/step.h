/* Stepping up onto an obstacle that blocks a horizontal slide. */
#ifndef ASHLARI_COLLIDE_MOVER_STEP_H
#define ASHLARI_COLLIDE_MOVER_STEP_H

#include "collide/mover/slide.h"

/* Tries to take `slide` over `blocker` from ground at height `floor`, and ends it if so. */
bool ashlari_mover_step_up(ashlari_mover *mover, ashlari_slide *slide, const ashlar_touch *blocker,
                           double floor);

#endif
