/* Kernel part: finding the light of the padded chunk, and testing whether it is uniform. Only the
 * light of open cells counts: those that are not opaque cubes. */
#ifndef ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL
#define ASHLARI_MESH_BLOCKS_KERNEL_LIGHT_INL

#include "mesh/blocks/kernel/opacity.inl"
#include "mesh/light/reader.h"

/* The light of one region (reach.inl) within one chunk. If that chunk's light is uniform, `mask` is
 * 0 and `bytes` points to `uniform_row`, so that readers need no branch. */
typedef struct light_source {
    const uint8_t *bytes; /* At the region's first cell with y = 0. */
    /* In place of `bytes`, for the world's light (levels.inl). A cell of the middle is at
     * x + 16 * y + 256 * z, a side has a row for each y, and a corner a cell for each y. */
    const uint16_t *levels;
    uint32_t mask;
    uint32_t layers; /* Those that are read, at bit y + 1 of the padded chunk. */
    size_t region;
    uint8_t uniform_row[16];
} light_source;

typedef struct light_sources {
    size_t count;
    light_source items[3 * REGIONS];
} light_sources;

ASHLARI_INLINE void open_light_source(const ashlar_halo *halo, bool is_dark, size_t region,
                                      int32_t y, uint32_t layers, light_source *out) {
    static const int8_t offsets[REGIONS][2] = {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0},
                                               {1, 0},   {-1, 1}, {0, 1},  {1, 1}};
    static const uint16_t first_cells[REGIONS] = {0xF0F, 0xF00, 0xF00, 15, 0, 0, 15, 0, 0};
    const ashlari_blob *channel =
        is_dark
            ? NULL
            : ashlari_view_extra(ashlari_halo_view(halo, offsets[region][0], y, offsets[region][1]),
                                 ASHLAR_CHANNEL_LIGHT);
    ASHLARI_ASSERT(!channel || channel->size == 1 || channel->size == ASHLAR_CHUNK_CELLS);
    out->mask = channel ? (uint32_t)channel->size - 1 : 0;
    out->bytes = out->mask ? channel->bytes + first_cells[region] : out->uniform_row;
    out->layers = layers;
    out->region = region;
    memset(out->uniform_row, ashlari_channel_get(channel, 0), sizeof out->uniform_row);
}

/* Lists the game's light of every region and chunk that is in reach, or else darkness. */
ASHLARI_INLINE void open_light(const ashlar_halo *halo, bool is_dark, const shading_reach *reach,
                               light_sources *out) {
    static const uint32_t heights[3] = {0xFFFF << 1, 1, 1 << 17};
    static const int8_t offsets[3] = {0, -1, 1};
    uint32_t needed = 0;
    ASHLARI_UNROLL
    for (size_t region = 0; region < REGIONS; region++) {
        ASHLARI_UNROLL
        for (size_t i = 0; i < 3; i++)
            needed |= (uint32_t)((reach->by_any[region] & heights[i]) != 0)
                      << (REGIONS * i + region);
    }
    out->count = 0;
    for (; needed; needed &= needed - 1) {
        const uint32_t i = ashlari_lowest_bit(needed) / REGIONS;
        const uint32_t region = ashlari_lowest_bit(needed) % REGIONS;
        open_light_source(halo, is_dark, region, offsets[i], reach->by_any[region] & heights[i],
                          &out->items[out->count++]);
    }
}

/* The region's first cell in one layer. */
ASHLARI_INLINE const uint8_t *light_of_layer(const light_source *light, size_t padded_slice) {
    ASHLARI_ASSERT(light->layers >> padded_slice & 1);
    return light->bytes + (16 * ((padded_slice + 15) % 16) & light->mask);
}

/* From one cell to the next along z. */
ASHLARI_INLINE size_t light_z_step(const light_source *light) {
    return light->mask & 256;
}

/* The opaque cubes of a corner region, at bit y + 1. */
ASHLARI_INLINE uint32_t opaque_corner(const padded_opacity *opacity, size_t region) {
    return opacity->edges[1][edge_index(0, region % 3 / 2, 2, region / 6)];
}

/* These three give whether an open cell of a region has other light than `value`. */
ASHLARI_INLINE bool middle_differs(const light_source *light, const padded_opacity *opacity,
                                   uint8_t value) {
    const size_t step = light_z_step(light);
    for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
        const size_t padded_slice = ashlari_lowest_bit(layers);
        const uint8_t *bytes = light_of_layer(light, padded_slice);
        uint16_t rows[16];
        rows_store(rows, opacity->opaque[1].slices[padded_slice]);
        uint32_t matches = 0xFFFF;
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++)
            matches &= bytes_equal_bits(bytes + z * step, value) | rows[z];
        if (matches != 0xFFFF) return true;
    }
    return false;
}

/* The light of a side across `axis` in one layer, a cell in each lane. */
ASHLARI_INLINE ashlari_rows light_of_side(const light_source *light, int axis,
                                          size_t padded_slice) {
    const uint8_t *bytes = light_of_layer(light, padded_slice);
    return axis == 2 ? lanes_widen(bytes) : lanes_gather(bytes, light_z_step(light));
}

ASHLARI_INLINE bool side_differs(const light_source *light, const padded_opacity *opacity, int axis,
                                 uint8_t value) {
    ashlari_rows differs = rows_repeat(0);
    for (uint32_t layers = light->layers; layers; layers &= layers - 1) {
        const size_t padded_slice = ashlari_lowest_bit(layers);
        const uint16_t opaque =
            opaque_beside_layer(opacity, axis, light->region > MIDDLE, padded_slice);
        const ashlari_rows cells = light_of_side(light, axis, padded_slice);
        differs = rows_or(
            differs, rows_without(rows_xor(cells, rows_repeat(value)), lanes_from_bits(opaque)));
    }
    return rows_any(differs);
}

ASHLARI_INLINE bool corner_differs(const light_source *light, const padded_opacity *opacity,
                                   uint8_t value) {
    bool differs = false;
    for (uint32_t layers = light->layers & ~opaque_corner(opacity, light->region); layers;
         layers &= layers - 1)
        differs |= *light_of_layer(light, ashlari_lowest_bit(layers)) != value;
    return differs;
}

ASHLARI_INLINE bool region_differs(const light_source *light, const padded_opacity *opacity,
                                   uint8_t value) {
    if (light->mask == 0 && light->uniform_row[0] == value) return false;
    if (light->region == MIDDLE) return middle_differs(light, opacity, value);
    if (light->region % 2 == 0) return corner_differs(light, opacity, value);
    return light->region / 3 == 1 ? side_differs(light, opacity, 0, value)
                                  : side_differs(light, opacity, 2, value);
}

/* The light of some open cell in the middle. If there is none it returns 0: a wrong guess only
 * selects the slower shading mode. */
static uint8_t guess_light(const light_sources *sources, const padded_opacity *opacity) {
    for (const light_source *light = sources->items; light < sources->items + sources->count;
         light++) {
        for (uint32_t layers = light->region == MIDDLE ? light->layers : 0; layers;
             layers &= layers - 1) {
            const uint32_t padded_slice = ashlari_lowest_bit(layers);
            const ashlari_rows cells =
                rows_xor(opacity->opaque[1].slices[padded_slice], rows_repeat(0xFFFF));
            if (!rows_any(cells)) continue;
            uint16_t open[16];
            rows_store(open, cells);
            const uint32_t z = ashlari_lowest_bit(rows_in_use(cells));
            return light_of_layer(
                light, padded_slice)[z * light_z_step(light) + ashlari_lowest_bit(open[z])];
        }
    }
    return 0;
}

/* Whether all open cells in reach have the same light. If so, it is `*out_light`. */
static bool find_uniform_light(const light_sources *sources, const padded_opacity *opacity,
                               uint8_t *out_light) {
    const uint8_t value = *out_light = guess_light(sources, opacity);
    for (size_t i = 0; i < sources->count; i++) {
        if (region_differs(&sources->items[i], opacity, value)) return false;
    }
    return true;
}

#endif
