/* Callers built against older and newer headers. */
#include "base/sized.h"
#include "support/support.h"

#include <string.h>

TEST(a_struct_from_before_it_grew_is_neither_read_nor_written_past_its_size) {
    uint32_t theirs[4] = {8, 5, 6, 7};
    uint32_t ours[4] = {1, 1, 1, 1};
    assert_true(ashlari_read_sized(ours, sizeof ours, 8, theirs));
    assert_memory_equal(ours, ((uint32_t[4]){8, 5, 0, 0}), sizeof ours);
    ashlari_write_sized(theirs, (const uint32_t[4]){16, 1, 2, 3}, sizeof ours);
    assert_memory_equal(theirs, ((uint32_t[4]){8, 1, 6, 7}), sizeof ours);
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
    const uint32_t sizes[] = {0, sizeof(void *), sizeof(ashlar_world_options) - 8,
                              sizeof(ashlar_world_options) + 1, 1U << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ashlar_world *world;
        assert_refused(
            ashlar_world_create(&(ashlar_world_options){.struct_size = sizes[i]}, &world, NULL));
        assert_null(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_struct_from_before_it_grew_is_neither_read_nor_written_past_its_size),
        cmocka_unit_test(a_longer_struct_is_taken_only_if_its_tail_is_zero),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
