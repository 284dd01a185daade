/* Kernel part: the padded chunk as an 18^3 array of shading samples, for shading.inl. A sample
 * combines a cell's opacity and light: see mesh/buffers/corners.h. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL

#include "mesh/blocks/kernel/light.inl"

enum { SAMPLE_ROW = 18, SAMPLE_LAYER = 18 * 18 };

/* Only the layers that some face reads are filled. There are two copies, so that the samples in
 * front of a row of faces are contiguous in every direction. */
typedef struct samples {
    uint16_t along_x[18 * SAMPLE_LAYER]; /* At (x + 1) + 18 * (z + 1) + 324 * (y + 1). */
    uint16_t along_z[18 * SAMPLE_LAYER]; /* With x and z swapped, for the faces across x. */
} samples;

ASHLARI_INLINE ashlari_rows sample_row(const uint8_t light[16], uint16_t opaque) {
    return rows_without(rows_or(lanes_widen(light), rows_repeat(ASHLARI_OPEN)),
                        lanes_from_bits(opaque));
}

/* Fills the 18x18 samples of one layer of constant y: first its middle, then its padding. */
static void fill_layer(const chunk_layer *around, const padded_opacity *opacity,
                       uint32_t padded_slice, uint16_t *restrict layer) {
    const light_source *lights = around->lights;
    const uint32_t y = (padded_slice + 15) % 16;
    const slice_padding padding = padding_of(opacity, 1, padded_slice);
    uint16_t rows[16];
    rows_store(rows, opacity->opaque[1].slices[padded_slice]);
    const uint8_t *own = light_at(&lights[4], 16 * y);
    const size_t own_step = lights[4].mask & 256;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        rows_store(layer + (z + 1) * SAMPLE_ROW + 1, sample_row(own + z * own_step, rows[z]));

    ASHLARI_UNROLL
    for (size_t side = 0; side < 2; side++) {
        uint16_t *row = layer + 17 * SAMPLE_ROW * side;
        rows_store(row + 1, sample_row(padding_row_light(around, y, side),
                                       (uint16_t)(padding.rows[side] >> 1)));
        for (size_t end = 0; end < 2; end++)
            row[17 * end] = (uint16_t)((corner_light(around, y, end, side) | ASHLARI_OPEN) &
                                       ((padding.rows[side] >> 17 * end & 1) - 1));

        size_t step;
        const uint8_t *from = padding_column_light(around, y, side, &step);
        uint16_t open[16];
        rows_store(open, rows_without(rows_repeat(2 * ASHLARI_OPEN - 1),
                                      lanes_from_bits((uint16_t)padding.columns[side])));
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++)
            layer[(z + 1) * SAMPLE_ROW + 17 * side] = (from[z * step] | ASHLARI_OPEN) & open[z];
    }
}

/* Swaps x and z: the first 16x16 samples in vectors, and the last two rows and columns singly. */
static void transpose_layer(const uint16_t *restrict from, uint16_t *restrict to) {
    ashlari_rows rows[16];
    ashlari_rows transposed[16];
    ASHLARI_UNROLL
    for (size_t i = 0; i < 16; i++) rows[i] = rows_load(from + i * SAMPLE_ROW);
    rows_swap_rows_and_matrices(rows, transposed);
    ASHLARI_UNROLL
    for (size_t i = 0; i < 16; i++) rows_store(to + i * SAMPLE_ROW, transposed[i]);
    for (size_t edge = 16; edge < 18; edge++) {
        ASHLARI_UNROLL
        for (size_t i = 0; i < 16; i++) {
            to[edge * SAMPLE_ROW + i] = from[i * SAMPLE_ROW + edge];
            to[i * SAMPLE_ROW + edge] = from[edge * SAMPLE_ROW + i];
        }
        for (size_t i = 16; i < 18; i++) to[edge * SAMPLE_ROW + i] = from[i * SAMPLE_ROW + edge];
    }
}

/* Fills layer y of `along_x` if bit y + 1 of `layers` is set, and of `along_z` if that bit of
 * `transposed_layers` is. */
static void take_samples(const chunk_layer chunk_layers[3], const padded_opacity *opacity,
                         uint32_t layers, uint32_t transposed_layers, samples *out) {
    ASHLARI_ASSERT(layers >> 18 == 0);
    ASHLARI_ASSERT((transposed_layers & ~layers) == 0);
    for (; layers; layers &= layers - 1) {
        const uint32_t padded_slice = ashlari_lowest_bit(layers);
        fill_layer(&chunk_layers[(padded_slice + 15) / 16], opacity, padded_slice,
                   out->along_x + (size_t)padded_slice * SAMPLE_LAYER);
    }
    for (; transposed_layers; transposed_layers &= transposed_layers - 1) {
        const size_t at = (size_t)ashlari_lowest_bit(transposed_layers) * SAMPLE_LAYER;
        transpose_layer(out->along_x + at, out->along_z + at);
    }
}

#endif
