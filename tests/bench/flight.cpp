#include "flight.h"

#include "trial.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace {

constexpr int requests_at_once = 256;
constexpr ashlar_material_id stone = 1;

double wall_clock(void *) {
    using Clock = std::chrono::steady_clock;
    return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

} // namespace

Terrain::Terrain(const Scene &scene) : size_(chunk_at(scene.size())) {
    const World world(scene);
    for_each_cell(size_, 1, [&](const Cell &at) {
        ashlar_chunk *chunk = nullptr;
        require(ashlar_snapshot_take_chunk(world.snapshot(), at.data(), &chunk));
        chunks_.emplace_back(chunk, ashlar_chunk_release);
    });
    const std::vector<ashlar_material_id> cells(ASHLAR_CHUNK_CELLS, stone);
    ashlar_chunk_content content{};
    content.struct_size = sizeof content;
    content.cells = cells.data();
    ashlar_chunk *chunk = nullptr;
    require(ashlar_chunk_create(create_air_world(nullptr).get(), &content, &chunk));
    chunks_.emplace_back(chunk, ashlar_chunk_release);
}

const ashlar_chunk *Terrain::at(const int32_t chunk[3]) const {
    if (chunk[1] >= size_[1]) return nullptr;
    if (chunk[1] < 0) return chunks_.back().get();
    const size_t x = (chunk[0] % size_[0] + size_[0]) % size_[0];
    const size_t z = (chunk[2] % size_[2] + size_[2]) % size_[2];
    return chunks_[(z * size_[1] + chunk[1]) * size_[0] + x].get();
}

Flight::Flight(const Terrain &terrain, bool is_full_game, double budget)
    : terrain_(terrain), is_full_game_(is_full_game), budget_(budget) {
    const ashlar_clock clock = {wall_clock, nullptr};
    ashlar_stream_options stream{};
    stream.struct_size = sizeof stream;
    stream.max_seconds = budget;
    ashlar_mesh_options mesh{};
    mesh.struct_size = sizeof mesh;
    mesh.coarsest_level = is_full_game ? 3 : 0;
    ashlar_world_options options{};
    options.struct_size = sizeof options;
    options.artifacts = ASHLAR_ARTIFACT_MESH;
    if (is_full_game) options.artifacts |= ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION;
    options.stream = &stream;
    options.mesh = &mesh;
    options.clock = budget > 0 ? &clock : nullptr;
    ashlar_world *world = nullptr;
    require(ashlar_world_create(&options, &world, nullptr));
    world_.reset(world);
    metrics.struct_size = sizeof metrics;
}

ashlar_viewer Flight::viewer_at(double x, double z, double radius) {
    ashlar_viewer viewer{};
    viewer.struct_size = sizeof viewer;
    viewer.position[0] = x;
    viewer.position[1] = 100;
    viewer.position[2] = z;
    viewer.mesh_radius = radius;
    viewer.collider_radius = viewer.navigation_radius = 48;
    viewer.detail_distance = 96;
    return viewer;
}

void Flight::follow_viewers() {
    for (; ids_.size() > viewers.size(); ids_.pop_back())
        require(ashlar_world_remove_viewer(world_.get(), ids_.back()));
    for (size_t i = 0; i < viewers.size(); i++) {
        require(i < ids_.size()
                    ? ashlar_world_set_viewer(world_.get(), ids_[i], &viewers[i])
                    : ashlar_world_add_viewer(world_.get(), &viewers[i], &ids_.emplace_back()));
    }
}

// False once there are no more.
bool Flight::answer_some_requests() {
    for (int i = 0; i < requests_at_once; i++, loads++) {
        ashlar_request request;
        require(ashlar_world_take_request(world_.get(), &request));
        if (request.kind == ASHLAR_REQUEST_NONE) return false;
        const bool is_load = request.kind == ASHLAR_REQUEST_LOAD;
        require(ashlar_world_complete_request(
            world_.get(), request.id, is_load ? terrain_.at(request.chunk) : nullptr, nullptr));
        ashlar_chunk_release(request.content);
    }
    return true;
}

// At the first viewer, so that it leaves a trail of chunks to save.
void Flight::place_block() {
    Cell cell;
    for (int axis = 0; axis < 3; axis++) cell[axis] = int32_t(viewers[0].position[axis]);
    ashlar_edit_options options{};
    options.struct_size = sizeof options;
    options.flags = ASHLAR_EDIT_SKIP_UNKNOWN;
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world_.get(), &options, &edit));
    require(ashlar_edit_set_cell(edit, cell.data(), stone));
    require(ashlar_edit_commit(edit, nullptr, nullptr));
}

void Flight::draw() {
    SnapshotPointer next = take_snapshot(world_.get());
    ashlar_diff *diff = nullptr;
    const ashlar_change *changes = nullptr;
    size_t count = 0;
    require(ashlar_diff_create(drawn_.get(), next.get(), ASHLAR_SUBJECT_MESHES, &diff));
    require(ashlar_diff_get_changes(diff, &changes, &count));
    for (size_t i = 0; i < count; i++)
        meshes +=
            (changes[i].kind == ASHLAR_CHANGE_ADDED) - (changes[i].kind == ASHLAR_CHANGE_REMOVED);
    ashlar_diff_destroy(diff);
    drawn_ = std::move(next);
}

FrameTimes Flight::run_frame() {
    FrameTimes times;
    times.viewers = cpu_seconds_of([&] { follow_viewers(); });
    times.stream = cpu_seconds_of([&] { require(ashlar_world_stream(world_.get())); });
    for (bool more = true; more;) {
        times.requests =
            std::max(times.requests, cpu_seconds_of([&] { more = answer_some_requests(); }));
    }
    if (is_full_game_ && !viewers.empty()) times.edit = cpu_seconds_of([&] { place_block(); });
    ashlar_update_options update{};
    update.struct_size = sizeof update;
    update.max_seconds = budget_;
    times.update =
        cpu_seconds_of([&] { require(ashlar_world_update(world_.get(), &update, nullptr)); });
    times.snapshot = cpu_seconds_of([&] { draw(); });
    times.metrics =
        cpu_seconds_of([&] { require(ashlar_world_get_metrics(world_.get(), &metrics)); });
    return times;
}

bool Flight::is_idle() const {
    return metrics.stream_backlog == 0 && metrics.unknown_share == 0 && metrics.jobs_left == 0;
}

bool Flight::is_drawn_around(const ashlar_viewer &viewer, int32_t chunks) const {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const auto own = int32_t(std::floor(viewer.position[axis] / ASHLAR_CHUNK_SIZE));
        box.min[axis] = own - chunks;
        box.max[axis] = own + chunks;
    }
    uint32_t waiting = 0;
    require(ashlar_world_check_ready(world_.get(), &box, ASHLAR_ARTIFACT_MESH, &waiting));
    return waiting == 0 && meshes > 0;
}
