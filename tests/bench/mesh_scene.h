// Meshing a whole scene by hand, for the rows that time it or need its meshes.
#ifndef BENCH_MESH_SCENE_H
#define BENCH_MESH_SCENE_H

#include "world.h"

// Builds every mesh, and lends each mesh to `use`.
template <class Use>
void mesh_scene(const Scene &scene, const ashlar_snapshot *snapshot,
                const ashlar_mesh_options *options, Use use) {
    ashlar_footprint footprint;
    require(ashlar_mesh_get_footprint(options, &footprint));
    const int span = options && options->span ? int(options->span) : ASHLAR_CHUNK_SIZE;
    for_each_cell(scene.size(), span, [&](const Cell &corner) {
        const Cell chunk = {corner[0] / ASHLAR_CHUNK_SIZE, corner[1] / ASHLAR_CHUNK_SIZE,
                            corner[2] / ASHLAR_CHUNK_SIZE};
        ashlar_halo *halo = nullptr;
        require(ashlar_halo_create(snapshot, chunk.data(), &footprint, &halo));
        ashlar_mesh *mesh = nullptr;
        const ashlar_status status = ashlar_mesh_build(halo, options, &mesh);
        ashlar_halo_destroy(halo);
        require(status);
        use(mesh);
        ashlar_mesh_release(mesh);
    });
}

#endif
