#include "mesh/lod/levels.h"

#include "surface/field.h"

#include <ashlar/detail.h>

uint8_t ashlari_level_of(const ashlar_mesh_options *options, ashlari_slot entry) {
    if (entry == ASHLARI_ABSENT) return (uint8_t)options->coarsest_level;
    const int32_t level = ashlari_max((int32_t)ashlari_tile_value(entry), (int32_t)options->level);
    return (uint8_t)ashlari_min(level, (int32_t)options->coarsest_level);
}

void ashlari_levels_simplify(const ashlar_mesh_options *options, uint8_t levels[27]) {
    for (int i = 0; i < 27; i++) {
        if ((i % 3 != 1) + (i / 3 % 3 != 1) + (i / 9 != 1) > ashlari_levels_reach(options))
            levels[i] = levels[ashlari_side_index(0, 0, 0)];
    }
}

static void read_all(const ashlar_mesh_options *options, const ashlari_tree *tree,
                     const int32_t chunk[3], uint8_t out_levels[27]) {
    memset(out_levels, (int)options->coarsest_level, 27);
    if (!tree->top) return;
    const int32_t step = 1 << ashlari_span_shift(options);
    for (int32_t i = 0; i < 27; i++) {
        const int32_t at[3] = {chunk[0] + (i % 3 - 1) * step, chunk[1] + (i / 3 % 3 - 1) * step,
                               chunk[2] + (i / 9 - 1) * step};
        out_levels[i] = ashlari_level_of(options, ashlari_tree_get(tree, at));
    }
}

void ashlari_levels_read(const ashlar_mesh_options *options, const ashlari_tree *tree,
                         const int32_t chunk[3], uint8_t out_levels[27]) {
    read_all(options, tree, chunk, out_levels);
    if (tree->top) ashlari_levels_simplify(options, out_levels);
}

ashlar_status ashlar_snapshot_get_levels(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                                         const ashlar_mesh_options *options,
                                         uint8_t out_levels[27]) {
    ashlar_mesh_options chosen;
    if (!snapshot || !ashlari_is_chunk(chunk) ||
        ashlari_mesh_read_options(options, &chosen) != NULL || !out_levels)
        return ASHLAR_ERROR_ARGUMENT;
    const ashlar_box span = ashlari_span_around(&chosen, chunk);
    read_all(&chosen, &snapshot->levels, span.min, out_levels);
    return ASHLAR_OK;
}
