/* Relinking the navmesh: when a tile changes, the links into it from its neighbours are remade. */
#ifndef ASHLARI_WORLD_DERIVE_RELINK_H
#define ASHLARI_WORLD_DERIVE_RELINK_H

#include "grid/snapshot/root.h"

/* `after` is a fork of `before` in which tiles of `kind` have changed. */
ashlar_status ashlari_relink(const ashlar_snapshot *before, ashlar_snapshot *after, uint32_t kind);

#endif
