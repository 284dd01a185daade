/* A lattice: a rectilinear grid with a line wherever a block begins or ends (coordinate
 * compression).
 *
 * The lines cut each axis into intervals, and the plane into rectangles; both are called bins.
 * Nothing changes within a bin, so a bitmap with one bit for each bin is exact. Such a map has a
 * row of 64-bit words for each bin along axis 1. */
#ifndef ASHLARI_NAV_TILE_LATTICE_H
#define ASHLARI_NAV_TILE_LATTICE_H

#include "base/heap.h"
#include "nav/agent/frame.h"

/* The lines that cut one axis into bins. */
typedef struct ashlari_partition {
    int32_t low; /* The first line and the last. */
    int32_t high;
    int32_t margin;     /* From each of those to a side of the piece. */
    uint32_t count;     /* Of bins: one less than the lines. */
    uint32_t own_first; /* The bins within the piece. */
    uint32_t own_end;
    int32_t *lines;
    uint32_t *indices; /* For each position from `low` on, the index of its line, if any. */
    uint64_t *marks;   /* A bit for each of those positions, set at the lines. */
    size_t size;
} ashlari_partition;

/* Begins with lines at the two `sides` of a piece and `margin` beyond each, and has room for
 * `max_lines` more. False if memory ran out. */
bool ashlari_partition_init(ashlari_partition *partition, ashlari_heap *heap,
                            const int32_t sides[2], int32_t margin, size_t max_lines);
/* Accepts all zeros, and leaves that. */
void ashlari_partition_free(ashlari_partition *partition, ashlari_heap *heap);

ASHLARI_INLINE uint32_t ashlari_partition_offset(const ashlari_partition *partition, int32_t at) {
    return (uint32_t)(ashlari_min(ashlari_max(at, partition->low), partition->high) -
                      partition->low);
}

ASHLARI_INLINE void ashlari_partition_mark(const ashlari_partition *partition, int32_t at) {
    const uint32_t position = ashlari_partition_offset(partition, at);
    partition->marks[position / 64] |= ashlari_bit(position % 64);
}

/* Numbers the lines, once all are marked. */
void ashlari_partition_finish(ashlari_partition *partition);

ASHLARI_INLINE bool ashlari_partition_has_line(const ashlari_partition *partition, int32_t at) {
    const uint32_t position = ashlari_partition_offset(partition, at);
    return at == partition->low + (int32_t)position &&
           partition->marks[position / 64] >> position % 64 & 1;
}

/* The index of the line at `at`, which must have been marked. Both clamp it to the ends. */
ASHLARI_INLINE uint32_t ashlari_partition_index(const ashlari_partition *partition, int32_t at) {
    ASHLARI_ASSERT(ashlari_partition_has_line(
        partition, partition->low + (int32_t)ashlari_partition_offset(partition, at)));
    return partition->indices[ashlari_partition_offset(partition, at)];
}

/* A rectangle of bins. `end` is exclusive. */
typedef struct ashlari_bins {
    uint32_t first[2];
    uint32_t end[2];
} ashlari_bins;

/* The bits from `first` up to `end` that lie in word `word` of a row, which has some of them. */
ASHLARI_INLINE uint64_t ashlari_row_span(uint32_t word, uint32_t first, uint32_t end) {
    const uint64_t from = first > 64 * word ? UINT64_MAX << first % 64 : UINT64_MAX;
    return end < 64 * (word + 1) ? from & ~(UINT64_MAX << end % 64) : from;
}

ASHLARI_INLINE bool ashlari_row_get(const uint64_t *row, uint32_t bit) {
    return row[bit / 64] >> bit % 64 & 1;
}

/* Whether all bits from `first` up to `end` are set. */
ASHLARI_INLINE bool ashlari_row_has_all(const uint64_t *row, uint32_t first, uint32_t end) {
    ASHLARI_ASSERT(first < end);
    uint64_t missing = 0;
    for (uint32_t word = first / 64; 64 * word < end; word++)
        missing |= ~row[word] & ashlari_row_span(word, first, end);
    return !missing;
}

/* The first bit from `first` on that is `value`, or `end`. */
ASHLARI_INLINE uint32_t ashlari_row_find(const uint64_t *row, uint32_t first, uint32_t end,
                                         bool value) {
    for (uint32_t word = first / 64; 64 * word < end && first < end; word++) {
        const uint64_t bits = (value ? row[word] : ~row[word]) & ashlari_row_span(word, first, end);
        if (bits) return 64 * word + ashlari_lowest_bit(bits);
    }
    return end;
}

/* A word of a row that is shifted by one bin, so that each bit tells of the next bin. */
ASHLARI_INLINE uint64_t ashlari_row_next(const uint64_t *row, uint32_t word, uint32_t words) {
    ASHLARI_ASSERT(word < words);
    return row[word] >> 1 | (word + 1 < words ? row[word + 1] << 63 : 0);
}

ASHLARI_INLINE void ashlari_map_paint(uint64_t *map, uint32_t words, const ashlari_bins *bins,
                                      bool value) {
    ASHLARI_ASSERT(bins->end[0] <= 64 * words);
    if (bins->first[0] >= bins->end[0]) return;
    if (words == 1) {
        /* Most maps have one word in a row. Without a stride, the compiler vectorizes the loop. */
        const uint64_t span = ashlari_row_span(0, bins->first[0], bins->end[0]);
        const size_t last = bins->end[1];
        for (size_t at = bins->first[1]; at < last; at++)
            map[at] = value ? map[at] | span : map[at] & ~span;
        return;
    }
    const size_t end = (size_t)bins->end[1] * words;
    for (uint32_t word = bins->first[0] / 64; 64 * word < bins->end[0]; word++) {
        const uint64_t span = ashlari_row_span(word, bins->first[0], bins->end[0]);
        for (size_t at = (size_t)bins->first[1] * words + word; at < end; at += words)
            map[at] = value ? map[at] | span : map[at] & ~span;
    }
}

/* The bins of an extent that is grown by `margin` on each side. */
ASHLARI_INLINE ashlari_bins ashlari_bins_of(const ashlari_partition partitions[2],
                                            const ashlari_extent *extent, const int32_t margin[2]) {
    ashlari_bins bins;
    for (int axis = 0; axis < 2; axis++) {
        bins.first[axis] =
            ashlari_partition_index(&partitions[axis], extent->low[axis] - margin[axis]);
        bins.end[axis] =
            ashlari_partition_index(&partitions[axis], extent->high[axis] + margin[axis]);
    }
    return bins;
}

#endif
