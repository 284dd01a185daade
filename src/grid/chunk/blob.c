/* Creating and comparing blobs, and packing channels into them. */
#include "grid/chunk/blob.h"

#include <ashlar/space.h>
#include <string.h>

ashlari_blob *ashlari_blob_create(ashlari_heap *heap, const void *bytes, size_t size) {
    ashlari_blob *blob = ashlari_content_create(heap, sizeof *blob + size, NULL);
    if (!blob) return NULL;
    blob->size = size;
    if (bytes) memcpy(blob->bytes, bytes, size);
    return blob;
}

bool ashlari_blobs_equal(const ashlari_blob *a, const ashlari_blob *b) {
    if (a == b) return true;
    return a && b && a->size == b->size && memcmp(a->bytes, b->bytes, (size_t)a->size) == 0;
}

ashlar_status ashlari_channel_pack(ashlari_heap *heap, const uint8_t *values,
                                   ashlari_blob **out_channel) {
    *out_channel = NULL;
    const bool uniform = !values || ashlari_channel_is_uniform(values);
    if (uniform && (!values || values[0] == 0)) return ASHLAR_OK;
    *out_channel = ashlari_blob_create(heap, values, uniform ? 1 : ASHLAR_CHUNK_CELLS);
    return *out_channel ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

void ashlari_channel_unpack(const ashlari_blob *channel, uint8_t *out_values) {
    if (channel && channel->size > 1) {
        ASHLARI_ASSERT(channel->size == ASHLAR_CHUNK_CELLS);
        memcpy(out_values, channel->bytes, ASHLAR_CHUNK_CELLS);
    } else {
        memset(out_values, ashlari_channel_get(channel, 0), ASHLAR_CHUNK_CELLS);
    }
}
