/* The .vox reader, and the import of what it accepts. */
#include "fuzz/fuzz.h"
#include "import/vox/vox_builder.h"

static void import(const ashlar_vox *vox, ashlar_up up, const ashlar_allocator *allocator) {
    ashlar_world *world =
        new_air_world(SIZED(ashlar_world_options, .up = up, .byte_budget = 4 << 20,
                            .allocator = allocator, .artifacts = ASHLAR_ARTIFACT_NONE));
    ashlar_edit *edit = begin_edit(world);
    ashlar_edit_import_vox(edit, vox, NULL);
    ashlar_edit_result result = {.struct_size = sizeof result};
    const ashlar_status status = ashlar_edit_commit(edit, &result, NULL);
    REQUIRE(status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY);
    ashlar_box bounds;
    REQUIRE(ashlar_vox_get_bounds(vox, up, &bounds) == ASHLAR_OK);
    REQUIRE(status != ASHLAR_OK || memcmp(&bounds, &result.changed_cells, sizeof bounds) == 0);
    ashlar_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    test_allocator counter;
    test_allocator_init(&counter);
    ashlar_vox *vox;
    ashlar_error error;
    const ashlar_status status = ashlar_vox_create(
        data, size,
        SIZED(ashlar_vox_options, .byte_budget = 64 << 20, .allocator = &counter.allocator), &vox,
        &error);
    fuzz_check_status(status, &error);
    REQUIRE((vox != NULL) == (status == ASHLAR_OK));
    if (vox) import(vox, size % 2, &counter.allocator);
    ashlar_vox_destroy(vox);
    REQUIRE(counter.live_bytes == 0);
    return 0;
}

static vox_file shared_instances(void) {
    vox_file file = vox_begin(200);
    vox_add_model(&file, 3, 20, 2, (const uint8_t[]){0, 0, 0, 1, 2, 19, 1, 200}, 2);
    vox_add_dot(&file, 7);
    vox_add_transform(&file, 0, 1, "_t=-5 100000 3");
    vox_add_group(&file, 1, (const int32_t[]){2, 3, 4}, 3);
    vox_add_transform(&file, 2, 5, "_r=20;_t=10 0 0");
    vox_add_transform(&file, 3, 5, "_r=105");
    vox_add_full_transform(&file, 4, "_hidden=0", 6, 1,
                           (const char *const[]){"_f=1;_t=1 2 3", "_f=0", NULL});
    vox_add_shape(&file, 5, 0);
    vox_add_shape(&file, 6, 1);
    vox_add_layer(&file, 1, "_hidden=1");
    vox_add_material(&file, 200, "_type=_glass;_trans=0.25;_alpha=0.5");
    return file;
}

void fuzz_make_seeds(seed_sink *sink) {
    vox_file files[] = {vox_sample(), shared_instances(), vox_begin(150)};
    vox_add_dot(&files[2], 1);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        sink(files[i].bytes, files[i].size);
        vox_free(&files[i]);
    }
}
