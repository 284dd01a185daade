/* Overlays are temporary boxes laid over the cells, such as doors and crates. An overlay of cells
 * replaces the material of whole cells. An object is a box anywhere, which only blocks queries.
 *
 * A root indexes its overlays twice, in persistent trees: by id, and by the chunks that they
 * overlap (grid/overlay/list.h). grid/overlay/patch.h puts a chunk and its overlays together, and
 * grid/overlay/view.h reads the result. */
#ifndef ASHLARI_GRID_OVERLAY_OVERLAY_H
#define ASHLARI_GRID_OVERLAY_OVERLAY_H

#include "grid/tree/tree.h"

#include <ashlar/overlay.h>

/* An object's box is in fixed point, with this many steps to a cell. */
enum { ASHLARI_OBJECT_SHIFT = 16, ASHLARI_OBJECT_STEPS = 1 << ASHLARI_OBJECT_SHIFT };

/* Immutable: a change makes a new one with the same id. */
typedef struct ashlari_overlay {
    ashlari_branch branch;
    ashlar_overlay_id id;
    ashlar_overlay given;
    ashlar_box cells; /* The cells that it overlaps, whatever its kind. */
    int64_t min[3];   /* An object's box, in steps. */
    int64_t max[3];
} ashlari_overlay;

/* A zeroed struct has no overlays. */
typedef struct ashlari_overlays {
    ashlari_tree by_id;
    ashlari_tree by_chunk;
    uint64_t own_range;        /* The range that new ids come from. 0 means the first two. */
    bool follows;              /* The world has applied a delta, as a replica does. */
    ashlar_overlay_id last_id; /* No overlay of this root, or of one before it, has a higher id. */
} ashlari_overlays;

/* Ids fall into ranges of this size. A world that applies deltas takes its new ids from another
 * range than their sender does. */
enum { ASHLARI_ID_RANGE_SHIFT = 47 };

static inline bool ashlari_overlay_is_on(const ashlari_overlay *overlay, ashlar_overlay_kind kind) {
    return overlay->given.kind == kind && !(overlay->given.flags & ASHLAR_OVERLAY_OFF);
}

/* Whether an overlay gives its material to its cells, for an agent who has `keys`. To such an agent
 * a door is open, whatever its state: one of air is in place, and any other is not. */
static inline bool ashlari_overlay_replaces_cells(const ashlari_overlay *overlay, uint32_t keys) {
    return overlay->given.door_keys & keys ? overlay->given.material == ASHLAR_AIR
                                           : ashlari_overlay_is_on(overlay, ASHLAR_OVERLAY_CELLS);
}

/* Checks a caller's overlay, and creates the library's form of it. */
ashlar_status ashlari_overlay_create(ashlari_heap *heap, const ashlar_overlay *given,
                                     double cell_size, ashlar_overlay_id id,
                                     ashlari_overlay **out_overlay, ashlar_error *error);

/* The coordinates under which a tree stores `id`. */
void ashlari_overlay_key(ashlar_overlay_id id, int32_t out_key[3]);

/* NULL if there is none. */
const ashlari_overlay *ashlari_overlays_find(const ashlari_overlays *overlays,
                                             ashlar_overlay_id id);

/* Adds or replaces the overlay `id`, or removes it if `overlay` is NULL. The lists that change get
 * `version`. If it fails, the trees are still valid but may have a part of the change. */
ashlar_status ashlari_overlays_put(ashlari_overlays *overlays, ashlari_heap *heap,
                                   ashlar_overlay_id id, const ashlari_overlay *overlay,
                                   uint64_t version);

#endif
