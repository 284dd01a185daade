#include "terrain_bodies.h"

namespace {

// Bullet does not wake a sleeping body when its floor is removed, so it would hang in the air.
void wake_bodies_near(btDynamicsWorld &physics, const btRigidBody &body) {
    struct Waker : btBroadphaseAabbCallback {
        bool process(const btBroadphaseProxy *proxy) override {
            static_cast<btCollisionObject *>(proxy->m_clientObject)->activate();
            return true;
        }
    } waker;
    btVector3 low, high;
    body.getAabb(low, high);
    const btVector3 margin(0.5, 0.5, 0.5);
    physics.getBroadphase()->aabbTest(low - margin, high + margin, waker);
}

std::vector<ashlar_collider_box> list_boxes(const Snapshot &now, const ashlar_box &cells) {
    std::vector<ashlar_collider_box> boxes(16);
    ashlar_status status = ASHLAR_ERROR_LIMIT;
    for (int attempt = 0; attempt < 2 && status == ASHLAR_ERROR_LIMIT; attempt++) {
        size_t count = 0;
        status = ashlar_snapshot_list_boxes(now.get(), &cells, nullptr, boxes.data(), boxes.size(),
                                            &count);
        boxes.resize(count);
    }
    check(status);
    return boxes;
}

} // namespace

BoxBody::BoxBody(btDynamicsWorld &physics, const int32_t origin[3],
                 const ashlar_collider_box *boxes, size_t count)
    : physics_(physics) {
    for (const ashlar_collider_box *box = boxes; box < boxes + count; box++) {
        const btVector3 low(box->min[0], box->min[1], box->min[2]);
        const btVector3 high(box->max[0], box->max[1], box->max[2]);
        shapes_.push_back(std::make_unique<btBoxShape>((high - low) / 2));
        compound_.addChildShape(btTransform(btQuaternion::getIdentity(), (low + high) / 2),
                                shapes_.back().get());
    }
    body_.getWorldTransform().setOrigin(
        btVector3(btScalar(origin[0]), btScalar(origin[1]), btScalar(origin[2])));
    physics_.addRigidBody(&body_);
    wake_bodies_near(physics_, body_);
}

BoxBody::~BoxBody() {
    wake_bodies_near(physics_, body_);
    physics_.removeRigidBody(&body_);
}

std::vector<TerrainBodies::Chunk> TerrainBodies::Layer::advance(const Snapshot &now,
                                                                ashlar_subject subject) {
    ashlar_diff *diff = nullptr;
    check(ashlar_diff_create(seen.get(), now.get(), subject, &diff));
    const std::shared_ptr<ashlar_diff> owner(diff, ashlar_diff_destroy);
    const ashlar_change *changes = nullptr;
    size_t count = 0;
    check(ashlar_diff_get_changes(diff, &changes, &count));
    std::vector<Chunk> chunks;
    for (size_t i = 0; i < count; i++) {
        const ashlar_box &box = changes[i].chunks;
        for (int32_t z = box.min[2]; z <= box.max[2]; z++) {
            for (int32_t y = box.min[1]; y <= box.max[1]; y++) {
                for (int32_t x = box.min[0]; x <= box.max[0]; x++) chunks.push_back({x, y, z});
            }
        }
    }
    for (const Chunk &chunk : chunks) bodies.erase(chunk);
    seen = now;
    return chunks;
}

void TerrainBodies::sync_colliders(const Snapshot &now) {
    for (const Chunk &chunk : colliders_.advance(now, ASHLAR_SUBJECT_COLLIDERS)) {
        const ashlar_collider *collider = nullptr;
        const ashlar_collider_box *boxes = nullptr;
        size_t count = 0;
        check(ashlar_snapshot_get_collider(now.get(), chunk.data(), &collider));
        check(ashlar_collider_get_boxes(collider, &boxes, &count));
        if (count == 0) continue;
        ashlar_collider_info info{};
        info.struct_size = sizeof info;
        check(ashlar_collider_get_info(collider, &info));
        colliders_.bodies[chunk] = std::make_unique<BoxBody>(physics_, info.origin, boxes, count);
    }
}

void TerrainBodies::sync_safety_overlays(const Snapshot &now) {
    for (const Chunk &chunk : overlays_.advance(now, ASHLAR_SUBJECT_SAFETY_OVERLAYS)) {
        ashlar_safety_overlay overlay;
        check(ashlar_snapshot_get_safety_overlay(now.get(), chunk.data(), &overlay));
        if (overlay.version == 0) continue;
        const std::vector<ashlar_collider_box> boxes = list_boxes(now, overlay.cells);
        if (boxes.empty()) continue;
        overlays_.bodies[chunk] =
            std::make_unique<BoxBody>(physics_, overlay.cells.min, boxes.data(), boxes.size());
    }
}
