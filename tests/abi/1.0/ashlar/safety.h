/** @file
 *  The safety overlay: the cells that have changed since a collider's input.
 *
 *  It is published with the edit itself, and goes when the current collider lands. A host that adds
 *  the boxes in it to the collider's never lets a body through a new wall. */
#ifndef ASHLAR_SAFETY_H
#define ASHLAR_SAFETY_H

#include "space.h"

/** The cells of one chunk that its collider does not show yet. */
typedef struct ashlar_safety_overlay {
    /** The bounds of the cells, to pass to ashlar_snapshot_list_boxes(); empty if there are
     *  none. */
    ashlar_box cells;
    uint64_t version; /**< Of the snapshot in which a cell of it last changed; 0 if it is empty. */
    uint16_t rows[256]; /**< Bit x of row y + 16 * z is set for each cell. */
    uint64_t reserved;
} ashlar_safety_overlay;

/** Reads the safety overlay of a chunk's collider. Any thread; never allocates.
 *
 *  A chunk is covered whole if it wants a collider and has had none built, or lacks a neighbour for
 *  one, or is buried rock that a change may have laid open. So is an unknown chunk, with the
 *  snapshot's own version, though no diff lists that. */
ASHLAR_API ashlar_status ashlar_snapshot_get_safety_overlay(const ashlar_snapshot *snapshot,
                                                            const int32_t chunk[3],
                                                            ashlar_safety_overlay *out_overlay);

#endif
