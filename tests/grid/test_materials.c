#include "grid/snapshot/root.h"
#include "support/block_set.h"

#include <math.h>
#include <string.h>

static ashlar_material_id find(const ashlar_world *world, const char *name) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    ashlar_material_id id;
    assert_ok(ashlar_snapshot_find_material(snapshot, name, &id));
    ashlar_snapshot_release(snapshot);
    return id;
}

TEST(every_field_reads_back_and_older_snapshots_keep_their_table) {
    ashlar_world *world = new_world(NULL);
    ashlar_snapshot *before = take_snapshot(world);
    const ashlar_material ladder = {.struct_size = sizeof ladder,
                                    .pass = ASHLAR_PASS_CUTOUT,
                                    .name = "ladder",
                                    .textures = {1, 2, 3, 4, 5, 6},
                                    .color = {9, 8, 7, 6},
                                    .cull_group = 3,
                                    .layers = 1U << 31,
                                    .nav_flags = ASHLAR_NAV_CLIMB,
                                    .nav_cost = 2.5F,
                                    .box_count = 1,
                                    .boxes = {{{0, 0, 0}, {16, 16, 2}}}};
    set_material(world, ASHLAR_LAST_MATERIAL, &ladder);
    const ashlar_material read = material_in(world, ASHLAR_LAST_MATERIAL);
    assert_memory_equal(&read, &ladder, sizeof read);
    assert_int_equal(find(world, "ladder"), ASHLAR_LAST_MATERIAL);
    assert_int_equal(find(world, ""), ASHLAR_UNKNOWN);
    assert_int_equal(world_info(world).rules_version, 1);
    set_material(world, ASHLAR_LAST_MATERIAL, &ladder);
    assert_int_equal(world_info(world).rules_version, 1);

    ashlar_material old = {.struct_size = sizeof old};
    assert_ok(ashlar_snapshot_get_material(before, ASHLAR_LAST_MATERIAL, &old));
    assert_true(old.pass == ASHLAR_PASS_OPAQUE && old.box_count == 0 && old.nav_cost == 1);
    assert_int_equal(old.layers, ASHLAR_LAYER_RAY | ASHLAR_LAYER_SIGHT | ASHLAR_LAYER_BODY);
    set_material(world, 2, SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT));
    assert_int_equal(material_in(world, 2).layers, ASHLAR_LAYER_RAY | ASHLAR_LAYER_BODY);
    assert_int_equal(material_in(world, ASHLAR_AIR).layers, ASHLAR_LAYER_NONE);
    ashlar_snapshot_release(before);
    ashlar_world_destroy(world);
}

static void assert_commit_names(ashlar_edit *edit, const char *cause) {
    ashlar_error error;
    assert_refused(ashlar_edit_commit(edit, NULL, &error));
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
}

TEST(invalid_materials_are_refused_with_their_cause) {
    ashlar_world *world = new_world(NULL);
    ashlar_material endless = {.struct_size = sizeof endless};
    memset(endless.name, 'x', sizeof endless.name);
    const struct {
        ashlar_material_id id;
        const ashlar_material *material;
        const char *cause;
    } cases[] = {
        {ASHLAR_AIR, SIZED(ashlar_material, .pass = 0), "ids"},
        {ASHLAR_UNKNOWN, SIZED(ashlar_material, .pass = 0), "ids"},
        {1, NULL, "NULL"},
        {1, &endless, "NUL"},
        {1, SIZED(ashlar_material, .pass = 5), "pass"},
        {1, SIZED(ashlar_material, .layers = 16), "layer"},
        {1, SIZED(ashlar_material, .nav_flags = 64), "flag"},
        {1, SIZED(ashlar_material, .nav_cost = NAN), "cost"},
        {1, SIZED(ashlar_material, .box_count = 33), "boxes"},
        {1, SIZED(ashlar_material, .box_count = 1), "empty"},
        {1, SIZED(ashlar_material, .box_count = 1, .boxes = {{{0, 0, 0}, {16, 17, 16}}}), "leaves"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ashlar_edit *edit = begin_edit(world);
        assert_refused(ashlar_edit_set_material(edit, cases[i].id, cases[i].material));
        assert_commit_names(edit, cases[i].cause);
    }
    assert_int_equal(world_info(world).rules_version, 0);
    ashlar_world_destroy(world);
}

#define BAD(...) SIZED(ashlar_material, .name = "odd", __VA_ARGS__)
#define BAD_BOX(...) BAD(.collision_box_count = 1, .collision_boxes = {{__VA_ARGS__}})
#define BAD_QUAD(...) BAD(.model_quad_count = 1, .model = &(ashlar_model_quad){__VA_ARGS__})
#define TRIANGLE .corners = {{0}, {1}, {0, 1}}

TEST(a_bad_level_box_model_or_liquid_fails_the_commit_by_name) {
    ashlar_world *world = new_world(NULL);
    define_block_set(world, 1);
    const ashlar_model_quad good = {TRIANGLE};
    const struct {
        const ashlar_material *material;
        const char *cause;
    } cases[] = {
        {BAD(.emission = {0, 0, 16}), "emission"},
        {BAD(.opacity = 16), "opacity"},
        {BAD(.variant = 24), "variant"},
        {BAD(.texture_turns = {[5] = 4}), "turns"},
        {BAD(.collision_box_count = 33), "collision boxes"},
        {BAD_BOX({0, 0, 0}, {16, 25, 16}), "collision box"},
        {BAD_BOX({0, 0, 0}, {16, 16, 17}), "collision box"},
        {BAD_BOX({0, 16, 0}, {16, 24, 16}), "collision box"},
        {BAD_BOX({3, 0, 0}, {3, 16, 16}), "collision box"},
        {BAD(.pass = ASHLAR_PASS_LIQUID, .liquid_level = 17), "level"},
        {BAD(.liquid_level = 8), "level"},
        {BAD(.liquid = 1 + SET_WATER), "opaque cube"},
        {BAD(.pass = ASHLAR_PASS_LIQUID, .liquid = 1 + SET_WATER), "neither a liquid"},
        {BAD(.pass = ASHLAR_PASS_CUTOUT, .liquid = 1 + SET_GLASS), "not a liquid"},
        {BAD(.pass = ASHLAR_PASS_CUTOUT, .liquid = 1 + SET_KELP), "not a liquid"},
        {BAD(.pass = ASHLAR_PASS_CUTOUT, .liquid = 999), "not a liquid"},
        {BAD(.pass = ASHLAR_PASS_CUTOUT, .liquid = ASHLAR_UNKNOWN), "UNKNOWN"},
        {BAD(.model_quad_count = 1), "NULL"},
        {BAD(.model_quad_count = 257, .model = &good), "256"},
        {BAD(.model_quad_count = 1, .model = &good, .pass = ASHLAR_PASS_NONE), "invisible"},
        {BAD_QUAD(.corners = {{0}, {16}, {0, 16}}), "corner"},
        {BAD_QUAD(.corners = {{0}, {1}, {0, NAN}}), "corner"},
        {BAD_QUAD(.corners = {{0}, {1}, {0.5F}}), "area"},
        {BAD_QUAD(TRIANGLE, .uv = {{0, INFINITY}}), "finite"},
        {BAD_QUAD(TRIANGLE, .hidden_by = 64), "face"},
        {BAD_QUAD(TRIANGLE, .flags = 2), "flag"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_material(edit, 50, cases[i / 2].material);
        assert_commit_names(edit, i % 2 ? "50 \"odd\"" : cases[i / 2].cause);
    }
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_material(edit, 1 + SET_WATER, SIZED(ashlar_material, .name = "ice"));
    assert_commit_names(edit, "\"kelp\"");
    assert_int_equal(world_info(world).rules_version, 1);
    ashlar_world_destroy(world);
}

static void assert_optics(const ashlar_world *world, int id, uint32_t opacity, uint32_t red) {
    ashlar_snapshot *snapshot = take_snapshot(world);
    const ashlari_traits *traits = ashlari_traits_of(snapshot->materials, id);
    assert_int_equal(ashlari_opacity_of(traits), opacity);
    assert_int_equal(ashlari_emission_of(traits)[0], red);
    ashlar_snapshot_release(snapshot);
}

TEST(defaults_follow_the_shape_and_the_liquid) {
    ashlar_world *world = new_world(NULL);
    define_block_set(world, 1);
    const uint8_t opacities[SET_WET_STAIR] = {15, 0, 2, 2, 1, 1, 1, 1, 0, 0, 2, 1, 0};
    for (int i = 0; i < SET_WET_STAIR; i++)
        assert_optics(world, 1 + i, opacities[i], i == SET_LAVA ? 15 : 0);
    assert_optics(world, ASHLAR_AIR, 0, 0);
    assert_optics(world, 999, 15, 0);
    assert_int_equal(material_in(world, 1 + SET_FLOWER).layers, ASHLAR_LAYER_RAY);
    assert_true(material_in(world, 1 + SET_FENCE).layers & ASHLAR_LAYER_BODY);

    ashlar_material water = material_in(world, 1 + SET_WATER);
    water.opacity = 5;
    water.emission[0] = 3;
    set_material(world, 1 + SET_WATER, &water);
    assert_optics(world, 1 + SET_KELP, 5, 3);
    ashlar_world_destroy(world);
}

TEST(a_lent_model_can_be_rotated_over_itself) {
    ashlar_world *world = new_world(NULL);
    const ashlar_model_quad quad = {.corners = {{1, 0, 0}, {1, 1, 0}, {1, 1, 0.5F}, {1, 0, 0.5F}},
                                    .hidden_by = 1 << ASHLAR_FACE_POS_X};
    set_material(world, 1,
                 SIZED(ashlar_material, .model_quad_count = 1, .model = &quad,
                       .collision_box_count = 1, .collision_boxes = {{{6, 2, 0}, {10, 24, 16}}}));
    const ashlar_material lent = material_in(world, 1);
    assert_true(lent.model != &quad);
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_rotated_materials(edit, 1, 24, &lent);
    commit_edit(edit);
    const ashlar_material turned = material_in(world, 2);
    assert_memory_equal(turned.model->corners[2], ((float[]){0.5F, 1, 0}), 3 * sizeof(float));
    assert_int_equal(turned.model->hidden_by, 1 << ASHLAR_FACE_NEG_Z);
    assert_memory_equal(turned.collision_boxes, ((uint8_t[]){0, 2, 6, 16, 24, 10}), 6);
    const ashlar_material upside_down = material_in(world, 1 + 4);
    assert_memory_equal(upside_down.collision_boxes, ((uint8_t[]){6, 0, 0, 10, 14, 16}), 6);

    /* Turning a quarter turn three times more gives the first again. */
    edit = begin_edit(world);
    ashlar_edit_set_rotated_materials(edit, 30, 4, &turned);
    commit_edit(edit);
    const ashlar_material both[2] = {material_in(world, 1), material_in(world, 33)};
    assert_true(materials_match(&both[0], &both[1]));
    ashlar_world_destroy(world);
}

TEST(names_are_unique_but_can_be_swapped_in_one_edit) {
    ashlar_world *world = new_world(NULL);
    set_material(world, 1, SIZED(ashlar_material, .name = "stone"));
    set_material(world, 2, SIZED(ashlar_material, .name = "dirt"));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_set_material(edit, 300, SIZED(ashlar_material, .name = "stone"));
    assert_commit_names(edit, "1 and 300");
    edit = begin_edit(world);
    ashlar_edit_set_material(edit, 1, SIZED(ashlar_material, .name = "dirt"));
    ashlar_edit_set_material(edit, 2, SIZED(ashlar_material, .name = "stone"));
    commit_edit(edit);
    assert_int_equal(find(world, "stone"), 2);
    ashlar_world_destroy(world);
}

/* Where a variant has put the face that had texture `face`, as a unit vector. */
static void direction_of(const ashlar_material *variant, uint32_t face, int out[3]) {
    memset(out, 0, 3 * sizeof *out);
    for (int to = 0; to < 6; to++) {
        if (variant->textures[to] == face) out[to / 2] = to & 1 ? 1 : -1;
    }
}

TEST(variants_are_the_24_rotations_and_turn_boxes_with_textures) {
    const ashlar_material base = {.struct_size = sizeof base,
                                  .name = "knob",
                                  .textures = {0, 1, 2, 3, 4, 5},
                                  .box_count = 1,
                                  .boxes = {{{9, 10, 11}, {12, 14, 16}}}};
    for (ashlar_up up = ASHLAR_UP_Y; up <= ASHLAR_UP_Z; up++) {
        ashlar_world *world = new_world(SIZED(ashlar_world_options, .up = up));
        ashlar_edit *edit = begin_edit(world);
        ashlar_edit_set_rotated_materials(edit, 10, 24, &base);
        commit_edit(edit);
        assert_int_equal(find(world, "knob"), 10);
        assert_int_equal(find(world, "knob#23"), 33);
        const uint32_t top = up == ASHLAR_UP_Y ? ASHLAR_FACE_POS_Y : ASHLAR_FACE_POS_Z;
        const uint32_t horizontal = up == ASHLAR_UP_Y ? ASHLAR_FACE_POS_Z : ASHLAR_FACE_POS_Y;
        const uint32_t tops[6] = {top,        top - 1,       ASHLAR_FACE_POS_X, ASHLAR_FACE_NEG_X,
                                  horizontal, horizontal - 1};
        for (int i = 0; i < 24; i++) {
            const ashlar_material variant = material_in(world, 10 + i);
            assert_int_equal(variant.textures[tops[i / 4]], top);
            for (int k = 0; k < i; k++) {
                const ashlar_material other = material_in(world, 10 + k);
                assert_memory_not_equal(variant.textures, other.textures, sizeof other.textures);
            }
            int images[3][3];
            for (int axis = 0; axis < 3; axis++) direction_of(&variant, 2 * axis + 1, images[axis]);
            for (int a = 0; a < 3; a++) {
                const int b = (a + 1) % 3;
                const int c = (a + 2) % 3;
                assert_int_equal(images[0][b] * images[1][c] - images[0][c] * images[1][b],
                                 images[2][a]);
                int low = 8;
                int high = 8;
                for (int from = 0; from < 3; from++) {
                    low += images[from][a] * (base.boxes[0].min[from] - 8);
                    high += images[from][a] * (base.boxes[0].max[from] - 8);
                }
                assert_int_equal(variant.boxes[0].min[a], low < high ? low : high);
                assert_int_equal(variant.boxes[0].max[a], low < high ? high : low);
            }
        }
        /* Counter-clockwise from above. */
        const ashlar_material quarter = material_in(world, 11);
        assert_int_equal(
            quarter.textures[up == ASHLAR_UP_Y ? ASHLAR_FACE_NEG_Z : ASHLAR_FACE_POS_Y],
            ASHLAR_FACE_POS_X);
        ashlar_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_reads_back_and_older_snapshots_keep_their_table),
        cmocka_unit_test(invalid_materials_are_refused_with_their_cause),
        cmocka_unit_test(a_bad_level_box_model_or_liquid_fails_the_commit_by_name),
        cmocka_unit_test(defaults_follow_the_shape_and_the_liquid),
        cmocka_unit_test(a_lent_model_can_be_rotated_over_itself),
        cmocka_unit_test(names_are_unique_but_can_be_swapped_in_one_edit),
        cmocka_unit_test(variants_are_the_24_rotations_and_turn_boxes_with_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
