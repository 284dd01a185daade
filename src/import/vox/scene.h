/* A .vox file once it has been read: models, their visible instances, and the palette. */
#ifndef ASHLARI_IMPORT_VOX_SCENE_H
#define ASHLARI_IMPORT_VOX_SCENE_H

#include "base/array.h"
#include "base/assertion.h"
#include "import/vox/transform.h"

#include <ashlar/vox.h>

/* As the file stores it. */
typedef struct ashlari_voxel {
    uint8_t cell[3];
    uint8_t color;
} ashlari_voxel;

typedef struct ashlari_vox_model {
    ashlari_array voxels; /* ashlari_voxel: in file order, all coloured and inside `size`. */
    int32_t size[3];
    ashlar_box bounds;
    uint64_t colors[ASHLAR_VOX_COLORS / 64]; /* One bit for each that occurs. */
} ashlari_vox_model;

typedef struct ashlari_vox_instance {
    const ashlari_vox_model *model;  /* Never empty. */
    ashlari_vox_transform transform; /* From the model's cells to the scene's, pivot included. */
} ashlari_vox_instance;

typedef struct ashlari_vox_color {
    uint8_t rgb[3];
    uint8_t alpha;
    bool glass;
} ashlari_vox_color;

struct ashlar_vox {
    ashlari_heap *heap;
    int32_t version;
    ashlari_array models;    /* ashlari_vox_model, by id. */
    ashlari_array instances; /* ashlari_vox_instance, in the graph's order. */
    ashlar_box bounds;       /* Z up. */
    uint64_t colors[ASHLAR_VOX_COLORS / 64];
    ashlari_vox_color palette[ASHLAR_VOX_COLORS];
};

/* An inverted box, which the first min and max replace. */
static inline ashlar_box ashlari_vox_empty_bounds(void) {
    return (ashlar_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
}

static inline bool ashlari_vox_uses(const ashlar_vox *vox, uint32_t color) {
    ASHLARI_ASSERT(color < ASHLAR_VOX_COLORS);
    return vox->colors[color / 64] >> color % 64 & 1;
}

#endif
