#include "baselines/chunk_ring.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr Cell no_chunk = {INT32_MIN, 0, 0};

int32_t wrap(int32_t at, int32_t side) {
    return (at % side + side) % side;
}

} // namespace

ChunkRing::ChunkRing(int32_t radius, int32_t core)
    : radius_(radius), core_(core), side_(2 * (radius + core) + 1), centre_(no_chunk),
      slots_(size_t(side_) * side_ * side_, no_chunk) {}

void ChunkRing::follow(const Cell &centre) {
    to_load.clear();
    to_unload.clear();
    if (centre == centre_) return;
    centre_ = centre;
    const int32_t reach = radius_ + core_ - 1;
    for (int32_t z = centre[2] - reach; z <= centre[2] + reach; z++) {
        for (int32_t y = centre[1] - reach; y <= centre[1] + reach; y++) {
            const int32_t dy = std::max(std::abs(y - centre[1]) - core_, 0);
            const int32_t dz = std::max(std::abs(z - centre[2]) - core_, 0);
            const int32_t left = radius_ * radius_ - 1 - dy * dy - dz * dz;
            if (left < 0) continue;
            const int32_t half = int32_t(std::sqrt(left)) + core_;
            Cell *row = &slots_[(size_t(wrap(z, side_)) * side_ + wrap(y, side_)) * side_];
            int32_t slot = wrap(centre[0] - half, side_);
            for (int32_t x = centre[0] - half; x <= centre[0] + half; x++) {
                Cell &held = row[slot];
                if (++slot == side_) slot = 0;
                if (held[0] == x && held[1] == y && held[2] == z) continue;
                if (held[0] != no_chunk[0]) to_unload.push_back(held);
                held = {x, y, z};
                to_load.push_back(held);
            }
        }
    }
}
