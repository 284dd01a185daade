/* The encodings of settings, backgrounds and overlays. */
#include "io/codec/state.h"

#include "base/error.h"
#include "world/state/world.h"

#include <stdlib.h>

void ashlari_put_settings(ashlari_writer *out, const ashlari_settings *settings) {
    ashlari_put_bytes(out, &settings->cell_size, sizeof settings->cell_size);
    ashlari_put_varint(out, settings->up);
}

ashlar_status ashlari_take_surface(ashlari_reader *in, ashlar_surface *out_surface) {
    *out_surface = (ashlar_surface)ashlari_take_varint(in, ASHLAR_SURFACE_DUAL_CONTOURING);
    return ashlari_reader_is_done(in) && *out_surface != ASHLAR_SURFACE_DEFAULT
               ? ASHLAR_OK
               : ASHLAR_ERROR_CORRUPT;
}

static uint32_t take_word(ashlari_reader *in) {
    return (uint32_t)ashlari_take_varint(in, UINT32_MAX);
}

void ashlari_put_overlay(ashlari_writer *out, const ashlar_overlay *overlay) {
    ASHLARI_ASSERT(overlay->kind <= ASHLAR_OVERLAY_OBJECT);
    ashlari_put_varint(out, overlay->kind);
    ashlari_put_varint(out, overlay->flags);
    ashlari_put_varint(out, overlay->material);
    ashlari_put_varint(out, overlay->door_keys);
    ashlari_put_varint(out, overlay->user);
    if (overlay->kind == ASHLAR_OVERLAY_CELLS) {
        ashlari_put_box(out, &overlay->cells);
    } else {
        ashlari_put_bytes(out, overlay->min, sizeof overlay->min);
        ashlari_put_bytes(out, overlay->max, sizeof overlay->max);
    }
}

void ashlari_take_overlay(ashlari_reader *in, ashlar_overlay *out_overlay) {
    *out_overlay = (ashlar_overlay){.struct_size = sizeof *out_overlay};
    out_overlay->kind = (uint32_t)ashlari_take_varint(in, ASHLAR_OVERLAY_OBJECT);
    out_overlay->flags = take_word(in);
    out_overlay->material = (uint16_t)ashlari_take_varint(in, ASHLAR_LAST_MATERIAL);
    out_overlay->door_keys = (uint16_t)ashlari_take_varint(in, UINT16_MAX);
    out_overlay->user = ashlari_take_varint(in, UINT64_MAX);
    if (out_overlay->kind == ASHLAR_OVERLAY_CELLS) {
        out_overlay->cells = ashlari_take_box(in, ASHLAR_CELL_LIMIT);
    } else {
        ashlari_take_bytes(in, out_overlay->min, sizeof out_overlay->min);
        ashlari_take_bytes(in, out_overlay->max, sizeof out_overlay->max);
    }
}

void ashlari_put_backgrounds(ashlari_writer *out, const ashlari_backgrounds *backgrounds) {
    ASHLARI_ASSERT(backgrounds->count <= ASHLAR_MAX_BACKGROUNDS);
    ashlari_put_varint(out, backgrounds->count);
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        ashlari_put_box(out, &backgrounds->items[i].chunks);
        ashlari_put_varint(out, backgrounds->items[i].material);
    }
}

void ashlari_take_backgrounds(ashlari_reader *in, ashlari_backgrounds *out_backgrounds) {
    const ashlar_box all = ashlari_all_chunks();
    *out_backgrounds =
        (ashlari_backgrounds){.count = (uint32_t)ashlari_take_varint(in, ASHLAR_MAX_BACKGROUNDS)};
    for (uint32_t i = 0; i < out_backgrounds->count; i++) {
        ashlari_background *item = &out_backgrounds->items[i];
        item->chunks = ashlari_take_box(in, ASHLAR_CHUNK_LIMIT);
        item->material = (uint32_t)ashlari_take_varint(in, ASHLAR_LAST_MATERIAL);
        out_backgrounds->open_air =
            item->material == ASHLAR_AIR && ashlari_box_covers(&item->chunks, &all);
    }
}

static ashlar_status list_overlay(void *list, const ashlar_box *place, ashlari_slot slot) {
    (void)place;
    const ashlari_overlay *overlay = ashlari_branch_of(slot);
    return overlay ? ashlari_array_push(list, &overlay) : ASHLAR_OK;
}

static int compare_ids(const void *a, const void *b) {
    const ashlar_overlay_id first = (*(const ashlari_overlay *const *)a)->id;
    const ashlar_overlay_id second = (*(const ashlari_overlay *const *)b)->id;
    return (first > second) - (first < second);
}

ashlar_status ashlari_overlays_list(const ashlari_overlays *overlays, ashlari_array *out_list) {
    ASHLARI_ASSERT(out_list->count == 0 && out_list->item_size == sizeof(const ashlari_overlay *));
    const ashlar_box all = ashlari_all_chunks();
    ASHLARI_TRY(ashlari_tree_visit(&overlays->by_id, &all, list_overlay, out_list));
    if (out_list->count) qsort(out_list->items, out_list->count, out_list->item_size, compare_ids);
    return ASHLAR_OK;
}

void ashlari_edit_reserve_overlay_ids(ashlar_edit *edit, ashlar_overlay_id last) {
    ASHLARI_ASSERT(last <= ASHLARI_MAX_OVERLAY_ID);
    /* The world's counter need not skip ids in a range above its own, since it never gets there. */
    const uint64_t range = last >> ASHLARI_ID_RANGE_SHIFT;
    const bool in_reach = range <= 1 || range <= edit->root->overlays.own_range;
    if (in_reach && edit->world->last_overlay < last) edit->world->last_overlay = last;
    if (edit->root->overlays.last_id < last) edit->root->overlays.last_id = last;
}

ashlar_status ashlari_edit_put_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                       const ashlar_overlay *overlay) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (id == 0 || id > ASHLARI_MAX_OVERLAY_ID)
        return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "an overlay's id is out of range");
    ashlari_heap *heap = ashlari_edit_heap(edit);
    ashlari_overlay *made = NULL;
    ASHLARI_TRY(ashlari_overlay_create(heap, overlay, edit->root->settings.cell_size, id, &made,
                                       &edit->state->error));
    const ashlar_status status = ashlari_overlays_put(&edit->root->overlays, heap, id, made,
                                                      ashlari_world_next_version(edit->world));
    ashlari_release(made);
    ashlari_edit_reserve_overlay_ids(edit, id);
    return ashlari_edit_fail_on(edit, status);
}

ashlar_status ashlari_edit_put_backgrounds(ashlar_edit *edit,
                                           const ashlari_backgrounds *backgrounds) {
    ASHLARI_TRY(ashlar_edit_clear_backgrounds(edit));
    for (uint32_t i = 0; i < backgrounds->count; i++) {
        const ashlari_background *item = &backgrounds->items[i];
        ASHLARI_TRY(
            ashlar_edit_add_background(edit, &item->chunks, (ashlar_material_id)item->material));
    }
    return ASHLAR_OK;
}
