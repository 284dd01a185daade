/** @file
 *  Keeps physics bodies from passing through a new wall while its collider is being rebuilt.
 *
 *  A chunk's *safety overlay* marks the cells that have changed since its collider was built. It is
 *  published with the edit itself, and is cleared when an up-to-date collider is published. Pass
 *  its bounds to ashlar_snapshot_list_boxes(), and give your physics engine those boxes as well as
 *  the collider's. For a collider of triangles, pass them to
 *  ashlar_snapshot_create_triangle_collider() too; they may then lie in a neighbouring chunk. It is
 * unrelated to the doors and objects of overlay.h. */
#ifndef ASHLAR_SAFETY_H
#define ASHLAR_SAFETY_H

#include "space.h"

/** The cells of one chunk that its collider does not show yet. */
typedef struct ashlar_safety_overlay {
    /** The AABB of the cells, to pass to ashlar_snapshot_list_boxes(). Empty if there are none. */
    ashlar_box cells;
    /** The version of the last snapshot that changed one of the cells; 0 if there are none. */
    uint64_t version;
    /** The cells as a bit mask: cell (x, y, z) is bit x of `rows[y + 16 * z]`. */
    uint16_t rows[256];
    uint64_t reserved;
} ashlar_safety_overlay;

/** Gets the cells of `chunk` that its collider does not show yet.
 *
 *  The overlay covers the whole chunk in these cases:
 *  - The chunk should have a collider, but none has been built.
 *  - A neighbour that its collider needs is unknown.
 *  - It is enclosed rock that a change may have exposed.
 *  - It is unknown. The version is then the snapshot's own, and no diff lists this overlay.
 *
 *  Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_get_safety_overlay(const ashlar_snapshot *snapshot,
                                                            const int32_t chunk[3],
                                                            ashlar_safety_overlay *out_overlay);

#endif
