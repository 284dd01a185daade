// What two meshes of one scene must share, however they merge faces.
#ifndef BENCH_FACE_TALLY_H
#define BENCH_FACE_TALLY_H

#include <cstdint>
#include <vector>

struct FaceTally {
    void add(uint16_t material, int area) {
        faces[material] += area;
        quads++;
    }

    std::vector<int64_t> faces = std::vector<int64_t>(UINT16_MAX + 1); // Unit faces, by material.
    int64_t quads = 0;
};

#endif
