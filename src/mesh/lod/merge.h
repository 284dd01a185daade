/* Merging quads across the borders between the chunks of a span.
 *
 * Each chunk is meshed alone, so its quads end at its border. Two quads that meet there become one
 * if they have the same material and shade, and share a whole side. That is done once along their
 * widths and once along their heights.
 *
 * No two quads of the result form a rectangle. If two did, so would their pieces in one chunk,
 * which the greedy mesher rules out, or their pieces at one border, which were merged here. */
#ifndef ASHLARI_MESH_LOD_MERGE_H
#define ASHLARI_MESH_LOD_MERGE_H

#include "mesh/buffers/mesh.h"

/* The quads of one range that touch a border between two chunks. Those of a chunk come after those
 * of the chunks below it, on every axis. */
typedef struct ashlari_border_quads {
    ashlar_quad *quads;
    ashlar_shade *shades; /* NULL without shading. */
    size_t count;
} ashlari_border_quads;

/* Working memory, which all the ranges of a mesh share. */
typedef struct ashlari_quad_merger {
    uint32_t side; /* Of the mesh, in its own cells: 32 or 64. */
    /* For each cell of each border, the quad that ends there with its lowest corner. An entry may
     * be left over from another range, so the quad that it names is checked before use. */
    uint16_t *ending;
    uint16_t *starting; /* The quads that start at a border. It has room for all. */
} ashlari_quad_merger;

/* The length of `ending`, which must begin as zeros. Entry 0 takes quads that end elsewhere. */
static inline size_t ashlari_border_cell_count(uint32_t side) {
    return 1 + (size_t)(side / ASHLAR_CHUNK_SIZE - 1) * side * side;
}

/* Merges quads that face along `axis`, in place, and lowers their count. */
void ashlari_merge_border_quads(const ashlari_quad_merger *merger, int axis,
                                ashlari_border_quads *border);

#endif
