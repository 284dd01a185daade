/* Marking the chunks of one kind of derived data that a change outdates. */
#ifndef ASHLARI_WORLD_DIRTY_MARKING_H
#define ASHLARI_WORLD_DIRTY_MARKING_H

#include "world/derive/kinds.h"

typedef struct ashlari_marker {
    ashlar_world *world;
    ashlar_snapshot *after; /* Gets the safety overlays. */
    uint32_t kind;
    ashlar_footprint footprint;
    bool piecemeal;
    bool swaps; /* Levels have changed, and no cell. */
    double marks_left;
    /* The change at hand. */
    ashlar_box changed;       /* In chunks. */
    const ashlari_mask *mask; /* The cells of a single chunk, or NULL for all. */
    bool only_withdraws;      /* It leaves its readers incomplete. */
    bool withdrew;            /* Some change has taken results out of `after`. */
} ashlari_marker;

ashlari_marker ashlari_marker_make(ashlar_world *world, ashlar_snapshot *after, uint32_t kind,
                                   bool piecemeal);

/* Marks those of `chunks` that have a result, may have one under way, or could get one. */
ashlar_status ashlari_mark_box(ashlari_marker *marks, const ashlar_box *chunks);

/* Marks the readers of `chunks`, in which any cell may have changed. `of_cubes` says that none
 * has or had a partial shape. */
ashlar_status ashlari_mark_around(ashlari_marker *marks, const ashlar_box *chunks, bool of_cubes);

/* Marks the readers of what differs in `chunk`. */
ashlar_status ashlari_mark_readers(ashlari_marker *marks, const int32_t chunk[3],
                                   const ashlari_changes *changes);

#endif
