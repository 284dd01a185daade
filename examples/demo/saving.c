#include "demo/saving.h"

#include "demo/report.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_SIDE = 512 }; /* In chunks. */

static bool print_hash(const ashlar_snapshot *snapshot, ashlar_error *error) {
    uint64_t hash;
    if (!succeeded(ashlar_snapshot_hash(snapshot, NULL, &hash), error)) return false;
    printf("hash %016" PRIx64 "\n", hash);
    return true;
}

bool saving_save(const ashlar_world *world, const char *path, ashlar_error *error) {
    const double start = report_milliseconds();
    const ashlar_store_options how = {.struct_size = sizeof how, .flags = ASHLAR_STORE_REPLACE};
    ashlar_snapshot *snapshot;
    if (!succeeded(ashlar_world_take_snapshot(world, &snapshot), error)) return false;
    bool ok = ashlar_snapshot_save(snapshot, path, &how, error) == ASHLAR_OK;
    if (ok) report_step("save", start, "%s", path);
    ok = ok && print_hash(snapshot, error);
    ashlar_snapshot_release(snapshot);
    return ok;
}

static void include_cell(scene *s, const int32_t cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (s->empty || cell[axis] < s->cells.min[axis]) s->cells.min[axis] = cell[axis];
        if (s->empty || cell[axis] > s->cells.max[axis]) s->cells.max[axis] = cell[axis];
    }
    s->empty = false;
}

static void include_chunk(scene *s, const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_chunk_info info = {.struct_size = sizeof info};
    ashlar_snapshot_get_chunk_info(snapshot, chunk, &info);
    if (info.form == ASHLAR_CHUNK_UNKNOWN || info.material == ASHLAR_AIR) return;
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = 16 * chunk[axis];
        box.max[axis] = 16 * chunk[axis] + 15;
    }
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlar_snapshot_read_cells(snapshot, &box, cells, NULL);
    for (int32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        const int32_t cell[3] = {box.min[0] + i % 16, box.min[1] + i / 16 % 16,
                                 box.min[2] + i / 256};
        if (cells[i] != ASHLAR_AIR) include_cell(s, cell);
    }
}

/* Finds the AABB of the solid cells. Only the chunks on the faces of `solid_chunks` can hold the
 * outermost cells, so the inner chunks are skipped. */
static bool find_bounds(scene *s, const ashlar_snapshot *snapshot, ashlar_error *error) {
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    ashlar_snapshot_get_info(snapshot, &info);
    const int32_t *min = info.solid_chunks.min;
    const int32_t *max = info.solid_chunks.max;
    s->empty = true;
    for (int axis = 0; axis < 3; axis++) {
        if ((int64_t)max[axis] - min[axis] >= MAX_SIDE)
            return FAIL(error, "the world is over %d cells wide", 16 * MAX_SIDE);
    }
    for (int32_t z = min[2]; z <= max[2]; z++) {
        for (int32_t y = min[1]; y <= max[1]; y++) {
            const bool inner = z > min[2] && z < max[2] && y > min[1] && y < max[1];
            const int32_t step = inner && max[0] > min[0] ? max[0] - min[0] : 1;
            for (int32_t x = min[0]; x <= max[0]; x += step)
                include_chunk(s, snapshot, (int32_t[]){x, y, z});
        }
    }
    return true;
}

bool saving_open(scene *s, const char *path, ashlar_error *error) {
    const ashlar_store_options how = {.struct_size = sizeof how, .flags = ASHLAR_STORE_READ_ONLY};
    ashlar_store *store;
    if (ashlar_store_open(s->world, path, &how, &store, error) != ASHLAR_OK) return false;
    ashlar_store_close(store);
    ashlar_snapshot *snapshot;
    if (!succeeded(ashlar_world_take_snapshot(s->world, &snapshot), error)) return false;
    const bool ok = print_hash(snapshot, error) && find_bounds(s, snapshot, error);
    ashlar_snapshot_release(snapshot);
    return ok;
}
