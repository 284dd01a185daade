// Where the nav rows walk and build, in random order. A flood of whole cells, which owes nothing to
// either planner, says which places are joined.
#ifndef BENCH_NAV_SETS_H
#define BENCH_NAV_SETS_H

#include "floors.h"
#include "random.h"

// The feet of a walker, at the centres of two cells.
struct Trip {
    Vector start;
    Vector goal;
};

using Trips = std::vector<Trip>;

inline Vector feet_in(const Cell &cell) {
    return {cell[0] + 0.5, double(cell[1]), cell[2] + 0.5};
}

class NavSets {
  public:
    explicit NavSets(const Floors &floors);

    // Between joined places this far apart. Fewer than `count` if the scene has next to none.
    Trips joined_trips(double nearest, double farthest, size_t count) const;

    // From the largest set of joined places to the platform.
    Trips hopeless_trips(size_t count) const;

    // Cells of air in which a walker stands.
    std::vector<Cell> standing_cells(size_t count) const;

  private:
    struct Place {
        Cell cell;
        uint32_t island;
    };

    std::vector<Place> places_; // Island by island.
    std::vector<uint32_t> island_firsts_;
    Cell platform_;
};

#endif
