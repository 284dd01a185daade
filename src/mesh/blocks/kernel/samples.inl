/* Kernel part: the padded chunk as an 18^3 array of shading samples, for shading.inl. A sample
 * combines a cell's opacity and light: see mesh/buffers/corners.h. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_SAMPLES_INL

#include "mesh/blocks/kernel/light.inl"

enum { SAMPLE_ROW = 18, SAMPLE_LAYER = 18 * 18 };

/* Only what is in reach is filled. The rest is loaded for lanes that have no face, and never used.
 * There are two copies, so that the samples in front of a row of faces are contiguous in every
 * direction. */
typedef struct samples {
    uint16_t along_x[18 * SAMPLE_LAYER]; /* At (x + 1) + 18 * (z + 1) + 324 * (y + 1). */
    uint16_t along_z[18 * SAMPLE_LAYER]; /* With x and z swapped, for the faces across x. */
} samples;

/* The bits that are 1 in the levels of any open cell, and those that are 0 in any. The functions
 * here take one for the world's light, and NULL for the game's. */
typedef struct seen_bits {
    ashlari_rows ones;
    ashlari_rows zeros;
} seen_bits;

/* Levels leave no room for ASHLARI_OPEN, so their samples are the bare levels, or 0 if opaque. */
ASHLARI_INLINE ashlari_rows sample_row(ashlari_rows light, uint16_t opaque, seen_bits *seen) {
    const ashlari_rows closed = lanes_from_bits(opaque);
    if (!seen) return rows_without(rows_or(light, rows_repeat(ASHLARI_OPEN)), closed);
    const ashlari_rows open = rows_without(light, closed);
    seen->ones = rows_or(seen->ones, open);
    seen->zeros = rows_or(seen->zeros, rows_xor(rows_or(light, closed), rows_repeat(0xFFFF)));
    return open;
}

ASHLARI_INLINE void sample_middle(const light_source *light, const padded_opacity *opacity,
                                  const shading_reach *reach, seen_bits *seen,
                                  samples *restrict out) {
    const size_t step = light_z_step(light);
    for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
        const size_t padded_slice = ashlari_lowest_bit(layers);
        const size_t first = padded_slice * SAMPLE_LAYER + SAMPLE_ROW + 1;
        const uint8_t *bytes = light_of_layer(light, padded_slice);
        const size_t y = (padded_slice + 15) % 16;
        uint16_t bits[16];
        rows_store(bits, opacity->opaque[1].slices[padded_slice]);
        ashlari_rows rows[16];
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++) {
            rows[z] = sample_row(seen ? rows_load(light->levels + 16 * y + 256 * z)
                                      : lanes_widen(bytes + z * step),
                                 bits[z], seen);
            rows_store(out->along_x + first + z * SAMPLE_ROW, rows[z]);
        }
        if (!(reach->by_x_faces[MIDDLE] >> padded_slice & 1)) continue;
        ashlari_rows columns[16];
        rows_swap_rows_and_matrices(rows, columns);
        ASHLARI_UNROLL
        for (size_t x = 0; x < 16; x++)
            rows_store(out->along_z + first + x * SAMPLE_ROW, columns[x]);
    }
}

/* A side is a row in one copy of the samples. In the other it is a column, which takes sixteen
 * stores, and so is written only if it is read. */
ASHLARI_INLINE void sample_side(const light_source *light, const padded_opacity *opacity,
                                const shading_reach *reach, int axis, seen_bits *seen,
                                samples *restrict out) {
    const size_t side = light->region > MIDDLE;
    uint16_t *as_row = (axis == 2 ? out->along_x : out->along_z) + 17 * SAMPLE_ROW * side + 1;
    uint16_t *as_column = (axis == 2 ? out->along_z : out->along_x) + 17 * side + SAMPLE_ROW;
    for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
        const size_t padded_slice = ashlari_lowest_bit(layers);
        const ashlari_rows cells = seen ? rows_load(light->levels + 16 * ((padded_slice + 15) % 16))
                                        : light_of_side(light, axis, padded_slice);
        rows_store(as_row + padded_slice * SAMPLE_LAYER,
                   sample_row(cells, opaque_beside_layer(opacity, axis, side, padded_slice), seen));
    }
    const uint32_t *columns = axis == 2 ? reach->by_x_faces : reach->by_other_faces;
    for (uint32_t layers = light->layers & columns[light->region]; layers; layers &= layers - 1) {
        const size_t layer = (size_t)ashlari_lowest_bit(layers) * SAMPLE_LAYER;
        ASHLARI_UNROLL
        for (size_t i = 0; i < 16; i++) as_column[layer + i * SAMPLE_ROW] = as_row[layer + i];
    }
}

ASHLARI_INLINE void sample_corner(const light_source *light, const padded_opacity *opacity,
                                  seen_bits *seen, samples *restrict out) {
    const size_t x = 17 * (light->region % 3 / 2);
    const size_t z = 17 * (light->region / 6);
    const uint32_t opaque = opaque_corner(opacity, light->region);
    for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
        const size_t padded_slice = ashlari_lowest_bit(layers);
        const size_t layer = padded_slice * SAMPLE_LAYER;
        const uint16_t value = seen ? light->levels[(padded_slice + 15) % 16]
                                    : *light_of_layer(light, padded_slice) | ASHLARI_OPEN;
        const uint16_t closed = (uint16_t)(0 - (opaque >> padded_slice & 1));
        if (seen) sample_row(rows_repeat(value), closed, seen);
        out->along_x[layer + x + z * SAMPLE_ROW] = out->along_z[layer + z + x * SAMPLE_ROW] =
            (uint16_t)(value & ~closed);
    }
}

ASHLARI_INLINE void sample_region(const light_source *light, const padded_opacity *opacity,
                                  const shading_reach *reach, seen_bits *seen, samples *out) {
    if (light->region == MIDDLE) {
        sample_middle(light, opacity, reach, seen, out);
    } else if (light->region % 2 == 0) {
        sample_corner(light, opacity, seen, out);
    } else if (light->region / 3 == 1) {
        sample_side(light, opacity, reach, 0, seen, out);
    } else {
        sample_side(light, opacity, reach, 2, seen, out);
    }
}

/* Plain C adds four lanes in one integer. If one were unset, Valgrind would report the others as
 * uninitialised too, and with them the whole mesh. */
ASHLARI_INLINE void clear_samples(samples *out) {
#if defined(ASHLARI_USE_AVX2) || defined(ASHLARI_USE_SSE2) || defined(ASHLARI_USE_NEON)
    (void)out;
#else
    memset(out, 0, sizeof *out);
#endif
}

static void take_samples(const light_sources *sources, const padded_opacity *opacity,
                         const shading_reach *reach, samples *out) {
    clear_samples(out);
    for (const light_source *light = sources->items; light < sources->items + sources->count;
         light++)
        sample_region(light, opacity, reach, NULL, out);
}

#endif
