/* The life of a chunk object. */
#include "grid/chunk/chunk.h"

#include "base/sized.h"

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

ashlar_chunk *ashlari_chunk_clone(ashlari_heap *heap, const ashlar_chunk *chunk) {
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
    bool needed = chunk->bits != 0;
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) needed |= chunk->extras[i] != NULL;
    if (needed) return ashlari_slot_of(chunk);
    const ashlari_slot tile = ashlari_tile(chunk->material);
    ashlari_release(chunk);
    return tile;
}

bool ashlari_chunks_equal(const ashlar_chunk *a, const ashlar_chunk *b) {
    if (a->bits != b->bits || a->palette_size != b->palette_size || a->material != b->material) {
        return false;
    }
    for (int i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (!ashlari_blobs_equal(a->extras[i], b->extras[i])) return false;
    }
    return memcmp(a->payload, b->payload, payload_size(a)) == 0;
}

static bool is_valid_content(const ashlar_chunk_content *content) {
    bool unknown = false;
    for (size_t i = 0; content->cells && i < ASHLAR_CHUNK_CELLS; i++) {
        unknown |= content->cells[i] == ASHLAR_UNKNOWN;
    }
    return !unknown && (content->game_bytes || content->game_byte_count == 0);
}

ashlar_status ashlari_chunk_create(ashlari_heap *heap, const ashlar_chunk_content *content,
                                   ashlar_chunk **out_chunk) {
    ashlar_chunk_content given;
    if (!ASHLARI_READ_SIZED(ashlar_chunk_content, &given, content) || !is_valid_content(&given)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    if (given.game_byte_count > ASHLAR_MAX_GAME_BYTES) return ASHLAR_ERROR_LIMIT;
    ashlar_chunk *chunk = given.cells ? ashlari_chunk_encode(heap, given.cells)
                                      : ashlari_chunk_uniform(heap, ASHLAR_AIR);
    if (!chunk) return ASHLAR_ERROR_MEMORY;

    ashlari_blob **extras = chunk->extras;
    ashlar_status status = ashlari_channel_pack(heap, given.light, &extras[ASHLAR_CHANNEL_LIGHT]);
    if (status == ASHLAR_OK) {
        status = ashlari_channel_pack(heap, (const uint8_t *)given.density,
                                      &extras[ASHLAR_CHANNEL_DENSITY]);
    }
    if (status == ASHLAR_OK && given.game_byte_count) {
        extras[ASHLARI_GAME_BYTES] =
            ashlari_blob_create(heap, given.game_bytes, given.game_byte_count);
        if (!extras[ASHLARI_GAME_BYTES]) status = ASHLAR_ERROR_MEMORY;
    }
    if (status == ASHLAR_OK) {
        *out_chunk = chunk;
    } else {
        ashlari_release(chunk);
    }
    return status;
}

void ashlar_chunk_retain(const ashlar_chunk *chunk) {
    ashlari_retain(chunk);
}

void ashlar_chunk_release(const ashlar_chunk *chunk) {
    ashlari_release(chunk);
}
