/* Frozen images for tests, and a reader of them that knows only docs/frozen.md. */
#ifndef TESTS_IO_IMAGE_H
#define TESTS_IO_IMAGE_H

#include "support/support.h"

typedef struct image {
    uint32_t *words;
    size_t size;
    ashlar_frozen *frozen;
} image;

/* Freezes into a buffer of just the size, and opens that. `options` may be NULL. */
image image_create(const ashlar_snapshot *snapshot, const ashlar_freeze_options *options,
                   ashlar_simd simd);
void image_destroy(image *made);

/* The entry that answers for a cell: a tile or a leaf. */
uint32_t shader_find(const uint32_t *words, const int32_t cell[3]);
uint32_t shader_material(const uint32_t *words, const int32_t cell[3]);
uint32_t shader_channel(const uint32_t *words, const int32_t cell[3], uint32_t channel);
/* False if the masks say that the cell is air. */
bool shader_is_occupied(const uint32_t *words, const int32_t cell[3]);

#endif
