// A scene as runs of solid cells in columns, with a floating platform added high above its middle.
#ifndef BENCH_FLOORS_H
#define BENCH_FLOORS_H

#include "scene.h"

// Solid from `bottom` up to `top`, which is the first cell of air.
struct Run {
    int32_t bottom;
    int32_t top;
};

class Floors {
  public:
    static constexpr int32_t platform_width = 8;

    explicit Floors(const Scene &scene);

    // Encloses the platform too.
    const Cell &size() const {
        return size_;
    }

    // The lowest of the platform's cells. It is one cell thick.
    const Cell &platform() const {
        return platform_;
    }

    // Column by column, each from the bottom up.
    const std::vector<Run> &runs() const {
        return runs_;
    }

    // The runs of a column are those from `first` up to `end`. There are none outside the scene.
    struct Column {
        uint32_t first;
        uint32_t end;
    };

    Column column(int32_t x, int32_t z) const {
        if (x < 0 || z < 0 || x >= size_[0] || z >= size_[2]) return {0, 0};
        const size_t index = size_t(z) * size_[0] + x;
        return {firsts_[index], firsts_[index + 1]};
    }

  private:
    Cell size_;
    Cell platform_;
    std::vector<Run> runs_;
    std::vector<uint32_t> firsts_;
};

#endif
