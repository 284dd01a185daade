// A scene as a dense array, from which Ashlar and every peer build their own form.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <array>
#include <cstdint>
#include <string>
#include <vector>

using Cell = std::array<int32_t, 3>;

// Fills [0, size) on each axis, with air all around. Y is up, and sizes are whole chunks.
class Scene {
  public:
    static constexpr int32_t max_size = 4096;

    // All air. No side may exceed `max_size`. Throws if it is too large to hold densely.
    explicit Scene(const Cell &size);

    const Cell &size() const {
        return size_;
    }

    uint8_t at(const Cell &cell) const {
        for (int axis = 0; axis < 3; axis++) {
            if (cell[axis] < 0 || cell[axis] >= size_[axis]) return 0;
        }
        return materials_[index(cell)];
    }

    void set(const Cell &cell, uint8_t material) {
        materials_[index(cell)] = material;
    }

  private:
    size_t index(const Cell &cell) const {
        return (size_t(cell[2]) * size_[0] + cell[0]) * size_[1] + cell[1];
    }

    Cell size_;
    std::vector<uint8_t> materials_;
};

struct SceneRecipe {
    const char *name;
    Scene (*generate)();
    bool worst_case;
};

const std::vector<SceneRecipe> &scene_recipes();

// A MagicaVoxel file, moved to the origin. Each colour index is a material.
Scene load_vox_scene(const std::string &path);

// Solid cells with two of air above, indoors and underground too. Throws if there are none.
std::vector<Cell> standable_cells(const Scene &scene);

inline Cell offset(const Cell &cell, const Cell &by) {
    return {cell[0] + by[0], cell[1] + by[1], cell[2] + by[2]};
}

// Visits every `step`th cell of [0, size), x fastest.
template <class Visit> void for_each_cell(const Cell &size, int32_t step, Visit visit) {
    for (int32_t z = 0; z < size[2]; z += step) {
        for (int32_t y = 0; y < size[1]; y += step) {
            for (int32_t x = 0; x < size[0]; x += step) visit(Cell{x, y, z});
        }
    }
}

#endif
