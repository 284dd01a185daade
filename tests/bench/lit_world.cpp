#include "lit_world.h"

namespace {

constexpr uint8_t daylight = 255;
constexpr uint8_t fade = 17;

bool lets_light_in(const Scene &scene, const Cell &cell) {
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < 0 || cell[axis] >= scene.size()[axis]) return false;
    }
    return scene.at(cell) == 0 || scene.at(cell) == glass_material;
}

// As block games light their worlds: daylight falls straight down, and fades over 15 steps aside.
Scene flood_with_daylight(const Scene &scene) {
    Scene light(scene.size());
    for_each_cell({scene.size()[0], 1, scene.size()[2]}, 1, [&](Cell cell) {
        for (cell[1] = scene.size()[1] - 1; lets_light_in(scene, cell); cell[1]--)
            light.set(cell, daylight);
    });
    std::vector<Cell> front;
    const auto spread_from = [&](const Cell &cell) {
        for (int face = 0; face < 6; face++) {
            Cell next = cell;
            next[face / 2] += face & 1 ? 1 : -1;
            if (!lets_light_in(scene, next) || light.at(next) >= light.at(cell) - fade) continue;
            light.set(next, uint8_t(light.at(cell) - fade));
            front.push_back(next);
        }
    };
    for_each_cell({scene.size()[0], 1, scene.size()[2]}, 1, [&](Cell cell) {
        for (cell[1] = scene.size()[1] - 1; light.at(cell) == daylight; cell[1]--)
            spread_from(cell);
    });
    for (size_t i = 0; i < front.size(); i++) spread_from(Cell(front[i]));
    return light;
}

} // namespace

LitWorld::LitWorld(const Scene &scene) : world_(create_air_world(nullptr)) {
    const Scene light = flood_with_daylight(scene);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world_.get(), nullptr, &edit));
    ashlar_material glass{};
    glass.struct_size = sizeof glass;
    glass.pass = ASHLAR_PASS_TRANSLUCENT;
    ashlar_edit_set_material(edit, glass_material, &glass);
    for_each_cell(scene.size(), ASHLAR_CHUNK_SIZE, [&](const Cell &corner) {
        ashlar_material_id materials[ASHLAR_CHUNK_CELLS];
        uint8_t values[ASHLAR_CHUNK_CELLS];
        size_t next = 0;
        for_each_cell(chunk_size, 1, [&](const Cell &cell) {
            materials[next] = scene.at(offset(corner, cell));
            values[next++] = light.at(offset(corner, cell));
        });
        const ashlar_box cells = chunk_cells(corner);
        ashlar_edit_write_cells(edit, &cells, materials, nullptr);
        ashlar_edit_write_channel(edit, &cells, ASHLAR_CHANNEL_LIGHT, values, nullptr);
    });
    commit(edit);
    snapshot_ = take_snapshot(world_.get());
}
