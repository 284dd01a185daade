#include "demo/scene.h"

#include "common/file.h"
#include "demo/landscape.h"
#include "demo/model_scene.h"
#include "demo/saving.h"

static bool add_air(ashlar_world *world, ashlar_error *error) {
    ashlar_edit *edit;
    if (!succeeded(ashlar_edit_begin(world, NULL, &edit), error)) return false;
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
}

/* Centres the scene, to leave room for the camera wherever the file put it. */
static void import_centered(ashlar_edit *edit, const ashlar_vox *vox) {
    ashlar_vox_import_options how = {.struct_size = sizeof how};
    ashlar_box cells;
    ashlar_vox_get_bounds(vox, ASHLAR_UP_Y, &cells);
    for (int axis = 0; axis < 3; axis++) {
        how.offset[axis] = -(cells.min[axis] / 2 + cells.max[axis] / 2);
    }
    ashlar_edit_import_vox(edit, vox, &how);
}

/* Uses a separate edit, so that the commit's `changed_cells` are the scene's bounds. */
static bool add_content(scene *s, const options *o, const ashlar_vox *vox, ashlar_error *error) {
    ashlar_edit *edit;
    if (!succeeded(ashlar_edit_begin(s->world, NULL, &edit), error)) return false;
    if (vox) {
        import_centered(edit, vox);
    } else if (o->scene_path) {
        if (!model_scene_build(edit, o, error)) return false;
    } else {
        landscape_build(edit);
    }
    ashlar_edit_result result = {.struct_size = sizeof result};
    if (ashlar_edit_commit(edit, &result, error) != ASHLAR_OK) return false;
    s->empty = result.changed_cells.min[0] > result.changed_cells.max[0];
    if (!s->empty) s->cells = result.changed_cells;
    return true;
}

bool scene_create(const options *o, scene *out_scene, ashlar_error *error) {
    const char *path = o->scene_path;
    *out_scene = (scene){0};
    ashlar_vox *vox = NULL;
    if (path && !o->is_model && !file_read_vox(path, &vox, error)) {
        return FAIL(error, "%s: %s", path, error->message);
    }
    const ashlar_mesh_options mesh = {.struct_size = sizeof mesh,
                                      .mesher = o->mesher,
                                      .flags = o->gltf_path ? ASHLAR_MESH_OCCLUSION : 0,
                                      .level = (uint32_t)o->level};
    const ashlar_world_options world = {.struct_size = sizeof world, .mesh = &mesh};
    const bool ok =
        ashlar_world_create(&world, &out_scene->world, error) == ASHLAR_OK &&
        (o->open_path ? saving_open(out_scene, o->open_path, error)
                      : add_air(out_scene->world, error) && add_content(out_scene, o, vox, error));
    ashlar_vox_destroy(vox);
    return ok;
}
