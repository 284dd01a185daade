/* New kinds of derived data, defined here and nowhere else, that depend on one another.
 *
 * - GLOW, like light, has a value for each cell, from the two cells that lie SPREAD away from it
 *   along the diagonal.
 * - SHADE, like a lit mesh, sums the glow in a chunk with solids and in one layer around it.
 * - TOTAL sums the shade of a chunk with solids and of the next one along x.
 *
 * `test_kinds SEEDS [FIRST]` runs more seeds. */
#include "world/create.h"
#include "world/derive/table.h"
#include "world/host.h"
#include "world/jobs/schedule.h"
#include "world/jobs/validate.h"
#include "world/state/world.h"

#include <stdlib.h>

/* The kinds take navigation's places in the root, since the table leaves navigation out. */
enum { GLOW = ASHLARI_NAVIGATION, SHADE, TOTAL };
/* Readers come before what they read, as meshes come before any new artifact. */
enum { TOTAL_BIT = 1 << 3, SHADE_BIT = 1 << 4, GLOW_BIT = 1 << 5 };
enum { SPREAD = 2, GLOW_WIDTH = 16 + 2 * SPREAD, SHADE_WIDTH = GLOW_WIDTH + 2 };

/* A shade that was built from a glow that does not fit its halo's cells. */
#define MISMATCH ashlari_tile(0)

static uint64_t glow_builds;
static uint64_t shade_builds;

typedef struct glow {
    ashlari_branch branch;
    uint8_t values[ASHLAR_CHUNK_CELLS];
} glow;

static uint64_t weight(int32_t x, int32_t y, int32_t z) {
    const uint32_t mixed = (uint32_t)(x * 7919 + y * 104729 + z * 1299709) * 2654435761U;
    return 1 + (mixed >> 16);
}

/* A sum as a result. */
static ashlari_slot tile_of(uint64_t sum) {
    return ashlari_tile(1 + sum);
}

static uint64_t sum_in(ashlari_slot result) {
    return result ? ashlari_tile_value(result) - 1 : 0;
}

static void read_around(const ashlar_halo *halo, int32_t border, ashlar_material_id *out_cells) {
    const ashlar_box own = ashlari_cells_of_chunk(halo->chunk);
    const ashlar_box cells = ashlari_box_grow(&own, border);
    assert_ok(ashlar_halo_read_cells(halo, &cells, out_cells, NULL));
}

/* From dense cells of this `width`, in which the lower of its two sources is at x, y, z. */
static uint8_t glow_at(const ashlar_material_id *cells, int width, int x, int y, int z) {
    const int low = x + width * (y + width * z);
    return (uint8_t)(cells[low] + 4 * cells[low + 2 * SPREAD * (1 + width + width * width)]);
}

static ashlar_footprint glow_footprint(const ashlari_derive_options *derive,
                                       const ashlar_snapshot *root, uint32_t instance) {
    (void)derive, (void)root, (void)instance;
    return (ashlar_footprint){
        .below = {SPREAD, SPREAD, SPREAD}, .above = {SPREAD, SPREAD, SPREAD}, .neighbors = 26};
}

static ashlar_footprint own_chunk(const ashlari_derive_options *derive, const ashlar_snapshot *root,
                                  uint32_t instance) {
    (void)derive, (void)root, (void)instance;
    return (ashlar_footprint){.neighbors = 6};
}

static bool is_known(ashlari_view view) {
    return view != ASHLARI_UNKNOWN_TILE;
}

static bool has_solid(ashlari_view view) {
    return ashlari_slot_has_solid(view);
}

static ashlar_status build_glow(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_material_id cells[GLOW_WIDTH * GLOW_WIDTH * GLOW_WIDTH];
    read_around(input->halo, SPREAD, cells);
    glow_builds++;
    glow *made = ashlari_content_create(input->halo->heap, sizeof *made, NULL);
    if (!made) return ASHLAR_ERROR_MEMORY;
    uint8_t any = 0;
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        any |= made->values[i] = glow_at(cells, GLOW_WIDTH, i & 15, i >> 4 & 15, i >> 8);
    made->branch.solid = UINT64_MAX;
    *out_result = any ? ashlari_slot_of(made) : ASHLARI_ABSENT;
    if (!any) ashlari_release(made);
    return ASHLAR_OK;
}

static ashlar_status build_shade(const ashlari_build_input *input, ashlari_slot *out_result) {
    ashlar_material_id cells[SHADE_WIDTH * SHADE_WIDTH * SHADE_WIDTH];
    read_around(input->halo, SPREAD + 1, cells);
    shade_builds++;
    const glow *near[27];
    for (int i = 0; i < 27; i++) {
        near[i] = ashlari_branch_of(
            ashlari_dependency_result(input, GLOW, AT(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1)));
    }
    const int32_t *own = input->halo->chunk;
    uint64_t sum = 0;
    bool fits = true;
    for (int i = 0; i < 18 * 18 * 18; i++) {
        const int32_t at[3] = {i % 18 - 1, i / 18 % 18 - 1, i / (18 * 18) - 1};
        const glow *read = near[13 + (at[0] >> 4) + 3 * (at[1] >> 4) + 9 * (at[2] >> 4)];
        const uint8_t value = read ? read->values[ashlari_cell_index(at)] : 0;
        fits &= value == glow_at(cells, SHADE_WIDTH, at[0] + 1, at[1] + 1, at[2] + 1);
        sum += value * weight(16 * own[0] + at[0], 16 * own[1] + at[1], 16 * own[2] + at[2]);
    }
    *out_result = fits ? tile_of(sum) : MISMATCH;
    return ASHLAR_OK;
}

static ashlar_status build_total(const ashlari_build_input *input, ashlari_slot *out_result) {
    const ashlari_slot own = ashlari_dependency_result(input, SHADE, AT(0, 0, 0));
    const ashlari_slot next = ashlari_dependency_result(input, SHADE, AT(1, 0, 0));
    const bool fits = own != ASHLARI_ABSENT && own != MISMATCH && next != MISMATCH;
    *out_result = fits ? tile_of(sum_in(own) + 3 * sum_in(next)) : MISMATCH;
    return ASHLAR_OK;
}

static ashlar_artifacts reads_glow(const ashlari_derive_options *derive) {
    (void)derive;
    return GLOW_BIT;
}

static ashlar_artifacts reads_shade(const ashlari_derive_options *derive) {
    (void)derive;
    return SHADE_BIT;
}

static ashlar_box reach_into(const ashlari_derive_options *derive, ashlar_artifacts dependency) {
    (void)derive;
    return dependency == GLOW_BIT ? *BOX(-1, -1, -1, 1, 1, 1) : *BOX(0, 0, 0, 16, 0, 0);
}

static double mesh_radius(const ashlar_viewer *viewer) {
    return viewer->mesh_radius;
}

static double navigation_radius(const ashlar_viewer *viewer) {
    return viewer->navigation_radius;
}

static const ashlari_descriptor glow_descriptor = {.first_kind = GLOW,
                                                   .instance_count = 1,
                                                   .flags = ASHLARI_IS_PER_CELL,
                                                   .footprint = glow_footprint,
                                                   .may_yield = is_known,
                                                   .build = build_glow};

static const ashlari_descriptor shade_descriptor = {.first_kind = SHADE,
                                                    .instance_count = 1,
                                                    .flags = ASHLARI_IS_DRAWN,
                                                    .footprint = own_chunk,
                                                    .may_yield = has_solid,
                                                    .build = build_shade,
                                                    .dependencies = reads_glow,
                                                    .reach = reach_into,
                                                    .viewer_radius = mesh_radius};

static const ashlari_descriptor total_descriptor = {.first_kind = TOTAL,
                                                    .instance_count = 1,
                                                    .flags = ASHLARI_IS_CORE,
                                                    .safety = ASHLARI_SAFETY_FOOTPRINT,
                                                    .footprint = own_chunk,
                                                    .may_yield = has_solid,
                                                    .build = build_total,
                                                    .dependencies = reads_shade,
                                                    .reach = reach_into,
                                                    .viewer_radius = navigation_radius};

static const ashlari_descriptor_table table = {
    {&ashlari_mesh_descriptor, &ashlari_collider_descriptor, NULL, &total_descriptor,
     &shade_descriptor, &glow_descriptor}};

/* The reference. It knows no chunks' results: each solid cell adds itself to the sums that it
 * reaches. Solids lie in the arena, and results in the chunks of the arena and one further. */

enum { ARENA_X = 5, ARENA_Y = 2, ARENA_Z = 2, MAX_OUT = 48 };

#define CHECKED BOX(-1, -1, -1, ARENA_X, ARENA_Y, ARENA_Z)

typedef struct sums {
    int64_t solids;
    uint64_t glow;
    uint64_t shade;
} sums;

typedef struct game {
    test_random random;
    test_allocator memory;
    ashlar_world *world;
    double ticks; /* Of its clock. */
    bool streams;
    bool piecemeal; /* Whether its edits may be. */
    ashlar_viewer_id viewer;
    ashlar_ticket_id ticket;
    ashlar_job *out[MAX_OUT];
    int out_count;
    uint64_t compared; /* Shades and totals that were there, and equal to the reference. */
    uint8_t cells[16 * ARENA_Z][16 * ARENA_Y][16 * ARENA_X];
    sums chunks[ARENA_Z + 2][ARENA_Y + 2][ARENA_X + 3];
} game;

static sums *sums_at(game *play, int32_t x, int32_t y, int32_t z) {
    return &play->chunks[z + 1][y + 1][x + 1];
}

static void model_set(game *play, const int32_t cell[3], uint8_t material) {
    uint8_t *held = &play->cells[cell[2]][cell[1]][cell[0]];
    const int change = material - *held;
    sums_at(play, cell[0] >> 4, cell[1] >> 4, cell[2] >> 4)->solids += !!material - !!*held;
    *held = material;
    for (int side = -1; side <= 1; side += 2) {
        const int32_t x = cell[0] + side * SPREAD;
        const int32_t y = cell[1] + side * SPREAD;
        const int32_t z = cell[2] + side * SPREAD;
        const uint64_t term = (uint64_t)(change * (side > 0 ? 1 : 4)) * weight(x, y, z);
        sums_at(play, x >> 4, y >> 4, z >> 4)->glow += term;
        const ashlar_box readers = {{(x - 1) >> 4, (y - 1) >> 4, (z - 1) >> 4},
                                    {(x + 1) >> 4, (y + 1) >> 4, (z + 1) >> 4}};
        EACH_POINT (at, &readers) sums_at(play, at[0], at[1], at[2])->shade += term;
    }
}

static ashlari_slot result_at(const game *play, uint32_t kind, const int32_t chunk[3]) {
    return ashlari_tree_get(&play->world->root->derived[kind].results, chunk);
}

/* The weighted sum of the published glow in some chunks and `border` cells around them. */
static uint64_t published_glow(const game *play, const ashlar_box *summed, int32_t border) {
    const ashlar_box own = ashlari_cells_of(summed);
    const ashlar_box cells = ashlari_box_grow(&own, border);
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    uint64_t sum = 0;
    EACH_POINT (at, &chunks) {
        const glow *read = ashlari_branch_of(result_at(play, GLOW, at));
        if (!read) continue;
        const ashlar_box whole = ashlari_cells_of_chunk(at);
        const ashlar_box part = ashlari_box_intersection(&whole, &cells);
        ASHLARI_EACH_IN_BOX (cell, &part) {
            const uint8_t value = read->values[ashlari_cell_index(cell)];
            if (value) sum += value * weight(cell[0], cell[1], cell[2]);
        }
    }
    return sum;
}

/* Whether the cells that a kind needs are loaded. */
static bool is_complete(const game *play, uint32_t kind, const int32_t chunk[3]) {
    const ashlar_box own = ashlari_box_at(chunk);
    ashlar_box needed = ashlari_box_grow(&own, kind == GLOW ? 1 : 2);
    needed.max[0] += kind == TOTAL;
    EACH_POINT (at, &needed) {
        if (ashlari_grid_view(&play->world->root->grid, at) == ASHLARI_UNKNOWN_TILE) return false;
    }
    return true;
}

static void check_result(game *play, uint32_t kind, const int32_t chunk[3], bool wanted) {
    const sums *own = sums_at(play, chunk[0], chunk[1], chunk[2]);
    const sums *next = own + 1;
    const ashlari_slot result = result_at(play, kind, chunk);
    if (!wanted || (kind == GLOW ? !own->glow : !own->solids) || !is_complete(play, kind, chunk)) {
        assert_int_equal(result, ASHLARI_ABSENT);
    } else if (kind == GLOW) {
        assert_int_equal(published_glow(play, ONLY(chunk[0], chunk[1], chunk[2]), 0), own->glow);
    } else {
        const uint64_t added = kind == TOTAL && next->solids ? 3 * next->shade : 0;
        assert_int_equal(result, tile_of(own->shade + added));
        play->compared++;
    }
}

/* Whatever is not dirty is right, and nothing was ever built from the wrong glow. */
static void check(game *play) {
    assert_valid(ashlari_schedule_validate(play->world));
    EACH_POINT (chunk, CHECKED) {
        const ashlari_kinds dirty = ashlari_dirty_kinds(play->world, chunk);
        const ashlari_kinds wanted =
            ashlari_wanted_kinds(play->world, chunk) &
            ashlari_kinds_for(&play->world->derive, play->world->derive.artifacts);
        for (uint32_t kind = GLOW; kind <= TOTAL; kind++) {
            assert_int_not_equal(result_at(play, kind, chunk), MISMATCH);
            if (!(dirty >> kind & 1)) check_result(play, kind, chunk, wanted >> kind & 1);
        }
    }
}

/* Where every edit is atomic, each root's results fit one another, however far behind they are. */
static void check_results_agree(const game *play) {
    EACH_POINT (chunk, CHECKED) {
        const ashlari_slot shade = result_at(play, SHADE, chunk);
        const ashlari_slot next = result_at(play, SHADE, AT(chunk[0] + 1, chunk[1], chunk[2]));
        assert_int_equal(
            shade, shade ? tile_of(published_glow(play, ONLY(chunk[0], chunk[1], chunk[2]), 1))
                         : ASHLARI_ABSENT);
        assert_int_equal(result_at(play, TOTAL, chunk),
                         shade ? tile_of(sum_in(shade) + 3 * sum_in(next)) : ASHLARI_ABSENT);
    }
}

/* The host. Any call may fail for lack of memory, and an edit for lack of a chunk. */

static bool succeeded(ashlar_status status) {
    if (status != ASHLAR_ERROR_MEMORY && status != ASHLAR_ERROR_UNKNOWN_SPACE) assert_ok(status);
    return status == ASHLAR_OK;
}

static void fill(game *play, const ashlar_box *cells, uint8_t material, uint32_t flags) {
    ashlar_edit *edit;
    if (!succeeded(
            ashlar_edit_begin(play->world, SIZED(ashlar_edit_options, .flags = flags), &edit)))
        return;
    (void)ashlar_edit_fill_box(edit, cells, material);
    if (!succeeded(ashlar_edit_commit(edit, NULL, NULL))) return;
    EACH_POINT (cell, cells) model_set(play, cell, material);
}

/* Small boxes, often near a chunk's border, and now and then a whole chunk. */
static ashlar_box random_cells(game *play) {
    const int32_t sizes[3] = {ARENA_X, ARENA_Y, ARENA_Z};
    const bool whole = random_int(&play->random, 0, 11) == 0;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t corner = 16 * random_int(&play->random, 0, sizes[axis] - 1);
        cells.min[axis] = corner + (whole ? 0 : random_int(&play->random, -5, 5) & 15);
        cells.max[axis] = cells.min[axis] + (whole ? 15 : random_int(&play->random, 0, 2));
        cells.max[axis] = ashlari_min(cells.max[axis], 16 * sizes[axis] - 1);
    }
    return cells;
}

/* The model stands in for the disk, so a save has nothing to write. */
static bool serve(game *play) {
    ashlar_request request;
    if (!succeeded(ashlar_world_take_request(play->world, &request)) || !request.id) return false;
    const int32_t *at = request.chunk;
    ashlar_chunk *chunk = NULL;
    ashlar_status status = ASHLAR_OK;
    ashlar_chunk_release(request.content);
    if (request.kind == ASHLAR_REQUEST_LOAD &&
        ashlari_box_contains(BOX(0, 0, 0, ARENA_X - 1, ARENA_Y - 1, ARENA_Z - 1), at)) {
        ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
        for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++)
            cells[i] = play->cells[16 * at[2] + (i >> 8)][16 * at[1] + (i >> 4 & 15)]
                                  [16 * at[0] + (i & 15)];
        status =
            ashlar_chunk_create(play->world, SIZED(ashlar_chunk_content, .cells = cells), &chunk);
    }
    assert_ok(succeeded(status)
                  ? ashlar_world_complete_request(play->world, request.id, chunk, NULL)
                  : ashlar_world_cancel_request(play->world, request.id));
    ashlar_chunk_release(chunk);
    return true;
}

static void take_jobs(game *play, int count) {
    for (; count > 0 && play->out_count < MAX_OUT; count--) {
        ashlar_job *job;
        if (!succeeded(ashlar_world_take_job(play->world, &job)) || !job) return;
        play->out[play->out_count++] = job;
    }
}

static void finish_any_job(game *play, bool cancel) {
    if (play->out_count == 0) return;
    const int index = random_int(&play->random, 0, play->out_count - 1);
    ashlar_job *job = play->out[index];
    play->out[index] = play->out[--play->out_count];
    if (cancel) ashlar_job_cancel(job);
    (void)succeeded(ashlar_job_run(job));
    (void)succeeded(ashlar_job_finish(job, NULL));
}

static void move_viewer(game *play) {
    const ashlar_viewer viewer = {
        .struct_size = sizeof viewer,
        .position = {random_int(&play->random, -24, 16 * ARENA_X + 24), 8, 8},
        .mesh_radius = random_int(&play->random, 0, 3) ? 1 : 0,
        .navigation_radius = random_int(&play->random, 0, 2) ? 0 : 1};
    (void)succeeded(play->viewer ? ashlar_world_set_viewer(play->world, play->viewer, &viewer)
                                 : ashlar_world_add_viewer(play->world, &viewer, &play->viewer));
}

static void toggle_ticket(game *play) {
    if (play->ticket) {
        assert_ok(ashlar_world_remove_ticket(play->world, play->ticket));
        play->ticket = 0;
        return;
    }
    const int32_t x = random_int(&play->random, 0, ARENA_X - 1);
    const ashlar_artifacts artifacts = (ashlar_artifacts)random_int(&play->random, 0, 7) << 3;
    (void)succeeded(
        ashlar_world_add_ticket(play->world, BOX(x, 0, 0, x + 1, 1, 0), artifacts, &play->ticket));
}

static void step(game *play) {
    const int32_t action = random_int(&play->random, 0, play->streams ? 19 : 11);
    if (action < 2) {
        const ashlar_box cells = random_cells(play);
        const bool piecemeal = play->piecemeal && random_int(&play->random, 0, 2) == 0;
        fill(play, &cells, (uint8_t)(random_int(&play->random, 0, 5) & 3),
             piecemeal ? ASHLAR_EDIT_PIECEMEAL : 0);
    } else if (action < 12) {
        for (int i = random_int(&play->random, 1, play->streams ? 120 : 12); i > 0; i--) {
            take_jobs(play, random_int(&play->random, 0, 2));
            finish_any_job(play, random_int(&play->random, 0, 15) == 0);
        }
    } else if (action < 18) {
        for (int i = random_int(&play->random, 0, 600); i > 0 && serve(play);) i--;
        (void)succeeded(ashlar_world_stream(play->world));
    } else if (action == 18) {
        move_viewer(play);
    } else {
        toggle_ticket(play);
    }
}

/* Runs all that is left, with many jobs out at once and in any order. */
static void settle(game *play) {
    play->memory.refuse = 0;
    for (int quiet = 0, frames = 0; quiet < 3; frames++) {
        assert_true(frames < 200);
        quiet++;
        if (play->streams) assert_ok(ashlar_world_stream(play->world));
        if (metrics_of(play->world).stream_backlog > 0) quiet = 0;
        while (play->streams && serve(play)) quiet = 0;
        for (take_jobs(play, MAX_OUT); play->out_count > 0; take_jobs(play, MAX_OUT)) {
            finish_any_job(play, false);
            quiet = 0;
        }
    }
    assert_int_equal(metrics_of(play->world).jobs_left, 0);
    check(play);
}

static game *begin_game_with(const ashlari_descriptor_table *descriptors,
                             const ashlar_mesh_options *mesh, uint64_t seed, bool streams,
                             ashlar_artifacts artifacts) {
    game *play = test_calloc(1, sizeof *play);
    play->random.state = seed;
    play->streams = streams;
    test_allocator_init(&play->memory);
    const ashlar_clock clock = {count_ticks, &play->ticks};
    const bool is_timed = streams && seed % 5 >= 3;
    const ashlar_stream_options stream = {.struct_size = sizeof stream,
                                          .max_seconds = is_timed ? 6 : 0,
                                          .max_jobs_out = seed & 16 ? 12 : 0};
    assert_ok(ashlari_world_create(
        SIZED(ashlar_world_options, .artifacts = artifacts, .allocator = &play->memory.allocator,
              .mesh = mesh, .clock = &clock, .stream = streams ? &stream : NULL,
              .bundle_policy = seed & 8 ? ASHLAR_POLICY_STRICT : ASHLAR_POLICY_LAGGING),
        descriptors, &play->world, NULL));
    /* The arena is small, so only slices this short announce a part of it at a time. */
    if (is_timed) play->world->stream->slice_steps = 24;
    if (streams) {
        for (int i = 0; i < 60; i++) {
            const ashlar_box cells = random_cells(play);
            EACH_POINT (cell, &cells) model_set(play, cell, (uint8_t)(1 + i % 3));
        }
    } else {
        const ashlar_box all = ashlari_all_chunks();
        ashlar_edit *edit = begin_edit(play->world);
        assert_ok(ashlar_edit_add_background(edit, &all, ASHLAR_AIR));
        commit_edit(edit);
    }
    return play;
}

static game *begin_game(uint64_t seed, bool streams, ashlar_artifacts artifacts) {
    return begin_game_with(&table, NULL, seed, streams, artifacts);
}

static void end_game(game *play) {
    ashlar_world_destroy(play->world);
    while (play->out_count > 0) finish_any_job(play, false);
    assert_int_equal(play->memory.live_bytes, 0);
    test_free(play);
}

static uint64_t seed_count = 32;
static uint64_t first_seed;

/* The bits of a seed choose streaming, piecemeal edits, failures, the policy and a job budget. */
TEST(results_match_the_reference_whatever_the_host_does) {
    uint64_t compared[2] = {0};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        game *play = begin_game(seed, seed & 1, TOTAL_BIT | (seed % 3 ? 0 : MESH_AND_COLLIDER));
        play->piecemeal = seed & 2;
        if (play->streams) move_viewer(play);
        for (int i = 1; i <= 150; i++) {
            if (seed & 4 && random_int(&play->random, 0, 1))
                play->memory.refuse = play->memory.requests + random_int(&play->random, 1, 60);
            step(play);
            check(play);
            if (!play->streams && !play->piecemeal) check_results_agree(play);
            if (i % 60 == 0) settle(play);
        }
        compared[play->streams] += play->compared;
        end_game(play);
    }
    print_message("compared %llu results, and %llu while streaming\n",
                  (unsigned long long)compared[0], (unsigned long long)compared[1]);
    assert_true(seed_count < 32 ||
                (compared[0] > 100 * seed_count && compared[1] > 100 * seed_count));
}

TEST(wanting_a_kind_loads_and_builds_its_dependencies_once) {
    game *play = begin_game(1, true, TOTAL_BIT);
    const ashlar_box *arena = BOX(0, 0, 0, ARENA_X - 1, ARENA_Y - 1, ARENA_Z - 1);
    assert_ok(ashlar_world_add_ticket(play->world, arena, TOTAL_BIT, &play->ticket));
    glow_builds = 0;
    settle(play);
    assert_int_equal(count_waiting(play->world, arena, TOTAL_BIT | SHADE_BIT | GLOW_BIT), 0);
    /* Shade goes one chunk further along x, glow one further all round, and the cells one more. */
    assert_int_equal(glow_builds, (ARENA_X + 3) * (ARENA_Y + 2) * (ARENA_Z + 2));
    assert_int_equal(metrics_of(play->world).wanted_chunks,
                     (ARENA_X + 5) * (ARENA_Y + 4) * (ARENA_Z + 4));
    assert_true(play->compared > ARENA_X * ARENA_Y * ARENA_Z);

    assert_int_equal(ashlari_wanted_kinds(play->world, AT(-1, -1, -1)), 1U << GLOW);
    uint64_t *glows = &ashlari_block_find(play->world->stream, AT(-1, -1, -1))
                           ->announced[ashlari_lowest_bit(GLOW_BIT)];
    *glows ^= ashlari_block_bit(AT(-1, -1, -1));
    assert_non_null(ashlari_schedule_validate(play->world));
    *glows ^= ashlari_block_bit(AT(-1, -1, -1));

    toggle_ticket(play);
    settle(play);
    for (uint32_t kind = GLOW; kind <= TOTAL; kind++)
        assert_null(play->world->root->derived[kind].results.top);
    end_game(play);
}

TEST(an_edit_rebuilds_only_its_readers_and_publishes_them_in_one_root) {
    game *play = begin_game(0, false, SHADE_BIT);
    fill(play, BOX(8, 8, 8, 40, 8, 8), 1, 0);
    settle(play);
    /* The glow of the last cell here comes within one of the next chunk, and of the others not. */
    for (int32_t x = 27; x <= 29; x++) {
        glow_builds = shade_builds = 0;
        fill(play, ONLY(x, 8, 8), 2, 0);
        const uint64_t version = version_now(play->world);
        update_world(play->world);
        assert_int_equal(glow_builds, 1);
        assert_int_equal(shade_builds, x == 29 ? 2 : 1);
        assert_int_equal(version_now(play->world), version + 1);
        check(play);
    }
    end_game(play);
}

TEST(a_result_is_not_published_if_its_dependency_was_unwanted_meanwhile) {
    game *play = begin_game(1, true, TOTAL_BIT);
    ashlar_ticket_id cells;
    assert_ok(ashlar_world_add_ticket(play->world, BOX(-2, -2, -2, 4, 2, 2), 0, &cells));
    assert_ok(ashlar_world_add_ticket(play->world, ONLY(0, 0, 0), TOTAL_BIT, &play->ticket));
    settle(play);
    fill(play, BOX(7, 7, 7, 8, 8, 8), 2, 0);
    ashlar_job *first = take_job(play->world);
    assert_int_equal(job_info(first).artifacts, GLOW_BIT);
    toggle_ticket(play);
    assert_ok(ashlar_world_stream(play->world));
    assert_int_equal(run_and_finish(first), ASHLAR_ENDING_CANCELLED);
    /* The edit's batch now skips the glow, and gets to the shade when that is wanted again. */
    assert_int_equal(run_and_finish(take_job(play->world)), ASHLAR_ENDING_CANCELLED);
    assert_ok(ashlar_world_add_ticket(play->world, ONLY(0, 0, 0), TOTAL_BIT, &play->ticket));
    assert_ok(ashlar_world_stream(play->world));
    for (take_jobs(play, 1); play->out_count > 0; take_jobs(play, 1)) {
        finish_any_job(play, false);
        check(play);
    }
    assert_int_equal(count_waiting(play->world, ONLY(0, 0, 0), TOTAL_BIT), 0);
    end_game(play);
}

static ashlar_box wide_reach(const ashlari_derive_options *derive, ashlar_artifacts dependency) {
    (void)dependency;
    return ashlari_box_cube(-1, (int32_t)derive->mesh.span - 16 + 1);
}

/* In place of a mesh, the sum of the glow in the eight chunks of its span and around them. */
static ashlar_status build_wide_shade(const ashlari_build_input *input, ashlari_slot *out_result) {
    const int32_t *own = input->halo->chunk;
    uint64_t sum = 0;
    EACH_POINT (offset, BOX(-1, -1, -1, 2, 2, 2)) {
        const glow *read = ashlari_branch_of(ashlari_dependency_result(input, GLOW, offset));
        const ashlar_box part = ashlari_box_in_chunk(BOX(-1, -1, -1, 32, 32, 32), offset);
        if (!read) continue;
        ASHLARI_EACH_IN_BOX (at, &part) {
            sum += read->values[ashlari_cell_index(at)] * weight(16 * (own[0] + offset[0]) + at[0],
                                                                 16 * (own[1] + offset[1]) + at[1],
                                                                 16 * (own[2] + offset[2]) + at[2]);
        }
    }
    *out_result = tile_of(sum);
    return ASHLAR_OK;
}

TEST(meshes_of_a_wide_span_can_depend_on_a_new_kind) {
    ashlari_descriptor lit = ashlari_mesh_descriptor;
    lit.dependencies = reads_glow;
    lit.reach = wide_reach;
    lit.build = build_wide_shade;
    ashlari_descriptor_table with_lit = table;
    with_lit.of[ASHLARI_MESH_ARTIFACT] = &lit;
    for (uint64_t seed = 0; seed < 4; seed++) {
        game *play = begin_game_with(&with_lit, SIZED(ashlar_mesh_options, .span = 32), seed,
                                     seed & 1, MESH);
        play->piecemeal = seed & 2;
        ashlar_ticket_id ticket;
        if (play->streams)
            assert_ok(ashlar_world_add_ticket(play->world, BOX(1, 1, 1, ARENA_X - 1, 1, 1), MESH,
                                              &ticket));
        for (int i = 0; i < 150; i++) {
            step(play);
            if (i % 10 < 9) continue;
            settle(play);
            for (int32_t x = 0; x < ARENA_X; x += 2) {
                int64_t solids = 0;
                EACH_POINT (at, BOX(x, 0, 0, x + 1, 1, 1))
                    solids += sums_at(play, at[0], at[1], at[2])->solids;
                const uint64_t sum = published_glow(play, BOX(x, 0, 0, x + 1, 1, 1), 1);
                assert_int_equal(result_at(play, ASHLARI_MESHES, AT(x, 0, 0)),
                                 solids ? tile_of(sum) : ASHLARI_ABSENT);
            }
        }
        /* A mesh that the host has built from cells alone would lack its glow. */
        ashlar_bundle *bundle;
        assert_ok(ashlar_bundle_create(take_halo(play->world, AT(0, 0, 0), MESH),
                                       SIZED(ashlar_bundle_content, .artifacts = MESH), &bundle));
        assert_int_equal(publish_bundle(play->world, bundle), ASHLAR_ENDING_INCOMPATIBLE);
        end_game(play);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_match_the_reference_whatever_the_host_does),
        cmocka_unit_test(wanting_a_kind_loads_and_builds_its_dependencies_once),
        cmocka_unit_test(an_edit_rebuilds_only_its_readers_and_publishes_them_in_one_root),
        cmocka_unit_test(a_result_is_not_published_if_its_dependency_was_unwanted_meanwhile),
        cmocka_unit_test(meshes_of_a_wide_span_can_depend_on_a_new_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
