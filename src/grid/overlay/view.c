/* Reading a view: the source's cells first, and then the patch's overlays on top of them. */
#include "grid/overlay/view.h"

ashlar_material_id ashlari_view_patched_material(const ashlar_chunk *leaf, uint32_t cell_index) {
    return ashlari_view_material_with_keys(ashlari_slot_of(leaf), 0, cell_index);
}

void ashlari_view_decode(ashlari_view view, ashlar_material_id *out_cells) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    if (ashlari_is_tile(view)) {
        const ashlar_material_id material = ashlari_view_material(view, 0);
        for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) out_cells[i] = material;
    } else if (patch) {
        ashlari_view_decode(patch->source, out_cells);
        ashlari_patch_apply_to_cells(patch, 0, out_cells);
    } else {
        ashlari_chunk_decode(ashlari_view_chunk(view), out_cells);
    }
}

bool ashlari_view_any(ashlari_view view, ashlari_material_test *test, const void *user) {
    if (ashlari_view_is_uniform(view)) return test(user, ashlari_view_material(view, 0));
    const ashlari_patch *patch = ashlari_view_patch(view);
    if (!patch) return ashlari_chunk_any(ashlari_view_chunk(view), test, user);
    return ashlari_overlay_list_any(patch->list, test, user) ||
           ashlari_view_any(patch->source, test, user);
}

void ashlari_view_select_with_keys(ashlari_view view, uint32_t keys, ashlari_material_test *test,
                                   const void *user, ashlari_mask *out_mask) {
    const ashlari_patch *patch = ashlari_view_patch(view);
    if (ashlari_view_is_uniform(view)) {
        memset(out_mask, test(user, ashlari_view_material(view, 0)) ? 0xFF : 0, sizeof *out_mask);
    } else if (patch) {
        ashlari_view_select(patch->source, test, user, out_mask);
        ashlari_patch_apply_to_selection(patch, keys, test, user, out_mask);
    } else {
        ashlari_chunk_select(ashlari_view_chunk(view), test, user, out_mask);
    }
}

void ashlari_view_select(ashlari_view view, ashlari_material_test *test, const void *user,
                         ashlari_mask *out_mask) {
    ashlari_view_select_with_keys(view, 0, test, user, out_mask);
}

ashlari_view ashlari_view_cells(ashlari_view view) {
    return ashlari_view_cells_with_keys(view, 0);
}

ashlari_view ashlari_view_flatten(ashlari_heap *heap, ashlari_view view) {
    view = ashlari_view_cells(view);
    if (!ashlari_view_patch(view)) {
        ashlari_slot_retain(view);
        return view;
    }
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlari_view_decode(view, cells);
    ashlar_chunk *flat = ashlari_chunk_encode(heap, cells);
    if (!flat) return ASHLARI_ABSENT;
    flat->version = ashlari_view_version(view);
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        flat->extras[i] = ashlari_view_extra(view, i);
        ashlari_retain(flat->extras[i]);
    }
    return ashlari_slot_of(flat);
}

ashlar_status ashlari_view_take_chunk(ashlari_view view, ashlari_heap *heap,
                                      ashlar_chunk **out_chunk) {
    ASHLARI_ASSERT(ashlari_is_content(view) && !ashlari_view_patch(view));
    if (ashlari_is_tile(view)) {
        *out_chunk = ashlari_chunk_uniform(heap, ashlari_view_material(view, 0));
    } else {
        *out_chunk = ashlari_branch_of(view);
        ashlari_retain(*out_chunk);
    }
    return *out_chunk ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}
