// storage.*: what the cells cost to keep and to read.
#include "peers/nanovdb_values.h"
#include "random.h"
#include "rows.h"
#include "world.h"

#include <algorithm>
#include <cstdlib>

namespace {

constexpr size_t read_count = 1000000;

// `user` is the count of live bytes.
void *allocate_counted(void *user, size_t size, size_t alignment) {
    void *memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, sizeof(void *)), size) != 0) return nullptr;
    *static_cast<size_t *>(user) += size;
    return memory;
}

void deallocate_counted(void *user, void *memory, size_t size) {
    *static_cast<size_t *>(user) -= size;
    std::free(memory);
}

// Cells to read, and room for each side's answers.
struct Reads {
    explicit Reads(size_t count) : cells(count), ours(count), theirs(count) {}

    void read_ours(const World &world) {
        static_assert(sizeof(Cell) == 3 * sizeof(int32_t));
        require(ashlar_snapshot_get_cell_batch(world.snapshot(), cells[0].data(), cells.size(),
                                               ours.data()));
    }

    // Reads from both sides, and fails the trial at the first difference.
    void compare(Trial &trial, const World &world, const NanoVdbValues &peer) {
        read_ours(world);
        peer.read(cells, theirs.data());
        const size_t i =
            std::mismatch(ours.begin(), ours.end(), theirs.begin()).first - ours.begin();
        if (i == cells.size()) return;
        trial.fail("cell " + std::to_string(cells[i][0]) + " " + std::to_string(cells[i][1]) + " " +
                   std::to_string(cells[i][2]) + " is " + std::to_string(ours[i]) + ", but " +
                   std::to_string(theirs[i]) + " in NanoVDB");
    }

    std::vector<Cell> cells;
    std::vector<uint16_t> ours;
    std::vector<uint16_t> theirs;
};

void compare_all_cells(Trial &trial, const World &world, const NanoVdbValues &peer) {
    Reads reads(ASHLAR_CHUNK_CELLS);
    for_each_cell(trial.stage.scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        if (trial.failed()) return;
        Cell *next = reads.cells.data();
        for_each_cell(chunk_size, 1, [&](const Cell &cell) { *next++ = offset(corner, cell); });
        reads.compare(trial, world, peer);
    });
}

void bytes(Trial &trial) {
    const Unit unit = {"bytes", false, 0};
    size_t live = 0;
    const ashlar_allocator counter = {allocate_counted, deallocate_counted, &live};
    const World world(trial.stage.scene, &counter);
    if (!trial.with_peers()) return trial.report(unit, double(live), nullptr, 0);

    const NanoVdbValues &peer = trial.stage.get<NanoVdbValues>();
    compare_all_cells(trial, world, peer);
    trial.report(unit, double(live), "NanoVDB", double(peer.bytes()));
}

// Beside the least that plain code keeps: a byte for each cell of the chunks that are not uniform.
void plain(Trial &trial) {
    const Scene &scene = trial.stage.scene;
    size_t live = 0;
    const ashlar_allocator counter = {allocate_counted, deallocate_counted, &live};
    const World world(scene, &counter);
    const size_t theirs = count_mixed_chunks(scene) * ASHLAR_CHUNK_CELLS;
    trial.report({"bytes", false, 0}, double(live), "arrays", double(theirs));
}

void get(Trial &trial) {
    const World &world = trial.stage.get<World>();
    Reads reads(read_count);
    Random random(1);
    for (Cell &cell : reads.cells) cell = random.cell(trial.stage.scene.size());

    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const NanoVdbValues &peer = trial.stage.get<NanoVdbValues>();
        reads.compare(trial, world, peer);
        rivals.push_back(
            {"NanoVDB", [&peer, &reads] { peer.read(reads.cells, reads.theirs.data()); }});
    }
    trial.report_rate("Mreads/s", read_count, Trial::race([&] { reads.read_ours(world); }, rivals));
}

} // namespace

std::vector<Row> storage_rows() {
    return {{"storage.bytes", Scenes::all, bytes},
            {"storage.plain", Scenes::all, plain},
            {"storage.get", Scenes::all, get}};
}
