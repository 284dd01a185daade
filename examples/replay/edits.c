/* The verbs that change the world: world, shape, chunk, known, unload and fill. */
#include "replay/arguments.h"

#include <math.h>

bool replay_refresh(replay *r) {
    ashlar_snapshot_release(r->snapshot);
    r->snapshot = NULL;
    return succeeded(ashlar_world_take_snapshot(r->world, &r->snapshot), r->error);
}

void replay_close(replay *r) {
    ashlar_snapshot_release(r->snapshot);
    ashlar_world_destroy(r->world);
    r->snapshot = NULL;
    r->world = NULL;
    r->edit = NULL;
}

bool replay_create(replay *r, const ashlar_light_options *light) {
    replay_close(r);
    r->has_chunks = false;
    r->has_light = light != NULL;
    /* Derive no meshes: the `mesh` verb builds its own. */
    const ashlar_world_options options = {
        .struct_size = sizeof options, .artifacts = ASHLAR_ARTIFACT_NAVIGATION, .light = light};
    return ashlar_world_create(&options, &r->world, r->error) == ASHLAR_OK && replay_refresh(r);
}

bool replay_commit(replay *r) {
    if (!r->edit) return true;
    const ashlar_status status = ashlar_edit_commit(r->edit, NULL, r->error);
    r->edit = NULL;
    return status == ASHLAR_OK && replay_refresh(r);
}

bool replay_open_edit(replay *r) {
    const ashlar_edit_options options = {.struct_size = sizeof options,
                                         .flags = ASHLAR_EDIT_SKIP_UNKNOWN};
    return r->edit || succeeded(ashlar_edit_begin(r->world, &options, &r->edit), r->error);
}

bool replay_define(replay *r, int32_t id, const ashlar_material *material) {
    if (!replay_open_edit(r)) return false;
    if (id > r->last_defined) r->last_defined = id;
    ashlar_edit_set_material(r->edit, (ashlar_material_id)id, material);
    return replay_commit(r);
}

bool run_world(replay *r) {
    /* The name is only for people who read the script. */
    r->last_defined = 0;
    return replay_create(r, NULL);
}

static bool take_sixteenths(replay *r, uint8_t out_corner[3]) {
    double corner[3];
    if (!take_vector(r, "a corner", corner)) return false;
    for (int axis = 0; axis < 3; axis++) {
        const double sixteenths = corner[axis] * 16;
        if (sixteenths < 0 || sixteenths > 16 || sixteenths != floor(sixteenths)) {
            return FAIL(r->error, "%.15g is not a multiple of 1/16 from 0 to 1", corner[axis]);
        }
        out_corner[axis] = (uint8_t)sixteenths;
    }
    return true;
}

bool run_shape(replay *r) {
    int32_t number;
    ashlar_material_box box;
    if (!take_integer(r, "M", 1, ASHLAR_LAST_MATERIAL, &number) || !take_sixteenths(r, box.min) ||
        !take_sixteenths(r, box.max) || !take_end(r)) {
        return false;
    }
    const ashlar_material_id id = (ashlar_material_id)number;
    ashlar_material material = {.struct_size = sizeof material};
    if (!succeeded(ashlar_snapshot_get_material(r->snapshot, id, &material), r->error))
        return false;
    if (material.box_count == ASHLAR_MAX_MATERIAL_BOXES) {
        return FAIL(r->error, "a shape has at most %d boxes", ASHLAR_MAX_MATERIAL_BOXES);
    }
    material.boxes[material.box_count++] = box;
    return replay_define(r, number, &material);
}

static bool take_runs(replay *r, ashlar_material_id *out_cells) {
    for (int32_t filled = 0; filled < ASHLAR_CHUNK_CELLS;) {
        int32_t count;
        int32_t material;
        if (!take_integer(r, "COUNT", 1, ASHLAR_CHUNK_CELLS - filled, &count) ||
            !take_integer(r, "M", 0, ASHLAR_LAST_MATERIAL, &material))
            return FAIL(r->error, "%s, after %d of 4096 cells", r->error->message, filled);
        while (count-- > 0) out_cells[filled++] = (ashlar_material_id)material;
    }
    return true;
}

bool run_chunk(replay *r) {
    int32_t at[3];
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    if (!take_coordinates(r, "CHUNK", ASHLAR_CHUNK_LIMIT, at) || !take_runs(r, cells) ||
        !take_end(r) || !replay_open_edit(r)) {
        return false;
    }
    const ashlar_chunk_content content = {.struct_size = sizeof content, .cells = cells};
    ashlar_chunk *chunk;
    if (!succeeded(ashlar_chunk_create(r->world, &content, &chunk), r->error)) return false;
    ashlar_edit_load_chunk(r->edit, at, chunk);
    ashlar_chunk_release(chunk);
    r->has_chunks = true;
    return replay_commit(r);
}

bool run_known(replay *r) {
    ashlar_box chunks;
    if (!take_box(r, "CHUNK", ASHLAR_CHUNK_LIMIT, &chunks) || !take_end(r) ||
        !replay_open_edit(r)) {
        return false;
    }
    r->has_chunks = true;
    ashlar_edit_load_box(r->edit, &chunks, ASHLAR_AIR);
    return replay_commit(r);
}

bool run_unload(replay *r) {
    ashlar_box chunks;
    if (!take_coordinates(r, "CHUNK", ASHLAR_CHUNK_LIMIT, chunks.min) || !take_end(r) ||
        !replay_open_edit(r)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) chunks.max[axis] = chunks.min[axis];
    ashlar_edit_unload(r->edit, &chunks);
    return replay_commit(r);
}

bool run_fill(replay *r) {
    ashlar_box cells;
    int32_t material;
    if (!take_box(r, "CELL", ASHLAR_CELL_LIMIT, &cells) ||
        !take_integer(r, "M", 0, ASHLAR_LAST_MATERIAL, &material) || !take_end(r) ||
        !replay_open_edit(r)) {
        return false;
    }
    /* The edit stays open for the next fill. If it has failed, commit it now to get the error
     * message. */
    return ashlar_edit_fill_box(r->edit, &cells, (ashlar_material_id)material) == ASHLAR_OK ||
           replay_commit(r);
}
