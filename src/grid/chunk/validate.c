/* Checking a chunk one cell at a time, without the code that encodes and reads it. */
#include "grid/chunk/validate.h"

static ashlari_fault validate_extras(const ashlar_chunk *chunk) {
    for (int extra = 0; extra < ASHLARI_EXTRA_COUNT; extra++) {
        const ashlari_blob *blob = chunk->extras[extra];
        if (!blob) continue;
        ASHLARI_REQUIRE(ashlari_atomic_load(&blob->object.references) > 0);
        ASHLARI_REQUIRE(blob->object.size == sizeof *blob + blob->size);
        if (extra == ASHLARI_GAME_BYTES) {
            ASHLARI_REQUIRE(blob->size > 0 && blob->size <= ASHLAR_MAX_GAME_BYTES);
        } else if (blob->size == 1) {
            ASHLARI_REQUIRE(blob->bytes[0] != 0);
        } else {
            ASHLARI_REQUIRE(blob->size == ASHLAR_CHUNK_CELLS);
            ASHLARI_REQUIRE(memcmp(blob->bytes, blob->bytes + 1, ASHLAR_CHUNK_CELLS - 1) != 0);
        }
    }
    return NULL;
}

static bool has_payload_of(const ashlar_chunk *chunk, size_t words) {
    return chunk->branch.object.size == sizeof *chunk + words * sizeof(uint64_t);
}

static ashlari_fault validate_uniform(const ashlar_chunk *chunk) {
    const bool solid = chunk->material != ASHLAR_AIR;
    ASHLARI_REQUIRE(chunk->palette_size == 0);
    ASHLARI_REQUIRE(has_payload_of(chunk, solid ? 64 : 0));
    ASHLARI_REQUIRE(chunk->branch.solid == (solid ? UINT64_MAX : 0));
    for (int brick = 0; solid && brick < 64; brick++)
        ASHLARI_REQUIRE(chunk->payload[brick] == UINT64_MAX);
    return NULL;
}

static ashlari_fault validate_palette(const ashlar_chunk *chunk) {
    const uint32_t size = chunk->palette_size;
    ASHLARI_REQUIRE(chunk->bits <= ASHLARI_RAW_BITS && chunk->material == 0);
    if (chunk->bits == ASHLARI_RAW_BITS) {
        ASHLARI_REQUIRE(size == 0);
    } else {
        ASHLARI_REQUIRE(size > 1U << (chunk->bits - 1) && size <= 1U << chunk->bits);
        ASHLARI_REQUIRE(size <= ASHLARI_MAX_PALETTE);
    }
    ASHLARI_REQUIRE(chunk->planes_at == 64 + (size + 3) / 4);
    ASHLARI_REQUIRE(has_payload_of(chunk, chunk->planes_at + (size_t)64 * chunk->bits));
    const uint16_t *palette = ashlari_chunk_palette(chunk);
    for (uint32_t i = 1; i < size; i++) ASHLARI_REQUIRE(palette[i - 1] < palette[i]);
    /* Chunks are compared with memcmp(), which reads the padding too. */
    for (uint32_t i = size; i % 4 != 0; i++) ASHLARI_REQUIRE(palette[i] == 0);
    return NULL;
}

static uint32_t index_at(const ashlar_chunk *chunk, uint32_t x, uint32_t y, uint32_t z) {
    const uint16_t *rows = ashlari_chunk_slice(chunk, z);
    uint32_t index = 0;
    for (uint32_t plane = 0; plane < chunk->bits; plane++)
        index |= (uint32_t)(rows[16 * plane + y] >> x & 1) << plane;
    return index;
}

static ashlari_fault validate_cells(const ashlar_chunk *chunk) {
    const bool raw = chunk->bits == ASHLARI_RAW_BITS;
    uint64_t used[(UINT16_MAX + 1) / 64] = {0};
    uint32_t used_count = 0;
    for (uint32_t cell = 0; cell < ASHLAR_CHUNK_CELLS; cell++) {
        const uint32_t x = cell & 15, y = cell >> 4 & 15, z = cell >> 8;
        const uint32_t index = index_at(chunk, x, y, z);
        ASHLARI_REQUIRE(raw || index < chunk->palette_size);
        const uint32_t material = raw ? index : ashlari_chunk_palette(chunk)[index];
        ASHLARI_REQUIRE(material != ASHLAR_UNKNOWN);
        const uint64_t brick = chunk->payload[x / 4 + y / 4 * 4 + z / 4 * 16];
        ASHLARI_REQUIRE((brick >> (x % 4 + y % 4 * 4 + z % 4 * 16) & 1) ==
                        (material != ASHLAR_AIR));
        used_count += !(used[index / 64] >> index % 64 & 1);
        used[index / 64] |= ashlari_bit(index % 64);
    }
    ASHLARI_REQUIRE(raw ? used_count > ASHLARI_MAX_PALETTE : used_count == chunk->palette_size);
    for (uint32_t brick = 0; brick < 64; brick++)
        ASHLARI_REQUIRE((chunk->branch.solid >> brick & 1) == (chunk->payload[brick] != 0));
    return NULL;
}

ashlari_fault ashlari_chunk_validate(const ashlar_chunk *chunk) {
    ASHLARI_REQUIRE(ashlari_atomic_load(&chunk->branch.object.references) > 0);
    ASHLARI_REQUIRE(!ashlari_chunk_is_patched(chunk));
    ASHLARI_VALIDATE(validate_extras(chunk));
    if (chunk->bits == 0) return validate_uniform(chunk);
    ASHLARI_VALIDATE(validate_palette(chunk));
    return validate_cells(chunk);
}
