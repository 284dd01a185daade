#include "sandbox/game/land.h"

#include "common/file.h"
#include "sandbox/game/blocks.h"
#include "sandbox/game/terrain.h"

#include <math.h>

/* The scene goes into a world of its own, whose snapshot then answers the game's loads. */
static bool import_scene(land *l, ashlar_error *error) {
    ashlar_box bounds;
    ashlar_vox_get_bounds(l->vox, ASHLAR_UP_Y, &bounds);
    if (bounds.min[0] > bounds.max[0]) return FAIL(error, "the scene is empty");
    l->start[2] += fmin((double)bounds.max[1] - bounds.min[1], 64); /* To see its top. */
    const ashlar_vox_import_options import = {
        .struct_size = sizeof import,
        .first_material = FIRST_VOX_COLOR,
        .offset = {-bounds.min[0] / 2 - bounds.max[0] / 2, -bounds.min[1], -bounds.max[2]}};
    const ashlar_world_options options = {.struct_size = sizeof options,
                                          .artifacts = ASHLAR_ARTIFACT_NONE};
    enum { FAR = ASHLAR_CHUNK_LIMIT - 1 };
    ashlar_world *world;
    if (ashlar_world_create(&options, &world, error) != ASHLAR_OK) return false;
    ashlar_edit *edit;
    ashlar_edit_begin(world, NULL, &edit);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_add_background(edit, &(ashlar_box){{-FAR, -FAR, -FAR}, {FAR, -1, FAR}}, GRASS);
    ashlar_edit_import_vox(edit, l->vox, &import);
    const bool done = ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
    ashlar_world_take_snapshot(world, &l->scene);
    ashlar_world_destroy(world);
    return done && succeeded(ashlar_snapshot_hash(l->scene, NULL, &l->hash), error);
}

bool land_open(land *l, const char *vox_path, ashlar_error *error) {
    if (!vox_path) {
        const int32_t z = COTTAGE_PLACE + 13;
        *l = (land){.start = {COTTAGE_PLACE + 0.5, terrain_height(COTTAGE_PLACE, z), z + 0.5}};
        return true;
    }
    *l = (land){.start = {0.5, 0, 24.5}};
    return (file_read_vox(vox_path, &l->vox, error) && import_scene(l, error)) ||
           FAIL(error, "%s: %s", vox_path, error->message);
}

void land_define_materials(const land *l, ashlar_edit *edit) {
    blocks_define(edit);
    for (uint32_t color = 1; l->vox && color < ASHLAR_VOX_COLORS; color++) {
        ashlar_material material = {.struct_size = sizeof material};
        ashlar_vox_get_material(l->vox, color, &material);
        ashlar_edit_set_material(edit, (ashlar_material_id)(FIRST_VOX_COLOR + color - 1),
                                 &material);
    }
}

ashlar_status land_make_chunk(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk) {
    const land *l = user;
    return l->scene ? ashlar_snapshot_take_chunk(l->scene, chunk, out_chunk)
                    : terrain_make_chunk(world, chunk, out_chunk);
}

void land_close(land *l) {
    ashlar_snapshot_release(l->scene);
    ashlar_vox_destroy(l->vox);
}
