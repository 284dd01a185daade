// frame.cell, frame.scatter and frame.blast*: from the first write until the new meshes are usable.
#include "baselines/chunk_table.h"
#include "random.h"
#include "rows.h"
#include "world.h"

namespace {

// Writes at random standable cells, grouped into edits.
struct Writes {
    size_t edit_count;
    size_t per_edit;
    double radius; // Of a blast, or 0 to write one cell.
    std::vector<Cell> cells;

    // Every other write digs, and the rest put another material in the cell's place.
    static ashlar_material_id material(size_t index) {
        if (index % 2 == 0) return ASHLAR_AIR;
        return ashlar_material_id(1 + index / 2 % 4);
    }

    Vector center(size_t index) const {
        return {cells[index][0] + 0.5, cells[index][1] + 0.5, cells[index][2] + 0.5};
    }
};

void write_ours(ashlar_world *world, const Writes &writes) {
    for (size_t i = 0; i < writes.cells.size();) {
        ashlar_edit *edit = nullptr;
        require(ashlar_edit_begin(world, nullptr, &edit));
        for (const size_t end = i + writes.per_edit; i < end; i++) {
            if (writes.radius > 0) {
                ashlar_edit_fill_sphere(edit, writes.center(i).data(), writes.radius, ASHLAR_AIR);
            } else {
                ashlar_edit_set_cell(edit, writes.cells[i].data(), Writes::material(i));
            }
        }
        commit(edit);
        require(ashlar_world_update(world, nullptr, nullptr));
    }
}

size_t count_quads(const ashlar_mesh *mesh) {
    const ashlar_quad *quads = nullptr;
    size_t count = 0;
    require(ashlar_mesh_get_quads(mesh, &quads, &count));
    return count;
}

// The table's mesher is Ashlar's own, on a snapshot in which every write has already been made.
class BareMesher {
  public:
    explicit BareMesher(const ashlar_world *world) : snapshot_(take_snapshot(world)) {
        require(ashlar_mesh_get_footprint(nullptr, &footprint_));
    }

    // Returns the number of quads.
    size_t mesh(const Cell &chunk) const {
        ashlar_halo *halo = nullptr;
        require(ashlar_halo_create(snapshot_.get(), chunk.data(), &footprint_, &halo));
        ashlar_mesh *mesh = nullptr;
        const ashlar_status status = ashlar_mesh_build(halo, nullptr, &mesh);
        ashlar_halo_destroy(halo);
        require(status);
        const size_t count = count_quads(mesh);
        ashlar_mesh_release(mesh);
        return count;
    }

  private:
    SnapshotPointer snapshot_;
    ashlar_footprint footprint_;
};

void write_theirs(ChunkTable &table, const BareMesher &mesher, const Writes &writes) {
    for (size_t i = 0; i < writes.cells.size();) {
        for (const size_t end = i + writes.per_edit; i < end; i++) {
            if (writes.radius > 0) {
                table.blast(writes.center(i).data(), writes.radius);
            } else {
                table.set(writes.cells[i].data(), Writes::material(i));
            }
        }
        for (const Cell &chunk : table.dirty()) mesher.mesh(chunk);
        table.clear_dirty();
    }
}

void compare(Trial &trial, const ashlar_world *world, const ChunkTable &table,
             const BareMesher &mesher) {
    const SnapshotPointer snapshot = take_snapshot(world);
    for_each_cell(trial.stage.scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        if (trial.failed()) return;
        const ashlar_box box = chunk_cells(corner);
        ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
        require(ashlar_snapshot_read_cells(snapshot.get(), &box, materials, nullptr));
        const ashlar_material_id *next = materials;
        bool same = true;
        for_each_cell(chunk_size, 1, [&](const Cell &cell) {
            same &= *next++ == table.get(offset(corner, cell).data());
        });
        if (!same) trial.fail("the table holds other cells");

        const ashlar_mesh *mesh = nullptr;
        require(ashlar_snapshot_get_mesh(snapshot.get(), chunk_at(corner).data(), &mesh));
        if (count_quads(mesh) != mesher.mesh(chunk_at(corner))) trial.fail("a mesh is out of date");
    });
}

void write(Trial &trial, Writes writes) {
    Stage &stage = trial.stage;
    writes.cells =
        pick_standable_cells(stage.scene, writes.edit_count * writes.per_edit, Random(12));

    // Writes use the scene up, so each side starts every round from a new copy of it.
    WorldPointer world(nullptr, ashlar_world_destroy);
    const auto renew_ours = [&] {
        world = copy_world(stage.scene, stage.get<World>());
        require(ashlar_world_update(world.get(), nullptr, nullptr));
    };
    const auto ours = [&] { write_ours(world.get(), writes); };

    std::unique_ptr<BareMesher> mesher;
    std::unique_ptr<ChunkTable> table;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        renew_ours();
        ours();
        mesher = std::make_unique<BareMesher>(world.get());
        // Ashlar's copy has just been meshed, so the table's mesher gets as warm a cache.
        const auto renew_theirs = [&] {
            table.reset();
            table = std::make_unique<ChunkTable>(stage.get<ChunkTable>());
            for_each_cell(stage.scene.size(), ASHLAR_CHUNK_SIZE,
                          [&](const Cell &corner) { mesher->mesh(chunk_at(corner)); });
        };
        rivals.push_back({"a table", [&] { write_theirs(*table, *mesher, writes); }, renew_theirs});
    }
    const Race race = Trial::race(ours, rivals, renew_ours);
    if (trial.with_peers()) compare(trial, world.get(), *table, *mesher);
    trial.report_each({"us", false, 2}, 1e6 / double(writes.edit_count), race);
}

template <size_t edit_count, size_t per_edit, int radius> void row(Trial &trial) {
    write(trial, {edit_count, per_edit, radius, {}});
}

} // namespace

std::vector<Row> write_rows() {
    return {{"frame.cell", Scenes::realistic, row<5000, 1, 0>},
            {"frame.scatter", Scenes::realistic, row<1, 10000, 0>},
            {"frame.blast8", Scenes::realistic, row<200, 1, 8>},
            {"frame.blast32", Scenes::realistic, row<16, 1, 32>}};
}
