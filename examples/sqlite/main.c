/* ashlar-sqlite: walks along a row of brick piles and adds a brick to each. The world streams from
 * a SQLite file, so the piles are one brick higher after every run. */
#include "sqlite/database.h"

#include <stdio.h>

enum { STONE = 1, BRICK };
enum { CAIRNS = 8, SPACING = 200 };

static ashlar_status generate(const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    if (chunk[1] >= 0) return ASHLAR_OK; /* A NULL chunk means air. */
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) cells[i] = STONE;
    const ashlar_chunk_content content = {.struct_size = sizeof content, .cells = cells};
    return ashlar_chunk_create(world, &content, out_chunk);
}

static bool create_world(ashlar_world **out_world, ashlar_error *error) {
    const ashlar_stream_options stream = {.struct_size = sizeof stream};
    const ashlar_world_options options = {
        .struct_size = sizeof options, .artifacts = ASHLAR_ARTIFACT_NONE, .stream = &stream};
    if (ashlar_world_create(&options, out_world, error) != ASHLAR_OK) return false;
    const ashlar_material stone = {.struct_size = sizeof stone, .name = "stone"};
    const ashlar_material brick = {.struct_size = sizeof brick, .name = "brick"};
    const int32_t far = ASHLAR_CHUNK_LIMIT - 1;
    ashlar_edit *edit = NULL;
    ashlar_edit_begin(*out_world, NULL, &edit);
    ashlar_edit_set_material(edit, STONE, &stone);
    ashlar_edit_set_material(edit, BRICK, &brick);
    ashlar_edit_add_background(edit, &(ashlar_box){{-far, 0, -far}, {far, far, far}}, ASHLAR_AIR);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
}

/* Runs frames until `cell` is known, and reads it. */
static bool wait_for(database *db, ashlar_viewer_id id, const int32_t cell[3],
                     ashlar_material_id *out_material, ashlar_error *error) {
    const ashlar_viewer viewer = {
        .struct_size = sizeof viewer, .position = {cell[0], cell[1], cell[2]}, .data_radius = 32};
    if (!succeeded(ashlar_world_set_viewer(db->world, id, &viewer), error)) return false;
    do {
        if (!succeeded(ashlar_world_stream(db->world), error) || !database_serve(db, error))
            return false;
        ashlar_snapshot *snapshot;
        ashlar_world_take_snapshot(db->world, &snapshot);
        ashlar_snapshot_get_cell(snapshot, cell, out_material);
        ashlar_snapshot_release(snapshot);
    } while (*out_material == ASHLAR_UNKNOWN);
    return true;
}

static bool add_brick(database *db, ashlar_viewer_id viewer, int32_t x, ashlar_error *error) {
    int32_t cell[3] = {x, -1, 0};
    for (ashlar_material_id material = BRICK; material != ASHLAR_AIR;) {
        cell[1]++;
        if (!wait_for(db, viewer, cell, &material, error)) return false;
    }
    ashlar_edit *edit = NULL;
    ashlar_edit_begin(db->world, NULL, &edit);
    ashlar_edit_set_cell(edit, cell, BRICK);
    printf(" %ld", (long)cell[1] + 1);
    return ashlar_edit_commit(edit, NULL, error) == ASHLAR_OK;
}

static bool play(database *db, ashlar_error *error) {
    const ashlar_viewer start = {.struct_size = sizeof start};
    ashlar_viewer_id viewer;
    bool ok = succeeded(ashlar_world_add_viewer(db->world, &start, &viewer), error);
    printf("the cairns' heights:");
    for (int32_t i = 0; ok && i < CAIRNS; i++) ok = add_brick(db, viewer, i * SPACING, error);
    printf("\n");
    return ok && database_save(db, error);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] == '-') {
        (void)fputs("usage: ashlar-sqlite world.db\n", stderr);
        return 2;
    }
    ashlar_error error;
    ashlar_world *world = NULL;
    database db = {0};
    const bool ok = create_world(&world, &error) &&
                    database_open(&db, argv[1], world, generate, &error) && play(&db, &error);
    if (!ok) (void)fprintf(stderr, "ashlar-sqlite: %s: %s\n", argv[1], error.message);
    database_close(&db);
    ashlar_world_destroy(world);
    return ok ? 0 : 1;
}
