// mesh.smooth: from a snapshot to indexed triangles, by marching cubes.
#include "peers/openvdb_mesher.h"
#include "rows.h"
#include "world.h"

#include <algorithm>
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
    std::vector<std::array<double, 3>> points;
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
        for (size_t i = 0; i < count; i++) points.push_back(point(i));
    });
    std::sort(points.begin(), points.end());
    tally.crossings = size_t(std::unique(points.begin(), points.end()) - points.begin());
    return tally;
}

// The peer's surface is the dual of ours: it has a quad for each of our points, and nearly the same
// volume.
void compare(Trial &trial, const SurfaceTally &ours, const SurfaceTally &theirs) {
    if (std::abs(ours.volume / theirs.volume - 1) > 0.005 || ours.crossings != theirs.crossings) {
        trial.fail(std::to_string(ours.crossings) + " points hold " + std::to_string(ours.volume) +
                   " cells, but OpenVDB's " + std::to_string(theirs.crossings) + " quads hold " +
                   std::to_string(theirs.volume));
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
