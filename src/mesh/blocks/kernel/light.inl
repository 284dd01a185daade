/* Kernel part: the light in and around a chunk, in level layers of 18^2 cells. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL

#include "mesh/blocks/kernel/walls.inl"

/* A chunk's light. An index is masked, so that one row can stand for a chunk that is all alike. */
typedef struct light_source {
    const uint8_t *bytes;
    uint32_t mask;
    uint8_t alike[16];
} light_source;

/* The nine chunks that a layer passes through, at x + 3 * z, each counted from -1. */
typedef struct storey {
    light_source lights[9];
    bool is_alike; /* All nine have one and the same light throughout. */
} storey;

/* Opens those of the three storeys that `layers` lie in, which has bits from -1. */
static void open_storeys(const ashlar_halo *halo, uint32_t layers, storey out[3]) {
    static const uint32_t within[3] = {1, 0xFFFF << 1, 1 << 17};
    for (int32_t y = 0; y < 3; y++) {
        if (!(layers & within[y])) continue;
        uint32_t unlike = 0;
        ASHLARI_UNROLL
        for (int32_t i = 0; i < 9; i++) {
            light_source *light = &out[y].lights[i];
            const ashlari_blob *channel = ashlari_view_extra(
                ashlari_halo_view(halo, i % 3 - 1, y - 1, i / 3 - 1), ASHLAR_CHANNEL_LIGHT);
            light->mask = channel ? (uint32_t)channel->size - 1 : 0;
            light->bytes = light->mask ? channel->bytes : light->alike;
            memset(light->alike, ashlari_channel_get(channel, 0), sizeof light->alike);
            unlike |= light->mask | (uint32_t)(light->alike[0] ^ out[y].lights[0].alike[0]);
        }
        out[y].is_alike = unlike == 0;
    }
}

ASHLARI_INLINE const uint8_t *light_at(const light_source *light, uint32_t index) {
    return light->bytes + (index & light->mask);
}

/* The rim of layer `y` of a storey: a row along x, a column along z, and a corner. */
ASHLARI_INLINE const uint8_t *rim_row_light(const storey *around, uint32_t y, size_t z_side) {
    return light_at(&around->lights[1 + 6 * z_side], 16 * y + (z_side ? 0 : 15 * 256));
}

ASHLARI_INLINE const uint8_t *rim_column_light(const storey *around, uint32_t y, size_t x_side,
                                               size_t *out_step) {
    const light_source *light = &around->lights[3 + 2 * x_side];
    *out_step = light->mask & 256;
    return light_at(light, 16 * y + (x_side ? 0 : 15));
}

ASHLARI_INLINE uint32_t corner_light(const storey *around, uint32_t y, size_t x_side,
                                     size_t z_side) {
    return *light_at(&around->lights[2 * x_side + 6 * z_side],
                     (x_side ? 0 : 15) + 16 * y + (z_side ? 0 : 15 * 256));
}

/* Whether all open cells of a layer, counted from -1, have this light. */
static bool layer_has_light(const storey *around, const walls *solid, uint32_t place,
                            uint8_t light) {
    if (around->is_alike && around->lights[0].alike[0] == light) return true;
    const uint32_t y = (place + 15) % 16;
    const uint8_t *own = light_at(&around->lights[4], 16 * y);
    const size_t own_step = around->lights[4].mask & 256;
    uint16_t rows[16];
    rows_store(rows, solid->opaque[1].slices[place]);
    uint32_t right = 0xFFFF;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++) right &= bytes_equal_bits(own + z * own_step, light) | rows[z];
    if (right != 0xFFFF) return false;

    const slice_rim rim = rim_of(solid, 1, place);
    uint32_t wrong = 0;
    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        const uint32_t row = (corner_light(around, y, 0, side) == light) |
                             bytes_equal_bits(rim_row_light(around, y, side), light) << 1 |
                             (uint32_t)(corner_light(around, y, 1, side) == light) << 17;
        wrong |= (row | rim.rows[side]) ^ 0x3FFFF;
        if (rim.columns[side] == 0xFFFF) continue;
        size_t step;
        const uint8_t *from = rim_column_light(around, y, side, &step);
        uint8_t column[16];
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++) column[z] = from[z * step];
        wrong |= (bytes_equal_bits(column, light) | rim.columns[side]) ^ 0xFFFF;
    }
    return wrong == 0;
}

/* The light of an open cell in the middle of one of `layers`. Any value will do if there is none.
 */
static uint8_t guess_light(const storey storeys[3], const walls *solid, uint32_t layers) {
    for (; layers; layers &= layers - 1) {
        const uint32_t place = ashlari_lowest_bit(layers);
        uint16_t open[16];
        const ashlari_rows cells = rows_xor(solid->opaque[1].slices[place], rows_repeat(0xFFFF));
        if (!rows_any(cells)) continue;
        rows_store(open, cells);
        const uint32_t z = ashlari_lowest_bit(rows_in_use(cells));
        return *light_at(&storeys[(place + 15) / 16].lights[4],
                         ashlari_lowest_bit(open[z]) + (place + 15) % 16 * 16 + 256 * z);
    }
    return 0;
}

/* Whether all open cells of `layers` have the same light, and which. */
static bool find_even_light(const storey storeys[3], const walls *solid, uint32_t layers,
                            uint8_t *out_light) {
    *out_light = guess_light(storeys, solid, layers);
    for (; layers; layers &= layers - 1) {
        const uint32_t place = ashlari_lowest_bit(layers);
        if (!layer_has_light(&storeys[(place + 15) / 16], solid, place, *out_light)) return false;
    }
    return true;
}

#endif
