// light.*: lighting a scene, keeping that current through edits, and the memory that it takes.
#include "baselines/queue_light.h"
#include "random.h"
#include "rows.h"
#include "world.h"

#include <algorithm>

namespace {

constexpr uint8_t roof = 1;
constexpr uint8_t first_lamp = 250;
constexpr std::array<Levels, 3> lamp_colors = {{{0, 15, 11, 6}, {0, 4, 9, 15}, {0, 12, 3, 14}}};

uint8_t lamp_material(size_t index) {
    return uint8_t(first_lamp + index % lamp_colors.size());
}

bool is_air_inside(const Scene &scene, const Cell &cell) {
    return cell[1] < scene.size()[1] && scene.at(cell) == 0;
}

// The scene with a lamp on one standable cell in 256.
struct LampScene {
    explicit LampScene(const Scene &bare) : scene(bare) {
        const size_t count = standable_cells(bare).size() / 256;
        for (const Cell &ground : pick_standable_cells(bare, count, Random(21))) {
            const Cell cell = offset(ground, {0, 1, 0});
            if (!is_air_inside(scene, cell)) continue;
            scene.set(cell, lamp_material(lamps.size()));
            lamps.push_back(cell);
        }
        std::copy(lamp_colors.begin(), lamp_colors.end(), emissions.begin() + first_lamp);
        cells = std::make_unique<World>(scene);
    }

    Scene scene;
    std::vector<Cell> lamps;
    QueueLight::Emissions emissions{};
    std::unique_ptr<World> cells;
};

// A world that derives light alone, or nothing.
WorldPointer create_world(const Scene &scene, bool has_light) {
    const ashlar_light_options light = {sizeof light, scene.size()[1]};
    ashlar_world_options options{};
    options.artifacts = ASHLAR_ARTIFACT_NONE;
    options.light = has_light ? &light : nullptr;
    WorldPointer world = create_air_world(options);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    for (size_t i = 0; i < lamp_colors.size(); i++) {
        ashlar_material lamp{};
        lamp.struct_size = sizeof lamp;
        std::copy_n(lamp_colors[i].begin() + 1, 3, lamp.emission);
        ashlar_edit_set_material(edit, lamp_material(i), &lamp);
    }
    commit(edit);
    return world;
}

// An open edit that holds the scene. Its commit finds where the sun falls, so that is timed.
ashlar_edit *begin_loading(ashlar_world *world, const Scene &scene, const World &cells) {
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world, nullptr, &edit));
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ashlar_chunk *chunk = nullptr;
        require(ashlar_snapshot_take_chunk(cells.snapshot(), chunk_at(corner).data(), &chunk));
        ashlar_edit_load_chunk(edit, chunk_at(corner).data(), chunk);
        ashlar_chunk_release(chunk);
    });
    return edit;
}

void commit_and_update(ashlar_world *world, ashlar_edit *edit) {
    commit(edit);
    require(ashlar_world_update(world, nullptr, nullptr));
}

void compare(Trial &trial, const ashlar_world *world, const QueueLight &queues) {
    const SnapshotPointer snapshot = take_snapshot(world);
    for_each_cell(trial.stage.scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        if (trial.failed()) return;
        const ashlar_box box = chunk_cells(corner);
        ashlar_light lights[ASHLAR_CHUNK_CELLS];
        ashlar_light_state state;
        require(ashlar_snapshot_read_light(snapshot.get(), &box, lights, nullptr, &state));
        const ashlar_light *next = lights;
        bool same = state == ASHLAR_LIGHT_CURRENT;
        for_each_cell(chunk_size, 1, [&](const Cell &cell) {
            same &= Levels{next->sky, next->red, next->green, next->blue} ==
                    queues.at(offset(corner, cell));
            next++;
        });
        if (!same) trial.fail("the queues give other light");
    });
}

void build(Trial &trial) {
    const LampScene &lit = trial.stage.get<LampScene>();
    WorldPointer world(nullptr, ashlar_world_destroy);
    ashlar_edit *edit = nullptr;
    const auto renew = [&] {
        world = create_world(lit.scene, true);
        edit = begin_loading(world.get(), lit.scene, *lit.cells);
    };
    std::unique_ptr<QueueLight> queues;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        queues = std::make_unique<QueueLight>(lit.scene, lit.emissions);
        rivals.push_back({"queues", [&] { queues->build(lit.lamps); }, [&] { queues->darken(); }});
    }
    const Race race = Trial::race([&] { commit_and_update(world.get(), edit); }, rivals, renew);
    if (queues) compare(trial, world.get(), *queues);
    trial.report_time(race);
}

struct Write {
    Cell cell;
    uint8_t material;
};

// Lamps on the ground and cells of a roof over it, in turn. They are placed and then removed again,
// a few dozen at a time, so that the scene stays much as it was.
std::vector<Write> plan_writes(const Scene &scene, size_t round_size) {
    const std::vector<Cell> grounds = pick_standable_cells(scene, 64 * round_size, Random(22));
    std::vector<Write> writes;
    std::vector<Cell> placed;
    for (const Cell &ground : grounds) {
        const bool is_lamp = placed.size() % 2 == 0;
        const Cell cell = offset(ground, {0, is_lamp ? 1 : 4, 0});
        if (!is_air_inside(scene, cell)) continue;
        writes.push_back({cell, is_lamp ? lamp_material(placed.size()) : roof});
        placed.push_back(cell);
        if (placed.size() < round_size) continue;
        for (const Cell &old : placed) writes.push_back({old, 0});
        placed.clear();
        if (writes.size() >= 16 * round_size) break;
    }
    for (const Cell &old : placed) writes.push_back({old, 0});
    return writes;
}

void edit(Trial &trial) {
    constexpr size_t round_size = 64;
    const LampScene &lit = trial.stage.get<LampScene>();
    const std::vector<Write> writes = plan_writes(lit.scene, round_size);
    const WorldPointer world = create_world(lit.scene, true);
    commit_and_update(world.get(), begin_loading(world.get(), lit.scene, *lit.cells));
    const auto ours = [&](size_t count) {
        for (size_t i = 0; i < count; i++) {
            ashlar_edit *edit = nullptr;
            require(ashlar_edit_begin(world.get(), nullptr, &edit));
            ashlar_edit_set_cell(edit, writes[i].cell.data(), writes[i].material);
            commit_and_update(world.get(), edit);
        }
    };
    std::unique_ptr<QueueLight> queues;
    const auto theirs = [&](size_t count) {
        for (size_t i = 0; i < count; i++) queues->set(writes[i].cell, writes[i].material);
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        queues = std::make_unique<QueueLight>(lit.scene, lit.emissions);
        queues->build(lit.lamps);
        rivals.push_back({"queues", [&] { theirs(writes.size()); }});
    }
    const Race race = Trial::race([&] { ours(writes.size()); }, rivals);
    if (queues) {
        // Stop with half of a round still in place.
        const size_t count = std::min(writes.size(), 3 * round_size / 2);
        ours(count);
        theirs(count);
        compare(trial, world.get(), *queues);
    }
    trial.report_each({"us", false, 2}, 1e6 / double(writes.size()), race);
}

double bytes_of(const Scene &scene, const World &cells, bool has_light) {
    const WorldPointer world = create_world(scene, has_light);
    commit_and_update(world.get(), begin_loading(world.get(), scene, cells));
    ashlar_world_metrics metrics{};
    metrics.struct_size = sizeof metrics;
    require(ashlar_world_get_metrics(world.get(), &metrics));
    return double(metrics.resident_bytes);
}

// What sky light adds to a world, beside a byte for each cell of the chunks that are not uniform.
void bytes(Trial &trial) {
    const Scene &scene = trial.stage.scene;
    const World &cells = trial.stage.get<World>();
    trial.report({"bytes", false, 0}, bytes_of(scene, cells, true) - bytes_of(scene, cells, false),
                 "arrays", double(count_mixed_chunks(scene) * ASHLAR_CHUNK_CELLS));
}

} // namespace

std::vector<Row> light_rows() {
    return {{"light.build", Scenes::realistic, build},
            {"light.edit", Scenes::realistic, edit},
            {"light.bytes", Scenes::all, bytes}};
}
