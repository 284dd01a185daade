/* Kernel part: the 18^3 cells in and around a chunk as samples (see corners.h), in level layers. */
#ifndef ASHLARI_MESH_SAMPLES_H
#define ASHLARI_MESH_SAMPLES_H

#include "mesh/lanes.h"
#include "mesh/slices.h"

enum { SAMPLE_ROW = 18, SAMPLE_LAYER = 18 * 18 };

/* Only the layers that some face needs are filled. */
typedef struct samples {
    uint16_t along_x[18 * SAMPLE_LAYER]; /* At x + 18 * z + 324 * y, each counted from -1. */
    uint16_t along_z[18 * SAMPLE_LAYER]; /* With x and z exchanged, for the faces across x. */
} samples;

/* A chunk's light. An index is masked, so that one row can stand for a chunk that is all alike. */
typedef struct light_source {
    const uint8_t *bytes;
    uint32_t mask;
    uint8_t alike[16];
} light_source;

/* The nine chunks that a layer passes through, at x + 3 * z, each counted from -1. */
typedef struct storey {
    ashlari_view views[9];
    light_source lights[9];
} storey;

/* The opaque cubes of a layer. */
typedef struct layer_walls {
    uint16_t rows[18];   /* For each z from -1, with a bit for each x. */
    uint16_t columns[2]; /* At x = -1 and 16, with a bit for each z. */
    uint32_t corners;    /* Bit x + 2 * z for the high sides. */
} layer_walls;

static void open_storey(const ashlar_halo *halo, uint32_t flags, int32_t y, storey *out) {
    ASHLARI_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        out->views[i] = ashlari_halo_view(halo, i % 3 - 1, y, i / 3 - 1);
        light_source *light = &out->lights[i];
        const ashlari_blob *channel = ashlari_view_extra(out->views[i], ASHLAR_CHANNEL_LIGHT);
        const bool lit = flags & ASHLAR_MESH_LIGHT;
        const bool varies = lit && channel && channel->size > 1;
        light->bytes = varies ? channel->bytes : light->alike;
        light->mask = varies ? ASHLAR_CHUNK_CELLS - 1 : 0;
        memset(light->alike, lit ? ashlari_channel_get(channel, 0) : ASHLARI_FULL_LIGHT,
               sizeof light->alike);
    }
}

/* The opaque cubes among sixteen cells along `axis`, from the cell `first` of a view. */
ASHLARI_INLINE uint16_t opaque_line(ashlari_view view, const ashlari_rules *rules, uint32_t first,
                                    int axis) {
    const uint32_t looks = ashlari_view_looks(view, rules);
    if (ashlari_view_is_uniform(view)) return looks == ASHLARI_LOOK_OPAQUE ? 0xFFFF : 0;
    const uint64_t *bricks = ashlari_view_chunk(view)->payload +
                             ashlari_child_index(first >> 2, first >> 6, first >> 10);
    const uint32_t within = ashlari_child_index(first, first >> 4, first >> 8);
    uint64_t line = 0;
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint64_t bits = bricks[i << 2 * axis] >> within;
        const uint64_t gathered = axis == 0 ? bits
                                  : axis == 1
                                      ? (bits & 0x1111) * 0x1248 >> 12
                                      : (bits & 0x0001000100010001U) * 0x0001000200040008U >> 48;
        line |= (gathered & 15) << 4 * i;
    }
    for (uint64_t bits = looks == ASHLARI_LOOK_OPAQUE ? 0 : line; bits; bits &= bits - 1) {
        const uint32_t at = ashlari_lowest_bit(bits);
        if (ashlari_traits_of(rules, ashlari_view_material(view, first + (at << 4 * axis)))->look !=
            ASHLARI_LOOK_OPAQUE)
            line ^= ashlari_bit(at);
    }
    return (uint16_t)line;
}

/* The four upright lines at the corners of a storey, with a bit for each y. */
static void find_posts(const storey *around, const ashlari_rules *rules, uint16_t out_posts[4]) {
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        out_posts[i] = opaque_line(around->views[2 * (i & 1) + 6 * (i >> 1)], rules,
                                   (i & 1 ? 0 : 15U) + (i >> 1 ? 0 : 15U * 256), 1);
}

ASHLARI_INLINE uint32_t corners_at(const uint16_t posts[4], uint32_t y) {
    uint32_t corners = 0;
    for (uint32_t i = 0; i < 4; i++) corners |= (posts[i] >> y & 1U) << i;
    return corners;
}

ASHLARI_INLINE ashlari_rows sample_row(const uint8_t light[16], uint16_t walls) {
    return rows_without(rows_or(lanes_widen(light), rows_repeat(ASHLARI_OPEN)),
                        lanes_from_bits(walls));
}

ASHLARI_INLINE const uint8_t *light_at(const light_source *light, uint32_t index) {
    return light->bytes + (index & light->mask);
}

/* `y` is counted within the storey. */
static void fill_layer(const storey *around, uint32_t y, const layer_walls *walls,
                       uint16_t *restrict layer) {
    const light_source *lights = around->lights;
    rows_store(layer + 1, sample_row(light_at(&lights[1], 16 * y + 15 * 256), walls->rows[0]));
    rows_store(layer + 17 * SAMPLE_ROW + 1,
               sample_row(light_at(&lights[7], 16 * y), walls->rows[17]));
    const uint8_t *own = light_at(&lights[4], 16 * y);
    const size_t own_step = lights[4].mask & 256;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        rows_store(layer + (z + 1) * SAMPLE_ROW + 1,
                   sample_row(own + z * own_step, walls->rows[z + 1]));

    for (size_t side = 0; side < 2; side++) {
        const light_source *light = &lights[3 + 2 * side];
        const uint8_t *from = light_at(light, 16 * y + (side ? 0 : 15));
        const size_t step = light->mask & 256;
        uint16_t open[16];
        rows_store(open, rows_without(rows_repeat(2 * ASHLARI_OPEN - 1),
                                      lanes_from_bits(walls->columns[side])));
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++)
            layer[(z + 1) * SAMPLE_ROW + 17 * side] = (from[z * step] | ASHLARI_OPEN) & open[z];
    }
    ASHLARI_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t x = i & 1;
        const uint32_t z = i >> 1;
        const uint32_t light =
            *light_at(&lights[2 * x + 6 * z], (x ? 0 : 15) + 16 * y + (z ? 0 : 15 * 256));
        layer[17 * (x + SAMPLE_ROW * z)] =
            (uint16_t)((light | ASHLARI_OPEN) & ((walls->corners >> i & 1) - 1));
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

/* The layer just below the chunk, or just above it. `border` is its middle. */
static void fill_outer_layer(const ashlar_halo *halo, uint32_t flags, int side, ashlari_rows border,
                             uint16_t *layer) {
    const uint32_t y = side ? 0 : 15;
    storey around;
    open_storey(halo, flags, side ? 1 : -1, &around);
    layer_walls walls;
    rows_store(walls.rows + 1, border);
    walls.rows[0] = opaque_line(around.views[1], halo->rules, 16 * y + 15 * 256, 0);
    walls.rows[17] = opaque_line(around.views[7], halo->rules, 16 * y, 0);
    walls.columns[0] = opaque_line(around.views[3], halo->rules, 16 * y + 15, 2);
    walls.columns[1] = opaque_line(around.views[5], halo->rules, 16 * y, 2);
    walls.corners = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const int32_t cell[3] = {i & 1 ? 16 : -1, side ? 16 : -1, i >> 1 ? 16 : -1};
        walls.corners |=
            (uint32_t)(ashlari_traits_of(halo->rules, ashlari_material_around(halo, cell))->look ==
                       ASHLARI_LOOK_OPAQUE)
            << i;
    }
    fill_layer(&around, y, &walls, layer);
}

/* `opaque` is turned to each axis, with both borders. Bit y + 1 of `layers` asks for a layer, and
 * that of `turned_layers`, which is among them, for its turned form. */
static void take_samples(const ashlar_halo *halo, uint32_t flags, const bordered_slices opaque[3],
                         uint32_t layers, uint32_t turned_layers, samples *out) {
    for (int side = 0; side < 2; side++) {
        if (layers >> 17 * side & 1)
            fill_outer_layer(halo, flags, side, opaque[1].slices[17 * side],
                             out->along_x + 17 * side * SAMPLE_LAYER);
    }
    storey around;
    uint16_t posts[4];
    uint16_t sides[4][16];
    open_storey(halo, flags, 0, &around);
    find_posts(&around, halo->rules, posts);
    for (size_t i = 0; i < 4; i++) rows_store(sides[i], opaque[i & 2].slices[17 * (i & 1)]);
    for (uint32_t bits = layers >> 1 & 0xFFFF; bits; bits &= bits - 1) {
        const uint32_t y = ashlari_lowest_bit(bits);
        layer_walls walls;
        rows_store(walls.rows + 1, opaque[1].slices[y + 1]);
        walls.rows[0] = sides[2][y];
        walls.rows[17] = sides[3][y];
        walls.columns[0] = sides[0][y];
        walls.columns[1] = sides[1][y];
        walls.corners = corners_at(posts, y);
        fill_layer(&around, y, &walls, out->along_x + (y + 1) * SAMPLE_LAYER);
    }
    for (; turned_layers; turned_layers &= turned_layers - 1) {
        const size_t at = (size_t)ashlari_lowest_bit(turned_layers) * SAMPLE_LAYER;
        turn_layer(out->along_x + at, out->along_z + at);
    }
}

#endif
