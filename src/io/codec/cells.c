/* A chunk's cells in a record: a palette of saved ids, then its bit planes, whole or as corners. */
#include "io/codec/cells.h"

#include "io/codec/corners.h"

enum {
    /* If the corner list is larger than this, zstd is tried too, and the smaller is kept. */
    SMALL_CORNER_LIST = 512,
    /* Above this many entries, decoding every cell is the quicker way to check a palette. */
    SMALL_PALETTE = 64
};

static void put_palette(ashlar_codec *codec, const ashlar_chunk *chunk) {
    const uint32_t size = chunk->bits ? chunk->palette_size : 1;
    /* A reader takes an empty palette to mean raw planes. */
    ASHLARI_ASSERT((size == 0) == (chunk->bits == ASHLARI_RAW_BITS));
    const uint16_t *palette = chunk->bits ? ashlari_chunk_palette(chunk) : &chunk->material;
    ashlari_writer_reset(&codec->scratch);
    ashlari_put_varint(&codec->scratch, size);
    for (uint32_t i = 0; i < size; i++)
        ashlari_put_varint(&codec->scratch, ashlari_id_to_save(codec->id_map, palette[i]));
}

static void put_planes(ashlar_codec *codec, const ashlar_chunk *chunk) {
    ASHLARI_ASSERT(chunk->bits <= ASHLARI_RAW_BITS);
    put_palette(codec, chunk);
    ashlari_put_bytes(&codec->scratch, ashlari_chunk_slice(chunk, 0), (size_t)512 * chunk->bits);
    ashlari_put_written_section(&codec->record, &codec->compressor, ASHLARI_SECTION_PLANES,
                                &codec->scratch);
}

/* A raw chunk has no palette to remap, so its cells are remapped and encoded again. */
ASHLARI_NOINLINE static void put_raw(ashlar_codec *codec, const ashlar_chunk *chunk) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlari_chunk_decode(chunk, cells);
    for (size_t i = 0; i < ASHLAR_CHUNK_CELLS; i++)
        cells[i] = ashlari_id_to_save(codec->id_map, cells[i]);
    const ashlar_chunk *saved = ashlari_chunk_encode(codec->heap, cells);
    if (saved) {
        put_planes(codec, saved);
    } else {
        ashlari_writer_fail(&codec->record, ASHLAR_ERROR_MEMORY);
    }
    ashlari_release(saved);
}

static bool put_corners(ashlar_codec *codec, const ashlar_chunk *chunk) {
    put_palette(codec, chunk);
    if (!ashlari_put_corners(&codec->scratch, chunk->payload + chunk->planes_at, chunk->bits))
        return false;
    ashlari_put_written_section(&codec->record, NULL, ASHLARI_SECTION_CORNERS, &codec->scratch);
    return true;
}

void ashlari_codec_put_cells(ashlar_codec *codec, const ashlar_chunk *chunk) {
    if (chunk->bits == ASHLARI_RAW_BITS) {
        put_raw(codec, chunk);
        return;
    }
    ashlari_array *record = &codec->record.bytes;
    const size_t start = record->count;
    const bool has_corners = put_corners(codec, chunk);
    const size_t corners_size = record->count - start;
    if (has_corners && corners_size <= SMALL_CORNER_LIST) return;
    put_planes(codec, chunk);
    if (!has_corners || codec->record.status != ASHLAR_OK) return;

    const size_t planes_size = record->count - start - corners_size;
    uint8_t *first = (uint8_t *)record->items + start;
    if (planes_size < corners_size) memmove(first, first + corners_size, planes_size);
    record->count = start + (planes_size < corners_size ? planes_size : corners_size);
}

/* A mask of the cells, among the 64 of plane word `word`, that have palette index `index`. */
static uint64_t cells_with_index(const ashlar_chunk *chunk, size_t word, uint32_t index) {
    ASHLARI_ASSERT(word < 64 && index < chunk->palette_size);
    const uint64_t *planes =
        chunk->payload + chunk->planes_at + word / 4 * 4 * chunk->bits + word % 4;
    uint64_t cells = UINT64_MAX;
    for (size_t plane = 0; plane < chunk->bits; plane++)
        cells &= planes[4 * plane] ^ ((uint64_t)(index >> plane & 1) - 1);
    return cells;
}

static bool uses_index(const ashlar_chunk *chunk, uint32_t index) {
    for (size_t i = 0; i < 64; i++) {
        /* In layered ground each material lies at one height. An odd stride visits all 64 words
         * and reaches every height early. */
        if (cells_with_index(chunk, i * 21 % 64, index)) return true;
    }
    return false;
}

/* Compares all indices with the last valid one, by a bit-sliced comparison. */
static bool indices_are_in_palette(const ashlar_chunk *chunk) {
    ASHLARI_ASSERT(chunk->palette_size >= 2);
    const uint32_t last = chunk->palette_size - 1U;
    const uint64_t *planes = chunk->payload + chunk->planes_at;
    uint64_t any = 0;
    for (size_t z = 0; z < 16; z++) {
        uint64_t above[4] = {0}; /* Cells whose index exceeds `last` in the planes so far. */
        for (uint32_t plane = 0; plane < chunk->bits; plane++, planes += 4) {
            for (size_t i = 0; i < 4; i++)
                above[i] = last >> plane & 1 ? above[i] & planes[i] : above[i] | planes[i];
        }
        any |= above[0] | above[1] | above[2] | above[3];
    }
    return any == 0;
}

/* True if the chunk is in the form that ashlari_chunk_encode() gives: a sorted palette with no
 * unused entry. Also false if the palette is too large to check quickly. */
static bool is_canonical(const ashlar_chunk *chunk) {
    if (chunk->palette_size == 0 || chunk->palette_size > SMALL_PALETTE) return false;
    const uint16_t *palette = ashlari_chunk_palette(chunk);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        if ((i > 0 && palette[i] <= palette[i - 1]) || !uses_index(chunk, i)) return false;
    }
    return true;
}

/* A delta swap: exchanges the bits of `*low` under `mask << shift` with those of `*high` under
 * `mask`. */
ASHLARI_INLINE void delta_swap(uint64_t *low, uint64_t *high, int shift, uint64_t mask) {
    const uint64_t differ = (*low >> shift ^ *high) & mask;
    *high ^= differ;
    *low ^= differ << shift;
}

/* Transposes four words of 16 by 4 cells, one for each z, into the four 4x4x4 bricks along x. It
 * swaps bits of x with z between the words, and then z with y within each. */
ASHLARI_INLINE void slices_to_bricks(uint64_t words[4]) {
    delta_swap(&words[0], &words[1], 4, 0x0F0F0F0F0F0F0F0FU);
    delta_swap(&words[2], &words[3], 4, 0x0F0F0F0F0F0F0F0FU);
    delta_swap(&words[0], &words[2], 8, 0x00FF00FF00FF00FFU);
    delta_swap(&words[1], &words[3], 8, 0x00FF00FF00FF00FFU);
    ASHLARI_UNROLL
    for (size_t i = 0; i < 4; i++) {
        delta_swap(&words[i], &words[i], 12, 0x0000F0F00000F0F0U);
        delta_swap(&words[i], &words[i], 24, 0x00000000FF00FF00U);
    }
}

/* The chunk is canonical, so air can only be palette index 0. */
static void fill_occupancy(ashlar_chunk *chunk) {
    if (ashlari_chunk_palette(chunk)[0] != ASHLAR_AIR) {
        memset(chunk->payload, 0xFF, 64 * sizeof chunk->payload[0]);
        chunk->branch.solid = UINT64_MAX;
        return;
    }
    const uint64_t *planes = chunk->payload + chunk->planes_at;
    uint64_t occupied[16][4];
    for (size_t z = 0; z < 16; z++) {
        uint64_t any[4] = {0};
        for (uint32_t plane = 0; plane < chunk->bits; plane++, planes += 4) {
            for (size_t i = 0; i < 4; i++) any[i] |= planes[i];
        }
        memcpy(occupied[z], any, sizeof any);
    }
    for (size_t z = 0; z < 16; z += 4) {
        for (size_t y = 0; y < 4; y++) {
            uint64_t words[4] = {occupied[z][y], occupied[z + 1][y], occupied[z + 2][y],
                                 occupied[z + 3][y]};
            slices_to_bricks(words);
            for (size_t x = 0; x < 4; x++) chunk->payload[4 * (z + y) + x] = words[x];
        }
    }
    uint64_t solid = 0;
    for (size_t i = 64; i-- > 0;) solid = 2 * solid + (chunk->payload[i] != 0);
    chunk->branch.solid = solid;
}

/* The slow path, for a palette that is unsorted, has unused entries, is large or is missing. */
ASHLARI_NOINLINE static ashlar_status
canonicalize(const ashlar_codec *codec, const ashlar_chunk *read, ashlar_chunk **out_chunk) {
    ashlar_material_id cells[ASHLAR_CHUNK_CELLS];
    ashlari_chunk_decode(read, cells);
    for (size_t i = 0; read->bits == ASHLARI_RAW_BITS && i < ASHLAR_CHUNK_CELLS; i++) {
        if (cells[i] == ASHLAR_UNKNOWN) return ASHLAR_ERROR_CORRUPT;
        cells[i] = ashlari_id_in_world(codec->id_map, cells[i]);
    }
    *out_chunk = ashlari_chunk_encode(codec->anchor->heap, cells);
    return *out_chunk ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
}

static ashlar_material_id take_id(const ashlar_codec *codec, ashlari_reader *in) {
    return ashlari_id_in_world(codec->id_map,
                               (uint32_t)ashlari_take_varint(in, ASHLAR_LAST_MATERIAL));
}

/* Reads the palette and the planes as they were saved, leaving the occupancy unset. NULL if
 * memory ran out. */
static ashlar_chunk *take_mixed(const ashlar_codec *codec, uint32_t kind, uint32_t size,
                                ashlari_reader *in) {
    ASHLARI_ASSERT(size != 1 && size <= ASHLARI_MAX_PALETTE);
    const uint32_t bits = size ? ashlari_highest_bit(size - 1) + 1 : ASHLARI_RAW_BITS;
    const uint32_t planes_at = 64 + (size + 3) / 4;
    ashlar_chunk *chunk = ashlari_chunk_allocate(codec->anchor->heap, planes_at + 64 * bits);
    if (!chunk) return NULL;
    chunk->bits = (uint16_t)bits;
    chunk->palette_size = (uint16_t)size;
    chunk->planes_at = (uint16_t)planes_at;
    uint16_t palette[ASHLARI_MAX_PALETTE + 3];
    for (uint32_t i = 0; i < 4 * (planes_at - 64); i++)
        palette[i] = i < size ? take_id(codec, in) : 0;
    memcpy(chunk->payload + 64, palette, (planes_at - 64) * sizeof chunk->payload[0]);
    if (kind == ASHLARI_SECTION_CORNERS) {
        ashlari_take_corners(in, bits, chunk->payload + planes_at);
    } else {
        ashlari_take_bytes(in, chunk->payload + planes_at, (size_t)512 * bits);
    }
    return chunk;
}

ashlar_status ashlari_codec_take_cells(const ashlar_codec *codec, uint32_t kind, ashlari_reader *in,
                                       ashlar_chunk **out_chunk) {
    ASHLARI_ASSERT(kind == ASHLARI_SECTION_CORNERS || kind == ASHLARI_SECTION_PLANES);
    const uint32_t size = (uint32_t)ashlari_take_varint(in, ASHLARI_MAX_PALETTE);
    if (in->failed || (kind == ASHLARI_SECTION_CORNERS && size < 2)) return ASHLAR_ERROR_CORRUPT;
    if (size == 1) {
        const ashlar_material_id material = take_id(codec, in);
        if (!ashlari_reader_is_done(in)) return ASHLAR_ERROR_CORRUPT;
        *out_chunk = ashlari_chunk_uniform(codec->anchor->heap, material);
        return *out_chunk ? ASHLAR_OK : ASHLAR_ERROR_MEMORY;
    }
    ashlar_chunk *read = take_mixed(codec, kind, size, in);
    if (!read) return ASHLAR_ERROR_MEMORY;
    const bool valid = ashlari_reader_is_done(in) && (size == 0 || indices_are_in_palette(read));
    if (valid && is_canonical(read)) {
        fill_occupancy(read);
        *out_chunk = read;
        return ASHLAR_OK;
    }
    const ashlar_status status =
        valid ? canonicalize(codec, read, out_chunk) : ASHLAR_ERROR_CORRUPT;
    ashlari_release(read);
    return status;
}
