/* Reading the LODs of a mesh and its 26 neighbours from a root's tree. */
#include "mesh/lod/lod.h"

#include "surface/field.h"

#include <ashlar/detail.h>

uint8_t ashlari_lod_of(const ashlar_mesh_options *options, ashlari_slot entry) {
    ASHLARI_ASSERT(options->level <= options->coarsest_level &&
                   options->coarsest_level <= ASHLAR_MAX_LEVEL);
    if (entry == ASHLARI_ABSENT) return (uint8_t)options->coarsest_level;
    const int32_t lod = ashlari_max((int32_t)ashlari_tile_value(entry), (int32_t)options->level);
    return (uint8_t)ashlari_min(lod, (int32_t)options->coarsest_level);
}

void ashlari_lods_simplify(const ashlar_mesh_options *options,
                           const ashlari_material_table *materials, uint8_t lods[27]) {
    for (int i = 0; i < 27; i++) {
        if ((i % 3 != 1) + (i / 3 % 3 != 1) + (i / 9 != 1) > ashlari_lod_reach(options, materials))
            lods[i] = lods[ashlari_neighbor_index(0, 0, 0)];
    }
}

static void read_all(const ashlar_mesh_options *options, const ashlari_tree *tree,
                     const int32_t chunk[3], uint8_t out_lods[27]) {
    memset(out_lods, (int)options->coarsest_level, 27);
    if (!tree->top) return;
    const int32_t step = 1 << ashlari_span_shift(options);
    for (int32_t i = 0; i < 27; i++) {
        const int32_t at[3] = {chunk[0] + (i % 3 - 1) * step, chunk[1] + (i / 3 % 3 - 1) * step,
                               chunk[2] + (i / 9 - 1) * step};
        out_lods[i] = ashlari_lod_of(options, ashlari_tree_get(tree, at));
    }
}

void ashlari_lods_read(const ashlar_mesh_options *options, const ashlari_material_table *materials,
                       const ashlari_tree *tree, const int32_t chunk[3], uint8_t out_lods[27]) {
    read_all(options, tree, chunk, out_lods);
    if (tree->top) ashlari_lods_simplify(options, materials, out_lods);
}

ashlar_status ashlar_snapshot_get_levels(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                         const ashlar_mesh_options *options,
                                         uint8_t out_levels[27]) {
    ashlar_mesh_options chosen;
    if (!snapshot || !ashlari_is_chunk(chunk) ||
        ashlari_mesh_read_options(options, &chosen) != NULL || !out_levels)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_box span = ashlari_span_around(&chosen, chunk);
    read_all(&chosen, &snapshot->lods, span.min, out_levels);
    return ASHLAR_OK;
}
