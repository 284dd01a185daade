/* An open frozen image, and reading its cells. All of it has been checked. */
#ifndef ASHLARI_FROZEN_FROZEN_H
#define ASHLARI_FROZEN_FROZEN_H

#include "frozen/format.h"
#include "grid/snapshot/grid.h"

#include <ashlar/frozen.h>

struct ashlar_frozen {
    ashlari_heap *heap;
    const uint32_t *words;
    ashlari_frozen_header header;
    const ashlari_frozen_material *materials;
    ashlari_grid grid; /* Its tree has the window, and no top. */
    ashlar_simd simd;
};

/* Checks `size` bytes at `frozen->words`, and fills in what they say. */
ashlar_status ashlari_frozen_check(ashlar_frozen *frozen, size_t size, ashlar_error *error);

/* The fault of a leaf whose records lie within the image, or NULL. */
const char *ashlari_frozen_find_leaf_fault(const ashlar_frozen *frozen,
                                           const ashlari_frozen_leaf *leaf, const int32_t chunk[3]);

uint64_t ashlari_frozen_checksum(const void *image, size_t size);

void ashlari_frozen_describe(const ashlar_frozen *frozen, const ashlari_frozen_material *material,
                             ashlar_material *out_material);

ASHLARI_INLINE const void *ashlari_frozen_at(const ashlar_frozen *frozen, uint32_t offset) {
    return frozen->words + offset;
}

ASHLARI_INLINE const ashlari_frozen_material *ashlari_frozen_traits(const ashlar_frozen *frozen,
                                                                    uint32_t id) {
    const uint32_t last = frozen->header.material_count - 1;
    return &frozen->materials[id < last ? id : last];
}

/* For a material that was defined. */
ASHLARI_INLINE const ashlar_material_box *
ashlari_frozen_boxes(const ashlar_frozen *frozen, const ashlari_frozen_material *material) {
    const ashlari_frozen_definition *definition = ashlari_frozen_at(frozen, material->definition);
    return (const void *)(definition + 1);
}

/* An entry as a slot, whose branch is the address of a record. */
ASHLARI_INLINE ashlari_slot ashlari_frozen_slot(const ashlar_frozen *frozen, uint32_t entry) {
    return entry & 1 || entry == 0 ? entry : ashlari_slot_of(ashlari_frozen_at(frozen, entry));
}

/* As ashlari_tree_find(). */
ASHLARI_INLINE ashlari_slot ashlari_frozen_find(const ashlar_frozen *frozen, const int32_t chunk[3],
                                                int32_t *out_level) {
    const ashlari_tree *window = &frozen->grid.tree;
    int32_t shift = 2 * window->depth;
    const uint32_t x = (uint32_t)(chunk[0] - window->origin[0] * (1 << shift));
    const uint32_t y = (uint32_t)(chunk[1] - window->origin[1] * (1 << shift));
    const uint32_t z = (uint32_t)(chunk[2] - window->origin[2] * (1 << shift));
    uint32_t entry = frozen->header.top;
    *out_level = -1;
    if (entry == 0 || (x | y | z) >> shift > 3) return ASHLARI_ABSENT;
    for (;; shift -= 2) {
        const ashlari_frozen_node *node = ashlari_frozen_at(frozen, entry);
        entry = node->children[ashlari_child_index(x >> shift, y >> shift, z >> shift)];
        if (shift == 0 || !ashlari_is_branch(entry)) {
            *out_level = shift / 2;
            return ashlari_frozen_slot(frozen, entry);
        }
    }
}

/* A tile, or the address of a leaf. */
ASHLARI_INLINE ashlari_slot ashlari_frozen_view(const ashlar_frozen *frozen,
                                                const int32_t chunk[3]) {
    int32_t level;
    const ashlari_slot slot = ashlari_frozen_find(frozen, chunk, &level);
    return slot != ASHLARI_ABSENT ? slot
                                  : ashlari_backgrounds_get(&frozen->grid.backgrounds, chunk);
}

/* NULL for a tile. */
ASHLARI_INLINE const ashlari_frozen_leaf *ashlari_frozen_leaf_of(ashlari_slot view) {
    return ashlari_is_tile(view) ? NULL : ashlari_branch_of(view);
}

/* The stored material, whatever overlays say. */
ASHLARI_INLINE ashlar_material_id ashlari_frozen_cell(const ashlar_frozen *frozen,
                                                      ashlari_slot view, uint32_t cell_index) {
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
    if (!leaf) return (ashlar_material_id)ashlari_tile_value(view);
    const uint32_t *planes = frozen->words + leaf->planes;
    const size_t first = (size_t)(cell_index >> 8) * 8 * leaf->bits + (cell_index >> 5 & 7);
    uint32_t index = 0;
    for (size_t plane = 0; plane < leaf->bits; plane++)
        index |= (planes[first + 8 * plane] >> (cell_index & 31) & 1) << plane;
    const uint16_t *palette = ashlari_frozen_at(frozen, leaf->palette);
    return leaf->palette_size ? palette[index] : (ashlar_material_id)index;
}

#endif
