/* Doors. Each is an overlay, which holds its state and is saved with the world. The generator only
 * marks its place, in the game bytes of its chunk. */
#ifndef SANDBOX_GAME_DOORS_H
#define SANDBOX_GAME_DOORS_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

enum { DOOR_KEY = 1 };

/* A door's position, stored in its chunk's game bytes. A chunk has at most one door. */
typedef struct door_record {
    uint8_t cell[3]; /* The lower of the door's two cells, relative to the chunk. */
} door_record;

/* Adds the doors of the chunks that were loaded between two snapshots, and removes the closed doors
 * of those that were unloaded. So far from the player, only doors that were left open take memory.
 * `before` may be NULL. */
bool doors_sync(ashlar_world *world, const ashlar_snapshot *before, const ashlar_snapshot *now,
                ashlar_error *error);

/* The door within `reach` cells of a point, or 0. */
ashlar_overlay_id doors_find(const ashlar_snapshot *now, const double point[3], int32_t reach);

bool door_is_open(const ashlar_snapshot *now, ashlar_overlay_id id);

/* The door must exist in `now`. */
void door_set_open(ashlar_edit *edit, const ashlar_snapshot *now, ashlar_overlay_id id, bool open);

#endif
