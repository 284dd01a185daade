/** @file
 *  Overlays: doors and dynamic obstacles, which change what queries see without changing the stored
 *  cells.
 *
 *  Add one with ashlar_edit_add_overlay(). Then use its id to move it or switch it on and off with
 *  ashlar_edit_set_overlay().
 *
 *  Raycasts, sweeps, halos and derived data see overlays; the calls that read a snapshot's cells
 *  and chunks do not. An overlay never makes unknown space known, and it stays when the chunks
 *  under it are unloaded. */
#ifndef ASHLAR_OVERLAY_H
#define ASHLAR_OVERLAY_H

#include "material.h"

/** A handle to an overlay. A world never reuses one for another overlay. 0 means none. */
typedef uint64_t ashlar_overlay_id;

enum {
    /** The longest side of an overlay, in cells. More gives ASHLAR_ERROR_LIMIT. */
    ASHLAR_MAX_OVERLAY_SIZE = 256
};

/** Whether an overlay replaces cells, or adds a box to them. */
typedef uint32_t ashlar_overlay_kind;
enum {
    /** Replaces `cells` with `material`, which may be air, in meshes as well as in queries. Where
     *  several overlap, the one that was added last wins. */
    ASHLAR_OVERLAY_CELLS = 1,
    /** An obstacle: the AABB from `min` to `max` blocks whatever `material` blocks. It is never
     *  meshed. */
    ASHLAR_OVERLAY_OBJECT = 2
};

/** Bits of ashlar_overlay::flags. */
enum {
    /** Disables the overlay. It keeps its id and its place, but has no effect. */
    ASHLAR_OVERLAY_OFF = 1 << 0
};

/** The definition of a door or an object. Fields that its kind does not use must be zero. */
typedef struct ashlar_overlay {
    uint32_t struct_size;
    ashlar_overlay_kind kind;
    ashlar_box cells;
    double min[3]; /**< In world units. The box is rounded outward to 2^-16 cell. */
    double max[3];
    uint64_t user; /**< User data, such as the entity that the overlay stands for. */
    uint32_t flags;
    /** A bit mask that makes an ASHLAR_OVERLAY_CELLS overlay a door for pathfinding. Agents whose
     *  profile shares a bit with it can open the door. A door of air is open while the overlay is
     *  on; a door of any other material is open while it is off. */
    uint16_t door_keys;
    ashlar_material_id material;
} ashlar_overlay;

/** Adds an overlay. Its id is valid once the edit is committed. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_add_overlay(ashlar_edit *edit, const ashlar_overlay *overlay,
                                                 ashlar_overlay_id *out_id);

/** Moves, toggles or otherwise changes an overlay. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                                 const ashlar_overlay *overlay);

/** Removes an overlay. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_remove_overlay(ashlar_edit *edit, ashlar_overlay_id id);

/** Gets an overlay as it was defined. If the snapshot has no such overlay, `kind` is 0. Any
 *  thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_overlay(const ashlar_snapshot *snapshot,
                                                     ashlar_overlay_id id,
                                                     ashlar_overlay *out_overlay);

/** Lists the overlays that reach into `cells`, including disabled ones. NULL means everywhere.
 *
 *  `out_count` gets the total number. If that exceeds `capacity`, the first `capacity` are written
 *  and the call returns ASHLAR_ERROR_LIMIT. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_list_overlays(const ashlar_snapshot *snapshot,
                                                       const ashlar_box *cells,
                                                       ashlar_overlay_id *out_ids, size_t capacity,
                                                       size_t *out_count);

#endif
