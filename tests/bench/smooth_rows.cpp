// mesh.smooth: from a snapshot to indexed triangles, by marching cubes.
#include "peers/openvdb_mesher.h"
#include "rows.h"
#include "world.h"

#include <cmath>

namespace {

// The cubes of the chunks just below the scene reach its lowest cells.
template <class Use> void mesh_scene(const Scene &scene, const World &world, Use use) {
    ashlar_mesh_options options = {};
    options.struct_size = sizeof options;
    options.mesher = ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_footprint footprint;
    require(ashlar_mesh_get_footprint(&options, &footprint));
    for_each_cell(offset(scene.size(), chunk_size), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        const Cell chunk = {corner[0] / ASHLAR_CHUNK_SIZE - 1, corner[1] / ASHLAR_CHUNK_SIZE - 1,
                            corner[2] / ASHLAR_CHUNK_SIZE - 1};
        ashlar_halo *halo = nullptr;
        require(ashlar_halo_create(world.snapshot(), chunk.data(), &footprint, &halo));
        ashlar_mesh *mesh = nullptr;
        const ashlar_status status = ashlar_mesh_build(halo, &options, &mesh);
        ashlar_halo_destroy(halo);
        require(status);
        use(chunk, mesh);
        ashlar_mesh_release(mesh);
    });
}

#ifdef BENCH_OPENVDB
SurfaceTally tally_ours(Stage &stage) {
    SurfaceTally tally;
    mesh_scene(stage.scene, stage.get<World>(), [&](const Cell &chunk, const ashlar_mesh *mesh) {
        const ashlar_vertex *vertices = nullptr;
        const uint32_t *indices = nullptr;
        size_t vertex_count = 0;
        size_t count = 0;
        require(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &count));
        const auto point = [&](size_t i) {
            const float *at = vertices[indices[i]].position;
            return std::array<double, 3>{at[0] + 16.0 * chunk[0], at[1] + 16.0 * chunk[1],
                                         at[2] + 16.0 * chunk[2]};
        };
        for (size_t i = 0; i < count; i += 3) tally.add(point(i), point(i + 1), point(i + 2));
    });
    return tally;
}

// The peer's surface is the dual of ours, so the two agree only closely.
void compare(Trial &trial, const SurfaceTally &ours, const SurfaceTally &theirs) {
    if (std::abs(ours.volume / theirs.volume - 1) > 0.005 ||
        std::abs(double(ours.triangles) / double(theirs.triangles) - 1) > 0.005) {
        trial.fail(std::to_string(ours.triangles) + " triangles hold " +
                   std::to_string(ours.volume) + " cells, but OpenVDB's " +
                   std::to_string(theirs.triangles) + " hold " + std::to_string(theirs.volume));
    }
}
#endif

void smooth(Trial &trial) {
    Stage &stage = trial.stage;
    const World &world = stage.get<World>();
    std::vector<Rival> rivals;
#ifdef BENCH_OPENVDB
    if (trial.with_peers()) {
        const OpenVdbMesher &peer = stage.get<OpenVdbMesher>();
        compare(trial, tally_ours(stage), peer.tally());
        rivals.push_back({"openvdb", [&peer] { peer.mesh_scene(); }});
    }
#endif
    const auto ours = [&] {
        mesh_scene(stage.scene, world, [](const Cell &, const ashlar_mesh *) {});
    };
    trial.report_time(Trial::race(ours, rivals));
}

} // namespace

std::vector<Row> smooth_rows() {
    return {{"mesh.smooth", Scenes::realistic, smooth}};
}
