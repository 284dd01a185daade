#include "world/derive/kinds.h"

#include "grid/sky/sky.h"
#include "world/derive/wide.h"

/* Adds an artifact and its dependencies to the world's, depth first. `path` has the artifacts
 * that led here. */
static void resolve_dependencies(ashlari_derive_options *derive, uint32_t artifact,
                                 ashlar_artifacts path) {
    const ashlari_descriptor *descriptor = derive->table->of[artifact];
    ASHLARI_ASSERT(descriptor && !(path >> artifact & 1));
    const ashlar_artifacts read = descriptor->dependencies ? descriptor->dependencies(derive) : 0;
    derive->artifacts |= 1U << artifact;
    derive->dependencies[artifact] = (uint8_t)read;
    if (descriptor->flags & ASHLARI_READS_SKY) derive->under_sky |= derive->kinds_of[artifact];
    ASHLARI_EACH_ARTIFACT (dependency, read) {
        resolve_dependencies(derive, dependency, path | 1U << artifact);
        ASHLARI_ASSERT(derive->table->of[dependency]->instance_count == 1);
        ASHLARI_ASSERT(derive->layouts[dependency].extent == 0);
        derive->stages[artifact] =
            (uint8_t)ashlari_max(derive->stages[artifact], derive->stages[dependency] + 1);
        derive->dependent |= derive->kinds_of[artifact];
        derive->depended_on |= derive->kinds_of[dependency];
        if (derive->under_sky & derive->kinds_of[dependency])
            derive->under_sky |= derive->kinds_of[artifact];
    }
}

void ashlari_derive_resolve(ashlari_derive_options *derive) {
    for (uint32_t artifact = 0; artifact < ASHLARI_MAX_ARTIFACTS; artifact++) {
        const ashlari_descriptor *descriptor = derive->table->of[artifact];
        if (!descriptor) continue;
        ASHLARI_ASSERT(descriptor->footprint && descriptor->may_yield);
        ASHLARI_ASSERT(descriptor->flags & ASHLARI_SPREADS ? !!descriptor->build_cluster
                                                           : !!descriptor->build);
        ASHLARI_ASSERT(descriptor->instance_count > 0);
        ASHLARI_ASSERT(descriptor->first_kind + descriptor->instance_count <= ASHLARI_KIND_COUNT);
        const ashlari_kinds kinds = ((1U << descriptor->instance_count) - 1)
                                    << descriptor->first_kind;
        ASHLARI_ASSERT(!(kinds & ashlari_kinds_for(derive, (1U << artifact) - 1)));
        derive->kinds_of[artifact] = kinds;
        ASHLARI_EACH_KIND (kind, kinds) derive->artifact_of[kind] = (uint8_t)artifact;
        if (descriptor->flags & ASHLARI_IS_CORE) derive->core |= kinds;
        if (descriptor->flags & ASHLARI_IS_DRAWN) derive->drawn |= kinds;
        if (descriptor->flags & ASHLARI_IS_SLOW) derive->slow |= kinds;
        if (descriptor->flags & ASHLARI_SPREADS) derive->spreading |= kinds;
        if (descriptor->safety != ASHLARI_SAFETY_NONE) derive->with_safety |= kinds;
        if (descriptor->layout) derive->layouts[artifact] = descriptor->layout(derive);
    }
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts) resolve_dependencies(derive, artifact, 0);
    ASHLARI_ASSERT(!(derive->slow & (derive->dependent | derive->depended_on)));
    derive->spreading &= ashlari_kinds_for(derive, derive->artifacts);
    ASHLARI_ASSERT(ashlari_count_bits(derive->spreading) <= 1);
    ASHLARI_ASSERT(!(derive->spreading & (derive->dependent | derive->slow)));
}

bool ashlari_artifacts_are_valid(const ashlari_descriptor_table *table,
                                 ashlar_artifacts artifacts) {
    ASHLARI_EACH_ARTIFACT (artifact, artifacts) {
        if (artifact >= ASHLARI_MAX_ARTIFACTS || !table->of[artifact]) return false;
    }
    return true;
}

ashlari_kinds ashlari_kinds_of(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               ashlar_artifacts artifacts) {
    ashlari_kinds kinds = 0;
    ASHLARI_EACH_ARTIFACT (artifact, artifacts & derive->artifacts) {
        const ashlari_descriptor *descriptor = derive->table->of[artifact];
        kinds |= descriptor->instances_in_use
                     ? descriptor->instances_in_use(root) << descriptor->first_kind
                     : derive->kinds_of[artifact];
    }
    return kinds;
}

ashlar_artifacts ashlari_artifacts_of(const ashlari_derive_options *derive, ashlari_kinds kinds) {
    ashlar_artifacts artifacts = 0;
    ASHLARI_EACH_KIND (kind, kinds) artifacts |= 1U << derive->artifact_of[kind];
    return artifacts;
}

ashlari_kinds ashlari_kinds_redefined(const ashlari_derive_options *derive,
                                      const ashlar_snapshot *before, const ashlar_snapshot *after) {
    ashlari_kinds kinds = 0;
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts) {
        const ashlari_descriptor *descriptor = derive->table->of[artifact];
        if (descriptor->instances_redefined)
            kinds |= descriptor->instances_redefined(before, after) << descriptor->first_kind;
    }
    return kinds;
}

ashlar_footprint ashlari_kind_footprint(const ashlari_derive_options *derive,
                                        const ashlar_snapshot *root, uint32_t kind) {
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    return descriptor->footprint(derive, root, kind - descriptor->first_kind);
}

/* A dependency is built a whole chunk at a time, so the reach counts in whole chunks. */
static void add_dependency_footprints(const ashlari_derive_options *derive,
                                      const ashlar_snapshot *root, uint32_t kind,
                                      ashlar_footprint *total) {
    ASHLARI_EACH_KIND (dependency, ashlari_kind_dependencies(derive, kind)) {
        const ashlar_box offsets = ashlari_kind_reach_in_chunks(derive, kind, dependency);
        ashlar_footprint read = ashlari_kind_total_footprint(derive, root, dependency);
        for (int axis = 0; axis < 3; axis++) {
            read.below[axis] += (uint32_t)(-offsets.min[axis] * ASHLAR_CHUNK_SIZE);
            read.above[axis] += (uint32_t)(offsets.max[axis] * ASHLAR_CHUNK_SIZE);
        }
        if (!ashlari_box_is_single(&offsets)) read.neighbors = 26;
        *total = ashlari_footprint_union(total, &read);
    }
    ASHLARI_ASSERT(ashlari_footprint_is_valid(total));
}

ashlar_footprint ashlari_kind_total_footprint(const ashlari_derive_options *derive,
                                              const ashlar_snapshot *root, uint32_t kind) {
    if (!(derive->dependent >> kind & 1)) return ashlari_kind_footprint(derive, root, kind);
    ashlar_footprint total = ashlari_kind_footprint(derive, root, kind);
    add_dependency_footprints(derive, root, kind, &total);
    return total;
}

ashlar_footprint ashlari_kinds_footprint(const ashlari_derive_options *derive,
                                         const ashlar_snapshot *root, ashlari_kinds kinds) {
    if (kinds && !(kinds & (kinds - 1)))
        return ashlari_kind_total_footprint(derive, root, ashlari_lowest_bit(kinds));
    ashlar_footprint all = {.neighbors = 6};
    ASHLARI_EACH_KIND (kind, kinds) {
        const ashlar_footprint one = ashlari_kind_total_footprint(derive, root, kind);
        all = ashlari_footprint_union(&all, &one);
    }
    return all;
}

ashlari_kinds ashlari_kind_readers(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, uint32_t kind) {
    ashlar_artifacts readers = 0;
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts)
        readers |= (derive->dependencies[artifact] >> derive->artifact_of[kind] & 1U) << artifact;
    return ashlari_kinds_of(derive, root, readers);
}

ashlar_box ashlari_kind_reach(const ashlari_derive_options *derive, uint32_t kind,
                              uint32_t dependency) {
    ASHLARI_ASSERT(ashlari_kind_dependencies(derive, kind) >> dependency & 1);
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    if (!descriptor->reach) return ashlari_box_cube(0, 0);
    const ashlar_box reach = descriptor->reach(derive, 1U << derive->artifact_of[dependency]);
    ASHLARI_ASSERT(ashlari_box_contains(&reach, (const int32_t[3]){0, 0, 0}));
    return reach;
}

ashlar_box ashlari_kind_reach_in_chunks(const ashlari_derive_options *derive, uint32_t kind,
                                        uint32_t dependency) {
    ashlar_box cells = ashlari_kind_reach(derive, kind, dependency);
    for (int axis = 0; axis < 3; axis++) cells.max[axis] += ASHLAR_CHUNK_SIZE - 1;
    return ashlari_chunks_of(&cells);
}

ashlari_kinds ashlari_kinds_in_stage(const ashlari_derive_options *derive, uint32_t stage) {
    if (stage == 0) return ~derive->dependent;
    ashlari_kinds kinds = 0;
    ASHLARI_EACH_ARTIFACT (artifact, derive->artifacts) {
        if (derive->stages[artifact] == stage) kinds |= derive->kinds_of[artifact];
    }
    return kinds;
}

ashlari_slot ashlari_dependency_result(const ashlari_build_input *input, uint32_t dependency,
                                       const int32_t offset[3]) {
    const ashlar_box reach = ashlari_kind_reach_in_chunks(input->derive, input->kind, dependency);
    ASHLARI_ASSERT(input->root && ashlari_box_contains(&reach, offset));
    (void)reach;
    const int32_t *own = input->halo->chunk;
    const int32_t at[3] = {own[0] + offset[0], own[1] + offset[1], own[2] + offset[2]};
    return ashlari_is_chunk(at) ? ashlari_tree_get(&input->root->derived[dependency].results, at)
                                : ASHLARI_ABSENT;
}

static ashlari_view view_for(const ashlari_descriptor *descriptor, ashlari_view view) {
    return descriptor->flags & ASHLARI_IGNORES_OBJECTS && ashlari_view_patch(view)
               ? ashlari_view_cells(view)
               : view;
}

bool ashlari_kind_may_yield(const ashlari_derive_options *derive, uint32_t kind,
                            ashlari_view view) {
    const ashlari_descriptor *descriptor = ashlari_descriptor_of(derive, kind);
    return descriptor->may_yield(view_for(descriptor, view));
}

bool ashlari_kind_may_yield_at(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]) {
    const ashlari_layout layout = ashlari_layout_of(derive, kind);
    if (layout.extent == 0)
        return ashlari_kind_may_yield(derive, kind, ashlari_grid_view(grid, chunk));
    if (!ashlari_layout_begins_at(layout, chunk)) return false;
    const ashlar_box offsets = ashlari_box_cube(0, layout.extent);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
        if (!ashlari_is_chunk(at)) continue;
        const ashlari_view view = ashlari_grid_view(grid, at);
        if (view == ASHLARI_UNKNOWN_TILE || ashlari_kind_may_yield(derive, kind, view)) return true;
    }
    return false;
}

bool ashlari_kind_sees_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                               uint32_t kind, const int32_t chunk[3]) {
    const ashlari_slot slot = ashlari_tree_get(&grid->tree, chunk);
    if (slot == ASHLARI_ABSENT && !grid->evicted.blocks.top) return false;
    const ashlari_view view = slot == ASHLARI_ABSENT
                                  ? ashlari_grid_fallback(grid, chunk)
                                  : view_for(ashlari_descriptor_of(derive, kind), slot);
    return view != ashlari_backgrounds_get(&grid->backgrounds, chunk);
}

bool ashlari_kind_is_near_content(const ashlari_derive_options *derive, const ashlari_grid *grid,
                                  uint32_t kind, const ashlar_footprint *footprint,
                                  const int32_t chunk[3]) {
    if (ashlari_kind_sees_content(derive, grid, kind, chunk)) return true;
    if (ashlari_kind_needs_content_at_face(derive, kind)) {
        for (int face = 0; face < 6; face++) {
            int32_t at[3] = {chunk[0], chunk[1], chunk[2]};
            at[face / 2] += face & 1 ? 1 : -1;
            if (ashlari_kind_sees_content(derive, grid, kind, at)) return true;
        }
        return false;
    }
    const ashlar_box offsets = ashlari_footprint_offsets(footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
        if (ashlari_footprint_reads(footprint, offset) &&
            ashlari_kind_sees_content(derive, grid, kind, at))
            return true;
    }
    return false;
}

/* As ashlari_sky_find_missing(), for the chunks in a kind's total `footprint`. */
static bool find_missing_sky(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                             uint32_t kind, const ashlar_footprint *footprint,
                             const int32_t chunk[3], int32_t out_missing[3]) {
    if (!(derive->under_sky >> kind & 1)) return false;
    ashlar_box chunks = ashlari_footprint_offsets(footprint);
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] += chunk[axis];
        chunks.max[axis] += chunk[axis];
    }
    return ashlari_sky_find_missing(root, &chunks, out_missing);
}

bool ashlari_kind_find_missing(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                               uint32_t kind, const int32_t chunk[3], int32_t out_missing[3]) {
    const ashlar_footprint footprint = ashlari_kind_total_footprint(derive, root, kind);
    const ashlar_box offsets = ashlari_footprint_offsets(&footprint);
    ASHLARI_EACH_IN_BOX (offset, &offsets) {
        const int32_t at[3] = {chunk[0] + offset[0], chunk[1] + offset[1], chunk[2] + offset[2]};
        if (!ashlari_footprint_reads(&footprint, offset) || !ashlari_is_chunk(at) ||
            ashlari_grid_view(&root->grid, at) != ASHLARI_UNKNOWN_TILE)
            continue;
        memcpy(out_missing, at, sizeof at);
        return true;
    }
    return find_missing_sky(derive, root, kind, &footprint, chunk, out_missing);
}

void ashlari_results_clear(ashlari_results *results, ashlari_kinds kinds) {
    ASHLARI_EACH_KIND (kind, kinds) {
        ASHLARI_ASSERT(kind < ASHLARI_KIND_COUNT);
        ashlari_slot_release(results->slots[kind]);
        results->slots[kind] = ASHLARI_ABSENT;
    }
}

ashlar_ending ashlari_results_plan(const ashlari_derive_options *derive,
                                   const ashlar_snapshot *root, const ashlar_halo *halo,
                                   ashlari_kinds *kinds, ashlari_results *results) {
    if (ashlari_halo_view(halo, 0, 0, 0) == ASHLARI_UNKNOWN_TILE) {
        *kinds = 0;
        return ASHLAR_ENDING_SOURCE_PENDING;
    }
    ASHLARI_EACH_KIND (kind, *kinds) {
        ashlar_footprint footprint = ashlari_kind_footprint(derive, root, kind);
        if (!ashlari_kind_may_yield_at(derive, &root->grid, kind, halo->chunk) ||
            !ashlari_kind_is_near_content(derive, &root->grid, kind, &footprint, halo->chunk)) {
            *kinds &= ~(1U << kind);
            continue;
        }
        if (derive->dependent >> kind & 1)
            add_dependency_footprints(derive, root, kind, &footprint);
        ASHLARI_ASSERT(ashlari_halo_covers(halo, &footprint));
        int32_t missing[3];
        if (ashlari_halo_has_unknown(halo, &footprint) ||
            find_missing_sky(derive, root, kind, &footprint, halo->chunk, missing)) {
            *kinds &= ~(1U << kind);
            results->incomplete |= 1U << kind;
        }
    }
    return results->incomplete ? ASHLAR_ENDING_HALO_INCOMPLETE : ASHLAR_ENDING_PUBLISHED;
}
