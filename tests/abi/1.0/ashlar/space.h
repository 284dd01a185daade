/** @file
 *  Cells, chunks, boxes and faces.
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

/** A box of cells or of chunks, **both corners included**. Arguments need min <= max on every
 *  axis; a result with min > max is empty. */
typedef struct ashlar_box {
    int32_t min[3];
    int32_t max[3];
} ashlar_box;

/** A side of a cell: `face / 2` is its axis, and odd faces look along the positive direction. */
typedef uint8_t ashlar_face;
enum {
    ASHLAR_FACE_NEG_X = 0,
    ASHLAR_FACE_POS_X = 1,
    ASHLAR_FACE_NEG_Y = 2,
    ASHLAR_FACE_POS_Y = 3,
    ASHLAR_FACE_NEG_Z = 4,
    ASHLAR_FACE_POS_Z = 5,
    ASHLAR_FACE_NONE = 6
};

/** Which way is up. */
typedef uint32_t ashlar_up;
enum { ASHLAR_UP_Y = 0, ASHLAR_UP_Z = 1 };

/** Splits a cell into its chunk and its place (0 to 15) there: x = -1 is chunk -1, place 15.
 *  Either output may be NULL. Any thread. */
ASHLAR_API ashlar_status ashlar_cell_split(const int32_t cell[3], int32_t out_chunk[3],
                                           int32_t out_local[3]);

#endif
