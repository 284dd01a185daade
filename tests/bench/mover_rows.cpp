// jolt.mover.*, mover.box and smooth.mover: one tick of one character.
#include "baselines/axis_mover.h"
#include "peers/jolt_world.h"
#include "rows.h"
#include "sweep_sets.h"
#include "world.h"

namespace {

constexpr size_t body_count = 200;
constexpr double speed = 4.3;
// Controllers part ways at the first corner, so only the distance that all cover can be compared.
constexpr double distance_tolerance = 0.15;
// Enough to tell which of Jolt's forms is faster.
constexpr int sample_ticks = 30;

Walk plan_walk(const Scene &scene, ashlar_shape_kind kind) {
    Random random(13);
    Walk walk = {make_body(kind, 0), {}, {}};
    for (const Cell &cell : pick_standable_cells(scene, body_count, random)) {
        walk.starts.push_back(
            {cell[0] + 0.5, cell[1] + 1.05 + half_height(walk.shape), cell[2] + 0.5});
    }
    while (walk.velocities.size() < body_count * Walk::tick_count / Walk::ticks_per_turn) {
        const Vector v = random.direction();
        const double scale = speed / length({v[0], 0, v[2]});
        walk.velocities.push_back({scale * v[0], 0, scale * v[2]});
    }
    return walk;
}

void walk_ours(const ashlar_snapshot *snapshot, const Walk &walk, Tracks &tracks) {
    ashlar_move_options options{};
    options.struct_size = sizeof options;
    options.step_height = Walk::step_height;
    options.snap_distance = Walk::snap_distance;
    ashlar_move_result result{};
    result.struct_size = sizeof result;
    std::vector<Vector> positions = walk.starts;
    std::vector<double> rising(body_count);
    auto next = tracks.begin();
    for (int tick = 0; tick < Walk::tick_count; tick++) {
        for (size_t i = 0; i < body_count; i++) {
            Vector v = walk.velocity(i, tick);
            v[1] = rising[i] - Walk::gravity * Walk::tick;
            const Vector motion = {v[0] * Walk::tick, v[1] * Walk::tick, v[2] * Walk::tick};
            require(ashlar_snapshot_move(snapshot, &walk.shape, positions[i].data(), motion.data(),
                                         &options, &result));
            rising[i] = result.flags & ASHLAR_MOVED_GROUNDED ? 0 : v[1];
            *next++ = positions[i] = {result.position[0], result.position[1], result.position[2]};
        }
    }
}

// The mean horizontal distance that a body covered.
double distance_of(const Tracks &tracks) {
    double sum = 0;
    for (size_t i = body_count; i < tracks.size(); i++) {
        const Vector &before = tracks[i - body_count];
        sum += length({tracks[i][0] - before[0], 0, tracks[i][2] - before[2]});
    }
    return sum / body_count;
}

// Returns the work of a peer, which fills in `tracks`. It has no name if there is none.
using FindRival = Rival (*)(Stage &, const Walk &, Tracks &tracks);

Rival plain_code(Stage &stage, const Walk &walk, Tracks &tracks) {
    return {"an array", [&] { walk_axis_by_axis(stage.scene, walk, tracks); }};
}

template <class Boxes, class Meshes> Rival engine(Stage &stage, const Walk &walk, Tracks &tracks) {
    if constexpr (Boxes::available) {
        const auto work_of = [&](const JoltWorld *jolt, int ticks) {
            return [&, jolt, ticks] { jolt->walk(walk, ticks, tracks); };
        };
        const JoltWorld *boxes = &stage.get<Boxes>();
        const JoltWorld *meshes = &stage.get<Meshes>();
        const Race heat =
            Trial::race(work_of(boxes, sample_ticks), {{"", work_of(meshes, sample_ticks)}});
        return {Boxes::name, work_of(heat.ours < heat.theirs ? boxes : meshes, Walk::tick_count)};
    }
    return {};
}

constexpr FindRival jolt = engine<JoltBoxes, JoltMeshes>;

// The scene in a world whose queries meet the surface of marching cubes.
struct SurfaceWorld {
    explicit SurfaceWorld(const Scene &scene) {
        ashlar_world_options options{};
        options.surface = ASHLAR_SURFACE_MARCHING_CUBES;
        const WorldPointer world = create_air_world(options);
        ashlar_edit *edit = nullptr;
        require(ashlar_edit_begin(world.get(), nullptr, &edit));
        write_scene(edit, scene);
        commit(edit);
        snapshot = take_snapshot(world.get());
    }

    SnapshotPointer snapshot{nullptr, ashlar_snapshot_release};
};

// The cubes of the chunks just below the scene reach its lowest cells.
[[maybe_unused]] JoltWorld::Surface triangles_of(const Scene &scene,
                                                 const ashlar_snapshot *snapshot) {
    ashlar_mesh_options options{};
    options.struct_size = sizeof options;
    options.mesher = ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_footprint footprint;
    require(ashlar_mesh_get_footprint(&options, &footprint));
    JoltWorld::Surface surface;
    for_each_cell(offset(scene.size(), chunk_size), ASHLAR_CHUNK_SIZE, [&](const Cell &shifted) {
        Cell chunk, block;
        for (int axis = 0; axis < 3; axis++) {
            chunk[axis] = shifted[axis] / ASHLAR_CHUNK_SIZE - 1;
            block[axis] =
                chunk[axis] * ASHLAR_CHUNK_SIZE / JoltWorld::mesh_width * JoltWorld::mesh_width;
        }
        ashlar_halo *halo = nullptr;
        ashlar_mesh *mesh = nullptr;
        require(ashlar_halo_create(snapshot, chunk.data(), &footprint, &halo));
        require(ashlar_mesh_build(halo, &options, &mesh));
        const ashlar_vertex *vertices = nullptr;
        const uint32_t *indices = nullptr;
        size_t vertex_count = 0;
        size_t count = 0;
        require(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &count));
        for (size_t i = 0; i < count; i++) {
            std::array<float, 3> &point = surface[block].emplace_back();
            for (int axis = 0; axis < 3; axis++)
                point[axis] = vertices[indices[i]].position[axis] +
                              float(chunk[axis] * ASHLAR_CHUNK_SIZE - block[axis]);
        }
        ashlar_mesh_release(mesh);
        ashlar_halo_destroy(halo);
    });
    return surface;
}

template <class Engine> Rival engine_on_triangles(Stage &stage, const Walk &walk, Tracks &tracks) {
    if constexpr (Engine::available) {
        const auto peer = std::make_shared<Engine>(
            stage.scene, triangles_of(stage.scene, stage.get<SurfaceWorld>().snapshot.get()));
        return {Engine::name, [&, peer] { peer->walk(walk, Walk::tick_count, tracks); }};
    }
    return {};
}

void race_walk(Trial &trial, const ashlar_snapshot *snapshot, const Walk &walk,
               FindRival find_rival) {
    Tracks ours(body_count * Walk::tick_count);
    Tracks theirs(ours.size());
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        if (Rival rival = find_rival(trial.stage, walk, theirs); rival.name)
            rivals.push_back(std::move(rival));
    }
    const Race race = Trial::race([&] { walk_ours(snapshot, walk, ours); }, rivals);
    if (race.peer && std::abs(distance_of(ours) / distance_of(theirs) - 1) > distance_tolerance) {
        trial.fail("a body walks " + std::to_string(distance_of(ours)) + " cells, but " +
                   std::to_string(distance_of(theirs)) + " with " + race.peer);
    }
    trial.report_each({"us", false, 3}, 1e6 / double(ours.size()), race);
}

template <ashlar_shape_kind kind, FindRival find_rival> void ticks(Trial &trial) {
    race_walk(trial, trial.stage.get<World>().snapshot(), plan_walk(trial.stage.scene, kind),
              find_rival);
}

void smooth_ticks(Trial &trial) {
    const ashlar_snapshot *snapshot = trial.stage.get<SurfaceWorld>().snapshot.get();
    Walk walk = plan_walk(trial.stage.scene, ASHLAR_SHAPE_CAPSULE);
    // The surface cuts across the corners of the cells, so a start beside a riser is in it.
    for (Vector &start : walk.starts) {
        ashlar_sweep_hit hit;
        require(ashlar_snapshot_push_out(snapshot, &walk.shape, start.data(), 2, nullptr, &hit));
        for (int axis = 0; axis < 3; axis++)
            start[axis] -= hit.touch.normal[axis] * hit.touch.distance;
    }
    race_walk(trial, snapshot, walk, engine_on_triangles<JoltWorld>);
}

} // namespace

std::vector<Row> mover_rows() {
    return {{"jolt.mover.box", Scenes::realistic, ticks<ASHLAR_SHAPE_BOX, jolt>},
            {"jolt.mover.capsule", Scenes::realistic, ticks<ASHLAR_SHAPE_CAPSULE, jolt>},
            {"mover.box", Scenes::realistic, ticks<ASHLAR_SHAPE_BOX, plain_code>},
            {"smooth.mover", Scenes::realistic, smooth_ticks}};
}
