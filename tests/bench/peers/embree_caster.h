// Embree, on one thread, with its best tree over the scene's greedy quads or over triangles.
#ifndef BENCH_PEERS_EMBREE_CASTER_H
#define BENCH_PEERS_EMBREE_CASTER_H

#include "peers/float_ray.h"
#include "scene.h"

#include <array>
#include <memory>

struct RTCDeviceTy;
struct RTCSceneTy;

class EmbreeCaster {
  public:
    explicit EmbreeCaster(const Scene &scene);
    EmbreeCaster(const std::vector<std::array<float, 3>> &points,
                 const std::vector<uint32_t> &indices);

    // Writes the t of each ray's first hit, or infinity.
    void cast(const std::vector<FloatRay> &rays, float *times) const;

  private:
    EmbreeCaster();
    void build();

    std::unique_ptr<RTCDeviceTy, void (*)(RTCDeviceTy *)> device_;
    std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy *)> scene_;
};

#endif
