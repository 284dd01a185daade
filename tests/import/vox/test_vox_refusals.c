/* Files that are foreign, contradictory or too large, and what is said of each. */
#include "import/vox/vox_checks.h"

TEST(other_formats_are_unsupported) {
    vox_file file = {0};
    vox_put(&file, (int32_t[]){32, 32, 32, -1}, 16);
    vox_assert_refused(&file, ASHLAR_ERROR_UNSUPPORTED, "not a MagicaVoxel file");

    file = vox_begin(150);
    vox_begin_chunk(&file, "TDCZ");
    vox_end_chunk(&file);
    vox_assert_refused(&file, ASHLAR_ERROR_UNSUPPORTED, "Teardown");
}

TEST(a_broken_container_is_corrupt) {
    vox_file file = vox_sample();
    vox_patch(&file, VOX_MAIN_SIZE_AT, -1);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "the MAIN chunk should hold 4294967295 bytes");

    file = vox_sample();
    file.bytes[8] = '\n';
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "the first chunk is ?AIN");

    file = vox_sample();
    vox_patch(&file, file.chunk_start + 4, INT32_MAX);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "truncated: the MATL chunk");

    file = vox_begin(150);
    vox_begin_chunk(&file, "XYZI");
    vox_put_int(&file, 0);
    vox_end_chunk(&file);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "before any SIZE");
}

TEST(counts_beyond_their_chunk_are_corrupt) {
    const int32_t counts[] = {2, INT32_MAX, -1};
    for (int i = 0; i < 3; i++) {
        vox_file file = vox_begin(150);
        vox_add_dot(&file, 1);
        vox_patch(&file, file.size - 8, counts[i]);
        vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "XYZI chunk at byte 44 is too short");

        file = vox_begin(150);
        vox_add_group(&file, 0, (int32_t[]){1}, 1);
        vox_patch(&file, file.size - 8, counts[i]);
        vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "nGRP chunk at byte 20 is too short");

        file = vox_begin(150);
        vox_add_transform(&file, 0, 1, "");
        vox_patch(&file, file.size - 4, counts[i]);
        vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "nTRN chunk at byte 20 is too short");
    }
}

TEST(sizes_and_ids_out_of_range_are_refused) {
    vox_file file = vox_begin(150);
    vox_add_model(&file, 1, 257, 1, NULL, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "model 0 has a side of 257");

    file = vox_begin(150);
    vox_add_model(&file, 1, 1, -1, NULL, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "model 0 has a side of -1");

    file = vox_begin(150);
    vox_add_shape(&file, ASHLAR_MAX_VOX_NODES, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "a node has id 1048576");

    file = vox_begin(150);
    vox_add_layer(&file, INT32_MAX, "_hidden=1");
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "a layer has id 2147483647");

    file = vox_begin(150);
    for (int i = 0; i <= ASHLAR_MAX_VOX_MODELS; i++) vox_add_model(&file, 1, 1, 1, NULL, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "more than 262144 models");
}

static void assert_frame_refused(const char *frame, ashlar_status status, const char *cause) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    vox_add_transform(&file, 0, 1, frame);
    vox_add_shape(&file, 1, 0);
    vox_assert_refused(&file, status, cause);
}

TEST(unreadable_frames_are_corrupt) {
    const char *rotations[] = {"_r=0", "_r=5", "_r=7", "_r=12", "_r=132", "_r=-4", "_r=", "_r=4x"};
    for (size_t i = 0; i < COUNT_OF(rotations); i++) {
        assert_frame_refused(rotations[i], ASHLAR_ERROR_CORRUPT, "node 0 has a rotation");
    }
    const char *shifts[] = {"_t=1 2", "_t=1 2 3 4", "_t=1.5 2 3", "_t=1-2-3", "_t=1 - 3"};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        assert_frame_refused(shifts[i], ASHLAR_ERROR_CORRUPT, "node 0 has a translation");
    }
    assert_frame_refused("_f=first", ASHLAR_ERROR_CORRUPT, "frame number");
}

TEST(translations_never_wrap_around) {
    assert_frame_refused("_t=1073741824 0 0", ASHLAR_ERROR_LIMIT, "translations put node 1");
    assert_frame_refused("_t=0 4294967296 0", ASHLAR_ERROR_LIMIT, "translations");
    assert_frame_refused("_t=0 0 -18446744073709551616", ASHLAR_ERROR_LIMIT, "translations");

    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    for (int32_t id = 0; id < 8; id++) vox_add_transform(&file, id, id + 1, "_t=536870912 0 0");
    vox_add_shape(&file, 8, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "translations");
}

TEST(dangling_and_repeated_ids_are_corrupt) {
    vox_file file = vox_begin(150);
    vox_add_transform(&file, 0, 5, "");
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "node 5 is missing");

    file = vox_begin(150);
    vox_add_group(&file, 1, NULL, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "node 0 is missing");

    file = vox_begin(150);
    vox_add_transform(&file, 0, 1, "");
    vox_add_shape(&file, 1, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "node 1 names model 0, but the file has 0");

    file = vox_begin(150);
    vox_add_shape(&file, 0, -1);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "negative model");

    file = vox_sample();
    vox_add_shape(&file, 3, 0);
    vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "node 3 occurs twice");
}

TEST(a_cycle_is_corrupt_even_when_hidden) {
    for (int hidden = 0; hidden < 2; hidden++) {
        vox_file file = vox_begin(150);
        vox_add_full_transform(&file, 0, hidden ? "_hidden=1" : "", 1, -1, (const char *[]){NULL});
        vox_add_group(&file, 1, (int32_t[]){2}, 1);
        vox_add_transform(&file, 2, 1, "");
        vox_assert_refused(&file, ASHLAR_ERROR_CORRUPT, "cycle: node 1");
    }
}

static vox_file chain_of(int32_t length) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    for (int32_t id = 0; id < length - 1; id++) vox_add_transform(&file, id, id + 1, "_t=1 0 0");
    vox_add_shape(&file, length - 1, 0);
    return file;
}

TEST(depth_is_allowed_up_to_its_limit) {
    vox_file file = chain_of(ASHLAR_MAX_VOX_DEPTH);
    vox_assert_shows(&file, ASHLAR_UP_Z, &(vox_cell){{ASHLAR_MAX_VOX_DEPTH - 1, 0, 0}, 1}, 1);
    file = chain_of(ASHLAR_MAX_VOX_DEPTH + 1);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "nodes deep");
}

/* Places model 0 two to the power of `depth` times. */
static void add_doublings(vox_file *file, int32_t depth) {
    for (int32_t id = 0; id < depth; id++) vox_add_group(file, id, (int32_t[]){id + 1, id + 1}, 2);
    vox_add_shape(file, depth, 0);
}

TEST(shared_nodes_cannot_multiply_without_end) {
    vox_file file = vox_begin(150);
    vox_add_dot(&file, 1);
    add_doublings(&file, 80);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "more than 2097152 nodes");

    file = vox_begin(150);
    vox_add_model(&file, 256, 256, 256, (uint8_t[]){0, 0, 0, 1, 255, 255, 255, 1}, 2);
    add_doublings(&file, 11);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "more than 4194304 chunks");

    uint8_t voxels[4 * 1024];
    for (size_t i = 0; i < sizeof voxels; i++) voxels[i] = 1;
    file = vox_begin(150);
    vox_add_model(&file, 2, 2, 2, voxels, 1024);
    add_doublings(&file, 19);
    vox_assert_refused(&file, ASHLAR_ERROR_LIMIT, "more than 268435456 voxels");
}

TEST(create_checks_its_arguments) {
    ashlar_vox *vox;
    const ashlar_vox_options reserved = {.struct_size = sizeof reserved, .reserved = 1};
    assert_refused(ashlar_vox_create("VOX ", 4, NULL, NULL, NULL));
    assert_refused(ashlar_vox_create(NULL, 4, NULL, &vox, NULL));
    assert_refused(ashlar_vox_create("VOX ", 4, &reserved, &vox, NULL));
    assert_int_equal(ashlar_vox_create(NULL, 0, NULL, &vox, NULL), ASHLAR_ERROR_CORRUPT);
    /* The size alone is enough to refuse it, so no byte is read. */
    assert_int_equal(ashlar_vox_create("", (size_t)ASHLAR_MAX_VOX_BYTES + 1, NULL, &vox, NULL),
                     ASHLAR_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_formats_are_unsupported),
        cmocka_unit_test(a_broken_container_is_corrupt),
        cmocka_unit_test(counts_beyond_their_chunk_are_corrupt),
        cmocka_unit_test(sizes_and_ids_out_of_range_are_refused),
        cmocka_unit_test(unreadable_frames_are_corrupt),
        cmocka_unit_test(translations_never_wrap_around),
        cmocka_unit_test(dangling_and_repeated_ids_are_corrupt),
        cmocka_unit_test(a_cycle_is_corrupt_even_when_hidden),
        cmocka_unit_test(depth_is_allowed_up_to_its_limit),
        cmocka_unit_test(shared_nodes_cannot_multiply_without_end),
        cmocka_unit_test(create_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
