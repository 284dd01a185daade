// Recast as it is usually run: triangles into one tile, with every filter and a detail mesh.
#ifndef BENCH_PEERS_RECAST_SOLO_H
#define BENCH_PEERS_RECAST_SOLO_H

#include "peers/detour_mesh.h"

struct SoloAgent {
    float radius;
    float height;
    float step;
    float slope_degrees;
};

// `positions` holds x, y and z for each vertex, and `indices` three for each triangle.
DetourMesh build_solo_mesh(const std::vector<float> &positions, const std::vector<int> &indices,
                           const SoloAgent &agent);

#endif
