/* The validator of stored light. See base/validate.h. */
#ifndef ASHLARI_LIGHT_VALIDATE_H
#define ASHLARI_LIGHT_VALIDATE_H

#include "base/validate.h"
#include "grid/snapshot/root.h"

/* Each result is in its one compact form, and only results are flagged as outdated. */
ashlari_fault ashlari_light_validate(const ashlar_snapshot *root);

#endif
