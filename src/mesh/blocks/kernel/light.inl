/* Kernel part: reading the light of the padded chunk, in layers of constant y, and testing whether
 * it is uniform. Only the light of open cells counts: those that are not opaque cubes. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL

#include "mesh/blocks/kernel/opacity.inl"

/* One chunk's light. If it is uniform, `mask` is 0 and `bytes` points to `uniform_row`, so that
 * readers need no branch. */
typedef struct light_source {
    const uint8_t *bytes;
    uint32_t mask;
    uint8_t uniform_row[16];
} light_source;

/* The 3x3 chunks at one height, at (x + 1) + 3 * (z + 1). */
typedef struct chunk_layer {
    light_source lights[9];
    bool is_uniform; /* All nine have the same light throughout. */
} chunk_layer;

/* Sets up the chunk layers below, at and above the chunk, but only those that hold one of `layers`.
 * That has bit y + 1 for each layer of cells. */
static void open_chunk_layers(const ashlar_halo *halo, uint32_t layers, chunk_layer out[3]) {
    ASHLARI_ASSERT(layers >> 18 == 0);
    static const uint32_t within[3] = {1, 0xFFFF << 1, 1 << 17};
    for (int32_t y = 0; y < 3; y++) {
        if (!(layers & within[y])) continue;
        uint32_t differs = 0;
        ASHLARI_UNROLL
        for (int32_t i = 0; i < 9; i++) {
            light_source *light = &out[y].lights[i];
            const ashlari_blob *channel = ashlari_view_extra(
                ashlari_halo_view(halo, i % 3 - 1, y - 1, i / 3 - 1), ASHLAR_CHANNEL_LIGHT);
            ASHLARI_ASSERT(!channel || channel->size == 1 || channel->size == ASHLAR_CHUNK_CELLS);
            light->mask = channel ? (uint32_t)channel->size - 1 : 0;
            light->bytes = light->mask ? channel->bytes : light->uniform_row;
            memset(light->uniform_row, ashlari_channel_get(channel, 0), sizeof light->uniform_row);
            differs |=
                light->mask | (uint32_t)(light->uniform_row[0] ^ out[y].lights[0].uniform_row[0]);
        }
        out[y].is_uniform = differs == 0;
    }
}

ASHLARI_INLINE const uint8_t *light_at(const light_source *light, uint32_t index) {
    ASHLARI_ASSERT(index < ASHLAR_CHUNK_CELLS);
    return light->bytes + (index & light->mask);
}

/* These three read the padding of layer `y` of a chunk layer: a row along x, a column along z, and
 * a corner. */
ASHLARI_INLINE const uint8_t *padding_row_light(const chunk_layer *around, uint32_t y,
                                                size_t z_side) {
    return light_at(&around->lights[1 + 6 * z_side], 16 * y + (z_side ? 0 : 15 * 256));
}

ASHLARI_INLINE const uint8_t *padding_column_light(const chunk_layer *around, uint32_t y,
                                                   size_t x_side, size_t *out_step) {
    const light_source *light = &around->lights[3 + 2 * x_side];
    *out_step = light->mask & 256;
    return light_at(light, 16 * y + (x_side ? 0 : 15));
}

ASHLARI_INLINE uint32_t corner_light(const chunk_layer *around, uint32_t y, size_t x_side,
                                     size_t z_side) {
    return *light_at(&around->lights[2 * x_side + 6 * z_side],
                     (x_side ? 0 : 15) + 16 * y + (z_side ? 0 : 15 * 256));
}

/* Whether all open cells of one layer, with its padding, have this light. */
static bool layer_has_light(const chunk_layer *around, const padded_opacity *opacity,
                            uint32_t padded_slice, uint8_t light) {
    if (around->is_uniform && around->lights[0].uniform_row[0] == light) return true;
    const uint32_t y = (padded_slice + 15) % 16;
    const uint8_t *own = light_at(&around->lights[4], 16 * y);
    const size_t own_step = around->lights[4].mask & 256;
    uint16_t rows[16];
    rows_store(rows, opacity->opaque[1].slices[padded_slice]);
    uint32_t matches = 0xFFFF;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        matches &= bytes_equal_bits(own + z * own_step, light) | rows[z];
    if (matches != 0xFFFF) return false;

    const slice_padding padding = padding_of(opacity, 1, padded_slice);
    uint32_t mismatches = 0;
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        const uint32_t row = (corner_light(around, y, 0, side) == light) |
                             bytes_equal_bits(padding_row_light(around, y, side), light) << 1 |
                             (uint32_t)(corner_light(around, y, 1, side) == light) << 17;
        mismatches |= (row | padding.rows[side]) ^ 0x3FFFF;
        if (padding.columns[side] == 0xFFFF) continue;
        size_t step;
        const uint8_t *from = padding_column_light(around, y, side, &step);
        uint8_t column[16];
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++) column[z] = from[z * step];
        mismatches |= (bytes_equal_bits(column, light) | padding.columns[side]) ^ 0xFFFF;
    }
    return mismatches == 0;
}

/* The light of some open cell of `layers`, not counting padding at the sides. If there is none it
 * returns 0: a wrong guess only selects the slower shading mode. */
static uint8_t guess_light(const chunk_layer chunk_layers[3], const padded_opacity *opacity,
                           uint32_t layers) {
    for (; layers; layers &= layers - 1) {
        const uint32_t padded_slice = ashlari_lowest_bit(layers);
        uint16_t open[16];
        const ashlari_rows cells =
            rows_xor(opacity->opaque[1].slices[padded_slice], rows_repeat(0xFFFF));
        if (!rows_any(cells)) continue;
        rows_store(open, cells);
        const uint32_t z = ashlari_lowest_bit(rows_in_use(cells));
        return *light_at(&chunk_layers[(padded_slice + 15) / 16].lights[4],
                         ashlari_lowest_bit(open[z]) + (padded_slice + 15) % 16 * 16 + 256 * z);
    }
    return 0;
}

/* Whether all open cells of `layers` have the same light. If so, it is `*out_light`. */
static bool find_uniform_light(const chunk_layer chunk_layers[3], const padded_opacity *opacity,
                               uint32_t layers, uint8_t *out_light) {
    *out_light = guess_light(chunk_layers, opacity, layers);
    for (; layers; layers &= layers - 1) {
        const uint32_t padded_slice = ashlari_lowest_bit(layers);
        if (!layer_has_light(&chunk_layers[(padded_slice + 15) / 16], opacity, padded_slice,
                             *out_light))
            return false;
    }
    return true;
}

#endif
