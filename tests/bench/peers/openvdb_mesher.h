// OpenVDB's volumeToMesh, on one thread, over a scene's occupancy.
#ifndef BENCH_PEERS_OPENVDB_MESHER_H
#define BENCH_PEERS_OPENVDB_MESHER_H

#include "scene.h"

#include <memory>

struct SurfaceTally {
    size_t crossings = 0; // Of the surface with the lines between cell centres.
    double volume = 0;

    // The corners are counter-clockwise seen from outside.
    void add(const std::array<double, 3> &a, const std::array<double, 3> &b,
             const std::array<double, 3> &c) {
        volume += (a[2] + b[2] + c[2]) *
                  ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 6;
    }
};

class OpenVdbMesher {
  public:
    explicit OpenVdbMesher(const Scene &scene);
    ~OpenVdbMesher();

    void mesh_scene() const;
    SurfaceTally tally() const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

#endif
