/* The passes of the flood. See light/flood.h. */
#include "light/encode.inl"
#include "light/sources.inl"

/* The cells of slice `z` that lie beside a frontier, at a face that is not shut. */
ASHLARI_INLINE ashlari_rows dilate(const ashlari_flooded *own, const ashlari_mask *const around[6],
                                   const ashlari_mask *frontier, size_t z, bool has_shut) {
    const ashlari_rows here = slice_load(frontier, z);
    const ashlari_rows from[6] = {
        rows_or(rows_shift_left(here, 1), rows_shift_right(slice_load(around[0], z), 15)),
        rows_or(rows_shift_right(here, 1), rows_shift_left(slice_load(around[1], z), 15)),
        rows_previous_from(here, slice_load(around[2], z)),
        rows_next_from(here, slice_load(around[3], z)),
        slice_load(z > 0 ? frontier : around[4], (z - 1) & 15),
        slice_load(z < 15 ? frontier : around[5], (z + 1) & 15)};
    ashlari_rows reached = rows_repeat(0);
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        reached =
            rows_or(reached, has_shut ? rows_without(from[face], slice_load(&own->shut[face], z))
                                      : from[face]);
    }
    return reached;
}

/* Wakes the slices that a chunk's new frontier touches. `any` is the OR of all its slices. */
ASHLARI_INLINE void wake_around(ashlari_flooded *own, uint32_t parity, uint32_t slices,
                                ashlari_rows any) {
    own->state->touched[parity] |= (uint16_t)(slices | slices << 1 | slices >> 1);
    uint16_t rows[16];
    rows_store(rows, any);
    const bool at_face[4] = {rows_any(rows_shift_left(any, 15)),
                             rows_any(rows_shift_right(any, 15)), rows[0] != 0, rows[15] != 0};
    ASHLARI_UNROLL
    for (int face = 0; face < 4; face++)
        own->states_beside[face]->touched[parity] |= (uint16_t)(at_face[face] * slices);
    own->states_beside[4]->touched[parity] |= (uint16_t)(slices << 15);
    own->states_beside[5]->touched[parity] |= (uint16_t)(slices >> 15);
}

/* The coordinates on one axis from which light of `level` can still get to a wanted chunk. */
ASHLARI_INLINE uint32_t useful_span(int side, uint32_t level) {
    const uint32_t nearest = (1U << (level - 1)) - 1;
    return side == 0 ? 0xFFFF : side > 0 ? nearest : nearest << (17 - level);
}

/* The same for the cells of a slice. */
ASHLARI_INLINE ashlari_rows useful_cells(const ashlari_flooded *own, uint32_t level) {
    static const uint16_t ramp[32] = {[16] = 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                      0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF,
                                      0xFFFF,        0xFFFF, 0xFFFF, 0xFFFF};
    const uint16_t *ones = ramp + 16;
    const ashlari_rows columns = rows_repeat((uint16_t)useful_span(own->side[0], level));
    if (own->side[1] == 0) return columns;
    return own->side[1] < 0 ? rows_and(columns, rows_load(ones - (17 - level)))
                            : rows_without(columns, rows_load(ones - (level - 1)));
}

/* Finds a chunk's frontier of `level` in the slices that are `due`. A *plain* chunk has no shut
 * borders and no dim cells. */
ASHLARI_INLINE void advance(ashlari_flooded *own, ashlari_levels *levels, uint32_t level,
                            uint32_t due, bool is_plain) {
    const uint32_t parity = level & 1;
    const ashlari_mask *around[6];
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) around[face] = &own->frontiers_beside[face][!parity];
    const slice_levels target = levels_repeat(level);
    const ashlari_rows useful = useful_cells(own, level);
    const bool has_shut = !is_plain && own->has_shut;
    ashlari_rows any = rows_repeat(0);
    uint32_t slices = 0;
    for (; due; due &= due - 1) {
        const size_t z = ashlari_lowest_bit(due);
        const ashlari_rows unlit = slice_load(&own->unlit, z);
        ashlari_rows reached =
            rows_and(dilate(own, around, &own->frontiers[!parity], z, has_shut), unlit);
        slice_levels light = levels_load(levels, z);
        if (!is_plain && own->has_dim) {
            /* A dim cell gets a lower level, and joins the frontier as a source of that level. */
            const slice_levels clearness = levels_load(&own->clearness, z);
            const ashlari_rows dim = rows_without(reached, levels_above_13(clearness));
            if (rows_any(dim)) {
                const slice_levels entered = levels_enter(levels_repeat(level + 1), clearness);
                light = levels_max(light, levels_only(entered, dim));
                own->state->source_levels |= (uint16_t)((1U << level) - 1);
                own->state->source_slices |= (uint16_t)(1U << z);
                reached = rows_without(reached, dim);
            }
        }
        slice_levels differ;
        EACH_BIT(bit) {
            differ.bits[bit] = rows_without(rows_xor(light.bits[bit], target.bits[bit]), reached);
            light.bits[bit] = rows_xor(differ.bits[bit], target.bits[bit]);
        }
        levels_store(levels, z, light);
        const ashlari_rows frontier = rows_without(useful, levels_above_zero(differ));
        slice_store(&own->frontiers[parity], z, frontier);
        slice_store(&own->unlit, z, rows_and(unlit, levels_above_zero(differ)));
        any = rows_or(any, frontier);
        slices |= (uint32_t)rows_any(frontier) << z;
    }
    own->state->frontier_slices[parity] = (uint16_t)slices;
    wake_around(own, parity, slices, any);
}

ASHLARI_INLINE void clear_frontier(ashlari_flooded *own, uint32_t parity, uint32_t kept) {
    for (uint32_t stale = own->state->frontier_slices[parity] & ~kept; stale; stale &= stale - 1)
        slice_store(&own->frontiers[parity], ashlari_lowest_bit(stale), rows_repeat(0));
    own->state->frontier_slices[parity] = 0;
}

static void run_pass(const ashlari_light_region *region, uint32_t channel, uint32_t level) {
    const uint32_t parity = level & 1;
    for (uint32_t i = 0; i < region->count; i++) {
        ashlari_flood_state *state = &region->states[i];
        uint32_t due = (state->touched[!parity] & state->open_slices) |
                       (state->source_levels >> level & 1U) * state->source_slices;
        state->touched[!parity] = 0;
        if (!(due | state->frontier_slices[parity])) continue;
        ashlari_flooded *own = region->flooded[i];
        due &= useful_span(own->side[2], level);
        clear_frontier(own, parity, due);
        if (!due) continue;
        if (!(own->lit >> channel & 1)) begin_dark(own, channel);
        if (own->has_shut || own->has_dim) {
            advance(own, own->channels[channel], level, due, false);
        } else {
            advance(own, own->channels[channel], level, due, true);
        }
    }
}

/* Begins a channel in some chunks. Returns whether light may enter any of them. */
static bool begin_chunks(const ashlari_light_region *region, uint32_t channel, uint32_t first,
                         uint32_t end) {
    bool is_open = false;
    for (uint32_t i = first; i < end; i++) {
        ashlari_flooded *own = region->flooded[i];
        for (uint32_t parity = 0; parity < 2; parity++) clear_frontier(own, parity, 0);
        *own->state = (ashlari_flood_state){0};
        begin_channel(region->root, own, channel);
        is_open |= own->state->open_slices != 0;
    }
    return is_open;
}

static void flood_channel(const ashlari_light_region *region, uint32_t channel) {
    /* On open ground, the sun alone settles the sky's channel. */
    if (!begin_chunks(region, channel, 0, region->wanted_count)) return;
    (void)begin_chunks(region, channel, region->wanted_count, region->count);
    uint32_t levels = 0;
    for (uint32_t i = 0; i < region->count; i++) levels |= region->states[i].source_levels;
    for (uint32_t level = ashlari_highest_bit(levels | 1); level > 0; level--)
        run_pass(region, channel, level);
}

void ASHLARI_KERNEL(ashlari_light_flood)(const ashlari_light_region *region) {
    const uint32_t dim_levels = ashlari_bit_span(1, 13);
    for (uint32_t i = 0; i < region->count; i++) {
        ashlari_flooded *own = region->flooded[i];
        own->has_dim =
            paint(region->root->materials, own->cells, CLEARNESS, &own->clearness).levels &
            dim_levels;
    }
    for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++) {
        flood_channel(region, channel);
        for (uint32_t i = 0; i < region->wanted_count; i++)
            end_channel(region->flooded[i], channel);
    }
}
