/* What the simulated host does. */
#include "world/simulation.h"

static int32_t roll(simulation *game, int32_t sides) {
    return random_int(&game->random, 0, sides - 1);
}

/* False if memory was refused, which is the only failure that is allowed. */
static bool went_well(const simulation *game, ashlar_status status) {
    if (status != ASHLAR_ERROR_MEMORY || game->plan.first_refusal == 0) assert_ok(status);
    return status == ASHLAR_OK;
}

static int32_t clamp_to_map(int32_t value, int axis) {
    return value < map_cells.min[axis]   ? map_cells.min[axis]
           : value > map_cells.max[axis] ? map_cells.max[axis]
                                         : value;
}

/* Edits crowd around one spot, mostly a corner of chunks, so that they meet each other's jobs. */
static ashlar_box box_near_focus(simulation *game) {
    const bool jumps = roll(game, 12) == 0;
    const int32_t size = roll(game, 8) ? 3 : 18;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        if (jumps) {
            game->focus[axis] = random_int(&game->random, map_cells.min[axis], map_cells.max[axis]);
            if (roll(game, 3)) game->focus[axis] &= ~15;
        }
        cells.min[axis] = clamp_to_map(game->focus[axis] + roll(game, 7) - 4, axis);
        cells.max[axis] = clamp_to_map(cells.min[axis] + roll(game, size), axis);
    }
    const int32_t *chunk = game->model.chunks[chunk_index_of_cell(cells.min)].at;
    return roll(game, 8) ? cells : chunk_cells(chunk);
}

static ashlar_edit *open_edit(ashlar_world *world) {
    ashlar_edit *edit;
    (void)ashlar_edit_begin(world, SIZED(ashlar_edit_options, .flags = ASHLAR_EDIT_SKIP_UNKNOWN),
                            &edit);
    return edit;
}

/* An edit that could not begin is NULL. One that fails leaves the root as it was. */
static bool close_edit(simulation *game, ashlar_edit *edit) {
    const uint64_t version = version_now(game->world);
    if (went_well(game, edit ? ashlar_edit_commit(edit, NULL, NULL) : ASHLAR_ERROR_MEMORY))
        return true;
    assert_int_equal(version_now(game->world), version);
    return false;
}

static void record_edit(simulation *game, const ashlar_box *cells) {
    ashlar_snapshot *root = take_snapshot(game->world);
    chunk_set known;
    const uint64_t version = version_now(game->world);
    assert_true(game->edit_count < MAX_EDITS);
    past_edit *edit = &game->edits[game->edit_count++];
    edit->version = version;
    edit->changed = truth_update(&game->model, cells, version);
    edit->complete = game->complete & complete_chunks(root, &known);
    for (int axis = 0; axis < 3; axis++) edit->seams[axis] = game->model.changed_seams[axis];
    ashlar_snapshot_release(root);
}

static void edit_cells(simulation *game) {
    const ashlar_box cells = box_near_focus(game);
    const ashlar_material_id material = (ashlar_material_id)(roll(game, 5) % 3);
    const int tagged = roll(game, 4) ? -1 : chunk_index_of_cell(cells.max);
    const uint8_t tag = (uint8_t)roll(game, 3);
    ashlar_edit *edit = open_edit(game->world);
    ashlar_edit_fill_box(edit, &cells, material);
    if (tagged >= 0)
        ashlar_edit_set_game_bytes(edit, game->model.chunks[tagged].at, &tag, tag != 0);
    if (!close_edit(game, edit)) return;
    if (tagged >= 0 && game->known >> tagged & 1) game->model.chunks[tagged].game_byte = tag;
    EACH_POINT (cell, &cells) {
        const int index = chunk_index_of_cell(cell);
        if (game->known >> index & 1)
            game->model.chunks[index].stored[place_in_chunk(cell)] = material;
    }
    record_edit(game, &cells);
}

static ashlar_overlay random_overlay(simulation *game) {
    const ashlar_box cells = box_near_focus(game);
    if (roll(game, 3))
        return *SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .cells = cells,
                      .material = (ashlar_material_id)roll(game, 3));
    return *OBJECT(1, cells.min[0], cells.min[1], cells.min[2], cells.max[0] + 1, cells.max[1] + 1,
                   cells.max[2] + 1);
}

static void edit_overlay(simulation *game) {
    const int32_t slot = roll(game, TRUTH_OVERLAYS);
    const int32_t choice = roll(game, 4);
    ashlar_overlay_id id = game->model.ids[slot];
    ashlar_overlay overlay = game->model.overlays[slot];
    overlay.flags ^= ASHLAR_OVERLAY_OFF;
    if (!id || choice == 0) overlay = random_overlay(game);
    ashlar_box cells = overlay_cells(&overlay);
    const ashlar_box left = id ? overlay_cells(&game->model.overlays[slot]) : cells;
    ashlar_edit *edit = open_edit(game->world);
    if (!id) {
        ashlar_edit_add_overlay(edit, &overlay, &id);
    } else if (choice == 1) {
        ashlar_edit_remove_overlay(edit, id);
        id = 0;
    } else {
        ashlar_edit_set_overlay(edit, id, &overlay);
    }
    if (!close_edit(game, edit)) return;
    game->model.ids[slot] = id;
    game->model.overlays[slot] = overlay;
    for (int axis = 0; axis < 3; axis++) {
        if (left.min[axis] < cells.min[axis]) cells.min[axis] = left.min[axis];
        if (left.max[axis] > cells.max[axis]) cells.max[axis] = left.max[axis];
    }
    record_edit(game, &cells);
}

/* A chunk arrives from the network, newer than the disk's; or a saved one is thrown out. */
static void load_or_unload(simulation *game) {
    const ashlar_box near = box_near_focus(game);
    const ashlar_request *out = &game->requests[roll(game, MAX_OUT)].request;
    const int index = out->kind ? chunk_index(out->chunk) : chunk_index_of_cell(near.min);
    true_chunk *chunk = &game->model.chunks[index];
    const ashlar_box cells = chunk_cells(chunk->at);
    if (game->known >> index & 1) {
        if (!game->streams || explain(game->world, cells.min).unsaved) return;
        ashlar_edit *edit = open_edit(game->world);
        ashlar_edit_unload(edit, ONLY(chunk->at[0], chunk->at[1], chunk->at[2]));
        close_edit(game, edit);
        return;
    }
    ashlar_material_id *changed = &chunk->stored[place_in_chunk(near.max)];
    *changed ^= 2;
    ashlar_edit *edit = open_edit(game->world);
    truth_load(chunk, edit);
    if (close_edit(game, edit)) {
        record_edit(game, &cells);
    } else {
        *changed ^= 2;
    }
}

static void end_job(simulation *game, ashlar_job **job, bool runs) {
    if (!*job) return;
    ashlar_ending ending;
    if (runs) went_well(game, ashlar_job_run(*job));
    went_well(game, ashlar_job_finish(*job, &ending));
    assert_true(ending != ASHLAR_ENDING_NONE && ending != ASHLAR_ENDING_INCOMPATIBLE);
    *job = NULL;
}

static void tend_job(simulation *game) {
    ashlar_job **job = &game->jobs[roll(game, MAX_OUT)];
    const int32_t choice = roll(game, 16);
    if (!*job) {
        went_well(game, ashlar_world_take_job(game->world, job));
    } else if (choice == 0) {
        ashlar_job_cancel(*job);
    } else if (choice < 4) {
        went_well(game, ashlar_job_run(*job));
    } else {
        end_job(game, job, choice > 4);
    }
}

static void end_bundles(simulation *game, ashlar_bundle **bundles, bool publishes) {
    size_t count = 0;
    while (bundles[count]) count++;
    if (publishes) went_well(game, ashlar_world_publish_bundles(game->world, bundles, count, NULL));
    for (size_t i = 0; i < count; i++) {
        if (!publishes) ashlar_bundle_destroy(bundles[i]);
        bundles[i] = NULL;
    }
}

/* Builds a dirty group, which others may be building too, or ends one that was built earlier. */
static void tend_bundles(simulation *game) {
    ashlar_bundle **bundles = game->bundles[roll(game, 6)];
    if (bundles[0]) {
        end_bundles(game, bundles, roll(game, 8) > 0);
        return;
    }
    ashlar_dirty_chunk dirty[MAX_BUNDLES];
    size_t count;
    assert_ok(ashlar_world_list_dirty(game->world, dirty, MAX_BUNDLES, &count));
    const uint64_t group = count ? dirty[roll(game, (int32_t)count)].group : 0;
    game->in_call = false;
    for (size_t i = 0; i < count; i++) {
        if (dirty[i].group == group)
            *bundles++ = build_bundle(game->world, dirty[i].chunk, dirty[i].artifacts);
    }
}

static void end_request(simulation *game, held_request *held, int32_t choice) {
    const ashlar_request *request = &held->request;
    if (!request->kind) return;
    /* A save that is reported as failed may have been written all the same. */
    if (request->content && choice != 0 && choice != 2)
        disk_write(&game->store, request->chunk, request->content);
    ashlar_ending ending = ASHLAR_ENDING_NONE;
    assert_ok(choice < 2 ? ashlar_world_fail_request(game->world, request->id)
              : choice == 2
                  ? ashlar_world_cancel_request(game->world, request->id)
                  : ashlar_world_complete_request(game->world, request->id, held->read, &ending));
    game->report.saves += request->content && ending;
    game->report.dropped_loads +=
        ending == ASHLAR_ENDING_STALE || ending == ASHLAR_ENDING_CANCELLED;
    game->last_answered = request->id;
    ashlar_chunk_release(request->content);
    ashlar_chunk_release(held->read);
    *held = (held_request){0};
}

static void tend_request(simulation *game) {
    const int32_t slot = roll(game, MAX_OUT);
    held_request *held = &game->requests[slot];
    if (!held->request.kind) {
        went_well(game, ashlar_world_take_request(game->world, &held->request));
        if (held->request.kind == ASHLAR_REQUEST_LOAD)
            held->read = disk_read(&game->store, held->request.chunk);
    } else if (slot > 2 || roll(game, 8) == 0) {
        end_request(game, held, roll(game, 20));
    } else if (game->last_answered) {
        ashlar_ending ending;
        assert_ok(ashlar_world_complete_request(game->world, game->last_answered, game->store.rock,
                                                &ending));
        assert_int_equal(ending, ASHLAR_ENDING_STALE);
    }
}

static void move_viewer(simulation *game) {
    const int32_t i = roll(game, 2);
    ashlar_viewer viewer = *SIZED(ashlar_viewer, .mesh_radius = roll(game, 4) * 12,
                                  .collider_radius = roll(game, 3) * 10,
                                  .data_radius = roll(game, 2) * 40, .margin = roll(game, 2) * 20);
    for (int axis = 0; axis < 3; axis++)
        viewer.position[axis] = game->focus[axis] + roll(game, 33) - 16;
    if (roll(game, 3) == 0) viewer.position[0] = roll(game, 300) - 150;
    const ashlar_status status =
        game->viewer_ids[i] ? ashlar_world_set_viewer(game->world, game->viewer_ids[i], &viewer)
                            : ashlar_world_add_viewer(game->world, &viewer, &game->viewer_ids[i]);
    if (went_well(game, status)) game->viewers[i] = viewer;
}

static void change_ticket(simulation *game) {
    if (game->ticket) {
        assert_ok(ashlar_world_remove_ticket(game->world, game->ticket));
        game->ticket = 0;
        return;
    }
    const int32_t x = roll(game, MAP_LENGTH) + map_chunks.min[0];
    went_well(game, ashlar_world_add_ticket(game->world, BOX(x, -1, 0, x + 1, 1, 1),
                                            (ashlar_artifacts)roll(game, 4), &game->ticket));
}

static void tend_stream(simulation *game) {
    const int32_t choice = roll(game, 100);
    if (choice < 2) change_ticket(game);
    if (choice == 2) assert_ok(ashlar_world_request_saves(game->world));
    if (choice < 40 && went_well(game, ashlar_world_stream(game->world)))
        game->report.unfinished_streams += metrics_of(game->world).stream_backlog > 0;
    for (int i = 0; choice >= 40 && i < 24; i++) tend_request(game);
}

static void derive(simulation *game) {
    if (game->by_hand) {
        tend_bundles(game);
    } else if (roll(game, 30) == 0) {
        went_well(game,
                  ashlar_world_update(
                      game->world,
                      SIZED(ashlar_update_options, .max_jobs = (uint32_t)roll(game, 20)), NULL));
    } else {
        tend_job(game);
    }
}

void host_step(simulation *game) {
    const int32_t choice = roll(game, 100);
    const int32_t repeats = choice >= 60 ? 1 + roll(game, 24) : 1;
    for (int32_t i = 0; i < repeats; i++) {
        game->in_call = true;
        if (choice < 12) {
            edit_cells(game);
        } else if (choice < 18) {
            edit_overlay(game);
        } else if (choice < 23) {
            load_or_unload(game);
        } else if (choice < 28) {
            move_viewer(game);
        } else if (choice >= 60) {
            derive(game);
        } else if (game->streams) {
            tend_stream(game);
        }
        game->in_call = false;
        watch_roots(game);
    }
}

void host_drain(simulation *game) {
    for (size_t i = 0; i < MAX_OUT; i++) {
        end_job(game, &game->jobs[i], true);
        watch_roots(game);
        end_bundles(game, game->bundles[i], true);
        watch_roots(game);
        end_request(game, &game->requests[i], 3);
    }
}
