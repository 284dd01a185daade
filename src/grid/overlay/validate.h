/* Validating overlays and patches. See base/validate.h. */
#ifndef ASHLARI_GRID_OVERLAY_VALIDATE_H
#define ASHLARI_GRID_OVERLAY_VALIDATE_H

#include "base/validate.h"
#include "grid/overlay/patch.h"

/* Checks each overlay and each list, and that the two indexes agree. It skips what is shared with
 * `earlier`, which is valid, or zeroed to skip nothing. */
ashlari_fault ashlari_overlays_validate(const ashlari_overlays *overlays,
                                        const ashlari_overlays *earlier);

/* Checks that a patch's leaf agrees with its source and its list, which are taken to be valid. */
ashlari_fault ashlari_patch_validate(const ashlar_chunk *leaf);

#endif
