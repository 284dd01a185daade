/* Reading a model, without the voxels that the editor would not show. */
#include "import/vox/model.h"

#include "base/error.h"
#include "base/platform/bits.h"

ashlar_status ashlari_vox_read_size(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    for (int axis = 0; axis < 3; axis++) {
        const int32_t size = ashlari_vox_take_int(content);
        if (size < 0 || size > ASHLAR_MAX_VOX_MODEL_SIZE) {
            return ashlari_fail(reader->error, size < 0 ? ASHLAR_ERROR_CORRUPT : ASHLAR_ERROR_LIMIT,
                                "model %zu has a side of %d cells; it must be from 0 to %d",
                                reader->vox->models.count, size, ASHLAR_MAX_VOX_MODEL_SIZE);
        }
        reader->size[axis] = size;
    }
    reader->has_size = true;
    return ASHLAR_OK;
}

static bool is_shown(ashlari_voxel voxel, const int32_t size[3]) {
    return voxel.color != 0 && voxel.cell[0] < size[0] && voxel.cell[1] < size[1] &&
           voxel.cell[2] < size[2];
}

static void copy_shown_voxels(ashlari_vox_model *model, ashlari_vox_cursor bytes) {
    ashlari_voxel *voxels = model->voxels.items;
    for (size_t at = 0; at < bytes.left; at += sizeof(ashlari_voxel)) {
        ashlari_voxel voxel;
        memcpy(&voxel, bytes.at + at, sizeof voxel);
        if (!is_shown(voxel, model->size)) continue;
        ASHLARI_ASSERT(model->voxels.count < model->voxels.capacity);
        voxels[model->voxels.count++] = voxel;
        model->colors[voxel.color / 64] |= ashlari_bit(voxel.color % 64U);
        for (int axis = 0; axis < 3; axis++) {
            model->bounds.min[axis] = ashlari_min(model->bounds.min[axis], voxel.cell[axis]);
            model->bounds.max[axis] = ashlari_max(model->bounds.max[axis], voxel.cell[axis]);
        }
    }
}

ashlar_status ashlari_vox_read_voxels(ashlari_vox_reader *reader, ashlari_vox_cursor *content) {
    ashlar_vox *vox = reader->vox;
    if (!reader->has_size) {
        return ashlari_fail(reader->error, ASHLAR_ERROR_CORRUPT,
                            "an XYZI chunk comes before any SIZE chunk");
    }
    if (vox->models.count == ASHLAR_MAX_VOX_MODELS) {
        return ashlari_fail(reader->error, ASHLAR_ERROR_LIMIT, "more than %d models",
                            ASHLAR_MAX_VOX_MODELS);
    }
    const size_t count = ashlari_vox_take_count(content, sizeof(ashlari_voxel));
    ashlari_vox_model model = {.voxels = ashlari_array_make(vox->heap, sizeof(ashlari_voxel)),
                               .bounds = ashlari_vox_empty_bounds()};
    memcpy(model.size, reader->size, sizeof model.size);
    ASHLARI_TRY(ashlari_array_reserve(&vox->models, 1));
    ASHLARI_TRY(ashlari_array_reserve(&model.voxels, count));
    copy_shown_voxels(&model, ashlari_vox_take(content, count * sizeof(ashlari_voxel)));
    return ashlari_array_push(&vox->models, &model);
}
