/** @file
 *  Overlays: doors and objects that change what queries see, and leave the stored cells alone.
 *
 *  Rays, sweeps, halos and derived data see them; the calls that read cells and chunks do not. They
 *  never make unknown space known, and they stay when the chunks under them are unloaded. */
#ifndef ASHLAR_OVERLAY_H
#define ASHLAR_OVERLAY_H

#include "material.h"

/** Names one overlay of a world, and never another. 0 is none. */
typedef uint64_t ashlar_overlay_id;

enum { ASHLAR_MAX_OVERLAY_SIZE = 256 /**< Cells along each side. More is ASHLAR_ERROR_LIMIT. */ };

/** Whether an overlay replaces cells, or adds a box to them. */
typedef uint32_t ashlar_overlay_kind;
enum {
    /** `cells` hold `material`, which may be air, and are meshed so. The one added last wins. */
    ASHLAR_OVERLAY_CELLS = 1,
    /** The box from `min` to `max` stops what `material` stops. It is never meshed. */
    ASHLAR_OVERLAY_OBJECT = 2
};

/** Bits of ashlar_overlay::flags. */
enum { ASHLAR_OVERLAY_OFF = 1 << 0 /**< It keeps its id and place, and has no effect. */ };

/** A door or an object. Fields that its kind does not name are zero. */
typedef struct ashlar_overlay {
    uint32_t struct_size;
    ashlar_overlay_kind kind;
    ashlar_box cells;
    double min[3]; /**< In world units. The box is rounded outward to 2^-16 cell. */
    double max[3];
    uint64_t user; /**< The game's own: the door or entity that it stands for. */
    uint32_t flags;
    /** Makes an overlay of cells a door, which a navigation profile with any of these keys can
     *  open. A door of air is open while it is on, and any other while it is off. */
    uint16_t door_keys;
    ashlar_material_id material;
} ashlar_overlay;

/** Adds an overlay, whose id holds from the commit on. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_add_overlay(ashlar_edit *edit, const ashlar_overlay *overlay,
                                                 ashlar_overlay_id *out_id);

/** Moves, toggles or otherwise changes an overlay. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_set_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                                 const ashlar_overlay *overlay);

/** Removes an overlay. Writer only. */
ASHLAR_API ashlar_status ashlar_edit_remove_overlay(ashlar_edit *edit, ashlar_overlay_id id);

/** Reads an overlay as it was given. If the snapshot has no such overlay, `kind` is 0. Any
 *  thread. */
ASHLAR_API ashlar_status ashlar_snapshot_get_overlay(const ashlar_snapshot *snapshot,
                                                     ashlar_overlay_id id,
                                                     ashlar_overlay *out_overlay);

/** Lists the overlays, on or off, that reach into `cells`; NULL is everywhere.
 *
 *  `out_count` gets the number that there are. If that is more than `capacity`, the first ones are
 *  written and the status is ASHLAR_ERROR_LIMIT. Any thread; never allocates. */
ASHLAR_API ashlar_status ashlar_snapshot_list_overlays(const ashlar_snapshot *snapshot,
                                                       const ashlar_box *cells,
                                                       ashlar_overlay_id *out_ids, size_t capacity,
                                                       size_t *out_count);

#endif
