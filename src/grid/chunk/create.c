/* Creating a chunk from a caller's dense arrays. */
#include "base/sized.h"
#include "grid/chunk/chunk.h"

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
