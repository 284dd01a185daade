/* What a delta says of the sky. The simulation also has a client, which follows a streaming world.
 */
#include "grid/sky/sky.h"
#include "grid/sky/validate.h"
#include "io/delta/delta.h"
#include "io/delta/replica.h"
#include "world/state/world.h"

#include <stdlib.h>
#include <string.h>

enum { SKY = 320 };

static ashlar_world *new_lit_world(ashlar_up up, int32_t sky_height) {
    return new_world(SIZED(ashlar_world_options, .up = up, .artifacts = ASHLAR_ARTIFACT_LIGHT,
                           .byte_budget = 64 << 20,
                           .light = SIZED(ashlar_light_options, .sky_height = sky_height)));
}

static ashlar_world *new_server(ashlar_up up) {
    ashlar_world *server = new_lit_world(up, SKY);
    ashlar_edit *edit = begin_edit(server);
    ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
    commit_edit(edit);
    return server;
}

/* Returns for how many of `chunks` the client knows the sky, which must be as on the server. */
static size_t count_agreed(const ashlar_world *server, const ashlar_world *client,
                           const ashlar_box *chunks) {
    assert_valid(ashlari_sky_validate(client->root));
    size_t count = 0;
    EACH_POINT (chunk, chunks) {
        ashlari_columns open[2];
        if (ashlari_grid_view(&client->root->grid, chunk) == ASHLARI_UNKNOWN_TILE ||
            ashlari_sky_at(client->root, chunk, &open[0]) == ASHLARI_SKY_UNKNOWN)
            continue;
        assert_int_not_equal(ashlari_sky_at(server->root, chunk, &open[1]), ASHLARI_SKY_UNKNOWN);
        assert_true(ashlari_columns_equal(&open[0], &open[1]));
        count++;
    }
    return count;
}

static int sky_in(const ashlar_world *world, const int32_t cell[3]) {
    ashlar_light light;
    ashlar_light_state state;
    assert_ok(ashlar_snapshot_get_light(world->root, cell, &light, &state));
    return state == ASHLAR_LIGHT_CURRENT ? light.sky : -1;
}

TEST(the_section_is_as_the_format_says) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    set_cell(server, AT(17, 100, 0), 1);
    const packet made = packet_create(
        NULL, server->root, SIZED(ashlar_delta_options, .chunks = BOX(-1, 0, 0, 1, 2, 0)));
    uint8_t expected[49] = {0x28, 1, 1, 0, 0, 1, 0, 16, 1, 4, 0, 0, 0, 1, 0, 16, 2};
    memset(expected + 17, 0xFF, 32);
    expected[17] = 0xFD;
    const ashlari_format format = ashlari_delta_format(1);
    ashlari_section sections[ASHLARI_DELTA_SECTIONS];
    assert_ok(ashlari_record_split(&format, made.bytes, made.size, sections, NULL));
    const ashlari_section *sky = &sections[ASHLARI_DELTA_SKY];
    assert_true(sky->size == sizeof expected && sky->bytes[-2] == (12 | ASHLARI_OPTIONAL));
    assert_memory_equal(sky->bytes, expected, sizeof expected);

    /* Whatever is made of those bytes, the client stays valid. */
    size_t refused = 0;
    for (size_t at = 0; at < 17; at++) {
        uint8_t *byte = made.bytes + (sky->bytes - made.bytes) + at;
        for (int i = 0; i < 3; i++) {
            *byte = (const uint8_t[]){3, 0x7F, 0xFF}[i];
            ashlari_record_reseal(made.bytes, made.size);
            ashlar_world *client = new_lit_world(ASHLAR_UP_Y, SKY);
            refused += receive(client, made.bytes, made.size, 0).status != ASHLAR_OK;
            assert_valid(ashlari_sky_validate(client->root));
            ashlar_world_destroy(client);
        }
        *byte = expected[at];
    }
    assert_true(refused >= 17);
    free(made.bytes);
    ashlar_world_destroy(server);
}

TEST(a_client_needs_the_same_sky_or_none) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    const packet made = packet_create(NULL, server->root,
                                      SIZED(ashlar_delta_options, .chunks = BOX(0, 0, 0, 2, 2, 2)));
    ashlar_world *clients[2] = {new_client(), new_lit_world(ASHLAR_UP_Y, SKY + 16)};
    assert_ok(receive(clients[0], made.bytes, made.size, 0).status);
    const receipt got = receive(clients[1], made.bytes, made.size, 0);
    assert_int_equal(got.status, ASHLAR_ERROR_WRONG_BASE);
    assert_non_null(strstr(got.error.message, "sky_height of 320"));
    for (int i = 0; i < 2; i++) ashlar_world_destroy(clients[i]);
    free(made.bytes);
    ashlar_world_destroy(server);
}

TEST(a_roof_above_the_window_shades_a_client_its_relay_and_its_past) {
    ashlar_world *server = new_server(ASHLAR_UP_Z);
    ashlar_world *clients[2] = {new_lit_world(ASHLAR_UP_Z, SKY), new_lit_world(ASHLAR_UP_Z, SKY)};
    const ashlar_delta_options *options =
        SIZED(ashlar_delta_options, .chunks = BOX(-1, -1, -1, 1, 1, 1));
    ashlar_snapshot *sent[2] = {NULL, NULL};
    ashlar_snapshot *sunny = NULL;
    for (int round = 0; round < 2; round++) {
        assert_ok(send_changes(server, &sent[0], clients[0], options, 0).status);
        assert_ok(send_changes(clients[0], &sent[1], clients[1], NULL, 0).status);
        for (int i = 0; i < 2; i++) {
            update_world(clients[i]);
            assert_int_equal(sky_in(clients[i], AT(8, 8, 8)), round == 0 ? 15 : 12);
        }
        if (!sunny) sunny = take_snapshot(clients[0]);
        fill_box(server, BOX(6, 6, 200, 10, 10, 200), 1);
    }
    /* What the window cannot see sends nothing. */
    set_cell(server, AT(8, 8, 100), 1);
    const packet made = packet_create(sent[0], server->root, options);
    assert_int_equal(made.size, ASHLAR_EMPTY_DELTA_SIZE);
    free(made.bytes);
    ashlar_edit *edit = begin_edit(clients[0]);
    ashlar_edit_restore_world(edit, sunny);
    commit_edit(edit);
    assert_int_equal(sky_in(clients[0], AT(8, 8, 8)), 15);
    ashlar_snapshot_release(sunny);
    for (int i = 0; i < 2; i++) {
        ashlar_snapshot_release(sent[i]);
        ashlar_world_destroy(clients[i]);
    }
    ashlar_world_destroy(server);
}

TEST(a_sky_that_changes_too_much_for_the_cap_is_withdrawn_and_never_stale) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    ashlar_world *client = new_lit_world(ASHLAR_UP_Y, SKY);
    feed series = {.window = {{0, 0, 0}, {7, 1, 7}}, .cap = ASHLAR_MIN_DELTA_CAP};
    for (int32_t round = 0; round < 3; round++) {
        size_t messages = 0;
        do {
            feed_send(&series, server, client);
            const size_t known = count_agreed(server, client, &series.window);
            assert_true(known == (size_t)8 * 2 * 8 || !series.info.caught_up);
            assert_true(++messages < 32);
        } while (!series.info.caught_up);
        assert_true(messages > 1 || round == 0);
        ashlar_edit *edit = begin_edit(server);
        EACH_POINT (stack, BOX(0, 0, 0, 7, 0, 7))
            ashlar_edit_set_cell(edit, AT(16 * stack[0] + stack[2], 200, 16 * stack[2] + round), 1);
        commit_edit(edit);
    }
    ashlar_delta_destroy(series.last);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

TEST(a_window_that_rises_in_the_open_keeps_its_sky) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    ashlar_world *client = new_lit_world(ASHLAR_UP_Y, SKY);
    feed series = {.window = {{0, 0, 0}, {2, 2, 2}}, .cap = 1 << 16};
    for (int32_t i = 0; i < 6; i++) {
        series.window.max[1] += i < 3 ? 1 : -1;
        const ashlari_node *covers = client->root->sky.covers.top;
        feed_send(&series, server, client);
        assert_int_equal(count_agreed(server, client, BOX(0, 0, 0, 2, 0, 2)), 9);
        assert_true(i == 0 || client->root->sky.covers.top == covers);
    }
    ashlar_delta_destroy(series.last);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

TEST(another_sky_is_refused_even_if_the_client_lacks_nothing) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    const packet made = packet_create(NULL, server->root, NULL);
    for (int32_t error = 0; error <= 16; error += 16) {
        ashlar_world *client = new_lit_world(ASHLAR_UP_Y, SKY + error);
        assert_int_equal(receive(client, made.bytes, made.size, 0).status,
                         error ? ASHLAR_ERROR_WRONG_BASE : ASHLAR_OK);
        assert_false(client->root->sky.is_replica);
        ashlar_world_destroy(client);
    }
    free(made.bytes);
    ashlar_world_destroy(server);
}

TEST(a_client_that_joins_with_a_window_and_then_streams_finds_the_sky) {
    ashlar_world *server = new_server(ASHLAR_UP_Y);
    ashlar_world *client = new_world(
        SIZED(ashlar_world_options, .light = SIZED(ashlar_light_options, .sky_height = SKY),
              .stream = SIZED(ashlar_stream_options, .retry_delay = 1)));
    ashlar_snapshot *sent = NULL;
    assert_ok(send_changes(server, &sent, client,
                           SIZED(ashlar_delta_options, .chunks = BOX(9, 0, 0, 9, 0, 0)), 0)
                  .status);
    ashlar_ticket_id ticket;
    assert_ok(
        ashlar_world_add_ticket(client, BOX(0, 0, 0, 0, 0, 0), ASHLAR_ARTIFACT_LIGHT, &ticket));
    size_t loads = 0;
    for (int frame = 0; frame < 20; frame++) {
        assert_ok(ashlar_world_stream(client));
        for (ashlar_request request;
             ashlar_world_take_request(client, &request) == ASHLAR_OK && request.kind;) {
            loads += request.kind == ASHLAR_REQUEST_LOAD;
            assert_ok(ashlar_world_complete_request(client, request.id, NULL, NULL));
            ashlar_chunk_release(request.content);
        }
    }
    assert_int_equal(loads, 3 * 3 * (SKY / 16 + 1));
    assert_int_equal(sky_in(client, AT(8, 8, 8)), 15);
    ashlar_snapshot_release(sent);
    ashlar_world_destroy(client);
    ashlar_world_destroy(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_section_is_as_the_format_says),
        cmocka_unit_test(a_client_needs_the_same_sky_or_none),
        cmocka_unit_test(a_roof_above_the_window_shades_a_client_its_relay_and_its_past),
        cmocka_unit_test(a_sky_that_changes_too_much_for_the_cap_is_withdrawn_and_never_stale),
        cmocka_unit_test(a_window_that_rises_in_the_open_keeps_its_sky),
        cmocka_unit_test(another_sky_is_refused_even_if_the_client_lacks_nothing),
        cmocka_unit_test(a_client_that_joins_with_a_window_and_then_streams_finds_the_sky),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
