/* Callers built against older and newer headers. */
#include "support/support.h"

#include <string.h>

TEST(a_shorter_struct_is_neither_read_nor_written_past_its_size) {
    ashlar_world_options options;
    memset(&options, 0xFF, sizeof options);
    options.struct_size = offsetof(ashlar_world_options, cell_size);
    options.up = ASHLAR_UP_Z;
    ashlar_world *world = new_world(&options);
    ashlar_snapshot *snapshot = take_snapshot(world);

    ashlar_snapshot_info info = {.struct_size = offsetof(ashlar_snapshot_info, version),
                                 .version = 77};
    assert_ok(ashlar_snapshot_get_info(snapshot, &info));
    assert_int_equal(info.struct_size, offsetof(ashlar_snapshot_info, version));
    assert_int_equal(info.up, ASHLAR_UP_Z);
    assert_true(info.cell_size == 1);
    assert_int_equal(info.version, 77);
    ashlar_snapshot_release(snapshot);
    ashlar_world_destroy(world);
}

TEST(a_longer_struct_is_taken_only_if_its_tail_is_zero) {
    struct {
        ashlar_world_options known;
        uint64_t tail;
    } longer = {{.struct_size = sizeof longer}, 1};
    ashlar_world *world;
    ashlar_error error;
    assert_refused(ashlar_world_create(&longer.known, &world, &error));
    assert_non_null(strstr(error.message, "struct_size"));
    longer.tail = 0;
    assert_ok(ashlar_world_create(&longer.known, &world, &error));
    assert_string_equal(error.message, "");

    struct {
        ashlar_world_metrics known;
        uint64_t tail;
    } metrics = {{.struct_size = sizeof metrics}, 5};
    assert_ok(ashlar_world_get_metrics(world, &metrics.known));
    assert_int_equal(metrics.tail, 0);
    ashlar_world_destroy(world);
}

TEST(impossible_sizes_are_refused) {
    const uint32_t sizes[] = {0, 3, 12, 1U << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ashlar_world *world;
        assert_refused(
            ashlar_world_create(&(ashlar_world_options){.struct_size = sizes[i]}, &world, NULL));
        assert_null(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shorter_struct_is_neither_read_nor_written_past_its_size),
        cmocka_unit_test(a_longer_struct_is_taken_only_if_its_tail_is_zero),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
