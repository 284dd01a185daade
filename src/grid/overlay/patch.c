/* Creating a patch, and applying its overlays to what was read from its source. */
#include "grid/overlay/patch.h"

/* NULL for a tile. */
static const ashlar_chunk *chunk_in(ashlari_slot source) {
    return ashlari_is_tile(source) ? NULL : ashlari_branch_of(source);
}

static void drop_patch(void *object) {
    const ashlari_patch *patch = ashlari_leaf_patch(object);
    ashlari_slot_release(patch->source);
    ashlari_release(patch->list);
}

void ashlari_patch_mark(const ashlari_patch *patch, const ashlari_overlay *overlay, bool value,
                        ashlari_mask *mask) {
    const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, patch->chunk);
    ashlari_mask_fill(mask, &local, value);
}

/* Cells that an overlay removes stay occupied, since a query may ignore that overlay. */
static void find_occupancy(ashlar_chunk *leaf, const ashlari_patch *patch) {
    leaf->branch.solid = ashlari_mask_to_bricks(&patch->list->covered, leaf->payload);
    if (!ashlari_slot_has_solid(patch->source)) return;
    const ashlar_chunk *source = chunk_in(patch->source);
    leaf->branch.solid |= source ? source->branch.solid : UINT64_MAX;
    for (int brick = 0; brick < 64; brick++)
        leaf->payload[brick] |= source ? source->payload[brick] : UINT64_MAX;
}

ashlar_chunk *ashlari_patch_create(ashlari_heap *heap, const int32_t chunk[3], ashlari_slot source,
                                   const ashlari_overlay_list *list) {
    ASHLARI_ASSERT(ashlari_is_content(source) && list->count > 0);
    const ashlar_chunk *content = chunk_in(source);
    ASHLARI_ASSERT(!content || !ashlari_chunk_is_patched(content));
    const size_t size = sizeof(ashlar_chunk) + 64 * sizeof(uint64_t) + sizeof(ashlari_patch);
    ashlar_chunk *leaf = ashlari_object_create(heap, size, drop_patch);
    if (!leaf) return NULL;
    leaf->version = content ? content->version : ashlari_tile_version(source);
    leaf->bits = leaf->palette_size = leaf->planes_at = 0;
    leaf->material = ASHLARI_PATCHED;
    /* The extras are borrowed: the source keeps them alive. */
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++)
        leaf->extras[i] = content ? content->extras[i] : NULL;

    ashlari_patch *patch = (void *)(leaf->payload + 64);
    *patch = (ashlari_patch){source, list, {chunk[0], chunk[1], chunk[2]}};
    ashlari_slot_retain(source);
    ashlari_retain(list);
    find_occupancy(leaf, patch);
    return leaf;
}

ashlar_material_id ashlari_patch_apply_to_cell(const ashlari_patch *patch, uint32_t keys,
                                               uint32_t cell_index, ashlar_material_id material) {
    const ashlar_box local = ashlari_local_cell(cell_index);
    ASHLARI_EACH_OVERLAY (overlay, patch->list, ashlari_sorts_replacing_cells(keys), &local) {
        if (ashlari_overlay_replaces_cells(overlay, keys)) material = overlay->given.material;
    }
    return material;
}

void ashlari_patch_apply_to_selection(const ashlari_patch *patch, uint32_t keys,
                                      ashlari_material_test *test, const void *user,
                                      ashlari_mask *mask) {
    ASHLARI_EACH_OVERLAY (overlay, patch->list, ashlari_sorts_replacing_cells(keys), NULL) {
        if (ashlari_overlay_replaces_cells(overlay, keys))
            ashlari_patch_mark(patch, overlay, test(user, overlay->given.material), mask);
    }
}

void ashlari_patch_apply_to_cells(const ashlari_patch *patch, uint32_t keys,
                                  ashlar_material_id *cells) {
    ASHLARI_EACH_OVERLAY (overlay, patch->list, ashlari_sorts_replacing_cells(keys), NULL) {
        if (!ashlari_overlay_replaces_cells(overlay, keys)) continue;
        const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, patch->chunk);
        ASHLARI_EACH_IN_BOX (cell, &local)
            cells[ashlari_cell_index(cell)] = overlay->given.material;
    }
}
