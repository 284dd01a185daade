#include "world/dirty/calm.h"

#include "world/state/world.h"

bool ashlari_is_shaped(const void *materials, ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    return traits->box_count > 0 || traits->look == ASHLARI_LOOK_CUSTOM;
}

ashlari_calm ashlari_calm_make(const ashlar_world *world, const ashlar_snapshot *root) {
    const ashlari_derive_options *derive = &world->derive;
    ashlari_calm calm = {.world = world, .root = root, .block = {INT32_MAX}};
    ASHLARI_EACH_KIND (kind, ashlari_kinds_of(derive, root, derive->artifacts)) {
        const ashlar_footprint footprint = ashlari_kind_total_footprint(derive, root, kind);
        const int32_t reach = ashlari_footprint_reach(&footprint);
        calm.all_reach = ashlari_max(calm.all_reach, reach);
        /* A safety overlay is needed even where a result is only missing. */
        if (!(ashlari_descriptor_of(derive, kind)->flags & ASHLARI_IS_SURFACE) ||
            !((derive->drawn & ~derive->with_safety & ~derive->depended_on) >> kind & 1))
            continue;
        calm.kinds |= 1U << kind;
        calm.reach = ashlari_max(calm.reach, reach);
    }
    return calm;
}

static bool is_calm(const ashlari_calm *calm, const int32_t block[3]) {
    const ashlari_grid *grid = &calm->root->grid;
    const ashlar_box all = ashlari_all_chunks();
    /* The results that read the block are within reach of it, and they read as far again. */
    ashlar_box near = ashlari_block_chunks(block, 1);
    near = ashlari_box_grow(&near, 2 * calm->reach);
    if (!ashlari_box_covers(&all, &near)) return false;
    ashlari_slot tile = ASHLARI_UNKNOWN_TILE;
    if (grid->backgrounds.count > 0 &&
        ashlari_backgrounds_visit(&grid->backgrounds, &near, ashlari_match_tile, &tile) !=
            ASHLAR_OK)
        return false;
    if (!ashlari_tree_is_uniform(&grid->tree, &near, &tile)) return false;
    return tile == ASHLARI_UNKNOWN_TILE ||
           !ashlari_is_shaped(calm->root->materials, (ashlar_material_id)ashlari_tile_value(tile));
}

ashlari_kinds ashlari_calm_kinds(ashlari_calm *calm, const int32_t block[3]) {
    if (calm->kinds && memcmp(block, calm->block, sizeof calm->block) != 0) {
        memcpy(calm->block, block, sizeof calm->block);
        calm->answer = is_calm(calm, block) ? calm->kinds : 0;
    }
    return calm->answer;
}

ashlari_kinds ashlari_calm_kinds_for_change(ashlari_calm *calm, const ashlar_box *chunks,
                                            ashlari_view before, ashlari_view after) {
    const ashlar_box blocks = ashlari_box_coarsen(chunks, 2);
    if (before == after || !ashlari_box_is_single(&blocks)) return 0;
    if (before == ASHLARI_UNKNOWN_TILE) return ashlari_calm_kinds(calm, blocks.min);
    if (after != ASHLARI_UNKNOWN_TILE) return 0;
    /* What is not wanted has no result, and is marked when it becomes wanted. */
    const ashlar_box readers = ashlari_box_grow(chunks, calm->all_reach);
    return ~ashlari_kinds_wanted_among(calm->world, &readers);
}
