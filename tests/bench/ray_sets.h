// The rays that the ray rows cast, in random order. All start in air.
#ifndef BENCH_RAY_SETS_H
#define BENCH_RAY_SETS_H

#include "peers/float_ray.h"
#include "scene.h"

#include <ashlar/traversal.h>

// From eye height over a column's centre, in any direction, 8 cells long.
std::vector<ashlar_ray> pick_rays(const Scene &scene);

// The same from an eye that turns slowly, and now and then moves elsewhere.
std::vector<ashlar_ray> gaze_rays(const Scene &scene);

// Segments between two such points, at most 128 cells apart.
std::vector<ashlar_ray> sight_rays(const Scene &scene);

// From anywhere in the scene's air, in any direction, 512 cells long.
std::vector<ashlar_ray> long_rays(const Scene &scene);

// For the peers.
std::vector<FloatRay> to_floats(const std::vector<ashlar_ray> &rays);

#endif
