// Recast, filled straight from a scene's runs of cells, in tiles one chunk wide.
#ifndef BENCH_PEERS_RECAST_TILES_H
#define BENCH_PEERS_RECAST_TILES_H

#include "floors.h"
#include "peers/detour_mesh.h"

class RecastTiles {
  public:
    // Builds every tile. Borrows `floors`.
    explicit RecastTiles(const Floors &floors);

    // Rebuilds only the tile that holds `cell`, which is air in the scene, with it solid or not.
    void set_cell(const Cell &cell, bool solid);

    DetourMesh mesh;

  private:
    void build_tile(int x, int z, const Cell *extra);

    const Floors &floors_;
};

#endif
