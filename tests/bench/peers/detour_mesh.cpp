#include "peers/detour_mesh.h"

#include <DetourNavMeshBuilder.h>

#include <algorithm>
#include <stdexcept>

namespace {

constexpr int max_nodes = 65535;
constexpr int max_corners = 8192;

} // namespace

void require_step(bool succeeded, const char *step) {
    if (!succeeded) throw std::runtime_error(std::string("Recast and Detour could not ") + step);
}

DetourMesh::DetourMesh(const rcConfig &config, const dtNavMeshParams &tiling, const Vector &reach)
    : config_(config), reach_{float(reach[0]), float(reach[1]), float(reach[2])},
      mesh_(dtAllocNavMesh(), dtFreeNavMesh), query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery),
      corridor_(max_corners), corners_(3 * size_t{max_corners}) {
    require_step(dtStatusSucceed(mesh_->init(&tiling)), "hold so many tiles");
    require_step(dtStatusSucceed(query_->init(mesh_.get(), max_nodes)), "make a query");
}

void DetourMesh::set_tile(int x, int z, rcCompactHeightfield &field) {
    rcContext context(false);
    const Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    require_step(rcBuildContours(&context, field, config_.maxSimplificationError,
                                 config_.maxEdgeLen, *contours),
                 "trace contours");
    if (const dtTileRef old = mesh_->getTileRefAt(x, z, 0))
        mesh_->removeTile(old, nullptr, nullptr);
    if (contours->nconts == 0) return;

    const Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    require_step(rcBuildPolyMesh(&context, *contours, config_.maxVertsPerPoly, *polygons),
                 "make polygons");
    if (polygons->npolys == 0) return;
    Owned<rcPolyMeshDetail> detail(nullptr, rcFreePolyMeshDetail);
    if (config_.detailSampleDist > 0) {
        detail.reset(rcAllocPolyMeshDetail());
        require_step(rcBuildPolyMeshDetail(&context, *polygons, field, config_.detailSampleDist,
                                           config_.detailSampleMaxError, *detail),
                     "make a detail mesh");
    }
    add_tile(x, z, *polygons, detail.get());
}

void DetourMesh::add_tile(int x, int z, rcPolyMesh &polygons, const rcPolyMeshDetail *detail) {
    require_step(polygons.npolys <= mesh_->getParams()->maxPolys, "number so many polygons");
    std::fill_n(polygons.flags, polygons.npolys, 1);
    dtNavMeshCreateParams tile{};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    if (detail) {
        tile.detailMeshes = detail->meshes;
        tile.detailVerts = detail->verts;
        tile.detailVertsCount = detail->nverts;
        tile.detailTris = detail->tris;
        tile.detailTriCount = detail->ntris;
    }
    tile.tileX = x;
    tile.tileY = z;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.walkableHeight = float(config_.walkableHeight) * config_.ch;
    tile.walkableRadius = float(config_.walkableRadius) * config_.cs;
    tile.walkableClimb = float(config_.walkableClimb) * config_.ch;
    tile.cs = config_.cs;
    tile.ch = config_.ch;
    tile.buildBvTree = true;

    unsigned char *data = nullptr;
    int size = 0;
    require_step(dtCreateNavMeshData(&tile, &data, &size), "pack a tile");
    const bool added = dtStatusSucceed(mesh_->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr));
    if (!added) dtFree(data);
    require_step(added, "add a tile");
}

dtPolyRef DetourMesh::find_nearest(const Vector &point, float out_nearest[3]) const {
    const float center[3] = {float(point[0]), float(point[1]), float(point[2])};
    dtPolyRef polygon = 0;
    query_->findNearestPoly(center, reach_, &filter_, &polygon, out_nearest);
    return polygon;
}

bool DetourMesh::has_place(const Vector &point) const {
    float nearest[3];
    return find_nearest(point, nearest) != 0;
}

bool DetourMesh::find_path(const Vector &start, const Vector &goal) {
    float from[3];
    float to[3];
    const dtPolyRef first = find_nearest(start, from);
    const dtPolyRef last = find_nearest(goal, to);
    if (!first || !last) return false;
    int count = 0;
    query_->findPath(first, last, from, to, &filter_, corridor_.data(), &count, max_corners);
    // A partial path counts as a success too.
    if (count == 0 || corridor_[count - 1] != last) return false;
    return dtStatusSucceed(query_->findStraightPath(from, to, corridor_.data(), count,
                                                    corners_.data(), nullptr, nullptr,
                                                    &corner_count_, max_corners));
}

double DetourMesh::path_length() const {
    double sum = 0;
    for (size_t i = 1; i < size_t(corner_count_); i++) {
        sum += rcVdist(&corners_[3 * i - 3], &corners_[3 * i]);
    }
    return sum;
}
