/* Bit-sliced arithmetic on palette indices. A word of a plane has one bit of 64 cells' indices, so
 * comparing them with a constant, or adding 1 to some, takes a few operations for each plane. That
 * is how an entry joins or leaves a sorted palette without any cell being decoded. */
#include "grid/chunk/write.h"

/* A palette of up to this size grows and shrinks entry by entry. Each step visits every word, so a
 * larger one gives way to raw ids when it has to grow, and is found anew when it is compacted. */
enum { SMALL_PALETTE = 64 };

/* The words of one plane at one z, and of a mask at one z. */
enum { SLICE_WORDS = 4 };

static uint64_t all_if(uint32_t bit) {
    return 0 - (uint64_t)(bit & 1);
}

static uint16_t *slice_to_write(ashlar_chunk *chunk, uint32_t z) {
    return (uint16_t *)ashlari_chunk_slice(chunk, z);
}

/* Of `cells` in the slice at `z`, keeps those that hold `index`. */
ASHLARI_INLINE void keep_matching(const ashlar_chunk *chunk, uint32_t z, uint32_t index,
                                  uint64_t cells[SLICE_WORDS]) {
    const uint16_t *rows = ashlari_chunk_slice(chunk, z);
    for (uint32_t plane = 0; plane < chunk->bits; plane++, rows += 16) {
        for (size_t i = 0; i < SLICE_WORDS; i++)
            cells[i] &= ashlari_load64(rows + 4 * i) ^ ~all_if(index >> plane);
    }
}

/* Copies the planes of `from` to `to`, and adds `step`, which is 1 or -1, to each index of `first`
 * or more. They may be the same chunk, or `to` may have a plane more. */
static void renumber(const ashlar_chunk *from, ashlar_chunk *to, uint32_t first, int step) {
    const uint32_t bits = from->bits;
    const bool grows = to->bits > bits;
    ASHLARI_ASSERT(to->bits == bits + grows && first <= 1U << bits);
    const uint64_t borrows = all_if(step < 0);
    for (uint32_t z = 0; z < 16; z++) {
        const uint16_t *in = ashlari_chunk_slice(from, z);
        uint16_t *out = slice_to_write(to, z);
        /* Find the indices to change. From the lowest plane up, each bit that differs from that of
         * `first` overrules the ones before. */
        uint64_t carry[SLICE_WORDS];
        for (size_t i = 0; i < SLICE_WORDS; i++) carry[i] = ~all_if(first >> bits);
        for (size_t plane = 0; plane < bits && first >> bits == 0; plane++) {
            for (size_t i = 0; i < SLICE_WORDS; i++) {
                const uint64_t word = ashlari_load64(in + 16 * plane + 4 * i);
                carry[i] = (word & carry[i]) | ((word | carry[i]) & ~all_if(first >> plane));
            }
        }
        for (size_t plane = 0; plane < bits; plane++) {
            uint64_t words[SLICE_WORDS];
            memcpy(words, in + 16 * plane, sizeof words);
            for (size_t i = 0; i < SLICE_WORDS; i++) {
                ashlari_store64(out + 16 * plane + 4 * i, words[i] ^ carry[i]);
                carry[i] &= words[i] ^ borrows;
            }
        }
        if (grows) memcpy(out + (size_t)16 * bits, carry, sizeof carry);
    }
}

/* Loosening. */

static ashlar_chunk *split_uniform(ashlari_heap *heap, ashlar_material_id old,
                                   ashlar_material_id added) {
    ASHLARI_ASSERT(old != added);
    const uint16_t palette[2] = {old < added ? old : added, old < added ? added : old};
    ashlar_chunk *copy = ashlari_chunk_with_palette(heap, palette, 2);
    if (!copy) return NULL;
    memset(copy->payload, old == ASHLAR_AIR ? 0 : 0xFF, ASHLARI_PLANE_BYTES);
    memset(slice_to_write(copy, 0), old < added ? 0 : 0xFF, ASHLARI_PLANE_BYTES);
    return copy;
}

static ashlar_chunk *add_entry(ashlari_heap *heap, const ashlar_chunk *chunk,
                               ashlar_material_id added) {
    ASHLARI_ASSERT(chunk->palette_size > 0 && chunk->palette_size < SMALL_PALETTE);
    const uint16_t *old = ashlari_chunk_palette(chunk);
    uint16_t palette[SMALL_PALETTE];
    uint32_t index = 0;
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        palette[i + (old[i] > added)] = old[i];
        index += old[i] < added;
    }
    palette[index] = added;
    ashlar_chunk *copy = ashlari_chunk_with_palette(heap, palette, chunk->palette_size + 1U);
    if (!copy) return NULL;
    memcpy(copy->payload, chunk->payload, ASHLARI_PLANE_BYTES);
    renumber(chunk, copy, index, 1);
    return copy;
}

/* Not inlined, so that other paths do without its large stack frame. */
static ASHLARI_NOINLINE ashlar_chunk *encode_again(ashlari_heap *heap, const ashlar_chunk *chunk,
                                                   bool raw) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlari_chunk_decode(chunk, cells);
    return raw ? ashlari_chunk_encode_raw(heap, cells) : ashlari_chunk_encode(heap, cells);
}

ashlar_chunk *ashlari_chunk_loosen(ashlari_heap *heap, const ashlar_chunk *chunk,
                                   ashlar_material_id material) {
    if (ashlari_chunk_find_index(chunk, material) != ASHLARI_NO_INDEX)
        return ashlari_chunk_clone(heap, chunk);
    ashlar_chunk *copy = chunk->bits == 0 ? split_uniform(heap, chunk->material, material)
                         : chunk->palette_size < SMALL_PALETTE ? add_entry(heap, chunk, material)
                                                               : encode_again(heap, chunk, true);
    if (copy) ashlari_chunk_share_extras(copy, chunk);
    return copy;
}

/* Writing. */

bool ashlari_chunk_holds(const ashlar_chunk *chunk, const ashlari_mask *cells,
                         ashlar_material_id material) {
    if (chunk->bits == 0 && chunk->material == material) return true;
    const int32_t index = ashlari_chunk_find_index(chunk, material);
    for (uint32_t z = 0; z < 16; z++) {
        uint64_t same[SLICE_WORDS];
        memcpy(same, &cells->rows[(size_t)16 * z], sizeof same);
        if (!(same[0] | same[1] | same[2] | same[3])) continue;
        if (index == ASHLARI_NO_INDEX) return false;
        keep_matching(chunk, z, (uint32_t)index, same);
        if (memcmp(same, &cells->rows[(size_t)16 * z], sizeof same) != 0) return false;
    }
    return true;
}

void ashlari_chunk_fill_mask(ashlar_chunk *chunk, const ashlari_mask *cells,
                             ashlar_material_id material) {
    const int32_t index = ashlari_chunk_find_index(chunk, material);
    ASHLARI_ASSERT(index != ASHLARI_NO_INDEX);
    const uint32_t bits = chunk->bits;
    for (uint32_t z = 0; z < 16; z++) {
        uint64_t mask[SLICE_WORDS];
        memcpy(mask, &cells->rows[(size_t)16 * z], sizeof mask);
        if (!(mask[0] | mask[1] | mask[2] | mask[3])) continue;
        uint16_t *rows = slice_to_write(chunk, z);
        for (uint32_t plane = 0; plane < bits; plane++, rows += 16) {
            const uint64_t value = all_if((uint32_t)index >> plane);
            for (size_t i = 0; i < SLICE_WORDS; i++) {
                const uint64_t word = ashlari_load64(rows + 4 * i);
                ashlari_store64(rows + 4 * i, word ^ ((word ^ value) & mask[i]));
            }
        }
    }
    uint64_t bricks[64];
    (void)ashlari_mask_to_bricks(cells, bricks);
    const uint64_t solid = all_if(material != ASHLAR_AIR);
    for (size_t i = 0; i < 64; i++) chunk->payload[i] ^= (chunk->payload[i] ^ solid) & bricks[i];
}

/* Compacting. */

static bool is_used(const ashlar_chunk *chunk, uint32_t index) {
    for (uint32_t z = 0; z < 16; z++) {
        uint64_t cells[SLICE_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
        keep_matching(chunk, z, index, cells);
        if (cells[0] | cells[1] | cells[2] | cells[3]) return true;
    }
    return false;
}

/* A copy of `chunk` with only the palette entries that are bits of `used`. */
static ashlar_chunk *drop_entries(ashlari_heap *heap, ashlar_chunk *chunk, uint64_t used) {
    uint16_t palette[SMALL_PALETTE];
    uint32_t size = 0;
    for (uint64_t rest = used; rest; rest &= rest - 1)
        palette[size++] = ashlari_chunk_palette(chunk)[ashlari_lowest_bit(rest)];
    if (size == 1) return ashlari_chunk_uniform(heap, palette[0]);
    ashlar_chunk *copy = ashlari_chunk_with_palette(heap, palette, size);
    if (!copy) return NULL;
    for (uint32_t index = ashlari_highest_bit(used); index-- > 0;) {
        if (!(used >> index & 1)) renumber(chunk, chunk, index, -1);
    }
    memcpy(copy->payload, chunk->payload, ASHLARI_PLANE_BYTES);
    for (uint32_t z = 0; z < 16; z++)
        memcpy(slice_to_write(copy, z), ashlari_chunk_slice(chunk, z), (size_t)32 * copy->bits);
    copy->branch.solid = chunk->branch.solid;
    return copy;
}

static ashlar_chunk *compact_cells(ashlari_heap *heap, ashlar_chunk *chunk) {
    if (chunk->bits == ASHLARI_RAW_BITS || chunk->palette_size > SMALL_PALETTE)
        return encode_again(heap, chunk, false);
    if (chunk->bits > 0) {
        uint64_t summary = 0;
        for (uint32_t i = 64; i-- > 0;) summary = 2 * summary + (chunk->payload[i] != 0);
        chunk->branch.solid = summary;
    }
    uint64_t used = 0;
    for (uint32_t i = 0; i < chunk->palette_size; i++) used |= (uint64_t)is_used(chunk, i) << i;
    if (ashlari_count_bits(used) < chunk->palette_size) return drop_entries(heap, chunk, used);
    ashlari_retain(chunk);
    return chunk;
}

ashlar_chunk *ashlari_chunk_compact(ashlar_chunk *chunk) {
    ashlari_heap *heap = chunk->branch.object.heap;
    if (ashlari_chunk_pack_channels(chunk) != ASHLAR_OK) return NULL;
    ashlar_chunk *compact = compact_cells(heap, chunk);
    if (compact && compact != chunk) ashlari_chunk_share_extras(compact, chunk);
    return compact;
}
