/* What a flood begins with: the opacity of each cell, and the light that it has from lamps, from
 * the sun, and from chunks whose light is known. */
#ifndef ASHLARI_LIGHT_SOURCES_INL
#define ASHLARI_LIGHT_SOURCES_INL

#include "grid/sky/sky.h"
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

/* Gives the cells of one palette entry a level, and returns their slices. */
static uint32_t paint_entry(const ashlar_chunk *chunk, uint32_t index, uint32_t level,
                            ashlari_levels *levels) {
    const slice_levels paint = levels_repeat(level);
    const size_t bits = chunk->bits;
    const uint16_t *planes = ashlari_chunk_slice(chunk, 0);
    uint32_t slices = 0;
    for (size_t z = 0; z < 16; z++) {
        ashlari_rows others = rows_repeat(0);
        for (size_t plane = 0; plane < bits; plane++, planes += 16) {
            const ashlari_rows wanted = rows_load(ashlari_constant_planes[index >> plane & 1].rows);
            others = rows_or(others, rows_xor(rows_load(planes), wanted));
        }
        const ashlari_rows match = rows_xor(others, rows_repeat(0xFFFF));
        if (!rows_any(match)) continue;
        levels_store(levels, z, levels_join(levels_load(levels, z), levels_only(paint, match)));
        slices |= 1U << z;
    }
    return slices;
}

/* What paint() has written. */
typedef struct painted {
    uint32_t levels;
    uint32_t slices;
} painted;

/* Sets each cell to its material's level. */
static painted paint(const ashlari_material_table *materials, ashlari_view cells, uint32_t channel,
                     ashlari_levels *levels) {
    if (ashlari_view_is_uniform(cells)) {
        const uint32_t level = level_of(materials, ashlari_view_material(cells, 0), channel);
        fill_levels(levels, level);
        return (painted){1U << level, ALL_SLICES};
    }
    fill_levels(levels, 0);
    const ashlar_chunk *chunk = ashlari_view_chunk(cells);
    painted found = {0, chunk->palette_size == 0 ? ALL_SLICES : 0};
    for (uint32_t i = 0; i < chunk->palette_size; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_palette(chunk)[i], channel);
        found.levels |= 1U << level;
        if (level > 0) found.slices |= paint_entry(chunk, i, level, levels);
    }
    for (uint32_t i = 0; chunk->palette_size == 0 && i < ASHLAR_CHUNK_CELLS; i++) {
        const uint32_t level = level_of(materials, ashlari_chunk_read_planes(chunk, i), channel);
        found.levels |= 1U << level;
        EACH_BIT(bit) levels->bits[bit].rows[i >> 4] |= (uint16_t)((level >> bit & 1) << (i & 15));
    }
    return found;
}

/* The cells of a slice that the sun falls through, once it is in the cell above. */
ASHLARI_INLINE ashlari_rows passes_sun(const ashlari_flooded *own, size_t z, int up) {
    const ashlari_rows clear = levels_at_15(levels_load(&own->clearness, z));
    /* The border above the top cells is the sky index's to judge. */
    if (!own->has_shut || (up == 2 && z == 15)) return clear;
    const ashlari_rows shut = slice_load(&own->shut[2 * up + 1], z);
    return rows_without(clear, up == 2 ? shut : rows_next(rows_previous(shut)));
}

/* Each row becomes the AND of itself and of all later rows. */
ASHLARI_INLINE ashlari_rows fall_along_rows(ashlari_rows passes) {
    return rows_xor(rows_or_later(rows_xor(passes, rows_repeat(0xFFFF))), rows_repeat(0xFFFF));
}

/* Lets the sun fall from the `top` cells of a chunk. Returns the slices that it reaches. */
static uint32_t paint_sun(const ashlari_flooded *own, const ashlari_columns *top, int up,
                          ashlari_levels *levels) {
    uint32_t slices = 0;
    ashlari_rows sun = rows_load(top->rows);
    for (size_t z = 16; z-- > 0;) {
        const ashlari_rows passes = passes_sun(own, z, up);
        sun = up == 2 ? rows_and(sun, passes)
                      : rows_and(rows_repeat(top->rows[z]), fall_along_rows(passes));
        levels_store(levels, z, (slice_levels){{sun, sun, sun, sun}});
        slices |= (uint32_t)rows_any(sun) << z;
    }
    return slices;
}

/* Writes the chunk's own sources of a channel. False, with nothing written, if it has none. */
static bool paint_sources(const ashlar_snapshot *root, ashlari_flooded *own, uint32_t channel) {
    ashlari_levels *levels = own->channels[channel];
    const int up = ashlari_up_axis(root);
    painted found = {1U << ASHLARI_BRIGHTEST, ALL_SLICES};
    if (channel != ASHLARI_SKY_CHANNEL) {
        if (!(own->emits >> channel & 1)) return false;
        found = paint(root->materials, own->cells, channel, levels);
    } else if (own->chunk[up] > ashlari_sky_top(root)) {
        fill_levels(levels, ASHLARI_BRIGHTEST);
    } else {
        ashlari_columns top;
        const ashlari_sky_reach reach = ashlari_sky_at(root, own->chunk, &top);
        if (reach != ASHLARI_SKY_SOME && reach != ASHLARI_SKY_ALL) return false;
        found.slices = paint_sun(own, &top, up, levels);
    }
    own->state->source_levels = (uint16_t)found.levels;
    own->state->source_slices = (uint16_t)found.slices;
    return true;
}

/* One channel of the stored light at each face of a chunk, and last in the chunk itself. */
enum { OWN = 6 };
typedef struct known_light {
    const ashlari_mask *planes[OWN + 1][4];
    uint32_t slices[OWN + 1]; /* Those that are current, unless all is dark. */
} known_light;

/* Returns the slices of the chunk that have known light beside them. */
static uint32_t find_known_light(const ashlari_flooded *own, uint32_t channel,
                                 known_light *out_known) {
    uint32_t *slices = out_known->slices;
    for (uint32_t face = 0; face <= OWN; face++) {
        const ashlari_slot light = face == OWN ? own->old : own->beside[face]->light;
        const ashlari_outdated outdated = face == OWN ? own->outdated : own->beside[face]->outdated;
        slices[face] = light != ASHLARI_ABSENT && ashlari_light_uniform_level(light, channel) != 0
                           ? ALL_SLICES & ~ashlari_outdated_slices(outdated, channel)
                           : 0;
        if (!slices[face]) continue;
        EACH_BIT(bit) out_known->planes[face][bit] = ashlari_light_mask(light, channel, bit);
    }
    return slices[0] | slices[1] | slices[2] | slices[3] | slices[4] >> 15 | slices[5] << 15 |
           slices[OWN] << 1 | slices[OWN] >> 1;
}

/* The known light on the far side of one face of each cell of slice `z`. */
ASHLARI_INLINE slice_levels light_at_face(const ashlari_flooded *own, const known_light *known,
                                          uint32_t face, size_t z) {
    const size_t far_z = face < 4 ? z : face == 4 ? z - 1 : z + 1;
    const uint32_t from = face < 4 || far_z > 15 ? face : OWN;
    const ashlari_rows none = rows_repeat(0);
    slice_levels light = {{none, none, none, none}};
    if (!(known->slices[from] >> (far_z & 15) & 1)) return light;
    EACH_BIT(bit) {
        const ashlari_rows rows = slice_load(known->planes[from][bit], far_z & 15);
        light.bits[bit] = face == 0   ? rows_shift_right(rows, 15)
                          : face == 1 ? rows_shift_left(rows, 15)
                          : face == 2 ? rows_previous_from(none, rows)
                          : face == 3 ? rows_next_from(none, rows)
                                      : rows;
    }
    if (!own->has_shut) return light;
    return levels_only(light, rows_xor(slice_load(&own->shut[face], z), rows_repeat(0xFFFF)));
}

/* The brightest known light beside each cell of a slice. */
ASHLARI_INLINE slice_levels light_beside(const ashlari_flooded *own, const known_light *known,
                                         size_t z) {
    const slice_levels light =
        levels_max(levels_join(light_at_face(own, known, 0, z), light_at_face(own, known, 1, z)),
                   levels_join(light_at_face(own, known, 2, z), light_at_face(own, known, 3, z)));
    const uint32_t ends = 0x8001 | known->slices[OWN] << 1 | known->slices[OWN] >> 1;
    if (!(ends >> z & 1)) return light;
    return levels_max(light,
                      levels_max(light_at_face(own, known, 4, z), light_at_face(own, known, 5, z)));
}

/* Readies the planes of a chunk that has been dark so far. */
static void begin_dark(ashlari_flooded *own, uint32_t channel) {
    fill_levels(own->channels[channel], 0);
    for (size_t z = 0; z < 16; z++)
        slice_store(&own->unlit, z, levels_above_zero(levels_load(&own->clearness, z)));
    own->lit |= (uint8_t)(1U << channel);
}

/* Adds what shines in from chunks whose light is known to the sources. */
static void add_known_light(ashlari_flooded *own, uint32_t channel) {
    known_light known;
    uint32_t due = find_known_light(own, channel, &known) & own->state->open_slices;
    if (!due) return;
    ashlari_levels *levels = own->channels[channel];
    slice_levels seen = levels_repeat(0);
    for (; due; due &= due - 1) {
        const size_t z = ashlari_lowest_bit(due);
        const slice_levels beside = light_beside(own, &known, z);
        if (!rows_any(levels_above_zero(beside))) continue;
        if (!(own->lit >> channel & 1)) begin_dark(own, channel);
        const slice_levels entered = levels_enter(beside, levels_load(&own->clearness, z));
        const slice_levels had = levels_load(levels, z);
        const ashlari_rows raised = levels_less(had, entered);
        if (!rows_any(raised)) continue;
        levels_store(levels, z, levels_choose(had, entered, raised));
        seen = levels_join(seen, levels_only(entered, raised));
        own->state->source_slices |= (uint16_t)(1U << z);
    }
    uint32_t bound = 0;
    EACH_BIT(bit) bound |= (uint32_t)rows_any(seen.bits[bit]) << bit;
    own->state->source_levels |= (uint16_t)ashlari_bit_span(0, ashlari_min((int32_t)bound, 14));
}

/* Writes the sources in the outdated slices of a channel, and finds those that are open. */
static void begin_channel(const ashlar_snapshot *root, ashlari_flooded *own, uint32_t channel) {
    const uint32_t outdated = ashlari_outdated_slices(own->outdated, channel);
    if (!outdated) return;
    uint32_t open = ALL_SLICES;
    if (paint_sources(root, own, channel)) {
        open = 0;
        for (size_t z = 0; z < 16; z++) {
            const ashlari_rows unlit =
                rows_without(levels_above_zero(levels_load(&own->clearness, z)),
                             levels_at_15(levels_load(own->channels[channel], z)));
            slice_store(&own->unlit, z, unlit);
            open |= (uint32_t)rows_any(unlit) << z;
        }
        own->lit |= (uint8_t)(1U << channel);
    }
    own->state->source_slices &= (uint16_t)outdated;
    own->state->open_slices = (uint16_t)(open & outdated);
    if (own->state->open_slices) add_known_light(own, channel);
}

/* Fills in the slices that were current, beside those that have been flooded. */
static void end_channel(ashlari_flooded *own, uint32_t channel) {
    const uint32_t outdated = ashlari_outdated_slices(own->outdated, channel);
    if (outdated == 0 || outdated == ALL_SLICES) return;
    if (!(own->lit >> channel & 1)) {
        if (ashlari_light_uniform_level(own->old, channel) == 0) return;
        begin_dark(own, channel);
    }
    const ashlari_mask *old[4];
    EACH_BIT(bit) old[bit] = ashlari_light_mask(own->old, channel, bit);
    for (uint32_t rest = ALL_SLICES & ~outdated; rest; rest &= rest - 1) {
        const size_t z = ashlari_lowest_bit(rest);
        EACH_BIT(bit) slice_store(&own->channels[channel]->bits[bit], z, slice_load(old[bit], z));
    }
}

#endif
