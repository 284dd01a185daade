/* Storing the planes that a flood has made. See light/result.h. */
#ifndef ASHLARI_LIGHT_ENCODE_INL
#define ASHLARI_LIGHT_ENCODE_INL

#include "light/levels.inl"

/* A plane, with a checksum that tells most unequal ones apart (Fletcher's). */
typedef struct summed_plane {
    const ashlari_mask *plane;
    uint64_t sum;
} summed_plane;

ASHLARI_INLINE summed_plane sum_plane(const ashlari_mask *plane) {
    ashlari_rows sum = rows_repeat(0);
    ashlari_rows sum_of_sums = sum;
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++) {
        sum = rows_add(sum, slice_load(plane, z));
        sum_of_sums = rows_add(sum_of_sums, sum);
    }
    uint16_t rows[16];
    rows_store(rows, sum_of_sums);
    return (summed_plane){plane, ashlari_load64(rows) + 3 * ashlari_load64(rows + 4) +
                                     5 * ashlari_load64(rows + 8) + 7 * ashlari_load64(rows + 12)};
}

static bool are_equal(const ashlari_mask *a, const ashlari_mask *b) {
    ashlari_rows differ = rows_repeat(0);
    ASHLARI_UNROLL
    for (size_t z = 0; z < 16; z++)
        differ = rows_or(differ, rows_xor(slice_load(a, z), slice_load(b, z)));
    return !rows_any(differ);
}

/* The distinct planes of one chunk, after the two constant ones. */
typedef struct plane_list {
    uint8_t sources[ASHLARI_LIGHT_PLANES];
    uint32_t count;
    summed_plane distinct[ASHLARI_FIRST_STORED_PLANE + ASHLARI_LIGHT_PLANES];
} plane_list;

static uint32_t list_plane(plane_list *list, const ashlari_mask *plane) {
    for (uint32_t constant = 0; constant < ASHLARI_FIRST_STORED_PLANE; constant++) {
        if (plane == &ashlari_constant_planes[constant]) return constant;
    }
    const summed_plane summed = sum_plane(plane);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->distinct[i].sum == summed.sum && are_equal(list->distinct[i].plane, plane))
            return i;
    }
    list->distinct[list->count] = summed;
    return list->count++;
}

static bool holds(ashlari_slot light, const plane_list *list) {
    if (!ashlari_is_branch(light)) return false;
    const ashlari_light_leaf *leaf = ashlari_branch_of(light);
    bool same = memcmp(leaf->sources, list->sources, sizeof leaf->sources) == 0;
    for (uint32_t i = list->count; same && i-- > ASHLARI_FIRST_STORED_PLANE;) {
        const ashlari_mask *held = &leaf->stored[i - ASHLARI_FIRST_STORED_PLANE];
        same = held == list->distinct[i].plane || are_equal(held, list->distinct[i].plane);
    }
    return same;
}

ashlari_slot ASHLARI_KERNEL(ashlari_light_encode)(
    ashlari_heap *heap, const ashlari_mask *const planes[ASHLARI_LIGHT_PLANES], ashlari_slot old) {
    plane_list list;
    for (list.count = 0; list.count < ASHLARI_FIRST_STORED_PLANE; list.count++)
        list.distinct[list.count] = sum_plane(&ashlari_constant_planes[list.count]);
    uint32_t packed = 0;
    for (uint32_t plane = 0; plane < ASHLARI_LIGHT_PLANES; plane++) {
        list.sources[plane] = (uint8_t)list_plane(&list, planes[plane]);
        packed |= (list.sources[plane] & 1U) << plane;
    }
    const uint32_t count = list.count - ASHLARI_FIRST_STORED_PLANE;
    if (count == 0) return ashlari_light_tile(packed);
    if (holds(old, &list)) {
        ashlari_slot_retain(old);
        return old;
    }
    ashlari_light_leaf *leaf =
        ashlari_content_create(heap, sizeof *leaf + count * sizeof(ashlari_mask), NULL);
    if (!leaf) return ASHLARI_ABSENT;
    leaf->branch.solid = UINT64_MAX;
    memcpy(leaf->sources, list.sources, sizeof list.sources);
    for (uint32_t i = 0; i < count; i++) {
        const ashlari_mask *plane = list.distinct[ASHLARI_FIRST_STORED_PLANE + i].plane;
        ASHLARI_UNROLL
        for (size_t z = 0; z < 16; z++) slice_store(&leaf->stored[i], z, slice_load(plane, z));
    }
    return ashlari_slot_of(leaf);
}

#endif
