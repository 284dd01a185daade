// Whole worlds as bytes, and small changes to them.
#include "calls.h"

namespace {

constexpr int small_changes = 20;

void measure_image(Meter &meter, double work, const ashlar_snapshot *snapshot) {
    size_t size = 0;
    require(ashlar_snapshot_freeze(snapshot, nullptr, nullptr, 0, &size, nullptr));
    std::vector<uint64_t> image(size / sizeof(uint64_t));
    meter.measure("freeze", work, [&] {
        require(ashlar_snapshot_freeze(snapshot, nullptr, image.data(), size, &size, nullptr));
    });
    meter.measure("open image", work, [&] {
        ashlar_frozen *frozen = nullptr;
        require(ashlar_frozen_open(image.data(), size, nullptr, &frozen, nullptr));
        ashlar_frozen_close(frozen);
    });
}

void measure_deltas(Meter &meter, double work, const WorldPointer &world) {
    SnapshotPointer sent = take_snapshot(world.get());
    DeltaPointer delta(nullptr, ashlar_delta_destroy);
    const WorldPointer client = create_world(options_for(meter, ASHLAR_ARTIFACT_NONE));
    meter.measure("delta", work, [&] { delta = create_delta(nullptr, sent.get()); });
    meter.measure("apply delta", work, [&] { apply_delta(client, delta); });
    meter.measure("small deltas", 1, [&] {
        for (int i = 0; i < small_changes; i++) {
            set_cell(world, {7 * i, 9, 9}, 9);
            SnapshotPointer now = take_snapshot(world.get());
            apply_delta(client, create_delta(sent.get(), now.get()));
            sent = std::move(now);
        }
    });
}

void measure_store(Meter &meter, double work, double state_work, const ashlar_snapshot *snapshot) {
    const TemporaryFolder folder;
    const ashlar_world_options options = options_for(meter, ASHLAR_ARTIFACT_NONE);
    ashlar_world *opened = nullptr;
    ashlar_store *store = nullptr;
    meter.measure("save", work, [&] {
        require(ashlar_snapshot_save(snapshot, folder.path(), nullptr, nullptr));
    });
    meter.measure("open", work, [&] {
        require(ashlar_world_open(folder.path(), &options, nullptr, &opened, &store, nullptr));
    });
    const WorldPointer world(opened, ashlar_world_destroy);
    meter.measure("small saves", state_work, [&] {
        for (int i = 0; i < small_changes; i++) {
            set_cell(world, {7 * i, 9, 9}, 10);
            require(ashlar_store_flush(store, opened, nullptr, nullptr));
        }
    });
    ashlar_store_close(store);
}

} // namespace

void measure_copies(Meter &meter, double work, double state_work, const WorldPointer &world) {
    const SnapshotPointer snapshot = take_snapshot(world.get());
    meter.measure("diff", work, [&] {
        ashlar_diff *diff = nullptr;
        require(ashlar_diff_create(nullptr, snapshot.get(), ASHLAR_SUBJECT_CHUNKS, &diff));
        ashlar_diff_destroy(diff);
    });
    meter.measure("hash", work, [&] {
        uint64_t hash = 0;
        require(ashlar_snapshot_hash(snapshot.get(), nullptr, &hash));
    });
    measure_image(meter, work, snapshot.get());
    measure_store(meter, work, state_work, snapshot.get());
    measure_deltas(meter, work, world);
}
