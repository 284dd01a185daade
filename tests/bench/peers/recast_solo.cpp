#include "peers/recast_solo.h"

namespace {

constexpr double max_columns = 1 << 26;

// The defaults of Recast's own demo.
rcConfig make_config(const std::vector<float> &positions, const SoloAgent &agent) {
    rcConfig config{};
    config.cs = 0.3F;
    config.ch = 0.2F;
    config.walkableSlopeAngle = agent.slope_degrees;
    config.walkableHeight = int(std::ceil(agent.height / config.ch));
    config.walkableClimb = int(std::floor(agent.step / config.ch));
    config.walkableRadius = int(std::ceil(agent.radius / config.cs));
    config.maxEdgeLen = 40;
    config.maxSimplificationError = 1.3F;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.ch;
    rcCalcBounds(positions.data(), int(positions.size() / 3), config.bmin, config.bmax);
    const auto span = [&](int axis) { return (config.bmax[axis] - config.bmin[axis]) / config.cs; };
    require_step((span(0) + 1) * (span(2) + 1) <= max_columns, "hold so wide a map in one tile");
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &config.width, &config.height);
    return config;
}

Owned<rcHeightfield> rasterize(const rcConfig &config, const std::vector<float> &positions,
                               const std::vector<int> &indices) {
    rcContext context(false);
    Owned<rcHeightfield> spans(rcAllocHeightfield(), rcFreeHeightField);
    const int vertex_count = int(positions.size() / 3);
    const int triangle_count = int(indices.size() / 3);
    std::vector<unsigned char> areas(triangle_count);
    rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, positions.data(), vertex_count,
                            indices.data(), triangle_count, areas.data());
    require_step(rcCreateHeightfield(&context, *spans, config.width, config.height, config.bmin,
                                     config.bmax, config.cs, config.ch) &&
                     rcRasterizeTriangles(&context, positions.data(), vertex_count, indices.data(),
                                          areas.data(), triangle_count, *spans,
                                          config.walkableClimb),
                 "rasterize the triangles");
    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, *spans);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, *spans);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, *spans);
    return spans;
}

} // namespace

DetourMesh build_solo_mesh(const std::vector<float> &positions, const std::vector<int> &indices,
                           const SoloAgent &agent) {
    const rcConfig config = make_config(positions, agent);
    const Owned<rcHeightfield> spans = rasterize(config, positions, indices);
    rcContext context(false);
    const Owned<rcCompactHeightfield> field(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require_step(
        rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, *spans,
                                  *field) &&
            rcErodeWalkableArea(&context, config.walkableRadius, *field) &&
            rcBuildDistanceField(&context, *field) &&
            rcBuildRegions(&context, *field, 0, config.minRegionArea, config.mergeRegionArea),
        "find regions");

    dtNavMeshParams tiling{};
    rcVcopy(tiling.orig, config.bmin);
    tiling.tileWidth = config.bmax[0] - config.bmin[0];
    tiling.tileHeight = config.bmax[2] - config.bmin[2];
    tiling.maxTiles = 1;
    tiling.maxPolys = 1 << 16;
    DetourMesh mesh(config, tiling, {agent.height, agent.height, agent.height});
    mesh.set_tile(0, 0, *field);
    return mesh;
}
