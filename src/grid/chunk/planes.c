/* Encoding dense cells as a palette and bit planes, and decoding them. A row of 16 dense cells is
 * handled as four 64-bit words. */
#include "grid/chunk/chunk.h"

enum { TABLE_SIZE = 2048, ROW_BYTES = 32 };

/* The lowest bit of each of a word's four cells. */
#define LOW_BITS ((uint64_t)0x0001000100010001U)

/* The materials of a chunk, with a hash table from each to its index. */
typedef struct palette {
    uint32_t size;
    uint32_t table_mask;
    uint16_t materials[ASHLARI_MAX_PALETTE];
    uint16_t keys[TABLE_SIZE]; /* ASHLAR_UNKNOWN where free. */
    uint16_t indices[TABLE_SIZE];
} palette;

static uint32_t find_bucket(const palette *used, uint16_t material) {
    uint32_t bucket = material & used->table_mask;
    while (used->keys[bucket] != material && used->keys[bucket] != ASHLAR_UNKNOWN) {
        bucket = (bucket + 1) & used->table_mask;
    }
    return bucket;
}

static void sort_palette(palette *used) {
    for (uint32_t i = 1; i < used->size; i++) {
        const uint16_t material = used->materials[i];
        uint32_t to = i;
        for (; to > 0 && used->materials[to - 1] > material; to--) {
            used->materials[to] = used->materials[to - 1];
        }
        used->materials[to] = material;
    }
    for (uint32_t i = 0; i < used->size; i++) {
        used->indices[find_bucket(used, used->materials[i])] = (uint16_t)i;
    }
}

/* False if there are so many materials that raw ids are no larger. */
static bool find_palette(palette *used, const uint16_t *cells) {
    /* Most games have small ids, which need a small table and never collide in it. */
    uint16_t any = 1;
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) any |= cells[i];
    used->table_mask = ((2U << ashlari_highest_bit(any)) - 1) & (TABLE_SIZE - 1);
    memset(used->keys, 0xFF, (used->table_mask + 1) * sizeof used->keys[0]);
    used->size = 0;

    for (size_t first = 0; first < ASHLAR_CHUNK_CELLS; first += 4) {
        if (first && ashlari_load64(cells + first) == ashlari_load64(cells + first - 4)) continue;
        for (size_t i = first; i < first + 4; i++) {
            const uint32_t bucket = find_bucket(used, cells[i]);
            if (used->keys[bucket] == cells[i]) continue;
            if (used->size == ASHLARI_MAX_PALETTE) return false;
            used->keys[bucket] = cells[i];
            used->materials[used->size++] = cells[i];
        }
    }
    sort_palette(used);
    return true;
}

static void split_row(const uint16_t values[16], uint32_t bits, uint16_t *planes) {
    for (size_t plane = 0; plane < bits; plane++) {
        uint64_t spread = 0;
        for (size_t word = 0; word < 4; word++) {
            spread |= (ashlari_load64(values + 4 * word) >> plane & LOW_BITS) << 4 * word;
        }
        planes[16 * plane] = (uint16_t)(spread | spread >> 15 | spread >> 30 | spread >> 45);
    }
}

static void join_row(const uint16_t *planes, uint32_t bits, uint16_t values[16]) {
    uint64_t words[4] = {0};
    for (size_t plane = 0; plane < bits; plane++) {
        const uint64_t row = planes[16 * plane];
        const uint64_t spread = row | row << 15 | row << 30 | row << 45;
        for (size_t word = 0; word < 4; word++)
            words[word] |= (spread >> 4 * word & LOW_BITS) << plane;
    }
    memcpy(values, words, ROW_BYTES);
}

/* `used` is NULL for raw ids. */
static void write_planes(ashlar_chunk *chunk, const palette *used, const uint16_t *cells) {
    const bool has_air = !used || used->materials[0] == ASHLAR_AIR;
    ashlari_mask occupied;
    const uint16_t *previous = NULL;
    for (uint32_t row = 0; row < 256; row++, cells += 16) {
        uint16_t *planes = (uint16_t *)ashlari_chunk_slice(chunk, row >> 4) + (row & 15);
        if (previous && memcmp(cells, cells - 16, ROW_BYTES) == 0) {
            for (size_t plane = 0; plane < chunk->bits; plane++)
                planes[16 * plane] = previous[16 * plane];
        } else {
            uint16_t indices[16];
            for (int x = 0; used && x < 16; x++)
                indices[x] = used->indices[find_bucket(used, cells[x])];
            split_row(used ? indices : cells, chunk->bits, planes);
        }
        uint16_t any = has_air ? 0 : 0xFFFF;
        for (size_t plane = 0; plane < chunk->bits; plane++) any |= planes[16 * plane];
        occupied.rows[row] = any;
        previous = planes;
    }
    chunk->branch.solid = ashlari_mask_to_bricks(&occupied, chunk->payload);
}

ashlar_chunk *ashlari_chunk_encode(ashlari_heap *heap, const ashlar_material_id *cells) {
    if (memcmp(cells, cells + 1, (ASHLAR_CHUNK_CELLS - 1) * sizeof *cells) == 0) {
        return ashlari_chunk_uniform(heap, cells[0]);
    }
    palette used;
    if (!find_palette(&used, cells)) return ashlari_chunk_encode_raw(heap, cells);
    ashlar_chunk *chunk = ashlari_chunk_with_palette(heap, used.materials, used.size);
    if (chunk) write_planes(chunk, &used, cells);
    return chunk;
}

ashlar_chunk *ashlari_chunk_encode_raw(ashlari_heap *heap, const ashlar_material_id *cells) {
    ashlar_chunk *chunk = ashlari_chunk_with_palette(heap, NULL, 0);
    if (chunk) write_planes(chunk, NULL, cells);
    return chunk;
}

void ashlari_chunk_decode(const ashlar_chunk *chunk, ashlar_material_id *out_cells) {
    ASHLARI_ASSERT(!ashlari_chunk_is_patched(chunk));
    if (chunk->bits == 0) {
        for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) out_cells[i] = chunk->material;
        return;
    }
    const uint16_t *materials = ashlari_chunk_palette(chunk);
    for (uint32_t row = 0; row < 256; row++, out_cells += 16) {
        join_row(ashlari_chunk_slice(chunk, row >> 4) + (row & 15), chunk->bits, out_cells);
        if (chunk->bits == ASHLARI_RAW_BITS) continue;
        for (int x = 0; x < 16; x++) out_cells[x] = materials[out_cells[x]];
    }
}
