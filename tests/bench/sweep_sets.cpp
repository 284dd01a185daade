#include "sweep_sets.h"

#include "random.h"

namespace {

constexpr size_t move_count = 50000;
constexpr double hover = 0.05;
// From the cell's centre: as far as leaves the widest body clear of the walls.
constexpr double scatter = 0.08;

Moves collect(const Scene &scene, double half_height, Random random, Vector (*aim)(Random &)) {
    const std::vector<Cell> cells = standable_cells(scene);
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

Moves step_moves(const Scene &scene, double half_height) {
    return collect(scene, half_height, Random(5), [](Random &random) {
        constexpr double down = 0.06;
        const Vector v = random.direction();
        const double scale = std::sqrt(0.5 * 0.5 - down * down) / length({v[0], 0, v[2]});
        return Vector{scale * v[0], -down, scale * v[2]};
    });
}

Moves throw_moves(const Scene &scene, double half_height) {
    return collect(scene, half_height, Random(6), [](Random &random) {
        const Vector v = random.direction();
        return Vector{16 * v[0], 16 * v[1], 16 * v[2]};
    });
}
