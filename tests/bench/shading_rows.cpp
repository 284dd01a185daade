// mesh.lit and mesh.blend: meshes with the world's light, and with material weights.
#include "lit_world.h"
#include "mesh_scene.h"
#include "peers/stb_mesher.h"
#include "rows.h"

#include <cmath>

namespace {

constexpr ashlar_material_id first_lamp = 300;
constexpr size_t cells_for_each_lamp = 256;
constexpr size_t quads_for_each_check = 16;

// The scene with the glass of `mesh.shaded`, lit by the sky and by lamps of three colours.
SnapshotPointer light_scene(const Scene &scene) {
    ashlar_light_options light{};
    light.struct_size = sizeof light;
    light.sky_height = scene.size()[1] + ASHLAR_CHUNK_SIZE;
    ashlar_world_options options{};
    options.light = &light;
    options.artifacts = ASHLAR_ARTIFACT_LIGHT;
    const WorldPointer world = create_air_world(options);

    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    ashlar_material material{};
    material.struct_size = sizeof material;
    material.pass = ASHLAR_PASS_TRANSLUCENT;
    ashlar_edit_set_material(edit, glass_material, &material);
    material.pass = ASHLAR_PASS_OPAQUE;
    for (int lamp = 0; lamp < 3; lamp++) {
        for (int i = 0; i < 3; i++) material.emission[i] = uint8_t(15 - 5 * ((lamp + i) % 3));
        ashlar_edit_set_material(edit, ashlar_material_id(first_lamp + lamp), &material);
    }
    write_scene(edit, scene);
    const std::vector<Cell> ground = standable_cells(scene);
    for (size_t i = 0; i < ground.size() / cells_for_each_lamp; i++) {
        const Cell &cell = ground[i * 2654435761U % ground.size()];
        ashlar_edit_set_cell(edit, cell.data(), ashlar_material_id(first_lamp + i % 3));
    }
    commit(edit);
    require(ashlar_world_update(world.get(), nullptr, nullptr));
    return take_snapshot(world.get());
}

bool is_open(const ashlar_snapshot *snapshot, const Cell &cell) {
    ashlar_material_id material = 0;
    require(ashlar_snapshot_get_cell(snapshot, cell.data(), &material));
    return material == ASHLAR_AIR || material == glass_material;
}

// Whether the lowest corner of a quad has the mean light of the open cells in front of it.
bool has_mean_light(const ashlar_snapshot *snapshot, const int32_t origin[3],
                    const ashlar_quad &quad, const ashlar_vertex_light &given) {
    Cell around[4];
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 3; axis++) around[i][axis] = origin[axis] + quad.cell[axis];
        around[i][quad.face / 2] += quad.face & 1 ? 1 : -1;
        around[i][(quad.face / 2 + 1) % 3] -= i % 2;
        around[i][(quad.face / 2 + 2) % 3] -= i / 2;
    }
    double sums[4] = {};
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (!is_open(snapshot, around[i]) || (i == 3 && count == 1)) continue;
        ashlar_light light;
        ashlar_light_state state;
        require(ashlar_snapshot_get_light(snapshot, around[i].data(), &light, &state));
        const int levels[4] = {light.sky, light.red, light.green, light.blue};
        for (int channel = 0; channel < 4; channel++) sums[channel] += 17 * levels[channel];
        count++;
    }
    for (int channel = 0; channel < 4; channel++) {
        if (given.channels[channel] != std::lround(sums[channel] / count)) return false;
    }
    return true;
}

void check_lights(Trial &trial, const ashlar_snapshot *snapshot,
                  const ashlar_mesh_options &options) {
    size_t total = 0;
    size_t wrong = 0;
    mesh_scene(trial.stage.scene, snapshot, &options, [&](const ashlar_mesh *mesh) {
        if (!mesh) return;
        ashlar_mesh_info info{};
        info.struct_size = sizeof info;
        const ashlar_quad *quads = nullptr;
        const ashlar_vertex_light *lights = nullptr;
        size_t count = 0;
        require(ashlar_mesh_get_info(mesh, &info));
        require(ashlar_mesh_get_quads(mesh, &quads, &count));
        require(ashlar_mesh_get_lights(mesh, ASHLAR_MESH_PART_QUADS, &lights, &count));
        for (size_t i = 0; i < count / 4; i += quads_for_each_check)
            wrong += !has_mean_light(snapshot, info.origin, quads[i], lights[4 * i]);
        total += count / 4;
    });
    if (wrong > 0 || total == 0) trial.fail(std::to_string(wrong) + " quads have the wrong light");
    trial.note(std::to_string(total) + " quads");
}

void lit(Trial &trial) {
    Stage &stage = trial.stage;
    const SnapshotPointer snapshot = light_scene(stage.scene);
    ashlar_mesh_options options{};
    options.struct_size = sizeof options;
    options.flags = ASHLAR_MESH_OCCLUSION;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        check_lights(trial, snapshot.get(), options);
        StbMesher &stb = stage.get<StbMesher>();
        rivals.push_back({"stb", [&stb] { stb.mesh_scene(); }});
    }
    const auto ours = [&] {
        mesh_scene(stage.scene, snapshot.get(), &options, [](const ashlar_mesh *) {});
    };
    trial.report_time(Trial::race(ours, rivals));
}

void check_blends(Trial &trial, const ashlar_snapshot *snapshot,
                  const ashlar_mesh_options &options) {
    size_t mixed = 0;
    size_t wrong = 0;
    mesh_scene(trial.stage.scene, snapshot, &options, [&](const ashlar_mesh *mesh) {
        const ashlar_vertex_blend *blends = nullptr;
        size_t count = 0;
        require(ashlar_mesh_get_blends(mesh, &blends, &count));
        for (size_t i = 0; i < count; i++) {
            const uint8_t *weights = blends[i].weights;
            wrong += weights[0] + weights[1] + weights[2] + weights[3] != 255;
            mixed += weights[0] % 255 != 0;
        }
    });
    if (wrong > 0 || mixed == 0) trial.fail("weights do not add up, or no vertex is mixed");
}

void blend(Trial &trial) {
    Stage &stage = trial.stage;
    const ashlar_snapshot *snapshot = stage.get<World>().snapshot();
    ashlar_mesh_options plain{};
    plain.struct_size = sizeof plain;
    plain.mesher = ASHLAR_MESHER_MARCHING_CUBES;
    ashlar_mesh_options blended = plain;
    blended.flags = ASHLAR_MESH_BLEND;
    const auto mesh_with = [&](const ashlar_mesh_options *options) {
        return [&, options] {
            mesh_scene(stage.scene, snapshot, options, [](const ashlar_mesh *) {});
        };
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        check_blends(trial, snapshot, blended);
        rivals.push_back({"no weights", mesh_with(&plain)});
    }
    trial.report_time(Trial::race(mesh_with(&blended), rivals));
}

} // namespace

std::vector<Row> shading_rows() {
    return {{"mesh.lit", Scenes::realistic, lit}, {"mesh.blend", Scenes::realistic, blend}};
}
