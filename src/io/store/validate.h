/* Validating an open store. See base/validate.h. */
#ifndef ASHLARI_IO_STORE_VALIDATE_H
#define ASHLARI_IO_STORE_VALIDATE_H

#include "base/validate.h"
#include "io/store/store.h"

/* Checks the catalog against itself and the store's counters. It reads no file. No save may be
 * running. The bounds of a pack come from the manifest, so a forged one can fail this check. */
ashlari_fault ashlari_store_validate(const ashlar_store *store);

#endif
