// Seeded numbers (SplitMix64). The standard distributions differ from one library to the next.
#ifndef BENCH_RANDOM_H
#define BENCH_RANDOM_H

#include "scene.h"

#include <cmath>

using Vector = std::array<double, 3>;

inline double length(const Vector &v) {
    return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

class Random {
  public:
    explicit Random(uint64_t seed) : state_(seed) {}

    // In [0, 1).
    double fraction() {
        uint64_t bits = state_ += 0x9E3779B97F4A7C15u;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
        return double((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
    }

    int32_t below(int32_t limit) {
        return int32_t(fraction() * limit);
    }

    Cell cell(const Cell &size) {
        return {below(size[0]), below(size[1]), below(size[2])};
    }

    // Of unit length, and uniform over the sphere.
    Vector direction() {
        for (;;) {
            const Vector v = {2 * fraction() - 1, 2 * fraction() - 1, 2 * fraction() - 1};
            const double norm = length(v);
            if (norm > 0.01 && norm <= 1) return {v[0] / norm, v[1] / norm, v[2] / norm};
        }
    }

  private:
    uint64_t state_;
};

inline std::vector<Cell> pick_standable_cells(const Scene &scene, size_t count, Random random) {
    const std::vector<Cell> standable = standable_cells(scene);
    std::vector<Cell> picked(count);
    for (Cell &cell : picked) cell = standable[random.below(int32_t(standable.size()))];
    return picked;
}

#endif
