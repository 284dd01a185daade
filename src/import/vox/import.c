/* Writing a scene's instances to a world.
 *
 * An instance's voxels come in any order. A counting sort bins them by destination chunk, so each
 * chunk is written once for each instance, and empty chunks are not written at all. */
#include "base/error.h"
#include "base/platform/bits.h"
#include "base/sized.h"
#include "import/vox/palette.h"
#include "import/vox/scene.h"
#include "world/edit/edit.h"

/* A model that is not aligned reaches into one more chunk on each axis. */
enum { MAX_SPAN = ASHLAR_MAX_VOX_MODEL_SIZE / ASHLAR_CHUNK_SIZE + 1 };

/* A voxel's destination is the sum of three table lookups, one for each coordinate. The low bits of
 * the sum are the cell's index in its chunk, and the high bits are the chunk's index in the
 * instance. */
enum { INDEX_BITS = 12, INDEX_MASK = ASHLAR_CHUNK_CELLS - 1 };

typedef struct binned_voxel {
    uint16_t index; /* x + 16 * y + 256 * z */
    ashlar_material_id material;
} binned_voxel;

typedef struct importer {
    ashlar_edit *edit;
    ashlar_material_id materials[ASHLAR_VOX_COLORS];
    ashlar_material_id block[ASHLAR_CHUNK_CELLS]; /* All ASHLAR_UNKNOWN between writes. */
    /* The rest describes the current instance. */
    int32_t first_chunk[3];
    uint32_t span[3]; /* In chunks. */
    uint32_t terms[3][ASHLAR_MAX_VOX_MODEL_SIZE];
    uint32_t ends[MAX_SPAN * MAX_SPAN * MAX_SPAN + 1]; /* Where each chunk's bin ends. */
    binned_voxel binned[];
} importer;

static void set_up_instance(importer *im, const ashlari_vox_model *model,
                            const ashlari_vox_transform *transform) {
    ashlar_box cells;
    /* This cannot fail: the whole scene's bounds were checked. */
    (void)ashlari_vox_transform_box(transform, &model->bounds, &cells);
    uint32_t chunk_stride = 1U << INDEX_BITS;
    for (int i = 0; i < 3; i++) {
        im->first_chunk[i] = cells.min[i] >> 4;
        im->span[i] = (uint32_t)((cells.max[i] >> 4) - im->first_chunk[i] + 1);
        ASHLARI_ASSERT(im->span[i] <= MAX_SPAN);
        const int from = transform->axis[i];
        for (int32_t c = model->bounds.min[from]; c <= model->bounds.max[from]; c++) {
            const int32_t cell =
                (int32_t)ashlari_vox_transform_cell(transform, i, (int32_t[3]){c, c, c});
            const uint32_t chunk = (uint32_t)((cell >> 4) - im->first_chunk[i]);
            im->terms[from][c] = chunk * chunk_stride + ((uint32_t)(cell & 15) << 4 * i);
        }
        chunk_stride *= im->span[i];
    }
}

static uint32_t locate(const importer *im, ashlari_voxel voxel) {
    return im->terms[0][voxel.cell[0]] + im->terms[1][voxel.cell[1]] + im->terms[2][voxel.cell[2]];
}

/* The sort is stable, so the last of a repeated voxel wins. */
static void sort_by_chunk(importer *im, const ashlari_vox_model *model, uint32_t chunk_count) {
    const ashlari_voxel *voxels = model->voxels.items;
    memset(im->ends, 0, (chunk_count + 1) * sizeof *im->ends);
    for (size_t i = 0; i < model->voxels.count; i++) {
        im->ends[(locate(im, voxels[i]) >> INDEX_BITS) + 1] +=
            im->materials[voxels[i].color] != ASHLAR_UNKNOWN;
    }
    for (uint32_t chunk = 1; chunk < chunk_count; chunk++) im->ends[chunk] += im->ends[chunk - 1];
    for (size_t i = 0; i < model->voxels.count; i++) {
        const ashlar_material_id material = im->materials[voxels[i].color];
        if (material == ASHLAR_UNKNOWN) continue;
        const uint32_t at = locate(im, voxels[i]);
        ASHLARI_ASSERT(at >> INDEX_BITS < chunk_count);
        im->binned[im->ends[at >> INDEX_BITS]++] = (binned_voxel){at & INDEX_MASK, material};
    }
}

/* Writes only the box that the voxels occupy, which keeps sparse scenes cheap. */
static ashlar_status write_chunk(importer *im, uint32_t chunk, const binned_voxel *binned,
                                 uint32_t count) {
    ASHLARI_ASSERT(count > 0);
    uint32_t occupied[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = binned[i].index;
        im->block[index] = binned[i].material;
        for (int axis = 0; axis < 3; axis++) occupied[axis] |= 1U << (index >> 4 * axis & 15);
    }
    static const int64_t strides[3] = {1, 16, 256};
    const ashlar_material_id *corner = im->block;
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t origin =
            (im->first_chunk[axis] + (int32_t)(chunk % im->span[axis])) * ASHLAR_CHUNK_SIZE;
        chunk /= im->span[axis];
        cells.min[axis] = origin + (int32_t)ashlari_lowest_bit(occupied[axis]);
        cells.max[axis] = origin + (int32_t)ashlari_highest_bit(occupied[axis]);
        corner += (cells.min[axis] - origin) * strides[axis];
    }
    const ashlar_status status = ashlar_edit_write_cells(im->edit, &cells, corner, strides);
    for (uint32_t i = 0; i < count; i++) im->block[binned[i].index] = ASHLAR_UNKNOWN;
    return status;
}

static ashlar_status write_instance(importer *im, const ashlari_vox_instance *instance,
                                    const ashlari_vox_transform *to_world) {
    const ashlari_vox_transform transform = ashlari_vox_compose(to_world, &instance->transform);
    set_up_instance(im, instance->model, &transform);
    const uint32_t chunk_count = im->span[0] * im->span[1] * im->span[2];
    sort_by_chunk(im, instance->model, chunk_count);
    uint32_t start = 0;
    for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
        const uint32_t end = im->ends[chunk];
        ASHLARI_ASSERT(start <= end && end <= instance->model->voxels.count);
        if (end > start) ASHLARI_TRY(write_chunk(im, chunk, im->binned + start, end - start));
        start = end;
    }
    return ASHLAR_OK;
}

static ashlar_status write_scene(importer *im, const ashlar_vox *vox,
                                 const ashlari_vox_transform *to_world) {
    for (int i = 0; i < ASHLAR_CHUNK_CELLS; i++) im->block[i] = ASHLAR_UNKNOWN;
    const ashlari_vox_instance *instances = vox->instances.items;
    const size_t count = vox->instances.count;
    /* Where instances overlap, the later one wins before version 200, and the earlier one from then
     * on. */
    const bool backward = vox->version >= 200;
    for (size_t i = 0; i < count; i++) {
        ASHLARI_TRY(write_instance(im, &instances[backward ? count - 1 - i : i], to_world));
    }
    return ASHLAR_OK;
}

static ashlar_status map_colors(importer *im, const ashlar_vox *vox,
                                const ashlar_vox_import_options *options) {
    if (options->materials) {
        memcpy(im->materials, options->materials, sizeof im->materials);
        return ASHLAR_OK;
    }
    const uint32_t first = options->first_material ? options->first_material : 1;
    for (uint32_t c = 1; c < ASHLAR_VOX_COLORS; c++) {
        if (!ashlari_vox_uses(vox, c)) continue;
        ashlari_vox_color color = vox->palette[c];
        if (options->flags & ASHLAR_VOX_IMPORT_OPAQUE) color.glass = false;
        ASHLARI_ASSERT(first + c - 1 <= ASHLAR_LAST_MATERIAL);
        im->materials[c] = (ashlar_material_id)(first + c - 1);
        ashlar_material material;
        ashlari_vox_describe_color(color, im->materials[c], &material);
        ASHLARI_TRY(ashlar_edit_set_material(im->edit, im->materials[c], &material));
    }
    return ASHLAR_OK;
}

static size_t max_voxel_count(const ashlar_vox *vox) {
    const ashlari_vox_instance *instances = vox->instances.items;
    size_t max = 0;
    for (size_t i = 0; i < vox->instances.count; i++) {
        if (instances[i].model->voxels.count > max) max = instances[i].model->voxels.count;
    }
    return max;
}

/* What is wrong with the options, or NULL. */
static const char *read_options(ashlar_vox_import_options *ours,
                                const ashlar_vox_import_options *theirs) {
    if (!ASHLARI_READ_SIZED(ashlar_vox_import_options, ours, theirs) || ours->reserved) {
        return "the options have a wrong struct_size or set an unknown field";
    }
    if (ours->flags & ~(uint32_t)ASHLAR_VOX_IMPORT_OPAQUE) return "unknown flags";
    if (ours->first_material > ASHLAR_LAST_MATERIAL - (ASHLAR_VOX_COLORS - 2)) {
        return "first_material leaves no room for 255 colours";
    }
    if (ours->materials && (ours->first_material || ours->flags)) {
        return "materials cannot be combined with first_material or ASHLAR_VOX_IMPORT_OPAQUE";
    }
    return NULL;
}

ashlar_status ashlar_edit_import_vox(ashlar_edit *edit, const ashlar_vox *vox,
                                     const ashlar_vox_import_options *options) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!vox) return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "vox import: vox is NULL");
    ashlar_vox_import_options given;
    const char *fault = read_options(&given, options);
    if (fault) return ashlari_edit_fail(edit, ASHLAR_ERROR_ARGUMENT, "vox import: %s", fault);
    if (vox->instances.count == 0) return ASHLAR_OK;

    ashlari_vox_transform to_world = ashlari_vox_to_world_axes(ashlari_edit_up(edit));
    for (int axis = 0; axis < 3; axis++) to_world.translation[axis] = given.offset[axis];
    ashlar_box cells;
    if (!ashlari_vox_transform_box(&to_world, &vox->bounds, &cells)) {
        return ashlari_edit_fail(
            edit, ASHLAR_ERROR_ARGUMENT,
            "vox import: the offset moves the scene beyond the range of cells");
    }

    ashlari_heap *heap = ashlari_edit_heap(edit);
    const size_t size = sizeof(importer) + max_voxel_count(vox) * sizeof(binned_voxel);
    importer *im = ashlari_allocate(heap, size);
    if (!im) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_MEMORY, "vox import: %s",
                                 ashlar_status_describe(ASHLAR_ERROR_MEMORY));
    }
    im->edit = edit;
    ashlar_status status = map_colors(im, vox, &given);
    if (status == ASHLAR_OK) status = write_scene(im, vox, &to_world);
    ashlari_free(heap, im, size);
    return status;
}
