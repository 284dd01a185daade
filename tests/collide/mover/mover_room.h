/* A small sealed room, in which blocks and doors can be dropped on a body. It keeps its own list of
 * what was dropped, and knows nothing of the library's sweeps. Lengths are in cells from the room's
 * corner, along the world's axes. */
#ifndef TESTS_COLLIDE_MOVER_ROOM_H
#define TESTS_COLLIDE_MOVER_ROOM_H

#include "collide/mover/mover_scene.h"

enum { MAX_DROPS = 4 };

typedef struct test_drop {
    double min[3], max[3];
    int32_t cell[3];           /* Of a block. */
    ashlar_overlay_id overlay; /* 0 for a block. */
} test_drop;

typedef struct test_room {
    ashlar_world *world;
    int up;
    int32_t corner;
    double cell_size;
    int32_t size[3];
    int drop_count;
    test_drop drops[MAX_DROPS];
} test_room;

/* Each side is of cubes, thin partial blocks, a door of cells or a thin object, with air behind it.
 * The sides meet only at their edges. */
test_room new_room(test_random *random);

/* Puts a block, a partial block, a door of cells or an object about `center`, unless it is full. */
void room_drop(test_room *room, test_random *random, const double center[3]);
void room_clear(test_room *room);

/* Whether the body at `center` is nowhere more than `depth` beyond the room's sides. */
bool room_holds(const test_room *room, const test_body *body, const double center[3], double depth);
/* Whether it is more than `depth` into anything that was dropped. */
bool room_drops_overlap(const test_room *room, const test_body *body, const double center[3],
                        double depth);

#endif
