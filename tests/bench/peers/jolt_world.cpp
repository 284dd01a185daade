#include "peers/jolt_world.h"

// Empty unless the build has found Jolt.
#ifdef BENCH_JOLT

#include "peers/collision_mesh.h"
#include "peers/textbook_boxes.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>

namespace {

using JPH::Quat;
using JPH::Vec3;
using ShapePointer = JPH::RefConst<JPH::Shape>;

constexpr int32_t chunk_width = 16;

// Must exist before any other object of Jolt's.
struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        if (JPH::Factory::sInstance) return;
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
};

template <class Triple> Vec3 to_vector(const Triple &v) {
    return {float(v[0]), float(v[1]), float(v[2])};
}

// `rounding` is the radius of a box's edges.
ShapePointer make_body(const ashlar_shape &shape, float rounding) {
    if (shape.kind == ASHLAR_SHAPE_SPHERE) return new JPH::SphereShape(float(shape.radius));
    if (shape.kind == ASHLAR_SHAPE_CAPSULE)
        return new JPH::CapsuleShape(float(shape.half_axis[1]), float(shape.radius));
    return new JPH::BoxShape(to_vector(shape.half_extents), rounding);
}

} // namespace

class JoltWorld::Bodies : Library {
  public:
    explicit Bodies(const Scene &scene) {
        layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        const Cell &size = scene.size();
        const auto chunks =
            JPH::uint(size[0] / chunk_width * (size[1] / chunk_width) * (size[2] / chunk_width));
        system.Init(chunks, 0, 1024, 1024, layers_, layer_filter_, pair_filter_);
    }

    void add_boxes(const Scene &scene) {
        std::map<Cell, ShapePointer> shapes; // One of each size.
        for_each_cell(scene.size(), chunk_width, [&](const Cell &corner) {
            JPH::StaticCompoundShapeSettings compound;
            for (const TextbookBox &box : merge_by_textbook(scene, corner)) {
                const Vec3 half = to_vector(box.size) / 2;
                ShapePointer &shape = shapes[box.size];
                if (!shape) shape = new JPH::BoxShape(half, 0);
                compound.AddShape(to_vector(box.corner) + half, Quat::sIdentity(), shape);
            }
            if (!compound.mSubShapes.empty()) add_body(corner, compound);
        });
    }

    void add_meshes(const Scene &scene) {
        for (const auto &[corner, quads] : mesh_for_collision(scene, mesh_width)) {
            JPH::TriangleList triangles;
            for (const CollisionQuad &q : quads) {
                triangles.emplace_back(to_vector(q[0]), to_vector(q[1]), to_vector(q[2]));
                triangles.emplace_back(to_vector(q[0]), to_vector(q[2]), to_vector(q[3]));
            }
            add_body(corner, JPH::MeshShapeSettings(triangles));
        }
    }

    void add_surface(const Surface &surface) {
        for (const auto &[corner, points] : surface) {
            JPH::TriangleList triangles;
            for (size_t i = 0; i < points.size(); i += 3)
                triangles.emplace_back(to_vector(points[i]), to_vector(points[i + 1]),
                                       to_vector(points[i + 2]));
            add_body(corner, JPH::MeshShapeSettings(triangles));
        }
    }

  private:
    void add_body(const Cell &corner, const JPH::ShapeSettings &shape) {
        const JPH::ShapeSettings::ShapeResult made = shape.Create();
        if (made.HasError()) throw std::runtime_error(made.GetError().c_str());
        const JPH::BodyCreationSettings body(made.Get(), to_vector(corner), Quat::sIdentity(),
                                             JPH::EMotionType::Static, 0);
        system.GetBodyInterfaceNoLock().CreateAndAddBody(body, JPH::EActivation::DontActivate);
    }

    JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter layer_filter_;
    JPH::ObjectLayerPairFilter pair_filter_;

  public:
    JPH::PhysicsSystem system; // Last, since it refers to the filters.
};

JoltWorld::JoltWorld(const Scene &scene, Form form) : bodies_(std::make_unique<Bodies>(scene)) {
    if (form == Form::boxes) {
        bodies_->add_boxes(scene);
    } else {
        bodies_->add_meshes(scene);
    }
    bodies_->system.OptimizeBroadPhase();
}

JoltWorld::JoltWorld(const Scene &scene, const Surface &surface)
    : bodies_(std::make_unique<Bodies>(scene)) {
    bodies_->add_surface(surface);
    bodies_->system.OptimizeBroadPhase();
}

JoltWorld::~JoltWorld() = default;

void JoltWorld::sweep(const ashlar_shape &shape, const float *starts, const float *motions,
                      size_t count, float *times) const {
    const ShapePointer body = make_body(shape, 0);
    const JPH::NarrowPhaseQuery &query = bodies_->system.GetNarrowPhaseQueryNoLock();
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true; // Faster, and exact for these shapes.
    for (size_t i = 0; i < count; i++, starts += 3, motions += 3) {
        const Vec3 start = to_vector(starts);
        const JPH::RShapeCast cast(body, Vec3::sOne(), JPH::RMat44::sTranslation(start),
                                   to_vector(motions));
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> first;
        query.CastShape(cast, settings, start, first);
        times[i] = first.HadHit() ? first.mHit.mFraction : INFINITY;
    }
}

void JoltWorld::walk(const Walk &walk, int tick_count, Tracks &tracks) const {
    JPH::CharacterVirtualSettings settings;
    settings.mShape = make_body(walk.shape, JPH::cDefaultConvexRadius);
    std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
    for (const Vector &start : walk.starts) {
        characters.emplace_back(new JPH::CharacterVirtual(&settings, to_vector(start),
                                                          Quat::sIdentity(), &bodies_->system));
    }
    JPH::CharacterVirtual::ExtendedUpdateSettings update;
    update.mStickToFloorStepDown = Vec3(0, float(-Walk::snap_distance), 0);
    update.mWalkStairsStepUp = Vec3(0, float(Walk::step_height), 0);
    const Vec3 gravity(0, float(-Walk::gravity), 0);
    JPH::TempAllocatorImpl scratch(1 << 20);

    auto next = tracks.begin();
    for (int tick = 0; tick < tick_count; tick++) {
        for (size_t i = 0; i < characters.size(); i++) {
            JPH::CharacterVirtual &character = *characters[i];
            Vec3 velocity = to_vector(walk.velocity(i, tick));
            if (character.GetGroundState() != JPH::CharacterBase::EGroundState::OnGround)
                velocity.SetY(character.GetLinearVelocity().GetY());
            character.SetLinearVelocity(velocity + gravity * float(Walk::tick));
            character.ExtendedUpdate(float(Walk::tick), gravity, update, {}, {}, {}, {}, scratch);
            const Vec3 at = character.GetPosition();
            *next++ = {at.GetX(), at.GetY(), at.GetZ()};
        }
    }
}

#endif
