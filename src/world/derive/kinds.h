/* All that the scheduler knows about each kind of derived data. */
#ifndef ASHLARI_WORLD_DERIVE_KINDS_H
#define ASHLARI_WORLD_DERIVE_KINDS_H

#include "grid/snapshot/halo.h"

#include <ashlar/world.h>

/* A bit for each kind. */
typedef uint32_t ashlari_kinds;

#define ASHLARI_RENDER_KINDS ((ashlari_kinds)1 << ASHLARI_MESHES)

/* Runs the statement that follows for each `kind` of a set. */
#define ASHLARI_EACH_KIND(kind, kinds)                                                             \
    for (uint32_t kind = 0, kind##_rest = (kinds);                                                 \
         kind##_rest && ((kind) = ashlari_lowest_bit(kind##_rest), true);                          \
         kind##_rest &= kind##_rest - 1)

/* How a world derives. Each job has a copy. */
typedef struct ashlari_derive_options {
    ashlar_artifacts artifacts;
    ashlar_mesh_options mesh;
    ashlar_collider_options collider;
    ashlar_clock clock;
} ashlari_derive_options;

static inline double ashlari_clock_read(const ashlar_clock *clock) {
    return clock->now ? clock->now(clock->user) : 0;
}

/* Without ASHLAR_ARTIFACT_NONE. */
static inline bool ashlari_artifacts_are_valid(ashlar_artifacts artifacts) {
    return artifacts <=
           (ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION);
}

/* The kinds behind `artifacts`, in use or not. */
ashlari_kinds ashlari_kinds_for(ashlar_artifacts artifacts);

/* The kinds behind those of `artifacts` that the world derives. */
ashlari_kinds ashlari_kinds_of(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               ashlar_artifacts artifacts);
ashlar_artifacts ashlari_artifacts_of(ashlari_kinds kinds);

ashlar_footprint ashlari_kind_footprint(const ashlari_derive_options *derive,
                                        const ashlar_snapshot *root, uint32_t kind);
ashlar_footprint ashlari_kinds_footprint(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *root, ashlari_kinds kinds);

/* Whether a chunk with this view can have a result. */
bool ashlari_kind_may_yield(uint32_t kind, ashlari_view view);

/* The same for the task at `chunk`, whose result may be made of more than that; see wide.h. */
bool ashlari_kind_may_yield_at(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]);

/* Whether a chunk is anything but its background, as far as the kind can tell. */
bool ashlari_kind_sees_content(const ashlari_grid *grid, uint32_t kind, const int32_t chunk[3]);

/* Backgrounds have no end, so they are derived only in and beside content. */
bool ashlari_kind_is_near_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                                  uint32_t kind, const ashlar_footprint *footprint,
                                  const int32_t chunk[3]);

/* The first unknown chunk that `kind` reads for `chunk`. False if there is none. */
bool ashlari_kind_find_missing(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               uint32_t kind, const int32_t chunk[3], int32_t out_missing[3]);

/* From a halo that is complete for the kind. The result is counted, or absent. */
ashlar_status ashlari_kind_build(const ashlari_derive_options *derive, uint32_t kind,
                                 const ashlar_halo *halo, ashlari_slot *out_result);

/* Whether a chunk plainly has no result of a kind of navigation. */
bool ashlari_kind_is_barren_at(const ashlar_snapshot *root, uint32_t kind, const int32_t chunk[3]);

/* False for a result, or none, whose profile is no longer that of `root`. */
bool ashlari_kind_accepts(const ashlar_snapshot *root, uint32_t kind, ashlari_slot result);

/* What was derived for one chunk. */
typedef struct ashlari_results {
    ashlari_slot slots[ASHLARI_KIND_COUNT]; /* Counted, or absent. */
    ashlari_kinds incomplete;               /* Wanted for a known chunk, but not to be had. */
} ashlari_results;

#endif
