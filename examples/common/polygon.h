/* Splitting a polygon into triangles. */
#ifndef EXAMPLES_COMMON_POLYGON_H
#define EXAMPLES_COMMON_POLYGON_H

#include <stddef.h>
#include <stdint.h>

/* Writes `count - 2` triangles with the polygon's winding. They cover it exactly unless it
 * intersects itself. `positions` holds x, y and z for each vertex. `corners` holds indices into it,
 * and is overwritten. */
void polygon_split(const double *positions, uint32_t *corners, size_t count, uint32_t *out_indices);

#endif
