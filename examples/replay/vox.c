/* The `vox` verb. Its statistics are measured in the world, so they test the import and the
 * meshes. */
#include "common/file.h"
#include "replay/arguments.h"

#include <inttypes.h>

typedef struct figures {
    uint64_t cells;
    uint64_t faces;
    ashlar_box bounds;
} figures;

/* Adds the chunks of one diff entry to the statistics. */
typedef void measure_change(const ashlar_snapshot *snapshot, const ashlar_box *chunks,
                            figures *total);

static void measure_cells(const ashlar_snapshot *snapshot, const ashlar_box *chunks,
                          figures *total) {
    /* The chunks of one diff entry are all identical, so it is enough to measure the first. */
    ashlar_box first;
    uint64_t copies = 1;
    for (int axis = 0; axis < 3; axis++) {
        first.min[axis] = chunks->min[axis] * ASHLAR_CHUNK_SIZE;
        first.max[axis] = first.min[axis] + (ASHLAR_CHUNK_SIZE - 1);
        copies *= (uint64_t)(chunks->max[axis] - chunks->min[axis]) + 1;
    }
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlar_snapshot_read_cells(snapshot, &first, cells, NULL);
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        total->cells += cells[i] != ASHLAR_AIR ? copies : 0;
}

static void measure_faces(const ashlar_snapshot *snapshot, const ashlar_box *chunks,
                          figures *total) {
    const ashlar_mesh *mesh;
    const ashlar_quad *quads;
    size_t count;
    ashlar_snapshot_get_mesh(snapshot, chunks->min, &mesh);
    ashlar_mesh_get_quads(mesh, &quads, &count);
    for (size_t i = 0; i < count; i++) total->faces += (uint64_t)quads[i].width * quads[i].height;
}

static bool measure(const replay *own, const ashlar_snapshot *after, ashlar_subject subject,
                    measure_change *add, figures *total) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(own->snapshot, after, subject, &diff), own->error)) {
        return false;
    }
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    for (size_t i = 0; i < count; i++) add(after, &changes[i].chunks, total);
    ashlar_diff_destroy(diff);
    return true;
}

static bool create_world_of_air(replay *own) {
    const ashlar_world_options options = {.struct_size = sizeof options, .up = ASHLAR_UP_Z};
    if (ashlar_world_create(&options, &own->world, own->error) != ASHLAR_OK ||
        !succeeded(ashlar_edit_begin(own->world, NULL, &own->edit), own->error)) {
        return false;
    }
    ashlar_edit_add_background(own->edit, NULL, ASHLAR_AIR);
    return replay_commit(own);
}

/* Leaves `own->snapshot` at the state before the import. */
static bool import_and_measure(const replay *own, const ashlar_vox *vox, figures *total) {
    const ashlar_vox_import_options options = {.struct_size = sizeof options,
                                               .flags = ASHLAR_VOX_IMPORT_OPAQUE};
    ashlar_edit *edit;
    ashlar_edit_result result = {.struct_size = sizeof result};
    if (!succeeded(ashlar_edit_begin(own->world, NULL, &edit), own->error)) return false;
    ashlar_edit_import_vox(edit, vox, &options);
    if (ashlar_edit_commit(edit, &result, own->error) != ASHLAR_OK ||
        !succeeded(ashlar_world_update(own->world, NULL, NULL), own->error)) {
        return false;
    }
    total->bounds = result.changed_cells;

    ashlar_snapshot *after;
    ashlar_world_take_snapshot(own->world, &after);
    const bool ok = measure(own, after, ASHLAR_SUBJECT_CHUNKS, measure_cells, total) &&
                    measure(own, after, ASHLAR_SUBJECT_MESHES, measure_faces, total);
    ashlar_snapshot_release(after);
    return ok;
}

static void print_figures(FILE *out, const figures *total) {
    (void)fprintf(out, "vox %" PRIu64, total->cells);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = (int64_t)total->bounds.max[axis] - total->bounds.min[axis] + 1;
        (void)fprintf(out, " %" PRId64, total->cells ? side : 0);
    }
    (void)fprintf(out, " %" PRIu64 "\n", total->faces);
}

bool run_vox(replay *r) {
    const char *path;
    if (!take_path(r, &path)) return false;
    /* A rejected file is a result to print, and does not stop the script. */
    ashlar_error error;
    replay own = {.error = &error};
    ashlar_vox *vox = NULL;
    figures total = {0};
    if (file_read_vox(path, &vox, &error) && create_world_of_air(&own) &&
        import_and_measure(&own, vox, &total)) {
        print_figures(r->out, &total);
    } else {
        (void)fprintf(r->out, "error %s: %s\n", path, error.message);
    }
    ashlar_vox_destroy(vox);
    replay_close(&own);
    return true;
}
