/* Checking untrusted bytes once, so that nothing that reads the image needs to. */
#ifndef ASHLARI_FROZEN_CHECK_H
#define ASHLARI_FROZEN_CHECK_H

#include "frozen/image.h"

/* Checks the `size` bytes at `frozen->words`, and fills in the header, materials and grid. */
ashlar_status ashlari_frozen_check(ashlar_frozen *frozen, size_t size, ashlar_error *error);

#endif
