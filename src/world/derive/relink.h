/* Keeping a profile's graphs in step with its tiles. */
#ifndef ASHLARI_WORLD_DERIVE_RELINK_H
#define ASHLARI_WORLD_DERIVE_RELINK_H

#include "grid/snapshot/root.h"

/* `after` is a fork of `before` in which tiles of `kind` have landed. */
ashlar_status ashlari_relink(const ashlar_snapshot *before, ashlar_snapshot *after, uint32_t kind);

#endif
