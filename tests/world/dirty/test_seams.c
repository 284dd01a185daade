/* Seams between meshes of every kind, while a world streams, swaps levels, and is edited.
 *
 * `test_seams SEEDS [FIRST]` runs more seeds. */
#include "mesh/buffers/mesh.h"
#include "mesh/lod_octants.h"
#include "world/disk.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SPOTS = 12 * 2 * 2, MAX_JOBS = 6, MAX_ROOTS = 4096, STEPS = 160, MATERIALS = 5 };

static uint64_t seed_count = 12;
static uint64_t first_seed;
static uint64_t seed_under_way;

/* The place of one mesh. */
typedef struct spot {
    int32_t chunk[3];
    const ashlar_mesh *mesh;
    bool steady; /* It has been current, and stayed wanted and complete: no mesh means no faces. */
} spot;

typedef struct game {
    test_random random;
    test_allocator counter;
    ashlar_mesh_options options;
    bool streams;
    bool short_of_memory;
    int32_t center[3]; /* A cell at the corner of eight meshes. The map is a rod through it. */
    ashlar_box map;
    disk store;
    ashlar_world *world;
    ashlar_viewer_id viewers[2];
    ashlar_overlay_id door;
    ashlar_job *jobs[MAX_JOBS];
    spot spots[MAX_SPOTS];
    size_t spot_count;
    ashlar_snapshot *roots[MAX_ROOTS];
    uint64_t versions[MAX_ROOTS];
    size_t root_count;
    size_t mixed_seams; /* That were checked between meshes of different levels and ages. */
} game;

static int32_t roll(game *g, int32_t sides) {
    return random_int(&g->random, 0, sides - 1);
}

static uint64_t mix(uint64_t a, uint64_t b) {
    return random_bits(&(test_random){random_bits(&(test_random){a}) + b});
}

static uint64_t hash_point(const float point[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) hash = mix(hash, (uint64_t)(int64_t)(point[axis] * 1024));
    return hash;
}

/* Of the faces and the open edges that a mesh has in one of its sides. */
static uint64_t hash_seam(const ashlar_mesh *mesh, int face) {
    if (!mesh) return 0;
    const int axis = face / 2;
    const uint32_t border = face & 1 ? mesh->info.span : 0;
    const uint32_t lod = mesh->info.level;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < mesh->info.quad_starts[ASHLARI_QUAD_RANGES]; i++) {
        const ashlar_quad *quad = &mesh->quads[i];
        if (quad->face != face || (uint32_t)(quad->cell[axis] + (face & 1)) << lod != border)
            continue;
        const int32_t u = quad->cell[(axis + 1) % 3];
        const int32_t v = quad->cell[(axis + 2) % 3];
        EACH_POINT (at, BOX(u, v, 0, u + quad->width - 1, v + quad->height - 1, 0))
            hash += mix((uint32_t)(at[0] + 64 * at[1]), quad->material << 8U | lod);
    }
    for (uint32_t i = 0; i < mesh->info.index_starts[ASHLAR_MESH_PASSES]; i++) {
        const float *a = mesh->vertices[mesh->indices[i]].position;
        const float *b = mesh->vertices[mesh->indices[i - i % 3 + (i + 1) % 3]].position;
        if (a[axis] == (float)border + 0.5F && b[axis] == a[axis])
            hash += mix(hash_point(a), hash_point(b)) - mix(hash_point(b), hash_point(a));
    }
    return hash;
}

/* False if the snapshot lacks a chunk for it. */
static bool try_build(const game *g, const ashlar_snapshot *snapshot, const int32_t chunk[3],
                      ashlar_mesh **out_mesh) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_mesh_get_footprint(&g->options, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    const ashlar_status status = ashlar_mesh_build(halo, &g->options, out_mesh);
    ashlar_halo_destroy(halo);
    if (status != ASHLAR_ERROR_UNKNOWN_SPACE) assert_ok(status);
    return status == ASHLAR_OK;
}

static bool has_seam_at(const game *g, const ashlar_snapshot *snapshot, const spot *place, int face,
                        int entry, uint32_t lod) {
    uint8_t lods[27];
    assert_ok(ashlar_snapshot_get_levels(snapshot, place->chunk, &g->options, lods));
    lods[entry] = (uint8_t)lod;
    ashlar_mesh *mesh = build_at(snapshot, place->chunk, &g->options, lods);
    const bool same = hash_seam(mesh, face) == hash_seam(place->mesh, face);
    ashlar_mesh_release(mesh);
    return same;
}

/* A swap does not wait for empty space, so a first mesh there can land before it. Then both sides
 * must be as they would with the neighbour at one other level. */
static bool fits_before_a_swap(const game *g, const ashlar_snapshot *snapshot, const spot *own,
                               const spot *neighbor, int face) {
    static const int beyond[6] = {12, 14, 10, 16, 4, 22};
    for (uint32_t lod = g->options.level; lod <= g->options.coarsest_level; lod++) {
        if ((!neighbor->mesh || neighbor->mesh->info.level == lod) &&
            has_seam_at(g, snapshot, neighbor, face, 13, lod) &&
            has_seam_at(g, snapshot, own, face ^ 1, beyond[face ^ 1], lod))
            return true;
    }
    return false;
}

/* The neighbour shows the seam that it had in the snapshot that `own` was built from. */
static void check_seam(game *g, const spot *own, const spot *neighbor, int face) {
    const ashlar_mesh *shown = neighbor->mesh;
    if (!own->mesh || !neighbor->steady ||
        (shown && shown->info.generation == own->mesh->info.generation))
        return;
    size_t root = g->root_count - 1;
    while (g->versions[root] != own->mesh->info.generation) assert_true(root-- > 0);
    ashlar_mesh *expected;
    if (!try_build(g, g->roots[root], neighbor->chunk, &expected)) return;
    const uint64_t seam = hash_seam(expected, face);
    assert_true(hash_seam(shown, face) == seam ||
                fits_before_a_swap(g, g->roots[root], own, neighbor, face));
    g->mixed_seams += seam && shown && shown->info.level != own->mesh->info.level;
    ashlar_mesh_release(expected);
}

static void check_seams(game *g, const bool changed[MAX_SPOTS]) {
    for (size_t a = 0; a < g->spot_count && g->options.skirt_depth == 0; a++) {
        for (size_t b = 0; b < g->spot_count; b++) {
            for (int face = 0; face < 6 && (changed[a] || changed[b]); face++) {
                int32_t beyond[3];
                memcpy(beyond, g->spots[b].chunk, sizeof beyond);
                beyond[face / 2] += (face & 1 ? 1 : -1) * (int32_t)g->options.span / 16;
                if (memcmp(beyond, g->spots[a].chunk, sizeof beyond) == 0)
                    check_seam(g, &g->spots[a], &g->spots[b], face);
            }
        }
    }
}

static bool can_show(const game *g, const spot *place) {
    const int32_t *at = place->chunk;
    const ashlar_explanation found = explain(g->world, AT(16 * at[0], 16 * at[1], 16 * at[2]));
    return found.wanted & MESH && !(found.incomplete & MESH) && found.stored != ASHLAR_UNKNOWN;
}

/* Ends a call of the host's. */
static void watch(game *g, ashlar_status status) {
    if (status != ASHLAR_ERROR_MEMORY || !g->counter.refuse) assert_ok(status);
    g->counter.refuse = 0;
    if (g->root_count > 0 && g->versions[g->root_count - 1] == version_now(g->world)) return;
    assert_true(g->root_count < MAX_ROOTS);
    g->versions[g->root_count] = version_now(g->world);
    const ashlar_snapshot *root = g->roots[g->root_count++] = take_snapshot(g->world);
    bool changed[MAX_SPOTS];
    for (size_t i = 0; i < g->spot_count; i++) {
        spot *place = &g->spots[i];
        const int32_t *at = place->chunk;
        const ashlar_mesh *old = place->mesh;
        assert_ok(ashlar_snapshot_get_mesh(root, at, &place->mesh));
        changed[i] = place->mesh != old;
        place->steady =
            can_show(g, place) && (place->steady || place->mesh ||
                                   !count_waiting(g->world, ONLY(at[0], at[1], at[2]), MESH));
    }
    check_seams(g, changed);
}

static void risk_memory(game *g) {
    if (g->short_of_memory && roll(g, 4) == 0)
        g->counter.refuse = g->counter.requests + 1 + roll(g, 12);
}

static ashlar_box random_cells(game *g) {
    const int32_t size = roll(g, 6) ? 4 : 20;
    const int32_t span = (int32_t)g->options.span;
    const int32_t along = roll(g, 3) ? (roll(g, 160) - 80) / span * span : roll(g, 160) - 80;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = g->center[axis] + (axis ? 0 : along) + roll(g, 20) - 14;
        cells.max[axis] = cells.min[axis] + roll(g, size);
        if (axis && cells.max[axis] > g->center[axis] + 10) cells.max[axis] = g->center[axis] + 10;
    }
    return cells;
}

static void change_cells(game *g, ashlar_edit *edit) {
    const ashlar_box cells = random_cells(g);
    const ashlar_material_id material = (ashlar_material_id)(roll(g, MATERIALS + 2) % MATERIALS);
    const uint8_t value = (uint8_t)roll(g, 256);
    const int32_t choice = roll(g, 8);
    if (choice < 2) {
        const int32_t *at = cells.max;
        (void)ashlar_edit_sculpt_sphere(edit, POINT(at[0] - 1.3, at[1] + 0.6, at[2] + 0.1),
                                        random_real(&g->random, 1, 2.4), material);
    } else if (choice == 2) {
        (void)ashlar_edit_write_channel(edit, &cells,
                                        roll(g, 2) ? ASHLAR_CHANNEL_LIGHT : ASHLAR_CHANNEL_DENSITY,
                                        &value, (const int64_t[3]){0});
    } else {
        (void)ashlar_edit_fill_box(edit, &cells, material);
    }
}

static ashlar_edit *open_edit(ashlar_world *world) {
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(
        world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN), &edit));
    return edit;
}

static void edit_world(game *g) {
    ashlar_edit *edit = open_edit(g->world);
    const int32_t choice = roll(g, 12);
    if (choice == 0) {
        const uint32_t look = (uint32_t)roll(g, 7);
        assert_ok(ashlar_edit_set_material(
            edit, (ashlar_material_id)(2 + roll(g, MATERIALS - 2)),
            SIZED(ashlar_material, .pass = look % 5, .textures = {look}, .box_count = look == 5,
                  .boxes = {{{0, 0, 0}, {16, look == 5 ? 8 : 0, 16}}}, .flags = look == 6)));
    } else if (choice < 3) {
        assert_ok(ashlar_edit_set_overlay(edit, g->door,
                                          SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                                .material = (ashlar_material_id)roll(g, MATERIALS),
                                                .cells = random_cells(g))));
    } else {
        change_cells(g, edit);
    }
    risk_memory(g);
    watch(g, ashlar_edit_commit(edit, NULL, NULL));
}

static void move_viewer(game *g) {
    const int32_t i = roll(g, 2);
    ashlar_viewer viewer = *SIZED(ashlar_viewer, .mesh_radius = 30 * roll(g, 4) + 30 * (i == 0),
                                  .collider_radius = 20 * roll(g, 2), .vertical_radius = 16,
                                  .detail_distance = 10 * roll(g, 3));
    for (int axis = 0; axis < 3; axis++)
        viewer.position[axis] = g->center[axis] + (axis ? roll(g, 40) - 20 : roll(g, 260) - 130);
    risk_memory(g);
    watch(g, g->viewers[i] ? ashlar_world_set_viewer(g->world, g->viewers[i], &viewer)
                           : ashlar_world_add_viewer(g->world, &viewer, &g->viewers[i]));
}

static void tend_job(game *g) {
    ashlar_job **job = &g->jobs[roll(g, MAX_JOBS)];
    const bool runs = roll(g, 20) > 0;
    if (roll(g, 10) == 0) risk_memory(g);
    if (!*job) {
        watch(g, ashlar_world_take_job(g->world, job));
        return;
    }
    if (runs) (void)ashlar_job_run(*job);
    const ashlar_status status = ashlar_job_finish(*job, NULL);
    *job = NULL;
    watch(g, status);
}

/* Only the lowest chunk of a mesh may ask for one, as no other can build it. */
static void check_dirty_chunks(const game *g) {
    static ashlar_dirty_chunk dirty[2048];
    size_t count;
    assert_ok(ashlar_world_list_dirty(g->world, dirty, COUNT_OF(dirty), &count));
    for (size_t i = 0; i < count; i++) {
        const int32_t *at = dirty[i].chunk;
        if (dirty[i].artifacts & MESH)
            assert_int_equal((uint32_t)(at[0] | at[1] | at[2]) % (g->options.span / 16), 0);
    }
}

static void tend_stream(game *g) {
    risk_memory(g);
    watch(g, ashlar_world_stream(g->world));
    for (int32_t left = roll(g, 60); left > 0; left--) {
        const ashlar_request request = take_request(g->world);
        if (request.kind) disk_answer(&g->store, g->world, &request);
    }
}

/* What is shown equals what is built from nothing. */
static void settle(game *g) {
    for (int i = 0; i < MAX_JOBS; i++) {
        if (g->jobs[i]) run_and_finish(g->jobs[i]);
        g->jobs[i] = NULL;
        watch(g, ASHLAR_OK);
    }
    for (int idle = 0; idle < 3;) {
        if (g->streams) watch(g, ashlar_world_stream(g->world));
        idle = g->streams && disk_serve(&g->store, g->world) ? 0 : idle + 1;
        for (ashlar_job *job; metrics_of(g->world).jobs_left > 0; idle = 0) {
            job = take_job(g->world);
            run_and_finish(job);
            watch(g, ASHLAR_OK);
        }
    }
    for (size_t i = 0; i < g->spot_count; i++) {
        ashlar_mesh *fresh = NULL;
        const spot *place = &g->spots[i];
        const int32_t *at = place->chunk;
        if (explain(g->world, AT(16 * at[0], 16 * at[1], 16 * at[2])).wanted & MESH)
            assert_true(try_build(g, g->roots[g->root_count - 1], at, &fresh));
        assert_same_mesh(place->mesh, fresh);
        ashlar_mesh_release(fresh);
    }
}

static void choose_options(game *g, uint64_t seed) {
    g->options = *SIZED(ashlar_mesh_options, .mesher = seed % 4, .span = 16U << seed % 3);
    g->options.flags = roll(g, 2) ? 0 : (uint32_t)roll(g, 4);
    g->options.level = roll(g, 4) == 0;
    g->options.coarsest_level = 2 + (uint32_t)roll(g, 3);
    g->options.skirt_depth = roll(g, 6) ? 0 : 1 + (uint32_t)roll(g, 16);
    g->streams = seed % 5 != 4;
    g->short_of_memory = roll(g, 3) == 0;
    const int32_t width = (int32_t)g->options.span / 16;
    ashlar_box meshes;
    for (int axis = 0; axis < 3; axis++) {
        g->center[axis] = (roll(g, 3) - 1) * (ASHLAR_CELL_LIMIT - 1024);
        g->map.min[axis] = g->center[axis] / 16 - (axis ? 1 : 6);
        g->map.max[axis] = g->center[axis] / 16 + (axis ? 0 : 5);
        meshes.min[axis] = (g->map.min[axis] & -width) / width;
        meshes.max[axis] = (g->map.max[axis] & -width) / width;
    }
    EACH_POINT (at, &meshes)
        g->spots[g->spot_count++] = (spot){.chunk = {at[0] * width, at[1] * width, at[2] * width}};
}

static void build_map(game *g, ashlar_world *world) {
    const int32_t *at = g->center;
    ashlar_edit *edit = open_edit(world);
    assert_ok(ashlar_edit_load_box(edit, &g->map, ASHLAR_AIR));
    assert_ok(ashlar_edit_fill_box(
        edit, BOX(at[0] - 90, at[1] - 12, at[2] - 12, at[0] + 40, at[1] + 2, at[2] + 9), 1));
    for (int i = 0; i < 12; i++) change_cells(g, edit);
    commit_edit(edit);
}

static void begin(game *g, uint64_t seed) {
    g->random.state = seed;
    choose_options(g, seed);
    test_allocator_init(&g->counter);
    const ashlar_stream_options stream = {.struct_size = sizeof stream};
    const bool z_is_up = roll(g, 2);
    g->world = new_air_world(SIZED(ashlar_world_options, .up = z_is_up ? ASHLAR_UP_Z : ASHLAR_UP_Y,
                                   .artifacts = MESH_AND_COLLIDER, .bundle_policy = roll(g, 4) == 0,
                                   .mesh = &g->options, .allocator = &g->counter.allocator,
                                   .stream = g->streams ? &stream : NULL));
    g->store = disk_open(GROUND);
    if (g->streams) unload(g->world, &g->map);
    build_map(g, g->streams ? g->store.saved : g->world);
    g->door = add_overlay(
        g->world, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = random_cells(g)));
    watch(g, ASHLAR_OK);
}

static size_t play(uint64_t seed) {
    game *g = calloc(1, sizeof *g);
    assert_non_null(g);
    begin(g, seed);
    for (int step = 1; step <= STEPS; step++) {
        const int32_t choice = roll(g, 20);
        if (choice < 4) edit_world(g);
        if (choice == 4 || choice == 5 || step == 1) move_viewer(g);
        if (choice > 5 && choice < 12 && g->streams) tend_stream(g);
        for (int32_t left = choice >= 12 ? roll(g, 60) : 0; left > 0; left--) tend_job(g);
        check_dirty_chunks(g);
        if (step % (STEPS / 2) == 0) settle(g);
    }
    for (size_t i = 0; i < g->root_count; i++) ashlar_snapshot_release(g->roots[i]);
    ashlar_world_destroy(g->world);
    disk_close(&g->store);
    assert_int_equal(g->counter.live_bytes, 0);
    const size_t mixed_seams = g->mixed_seams;
    free(g);
    return mixed_seams;
}

static int name_the_failure(void **state) {
    (void)state;
    if (seed_under_way < first_seed + seed_count)
        print_error("in seed %llu\n", (unsigned long long)seed_under_way);
    return 0;
}

TEST(seams_hold_at_every_root_and_idle_equals_built_from_nothing) {
    size_t mixed_seams = 0;
    for (seed_under_way = first_seed; seed_under_way < first_seed + seed_count; seed_under_way++)
        mixed_seams += play(seed_under_way);
    print_message("%zu seams between levels\n", mixed_seams);
    assert_true(mixed_seams > seed_count || seed_count < 12);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(seams_hold_at_every_root_and_idle_equals_built_from_nothing,
                                  name_the_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
