#include "grid/overlay/patch.h"

static void drop_patch(void *object) {
    const ashlari_patch *patch = ashlari_view_patch(ashlari_slot_of(object));
    ashlari_slot_release(patch->source);
    ashlari_release(patch->list);
}

static void mark_overlay(const ashlari_patch *patch, const ashlari_overlay *overlay, bool value,
                         ashlari_mask *mask) {
    const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, patch->chunk);
    ashlari_mask_fill(mask, &local, value);
}

/* Cells that an overlay removes stay occupied, since a query may ignore that overlay. */
static void find_occupancy(ashlar_chunk *leaf, const ashlari_patch *patch) {
    leaf->branch.solid = ashlari_mask_to_bricks(&patch->covered, leaf->payload);
    if (!ashlari_slot_has_solid(patch->source)) return;
    const ashlar_chunk *source = ashlari_view_chunk(patch->source);
    leaf->branch.solid |= source ? source->branch.solid : UINT64_MAX;
    for (int brick = 0; brick < 64; brick++)
        leaf->payload[brick] |= source ? source->payload[brick] : UINT64_MAX;
}

ashlar_chunk *ashlari_patch_create(ashlari_heap *heap, const int32_t chunk[3], ashlari_view source,
                                   const ashlari_overlay_list *list) {
    const size_t size = sizeof(ashlar_chunk) + 64 * sizeof(uint64_t) + sizeof(ashlari_patch);
    ashlar_chunk *leaf = ashlari_object_create(heap, size, drop_patch);
    if (!leaf) return NULL;
    leaf->version = ashlari_view_version(source);
    leaf->bits = leaf->palette_size = leaf->planes_at = 0;
    leaf->material = ASHLARI_PATCHED;
    /* The source keeps them alive. */
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++)
        leaf->extras[i] = ashlari_view_extra(source, i);

    ashlari_patch *patch = (void *)(leaf->payload + 64);
    *patch = (ashlari_patch){source, list, {chunk[0], chunk[1], chunk[2]}, {{0}}};
    ashlari_slot_retain(source);
    ashlari_retain(list);
    for (size_t i = 0; i < list->count; i++) {
        if (!(list->items[i]->given.flags & ASHLAR_OVERLAY_OFF))
            mark_overlay(patch, list->items[i], true, &patch->covered);
    }
    find_occupancy(leaf, patch);
    return leaf;
}

ashlar_material_id ashlari_patched_material(const ashlar_chunk *leaf, uint32_t cell_index) {
    const ashlari_patch *patch = (const void *)(leaf->payload + 64);
    int32_t cell[3];
    ashlari_patch_get_cell(patch, cell_index, cell);
    for (size_t i = ashlari_mask_get(&patch->covered, cell_index) ? patch->list->count : 0;
         i-- > 0;) {
        const ashlari_overlay *overlay = patch->list->items[i];
        if (ashlari_overlay_is_on(overlay, ASHLAR_OVERLAY_CELLS) &&
            ashlari_box_contains(&overlay->cells, cell))
            return overlay->given.material;
    }
    return ashlari_view_material(patch->source, cell_index);
}

bool ashlari_patch_any(const ashlari_patch *patch, ashlari_material_test *test, const void *user) {
    for (size_t i = 0; i < patch->list->count; i++) {
        const ashlar_overlay *given = &patch->list->items[i]->given;
        if (!(given->flags & ASHLAR_OVERLAY_OFF) && test(user, given->material)) return true;
    }
    return ashlari_view_any(patch->source, test, user);
}

void ashlari_patch_select(const ashlari_patch *patch, ashlari_material_test *test, const void *user,
                          ashlari_mask *out_mask) {
    ashlari_view_select(patch->source, test, user, out_mask);
    for (size_t i = 0; i < patch->list->count; i++) {
        const ashlari_overlay *overlay = patch->list->items[i];
        if (ashlari_overlay_is_on(overlay, ASHLAR_OVERLAY_CELLS))
            mark_overlay(patch, overlay, test(user, overlay->given.material), out_mask);
    }
}

void ashlari_patch_decode(const ashlari_patch *patch, ashlar_material_id *out_cells) {
    ashlari_view_decode(patch->source, out_cells);
    for (size_t i = 0; i < patch->list->count; i++) {
        const ashlari_overlay *overlay = patch->list->items[i];
        if (!ashlari_overlay_is_on(overlay, ASHLAR_OVERLAY_CELLS)) continue;
        const ashlar_box local = ashlari_box_in_chunk(&overlay->cells, patch->chunk);
        ASHLARI_EACH_IN_BOX (cell, &local)
            out_cells[ashlari_cell_index(cell)] = overlay->given.material;
    }
}

static bool changes_cells(const ashlari_patch *patch) {
    bool any = false;
    for (size_t i = 0; patch && i < patch->list->count; i++)
        any |= ashlari_overlay_is_on(patch->list->items[i], ASHLAR_OVERLAY_CELLS);
    return any;
}

ashlari_view ashlari_view_cells(ashlari_view view) {
    return changes_cells(ashlari_view_patch(view)) ? view : ashlari_view_source(view);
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

/* Marks the overlays of `patch` that `other` lacks. Either may be NULL. */
static bool mark_extra_overlays(const ashlari_patch *patch, const ashlari_patch *other,
                                ashlari_mask *mask) {
    bool any = false;
    const size_t other_count = other ? other->list->count : 0;
    for (size_t i = 0, k = 0; patch && i < patch->list->count; i++) {
        const ashlari_overlay *overlay = patch->list->items[i];
        while (k < other_count && other->list->items[k]->id < overlay->id) k++;
        if (k < other_count && other->list->items[k] == overlay) continue;
        mark_overlay(patch, overlay, true, mask);
        any = true;
    }
    return any;
}

/* An agent with a key plans with the cells that a door hides, so a change to those counts. */
static bool mark_changes_under_doors(ashlari_view a, ashlari_view b, ashlari_mask *mask) {
    const ashlari_patch *patch = ashlari_view_patch(b);
    if (!patch || ashlari_view_source(a) == patch->source) return false;
    ashlari_mask doors = {0};
    bool has_doors = false;
    for (size_t i = 0; i < patch->list->count; i++) {
        if (!patch->list->items[i]->given.door_keys) continue;
        mark_overlay(patch, patch->list->items[i], true, &doors);
        has_doors = true;
    }
    ashlari_mask changed;
    if (!has_doors || !ashlari_views_compare_cells(ashlari_view_source(a), patch->source, &changed))
        return false;
    bool any = false;
    for (size_t row = 0; row < 256; row++) {
        mask->rows[row] |= changed.rows[row] & doors.rows[row];
        any |= (changed.rows[row] & doors.rows[row]) != 0;
    }
    return any;
}

bool ashlari_views_compare_overlays(ashlari_view a, ashlari_view b, ashlari_mask *out_changed) {
    if (!ashlari_view_patch(a) && !ashlari_view_patch(b)) return false;
    memset(out_changed, 0, sizeof *out_changed);
    bool any = mark_changes_under_doors(a, b, out_changed);
    if (ashlari_view_overlays(a) == ashlari_view_overlays(b)) return any;
    any |= mark_extra_overlays(ashlari_view_patch(a), ashlari_view_patch(b), out_changed);
    return mark_extra_overlays(ashlari_view_patch(b), ashlari_view_patch(a), out_changed) || any;
}
