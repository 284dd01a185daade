#include "common/model.h"

#include "common/file.h"
#include "common/model_guards.h"
#include "common/polygon.h"
#include "common/word.h"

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

static bool import_bytes(const void *data, size_t size, const char *extension,
                         const struct aiScene **out_scene, ashlar_error *error) {
    return accept(aiImportFileFromMemory(data, (unsigned)size, STEPS, extension + 1), out_scene,
                  error);
}

static bool import_text(text_reader *reader, const char *extension,
                        const struct aiScene **out_scene, ashlar_error *error) {
    if (word_is_keyword(extension, ".obj")) {
        output obj = {0};
        const bool ok = model_filter_obj(reader, &obj, error) &&
                        import_bytes(obj.data, obj.size, extension, out_scene, error);
        free(obj.data);
        return ok;
    }
    const char *text = reader->text + text_count_space(reader->text);
    if (word_is_keyword(extension, ".stl")) {
        return model_check_stl_end(text, error) &&
               import_bytes(text, strlen(text), extension, out_scene, error) &&
               model_check_text_stl(text, *out_scene, error);
    }
    return model_check_ply_header(text, false, error) &&
           import_bytes(text, strlen(text), extension, out_scene, error) &&
           model_check_text_ply(reader, *out_scene, error);
}

/* `*out_scene` may be set even after a failure. */
static bool import(const char *path, const struct aiScene **out_scene, ashlar_error *error) {
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    const bool is_obj = word_is_keyword(extension, ".obj");
    const bool is_stl = word_is_keyword(extension, ".stl");
    /* glTF is imported by path, since it may refer to buffer files beside it. */
    if (!is_obj && !is_stl && !word_is_keyword(extension, ".ply")) {
        return accept(aiImportFile(path, STEPS), out_scene, error);
    }
    file_bytes bytes;
    if (!file_read(path, &bytes, error)) return false;
    bool ok;
    if (is_obj || !text_is_binary(bytes.data, bytes.size)) {
        text_reader reader;
        ok = text_open(bytes.data, bytes.size, &reader, error) &&
             import_text(&reader, extension, out_scene, error);
        text_close(&reader);
    } else {
        ok = (is_stl ? model_check_binary_stl(&bytes, error)
                     : model_check_ply_header((const char *)bytes.data, true, error)) &&
             import_bytes(bytes.data, bytes.size, extension, out_scene, error);
    }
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
    const struct aiScene *scene = NULL;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    output positions = {0};
    const bool ok = import(path, &scene, error) &&
                    add_node(scene, scene->mRootNode, &identity, &positions, error) &&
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
