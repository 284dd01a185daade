#include "nav_sets.h"

#include <algorithm>
#include <stdexcept>

namespace {

// In whole cells.
constexpr int32_t walker_height = 2;
constexpr int32_t walker_step = 1;

constexpr size_t tries_per_trip = 5000;

// The top of a run, and the room above it.
struct Ledge {
    uint32_t run;
    Cell cell;
    int32_t ceiling;
};

template <class Visit>
void for_each_ledge(const Floors &floors, int32_t x, int32_t z, Visit visit) {
    const Floors::Column column = floors.column(x, z);
    for (uint32_t run = column.first; run < column.end; run++) {
        const int32_t top = floors.runs()[run].top;
        const int32_t ceiling = run + 1 < column.end ? floors.runs()[run + 1].bottom : INT32_MAX;
        if (ceiling - top >= walker_height) visit(Ledge{run, {x, top, z}, ceiling});
    }
}

bool can_step(const Ledge &from, const Ledge &to) {
    const int32_t room = std::min(from.ceiling, to.ceiling) - std::max(from.cell[1], to.cell[1]);
    return std::abs(from.cell[1] - to.cell[1]) <= walker_step && room >= walker_height;
}

std::vector<Ledge> flood(const Floors &floors, const Ledge &seed, std::vector<bool> &seen) {
    std::vector<Ledge> island = {seed};
    seen[seed.run] = true;
    for (size_t next = 0; next < island.size(); next++) {
        const Ledge from = island[next];
        for (const Cell &side : {Cell{1, 0, 0}, Cell{-1, 0, 0}, Cell{0, 0, 1}, Cell{0, 0, -1}}) {
            const Cell beside = offset(from.cell, side);
            for_each_ledge(floors, beside[0], beside[2], [&](const Ledge &to) {
                if (seen[to.run] || !can_step(from, to)) return;
                seen[to.run] = true;
                island.push_back(to);
            });
        }
    }
    return island;
}

} // namespace

NavSets::NavSets(const Floors &floors) : island_firsts_{0}, platform_(floors.platform()) {
    std::vector<bool> seen(floors.runs().size());
    for_each_cell({floors.size()[0], 1, floors.size()[2]}, 1, [&](const Cell &column) {
        for_each_ledge(floors, column[0], column[2], [&](const Ledge &seed) {
            if (seen[seed.run] || seed.cell[1] > platform_[1]) return;
            const auto island = uint32_t(island_firsts_.size() - 1);
            for (const Ledge &ledge : flood(floors, seed, seen)) {
                places_.push_back({ledge.cell, island});
            }
            island_firsts_.push_back(uint32_t(places_.size()));
        });
    });
    if (places_.empty()) throw std::runtime_error("the scene has nothing to stand on");
}

Trips NavSets::joined_trips(double nearest, double farthest, size_t count) const {
    Random random(7);
    Trips trips;
    for (size_t tries = 0; trips.size() < count && tries < count * tries_per_trip; tries++) {
        const Place &start = places_[random.below(int32_t(places_.size()))];
        const uint32_t first = island_firsts_[start.island];
        const uint32_t size = island_firsts_[start.island + 1] - first;
        const Vector a = feet_in(start.cell);
        const Vector b = feet_in(places_[first + random.below(int32_t(size))].cell);
        const double apart = length({b[0] - a[0], b[1] - a[1], b[2] - a[2]});
        if (apart >= nearest && apart <= farthest) trips.push_back({a, b});
    }
    return trips;
}

Trips NavSets::hopeless_trips(size_t count) const {
    uint32_t first = 0;
    uint32_t size = 0;
    for (size_t island = 0; island + 1 < island_firsts_.size(); island++) {
        if (island_firsts_[island + 1] - island_firsts_[island] <= size) continue;
        first = island_firsts_[island];
        size = island_firsts_[island + 1] - first;
    }
    constexpr int32_t middle = Floors::platform_width / 2;
    Random random(8);
    Trips trips(count);
    for (Trip &trip : trips) {
        trip = {feet_in(places_[first + random.below(int32_t(size))].cell),
                feet_in(offset(platform_, {middle, 1, middle}))};
    }
    return trips;
}

std::vector<Cell> NavSets::standing_cells(size_t count) const {
    Random random(9);
    std::vector<Cell> cells(count);
    for (Cell &cell : cells) cell = places_[random.below(int32_t(places_.size()))].cell;
    return cells;
}
