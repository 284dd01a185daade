/* A reference for path checks. It samples a path densely, and asks rebuilt tiles whether each
 * sample is a place for the agent. What tiles do not tell (liquids, ladders, the room for a stride,
 * and which doors are shut) it reads from its own copy of the world. Lengths are in cells, with Y
 * up. */
#ifndef TESTS_NAV_REFEREE_H
#define TESTS_NAV_REFEREE_H

#include "nav/trip.h"

enum { ROOM_WIDTH = 14, ROOM_HEIGHT = 10, ROOM_DOORS = 8, ROOM_KEY = 1 };

typedef struct room_door {
    ashlar_overlay_id id;
    ashlar_box cells;
    ashlar_material_id material;
    uint16_t keys;
    bool shut;
} room_door;

/* A room in rock. A profile with keys has ROOM_KEY alone. */
typedef struct room {
    land scene;
    ashlar_profile profile; /* In cells. */
    ashlar_material_id cells[ROOM_WIDTH][ROOM_HEIGHT][ROOM_WIDTH];
    size_t door_count;
    room_door doors[ROOM_DOORS];
} room;

/* The first rule that the path breaks, or NULL. The world must have been updated. */
const char *referee_find_fault(const room *place, const ashlar_path *path);

#endif
