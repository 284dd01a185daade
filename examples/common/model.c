#include "common/model.h"

#include "common/file.h"
#include "common/model_text.h"
#include "common/polygon.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* aiProcess_Triangulate is left out: in Assimp 5.2 it fills in the notch of an L-shaped face. */
static const unsigned STEPS = aiProcess_ValidateDataStructure;

static bool accept(const struct aiScene *scene, const struct aiScene **out_scene,
                   ashlar_error *error) {
    *out_scene = scene;
    if (scene) return true;
    const char *cause = aiGetErrorString();
    /* Assimp gives this misleading message for a glTF file that it cannot parse. */
    if (strstr(cause, "No suitable reader")) cause = "its JSON or its header is malformed";
    return FAIL(error, "Assimp cannot read it: %s", cause);
}

static bool import_text(const file_bytes *bytes, const char *extension,
                        const struct aiScene **out_scene, ashlar_error *error) {
    output text = {0};
    const bool ok =
        model_text_decode(bytes, extension, &text, error) &&
        accept(aiImportFileFromMemory(text.data, (unsigned)text.size, STEPS, extension + 1),
               out_scene, error);
    free(text.data);
    return ok;
}

/* glTF and binary STL are imported by path and not from memory, since a glTF file may refer to
 * buffer files beside it. */
static bool import(const char *path, const struct aiScene **out_scene, ashlar_error *error) {
    file_bytes bytes;
    if (!file_read(path, &bytes, error)) return false;
    const char *extension = strrchr(path, '.');
    const bool ok = extension && model_has_text(&bytes, extension)
                        ? import_text(&bytes, extension, out_scene, error)
                        : accept(aiImportFile(path, STEPS), out_scene, error);
    free(bytes.data);
    return ok;
}

static bool mirrors(const struct aiMatrix4x4 *m) {
    return m->a1 * (m->b2 * m->c3 - m->b3 * m->c2) - m->a2 * (m->b1 * m->c3 - m->b3 * m->c1) +
               m->a3 * (m->b1 * m->c2 - m->b2 * m->c1) <
           0;
}

/* Points and lines add nothing. */
static bool add_face(const struct aiMesh *mesh, const struct aiFace *face,
                     const struct aiMatrix4x4 *transform, output *positions, ashlar_error *error) {
    const uint32_t count = face->mNumIndices;
    if (count < 3) return true;
    if (count > MODEL_MAX_CORNERS) {
        return FAIL(error, "a face has more than %d corners", MODEL_MAX_CORNERS);
    }
    /* A mirroring transform flips the winding, so reverse the corners to restore it. */
    const bool reversed = mirrors(transform);
    double points[MODEL_MAX_CORNERS][3];
    uint32_t corners[MODEL_MAX_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        struct aiVector3D at = mesh->mVertices[face->mIndices[reversed ? count - 1 - i : i]];
        aiTransformVecByMatrix4(&at, transform);
        if (!isfinite(at.x + at.y + at.z)) return FAIL(error, "a vertex is not finite");
        memcpy(points[i], (double[]){at.x, at.y, at.z}, sizeof points[i]);
        corners[i] = i;
    }
    uint32_t indices[3 * MODEL_MAX_CORNERS];
    polygon_split(&points[0][0], corners, count, indices);
    for (uint32_t i = 0; i < 3 * (count - 2); i++) {
        output_bytes(positions, points[indices[i]], sizeof points[0]);
    }
    return true;
}

static bool add_mesh(const struct aiMesh *mesh, const struct aiMatrix4x4 *transform,
                     output *positions, ashlar_error *error) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        if (!add_face(mesh, &mesh->mFaces[i], transform, positions, error)) return false;
    }
    return positions->size / sizeof(double[3]) <= ASHLAR_MAX_VOXELIZE_VERTICES ||
           FAIL(error, "it has more than %d triangles", ASHLAR_MAX_VOXELIZE_VERTICES / 3);
}

static bool add_node(const struct aiScene *scene, const struct aiNode *node,
                     const struct aiMatrix4x4 *parent, output *positions, ashlar_error *error) {
    struct aiMatrix4x4 transform = *parent;
    aiMultiplyMatrix4(&transform, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (!add_mesh(scene->mMeshes[node->mMeshes[i]], &transform, positions, error)) return false;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!add_node(scene, node->mChildren[i], &transform, positions, error)) return false;
    }
    return true;
}

bool model_read(const char *path, model *out_model, ashlar_error *error) {
    *out_model = (model){0};
    const struct aiScene *scene;
    if (!import(path, &scene, error)) return false;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    output positions = {0};
    const bool ok = add_node(scene, scene->mRootNode, &identity, &positions, error) &&
                    (!positions.failed || FAIL(error, "out of memory")) &&
                    (positions.size > 0 || FAIL(error, "it has no faces"));
    aiReleaseImport(scene);
    if (ok) {
        *out_model = (model){(void *)positions.data, positions.size / sizeof(double[9])};
    } else {
        free(positions.data);
    }
    return ok;
}

ashlar_triangle_soup model_soup(const model *mesh) {
    return (ashlar_triangle_soup){.struct_size = sizeof(ashlar_triangle_soup),
                                  .position_type = ASHLAR_POSITION_DOUBLE,
                                  .positions = mesh->positions,
                                  .vertex_count = 3 * mesh->triangle_count,
                                  .triangle_count = mesh->triangle_count};
}
