/* The passes of the flood. See light/flood.h. */
#include "light/encode.inl"
#include "light/sources.inl"

/* Where slice `z` of a frontier begins. */
ASHLARI_INLINE size_t frontier_row(size_t z) {
    return 16 * (z + 1);
}

/* The cells of slice `z` that lie beside a frontier, at a face that is not shut. */
ASHLARI_INLINE ashlari_rows dilate(const ashlari_mask shut[6], const uint16_t *const around[6],
                                   const ashlari_frontier *frontier, size_t z, bool has_shut) {
    const uint16_t *own = frontier->rows + frontier_row(z);
    const ashlari_rows here = rows_load(own);
    const ashlari_rows from[6] = {
        rows_or(rows_shift_left(here, 1), rows_shift_right(rows_load(around[0] + 16 * z), 15)),
        rows_or(rows_shift_right(here, 1), rows_shift_left(rows_load(around[1] + 16 * z), 15)),
        rows_previous_from(here, rows_load(around[2] + 16 * z)),
        rows_next_from(here, rows_load(around[3] + 16 * z)),
        rows_load(own - 16),
        rows_load(own + 16)};
    ashlari_rows reached = rows_repeat(0);
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        reached = rows_or(reached, has_shut ? rows_without(from[face], slice_load(&shut[face], z))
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

/* The same for the cells of a slice. Light of 1 goes no further. */
ASHLARI_INLINE ashlari_rows useful_cells(const ashlari_flooded *own, uint32_t level) {
    const ashlari_rows columns =
        rows_repeat((uint16_t)(level > 1 ? useful_span(own->side[0], level) : 0));
    if (own->side[1] == 0) return columns;
    return own->side[1] < 0 ? rows_and(columns, rows_from(17 - level))
                            : rows_without(columns, rows_from(level - 1));
}

/* Gives the dim cells among those `reached` their lower level, so that they join the frontier later
 * as sources. Returns the others. */
ASHLARI_INLINE ashlari_rows hold_back_dim(const ashlari_flooded *own, slice_levels *light,
                                          uint32_t level, size_t z, ashlari_rows reached) {
    const slice_levels clearness = levels_load(&own->planes->clearness, z);
    const ashlari_rows dim = rows_without(reached, levels_above_13(clearness));
    if (!rows_any(dim)) return reached;
    const slice_levels entered = levels_enter(levels_repeat(level + 1), clearness);
    *light = levels_max(*light, levels_only(entered, dim));
    add_sources(own->state, z, level - 1);
    return rows_without(reached, dim);
}

/* Writes the `target` level into the cells that are `reached`, and returns those that now have it.
 */
ASHLARI_INLINE ashlari_rows settle(slice_levels *light, slice_levels target, ashlari_rows reached) {
    slice_levels differ;
    EACH_BIT(bit) {
        differ.bits[bit] = rows_without(rows_xor(light->bits[bit], target.bits[bit]), reached);
        light->bits[bit] = rows_xor(differ.bits[bit], target.bits[bit]);
    }
    return rows_xor(levels_above_zero(differ), rows_repeat(0xFFFF));
}

/* How much a pass has to do in a chunk. All but the last are for one with no shut borders and no
 * dim cells. */
typedef enum effort {
    PASSING, /* Its light is not wanted, and it has no source of this level. */
    FILLING, /* It has no source of this level or a lower one, so what is unlit holds 0. */
    WITH_SOURCES,
    GENERAL
} effort;

/* Finds a chunk's frontier of `level` in the slices that are `due`. */
ASHLARI_INLINE void advance(ashlari_flooded *own, ashlari_levels *levels, uint32_t level,
                            uint32_t due, effort needs) {
    const uint32_t parity = level & 1;
    ashlari_flood_planes *planes = own->planes;
    ashlari_frontier *before = &planes->frontiers[!parity];
    const uint16_t *around[6];
    ASHLARI_UNROLL
    for (int face = 0; face < 6; face++) {
        const uint16_t *const choices[2] = {ashlari_constant_planes[0].rows,
                                            own->frontiers_beside[face][!parity].rows +
                                                frontier_row(0)};
        around[face] = choices[own->states_beside[face]->frontier_slices[!parity] != 0];
    }
    rows_store(before->rows, rows_load(around[4] + 16 * 15));
    rows_store(before->rows + frontier_row(16), rows_load(around[5]));
    const slice_levels target = levels_repeat(level);
    const ashlari_rows useful = useful_cells(own, level);
    const bool has_shut = needs == GENERAL && own->has_shut;
    const bool has_dim = needs == GENERAL && own->has_dim;
    ashlari_rows any = rows_repeat(0);
    uint32_t slices = 0;
    for (; due; due &= due - 1) {
        const size_t z = ashlari_lowest_bit(due);
        const ashlari_rows unlit = slice_load(&planes->unlit, z);
        ashlari_rows reached = rows_and(dilate(planes->shut, around, before, z, has_shut), unlit);
        if (needs == FILLING) {
            EACH_BIT(bit) {
                ashlari_mask *plane = &levels->bits[bit];
                if (level >> bit & 1) slice_store(plane, z, rows_or(slice_load(plane, z), reached));
            }
        } else if (needs != PASSING) {
            slice_levels light = levels_load(levels, z);
            if (has_dim) reached = hold_back_dim(own, &light, level, z, reached);
            reached = settle(&light, target, reached);
            levels_store(levels, z, light);
        }
        const ashlari_rows frontier = rows_and(useful, reached);
        rows_store(planes->frontiers[parity].rows + frontier_row(z), frontier);
        slice_store(&planes->unlit, z, rows_without(unlit, reached));
        any = rows_or(any, frontier);
        slices |= (uint32_t)rows_any(frontier) << z;
    }
    own->state->frontier_slices[parity] = (uint16_t)slices;
    wake_around(own, parity, slices, any);
}

ASHLARI_INLINE void clear_slice(ashlari_flooded *own, uint32_t parity, size_t z) {
    rows_store(own->planes->frontiers[parity].rows + frontier_row(z), rows_repeat(0));
}

ASHLARI_INLINE void clear_frontier(ashlari_flooded *own, uint32_t parity, uint32_t kept) {
    for (uint32_t stale = own->state->frontier_slices[parity] & ~kept; stale; stale &= stale - 1)
        clear_slice(own, parity, ashlari_lowest_bit(stale));
    own->state->frontier_slices[parity] = 0;
}

ASHLARI_INLINE uint32_t due_slices(const ashlari_flood_state *state, uint32_t level) {
    return (uint32_t)(state->touched[~level & 1] & state->open_slices) |
           state->source_slices[level];
}

ASHLARI_INLINE void run_in_chunk(const ashlari_light_region *region, uint32_t index,
                                 uint32_t channel, uint32_t level) {
    ashlari_flooded *own = &region->flooded[index];
    ashlari_flood_state *state = &region->states[index];
    const uint32_t due = due_slices(state, level) & useful_span(own->side[2], level);
    state->touched[~level & 1] = 0;
    clear_frontier(own, level & 1, due);
    if (!due) return;
    if (!own->has_frontiers) {
        paint_opacity(region->root->materials, own);
        ASHLARI_UNROLL
        for (uint32_t i = 0; i < 32; i++) clear_slice(own, i / 16, i % 16);
        own->has_frontiers = true;
    }
    const bool is_plain = !own->has_shut && !own->has_dim;
    const bool is_passing =
        is_plain && index >= region->wanted_count && !state->source_slices[level];
    if (!(own->lit >> channel & 1)) {
        begin_dark(own, channel);
        if (!is_passing) fill_levels(own->channels[channel], 0);
    }
    if (is_passing) {
        advance(own, NULL, level, due, PASSING);
    } else if (!is_plain) {
        advance(own, own->channels[channel], level, due, GENERAL);
    } else if (state->source_levels & ashlari_bit_span(1, (int32_t)level)) {
        advance(own, own->channels[channel], level, due, WITH_SOURCES);
    } else {
        advance(own, own->channels[channel], level, due, FILLING);
    }
}

static void run_pass(const ashlari_light_region *region, uint32_t channel, uint32_t level) {
    const uint32_t count = level > 1 ? region->count : region->wanted_count;
    /* Few chunks have work, so a branch for each would often be mispredicted. */
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t busy = 0;
        for (uint32_t i = count - first > 64 ? first + 64 : count; i-- > first;) {
            const ashlari_flood_state *state = &region->states[i];
            busy = 2 * busy + ((due_slices(state, level) | state->frontier_slices[level & 1]) != 0);
        }
        for (; busy; busy &= busy - 1)
            run_in_chunk(region, first + ashlari_lowest_bit(busy), channel, level);
    }
}

/* Begins a channel in some chunks. Returns whether light may enter any of them. */
static bool begin_chunks(const ashlari_light_region *region, uint32_t channel, uint32_t first,
                         uint32_t end) {
    bool is_open = false;
    for (uint32_t i = first; i < end; i++) {
        ashlari_flooded *own = &region->flooded[i];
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
    for (uint32_t channel = 0; channel < ASHLARI_LIGHT_CHANNELS; channel++) {
        flood_channel(region, channel);
        for (uint32_t i = 0; i < region->wanted_count; i++)
            end_channel(&region->flooded[i], channel);
    }
}
