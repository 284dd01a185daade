/* Reading the triangles of an OBJ, glTF, STL or PLY file, with Assimp. Error messages give the
 * cause; the caller adds the path. */
#ifndef EXAMPLES_COMMON_MODEL_H
#define EXAMPLES_COMMON_MODEL_H

#include "common/fail.h"

#include <ashlar/voxelize.h>

enum { MODEL_MAX_CORNERS = 1024 }; /* Of one face. */

typedef struct model {
    double *positions; /* For the caller to free: x, y and z of each corner of each triangle. */
    size_t triangle_count;
} model;

/* Reads every instance of every mesh, with its transform applied. A file with no faces is an error.
 * After an error there is nothing to free. */
bool model_read(const char *path, model *out_model, ashlar_error *error);

/* Describes the model's triangles for ashlar_edit_voxelize(). The result borrows its positions. */
ashlar_triangle_soup model_soup(const model *mesh);

#endif
