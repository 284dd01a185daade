// collider.*: from cells to the merged boxes that a physics engine is given. These have no peer.
#include "rows.h"
#include "sweep_sets.h"
#include "world.h"

namespace {

using HaloPointer = std::unique_ptr<ashlar_halo, decltype(&ashlar_halo_destroy)>;
using ColliderPointer = std::unique_ptr<const ashlar_collider, decltype(&ashlar_collider_release)>;

constexpr Unit microseconds = {"us", false, 3};
constexpr int32_t region_side = 4;
constexpr Cell region_size = {region_side, region_side, region_side};
constexpr size_t region_cells = size_t{region_side} * region_side * region_side;

Cell to_cell(const float point[3]) {
    return {int32_t(point[0]), int32_t(point[1]), int32_t(point[2])};
}

// Whether the boxes, which are relative to `corner`, hold each solid cell of the region exactly
// once and nothing else.
bool boxes_match_scene(const Scene &scene, const Cell &corner, const Cell &size, uint32_t flags,
                       const ashlar_collider_box *boxes, size_t count) {
    Scene covered(chunk_size);
    bool matches = true;
    for (size_t i = 0; i < count; i++) {
        const Cell min = to_cell(boxes[i].min);
        Cell extent = to_cell(boxes[i].max);
        for (int axis = 0; axis < 3; axis++) {
            if (min[axis] < 0 || extent[axis] > size[axis]) return false;
            extent[axis] -= min[axis];
        }
        for_each_cell(extent, 1, [&](const Cell &within) {
            const Cell cell = offset(min, within);
            const bool same_material = scene.at(offset(corner, cell)) == boxes[i].material;
            if (flags & ASHLAR_COLLIDER_KEEP_MATERIALS && !same_material) matches = false;
            if (covered.at(cell)) matches = false;
            covered.set(cell, 1);
        });
    }
    for_each_cell(size, 1, [&](const Cell &cell) {
        if ((scene.at(offset(corner, cell)) != 0) != (covered.at(cell) != 0)) matches = false;
    });
    return matches;
}

// Whether any solid cell of a chunk is next to air, so that the chunk must have a collider.
bool has_surface(const Scene &scene, const Cell &corner) {
    bool found = false;
    for_each_cell(chunk_size, 1, [&](const Cell &within) {
        const Cell cell = offset(corner, within);
        for (int face = 0; face < 6 && !found && scene.at(cell) != 0; face++) {
            Cell next = cell;
            next[face / 2] += face & 1 ? 1 : -1;
            found = scene.at(next) == 0;
        }
    });
    return found;
}

ColliderPointer build_collider(const HaloPointer &halo, const ashlar_collider_options &options) {
    ashlar_collider *collider = nullptr;
    require(ashlar_collider_build(halo.get(), &options, &collider));
    return {collider, ashlar_collider_release};
}

// The chunks that have a collider.
struct SurfaceChunks {
    std::vector<HaloPointer> halos;
    size_t box_count = 0;
};

// Builds every chunk's collider once, and checks it against the scene.
SurfaceChunks find_surface_chunks(Trial &trial, const ashlar_collider_options &options) {
    const Scene &scene = trial.stage.scene;
    const ashlar_snapshot *snapshot = trial.stage.get<World>().snapshot();
    ashlar_footprint footprint;
    require(ashlar_collider_get_footprint(&options, &footprint));
    SurfaceChunks chunks;
    size_t wrong = 0;
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        const Cell chunk = {corner[0] / ASHLAR_CHUNK_SIZE, corner[1] / ASHLAR_CHUNK_SIZE,
                            corner[2] / ASHLAR_CHUNK_SIZE};
        ashlar_halo *created = nullptr;
        require(ashlar_halo_create(snapshot, chunk.data(), &footprint, &created));
        HaloPointer halo(created, ashlar_halo_destroy);
        const ColliderPointer collider = build_collider(halo, options);
        const ashlar_collider_box *boxes = nullptr;
        size_t count = 0;
        require(ashlar_collider_get_boxes(collider.get(), &boxes, &count));
        if (trial.with_peers()) {
            wrong += collider ? !boxes_match_scene(scene, corner, chunk_size, options.flags, boxes,
                                                   count)
                              : has_surface(scene, corner);
        }
        chunks.box_count += count;
        if (collider) chunks.halos.push_back(std::move(halo));
    });
    if (wrong > 0) trial.fail(std::to_string(wrong) + " colliders differ from the scene");
    if (chunks.halos.empty()) throw std::runtime_error("the scene has nothing solid");
    return chunks;
}

template <uint32_t flags> void count_boxes(Trial &trial) {
    const SurfaceChunks chunks =
        find_surface_chunks(trial, {sizeof(ashlar_collider_options), 0, flags});
    const double mean = double(chunks.box_count) / double(chunks.halos.size());
    trial.report({"boxes", false, 1}, mean, nullptr, 0);
}

template <uint32_t flags> void time_builds(Trial &trial) {
    const ashlar_collider_options options = {sizeof options, 0, flags};
    const SurfaceChunks chunks = find_surface_chunks(trial, options);
    const auto build_all = [&] {
        for (const HaloPointer &halo : chunks.halos) build_collider(halo, options);
    };
    const double seconds = Trial::race(build_all, {}).ours;
    trial.report(microseconds, seconds * 1e6 / double(chunks.halos.size()), nullptr, 0);
}

// Small regions around the feet of standing bodies: two layers of cells below them and two above.
std::vector<ashlar_box> regions_at_surface(const Scene &scene) {
    const Moves moves = step_moves(scene, 0);
    std::vector<ashlar_box> regions(moves.count());
    for (size_t i = 0; i < regions.size(); i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            regions[i].min[axis] = int32_t(moves.starts[3 * i + axis]) - region_side / 2;
            regions[i].max[axis] = regions[i].min[axis] + region_side - 1;
        }
    }
    return regions;
}

void time_listing(Trial &trial) {
    const Scene &scene = trial.stage.scene;
    const ashlar_snapshot *snapshot = trial.stage.get<World>().snapshot();
    const std::vector<ashlar_box> regions = regions_at_surface(scene);
    ashlar_collider_box boxes[region_cells];
    const auto list = [&](const ashlar_box &region) {
        size_t count = 0;
        require(
            ashlar_snapshot_list_boxes(snapshot, &region, nullptr, boxes, region_cells, &count));
        return count;
    };
    if (trial.with_peers()) {
        size_t wrong = 0;
        for (const ashlar_box &region : regions) {
            const Cell corner = {region.min[0], region.min[1], region.min[2]};
            wrong += !boxes_match_scene(scene, corner, region_size, 0, boxes, list(region));
        }
        if (wrong > 0) trial.fail(std::to_string(wrong) + " regions differ from the scene");
    }
    const auto list_all = [&] {
        for (const ashlar_box &region : regions) list(region);
    };
    const double seconds = Trial::race(list_all, {}).ours;
    trial.report(microseconds, seconds * 1e6 / double(regions.size()), nullptr, 0);
}

} // namespace

std::vector<Row> collider_rows() {
    return {{"collider.boxes", Scenes::realistic, count_boxes<0>},
            {"collider.boxes.keep", Scenes::realistic, count_boxes<ASHLAR_COLLIDER_KEEP_MATERIALS>},
            {"collider.build", Scenes::realistic, time_builds<0>},
            {"collider.build.keep", Scenes::realistic, time_builds<ASHLAR_COLLIDER_KEEP_MATERIALS>},
            {"collider.list", Scenes::realistic, time_listing}};
}
