/* Sweeps over every truncation, every damaged byte and every failed allocation. */
#include "import/vox/vox_checks.h"

#include <stdlib.h>

TEST(a_file_cut_at_any_byte_is_truncated) {
    vox_file whole = vox_sample();
    for (size_t size = 1; size < whole.size; size++) {
        /* An exact copy, so that a sanitizer sees any read past the cut. */
        vox_file cut = {.bytes = malloc(size), .capacity = size};
        vox_put(&cut, whole.bytes, size);
        vox_assert_refused(&cut, ASHLAR_ERROR_CORRUPT, "truncated");
    }
    vox_free(&whole);
}

TEST(a_damaged_byte_is_explained_or_imports) {
    vox_file file = vox_sample();
    ashlar_world *world = vox_create_world(ASHLAR_UP_Y, NULL);
    for (size_t at = 0; at < file.size; at++) {
        const uint8_t original = file.bytes[at];
        const uint8_t damages[] = {0, 255, original ^ 1, original ^ 4};
        for (size_t i = 0; i < sizeof damages; i++) {
            file.bytes[at] = damages[i];
            ashlar_vox *vox;
            ashlar_error error;
            if (ashlar_vox_create(file.bytes, file.size, NULL, &vox, &error) == ASHLAR_OK) {
                assert_ok(vox_import(world, vox, NULL, NULL));
            } else {
                assert_string_not_equal(error.message, "");
            }
            ashlar_vox_destroy(vox);
        }
        file.bytes[at] = original;
    }
    ashlar_world_destroy(world);
    vox_free(&file);
}

TEST(reading_survives_the_failure_of_any_allocation) {
    vox_file file = vox_sample();
    for (int64_t n = 1;; n++) {
        test_allocator counter;
        test_allocator_init(&counter);
        counter.refuse = n;
        const ashlar_vox_options options = {.struct_size = sizeof options,
                                            .allocator = &counter.allocator};
        ashlar_vox *vox;
        ashlar_error error;
        const ashlar_status status =
            ashlar_vox_create(file.bytes, file.size, &options, &vox, &error);
        ashlar_vox_destroy(vox);
        assert_int_equal(counter.live_bytes, 0);
        assert_int_equal(status, counter.requests >= n ? ASHLAR_ERROR_MEMORY : ASHLAR_OK);
        assert_int_equal(error.status, status);
        if (status == ASHLAR_OK) break;
    }
    vox_free(&file);
}

TEST(reading_keeps_to_its_budget) {
    vox_file file = vox_sample();
    const ashlar_vox_options options = {.struct_size = sizeof options, .byte_budget = 2000};
    ashlar_vox *vox;
    assert_int_equal(ashlar_vox_create(file.bytes, file.size, &options, &vox, NULL),
                     ASHLAR_ERROR_MEMORY);
    vox_free(&file);
}

TEST(an_import_that_runs_out_of_memory_changes_nothing) {
    const vox_cell want[] = {{{-20, -1, 0}, 1}, {{-19, -1, 0}, 2}, {{19, 0, 1}, 1},
                             {{5, -20, 20}, 1}, {{5, -19, 20}, 2}, {{4, 19, 21}, 1}};
    vox_file file = vox_sample();
    ashlar_vox *vox = vox_accept(&file);
    bool refused = true;
    for (int64_t n = 1; refused; n++) {
        test_allocator counter;
        test_allocator_init(&counter);
        ashlar_world *world = vox_create_world(ASHLAR_UP_Z, &counter.allocator);
        const uint64_t version = world_info(world).version;
        counter.refuse = counter.requests + n;
        const ashlar_status status = vox_import(world, vox, NULL, NULL);
        refused = counter.requests >= counter.refuse;
        counter.refuse = 0;
        if (status != ASHLAR_OK) {
            assert_int_equal(status, ASHLAR_ERROR_MEMORY);
            assert_int_equal(world_info(world).version, version);
            vox_assert_cells(world, NULL, 0);
            assert_ok(vox_import(world, vox, NULL, NULL));
        }
        vox_assert_cells(world, want, 6);
        ashlar_world_destroy(world);
        assert_int_equal(counter.live_bytes, 0);
    }
    ashlar_vox_destroy(vox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_byte_is_truncated),
        cmocka_unit_test(a_damaged_byte_is_explained_or_imports),
        cmocka_unit_test(reading_survives_the_failure_of_any_allocation),
        cmocka_unit_test(reading_keeps_to_its_budget),
        cmocka_unit_test(an_import_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
