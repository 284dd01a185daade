/* A snapshot as the scene of a cast.
 *
 * The exact cast and the fast descent read the world only through the scene_ names below. A source
 * file includes one scene and then the cast's code, which is so compiled for that scene, as a C++
 * template would be. The other scene is frozen/scene.inl. A branch is the address of a node or a
 * leaf, in whatever layout the scene has. */
#ifndef ASHLARI_RAY_EXACT_SNAPSHOT_SCENE_INL
#define ASHLARI_RAY_EXACT_SNAPSHOT_SCENE_INL

#include "ray/exact/cast.h"

/* An iterator over a cell's obstacles. Its member `own` has those of the material, and objects
 * follow. */
typedef ashlari_cell_obstacles scene_obstacles;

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

/* The byte offset, in a node, of the mask of its children that are not air. */
ASHLARI_INLINE size_t scene_node_mask(const ashlari_ray_query *query) {
    return query->snapshot->grid.backgrounds.open_air ? offsetof(ashlari_node, stopping)
                                                      : offsetof(ashlari_node, not_air);
}

/* The byte offset, in a leaf, of the mask of its bricks that are not air. */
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

/* A conservative test: false means that no overlay overlaps the cell. */
ASHLARI_INLINE bool scene_may_cover(const ashlari_ray_query *query, ashlari_view view,
                                    uint32_t cell_index) {
    (void)query;
    return ashlari_view_patch_at(view, cell_index) != NULL;
}

/* The material of a cell that no overlay overlaps. */
ASHLARI_INLINE ashlar_material_id scene_material(const ashlari_ray_query *query, ashlari_view view,
                                                 uint32_t cell_index) {
    (void)query;
    return ashlari_view_material(view, cell_index);
}

/* As ashlari_view_any(), for a view without overlays. */
ASHLARI_INLINE bool scene_any(const ashlari_ray_query *query, ashlari_view view,
                              ashlari_material_test *test, const void *user) {
    (void)query;
    return ashlari_view_any(view, test, user);
}

ASHLARI_INLINE ashlar_layers scene_layers(const ashlari_ray_query *query,
                                          ashlar_material_id material) {
    return ashlari_traits_of(query->filter.materials, material)->layers;
}

ASHLARI_INLINE bool scene_is_ground(const ashlari_ray_query *query, ashlar_material_id material) {
    return ashlari_is_ground(query->filter.materials, material);
}

/* 0 for a cube. */
ASHLARI_INLINE uint32_t scene_box_count(const ashlari_ray_query *query,
                                        ashlar_material_id material) {
    return ashlari_traits_of(query->filter.materials, material)->box_count;
}

ASHLARI_INLINE const ashlar_material_box *scene_boxes(const ashlari_ray_query *query,
                                                      ashlar_material_id material) {
    return ashlari_collision_boxes(ashlari_traits_of(query->filter.materials, material));
}

ASHLARI_INLINE const ashlari_shape_summary *scene_shapes(const ashlari_ray_query *query) {
    return &query->filter.materials->shapes;
}

ASHLARI_INLINE scene_obstacles scene_obstacles_of(const ashlari_ray_query *query, ashlari_view view,
                                                  const int32_t cell[3]) {
    return ashlari_obstacles_at(query->snapshot, &query->filter, view, cell);
}

/* A conservative test: false means that the cell has no obstacle. */
ASHLARI_INLINE bool scene_obstacles_may_exist(const scene_obstacles *obstacles) {
    return obstacles->own.count != 0 || obstacles->patch;
}

ASHLARI_INLINE bool scene_obstacles_next(scene_obstacles *obstacles,
                                         ashlari_cell_obstacle *out_obstacle) {
    return ashlari_cell_obstacles_next(obstacles, out_obstacle);
}

#endif
