/* Kernel part: the 18^3 cells in and around a chunk as samples (see corners.h), in level layers. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL

#include "mesh/blocks/kernel/light.inl"

enum { SAMPLE_ROW = 18, SAMPLE_LAYER = 18 * 18 };

/* Only the layers that some face needs are filled. */
typedef struct samples {
    uint16_t along_x[18 * SAMPLE_LAYER]; /* At x + 18 * z + 324 * y, each counted from -1. */
    uint16_t along_z[18 * SAMPLE_LAYER]; /* With x and z exchanged, for the faces across x. */
} samples;

ASHLARI_INLINE ashlari_rows sample_row(const uint8_t light[16], uint16_t opaque) {
    return rows_without(rows_or(lanes_widen(light), rows_repeat(ASHLARI_OPEN)),
                        lanes_from_bits(opaque));
}

/* `place` counts layers from -1. */
static void fill_layer(const storey *around, const walls *solid, uint32_t place,
                       uint16_t *restrict layer) {
    const light_source *lights = around->lights;
    const uint32_t y = (place + 15) % 16;
    const slice_rim rim = rim_of(solid, 1, place);
    uint16_t rows[16];
    rows_store(rows, solid->opaque[1].slices[place]);
    const uint8_t *own = light_at(&lights[4], 16 * y);
    const size_t own_step = lights[4].mask & 256;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        rows_store(layer + (z + 1) * SAMPLE_ROW + 1, sample_row(own + z * own_step, rows[z]));

    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        uint16_t *row = layer + 17 * SAMPLE_ROW * side;
        rows_store(row + 1,
                   sample_row(rim_row_light(around, y, side), (uint16_t)(rim.rows[side] >> 1)));
        for (size_t end = 0; end < 2; end++)
            row[17 * end] = (uint16_t)((corner_light(around, y, end, side) | ASHLARI_OPEN) &
                                       ((rim.rows[side] >> 17 * end & 1) - 1));

        size_t step;
        const uint8_t *from = rim_column_light(around, y, side, &step);
        uint16_t open[16];
        rows_store(open, rows_without(rows_repeat(2 * ASHLARI_OPEN - 1),
                                      lanes_from_bits((uint16_t)rim.columns[side])));
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++)
            layer[(z + 1) * SAMPLE_ROW + 17 * side] = (from[z * step] | ASHLARI_OPEN) & open[z];
    }
}

static void turn_layer(const uint16_t *restrict from, uint16_t *restrict to) {
    ashlari_rows rows[16];
    ashlari_rows turned[16];
    ASHLARI_UNROLL
    for (size_t i = 0; i < 16; i++) rows[i] = rows_load(from + i * SAMPLE_ROW);
    rows_swap_rows_and_matrices(rows, turned);
    ASHLARI_UNROLL
    for (size_t i = 0; i < 16; i++) rows_store(to + i * SAMPLE_ROW, turned[i]);
    for (size_t edge = 16; edge < 18; edge++) {
        ASHLARI_UNROLL
        for (size_t i = 0; i < 16; i++) {
            to[edge * SAMPLE_ROW + i] = from[i * SAMPLE_ROW + edge];
            to[i * SAMPLE_ROW + edge] = from[edge * SAMPLE_ROW + i];
        }
        for (size_t i = 16; i < 18; i++) to[edge * SAMPLE_ROW + i] = from[i * SAMPLE_ROW + edge];
    }
}

/* Bit y + 1 of `layers` asks for a layer, and that of `turned_layers`, which is among them, for its
 * turned form. */
static void take_samples(const storey storeys[3], const walls *solid, uint32_t layers,
                         uint32_t turned_layers, samples *out) {
    for (; layers; layers &= layers - 1) {
        const uint32_t place = ashlari_lowest_bit(layers);
        fill_layer(&storeys[(place + 15) / 16], solid, place,
                   out->along_x + (size_t)place * SAMPLE_LAYER);
    }
    for (; turned_layers; turned_layers &= turned_layers - 1) {
        const size_t at = (size_t)ashlari_lowest_bit(turned_layers) * SAMPLE_LAYER;
        turn_layer(out->along_x + at, out->along_z + at);
    }
}

#endif
