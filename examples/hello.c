#include <ashlar/ashlar.h>
#include <stdio.h>

int main(void) {
    enum { STONE = 1 };
    ashlar_world *world;
    if (ashlar_world_create(NULL, &world, NULL) != ASHLAR_OK) return 1;

    /* An edit appears whole or not at all, so only its commit needs checking. */
    ashlar_edit *edit = NULL;
    ashlar_edit_begin(world, NULL, &edit);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_fill_box(edit, &(ashlar_box){{0, 0, 0}, {15, 7, 15}}, STONE);
    ashlar_edit_fill_sphere(edit, (double[]){8, 8, 8}, 4, ASHLAR_AIR);
    if (ashlar_edit_commit(edit, NULL, NULL) != ASHLAR_OK) return 1;
    if (ashlar_world_update(world, NULL, NULL) != ASHLAR_OK) return 1;

    /* A snapshot never changes, and any thread may query it. */
    ashlar_snapshot *snapshot;
    ashlar_world_take_snapshot(world, &snapshot);
    const ashlar_ray ray = {.origin = {8.5, 20, 8.5}, .direction = {0, -1, 0}, .end = 100};
    ashlar_ray_hit hit;
    ashlar_snapshot_cast_ray(snapshot, &ray, NULL, &hit);
    if (hit.outcome == ASHLAR_OUTCOME_HIT) printf("the pit's floor is at y = %g\n", hit.point[1]);

    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    ashlar_snapshot_get_mesh(snapshot, (int32_t[]){0, 0, 0}, &mesh);
    ashlar_mesh_get_quads(mesh, &quads, &count);
    printf("its chunk has %zu quads\n", count);

    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return 0;
}
