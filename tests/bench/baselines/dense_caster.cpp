#include "baselines/dense_caster.h"

#include <cmath>

namespace {

// The ray along one axis.
struct Axis {
    Axis(double origin, double direction)
        : cell(int32_t(origin) - (origin < int32_t(origin))), step(direction < 0 ? -1 : 1),
          spacing(1 / std::abs(direction)),
          next(direction == 0 ? INFINITY
                              : (direction < 0 ? origin - cell : cell + 1 - origin) * spacing) {}

    // Moves to the next cell, and returns when that was.
    double cross() {
        const double t = next;
        cell += step;
        next += spacing;
        return t;
    }

    int32_t cell;
    int32_t step;
    double spacing;
    double next;
};

} // namespace

DenseCaster::DenseCaster(const Scene &scene) : size_(scene.size()) {
    cells_.reserve(size_t(size_[0]) * size_[1] * size_[2]);
    for_each_cell(size_, 1, [&](const Cell &cell) { cells_.push_back(scene.at(cell)); });
}

void DenseCaster::cast(const double origin[3], const double direction[3], double end,
                       Hit *hit) const {
    Axis x(origin[0], direction[0]);
    Axis y(origin[1], direction[1]);
    Axis z(origin[2], direction[2]);
    uint8_t face = 6;
    for (double t = 0; t <= end;) {
        if (uint32_t(x.cell) < uint32_t(size_[0]) && uint32_t(y.cell) < uint32_t(size_[1]) &&
            uint32_t(z.cell) < uint32_t(size_[2])) {
            const uint16_t material =
                cells_[(size_t(z.cell) * size_[1] + y.cell) * size_[0] + x.cell];
            if (material != 0) {
                *hit = {t, {x.cell, y.cell, z.cell}, material, face};
                return;
            }
        }
        if (x.next <= y.next && x.next <= z.next) {
            t = x.cross();
            face = 0 + (x.step < 0);
        } else if (y.next <= z.next) {
            t = y.cross();
            face = 2 + (y.step < 0);
        } else {
            t = z.cross();
            face = 4 + (z.step < 0);
        }
    }
    hit->material = 0;
}
