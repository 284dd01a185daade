/* Callers built against older and newer headers. */
#include "base/first_sizes.h"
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
    const uint32_t sizes[] = {0, sizeof(void *), ASHLARI_FIRST_SIZE_ashlar_world_options - 8,
                              sizeof(ashlar_world_options) + 1, 1U << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ashlar_world *world;
        assert_refused(
            ashlar_world_create(&(ashlar_world_options){.struct_size = sizes[i]}, &world, NULL));
        assert_null(world);
    }
}

static void assert_names(ashlar_world_options options, const char *cause) {
    options.struct_size = sizeof options;
    ashlar_world *world;
    ashlar_error error;
    assert_refused(ashlar_world_create(&options, &world, &error));
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
}

#define ASSERT_NAMES(kind, field, value)                                                           \
    assert_names(                                                                                  \
        (ashlar_world_options){                                                                    \
            .kind = &(ashlar_##kind##_options){.struct_size = sizeof(ashlar_##kind##_options),     \
                                               .field = (value)}},                                 \
        #kind " options: " #field)

TEST(a_refusal_of_nested_options_names_the_field) {
    ASSERT_NAMES(mesh, mesher, 99);
    ASSERT_NAMES(mesh, flags, 1U << 31);
    ASSERT_NAMES(mesh, span, 48);
    ASSERT_NAMES(mesh, level, ASHLAR_MAX_LEVEL + 1);
    ASSERT_NAMES(mesh, coarsest_level, ASHLAR_MAX_LEVEL + 1);
    ASSERT_NAMES(mesh, skirt_depth, ASHLAR_MAX_SKIRT_DEPTH + 1);
    ASSERT_NAMES(collider, layers, 0x10);
    ASSERT_NAMES(collider, flags, 1U << 31);
    ASSERT_NAMES(stream, essential_percent, 91);
    ASSERT_NAMES(stream, retry_delay, 65537);
    assert_names((ashlar_world_options){.stream = &(ashlar_stream_options){0}},
                 "stream options: struct_size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_struct_from_before_it_grew_is_neither_read_nor_written_past_its_size),
        cmocka_unit_test(a_longer_struct_is_taken_only_if_its_tail_is_zero),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(a_refusal_of_nested_options_names_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
