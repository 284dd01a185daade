/* Applying overlays: from a root's source grid, which is edited and saved, to its resolved grid,
 * which queries read. */
#ifndef ASHLARI_WORLD_RESOLVE_H
#define ASHLARI_WORLD_RESOLVE_H

#include "grid/snapshot/root.h"

/* Updates the resolved grid of `after`, a fork of `before` whose source and overlays were edited.
 */
ashlar_status ashlari_resolve(const ashlar_snapshot *before, ashlar_snapshot *after);

#endif
