/* Publishing: putting results into a fork of the root, and making that the current one. */
#ifndef ASHLARI_WORLD_JOBS_PUBLISH_H
#define ASHLARI_WORLD_JOBS_PUBLISH_H

#include "world/derive/kinds.h"

/* For a kind with ASHLARI_SAFETY_OWN_CHUNK: whether a chunk has solids but no result. A change that
 * may expose those solids must cover the whole chunk with a safety overlay. */
bool ashlari_may_be_buried(const ashlar_snapshot *root, uint32_t kind, const int32_t chunk[3]);

/* Removes a chunk's result and safety overlay from a root that is not yet published. */
ashlar_status ashlari_derived_withdraw(ashlar_snapshot *root, uint32_t kind,
                                       const int32_t chunk[3]);

/* Makes `kind` fit to publish, after its results have changed in a fork of the world's root. */
ashlar_status ashlari_derived_finish(const ashlar_world *world, ashlar_snapshot *root,
                                     uint32_t kind);

/* Results that are to be published together. Set `world`, and zero the rest. */
typedef struct ashlari_publication {
    ashlar_world *world;
    ashlar_snapshot *root; /* NULL until something changes. */
    ashlar_status status;  /* The first failure. */
    ashlari_kinds changed;
    uint32_t
        counts[ASHLARI_MAX_ARTIFACTS]; /* Of the results that were added, replaced or removed. */
} ashlari_publication;

/* Adds `kinds` of a chunk's results. Those that are `behind`, or dirty again already, keep their
 * safety overlays. Those that are no longer wanted are left out. */
void ashlari_publication_add(ashlari_publication *publication, const int32_t chunk[3],
                             const ashlari_results *results, ashlari_kinds kinds,
                             ashlari_kinds behind);

/* Publishes all that was added, or none of it. */
ashlar_status ashlari_publication_commit(ashlari_publication *publication);

#endif
