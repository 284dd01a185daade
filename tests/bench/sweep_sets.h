// The bodies of the sweep rows, and their moves in random order. All start above a standable cell.
#ifndef BENCH_SWEEP_SETS_H
#define BENCH_SWEEP_SETS_H

#include "scene.h"

#include <ashlar/shape.h>

// A row's body, `growth` cells larger all round.
ashlar_shape make_body(ashlar_shape_kind kind, double growth);

inline double half_height(const ashlar_shape &body) {
    return body.half_extents[1] + body.half_axis[1] + body.radius;
}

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

// From 1.5 cells up, in any upward direction, 16 cells long.
Moves throw_moves(const Scene &scene, double half_height);

#endif
