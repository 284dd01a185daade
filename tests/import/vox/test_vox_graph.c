/* Where the scene graph puts voxels, and which it shows. */
#include "import/vox/vox_checks.h"

#include <stdio.h>

TEST(a_y_up_world_gets_the_scene_turned_not_mirrored) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 2, 3, 4, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 0, 2, 0, 3, 0, 0, 3, 4}, 4);
    /* From the lowest corner, at z = -3: (0,0,2), (1,0,2), (0,0,0) and (0,3,2). */
    const vox_cell want[] = {{{0, 0, -1}, 1}, {{1, 0, -1}, 2}, {{0, 0, -3}, 3}, {{0, 3, -1}, 4}};
    vox_assert_shows(&file, ASHLAR_UP_Y, want, 4);
}

TEST(a_mirrored_instance_runs_backward) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 3, 1, 1, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 3}, 3);
    vox_add_transform(&file, 0, 1, "_t=10 0 0;_r=20");
    vox_add_shape(&file, 1, 0);
    const vox_cell want[] = {{{10, 0, 0}, 1}, {{9, 0, 0}, 2}, {{8, 0, 0}, 3}};
    vox_assert_shows(&file, ASHLAR_UP_Z, want, 3);
}

static bool is_rotation(int bits) {
    return bits % 4 < 3 && bits / 4 % 4 < 3 && bits % 4 != bits / 4 % 4;
}

/* point = R * point + shift, with the matrix written out. */
static void move_point(int bits, const double shift[3], double point[3]) {
    const int columns[3] = {bits % 4, bits / 4 % 4, 3 - bits % 4 - bits / 4 % 4};
    double moved[3];
    for (int row = 0; row < 3; row++) {
        double matrix_row[3] = {0};
        matrix_row[columns[row]] = bits & 16 << row ? -1 : 1;
        moved[row] = shift[row];
        for (int column = 0; column < 3; column++) moved[row] += matrix_row[column] * point[column];
    }
    for (int row = 0; row < 3; row++) point[row] = moved[row];
}

static int32_t round_down(double value) {
    return (int32_t)(value + 1000) - 1000;
}

static void check_nested_rotations(int outer, int inner, ashlar_up up) {
    static const uint8_t voxels[] = {0, 0, 0, 1, 18, 0, 0, 2, 0, 3, 0, 3, 1, 2, 4, 4};
    vox_file file = vox_begin(150);
    vox_add_model(&file, 21, 4, 5, voxels, 4);
    char frame[40];
    snprintf(frame, sizeof frame, "_r=%d;_t=-7 15 2", outer);
    vox_add_transform(&file, 0, 1, frame);
    vox_add_group(&file, 1, (int32_t[]){2}, 1);
    snprintf(frame, sizeof frame, "_r=%d;_t=3 -1 11", inner);
    vox_add_transform(&file, 2, 3, frame);
    vox_add_shape(&file, 3, 0);

    vox_cell want[4];
    for (int i = 0; i < 4; i++) {
        const uint8_t *v = &voxels[4 * i];
        double p[3] = {v[0] + 0.5 - 10, v[1] + 0.5 - 2, v[2] + 0.5 - 2};
        move_point(inner, (double[]){3, -1, 11}, p);
        move_point(outer, (double[]){-7, 15, 2}, p);
        const bool y_up = up == ASHLAR_UP_Y;
        want[i] = (vox_cell){
            {round_down(p[0]), round_down(y_up ? p[2] : p[1]), round_down(y_up ? -p[1] : p[2])},
            v[3]};
    }
    vox_assert_shows(&file, up, want, 4);
}

TEST(all_48_rotations_compose_as_matrices_do) {
    int pairs = 0;
    for (int outer = 0; outer < 128; outer++) {
        for (int inner = 0; inner < 128; inner++) {
            if (!is_rotation(outer) || !is_rotation(inner)) continue;
            check_nested_rotations(outer, inner, ASHLAR_UP_Y);
            check_nested_rotations(outer, inner, ASHLAR_UP_Z);
            pairs++;
        }
    }
    assert_int_equal(pairs, 48 * 48);
}

TEST(hidden_nodes_and_layers_hide_all_below_them) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    vox_add_transform(&file, 0, 1, "");
    vox_add_group(&file, 1, (int32_t[]){2, 3, 4, 5}, 4);
    vox_add_full_transform(&file, 2, "_hidden=1", 6, 0, (const char *[]){"_t=1 0 0", NULL});
    vox_add_full_transform(&file, 3, "", 6, 7, (const char *[]){"_t=2 0 0", NULL});
    vox_add_full_transform(&file, 4, "_hidden=0", 6, 0, (const char *[]){"_t=3 0 0", NULL});
    vox_add_full_transform(&file, 5, "", 6, 99, (const char *[]){"_t=4 0 0", NULL});
    vox_add_group(&file, 6, (int32_t[]){7}, 1);
    vox_add_transform(&file, 7, 8, "");
    vox_add_shape(&file, 8, 0);
    vox_add_layer(&file, 0, "_name=shown;_hidden=0");
    vox_add_layer(&file, 7, "_name=spare;_hidden=1");
    vox_assert_shows(&file, ASHLAR_UP_Z, (vox_cell[]){{{3, 0, 0}, 1}, {{4, 0, 0}, 1}}, 2);
}

TEST(the_earliest_keyframe_shows_wherever_it_is_listed) {
    vox_file file = vox_begin(200);
    for (uint8_t color = 1; color <= 3; color++) vox_add_dot(&file, color);
    const char *frames[] = {"_f=12;_t=1 0 0", "_f=7;_t=2 0 0", "_f=7;_t=3 0 0", "_f=9", NULL};
    vox_add_full_transform(&file, 0, "", 1, -1, frames);
    vox_begin_chunk(&file, "nSHP");
    vox_put_int(&file, 1);
    vox_put_dict(&file, "");
    vox_put_int(&file, 3);
    for (int32_t model = 0; model < 3; model++) {
        vox_put_int(&file, model);
        vox_put_dict(&file, (const char *[]){"_f=10", "_f=4", "_f=5"}[model]);
    }
    vox_end_chunk(&file);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{2, 0, 0}, 2}, 1);
}

TEST(without_a_graph_only_the_first_model_shows) {
    vox_file file = vox_begin(200);
    vox_begin_chunk(&file, "PACK");
    vox_put_int(&file, 2);
    vox_end_chunk(&file);
    vox_add_model(&file, 8, 8, 8, (uint8_t[]){1, 2, 3, 4}, 1);
    vox_add_dot(&file, 5);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{1, 2, 3}, 4}, 1);
}

TEST(an_empty_model_still_takes_an_id) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 4, 4, 4, NULL, 0);
    vox_add_dot(&file, 9);
    vox_add_transform(&file, 0, 1, "");
    vox_add_group(&file, 1, (int32_t[]){2, 3}, 2);
    vox_add_shape(&file, 2, 0);
    vox_add_shape(&file, 3, 1);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{0, 0, 0}, 9}, 1);
}

TEST(a_file_without_models_is_an_empty_scene) {
    vox_file file = vox_begin(150);
    vox_assert_shows(&file, ASHLAR_UP_Y, NULL, 0);
    file = vox_begin(150);
    vox_add_transform(&file, 0, 1, "");
    vox_add_group(&file, 1, NULL, 0);
    vox_assert_shows(&file, ASHLAR_UP_Z, NULL, 0);
}

TEST(the_version_decides_which_overlapping_instance_wins) {
    for (int32_t version = 150; version <= 200; version += 50) {
        vox_file file = vox_begin(version);
        vox_add_dot(&file, 1);
        vox_add_dot(&file, 2);
        vox_add_transform(&file, 0, 1, "");
        vox_add_group(&file, 1, (int32_t[]){2, 3}, 2);
        vox_add_shape(&file, 2, 0);
        vox_add_shape(&file, 3, 1);
        vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{0, 0, 0}, version == 150 ? 2 : 1}, 1);
    }
}

TEST(stray_voxels_are_dropped_and_the_last_repeat_wins) {
    const uint8_t voxels[][4] = {{1, 1, 1, 5},   {0, 0, 0, 0}, {2, 0, 0, 6}, {0, 2, 0, 6},
                                 {0, 0, 255, 6}, {1, 1, 1, 7}, {1, 1, 1, 0}};
    vox_file file = vox_begin(150);
    vox_add_model(&file, 2, 2, 2, (const uint8_t *)voxels, 7);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{1, 1, 1}, 7}, 1);
}

TEST(chunks_come_in_any_order_and_unknown_ones_are_skipped) {
    vox_file file = vox_begin(200);
    vox_add_shape(&file, 900, 0);
    vox_begin_chunk(&file, "META");
    vox_put(&file, "oddXYZI", 7);
    vox_end_chunk(&file);
    /* Its last four bytes become its children. */
    vox_patch(&file, file.chunk_start + 4, 3);
    vox_patch(&file, file.chunk_start + 8, 4);
    vox_add_transform(&file, 0, 900, "_t=-1 -2 -3");
    vox_add_dot(&file, 255);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{-1, -2, -3}, 255}, 1);
}

TEST(a_main_size_that_is_too_small_loses_nothing) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    vox_patch(&file, VOX_MAIN_SIZE_AT, 0);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{0, 0, 0}, 1}, 1);
}

TEST(the_largest_model_may_straddle_chunks) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 256, 256, 256, (uint8_t[]){0, 0, 0, 1, 255, 255, 255, 2}, 2);
    vox_add_transform(&file, 0, 1, "_t=1 1 1");
    vox_add_shape(&file, 1, 0);
    const vox_cell want[] = {{{-127, -127, -127}, 1}, {{128, 128, 128}, 2}};
    vox_assert_shows(&file, ASHLAR_UP_Z, want, 2);
}

TEST(a_scene_may_reach_the_end_of_the_range) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    vox_add_transform(&file, 0, 1, "_t=1073741823 -1073741824 -1073741824");
    vox_add_shape(&file, 1, 0);
    const vox_cell want = {{ASHLAR_CELL_LIMIT - 1, -ASHLAR_CELL_LIMIT, ASHLAR_CELL_LIMIT - 1}, 1};
    vox_assert_shows(&file, ASHLAR_UP_Y, &want, 1);
}

TEST(stray_bytes_after_main_are_ignored) {
    const char trailers[][40] = {"", "\r\n\x1A", "Exported by some tool, version 1.2.3",
                                 "VOX \x96\0\0\0MAIN", "XYZI\xFF\xFF"};
    for (size_t i = 0; i < COUNT_OF(trailers); i++) {
        for (size_t size = 1; size <= sizeof trailers[i]; size++) {
            vox_file file = vox_begin(150);
            vox_add_dot(&file, 1);
            vox_put(&file, trailers[i], size);
            vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{0, 0, 0}, 1}, 1);
        }
    }
}

TEST(a_main_size_that_is_too_small_hides_no_truncation) {
    for (int32_t main_size = 0; main_size < 24; main_size++) {
        vox_file file = vox_begin(150);
        vox_add_dot(&file, 1);
        vox_patch(&file, VOX_MAIN_SIZE_AT, main_size);
        vox_put(&file, "\n", 1);
        vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{0, 0, 0}, 1}, 1);

        file = vox_begin(150);
        vox_add_dot(&file, 1);
        vox_patch(&file, VOX_MAIN_SIZE_AT, main_size);
        file.size--;
        vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "truncated: the XYZI chunk");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_y_up_world_gets_the_scene_turned_not_mirrored),
        cmocka_unit_test(a_mirrored_instance_runs_backward),
        cmocka_unit_test(all_48_rotations_compose_as_matrices_do),
        cmocka_unit_test(hidden_nodes_and_layers_hide_all_below_them),
        cmocka_unit_test(the_earliest_keyframe_shows_wherever_it_is_listed),
        cmocka_unit_test(without_a_graph_only_the_first_model_shows),
        cmocka_unit_test(an_empty_model_still_takes_an_id),
        cmocka_unit_test(a_file_without_models_is_an_empty_scene),
        cmocka_unit_test(the_version_decides_which_overlapping_instance_wins),
        cmocka_unit_test(stray_voxels_are_dropped_and_the_last_repeat_wins),
        cmocka_unit_test(chunks_come_in_any_order_and_unknown_ones_are_skipped),
        cmocka_unit_test(a_main_size_that_is_too_small_loses_nothing),
        cmocka_unit_test(the_largest_model_may_straddle_chunks),
        cmocka_unit_test(a_scene_may_reach_the_end_of_the_range),
        cmocka_unit_test(stray_bytes_after_main_are_ignored),
        cmocka_unit_test(a_main_size_that_is_too_small_hides_no_truncation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
