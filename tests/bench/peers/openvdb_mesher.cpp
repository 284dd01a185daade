#include "openvdb_mesher.h"

// Empty unless the build has asked for OpenVDB and found it.
#ifdef BENCH_OPENVDB

#include <openvdb/openvdb.h>
#include <openvdb/tools/VolumeToMesh.h>
#include <tbb/global_control.h>

struct OpenVdbMesher::State {
    tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
    openvdb::FloatGrid grid{1.0F};
};

// Only the cells at the surface are active, as in a narrow band, and uniform leaves become tiles.
OpenVdbMesher::OpenVdbMesher(const Scene &scene) : state_(std::make_unique<State>()) {
    auto cells = state_->grid.getAccessor();
    for_each_cell(scene.size(), 1, [&](const Cell &cell) {
        if (!scene.at(cell)) return;
        bool buried = true;
        for (int face = 0; face < 6; face++) {
            Cell next = cell;
            next[face / 2] += face % 2 ? 1 : -1;
            if (scene.at(next)) continue;
            buried = false;
            cells.setValueOn({next[0], next[1], next[2]}, 1.0F);
        }
        const openvdb::Coord at(cell[0], cell[1], cell[2]);
        buried ? cells.setValueOff(at, -1.0F) : cells.setValueOn(at, -1.0F);
    });
    cells.clear();
    state_->grid.pruneGrid();
}

OpenVdbMesher::~OpenVdbMesher() = default;

void OpenVdbMesher::mesh_scene() const {
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(state_->grid, points, quads, 0.0);
}

SurfaceTally OpenVdbMesher::tally() const {
    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(state_->grid, points, quads, 0.0);
    const auto point = [&](uint32_t index) {
        return std::array<double, 3>{points[index][0], points[index][1], points[index][2]};
    };
    SurfaceTally tally;
    tally.crossings = quads.size();
    for (const openvdb::Vec4I &quad : quads) {
        tally.add(point(quad[0]), point(quad[1]), point(quad[2]));
        tally.add(point(quad[0]), point(quad[2]), point(quad[3]));
    }
    return tally;
}

#endif
