// Reads the pathfinding benchmarks of the Moving AI Lab: a grid of blocked cells, and problems
// whose shortest paths on that grid are published.
#ifndef BENCH_MOVING_AI_H
#define BENCH_MOVING_AI_H

#include "scene.h"

struct GridProblem {
    Cell start;
    Cell goal;
    double optimum; // The length of the shortest path that moves from cell to neighbouring cell.
};

struct GridMap {
    bool is_3d;
    Cell size; // A 2D map lies in the plane y = 0, with its rows along z.
    std::vector<Cell> blocked;
    std::vector<GridProblem> problems;
};

// Reads NAME.map and NAME.map.scen, or NAME.3dmap and NAME.3dmap.3dscen, given the first of the
// two. Throws if either is missing or malformed.
GridMap read_grid_map(const std::string &path);

#endif
