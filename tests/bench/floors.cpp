#include "floors.h"

Floors::Floors(const Scene &scene)
    : size_(offset(scene.size(), {0, 16, 0})),
      platform_{(size_[0] - platform_width) / 2, size_[1] - 8, (size_[2] - platform_width) / 2} {
    for_each_cell({size_[0], 1, size_[2]}, 1, [&](Cell cell) {
        firsts_.push_back(uint32_t(runs_.size()));
        bool was_solid = false;
        for (cell[1] = 0; cell[1] < scene.size()[1]; cell[1]++) {
            const bool solid = scene.at(cell) != 0;
            if (solid && !was_solid) runs_.push_back({cell[1], 0});
            if (solid) runs_.back().top = cell[1] + 1;
            was_solid = solid;
        }
        const auto on_platform = [&](int axis) {
            return cell[axis] >= platform_[axis] && cell[axis] < platform_[axis] + platform_width;
        };
        if (on_platform(0) && on_platform(2)) runs_.push_back({platform_[1], platform_[1] + 1});
    });
    firsts_.push_back(uint32_t(runs_.size()));
}
