#include "world.h"

void commit(ashlar_edit *edit) {
    ashlar_error error;
    if (ashlar_edit_commit(edit, nullptr, &error) != ASHLAR_OK) {
        throw std::runtime_error(error.message);
    }
}

WorldPointer create_air_world(const ashlar_allocator *allocator) {
    ashlar_world_options options{};
    options.allocator = allocator;
    return create_air_world(options);
}

WorldPointer create_air_world(ashlar_world_options options) {
    options.struct_size = sizeof options;
    ashlar_world *created = nullptr;
    require(ashlar_world_create(&options, &created, nullptr));
    WorldPointer world(created, ashlar_world_destroy);

    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(created, nullptr, &edit));
    ashlar_edit_add_background(edit, nullptr, ASHLAR_AIR);
    commit(edit);
    return world;
}

SnapshotPointer take_snapshot(const ashlar_world *world) {
    ashlar_snapshot *snapshot = nullptr;
    require(ashlar_world_take_snapshot(world, &snapshot));
    return {snapshot, ashlar_snapshot_release};
}

ashlar_box chunk_cells(const Cell &corner) {
    ashlar_box box{};
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = corner[axis];
        box.max[axis] = corner[axis] + ASHLAR_CHUNK_SIZE - 1;
    }
    return box;
}

void write_scene(ashlar_edit *edit, const Scene &scene) {
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
        ashlar_material_id *next = materials;
        for_each_cell(chunk_size, 1,
                      [&](const Cell &cell) { *next++ = scene.at(offset(corner, cell)); });
        const ashlar_box cells = chunk_cells(corner);
        ashlar_edit_write_cells(edit, &cells, materials, nullptr);
    });
}

size_t count_mixed_chunks(const Scene &scene) {
    size_t count = 0;
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        bool mixed = false;
        for_each_cell(chunk_size, 1, [&](const Cell &cell) {
            mixed = mixed || scene.at(offset(corner, cell)) != scene.at(corner);
        });
        count += mixed;
    });
    return count;
}

World::World(const Scene &scene, const ashlar_allocator *allocator)
    : world_(create_air_world(allocator)) {
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world_.get(), nullptr, &edit));
    write_scene(edit, scene);
    commit(edit);
    snapshot_ = take_snapshot(world_.get());
}

WorldPointer copy_world(const Scene &scene, const World &original) {
    WorldPointer world = create_air_world(nullptr);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ashlar_chunk *chunk = nullptr;
        require(ashlar_snapshot_take_chunk(original.snapshot(), chunk_at(corner).data(), &chunk));
        ashlar_edit_load_chunk(edit, chunk_at(corner).data(), chunk);
        ashlar_chunk_release(chunk);
    });
    commit(edit);
    return world;
}
