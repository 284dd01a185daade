/* Reference-counted bytes, for a chunk's channels and game bytes. Versions of a chunk share the
 * blobs that did not change. */
#ifndef ASHLARI_GRID_CHUNK_BLOB_H
#define ASHLARI_GRID_CHUNK_BLOB_H

#include "base/heap.h"

#include <ashlar/space.h>
#include <string.h>

typedef struct ashlari_blob {
    ashlari_object object;
    uint64_t size;
    uint8_t bytes[];
} ashlari_blob;

/* Copies `bytes`, or leaves them uninitialised if that is NULL. */
ashlari_blob *ashlari_blob_create(ashlari_heap *heap, const void *bytes, size_t size);
/* Either may be NULL. */
bool ashlari_blobs_equal(const ashlari_blob *a, const ashlari_blob *b);

/* A channel has a byte for each cell. Its blob is NULL if all are 0, has one byte if all are equal,
 * and else has 4096. */
ashlar_status ashlari_channel_pack(ashlari_heap *heap, const uint8_t *values,
                                   ashlari_blob **out_channel);
void ashlari_channel_unpack(const ashlari_blob *channel, uint8_t *out_values);

static inline bool ashlari_channel_is_uniform(const uint8_t *values) {
    return memcmp(values, values + 1, ASHLAR_CHUNK_CELLS - 1) == 0;
}

ASHLARI_INLINE uint8_t ashlari_channel_get(const ashlari_blob *channel, uint32_t cell_index) {
    ASHLARI_ASSERT(!channel || channel->size == 1 || channel->size == ASHLAR_CHUNK_CELLS);
    return channel ? channel->bytes[cell_index & (channel->size - 1)] : 0;
}

#endif
