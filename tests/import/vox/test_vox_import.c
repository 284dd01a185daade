/* The options of an import, and how it meets what a world already holds. */
#include "import/vox/vox_checks.h"

#include <string.h>

/* Colours 1, 2 (glass) and 3 at x = 0, 1 and 3. */
static ashlar_vox *create_row(void) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 4, 1, 1, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 3, 0, 0, 3}, 3);
    vox_add_palette(&file);
    vox_add_material(&file, 2, "_type=_glass");
    return vox_accept(&file);
}

TEST(used_colors_are_defined_and_empty_cells_are_left_alone) {
    ashlar_vox *vox = create_row();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Z, NULL);
    fill_box(world, BOX(0, 0, 0, 3, 0, 0), 900);
    assert_ok(vox_import(world, vox, NULL, NULL));
    const vox_cell want[] = {{{0, 0, 0}, 1}, {{1, 0, 0}, 2}, {{2, 0, 0}, 900}, {{3, 0, 0}, 3}};
    vox_assert_cells(world, want, 4);
    assert_int_equal(material_in(world, 2).pass, ASHLAR_PASS_TRANSLUCENT);
    assert_int_equal(material_in(world, 3).color[1], 253);
    assert_string_equal(material_in(world, 3).name, "vox.3");
    assert_string_equal(material_in(world, 4).name, "");
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}

TEST(a_second_import_takes_its_own_ids_place_and_opacity) {
    ashlar_vox *vox = create_row();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Y, NULL);
    const ashlar_vox_import_options options = {.struct_size = sizeof options,
                                               .flags = ASHLAR_VOX_IMPORT_OPAQUE,
                                               .offset = {-2, 20, 5},
                                               .first_material = 300};
    assert_ok(vox_import(world, vox, NULL, NULL));
    assert_ok(vox_import(world, vox, &options, NULL));
    const vox_cell want[] = {{{0, 0, -1}, 1},    {{1, 0, -1}, 2},    {{3, 0, -1}, 3},
                             {{-2, 20, 4}, 300}, {{-1, 20, 4}, 301}, {{1, 20, 4}, 302}};
    vox_assert_cells(world, want, 6);
    assert_int_equal(material_in(world, 301).pass, ASHLAR_PASS_OPAQUE);
    assert_int_equal(material_in(world, 301).color[3], 255);
    assert_string_equal(material_in(world, 301).name, "vox.301");
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}

TEST(a_mapping_renumbers_carves_or_skips_and_defines_nothing) {
    ashlar_vox *vox = create_row();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Z, NULL);
    fill_box(world, BOX(0, 0, 0, 3, 0, 0), 900);
    const ashlar_material_id materials[ASHLAR_VOX_COLORS] = {0, 77, ASHLAR_AIR, ASHLAR_UNKNOWN};
    const ashlar_vox_import_options options = {.struct_size = sizeof options,
                                               .materials = materials};
    assert_ok(vox_import(world, vox, &options, NULL));
    vox_assert_cells(world, (vox_cell[]){{{0, 0, 0}, 77}, {{2, 0, 0}, 900}, {{3, 0, 0}, 900}}, 3);
    assert_string_equal(material_in(world, 77).name, "");
    assert_string_equal(material_in(world, 1).name, "");
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}

TEST(bad_options_spoil_the_edit_and_name_the_cause) {
    static const ashlar_material_id materials[ASHLAR_VOX_COLORS];
    const uint32_t size = sizeof(ashlar_vox_import_options);
    const struct {
        ashlar_vox_import_options options;
        const char *cause;
    } cases[] = {
        {{.struct_size = 0}, "struct_size"},
        {{.struct_size = size, .flags = 2}, "flags"},
        {{.struct_size = size, .first_material = ASHLAR_LAST_MATERIAL - 253}, "first_material"},
        {{.struct_size = size, .first_material = 5, .materials = materials}, "combined"},
        {{.struct_size = size, .offset = {ASHLAR_CELL_LIMIT - 3, 0, 0}}, "offset"},
        {{.struct_size = size, .offset = {0, 0, INT32_MIN}}, "offset"},
    };
    ashlar_vox *vox = create_row();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Y, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ashlar_error error = {0};
        assert_refused(vox_import(world, vox, &cases[i].options, &error));
        assert_non_null(strstr(error.message, cases[i].cause));
    }
    assert_refused(vox_import(world, NULL, NULL, NULL));
    assert_refused(ashlar_edit_import_vox(NULL, vox, NULL));
    vox_assert_cells(world, NULL, 0);
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}

TEST(an_import_that_reaches_unknown_space_changes_nothing) {
    ashlar_vox *vox = create_row();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Z, NULL);
    unload(world, BOX(1, 0, 0, 1, 0, 0));
    const ashlar_vox_import_options options = {.struct_size = sizeof options, .offset = {14, 0, 0}};
    assert_int_equal(vox_import(world, vox, &options, NULL), ASHLAR_ERROR_UNKNOWN_SPACE);
    vox_assert_cells(world, NULL, 0);
    assert_string_equal(material_in(world, 1).name, "");

    const ashlar_edit_options skip = {.struct_size = sizeof skip,
                                      .flags = ASHLAR_EDIT_SKIP_UNKNOWN};
    ashlar_edit *edit;
    assert_ok(ashlar_edit_begin(world, &skip, &edit));
    ashlar_edit_import_vox(edit, vox, &options);
    assert_ok(ashlar_edit_commit(edit, NULL, NULL));
    vox_assert_cells(world, (vox_cell[]){{{14, 0, 0}, 1}, {{15, 0, 0}, 2}}, 2);
    ashlar_world_destroy(world);
    ashlar_vox_destroy(vox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(used_colors_are_defined_and_empty_cells_are_left_alone),
        cmocka_unit_test(a_second_import_takes_its_own_ids_place_and_opacity),
        cmocka_unit_test(a_mapping_renumbers_carves_or_skips_and_defines_nothing),
        cmocka_unit_test(bad_options_spoil_the_edit_and_name_the_cause),
        cmocka_unit_test(an_import_that_reaches_unknown_space_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
