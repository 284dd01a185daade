#include "sweep_sets.h"

#include "random.h"

#include <algorithm>

namespace {

constexpr size_t move_count = 50000;
// From the cell's centre: as far as leaves the widest body clear of the walls.
constexpr double scatter = 0.08;

Moves collect(const Scene &scene, double hover, double half_height, Random random,
              Vector (*aim)(Random &)) {
    std::vector<Cell> cells = standable_cells(scene);
    const auto is_cramped = [&](const Cell &cell) {
        for (int32_t up = 0; up < hover + 2 * half_height; up++) {
            if (scene.at(offset(cell, {0, 1 + up, 0})) != 0) return true;
        }
        return false;
    };
    cells.erase(std::remove_if(cells.begin(), cells.end(), is_cramped), cells.end());
    Moves moves;
    while (moves.count() < move_count) {
        const Cell &cell = cells[random.below(int32_t(cells.size()))];
        const Vector start = {cell[0] + 0.5 + scatter * (2 * random.fraction() - 1),
                              cell[1] + 1 + hover + half_height,
                              cell[2] + 0.5 + scatter * (2 * random.fraction() - 1)};
        const Vector motion = aim(random);
        moves.starts.insert(moves.starts.end(), start.begin(), start.end());
        moves.motions.insert(moves.motions.end(), motion.begin(), motion.end());
    }
    return moves;
}

} // namespace

ashlar_shape make_body(ashlar_shape_kind kind, double growth) {
    ashlar_shape shape = {};
    shape.kind = kind;
    if (kind == ASHLAR_SHAPE_BOX) {
        shape.half_extents[0] = shape.half_extents[2] = 0.3 + growth;
        shape.half_extents[1] = 0.9 + growth;
    } else if (kind == ASHLAR_SHAPE_CAPSULE) {
        shape.half_axis[1] = 0.6;
        shape.radius = 0.3 + growth;
    } else {
        shape.radius = 0.4 + growth;
    }
    return shape;
}

Moves step_moves(const Scene &scene, double half_height) {
    return collect(scene, 0.05, half_height, Random(5), [](Random &random) {
        constexpr double down = 0.06;
        const Vector v = random.direction();
        const double scale = std::sqrt(0.5 * 0.5 - down * down) / length({v[0], 0, v[2]});
        return Vector{scale * v[0], -down, scale * v[2]};
    });
}

Moves throw_moves(const Scene &scene, double half_height) {
    return collect(scene, 1.5, half_height, Random(6), [](Random &random) {
        const Vector v = random.direction();
        return Vector{16 * v[0], 16 * std::abs(v[1]), 16 * v[2]};
    });
}
