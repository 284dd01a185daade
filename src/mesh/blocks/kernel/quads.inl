/* Kernel part: turning the marks of runs.inl into quads (step 5 of kernel.h).
 *
 * This is the only work done for each quad, so it avoids branches, and builds the eight bytes of an
 * ashlar_quad as one integer, called its key:
 *
 *   byte   0  1  2   3      4       5        6 and 7
 *          x  y  z   face   width   height   UNPACKED_AT() of the cell, until the material is known
 */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_QUADS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_QUADS_INL

#include "mesh/blocks/kernel/runs.inl"

/* Looks up the materials of quads: in unpacked palette indices, or else in the bit planes. */
typedef struct material_reader {
    ashlari_view view;
    const uint16_t *palette; /* NULL unless the chunk is unpacked. */
    uint8_t *indices;        /* See unpack_slice(). */
} material_reader;

/* Unpacks the chunk into `indices`, which has a byte for each cell, if about `wanted` lookups repay
 * the cost and its indices fit in a byte. */
static material_reader open_material_reader(ashlari_view view, size_t wanted, uint8_t *indices) {
    enum { MAX_QUADS_WITHOUT_UNPACKING = 16 };
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (wanted <= MAX_QUADS_WITHOUT_UNPACKING || !chunk || chunk->bits == 0 || chunk->bits > 8)
        return (material_reader){view, NULL, indices};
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
    return (material_reader){view, ashlari_chunk_palette(chunk), indices};
}

/* Every field of a key is a sum of one term for the mark's word and one for its bit in that word.
 * So two table lookups and an addition give the key, for any axis. */
#define KEY(x, y, z) ((x) | (y) << 8 | (z) << 16 | (uint64_t)UNPACKED_AT(x, y, z) << 48)
#define FOUR(key, n) key(4 * (n)), key(4 * (n) + 1), key(4 * (n) + 2), key(4 * (n) + 3)
#define SIXTEEN(key, n)                                                                            \
    FOUR(key, 4 * (n)), FOUR(key, 4 * (n) + 1), FOUR(key, 4 * (n) + 2), FOUR(key, 4 * (n) + 3)
#define ALL(key) {SIXTEEN(key, 0), SIXTEEN(key, 1), SIXTEEN(key, 2), SIXTEEN(key, 3)}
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
    const uint64_t *face_shades; /* With varying light; at bit + 16 * row + 256 * slice. */
} quad_sink;

/* What to add to the key of the face marked at `bit` of `word`, to make it the whole quad. The mark
 * is at the run's last bit, so each further bit both lengthens the quad and moves its cell back by
 * one. Each further row only lengthens it. */
ASHLARI_INLINE uint64_t measure_quad(const merged_faces *found, int axis, size_t word, size_t bit) {
    const bool bits_are_width = bit_axis(axis) == (axis + 1) % 3;
    const uint64_t per_bit =
        ashlari_bit(bits_are_width ? 32 : 40) - ashlari_bit(8 * (uint32_t)bit_axis(axis));
    ASHLARI_ASSERT(ashlari_load64(found->starts + 4 * word) << (~bit & 63) != 0);
    const uint64_t more_bits =
        63 - ashlari_highest_bit(ashlari_load64(found->starts + 4 * word) << (~bit & 63));
    const uint64_t twice_more_rows =
        count_twice_while_set(found->joins + 4 * word + bit / 16 + 1, bit % 16);
    return more_bits * per_bit + (twice_more_rows << (bits_are_width ? 39 : 31));
}

/* Writes the quads of `list`. With `singles`, all of them are 1x1. It is one flat loop, since the
 * exit of an inner loop over each word's bits would often be mispredicted. */
ASHLARI_INLINE void write_listed(const merged_faces *found, const quad_list *list,
                                 material_reader from, int face, bool singles, bool unpacked,
                                 bool shaded, quad_sink *sink) {
    const int axis = face / 2;
    const uint64_t one_face = (uint64_t)face << 24 | (uint64_t)0x0101 << 32;
    const quad_sink to = *sink;
    const size_t count = list->count;
    size_t listed = 0;
    uint64_t bits = list->marks[0];
    for (size_t i = 0; i < count; i++) {
        ASHLARI_ASSERT(bits != 0 && list->words[listed] < 64);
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
        ASHLARI_ASSERT(material != ASHLAR_AIR);
        to.quads[i].material = material;
        if (shaded) ashlari_store64(to.shades + i, to.face_shades[64 * word + bit]);
    }
    sink->quads += count;
    if (shaded) sink->shades += count;
}

/* Moves the 1x1 quads to a list of their own, since they need no measuring. Such a mark is also the
 * start of its run, and has no join in the next row. */
static void split_singles(merged_faces *restrict found, quad_list *restrict out_singles) {
    quad_list *all = &found->quads;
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
    ASHLARI_ASSERT(count <= all->count);
    all->count -= count;
}

/* A chunk that is not unpacked usually has few quads, so all directions share this one copy of the
 * loop. */
static ASHLARI_NOINLINE void write_packed(const merged_faces *found, const material_reader *from,
                                          int face, bool shaded, quad_sink *sink) {
    write_listed(found, &found->quads, *from, face, false, false, shaded, sink);
}

/* Writes the quads of one direction, and leaves `found` unusable. If `face` and `shaded` are
 * constants, each call of write_listed() compiles to a specialised loop. */
ASHLARI_INLINE void write_direction(merged_faces *found, const material_reader *from, int face,
                                    bool shaded, quad_sink *sink) {
    enum { MIN_QUADS_TO_SPLIT = 32 };
    ASHLARI_ASSERT(found->quads.word_count <= 64 && found->quads.word_count <= found->quads.count);
    ASHLARI_ASSERT(!shaded || (sink->shades && sink->face_shades));
    found->quads.marks[found->quads.word_count] = 0;
    if (!from->palette) {
        write_packed(found, from, face, shaded, sink);
        return;
    }
    if (found->quads.count >= MIN_QUADS_TO_SPLIT) {
        quad_list singles;
        split_singles(found, &singles);
        write_listed(found, &singles, *from, face, true, true, shaded, sink);
    }
    write_listed(found, &found->quads, *from, face, false, true, shaded, sink);
}

#endif
