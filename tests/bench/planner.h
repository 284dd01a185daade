// Ashlar's side of navigation: a world that derives tiles for one profile, and a search.
#ifndef BENCH_PLANNER_H
#define BENCH_PLANNER_H

#include "random.h"
#include "world.h"

class Planner {
  public:
    // Takes a world that derives navigation, and builds its tiles.
    Planner(WorldPointer world, const ashlar_profile &profile);

    // Defines the profile anew, which drops its tiles, and builds them all again.
    void rebuild();

    // One edit, and the update that follows.
    void set_cell(const Cell &cell, ashlar_material_id material);

    // A whole query: begin, run, get the path and destroy it.
    ashlar_route find_path(const Vector &start, const Vector &goal);

    // Of the last path that was found.
    double path_length() const {
        return length_;
    }

    // How far the nearest place to stand is, in the world as it is now. Infinite beyond `reach`.
    double distance_to_place(const Vector &point, double reach) const;

  private:
    void update();

    WorldPointer world_;
    ashlar_profile profile_;
    SnapshotPointer snapshot_{nullptr, ashlar_snapshot_release};
    std::unique_ptr<ashlar_search, decltype(&ashlar_search_destroy)> search_{nullptr,
                                                                             ashlar_search_destroy};
    double length_ = 0;
};

// Known air everywhere, with navigation as its only derived data.
WorldPointer create_nav_world(double cell_size);

#endif
