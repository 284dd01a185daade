/* Overlays as a root holds them: by id, and by the chunks that they reach into. */
#ifndef ASHLARI_GRID_OVERLAY_OVERLAY_H
#define ASHLARI_GRID_OVERLAY_OVERLAY_H

#include "grid/tree/tree.h"

#include <ashlar/overlay.h>

/* An object's box is counted in these parts of a cell. */
enum { ASHLARI_OBJECT_SHIFT = 16, ASHLARI_OBJECT_STEPS = 1 << ASHLARI_OBJECT_SHIFT };

/* Immutable: a change makes a new one with the same id. */
typedef struct ashlari_overlay {
    ashlari_branch branch;
    ashlar_overlay_id id;
    ashlar_overlay given;
    ashlar_box cells; /* Those that it reaches into, whatever its kind. */
    int64_t min[3];   /* Of an object. */
    int64_t max[3];
} ashlari_overlay;

/* The overlays that reach into one chunk, by rising id. Never empty. */
typedef struct ashlari_overlay_list {
    ashlari_branch branch;
    uint64_t version;
    size_t count;
    const ashlari_overlay *items[];
} ashlari_overlay_list;

/* All zeros has none. */
typedef struct ashlari_overlays {
    ashlari_tree by_id;
    ashlari_tree by_chunk;
    uint64_t own_range; /* Of the ids that the world gives out; 0 stands for the first two. */
    bool follows;       /* It has applied a delta since it was created. */
    ashlar_overlay_id last_id; /* No overlay of this root, or of one before it, has a higher id. */
} ashlari_overlays;

/* Ids fall into ranges of this size. A world that applies deltas takes its new ids from another
 * range than their sender does. */
enum { ASHLARI_ID_RANGE_SHIFT = 47 };

static inline bool ashlari_overlay_is_on(const ashlari_overlay *overlay, ashlar_overlay_kind kind) {
    return overlay->given.kind == kind && !(overlay->given.flags & ASHLAR_OVERLAY_OFF);
}

/* Checks a caller's overlay, and makes ours of it. */
ashlar_status ashlari_overlay_create(ashlari_heap *heap, const ashlar_overlay *given,
                                     double cell_size, ashlar_overlay_id id,
                                     ashlari_overlay **out_overlay, ashlar_error *error);

/* Where `id` lies in a tree that is keyed by ids. */
void ashlari_overlay_place(ashlar_overlay_id id, int32_t out_place[3]);

/* NULL if there is none. */
const ashlari_overlay *ashlari_overlays_find(const ashlari_overlays *overlays,
                                             ashlar_overlay_id id);

/* Puts `overlay`, or nothing, in the place of `id`. The lists that change get `version`. After a
 * failure the trees are sound, but may hold a part of the change. */
ashlar_status ashlari_overlays_put(ashlari_overlays *overlays, ashlari_heap *heap,
                                   ashlar_overlay_id id, const ashlari_overlay *overlay,
                                   uint64_t version);

#endif
