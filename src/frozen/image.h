/* A frozen image is a snapshot flattened into one buffer, which is queried in place: from a mapped
 * file, or on a GPU. NanoVDB does the same for OpenVDB.
 *
 * It keeps the snapshot's 64-tree and bit planes, with offsets in place of pointers (format.h).
 * write.c creates one. open.c has check.c verify every record once, so that the readers here, and
 * the ray casts over scene.inl, can trust all offsets. */
#ifndef ASHLARI_FROZEN_IMAGE_H
#define ASHLARI_FROZEN_IMAGE_H

#include "frozen/format.h"
#include "grid/snapshot/grid.h"
#include "surface/field.h"

#include <ashlar/frozen.h>

struct ashlar_frozen {
    ashlari_heap *heap;
    const uint32_t *words;
    ashlari_frozen_header header;
    const ashlari_frozen_material *materials;
    ashlari_shape_summary shapes;
    ashlari_grid grid; /* The backgrounds, bounds and window. Its tree has no nodes. */
    ashlar_simd simd;
    /* With a smooth surface, the ashlari_role of each material in queries. They follow in memory.
     */
    const uint8_t *roles;
};

/* Converts a material's records to the public struct. */
void ashlari_frozen_describe(const ashlar_frozen *frozen, ashlar_material_id id,
                             ashlar_material *out_material);

ASHLARI_INLINE const void *ashlari_frozen_at(const ashlar_frozen *frozen, uint32_t offset) {
    ASHLARI_ASSERT(offset % 2 == 0 && offset <= frozen->header.words);
    return frozen->words + offset;
}

ASHLARI_INLINE const ashlari_frozen_material *ashlari_frozen_traits(const ashlar_frozen *frozen,
                                                                    uint32_t id) {
    const uint32_t last = frozen->header.material_count - 1;
    return &frozen->materials[id < last ? id : last];
}

ASHLARI_INLINE const ashlar_material_box *
ashlari_frozen_boxes(const ashlar_frozen *frozen, const ashlari_frozen_material *material) {
    ASHLARI_ASSERT(material->definition != 0);
    const ashlari_frozen_definition *definition = ashlari_frozen_at(frozen, material->definition);
    return (const void *)(definition + 1);
}

/* NULL if the material has none. */
ASHLARI_INLINE const ashlari_frozen_extension *
ashlari_frozen_extension_of(const ashlar_frozen *frozen, uint32_t id) {
    const ashlari_frozen_header *header = &frozen->header;
    if (header->extensions == 0 || id >= header->material_count) return NULL;
    const uint32_t offset = frozen->words[header->extensions + id];
    return offset ? ashlari_frozen_at(frozen, offset) : NULL;
}

ASHLARI_INLINE ashlari_role ashlari_frozen_role(const ashlar_frozen *frozen, uint32_t id) {
    if (id == ASHLAR_UNKNOWN) return ASHLARI_ROLE_OPEN;
    return (ashlari_role)frozen->roles[ashlari_frozen_traits(frozen, id) - frozen->materials];
}

/* Converts an entry to a slot. An offset becomes the address of its record. */
ASHLARI_INLINE ashlari_slot ashlari_frozen_slot(const ashlar_frozen *frozen, uint32_t entry) {
    return entry & 1 || entry == 0 ? entry : ashlari_slot_of(ashlari_frozen_at(frozen, entry));
}

/* As ashlari_tree_find(). */
ASHLARI_INLINE ashlari_slot ashlari_frozen_find(const ashlar_frozen *frozen, const int32_t chunk[3],
                                                int32_t *out_depth) {
    const ashlari_tree *window = &frozen->grid.tree;
    int32_t shift = 2 * window->depth;
    const uint32_t x = (uint32_t)(chunk[0] - window->origin[0] * (1 << shift));
    const uint32_t y = (uint32_t)(chunk[1] - window->origin[1] * (1 << shift));
    const uint32_t z = (uint32_t)(chunk[2] - window->origin[2] * (1 << shift));
    uint32_t entry = frozen->header.top;
    *out_depth = -1;
    if (entry == 0 || (x | y | z) >> shift > 3) return ASHLARI_ABSENT;
    for (;; shift -= 2) {
        const ashlari_frozen_node *node = ashlari_frozen_at(frozen, entry);
        entry = node->children[ashlari_child_index(x >> shift, y >> shift, z >> shift)];
        if (shift == 0 || !ashlari_is_branch(entry)) {
            *out_depth = shift / 2;
            return ashlari_frozen_slot(frozen, entry);
        }
    }
}

/* A tile, or the address of a leaf. */
ASHLARI_INLINE ashlari_slot ashlari_frozen_view(const ashlar_frozen *frozen,
                                                const int32_t chunk[3]) {
    int32_t depth;
    const ashlari_slot slot = ashlari_frozen_find(frozen, chunk, &depth);
    return slot != ASHLARI_ABSENT ? slot
                                  : ashlari_backgrounds_get(&frozen->grid.backgrounds, chunk);
}

/* As ashlari_grid_locate(). */
static inline ashlari_slot ashlari_frozen_locate(const ashlar_frozen *image, const int32_t chunk[3],
                                                 ashlar_box *out_extent) {
    int32_t depth;
    const ashlari_slot slot = ashlari_frozen_find(image, chunk, &depth);
    *out_extent = ashlari_slot_extent(&image->grid.tree, image->header.top != 0, chunk, depth);
    if (slot != ASHLARI_ABSENT) return slot;
    ashlari_backgrounds_narrow(&image->grid.backgrounds, chunk, out_extent);
    return ashlari_backgrounds_get(&image->grid.backgrounds, chunk);
}

/* NULL for a tile. */
ASHLARI_INLINE const ashlari_frozen_leaf *ashlari_frozen_leaf_of(ashlari_slot view) {
    return ashlari_is_tile(view) ? NULL : ashlari_branch_of(view);
}

/* The material of a cell, without overlays. */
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
    ASHLARI_ASSERT(leaf->palette_size == 0 || index < leaf->palette_size);
    return leaf->palette_size ? palette[index] : (ashlar_material_id)index;
}

#endif
