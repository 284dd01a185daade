/* The validators of src/grid pass sound data, and find each invariant that is broken on purpose. */
#include "grid/chunk/validate.h"
#include "grid/snapshot/validate.h"
#include "support/support.h"

#include <string.h>

/* `fault` must quote a condition that contains `text`. */
#define assert_fault(fault, text) check_fault(fault, text, __LINE__)

static void check_fault(ashlari_fault fault, const char *text, int line) {
    if (!fault || !strstr(fault, text))
        fail_msg("line %d: expected a fault in \"%s\", and got %s", line, text,
                 fault ? fault : "none");
}

/* Flips bits of `place`, expects `call` to find a fault, and flips them back. */
#define assert_flip_is_found(place, bits, call, text)                                              \
    do {                                                                                           \
        (place) ^= (bits);                                                                         \
        const ashlari_fault found = (call);                                                        \
        (place) ^= (bits);                                                                         \
        assert_fault(found, text);                                                                 \
    } while (0)

/* Cell i has material i % `material_count`. */
static ashlar_chunk *new_chunk(ashlari_heap *heap, uint32_t material_count) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    uint8_t light[ASHLAR_CHUNK_CELLS] = {7};
    int8_t density[ASHLAR_CHUNK_CELLS];
    memset(density, 1, sizeof density);
    for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        cells[i] = (ashlar_material_id)(i % material_count);
    ashlar_chunk *chunk;
    assert_ok(
        ashlari_chunk_create(heap,
                             SIZED(ashlar_chunk_content, .cells = cells, .light = light,
                                   .density = density, .game_bytes = "chest", .game_byte_count = 5),
                             &chunk));
    return chunk;
}

TEST(chunks_of_every_width_are_valid) {
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    const uint32_t counts[] = {1, 2, 3, 4, 5, 17, 256, 257, 1279, 1280, 4096};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ashlar_chunk *chunk = new_chunk(heap, counts[i]);
        assert_valid(ashlari_chunk_validate(chunk));
        ashlar_chunk_release(chunk);
    }
    ashlari_heap_abandon(heap);
}

TEST(a_broken_chunk_is_found) {
    ashlari_heap *heap;
    assert_ok(ashlari_heap_create(NULL, 0, &heap));
    ashlar_chunk *chunk = new_chunk(heap, 3);
    uint16_t *palette = (uint16_t *)ashlari_chunk_palette(chunk);
    uint16_t *planes = (uint16_t *)ashlari_chunk_slice(chunk, 0);
    assert_flip_is_found(palette[1], 4, ashlari_chunk_validate(chunk), "palette[i - 1] <");
    assert_flip_is_found(palette[3], 1, ashlari_chunk_validate(chunk), "palette[i] == 0");
    assert_flip_is_found(chunk->palette_size, 7, ashlari_chunk_validate(chunk), "palette[i - 1] <");
    assert_flip_is_found(planes[0], 4, ashlari_chunk_validate(chunk), "index <");
    assert_flip_is_found(planes[0], 1, ashlari_chunk_validate(chunk), "ASHLAR_AIR");
    assert_flip_is_found(chunk->payload[63], 2, ashlari_chunk_validate(chunk), "ASHLAR_AIR");
    assert_flip_is_found(chunk->branch.solid, 8, ashlari_chunk_validate(chunk), "branch.solid");
    assert_flip_is_found(chunk->extras[ASHLAR_CHANNEL_LIGHT]->bytes[0], 7,
                         ashlari_chunk_validate(chunk), "memcmp");
    assert_flip_is_found(chunk->extras[ASHLAR_CHANNEL_DENSITY]->bytes[0], 1,
                         ashlari_chunk_validate(chunk), "bytes[0]");
    assert_valid(ashlari_chunk_validate(chunk));
    palette[3] = 9; /* An entry that no cell uses. */
    chunk->palette_size = 4;
    assert_fault(ashlari_chunk_validate(chunk), "used_count");
    ashlar_chunk_release(chunk);

    chunk = ashlari_chunk_uniform(heap, 5);
    assert_valid(ashlari_chunk_validate(chunk));
    assert_flip_is_found(chunk->payload[9], 1, ashlari_chunk_validate(chunk), "payload[brick]");
    ashlar_chunk_release(chunk);
    ashlari_heap_abandon(heap);
}

static ashlar_overlay random_overlay(test_random *random) {
    const bool object = random_int(random, 0, 1);
    ashlar_overlay overlay = {.struct_size = sizeof overlay,
                              .kind = object ? ASHLAR_OVERLAY_OBJECT : ASHLAR_OVERLAY_CELLS,
                              .flags = random_int(random, 0, 3) ? 0 : ASHLAR_OVERLAY_OFF,
                              .material = (ashlar_material_id)random_int(random, object, 3)};
    for (int axis = 0; axis < 3; axis++) {
        if (object) {
            overlay.min[axis] = random_real(random, -40, 40);
            overlay.max[axis] = overlay.min[axis] + random_real(random, 0.1, 12);
        } else {
            overlay.cells.min[axis] = random_int(random, -40, 40);
            overlay.cells.max[axis] = overlay.cells.min[axis] + random_int(random, 0, 12);
        }
    }
    return overlay;
}

static void edit_at_random(ashlar_world *world, test_random *random, ashlar_overlay_id *id) {
    const int32_t x = random_int(random, -3, 2), y = random_int(random, -3, 2),
                  z = random_int(random, -3, 2);
    const ashlar_box *chunks = BOX(x, y, z, x + 1, y, z + 1);
    const int32_t action = random_int(random, 0, 5);
    if (action == 0) {
        unload(world, chunks);
    } else if (action == 1) {
        unload(world, chunks);
        load_air(world, chunks);
    } else {
        const ashlar_overlay overlay = random_overlay(random);
        ashlar_edit *edit = begin_edit(world);
        if (action == 2) {
            assert_ok(random_int(random, 0, 3)
                          ? ashlar_edit_mark_saved(edit, BOX(x, y, z, x, y, z))
                          : ashlar_edit_add_background(edit, BOX(-9, -9, -9, x, 9, 9), 2));
        } else if (!*id) {
            assert_ok(ashlar_edit_add_overlay(edit, &overlay, id));
        } else if (action == 3) {
            assert_ok(ashlar_edit_remove_overlay(edit, *id));
            *id = 0;
        } else {
            assert_ok(ashlar_edit_set_overlay(edit, *id, &overlay));
        }
        commit_edit(edit);
    }
    const int32_t *cell = AT(16 * x + 3, 16 * y + 4, 16 * z + 5);
    ashlar_snapshot *snapshot = take_snapshot(world);
    if (cell_in(snapshot, cell) != ASHLAR_UNKNOWN)
        set_cell(world, cell, (ashlar_material_id)random_int(random, 0, 4));
    ashlar_snapshot_release(snapshot);
}

TEST(every_snapshot_of_a_random_history_is_valid) {
    test_random random = {14};
    ashlar_world *world = new_air_world(NULL);
    ashlar_overlay_id ids[8] = {0};
    ashlar_snapshot *earlier = NULL;
    for (int step = 0; step < 300; step++) {
        edit_at_random(world, &random, &ids[random_int(&random, 0, 7)]);
        ashlar_snapshot *snapshot = take_snapshot(world);
        assert_valid(ashlari_snapshot_validate(snapshot, step % 50 ? earlier : NULL));
        ashlar_snapshot_release(earlier);
        earlier = snapshot;
    }
    assert_non_null(earlier->overlays.by_chunk.top);
    assert_non_null(earlier->source.evicted.blocks.top);
    ashlar_snapshot_release(earlier);
    ashlar_world_destroy(world);
}

#define ONLY(x) BOX(x, 0, 0, x, 0, 0)

/* Open air. Along x: chunk 0 has cells and two overlays, chunk 1 has cells and is saved, and chunk
 * 2 is evicted. */
static ashlar_snapshot *new_scene(void) {
    ashlar_world *world = new_air_world(NULL);
    fill_box(world, BOX(0, 0, 0, 31, 3, 15), 1);
    unload(world, ONLY(2));
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_mark_saved(edit, BOX(1, 0, 0, 2, 0, 0)));
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                            .cells = {{1, 4, 1}, {1, 5, 1}}, .material = 2),
                                      &id));
    assert_ok(ashlar_edit_add_overlay(edit,
                                      SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT,
                                            .min = {4.5, 4, 4}, .max = {6, 6, 6}, .material = 2),
                                      &id));
    commit_edit(edit);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    assert_valid(ashlari_snapshot_validate(snapshot, NULL));
    return snapshot;
}

static void *leaf_at(const ashlari_tree *tree, int32_t x) {
    return ashlari_branch_of(ashlari_tree_get(tree, AT(x, 0, 0)));
}

TEST(damage_inside_a_snapshot_is_found) {
    ashlar_snapshot *scene = new_scene();
    ashlar_chunk *chunk = leaf_at(&scene->source.tree, 1);
    ashlar_chunk *leaf = leaf_at(&scene->grid.tree, 0);
    ashlari_patch *patch = (ashlari_patch *)ashlari_leaf_patch(leaf);
    ashlari_overlay_list *list = leaf_at(&scene->overlays.by_chunk, 0);
    ashlari_overlay *object = (ashlari_overlay *)list->items[1].overlay;
#define assert_damage_is_found(place, bits, text)                                                  \
    assert_flip_is_found(place, bits, ashlari_snapshot_validate(scene, NULL), text)
    assert_damage_is_found(scene->source.tree.top->stopping, 1, "stopping");
    assert_damage_is_found(scene->grid.backgrounds.open_air, 1, "open_air");
    assert_damage_is_found(scene->grid.bounds.min[1], 2, "bounds");
    assert_damage_is_found(chunk->payload[0], 1, "ASHLAR_AIR");
    assert_damage_is_found(chunk->version, 1U << 20, "version");
    assert_damage_is_found(object->id, 2, "overlay->id");
    assert_damage_is_found(object->cells.max[0], 2, "overlay->max");
    assert_damage_is_found(list->count, 3, "node->count");
    assert_damage_is_found(list->covered.rows[255], 1, "covered");
    assert_damage_is_found(patch->chunk[2], 1, "patch->chunk");
    assert_damage_is_found(leaf->payload[0], 1, "occupied");
    assert_damage_is_found(leaf->version, 1, "version");
    assert_valid(ashlari_snapshot_validate(scene, NULL));
    ashlar_snapshot_release(scene);
}

/* Makes one change that leaves each structure sound, and returns a part of the expected fault. */
static const char *make_disagreement(ashlar_snapshot *root, int which) {
    ashlari_heap *heap = root->object.heap;
    const ashlari_overlay_list *list = leaf_at(&root->overlays.by_chunk, 0);
    int32_t key[3];
    ashlari_overlay_key(list->items[0].id, key);
    switch (which) {
    case 0:
        assert_ok(ashlari_chunk_set_add(&root->source.evicted, heap, ONLY(1)));
        return "evicted_if_saved";
    case 1:
        assert_ok(ashlari_chunk_set_remove(&root->saved, heap, ONLY(2)));
        return "evicted_if_saved";
    case 2:
        assert_ok(ashlari_chunk_set_add(&root->saved, heap, ONLY(900)));
        return "evicted_if_saved";
    case 3:
        assert_ok(ashlari_tree_fill(&root->source.tree, heap, ONLY(1), ASHLARI_ABSENT));
        return "evicted_if_saved";
    case 4:
        assert_ok(ashlari_chunk_set_add(&root->grid.evicted, heap, ONLY(5)));
        return "resolved_view";
    case 5:
        assert_ok(ashlari_tree_fill(&root->grid.tree, heap, ONLY(1), ASHLARI_AIR_TILE));
        return "resolved_slot";
    case 6:
        assert_ok(ashlari_tree_fill(&root->source.tree, heap, ONLY(0), ASHLARI_AIR_TILE));
        return "patch->source";
    case 7:
        assert_ok(ashlari_overlays_put(&root->overlays, heap, list->items[0].id, NULL, 1));
        return "patch->list";
    case 8:
        assert_ok(ashlari_tree_set(&root->overlays.by_id, heap, key, ASHLARI_ABSENT));
        return "ashlari_overlays_find";
    default:
        return NULL;
    }
}

TEST(a_disagreement_is_found_with_or_without_an_earlier_snapshot) {
    ashlar_snapshot *scene = new_scene();
    const char *expected = "";
    for (int which = 0; expected; which++) {
        ashlar_snapshot *fork = ashlari_root_fork(scene);
        expected = make_disagreement(fork, which);
        if (expected) {
            assert_fault(ashlari_snapshot_validate(fork, NULL), expected);
            assert_fault(ashlari_snapshot_validate(fork, scene), expected);
        }
        ashlar_snapshot_release(fork);
    }
    ashlar_snapshot_release(scene);
}

TEST(what_an_earlier_snapshot_shares_is_skipped) {
    ashlar_snapshot *scene = new_scene();
    ashlar_snapshot *fork = ashlari_root_fork(scene);
    /* Far enough to give the trees another window and depth. */
    assert_ok(
        ashlari_tree_fill(&fork->source.tree, fork->object.heap, ONLY(-5000), ASHLARI_AIR_TILE));
    assert_ok(
        ashlari_tree_fill(&fork->grid.tree, fork->object.heap, ONLY(-5000), ASHLARI_AIR_TILE));
    ashlar_chunk *shared = leaf_at(&scene->source.tree, 1);
    shared->payload[0] ^= 1;
    assert_fault(ashlari_snapshot_validate(fork, NULL), "ASHLAR_AIR");
    assert_valid(ashlari_snapshot_validate(fork, scene));
    ashlar_snapshot_release(fork);
    ashlar_snapshot_release(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_of_every_width_are_valid),
        cmocka_unit_test(a_broken_chunk_is_found),
        cmocka_unit_test(every_snapshot_of_a_random_history_is_valid),
        cmocka_unit_test(damage_inside_a_snapshot_is_found),
        cmocka_unit_test(a_disagreement_is_found_with_or_without_an_earlier_snapshot),
        cmocka_unit_test(what_an_earlier_snapshot_shares_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
