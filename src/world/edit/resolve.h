/* Keeping a root's resolved grid in step with its source and overlays. */
#ifndef ASHLARI_WORLD_EDIT_RESOLVE_H
#define ASHLARI_WORLD_EDIT_RESOLVE_H

#include "grid/snapshot/root.h"

/* `after` is a fork of `before` whose source and overlays have been edited. */
ashlar_status ashlari_resolve(const ashlar_snapshot *before, ashlar_snapshot *after);

#endif
