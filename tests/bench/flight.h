// A game that streams a scene, and times each of its calls on the writer's thread.
#ifndef BENCH_FLIGHT_H
#define BENCH_FLIGHT_H

#include "world.h"

// The scene as an endless terrain: repeated along x and z, with stone below and air above. No
// background tells a world that, so it has to request every chunk in range.
class Terrain {
  public:
    explicit Terrain(const Scene &scene);

    // Null for air.
    const ashlar_chunk *at(const int32_t chunk[3]) const;

  private:
    using ChunkPointer = std::unique_ptr<const ashlar_chunk, decltype(&ashlar_chunk_release)>;

    Cell size_;                        // In chunks.
    std::vector<ChunkPointer> chunks_; // The scene's, and then the stone.
};

// The CPU seconds of one frame's calls. Requests are too quick to time singly, so `requests` is the
// longest time to take and answer 256 of them.
struct FrameTimes {
    double viewers = 0;
    double stream = 0;
    double requests = 0;
    double edit = 0; // From its beginning to its commit.
    double update = 0;
    double snapshot = 0; // To take one, list its changed meshes and release the last.
    double metrics = 0;
};

class Flight {
  public:
    // `is_full_game` adds LODs, colliders, navigation and a block placed in each frame. `budget` is
    // the seconds for each stream and each update, or 0 for no limit.
    Flight(const Terrain &terrain, bool is_full_game, double budget);

    // A viewer that draws so far, above the scene.
    static ashlar_viewer viewer_at(double x, double z, double radius);

    // The next frame adds, moves and removes viewers to match these.
    std::vector<ashlar_viewer> viewers;

    FrameTimes run_frame();
    bool is_idle() const;

    // Whether the meshes of the terrain are current within so many chunks of a viewer.
    bool is_drawn_around(const ashlar_viewer &viewer, int32_t chunks) const;

    ashlar_world_metrics metrics{};
    size_t loads = 0;
    int64_t meshes = 0; // As the differences between snapshots add up.

  private:
    void follow_viewers();
    bool answer_some_requests();
    void place_block();
    void draw();

    const Terrain &terrain_;
    bool is_full_game_;
    double budget_;
    WorldPointer world_{nullptr, ashlar_world_destroy};
    SnapshotPointer drawn_{nullptr, ashlar_snapshot_release};
    std::vector<ashlar_viewer_id> ids_;
};

#endif
