// mesh.*: from a snapshot to packed quads.
#include "lit_world.h"
#include "mesh_scene.h"
#include "peers/stb_mesher.h"
#include "peers/textbook_mesher.h"
#include "rows.h"
#include "world.h"

namespace {

constexpr double max_extra_quads = 0.06;

FaceTally tally_meshes(const Scene &scene, const ashlar_snapshot *snapshot,
                       const ashlar_mesh_options *options) {
    FaceTally tally;
    mesh_scene(scene, snapshot, options, [&](const ashlar_mesh *mesh) {
        const ashlar_quad *quads = nullptr;
        size_t count = 0;
        require(ashlar_mesh_get_quads(mesh, &quads, &count));
        for (size_t i = 0; i < count; i++) {
            tally.add(quads[i].material, quads[i].width * quads[i].height);
        }
    });
    return tally;
}

FaceTally tally_ours(Stage &stage) {
    return tally_meshes(stage.scene, stage.get<World>().snapshot(), nullptr);
}

// stb knows no glass here, so these faces are counted cell by cell.
FaceTally tally_with_glass(const Scene &scene) {
    FaceTally tally;
    for_each_cell(scene.size(), 1, [&](const Cell &cell) {
        const uint8_t own = scene.at(cell);
        for (int face = 0; own != 0 && face < 6; face++) {
            Cell next = cell;
            next[face / 2] += face & 1 ? 1 : -1;
            const uint8_t other = scene.at(next);
            if (other == 0 || (other == glass_material && own != other)) tally.add(own, 1);
        }
    });
    return tally;
}

void compare(Trial &trial, const FaceTally &ours, const char *peer, const FaceTally &theirs) {
    for (size_t material = 0; material < ours.faces.size(); material++) {
        if (ours.faces[material] == theirs.faces[material]) continue;
        trial.fail("material " + std::to_string(material) + " has " +
                   std::to_string(ours.faces[material]) + " faces, but " +
                   std::to_string(theirs.faces[material]) + " in " + peer);
    }
}

void greedy(Trial &trial) {
    Stage &stage = trial.stage;
    const World &world = stage.get<World>();
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        StbMesher &stb = stage.get<StbMesher>();
        compare(trial, tally_ours(stage), "stb", stb.tally());
        rivals.push_back({"stb", [&stb] { stb.mesh_scene(); }});
    }
    const auto ours = [&] {
        mesh_scene(stage.scene, world.snapshot(), nullptr, [](const ashlar_mesh *) {});
    };
    trial.report_time(Trial::race(ours, rivals));
}

void shaded(Trial &trial) {
    Stage &stage = trial.stage;
    const ashlar_snapshot *snapshot = stage.get<LitWorld>().snapshot();
    ashlar_mesh_options options{};
    options.struct_size = sizeof options;
    options.flags = ASHLAR_MESH_OCCLUSION | ASHLAR_MESH_LIGHT;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        StbMesher &stb = stage.get<StbMesher>();
        compare(trial, tally_meshes(stage.scene, snapshot, &options), "a count by cells",
                tally_with_glass(stage.scene));
        rivals.push_back({"stb", [&stb] { stb.mesh_scene(); }});
    }
    const auto ours = [&] {
        mesh_scene(stage.scene, snapshot, &options, [](const ashlar_mesh *) {});
    };
    trial.report_time(Trial::race(ours, rivals));
}

void span32(Trial &trial) {
    Stage &stage = trial.stage;
    const ashlar_snapshot *snapshot = stage.get<World>().snapshot();
    ashlar_mesh_options options{};
    options.struct_size = sizeof options;
    options.span = 32;
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const FaceTally wide = tally_meshes(stage.scene, snapshot, &options);
        const FaceTally narrow = tally_ours(stage);
        compare(trial, wide, "meshes of span 16", narrow);
        const std::string counts = std::to_string(wide.quads) + " quads, against " +
                                   std::to_string(narrow.quads) + " at span 16";
        if (wide.quads < narrow.quads) {
            trial.note(counts);
        } else {
            trial.fail(counts);
        }
        rivals.push_back(
            {"span 16",
             [&] { mesh_scene(stage.scene, snapshot, nullptr, [](const ashlar_mesh *) {}); }});
    }
    const auto ours = [&] {
        mesh_scene(stage.scene, snapshot, &options, [](const ashlar_mesh *) {});
    };
    trial.report_time(Trial::race(ours, rivals));
}

void quads(Trial &trial) {
    const Unit unit = {"quads", false, 0};
    const FaceTally ours = tally_ours(trial.stage);
    if (!trial.with_peers()) return trial.report(unit, double(ours.quads), nullptr, 0);

    FaceTally theirs;
    for (const TextbookQuad &quad : mesh_by_textbook(trial.stage.scene)) {
        theirs.add(quad.material, quad.width * quad.height);
    }
    compare(trial, ours, "the textbook mesh", theirs);
    if (double(ours.quads) > double(theirs.quads) * (1 + max_extra_quads)) {
        trial.fail("over 6% more quads than the textbook mesh");
    }
    trial.report(unit, double(ours.quads), "textbook", double(theirs.quads));
}

} // namespace

std::vector<Row> mesh_rows() {
    return {{"mesh.greedy", Scenes::all, greedy},
            {"mesh.shaded", Scenes::realistic, shaded},
            {"mesh.span32", Scenes::realistic, span32},
            {"mesh.quads", Scenes::all, quads}};
}
