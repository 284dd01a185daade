#include "world/dirty/calm.h"

#include "base/error.h"
#include "world/state/world.h"

/* Up to so many chunks are tested block by block. A larger box is mostly large tiles. */
enum { FEW_CHUNKS = 1 << 15 };

bool ashlari_is_shaped(const void *materials, ashlar_material_id material) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    return (traits->box_count > 0 && !ashlari_is_only_liquid(traits)) ||
           traits->look & (ASHLARI_LOOK_SHAPE | ASHLARI_LOOK_CUSTOM) ||
           ashlari_features_of(traits) & ASHLARI_HAS_MODELS;
}

ashlari_calm ashlari_calm_make(const ashlari_derive_options *derive, const ashlar_snapshot *root) {
    ashlari_calm calm = {.root = root};
    const ashlari_kinds may_go_without =
        (derive->drawn & ~derive->with_safety & ~derive->depended_on) | derive->spreading;
    ASHLARI_EACH_KIND (kind, ashlari_kinds_of(derive, root, derive->artifacts)) {
        const ashlar_footprint footprint = ashlari_kind_total_footprint(derive, root, kind);
        const int32_t reach = ashlari_footprint_reach(&footprint);
        calm.all_reach = ashlari_max(calm.all_reach, reach);
        /* A safety overlay is needed even where a result is only missing. */
        if (!(ashlari_descriptor_of(derive, kind)->flags & ASHLARI_IS_SURFACE) ||
            !(may_go_without >> kind & 1))
            continue;
        calm.kinds |= 1U << kind;
        calm.reach = ashlari_max(calm.reach, reach);
    }
    return calm;
}

static bool is_calm(const ashlari_calm *calm, const ashlar_box *chunks) {
    const ashlari_grid *grid = &calm->root->grid;
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box near = ashlari_box_grow(chunks, calm->reach);
    if (!ashlari_box_covers(&all, &near)) return false;
    ashlari_slot tile = ASHLARI_UNKNOWN_TILE;
    if (grid->backgrounds.count > 0 &&
        ashlari_backgrounds_visit(&grid->backgrounds, &near, ashlari_match_tile, &tile) !=
            ASHLAR_OK)
        return false;
    if (ashlari_box_volume(&near) <= FEW_CHUNKS
            ? !ashlari_tree_is_uniform(&grid->tree, &near, &tile)
            : ashlari_tree_visit(&grid->tree, &near, ashlari_match_tile, &tile) != ASHLAR_OK)
        return false;
    return tile == ASHLARI_UNKNOWN_TILE ||
           !ashlari_is_shaped(calm->root->materials, (ashlar_material_id)ashlari_tile_value(tile));
}

ashlari_kinds ashlari_calm_kinds(const ashlari_calm *calm, const ashlar_box *chunks) {
    return calm->kinds && is_calm(calm, chunks) ? calm->kinds : 0;
}

typedef struct streamed_walk {
    const ashlar_world *world;
    ashlari_calm calm;
    ashlari_kinds all;
    ashlari_kinds *kinds;
    ashlari_diff_visitor *visitor;
    ashlari_paging_visitor *on_box;
    void *user;
} streamed_walk;

static ashlar_status visit_box(const streamed_walk *walk, const ashlar_box *chunks) {
    ASHLARI_EACH_IN_BOX (chunk, chunks) {
        const ashlar_box single = ashlari_box_at(chunk);
        const ashlari_view before = ashlari_grid_view(&walk->world->root->grid, chunk);
        const ashlari_view after = ashlari_grid_view(&walk->calm.root->grid, chunk);
        if (before != after) ASHLARI_TRY(walk->visitor(walk->user, &single, before, after));
    }
    return ASHLAR_OK;
}

/* Not so where a background takes the place of a chunk that was only predicted. */
static bool is_plain_paging(const streamed_walk *walk, bool loads) {
    return loads || !walk->world->root->predictions.chunks.top;
}

static ashlar_status visit_block(const streamed_walk *walk, const ashlari_resident_block *block,
                                 uint64_t chunks) {
    const bool loads = chunks & block->arrived;
    ashlari_kinds kinds = walk->all;
    if (loads) {
        const ashlar_box bounds = ashlari_block_bounds(block->entry.chunk, chunks);
        const ashlar_box readers = ashlari_box_grow(&bounds, walk->calm.reach);
        kinds &= ~ashlari_calm_kinds(&walk->calm, &readers);
    }
    while (kinds && chunks) {
        const ashlar_box box = ashlari_block_take_box(block->entry.chunk, &chunks);
        /* What is not wanted has no result, and is marked when it becomes wanted. */
        const ashlar_box readers = ashlari_box_grow(&box, walk->calm.all_reach);
        const ashlari_kinds wanted = kinds & ashlari_kinds_wanted_among(walk->world, &readers);
        /* The marks of an unload do not spread along dependencies, so every kind makes its own. */
        *walk->kinds = loads ? wanted : kinds;
        if (wanted & walk->world->derive.under_sky && is_plain_paging(walk, loads)) {
            ASHLARI_TRY(walk->on_box(walk->user, &box, loads));
            *walk->kinds &= ~walk->world->derive.under_sky;
        }
        if (wanted & *walk->kinds) ASHLARI_TRY(visit_box(walk, &box));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_visit_streamed(const ashlar_world *world, const ashlar_snapshot *after,
                                     ashlari_kinds *kinds, ashlari_diff_visitor *visitor,
                                     ashlari_paging_visitor *on_box, void *user) {
    const ashlari_streamed *list = &world->stream->streamed;
    const streamed_walk walk = {
        world, ashlari_calm_make(&world->derive, after), *kinds, kinds, visitor, on_box, user};
    for (uint32_t i = 0; i < list->count; i++)
        ASHLARI_TRY(visit_block(&walk, list->items[i].block, list->items[i].chunks));
    *kinds = walk.all;
    return ASHLAR_OK;
}
