/* A walker's ways out of a sheet: into another of its tile, or into another tile. */
#include "base/error.h"
#include "nav/build/builder.h"

static ashlar_status add_link(ashlari_tile_builder *build, const ashlari_passage *passage,
                              ashlari_link_to link, uint32_t source) {
    const ashlari_region *regions = build->regions.items;
    ashlari_link_narrow(&link, &regions[source]);
    if (link.offset[0] || link.offset[1] || link.offset[2])
        return ashlari_array_push(&build->links, &(ashlari_draft_link){link, source});
    const ashlari_sheet *sheet = (const ashlari_sheet *)build->sheets.items + passage->to->sheet;
    const ashlari_extent end = ashlari_link_end(&link);
    for (uint32_t target = sheet->first_region; target < sheet->end_region; target++) {
        if (!ashlari_region_overlaps(&regions[target], &end)) continue;
        ashlari_draft_link draft = {link, source};
        draft.link.target = target;
        ashlari_link_narrow(&draft.link, &regions[target]);
        ASHLARI_TRY(ashlari_array_push(&build->links, &draft));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_builder_add_passage(ashlari_tile_builder *build,
                                          const ashlari_passage *passage) {
    const int axis = passage->axis;
    const int32_t start = passage->line - passage->forward;
    const int32_t end = passage->line + passage->shift - !passage->forward;
    if (passage->from->sheet == ASHLARI_NO_SHEET || start < 0 || start >= ASHLARI_TILE_UNITS)
        return ASHLAR_OK;
    const int32_t rise = passage->to->height - passage->from->height;
    const int32_t shift = passage->shift;
    ashlari_link_to link = {.shift = (int16_t)shift,
                            .axis = (uint8_t)axis,
                            .forward = passage->forward,
                            .action = (uint8_t)passage->action,
                            .target = ASHLARI_UNRESOLVED,
                            .level = passage->to->height & (ASHLARI_TILE_UNITS - 1)};
    if (shift != 0) {
        link.toll = build->profile->action_costs[passage->action] *
                    (float)(ashlari_max(rise, -rise) + ashlari_max(shift, -shift)) / ASHLARI_UNITS;
    }
    link.low[axis] = link.high[axis] = (int16_t)passage->line;
    link.low[1 - axis] = (int16_t)passage->low;
    link.high[1 - axis] = (int16_t)passage->high;
    link.low[ASHLARI_UP] = (int16_t)passage->from->height;
    link.high[ASHLARI_UP] = (int16_t)(passage->from->height + 1);
    link.offset[axis] = (int8_t)(end >> (ASHLARI_UNIT_SHIFT + 4));
    link.offset[ASHLARI_UP] = (int8_t)(passage->to->height >> (ASHLARI_UNIT_SHIFT + 4));

    const ashlari_sheet *sheet = (const ashlari_sheet *)build->sheets.items + passage->from->sheet;
    const ashlari_extent slice = ashlari_link_start(&link);
    for (uint32_t source = sheet->first_region; source < sheet->end_region; source++) {
        if (ashlari_region_overlaps((const ashlari_region *)build->regions.items + source, &slice))
            ASHLARI_TRY(add_link(build, passage, link, source));
    }
    return ASHLAR_OK;
}

/* The crossings from one floor to the next patch, on another. */
typedef struct border {
    ashlari_tile_builder *build;
    const ashlari_floor_maps *floors[2];
    int axis;
    uint64_t *map;
    uint32_t rows[2];
} border;

/* For those at `patch` on the axis, from `first` up to `end` on the other. */
static ashlar_status add_steps(const border *between, uint32_t patch, uint32_t first,
                               uint32_t end) {
    const ashlari_ruler *rulers = between->build->rulers;
    const int axis = between->axis;
    for (int forward = 0; forward < 2; forward++) {
        const ashlari_passage passage = {.from = between->floors[!forward],
                                         .to = between->floors[forward],
                                         .axis = axis,
                                         .forward = forward,
                                         .line = rulers[axis].lines[patch + 1],
                                         .low = rulers[1 - axis].lines[first],
                                         .high = rulers[1 - axis].lines[end],
                                         .action = ASHLAR_ACTION_WALK};
        ASHLARI_TRY(ashlari_builder_add_passage(between->build, &passage));
    }
    return ASHLAR_OK;
}

static ashlar_status add_row(const border *between, uint32_t row) {
    const ashlari_ruler *ruler = &between->build->rulers[0];
    if (row < between->rows[0] || row >= between->rows[1]) return ASHLAR_OK;
    const uint64_t *bits = ashlari_map_row(between->build, between->map, row);
    for (uint32_t end = ruler->own_first, first;
         (first = ashlari_row_find(bits, end, ruler->own_end, true)) < ruler->own_end;) {
        end = ashlari_row_find(bits, first, ruler->own_end, false);
        ASHLARI_TRY(add_steps(between, row, first, end));
    }
    return ASHLAR_OK;
}

/* Follows each of `columns`, in one word of the rows, down its runs. */
static ashlar_status add_columns(const border *between, uint32_t word, uint64_t columns) {
    const ashlari_tile_builder *build = between->build;
    const ashlari_ruler *ruler = &build->rulers[1];
    const uint32_t end = between->rows[1] < ruler->own_end ? between->rows[1] : ruler->own_end;
    uint32_t starts[64];
    uint64_t open = 0;
    for (uint32_t row = between->rows[0] > ruler->own_first ? between->rows[0] : ruler->own_first;
         row <= end; row++) {
        const uint64_t bits =
            row < end ? ashlari_map_row(build, between->map, row)[word] & columns : 0;
        for (uint64_t changed = bits ^ open; changed; changed &= changed - 1) {
            const uint32_t bit = ashlari_lowest_bit(changed);
            if (open >> bit & 1) ASHLARI_TRY(add_steps(between, 64 * word + bit, starts[bit], row));
            starts[bit] = row;
        }
        open = bits;
    }
    return ASHLAR_OK;
}

/* Within one sheet, only the tile's sides are ways out. */
static ashlar_status add_border(const border *between) {
    const ashlari_ruler *ruler = &between->build->rulers[between->axis];
    const uint32_t first = ruler->own_first - 1;
    const uint32_t last = ruler->own_end - 1;
    const bool one_sheet = between->floors[0]->sheet == between->floors[1]->sheet;
    if (between->axis == 1) {
        for (uint32_t row = first; row <= last; row += one_sheet ? last - first : 1)
            ASHLARI_TRY(add_row(between, row));
        return ASHLAR_OK;
    }
    for (uint32_t word = first / 64; word <= last / 64; word++) {
        const uint64_t sides = (word == first / 64 ? ashlari_bit(first % 64) : 0) |
                               (word == last / 64 ? ashlari_bit(last % 64) : 0);
        ASHLARI_TRY(add_columns(between, word,
                                one_sheet ? sides : ashlari_row_span(word, first, last + 1)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_find_steps(ashlari_tile_builder *build) {
    const ashlari_floor_maps *lowest = build->floors.items;
    const ashlari_floor_maps *end = lowest + build->floors.count;
    const int32_t step = build->profile->step;
    border between = {.build = build, .map = ashlari_spare_map(build, 0)};
    for (const ashlari_floor_maps *from = lowest; from < end; from++) {
        while (from->height - lowest->height > step) lowest++;
        for (const ashlari_floor_maps *to = lowest; to < end && to->height - from->height <= step;
             to++) {
            if (from->sheet == ASHLARI_NO_SHEET && to->sheet == ASHLARI_NO_SHEET) continue;
            between.floors[0] = from;
            between.floors[1] = to;
            for (between.axis = 0; between.axis < 2; between.axis++) {
                if (ashlari_find_crossings(build, from, to, between.axis, between.map,
                                           between.rows))
                    ASHLARI_TRY(add_border(&between));
            }
        }
    }
    return ASHLAR_OK;
}
