/* Kernel part: the world's light as samples, from its bit planes (light/result.h).
 *
 * The four channels of a cell take one lane, as its *levels*. Sky and red are the low halves of the
 * lane's two bytes, and green and blue the high halves. So a mask gives a *pair* of channels with a
 * byte each, in which four cells can be added up. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_LEVELS_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_LEVELS_INL

#include "mesh/blocks/kernel/samples.inl"

/* The first bit of each channel in a lane. */
static const uint8_t channel_shifts[4] = {0, 8, 4, 12};

/* The light of one chunk. A cell's levels are `constant`, and `bits[i]` if it is in `planes[i]`. */
typedef struct level_source {
    ashlari_slot light;
    const ashlari_mask *planes;
    size_t count;
    uint16_t constant;
    uint16_t bits[ASHLARI_LIGHT_PLANES];
} level_source;

ASHLARI_INLINE void open_levels(ashlari_slot light, level_source *out) {
    out->light = light;
    out->planes = NULL;
    out->count = 0;
    if (ashlari_is_tile(light)) {
        const uint32_t packed = (uint32_t)ashlari_tile_value(light);
        out->constant =
            (uint16_t)((packed & 0xF00F) | (packed << 4 & 0xF00) | (packed >> 4 & 0xF0));
        return;
    }
    const ashlari_light_leaf *leaf = ashlari_branch_of(light);
    uint16_t bits[ASHLARI_FIRST_STORED_PLANE + ASHLARI_LIGHT_PLANES] = {0};
    ASHLARI_UNROLL
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++)
        bits[leaf->sources[plane]] |= (uint16_t)(1U << (channel_shifts[plane / 4] + plane % 4));
    out->planes = leaf->stored;
    out->constant = bits[ASHLARI_PLANE_OF_ONES];
    for (const uint16_t *stored = bits + ASHLARI_FIRST_STORED_PLANE;
         out->count < ASHLARI_LIGHT_PLANES && stored[out->count]; out->count++)
        out->bits[out->count] = stored[out->count];
}

/* The levels of the cells of row y + 16 * z. */
ASHLARI_INLINE ashlari_rows levels_along_x(const level_source *from, size_t row) {
    ashlari_rows levels = rows_repeat(from->constant);
    for (size_t i = 0; i < from->count; i++) {
        levels = rows_or(levels, rows_and(lanes_from_bits(from->planes[i].rows[row]),
                                          rows_repeat(from->bits[i])));
    }
    return levels;
}

/* The levels of the column at `z`, and at x = 15 if `is_last` or else at 0. */
ASHLARI_INLINE ashlari_rows levels_along_y(const level_source *from, bool is_last, size_t z) {
    const ashlari_rows column = rows_repeat(is_last ? 0x8000 : 1);
    ashlari_rows levels = rows_repeat(from->constant);
    for (size_t i = 0; i < from->count; i++) {
        const ashlari_rows is_set =
            lanes_equal(rows_and(rows_load(from->planes[i].rows + 16 * z), column), column);
        levels = rows_or(levels, rows_and(is_set, rows_repeat(from->bits[i])));
    }
    return levels;
}

/* Unpacks a whole chunk by transposing its planes, whose cost does not depend on how many differ.
 */
static void transpose_levels(ashlari_slot light, uint16_t *restrict out) {
    const uint16_t *planes[ASHLARI_LIGHT_PLANES];
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++)
        planes[channel_shifts[plane / 4] + plane % 4] =
            ashlari_light_plane(light, plane / 4, plane % 4);
    for (size_t z = 0; z < 16; z++) {
        ashlari_rows columns[16];
        ashlari_rows lines[16];
        ASHLARI_UNROLL
        for (size_t bit = 0; bit < 16; bit++) columns[bit] = rows_load(planes[bit] + 16 * z);
        rows_swap_bits_and_matrices(columns, 16);
        rows_swap_rows_and_matrices(columns, lines);
        ASHLARI_UNROLL
        for (size_t y = 0; y < 16; y++) rows_store(out + 16 * y + 256 * z, lines[y]);
    }
}

/* Unpacks the layers that are read, where light_source::levels says. */
ASHLARI_INLINE void unpack_levels(const level_source *from, const light_source *light,
                                  uint16_t *restrict out) {
    enum { COST_OF_TRANSPOSING = 40 }; /* In layers of one plane. */
    const bool is_last_x = light->region % 3 == 0;
    const size_t first_z = light->region / 3 == 0 ? 15 : 0;
    if (light->region % 2 == 0 && light->region != MIDDLE) {
        rows_store(out, levels_along_y(from, is_last_x, first_z));
    } else if (light->region % 3 != 1) {
        ashlari_rows columns[16];
        ashlari_rows lines[16];
        for (size_t z = 0; z < 16; z++) columns[z] = levels_along_y(from, is_last_x, z);
        rows_swap_rows_and_matrices(columns, lines);
        for (size_t y = 0; y < 16; y++) rows_store(out + 16 * y, lines[y]);
    } else if (light->region == MIDDLE &&
               ashlari_count_bits(light->layers) * from->count > COST_OF_TRANSPOSING) {
        transpose_levels(from->light, out);
    } else {
        const size_t depth = light->region == MIDDLE ? 16 : 1;
        for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
            const size_t y = (ashlari_lowest_bit(layers) + 15) % 16;
            for (size_t z = 0; z < depth; z++)
                rows_store(out + 16 * y + 256 * z, levels_along_x(from, y + 16 * (first_z + z)));
        }
    }
}

/* Samples the levels of every source's cells. Returns whether all the open ones have the same
 * light, which is then `*out_light`. `scratch` has room for a chunk. */
static ASHLARI_NOINLINE bool take_levels(const ashlar_halo *halo, const light_sources *sources,
                                         const padded_opacity *opacity, const shading_reach *reach,
                                         uint16_t *scratch, samples *out,
                                         ashlar_vertex_light *out_light) {
    clear_samples(out);
    seen_bits seen = {rows_repeat(0), rows_repeat(0)};
    for (size_t i = 0; i < sources->count; i++) {
        light_source light = sources->items[i];
        const int32_t y = light.layers == 1 ? -1 : light.layers == 1U << 17;
        level_source from;
        open_levels(ashlari_halo_light(halo, (int32_t)(light.region % 3) - 1, y,
                                       (int32_t)(light.region / 3) - 1),
                    &from);
        unpack_levels(&from, &light, scratch);
        light.levels = scratch;
        sample_region(&light, opacity, reach, &seen, out);
    }
    const uint32_t ones = rows_bits_in_use(seen.ones);
    for (size_t channel = 0; channel < 4; channel++)
        out_light->channels[channel] = (uint8_t)(17 * (ones >> channel_shifts[channel] & 15));
    return (ones & rows_bits_in_use(seen.zeros)) == 0;
}

#endif
