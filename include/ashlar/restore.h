/** @file
 *  Undo and rollback. Keep a snapshot, and later restore a region or the whole world from it.
 *
 *  These calls are part of an edit, like those of edit.h, and they also undo what that edit has
 *  done so far. The snapshot must be of the same world. The cost depends on how much differs
 *  between the snapshot and the edit. Chunks that change get new versions, and overlays return with
 *  their old ids. Writer only. */
#ifndef ASHLAR_RESTORE_H
#define ASHLAR_RESTORE_H

#include "edit.h"

/** Bits of the flags of ashlar_edit_restore_region(). */
enum {
    /** Also restore the overlays that reach into the region, now or in the snapshot. Each is
     *  restored completely, including any part outside the region. */
    ASHLAR_RESTORE_OVERLAYS = 1 << 0
};

/** Restores the materials and channels in `cells` from `snapshot`. NULL `cells` means everywhere.
 *  Chunks that lie completely inside the box also get their game bytes back.
 *
 *  It never loads or unloads chunks. If a cell is known in only one of the world and the snapshot,
 *  the edit fails, unless it has ASHLAR_EDIT_SKIP_UNKNOWN. */
ASHLAR_API ashlar_status ashlar_edit_restore_region(ashlar_edit *edit,
                                                    const ashlar_snapshot *snapshot,
                                                    const ashlar_box *cells, uint32_t flags);

/** Restores all chunks, backgrounds, materials and overlays from `snapshot`, and its surface,
 *  loading and unloading chunks as needed. Navigation profiles are not restored.
 *
 *  In a streaming world, the chunks that change count as edited. A chunk that was not loaded in
 *  `snapshot`, and has been edited since, is loaded as it was before that edit. Returns
 *  ASHLAR_ERROR_UNKNOWN_SPACE if the world no longer has that earlier content.
 *
 *  In any other world, chunks that were first made after `snapshot` are erased by the next save. */
ASHLAR_API ashlar_status ashlar_edit_restore_world(ashlar_edit *edit,
                                                   const ashlar_snapshot *snapshot);

#endif
