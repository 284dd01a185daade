// frame.read and frame.scan: reading cells one call at a time, as gameplay code does.
#include "baselines/chunk_table.h"
#include "random.h"
#include "rows.h"
#include "world.h"

namespace {

enum class Call { cursor, plain };

// Visits boxes of `size` cells, each around a random standable cell, and compares the readers.
template <int32_t size, size_t box_count, Call call> void read_boxes(Trial &trial) {
    std::vector<Cell> corners = pick_standable_cells(trial.stage.scene, box_count, Random(11));
    for (Cell &corner : corners) corner = offset(corner, {-size / 2, -size / 2, -size / 2});

    // A checksum that depends on the order, so that two readers agree only cell for cell.
    const auto read_all = [&](auto get) {
        uint64_t sum = 0;
        for (const Cell &corner : corners) {
            for_each_cell({size, size, size}, 1,
                          [&](const Cell &step) { sum = sum * 3 + get(offset(corner, step)); });
        }
        return sum;
    };

    const ashlar_snapshot *snapshot = trial.stage.get<World>().snapshot();
    uint64_t ours = 0;
    uint64_t theirs = 0;
    const auto read_ours = [&] {
        ashlar_cursor cursor;
        require(ashlar_cursor_begin(&cursor, snapshot));
        ours = read_all([&](const Cell &cell) {
            ashlar_material_id material = ASHLAR_UNKNOWN;
            if constexpr (call == Call::cursor) {
                ashlar_cursor_get_cell(&cursor, cell.data(), &material);
            } else {
                ashlar_snapshot_get_cell(snapshot, cell.data(), &material);
            }
            return material;
        });
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const ChunkTable &table = trial.stage.get<ChunkTable>();
        rivals.push_back({"a table", [&] {
                              theirs = read_all([&](const Cell &c) { return table.get(c.data()); });
                          }});
    }
    const Race race = Trial::race(read_ours, rivals);
    if (trial.with_peers() && ours != theirs) trial.fail("the table reads other cells");
    trial.report_each({"ns", false, 2}, 1e9 / double(box_count * size * size * size), race);
}

} // namespace

std::vector<Row> read_rows() {
    return {
        {"frame.read", Scenes::realistic, read_boxes<3, 50000, Call::cursor>},
        {"frame.scan", Scenes::realistic, read_boxes<32, 64, Call::cursor>},
        {"frame.read.plain", Scenes::realistic, read_boxes<3, 50000, Call::plain>},
        {"frame.scan.plain", Scenes::realistic, read_boxes<32, 64, Call::plain>},
    };
}
