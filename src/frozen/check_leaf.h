/* Checking the content of one leaf of an image. */
#ifndef ASHLARI_FROZEN_CHECK_LEAF_H
#define ASHLARI_FROZEN_CHECK_LEAF_H

#include "frozen/image.h"

/* Says what is wrong with a leaf, or returns NULL. Its records are known to lie within the image.
 */
const char *ashlari_frozen_find_leaf_fault(const ashlar_frozen *frozen,
                                           const ashlari_frozen_leaf *leaf, const int32_t chunk[3]);

#endif
