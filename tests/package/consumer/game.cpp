// The headers need no extern "C" around them, and the destroy calls serve as deleters.
#include <ashlar/ashlar.h>

#include <memory>

int main() {
    ashlar_world *created = nullptr;
    if (ashlar_world_create(nullptr, &created, nullptr) != ASHLAR_OK) return 1;
    const std::unique_ptr<ashlar_world, decltype(&ashlar_world_destroy)> world(
        created, ashlar_world_destroy);

    const ashlar_box cells = {{0, 0, 0}, {3, 2, 3}};
    ashlar_edit *edit = nullptr;
    ashlar_edit_begin(world.get(), nullptr, &edit);
    ashlar_edit_add_background(edit, nullptr, ASHLAR_AIR);
    ashlar_edit_fill_box(edit, &cells, 1);
    if (ashlar_edit_commit(edit, nullptr, nullptr) != ASHLAR_OK) return 2;
    if (ashlar_world_update(world.get(), nullptr, nullptr) != ASHLAR_OK) return 3;

    ashlar_snapshot *snapshot = nullptr;
    const int32_t chunk[3] = {0, 0, 0};
    const ashlar_mesh *mesh = nullptr;
    const ashlar_quad *quads = nullptr;
    size_t count = 0;
    ashlar_world_take_snapshot(world.get(), &snapshot);
    ashlar_snapshot_get_mesh(snapshot, chunk, &mesh);
    ashlar_mesh_get_quads(mesh, &quads, &count);
    ashlar_snapshot_release(snapshot);
    return count == 6 ? 0 : 4;
}
