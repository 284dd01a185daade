/* Putting results into a new root. */
#ifndef ASHLARI_WORLD_JOBS_PUBLISH_H
#define ASHLARI_WORLD_JOBS_PUBLISH_H

#include "world/derive/kinds.h"

#include <ashlar/job.h>

void ashlari_results_clear(ashlari_results *results, ashlari_kinds kinds);

/* Sorts `kinds` of a halo's chunk, which are wanted, into those to build and the incomplete. */
ashlar_ending ashlari_results_plan(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, const ashlar_halo *halo,
                                   ashlari_kinds *kinds, ashlari_results *results);

/* Buried rock has no collider, so a change that may lay it open must cover it whole. */
bool ashlari_may_be_bare_rock(const ashlar_snapshot *root, const int32_t chunk[3]);

/* Drops a chunk's result and safety overlay from a root that is not yet published. */
ashlar_status ashlari_derived_withdraw(ashlar_snapshot *root, uint32_t kind,
                                       const int32_t chunk[3]);

/* Makes `kind` fit to publish in a fork of `before` whose results have changed. */
ashlar_status ashlari_derived_finish(const ashlar_snapshot *before, ashlar_snapshot *root,
                                     uint32_t kind);

/* Set `world`, and zero the rest. */
typedef struct ashlari_landing {
    ashlar_world *world;
    ashlar_snapshot *root; /* NULL until something changes. */
    ashlar_status status;
    ashlari_kinds changed;
    uint32_t mesh_count;
} ashlari_landing;

/* Adds `kinds` of the results. Those that are `behind` keep their safety overlays, and those that
 * are no longer wanted are left out. */
void ashlari_landing_add(ashlari_landing *landing, const int32_t chunk[3],
                         const ashlari_results *results, ashlari_kinds kinds, ashlari_kinds behind);

/* Publishes all that was added, or none of it. */
ashlar_status ashlari_landing_publish(ashlari_landing *landing);

#endif
