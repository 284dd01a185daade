/* The glTF export, read back byte by byte. */
#include "common/file.h"
#include "common/gltf.h"
#include "common/output.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct glb {
    file_bytes file;
    char *json;
    const unsigned char *binary;
    size_t triangles;
} glb;

static uint32_t word_at(const unsigned char *at) {
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Destroys the world. */
static glb export_world(ashlar_world *world, const char *name) {
    glb g = {0};
    ashlar_error error;
    update_world(world);
    ashlar_snapshot *snapshot = take_snapshot(world);
    assert_true(gltf_save(snapshot, name, "test_gltf.glb", &g.triangles, &error));
    assert_true(file_read("test_gltf.glb", &g.file, &error));
    remove("test_gltf.glb");
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);

    const unsigned char *bytes = g.file.data;
    assert_memory_equal(bytes, "glTF\2\0\0\0", 8);
    assert_int_equal(word_at(bytes + 8), g.file.size);
    assert_memory_equal(bytes + 16, "JSON", 4);
    const size_t length = word_at(bytes + 12);
    assert_int_equal(length % 4, 0);
    g.json = memcpy(calloc(length + 1, 1), bytes + 20, length);
    if (20 + length == g.file.size) return g;
    assert_int_equal(word_at(bytes + 20 + length), g.file.size - 28 - length);
    assert_memory_equal(bytes + 24 + length, "BIN", 4);
    g.binary = bytes + 28 + length;
    return g;
}

static void assert_says(const glb *g, const char *text) {
    if (!strstr(g->json, text)) fail_msg("%s is not in %s", text, g->json);
}

static void discard(glb *g) {
    free(g->json);
    free(g->file.data);
}

TEST(stone_and_glass_keep_their_places_and_colours) {
    ashlar_world *world = new_air_world(NULL);
    set_material(world, 1, SIZED(ashlar_material, .color = {255, 128, 0, 255}));
    set_material(world, 2,
                 SIZED(ashlar_material, .pass = ASHLAR_PASS_TRANSLUCENT, .color = {0, 0, 255, 51}));
    set_cell(world, AT(-15, 2, 35), 1);
    fill_box(world, BOX(-14, 2, 35, -13, 2, 35), 2);
    glb g = export_world(world, "pane");
    assert_int_equal(g.triangles, 22);
    assert_says(&g, "\"translation\":[-16,0,32]");
    assert_says(&g, "\"count\":44,\"type\":\"VEC3\",\"min\":[1,2,3],\"max\":[4,3,4]");
    assert_says(&g, "\"byteOffset\":72,\"componentType\":5123,\"count\":30");
    assert_says(&g, "\"name\":\"translucent\",\"alphaMode\":\"BLEND\"");
    /* sRGB 128 is 0.21586 in linear light. */
    const uint16_t colors[2][4] = {{65535, 14146, 0, 65535}, {0, 0, 65535, 13107}};
    for (size_t i = 0; i < 44; i++) assert_memory_equal(g.binary + 32 * i + 24, colors[i >= 24], 8);
    discard(&g);
}

TEST(a_large_mesh_gets_long_indices) {
    ashlar_world *world = new_air_world(NULL);
    ashlar_edit *edit = begin_edit(world);
    for (int id = 1; id <= 2; id++)
        ashlar_edit_set_material(edit, id, SIZED(ashlar_material, .pass = ASHLAR_PASS_CUTOUT));
    EACH_POINT (cell, BOX(0, 0, 0, 15, 15, 15))
        ashlar_edit_set_cell(edit, cell, 1 + (cell[0] + cell[1] + cell[2]) % 2);
    commit_edit(edit);
    glb g = export_world(world, "");
    assert_says(&g, "\"componentType\":5125,\"count\":147456");
    assert_int_equal(word_at(g.file.data + g.file.size - 8), 98303);
    discard(&g);
}

TEST(an_empty_scene_has_no_arrays_and_its_name_stays_text) {
    glb g = export_world(new_air_world(NULL), "\"}],\"x\":\\\n%s");
    assert_null(g.binary);
    assert_says(&g, "\"scenes\":[{\"name\":\"\\u0022}],\\u0022x\\u0022:\\u005c\\u000a%s\"}]}");
    discard(&g);
}

TEST(only_valid_utf8_reaches_the_json) {
    const char *const cases[][2] = {
        {"\xC3\xA9\xE2\x82\xAC\xF0\x9F\xA7\xB1", "\"\xC3\xA9\xE2\x82\xAC\xF0\x9F\xA7\xB1\""},
        {"\xE9t\xE9", "\"\\ufffdt\\ufffd\""},
        {"\xC0\xA2", "\"\\ufffd\\ufffd\""},
        {"\xED\xA0\x80", "\"\\ufffd\\ufffd\\ufffd\""},
        {"\xF4\x90\x80\x80", "\"\\ufffd\\ufffd\\ufffd\\ufffd\""},
        {"\xE2\x82\"", "\"\\ufffd\\ufffd\\u0022\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        output out = {0};
        output_json_string(&out, cases[i][0]);
        output_bytes(&out, "", 1);
        assert_string_equal(out.data, cases[i][1]);
        free(out.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stone_and_glass_keep_their_places_and_colours),
        cmocka_unit_test(a_large_mesh_gets_long_indices),
        cmocka_unit_test(an_empty_scene_has_no_arrays_and_its_name_stays_text),
        cmocka_unit_test(only_valid_utf8_reaches_the_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
