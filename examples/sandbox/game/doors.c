#include "sandbox/game/doors.h"

#include "sandbox/game/blocks.h"

#include <math.h>

static void add_door(ashlar_edit *edit, const ashlar_snapshot *now, const int32_t chunk[3]) {
    const void *bytes;
    size_t size;
    ashlar_snapshot_get_game_bytes(now, chunk, &bytes, &size);
    if (size != sizeof(door_record)) return;
    const door_record *record = bytes;
    ashlar_overlay door = {.struct_size = sizeof door,
                           .kind = ASHLAR_OVERLAY_CELLS,
                           .material = DOOR,
                           .door_keys = DOOR_KEY};
    for (int axis = 0; axis < 3; axis++) {
        door.cells.min[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE + record->cell[axis];
        door.cells.max[axis] = door.cells.min[axis] + (axis == 1);
    }
    ashlar_overlay_id id;
    ashlar_edit_add_overlay(edit, &door, &id);
}

static ashlar_overlay_id find_in(const ashlar_snapshot *now, const ashlar_box *cells) {
    ashlar_overlay_id id = 0;
    size_t count;
    ashlar_snapshot_list_overlays(now, cells, &id, 1, &count);
    return id;
}

static ashlar_overlay_id find_in_chunk(const ashlar_snapshot *now, const int32_t chunk[3]) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE;
        cells.max[axis] = cells.min[axis] + ASHLAR_CHUNK_SIZE - 1;
    }
    return find_in(now, &cells);
}

bool doors_sync(ashlar_world *world, const ashlar_snapshot *before, const ashlar_snapshot *now,
                ashlar_error *error) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(before, now, ASHLAR_SUBJECT_CHUNKS, &diff), error))
        return false;
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    ashlar_edit *edit;
    ashlar_edit_begin(world, NULL, &edit);
    /* A chunk with game bytes is never uniform, so it always gets a diff entry of its own. */
    for (const ashlar_change *change = changes; change < changes + count; change++) {
        const ashlar_overlay_id id = find_in_chunk(now, change->chunks.min);
        if (change->kind == ASHLAR_CHANGE_LOADED && !id) add_door(edit, now, change->chunks.min);
        if (change->kind == ASHLAR_CHANGE_UNLOADED && id && !door_is_open(now, id))
            ashlar_edit_remove_overlay(edit, id);
    }
    ashlar_diff_destroy(diff);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
}

ashlar_overlay_id doors_find(const ashlar_snapshot *now, const double point[3], int32_t reach) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = (int32_t)floor(point[axis]) - reach;
        cells.max[axis] = (int32_t)floor(point[axis]) + reach;
    }
    return find_in(now, &cells);
}

bool door_is_open(const ashlar_snapshot *now, ashlar_overlay_id id) {
    ashlar_overlay door = {.struct_size = sizeof door};
    ashlar_snapshot_get_overlay(now, id, &door);
    return door.kind == 0 || door.flags & ASHLAR_OVERLAY_OFF;
}

void door_set_open(ashlar_edit *edit, const ashlar_snapshot *now, ashlar_overlay_id id, bool open) {
    ashlar_overlay door = {.struct_size = sizeof door};
    ashlar_snapshot_get_overlay(now, id, &door);
    door.flags = open ? ASHLAR_OVERLAY_OFF : 0U;
    ashlar_edit_set_overlay(edit, id, &door);
}
