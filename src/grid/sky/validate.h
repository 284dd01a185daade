/* Validating the sky index. See base/validate.h. */
#ifndef ASHLARI_GRID_SKY_VALIDATE_H
#define ASHLARI_GRID_SKY_VALIDATE_H

#include "base/validate.h"
#include "grid/snapshot/root.h"

/* Checks that covers are in order and only where the grid is unknown, that just the right stacks
 * have a stored profile, and that each of those is what a fall from the sky gives. */
ashlari_fault ashlari_sky_validate(const ashlar_snapshot *snapshot);

#endif
