// ashlar-bullet: crates simulated in Bullet, on terrain that is dug and built under them faster
// than its colliders are rebuilt. With --no-safety-overlay it fails, which shows what the safety
// overlay is for.
#include "terrain_bodies.h"

#include <cmath>
#include <cstdio>
#include <string>

namespace {

const ashlar_material_id STONE = 1;
const int STEPS_PER_SECOND = 120, PIT_DEPTH = 40, SHELF_TOP = 5;

const btScalar HALF_CRATE = 0.5;

struct Physics {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

std::shared_ptr<ashlar_world> make_world() {
    ashlar_world_options options{};
    options.struct_size = sizeof options;
    options.artifacts = ASHLAR_ARTIFACT_COLLIDER;
    ashlar_world *world = nullptr;
    check(ashlar_world_create(&options, &world, nullptr));
    std::shared_ptr<ashlar_world> owner(world, ashlar_world_destroy);
    ashlar_edit *edit = nullptr;
    ashlar_edit_begin(world, nullptr, &edit);
    ashlar_edit_add_background(edit, nullptr, ASHLAR_AIR);
    check(ashlar_edit_commit(edit, nullptr, nullptr));
    return owner;
}

void expect(bool holds, const std::string &what) {
    if (!holds) throw std::runtime_error(what);
}

class Quarry {
  public:
    explicit Quarry(bool use_overlay) : use_overlay_(use_overlay) {
        fill({{-48, -64, -48}, {47, -1, 47}}, STONE);
        rebuild(0);
    }

    Quarry(const Quarry &) = delete;
    Quarry &operator=(const Quarry &) = delete;

    ~Quarry() {
        for (const auto &crate : crates_) physics_.world.removeRigidBody(crate.get());
    }

    const btRigidBody &drop_crate(const btVector3 &center) {
        btVector3 inertia;
        crate_shape_.calculateLocalInertia(1, inertia);
        crates_.push_back(std::make_unique<btRigidBody>(1, nullptr, &crate_shape_, inertia));
        crates_.back()->getWorldTransform().setOrigin(center);
        physics_.world.addRigidBody(crates_.back().get());
        return *crates_.back();
    }

    void fill(const ashlar_box &cells, ashlar_material_id material) {
        ashlar_edit *edit = nullptr;
        ashlar_edit_begin(world_.get(), nullptr, &edit);
        ashlar_edit_fill_box(edit, &cells, material);
        check(ashlar_edit_commit(edit, nullptr, nullptr));
    }

    // A `max_jobs` of 0 runs every job.
    void rebuild(uint32_t max_jobs) {
        ashlar_update_options options{};
        options.struct_size = sizeof options;
        options.max_jobs = max_jobs;
        check(ashlar_world_update(world_.get(), &options, nullptr));
    }

    void run(int steps) {
        for (int i = 0; i < steps; i++) {
            const Snapshot now = take_snapshot(world_.get());
            terrain_.sync_colliders(now);
            if (use_overlay_) terrain_.sync_safety_overlays(now);
            physics_.world.stepSimulation(btScalar(1) / STEPS_PER_SECOND, 0);
            for (const auto &crate : crates_) expect_in_air(now, *crate);
        }
    }

    size_t overlay_count() const {
        return terrain_.overlay_count();
    }

  private:
    static void expect_in_air(const Snapshot &now, const btRigidBody &crate) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = int32_t(std::floor(crate.getWorldTransform().getOrigin()[axis]));
        ashlar_material_id material = ASHLAR_UNKNOWN;
        check(ashlar_snapshot_get_cell(now.get(), cell, &material));
        expect(material == ASHLAR_AIR, "a crate is in the stone at y = " + std::to_string(cell[1]));
    }

    bool use_overlay_;
    std::shared_ptr<ashlar_world> world_ = make_world();
    Physics physics_;
    TerrainBodies terrain_{physics_.world};
    btBoxShape crate_shape_{btVector3(HALF_CRATE, HALF_CRATE, HALF_CRATE)};
    std::vector<std::unique_ptr<btRigidBody>> crates_;
};

void expect_on_floor(const btRigidBody &crate, int floor) {
    const double bottom = crate.getWorldTransform().getOrigin().y() - HALF_CRATE;
    expect(std::fabs(bottom - floor) < 0.05 && crate.getLinearVelocity().length() < 0.05,
           "a crate is at y = " + std::to_string(bottom) + ", and not at rest on " +
               std::to_string(floor));
}

// No rebuild runs until the crate has landed, so only the safety overlay holds the shelf.
void build_under_a_falling_crate(Quarry &quarry) {
    const btRigidBody &crate = quarry.drop_crate({24, 12, 24});
    quarry.run(STEPS_PER_SECOND);
    quarry.fill({{22, SHELF_TOP - 1, 22}, {25, SHELF_TOP - 1, 25}}, STONE);
    quarry.run(STEPS_PER_SECOND);
    expect_on_floor(crate, SHELF_TOP);
    quarry.rebuild(0);
    quarry.run(STEPS_PER_SECOND);
    expect_on_floor(crate, SHELF_TOP);
    expect(quarry.overlay_count() == 0, "an overlay outlived its rebuild");
    std::puts("a shelf caught a falling crate before its collider was built");
}

// The pit lies where four chunks meet, and goes down into enclosed rock, which has no colliders. It
// is dug faster than colliders are rebuilt.
void dig_under_sleeping_crates(Quarry &quarry) {
    std::vector<const btRigidBody *> crates;
    for (int z = -2; z <= 2; z += 2) {
        for (int x = -2; x <= 2; x += 2)
            crates.push_back(&quarry.drop_crate({btScalar(x), 1, btScalar(z)}));
    }
    quarry.run(3 * STEPS_PER_SECOND);
    for (const btRigidBody *crate : crates) expect(!crate->isActive(), "a crate never slept");
    for (int y = -1; y >= -PIT_DEPTH; y--) {
        quarry.fill({{-6, y, -6}, {5, y, 5}}, ASHLAR_AIR);
        quarry.rebuild(2);
        quarry.run(STEPS_PER_SECOND / 10);
    }
    quarry.rebuild(0);
    quarry.run(4 * STEPS_PER_SECOND);
    for (const btRigidBody *crate : crates) expect_on_floor(*crate, -PIT_DEPTH);
    std::printf("%zu crates woke, and followed a pit down %d cells\n", crates.size(), PIT_DEPTH);
}

} // namespace

int main(int argc, char **argv) {
    try {
        const bool use_overlay = argc == 1;
        expect(use_overlay || (argc == 2 && std::string(argv[1]) == "--no-safety-overlay"),
               "the only option is --no-safety-overlay");
        Quarry quarry(use_overlay);
        build_under_a_falling_crate(quarry);
        dig_under_sleeping_crates(quarry);
        return 0;
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "ashlar-bullet: %s\n", failure.what());
        return 1;
    }
}
