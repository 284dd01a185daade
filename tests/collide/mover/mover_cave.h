/* A random cave, both as a world and as a dense array that knows nothing of the library's sweeps.
 * The array is in cells from the cave's corner, with Y up. Positions are those of a body's centre.
 */
#ifndef TESTS_COLLIDE_MOVER_CAVE_H
#define TESTS_COLLIDE_MOVER_CAVE_H

#include "collide/mover/mover_scene.h"

enum { CAVE_LENGTH = 112, CAVE_HEIGHT = 20, CAVE_WIDTH = 32, CAVE_MATERIALS = 16 };

typedef struct test_cave {
    uint8_t cells[CAVE_LENGTH][CAVE_HEIGHT][CAVE_WIDTH]; /* All outside is stone. */
    int up;
    int32_t corner;
    double cell_size;
    ashlar_snapshot *snapshot;
} test_cave;

/* The seed also picks the up axis, the cell size and how far out the cave lies. */
test_cave *new_cave(test_random *random);
void free_cave(test_cave *cave);

void cave_vector_to_world(const test_cave *cave, const double vector[3], double out_vector[3]);
void cave_point_to_world(const test_cave *cave, const double point[3], double out_point[3]);
void cave_point_from_world(const test_cave *cave, const double point[3], double out_point[3]);

/* Whether the body is ever more than `depth` into a solid on the straight way between two points.
 */
bool cave_blocks(const test_cave *cave, const test_body *body, const double from[3],
                 const double to[3], double depth);

/* The height of the top of a cell whose top is one whole flat square, or NAN. */
double cave_flat_top(const test_cave *cave, int x, int y, int z);

/* Whether such tops are under the body's feet in every cell that its centre passes, on a
 * horizontal move. */
bool cave_floor_is_flat(const test_cave *cave, const test_body *body, const double from[3],
                        const double to[3]);

/* Whether `touch`, in the world's terms, names a box of the cave that the body is within `gap` of.
 */
bool cave_confirms_touch(const test_cave *cave, const test_body *body, const double position[3],
                         const ashlar_touch *touch, double gap);

#endif
