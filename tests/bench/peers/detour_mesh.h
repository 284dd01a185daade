// A Detour mesh and its query: the end of both ways of building with Recast.
#ifndef BENCH_PEERS_DETOUR_MESH_H
#define BENCH_PEERS_DETOUR_MESH_H

#include "random.h"

#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <memory>

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

// Throws unless a step of Recast's or Detour's succeeded.
void require_step(bool succeeded, const char *step);

class DetourMesh {
  public:
    // `config` gives the agent and the cells. `reach` is how far a trip's ends may be from the
    // mesh.
    DetourMesh(const rcConfig &config, const dtNavMeshParams &tiling, const Vector &reach);

    // Traces the regions of `field` into the tile at (x, z), in place of any that is there.
    void set_tile(int x, int z, rcCompactHeightfield &field);

    // The nearest polygons, the path and the straight path. False unless it ends at the goal's.
    bool find_path(const Vector &start, const Vector &goal);

    // Of the last path that was found, from corner to corner.
    double path_length() const;

    // Whether the mesh is within reach of a point.
    bool has_place(const Vector &point) const;

  private:
    dtPolyRef find_nearest(const Vector &point, float out_nearest[3]) const;
    void add_tile(int x, int z, rcPolyMesh &polygons, const rcPolyMeshDetail *detail);

    rcConfig config_;
    float reach_[3];
    Owned<dtNavMesh> mesh_;
    Owned<dtNavMeshQuery> query_;
    dtQueryFilter filter_;
    std::vector<dtPolyRef> corridor_;
    std::vector<float> corners_;
    int corner_count_ = 0;
};

#endif
