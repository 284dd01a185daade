/* Turning a chunk's materials into bit planes of opacity and of emission. */
#ifndef ASHLARI_LIGHT_PAINT_INL
#define ASHLARI_LIGHT_PAINT_INL

#include "light/borders.h"
#include "light/levels.inl"

enum { ALL_SLICES = 0xFFFF };

/* In place of a colour's channel, stands for the clearness. */
enum { CLEARNESS = ASHLARI_SKY_CHANNEL };

ASHLARI_INLINE uint32_t level_of(const ashlari_material_table *materials, uint32_t material,
                                 uint32_t channel) {
    const ashlari_traits *traits = ashlari_traits_of(materials, material);
    return channel == CLEARNESS ? ASHLARI_BRIGHTEST - ashlari_opacity_of(traits)
                                : ashlari_emission_of(traits)[channel - 1];
}

static void fill_levels(ashlari_levels *levels, uint32_t level) {
    const slice_levels slice = levels_repeat(level);
    for (size_t z = 0; z < 16; z++) levels_store(levels, z, slice);
}

/* The cells of slice `z` that hold one palette entry. */
ASHLARI_INLINE ashlari_rows match_entry(const uint16_t *planes, size_t bits, uint32_t index,
                                        size_t z) {
    ashlari_rows match = rows_repeat(0xFFFF);
    for (size_t plane = 0; plane < bits; plane++) {
        const ashlari_rows wanted = rows_load(ashlari_constant_planes[index >> plane & 1].rows);
        match = rows_without(match, rows_xor(rows_load(planes + 16 * (z * bits + plane)), wanted));
    }
    return match;
}

ASHLARI_INLINE uint32_t add_matches(const uint16_t *planes, size_t bits, uint32_t index,
                                    const ashlari_mask *others, ashlari_mask *out_cells) {
    uint32_t slices = 0;
    for (size_t z = 0; z < 16; z++) {
        const ashlari_rows match = match_entry(planes, bits, index, z);
        slice_store(out_cells, z, rows_or(slice_load(others, z), match));
        slices |= (uint32_t)rows_any(match) << z;
    }
    return slices;
}

/* Finds the cells that hold one palette entry or are among `others`. Returns the entry's slices. */
static uint32_t add_entry(const ashlar_chunk *chunk, uint32_t index, const ashlari_mask *others,
                          ashlari_mask *out_cells) {
    const uint16_t *planes = ashlari_chunk_slice(chunk, 0);
    switch (chunk->bits) {
    case 1:
        return add_matches(planes, 1, index, others, out_cells);
    case 2:
        return add_matches(planes, 2, index, others, out_cells);
    case 3:
        return add_matches(planes, 3, index, others, out_cells);
    default:
        return add_matches(planes, chunk->bits, index, others, out_cells);
    }
}

/* Sets each cell to its material's level, and adds to the `slices` that have each level above 0.
 * Returns a bit for each level. */
static uint32_t paint(const ashlari_material_table *materials, ashlari_view cells, uint32_t channel,
                      ashlari_levels *levels, uint16_t slices[16]) {
    if (ashlari_view_is_uniform(cells)) {
        const uint32_t level = level_of(materials, ashlari_view_material(cells, 0), channel);
        fill_levels(levels, level);
        slices[level] = ALL_SLICES;
        return 1U << level;
    }
    uint32_t found = 0;
    fill_levels(levels, 0);
    const ashlar_chunk *chunk = ashlari_view_chunk(cells);
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_palette(chunk)[i], channel);
        if (level == 0) continue;
        found |= 1U << level;
        ashlari_mask match;
        uint32_t rest = add_entry(chunk, i, &ashlari_constant_planes[0], &match);
        slices[level] |= (uint16_t)rest;
        for (; rest; rest &= rest - 1) {
            const size_t z = ashlari_lowest_bit(rest);
            const slice_levels entry = levels_only(levels_repeat(level), slice_load(&match, z));
            levels_store(levels, z, levels_join(levels_load(levels, z), entry));
        }
    }
    for (uint32_t i = 0; chunk->palette_size == 0 && i < ASHLAR_CHUNK_CELLS; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_read_planes(chunk, i), channel);
        found |= 1U << level;
        slices[level] |= (uint16_t)(1U << (i >> 8));
        EACH_BIT(bit) levels->bits[bit].rows[i >> 4] |= (uint16_t)((level >> bit & 1) << (i & 15));
    }
    return found;
}

/* Finds `clear` and `passable` by the palette. False if any cell is dim, or there is no palette. */
static bool paint_plain_opacity(const ashlari_material_table *materials, ashlari_flooded *own) {
    if (ashlari_view_is_uniform(own->cells)) {
        const uint32_t level = level_of(materials, ashlari_view_material(own->cells, 0), CLEARNESS);
        own->clear = &ashlari_constant_planes[level == ASHLARI_BRIGHTEST];
        own->passable = &ashlari_constant_planes[level > 0];
        return level == 0 || level >= ASHLARI_BRIGHTEST - 1;
    }
    const ashlar_chunk *chunk = ashlari_view_chunk(own->cells);
    bool has_opacity_1 = false;
    own->clear = &ashlari_constant_planes[0];
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_palette(chunk)[i], CLEARNESS);
        if (level > 0 && level < ASHLARI_BRIGHTEST - 1) return false;
        has_opacity_1 |= level == ASHLARI_BRIGHTEST - 1;
        if (level != ASHLARI_BRIGHTEST) continue;
        (void)add_entry(chunk, i, own->clear, &own->planes->clear);
        own->clear = &own->planes->clear;
    }
    own->passable = own->clear;
    for (uint32_t i = 0; has_opacity_1 && i < chunk->palette_size; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_palette(chunk)[i], CLEARNESS);
        if (level != ASHLARI_BRIGHTEST - 1) continue;
        (void)add_entry(chunk, i, own->passable, &own->planes->passable);
        own->passable = &own->planes->passable;
    }
    return chunk->palette_size > 0;
}

/* Finds what stops light in a chunk, unless that has been done. */
static void paint_opacity(const ashlari_material_table *materials, ashlari_flooded *own) {
    if (own->passable) return;
    ashlari_light_find_shut(materials, own);
    if (paint_plain_opacity(materials, own)) return;
    ashlari_flood_planes *planes = own->planes;
    uint16_t unused[16] = {0};
    (void)paint(materials, own->cells, CLEARNESS, &planes->clearness, unused);
    for (size_t z = 0; z < 16; z++) {
        const slice_levels clearness = levels_load(&planes->clearness, z);
        slice_store(&planes->passable, z, levels_above_zero(clearness));
        slice_store(&planes->clear, z, levels_at_15(clearness));
    }
    own->passable = &planes->passable;
    own->clear = &planes->clear;
    own->has_dim = true;
}

#endif
