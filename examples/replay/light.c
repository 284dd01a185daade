/* The verbs of light: sky, optics and lit. */
#include "replay/arguments.h"

enum { BRIGHTEST = 15 };

/* Light is an option of a new world, so this makes one with the materials of the old. */
static bool copy_materials(replay *r, const ashlar_snapshot *old) {
    if (!replay_open_edit(r)) return false;
    for (int32_t id = 1; id <= r->last_defined; id++) {
        ashlar_material material = {.struct_size = sizeof material};
        ashlar_snapshot_get_material(old, (ashlar_material_id)id, &material);
        if (material.box_count > 0 || material.opacity != 0)
            ashlar_edit_set_material(r->edit, (ashlar_material_id)id, &material);
    }
    return true;
}

bool run_sky(replay *r) {
    int32_t height;
    if (!take_integer(r, "Y", -ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - ASHLAR_CHUNK_SIZE, &height) ||
        !take_end(r))
        return false;
    if (height % ASHLAR_CHUNK_SIZE != 0)
        return FAIL(r->error, "%d is not a multiple of 16", height);
    if (r->has_light) return FAIL(r->error, "this world has its sky already");
    if (r->has_chunks) return FAIL(r->error, "the sky must come before any chunk is loaded");

    /* The library refuses 0, and over air one chunk higher is the same. */
    const ashlar_light_options light = {sizeof light, height != 0 ? height : ASHLAR_CHUNK_SIZE};
    ashlar_snapshot *old = r->snapshot;
    r->snapshot = NULL;
    const bool ok = replay_create(r, &light) && copy_materials(r, old);
    ashlar_snapshot_release(old);
    if (!ok) return false;
    const int32_t last = ASHLAR_CHUNK_LIMIT - 1;
    const ashlar_box air = {{-last - 1, height / ASHLAR_CHUNK_SIZE, -last - 1}, {last, last, last}};
    ashlar_edit_add_background(r->edit, &air, ASHLAR_AIR);
    return replay_commit(r);
}

bool run_optics(replay *r) {
    static const char *const names[] = {"OPACITY", "R", "G", "B"};
    int32_t number;
    int32_t levels[4];
    if (!take_integer(r, "M", 1, ASHLAR_LAST_MATERIAL, &number)) return false;
    for (int i = 0; i < 4; i++) {
        if (!take_integer(r, names[i], 0, BRIGHTEST, &levels[i])) return false;
    }
    ashlar_material material = {.struct_size = sizeof material};
    if (!take_end(r) ||
        !succeeded(ashlar_snapshot_get_material(r->snapshot, (ashlar_material_id)number, &material),
                   r->error))
        return false;
    material.opacity = (uint8_t)(levels[0] > 0 ? levels[0] : ASHLAR_OPACITY_NONE);
    for (int i = 0; i < 3; i++) material.emission[i] = (uint8_t)levels[i + 1];
    return replay_define(r, number, &material);
}

bool run_lit(replay *r) {
    int32_t chunk[3];
    if (!take_coordinates(r, "CHUNK", ASHLAR_CHUNK_LIMIT, chunk) || !take_end(r)) return false;
    if (!r->has_light) return FAIL(r->error, "light is off: begin the world with `sky Y`");
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE;
        cells.max[axis] = cells.min[axis] + ASHLAR_CHUNK_SIZE - 1;
    }
    ashlar_light lights[ASHLAR_CHUNK_CELLS];
    ashlar_light_state state;
    if (!succeeded(ashlar_world_update(r->world, NULL, NULL), r->error) || !replay_refresh(r) ||
        !succeeded(ashlar_snapshot_read_light(r->snapshot, &cells, lights, NULL, &state), r->error))
        return false;
    if (state != ASHLAR_LIGHT_CURRENT) {
        (void)fputs("unknown\n", r->out);
        return true;
    }
    (void)fputs("light ", r->out);
    for (const ashlar_light *light = lights; light < lights + ASHLAR_CHUNK_CELLS; light++)
        (void)fprintf(r->out, "%x%x%x%x", light->sky, light->red, light->green, light->blue);
    (void)fputc('\n', r->out);
    return true;
}
