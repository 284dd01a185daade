// The baseline of frame.buffers: a loop over tables of corners, from quads to 40-byte vertices.
#ifndef BENCH_BASELINES_CORNER_TABLES_H
#define BENCH_BASELINES_CORNER_TABLES_H

#include <ashlar/mesh.h>

// For unshaded quads at full detail, with Y up. `textures` has six ids for each material.
void write_by_tables(const ashlar_quad *quads, size_t count, const uint32_t *textures,
                     ashlar_vertex *vertices, uint32_t *indices);

#endif
