#include "scene.h"

#include "scenes.h"

#include <stdexcept>

namespace {

// Inlined and column by column, so that the terrain's height is found once for each column.
template <uint8_t (*material)(int, int, int), int width, int height>
[[gnu::flatten]] Scene generate() {
    Scene scene({width, height, width});
    for (int z = 0; z < width; z++) {
        for (int x = 0; x < width; x++) {
            for (int y = 0; y < height; y++) scene.set({x, y, z}, material(x, y, z));
        }
    }
    return scene;
}

} // namespace

Scene::Scene(const Cell &size) : size_(size) {
    const size_t count = size_t(size[0]) * size[1] * size[2];
    if (count > size_t{1} << 30) throw std::runtime_error("the scene's box has over 2^30 cells");
    materials_.resize(count);
}

const std::vector<SceneRecipe> &scene_recipes() {
    static const std::vector<SceneRecipe> recipes = {
        {"hills", generate<scene_hills, 512, 128>, false},
        {"caves", generate<scene_caves, 512, 128>, false},
        {"town", generate<scene_town, 512, 64>, false},
        {"static", generate<scene_static, 128, 128>, true},
        {"checker", generate<scene_checker, 128, 128>, true},
    };
    return recipes;
}

std::vector<Cell> standable_cells(const Scene &scene) {
    std::vector<Cell> cells;
    for_each_cell({scene.size()[0], 1, scene.size()[2]}, 1, [&](Cell cell) {
        int headroom = 2;
        for (cell[1] = scene.size()[1] - 1; cell[1] >= 0; cell[1]--) {
            const bool solid = scene.at(cell) != 0;
            if (solid && headroom >= 2) cells.push_back(cell);
            headroom = solid ? 0 : headroom + 1;
        }
    });
    if (cells.empty()) throw std::runtime_error("the scene has nothing to stand on");
    return cells;
}
