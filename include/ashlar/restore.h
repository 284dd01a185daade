/** @file
 *  Undo and rollback: bringing back what another snapshot of the same world holds.
 *
 *  These are calls on an edit like those of edit.h, and also undo what the edit has done so far.
 *  They cost what differs between the snapshot and the edit. Chunks that change get fresh
 *  versions, and overlays come back under their old ids. Writer only. */
#ifndef ASHLAR_RESTORE_H
#define ASHLAR_RESTORE_H

#include "edit.h"

/** Bits of the flags of ashlar_edit_restore_region(). */
enum {
    /** Also restore, whole, each overlay that reaches into the region now or in the snapshot. */
    ASHLAR_RESTORE_OVERLAYS = 1 << 0
};

/** Gives `cells` (NULL: everywhere) the materials and channels that they have in `snapshot`, and
 *  the chunks wholly within them their game bytes. It loads and unloads nothing: cells that are
 *  known on one side only fail the edit, unless it has ASHLAR_EDIT_SKIP_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_edit_restore_region(ashlar_edit *edit,
                                                    const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells, uint32_t flags);

/** Makes the chunks, backgrounds, materials and overlays those of `snapshot`, loading and
 *  unloading as needed. Navigation profiles stay.
 *
 *  In a world that streams, the chunks that change count as edited. One that `snapshot` does not
 *  hold, and that has been edited since, is loaded as it was before that edit. If the world no
 *  longer knows how that was, the call is ASHLAR_ERROR_UNKNOWN_SPACE. */
ASHLAR_API ashlar_status ashlar_edit_restore_world(ashlar_edit *edit,
                                                   const ashlar_snapshot *snapshot);

#endif
