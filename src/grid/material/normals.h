/* The unit normals of a model's quads. A definition keeps them right after those quads, so that a
 * mesher need not work them out again for each cell. */
#ifndef ASHLARI_GRID_MATERIAL_NORMALS_H
#define ASHLARI_GRID_MATERIAL_NORMALS_H

#include "grid/material/definition.h"

static inline const float *ashlari_model_normal(const ashlari_definition *definition, size_t quad) {
    const ashlar_material *material = &definition->material;
    return (const float *)(const void *)(material->model + material->model_quad_count) + 3 * quad;
}

#endif
