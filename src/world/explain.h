/* What is behind at a chunk. */
#ifndef ASHLARI_WORLD_EXPLAIN_H
#define ASHLARI_WORLD_EXPLAIN_H

#include "world/kinds.h"

/* The kinds that wait for a rebuild at `chunk`, or in the wide mesh that holds it. */
ashlari_kinds ashlari_dirty_kinds(const ashlar_world *world, const int32_t chunk[3]);

#endif
