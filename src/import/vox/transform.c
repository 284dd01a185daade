/* Decoding, composing and applying the transforms of a .vox scene. */
#include "import/vox/transform.h"

#include "base/assertion.h"

ashlari_vox_transform ashlari_vox_to_world_axes(ashlar_up up) {
    ASHLARI_ASSERT(up <= ASHLAR_UP_Z);
    if (up == ASHLAR_UP_Z) return ashlari_vox_identity();
    /* A quarter turn about x. Swapping y and z alone would mirror the scene. */
    return (ashlari_vox_transform){.axis = {0, 2, 1}, .flipped = {false, false, true}};
}

/* Bits 0-1 and 2-3 are the source axes of the first two rows of the matrix, and bits 4-6 the signs
 * of its rows. */
bool ashlari_vox_set_rotation(ashlari_vox_transform *transform, int64_t bits) {
    if (bits < 0 || bits > 127) return false;
    const uint8_t first = (uint8_t)(bits & 3);
    const uint8_t second = (uint8_t)(bits >> 2 & 3);
    if (first == 3 || second == 3 || first == second) return false;
    transform->axis[0] = first;
    transform->axis[1] = second;
    transform->axis[2] = (uint8_t)(3 - first - second);
    for (int i = 0; i < 3; i++) transform->flipped[i] = bits >> (4 + i) & 1;
    return true;
}

ashlari_vox_transform ashlari_vox_compose(const ashlari_vox_transform *outer,
                                          const ashlari_vox_transform *inner) {
    ashlari_vox_transform both = *outer;
    for (int i = 0; i < 3; i++) {
        const int from = outer->axis[i];
        ASHLARI_ASSERT(from < 3);
        both.axis[i] = inner->axis[from];
        both.flipped[i] = outer->flipped[i] != inner->flipped[from];
        both.translation[i] +=
            outer->flipped[i] ? -inner->translation[from] : inner->translation[from];
    }
    return both;
}

bool ashlari_vox_transform_box(const ashlari_vox_transform *transform, const ashlar_box *cells,
                               ashlar_box *out_cells) {
    for (int i = 0; i < 3; i++) {
        ASHLARI_ASSERT(cells->min[i] <= cells->max[i]);
        const bool flipped = transform->flipped[i];
        const int64_t low =
            ashlari_vox_transform_cell(transform, i, flipped ? cells->max : cells->min);
        const int64_t high =
            ashlari_vox_transform_cell(transform, i, flipped ? cells->min : cells->max);
        if (low < -ASHLAR_CELL_LIMIT || high >= ASHLAR_CELL_LIMIT) return false;
        out_cells->min[i] = (int32_t)low;
        out_cells->max[i] = (int32_t)high;
    }
    return true;
}
