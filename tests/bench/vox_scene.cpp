// Imports a file with Ashlar and copies its cells out, so that it is treated like any other scene.
#include "world.h"

#include <fstream>
#include <iterator>

namespace {

using VoxPointer = std::unique_ptr<ashlar_vox, decltype(&ashlar_vox_destroy)>;

VoxPointer read_vox(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    ashlar_vox *vox = nullptr;
    ashlar_error error;
    if (ashlar_vox_create(bytes.data(), bytes.size(), nullptr, &vox, &error) != ASHLAR_OK) {
        throw std::runtime_error(path + ": " + error.message);
    }
    return {vox, ashlar_vox_destroy};
}

void copy_cells(const ashlar_snapshot *snapshot, Scene &scene) {
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
        const ashlar_box cells = chunk_cells(corner);
        require(ashlar_snapshot_read_cells(snapshot, &cells, materials, nullptr));
        const ashlar_material_id *next = materials;
        for_each_cell(chunk_size, 1,
                      [&](const Cell &cell) { scene.set(offset(corner, cell), uint8_t(*next++)); });
    });
}

} // namespace

Scene load_vox_scene(const std::string &path) {
    const VoxPointer vox = read_vox(path);
    ashlar_box bounds;
    require(ashlar_vox_get_bounds(vox.get(), ASHLAR_UP_Y, &bounds));
    if (bounds.min[0] > bounds.max[0]) throw std::runtime_error(path + " shows no voxels");

    ashlar_vox_import_options options{};
    options.struct_size = sizeof options;
    Cell size;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t span = bounds.max[axis] - bounds.min[axis];
        if (span >= Scene::max_size) throw std::runtime_error(path + " is over 4096 cells wide");
        size[axis] = (span / ASHLAR_CHUNK_SIZE + 1) * ASHLAR_CHUNK_SIZE;
        options.offset[axis] = -bounds.min[axis];
    }
    Scene scene(size);

    const WorldPointer world = create_air_world(nullptr);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    ashlar_edit_import_vox(edit, vox.get(), &options);
    commit(edit);
    copy_cells(take_snapshot(world.get()).get(), scene);
    return scene;
}
