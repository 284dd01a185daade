#include "peers/recast_tiles.h"

#include <DetourCommon.h>

namespace {

constexpr int tile_cells = 16;
// Recast's voxels in a cell. One across is the walker's radius, rounded up.
constexpr int across = 3;
constexpr int upward = 8;
// One voxel to erode, and one beyond to tell where the tile goes on. Three more than the radius is
// usual, but only slower here.
constexpr int border = 2;
constexpr int field_width = across * tile_cells + 2 * border;
// Of Detour's 32 bits, those that tiles and polygons share.
constexpr unsigned id_bits = 22;

// With no detail mesh, a polygon may pass well above or below the ground that it stands for.
constexpr Vector reach = {0.5, 2, 0.5};

rcConfig make_config() {
    rcConfig config{};
    config.cs = 1.0F / across;
    config.ch = 1.0F / upward;
    config.walkableHeight = 15;
    config.walkableClimb = upward;
    config.walkableRadius = 1;
    config.maxSimplificationError = 1.3F;
    config.mergeRegionArea = 400;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    return config;
}

dtNavMeshParams make_tiling(const Cell &size) {
    dtNavMeshParams tiling{};
    tiling.tileWidth = tiling.tileHeight = tile_cells;
    tiling.maxTiles = int(dtNextPow2(size[0] / tile_cells * (size[2] / tile_cells)));
    tiling.maxPolys = 1 << (id_bits - dtIlog2(tiling.maxTiles));
    return tiling;
}

// Adds a run to the voxel columns of the cell that is `x` and `z` cells into the tile.
void add_run(rcContext &context, rcHeightfield &field, int x, int z, const Run &run) {
    for (int j = rcMax(border + across * z, 0); j < rcMin(border + across * (z + 1), field_width);
         j++) {
        for (int i = rcMax(border + across * x, 0);
             i < rcMin(border + across * (x + 1), field_width); i++) {
            require_step(rcAddSpan(&context, field, i, j, uint16_t(upward * run.bottom),
                                   uint16_t(upward * run.top), RC_WALKABLE_AREA, 1),
                         "add a span");
        }
    }
}

} // namespace

RecastTiles::RecastTiles(const Floors &floors)
    : mesh(make_config(), make_tiling(floors.size()), reach), floors_(floors) {
    require_step(upward * floors.size()[1] <= RC_SPAN_MAX_HEIGHT, "hold so tall a scene");
    for_each_cell({floors.size()[0], 1, floors.size()[2]}, tile_cells, [&](const Cell &corner) {
        build_tile(corner[0] / tile_cells, corner[2] / tile_cells, nullptr);
    });
}

void RecastTiles::set_cell(const Cell &cell, bool solid) {
    build_tile(cell[0] / tile_cells, cell[2] / tile_cells, solid ? &cell : nullptr);
}

void RecastTiles::build_tile(int x, int z, const Cell *extra) {
    const rcConfig config = make_config();
    const Cell corner = {x * tile_cells, 0, z * tile_cells};
    const float margin = border * config.cs;
    const float low[3] = {float(corner[0]) - margin, 0, float(corner[2]) - margin};
    const float high[3] = {float(corner[0] + tile_cells) + margin, float(floors_.size()[1]),
                           float(corner[2] + tile_cells) + margin};
    rcContext context(false);
    const Owned<rcHeightfield> spans(rcAllocHeightfield(), rcFreeHeightField);
    require_step(rcCreateHeightfield(&context, *spans, field_width, field_width, low, high,
                                     config.cs, config.ch),
                 "make a heightfield");
    constexpr int beyond = (border + across - 1) / across;
    for (int j = -beyond; j < tile_cells + beyond; j++) {
        for (int i = -beyond; i < tile_cells + beyond; i++) {
            const Floors::Column column = floors_.column(corner[0] + i, corner[2] + j);
            // From the top down, each span goes in at the head of its list.
            for (uint32_t run = column.end; run-- > column.first;) {
                add_run(context, *spans, i, j, floors_.runs()[run]);
            }
        }
    }
    if (extra) {
        const Cell &cell = *extra;
        add_run(context, *spans, cell[0] - corner[0], cell[2] - corner[2], {cell[1], cell[1] + 1});
    }

    const Owned<rcCompactHeightfield> field(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require_step(rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb,
                                           *spans, *field) &&
                     rcErodeWalkableArea(&context, config.walkableRadius, *field) &&
                     rcBuildRegionsMonotone(&context, *field, border, config.minRegionArea,
                                            config.mergeRegionArea),
                 "find regions");
    mesh.set_tile(x, z, *field);
}
