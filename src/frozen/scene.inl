/* A frozen image as the scene of a cast. ray/exact/snapshot_scene.inl says what each name is for.
 * Those that only the exact cast needs are in frozen/cast.c. */
#ifndef ASHLARI_FROZEN_SCENE_INL
#define ASHLARI_FROZEN_SCENE_INL

#include "frozen/cast.h"
#include "frozen/image.h"

#define scene_cast_once ashlari_frozen_cast_once

ASHLARI_INLINE const ashlar_frozen *scene_image(const ashlari_ray_query *query) {
    return query->scene;
}

ASHLARI_INLINE double scene_cell_size(const ashlari_ray_query *query) {
    return scene_image(query)->header.cell_size;
}

ASHLARI_INLINE const ashlari_grid *scene_grid(const ashlari_ray_query *query) {
    return &scene_image(query)->grid;
}

ASHLARI_INLINE ashlari_slot scene_top(const ashlari_ray_query *query) {
    return ashlari_frozen_slot(scene_image(query), scene_image(query)->header.top);
}

ASHLARI_INLINE const uint64_t *scene_words(ashlari_slot branch) {
    return ashlari_branch_of(branch + sizeof(ashlari_frozen_leaf));
}

ASHLARI_INLINE ashlari_slot scene_child(const ashlari_ray_query *query, ashlari_slot node,
                                        size_t index) {
    const ashlari_frozen_node *record = ashlari_branch_of(node);
    return ashlari_frozen_slot(scene_image(query), record->children[index]);
}

ASHLARI_INLINE size_t scene_node_mask(const ashlari_ray_query *query) {
    (void)query;
    return offsetof(ashlari_frozen_node, occupied);
}

enum { SCENE_LEAF_MASK = offsetof(ashlari_frozen_leaf, occupied) };

ASHLARI_INLINE ashlari_slot scene_view(const ashlari_ray_query *query, const int32_t chunk[3]) {
    return ashlari_frozen_view(scene_image(query), chunk);
}

ASHLARI_INLINE uint64_t scene_leaf_version(ashlari_slot leaf) {
    (void)leaf;
    return 0;
}

ASHLARI_INLINE uint64_t scene_version(const ashlari_ray_query *query, const int32_t chunk[3]) {
    (void)query;
    (void)chunk;
    return 0;
}

ASHLARI_INLINE bool scene_has_overlays(ashlari_slot view) {
    return !ashlari_is_tile(view) && ashlari_frozen_leaf_of(view)->overlays != 0;
}

static inline bool scene_may_cover(const ashlari_ray_query *query, ashlari_slot view,
                                   uint32_t cell_index) {
    if (!scene_has_overlays(view)) return false;
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
    const ashlari_frozen_overlay *overlays = ashlari_frozen_at(scene_image(query), leaf->overlays);
    for (uint32_t i = 0; i < leaf->overlay_count; i++) {
        /* The chunk's position is not known here, so test this index in every chunk that the
         * overlay overlaps. */
        const ashlar_box *cells = &overlays[i].cells;
        bool reaches = true;
        for (int axis = 0; axis < 3; axis++) {
            const int32_t offset = ((int32_t)(cell_index >> 4 * axis & 15) - cells->min[axis]) & 15;
            reaches &= cells->min[axis] + offset <= cells->max[axis];
        }
        if (reaches) return true;
    }
    return false;
}

ASHLARI_INLINE ashlar_material_id scene_material(const ashlari_ray_query *query, ashlari_slot view,
                                                 uint32_t cell_index) {
    return ashlari_frozen_cell(scene_image(query), view, cell_index);
}

ASHLARI_INLINE ashlar_layers scene_layers(const ashlari_ray_query *query,
                                          ashlar_material_id material) {
    return ashlari_frozen_traits(scene_image(query), material)->layers;
}

/* Only for an image with a smooth surface. */
ASHLARI_INLINE bool scene_is_ground(const ashlari_ray_query *query, ashlar_material_id material) {
    return ashlari_frozen_role(scene_image(query), material) == ASHLARI_ROLE_GROUND;
}

ASHLARI_INLINE uint32_t scene_box_count(const ashlari_ray_query *query,
                                        ashlar_material_id material) {
    return ashlari_frozen_traits(scene_image(query), material)->box_count;
}

ASHLARI_INLINE const ashlar_material_box *scene_boxes(const ashlari_ray_query *query,
                                                      ashlar_material_id material) {
    const ashlar_frozen *image = scene_image(query);
    const ashlari_frozen_extension *extension = ashlari_frozen_extension_of(image, material);
    return extension ? extension->collision.boxes
                     : ashlari_frozen_boxes(image, ashlari_frozen_traits(image, material));
}

ASHLARI_INLINE const ashlari_shape_summary *scene_shapes(const ashlari_ray_query *query) {
    return &scene_image(query)->shapes;
}

#endif
