// The moves that the sweep rows make, in random order. All start just above a standable cell.
#ifndef BENCH_SWEEP_SETS_H
#define BENCH_SWEEP_SETS_H

#include "scene.h"

// Both hold x, y and z for each move.
struct Moves {
    size_t count() const {
        return starts.size() / 3;
    }

    std::vector<double> starts;
    std::vector<double> motions;
};

// Half a cell long, of which 0.06 is down. The body's centre is `half_height` above its feet.
Moves step_moves(const Scene &scene, double half_height);

// In any direction, 16 cells long.
Moves throw_moves(const Scene &scene, double half_height);

#endif
