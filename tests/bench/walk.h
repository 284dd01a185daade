// The walk that the mover rows time: bodies that wander under gravity, turning twice a second.
#ifndef BENCH_WALK_H
#define BENCH_WALK_H

#include "random.h"

#include <ashlar/shape.h>

struct Walk {
    static constexpr int tick_count = 300;
    static constexpr int ticks_per_turn = 30;
    static constexpr double tick = 1.0 / 60; // Seconds. Lengths are in cells.
    static constexpr double gravity = 20;
    static constexpr double step_height = 1;
    static constexpr double snap_distance = 0.5;

    // The horizontal velocity that a body asks for.
    const Vector &velocity(size_t body, int tick_number) const {
        return velocities[tick_number / ticks_per_turn * starts.size() + body];
    }

    ashlar_shape shape;
    std::vector<Vector> starts; // Of the bodies' centres.
    std::vector<Vector> velocities;
};

// Where each body is after each tick, tick by tick.
using Tracks = std::vector<Vector>;

#endif
