/* Finding and encoding the overlays that a delta changes. */
#include "io/delta/encode_overlays.h"

#include "base/error.h"

#include <stdlib.h>

static ashlar_status add_changed(void *ids, const ashlar_box *place, ashlari_slot before,
                                 ashlari_slot after) {
    (void)place;
    const ashlari_overlay *overlay = ashlari_branch_of(after != ASHLARI_ABSENT ? after : before);
    return ashlari_array_push(ids, &overlay->id);
}

static ashlar_status add_listed(void *ids, const ashlar_box *chunk, ashlari_slot slot) {
    (void)chunk;
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ALL_OVERLAYS, NULL)
        ASHLARI_TRY(ashlari_array_push(ids, &overlay->id));
    return ASHLAR_OK;
}

static int compare_ids(const void *a, const void *b) {
    const ashlar_overlay_id first = *(const ashlar_overlay_id *)a;
    const ashlar_overlay_id second = *(const ashlar_overlay_id *)b;
    return (first > second) - (first < second);
}

/* Lists the overlays that changed, or may have entered or left the window. The ids are sorted,
 * and may repeat. */
static ashlar_status list_candidates(const ashlari_delta_sides *sides, ashlari_array *ids) {
    if (ashlari_boxes_overlap(&sides->windows[0], &sides->windows[1])) {
        ASHLARI_TRY(ashlari_tree_diff(&sides->overlays[0]->by_id, &sides->overlays[1]->by_id,
                                      add_changed, ids));
    }
    for (int side = 0; side < 2; side++) {
        ASHLARI_TRY(ashlari_delta_visit_window_difference(
            sides, side, &sides->overlays[side]->by_chunk, add_listed, ids));
    }
    if (ids->count > 0) qsort(ids->items, ids->count, ids->item_size, compare_ids);
    return ASHLAR_OK;
}

/* NULL if the receiver has no such overlay on that side. */
static const ashlar_overlay *find_given(const ashlari_delta_sides *sides, int side,
                                        ashlar_overlay_id id) {
    const ashlari_overlay *overlay =
        ashlari_find_in_window(sides->overlays[side], id, &sides->windows[side]);
    return overlay ? &overlay->given : NULL;
}

void ashlari_put_overlay_change(ashlari_writer *out, ashlari_writer *scratch, uint64_t step,
                                const ashlar_overlay *before, const ashlar_overlay *after) {
    ashlari_put_varint(out, step);
    ashlari_put_byte(out, (before ? ASHLARI_OVERLAY_WAS : 0U) | (after ? ASHLARI_OVERLAY_IS : 0U));
    if (before) {
        const uint64_t base = ashlari_delta_hash_overlay(scratch, before);
        ashlari_put_bytes(out, &base, sizeof base);
    }
    if (after) ashlari_put_overlay(out, after);
}

static void put_changes(ashlari_delta_encoder *encoder, const ashlari_delta_sides *sides,
                        const ashlar_overlay_id *ids, size_t count) {
    ashlari_writer *out = &encoder->sections[ASHLARI_DELTA_OVERLAYS];
    ashlar_overlay_id previous = 0;
    for (size_t i = 0; i < count; i++) {
        ASHLARI_ASSERT(ids[i] >= previous);
        const ashlar_overlay *before = find_given(sides, 0, ids[i]);
        const ashlar_overlay *after = find_given(sides, 1, ids[i]);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
        const bool same = before && after ? !memcmp(before, after, sizeof *after) : before == after;
        if (same || ids[i] == previous) continue;
        if (ids[i] > ASHLARI_MAX_OVERLAY_ID) ashlari_writer_fail(out, ASHLAR_ERROR_LIMIT);
        ashlari_put_overlay_change(out, &encoder->scratch, ids[i] - previous, before, after);
        previous = ids[i];
    }
}

ashlar_status ashlari_delta_put_overlays(ashlari_delta_encoder *encoder,
                                         const ashlari_delta_sides *sides) {
    ashlari_array ids = ashlari_array_make(encoder->heap, sizeof(ashlar_overlay_id));
    const ashlar_status status = list_candidates(sides, &ids);
    if (status == ASHLAR_OK) put_changes(encoder, sides, ids.items, ids.count);
    ashlari_array_clear(&ids);
    return status;
}
