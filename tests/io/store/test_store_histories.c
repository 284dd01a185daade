/* Random histories of edits, rollbacks, saves and reopenings, against a model of what is saved. */
#include "grid/snapshot/root.h"
#include "io/store/fake_disk.h"
#include "support/mixed.h"

#include <stdlib.h>
#include <string.h>

static uint64_t seed_count = 3;

static uint64_t hash_part(const ashlar_world *world, ashlar_hash_parts parts, const int32_t at[3]) {
    const ashlar_box chunk = {{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
    ashlar_snapshot *snapshot = take_snapshot(world);
    uint64_t hash;
    assert_ok(ashlar_snapshot_hash(
        snapshot, SIZED(ashlar_hash_options, .parts = parts, .chunks = &chunk), &hash));
    ashlar_snapshot_release(snapshot);
    return hash;
}

typedef struct saved_chunk {
    uint64_t hash; /* When it was last saved as an entry; 0 if it has not been, or was undone. */
    bool has_entry;
    bool was_marked; /* As unknown, where nothing was saved. */
} saved_chunk;

static void note_save(const ashlar_world *world, const int32_t at[3], saved_chunk *saved) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlari_slot slot = ashlari_tree_get(&snapshot->source.tree, at);
    ashlar_snapshot_release(snapshot);
    if (slot == ASHLARI_UNKNOWN_TILE) {
        saved->was_marked = true;
    } else if (slot != ASHLARI_ABSENT) {
        saved->hash = hash_part(world, ASHLAR_HASH_CHUNKS, at);
    } else if (saved->has_entry && chunk_info(world, at).form != ASHLAR_CHUNK_UNKNOWN) {
        *saved = (saved_chunk){0};
    }
    saved->has_entry = slot != ASHLARI_ABSENT;
}

/* Restoring the world also takes from the save what has come into being since. */
static void roll_back(mixed *scene, const ashlar_snapshot *to, saved_chunk *saved) {
    ashlar_snapshot *from = take_snapshot(scene->world);
    ashlar_edit *edit = mixed_edit(scene);
    const ashlar_box box = mixed_random_box(scene, 40);
    const bool whole = random_int(&scene->random, 0, 1);
    if (whole) ashlar_edit_restore_world(edit, to);
    if (!whole) ashlar_edit_restore_region(edit, to, &box, ASHLAR_RESTORE_OVERLAYS);
    ashlar_error error;
    const bool refused = ashlar_edit_commit(edit, NULL, &error) != ASHLAR_OK;
    if (refused) assert_non_null(strstr(error.message, "has been deleted from the save since"));
    EACH_POINT (at, &scene->chunks) {
        const bool is_new = !ashlari_is_content(ashlari_tree_get(&to->source.tree, at)) &&
                            !ashlari_chunk_set_contains(&to->source.evicted, at);
        const bool loses_entry =
            ashlari_tree_get(&from->source.tree, at) != ashlari_tree_get(&to->source.tree, at);
        if (whole && !refused && is_new && (saved->hash || loses_entry)) *saved = (saved_chunk){0};
        saved++;
    }
    ashlar_snapshot_release(from);
}

static void check_reopened(fake_disk *disk, const mixed *scene, saved_chunk *saved) {
    const session reader = session_open(disk, ASHLAR_STORE_READ_ONLY);
    assert_worlds_equal(scene->world, reader.world, NULL);
    EACH_POINT (at, &scene->chunks) {
        note_save(scene->world, at, saved);
        const uint64_t found = hash_part(reader.world, ASHLAR_HASH_CHUNKS, at);
        if (saved->hash) {
            assert_int_equal(found, saved->hash);
        } else if (saved->was_marked) {
            assert_int_equal(chunk_info(reader.world, at).form, ASHLAR_CHUNK_UNKNOWN);
        } else {
            assert_int_equal(found, hash_part(scene->world, ASHLAR_HASH_CHUNKS, at));
        }
        saved++;
    }
    session_close(&reader);
}

TEST(every_chunk_opens_as_it_was_last_saved_through_rollbacks_and_new_backgrounds) {
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        fake_disk *disk = fake_disk_create();
        mixed scene = mixed_begin(seed, AT(-1, -1, -1), NULL);
        session open = {scene.world, NULL};
        assert_ok(fake_disk_open(disk, open.world, 0, &open.store, NULL));
        mixed_furnish(&scene, 0);
        ashlar_snapshot *history[60];
        saved_chunk saved[MIXED_CHUNKS * MIXED_CHUNKS * MIXED_CHUNKS] = {0};
        for (int32_t step = 0; step < (int32_t)COUNT_OF(history); step++) {
            history[step] = take_snapshot(scene.world);
            mixed_change(&scene);
            if (step % 4 == 3)
                roll_back(&scene, history[random_int(&scene.random, 0, step)], saved);
            if (random_int(&scene.random, 0, 1)) continue;
            session_flush(&open);
            check_reopened(disk, &scene, saved);
        }
        for (size_t i = 0; i < COUNT_OF(history); i++) ashlar_snapshot_release(history[i]);
        session_close(&open);
        fake_disk_destroy(disk);
    }
}

enum { ROW = 20, NAMES = 6 };

/* A game that streams a row of chunks, and numbers its materials anew in each sitting. */
typedef struct sitting {
    test_random random;
    session open;
    ashlar_ticket_id ticket;
    ashlar_material_id ids[NAMES + 1]; /* By name, with air as 0. */
    uint8_t now[ROW];                  /* The name of each chunk's first cell. */
    uint8_t saved[ROW];
} sitting;

static void sit_down(sitting *game, fake_disk *disk) {
    game->open.world = new_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                                       .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
    const int32_t turn = random_int(&game->random, 0, 9);
    for (int32_t name = 1; name <= NAMES; name++) {
        game->ids[name] = 1 + (name + turn) % 10;
        name_material(game->open.world, game->ids[name], (char[]){(char)('a' + name), 0});
    }
    assert_ok(fake_disk_open(disk, game->open.world, 0, &game->open.store, NULL));
    game->ticket = 0;
    memcpy(game->now, game->saved, sizeof game->now);
}

static void walk_to(sitting *game, int32_t first) {
    ashlar_world *world = game->open.world;
    const uint64_t saves = store_info(game->open.store).save_count;
    if (game->ticket) assert_ok(ashlar_world_remove_ticket(world, game->ticket));
    assert_ok(ashlar_world_add_ticket(world, BOX(first, 0, 0, first + 2, 0, 0), 0, &game->ticket));
    for (int frame = 0; frame < 3; frame++) {
        assert_ok(ashlar_world_stream(world));
        assert_ok(ashlar_store_serve(game->open.store, world, NULL, NULL, NULL));
    }
    if (store_info(game->open.store).save_count > saves)
        memcpy(game->saved, game->now, sizeof game->now);
    for (int32_t x = first; x < first + 3; x++)
        assert_int_equal(cell_of(world, AT(16 * x, 0, 0)), game->ids[game->now[x]]);
}

static void save_either_way(sitting *game) {
    ashlar_snapshot *snapshot = take_snapshot(game->open.world);
    if (random_int(&game->random, 0, 1)) {
        session_flush(&game->open);
    } else {
        assert_ok(ashlar_store_save(game->open.store, snapshot, NULL, NULL));
        assert_ok(ashlar_world_confirm_saved(game->open.world, snapshot));
    }
    ashlar_snapshot_release(snapshot);
    memcpy(game->saved, game->now, sizeof game->now);
}

/* Fills a cell or a chunk, and now and then takes that back, saved or not. */
static void build(sitting *game, int32_t x) {
    ashlar_world *world = game->open.world;
    ashlar_snapshot *before = take_snapshot(world);
    const uint8_t was = game->now[x];
    const int32_t far = 15 * random_int(&game->random, 0, 1);
    game->now[x] = random_int(&game->random, 0, NAMES);
    fill_box(world, BOX(16 * x, 0, 0, 16 * x + far, far, far), game->ids[game->now[x]]);
    if (random_int(&game->random, 0, 3) == 0) save_either_way(game);
    if (random_int(&game->random, 0, 3) == 0) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_restore_world(edit, before);
        commit_edit(edit);
        game->now[x] = was;
    }
    ashlar_snapshot_release(before);
}

static void change_the_sky(sitting *game) {
    const int32_t x = random_int(&game->random, 0, ROW - 1);
    ashlar_edit *edit = begin_edit(game->open.world);
    ashlar_edit_clear_backgrounds(edit);
    ashlar_edit_add_background(edit, BOX(x - 6, 0, 0, x + 6, 9, 9), ASHLAR_AIR);
    commit_edit(edit);
}

TEST(a_streaming_game_keeps_every_saved_edit_through_renumberings_and_power_cuts) {
    for (uint64_t seed = 0; seed < seed_count; seed++) {
        fake_disk *disk = fake_disk_create();
        sitting game = {.random = {seed}};
        sit_down(&game, disk);
        for (int step = 0; step < 300; step++) {
            const int32_t first = random_int(&game.random, 0, ROW - 3);
            walk_to(&game, first);
            for (int32_t left = random_int(&game.random, 0, 2); left > 0; left--)
                build(&game, first + random_int(&game.random, 0, 2));
            if (step % 13 == 12) change_the_sky(&game);
            if (random_int(&game.random, 0, 15)) continue;
            session_close(&game.open);
            fake_disk_lose_power(disk, &game.random);
            sit_down(&game, disk);
        }
        session_close(&game.open);
        fake_disk_destroy(disk);
    }
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_chunk_opens_as_it_was_last_saved_through_rollbacks_and_new_backgrounds),
        cmocka_unit_test(
            a_streaming_game_keeps_every_saved_edit_through_renumberings_and_power_cuts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
