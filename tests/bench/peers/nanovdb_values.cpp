#include "peers/nanovdb_values.h"

#include <nanovdb/util/GridBuilder.h>

struct NanoVdbValues::Grid {
    nanovdb::GridHandle<> handle;
};

NanoVdbValues::NanoVdbValues(const Scene &scene) : grid_(std::make_unique<Grid>()) {
    const Cell &size = scene.size();
    const nanovdb::CoordBBox bounds({0, 0, 0}, {size[0] - 1, size[1] - 1, size[2] - 1});
    nanovdb::GridBuilder<int32_t> builder(0);
    // Unlike the builder's accessor, this call turns uniform leaves into tiles.
    builder([&](const nanovdb::Coord &at) -> int32_t { return scene.at({at[0], at[1], at[2]}); },
            bounds);

    // It overlooks a leaf's last cell in doing so.
    auto accessor = builder.getAccessor();
    for_each_cell(size, 8, [&](const Cell &corner) {
        const Cell last = offset(corner, {7, 7, 7});
        const nanovdb::Coord at(last[0], last[1], last[2]);
        if (accessor.getValue(at) != scene.at(last)) accessor.setValue(at, scene.at(last));
    });
    grid_->handle = builder.getHandle();
}

NanoVdbValues::~NanoVdbValues() = default;

size_t NanoVdbValues::bytes() const {
    return grid_->handle.size();
}

void NanoVdbValues::read(const std::vector<Cell> &cells, uint16_t *materials) const {
    const auto accessor = grid_->handle.grid<int32_t>()->getAccessor();
    for (const Cell &cell : cells) {
        *materials++ = uint16_t(accessor.getValue(nanovdb::Coord(cell[0], cell[1], cell[2])));
    }
}
