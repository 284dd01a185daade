// frame.buffers and mesh.drawable: from quads, and from cells, to what a GPU draws.
#include "baselines/corner_tables.h"
#include "mesh_scene.h"
#include "peers/stb_mesher.h"
#include "rows.h"

#include <algorithm>

namespace {

// No chunk has more. Both sides reuse their buffers for every mesh, as an engine's staging does.
constexpr uint32_t max_quads = 6 * ASHLAR_CHUNK_CELLS;

using MeshPointer = std::unique_ptr<const ashlar_mesh, decltype(&ashlar_mesh_release)>;

struct WideBuffers {
    std::vector<ashlar_vertex> vertices = std::vector<ashlar_vertex>(size_t{4} * max_quads);
    std::vector<uint32_t> indices = std::vector<uint32_t>(size_t{6} * max_quads);
};

ashlar_buffer_layout layout_of(const ashlar_mesh *mesh) {
    ashlar_buffer_layout layout{};
    layout.struct_size = sizeof layout;
    require(ashlar_mesh_get_layout(mesh, &layout));
    return layout;
}

uint32_t texture_of(uint32_t material, uint32_t face) {
    return 10 * material + face;
}

// The scene, with a texture for each face of each material.
SnapshotPointer take_textured_snapshot(const Scene &scene) {
    const WorldPointer world = create_air_world(nullptr);
    ashlar_edit *edit = nullptr;
    require(ashlar_edit_begin(world.get(), nullptr, &edit));
    for (uint32_t id = 1; id <= UINT8_MAX; id++) {
        ashlar_material material{};
        material.struct_size = sizeof material;
        for (uint32_t face = 0; face < 6; face++) material.textures[face] = texture_of(id, face);
        ashlar_edit_set_material(edit, ashlar_material_id(id), &material);
    }
    write_scene(edit, scene);
    commit(edit);
    return take_snapshot(world.get());
}

// Returns how many quads it wrote.
uint32_t write_wide(const ashlar_mesh *mesh, const ashlar_snapshot *snapshot, WideBuffers &to,
                    uint32_t flags = 0) {
    const ashlar_buffer_layout layout = layout_of(mesh);
    ashlar_buffers buffers{};
    buffers.struct_size = sizeof buffers;
    buffers.flags = flags;
    buffers.vertices = to.vertices.data();
    buffers.indices = to.indices.data();
    buffers.vertex_capacity = layout.vertex_count;
    buffers.index_capacity = layout.index_count;
    require(ashlar_mesh_write_buffers(mesh, snapshot, &buffers, nullptr));
    return layout.quad_count;
}

bool is_same_vertex(const ashlar_vertex &a, const ashlar_vertex &b) {
    return std::equal(a.position, a.position + 3, b.position) &&
           std::equal(a.normal, a.normal + 3, b.normal) && std::equal(a.uv, a.uv + 2, b.uv) &&
           a.texture == b.texture && a.material == b.material && a.ambient == b.ambient &&
           a.light == b.light;
}

bool have_same_quads(const WideBuffers &a, const WideBuffers &b, size_t count) {
    return std::equal(a.vertices.data(), a.vertices.data() + 4 * count, b.vertices.data(),
                      is_same_vertex) &&
           std::equal(a.indices.data(), a.indices.data() + 6 * count, b.indices.data());
}

void buffers(Trial &trial) {
    const SnapshotPointer snapshot = take_textured_snapshot(trial.stage.scene);
    std::vector<MeshPointer> meshes;
    size_t quad_count = 0;
    mesh_scene(trial.stage.scene, snapshot.get(), nullptr, [&](const ashlar_mesh *mesh) {
        ashlar_mesh_retain(mesh);
        if (mesh) meshes.emplace_back(mesh, ashlar_mesh_release);
        quad_count += layout_of(mesh).quad_count;
    });
    std::vector<uint32_t> textures(size_t{6} * (UINT8_MAX + 1));
    for (uint32_t i = 0; i < textures.size(); i++) textures[i] = texture_of(i / 6, i % 6);

    WideBuffers ours;
    WideBuffers theirs;
    const auto write_theirs = [&](const MeshPointer &mesh) {
        const ashlar_quad *quads = nullptr;
        size_t count = 0;
        require(ashlar_mesh_get_quads(mesh.get(), &quads, &count));
        write_by_tables(quads, count, textures.data(), theirs.vertices.data(),
                        theirs.indices.data());
    };
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        for (const MeshPointer &mesh : meshes) {
            write_theirs(mesh);
            // The baseline closes no cracks. Ashlar is timed with that work, and checked without.
            const size_t count = write_wide(mesh.get(), snapshot.get(), ours, ASHLAR_BUFFERS_EXACT);
            if (have_same_quads(ours, theirs, count)) continue;
            trial.fail("a mesh's vertices or indices differ from the baseline's");
            break;
        }
        rivals.push_back(
            {"tables", [&] { std::for_each(meshes.begin(), meshes.end(), write_theirs); }});
    }
    const Race race = Trial::race(
        [&] {
            for (const MeshPointer &mesh : meshes) write_wide(mesh.get(), snapshot.get(), ours);
        },
        rivals);
    const double to_nanoseconds = 1e9 / double(quad_count);
    trial.report({"ns/quad", false, 2}, race.ours * to_nanoseconds, race.peer,
                 race.theirs * to_nanoseconds);
}

// Meshes every chunk into `words` as pulled quads, and passes each layout to `use`.
template <class Use> void pull_scene(Stage &stage, std::vector<uint32_t> &words, Use use) {
    const ashlar_snapshot *snapshot = stage.get<World>().snapshot();
    mesh_scene(stage.scene, snapshot, nullptr, [&](const ashlar_mesh *mesh) {
        if (!mesh) return;
        const ashlar_buffer_layout layout = layout_of(mesh);
        ashlar_buffers buffers{};
        buffers.struct_size = sizeof buffers;
        buffers.format = ASHLAR_BUFFERS_PULLED;
        buffers.quads = words.data();
        buffers.quad_bytes = uint32_t(words.size() * sizeof words[0]);
        require(ashlar_mesh_write_buffers(mesh, snapshot, &buffers, nullptr));
        use(layout);
    });
}

FaceTally tally_pulled(Stage &stage, std::vector<uint32_t> &words) {
    FaceTally tally;
    pull_scene(stage, words, [&](const ashlar_buffer_layout &layout) {
        for (size_t i = 0; i < layout.quad_count; i++) {
            const uint32_t shape = words[i * layout.pulled_quad_size / sizeof words[0] + 1];
            tally.add(uint16_t(shape >> 16), int((shape & 127) * (shape >> 8 & 127)));
        }
    });
    return tally;
}

void drawable(Trial &trial) {
    Stage &stage = trial.stage;
    std::vector<uint32_t> words(size_t{2} * max_quads);
    std::vector<Rival> rivals;
    if (trial.with_peers()) {
        const FaceTally ours = tally_pulled(stage, words);
        const std::pair<const char *, int> sizes[] = {
            {"stb-4", 4}, {"stb-8", 8}, {"stb-16", 16}, {"stb-32", 32}};
        for (const auto &[name, size] : sizes) {
            const auto stb =
                std::make_shared<StbMesher>(stage.scene, size, StbMesher::Blocks::with_faces);
            if (stb->tally().faces != ours.faces)
                trial.fail(std::string("the pulled quads cover other faces than ") + name);
            rivals.push_back({name, [stb] { stb->mesh_scene(); }});
        }
    }
    const auto ours = [&] { pull_scene(stage, words, [](const ashlar_buffer_layout &) {}); };
    trial.report_time(Trial::race(ours, rivals));
}

} // namespace

std::vector<Row> buffer_rows() {
    return {{"frame.buffers", Scenes::realistic, buffers},
            {"mesh.drawable", Scenes::realistic, drawable}};
}
