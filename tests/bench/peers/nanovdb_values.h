// The materials in a NanoVDB Int32 grid, with uniform leaves as tiles.
#ifndef BENCH_PEERS_NANOVDB_VALUES_H
#define BENCH_PEERS_NANOVDB_VALUES_H

#include "scene.h"

#include <memory>

class NanoVdbValues {
  public:
    explicit NanoVdbValues(const Scene &scene);
    ~NanoVdbValues();

    size_t bytes() const;
    void read(const std::vector<Cell> &cells, uint16_t *materials) const;

  private:
    struct Grid;
    std::unique_ptr<Grid> grid_;
};

#endif
