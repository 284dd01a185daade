#include "sandbox/game/chunk_source.h"

#include "common/file.h"
#include "sandbox/game/blocks.h"
#include "sandbox/game/hills.h"
#include "sandbox/game/terrain.h"

#include <math.h>

enum { SKY_HEIGHT = 128 }; /* Above all that the generators make, and far above a scene. */

/* Imports the scene into a temporary world, whose snapshot then supplies the game's chunks. */
static bool import_scene(chunk_source *source, ashlar_error *error) {
    ashlar_box bounds;
    ashlar_vox_get_bounds(source->vox, ASHLAR_UP_Y, &bounds);
    if (bounds.min[0] > bounds.max[0]) return FAIL(error, "the scene is empty");
    source->sky_height += (bounds.max[1] - bounds.min[1]) / 16 * 16;
    /* Stand back to see its top. */
    source->start[2] += fmin((double)bounds.max[1] - bounds.min[1], 64);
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
    ashlar_edit_import_vox(edit, source->vox, &import);
    const bool done = ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
    ashlar_world_take_snapshot(world, &source->scene);
    ashlar_world_destroy(world);
    return done && succeeded(ashlar_snapshot_hash(source->scene, NULL, &source->hash), error);
}

bool chunk_source_open(chunk_source *source, const char *vox_path, bool smooth,
                       ashlar_error *error) {
    if (smooth) {
        *source = (chunk_source){.smooth = true,
                                 .hash = 1,
                                 .sky_height = SKY_HEIGHT,
                                 .start = {0.5, hills_height(0.5, 0.5) + 0.5, 0.5}};
        return true;
    }
    if (!vox_path) {
        const int32_t z = COTTAGE_PLACE + 13;
        *source = (chunk_source){
            .sky_height = SKY_HEIGHT,
            .start = {COTTAGE_PLACE + 0.5, terrain_height(COTTAGE_PLACE, z), z + 0.5}};
        return true;
    }
    *source = (chunk_source){.sky_height = SKY_HEIGHT, .start = {0.5, 0, 24.5}};
    return (file_read_vox(vox_path, &source->vox, error) && import_scene(source, error)) ||
           FAIL(error, "%s: %s", vox_path, error->message);
}

void chunk_source_define_materials(const chunk_source *source, ashlar_edit *edit) {
    blocks_define(edit);
    for (uint32_t color = 1; source->vox && color < ASHLAR_VOX_COLORS; color++) {
        ashlar_material material = {.struct_size = sizeof material};
        ashlar_vox_get_material(source->vox, color, &material);
        ashlar_edit_set_material(edit, (ashlar_material_id)(FIRST_VOX_COLOR + color - 1),
                                 &material);
    }
}

ashlar_status chunk_source_make_chunk(void *user, const ashlar_world *world, const int32_t chunk[3],
                                      ashlar_chunk **out_chunk) {
    const chunk_source *source = user;
    if (source->smooth) return hills_make_chunk(world, chunk, out_chunk);
    return source->scene ? ashlar_snapshot_take_chunk(source->scene, chunk, out_chunk)
                         : terrain_make_chunk(world, chunk, out_chunk);
}

void chunk_source_close(chunk_source *source) {
    ashlar_snapshot_release(source->scene);
    ashlar_vox_destroy(source->vox);
}
