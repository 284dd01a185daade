/* Allocating, copying and comparing chunks. */
#include "grid/chunk/chunk.h"

static void drop_chunk(void *object) {
    const ashlar_chunk *chunk = object;
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) ashlari_release(chunk->extras[i]);
}

static size_t payload_size(const ashlar_chunk *chunk) {
    return chunk->branch.object.size - sizeof *chunk;
}

ashlar_chunk *ashlari_chunk_allocate(ashlari_heap *heap, size_t words) {
    ashlar_chunk *chunk = ashlari_content_create(heap, sizeof *chunk + 8 * words, drop_chunk);
    const size_t skip = sizeof(ashlari_object);
    if (chunk) memset((char *)chunk + skip, 0, sizeof *chunk - skip);
    return chunk;
}

ashlar_chunk *ashlari_chunk_uniform(ashlari_heap *heap, ashlar_material_id material) {
    ashlar_chunk *chunk = ashlari_chunk_allocate(heap, material == ASHLAR_AIR ? 0 : 64);
    if (!chunk) return NULL;
    chunk->branch.solid = material == ASHLAR_AIR ? 0 : UINT64_MAX;
    chunk->material = material;
    memset(chunk->payload, 0xFF, payload_size(chunk));
    return chunk;
}

ashlar_chunk *ashlari_chunk_with_palette(ashlari_heap *heap, const uint16_t *palette,
                                         uint32_t size) {
    ASHLARI_ASSERT(size != 1 && size <= ASHLARI_MAX_PALETTE);
    const uint32_t bits = size == 0 ? ASHLARI_RAW_BITS : ashlari_highest_bit(size - 1) + 1;
    const uint32_t planes_at = 64 + (size + 3) / 4;
    ashlar_chunk *chunk = ashlari_chunk_allocate(heap, planes_at + 64 * bits);
    if (!chunk) return NULL;
    chunk->bits = (uint16_t)bits;
    chunk->palette_size = (uint16_t)size;
    chunk->planes_at = (uint16_t)planes_at;
    chunk->payload[planes_at - 1] = 0; /* Padding, which comparisons read. */
    if (size > 0) memcpy(chunk->payload + 64, palette, size * sizeof *palette);
    return chunk;
}

void ashlari_chunk_share_extras(ashlar_chunk *chunk, const ashlar_chunk *from) {
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        ASHLARI_ASSERT(!chunk->extras[i]);
        ashlari_retain(from->extras[i]);
        chunk->extras[i] = from->extras[i];
    }
}

ashlar_status ashlari_chunk_pack_channels(ashlar_chunk *chunk) {
    for (int i = 0; i < ASHLARI_CHANNEL_COUNT; i++) {
        ashlari_blob *values = chunk->extras[i];
        if (!values || values->size == 1 || !ashlari_channel_is_uniform(values->bytes)) continue;
        const ashlar_status status =
            ashlari_channel_pack(chunk->branch.object.heap, values->bytes, &chunk->extras[i]);
        ashlari_release(values);
        if (status != ASHLAR_OK) return status;
    }
    return ASHLAR_OK;
}

ashlar_chunk *ashlari_chunk_clone(ashlari_heap *heap, const ashlar_chunk *chunk) {
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(chunk));
    ashlar_chunk *copy = ashlari_chunk_allocate(heap, payload_size(chunk) / 8);
    if (!copy) return NULL;
    copy->branch.solid = chunk->branch.solid;
    copy->bits = chunk->bits;
    copy->palette_size = chunk->palette_size;
    copy->material = chunk->material;
    copy->planes_at = chunk->planes_at;
    memcpy(copy->payload, chunk->payload, payload_size(chunk));

    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        ashlari_blob *extra = chunk->extras[i];
        if (!extra) continue;
        if (extra->object.heap == heap) {
            ashlari_retain(extra);
            copy->extras[i] = extra;
            continue;
        }
        copy->extras[i] = ashlari_blob_create(heap, extra->bytes, (size_t)extra->size);
        if (!copy->extras[i]) {
            ashlari_release(copy);
            return NULL;
        }
    }
    return copy;
}

ashlari_slot ashlari_chunk_into_slot(ashlar_chunk *chunk) {
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(chunk));
    bool needed = chunk->bits != 0;
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) needed |= chunk->extras[i] != NULL;
    if (needed) return ashlari_slot_of(chunk);
    const ashlari_slot tile = ashlari_tile(chunk->material);
    ashlari_release(chunk);
    return tile;
}

bool ashlari_chunks_equal(const ashlar_chunk *a, const ashlar_chunk *b) {
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(a) && !ashlari_chunk_is_patched(b));
    if (a->bits != b->bits || a->palette_size != b->palette_size || a->material != b->material) {
        return false;
    }
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (!ashlari_blobs_equal(a->extras[i], b->extras[i])) return false;
    }
    return memcmp(a->payload, b->payload, payload_size(a)) == 0;
}

void ashlar_chunk_retain(const ashlar_chunk *chunk) {
    ashlari_retain(chunk);
}

void ashlar_chunk_release(const ashlar_chunk *chunk) {
    ashlari_release(chunk);
}
