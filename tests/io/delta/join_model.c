#include "io/delta/join_model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 24, HEIGHT = 2, POKES = 4, OBJECTS = 48, MATERIALS = 40, MAX_GAME_BYTES = 6000 };

static const ashlar_box ALL = {{-WIDTH / 2, -1, -WIDTH / 2}, {WIDTH / 2 - 1, 0, WIDTH / 2 - 1}};

/* The light of a chunk's first cell, on a client that keeps its own. */
typedef struct own_light {
    uint8_t value;
    bool may_be_gone; /* The server has unloaded the chunk since. */
} own_light;

/* What one chunk holds on the server, and what the client was last seen to hold. */
typedef struct place {
    bool known;
    ashlar_material_id material;
    uint32_t noisy_cells; /* This many of its first cells are made from `seed`. */
    uint32_t game_byte_count;
    uint32_t seed;
    ashlar_material_id pokes[POKES]; /* Single cells, unless 0. */
    uint8_t light;                   /* Of its first cell. */
    own_light own;
    uint64_t checked_version; /* The client's, or 0 if the server's has changed since. */
} place;

typedef struct game {
    test_random random;
    ashlar_world *server;
    ashlar_world *client;
    feed series;
    int32_t center[3];
    place places[WIDTH][HEIGHT][WIDTH];
    ashlar_overlay objects[OBJECTS];
    ashlar_overlay_id ids[OBJECTS]; /* 0 for one that does not exist. */
    uint32_t textures[MATERIALS];
} game;

static int32_t roll(game *play, int32_t low, int32_t high) {
    return random_int(&play->random, low, high);
}

static place *place_at(game *play, const int32_t chunk[3]) {
    return &play->places[chunk[0] - ALL.min[0]][chunk[1] - ALL.min[1]][chunk[2] - ALL.min[2]];
}

static ashlar_box cells_of(const int32_t chunk[3]) {
    return (ashlar_box){{16 * chunk[0], 16 * chunk[1], 16 * chunk[2]},
                        {16 * chunk[0] + 15, 16 * chunk[1] + 15, 16 * chunk[2] + 15}};
}

static ashlar_box first_cell_of(const int32_t chunk[3]) {
    ashlar_box cell = cells_of(chunk);
    memcpy(cell.max, cell.min, sizeof cell.max);
    return cell;
}

static bool contains(const ashlar_box *box, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < box->min[axis] || at[axis] > box->max[axis]) return false;
    }
    return true;
}

static void spell_out(const place *chunk, ashlar_material_id *cells, uint8_t *game_bytes) {
    test_random random = {chunk->seed};
    const uint64_t four = chunk->material * (uint64_t)0x0001000100010001U;
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i += 4) memcpy(cells + i, &four, sizeof four);
    for (size_t i = 0; i < chunk->noisy_cells; i++) cells[i] = random_bits(&random) % 16;
    for (size_t i = 0; i < POKES; i++) {
        if (chunk->pokes[i]) cells[i] = chunk->pokes[i];
    }
    for (size_t i = 0; i < chunk->game_byte_count; i++)
        game_bytes[i] = (uint8_t)random_bits(&random);
}

/* The server's edits. */

static void pick_chunk(game *play, int32_t out_chunk[3]) {
    for (int axis = 0; axis < 3; axis++) out_chunk[axis] = roll(play, ALL.min[axis], ALL.max[axis]);
}

static void replace_chunk(game *play, ashlar_edit *edit, const int32_t at[3]) {
    place *chunk = place_at(play, at);
    const int32_t kind = roll(play, 0, 15);
    *chunk = (place){.known = true,
                     .material = roll(play, 0, 2),
                     .noisy_cells = kind == 0 ? ASHLAR_CHUNK_CELLS : roll(play, 0, 300),
                     .game_byte_count = roll(play, 0, kind == 1 ? MAX_GAME_BYTES : 4),
                     .seed = (uint32_t)random_bits(&play->random),
                     .light = roll(play, 0, 1),
                     .own = chunk->own};
    static ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    static uint8_t game_bytes[MAX_GAME_BYTES];
    static uint8_t light[ASHLAR_CHUNK_CELLS];
    spell_out(chunk, cells, game_bytes);
    light[0] = chunk->light;
    ashlar_chunk *content;
    assert_ok(ashlar_chunk_create(play->server,
                                  SIZED(ashlar_chunk_content, .cells = cells, .light = light,
                                        .game_bytes = game_bytes,
                                        .game_byte_count = chunk->game_byte_count),
                                  &content));
    ashlar_edit_load_chunk(edit, at, content);
    ashlar_chunk_release(content);
}

/* Unloads a box of chunks, and most often loads it again as one material. */
static void replace_box(game *play, ashlar_edit *edit) {
    ashlar_box box;
    pick_chunk(play, box.min);
    const int32_t longest = roll(play, 0, 3) ? 2 : WIDTH;
    for (int axis = 0; axis < 3; axis++) {
        box.max[axis] = box.min[axis] + roll(play, 0, longest);
        if (box.max[axis] > ALL.max[axis]) box.max[axis] = ALL.max[axis];
    }
    const bool known = roll(play, 0, 4) > 0;
    const ashlar_material_id material = roll(play, 0, 2);
    ashlar_edit_unload(edit, &box);
    if (known) ashlar_edit_load_box(edit, &box, material);
    EACH_POINT (at, &box) {
        place *chunk = place_at(play, at);
        *chunk = (place){.known = known, .material = material, .own = chunk->own};
    }
}

static void poke(game *play, ashlar_edit *edit) {
    int32_t at[3];
    pick_chunk(play, at);
    place *chunk = place_at(play, at);
    if (!chunk->known) return;
    chunk->checked_version = 0;
    ashlar_box cell = first_cell_of(at);
    if (roll(play, 0, 3) == 0) {
        chunk->light = roll(play, 0, 3);
        ashlar_edit_write_channel(edit, &cell, ASHLAR_CHANNEL_LIGHT, &chunk->light, NULL);
        return;
    }
    const int32_t which = roll(play, 0, POKES - 1);
    cell.min[0] += which;
    chunk->pokes[which] = roll(play, 1, MATERIALS - 1);
    ashlar_edit_set_cell(edit, cell.min, chunk->pokes[which]);
}

static void change_object(game *play, ashlar_edit *edit, size_t index) {
    ashlar_overlay *object = &play->objects[index];
    ashlar_overlay_id *id = &play->ids[index];
    if (*id && roll(play, 0, 3) == 0) {
        ashlar_edit_remove_overlay(edit, *id);
        *id = 0;
        return;
    }
    /* Half of them crowd into one chunk, which needs more than one small message. */
    int32_t at[3] = {1, 0, 1};
    if (index % 2) pick_chunk(play, at);
    *object = (ashlar_overlay){
        .struct_size = sizeof *object, .kind = ASHLAR_OVERLAY_OBJECT, .material = 1, .user = index};
    for (int axis = 0; axis < 3; axis++) {
        object->min[axis] = 16 * at[axis] + random_real(&play->random, 0, 15);
        object->max[axis] = object->min[axis] + (index % 8 == 1 ? 30 : 1);
    }
    if (*id) {
        ashlar_edit_set_overlay(edit, *id, object);
    } else {
        ashlar_edit_add_overlay(edit, object, id);
    }
}

/* Changing them all shifts their names round, which no part of the table can do alone. */
static void change_materials(game *play, ashlar_edit *edit, bool all) {
    const int32_t shift = roll(play, 0, MATERIALS);
    for (int32_t id = all ? 1 : MATERIALS - 1; id < MATERIALS; id++) {
        play->textures[id] = (uint32_t)random_bits(&play->random);
        ashlar_material material = {.struct_size = sizeof material,
                                    .textures = {play->textures[id]}};
        if (id < MATERIALS - 1) {
            (void)snprintf(material.name, sizeof material.name, "material %d",
                           (int)((id + shift) % MATERIALS));
        }
        ashlar_edit_set_material(edit, id, &material);
    }
}

static void edit_server(game *play) {
    ashlar_edit *edit = begin_edit(play->server);
    const int32_t kind = roll(play, 0, 39);
    if (kind < 5) replace_box(play, edit);
    for (int32_t n = kind == 5 ? 30 : roll(play, 0, 1); n > 0; n--) {
        int32_t at[3];
        pick_chunk(play, at);
        replace_chunk(play, edit, at);
    }
    for (int32_t n = kind == 6 ? 250 : roll(play, 0, 4); n > 0; n--) poke(play, edit);
    for (size_t i = 0; i < OBJECTS; i++) {
        if (kind == 7 || roll(play, 0, OBJECTS) == 0) change_object(play, edit, i);
    }
    if (kind == 8 || kind == 9) change_materials(play, edit, kind == 8);
    commit_edit(edit);
}

static void move_window(game *play, bool jump) {
    if (jump) pick_chunk(play, play->center);
    const int axis = 2 * roll(play, 0, 1);
    play->center[axis] += roll(play, play->center[axis] > ALL.min[axis] ? -1 : 0,
                               play->center[axis] < ALL.max[axis] ? 1 : 0);
    ashlar_box *window = &play->series.window;
    const int32_t radius = jump ? roll(play, 0, 20) : (window->max[0] - window->min[0]) / 2;
    *window = (ashlar_box){{play->center[0] - radius, -1, play->center[2] - radius},
                           {play->center[0] + radius, 0, play->center[2] + radius}};
}

/* The client. */

static void check_content(const game *play, const ashlar_snapshot *held, const int32_t at[3],
                          const place *chunk) {
    static ashlar_material_id cells[2][ASHLAR_CHUNK_CELLS];
    static uint8_t game_bytes[MAX_GAME_BYTES];
    spell_out(chunk, cells[0], game_bytes);
    const ashlar_box box = cells_of(at);
    assert_ok(ashlar_snapshot_read_cells(held, &box, cells[1], NULL));
    assert_true(memcmp(cells[0], cells[1], sizeof cells[0]) == 0);

    const ashlar_omit_flags omit = play->series.omit;
    const ashlar_box first = first_cell_of(at);
    uint8_t light;
    assert_ok(ashlar_snapshot_read_channel(held, &first, ASHLAR_CHANNEL_LIGHT, &light, NULL));
    assert_int_equal(light, omit & ASHLAR_OMIT_LIGHT ? chunk->own.value : chunk->light);
    const void *bytes;
    size_t size;
    assert_ok(ashlar_snapshot_get_game_bytes(held, at, &bytes, &size));
    assert_int_equal(size, omit & ASHLAR_OMIT_GAME_BYTES ? 0 : chunk->game_byte_count);
    assert_true(size == 0 || memcmp(bytes, game_bytes, size) == 0);
}

static bool is_plain(const place *chunk) {
    const ashlar_material_id none[POKES] = {0};
    return !chunk->noisy_cells && !chunk->light && !chunk->own.value && !chunk->game_byte_count &&
           memcmp(chunk->pokes, none, sizeof none) == 0;
}

/* Returns whether the client knows the chunk. */
static bool check_chunk(game *play, const ashlar_snapshot *held, const int32_t at[3]) {
    place *chunk = place_at(play, at);
    const bool is_due = chunk->known && contains(&play->series.window, at);
    ashlar_chunk_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_snapshot_get_chunk_info(held, at, &info));
    if (info.form == ASHLAR_CHUNK_UNKNOWN) {
        double squared = 0;
        for (int axis = 0; axis < 3; axis++)
            squared += (at[axis] - play->center[axis]) * (at[axis] - play->center[axis]);
        const double radius = play->series.info.ready_radius;
        assert_true(!is_due || squared >= radius * radius);
        return false;
    }
    assert_true(is_due);
    const bool is_right_tile =
        is_plain(chunk) && info.material == chunk->material && !info.channels;
    if (info.version != chunk->checked_version && !is_right_tile)
        check_content(play, held, at, chunk);
    chunk->checked_version = info.version;
    return true;
}

static bool reaches_known(const ashlar_snapshot *held, const ashlar_overlay *object) {
    ashlar_box chunks;
    for (int axis = 0; axis < 3; axis++) {
        chunks.min[axis] = (int32_t)(object->min[axis] + 1024) / 16 - 64;
        chunks.max[axis] = (int32_t)(object->max[axis] + 1024) / 16 - 64;
    }
    EACH_POINT (at, &chunks) {
        if (cell_in(held, cells_of(at).min) != ASHLAR_UNKNOWN) return true;
    }
    return false;
}

static bool are_same(const ashlar_overlay *a, const ashlar_overlay *b) {
    bool same = a->kind == b->kind && a->user == b->user;
    for (int axis = 0; axis < 3; axis++)
        same = same && a->min[axis] == b->min[axis] && a->max[axis] == b->max[axis];
    return same;
}

/* An overlay may be missing or out of date only where the client knows no chunk. */
static void check_objects(const game *play, const ashlar_snapshot *held) {
    ashlar_overlay own = {.struct_size = sizeof own};
    for (size_t i = 0; i < OBJECTS; i++) {
        if (!play->ids[i] || !reaches_known(held, &play->objects[i])) continue;
        assert_ok(ashlar_snapshot_get_overlay(held, play->ids[i], &own));
        assert_true(are_same(&own, &play->objects[i]));
    }
    static ashlar_overlay_id ids[4096];
    size_t count;
    assert_ok(ashlar_snapshot_list_overlays(held, NULL, ids, COUNT_OF(ids), &count));
    for (size_t i = 0; i < count; i++) {
        assert_ok(ashlar_snapshot_get_overlay(held, ids[i], &own));
        assert_true((play->ids[own.user] == ids[i] && are_same(&own, &play->objects[own.user])) ||
                    !reaches_known(held, &own));
    }
}

static void check_client(game *play) {
    ashlar_snapshot *held = take_snapshot(play->client);
    bool knows_any = false;
    EACH_POINT (at, &ALL) knows_any |= check_chunk(play, held, at);
    check_objects(play, held);
    for (uint32_t id = 1; knows_any && id < MATERIALS; id++)
        assert_int_equal(material_in(play->client, id).textures[0], play->textures[id]);
    ashlar_snapshot_release(held);
    if (!play->series.info.caught_up) return;
    assert_int_equal(hash_without(play->client, NULL, play->series.omit),
                     hash_without(play->server, &play->series.window, play->series.omit));
}

static void edit_client(game *play) {
    int32_t at[3];
    pick_chunk(play, at);
    const ashlar_box cell = first_cell_of(at);
    if (play->series.omit & ASHLAR_OMIT_LIGHT &&
        chunk_info(play->client, at).form != ASHLAR_CHUNK_UNKNOWN) {
        place *chunk = place_at(play, at);
        chunk->own.value = roll(play, 10, 15);
        ashlar_edit *edit = begin_edit(play->client);
        ashlar_edit_write_channel(edit, &cell, ASHLAR_CHANNEL_LIGHT, &chunk->own.value, NULL);
        commit_edit(edit);
    }
    if (roll(play, 0, 2)) return;
    ashlar_edit *edit =
        begin_edit_with(play->client, ASHLAR_EDIT_PREDICTED | ASHLAR_EDIT_SKIP_UNKNOWN);
    ashlar_edit_set_cell(edit, cell.min, 9);
    ashlar_edit_set_cell(edit, cells_of(play->center).max, 9);
    ashlar_overlay_id id;
    ashlar_edit_add_overlay(
        edit, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = cell), &id);
    commit_edit(edit);
}

/* A client's own light lasts until its chunk is unloaded. Whether a withdrawn chunk that the server
 * lacks for a while is unloaded depends on timing, so the model takes the client's word for that.
 */
static void forget_own_light(game *play) {
    ashlar_snapshot *held = take_snapshot(play->client);
    EACH_POINT (at, &ALL) {
        place *chunk = place_at(play, at);
        if (!chunk->own.value) continue;
        const ashlar_box first = first_cell_of(at);
        chunk->own.may_be_gone |= !chunk->known;
        if (!contains(&play->series.window, at)) {
            chunk->own = (own_light){0};
        } else if (chunk->own.may_be_gone && cell_in(held, first.min) != ASHLAR_UNKNOWN) {
            uint8_t light;
            assert_ok(
                ashlar_snapshot_read_channel(held, &first, ASHLAR_CHANNEL_LIGHT, &light, NULL));
            if (light == 0) chunk->own.value = 0;
            chunk->own.may_be_gone = false;
        }
    }
    ashlar_snapshot_release(held);
}

static void assert_out_of_turn(const game *play, packet early_or_late) {
    if (early_or_late.size <= ASHLAR_EMPTY_DELTA_SIZE) return;
    assert_int_equal(receive(play->client, early_or_late.bytes, early_or_late.size, 0).status,
                     ASHLAR_ERROR_WRONG_BASE);
}

/* Sends the next message. Now and then the one after it overtakes it, or it arrives twice. */
static void deliver(game *play) {
    const packet made = feed_next(&play->series, play->server);
    if (roll(play, 0, 7) == 0 && made.size > ASHLAR_EMPTY_DELTA_SIZE) {
        ashlar_snapshot *now = take_snapshot(play->server);
        const packet later = packet_create(
            NULL, now,
            SIZED(ashlar_delta_options, .chunks = &play->series.window, .omit = play->series.omit,
                  .previous = play->series.last, .max_bytes = ASHLAR_MIN_DELTA_CAP));
        assert_out_of_turn(play, later);
        free(later.bytes);
        ashlar_snapshot_release(now);
    }
    const receipt got = receive(play->client, made.bytes, made.size, 0);
    if (got.status != ASHLAR_OK) fail_msg("%s", got.error.message);
    assert_out_of_turn(play, made);
    free(made.bytes);
    forget_own_light(play);
    check_client(play);
}

void play_join(uint64_t seed, int steps) {
    static const uint32_t CAPS[] = {ASHLAR_MIN_DELTA_CAP, 1500, 8192};
    static const ashlar_omit_flags OMITS[] = {0, ASHLAR_OMIT_LIGHT, 0,
                                              ASHLAR_OMIT_LIGHT | ASHLAR_OMIT_GAME_BYTES};
    game *play = calloc(1, sizeof *play);
    play->random.state = seed;
    play->server = new_client();
    play->client = new_client();
    play->series = (feed){.window = ALL,
                          .center = play->center,
                          .cap = CAPS[seed % COUNT_OF(CAPS)],
                          .omit = OMITS[seed % COUNT_OF(OMITS)]};
    ashlar_edit *edit = begin_edit(play->server);
    ashlar_edit_add_background(edit, &ALL, 1);
    EACH_POINT (at, &ALL) {
        *place_at(play, at) = (place){.known = true, .material = 1};
        if (roll(play, 0, 15) == 0) replace_chunk(play, edit, at);
    }
    change_materials(play, edit, seed % 2);
    commit_edit(edit);

    for (int step = 0; step < steps; step++) {
        /* Calm spells let the client get far enough for the next big edit to matter. */
        if (step / 20 % 2 || roll(play, 0, 7) == 0) edit_server(play);
        if (roll(play, 0, 3) == 0) move_window(play, roll(play, 0, 15) == 0);
        deliver(play);
        edit_client(play);
    }
    play->series.cap = 8192;
    deliver(play);
    for (int left = 500; !play->series.info.caught_up; left--) {
        assert_true(left > 0);
        deliver(play);
    }
    ashlar_delta_destroy(play->series.last);
    ashlar_world_destroy(play->client);
    ashlar_world_destroy(play->server);
    free(play);
}
