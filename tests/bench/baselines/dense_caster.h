// Picking as games usually write it: the DDA of Amanatides and Woo, in doubles, on a dense array.
#ifndef BENCH_BASELINES_DENSE_CASTER_H
#define BENCH_BASELINES_DENSE_CASTER_H

#include "scene.h"

class DenseCaster {
  public:
    struct Hit {
        double t;
        Cell cell;
        uint16_t material; // 0 for a miss, which sets nothing else.
        uint8_t face;      // Twice the axis, plus 1 if it faces up that axis. 6 for none.
    };

    explicit DenseCaster(const Scene &scene);

    // Space outside the array is air.
    void cast(const double origin[3], const double direction[3], double end, Hit *hit) const;

  private:
    Cell size_;
    std::vector<uint16_t> cells_; // X fastest.
};

#endif
