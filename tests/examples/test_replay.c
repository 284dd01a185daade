/* What each verb of a replay script answers, and what is said of a line that cannot be run. */
#include "import/vox/vox_builder.h"
#include "replay/script.h"
#include "support/support.h"

#include <string.h>

typedef struct replay_result {
    char answers[1024];
    ashlar_error error;
} replay_result;

static replay_result run_script(const void *script, size_t size) {
    replay_result result = {0};
    FILE *out = tmpfile();
    assert_non_null(out);
    const bool ok = script_run(script, size, out, &result.error);
    assert_int_equal(ok, result.error.status == ASHLAR_OK);
    assert_int_equal(fseek(out, 0, SEEK_SET), 0);
    result.answers[fread(result.answers, 1, sizeof result.answers - 1, out)] = '\0';
    fclose(out);
    return result;
}

static void assert_answers(const char *script, const char *want) {
    const replay_result result = run_script(script, strlen(script));
    assert_string_equal(result.error.message, "");
    assert_string_equal(result.answers, want);
}

TEST(cells_lists_a_ray_without_a_world) {
    assert_answers("cells 0.25 0.25 0.5  1 0.5 0  2  interior high ()\n",
                   "cells 0 0 0 0 1 0 0 0.75 1 1 0 1.5 2 1 0 1.75\n");
}

TEST(queries_see_every_edit_before_them) {
    assert_answers("known 0 0 0 1 0 0\n"
                   "fill -5 0 0 5 0 0 1\n"
                   "fill 0 0 0 2 0 0 0\n"
                   "ray 0.5 0.5 0.5 1 0 0 40 xyz high (] = hit 2.5\n"
                   "unload 0 0 0\n"
                   "ray 20.5 0.5 0.5 -1 0 0 40 xyz high (]\n"
                   "known 0 0 0 0 0 0\n"
                   "ray 0.5 0.5 0.5 1 0 0 20 xyz high (]\n"
                   "fill 0 0 0 0 0 0 1\n"
                   "world afresh\n"
                   "ray 0.5 0.5 0.5 1 0 0 20 xyz high (]\n",
                   "hit 2.5 3 0 0\nunknown 4.5 15 0 0\nmiss\nunknown 0 0 0 0\n");
}

static void assert_says(const char *script, const char *words) {
    assert_non_null(strstr(run_script(script, strlen(script)).error.message, words));
}

TEST(lit_gives_four_digits_for_each_cell) {
    const char *script = "optics 2 15 15 9 0\nsky 32\nknown -1 -1 -1 1 1 1\nlit 1 0 0\n"
                         "chunk 0 0 0 1 2 1 0 1 1 4093 0\nlit 0 0 0\n";
    const char *want = "unknown\nlight 0f90fe800000fa40";
    assert_memory_equal(run_script(script, strlen(script)).answers, want, strlen(want));
    assert_says("lit 0 0 0\n", "light is off");
    assert_says("known 0 0 0 0 0 0\nsky 32\n", "before any chunk");
    assert_says("sky 33\n", "not a multiple of 16");
    assert_says("chunk 0 0 0 4095 1\n", "after 4095 of 4096 cells");
    assert_says("chunk 0 0 0 4095 1 2 0\n", "from 1 to 1");
}

TEST(shapes_add_up_box_by_box) {
    assert_answers("shape 7 0 0 0 1 0.5 1\n"
                   "shape 7 0.5 0.5 0 1 1 1\n"
                   "known 0 0 0 0 0 0\n"
                   "fill 2 0 0 2 0 0 7\n"
                   "ray 0.5 0.25 0.5 1 0 0 5 xyz high (]\n"
                   "ray 0.5 0.75 0.5 1 0 0 5 xyz high (]\n",
                   "hit 1.5 2 0 0\nhit 2 2 0 0\n");
}

TEST(sweep_answers_for_each_shape_and_outcome) {
    assert_answers("known 0 0 0 0 0 0\n"
                   "fill 0 0 0 15 0 15 1\n"
                   "sweep box 0.25 1 0.25  8 4 8  0 -4 0\n"
                   "sweep sphere 0.5  8 2.5 8  0 -4 0\n"
                   "sweep capsule 0 1.5 0 0.5  8 6 8  0 -4 0\n"
                   "sweep sphere 0.5  8 1.5 8  4 0 0\n"
                   "sweep sphere 0.5  8 1.25 8  0 4 0\n"
                   "sweep box 1 1 1  8 11 8  0 8 0\n",
                   "hit 0.5 0 1 0\nhit 0.25 0 1 0\nhit 0.75 0 1 0\nmiss\noverlap\nunknown 0.5\n");
}

TEST(mesh_gives_the_cells_that_own_each_quad) {
    assert_answers("known -2 -1 -1 0 1 1\n"
                   "mesh faces -1 0 0\n"
                   "fill -4 1 2 -3 3 5 2\n"
                   "mesh greedy -1 0 0\n"
                   "mesh greedy 0 0 0\n",
                   "quads\n"
                   "quads -x 2 -4 1 2 -4 3 5 +x 2 -3 1 2 -3 3 5 -y 2 -4 1 2 -3 1 5"
                   " +y 2 -4 3 2 -3 3 5 -z 2 -4 1 2 -3 3 2 +z 2 -4 1 5 -3 3 5\n"
                   "unknown\n");
}

TEST(vox_measures_a_file_and_goes_on_after_a_bad_one) {
    const char *path = "Replay sample.vox";
    vox_file sample = vox_sample();
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(sample.bytes, 1, sample.size, file), sample.size);
    fclose(file);
    vox_free(&sample);
    assert_answers("vox absent.vox\nvox Replay sample.vox  \nVOX \"Replay sample.vox\" # quoted\n",
                   "error absent.vox: cannot open it: No such file or directory\n"
                   "vox 6 40 40 22 32\nvox 6 40 40 22 32\n");
    remove(path);
}

TEST(a_script_saved_by_notepad_gives_the_same_answers) {
    const char *text = "Known\t0 0 0 0 0 0\r\nFILL 3.0\xA0"
                       "0 0 3 0 0 1\r\nRay .5 .5 .5 +1 0 0 9 XYZ High (]";
    uint8_t utf16[256] = {0xFF, 0xFE};
    for (size_t i = 0; text[i]; i++) utf16[2 + 2 * i] = (uint8_t)text[i];
    assert_string_equal(run_script(utf16, 2 + 2 * strlen(text)).answers, "hit 2.5 3 0 0\n");
    assert_non_null(
        strstr(run_script(utf16 + 2, 2 * strlen(text)).error.message, "no byte-order mark"));
    assert_non_null(
        strstr(run_script(text, strlen(text)).error.message, "save the script as UTF-8"));
}

TEST(a_bad_line_ends_the_run_with_its_number_and_cause) {
    const char *cases[][2] = {
        {"dig 0 0 0", "\"dig\" is not a verb"},
        {"fill 0 0 0 1 1 1", "ends too soon, at M (fill CELL CELL M)"},
        {"fill 0 0 0 1 1 1 1 1", "one word too many"},
        {"fill 0 0.5 0 1 1 1 1", "0.5 is not a whole number"},
        {"fill 0 0 0 1 1 1 65535", "from 0 to 65534"},
        {"known 0 2 0 1 1 1", "y runs from 2 down to 1"},
        {"unload 0 0 1e9", "from -67108864 to 67108863"},
        {"shape 5 0 0 0 1 0.3 1", "0.3 is not a multiple of 1/16"},
        {"ray 0,5 0 0 1 0 0 1 xyz high (]", "ORIGIN: \"0,5\" has a comma"},
        {"ray 0 0 0 inf 0 0 1 xyz high (]", "DIRECTION must be finite"},
        {"ray 0 0 0 1 0 0 -1 xyz high (]", "END must not be negative"},
        {"ray 0 0 0 1 0 0 1 xyz up (]", "\"up\" is not one of high low both between"},
        {"ray 0 0 0 1 0 0 1 xyz between (]", "needs CONTACT interior"},
        {"cells 0 0 0 1 0 0 inf xyz high (]", "lower END"},
        {"sweep cone 1 0 0 0 1 0 0", "\"cone\" is not one of box sphere capsule"},
        {"sweep box 1 0 1 0 0 0 1 0 0", "HALF must be from 2^-16 to 256"},
        {"sweep sphere -1 0 0 0 1 0 0", "R must be from 2^-16 to 256"},
        {"sweep sphere 1 0 0 0 1 0", "ends too soon, at MOTION"},
        {"sweep sphere 1 0 0 0 2e9 0 0", "must stay within"},
        {"sweep capsule 0 256 0 1 0 0 0 1 0 0", "reaches more than 256"},
        {"vox", "at PATH"},
        {"vox #2.vox", "at PATH"},
        {"vox \"\"", "at PATH"},
        {"vox caf\xE9.vox", "save the script as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char script[256];
        snprintf(script, sizeof script, "mesh faces 0 0 0\r\r%s\nmesh faces 0 0 0\n", cases[i][0]);
        const replay_result result = run_script(script, strlen(script));
        assert_string_equal(result.answers, "unknown\n");
        assert_memory_equal(result.error.message, "line 3: ", 8);
        if (!strstr(result.error.message, cases[i][1])) fail_msg("%s", result.error.message);
    }
}

TEST(an_empty_file_is_not_taken_for_a_script_without_queries) {
    assert_string_equal(run_script("", 0).error.message, "the script is empty");
    assert_answers("# nothing yet", "");
}

TEST(a_hash_inside_a_path_starts_no_comment) {
    const char *cases[][2] = {
        {"castle#2.vox", "castle#2.vox"},
        {"my castle#2.vox\t# the \"second\"", "my castle#2.vox"},
        {"a=b#.vox = error", "a=b#.vox"},
        {"\"castle #2 = new.vox\"", "castle #2 = new.vox"},
        {"\"#2.vox\"# the \"second\"", "#2.vox"},
        {"'Bob's #2.vox' = error", "Bob's #2.vox"},
        {"Bob's.vox # Bob's", "Bob's.vox"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char script[64], want[128];
        snprintf(script, sizeof script, "vox %s\n", cases[i][0]);
        snprintf(want, sizeof want, "error %s: cannot open it: No such file or directory\n",
                 cases[i][1]);
        assert_answers(script, want);
    }
    assert_answers("mesh faces 0 0 0#a comment, in Latin-1: \xE9\n", "unknown\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_lists_a_ray_without_a_world),
        cmocka_unit_test(queries_see_every_edit_before_them),
        cmocka_unit_test(lit_gives_four_digits_for_each_cell),
        cmocka_unit_test(shapes_add_up_box_by_box),
        cmocka_unit_test(sweep_answers_for_each_shape_and_outcome),
        cmocka_unit_test(mesh_gives_the_cells_that_own_each_quad),
        cmocka_unit_test(vox_measures_a_file_and_goes_on_after_a_bad_one),
        cmocka_unit_test(a_script_saved_by_notepad_gives_the_same_answers),
        cmocka_unit_test(a_bad_line_ends_the_run_with_its_number_and_cause),
        cmocka_unit_test(an_empty_file_is_not_taken_for_a_script_without_queries),
        cmocka_unit_test(a_hash_inside_a_path_starts_no_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
