/* What a flood begins with: the light that each cell has from lamps, from the sun, and from cells
 * whose light is known. */
#ifndef ASHLARI_LIGHT_SOURCES_INL
#define ASHLARI_LIGHT_SOURCES_INL

#include "grid/sky/sky.h"
#include "light/paint.inl"

/* The cells of a slice that the sun falls through, once it is in the cell above. */
ASHLARI_INLINE ashlari_rows passes_sun(const ashlari_flooded *own, size_t z, int up) {
    const ashlari_rows clear = slice_load(own->clear, z);
    /* The border above the top cells is the sky index's to judge. */
    if (!own->has_shut || (up == 2 && z == 15)) return clear;
    const ashlari_rows shut = slice_load(&own->planes->shut[2 * up + 1], z);
    return rows_without(clear, up == 2 ? shut : rows_next(rows_previous(shut)));
}

/* Each row becomes the AND of itself and of all later rows. */
ASHLARI_INLINE ashlari_rows fall_along_rows(ashlari_rows passes) {
    return rows_xor(rows_or_later(rows_xor(passes, rows_repeat(0xFFFF))), rows_repeat(0xFFFF));
}

/* Writes the direct sun as the sources of the sky's channel, unless the chunk has none. Returns the
 * slices that light may still enter. */
static uint32_t begin_with_sun(const ashlar_snapshot *root, ashlari_flooded *own) {
    ashlari_columns top;
    const ashlari_sky_reach reach = ashlari_sky_at(root, own->chunk, &top);
    if (reach != ASHLARI_SKY_SOME && reach != ASHLARI_SKY_ALL) return ALL_SLICES;
    paint_opacity(root->materials, own);
    ashlari_levels *levels = own->channels[ASHLARI_SKY_CHANNEL];
    const int up = ashlari_up_axis(root);
    own->lit |= 1U << ASHLARI_SKY_CHANNEL;
    own->state->source_levels = 1U << ASHLARI_BRIGHTEST;
    const bool is_all_sun =
        own->chunk[up] > ashlari_sky_top(root) ||
        (reach == ASHLARI_SKY_ALL && !own->has_shut && own->clear == &ashlari_constant_planes[1]);
    uint32_t sunny = 0;
    uint32_t open = 0;
    ashlari_rows sun = rows_load(top.rows);
    for (size_t z = 16; z-- > 0;) {
        if (!is_all_sun) {
            const ashlari_rows passes = passes_sun(own, z, up);
            sun = up == 2 ? rows_and(sun, passes)
                          : rows_and(rows_repeat(top.rows[z]), fall_along_rows(passes));
        }
        const ashlari_rows unlit = rows_without(slice_load(own->passable, z), sun);
        levels_store(levels, z, (slice_levels){{sun, sun, sun, sun}});
        slice_store(&own->planes->unlit, z, unlit);
        sunny |= (uint32_t)rows_any(sun) << z;
        open |= (uint32_t)rows_any(unlit) << z;
    }
    own->state->source_slices[ASHLARI_BRIGHTEST] = (uint16_t)sunny;
    return open;
}

/* Begins a channel in a chunk that has been dark so far, all but its levels. */
static void begin_dark(ashlari_flooded *own, uint32_t channel) {
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        slice_store(&own->planes->unlit, z, slice_load(own->passable, z));
    own->lit |= (uint8_t)(1U << channel);
}

/* Writes the lamps as the sources of a colour's channel. */
static void begin_with_lamps(const ashlar_snapshot *root, ashlari_flooded *own, uint32_t channel) {
    paint_opacity(root->materials, own);
    begin_dark(own, channel);
    own->state->source_levels = (uint16_t)paint(root->materials, own->cells, channel,
                                                own->channels[channel], own->state->source_slices);
}

/* One channel of the stored light at each face of a chunk, and last in the chunk itself. */
enum { OWN = 6 };
typedef struct known_light {
    const ashlari_mask *planes[OWN + 1][4];
    uint32_t slices[OWN + 1]; /* Those that are current, unless they are dark or of no use. */
    bool keeps_cells;         /* The chunk's outdated slices have current cells that may be lit. */
} known_light;

/* Returns the slices of the chunk that have known light beside them. */
static uint32_t find_known_light(const ashlari_flooded *own, uint32_t channel,
                                 known_light *out_known) {
    const uint32_t along[3] = {ashlari_outdated_along(own->outdated, ASHLARI_OUTDATED_X),
                               ashlari_outdated_along(own->outdated, ASHLARI_OUTDATED_Y),
                               ashlari_outdated_along(own->outdated, channel)};
    uint32_t *slices = out_known->slices;
    out_known->keeps_cells = false;
    for (uint32_t face = 0; face <= OWN; face++) {
        const ashlari_slot light = face == OWN ? own->old : own->beside[face]->light;
        slices[face] = 0;
        if (light == ASHLARI_ABSENT || (face < OWN && !(along[face / 2] >> (face & 1) * 15 & 1)) ||
            ashlari_light_uniform_level(light, channel) == 0)
            continue;
        const ashlari_outdated outdated = face == OWN ? own->outdated : own->beside[face]->outdated;
        slices[face] = ALL_SLICES & ~ashlari_outdated_along(outdated, channel);
        EACH_BIT(bit) out_known->planes[face][bit] = ashlari_light_mask(light, channel, bit);
        if (face == OWN) out_known->keeps_cells = (along[0] & along[1]) != 0xFFFF;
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
    return levels_only(light,
                       rows_xor(slice_load(&own->planes->shut[face], z), rows_repeat(0xFFFF)));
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

/* What enters the cells of a slice from the known light beside them. */
ASHLARI_INLINE slice_levels light_entering(const ashlari_flooded *own, const known_light *known,
                                           size_t z) {
    const ashlari_rows passable = slice_load(own->passable, z);
    return levels_enter(light_beside(own, known, z),
                        own->has_dim ? levels_load(&own->planes->clearness, z)
                                     : (slice_levels){{passable, passable, passable, passable}});
}

/* The cells that are current in a slice that is outdated. */
ASHLARI_INLINE ashlari_rows kept_cells(ashlari_outdated outdated) {
    static const uint16_t row_bits[16] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                          0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                          0x1000, 0x2000, 0x4000, 0x8000};
    const uint16_t xs = (uint16_t)ashlari_outdated_along(outdated, ASHLARI_OUTDATED_X);
    const uint16_t ys = (uint16_t)ashlari_outdated_along(outdated, ASHLARI_OUTDATED_Y);
    uint16_t rows[16];
    for (size_t y = 0; y < 16; y++) rows[y] = ys & row_bits[y] ? (uint16_t)~xs : 0xFFFF;
    return rows_load(rows);
}

/* Notes that slice `z` may have sources of any level up to `highest`. */
ASHLARI_INLINE void add_sources(ashlari_flood_state *state, size_t z, uint32_t highest) {
    const ashlari_rows added =
        rows_without(rows_repeat((uint16_t)(1U << z)), rows_from(highest + 1));
    rows_store(state->source_slices, rows_or(rows_load(state->source_slices), added));
    state->source_levels |= (uint16_t)((2U << highest) - 1);
}

/* Adds the light that is known, in the chunk and around it, to the sources. */
static void add_known_light(const ashlar_snapshot *root, ashlari_flooded *own, uint32_t channel) {
    known_light known;
    const uint32_t beside = find_known_light(own, channel, &known);
    uint32_t due = (known.keeps_cells ? ALL_SLICES : beside) & own->state->open_slices;
    if (!due) return;
    paint_opacity(root->materials, own);
    ashlari_levels *levels = own->channels[channel];
    if (!(own->lit >> channel & 1)) {
        begin_dark(own, channel);
        fill_levels(levels, 0);
    }
    const ashlari_rows kept = kept_cells(own->outdated);
    for (; due; due &= due - 1) {
        const size_t z = ashlari_lowest_bit(due);
        slice_levels light = beside >> z & 1 ? light_entering(own, &known, z) : levels_repeat(0);
        if (known.keeps_cells) {
            slice_levels old;
            EACH_BIT(bit) old.bits[bit] = slice_load(known.planes[OWN][bit], z);
            light = levels_choose(light, old, kept);
        }
        const slice_levels had = levels_load(levels, z);
        const ashlari_rows raised = levels_less(had, light);
        levels_store(levels, z, levels_choose(had, light, raised));
        add_sources(own->state, z, levels_highest(light, raised));
    }
}

/* Writes the sources in the outdated slices of a channel, and finds those that are open. */
static void begin_channel(const ashlar_snapshot *root, ashlari_flooded *own, uint32_t channel) {
    const uint32_t outdated = ashlari_outdated_along(own->outdated, channel);
    if (!outdated) return;
    ashlari_flood_state *state = own->state;
    uint32_t open = ALL_SLICES;
    if (channel == ASHLARI_SKY_CHANNEL) {
        open = begin_with_sun(root, own);
    } else if (own->emits >> channel & 1) {
        begin_with_lamps(root, own, channel);
    }
    if (outdated != ALL_SLICES) {
        rows_store(state->source_slices,
                   rows_and(rows_load(state->source_slices), rows_repeat((uint16_t)outdated)));
    }
    state->open_slices = (uint16_t)(open & outdated);
    if (state->open_slices && own->has_known_light) add_known_light(root, own, channel);
}

/* Fills in the slices that were current, beside those that have been flooded. */
static void end_channel(ashlari_flooded *own, uint32_t channel) {
    const uint32_t outdated = ashlari_outdated_along(own->outdated, channel);
    if (outdated == 0 || outdated == ALL_SLICES) return;
    if (!(own->lit >> channel & 1)) {
        if (ashlari_light_uniform_level(own->old, channel) == 0) return;
        fill_levels(own->channels[channel], 0);
        own->lit |= (uint8_t)(1U << channel);
    }
    const ashlari_mask *old[4];
    EACH_BIT(bit) old[bit] = ashlari_light_mask(own->old, channel, bit);
    for (uint32_t rest = ALL_SLICES & ~outdated; rest; rest &= rest - 1) {
        const size_t z = ashlari_lowest_bit(rest);
        EACH_BIT(bit) slice_store(&own->channels[channel]->bits[bit], z, slice_load(old[bit], z));
    }
}

#endif
