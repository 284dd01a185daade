/* XXH64, as its specification gives it. */
#include "base/xxh64.h"

#include "base/platform/bits.h"

#define PRIME_1 ((uint64_t)0x9E3779B185EBCA87U)
#define PRIME_2 ((uint64_t)0xC2B2AE3D27D4EB4FU)
#define PRIME_3 ((uint64_t)0x165667B19E3779F9U)
#define PRIME_4 ((uint64_t)0x85EBCA77C2B2AE63U)
#define PRIME_5 ((uint64_t)0x27D4EB2F165667C5U)

static uint64_t rotate(uint64_t value, int bits) {
    return value << bits | value >> (64 - bits);
}

static uint64_t round_lane(uint64_t lane, uint64_t word) {
    return rotate(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const uint8_t *bytes, size_t count, uint64_t seed) {
    uint64_t lanes[4] = {seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1};
    for (; count > 0; count--, bytes += 32) {
        ASHLARI_UNROLL
        for (size_t i = 0; i < 4; i++)
            lanes[i] = round_lane(lanes[i], ashlari_load64(bytes + 8 * i));
    }
    uint64_t hash =
        rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (int i = 0; i < 4; i++) hash = (hash ^ round_lane(0, lanes[i])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t ashlari_xxh64(const void *bytes, size_t size, uint64_t seed) {
    const uint8_t *from = bytes;
    uint64_t hash = (size >= 32 ? hash_stripes(from, size / 32, seed) : seed + PRIME_5) + size;
    size_t at = size / 32 * 32;
    for (; size - at >= 8; at += 8)
        hash = rotate(hash ^ round_lane(0, ashlari_load64(from + at)), 27) * PRIME_1 + PRIME_4;
    if (size - at >= 4) {
        uint32_t half;
        memcpy(&half, from + at, sizeof half);
        hash = rotate(hash ^ half * PRIME_1, 23) * PRIME_2 + PRIME_3;
        at += 4;
    }
    for (; at < size; at++) hash = rotate(hash ^ from[at] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
