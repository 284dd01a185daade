/* Collecting the lines of a partition in a bitset, which sorts them and drops duplicates. */
#include "nav/tile/lattice.h"

bool ashlari_partition_init(ashlari_partition *partition, ashlari_heap *heap,
                            const int32_t sides[2], int32_t margin, size_t max_lines) {
    ASHLARI_ASSERT(sides[0] < sides[1] && margin >= 0);
    const int32_t low = sides[0] - margin;
    const int32_t high = sides[1] + margin;
    const size_t positions = (size_t)(high - low) + 1;
    const size_t words = (positions + 63) / 64;
    const size_t line_count = max_lines + 4 < positions ? max_lines + 4 : positions;
    const size_t size =
        words * sizeof(uint64_t) + line_count * sizeof(int32_t) + positions * sizeof(uint32_t);
    *partition = (ashlari_partition){.low = low, .high = high, .margin = margin, .size = size};
    partition->marks = ashlari_allocate(heap, size);
    if (!partition->marks) return false;
    memset(partition->marks, 0, words * sizeof(uint64_t));
    partition->lines = (void *)(partition->marks + words);
    partition->indices = (void *)(partition->lines + line_count);
    const int32_t lines[] = {low, sides[0], sides[1], high};
    for (int i = 0; i < 4; i++) ashlari_partition_mark(partition, lines[i]);
    return true;
}

void ashlari_partition_free(ashlari_partition *partition, ashlari_heap *heap) {
    ashlari_free(heap, partition->marks, partition->size);
    *partition = (ashlari_partition){0};
}

void ashlari_partition_finish(ashlari_partition *partition) {
    uint32_t count = 0;
    for (int32_t word = 0; 64 * word <= partition->high - partition->low; word++) {
        for (uint64_t rest = partition->marks[word]; rest; rest &= rest - 1) {
            const int32_t position = 64 * word + (int32_t)ashlari_lowest_bit(rest);
            ASHLARI_ASSERT((void *)(partition->lines + count) < (void *)partition->indices);
            partition->indices[position] = count;
            partition->lines[count++] = partition->low + position;
        }
    }
    partition->count = count - 1;
    partition->own_first = ashlari_partition_index(partition, partition->low + partition->margin);
    partition->own_end = ashlari_partition_index(partition, partition->high - partition->margin);
}
