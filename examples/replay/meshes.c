/* The verb mesh. It builds from a halo, as an engine with its own scheduler would. */
#include "replay/arguments.h"

/* In the order of the library's constants. */
static const char *const meshers[] = {"greedy", "faces", NULL};
static const char *const faces[] = {"-x", "+x", "-y", "+y", "-z", "+z"};

static ashlar_status build(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                           const ashlar_mesh_options *options, ashlar_mesh **out_mesh) {
    ashlar_footprint footprint;
    ashlar_halo *halo = NULL;
    ashlar_status status = ashlar_mesh_get_footprint(options, &footprint);
    if (status == ASHLAR_OK) status = ashlar_halo_create(snapshot, chunk, &footprint, &halo);
    if (status == ASHLAR_OK) status = ashlar_mesh_build(halo, options, out_mesh);
    ashlar_halo_destroy(halo);
    return status;
}

static void print_quad(FILE *out, const int32_t chunk[3], const ashlar_quad *quad) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = cells.max[axis] = chunk[axis] * ASHLAR_CHUNK_SIZE + quad->cell[axis];
    }
    cells.max[(quad->face / 2 + 1) % 3] += quad->width - 1;
    cells.max[(quad->face / 2 + 2) % 3] += quad->height - 1;
    (void)fprintf(out, " %s %d %d %d %d %d %d %d", faces[quad->face], quad->material, cells.min[0],
                  cells.min[1], cells.min[2], cells.max[0], cells.max[1], cells.max[2]);
}

bool run_mesh(replay *r) {
    ashlar_mesh_options options = {.struct_size = sizeof options};
    int32_t chunk[3];
    if (!take_choice(r, "the mesher", meshers, &options.mesher) ||
        !take_coordinates(r, "CHUNK", ASHLAR_CHUNK_LIMIT, chunk) || !take_end(r)) {
        return false;
    }
    ashlar_mesh *mesh = NULL;
    const ashlar_status status = build(r->snapshot, chunk, &options, &mesh);
    if (status == ASHLAR_ERROR_UNKNOWN_SPACE) {
        (void)fputs("unknown\n", r->out);
        return true;
    }
    if (!succeeded(status, r->error)) return false;

    const ashlar_quad *quads;
    size_t count;
    ashlar_mesh_get_quads(mesh, &quads, &count);
    (void)fputs("quads", r->out);
    for (size_t i = 0; i < count; i++) print_quad(r->out, chunk, &quads[i]);
    (void)fputc('\n', r->out);
    ashlar_mesh_release(mesh);
    return true;
}
