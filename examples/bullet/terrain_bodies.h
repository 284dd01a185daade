// Keeps the static bodies of a Bullet world in sync with an Ashlar world's colliders.
#ifndef EXAMPLES_BULLET_TERRAIN_BODIES_H
#define EXAMPLES_BULLET_TERRAIN_BODIES_H

#include <ashlar/ashlar.h>
#include <btBulletDynamicsCommon.h>

#include <array>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

inline void check(ashlar_status status) {
    if (status != ASHLAR_OK) throw std::runtime_error(ashlar_status_describe(status));
}

using Snapshot = std::shared_ptr<const ashlar_snapshot>;

inline Snapshot take_snapshot(const ashlar_world *world) {
    ashlar_snapshot *snapshot = nullptr;
    check(ashlar_world_take_snapshot(world, &snapshot));
    return {snapshot, ashlar_snapshot_release};
}

// The boxes of one chunk as one static body, which stays in the Bullet world until this is
// destroyed.
class BoxBody {
  public:
    BoxBody(btDynamicsWorld &physics, const int32_t origin[3], const ashlar_collider_box *boxes,
            size_t count);
    BoxBody(const BoxBody &) = delete;
    BoxBody &operator=(const BoxBody &) = delete;
    ~BoxBody();

  private:
    btDynamicsWorld &physics_;
    std::vector<std::unique_ptr<btBoxShape>> shapes_;
    btCompoundShape compound_;
    btRigidBody body_{0, nullptr, &compound_};
};

// A cell is one of Bullet's units.
class TerrainBodies {
  public:
    explicit TerrainBodies(btDynamicsWorld &physics) : physics_(physics) {}

    // Call both with the same snapshot before each physics step. Colliders may lag behind the
    // cells, and the safety overlays cover what has changed since.
    void sync_colliders(const Snapshot &now);
    void sync_safety_overlays(const Snapshot &now);

    size_t overlay_count() const {
        return overlays_.bodies.size();
    }

  private:
    using Chunk = std::array<int32_t, 3>;

    struct Layer {
        Snapshot seen;
        std::map<Chunk, std::unique_ptr<BoxBody>> bodies;

        // Drops the bodies of the chunks that differ in `now`, and lists those chunks.
        std::vector<Chunk> advance(const Snapshot &now, ashlar_subject subject);
    };

    btDynamicsWorld &physics_;
    Layer colliders_;
    Layer overlays_;
};

#endif
