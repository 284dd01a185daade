// scale.*: Ashlar against itself, in a larger world and on more threads.
#include "random.h"
#include "rows.h"
#include "world.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace {

constexpr int edit_count = 2000;
constexpr int worker_repeats = 25;

using ChunkCells = std::array<ashlar_material_id, ASHLAR_CHUNK_CELLS>;

std::vector<ChunkCells> mixed_chunks(const Scene &scene) {
    std::vector<ChunkCells> chunks;
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ChunkCells cells;
        auto next = cells.begin();
        for_each_cell(chunk_size, 1,
                      [&](const Cell &cell) { *next++ = scene.at(offset(corner, cell)); });
        if (!std::equal(cells.begin() + 1, cells.end(), cells.begin())) chunks.push_back(cells);
    });
    return chunks;
}

// A block of mixed chunks, all meshed. Each has its number written into it, so no two are alike.
class Quarry {
  public:
    Quarry(const std::vector<ChunkCells> &chunks, const Cell &size) : size_(size) {
        ashlar_edit *edit = nullptr;
        require(ashlar_edit_begin(world_.get(), nullptr, &edit));
        size_t number = 0;
        for_each_cell(size, ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
            ChunkCells cells = chunks[number % chunks.size()];
            for (size_t bit = 0; bit < 17; bit++) cells[bit] = number >> bit & 1;
            const ashlar_box box = chunk_cells(corner);
            ashlar_edit_write_cells(edit, &box, cells.data(), nullptr);
            number++;
        });
        commit(edit);
        require(ashlar_world_update(world_.get(), nullptr, nullptr));
    }

    // New cells every time, so that the large world cannot stay in the cache.
    void dig_and_build() {
        for (int i = 0; i < edit_count; i++) {
            const Cell cell = random_.cell(size_);
            ashlar_material_id old = ASHLAR_AIR;
            require(ashlar_snapshot_get_cell(take_snapshot(world_.get()).get(), cell.data(), &old));
            ashlar_edit *edit = nullptr;
            require(ashlar_edit_begin(world_.get(), nullptr, &edit));
            ashlar_edit_set_cell(edit, cell.data(), old == ASHLAR_AIR);
            commit(edit);
            ashlar_update_result result{};
            result.struct_size = sizeof result;
            require(ashlar_world_update(world_.get(), nullptr, &result));
            all_published &= result.meshes_published > 0 && result.jobs_left == 0;
        }
    }

    bool all_published = true;

  private:
    WorldPointer world_ = create_air_world(nullptr);
    Cell size_;
    Random random_{1};
};

void edit(Trial &trial) {
    const std::vector<ChunkCells> chunks = mixed_chunks(trial.stage.scene);
    if (chunks.empty()) return trial.note("the scene has no mixed chunk");
    Quarry small(chunks, {160, 160, 160});
    Quarry large(chunks, {800, 640, 800});
    std::vector<Rival> rivals;
    if (trial.with_peers()) rivals.push_back({"1,000", [&] { small.dig_and_build(); }});
    const Race race = Trial::race([&] { large.dig_and_build(); }, rivals);
    if (!small.all_published || !large.all_published) trial.fail("an edit published no mesh");
    const double each = 1e6 / edit_count;
    trial.report({"us", false, 2}, race.ours * each, race.peer, race.theirs * each);
}

double wall_seconds(const std::function<void()> &work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Touches no memory, so what it gains from a second thread is all that the machine has to give.
void compute(int rounds) {
    Random random(1);
    double sum = 0;
    for (int i = 0; i < rounds; i++) sum += random.fraction();
    const volatile double kept = sum;
    (void)kept;
}

double time_computing(int threads) {
    constexpr int rounds = 20000000;
    return wall_seconds([&] {
        std::thread other(compute, threads > 1 ? rounds / 2 : 0);
        compute(rounds / threads);
        other.join();
    });
}

double time_deriving(Stage &stage, int threads, uint32_t *out_meshes) {
    const WorldPointer world = copy_world(stage.scene, stage.get<World>());
    ashlar_pool *created = nullptr;
    if (threads > 1) require(ashlar_pool_create(world.get(), nullptr, &created, nullptr));
    const std::unique_ptr<ashlar_pool, decltype(&ashlar_pool_destroy)> pool(created,
                                                                            ashlar_pool_destroy);
    ashlar_update_result result{};
    result.struct_size = sizeof result;
    const double seconds = wall_seconds([&] {
        require(pool ? ashlar_pool_update(pool.get(), nullptr, &result)
                     : ashlar_world_update(world.get(), nullptr, &result));
    });
    *out_meshes = result.meshes_published;
    return seconds;
}

void workers(Trial &trial) {
    double deriving[2] = {INFINITY, INFINITY};
    double computing[2] = {INFINITY, INFINITY};
    uint32_t meshes[2] = {};
    for (int repeat = 0; repeat < worker_repeats; repeat++) {
        for (int i = 0; i < 2; i++) {
            deriving[i] = std::min(deriving[i], time_deriving(trial.stage, i + 1, &meshes[i]));
            if (trial.with_peers()) computing[i] = std::min(computing[i], time_computing(i + 1));
        }
    }
    if (meshes[0] != meshes[1]) trial.fail("two threads published another number of meshes");
    trial.note(std::to_string(deriving[0] * 1e3) + " ms on one thread, " +
               std::to_string(deriving[1] * 1e3) + " on two");
    trial.report({"speed-up", true, 2}, deriving[0] / deriving[1],
                 trial.with_peers() ? "a loop" : nullptr, computing[0] / computing[1]);
}

} // namespace

std::vector<Row> scale_rows() {
    return {{"scale.edit", Scenes::realistic, edit}, {"scale.workers", Scenes::realistic, workers}};
}
