/* A set of material ids, as a bit for each. Only the words up to the highest member are ever
 * written, so a set of small ids costs little to make. */
#ifndef ASHLARI_GRID_READ_MATERIAL_SET_H
#define ASHLARI_GRID_READ_MATERIAL_SET_H

#include "base/platform/bits.h"

#include <ashlar/material.h>
#include <stdbool.h>

/* A set is an array of this many words. The first is the number of those after it that are in use,
 * so a set whose first word is 0 is empty. */
enum { ASHLARI_MATERIAL_SET_WORDS = 1 + 65536 / 64 };

static inline void ashlari_material_set_add(uint64_t *set, ashlar_material_id material) {
    const uint32_t word = 1U + (material >> 6);
    while (set[0] < word) set[++set[0]] = 0;
    set[word] |= ashlari_bit(material & 63);
}

/* An ashlari_material_test. */
static inline bool ashlari_material_set_has(const void *words, ashlar_material_id material) {
    const uint64_t *set = words;
    const uint32_t word = 1U + (material >> 6);
    return word <= set[0] && set[word] >> (material & 63) & 1;
}

/* Writes the lowest `capacity` members in ascending order, and returns the number of all. */
static inline size_t ashlari_material_set_list(const uint64_t *set,
                                               ashlar_material_id *out_materials, size_t capacity) {
    size_t count = 0;
    for (uint32_t word = 0; word < set[0]; word++) {
        for (uint64_t rest = set[1 + word]; rest; rest &= rest - 1, count++) {
            if (count < capacity)
                out_materials[count] = (ashlar_material_id)(64 * word + ashlari_lowest_bit(rest));
        }
    }
    return count;
}

#endif
