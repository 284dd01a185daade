#include "baselines/queue_light.h"

#include <algorithm>
#include <cstring>

namespace {

constexpr int32_t margin = 16; // Its last cell is the wall, so that no step needs a bounds check.
constexpr uint8_t wall = 1;
constexpr uint8_t brightest = 15;
constexpr int down = 0; // Among the steps.

} // namespace

QueueLight::QueueLight(const Scene &scene, const Emissions &emissions)
    : emissions_(emissions), size_(offset(scene.size(), {2 * margin, 2 * margin, 2 * margin})),
      steps_{-1, 1, -size_[1], size_[1], -size_[1] * size_[0], size_[1] * size_[0]},
      materials_(size_t(size_[0]) * size_[1] * size_[2], wall),
      heights_(size_t(size_[0]) * size_[2]) {
    for_each_cell(offset(size_, {-2, -2, -2}), 1, [&](const Cell &inner) {
        const Cell cell = offset(inner, {1 - margin, 1 - margin, 1 - margin});
        materials_[index_of(cell)] = scene.at(cell);
    });
    darken();
}

uint32_t QueueLight::index_of(const Cell &cell) const {
    return uint32_t(((cell[2] + margin) * size_[0] + cell[0] + margin) * size_[1] + cell[1] +
                    margin);
}

Levels QueueLight::at(const Cell &cell) const {
    const uint32_t index = index_of(cell);
    return {light_[0][index], light_[1][index], light_[2][index], light_[3][index]};
}

void QueueLight::darken() {
    for (std::vector<uint8_t> &channel : light_) channel.assign(materials_.size(), 0);
}

template <bool is_sky> void QueueLight::increase(uint8_t *light) {
    const uint8_t *materials = materials_.data();
    const std::array<int32_t, 6> steps = steps_;
    for (size_t head = 0; head < increases_.size(); head++) {
        const uint32_t index = increases_[head];
        const int level = light[index];
        for (int side = 0; side < 6; side++) {
            const uint32_t next = index + steps[side];
            const int entered = is_sky && side == down && level == brightest ? level : level - 1;
            if (light[next] >= entered || materials[next] != 0) continue;
            light[next] = uint8_t(entered);
            if (entered > 1) increases_.push_back(next);
        }
    }
    increases_.clear();
}

template <bool is_sky> void QueueLight::decrease(uint8_t *light, int channel) {
    const std::array<int32_t, 6> steps = steps_;
    for (size_t head = 0; head < decreases_.size(); head++) {
        const Removal removal = decreases_[head];
        for (int side = 0; side < 6; side++) {
            const uint32_t next = removal.index + steps[side];
            const uint8_t level = light[next];
            if (level == 0) continue;
            const bool fell = is_sky && side == down && removal.level == brightest;
            if ((level < removal.level || fell) &&
                (is_sky || emissions_[materials_[next]][channel] == 0)) {
                light[next] = 0;
                decreases_.push_back({next, level});
            } else {
                increases_.push_back(next);
            }
        }
    }
    decreases_.clear();
}

// Fills each column down to the ground, and queues only the cells beside a taller column.
void QueueLight::seed_sky() {
    const int32_t top = size_[1] - 1;
    for (size_t column = 0; column < heights_.size(); column++) {
        const uint8_t *cells = &materials_[column * size_[1]];
        int32_t height = top;
        for (uint64_t eight; height >= 8; height -= 8) {
            std::memcpy(&eight, cells + height - 8, 8);
            if (eight != 0) break;
        }
        while (height > 0 && cells[height - 1] == 0) height--;
        heights_[column] = height < top ? height : 0;
        std::memset(&light_[0][column * size_[1] + height], brightest, top - height);
    }
    for (int32_t z = 1; z < size_[2] - 1; z++) {
        for (int32_t x = 1; x < size_[0] - 1; x++) {
            const int32_t column = z * size_[0] + x;
            const int32_t *own = &heights_[column];
            const int32_t tallest = std::max({own[-1], own[1], own[-size_[0]], own[size_[0]]});
            for (int32_t y = *own; y < tallest; y++) increases_.push_back(column * size_[1] + y);
        }
    }
}

void QueueLight::build(const std::vector<Cell> &lamps) {
    seed_sky();
    increase<true>(light_[0].data());
    // One lamp at a time keeps its surroundings in the cache.
    for (const Cell &lamp : lamps) {
        const uint32_t index = index_of(lamp);
        for (int channel = 1; channel < 4; channel++) {
            light_[channel][index] = emissions_[materials_[index]][channel];
            increases_.push_back(index);
            increase<false>(light_[channel].data());
        }
    }
}

template <bool is_sky> void QueueLight::update(uint32_t index, int channel) {
    uint8_t *light = light_[channel].data();
    if (light[index] > 0) {
        decreases_.push_back({index, light[index]});
        light[index] = 0;
        decrease<is_sky>(light, channel);
    }
    light[index] = emissions_[materials_[index]][channel];
    if (light[index] > 0) increases_.push_back(index);
    for (int side = 0; side < 6 && materials_[index] == 0; side++) {
        if (light[index + steps_[side]] > 1) increases_.push_back(index + steps_[side]);
    }
    increase<is_sky>(light);
}

void QueueLight::set(const Cell &cell, uint8_t material) {
    const uint32_t index = index_of(cell);
    materials_[index] = material;
    update<true>(index, 0);
    for (int channel = 1; channel < 4; channel++) update<false>(index, channel);
}
