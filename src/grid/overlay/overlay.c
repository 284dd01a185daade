/* Checking a caller's overlay, and keeping the two indexes of overlays in step. */
#include "grid/overlay/overlay.h"

#include "base/error.h"
#include "base/exact.h"
#include "base/sized.h"
#include "grid/overlay/list.h"
#include "grid/tree/tolerances.h"

#include <math.h>

static const char *place_object(ashlari_overlay *overlay, double cell_size) {
    const ashlar_overlay *given = &overlay->given;
    if (given->material == ASHLAR_AIR) return "an object's material is air";
    if (given->door_keys != 0) return "an object has door keys";
    for (int axis = 0; axis < 3; axis++) {
        if (given->cells.min[axis] != 0 || given->cells.max[axis] != 0)
            return "an object sets cells";
        if (ashlari_magnitude(given->min[axis]) >
                ashlari_magnitude(ASHLARI_MAX_OBJECT_COORDINATE) ||
            ashlari_magnitude(given->max[axis]) > ashlari_magnitude(ASHLARI_MAX_OBJECT_COORDINATE))
            return "its box is not finite, or out of range";
        const double min = given->min[axis] / cell_size;
        const double max = given->max[axis] / cell_size;
        if (min >= max) return "its min is not below its max";
        if (min < -ASHLAR_CELL_LIMIT || max > ASHLAR_CELL_LIMIT) return "its box is out of range";
        overlay->min[axis] = (int64_t)floor(min * ASHLARI_OBJECT_STEPS);
        overlay->max[axis] = (int64_t)ceil(max * ASHLARI_OBJECT_STEPS);
        overlay->cells.min[axis] = (int32_t)(overlay->min[axis] >> ASHLARI_OBJECT_SHIFT);
        overlay->cells.max[axis] = (int32_t)((overlay->max[axis] - 1) >> ASHLARI_OBJECT_SHIFT);
    }
    return NULL;
}

static const char *place_cells(ashlari_overlay *overlay) {
    const ashlar_overlay *given = &overlay->given;
    for (int axis = 0; axis < 3; axis++) {
        if (ashlari_magnitude(given->min[axis]) | ashlari_magnitude(given->max[axis]))
            return "an overlay of cells sets min or max";
    }
    overlay->cells = given->cells;
    return ashlari_is_cell_box(&given->cells) ? NULL : "its cells are out of range, or min > max";
}

static const char *read_overlay(const ashlar_overlay *given, double cell_size,
                                ashlari_overlay *overlay) {
    if (!given || !ASHLARI_READ_SIZED(ashlar_overlay, &overlay->given, given))
        return "it is NULL, or its struct_size is wrong";
    overlay->given.struct_size = sizeof overlay->given;
    if (given->flags & ~(uint32_t)ASHLAR_OVERLAY_OFF) return "it sets an unknown flag";
    if (given->material == ASHLAR_UNKNOWN) return "its material is ASHLAR_UNKNOWN";
    if (given->kind == ASHLAR_OVERLAY_OBJECT) return place_object(overlay, cell_size);
    if (given->kind == ASHLAR_OVERLAY_CELLS) return place_cells(overlay);
    return "its kind is not an ASHLAR_OVERLAY value";
}

ashlar_status ashlari_overlay_create(ashlari_heap *heap, const ashlar_overlay *given,
                                     double cell_size, ashlar_overlay_id id,
                                     ashlari_overlay **out_overlay, ashlar_error *error) {
    ashlari_overlay read = {.branch.solid = UINT64_MAX, .id = id};
    const char *fault = read_overlay(given, cell_size, &read);
    if (fault) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "invalid overlay: %s", fault);
    for (int axis = 0; axis < 3; axis++) {
        if (read.cells.max[axis] - read.cells.min[axis] >= ASHLAR_MAX_OVERLAY_SIZE) {
            return ashlari_fail(error, ASHLAR_ERROR_LIMIT,
                                "an overlay reaches into %d cells at most along each axis",
                                ASHLAR_MAX_OVERLAY_SIZE);
        }
    }
    ashlari_overlay *overlay = ashlari_object_create(heap, sizeof *overlay, NULL);
    if (!overlay) return ashlari_report(error, ASHLAR_ERROR_MEMORY);
    read.branch.object = overlay->branch.object;
    *overlay = read;
    *out_overlay = overlay;
    return ASHLAR_OK;
}

/* Reads the id as a Morton code in base 4, so that consecutive ids share a node. */
void ashlari_overlay_key(ashlar_overlay_id id, int32_t out_key[3]) {
    out_key[0] = out_key[1] = out_key[2] = 0;
    for (int digit = 0; id; digit++, id >>= 2)
        out_key[digit % 3] |= (int32_t)(id & 3) << digit / 3 * 2;
}

const ashlari_overlay *ashlari_overlays_find(const ashlari_overlays *overlays,
                                             ashlar_overlay_id id) {
    int32_t key[3];
    ashlari_overlay_key(id, key);
    return ashlari_branch_of(ashlari_tree_get(&overlays->by_id, key));
}

/* Replaces the list of `chunk` by one in which `id` is `overlay`, or is left out if that is
 * NULL. */
static ashlar_status put_in_list(ashlari_tree *lists, ashlari_heap *heap, const int32_t chunk[3],
                                 ashlar_overlay_id id, const ashlari_overlay *overlay,
                                 uint64_t version) {
    const ashlari_overlay_list *old = ashlari_branch_of(ashlari_tree_get(lists, chunk));
    const ashlari_overlay_list *list;
    ASHLARI_TRY(ashlari_overlay_list_put(old, heap, chunk, id, overlay, version, &list));
    const ashlar_status status = ashlari_tree_set(lists, heap, chunk, ashlari_slot_of(list));
    ashlari_release(list);
    return status;
}

ashlar_status ashlari_overlays_put(ashlari_overlays *overlays, ashlari_heap *heap,
                                   ashlar_overlay_id id, const ashlari_overlay *overlay,
                                   uint64_t version) {
    ASHLARI_ASSERT(!overlay || overlay->id == id);
    const ashlari_overlay *old = ashlari_overlays_find(overlays, id);
    const ashlar_box left = old ? ashlari_chunks_of(&old->cells) : ashlari_box_none();
    const ashlar_box entered = overlay ? ashlari_chunks_of(&overlay->cells) : ashlari_box_none();
    ASHLARI_EACH_IN_BOX (chunk, &entered)
        ASHLARI_TRY(put_in_list(&overlays->by_chunk, heap, chunk, id, overlay, version));
    ASHLARI_EACH_IN_BOX (chunk, &left) {
        if (!ashlari_box_contains(&entered, chunk))
            ASHLARI_TRY(put_in_list(&overlays->by_chunk, heap, chunk, id, NULL, version));
    }
    int32_t key[3];
    ashlari_overlay_key(id, key);
    return ashlari_tree_set(&overlays->by_id, heap, key, ashlari_slot_of(overlay));
}
