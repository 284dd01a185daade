#include "nav/tile/lattice.h"

bool ashlari_ruler_init(ashlari_ruler *ruler, ashlari_heap *heap, int32_t low, int32_t high,
                        size_t most) {
    const size_t places = (size_t)(high - low) + 1;
    const size_t words = (places + 63) / 64;
    const size_t line_count = most + 4 < places ? most + 4 : places;
    const size_t size =
        words * sizeof(uint64_t) + line_count * sizeof(int32_t) + places * sizeof(uint16_t);
    *ruler = (ashlari_ruler){.low = low, .high = high, .size = size};
    ruler->marks = ashlari_allocate(heap, size);
    if (!ruler->marks) return false;
    memset(ruler->marks, 0, words * sizeof(uint64_t));
    ruler->lines = (void *)(ruler->marks + words);
    ruler->indices = (void *)(ruler->lines + line_count);
    const int32_t lines[] = {low, 0, ASHLARI_TILE_UNITS, high};
    for (int i = 0; i < 4; i++) ashlari_ruler_mark(ruler, lines[i]);
    return true;
}

void ashlari_ruler_free(ashlari_ruler *ruler, ashlari_heap *heap) {
    ashlari_free(heap, ruler->marks, ruler->size);
}

void ashlari_ruler_finish(ashlari_ruler *ruler) {
    uint32_t count = 0;
    for (int32_t word = 0; 64 * word <= ruler->high - ruler->low; word++) {
        for (uint64_t rest = ruler->marks[word]; rest; rest &= rest - 1) {
            const int32_t place = 64 * word + (int32_t)ashlari_lowest_bit(rest);
            ruler->indices[place] = (uint16_t)count;
            ruler->lines[count++] = ruler->low + place;
        }
    }
    ruler->count = count - 1;
    ruler->own_first = ashlari_ruler_index(ruler, 0);
    ruler->own_end = ashlari_ruler_index(ruler, ASHLARI_TILE_UNITS);
}
