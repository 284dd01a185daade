/* A scene's lifetime and accessors. */
#include "base/error.h"
#include "base/sized.h"
#include "import/vox/container.h"
#include "import/vox/graph.h"
#include "import/vox/palette.h"

static ashlar_status create_empty(const ashlar_vox_options *options, ashlar_vox **out_vox) {
    ashlari_heap *heap;
    ASHLARI_TRY(ashlari_heap_create(options->allocator, options->byte_budget, &heap));
    ashlar_vox *vox = ashlari_allocate_zeroed(heap, sizeof *vox);
    /* From here on the scene's own bytes keep the heap alive. */
    ashlari_heap_abandon(heap);
    if (!vox) return ASHLAR_ERROR_MEMORY;
    vox->heap = heap;
    vox->models = ashlari_array_make(heap, sizeof(ashlari_vox_model));
    vox->instances = ashlari_array_make(heap, sizeof(ashlari_vox_instance));
    vox->bounds = ashlari_vox_empty_bounds();
    ashlari_vox_set_default_palette(vox);
    *out_vox = vox;
    return ASHLAR_OK;
}

static ashlar_status read_file(ashlar_vox *vox, ashlari_vox_cursor file, ashlar_error *error) {
    ashlari_vox_reader reader = {
        .vox = vox,
        .error = error,
        .nodes = ashlari_array_make(vox->heap, sizeof(ashlari_vox_node)),
        .node_numbers = ashlari_array_make(vox->heap, sizeof(uint32_t)),
        .hidden_layers = ashlari_array_make(vox->heap, sizeof(bool)),
    };
    ashlar_status status = ashlari_vox_read_container(&reader, file);
    if (status == ASHLAR_OK) status = ashlari_vox_flatten(&reader);
    ashlari_array_clear(&reader.nodes);
    ashlari_array_clear(&reader.node_numbers);
    ashlari_array_clear(&reader.hidden_layers);
    if (status == ASHLAR_OK || status == ASHLAR_ERROR_MEMORY) ashlari_report(error, status);
    return status;
}

ashlar_status ashlar_vox_create(const void *bytes, size_t size, const ashlar_vox_options *options,
                                ashlar_vox **out_vox, ashlar_error *error) {
    if (!out_vox) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "out_vox is NULL");
    *out_vox = NULL;
    if (!bytes && size) return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT, "the bytes are NULL");
    ashlar_vox_options given;
    if (!ASHLARI_READ_SIZED(ashlar_vox_options, &given, options) || given.reserved ||
        given.reserved_pointer) {
        return ashlari_fail(error, ASHLAR_ERROR_ARGUMENT,
                            "the options have a wrong struct_size or set an unknown field");
    }
    ashlar_vox *vox;
    ashlar_status status = create_empty(&given, &vox);
    if (status != ASHLAR_OK) return ashlari_report(error, status);

    status = read_file(vox, (ashlari_vox_cursor){.at = bytes, .left = size}, error);
    if (status == ASHLAR_OK) {
        *out_vox = vox;
    } else {
        ashlar_vox_destroy(vox);
    }
    return status;
}

void ashlar_vox_destroy(ashlar_vox *vox) {
    if (!vox) return;
    ashlari_vox_model *models = vox->models.items;
    for (size_t i = 0; i < vox->models.count; i++) ashlari_array_clear(&models[i].voxels);
    ashlari_array_clear(&vox->models);
    ashlari_array_clear(&vox->instances);
    ashlari_free(vox->heap, vox, sizeof *vox);
}

ashlar_status ashlar_vox_get_bounds(const ashlar_vox *vox, ashlar_up up, ashlar_box *out_cells) {
    if (!vox || up > ASHLAR_UP_Z || !out_cells) return ASHLAR_ERROR_ARGUMENT;
    /* An empty scene gets a box of size 0. The inverted box that the reader uses would overflow a
     * caller's max - min. */
    *out_cells = (ashlar_box){{0, 0, 0}, {-1, -1, -1}};
    const ashlari_vox_transform to_world_axes = ashlari_vox_to_world_axes(up);
    /* The range of cells is symmetric under a flip, so this cannot fail. */
    if (vox->instances.count)
        (void)ashlari_vox_transform_box(&to_world_axes, &vox->bounds, out_cells);
    return ASHLAR_OK;
}

ashlar_status ashlar_vox_get_used_colors(const ashlar_vox *vox,
                                         uint8_t out_used[ASHLAR_VOX_COLORS]) {
    if (!vox || !out_used) return ASHLAR_ERROR_ARGUMENT;
    for (uint32_t c = 0; c < ASHLAR_VOX_COLORS; c++) out_used[c] = ashlari_vox_uses(vox, c);
    return ASHLAR_OK;
}

ashlar_status ashlar_vox_get_material(const ashlar_vox *vox, uint32_t color,
                                      ashlar_material *out_material) {
    if (!vox || color == 0 || color >= ASHLAR_VOX_COLORS ||
        !ASHLARI_CAN_WRITE_SIZED(ashlar_material, out_material)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    ashlar_material material;
    ashlari_vox_describe_color(vox->palette[color], color, &material);
    ashlari_write_sized(out_material, &material, sizeof material);
    return ASHLAR_OK;
}
