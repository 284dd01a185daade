/* A snapshot as the scene of a cast.
 *
 * The exact cast and the descent read cells only through these names. A source file includes one
 * header that defines them and then the casts, which so serve frozen images at no cost here. A
 * branch is the address of a node or of a leaf, in whatever layout the scene has. */
#ifndef ASHLARI_RAY_EXACT_SNAPSHOT_SCENE_INL
#define ASHLARI_RAY_EXACT_SNAPSHOT_SCENE_INL

#include "ray/exact/cast.h"

/* The boxes of one cell. Its own material has those from `next` to `count`; objects follow. */
typedef ashlari_cell_obstacles scene_pieces;

#define scene_cast_once ashlari_cast_once

ASHLARI_INLINE double scene_cell_size(const ashlari_ray_query *query) {
    return query->snapshot->settings.cell_size;
}

/* For the window, the backgrounds and the bounds. */
ASHLARI_INLINE const ashlari_grid *scene_grid(const ashlari_ray_query *query) {
    return &query->snapshot->grid;
}

ASHLARI_INLINE ashlari_slot scene_top(const ashlari_ray_query *query) {
    return ashlari_slot_of(query->snapshot->grid.tree.top);
}

_Static_assert(offsetof(ashlari_node, children) == offsetof(ashlar_chunk, payload),
               "a chunk's bricks must lie where a node's children do");

/* A leaf's bricks, or a node's children. */
ASHLARI_INLINE const uint64_t *scene_words(ashlari_slot branch) {
    return ashlari_branch_of(branch + offsetof(ashlari_node, children));
}

ASHLARI_INLINE ashlari_slot scene_child(const ashlari_ray_query *query, ashlari_slot node,
                                        size_t index) {
    (void)query;
    return scene_words(node)[index];
}

/* Where a node has the mask of its children that are not air. */
ASHLARI_INLINE size_t scene_node_mask(const ashlari_ray_query *query) {
    return query->snapshot->grid.backgrounds.open_air ? offsetof(ashlari_node, stopping)
                                                      : offsetof(ashlari_node, not_air);
}

/* Where a leaf has the same for its bricks. */
enum { SCENE_LEAF_MASK = offsetof(ashlari_branch, solid) };

ASHLARI_INLINE ashlari_view scene_view(const ashlari_ray_query *query, const int32_t chunk[3]) {
    return ashlari_grid_view(&query->snapshot->grid, chunk);
}

ASHLARI_INLINE ashlari_view scene_locate(const ashlari_ray_query *query, const int32_t chunk[3],
                                         ashlar_box *out_extent) {
    return ashlari_grid_locate(&query->snapshot->grid, chunk, out_extent);
}

ASHLARI_INLINE uint64_t scene_leaf_version(ashlari_slot leaf) {
    return ((const ashlar_chunk *)ashlari_branch_of(leaf))->version;
}

ASHLARI_INLINE uint64_t scene_version(const ashlari_ray_query *query, const int32_t chunk[3]) {
    return ashlari_view_version(scene_view(query, chunk));
}

ASHLARI_INLINE bool scene_has_overlays(ashlari_view view) {
    return ashlari_view_patch(view) != NULL;
}

/* False only if no overlay reaches into the cell. */
ASHLARI_INLINE bool scene_may_cover(const ashlari_ray_query *query, ashlari_view view,
                                    uint32_t cell_index) {
    (void)query;
    return ashlari_view_patch_at(view, cell_index) != NULL;
}

/* Of a cell that is not covered. */
ASHLARI_INLINE ashlar_material_id scene_material(const ashlari_ray_query *query, ashlari_view view,
                                                 uint32_t cell_index) {
    (void)query;
    return ashlari_view_material(view, cell_index);
}

/* For a view without overlays. */
ASHLARI_INLINE bool scene_any(const ashlari_ray_query *query, ashlari_view view,
                              ashlari_material_test *test, const void *user) {
    (void)query;
    return ashlari_view_any(view, test, user);
}

ASHLARI_INLINE ashlar_layers scene_layers(const ashlari_ray_query *query,
                                          ashlar_material_id material) {
    return ashlari_traits_of(query->filter.materials, material)->layers;
}

/* 0 for a cube. */
ASHLARI_INLINE uint32_t scene_box_count(const ashlari_ray_query *query,
                                        ashlar_material_id material) {
    return ashlari_traits_of(query->filter.materials, material)->box_count;
}

ASHLARI_INLINE const ashlar_material_box *scene_boxes(const ashlari_ray_query *query,
                                                      ashlar_material_id material) {
    return ashlari_traits_of(query->filter.materials, material)->definition->material.boxes;
}

ASHLARI_INLINE scene_pieces scene_pieces_of(const ashlari_ray_query *query, ashlari_view view,
                                            const int32_t cell[3]) {
    return ashlari_cell_obstacles_of(&query->filter, view, ashlari_cell_index(cell));
}

/* False only if there is none. */
ASHLARI_INLINE bool scene_pieces_may_exist(const scene_pieces *pieces) {
    return pieces->count != 0 || pieces->patch;
}

ASHLARI_INLINE bool scene_pieces_next(scene_pieces *pieces, ashlari_cell_obstacle *out_piece) {
    return ashlari_cell_obstacles_next(pieces, out_piece);
}

ASHLARI_INLINE bool scene_pieces_fill_cell(scene_pieces pieces) {
    return ashlari_cell_obstacles_fill_cell(pieces);
}

#endif
