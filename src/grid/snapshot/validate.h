/* Validating a snapshot. See base/validate.h. */
#ifndef ASHLARI_GRID_SNAPSHOT_VALIDATE_H
#define ASHLARI_GRID_SNAPSHOT_VALIDATE_H

#include "base/validate.h"
#include "grid/snapshot/root.h"

/* Checks a snapshot's trees, chunks, overlays and patches; that the resolved grid is the source
 * with the overlays applied; and that the evicted chunks are exactly the saved ones with no
 * content. Of derived data it checks the trees, but not their leaves.
 *
 * `earlier` is NULL, or an earlier snapshot of the same world that has passed. What the two share
 * is skipped, so that the cost follows what has changed. */
ashlari_fault ashlari_snapshot_validate(const ashlar_snapshot *snapshot,
                                        const ashlar_snapshot *earlier);

#endif
