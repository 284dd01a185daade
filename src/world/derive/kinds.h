/* Questions about kinds of derived data, answered from their descriptors (world/derive/kind.h). */
#ifndef ASHLARI_WORLD_DERIVE_KINDS_H
#define ASHLARI_WORLD_DERIVE_KINDS_H

#include "world/derive/kind.h"

#include <ashlar/job.h>

/* Adds the dependencies of `derive->artifacts` to them, and fills in the fields after `table`. */
void ashlari_derive_resolve(ashlari_derive_options *derive);

static inline double ashlari_clock_read(const ashlar_clock *clock) {
    return clock->now ? clock->now(clock->user) : 0;
}

/* Whether the table describes each of `artifacts`. */
bool ashlari_artifacts_are_valid(const ashlari_descriptor_table *table, ashlar_artifacts artifacts);

static inline const ashlari_descriptor *ashlari_descriptor_of(const ashlari_derive_options *derive,
                                                              uint32_t kind) {
    ASHLARI_ASSERT(kind < ASHLARI_KIND_COUNT);
    ASHLARI_ASSERT(derive->kinds_of[derive->artifact_of[kind]] >> kind & 1);
    return derive->table->of[derive->artifact_of[kind]];
}

static inline ashlari_layout ashlari_layout_of(const ashlari_derive_options *derive,
                                               uint32_t kind) {
    return derive->layouts[derive->artifact_of[kind]];
}

/* The kinds of `artifacts`, whether the world derives them or not. */
static inline ashlari_kinds ashlari_kinds_for(const ashlari_derive_options *derive,
                                              ashlar_artifacts artifacts) {
    ASHLARI_ASSERT(artifacts >> ASHLARI_MAX_ARTIFACTS == 0);
    ashlari_kinds kinds = 0;
    ASHLARI_EACH_ARTIFACT (artifact, artifacts) kinds |= derive->kinds_of[artifact];
    return kinds;
}

/* Those of them that the world derives in `root`. */
ashlari_kinds ashlari_kinds_of(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               ashlar_artifacts artifacts);
ashlar_artifacts ashlari_artifacts_of(const ashlari_derive_options *derive, ashlari_kinds kinds);

/* The kinds that an edit has defined anew, so that all their results are outdated. */
ashlari_kinds ashlari_kinds_redefined(const ashlari_derive_options *derive,
                                      const ashlar_snapshot *before, const ashlar_snapshot *after);

/* The cells that a kind reads itself. */
ashlar_footprint ashlari_kind_footprint(const ashlari_derive_options *derive,
                                        const ashlar_snapshot *root, uint32_t kind);

/* Those, and the cells that it reads through its dependencies. It can be built only where none of
 * them is unknown. */
ashlar_footprint ashlari_kind_total_footprint(const ashlari_derive_options *derive,
                                              const ashlar_snapshot *root, uint32_t kind);

/* The union of the total footprints. */
ashlar_footprint ashlari_kinds_footprint(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *root, ashlari_kinds kinds);

/* The kinds that `kind` reads directly. */
static inline ashlari_kinds ashlari_kind_dependencies(const ashlari_derive_options *derive,
                                                      uint32_t kind) {
    return ashlari_kinds_for(derive, derive->dependencies[derive->artifact_of[kind]]);
}

/* The kinds in use that read `kind` directly. */
ashlari_kinds ashlari_kind_readers(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, uint32_t kind);

/* How far past its own chunk `kind` reads `dependency`: in cells, and as offsets of chunks. */
ashlar_box ashlari_kind_reach(const ashlari_derive_options *derive, uint32_t kind,
                              uint32_t dependency);
ashlar_box ashlari_kind_reach_in_chunks(const ashlari_derive_options *derive, uint32_t kind,
                                        uint32_t dependency);

/* Kinds are built in stages: those of stage n read only those of earlier stages. */
ashlari_kinds ashlari_kinds_in_stage(const ashlari_derive_options *derive, uint32_t stage);

/* For a build: the result of the kind `dependency` at `offset` chunks from its own, within its
 * reach. It was derived from the same cells as the halo has. It is absent where the dependency
 * yields nothing, which includes backgrounds far from content. */
ashlari_slot ashlari_dependency_result(const ashlari_build_input *input, uint32_t dependency,
                                       const int32_t offset[3]);

/* Whether a chunk with this view can have a result. */
bool ashlari_kind_may_yield(const ashlari_derive_options *derive, uint32_t kind, ashlari_view view);

/* Whether there can be a result at `chunk`, judging by all the chunks that it would be made of. */
bool ashlari_kind_may_yield_at(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]);

/* Whether a chunk differs from its background, as far as the kind can tell. */
bool ashlari_kind_sees_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]);

/* Backgrounds have no end, so they are derived only where this is true. */
bool ashlari_kind_is_near_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                                  uint32_t kind, const ashlar_footprint *footprint,
                                  const int32_t chunk[3]);

/* Whether ASHLARI_NEEDS_CONTENT_AT_FACE applies. */
static inline bool ashlari_kind_needs_content_at_face(const ashlari_derive_options *derive,
                                                      uint32_t kind) {
    return ashlari_descriptor_of(derive, kind)->flags & ASHLARI_NEEDS_CONTENT_AT_FACE &&
           ashlari_layout_of(derive, kind).extent == 0;
}

/* The first unknown chunk that `kind` needs for `chunk`. False if there is none. */
bool ashlari_kind_find_missing(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               uint32_t kind, const int32_t chunk[3], int32_t out_missing[3]);

/* What was derived for one chunk. */
typedef struct ashlari_results {
    ashlari_slot slots[ASHLARI_KIND_COUNT]; /* Each branch has a reference. */
    ashlari_kinds incomplete;               /* Not built, for an unknown chunk or a limit. */
} ashlari_results;

void ashlari_results_clear(ashlari_results *results, ashlari_kinds kinds);

/* Narrows `kinds` of a halo's chunk to those that need a build, and notes the incomplete ones in
 * `results`. Returns how the job will end if nothing interferes. */
ashlar_ending ashlari_results_plan(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, const ashlar_halo *halo,
                                   ashlari_kinds *kinds, ashlari_results *results);

#endif
