/* What the host and the client of the game with light do. */
#include "world/simulation_light.h"

#include "world/disk.h"
#include "world/state/world.h"

#include <stdlib.h>

enum { LIT = MESH | ASHLAR_ARTIFACT_LIGHT };

static int32_t roll(lit_game *game, int32_t sides) {
    return random_int(&game->random, 0, sides - 1);
}

static void *allocate(void *user, size_t size, size_t alignment) {
    lit_game *game = user;
    if (game->in_call && game->refusal_period && ++game->allocations % game->refusal_period == 0)
        return NULL;
    return game->counter.allocator.allocate(&game->counter, size, alignment);
}

static void deallocate(void *user, void *memory, size_t size) {
    lit_game *game = user;
    game->counter.allocator.deallocate(&game->counter, memory, size);
}

/* Makes a call in which memory may be refused. False if it was. */
#define ATTEMPT(game, call) ((game)->in_call = true, went_well(game, call))

static bool went_well(lit_game *game, ashlar_status status) {
    game->in_call = false;
    if (status != ASHLAR_ERROR_MEMORY || game->refusal_period == 0) assert_ok(status);
    game->report->refusals += status != ASHLAR_OK;
    return status == ASHLAR_OK;
}

/* Edits. */

/* Mostly roofs and shafts, since those decide where the sun falls. */
static ashlar_box random_cells(lit_game *game) {
    const int32_t sort = roll(game, 4);
    const int32_t sizes[3] = {sort == 0 ? 48 : 4, sort == 1 ? 64 : 3, RAVINE_WIDTH};
    const int32_t ends[3] = {RAVINE_LENGTH, RAVINE_DEPTH, RAVINE_WIDTH};
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_whole = axis == 2 && roll(game, 3) > 0;
        box.min[axis] = is_whole ? 0 : roll(game, ends[axis]);
        if (axis < 2 && roll(game, 3) == 0)
            box.min[axis] = box.min[axis] / 16 * 16 + 15 * roll(game, 2);
        box.max[axis] = box.min[axis] + (is_whole ? sizes[axis] : roll(game, sizes[axis]));
        if (box.max[axis] >= ends[axis]) box.max[axis] = ends[axis] - 1;
    }
    box.min[2] += RAVINE_FIRST_Z;
    box.max[2] += RAVINE_FIRST_Z;
    return box;
}

static uint8_t random_material(lit_game *game, const ashlar_box *box) {
    const int32_t choice = roll(game, 10);
    if (choice < 6) return choice < 4 ? ASHLAR_AIR : ROCK;
    const bool is_small = box->max[0] - box->min[0] + box->max[1] - box->min[1] < 8;
    return (uint8_t)random_int(&game->random, GLASS, is_small ? TEAL_LAMP : SLAB);
}

static bool is_loaded(const lit_game *game, const ashlar_box *cells) {
    const ashlar_box chunks = ashlari_chunks_of(cells);
    EACH_POINT (chunk, &chunks) {
        if (cell_in(game->watched, ravine_part(chunk).min) == ASHLAR_UNKNOWN) return false;
    }
    return true;
}

/* An edit that could not begin is NULL. */
static bool commit(lit_game *game, ashlar_edit *edit) {
    return went_well(game, edit ? ashlar_edit_commit(edit, NULL, NULL) : ASHLAR_ERROR_MEMORY);
}

static ashlar_edit *begin(lit_game *game, uint32_t flags) {
    ashlar_edit *edit;
    game->in_call = true;
    (void)ashlar_edit_begin(game->world, SIZED(ashlar_edit_options, .flags = flags), &edit);
    return edit;
}

static void edit_cells(lit_game *game) {
    ashlar_box box = random_cells(game);
    for (int tries = 0; !is_loaded(game, &box); box = random_cells(game)) {
        if (++tries == 4) return;
    }
    const uint8_t material = random_material(game, &box);
    /* Within one chunk, a tick is one part, however far its shadow falls. */
    const ashlar_box chunks = ashlari_chunks_of(&box);
    const bool ticks = ashlari_box_is_single(&chunks) && roll(game, 2);
    ashlar_edit *edit = begin(game, ticks ? ASHLAR_EDIT_TICK : 0);
    ashlar_edit_fill_box(edit, &box, material);
    if (!commit(game, edit)) return;
    ravine_fill(&game->cells, &box, material);
    fill_box(game->twin, &box, material);
    lit_record_state(game, box.max[1]);
}

/* A door may be in a chunk that is not loaded. */
static void work_door(lit_game *game) {
    const int32_t index = roll(game, DOORS);
    ashlar_overlay door = game->doors[index];
    door.flags ^= ASHLAR_OVERLAY_OFF;
    if (!door.flags && roll(game, 2)) door.cells = random_cells(game);
    ashlar_edit *edit = begin(game, 0);
    ashlar_edit_set_overlay(edit, (ashlar_overlay_id)index + 1, &door);
    if (!commit(game, edit)) return;
    game->doors[index] = door;
    set_overlay(game->twin, (ashlar_overlay_id)index + 1, &door);
    lit_record_state(game, door.cells.max[1]);
}

static void tint_glass(lit_game *game) {
    const ashlar_material glass = {.struct_size = sizeof glass,
                                   .pass = ASHLAR_PASS_TRANSLUCENT,
                                   .opacity = game->cells.glass_opacity ? 0 : 3};
    ashlar_edit *edit = begin(game, 0);
    ashlar_edit_set_material(edit, GLASS, &glass);
    if (!commit(game, edit)) return;
    game->cells.glass_opacity = glass.opacity;
    set_material(game->twin, GLASS, &glass);
    lit_record_state(game, 0);
}

static void load_in_edit(const lit_game *game, ashlar_world *world, const ashlar_box *chunks) {
    ashlar_edit *edit = begin_edit(world);
    EACH_POINT (chunk, chunks) {
        ashlar_chunk *content = ravine_make_chunk(&game->cells, world, chunk);
        assert_ok(content ? ashlar_edit_load_chunk(edit, chunk, content)
                          : ashlar_edit_load_box(edit, ONLY(chunk[0], chunk[1], chunk[2]), 0));
        ashlar_chunk_release(content);
    }
    commit_edit(edit);
}

static ashlar_box stacks_to_the_sky(const lit_game *game) {
    ashlar_box stacks = ravine_chunks;
    stacks.max[1] = game->sky_height / 16 - 1;
    return stacks;
}

/* The host pages a chunk in or out by hand. */
static void page(lit_game *game) {
    const int32_t x = roll(game, RAVINE_STACKS);
    const int32_t y = roll(game, RAVINE_LAYERS);
    const int32_t z = roll(game, 2);
    const ashlar_box cells = ravine_part(AT(x, y, z));
    if (!game->streams && roll(game, 3) > 0) {
        EACH_POINT (chunk, &ravine_chunks) {
            const ashlar_box part = ravine_part(chunk);
            if (!is_loaded(game, &part))
                load_in_edit(game, game->world, ONLY(chunk[0], chunk[1], chunk[2]));
        }
    } else if (is_loaded(game, &cells) && !explain(game->world, cells.min).unsaved) {
        ashlar_edit *edit = begin(game, 0);
        ashlar_edit_unload(edit, ONLY(x, y, z));
        commit(game, edit);
    }
}

/* Jobs and requests. */

static void end_job(lit_game *game, ashlar_job **job, bool runs) {
    if (*job && runs) ATTEMPT(game, ashlar_job_run(*job));
    if (*job) ATTEMPT(game, ashlar_job_finish(*job, NULL));
    *job = NULL;
}

static void tend_job(lit_game *game) {
    const int32_t slot = roll(game, MAX_HELD);
    ashlar_job **job = &game->jobs[slot];
    if (!*job) {
        ATTEMPT(game, ashlar_world_take_job(game->world, job));
    } else if (slot > 0 || roll(game, 4) == 0) {
        end_job(game, job, roll(game, 32) > 0);
    }
}

/* The truth is the disk: a chunk is loaded only while it has no other edits than those saved. */
static void end_request(lit_game *game, ashlar_request *request, bool fails) {
    ashlar_world *world = game->world;
    if (!request->kind) return;
    ashlar_chunk *content = request->kind == ASHLAR_REQUEST_LOAD
                                ? ravine_make_chunk(&game->cells, world, request->chunk)
                                : NULL;
    if (fails) {
        assert_ok(ashlar_world_fail_request(world, request->id));
    } else if (request->kind == ASHLAR_REQUEST_SAVE || content || roll(game, 2) ||
               !ATTEMPT(game, ashlar_world_complete_with_air(
                                  world, request->id, roll(game, 2) ? UINT32_MAX : 3, NULL))) {
        assert_ok(ashlar_world_complete_request(world, request->id, content, NULL));
    }
    ashlar_chunk_release(content);
    ashlar_chunk_release(request->content);
    *request = (ashlar_request){0};
}

static void tend_request(lit_game *game) {
    ashlar_request *request = &game->requests[roll(game, MAX_HELD)];
    if (request->kind) {
        end_request(game, request, roll(game, 24) == 0);
    } else {
        ATTEMPT(game, ashlar_world_take_request(game->world, request));
    }
}

static void stream(lit_game *game) {
    lit_watch(game, false);
    ATTEMPT(game, ashlar_world_stream(game->world));
    lit_watch(game, true);
}

static void move_interests(lit_game *game) {
    const ashlar_viewer viewer = {.struct_size = sizeof viewer,
                                  .position = {roll(game, 8) ? roll(game, RAVINE_LENGTH) : 500,
                                               random_int(&game->random, -40, RAVINE_DEPTH), 16},
                                  .mesh_radius = roll(game, 4) ? 8 : 0,
                                  .data_radius = roll(game, 4) ? 0 : 40,
                                  .detail_distance = 12};
    ATTEMPT(game, game->viewer ? ashlar_world_set_viewer(game->world, game->viewer, &viewer)
                               : ashlar_world_add_viewer(game->world, &viewer, &game->viewer));
    if (!game->streams || roll(game, 2)) return;
    if (game->ticket) assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
    const int32_t x = roll(game, RAVINE_STACKS);
    const int32_t y = roll(game, RAVINE_LAYERS);
    ATTEMPT(game, ashlar_world_add_ticket(game->world, BOX(x, y, 0, x, y, 1),
                                          roll(game, 2) ? LIT : 0, &game->ticket));
}

/* The client. */

static ashlar_box random_window(lit_game *game) {
    const int32_t x = roll(game, 3) - 1;
    const int32_t y = roll(game, RAVINE_LAYERS) - 2;
    return *BOX(x, y, -1, x + 2 + roll(game, 3), y + 2 + roll(game, 6), 2);
}

/* Returns whether the client has caught up. */
static bool send_delta(lit_game *game, const ashlar_box *window) {
    ashlar_snapshot *now = take_snapshot(game->world);
    const bool has_window = game->cap != 1;
    const bool is_capped = game->cap > 1;
    const ashlar_delta_options options = {
        .struct_size = sizeof options,
        .chunks = has_window ? window : NULL,
        .chunks_before = has_window && !is_capped && game->sent ? &game->window : NULL,
        .previous = is_capped ? game->last_delta : NULL,
        .max_bytes = is_capped ? game->cap : 0};
    ashlar_delta *delta;
    if (!ATTEMPT(game,
                 ashlar_delta_create(is_capped ? NULL : game->sent, now, &options, &delta, NULL))) {
        ashlar_snapshot_release(now);
        return false;
    }
    const void *bytes;
    size_t size;
    assert_ok(ashlar_delta_get_bytes(delta, &bytes, &size));
    assert_true(!is_capped || size <= game->cap);
    ashlar_edit *edit = begin_edit(game->client);
    ashlar_edit_apply_delta(edit, bytes, size, NULL, NULL);
    commit_edit(edit);
    ashlar_delta_destroy(game->last_delta);
    ashlar_snapshot_release(game->sent);
    game->last_delta = delta;
    game->sent = now;
    game->window = *window;
    ashlar_delta_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_delta_get_info(delta, &info));
    lit_watch_client(game, info.caught_up);
    return info.caught_up;
}

static void tend_client(lit_game *game) {
    const ashlar_box window = roll(game, 6) ? game->window : random_window(game);
    for (int32_t i = roll(game, 6); i >= 0 && !send_delta(game, &window); i--) continue;
    if (roll(game, 4) == 0) update_world(game->client);
}

static void step(lit_game *game) {
    const int32_t choice = roll(game, 100);
    if (choice < 16 && game->state_count < MAX_STATES) {
        (choice < 12 ? edit_cells : choice < 15 ? work_door : tint_glass)(game);
    } else if (choice < 20) {
        page(game);
    } else if (choice < 23) {
        move_interests(game);
    } else if (choice < 30) {
        tend_client(game);
    } else if (choice < 65 && game->streams) {
        for (int i = 0; i < 48; i++) tend_request(game);
        stream(game);
    } else if (choice < 70) {
        ATTEMPT(game, ashlar_world_update(game->world, NULL, NULL));
    } else {
        for (int32_t i = roll(game, 100); i > 0; i--) {
            tend_job(game);
            lit_watch(game, false);
        }
    }
    lit_watch(game, false);
}

/* The beginning and the end. */

static ashlar_world *create_world(const lit_game *game, ashlar_world_options options) {
    options.struct_size = sizeof options;
    options.mesh = &game->mesh;
    options.light = SIZED(ashlar_light_options, .sky_height = game->sky_height);
    return new_world(&options);
}

static void furnish(lit_game *game, ashlar_world *world, bool loads) {
    ravine_surround(world, game->sky_height);
    for (int i = 0; i < DOORS; i++) assert_int_equal(add_overlay(world, &game->doors[i]), i + 1);
    const ashlar_box stacks = stacks_to_the_sky(game);
    if (loads) load_in_edit(game, world, &stacks);
}

static ashlar_mesh_options choose_meshes(lit_game *game, uint64_t seed) {
    ashlar_mesh_options mesh = {.struct_size = sizeof mesh,
                                .span = seed % 11 % 4 == 3 ? 32 : 16,
                                .flags = (uint32_t)roll(game, 2) * ASHLAR_MESH_OCCLUSION};
    if (seed % 13 % 3 == 1) mesh.mesher = ASHLAR_MESHER_MARCHING_CUBES + (uint32_t)roll(game, 2);
    const uint64_t detail = seed % 17 % 4;
    if (detail < 2) return mesh;
    *(detail == 2 ? &mesh.coarsest_level : &mesh.level) = 1 + (uint32_t)roll(game, 3);
    mesh.skirt_depth = roll(game, 3) ? 0 : 4;
    return mesh;
}

static void set_up(lit_game *game, uint64_t seed) {
    game->random.state = seed;
    game->streams = seed % 4 != 3;
    game->is_timed = seed % 3 == 2;
    game->sky_height = RAVINE_DEPTH + 16 * (int32_t)(seed % 5 * 3);
    /* A window with no cap, the whole world, or a series. */
    game->cap = (const uint32_t[]){ASHLAR_MIN_DELTA_CAP, 0, 4096, 1}[seed / 2 % 4];
    for (int i = 0; i < 12; i++) {
        const ashlar_box box = random_cells(game);
        ravine_fill(&game->cells, &box, i < 8 ? ROCK : random_material(game, &box));
    }
    for (int i = 0; i < DOORS; i++) {
        game->doors[i] = *DOOR(ROCK, 0, 0, 0, 0, 0, 0);
        game->doors[i].cells = random_cells(game);
    }
    game->window = random_window(game);
    game->mesh = choose_meshes(game, seed);
    test_allocator_init(&game->counter);
    const ashlar_stream_options budgets = {
        .struct_size = sizeof budgets,
        .max_jobs_out = (uint32_t)roll(game, 2) * 8,
        .memory_budget =
            seed % 9 % 4 == 2 ? (uint64_t)random_int(&game->random, 150, 400) << 10 : 0,
        .retry_delay = 1,
        .max_seconds = game->is_timed ? 8 : 0};
    game->world = create_world(
        game, (ashlar_world_options){.allocator = &(ashlar_allocator){allocate, deallocate, game},
                                     .clock = &(ashlar_clock){count_ticks, &game->ticks},
                                     .bundle_policy = (uint32_t)roll(game, 2),
                                     .stream = game->streams ? &budgets : NULL});
    if (game->streams && game->is_timed) game->world->stream->slice_steps = 64;
    game->twin = create_world(game, (ashlar_world_options){0});
    game->client = create_world(game, (ashlar_world_options){.artifacts = ASHLAR_ARTIFACT_LIGHT});
    furnish(game, game->world, !game->streams);
    furnish(game, game->twin, true);
    lit_record_state(game, 0);
    lit_watch(game, false);
    move_interests(game);
}

static void run_until_idle(lit_game *game) {
    for (int frame = 0, idle = 0; idle < 4; frame++) {
        assert_true(frame < 4000);
        if (game->streams) stream(game);
        for (ashlar_request request; game->streams && (request = take_request(game->world)).kind;)
            end_request(game, &request, false);
        const ashlar_world_metrics now = metrics_of(game->world);
        const bool is_busy = update_world(game->world).jobs_run || now.stream_backlog ||
                             now.unknown_share > 0 || (now.unsaved_chunks && !now.wanted_chunks);
        lit_watch(game, false);
        idle = is_busy ? 0 : idle + 1;
    }
}

static void wind_down(lit_game *game) {
    game->refusal_period = 0;
    /* The smallest budgets cannot hold the ticket below. */
    if (game->streams) game->world->stream->options.memory_budget = UINT32_MAX;
    for (size_t i = 0; i < MAX_HELD; i++) {
        end_job(game, &game->jobs[i], true);
        end_request(game, &game->requests[i], false);
        lit_watch(game, false);
    }
    if (game->viewer) assert_ok(ashlar_world_remove_viewer(game->world, game->viewer));
    if (game->ticket) assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
    /* The lower part, so that the sun reaches it through chunks that nothing else wants. */
    const ashlar_box *lower = BOX(0, 0, 0, RAVINE_STACKS - 1, 2, 1);
    if (game->streams) game->ticket = add_ticket(game->world, lower, LIT);
    if (!game->streams) load_in_edit(game, game->world, &ravine_chunks);
    run_until_idle(game);
    assert_int_equal(count_waiting(game->world, lower, LIT), 0);
    lit_assert_flooded(game, game->world, game->streams ? lower : &ravine_chunks);
    lit_assert_flooded(game, game->twin, &ravine_chunks);
    while (!send_delta(game, BOX(-1, -1, -1, RAVINE_STACKS, 3, 2))) continue;
    update_world(game->client);
    lit_assert_flooded(game, game->client, lower);
    if (!game->streams) return;
    assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
    run_until_idle(game);
    const ashlari_sky *sky = &game->world->root->sky;
    assert_true(!sky->covers.top && !sky->profiles.top && game->world->stream->towers.count == 0);
}

void simulate_light(uint64_t seed, int steps, int64_t refusal_period, light_report *report) {
    lit_game *game = calloc(1, sizeof *game);
    assert_non_null(game);
    game->report = report;
    set_up(game, seed);
    game->refusal_period = refusal_period;
    for (int i = 0; i < steps; i++) step(game);
    wind_down(game);
    for (size_t i = 0; i < game->state_count; i++) free(game->states[i]);
    ashlar_delta_destroy(game->last_delta);
    ashlar_snapshot_release(game->sent);
    ashlar_snapshot_release(game->watched);
    ashlar_world_destroy(game->client);
    ashlar_world_destroy(game->twin);
    ashlar_world_destroy(game->world);
    assert_int_equal(game->counter.live_bytes, 0);
    free(game);
}
