/* The floating-point limits of the grid layer, which otherwise works in integers. */
#ifndef ASHLARI_GRID_TREE_TOLERANCES_H
#define ASHLARI_GRID_TREE_TOLERANCES_H

/* The documented range of a cell's size, in world units. Queries rely on it: a conversion between
 * world units and cells changes an exponent by 20 at most. */
#define ASHLARI_MIN_CELL_SIZE 0x1p-20
#define ASHLARI_MAX_CELL_SIZE 0x1p20

/* In world units. A larger coordinate is out of range for every cell size, and a smaller one can be
 * divided by any cell size without overflow. */
#define ASHLARI_MAX_OBJECT_COORDINATE 0x1p60

#endif
