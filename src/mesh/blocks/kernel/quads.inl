/* Kernel part: writing the quads that runs.h found, with as few steps as can be for each. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_QUADS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_QUADS_INL

#include "mesh/blocks/kernel/runs.inl"

/* Where a quad's material comes from. */
typedef struct materials {
    ashlari_view view;
    const uint16_t *palette; /* NULL unless the chunk is unpacked. */
    uint8_t *indices;        /* See unpack_slice(). */
} materials;

/* `indices` has room for a chunk, and is filled if so many cells are `wanted` that it pays. */
static materials open_materials(ashlari_view view, size_t wanted, uint8_t *indices) {
    enum { FEW_QUADS = 16 };
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (wanted <= FEW_QUADS || !chunk || chunk->bits == 0 || chunk->bits > 8)
        return (materials){view, NULL, indices};
    for (uint32_t z = 0; z < 16; z++) {
        uint8_t *slice = indices + (size_t)256 * z;
        if (chunk->bits <= 2) {
            unpack_slice(chunk, z, 2, slice);
        } else if (chunk->bits <= 4) {
            unpack_slice(chunk, z, 4, slice);
        } else {
            unpack_slice(chunk, z, 8, slice);
        }
    }
    return (materials){view, ashlari_chunk_palette(chunk), indices};
}

/* A key is a quad's cell as its first three bytes, and in place of its material where that is among
 * the unpacked indices. The key of a face is that of its word plus that of its bit in the word. */
#define KEY(x, y, z) ((x) | (y) << 8 | (z) << 16 | (uint64_t)UNPACKED_AT(x, y, z) << 48)
#define FOUR(key, n) key(4 * (n)), key(4 * (n) + 1), key(4 * (n) + 2), key(4 * (n) + 3)
#define SIXTEEN(key, n)                                                                            \
    FOUR(key, 4 * (n)), FOUR(key, 4 * (n) + 1), FOUR(key, 4 * (n) + 2), FOUR(key, 4 * (n) + 3)
#define ALL(key)                                                                                   \
    { SIXTEEN(key, 0), SIXTEEN(key, 1), SIXTEEN(key, 2), SIXTEEN(key, 3) }
#define BIT_X(n) KEY(0, (n) / 16, (n) % 16)
#define BIT_Y(n) KEY((n) % 16, 0, (n) / 16)
#define BIT_Z(n) KEY((n) % 16, (n) / 16, 0)
#define WORD_X(n) KEY((n) / 4, (n) % 4 * 4, 0)
#define WORD_Y(n) KEY(0, (n) / 4, (n) % 4 * 4)
#define WORD_Z(n) KEY(0, (n) % 4 * 4, (n) / 4)
static const uint64_t bit_keys[3][64] = {ALL(BIT_X), ALL(BIT_Y), ALL(BIT_Z)};
static const uint64_t word_keys[3][64] = {ALL(WORD_X), ALL(WORD_Y), ALL(WORD_Z)};

/* Where the quads of one direction go. */
typedef struct quad_sink {
    ashlar_quad *quads;
    ashlar_shade *shades;
    const uint64_t *face_shades; /* At bit + 16 * row + 256 * slice. */
} quad_sink;

/* How much a key grows to span the quad that is marked at `bit` of `word`. */
ASHLARI_INLINE uint64_t measure_quad(const direction *found, int axis, size_t word, size_t bit) {
    const bool bits_are_width = bit_axis(axis) == (axis + 1) % 3;
    const uint64_t per_bit =
        ashlari_bit(bits_are_width ? 32 : 40) - ashlari_bit(8 * (uint32_t)bit_axis(axis));
    const uint64_t more_bits =
        63 - ashlari_highest_bit(ashlari_load64(found->starts + 4 * word) << (~bit & 63));
    const uint64_t twice_more_rows =
        count_twice_while_set(found->joins + 4 * word + bit / 16 + 1, bit % 16);
    return more_bits * per_bit + (twice_more_rows << (bits_are_width ? 39 : 31));
}

/* One loop over all quads of a list. A loop for each word would end unpredictably. */
ASHLARI_INLINE void write_listed(const direction *found, const mark_list *list, materials from,
                                 int face, bool singles, bool unpacked, bool shaded,
                                 quad_sink *sink) {
    const int axis = face / 2;
    const uint64_t one_face = (uint64_t)face << 24 | (uint64_t)0x0101 << 32;
    const quad_sink to = *sink;
    const size_t count = list->count;
    size_t listed = 0;
    uint64_t bits = list->marks[0];
    for (size_t i = 0; i < count; i++) {
        const size_t word = list->words[listed];
        const size_t bit = ashlari_lowest_bit(bits);
        const uint64_t rest = bits & (bits - 1);
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): an entry follows the last word. */
        bits = ashlari_if_zero(rest, list->marks[listed + 1], rest);
        listed += rest == 0;

        const uint64_t key = word_keys[axis][word] + bit_keys[axis][bit] + one_face;
        const ashlar_material_id material =
            unpacked ? from.palette[from.indices[key >> 48]]
                     : ashlari_view_material(from.view, (uint32_t)((key & 15) | (key >> 4 & 0xF0) |
                                                                   (key >> 8 & 0xF00)));
        ashlari_store64(to.quads + i, singles ? key : key + measure_quad(found, axis, word, bit));
        to.quads[i].material = material;
        if (shaded) ashlari_store64(to.shades + i, to.face_shades[64 * word + bit]);
    }
    sink->quads += count;
    if (shaded) sink->shades += count;
}

/* Moves the quads that are single faces, and need no measuring, to a list of their own. */
static void split_singles(direction *restrict found, mark_list *restrict out_singles) {
    mark_list *all = &found->quads;
    const size_t word_count = all->word_count;
    size_t kept = 0;
    size_t moved = 0;
    uint32_t count = 0;
    for (size_t listed = 0; listed < word_count; listed++) {
        const uint8_t word = all->words[listed];
        const uint64_t marks = all->marks[listed];
        const uint64_t singles = marks & ashlari_load64(found->starts + 4 * word) &
                                 ~ashlari_load64(found->joins + 4 * word + 1);
        out_singles->marks[moved] = singles;
        all->marks[kept] = marks ^ singles;
        out_singles->words[moved] = all->words[kept] = word;
        moved += singles != 0;
        kept += singles != marks;
        count += ashlari_count_bits(singles);
    }
    out_singles->marks[moved] = 0;
    out_singles->count = count;
    all->count -= count;
}

/* For the few quads of a chunk that is not unpacked, one loop serves all directions. */
static ASHLARI_NOINLINE void write_packed(const direction *found, const materials *from, int face,
                                          bool shaded, quad_sink *sink) {
    write_listed(found, &found->quads, *from, face, false, false, shaded, sink);
}

/* Uses up `found`. Each way through is a loop of its own, if `face` and `shaded` are constants. */
ASHLARI_INLINE void write_direction(direction *found, const materials *from, int face, bool shaded,
                                    quad_sink *sink) {
    enum { DENSE_QUADS = 32 };
    found->quads.marks[found->quads.word_count] = 0;
    if (!from->palette) {
        write_packed(found, from, face, shaded, sink);
        return;
    }
    if (found->quads.count >= DENSE_QUADS) {
        mark_list singles;
        split_singles(found, &singles);
        write_listed(found, &singles, *from, face, true, true, shaded, sink);
    }
    write_listed(found, &found->quads, *from, face, false, true, shaded, sink);
}

#endif
