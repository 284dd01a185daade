#include "common/gltf.h"

#include "common/output.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_ARRAY_BUFFER = 34962,
    GLTF_ELEMENT_ARRAY_BUFFER = 34963
};

/* The brightness of a fully occluded vertex. */
static const float DARKEST = 0.35F;

typedef struct gltf_vertex {
    float position[3];
    float normal[3];
    uint16_t color[4];
} gltf_vertex;

/* The items of a JSON array. */
typedef struct list {
    output text;
    size_t count;
} list;

typedef struct document {
    const ashlar_snapshot *snapshot;
    list nodes, meshes, accessors, materials;
    size_t pass_materials[ASHLAR_MESH_PASSES]; /* Counted from 1; 0 until the pass is used. */
    output vertices, indices;                  /* The two buffer views. */
    size_t triangles;
    ashlar_material_id last_material;
    float last_color[4];
} document;

/* Where the next item is written. */
static output *next_item(list *items) {
    if (items->count++) output_bytes(&items->text, ",", 1);
    return &items->text;
}

/* Materials hold sRGB, and glTF wants linear colours. */
static const float *linear_color(document *doc, ashlar_material_id id) {
    if (id == doc->last_material) return doc->last_color;
    ashlar_material material = {.struct_size = sizeof material};
    ashlar_snapshot_get_material(doc->snapshot, id, &material);
    for (int i = 0; i < 4; i++) {
        const float value = (float)material.color[i] / 255;
        doc->last_color[i] = i == 3              ? value
                             : value <= 0.04045F ? value / 12.92F
                                                 : powf((value + 0.055F) / 1.055F, 2.4F);
    }
    doc->last_material = id;
    return doc->last_color;
}

/* Adds three accessors: of positions, normals and colours. */
static void add_vertices(document *doc, const ashlar_vertex *vertices, size_t count) {
    const size_t start = doc->vertices.size;
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const ashlar_vertex *from = vertices; from < vertices + count; from++) {
        const float *color = linear_color(doc, from->material);
        const float shade =
            (DARKEST + (1 - DARKEST) * (float)from->ambient / 255) * (float)from->light / 255;
        gltf_vertex to = {.color[3] = (uint16_t)lroundf(color[3] * UINT16_MAX)};
        for (int i = 0; i < 3; i++) {
            to.position[i] = from->position[i];
            to.normal[i] = from->normal[i];
            to.color[i] = (uint16_t)lroundf(fminf(color[i] * shade, 1) * UINT16_MAX);
            low[i] = fminf(low[i], to.position[i]);
            high[i] = fmaxf(high[i], to.position[i]);
        }
        output_bytes(&doc->vertices, &to, sizeof to);
    }
#define ACCESSOR                                                                                   \
    "{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%zu,\"type\":"
    output_format(next_item(&doc->accessors),
                  ACCESSOR "\"VEC3\",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]}", 0,
                  start, GLTF_FLOAT, count, low[0], low[1], low[2], high[0], high[1], high[2]);
    output_format(next_item(&doc->accessors), ACCESSOR "\"VEC3\"}", 0,
                  start + offsetof(gltf_vertex, normal), GLTF_FLOAT, count);
    output_format(next_item(&doc->accessors), ACCESSOR "\"VEC4\",\"normalized\":true}", 0,
                  start + offsetof(gltf_vertex, color), GLTF_UNSIGNED_SHORT, count);
}

static size_t material_for(document *doc, int pass) {
    static const char *const names[] = {"opaque", "cut-out", "translucent", "liquid"};
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", "BLEND"};
    if (!doc->pass_materials[pass]) {
        output_format(next_item(&doc->materials),
                      "{\"name\":\"%s\",\"alphaMode\":\"%s\",\"pbrMetallicRoughness\":{"
                      "\"metallicFactor\":0,\"roughnessFactor\":%s}}",
                      names[pass], modes[pass], pass < ASHLAR_PASS_TRANSLUCENT ? "1" : "0.2");
        doc->pass_materials[pass] = doc->materials.count;
    }
    return doc->pass_materials[pass] - 1;
}

static void add_primitives(document *doc, const ashlar_buffers *buffers,
                           const ashlar_buffer_layout *layout) {
    const size_t first = doc->accessors.count;
    add_vertices(doc, buffers->vertices, layout->vertex_count);
    output *mesh = next_item(&doc->meshes);
    output_format(mesh, "{\"primitives\":[");
    for (int pass = 0; pass < ASHLAR_MESH_PASSES; pass++) {
        const size_t start = layout->index_starts[pass];
        const size_t count = layout->index_starts[pass + 1] - start;
        if (count == 0) continue;
        output_format(mesh,
                      "%s{\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu,\"COLOR_0\":%zu},"
                      "\"indices\":%zu,\"material\":%zu}",
                      start ? "," : "", first, first + 1, first + 2, doc->accessors.count,
                      material_for(doc, pass));
        output_format(next_item(&doc->accessors), ACCESSOR "\"SCALAR\"}", 1,
                      doc->indices.size + start * buffers->index_size,
                      buffers->index_size == 2 ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT, count);
    }
    output_format(mesh, "]}");
    output_bytes(&doc->indices, buffers->indices,
                 (size_t)layout->index_count * buffers->index_size);
    output_align(&doc->indices, 0);
    doc->triangles += layout->index_count / 3;
}

static bool add_mesh(document *doc, const ashlar_mesh *mesh, ashlar_error *error) {
    ashlar_buffer_layout layout = {.struct_size = sizeof layout};
    if (!succeeded(ashlar_mesh_get_layout(mesh, &layout), error)) return false;
    if (layout.index_count == 0) return true;
    const uint32_t index_size = layout.vertex_count <= ASHLAR_MAX_SHORT_VERTICES ? 2 : 4;
    const ashlar_buffers buffers = {.struct_size = sizeof buffers,
                                    .index_size = index_size,
                                    .vertices = calloc(layout.vertex_count, sizeof(ashlar_vertex)),
                                    .indices = calloc(layout.index_count, index_size),
                                    .vertex_capacity = layout.vertex_count,
                                    .index_capacity = layout.index_count,
                                    .flags = ASHLAR_BUFFERS_EXACT};
    const bool ok =
        buffers.vertices && buffers.indices
            ? ashlar_mesh_write_buffers(mesh, doc->snapshot, &buffers, error) == ASHLAR_OK
            : FAIL(error, "out of memory");
    if (ok) {
        ashlar_mesh_info info = {.struct_size = sizeof info};
        ashlar_mesh_get_info(mesh, &info);
        output_format(next_item(&doc->nodes), "{\"mesh\":%zu,\"translation\":[%d,%d,%d]}",
                      doc->meshes.count, info.origin[0], info.origin[1], info.origin[2]);
        add_primitives(doc, &buffers, &layout);
    }
    free(buffers.vertices);
    free(buffers.indices);
    return ok;
}

static bool add_meshes(document *doc, ashlar_error *error) {
    ashlar_diff *diff;
    if (!succeeded(ashlar_diff_create(NULL, doc->snapshot, ASHLAR_SUBJECT_MESHES, &diff), error))
        return false;
    const ashlar_change *changes;
    size_t count;
    ashlar_diff_get_changes(diff, &changes, &count);
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++) {
        const ashlar_mesh *mesh;
        ashlar_snapshot_get_mesh(doc->snapshot, changes[i].chunks.min, &mesh);
        ok = add_mesh(doc, mesh, error);
    }
    ashlar_diff_destroy(diff);
    return ok;
}

static void write_list(output *json, const char *name, const list *items) {
    output_format(json, ",\"%s\":[", name);
    output_bytes(json, items->text.data, items->text.size);
    output_format(json, "]");
    json->failed |= items->text.failed;
}

/* glTF allows no empty array, so an empty scene has nothing but its name. */
static void write_json(const document *doc, const char *scene_name, output *json) {
    output_format(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Ashlar\"},\"scene\":0,"
                        "\"scenes\":[{\"name\":");
    output_json_string(json, scene_name);
    for (size_t i = 0; i < doc->nodes.count; i++)
        output_format(json, "%s%zu", i ? "," : ",\"nodes\":[", i);
    output_format(json, "%s}]", doc->nodes.count ? "]" : "");
    if (doc->nodes.count) {
        write_list(json, "nodes", &doc->nodes);
        write_list(json, "meshes", &doc->meshes);
        write_list(json, "materials", &doc->materials);
        write_list(json, "accessors", &doc->accessors);
        output_format(
            json,
            ",\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":%zu,\"target\":%d},",
            doc->vertices.size, sizeof(gltf_vertex), GLTF_ARRAY_BUFFER);
        output_format(json, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":%d}]",
                      doc->vertices.size, doc->indices.size, GLTF_ELEMENT_ARRAY_BUFFER);
        output_format(json, ",\"buffers\":[{\"byteLength\":%zu}]",
                      doc->vertices.size + doc->indices.size);
    }
    output_format(json, "}");
    output_align(json, ' ');
}

static void write_chunk_header(FILE *file, size_t size, const char type[4]) {
    fwrite(&(uint32_t){(uint32_t)size}, sizeof(uint32_t), 1, file);
    fwrite(type, 1, 4, file);
}

static bool write_file(const document *doc, const output *json, const char *path,
                       ashlar_error *error) {
    if (json->failed || doc->vertices.failed || doc->indices.failed)
        return FAIL(error, "out of memory");
    const size_t binary_size = doc->vertices.size + doc->indices.size;
    const uint64_t size = 20 + (uint64_t)json->size + (binary_size ? 8 + (uint64_t)binary_size : 0);
    if (size > UINT32_MAX) return FAIL(error, "%s: binary glTF cannot hold over 4 GiB", path);
    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite("glTF", 1, 4, file);
        fwrite((uint32_t[]){2, (uint32_t)size}, sizeof(uint32_t), 2, file);
        write_chunk_header(file, json->size, "JSON");
        fwrite(json->data, 1, json->size, file);
        if (binary_size) {
            write_chunk_header(file, binary_size, "BIN");
            fwrite(doc->vertices.data, 1, doc->vertices.size, file);
            fwrite(doc->indices.data, 1, doc->indices.size, file);
        }
        const bool written = !ferror(file);
        if (fclose(file) == 0 && written) return true;
    }
    return FAIL(error, "%s: cannot write it: %s", path, strerror(errno));
}

bool gltf_save(const ashlar_snapshot *snapshot, const char *scene_name, const char *path,
               size_t *out_triangles, ashlar_error *error) {
    document doc = {.snapshot = snapshot};
    output json = {0};
    bool ok = add_meshes(&doc, error);
    if (ok) write_json(&doc, scene_name, &json);
    ok = ok && write_file(&doc, &json, path, error);
    *out_triangles = doc.triangles;
    const output *const owned[] = {&doc.nodes.text,
                                   &doc.meshes.text,
                                   &doc.accessors.text,
                                   &doc.materials.text,
                                   &doc.vertices,
                                   &doc.indices,
                                   &json};
    for (size_t i = 0; i < sizeof owned / sizeof owned[0]; i++) free(owned[i]->data);
    return ok;
}
