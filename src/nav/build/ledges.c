/* Drops, jumps and climbs: the off-mesh links of a tile.
 *
 * Each joins two places. One is on the brink of a ledge. The other is below it and half a
 * footprint further out, where the walker's box is clear of the ledge. This file follows each
 * line along which a floor ends, and looks down from every bin on it. */
#include "nav/build/ledges.h"

#include "base/error.h"
#include "nav/agent/ladder.h"
#include "nav/build/passages.h"

/* One line of a floor's lattice, looked over in one direction. */
typedef struct ledge {
    ashlari_tile_builder *build;
    const ashlari_floor_maps *top;
    int axis;
    bool forward;
    uint32_t brink; /* The bin before the line, and the one in which the walker comes down. */
    uint32_t foot;
    int32_t line;
    int32_t shift;
} ledge;

/* What can be done at one bin along it. */
typedef struct descent {
    const ashlari_floor_maps *bottom; /* NULL for nothing. */
    bool climbs;
} descent;

static bool has(const ledge *edge, uint64_t *map, uint32_t across, uint32_t along) {
    return edge->axis == 0 ? ashlari_row_get(ashlari_map_row(edge->build, map, along), across)
                           : ashlari_row_get(ashlari_map_row(edge->build, map, across), along);
}

static bool can_hold_on(const ledge *edge, uint32_t along, int32_t bottom) {
    const ashlari_tile_builder *build = edge->build;
    const int axis = edge->axis;
    const ashlari_block *blocks = build->blocks.items;
    ashlari_ladder ladder = ashlari_ladder_make(build->profile, axis, edge->line + edge->shift,
                                                build->partitions[1 - axis].lines[along], bottom);
    while (ashlari_ladder_needs_pass(&ladder)) {
        for (size_t i = 0; i < build->blocks.count; i++) ashlari_ladder_add(&ladder, &blocks[i]);
    }
    return ashlari_ladder_reaches(&ladder, edge->top->height);
}

/* A solid in the way has a top that would support the walker first. Water that it may not enter has
 * none. */
static bool is_shaft_clear(const ledge *edge, const ashlari_floor_maps *bottom, uint32_t along) {
    const ashlari_tile_builder *build = edge->build;
    const ashlari_block *blocks = build->blocks.items;
    const uint32_t bin[2] = {edge->axis == 0 ? edge->foot : along,
                             edge->axis == 0 ? along : edge->foot};
    for (size_t i = 0; build->has_unsupporting_blocks && i < build->blocks.count; i++) {
        const ashlari_extent *box = &blocks[i].extent;
        bool in_the_way = blocks[i].roles & ASHLARI_BLOCKS &&
                          box->high[ASHLARI_UP] > bottom->height &&
                          box->low[ASHLARI_UP] < edge->top->height;
        for (int axis = 0; axis < 2; axis++) {
            const int32_t line = build->partitions[axis].lines[bin[axis]];
            in_the_way &= line >= box->low[axis] - build->profile->half[axis] &&
                          line < box->high[axis] + build->profile->half[axis];
        }
        if (in_the_way) return false;
    }
    return true;
}

static descent look_down(const ledge *edge, uint32_t along) {
    const ashlari_profile *profile = edge->build->profile;
    const ashlari_floor_maps *top = edge->top;
    const uint32_t onward = edge->forward ? 1 : UINT32_MAX;
    const descent none = {0};
    if (!has(edge, top->stands, edge->brink, along) ||
        has(edge, top->stands, edge->brink + onward, along) ||
        has(edge, top->supported, edge->foot, along))
        return none;
    for (uint32_t bin = edge->brink; bin != edge->foot;) {
        bin += onward;
        if (has(edge, top->blocked, bin, along)) return none;
    }
    const int32_t max_depth =
        ashlari_max(ashlari_max(profile->drop, profile->jump), profile->climb);
    for (const ashlari_floor_maps *below = top; below != edge->build->floors.items;) {
        below--;
        const int32_t depth = top->height - below->height;
        if (depth > max_depth) break;
        if (!has(edge, below->supported, edge->foot, along)) continue;
        if (!has(edge, below->stands, edge->foot, along) || !is_shaft_clear(edge, below, along))
            break;
        return (descent){below, depth <= profile->climb && can_hold_on(edge, along, below->height)};
    }
    return none;
}

static ashlar_status add_passages(const ledge *edge, descent found, uint32_t first, uint32_t end) {
    ASHLARI_ASSERT(first < end && found.bottom->height < edge->top->height);
    const ashlari_profile *profile = edge->build->profile;
    const int32_t *lines = edge->build->partitions[1 - edge->axis].lines;
    const int32_t depth = edge->top->height - found.bottom->height;
    ashlari_passage down = {edge->top,    found.bottom, edge->axis,  edge->forward,     edge->line,
                            lines[first], lines[end],   edge->shift, ASHLAR_ACTION_DROP};
    ashlari_passage up = {
        found.bottom, edge->top,  edge->axis,   !edge->forward,    edge->line + edge->shift,
        lines[first], lines[end], -edge->shift, ASHLAR_ACTION_JUMP};
    if (depth <= profile->drop) ASHLARI_TRY(ashlari_builder_add_passage(edge->build, &down));
    if (depth <= profile->jump) ASHLARI_TRY(ashlari_builder_add_passage(edge->build, &up));
    if (!found.climbs) return ASHLAR_OK;
    down.action = up.action = ASHLAR_ACTION_CLIMB;
    ASHLARI_TRY(ashlari_builder_add_passage(edge->build, &down));
    return ashlari_builder_add_passage(edge->build, &up);
}

static ashlar_status follow_line(const ledge *edge) {
    ASHLARI_ASSERT(edge->brink != edge->foot && (edge->foot > edge->brink) == edge->forward);
    const ashlari_partition *partition = &edge->build->partitions[1 - edge->axis];
    descent run = {0};
    uint32_t first = 0;
    for (uint32_t along = partition->own_first; along <= partition->own_end; along++) {
        const descent found = along < partition->own_end ? look_down(edge, along) : (descent){0};
        if (found.bottom == run.bottom && found.climbs == run.climbs) continue;
        if (run.bottom) ASHLARI_TRY(add_passages(edge, run, first, along));
        run = found;
        first = along;
    }
    return ASHLAR_OK;
}

/* Marks, in `brinks`, the bins along the axis at which the floor ends anywhere. */
static void find_brinks(const ledge *edge, uint64_t *brinks) {
    const ashlari_tile_builder *build = edge->build;
    const uint32_t words = build->words;
    memset(brinks, 0, (build->partitions[edge->axis].count + 63) / 64 * sizeof *brinks);
    for (uint32_t row = edge->top->first_row - (edge->top->first_row > 0); row < edge->top->end_row;
         row++) {
        const uint64_t *bits = ashlari_map_row(build, edge->top->stands, row);
        for (uint32_t word = 0; word < words; word++) {
            if (edge->axis == 0) {
                brinks[word] |= bits[word] ^ ashlari_row_next(bits, word, words);
            } else if (row + 1 < build->partitions[1].count && bits[word] != bits[word + words]) {
                brinks[row / 64] |= ashlari_bit(row % 64);
            }
        }
    }
}

static ashlar_status follow_floor(ledge *edge) {
    const ashlari_partition *partition = &edge->build->partitions[edge->axis];
    const int32_t half = edge->build->profile->half[edge->axis];
    uint64_t *brinks = ashlari_spare_map(edge->build, 0);
    find_brinks(edge, brinks);
    for (uint32_t i = 0;
         (i = ashlari_row_find(brinks, i, partition->count - 1, true)) < partition->count - 1;
         i++) {
        for (uint32_t forward = 0; forward < 2; forward++) {
            edge->forward = forward;
            edge->line = partition->lines[i + 1];
            edge->shift = forward ? half : -half;
            const int32_t beyond = edge->line + edge->shift;
            if (beyond <= partition->low || beyond >= partition->high ||
                !ashlari_partition_has_line(partition, beyond))
                continue;
            edge->brink = i + !forward;
            edge->foot = ashlari_partition_index(partition, beyond) - !forward;
            ASHLARI_TRY(follow_line(edge));
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_find_ledges(ashlari_tile_builder *build) {
    const ashlari_floor_maps *floors = build->floors.items;
    for (size_t i = 1; i < build->floors.count; i++) {
        if (floors[i].end_row == 0 || floors[i].height < 0 ||
            ashlari_is_on_slope(build->profile, floors[i].height))
            continue;
        for (int axis = 0; axis < 2; axis++)
            ASHLARI_TRY(follow_floor(&(ledge){.build = build, .top = &floors[i], .axis = axis}));
    }
    return ASHLAR_OK;
}
