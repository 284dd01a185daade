/* Dirty marking: finding the results of one kind that a change outdates.
 *
 * A result is outdated if a change that it can tell (impact.h) lies in its footprint. Marking turns
 * that around: from the changed cells it finds the chunks whose footprints reach them. A chunk is
 * marked only if it has a result, has one under way, or could get one, so that large regions of air
 * cost nothing. A mark spreads along dependencies, to every result that reads the outdated one.
 *
 * Kinds that gameplay relies on also get a safety overlay in the same root as the change, so that
 * an outdated result is never taken for a current one. */
#ifndef ASHLARI_WORLD_DIRTY_MARKING_H
#define ASHLARI_WORLD_DIRTY_MARKING_H

#include "light/result.h"
#include "world/dirty/impact.h"

/* The state of marking one kind for one commit. */
typedef struct ashlari_marking {
    ashlar_world *world;
    ashlar_snapshot *after; /* The new root, which gets the safety overlays. */
    uint32_t kind;
    const ashlari_descriptor *descriptor;
    ashlar_footprint footprint;
    bool piecemeal;                /* Each chunk is published by itself. */
    bool for_tick;                 /* Parts that do not touch are published separately. */
    bool for_lod;                  /* LODs have changed, and no cell. */
    double marks_left;             /* Before the edit is refused as too large. */
    bool withdrew;                 /* Some change has taken results out of `after`. */
    struct ashlari_spread *spread; /* For a kind with ASHLARI_SPREADS. See spread.h. */
    /* The change at hand. */
    ashlari_outdated parts;   /* Of such a kind's result, that it outdates. */
    ashlar_box changed;       /* In chunks. */
    const ashlari_mask *mask; /* The changed cells of a single chunk, or NULL for all. */
    bool is_local;            /* `affected` is set. */
    ashlar_box affected;      /* The cells at which a result may differ. */
    bool is_optional;         /* It is only to results that this kind reads, and can compare. */
    bool unloads;             /* It leaves its readers incomplete. */
    ashlari_kinds marked_too; /* The caller marks these for it as well, so no mark spreads there. */
} ashlari_marking;

ashlari_marking ashlari_marking_make(ashlar_world *world, ashlar_snapshot *after, uint32_t kind,
                                     bool piecemeal);

/* Marks those of `chunks` that have a result, may have one under way, or could get one. */
ashlar_status ashlari_mark_box(ashlari_marking *marks, const ashlar_box *chunks);

/* Marks all that `effect` reaches from `chunks`, also through dependencies, when any of their cells
 * may have changed. `of_cubes` says that they were and are uniform, with no partial shape. */
ashlar_status ashlari_mark_around(ashlari_marking *marks, const ashlar_box *chunks, bool of_cubes,
                                  ashlari_effect effect);

/* As ashlari_mark_around() for a few chunks that streaming has loaded or evicted, and a kind that
 * reads all 26 neighbours. It meets each reader once. */
ashlar_status ashlari_mark_paged(ashlari_marking *marks, const ashlar_box *chunks);

/* Marks the readers of what differs in `chunk`. */
ashlar_status ashlari_mark_readers(ashlari_marking *marks, const ashlari_judge *judge,
                                   const int32_t chunk[3], const ashlari_changes *changes);

#endif
