#define _POSIX_C_SOURCE 200809L
#include "api/rig.h"

#include "import/vox/vox_builder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

test_allocator rig_counter;

static struct rig {
    bool used, dirty, streams, searched, job_ran;
    ashlar_world *world, *other_world;
    ashlar_snapshot *snapshot, *older, *current;
    void *edit, *halo, *job, *bundle;
    ashlar_overlay_id door;
    ashlar_chunk *chunk;
    ashlar_mesh *smooth_mesh;
    ashlar_triangle_collider *triangles;
    ashlar_search *search;
    ashlar_path *path;
    ashlar_diff *diff;
    ashlar_delta *delta;
    ashlar_frozen *frozen;
    ashlar_vox *vox;
    ashlar_codec *codec, *recorder;
    ashlar_pool *pool;
    ashlar_store *store;
    ashlar_viewer_id viewer;
    ashlar_ticket_id ticket;
    ashlar_request_id request;
    byte_span record, image;
    vox_file vox_file;
    char parent[32], folder[64];
} rig;

static const ashlar_artifacts everything =
    ASHLAR_ARTIFACT_MESH | ASHLAR_ARTIFACT_COLLIDER | ASHLAR_ARTIFACT_NAVIGATION;

static ashlar_world *create_world_with(const ashlar_stream_options *stream,
                                       const ashlar_mesh_options *mesh) {
    return new_world(SIZED(ashlar_world_options, .allocator = &rig_counter.allocator,
                           .artifacts = everything, .stream = stream, .mesh = mesh));
}

static ashlar_world *create_world(void) {
    return create_world_with(NULL, NULL);
}

static void furnish(ashlar_world *world) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_add_background(edit, BOX(-2, -2, -2, 1, 1, 1), ASHLAR_AIR);
    ashlar_edit_set_material(edit, SLAB,
                             SIZED(ashlar_material, .name = "slab", .box_count = 1,
                                   .boxes = {{{0, 0, 0}, {16, 8, 16}}}));
    ashlar_edit_fill_box(edit, BOX(-8, 0, -8, 7, 0, 7), STONE);
    ashlar_edit_set_profile(
        edit, WALKER, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8, .step_height = 0.6));
    commit_edit(edit);
    rig.older = take_snapshot(world);
    edit = begin_edit(world);
    ashlar_edit_fill_box(edit, BOX(2, 1, -3, 2, 3, 5), STONE);
    ashlar_edit_set_cell(edit, AT(4, 1, 4), SLAB);
    ashlar_edit_write_channel(edit, BOX(1, 1, 1, 2, 1, 1), ASHLAR_CHANNEL_LIGHT, "ab", NULL);
    ashlar_edit_set_game_bytes(edit, AT(0, 0, 0), "abc", 3);
    ashlar_edit_add_overlay(edit,
                            SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .material = STONE,
                                  .cells = {{2, 1, 6}, {2, 2, 7}}, .door_keys = 1),
                            &rig.door);
    commit_edit(edit);
}

static ashlar_world *furnished_world(void) {
    if (!rig.world) furnish(rig.world = create_world());
    return rig.world;
}

const ashlar_snapshot *the_snapshot(void) {
    if (rig.snapshot) return rig.snapshot;
    update_world(furnished_world());
    return rig.snapshot = take_snapshot(rig.world);
}

const ashlar_snapshot *an_older_snapshot(void) {
    furnished_world();
    return rig.older;
}

ashlar_overlay_id the_door(void) {
    furnished_world();
    return rig.door;
}

const ashlar_chunk *the_chunk(void) {
    if (rig.chunk) return rig.chunk;
    static const ashlar_material_id cells[ASHLAR_CHUNK_CELLS] = {1, 2, 3};
    static const uint8_t light[ASHLAR_CHUNK_CELLS] = {1};
    rig.other_world = create_world();
    assert_ok(ashlar_chunk_create(rig.other_world,
                                  SIZED(ashlar_chunk_content, .cells = cells, .light = light,
                                        .game_bytes = "a", .game_byte_count = 1),
                                  &rig.chunk));
    return rig.chunk;
}

const ashlar_mesh *the_mesh(void) {
    const ashlar_mesh *mesh;
    assert_ok(ashlar_snapshot_get_mesh(the_snapshot(), AT(0, 0, 0), &mesh));
    assert_non_null(mesh);
    return mesh;
}

const ashlar_collider *the_collider(void) {
    const ashlar_collider *collider;
    assert_ok(ashlar_snapshot_get_collider(the_snapshot(), AT(0, 0, 0), &collider));
    assert_non_null(collider);
    return collider;
}

const ashlar_nav_tile *the_tile(void) {
    const ashlar_nav_tile *tile;
    ashlar_tile_state state;
    assert_ok(ashlar_snapshot_get_nav_tile(the_snapshot(), WALKER, AT(0, 0, 0), &tile, &state));
    assert_non_null(tile);
    return tile;
}

static ashlar_halo *create_halo(const ashlar_snapshot *snapshot) {
    const ashlar_footprint footprint = {
        {16, 16, 16}, {16, 16, 16}, 26, .channels = 3, .flags = ASHLAR_FOOTPRINT_OVERLAYS};
    ashlar_halo *halo;
    assert_ok(ashlar_halo_create(snapshot, AT(0, 0, 0), &footprint, &halo));
    return halo;
}

const ashlar_halo *the_halo(void) {
    if (!rig.halo) rig.halo = create_halo(the_snapshot());
    return rig.halo;
}

const ashlar_mesh *the_smooth_mesh(void) {
    const ashlar_mesh_options *options =
        SIZED(ashlar_mesh_options, .mesher = ASHLAR_MESHER_MARCHING_CUBES);
    if (!rig.smooth_mesh) assert_ok(ashlar_mesh_build(the_halo(), options, &rig.smooth_mesh));
    return rig.smooth_mesh;
}

const ashlar_triangle_collider *the_triangle_collider(void) {
    if (!rig.triangles)
        assert_ok(ashlar_triangle_collider_create(the_smooth_mesh(), &rig.triangles));
    return rig.triangles;
}

void rig_begin_search(void) {
    assert_ok(ashlar_search_begin(rig.search, the_snapshot(), WALKER, POINT(-5, 1, 3),
                                  POINT(6, 1, 3), NULL));
}

ashlar_search *a_begun_search(void) {
    rig.used = true;
    if (rig.search) return rig.search;
    assert_ok(ashlar_search_create(furnished_world(), &rig.search));
    rig_begin_search();
    return rig.search;
}

ashlar_search *a_finished_search(void) {
    ashlar_route route;
    if (rig.searched) return rig.search;
    assert_ok(ashlar_search_run(a_begun_search(), 0, &route));
    assert_int_equal(route, ASHLAR_ROUTE_FOUND);
    rig.searched = true;
    return rig.search;
}

const ashlar_path *the_path(void) {
    if (!rig.path) assert_ok(ashlar_path_create(a_finished_search(), &rig.path));
    return rig.path;
}

const ashlar_diff *the_diff(void) {
    if (!rig.diff)
        assert_ok(ashlar_diff_create(NULL, the_snapshot(), ASHLAR_SUBJECT_CHUNKS, &rig.diff));
    return rig.diff;
}

const ashlar_delta *the_delta(void) {
    if (rig.delta) return rig.delta;
    const ashlar_snapshot *from = a_current_snapshot(furnished_world());
    assert_ok(ashlar_delta_create(from, rig.older, NULL, &rig.delta, NULL));
    return rig.delta;
}

byte_span delta_bytes(void) {
    byte_span lent;
    assert_ok(ashlar_delta_get_bytes(the_delta(), &lent.data, &lent.size));
    return lent;
}

byte_span image_bytes(void) {
    if (rig.image.data) return rig.image;
    size_t *size = &rig.image.size;
    assert_ok(ashlar_snapshot_freeze(the_snapshot(), NULL, NULL, 0, size, NULL));
    void *data = malloc(*size);
    rig.image.data = data;
    assert_ok(ashlar_snapshot_freeze(the_snapshot(), NULL, data, *size, size, NULL));
    return rig.image;
}

const ashlar_frozen *the_frozen(void) {
    const byte_span image = image_bytes();
    if (!rig.frozen) assert_ok(ashlar_frozen_open(image.data, image.size, NULL, &rig.frozen, NULL));
    return rig.frozen;
}

byte_span vox_bytes(void) {
    if (!rig.vox_file.bytes) rig.vox_file = vox_sample();
    return (byte_span){rig.vox_file.bytes, rig.vox_file.size};
}

const ashlar_vox *the_vox(void) {
    const byte_span file = vox_bytes();
    if (!rig.vox) assert_ok(ashlar_vox_create(file.data, file.size, NULL, &rig.vox, NULL));
    return rig.vox;
}

byte_span chunk_record(void) {
    if (rig.recorder) return rig.record;
    assert_ok(ashlar_codec_create(furnished_world(), NULL, &rig.recorder));
    assert_ok(
        ashlar_codec_encode_chunk(rig.recorder, the_chunk(), &rig.record.data, &rig.record.size));
    return rig.record;
}

byte_span state_record(void) {
    if (rig.recorder) return rig.record;
    ashlar_world *world = create_world();
    furnish(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_codec_create(world, NULL, &rig.recorder));
    assert_ok(
        ashlar_codec_encode_state(rig.recorder, snapshot, &rig.record.data, &rig.record.size));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return rig.record;
}

ashlar_world *the_world(void) {
    rig.used = true;
    return furnished_world();
}

ashlar_world *an_empty_world(void) {
    rig.used = true;
    if (!rig.world) rig.world = create_world();
    return rig.world;
}

ashlar_world *a_detailed_world(ashlar_mesher mesher) {
    if (rig.world) return rig.world;
    rig.used = true;
    rig.world = create_world_with(
        NULL, SIZED(ashlar_mesh_options, .mesher = mesher, .span = 32, .coarsest_level = 1));
    ashlar_edit *edit = begin_edit(rig.world);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    ashlar_edit_fill_box(edit, BOX(60, 4, 4, 67, 7, 7), STONE);
    ashlar_edit_write_channel(edit, BOX(61, 7, 5, 62, 7, 5), ASHLAR_CHANNEL_DENSITY, "ab", NULL);
    commit_edit(edit);
    assert_ok(ashlar_world_add_viewer(rig.world, SIZED(ashlar_viewer, .detail_distance = 8),
                                      &rig.viewer));
    return rig.world;
}

ashlar_world *a_lit_world(void) {
    if (rig.world) return rig.world;
    rig.used = true;
    rig.world = new_air_world(SIZED(ashlar_world_options, .allocator = &rig_counter.allocator,
                                    .light = SIZED(ashlar_light_options, .sky_height = 32)));
    set_cell(rig.world, AT(1, 1, 1), STONE);
    return rig.world;
}

ashlar_world *a_dirty_world(void) {
    if (rig.dirty) return rig.world;
    the_snapshot();
    fill_box(the_world(), BOX(-1, 1, 0, 0, 1, 0), STONE);
    rig.dirty = true;
    return rig.world;
}

const ashlar_snapshot *a_current_snapshot(ashlar_world *world) {
    if (!rig.current) rig.current = take_snapshot(world);
    return rig.current;
}

/* Answers every request with the one chunk, so that one that was lost shows. */
static void stream_until_idle(int max_rounds) {
    for (int round = 0; round < max_rounds; round++) {
        assert_ok(ashlar_world_stream(rig.world));
        ashlar_request request;
        for (int i = 0; i < 100; i++) {
            assert_ok(ashlar_world_take_request(rig.world, &request));
            if (request.kind == ASHLAR_REQUEST_NONE) break;
            const ashlar_chunk *content = request.content ? NULL : the_chunk();
            ashlar_chunk_release(request.content);
            assert_ok(ashlar_world_complete_request(rig.world, request.id, content, NULL));
        }
    }
}

ashlar_world *a_streaming_world(void) {
    if (rig.streams) return rig.world;
    rig.used = rig.streams = true;
    rig.world = create_world_with(SIZED(ashlar_stream_options, .retry_delay = 1), NULL);
    assert_ok(ashlar_world_add_ticket(rig.world, BOX(0, 0, 0, 1, 0, 0), 0, &rig.ticket));
    stream_until_idle(2);
    set_cell(rig.world, AT(5, 5, 5), STONE);
    assert_ok(ashlar_world_add_viewer(
        rig.world, SIZED(ashlar_viewer, .position = {8, 8, 8}, .data_radius = 10), &rig.viewer));
    assert_ok(ashlar_world_stream(rig.world));
    /* One chunk has arrived, and one more is wanted, by the next stream call. */
    ashlar_request request;
    ashlar_ticket_id ticket;
    assert_ok(ashlar_world_take_request(rig.world, &request));
    assert_ok(ashlar_world_complete_request(rig.world, request.id, the_chunk(), NULL));
    assert_ok(ashlar_world_add_ticket(rig.world, BOX(90, 0, 0, 90, 0, 0), 0, &ticket));
    return rig.world;
}

ashlar_viewer_id the_viewer(void) {
    a_streaming_world();
    return rig.viewer;
}

ashlar_ticket_id the_ticket(void) {
    a_streaming_world();
    return rig.ticket;
}

ashlar_request_id a_load_request(void) {
    if (rig.request) return rig.request;
    ashlar_request request;
    assert_ok(ashlar_world_take_request(a_streaming_world(), &request));
    assert_int_equal(request.kind, ASHLAR_REQUEST_LOAD);
    return rig.request = request.id;
}

void rig_open_edit(void) {
    if (rig.world && !rig.edit) rig.edit = begin_edit(rig.world);
}

ashlar_edit *the_edit(void) {
    the_world();
    rig_open_edit();
    return rig.edit;
}

void **edit_slot(void) {
    the_edit();
    return &rig.edit;
}

ashlar_codec *the_codec(void) {
    if (!rig.codec) assert_ok(ashlar_codec_create(the_world(), NULL, &rig.codec));
    return rig.codec;
}

ashlar_pool *the_pool(void) {
    if (!rig.pool) assert_ok(ashlar_pool_create(a_dirty_world(), NULL, &rig.pool, NULL));
    return rig.pool;
}

/* In place of the system's: thousands of saves would wait for the disk for most of a minute. */
int fsync(int fd) {
    (void)fd;
    return 0;
}

const char *a_new_folder(void) {
    rig.used = true;
    if (rig.parent[0]) return rig.folder;
    assert_non_null(mkdtemp(memcpy(rig.parent, "calls-XXXXXX", sizeof "calls-XXXXXX")));
    snprintf(rig.folder, sizeof rig.folder, "%s/save", rig.parent);
    return rig.folder;
}

const char *a_saved_folder(void) {
    if (rig.parent[0]) return rig.folder;
    ashlar_world *world = create_world();
    furnish(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_snapshot_save(snapshot, a_new_folder(), NULL, NULL));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return rig.folder;
}

ashlar_store *the_store(ashlar_world *world) {
    if (!rig.store) assert_ok(ashlar_store_open(world, a_new_folder(), NULL, &rig.store, NULL));
    return rig.store;
}

ashlar_store *a_saved_store(void) {
    if (rig.store) return rig.store;
    assert_ok(ashlar_store_flush(
        the_store(the_world()), the_world(),
        SIZED(ashlar_save_options, .game_bytes = "abc", .game_byte_count = 3), NULL));
    return rig.store;
}

void **halo_slot(void) {
    the_halo();
    return &rig.halo;
}

void **job_slot(bool has_run) {
    if (!rig.job) {
        ashlar_job *job;
        assert_ok(ashlar_world_take_job(a_dirty_world(), &job));
        if (has_run) assert_ok(ashlar_job_run(job));
        rig.job = job;
    }
    return &rig.job;
}

void **bundle_slot(void) {
    if (rig.bundle) return &rig.bundle;
    ashlar_halo *halo = create_halo(a_current_snapshot(a_dirty_world()));
    ashlar_mesh *mesh;
    ashlar_bundle *bundle;
    assert_ok(ashlar_mesh_build(halo, NULL, &mesh));
    assert_ok(ashlar_bundle_create(
        halo, SIZED(ashlar_bundle_content, .artifacts = ASHLAR_ARTIFACT_MESH, .mesh = mesh),
        &bundle));
    ashlar_mesh_release(mesh);
    rig.bundle = bundle;
    return &rig.bundle;
}

static uint64_t hash_content(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(snapshot, NULL, &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

static uint64_t hash_saved_world(void) {
    ashlar_world *world;
    if (!rig.parent[0]) return 0;
    const ashlar_status status = ashlar_world_open(rig.folder, NULL, NULL, &world, NULL, NULL);
    if (status == ASHLAR_ERROR_NOT_FOUND) return 0;
    assert_ok(status);
    const uint64_t hash = hash_content(world);
    ashlar_world_destroy(world);
    return hash;
}

rig_state rig_observe(void) {
    rig_state state = {.content = hash_saved_world()};
    if (!rig.world || !rig.used) return state;
    ashlar_snapshot *snapshot = take_snapshot(rig.world);
    ashlar_snapshot_info info = {.struct_size = sizeof info};
    ashlar_world_metrics now = {.struct_size = sizeof now};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    assert_ok(ashlar_world_get_metrics(rig.world, &now));
    ashlar_snapshot_release(snapshot);
    const uint64_t figures[] = {info.version,      now.jobs_left,      now.jobs_out,
                                now.requests_out,  now.loads_queued,   now.saves_queued,
                                now.wanted_chunks, now.unsaved_chunks, now.bytes_in_flight};
    for (size_t i = 0; i < COUNT_OF(figures); i++) state.books = 1000003 * state.books + figures[i];
    state.content += hash_content(rig.world);
    return state;
}

ashlar_status rig_commit(ashlar_error *error) {
    ashlar_edit *edit = rig.edit;
    rig.edit = NULL;
    return edit ? ashlar_edit_commit(edit, NULL, error) : ASHLAR_OK;
}

bool rig_is_used(void) {
    return rig.used;
}

void rig_stop_work(void) {
    ashlar_pool_destroy(rig.pool);
    if (rig.job) ashlar_job_finish(rig.job, NULL);
    rig.pool = NULL;
    rig.job = NULL;
}

static uint64_t measure_derived_data(const ashlar_snapshot *snapshot) {
    uint64_t sum = count_faces(snapshot);
    EACH_POINT (at, BOX(-1, -1, -1, 0, 0, 0)) {
        const ashlar_collider *collider;
        const ashlar_collider_box *boxes;
        const ashlar_nav_tile *tile;
        ashlar_tile_state state;
        size_t box_count;
        size_t polygon_count;
        assert_ok(ashlar_snapshot_get_collider(snapshot, at, &collider));
        assert_ok(ashlar_collider_get_boxes(collider, &boxes, &box_count));
        if (ashlar_snapshot_get_nav_tile(snapshot, WALKER, at, &tile, &state) != ASHLAR_OK)
            continue;
        ashlar_nav_tile_list_polygons(tile, NULL, 0, &polygon_count);
        sum = 1000003 * sum + 1009 * box_count + 31 * polygon_count + state;
    }
    return sum;
}

uint64_t rig_settle(bool wholly) {
    rig_stop_work();
    if (!rig.world) return hash_saved_world();
    if (!wholly) {
        if (rig.streams) ashlar_world_stream(rig.world);
        assert_ok(
            ashlar_world_update(rig.world, SIZED(ashlar_update_options, .max_jobs = 2), NULL));
        return 0;
    }
    if (rig.request) assert_ok(ashlar_world_cancel_request(rig.world, rig.request));
    if (rig.streams) stream_until_idle(4);
    update_world(rig.world);
    ashlar_snapshot *snapshot = take_snapshot(rig.world);
    const uint64_t derived = measure_derived_data(snapshot);
    ashlar_snapshot_release(snapshot);
    return hash_content(rig.world) + derived + 3 * hash_saved_world();
}

static void remove_folder(void) {
    DIR *folder = opendir(rig.folder);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
        rmdir(rig.folder);
    }
    assert_int_equal(rmdir(rig.parent), 0);
}

bool rig_clear(void) {
    rig_stop_work();
    /* The world goes first, since all else must outlive it. */
    ashlar_world_destroy(rig.world);
    ashlar_world_destroy(rig.other_world);
    ashlar_snapshot_release(rig.snapshot);
    ashlar_snapshot_release(rig.older);
    ashlar_snapshot_release(rig.current);
    ashlar_halo_destroy(rig.halo);
    ashlar_bundle_destroy(rig.bundle);
    ashlar_chunk_release(rig.chunk);
    ashlar_mesh_release(rig.smooth_mesh);
    ashlar_triangle_collider_destroy(rig.triangles);
    ashlar_search_destroy(rig.search);
    ashlar_path_destroy(rig.path);
    ashlar_diff_destroy(rig.diff);
    ashlar_delta_destroy(rig.delta);
    ashlar_frozen_close(rig.frozen);
    ashlar_vox_destroy(rig.vox);
    ashlar_codec_destroy(rig.codec);
    ashlar_codec_destroy(rig.recorder);
    ashlar_store_close(rig.store);
    free((void *)rig.image.data);
    vox_free(&rig.vox_file);
    if (rig.parent[0]) remove_folder();
    rig = (struct rig){0};
    const bool clean = rig_counter.live_bytes == 0;
    test_allocator_init(&rig_counter);
    return clean;
}
