/* Splitting a polygon into triangles. */
#ifndef EXAMPLES_COMMON_POLYGON_H
#define EXAMPLES_COMMON_POLYGON_H

#include <stddef.h>
#include <stdint.h>

/* Writes `count - 2` triangles that wind as the polygon does, and cover it unless it crosses
 * itself. `corners` indexes `positions`, which holds x, y and z for each vertex, and is used up. */
void polygon_split(const double *positions, uint32_t *corners, size_t count, uint32_t *out_indices);

#endif
