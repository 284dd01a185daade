/* The public queries about a snapshot's overlays. */
#include "base/sized.h"
#include "grid/snapshot/root.h"

ashlar_status ashlar_snapshot_get_overlay(const ashlar_snapshot *snapshot, ashlar_overlay_id id,
                                          ashlar_overlay *out_overlay) {
    if (!snapshot || !ASHLARI_CAN_WRITE_SIZED(ashlar_overlay, out_overlay))
        return ASHLAR_ERROR_ARGUMENT;
    const ashlari_overlay *overlay = ashlari_overlays_find(&snapshot->overlays, id);
    const ashlar_overlay none = {0};
    ashlari_write_sized(out_overlay, overlay ? &overlay->given : &none, sizeof none);
    return ASHLAR_OK;
}

typedef struct listing {
    ashlar_box cells;
    ashlar_overlay_id *ids;
    size_t capacity;
    size_t count;
} listing;

/* To list an overlay only once, list it from the lowest of its chunks in the region. */
static ashlar_status list_chunk(void *user, const ashlar_box *chunks, ashlari_slot slot) {
    listing *found = user;
    const ashlari_overlay_list *list = ashlari_branch_of(slot);
    if (!list) return ASHLAR_OK;
    const ashlar_box local = ashlari_box_in_chunk(&found->cells, chunks->min);
    ASHLARI_EACH_OVERLAY (overlay, list, ASHLARI_ALL_OVERLAYS, &local) {
        const ashlar_box within = ashlari_box_intersection(&overlay->cells, &found->cells);
        const ashlar_box reached = ashlari_chunks_of(&within);
        if (!ashlari_box_contains(chunks, reached.min)) continue;
        if (found->count < found->capacity) found->ids[found->count] = overlay->id;
        found->count++;
    }
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_list_overlays(const ashlar_snapshot *snapshot,
                                            const ashlar_box *cells, ashlar_overlay_id *out_ids,
                                            size_t capacity, size_t *out_count) {
    if (out_count) *out_count = 0;
    if (!snapshot || (cells && !ashlari_is_cell_box(cells)) || (!out_ids && capacity > 0) ||
        !out_count)
        return ASHLAR_ERROR_ARGUMENT;
    listing found = {.cells = ashlari_box_cube(-ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1),
                     .capacity = capacity};
    found.ids = out_ids;
    if (cells) found.cells = *cells;
    const ashlar_box chunks = ashlari_chunks_of(&found.cells);
    (void)ashlari_tree_visit(&snapshot->overlays.by_chunk, &chunks, list_chunk, &found);
    *out_count = found.count;
    return found.count <= capacity ? ASHLAR_OK : ASHLAR_ERROR_LIMIT;
}
