/* Ambient occlusion of a face, looked up from the 3x3 cells in front of it. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_TABLE_H
#define ASHLARI_MESH_BLOCKS_KERNEL_OCCLUSION_TABLE_H

#include <stdint.h>

/* An entry has ashlar_shade::occlusion in its low byte, and in bit 8 the diagonal to use under
 * uniform light. Bit a + 3 * b of the index is set if the cell at offset (a - 1, b - 1) is an
 * opaque cube. In table 0, `a` runs along the face's first edge; in table 1, `b` does. */
extern const uint16_t ashlari_occlusion_tables[2][512];

#endif
