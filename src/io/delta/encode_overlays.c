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
static ashlar_status list_candidates(const ashlari_delta_encoder *encoder, ashlari_array *ids) {
    const ashlari_overlays *sides[2] = {&encoder->roots[0]->overlays, &encoder->roots[1]->overlays};
    const bool windows_meet = ashlari_boxes_overlap(&encoder->windows[0], &encoder->windows[1]);
    if (windows_meet)
        ASHLARI_TRY(ashlari_tree_diff(&sides[0]->by_id, &sides[1]->by_id, add_changed, ids));
    for (int side = 0; side < 2; side++) {
        ASHLARI_TRY(ashlari_delta_visit_window_difference(encoder, side, &sides[side]->by_chunk,
                                                          add_listed, ids));
    }
    if (ids->count > 0) qsort(ids->items, ids->count, ids->item_size, compare_ids);
    return ASHLAR_OK;
}

/* NULL if the receiver has no such overlay on that side. */
static const ashlar_overlay *find_in_window(const ashlari_delta_encoder *encoder, int side,
                                            ashlar_overlay_id id) {
    const ashlari_overlay *overlay = ashlari_overlays_find(&encoder->roots[side]->overlays, id);
    if (!overlay) return NULL;
    const ashlar_box chunks = ashlari_chunks_of(&overlay->cells);
    return ashlari_boxes_overlap(&chunks, &encoder->windows[side]) ? &overlay->given : NULL;
}

static void put_changes(ashlari_delta_encoder *encoder, const ashlar_overlay_id *ids,
                        size_t count) {
    ashlari_writer *out = &encoder->content;
    ashlar_overlay_id previous = 0;
    for (size_t i = 0; i < count; i++) {
        ASHLARI_ASSERT(ids[i] >= previous);
        const ashlar_overlay *before = find_in_window(encoder, 0, ids[i]);
        const ashlar_overlay *after = find_in_window(encoder, 1, ids[i]);
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): equal bits are meant. */
        const bool same = before && after ? !memcmp(before, after, sizeof *after) : before == after;
        if (same || ids[i] == previous) continue;
        if (ids[i] > ASHLARI_MAX_OVERLAY_ID) ashlari_writer_fail(out, ASHLAR_ERROR_LIMIT);
        ashlari_put_varint(out, ids[i] - previous);
        ashlari_put_byte(out,
                         (before ? ASHLARI_OVERLAY_WAS : 0U) | (after ? ASHLARI_OVERLAY_IS : 0U));
        if (before) {
            const uint64_t base = ashlari_delta_hash_overlay(&encoder->scratch, before);
            ashlari_put_bytes(out, &base, sizeof base);
        }
        if (after) ashlari_put_overlay(out, after);
        previous = ids[i];
    }
}

ashlar_status ashlari_delta_put_overlays(ashlari_delta_encoder *encoder) {
    ashlari_array ids = ashlari_array_make(encoder->content.bytes.heap, sizeof(ashlar_overlay_id));
    const ashlar_status status = list_candidates(encoder, &ids);
    if (status == ASHLAR_OK) put_changes(encoder, ids.items, ids.count);
    ashlari_array_clear(&ids);
    return status;
}
