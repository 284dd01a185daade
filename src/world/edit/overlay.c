/* Edits of overlays. */
#include "base/error.h"
#include "world/edit/edit.h"
#include "world/state/world.h"

static bool are_equal(const ashlar_overlay *a, const ashlar_overlay *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
    return memcmp(a, b, sizeof *a) == 0;
}

static ashlar_status put(ashlar_edit *edit, ashlar_overlay_id id, const ashlari_overlay *overlay) {
    return ashlari_edit_fail_on(
        edit, ashlari_overlays_put(&edit->root->overlays, ashlari_edit_heap(edit), id, overlay,
                                   ashlari_world_next_version(edit->world)));
}

static ashlar_status put_given(ashlar_edit *edit, ashlar_overlay_id id,
                               const ashlar_overlay *given) {
    ashlari_overlay *overlay = NULL;
    ASHLARI_TRY(ashlari_overlay_create(ashlari_edit_heap(edit), given,
                                       edit->root->settings.cell_size, id, &overlay,
                                       &edit->state->error));
    /* Games set their objects on every frame, moved or not, so an unchanged one must cost nothing.
     */
    const ashlari_overlay *old = ashlari_overlays_find(&edit->root->overlays, id);
    const ashlar_status status =
        old && are_equal(&old->given, &overlay->given) ? ASHLAR_OK : put(edit, id, overlay);
    ashlari_release(overlay);
    return status;
}

static ashlar_status check_id(ashlar_edit *edit, const char *call, ashlar_overlay_id id) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (ashlari_overlays_find(&edit->root->overlays, id))
        return ashlari_edit_check_overlay_unpredicted(edit, id);
    return ashlari_edit_reject(edit, call, "there is no overlay with this id");
}

ashlar_status ashlar_edit_add_overlay(ashlar_edit *edit, const ashlar_overlay *overlay,
                                      ashlar_overlay_id *out_id) {
    if (out_id) *out_id = 0;
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!out_id) return ashlari_edit_reject(edit, __func__, "out_id is NULL");
    ashlar_world *world = edit->world;
    ashlari_overlays *overlays = &edit->root->overlays;
    const ashlar_overlay_id range_start = overlays->own_range << ASHLARI_ID_RANGE_SHIFT;
    if (world->last_overlay < range_start) world->last_overlay = range_start;
    const ashlar_overlay_id id = ++world->last_overlay;
    ASHLARI_TRY(put_given(edit, id, overlay));
    if (overlays->last_id < id) overlays->last_id = id;
    *out_id = id;
    return ASHLAR_OK;
}

ashlar_status ashlar_edit_set_overlay(ashlar_edit *edit, ashlar_overlay_id id,
                                      const ashlar_overlay *overlay) {
    ASHLARI_TRY(check_id(edit, __func__, id));
    return put_given(edit, id, overlay);
}

ashlar_status ashlar_edit_remove_overlay(ashlar_edit *edit, ashlar_overlay_id id) {
    ASHLARI_TRY(check_id(edit, __func__, id));
    return put(edit, id, NULL);
}
