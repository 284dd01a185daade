/* Testing each palette entry once, and finding its cells in the bit planes. */
#include "grid/chunk/select.h"

/* Up to this size, matching each palette entry against whole planes beats reading each cell. */
enum { SMALL_PALETTE = 64 };

bool ashlari_chunk_any(const ashlar_chunk *chunk, ashlari_material_test *test, const void *user) {
    ASHLARI_ASSERT(chunk->bits > 0);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if (test(user, ashlari_chunk_palette(chunk)[i])) return true;
    }
    for (uint32_t i = 0; chunk->palette_size == 0 && i < ASHLAR_CHUNK_CELLS; i++) {
        if (test(user, ashlari_chunk_read_planes(chunk, i))) return true;
    }
    return false;
}

/* Flips the bits of the cells that hold palette entry `index`. */
static void toggle_entry(const ashlar_chunk *chunk, uint32_t index, ashlari_mask *mask) {
    const size_t bits = chunk->bits;
    for (uint32_t z = 0; z < 16; z++) {
        const uint16_t *planes = ashlari_chunk_slice(chunk, z);
        uint64_t match[4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
        for (size_t plane = 0; plane < bits; plane++) {
            const uint64_t flip = (uint64_t)(index >> plane & 1) - 1;
            for (size_t i = 0; i < 4; i++)
                match[i] &= ashlari_load64(planes + 16 * plane + 4 * i) ^ flip;
        }
        uint16_t *rows = &mask->rows[(size_t)16 * z];
        for (size_t i = 0; i < 4; i++)
            ashlari_store64(rows + 4 * i, ashlari_load64(rows + 4 * i) ^ match[i]);
    }
}

static void select_by_palette(const ashlar_chunk *chunk, ashlari_material_test *test,
                              const void *user, ashlari_mask *out_mask) {
    ASHLARI_ASSERT(chunk->palette_size <= 64);
    uint64_t passed = 0;
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        passed |= (uint64_t)test(user, ashlari_chunk_palette(chunk)[i]) << i;
    }
    /* Start from the majority's answer, and correct the others. */
    const bool majority = 2 * ashlari_count_bits(passed) > chunk->palette_size;
    memset(out_mask, majority ? 0xFF : 0, sizeof *out_mask);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if ((bool)(passed >> i & 1) != majority) toggle_entry(chunk, i, out_mask);
    }
}

void ashlari_chunk_select(const ashlar_chunk *chunk, ashlari_material_test *test, const void *user,
                          ashlari_mask *out_mask) {
    ASHLARI_ASSERT(chunk->bits > 0);
    if (chunk->palette_size > 0 && chunk->palette_size <= SMALL_PALETTE) {
        select_by_palette(chunk, test, user, out_mask);
        return;
    }
    memset(out_mask, 0, sizeof *out_mask);
    for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
        if (test(user, ashlari_chunk_read_planes(chunk, i)))
            out_mask->rows[i >> 4] |= (uint16_t)(1 << (i & 15));
    }
}
