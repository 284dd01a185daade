/* Writing .vox files for tests. A dictionary is spelled "_r=20;_t=10 0 0", or "" if it is empty. */
#ifndef TESTS_IO_VOX_BUILDER_H
#define TESTS_IO_VOX_BUILDER_H

#include <stddef.h>
#include <stdint.h>

/* A whole file after every call but those between vox_begin_chunk() and vox_end_chunk(). */
typedef struct vox_file {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    size_t chunk_start;
} vox_file;

enum { VOX_MAIN_SIZE_AT = 16 /* Where a file says how many bytes its chunks take. */ };

vox_file vox_begin(int32_t version);
void vox_free(vox_file *file);

void vox_begin_chunk(vox_file *file, const char *id);
void vox_put(vox_file *file, const void *bytes, size_t size);
void vox_put_int(vox_file *file, int32_t value);
void vox_put_dict(vox_file *file, const char *dict);
void vox_end_chunk(vox_file *file);
/* Overwrites the integer at byte `at`. */
void vox_patch(vox_file *file, size_t at, int32_t value);

/* `voxels` holds x, y, z and colour for each. */
void vox_add_model(vox_file *file, int32_t x, int32_t y, int32_t z, const uint8_t *voxels,
                   int32_t count);
/* A model of a single voxel. */
void vox_add_dot(vox_file *file, uint8_t color);
/* A transform on no layer, with one frame. */
void vox_add_transform(vox_file *file, int32_t id, int32_t child, const char *frame);
/* `frames` ends with NULL. */
void vox_add_full_transform(vox_file *file, int32_t id, const char *attributes, int32_t child,
                            int32_t layer, const char *const *frames);
void vox_add_group(vox_file *file, int32_t id, const int32_t *children, int32_t count);
void vox_add_shape(vox_file *file, int32_t id, int32_t model);
void vox_add_layer(vox_file *file, int32_t id, const char *attributes);
void vox_add_material(vox_file *file, int32_t id, const char *properties);
/* A MATT chunk, with one property. Type 2 is glass. */
void vox_add_old_material(vox_file *file, int32_t id, int32_t type, float weight);
/* Entry i is (i, 255 - i, 7) with alpha 9. */
void vox_add_palette(vox_file *file);

/* Every kind of chunk that is read. It shows colours 1 and 2, across several chunks of a world. */
vox_file vox_sample(void);

#endif
