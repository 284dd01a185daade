/* Integer transforms of the grid: one of the 48 rotations and reflections, and a translation. */
#ifndef ASHLARI_IMPORT_VOX_TRANSFORM_H
#define ASHLARI_IMPORT_VOX_TRANSFORM_H

#include <ashlar/space.h>

#include <stdbool.h>

/* Takes point p to q, where q[i] = translation[i] + (flipped[i] ? -p[axis[i]] : p[axis[i]]). */
typedef struct ashlari_vox_transform {
    int64_t translation[3];
    uint8_t axis[3];
    bool flipped[3];
} ashlari_vox_transform;

static inline ashlari_vox_transform ashlari_vox_identity(void) {
    return (ashlari_vox_transform){.axis = {0, 1, 2}};
}

/* From a file's axes to those of a world. */
ashlari_vox_transform ashlari_vox_to_world_axes(ashlar_up up);

/* Sets the rotation from a file's `_r` byte. False if the byte is not one of the 48. */
bool ashlari_vox_set_rotation(ashlari_vox_transform *transform, int64_t bits);

/* The transform that applies `inner` and then `outer`. */
ashlari_vox_transform ashlari_vox_compose(const ashlari_vox_transform *outer,
                                          const ashlari_vox_transform *inner);

/* Coordinate `i` of the cell that `cell` maps to. Flipping takes [c, c + 1) to [-c - 1, -c). */
static inline int64_t ashlari_vox_transform_cell(const ashlari_vox_transform *transform, int i,
                                                 const int32_t cell[3]) {
    const int64_t c = cell[transform->axis[i]];
    return transform->translation[i] + (transform->flipped[i] ? -c - 1 : c);
}

/* Transforms a box that is not empty. False if it leaves the range of cells. */
bool ashlari_vox_transform_box(const ashlari_vox_transform *transform, const ashlar_box *cells,
                               ashlar_box *out_cells);

#endif
