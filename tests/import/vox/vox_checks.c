#include "import/vox/vox_checks.h"

#include <string.h>

ashlar_vox *vox_accept(vox_file *file) {
    ashlar_vox *vox;
    ashlar_error error = {ASHLAR_ERROR_STATE, "not cleared"};
    const ashlar_status status = ashlar_vox_create(file->bytes, file->size, NULL, &vox, &error);
    vox_free(file);
    assert_string_equal(error.message, "");
    assert_int_equal(status, ASHLAR_OK);
    return vox;
}

void vox_assert_refused(vox_file *file, ashlar_status status, const char *cause) {
    const ashlar_vox_options options = {.struct_size = sizeof options,
                                        .byte_budget = (1 << 20) + 8 * file->size};
    ashlar_vox *vox;
    ashlar_error error;
    const ashlar_status got = ashlar_vox_create(file->bytes, file->size, &options, &vox, &error);
    vox_free(file);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_int_equal(got, status);
    assert_int_equal(error.status, status);
    assert_null(vox);
}

ashlar_world *vox_create_world(ashlar_up up, const ashlar_allocator *allocator) {
    return new_air_world(SIZED(ashlar_world_options, .up = up, .allocator = allocator));
}

ashlar_status vox_import(ashlar_world *world, const ashlar_vox *vox,
                         const ashlar_vox_import_options *options, ashlar_error *error) {
    ashlar_edit *edit;
    const ashlar_status begun = ashlar_edit_begin(world, NULL, &edit);
    if (begun != ASHLAR_OK) return begun;
    const ashlar_status imported = ashlar_edit_import_vox(edit, vox, options);
    const ashlar_status committed = ashlar_edit_commit(edit, NULL, error);
    if (imported != ASHLAR_OK) assert_int_equal(committed, imported);
    return committed;
}

static size_t count_solid_cells(const ashlar_snapshot *snapshot) {
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    const ashlar_box chunks = info.solid_chunks;
    size_t count = 0;
    if (chunks.min[0] > chunks.max[0]) return 0;
    EACH_POINT (chunk, &chunks) {
        const int32_t x = 16 * chunk[0];
        const int32_t y = 16 * chunk[1];
        const int32_t z = 16 * chunk[2];
        ashlar_material_id ids[ASHLAR_CHUNK_CELLS];
        assert_ok(
            ashlar_snapshot_read_cells(snapshot, BOX(x, y, z, x + 15, y + 15, z + 15), ids, NULL));
        for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) count += ids[i] != ASHLAR_AIR;
    }
    return count;
}

void vox_assert_cells(const ashlar_world *world, const vox_cell *cells, size_t count) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (const vox_cell *cell = cells; count && cell < cells + count; cell++) {
        const ashlar_material_id found = cell_in(snapshot, cell->at);
        if (found == cell->material) continue;
        fail_msg("(%d, %d, %d) holds %d, not %d", cell->at[0], cell->at[1], cell->at[2], found,
                 cell->material);
    }
    assert_int_equal(count_solid_cells(snapshot), count);
    ashlar_snapshot_release(snapshot);
}

static void assert_bounds(const ashlar_vox *vox, ashlar_up up, const vox_cell *cells,
                          size_t count) {
    ashlar_box bounds;
    assert_ok(ashlar_vox_get_bounds(vox, up, &bounds));
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = count ? INT32_MAX : 0;
        int32_t high = count ? INT32_MIN : -1;
        for (size_t i = 0; i < count; i++) {
            if (cells[i].at[axis] < low) low = cells[i].at[axis];
            if (cells[i].at[axis] > high) high = cells[i].at[axis];
        }
        assert_int_equal(bounds.min[axis], low);
        assert_int_equal(bounds.max[axis], high);
    }
}

void vox_assert_shows(vox_file *file, ashlar_up up, const vox_cell *cells, size_t count) {
    ashlar_vox *vox = vox_accept(file);
    ashlar_world *world = vox_create_world(up, NULL);
    assert_ok(vox_import(world, vox, NULL, NULL));
    vox_assert_cells(world, cells, count);
    assert_bounds(vox, up, cells, count);
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}
