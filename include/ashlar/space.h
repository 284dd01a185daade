/** @file
 *  The coordinate system: cells (voxels), chunks, integer AABBs and faces.
 *
 *  Cell (i,j,k) covers [i,i+1) x [j,j+1) x [k,k+1) times the world's cell size. Integers count
 *  cells or chunks; doubles are in world units. Axes are right-handed. */
#ifndef ASHLAR_SPACE_H
#define ASHLAR_SPACE_H

#include "base.h"

enum {
    ASHLAR_CHUNK_SIZE = 16,      /**< Cells along a chunk's side. */
    ASHLAR_CHUNK_CELLS = 4096,   /**< Cells in a chunk. */
    ASHLAR_CELL_LIMIT = 1 << 30, /**< Cell coordinates lie in [-limit, limit). */
    ASHLAR_CHUNK_LIMIT = 1 << 26 /**< Chunk coordinates lie in [-limit, limit). */
};

/** An AABB of cells or of chunks, with **both corners included**. As an argument, it needs min <=
 *  max on every axis. As a result, min > max means that it is empty. */
typedef struct ashlar_box {
    int32_t min[3];
    int32_t max[3];
} ashlar_box;

/** A side of a cell. `face / 2` is its axis, and odd faces point in the positive direction. */
typedef uint8_t ashlar_face;
enum {
    ASHLAR_FACE_NEG_X = 0,
    ASHLAR_FACE_POS_X = 1,
    ASHLAR_FACE_NEG_Y = 2,
    ASHLAR_FACE_POS_Y = 3,
    ASHLAR_FACE_NEG_Z = 4,
    ASHLAR_FACE_POS_Z = 5,
    ASHLAR_FACE_NONE = 6 /**< No face, as for a ray that starts inside a cell. */
};

/** The world's up axis. */
typedef uint32_t ashlar_up;
enum { ASHLAR_UP_Y = 0, ASHLAR_UP_Z = 1 };

/** Converts a cell's coordinates to those of its chunk and its local position there (0 to 15). For
 *  example, x = -1 is in chunk -1, at local position 15. Either output may be NULL. Any thread. */
ASHLAR_API ashlar_status ashlar_cell_split(const int32_t cell[3], int32_t out_chunk[3],
                                           int32_t out_local[3]);

#endif
