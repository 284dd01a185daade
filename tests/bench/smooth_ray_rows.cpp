// smooth.ray: pick rays on the scene as a marching cubes surface, one call a ray.
#include "peers/embree_caster.h"
#include "ray_sets.h"
#include "rows.h"
#include "world.h"

#include <algorithm>
#include <cmath>

namespace {

// In cells. Embree works in floats, so it may put a ray this far to either side.
constexpr double tolerance = 2e-3;

// Nothing is derived: rays need no mesh.
WorldPointer create_smooth_world(const Scene &scene) {
    ashlar_world_options options = {};
    options.artifacts = ASHLAR_ARTIFACT_NONE;
    options.surface = ASHLAR_SURFACE_MARCHING_CUBES;
    WorldPointer world = create_air_world(options);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    write_scene(edit, scene);
    commit(edit);
    return world;
}

// The cubes of the chunks just below the scene reach its lowest cells.
EmbreeCaster build_peer(const Scene &scene, const ashlar_snapshot *snapshot) {
    ashlar_mesh_options options = {};
    options.struct_size = sizeof options;
    options.mesher = ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_footprint footprint;
    require(ashlar_mesh_get_footprint(&options, &footprint));
    std::vector<std::array<float, 3>> points;
    std::vector<uint32_t> corners;
    for_each_cell(offset(scene.size(), chunk_size), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        const Cell chunk = offset(chunk_at(corner), {-1, -1, -1});
        ashlar_halo *halo = nullptr;
        require(ashlar_halo_create(snapshot, chunk.data(), &footprint, &halo));
        ashlar_mesh *mesh = nullptr;
        const ashlar_status status = ashlar_mesh_build(halo, &options, &mesh);
        ashlar_halo_destroy(halo);
        require(status);
        const ashlar_vertex *vertices = nullptr;
        const uint32_t *indices = nullptr;
        size_t vertex_count = 0;
        size_t count = 0;
        require(ashlar_mesh_get_triangles(mesh, &vertices, &vertex_count, &indices, &count));
        for (size_t i = 0; i < count; i++) corners.push_back(uint32_t(points.size()) + indices[i]);
        for (size_t i = 0; i < vertex_count; i++) {
            const float *at = vertices[i].position;
            points.push_back({at[0] + float(16 * chunk[0]), at[1] + float(16 * chunk[1]),
                              at[2] + float(16 * chunk[2])});
        }
        ashlar_mesh_release(mesh);
    });
    return {points, corners};
}

// Embree is not watertight, so it can slip through an edge. A ray grazes if Embree gives Ashlar's
// answer once the ray is moved aside by the tolerance.
bool is_graze(const EmbreeCaster &embree, const ashlar_ray &ray, double ours) {
    std::vector<ashlar_ray> moved(6, ray);
    for (size_t face = 0; face < 6; face++)
        moved[face].origin[face / 2] += face & 1 ? tolerance : -tolerance;
    float times[6];
    embree.cast(to_floats(moved), times);
    return std::any_of(times, times + 6, [ours](double theirs) {
        return theirs == ours || std::abs(theirs - ours) < 0.1;
    });
}

void compare(Trial &trial, const EmbreeCaster &embree, const std::vector<ashlar_ray> &rays,
             const std::vector<ashlar_ray_hit> &hits, const std::vector<float> &times) {
    size_t grazes = 0;
    for (size_t i = 0; i < rays.size() && !trial.failed(); i++) {
        const double ours = hits[i].outcome == ASHLAR_OUTCOME_MISS ? INFINITY : hits[i].t;
        if (ours == times[i] || std::abs(ours - times[i]) <= tolerance) continue;
        if (is_graze(embree, rays[i], ours)) {
            grazes++;
        } else {
            trial.fail("Embree hits ray " + std::to_string(i) + " at " + std::to_string(times[i]) +
                       ", not " + std::to_string(ours));
        }
    }
    if (grazes > 0) trial.note("Embree differs on " + std::to_string(grazes) + " grazing rays");
}

void pick(Trial &trial) {
    const Scene &scene = trial.stage.scene;
    const WorldPointer world = create_smooth_world(scene);
    const SnapshotPointer snapshot = take_snapshot(world.get());
    const std::vector<ashlar_ray> rays = pick_rays(scene);
    std::vector<ashlar_ray_hit> hits(rays.size());
    const auto ours = [&] {
        for (size_t i = 0; i < rays.size(); i++)
            require(ashlar_snapshot_cast_ray(snapshot.get(), &rays[i], nullptr, &hits[i]));
    };
    if (!trial.with_peers())
        return trial.report_rate("Mrays/s", rays.size(), Trial::race(ours, {}));

    const EmbreeCaster embree = build_peer(scene, snapshot.get());
    const std::vector<FloatRay> rounded = to_floats(rays);
    std::vector<float> times(rays.size());
    const Rival rival = {"Embree", [&] { embree.cast(rounded, times.data()); }};
    ours();
    rival.work();
    compare(trial, embree, rays, hits, times);
    trial.report_rate("Mrays/s", rays.size(), Trial::race(ours, {rival}));
}

} // namespace

std::vector<Row> smooth_ray_rows() {
    return {{"smooth.ray", Scenes::realistic, pick}};
}
