/* Doors. Each is an overlay while its chunk is loaded, and a record in that chunk's game bytes, so
 * that it is streamed and saved with the cells. */
#ifndef SANDBOX_GAME_DOORS_H
#define SANDBOX_GAME_DOORS_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

enum { DOOR_KEY = 1 };

/* A chunk has one at most. */
typedef struct door_record {
    uint8_t cell[3]; /* The lower of its two, within the chunk. */
    uint8_t open;
} door_record;

/* Hangs the doors of the chunks that were loaded between two snapshots, and takes down those of
 * the chunks that went. `before` may be NULL. */
bool doors_follow(ashlar_world *world, const ashlar_snapshot *before, const ashlar_snapshot *now,
                  ashlar_error *error);

/* The door within `reach` cells of a point, or 0. */
ashlar_overlay_id doors_find(const ashlar_snapshot *now, const double point[3], int32_t reach);

bool door_is_open(const ashlar_snapshot *now, ashlar_overlay_id id);

/* `now` holds the door. */
void door_set_open(ashlar_edit *edit, const ashlar_snapshot *now, ashlar_overlay_id id, bool open);

#endif
