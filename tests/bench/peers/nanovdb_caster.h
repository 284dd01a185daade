// NanoVDB's HDDA on a mask grid, with full leaves as tiles.
#ifndef BENCH_PEERS_NANOVDB_CASTER_H
#define BENCH_PEERS_NANOVDB_CASTER_H

#include "peers/float_ray.h"
#include "scene.h"

class NanoVdbCaster {
  public:
    explicit NanoVdbCaster(const Scene &scene);

    // Writes the t of each ray's first hit, or infinity.
    void cast(const std::vector<FloatRay> &rays, float *times) const;

  private:
    struct alignas(32) Block {
        uint8_t bytes[32];
    };

    std::vector<Block> tree_; // The root, then its nodes in order of depth.
};

#endif
