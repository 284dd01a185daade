#include "collide/collider/box_checks.h"

#include <stdlib.h>
#include <string.h>

#ifndef SEEDS
#define SEEDS 24
#endif

enum { ALL_FACES = 63, LIMIT = ASHLAR_CELL_LIMIT };

#define OPTIONS(...) SIZED(ashlar_collider_options, __VA_ARGS__)
#define BY_MATERIAL OPTIONS(.flags = ASHLAR_COLLIDER_KEEP_MATERIALS)
#define assert_box(box, ...)                                                                       \
    assert_memory_equal(&(box), ((const float[6]){__VA_ARGS__}), 6 * sizeof(float))

static ashlar_halo *new_halo(const ashlar_snapshot *snapshot, const int32_t chunk[3]) {
    ashlar_footprint footprint;
    ashlar_halo *halo;
    assert_ok(ashlar_collider_get_footprint(NULL, &footprint));
    assert_ok(ashlar_halo_create(snapshot, chunk, &footprint, &halo));
    return halo;
}

static ashlar_status build(const ashlar_world *world, const int32_t chunk[3],
                           const ashlar_collider_options *options, ashlar_collider **out_collider) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *halo = new_halo(snapshot, chunk);
    ashlar_snapshot_release(snapshot);
    const ashlar_status status = ashlar_collider_build(halo, options, out_collider);
    ashlar_halo_destroy(halo);
    return status;
}

typedef struct few_boxes {
    size_t count;
    ashlar_collider_box at[8];
} few_boxes;

/* The boxes of the collider of chunk (0, 0, 0). */
static few_boxes built(const ashlar_world *world, const ashlar_collider_options *options) {
    ashlar_collider *collider;
    const ashlar_collider_box *boxes;
    few_boxes few = {0};
    assert_ok(build(world, AT(0, 0, 0), options, &collider));
    assert_ok(ashlar_collider_get_boxes(collider, &boxes, &few.count));
    assert_in_range(few.count, collider != NULL, COUNT_OF(few.at));
    for (size_t i = 0; i < few.count; i++) few.at[i] = boxes[i];
    ashlar_collider_release(collider);
    return few;
}

static few_boxes listed(const ashlar_world *world, const ashlar_box *cells,
                        const ashlar_collider_options *options) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    few_boxes few = {0};
    assert_ok(
        ashlar_snapshot_list_boxes(snapshot, cells, options, few.at, COUNT_OF(few.at), &few.count));
    ashlar_snapshot_release(snapshot);
    return few;
}

static void init_air(jumble *scene) {
    jumble_init(scene, &(test_random){1}, AT(-2, -2, -2), ASHLAR_AIR, NULL);
}

static void init_randomly(jumble *scene, test_random *random, ashlar_material_id outside) {
    static const int32_t firsts[] = {-2, 5, (1 << 20) - 1, -ASHLAR_CHUNK_LIMIT + 1};
    int32_t first[3];
    for (int axis = 0; axis < 3; axis++) first[axis] = firsts[random_int(random, 0, 3)];
    jumble_init(scene, random, first, outside, NULL);
    if (random_int(random, 0, 1)) jumble_fill(scene, &scene->dense->cells, STONE);
    const bool cubes_only = random_int(random, 0, 2) == 0;
    for (int32_t left = random_int(random, 4, 60); left > 0; left--) {
        const int32_t kind = random_int(random, 0, 19);
        const ashlar_box cells = model_random_box(scene->dense, random, kind < 5 ? 12 : 40);
        if (kind == 0) {
            /* Enough materials for a large palette, or none. */
            EACH_POINT (cell, &cells)
                *model_at(scene->dense, cell) = (ashlar_material_id)random_int(random, 1, 9000);
        } else if (kind < 5) {
            jumble_scatter(scene, random, &cells, random_int(random, 5, 100));
        } else {
            jumble_fill(scene, &cells, kind < 8 ? ASHLAR_AIR : jumble_random_material(random));
        }
    }
    for (size_t i = 0; cubes_only && i < COUNT_OF(scene->dense->materials); i++) {
        ashlar_material_id *material = &scene->dense->materials[i];
        if (*material >= SLAB && *material < FIRST_ORE) *material += FIRST_ORE;
    }
}

static ashlar_collider_options random_options(test_random *random, box_list *list) {
    static const ashlar_layers layers[] = {0, 0, ASHLAR_LAYER_SIGHT, ASHLAR_LAYER_LIQUID,
                                           FIELD_LAYER | ASHLAR_LAYER_BODY};
    ashlar_collider_options options = {.struct_size = sizeof options};
    options.layers = layers[random_int(random, 0, COUNT_OF(layers) - 1)];
    options.flags = (uint32_t)random_int(random, 0, 1);
    list->layers = options.layers ? options.layers : ASHLAR_LAYER_BODY;
    list->keeps_materials = options.flags;
    return options;
}

TEST(colliders_match_the_cells_of_random_worlds) {
    static const ashlar_material_id outsides[] = {ASHLAR_AIR, STONE, SLAB};
    size_t max_boxes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {seed};
        jumble scene;
        init_randomly(&scene, &random, outsides[seed % 3]);
        ashlar_snapshot_release(jumble_publish(&scene));
        for (int round = 0; round < 6; round++) {
            box_list list = {.scene = &scene};
            int32_t chunk[3];
            for (int axis = 0; axis < 3; axis++) {
                chunk[axis] = scene.dense->chunks.min[axis] + random_int(&random, 0, 3);
                list.region.min[axis] = 16 * chunk[axis];
                list.region.max[axis] = 16 * chunk[axis] + 15;
            }
            const ashlar_collider_options options = random_options(&random, &list);
            ashlar_collider *collider;
            assert_ok(build(scene.world, chunk, &options, &collider));
            assert_ok(ashlar_collider_get_boxes(collider, &list.boxes, &list.count));
            assert_int_equal(collider == NULL, list.count == 0);
            if (is_buried_rock(&list)) {
                assert_null(collider);
            } else {
                check_boxes(&list);
                check_merged(&list);
            }
            if (list.count > max_boxes) max_boxes = list.count;
            ashlar_collider_release(collider);
        }
        jumble_destroy(&scene);
    }
    assert_true(max_boxes > 500);
}

static void check_region(const ashlar_snapshot *snapshot, box_list *list,
                         const ashlar_collider_options *options) {
    const ashlar_status counted =
        ashlar_snapshot_list_boxes(snapshot, &list->region, options, NULL, 0, &list->count);
    assert_int_equal(counted, list->count ? ASHLAR_ERROR_LIMIT : ASHLAR_OK);
    ashlar_collider_box *boxes = calloc(list->count + 1, sizeof *boxes);
    size_t count;
    assert_ok(
        ashlar_snapshot_list_boxes(snapshot, &list->region, options, boxes, list->count, &count));
    assert_int_equal(count, list->count);
    list->boxes = boxes;
    check_boxes(list);
    free(boxes);
}

TEST(regions_match_the_cells_of_random_worlds) {
    static const ashlar_material_id outsides[] = {ASHLAR_UNKNOWN, ASHLAR_AIR, STONE, STAIR};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        test_random random = {1000 + seed};
        jumble scene;
        init_randomly(&scene, &random, outsides[seed % 4]);
        EACH_POINT (chunk, &scene.dense->chunks) {
            if (random_int(&random, 0, 7) == 0) jumble_forget(&scene, chunk);
        }
        ashlar_snapshot *snapshot = jumble_publish(&scene);
        for (int round = 0; round < 8; round++) {
            box_list list = {.scene = &scene};
            for (int axis = 0; axis < 3; axis++) {
                list.region.min[axis] = scene.dense->cells.min[axis] + random_int(&random, -8, 60);
                list.region.max[axis] = list.region.min[axis] + random_int(&random, 0, 24);
            }
            const ashlar_collider_options options = random_options(&random, &list);
            check_region(snapshot, &list, &options);
        }
        ashlar_snapshot_release(snapshot);
        jumble_destroy(&scene);
    }
}

TEST(more_blocks_than_can_wait_are_all_listed) {
    ashlar_world *world = new_air_world(NULL);
    for (int32_t i = 0; i < 200; i++) fill_box(world, BOX(32 * i, 0, 0, 32 * i + 15, 15, 15), 1);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_collider_box boxes[200];
    size_t count;
    assert_ok(
        ashlar_snapshot_list_boxes(snapshot, BOX(0, 0, 0, 9999, 3, 99), NULL, boxes, 200, &count));
    assert_int_equal(count, 200);
    for (int i = 0; i < 200; i++) {
        assert_box(boxes[i], 32.0F * (float)i, 0, 0, 32.0F * (float)i + 16, 4, 16);
        assert_int_equal(boxes[i].buried_faces, 1 << ASHLAR_FACE_POS_Y);
    }
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_floor_of_slabs_is_one_box_or_one_for_each_material) {
    jumble scene;
    init_air(&scene);
    fill_box(scene.world, BOX(-4, 3, 0, 15, 3, 15), SLAB);
    fill_box(scene.world, BOX(10, 3, 0, 15, 3, 15), WOODEN_SLAB);
    few_boxes boxes = built(scene.world, NULL);
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 0, 3, 0, 16, 3.5F, 16);
    assert_int_equal(boxes.at[0].buried_faces, 1 << ASHLAR_FACE_NEG_X);

    boxes = built(scene.world, BY_MATERIAL);
    assert_int_equal(boxes.count, 2);
    assert_box(boxes.at[1], 10, 3, 0, 16, 3.5F, 16);
    assert_int_equal(boxes.at[1].material, WOODEN_SLAB);

    /* The foot of a stair is a slab too. */
    fill_box(scene.world, BOX(15, 3, 0, 15, 3, 15), STAIR);
    boxes = built(scene.world, NULL);
    assert_int_equal(boxes.count, 2);
    assert_box(boxes.at[1], 15.5F, 3.5F, 0, 16, 4, 16);
    assert_int_equal(boxes.at[1].buried_faces, 1 << ASHLAR_FACE_NEG_Y);
    jumble_destroy(&scene);
}

TEST(a_shape_may_have_the_most_boxes_and_the_same_box_twice) {
    ashlar_material twins = {.struct_size = sizeof twins, .box_count = ASHLAR_MAX_MATERIAL_BOXES};
    for (int i = 0; i < ASHLAR_MAX_MATERIAL_BOXES; i++)
        twins.boxes[i] =
            (ashlar_material_box){{0, (uint8_t)(i / 2), 0}, {16, (uint8_t)(i / 2 + 1), 16}};
    jumble scene;
    init_air(&scene);
    scene.materials[ODD_BOXES] = twins;
    scene.materials[ODD_BOXES].layers = ASHLAR_LAYER_BODY;
    set_material(scene.world, ODD_BOXES, &twins);
    jumble_fill(&scene, BOX(1, 1, 1, 5, 1, 5), ODD_BOXES);
    ashlar_snapshot *snapshot = jumble_publish(&scene);
    box_list list = {&scene, {{0, 0, 0}, {7, 7, 7}}, ASHLAR_LAYER_BODY, false, NULL, 0};
    check_region(snapshot, &list, NULL);
    assert_int_equal(list.count, ASHLAR_MAX_MATERIAL_BOXES);
    ashlar_snapshot_release(snapshot);
    jumble_destroy(&scene);
}

TEST(layers_choose_what_is_solid_and_what_buries) {
    jumble scene;
    init_air(&scene);
    fill_box(scene.world, BOX(0, 0, 0, 3, 3, 3), GLASS);
    fill_box(scene.world, BOX(4, 0, 0, 7, 3, 3), STONE);
    fill_box(scene.world, BOX(0, -1, 0, 7, -1, 3), WATER);
    few_boxes boxes = built(scene.world, NULL);
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 0, 0, 0, 8, 4, 4);
    assert_int_equal(boxes.at[0].buried_faces, 0);

    boxes = built(scene.world, OPTIONS(.layers = ASHLAR_LAYER_SIGHT | ASHLAR_LAYER_LIQUID));
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 4, 0, 0, 8, 4, 4);
    assert_int_equal(boxes.at[0].buried_faces, 1 << ASHLAR_FACE_NEG_Y);
    assert_int_equal(built(scene.world, OPTIONS(.layers = ASHLAR_LAYER_NONE)).count, 0);
    jumble_destroy(&scene);
}

TEST(buried_rock_has_no_collider_until_a_neighbour_opens) {
    jumble scene;
    init_air(&scene);
    fill_box(scene.world, BOX(-1, -1, -1, 16, 16, 16), STONE);
    assert_int_equal(built(scene.world, NULL).count, 0);
    set_cell(scene.world, AT(5, 5, 5), FIRST_ORE);
    set_cell(scene.world, AT(5, 16, 5), PLATE);
    assert_int_equal(built(scene.world, BY_MATERIAL).count, 0);
    assert_int_equal(listed(scene.world, BOX(0, 0, 0, 15, 15, 15), NULL).at[0].buried_faces,
                     ALL_FACES);

    set_cell(scene.world, AT(5, 16, 5), TOP_SLAB);
    const few_boxes boxes = built(scene.world, NULL);
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 0, 0, 0, 16, 16, 16);
    assert_int_equal(boxes.at[0].buried_faces, ALL_FACES ^ 1 << ASHLAR_FACE_POS_Y);
    jumble_destroy(&scene);
}

TEST(an_incomplete_halo_gives_no_collider) {
    for (int face = 0; face <= 6; face++) {
        ashlar_world *world = new_air_world(NULL);
        set_cell(world, AT(5, 5, 5), STONE);
        ashlar_box gone = {0};
        if (face < 6) gone.min[face / 2] = gone.max[face / 2] = face & 1 ? 1 : -1;
        unload(world, &gone);
        ashlar_collider *collider;
        assert_int_equal(build(world, AT(0, 0, 0), NULL, &collider), ASHLAR_ERROR_UNKNOWN_SPACE);
        assert_null(collider);
        ashlar_world_destroy(world);
    }
}

TEST(a_collider_records_its_inputs_and_outlives_its_world) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    set_material(world, GLASS, SIZED(ashlar_material, .layers = FIELD_LAYER));
    fill_box(world, BOX(-3, 20, 40, 2, 20, 40), GLASS);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_snapshot_info taken = {.struct_size = sizeof taken};
    assert_ok(ashlar_snapshot_get_info(snapshot, &taken));
    ashlar_snapshot_release(snapshot);

    ashlar_collider *collider;
    assert_ok(build(world, AT(-1, 1, 2), OPTIONS(.layers = FIELD_LAYER, .flags = 1), &collider));
    const ashlar_lease *inputs;
    size_t count;
    assert_ok(ashlar_collider_get_inputs(collider, &inputs, &count));
    assert_int_equal(count, 7);
    assert_triple(inputs[0].chunk, -1, 1, 2);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(inputs[i].version, chunk_info(world, inputs[i].chunk).version);
    ashlar_world_destroy(world);

    ashlar_collider_retain(collider);
    ashlar_collider_release(collider);
    ashlar_collider_info info = {.struct_size = sizeof info};
    assert_ok(ashlar_collider_get_info(collider, &info));
    assert_triple(info.origin, -16, 16, 32);
    assert_int_equal(info.generation, taken.version);
    assert_int_equal(info.source_version, inputs[0].version);
    assert_int_equal(info.rules_version, taken.rules_version);
    assert_int_equal(info.layers, FIELD_LAYER);
    assert_int_equal(info.flags, ASHLAR_COLLIDER_KEEP_MATERIALS);
    ashlar_collider_release(collider);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(a_uniform_region_is_one_box_however_large) {
    test_random random = {7};
    for (int round = 0; round < 4 * SEEDS; round++) {
        ashlar_box chunks;
        ashlar_box region;
        float corners[6];
        for (int axis = 0; axis < 3; axis++) {
            chunks.min[axis] = random_int(&random, -40, 20);
            chunks.max[axis] = chunks.min[axis] + random_int(&random, 0, 24);
            region.min[axis] = -1000;
            region.max[axis] = 1000;
            corners[axis] = (float)(16 * chunks.min[axis] + 1000);
            corners[3 + axis] = (float)(16 * chunks.max[axis] + 1016);
        }
        ashlar_world *world = new_world(NULL);
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_load_box(edit, &chunks, STONE);
        ashlar_edit_add_background(edit, NULL, ASHLAR_AIR);
        commit_edit(edit);
        const few_boxes boxes = listed(world, &region, NULL);
        assert_int_equal(boxes.count, 1);
        assert_memory_equal(&boxes.at[0], corners, sizeof corners);
        assert_int_equal(boxes.at[0].buried_faces, 0);
        ashlar_world_destroy(world);
    }
}

TEST(the_widest_region_is_exact_at_the_end_of_the_range) {
    enum { WIDTH = ASHLAR_MAX_COLLIDER_REGION, LOW = LIMIT - WIDTH, HIGH = LIMIT - 1 };
    const ashlar_box *widest = BOX(LOW, LOW, LOW, HIGH, HIGH, HIGH);
    ashlar_world *world = new_world(NULL);
    few_boxes boxes = listed(world, widest, OPTIONS(.layers = ASHLAR_LAYER_NONE));
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 0, 0, 0, WIDTH, WIDTH, WIDTH);
    assert_int_equal(boxes.at[0].material, ASHLAR_UNKNOWN);
    assert_int_equal(boxes.at[0].buried_faces, 1 | 4 | 16);
    ashlar_world_destroy(world);

    jumble scene;
    init_air(&scene);
    set_cell(scene.world, AT(HIGH, HIGH, HIGH), PLATE);
    boxes = listed(scene.world, widest, NULL);
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], WIDTH - 1, WIDTH - 1, WIDTH - 1, WIDTH, WIDTH - 0.9375F, WIDTH);
    assert_int_equal(boxes.at[0].buried_faces, 0);
    jumble_destroy(&scene);
}

TEST(a_short_array_gets_the_first_boxes_and_an_error) {
    ashlar_world *world = new_air_world(NULL);
    for (int32_t x = 0; x < 10; x += 2) set_cell(world, AT(x, 0, 0), STONE);
    const few_boxes all = listed(world, BOX(0, 0, 0, 9, 0, 0), NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    few_boxes some = {0};
    assert_int_equal(
        ashlar_snapshot_list_boxes(snapshot, BOX(0, 0, 0, 9, 0, 0), NULL, some.at, 3, &some.count),
        ASHLAR_ERROR_LIMIT);
    assert_int_equal(some.count, 5);
    assert_memory_equal(some.at, all.at, 3 * sizeof all.at[0]);
    assert_int_equal(some.at[3].material, ASHLAR_AIR);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(building_survives_a_refused_allocation_and_listing_makes_none) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .allocator = &counter.allocator));
    fill_box(world, BOX(-3, -3, -3, 3, 3, 3), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *halo = new_halo(snapshot, AT(0, 0, 0));
    const int64_t requests = counter.requests;
    const int64_t bytes = counter.live_bytes;
    assert_int_equal(listed(world, BOX(-9, -9, -9, 9, 9, 9), NULL).count, 8);
    assert_int_equal(counter.requests, requests);

    ashlar_collider *collider;
    counter.refuse = requests + 1;
    assert_int_equal(ashlar_collider_build(halo, NULL, &collider), ASHLAR_ERROR_MEMORY);
    assert_null(collider);
    assert_int_equal(counter.live_bytes, bytes);
    assert_ok(ashlar_collider_build(halo, NULL, &collider));
    assert_int_equal(counter.requests, requests + 2);
    ashlar_collider_release(collider);
    ashlar_halo_destroy(halo);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
    assert_int_equal(counter.live_bytes, 0);
}

TEST(bad_options_and_regions_are_refused) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_collider *collider;
    ashlar_collider_box box;
    size_t count = 1;
    const ashlar_box *cell = BOX(0, 0, 0, 0, 0, 0);
    const ashlar_collider_options *bad_options[] = {OPTIONS(.flags = 4), OPTIONS(.layers = 1 << 4),
                                                    &(ashlar_collider_options){0}};
    for (size_t i = 0; i < COUNT_OF(bad_options); i++) {
        assert_refused(ashlar_collider_get_footprint(bad_options[i], &(ashlar_footprint){0}));
        assert_refused(build(world, AT(0, 0, 0), bad_options[i], &collider));
        assert_refused(ashlar_snapshot_list_boxes(snapshot, cell, bad_options[i], &box, 1, &count));
    }
    const ashlar_box *bad_regions[] = {NULL, BOX(0, 1, 0, 0, 0, 0), BOX(LIMIT, 0, 0, LIMIT, 0, 0),
                                       BOX(0, 0, 0, 0, 0, ASHLAR_MAX_COLLIDER_REGION),
                                       BOX(-LIMIT, 0, 0, LIMIT - 1, 0, 0)};
    for (size_t i = 0; i < COUNT_OF(bad_regions); i++)
        assert_refused(ashlar_snapshot_list_boxes(snapshot, bad_regions[i], NULL, &box, 1, &count));
    assert_refused(ashlar_snapshot_list_boxes(NULL, cell, NULL, &box, 1, &count));
    assert_refused(ashlar_snapshot_list_boxes(snapshot, cell, NULL, NULL, 1, &count));
    assert_refused(ashlar_snapshot_list_boxes(snapshot, cell, NULL, &box, 1, NULL));
    assert_int_equal(count, 0);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(bad_halos_and_outputs_are_refused) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(0, 0, 0), STONE);
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_halo *narrow;
    ashlar_collider *collider;
    assert_ok(
        ashlar_halo_create(snapshot, AT(0, 0, 0), &(ashlar_footprint){.neighbors = 6}, &narrow));
    assert_refused(ashlar_collider_build(narrow, NULL, &collider));
    assert_refused(ashlar_collider_build(NULL, NULL, &collider));
    assert_refused(build(world, AT(0, 0, 0), NULL, NULL));
    assert_refused(ashlar_collider_get_footprint(NULL, NULL));

    const ashlar_collider_box *boxes;
    const ashlar_lease *inputs;
    size_t count;
    assert_ok(build(world, AT(0, 0, 0), NULL, &collider));
    assert_refused(ashlar_collider_get_boxes(collider, NULL, &count));
    assert_refused(ashlar_collider_get_boxes(collider, &boxes, NULL));
    assert_refused(ashlar_collider_get_inputs(collider, NULL, &count));
    assert_refused(ashlar_collider_get_inputs(collider, &inputs, NULL));
    assert_refused(ashlar_collider_get_info(collider, NULL));
    assert_refused(ashlar_collider_get_info(collider, &(ashlar_collider_info){0}));
    assert_refused(ashlar_collider_get_info(NULL, SIZED(ashlar_collider_info, .flags = 0)));
    assert_ok(ashlar_collider_get_inputs(NULL, &inputs, &count));
    assert_int_equal(count, 0);
    ashlar_collider_retain(NULL);
    ashlar_collider_release(collider);
    ashlar_halo_destroy(narrow);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

static void add_overlay(ashlar_world *world, const ashlar_overlay *overlay) {
    ashlar_edit *edit = begin_edit(world);
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit, overlay, &id));
    commit_edit(edit);
}

TEST(a_chunk_whose_solids_are_all_hidden_has_no_collider) {
    ashlar_world *world = new_air_world(NULL);
    set_cell(world, AT(5, 5, 5), STONE);
    add_overlay(world, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                             .cells = {{5, 5, 5}, {5, 5, 5}}));
    ashlar_collider *collider;
    assert_ok(build(world, AT(0, 0, 0), NULL, &collider));
    assert_null(collider);
    ashlar_world_destroy(world);
}

TEST(a_thin_object_far_into_a_region_rounds_outward) {
    ashlar_world *world = new_air_world(NULL);
    add_overlay(world, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_OBJECT, .material = STONE,
                             .min = {999998.99, 1, 1}, .max = {999999.01, 2, 2}));
    const few_boxes boxes = listed(world, BOX(0, 0, 0, 1000000, 3, 3), NULL);
    assert_int_equal(boxes.count, 1);
    assert_box(boxes.at[0], 999998.9375F, 1, 1, 999999.0625F, 2, 2);
    ashlar_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colliders_match_the_cells_of_random_worlds),
        cmocka_unit_test(regions_match_the_cells_of_random_worlds),
        cmocka_unit_test(more_blocks_than_can_wait_are_all_listed),
        cmocka_unit_test(a_floor_of_slabs_is_one_box_or_one_for_each_material),
        cmocka_unit_test(a_shape_may_have_the_most_boxes_and_the_same_box_twice),
        cmocka_unit_test(layers_choose_what_is_solid_and_what_buries),
        cmocka_unit_test(buried_rock_has_no_collider_until_a_neighbour_opens),
        cmocka_unit_test(an_incomplete_halo_gives_no_collider),
        cmocka_unit_test(a_collider_records_its_inputs_and_outlives_its_world),
        cmocka_unit_test(a_uniform_region_is_one_box_however_large),
        cmocka_unit_test(the_widest_region_is_exact_at_the_end_of_the_range),
        cmocka_unit_test(a_short_array_gets_the_first_boxes_and_an_error),
        cmocka_unit_test(building_survives_a_refused_allocation_and_listing_makes_none),
        cmocka_unit_test(bad_options_and_regions_are_refused),
        cmocka_unit_test(bad_halos_and_outputs_are_refused),
        cmocka_unit_test(a_chunk_whose_solids_are_all_hidden_has_no_collider),
        cmocka_unit_test(a_thin_object_far_into_a_region_rounds_outward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
