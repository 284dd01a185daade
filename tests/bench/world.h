// Ashlar's side of a scene.
#ifndef BENCH_WORLD_H
#define BENCH_WORLD_H

#include "scene.h"

#include <ashlar/ashlar.h>

#include <memory>
#include <stdexcept>

constexpr Cell chunk_size = {ASHLAR_CHUNK_SIZE, ASHLAR_CHUNK_SIZE, ASHLAR_CHUNK_SIZE};

inline void require(ashlar_status status) {
    if (status != ASHLAR_OK) throw std::runtime_error(ashlar_status_describe(status));
}

using WorldPointer = std::unique_ptr<ashlar_world, decltype(&ashlar_world_destroy)>;
using SnapshotPointer = std::unique_ptr<const ashlar_snapshot, decltype(&ashlar_snapshot_release)>;

// Throws the cause if any call on the edit failed.
void commit(ashlar_edit *edit);

// A world that is known air everywhere. A null `allocator` is the library's default.
WorldPointer create_air_world(const ashlar_allocator *allocator);

// The same with any options. It sets their `struct_size`.
WorldPointer create_air_world(ashlar_world_options options);

void write_scene(ashlar_edit *edit, const Scene &scene);

SnapshotPointer take_snapshot(const ashlar_world *world);

// The cells of the chunk whose lowest cell is `corner`.
ashlar_box chunk_cells(const Cell &corner);

inline Cell chunk_at(const Cell &corner) {
    return {corner[0] / ASHLAR_CHUNK_SIZE, corner[1] / ASHLAR_CHUNK_SIZE,
            corner[2] / ASHLAR_CHUNK_SIZE};
}

// Those that are not all one material.
size_t count_mixed_chunks(const Scene &scene);

// The scene, written in one edit over a background of air. Nothing is derived.
class World {
  public:
    explicit World(const Scene &scene, const ashlar_allocator *allocator = nullptr);

    const ashlar_snapshot *snapshot() const {
        return snapshot_.get();
    }

  private:
    WorldPointer world_;
    SnapshotPointer snapshot_{nullptr, ashlar_snapshot_release};
};

// A new world with the same cells, and with nothing derived yet.
WorldPointer copy_world(const Scene &scene, const World &original);

#endif
