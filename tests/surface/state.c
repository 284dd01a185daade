/* Which surface queries meet, as state that is saved, sent and restored. */
#include "io/record/envelope.h"
#include "surface/parts.h"
#include "surface/scene.h"

static ashlar_world *world_with(ashlar_mesher mesher, ashlar_surface surface) {
    return new_world(SIZED(ashlar_world_options, .surface = surface,
                           .mesh = SIZED(ashlar_mesh_options, .mesher = mesher)));
}

static ashlar_surface surface_of(const ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_surface surface;
    assert_ok(ashlar_snapshot_get_surface(snapshot, &surface));
    ashlar_snapshot_release(snapshot);
    return surface;
}

typedef struct saved_state {
    uint8_t bytes[256];
    size_t size;
} saved_state;

/* Both of these destroy the world. */
static saved_state save(ashlar_world *world) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_codec *codec;
    const void *bytes;
    saved_state saved;
    assert_ok(ashlar_codec_create(world, NULL, &codec));
    assert_ok(ashlar_codec_encode_state(codec, snapshot, &bytes, &saved.size));
    assert_true(saved.size <= sizeof saved.bytes);
    memcpy(saved.bytes, bytes, saved.size);
    ashlar_codec_destroy(codec);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return saved;
}

static void expect_surface(ashlar_world *world, ashlar_surface surface) {
    assert_int_equal(surface_of(world), surface);
    ashlar_world_destroy(world);
}

static ashlar_world *resume(ashlar_world *world, const saved_state *saved) {
    ashlar_codec *codec;
    assert_ok(ashlar_codec_resume(world, saved->bytes, saved->size, NULL, &codec, NULL));
    ashlar_codec_destroy(codec);
    return world;
}

TEST(the_surface_follows_the_mesher_unless_it_is_named) {
    expect_surface(new_world(NULL), ASHLAR_SURFACE_CELLS);
    expect_surface(world_with(ASHLAR_MESHER_MARCHING_CUBES, 0), ASHLAR_SURFACE_MARCHING_CUBES);
    expect_surface(world_with(ASHLAR_MESHER_DUAL_CONTOURING, 0), ASHLAR_SURFACE_DUAL_CONTOURING);
    expect_surface(world_with(ASHLAR_MESHER_DUAL_CONTOURING, ASHLAR_SURFACE_CELLS),
                   ASHLAR_SURFACE_CELLS);
    ashlar_world *world;
    assert_refused(ashlar_world_create(SIZED(ashlar_world_options, .surface = 4), &world, NULL));
}

TEST(a_save_keeps_its_surface_whatever_is_drawn) {
    for (ashlar_surface surface = 1; surface <= ASHLAR_SURFACE_DUAL_CONTOURING; surface++) {
        const saved_state saved = save(world_with(0, surface));
        expect_surface(resume(new_world(NULL), &saved), surface);
        expect_surface(resume(world_with(ASHLAR_MESHER_MARCHING_CUBES, 0), &saved), surface);
        expect_surface(resume(world_with(0, ASHLAR_SURFACE_CELLS), &saved), ASHLAR_SURFACE_CELLS);
    }
}

TEST(a_save_without_a_surface_gets_that_of_the_first_mesher) {
    /* The surface is the last section, of three bytes. */
    saved_state old = save(new_world(NULL));
    old.size -= 3;
    ashlari_record_reseal(old.bytes, old.size);
    const saved_state by_tool = save(resume(new_world(NULL), &old));
    assert_int_equal(by_tool.size, old.size);
    const saved_state by_game =
        save(resume(world_with(ASHLAR_MESHER_DUAL_CONTOURING, 0), &by_tool));
    expect_surface(resume(new_world(NULL), &by_game), ASHLAR_SURFACE_DUAL_CONTOURING);
}

static ashlar_status send(const ashlar_snapshot *before, const ashlar_world *from, ashlar_world *to,
                          const ashlar_delta_options *options) {
    ashlar_snapshot *after = take_snapshot(from);
    ashlar_delta *delta;
    const void *bytes;
    size_t size;
    assert_ok(ashlar_delta_create(before, after, options, &delta, NULL));
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
    ashlar_edit *edit = begin_edit(to);
    (void)ashlar_edit_apply_delta(edit, bytes, size, NULL, NULL);
    ashlar_delta_destroy(delta);
    ashlar_snapshot_release(after);
    return ashlar_edit_commit(edit, NULL, NULL);
}

TEST(a_client_takes_the_surface_of_a_server_with_no_meshes) {
    ashlar_world *server =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE,
                            .surface = ASHLAR_SURFACE_MARCHING_CUBES));
    const ashlar_delta_options *capped =
        SIZED(ashlar_delta_options, .chunks = BOX(0, 0, 0, 1, 1, 1), .max_bytes = 1024);
    for (int i = 0; i < 2; i++) {
        ashlar_world *client = world_with(ASHLAR_MESHER_DUAL_CONTOURING, 0);
        assert_ok(send(NULL, server, client, i ? capped : NULL));
        expect_surface(client, ASHLAR_SURFACE_MARCHING_CUBES);
    }
    ashlar_world *stubborn = world_with(0, ASHLAR_SURFACE_CELLS);
    assert_int_equal(send(NULL, server, stubborn, NULL), ASHLAR_ERROR_WRONG_BASE);
    expect_surface(stubborn, ASHLAR_SURFACE_CELLS);
    ashlar_world_destroy(server);
}

TEST(a_change_of_surface_is_restored_and_sent_but_not_hashed) {
    ashlar_world *server = new_air_world(NULL);
    ashlar_world *client = new_world(NULL);
    assert_ok(send(NULL, server, client, NULL));
    ashlar_snapshot *before = take_snapshot(server);
    ashlar_world *smooth =
        new_air_world(SIZED(ashlar_world_options, .surface = ASHLAR_SURFACE_DUAL_CONTOURING));
    const saved_state saved = save(smooth);
    resume(server, &saved);
    assert_ok(send(before, server, client, NULL));
    expect_surface(client, ASHLAR_SURFACE_DUAL_CONTOURING);

    ashlar_snapshot *after = take_snapshot(server);
    uint64_t hashes[2];
    assert_ok(ashlar_snapshot_hash(before, NULL, &hashes[0]));
    assert_ok(ashlar_snapshot_hash(after, NULL, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
    ashlar_edit *edit = begin_edit(server);
    assert_ok(ashlar_edit_restore_world(edit, before));
    commit_edit(edit);
    ashlar_snapshot_release(before);
    ashlar_snapshot_release(after);
    expect_surface(server, ASHLAR_SURFACE_CELLS);
}

int run_state(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_surface_follows_the_mesher_unless_it_is_named),
        cmocka_unit_test(a_save_keeps_its_surface_whatever_is_drawn),
        cmocka_unit_test(a_save_without_a_surface_gets_that_of_the_first_mesher),
        cmocka_unit_test(a_client_takes_the_surface_of_a_server_with_no_meshes),
        cmocka_unit_test(a_change_of_surface_is_restored_and_sent_but_not_hashed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
