/* The life of doors and objects, and what they cost. */
#include "grid/snapshot/validate.h"
#include "world/host.h"

#include <math.h>

#define OPTIONS SIZED(ashlar_world_options, .artifacts = MESH_AND_COLLIDER)

/* Along x, from the middle of `cell`. */
static ashlar_ray_hit cast_from(const ashlar_world *world, const int32_t cell[3],
                                ashlar_overlay_id ignored) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_ray ray = {{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}, {1, 0, 0}, 100};
    ashlar_ray_hit hit;
    assert_ok(ashlar_snapshot_cast_ray(
        snapshot, &ray, SIZED(ashlar_ray_options, .ignored = &ignored, .ignored_count = 1), &hit));
    ashlar_snapshot_release(snapshot);
    return hit;
}

static ashlar_chunk *acquire(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_chunk *content;
    assert_ok(ashlar_snapshot_take_chunk(snapshot, chunk, &content));
    return content;
}

TEST(toggling_a_door_encodes_no_chunk_and_rebuilds_only_what_it_reaches) {
    ashlar_world *world = new_air_world(OPTIONS);
    fill_box(world, BOX(-20, 0, -20, 40, 3, 40), 1);
    const ashlar_overlay_id inner = add_overlay(world, DOOR(2, 8, 4, 8, 8, 5, 8));
    const ashlar_overlay_id border = add_overlay(world, DOOR(ASHLAR_AIR, 15, 3, 8, 15, 3, 8));
    const ashlar_overlay_id hidden = add_overlay(world, DOOR(1, 4, 1, 4, 5, 2, 5));
    update_world(world);
    const struct {
        ashlar_overlay_id id;
        size_t meshes;
        size_t colliders;
    } cases[] = {{inner, 1, 1}, {border, 2, 2}, {hidden, 0, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        ashlar_snapshot *before = take_snapshot(world);
        switch_overlay(world, cases[i / 2].id, i % 2);
        assert_int_equal(update_world(world).jobs_run, cases[i / 2].colliders);
        ashlar_snapshot *after = take_snapshot(world);
        assert_int_equal(count_changes(before, after, ASHLAR_SUBJECT_CHUNKS, 0), 0);
        assert_int_equal(count_changes(before, after, ASHLAR_SUBJECT_OVERLAYS, 0), 1);
        assert_int_equal(count_changes(before, after, ASHLAR_SUBJECT_MESHES, 0),
                         cases[i / 2].meshes);
        ashlar_chunk *contents[2] = {acquire(before, AT(0, 0, 0)), acquire(after, AT(0, 0, 0))};
        assert_ptr_equal(contents[0], contents[1]);
        for (int k = 0; k < 2; k++) ashlar_chunk_release(contents[k]);
        ashlar_snapshot_release(before);
        ashlar_snapshot_release(after);
    }
    const ashlar_edit_result result = switch_overlay(world, inner, false);
    assert_memory_equal(&result.changed_cells, BOX(8, 4, 8, 8, 5, 8), sizeof(ashlar_box));
    ashlar_world_destroy(world);
}

TEST(an_object_is_never_meshed_and_one_that_stays_put_costs_nothing) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(8, 8, 8), 1);
    update_world(world);
    const ashlar_overlay_id crate = add_overlay(world, OBJECT(1, 7, 7, 7, 30, 10, 10));
    assert_int_equal(update_world(world).jobs_run, 0);
    const uint64_t version = version_now(world);
    assert_int_equal(set_overlay(world, crate, OBJECT(1, 7, 7, 7, 30, 10, 10)).version, version);
    set_overlay(world, crate, OBJECT(1, -9, 7, 7, 9, 10, 10));
    assert_int_equal(update_world(world).jobs_run, 0);
    set_cell(world, AT(4, 8, 8), 1);
    update_world(world);
    assert_int_equal(faces_now(world), 12);
    ashlar_world_destroy(world);
}

TEST(the_door_added_last_wins_and_ignoring_it_shows_what_is_under_it) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(5, 0, 0), 1);
    const ashlar_overlay_id gate = add_overlay(world, DOOR(2, 5, 0, 0, 6, 0, 0));
    const ashlar_overlay_id hole = add_overlay(world, DOOR(ASHLAR_AIR, 5, 0, 0, 5, 0, 0));
    switch_overlay(world, gate, false);
    switch_overlay(world, gate, true);
    assert_triple(cast_from(world, AT(0, 0, 0), 0).cell, 6, 0, 0);
    assert_int_equal(cast_from(world, AT(0, 0, 0), gate).outcome, ASHLAR_OUTCOME_MISS);
    ashlar_ray_hit hit = cast_from(world, AT(0, 0, 0), hole);
    assert_true(hit.t == 4.5 && hit.overlay == gate && hit.material == 2);
    remove_overlay(world, gate);
    hit = cast_from(world, AT(0, 0, 0), hole);
    assert_true(hit.t == 4.5 && hit.overlay == 0 && hit.material == 1);
    ashlar_world_destroy(world);
}

TEST(overlays_never_make_space_known_and_outlast_the_chunks_under_them) {
    ashlar_world *world = new_world(OPTIONS);
    load_air(world, ONLY(0, 0, 0));
    add_overlay(world, DOOR(ASHLAR_AIR, 10, 0, 0, 40, 0, 0));
    const ashlar_overlay_id wall = add_overlay(world, DOOR(2, 20, 0, 0, 20, 0, 0));
    const ashlar_overlay_id crate = add_overlay(world, OBJECT(1, 18, 1, 0, 19, 2, 1));
    for (int stay = 0; stay < 2; stay++) {
        for (int32_t y = 0; y < 2; y++) {
            const ashlar_ray_hit hit = cast_from(world, AT(0, y, 0), 0);
            assert_true(hit.outcome == ASHLAR_OUTCOME_UNKNOWN && hit.t == 15.5 && !hit.overlay);
        }
        assert_int_equal(sweep_now(world, POINT(1, 0.5, 0.5), 30).outcome, ASHLAR_OUTCOME_UNKNOWN);
        load_air(world, BOX(0, -1, -1, 2, 1, 1));
        assert_int_equal(cast_from(world, AT(0, 0, 0), 0).overlay, wall);
        assert_int_equal(sweep_now(world, POINT(1, 1.5, 0.5), 30).touch.overlay, crate);
        update_world(world);
        assert_int_equal(faces_now(world), 6);
        unload(world, ONLY(1, 0, 0));
        update_world(world);
        assert_int_equal(faces_now(world), 0);
        assert_int_equal(collider_generation(world, AT(1, 0, 0)), 0);
    }
    ashlar_world_destroy(world);
}

TEST(a_door_carves_a_background_and_follows_it_when_that_changes) {
    ashlar_world *world = new_solid_world(OPTIONS);
    const ashlar_overlay_id cave = add_overlay(world, DOOR(ASHLAR_AIR, 14, 8, 8, 15, 8, 8));
    update_world(world);
    assert_int_equal(faces_now(world), 10);
    assert_true(collider_generation(world, AT(1, 0, 0)) > 0);
    assert_triple(cast_from(world, AT(14, 8, 8), 0).cell, 16, 8, 8);
    assert_int_equal(cast_from(world, AT(14, 8, 8), cave).flags, ASHLAR_HIT_STARTED_INSIDE);

    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_clear_backgrounds(edit);
    commit_edit(edit);
    update_world(world);
    assert_int_equal(cast_from(world, AT(14, 8, 8), 0).outcome, ASHLAR_OUTCOME_UNKNOWN);
    assert_int_equal(faces_now(world), 0);

    edit = begin_edit(world);
    ashlar_edit_add_background(edit, NULL, 2);
    commit_edit(edit);
    update_world(world);
    assert_int_equal(cast_from(world, AT(14, 8, 8), 0).material, 2);
    assert_int_equal(faces_now(world), 10);
    remove_overlay(world, cave);
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    for (ashlar_subject subject = ASHLAR_SUBJECT_MESHES; subject <= ASHLAR_SUBJECT_OVERLAYS;
         subject++)
        assert_int_equal(count_changes(NULL, snapshot, subject, 0), 0);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(redefining_the_material_of_an_overlay_rebuilds_what_it_is_in) {
    ashlar_world *world = new_air_world(OPTIONS);
    add_overlay(world, DOOR(2, 4, 4, 4, 4, 4, 4));
    add_overlay(world, OBJECT(2, 40, 4, 4, 41, 5, 5));
    update_world(world);
    assert_true(faces_now(world) == 6 && collider_generation(world, AT(2, 0, 0)));
    set_material(world, 2,
                 SIZED(ashlar_material, .pass = ASHLAR_PASS_NONE, .layers = ASHLAR_LAYER_NONE));
    update_world(world);
    assert_true(faces_now(world) == 0 && !collider_generation(world, AT(2, 0, 0)));
    ashlar_world_destroy(world);
}

TEST(an_object_is_in_world_units_and_rounded_outward) {
    ashlar_world *world = new_air_world(SIZED(ashlar_world_options, .cell_size = 0.5));
    add_overlay(world, OBJECT(1, 5.1, 0, 0, 5.1000001, 1, 1));
    const double face = 0.5 * floor(10.2 * 65536) / 65536;
    assert_near(cast_from(world, AT(0, 0, 0), 0).point[0], face, 0);
    assert_near(sweep_now(world, POINT(0, 0.5, 0.5), 8).t, (face - 0.25) / 8, 1e-12);
    ashlar_world_destroy(world);
}

TEST(the_mover_stands_on_objects_and_passes_those_that_it_ignores) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_LIQUID));
    const ashlar_overlay_id deck = add_overlay(world, OBJECT(1, -20, -1, -20, 20, 0.25, 20));
    const ashlar_overlay_id door = add_overlay(world, DOOR(1, 4, 0, -2, 4, 3, 2));
    const ashlar_overlay_id ignored[] = {
        add_overlay(world, OBJECT(1, -0.25, 0.25, -0.25, 0.25, 2.25, 0.25)),
        add_overlay(world, DOOR(2, 3, 1, -1, 3, 1, 0)), door};
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlar_shape body = {.kind = ASHLAR_SHAPE_BOX, .half_extents = {0.25, 1, 0.25}};
    ashlar_move_options options = {.struct_size = sizeof options, .ignored = ignored};
    ashlar_move_result result = {.struct_size = sizeof result};
    const double *start = POINT(0, 1.25, 0);
    assert_ok(ashlar_snapshot_move(snapshot, &body, start, POINT(0, 0, 0), &options, &result));
    assert_true(result.flags & ASHLAR_MOVED_OUT_OF_SOLID);
    for (options.ignored_count = 1; options.ignored_count <= 3; options.ignored_count++) {
        assert_ok(ashlar_snapshot_move(snapshot, &body, start, POINT(8, 0, 0), &options, &result));
        assert_false(result.flags & ASHLAR_MOVED_OUT_OF_SOLID);
        assert_int_equal(result.ground.overlay, deck);
        assert_near(result.position[0], options.ignored_count < 3 ? 3.75 : 8, 1e-9);
        assert_int_equal(result.contacts[0].overlay, options.ignored_count < 3 ? door : 0);
        assert_int_equal(result.liquid, options.ignored_count == 1 ? 2 : ASHLAR_AIR);
    }
    options.ignored = NULL;
    assert_refused(ashlar_snapshot_move(snapshot, &body, start, POINT(8, 0, 0), &options, &result));
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(snapshots_list_each_overlay_once_and_give_it_back_as_it_was) {
    ashlar_world *world = new_world(NULL);
    ashlar_overlay *door = DOOR(2, -40, -1, -1, 40, 0, 0);
    door->user = 77;
    door->door_keys = 5;
    door->flags = ASHLAR_OVERLAY_OFF;
    const ashlar_overlay_id id = add_overlay(world, door);
    ashlar_overlay_id ids[200];
    for (int i = 0; i < 150; i++) add_overlay(world, OBJECT(1, 7 * i, 3, 0, 7 * i + 20, 4, 1));
    ashlar_snapshot *snapshot = take_snapshot(world);
    remove_overlay(world, id);

    size_t count;
    assert_ok(ashlar_snapshot_list_overlays(snapshot, NULL, ids, 200, &count));
    assert_int_equal(count, 151);
    assert_int_equal(ashlar_snapshot_list_overlays(snapshot, NULL, NULL, 0, &count),
                     ASHLAR_ERROR_LIMIT);
    assert_int_equal(count, 151);
    assert_ok(ashlar_snapshot_list_overlays(snapshot, BOX(10, 0, 0, 90, 2, 0), ids, 1, &count));
    assert_true(count == 1 && ids[0] == id);
    ashlar_overlay read = {.struct_size = sizeof read};
    assert_ok(ashlar_snapshot_get_overlay(snapshot, id, &read));
    assert_memory_equal(&read, door, sizeof read);
    assert_refused(ashlar_snapshot_get_overlay(snapshot, id, NULL));
    assert_refused(ashlar_snapshot_list_overlays(snapshot, BOX(1, 0, 0, 0, 0, 0), ids, 1, &count));
    assert_refused(ashlar_snapshot_list_overlays(snapshot, NULL, NULL, 1, &count));
    ashlar_snapshot_release(snapshot);

    snapshot = take_snapshot(world);
    const ashlar_overlay_id absent[] = {0, id, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        assert_ok(ashlar_snapshot_get_overlay(snapshot, absent[i], &read));
        assert_int_equal(read.kind, 0);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

enum { CROWD = 300 };

/* The reference: the overlays of one chunk in an array, in the order of their ids. */
typedef struct crowd {
    ashlar_overlay_id ids[CROWD];
    ashlar_overlay overlays[CROWD];
    ashlar_box cells[CROWD];
    int count;
} crowd;

static void choose_overlay(test_random *random, crowd *model, int index) {
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = random_int(random, 1, 13);
    const ashlar_material_id material = (ashlar_material_id)random_int(random, 1, 12);
    model->cells[index] = *BOX(at[0], at[1], at[2], at[0] + 1, at[1], at[2] + 2);
    model->overlays[index] =
        random_int(random, 0, 1)
            ? *DOOR(material, at[0], at[1], at[2], at[0] + 1, at[1], at[2] + 2)
            : *OBJECT(material, at[0], at[1], at[2], at[0] + 2, at[1] + 1, at[2] + 3);
    model->overlays[index].flags = random_int(random, 0, 7) == 0 ? ASHLAR_OVERLAY_OFF : 0;
}

/* Adds, moves or removes one overlay, and widens `changed` by its cells. */
static void change_crowd(test_random *random, crowd *model, ashlar_edit *edit, bool grows,
                         ashlar_box *changed) {
    const int choice = random_int(random, 0, 5);
    const bool adds = model->count == 0 || (model->count < CROWD && choice < (grows ? 4 : 1));
    const int index = adds ? model->count++ : random_int(random, 0, model->count - 1);
    if (!adds) *changed = ashlari_box_union(changed, &model->cells[index]);
    if (adds || choice == 5) {
        choose_overlay(random, model, index);
        assert_ok(adds ? ashlar_edit_add_overlay(edit, &model->overlays[index], &model->ids[index])
                       : ashlar_edit_set_overlay(edit, model->ids[index], &model->overlays[index]));
        *changed = ashlari_box_union(changed, &model->cells[index]);
        return;
    }
    assert_ok(ashlar_edit_remove_overlay(edit, model->ids[index]));
    for (int i = index + 1; i < model->count; i++) {
        model->ids[i - 1] = model->ids[i];
        model->overlays[i - 1] = model->overlays[i];
        model->cells[i - 1] = model->cells[i];
    }
    model->count--;
}

static void check_row(const ashlar_world *world, const crowd *model, int32_t y, int32_t z) {
    const ashlar_box row = {{0, y, z}, {15, y, z}};
    ashlar_overlay_id ids[CROWD];
    size_t count;
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_ok(ashlar_snapshot_list_overlays(snapshot, &row, ids, CROWD, &count));
    ashlar_snapshot_release(snapshot);
    size_t met = 0;
    int32_t nearest = 16;
    for (int i = 0; i < model->count; i++) {
        if (!ashlari_boxes_overlap(&model->cells[i], &row)) continue;
        assert_true(met < count && ids[met++] == model->ids[i]);
        if (!model->overlays[i].flags) nearest = ashlari_min(nearest, model->cells[i].min[0]);
    }
    assert_int_equal(met, count);
    const ashlar_ray_hit hit = cast_from(world, AT(0, y, z), 0);
    assert_int_equal(hit.outcome, nearest < 16 ? ASHLAR_OUTCOME_HIT : ASHLAR_OUTCOME_MISS);
    if (nearest < 16) assert_near(hit.t, nearest - 0.5, 0);
}

TEST(a_crowd_in_one_chunk_matches_an_array_as_it_grows_and_shrinks) {
    static crowd model;
    test_random random = {1};
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .artifacts = ASHLAR_ARTIFACT_NONE));
    for (int step = 0; step < 900; step++) {
        ashlar_box changed = ashlari_box_none();
        ashlar_edit *edit = begin_edit(world);
        change_crowd(&random, &model, edit, step < 450, &changed);
        /* Others take ids meanwhile, so that those of the chunk have gaps. */
        for (int i = step % 50 == 0 ? step : 0; i > 0; i--) {
            ashlar_overlay_id id;
            ashlar_edit_add_overlay(edit, DOOR(1, 99, 0, 0, 99, 0, 0), &id);
            ashlar_edit_remove_overlay(edit, id);
        }
        const ashlar_edit_result result = commit_edit(edit);
        assert_memory_equal(&result.changed_cells, &changed, sizeof changed);
        check_row(world, &model, random_int(&random, 1, 13), random_int(&random, 1, 15));
        if (step % 30 != 0) continue;
        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_valid(ashlari_snapshot_validate(snapshot, NULL));
        ashlar_snapshot_release(snapshot);
    }
    ashlar_world_destroy(world);
}

/* The memory that a world and its last snapshot do not share is what the edit has copied. */
static uint64_t bytes_to_move_one_of(int count) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    for (int i = 0; i < count; i++) ashlar_edit_add_overlay(edit, OBJECT(1, 1, 1, 1, 2, 2, 2), &id);
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    const uint64_t before = metrics_of(world).resident_bytes;
    set_overlay(world, id - (ashlar_overlay_id)count / 2, OBJECT(1, 5, 1, 1, 6, 2, 2));
    const uint64_t after = metrics_of(world).resident_bytes;
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    return after - before;
}

TEST(moving_one_of_many_objects_in_a_chunk_copies_little) {
    assert_true(bytes_to_move_one_of(4000) < 2 * bytes_to_move_one_of(100));
}

TEST(a_tile_with_too_many_distinct_objects_in_one_spot_is_refused_until_they_go) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(1, 1, 1, 14, 1, 14), 1);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_profile(edit, 0, SIZED(ashlar_profile, .radius = 0.3, .height = 1.8));
    commit_edit(edit);
    ashlar_snapshot *empty = take_snapshot(world);
    edit = begin_edit(world);
    for (int i = 0; i < 1000; i++) {
        ashlar_overlay_id id;
        const double at = 3 + i / 1024.0;
        ashlar_edit_add_overlay(edit, OBJECT(1, at, at, at, at + 1.001, at + 1, at + 1.001), &id);
    }
    commit_edit(edit);
    for (int removed = 0; removed < 2; removed++) {
        update_world(world);
        assert_int_equal(metrics_of(world).endings[ASHLAR_ENDING_OVER_LIMIT], 1);
        ashlar_snapshot *snapshot = take_snapshot(world);
        const ashlar_nav_tile *tile;
        ashlar_tile_state found;
        assert_ok(ashlar_snapshot_get_nav_tile(snapshot, 0, AT(0, 0, 0), &tile, &found));
        assert_int_equal(found, removed ? ASHLAR_TILE_CURRENT : ASHLAR_TILE_MISSING);
        ashlar_snapshot_release(snapshot);
        edit = begin_edit(world);
        ashlar_edit_restore_world(edit, empty);
        commit_edit(edit);
    }
    ashlar_snapshot_release(empty);
    ashlar_world_destroy(world);
}

static void assert_spoils(ashlar_world *world, const ashlar_overlay *overlay,
                          ashlar_status status) {
    const uint64_t version = version_now(world);
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    ashlar_error error;
    assert_ok(ashlar_edit_add_overlay(edit, DOOR(1, 0, 0, 0, 0, 0, 0), &id));
    assert_int_equal(ashlar_edit_add_overlay(edit, overlay, &id), status);
    assert_int_equal(id, 0);
    assert_int_equal(ashlar_edit_commit(edit, NULL, &error), status);
    assert_true(error.message[0] != 0);
    assert_int_equal(version_now(world), version);
}

TEST(a_bad_overlay_spoils_its_edit) {
    ashlar_world *world = new_air_world(NULL);
    const int32_t limit = ASHLAR_CELL_LIMIT;
    const ashlar_overlay *invalid[] = {
        NULL,
        &(ashlar_overlay){.kind = ASHLAR_OVERLAY_CELLS},
        SIZED(ashlar_overlay, .kind = 0),
        SIZED(ashlar_overlay, .kind = 3),
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .flags = 2),
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS, .max = {1, 1, 1}),
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = 1, .max = {1, 1, 1},
              .door_keys = 1),
        SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = 1, .max = {1, 1, 1},
              .cells.max = {1}),
        DOOR(ASHLAR_UNKNOWN, 0, 0, 0, 0, 0, 0),
        DOOR(1, 1, 0, 0, 0, 0, 0),
        DOOR(1, limit, 0, 0, limit, 0, 0),
        OBJECT(ASHLAR_AIR, 0, 0, 0, 1, 1, 1),
        OBJECT(1, 0, 0, 0, 1, 0, 1),
        OBJECT(1, 0, 0, NAN, 1, 1, 1),
        OBJECT(1, 0, 0, 0, 1, INFINITY, 1),
        OBJECT(1, limit - 1, 0, 0, limit + 0.5, 1, 1)};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_spoils(world, invalid[i], ASHLAR_ERROR_ARGUMENT);
    assert_spoils(world, DOOR(1, 0, 0, 0, 0, 0, 256), ASHLAR_ERROR_LIMIT);
    assert_spoils(world, DOOR(1, -limit, 0, 0, limit - 1, 0, 0), ASHLAR_ERROR_LIMIT);
    assert_spoils(world, OBJECT(1, 0.5, 0, 0, 256.5, 1, 1), ASHLAR_ERROR_LIMIT);

    const ashlar_overlay_id last = add_overlay(world, OBJECT(1, limit - 256, 0, 0, limit, 1, 1));
    assert_int_equal(cast_from(world, AT(limit - 300, 0, 0), 0).overlay, last);
    remove_overlay(world, last);
    for (ashlar_overlay_id id = 0; id <= last + 1; id++) {
        ashlar_edit *edit = begin_edit(world);
        assert_refused(id % 2 ? ashlar_edit_remove_overlay(edit, id)
                              : ashlar_edit_set_overlay(edit, id, DOOR(1, 0, 0, 0, 0, 0, 0)));
        assert_refused(ashlar_edit_commit(edit, NULL, NULL));
    }
    assert_true(add_overlay(world, DOOR(1, 0, 0, 0, 0, 0, 0)) > last);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(toggling_a_door_encodes_no_chunk_and_rebuilds_only_what_it_reaches),
        cmocka_unit_test(an_object_is_never_meshed_and_one_that_stays_put_costs_nothing),
        cmocka_unit_test(the_door_added_last_wins_and_ignoring_it_shows_what_is_under_it),
        cmocka_unit_test(overlays_never_make_space_known_and_outlast_the_chunks_under_them),
        cmocka_unit_test(a_door_carves_a_background_and_follows_it_when_that_changes),
        cmocka_unit_test(redefining_the_material_of_an_overlay_rebuilds_what_it_is_in),
        cmocka_unit_test(an_object_is_in_world_units_and_rounded_outward),
        cmocka_unit_test(the_mover_stands_on_objects_and_passes_those_that_it_ignores),
        cmocka_unit_test(snapshots_list_each_overlay_once_and_give_it_back_as_it_was),
        cmocka_unit_test(a_crowd_in_one_chunk_matches_an_array_as_it_grows_and_shrinks),
        cmocka_unit_test(moving_one_of_many_objects_in_a_chunk_copies_little),
        cmocka_unit_test(
            a_tile_with_too_many_distinct_objects_in_one_spot_is_refused_until_they_go),
        cmocka_unit_test(a_bad_overlay_spoils_its_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
