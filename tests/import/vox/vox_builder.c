#include "import/vox/vox_builder.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_HEADER_SIZE = 12, FILE_HEADER_SIZE = 8 + CHUNK_HEADER_SIZE };

void vox_put(vox_file *file, const void *bytes, size_t size) {
    if (size == 0) return;
    if (file->size + size > file->capacity) {
        file->capacity = 2 * (file->size + size);
        uint8_t *grown = realloc(file->bytes, file->capacity);
        if (!grown) abort();
        file->bytes = grown;
    }
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

void vox_put_int(vox_file *file, int32_t value) {
    vox_put(file, &value, sizeof value);
}

void vox_patch(vox_file *file, size_t at, int32_t value) {
    memcpy(file->bytes + at, &value, sizeof value);
}

void vox_put_dict(vox_file *file, const char *dict) {
    int32_t pairs = 0;
    for (const char *c = dict; *c; c++) pairs += *c == '=';
    vox_put_int(file, pairs);
    for (int32_t i = 0; i < 2 * pairs; i++) {
        const size_t length = strcspn(dict, "=;");
        vox_put_int(file, (int32_t)length);
        vox_put(file, dict, length);
        dict += length + 1;
    }
}

void vox_begin_chunk(vox_file *file, const char *id) {
    file->chunk_start = file->size;
    vox_put(file, id, 4);
    vox_put_int(file, 0);
    vox_put_int(file, 0);
}

void vox_end_chunk(vox_file *file) {
    const size_t content_size = file->size - file->chunk_start - CHUNK_HEADER_SIZE;
    vox_patch(file, file->chunk_start + 4, (int32_t)content_size);
    vox_patch(file, VOX_MAIN_SIZE_AT, (int32_t)(file->size - FILE_HEADER_SIZE));
}

vox_file vox_begin(int32_t version) {
    vox_file file = {0};
    vox_put(&file, "VOX ", 4);
    vox_put_int(&file, version);
    vox_begin_chunk(&file, "MAIN");
    return file;
}

void vox_free(vox_file *file) {
    free(file->bytes);
    *file = (vox_file){0};
}

void vox_add_model(vox_file *file, int32_t x, int32_t y, int32_t z, const uint8_t *voxels,
                   int32_t count) {
    vox_begin_chunk(file, "SIZE");
    vox_put(file, (int32_t[]){x, y, z}, 3 * sizeof(int32_t));
    vox_end_chunk(file);
    vox_begin_chunk(file, "XYZI");
    vox_put_int(file, count);
    vox_put(file, voxels, 4 * (size_t)count);
    vox_end_chunk(file);
}

void vox_add_dot(vox_file *file, uint8_t color) {
    vox_add_model(file, 1, 1, 1, (uint8_t[]){0, 0, 0, color}, 1);
}

static void begin_record(vox_file *file, const char *kind, int32_t id, const char *dict) {
    vox_begin_chunk(file, kind);
    vox_put_int(file, id);
    vox_put_dict(file, dict);
}

void vox_add_full_transform(vox_file *file, int32_t id, const char *attributes, int32_t child,
                            int32_t layer, const char *const *frames) {
    int32_t count = 0;
    while (frames[count]) count++;
    begin_record(file, "nTRN", id, attributes);
    vox_put(file, (int32_t[]){child, -1, layer, count}, 4 * sizeof(int32_t));
    for (int32_t i = 0; i < count; i++) vox_put_dict(file, frames[i]);
    vox_end_chunk(file);
}

void vox_add_transform(vox_file *file, int32_t id, int32_t child, const char *frame) {
    vox_add_full_transform(file, id, "", child, -1, (const char *[]){frame, NULL});
}

void vox_add_group(vox_file *file, int32_t id, const int32_t *children, int32_t count) {
    begin_record(file, "nGRP", id, "");
    vox_put_int(file, count);
    vox_put(file, children, (size_t)count * sizeof *children);
    vox_end_chunk(file);
}

void vox_add_shape(vox_file *file, int32_t id, int32_t model) {
    begin_record(file, "nSHP", id, "");
    vox_put_int(file, 1);
    vox_put_int(file, model);
    vox_put_dict(file, "");
    vox_end_chunk(file);
}

void vox_add_layer(vox_file *file, int32_t id, const char *attributes) {
    begin_record(file, "LAYR", id, attributes);
    vox_put_int(file, -1);
    vox_end_chunk(file);
}

void vox_add_material(vox_file *file, int32_t id, const char *properties) {
    begin_record(file, "MATL", id, properties);
    vox_end_chunk(file);
}

void vox_add_old_material(vox_file *file, int32_t id, int32_t type, float weight) {
    vox_begin_chunk(file, "MATT");
    vox_put_int(file, id);
    vox_put_int(file, type);
    vox_put(file, &weight, sizeof weight);
    vox_put_int(file, 2);
    vox_put(file, &(float){0.1F}, sizeof(float));
    vox_end_chunk(file);
}

void vox_add_palette(vox_file *file) {
    vox_begin_chunk(file, "RGBA");
    for (int i = 0; i < 256; i++)
        vox_put(file, (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), 7, 9}, 4);
    vox_end_chunk(file);
}

vox_file vox_sample(void) {
    vox_file file = vox_begin(200);
    vox_add_model(&file, 40, 2, 2, (uint8_t[]){0, 0, 0, 1, 1, 0, 0, 2, 39, 1, 1, 1}, 3);
    vox_add_dot(&file, 3);
    vox_add_transform(&file, 0, 1, "");
    vox_add_group(&file, 1, (int32_t[]){2, 3, 4}, 3);
    vox_add_transform(&file, 2, 5, "_t=0 0 1");
    vox_add_transform(&file, 3, 5, "_r=17;_t=5 0 21;_f=0");
    vox_add_full_transform(&file, 4, "_name=spare", 6, 1, (const char *[]){"", NULL});
    vox_add_shape(&file, 5, 0);
    vox_add_shape(&file, 6, 1);
    vox_add_layer(&file, 1, "_hidden=1");
    vox_add_palette(&file);
    vox_add_old_material(&file, 3, 2, 0.25F);
    vox_add_material(&file, 2, "_type=_glass;_trans=0.25");
    return file;
}
