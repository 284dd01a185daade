/* The simulation of saving. Its model knows only what a player has built in each chunk, now and at
 * the last save. It has no notion of backgrounds, eviction or an index. */
#include "grid/snapshot/validate.h"
#include "io/store/validate.h"
#include "nav/tile/validate.h"
#include "world/disk.h"
#include "world/jobs/validate.h"
#include "world/medium.h"
#include "world/simulation.h"
#include "world/stream/validate.h"

#include <string.h>

/* Every edit has a material of its own, above those of backgrounds and the generator. It fills a
 * chunk or sets its first cell, so that cell tells which edit a chunk has seen last. */
enum { NOTHING_BUILT = 0 };

typedef struct saving_game {
    test_random random;
    bool streams;
    bool navigates; /* Whether it builds navmesh tiles, for the validators to check. */
    medium save;
    ashlar_world *world;
    ashlar_ticket_id ticket;
    ashlar_material_id last_material;
    ashlar_material_id built[PLOT_CHUNKS];
    ashlar_material_id saved[PLOT_CHUNKS];
    /* Saved, and then undone by a restore. If the chunk goes before the next save, either stands.
     */
    ashlar_material_id undone[PLOT_CHUNKS];
    ashlar_snapshot *validated;
    ashlar_snapshot *checkpoint;
    ashlar_material_id built_at_checkpoint[PLOT_CHUNKS];
    saving_report *report;
} saving_game;

static int32_t roll(saving_game *game, int32_t sides) {
    return random_int(&game->random, 0, sides - 1);
}

static ashlar_material_id first_cell_in(const ashlar_snapshot *snapshot, int index) {
    return cell_in(snapshot, chunk_cells(plot_chunk(index)).min);
}

static ashlar_material_id first_cell(const saving_game *game, int index) {
    ashlar_snapshot *snapshot = take_snapshot(game->world);
    const ashlar_material_id material = first_cell_in(snapshot, index);
    ashlar_snapshot_release(snapshot);
    return material;
}

static bool is_known(const saving_game *game, int index) {
    return first_cell(game, index) != ASHLAR_UNKNOWN;
}

static ashlar_material_id as_built(ashlar_material_id material) {
    return material > GENERATED ? material : NOTHING_BUILT;
}

/* ASHLAR_UNKNOWN if the medium does not have the chunk. */
static ashlar_material_id first_cell_on_medium(const saving_game *game, int index) {
    ashlar_chunk *content = medium_read(&game->save, index);
    if (!content) return ASHLAR_UNKNOWN;
    ashlar_world *reader =
        new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(reader);
    ashlar_edit_load_chunk(edit, plot_chunk(index), content);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(reader);
    const ashlar_material_id material = first_cell_in(snapshot, index);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(reader);
    ashlar_chunk_release(content);
    return material;
}

/* A chunk shows what was built in it, or is unknown and has that on the medium. */
static void check(saving_game *game, bool reads_medium) {
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        ashlar_material_id found = first_cell(game, i);
        if (found == ASHLAR_UNKNOWN) {
            if (game->built[i] == NOTHING_BUILT) continue;
            assert_int_equal(game->built[i], game->saved[i]);
            if (!reads_medium) continue;
            found = first_cell_on_medium(game, i);
        }
        if (game->undone[i] && found == game->undone[i] && game->built[i] == NOTHING_BUILT)
            game->built[i] = found;
        assert_int_equal(as_built(found), game->built[i]);
    }
}

static ashlar_box random_chunks(saving_game *game) {
    const int32_t *first = plot_chunk(roll(game, PLOT_CHUNKS));
    ashlar_box chunks = {{first[0], first[1], first[2]}, {first[0], first[1], first[2]}};
    const int32_t *other = plot_chunk(roll(game, PLOT_CHUNKS));
    for (int axis = 0; axis < 3; axis++) {
        if (other[axis] < chunks.min[axis]) chunks.min[axis] = other[axis];
        if (other[axis] > chunks.max[axis]) chunks.max[axis] = other[axis];
    }
    return chunks;
}

static bool is_within(const ashlar_box *chunks, int index) {
    const int32_t *at = plot_chunk(index);
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < chunks->min[axis] || at[axis] > chunks->max[axis]) return false;
    }
    return true;
}

static void build(saving_game *game) {
    const ashlar_box chunks = random_chunks(game);
    const ashlar_material_id material = ++game->last_material;
    const bool fills = roll(game, 3) == 0;
    ashlar_edit *edit = begin_edit_with(game->world, ASHLAR_EDIT_SKIP_UNKNOWN);
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        if (!is_within(&chunks, i)) continue;
        const ashlar_box cells = chunk_cells(plot_chunk(i));
        assert_ok(fills ? ashlar_edit_fill_box(edit, &cells, material)
                        : ashlar_edit_set_cell(edit, cells.min, material));
        if (is_known(game, i)) game->built[i] = material;
    }
    commit_edit(edit);
}

static void discard(saving_game *game) {
    const ashlar_box chunks = random_chunks(game);
    unload(game->world, &chunks);
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        if (is_within(&chunks, i)) game->built[i] = game->saved[i];
    }
}

static void count_covered(saving_game *game, const ashlar_box *chunks) {
    for (int i = 0; i < PLOT_CHUNKS; i++)
        game->report->covered += is_within(chunks, i) && game->built[i] && !is_known(game, i);
}

static void change_backgrounds(saving_game *game) {
    const ashlar_box chunks = random_chunks(game);
    ashlar_edit *edit = begin_edit(game->world);
    if (roll(game, 4) == 0 || world_info(game->world).background_count == ASHLAR_MAX_BACKGROUNDS) {
        ashlar_edit_clear_backgrounds(edit);
    } else {
        ashlar_edit_add_background(edit, roll(game, 3) ? &chunks : NULL,
                                   (ashlar_material_id)roll(game, GENERATED));
        count_covered(game, &chunks);
    }
    commit_edit(edit);
}

/* It must load exactly the unknown chunks that are not saved. */
static void load_box(saving_game *game) {
    const ashlar_box chunks = random_chunks(game);
    const ashlar_material_id material = ++game->last_material;
    /* With a database and no streaming, the world must assume that what it unloads was written. */
    const bool is_exact = game->streams || game->save.disk;
    count_covered(game, &chunks);
    ashlar_edit *edit = begin_edit(game->world);
    ashlar_edit_load_box(edit, &chunks, material);
    commit_edit(edit);
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        if (!is_within(&chunks, i)) continue;
        if (!is_known(game, i) && is_exact)
            assert_int_not_equal(first_cell_on_medium(game, i), ASHLAR_UNKNOWN);
        if (first_cell(game, i) != material) continue;
        assert_int_equal(game->built[i], NOTHING_BUILT);
        game->built[i] = material;
    }
}

static void load_by_hand(saving_game *game) {
    const ashlar_box chunks = random_chunks(game);
    ashlar_edit *edit = begin_edit(game->world);
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        ashlar_chunk *content =
            is_within(&chunks, i) && !is_known(game, i) ? medium_read(&game->save, i) : NULL;
        if (content) ashlar_edit_load_chunk(edit, plot_chunk(i), content);
        ashlar_chunk_release(content);
    }
    commit_edit(edit);
}

static void note_save(saving_game *game) {
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        game->saved[i] = game->built[i];
        if (is_known(game, i)) game->undone[i] = NOTHING_BUILT;
    }
}

static void save(saving_game *game) {
    medium_save(&game->save, game->world, game->streams, roll(game, 2));
    note_save(game);
}

static ashlar_artifacts artifacts_of(const saving_game *game) {
    return game->navigates ? ASHLAR_ARTIFACT_NAVIGATION : ASHLAR_ARTIFACT_NONE;
}

static void add_walker(saving_game *game) {
    ashlar_edit *edit = begin_edit(game->world);
    assert_ok(ashlar_edit_set_profile(
        edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8, .step_height = 1)));
    commit_edit(edit);
}

static void stream(saving_game *game) {
    if (roll(game, 2)) {
        const ashlar_box chunks = random_chunks(game);
        if (game->ticket) assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
        game->ticket = add_ticket(game->world, &chunks, game->navigates ? artifacts_of(game) : 0);
    }
    for (int32_t calls = roll(game, 3); calls >= 0; calls--) {
        if (medium_serve(&game->save, game->world)) note_save(game);
    }
}

static void take_checkpoint(saving_game *game) {
    ashlar_snapshot_release(game->checkpoint);
    game->checkpoint = take_snapshot(game->world);
    memcpy(game->built_at_checkpoint, game->built, sizeof game->built);
}

/* All that was built since goes, or the restore is refused and nothing does. A world that does not
 * stream only unloads what was saved but not loaded in the snapshot. */
static void restore(saving_game *game) {
    if (!game->checkpoint) return;
    ashlar_edit *edit = begin_edit(game->world);
    ashlar_edit_restore_world(edit, game->checkpoint);
    const ashlar_status status = ashlar_edit_commit(edit, NULL, NULL);
    if (status == ASHLAR_ERROR_UNKNOWN_SPACE) return;
    assert_ok(status);
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        const bool was_held = first_cell_in(game->checkpoint, i) != ASHLAR_UNKNOWN;
        const ashlar_material_id then = game->built_at_checkpoint[i];
        game->report->restored += game->streams && !was_held && game->built[i] != then;
        game->built[i] = was_held || game->streams || !then ? then : game->saved[i];
        if (game->streams || then || !game->saved[i]) continue;
        game->undone[i] = game->saved[i];
        game->saved[i] = NOTHING_BUILT;
    }
}

static void open_world(saving_game *game) {
    const ashlar_stream_options stream = {.struct_size = sizeof stream};
    game->world = new_world(SIZED(ashlar_world_options, .artifacts = artifacts_of(game),
                                  .stream = game->streams ? &stream : NULL));
    game->ticket = 0;
    game->validated = game->checkpoint = NULL;
    medium_open(&game->save, game->world);
    if (game->navigates) add_walker(game);
    memcpy(game->built, game->saved, sizeof game->built);
    for (int i = 0; i < PLOT_CHUNKS; i++) game->report->reopened += game->built[i] != NOTHING_BUILT;
}

static void close_world(saving_game *game) {
    medium_close(&game->save);
    ashlar_snapshot_release(game->validated);
    ashlar_snapshot_release(game->checkpoint);
    ashlar_world_destroy(game->world);
}

/* Streaming for a navmesh loads chunks around the plot too, and a save may have them. */
static bool lacks_stored_chunks(const saving_game *game, const ashlar_snapshot *snapshot) {
    bool lacks = false;
    EACH_POINT (chunk, BOX(-5, -3, -4, 4, 2, 2)) {
        if (cell_in(snapshot, chunk_cells(chunk).min) != ASHLAR_UNKNOWN) continue;
        ashlar_chunk *content;
        assert_ok(ashlar_store_load_chunk(game->save.store, chunk, &content, NULL));
        lacks |= content != NULL;
        ashlar_chunk_release(content);
    }
    return lacks;
}

/* Quits with the one-call save, which must be refused if it would lose something. */
static void quit_by_replacing(saving_game *game) {
    ashlar_snapshot *snapshot = take_snapshot(game->world);
    const bool lacks_chunks = lacks_stored_chunks(game, snapshot);
    medium_close(&game->save);
    const ashlar_status status = medium_replace(&game->save, snapshot);
    ashlar_snapshot_release(snapshot);
    if (status == ASHLAR_OK) {
        for (int i = 0; i < PLOT_CHUNKS; i++) assert_true(!game->built[i] || is_known(game, i));
        note_save(game);
        game->report->replaced++;
    } else {
        assert_int_equal(status, ASHLAR_ERROR_STATE);
        assert_true(lacks_chunks);
        game->report->refused++;
    }
}

static void reopen(saving_game *game) {
    const int32_t choice = roll(game, 3); /* The third is a crash. */
    if (choice == 0) save(game);
    if (choice == 1 && game->save.disk) quit_by_replacing(game);
    close_world(game);
    open_world(game);
}

static void validate(saving_game *game) {
    ashlar_snapshot *snapshot = take_snapshot(game->world);
    assert_valid(ashlari_snapshot_validate(snapshot, game->validated));
    assert_valid(ashlari_navigation_validate(snapshot));
    ashlar_snapshot_release(game->validated);
    game->validated = snapshot;
#if HAS_STORE
    if (game->save.disk) assert_valid(ashlari_store_validate(game->save.store));
#endif
    assert_valid(ashlari_schedule_validate(game->world));
    assert_valid(ashlari_stream_validate(game->world));
}

/* Runs a few jobs, so that the next act finds some tiles built and others queued. */
static void build_tiles(saving_game *game) {
    ashlar_update_result result = {.struct_size = sizeof result};
    assert_ok(
        ashlar_world_update(game->world, SIZED(ashlar_update_options, .max_jobs = 8), &result));
    for (int i = 0; i < PLOT_CHUNKS; i++) {
        const ashlar_nav_tile *tile;
        ashlar_tile_state state;
        assert_ok(ashlar_snapshot_get_nav_tile(game->validated, 0, plot_chunk(i), &tile, &state));
        game->report->tiles += tile != NULL;
    }
}

static void load(saving_game *game) {
    (game->streams && roll(game, 8) ? stream : load_by_hand)(game);
}

void simulate_saving(uint64_t seed, int steps, saving_report *report) {
    static void (*const ACTS[])(saving_game *) = {build,
                                                  build,
                                                  build,
                                                  build,
                                                  load,
                                                  load,
                                                  load,
                                                  load,
                                                  load,
                                                  load,
                                                  save,
                                                  load_box,
                                                  discard,
                                                  take_checkpoint,
                                                  restore,
                                                  save,
                                                  change_backgrounds,
                                                  reopen};
    saving_game game = {.random = {seed},
                        .streams = seed % 2,
                        .navigates = HAS_STORE && seed % 16 / 2 == 5,
                        .save = medium_create(seed / 2 % 4 != 0),
                        .last_material = GENERATED,
                        .report = report};
    open_world(&game);
    for (int step = 0; step < steps; step++) {
        void (*act)(saving_game *) = ACTS[roll(&game, COUNT_OF(ACTS))];
        act(&game);
        validate(&game);
        if (game.navigates) {
            build_tiles(&game);
            validate(&game);
        }
        check(&game, act == reopen || step == steps - 1);
    }
    close_world(&game);
    medium_destroy(&game.save);
}
