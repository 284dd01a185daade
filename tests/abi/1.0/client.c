/* A program of release 1.0, which passes every sized struct at its size of then. It is never
 * edited: each later library has to run it. */
#include <ashlar/ashlar.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)
#define OK(call) check((call) == ASHLAR_OK, #call)
#define SIZED(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
/* An output with a guard behind it, which must outlast the call. */
#define OUTPUT(type, name)                                                                         \
    struct {                                                                                       \
        type is;                                                                                   \
        uint64_t guard;                                                                            \
    }(name) = {{.struct_size = sizeof(type)}, GUARD}
#define FILLED(name, condition) check((name).guard == GUARD && (condition), #condition)

enum { STONE = 1, GUARD = 0x5AFE };
static const int32_t home[3] = {0, 0, 0};
static const ashlar_box home_box = {{0, 0, 0}, {0, 0, 0}};
static const ashlar_ray down = {{1.5, 10, 1.5}, {0, -1, 0}, 20};

static void check(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

/* A floor of 8 x 2 x 8 cells, with a crate on its far corner. */
static ashlar_world *create_world(void) {
    ashlar_world *world;
    OK(ashlar_world_create(
        SIZED(ashlar_world_options, .cell_size = 1,
              .artifacts =
                  ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION,
              .mesh = SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_GREEDY),
              .collider = SIZED(ashlar_collider_options, .layers = ASHLAR_LAYER_BODY)),
        &world, NULL));
    ashlar_edit *edit;
    ashlar_overlay_id crate;
    OK(ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = 0), &edit));
    OK(ashlar_edit_add_background(edit, NULL, ASHLAR_AIR));
    OK(ashlar_edit_set_material(edit, STONE, SIZED(ashlar_material, .name = "stone")));
    OK(ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.25, .height = 1.5)));
    OK(ashlar_edit_fill_box(edit, &(ashlar_box){{0, 0, 0}, {7, 1, 7}}, STONE));
    OK(ashlar_edit_add_overlay(edit,
                               SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT,
                                     .min = {7, 2, 7}, .max = {8, 3, 8}, .material = STONE),
                               &crate));
    OUTPUT(ashlar_edit_result, edited);
    OK(ashlar_edit_commit(edit, &edited.is, NULL));
    FILLED(edited, edited.is.version > 0);

    ashlar_job *job;
    OUTPUT(ashlar_job_info, taken);
    OK(ashlar_world_take_job(world, &job));
    OK(ashlar_job_get_info(job, &taken.is));
    FILLED(taken, taken.is.generation == edited.is.version);
    OK(ashlar_job_run(job));
    OK(ashlar_job_finish(job, NULL));

    OUTPUT(ashlar_update_result, updated);
    OK(ashlar_world_update(world, SIZED(ashlar_update_options, .max_jobs = 0), &updated.is));
    FILLED(updated, updated.is.jobs_left == 0);
    return world;
}

static void inspect(ashlar_world *world, const ashlar_snapshot *snapshot) {
    OUTPUT(ashlar_snapshot_info, whole);
    OK(ashlar_snapshot_get_info(snapshot, &whole.is));
    FILLED(whole, whole.is.cell_size == 1 && whole.is.background_count == 1);
    OUTPUT(ashlar_chunk_info, chunk);
    OK(ashlar_snapshot_get_chunk_info(snapshot, home, &chunk.is));
    FILLED(chunk, chunk.is.material_count == 2);
    OUTPUT(ashlar_material, stone);
    OK(ashlar_snapshot_get_material(snapshot, STONE, &stone.is));
    FILLED(stone, strcmp(stone.is.name, "stone") == 0);
    OUTPUT(ashlar_world_metrics, metrics);
    OK(ashlar_world_get_metrics(world, &metrics.is));
    FILLED(metrics, metrics.is.resident_bytes > 0);
    OUTPUT(ashlar_explanation, cell);
    OK(ashlar_world_explain_cell(world, home, &cell.is));
    FILLED(cell, cell.is.seen == STONE && cell.is.state == ASHLAR_STATE_PUBLISHED);
}

static void draw(const ashlar_snapshot *snapshot) {
    const ashlar_mesh *mesh;
    OK(ashlar_snapshot_get_mesh(snapshot, home, &mesh));
    OUTPUT(ashlar_mesh_info, info);
    OK(ashlar_mesh_get_info(mesh, &info.is));
    FILLED(info, info.is.bounds_max[1] == 2);
    OUTPUT(ashlar_buffer_layout, layout);
    OK(ashlar_mesh_get_layout(mesh, &layout.is));
    FILLED(layout, layout.is.index_count == 36);
    ashlar_vertex vertices[24];
    uint16_t indices[36];
    OK(ashlar_mesh_write_buffers(mesh, snapshot,
                                 SIZED(ashlar_buffers, .index_size = 2, .vertices = vertices,
                                       .indices = indices, .vertex_capacity = 24,
                                       .index_capacity = 36),
                                 NULL));
    CHECK(vertices[indices[35]].material == STONE);
}

static void derive_by_hand(ashlar_world *world, const ashlar_snapshot *snapshot) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    OK(ashlar_world_get_footprint(world, ASHLAR_ARTIFACT_COLLIDER, &footprint));
    OK(ashlar_halo_create(snapshot, home, &footprint, &halo));
    OUTPUT(ashlar_halo_info, leased);
    OK(ashlar_halo_get_info(halo, &leased.is));
    FILLED(leased, leased.is.lease_count > 1 && leased.is.unknown_count == 0);
    ashlar_collider *collider;
    OK(ashlar_collider_build(halo, NULL, &collider));
    OUTPUT(ashlar_collider_info, info);
    OK(ashlar_collider_get_info(collider, &info.is));
    FILLED(info, info.is.layers == ASHLAR_LAYER_BODY);
    ashlar_bundle *bundle;
    ashlar_ending ending;
    OK(ashlar_bundle_create(
        halo,
        SIZED(ashlar_bundle_content, .artifacts = ASHLAR_ARTIFACT_COLLIDER, .collider = collider),
        &bundle));
    OK(ashlar_world_publish_bundles(world, &bundle, 1, &ending));
    CHECK(ending == ASHLAR_ENDING_PUBLISHED);
    ashlar_collider_release(collider);

    ashlar_pool *pool;
    const ashlar_status status =
        ashlar_pool_create(world, SIZED(ashlar_pool_options, .thread_count = 1), &pool, NULL);
    CHECK(status == ASHLAR_OK || status == ASHLAR_ERROR_UNSUPPORTED);
    ashlar_pool_destroy(pool);
}

static void query(const ashlar_snapshot *snapshot) {
    ashlar_ray_hit hit;
    OK(ashlar_snapshot_cast_ray(
        snapshot, &down, SIZED(ashlar_ray_options, .contact = ASHLAR_CONTACT_SUPERCOVER), &hit));
    CHECK(hit.outcome == ASHLAR_OUTCOME_HIT && hit.t == 8 && hit.front_cell[1] == 2);
    ashlar_traversal traversal;
    OUTPUT(ashlar_traversal_state, state);
    OK(ashlar_traversal_begin(&traversal, &down, SIZED(ashlar_traversal_options, .cell_size = 2)));
    OK(ashlar_traversal_get_state(&traversal, &state.is));
    FILLED(state, state.is.step[1] == -1 && state.is.spacing[1] == 2);

    const ashlar_shape ball = {.kind = ASHLAR_SHAPE_SPHERE, .radius = 0.5};
    const double fall[3] = {0, -10, 0};
    ashlar_sweep_hit swept;
    OK(ashlar_snapshot_sweep(snapshot, &ball, down.origin, fall,
                             SIZED(ashlar_sweep_options, .flags = 0), &swept));
    CHECK(swept.outcome == ASHLAR_OUTCOME_HIT && swept.t == 0.75 && swept.touch.material == STONE);
    const double starts[6] = {1.5, 10, 1.5, 3.5, 10, 1.5};
    const double falls[6] = {0, -10, 0, 0, -10, 0};
    ashlar_move_result moved[2] = {{.struct_size = sizeof moved[0]}};
    OK(ashlar_snapshot_move_batch(snapshot, &ball, starts, falls, 2,
                                  SIZED(ashlar_move_options, .step_height = 0.25), moved));
    CHECK(moved[1].flags == ASHLAR_MOVED_GROUNDED && moved[1].ground.cell[0] == 3);
}

static void navigate(const ashlar_world *world, const ashlar_snapshot *snapshot) {
    const ashlar_nav_tile *tile;
    ashlar_tile_state state;
    OUTPUT(ashlar_nav_tile_info, info);
    OK(ashlar_snapshot_get_nav_tile(snapshot, 0, home, &tile, &state));
    OK(ashlar_nav_tile_get_info(tile, &info.is));
    FILLED(info, state == ASHLAR_TILE_CURRENT && info.is.region_count > 0);

    ashlar_search *search;
    ashlar_route route;
    ashlar_path *path;
    OK(ashlar_search_create(world, &search));
    OK(ashlar_search_begin(search, snapshot, 0, (double[]){1, 2, 1}, (double[]){4, 2, 5},
                           SIZED(ashlar_search_options, .place_distance = 1)));
    OK(ashlar_search_run(search, 0, &route));
    OK(ashlar_path_create(search, &path));
    OUTPUT(ashlar_path_info, found);
    OK(ashlar_path_get_info(path, &found.is));
    FILLED(found, route == ASHLAR_ROUTE_FOUND && found.is.length == 5);
    ashlar_path_destroy(path);
    ashlar_search_destroy(search);
}

static uint64_t hash_of(const ashlar_world *world) {
    ashlar_snapshot *snapshot;
    uint64_t hash;
    OK(ashlar_world_take_snapshot(world, &snapshot));
    OK(ashlar_snapshot_hash(snapshot, SIZED(ashlar_hash_options, .parts = 0), &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

static void replicate(const ashlar_world *world, const ashlar_snapshot *snapshot) {
    ashlar_delta *delta;
    const void *bytes;
    size_t size;
    OK(ashlar_delta_create(NULL, snapshot, SIZED(ashlar_delta_options, .compression_level = 1),
                           &delta, NULL));
    OK(ashlar_delta_get_bytes(delta, &bytes, &size));
    ashlar_world *copy;
    ashlar_edit *edit;
    OUTPUT(ashlar_apply_result, applied);
    OK(ashlar_world_create(NULL, &copy, NULL));
    OK(ashlar_edit_begin(copy, NULL, &edit));
    OK(ashlar_edit_apply_delta(edit, bytes, size, SIZED(ashlar_apply_options, .flags = 0),
                               &applied.is));
    OK(ashlar_edit_commit(edit, NULL, NULL));
    FILLED(applied, applied.is.changes_applied > 0 && hash_of(copy) == hash_of(world));
    ashlar_world_destroy(copy);
    ashlar_delta_destroy(delta);

    static uint64_t image[4096];
    ashlar_frozen *frozen;
    OUTPUT(ashlar_frozen_info, info);
    OK(ashlar_snapshot_freeze(snapshot, SIZED(ashlar_freeze_options, .chunks = &home_box), image,
                              sizeof image, &size, NULL));
    OK(ashlar_frozen_open(image, size, SIZED(ashlar_frozen_options, .simd = ASHLAR_SIMD_PORTABLE),
                          &frozen, NULL));
    OK(ashlar_frozen_get_info(frozen, &info.is));
    FILLED(info, info.is.size == size && info.is.leaf_count == 1);
    ashlar_frozen_close(frozen);
}

static void import(ashlar_world *world) {
    static const char file[] = "VOX \x96\0\0\0"
                               "MAIN\0\0\0\0\x2C\0\0\0"
                               "SIZE\x0C\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0"
                               "XYZI\x08\0\0\0\0\0\0\0\1\0\0\0\0\0\0\1";
    static const float corners[9] = {0.25F, 0.5F, 0.25F, 0.25F, 0.5F, 0.75F, 0.75F, 0.5F, 0.25F};
    ashlar_vox *vox;
    ashlar_edit *edit;
    ashlar_box bounds;
    OK(ashlar_vox_create(file, sizeof file - 1, SIZED(ashlar_vox_options, .byte_budget = 1 << 20),
                         &vox, NULL));
    OK(ashlar_vox_get_bounds(vox, ASHLAR_UP_Y, &bounds));
    OK(ashlar_edit_begin(world, NULL, &edit));
    OK(ashlar_edit_import_vox(edit, vox,
                              SIZED(ashlar_vox_import_options,
                                    .offset = {40 - bounds.min[0], -bounds.min[1], -bounds.min[2]},
                                    .first_material = 7)));
    OK(ashlar_edit_voxelize(
        edit,
        SIZED(ashlar_triangle_soup, .positions = corners, .vertex_count = 3, .triangle_count = 1),
        STONE, SIZED(ashlar_voxelize_options, .offset = {41, 0, 0})));
    OK(ashlar_edit_commit(edit, NULL, NULL));
    ashlar_vox_destroy(vox);

    ashlar_snapshot *snapshot;
    ashlar_material_id cells[2];
    OK(ashlar_world_take_snapshot(world, &snapshot));
    OK(ashlar_snapshot_read_cells(snapshot, &(ashlar_box){{40, 0, 0}, {41, 0, 0}}, cells, NULL));
    CHECK(cells[0] == 7 && cells[1] == STONE);
    ashlar_snapshot_release(snapshot);
}

static ashlar_status generate(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk) {
    (void)chunk;
    ++*(int *)user;
    return ashlar_chunk_create(
        world, SIZED(ashlar_chunk_content, .game_byte_count = 2, .game_bytes = "hi"), out_chunk);
}

static void stream(const char *folder) {
    ashlar_world *world;
    ashlar_viewer_id viewer;
    ashlar_codec *codec;
    OK(ashlar_world_create(
        SIZED(ashlar_world_options, .stream = SIZED(ashlar_stream_options, .retry_delay = 1)),
        &world, NULL));
    OK(ashlar_codec_create(world, SIZED(ashlar_codec_options, .compression_level = 1), &codec));
    ashlar_codec_destroy(codec);
    OK(ashlar_world_add_viewer(world, SIZED(ashlar_viewer, .position = {8, 8, 8}, .data_radius = 4),
                               &viewer));
    ashlar_store *store;
    const ashlar_status status = ashlar_store_open(
        world, folder, SIZED(ashlar_store_options, .flags = ASHLAR_STORE_REPLACE), &store, NULL);
    CHECK(status == ASHLAR_OK || status == ASHLAR_ERROR_UNSUPPORTED);
    if (store) {
        int generated = 0;
        OUTPUT(ashlar_store_info, info);
        OK(ashlar_world_stream(world));
        OK(ashlar_store_serve(store, world,
                              SIZED(ashlar_serve_options, .generate = generate, .user = &generated),
                              NULL, NULL));
        OK(ashlar_store_flush(
            store, world, SIZED(ashlar_save_options, .game_byte_count = 4, .game_bytes = "seed"),
            NULL));
        OK(ashlar_store_get_info(store, &info.is));
        FILLED(info, generated > 0 && info.is.save_count > 0);
    }
    ashlar_store_close(store);
    ashlar_world_destroy(world);
}

int main(int argc, char **argv) {
    CHECK(argc == 2); /* A folder to save in. */
    CHECK(ashlar_version() >= 1000000);
    ashlar_world *world = create_world();
    ashlar_snapshot *snapshot;
    OK(ashlar_world_take_snapshot(world, &snapshot));
    inspect(world, snapshot);
    draw(snapshot);
    derive_by_hand(world, snapshot);
    query(snapshot);
    navigate(world, snapshot);
    replicate(world, snapshot);
    import(world);
    stream(argv[1]);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return 0;
}
