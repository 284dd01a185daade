#include "peers/bullet_sweeper.h"

#include "peers/collision_mesh.h"
#include "peers/textbook_boxes.h"

#include <btBulletCollisionCommon.h>

#include <cmath>
#include <map>

namespace {

constexpr int32_t chunk_width = 16;

btVector3 to_vector(const Cell &cell) {
    return {btScalar(cell[0]), btScalar(cell[1]), btScalar(cell[2])};
}

btTransform placed_at(const btVector3 &position) {
    return btTransform(btMatrix3x3::getIdentity(), position);
}

// The default margin rounds a box's edges off, which loses hits.
std::unique_ptr<btConvexShape> make_box(const btVector3 &half_extents) {
    auto box = std::make_unique<btBoxShape>(half_extents);
    box->setMargin(0);
    return box;
}

std::unique_ptr<btConvexShape> make_body(const ashlar_shape &shape) {
    const auto radius = btScalar(shape.radius);
    if (shape.kind == ASHLAR_SHAPE_SPHERE) return std::make_unique<btSphereShape>(radius);
    if (shape.kind == ASHLAR_SHAPE_CAPSULE)
        return std::make_unique<btCapsuleShape>(radius, btScalar(2 * shape.half_axis[1]));
    const double *half = shape.half_extents;
    return make_box({btScalar(half[0]), btScalar(half[1]), btScalar(half[2])});
}

} // namespace

// Bullet owns nothing that it is given. The members are in the order that lets the world go first.
class BulletSweeper::Chunks {
  public:
    Chunks(const Scene &scene, Form form) {
        if (form == Form::boxes) {
            add_boxes(scene);
        } else {
            add_meshes(scene);
        }
        broadphase_.optimize();
    }

    const btCollisionWorld &world() const {
        return world_;
    }

  private:
    void add_boxes(const Scene &scene) {
        for_each_cell(scene.size(), chunk_width, [&](const Cell &corner) {
            const std::vector<TextbookBox> boxes = merge_by_textbook(scene, corner);
            if (boxes.empty()) return;
            auto compound = std::make_unique<btCompoundShape>(true, int(boxes.size()));
            for (const TextbookBox &box : boxes) {
                const btVector3 half = to_vector(box.size) / 2;
                std::unique_ptr<btConvexShape> &shape = boxes_[box.size];
                if (!shape) shape = make_box(half);
                compound->addChildShape(placed_at(to_vector(box.corner) + half), shape.get());
            }
            compound->getDynamicAabbTree()->optimizeTopDown();
            add_chunk(corner, std::move(compound));
        });
    }

    void add_meshes(const Scene &scene) {
        for (const auto &[corner, quads] : mesh_for_collision(scene, chunk_width)) {
            btTriangleMesh &mesh = triangles_[corner];
            for (const CollisionQuad &q : quads) {
                mesh.addTriangle(to_vector(q[0]), to_vector(q[1]), to_vector(q[2]));
                mesh.addTriangle(to_vector(q[0]), to_vector(q[2]), to_vector(q[3]));
            }
            add_chunk(corner, std::make_unique<btBvhTriangleMeshShape>(&mesh, true));
        }
    }

    void add_chunk(const Cell &corner, std::unique_ptr<btCollisionShape> shape) {
        shape->setMargin(0);
        auto object = std::make_unique<btCollisionObject>();
        object->setCollisionShape(shape.get());
        object->setWorldTransform(placed_at(to_vector(corner)));
        shapes_.push_back(std::move(shape));
        objects_.push_back(std::move(object));
        world_.addCollisionObject(objects_.back().get(), btBroadphaseProxy::StaticFilter,
                                  btBroadphaseProxy::DefaultFilter);
    }

    std::map<Cell, std::unique_ptr<btConvexShape>> boxes_; // One of each size.
    std::map<Cell, btTriangleMesh> triangles_;
    std::vector<std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btCollisionObject>> objects_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

BulletSweeper::BulletSweeper(const Scene &scene, Form form)
    : chunks_(std::make_unique<Chunks>(scene, form)) {}

BulletSweeper::~BulletSweeper() = default;

void BulletSweeper::sweep(const ashlar_shape &shape, const float *starts, const float *motions,
                          size_t count, float *times) const {
    const std::unique_ptr<btConvexShape> body = make_body(shape);
    for (size_t i = 0; i < count; i++, starts += 3, motions += 3) {
        const btVector3 from(starts[0], starts[1], starts[2]);
        const btVector3 to = from + btVector3(motions[0], motions[1], motions[2]);
        btCollisionWorld::ClosestConvexResultCallback first(from, to);
        chunks_->world().convexSweepTest(body.get(), placed_at(from), placed_at(to), first);
        times[i] = first.hasHit() ? first.m_closestHitFraction : INFINITY;
    }
}
