/* A walker's steps out of a heightfield: into another of its piece, or into another piece. Each run
 * of bins that can be crossed becomes a passage in both directions. */
#include "nav/build/steps.h"

#include "base/error.h"
#include "nav/build/floors.h"
#include "nav/build/passages.h"

/* The crossings from one floor to the next bin, on another. */
typedef struct border {
    ashlari_tile_builder *build;
    const ashlari_floor_maps *floors[2];
    int axis;
    uint64_t *map;
    uint32_t rows[2];
} border;

/* For those at `bin` on the axis, from `first` up to `end` on the other. */
static ashlar_status add_steps(const border *between, uint32_t bin, uint32_t first, uint32_t end) {
    const ashlari_partition *partitions = between->build->partitions;
    const int axis = between->axis;
    for (int forward = 0; forward < 2; forward++) {
        const ashlari_passage passage = {.from = between->floors[!forward],
                                         .to = between->floors[forward],
                                         .axis = axis,
                                         .forward = forward,
                                         .line = partitions[axis].lines[bin + 1],
                                         .low = partitions[1 - axis].lines[first],
                                         .high = partitions[1 - axis].lines[end],
                                         .action = ASHLAR_ACTION_WALK};
        ASHLARI_TRY(ashlari_builder_add_passage(between->build, &passage));
    }
    return ASHLAR_OK;
}

static ashlar_status add_row(const border *between, uint32_t row) {
    const ashlari_partition *partition = &between->build->partitions[0];
    if (row < between->rows[0] || row >= between->rows[1]) return ASHLAR_OK;
    const uint64_t *bits = ashlari_map_row(between->build, between->map, row);
    for (uint32_t end = partition->own_first, first;
         (first = ashlari_row_find(bits, end, partition->own_end, true)) < partition->own_end;) {
        end = ashlari_row_find(bits, first, partition->own_end, false);
        ASHLARI_TRY(add_steps(between, row, first, end));
    }
    return ASHLAR_OK;
}

/* Follows each of `columns`, in one word of the rows, down its runs. */
static ashlar_status add_columns(const border *between, uint32_t word, uint64_t columns) {
    const ashlari_tile_builder *build = between->build;
    const ashlari_partition *partition = &build->partitions[1];
    const uint32_t end =
        between->rows[1] < partition->own_end ? between->rows[1] : partition->own_end;
    uint32_t starts[64];
    uint64_t open = 0;
    for (uint32_t row = between->rows[0] > partition->own_first ? between->rows[0]
                                                                : partition->own_first;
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

/* Within one heightfield, only the piece's sides are ways out. */
static ashlar_status add_border(const border *between) {
    const ashlari_partition *partition = &between->build->partitions[between->axis];
    const uint32_t first = partition->own_first - 1;
    const uint32_t last = partition->own_end - 1;
    const bool one_heightfield = between->floors[0]->heightfield == between->floors[1]->heightfield;
    if (between->axis == 1) {
        for (uint32_t row = first; row <= last; row += one_heightfield ? last - first : 1)
            ASHLARI_TRY(add_row(between, row));
        return ASHLAR_OK;
    }
    for (uint32_t word = first / 64; word <= last / 64; word++) {
        const uint64_t sides = (word == first / 64 ? ashlari_bit(first % 64) : 0) |
                               (word == last / 64 ? ashlari_bit(last % 64) : 0);
        ASHLARI_TRY(add_columns(between, word,
                                one_heightfield ? sides : ashlari_row_span(word, first, last + 1)));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_find_steps(ashlari_tile_builder *build) {
    const ashlari_floor_maps *lowest = build->floors.items;
    const ashlari_floor_maps *end = lowest + build->floors.count;
    const int32_t step = build->profile->slope_step;
    border between = {.build = build, .map = ashlari_spare_map(build, 0)};
    for (const ashlari_floor_maps *from = lowest; from < end; from++) {
        while (from->height - lowest->height > step) lowest++;
        for (const ashlari_floor_maps *to = lowest; to < end && to->height - from->height <= step;
             to++) {
            if (from->heightfield == ASHLARI_NO_HEIGHTFIELD &&
                to->heightfield == ASHLARI_NO_HEIGHTFIELD)
                continue;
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
