// Short forms of what the workloads do.
#ifndef GROWTH_CALLS_H
#define GROWTH_CALLS_H

#include "meter.h"
#include "world.h"

#include <cstdlib>
#include <filesystem>

inline ashlar_world_options options_for(const Meter &meter, ashlar_artifacts artifacts) {
    auto options = sized<ashlar_world_options>();
    options.allocator = meter.allocator();
    options.artifacts = artifacts;
    return options;
}

inline WorldPointer create_world(const ashlar_world_options &options) {
    ashlar_world *world = nullptr;
    require(ashlar_world_create(&options, &world, nullptr));
    return {world, ashlar_world_destroy};
}

template <class Change> void edit_world(const WorldPointer &world, Change change) {
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    change(edit);
    commit(edit);
}

inline void update(const WorldPointer &world) {
    require(ashlar_world_update(world.get(), nullptr, nullptr));
}

inline void set_cell(const WorldPointer &world, const Cell &cell, ashlar_material_id material) {
    edit_world(world,
               [&](ashlar_edit *edit) { ashlar_edit_set_cell(edit, cell.data(), material); });
}

using DeltaPointer = std::unique_ptr<ashlar_delta, decltype(&ashlar_delta_destroy)>;

inline DeltaPointer create_delta(const ashlar_snapshot *before, const ashlar_snapshot *after) {
    ashlar_delta *delta = nullptr;
    require(ashlar_delta_create(before, after, nullptr, &delta, nullptr));
    return {delta, ashlar_delta_destroy};
}

inline void apply_delta(const WorldPointer &world, const DeltaPointer &delta) {
    const void *bytes = nullptr;
    size_t size = 0;
    require(ashlar_delta_get_bytes(delta.get(), &bytes, &size));
    edit_world(world, [&](ashlar_edit *edit) {
        ashlar_edit_apply_delta(edit, bytes, size, nullptr, nullptr);
    });
}

class TemporaryFolder {
  public:
    TemporaryFolder() {
        if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
    }
    TemporaryFolder(const TemporaryFolder &) = delete;

    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const char *path() const {
        return path_.c_str();
    }

  private:
    std::string path_ = std::filesystem::temp_directory_path() / "ashlar-growth-XXXXXX";
};

// Hashes, freezes, sends, saves and opens all of a world, which is so much work. Every save also
// writes all materials and overlays, which are `state_work`.
void measure_copies(Meter &meter, double work, double state_work, const WorldPointer &world);

#endif
