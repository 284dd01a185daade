/* The exact cast in a frozen image, and the scene functions that only it needs. */
#include "frozen/cast.h"

#include "frozen/scene.inl"

typedef struct scene_obstacles {
    const ashlari_ray_query *query;
    const ashlari_frozen_overlay *overlays; /* Those of the chunk that are still to be tried. */
    uint32_t overlay_count;
    uint32_t next;
    uint32_t count;
    int32_t cell[3];
    ashlar_overlay_id overlay; /* The one that gave the cell its material. */
    ashlar_material_id material;
} scene_obstacles;

static ashlari_slot scene_locate(const ashlari_ray_query *query, const int32_t chunk[3],
                                 ashlar_box *out_extent) {
    const ashlar_frozen *image = scene_image(query);
    int32_t depth;
    const ashlari_slot slot = ashlari_frozen_find(image, chunk, &depth);
    *out_extent = ashlari_slot_extent(&image->grid.tree, image->header.top != 0, chunk, depth);
    if (slot != ASHLARI_ABSENT) return slot;
    ashlari_backgrounds_narrow(&image->grid.backgrounds, chunk, out_extent);
    return ashlari_backgrounds_get(&image->grid.backgrounds, chunk);
}

static bool scene_any(const ashlari_ray_query *query, ashlari_slot view,
                      ashlari_material_test *test, const void *user) {
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
    if (!leaf) return test(user, scene_material(query, view, 0));
    const uint16_t *palette = ashlari_frozen_at(scene_image(query), leaf->palette);
    for (uint32_t i = 0; i < leaf->palette_size; i++) {
        if (test(user, palette[i])) return true;
    }
    for (uint32_t i = 0; leaf->palette_size == 0 && i < ASHLAR_CHUNK_CELLS; i++) {
        if (test(user, scene_material(query, view, i))) return true;
    }
    return false;
}

static bool sees(const scene_obstacles *obstacles, const ashlari_frozen_overlay *overlay,
                 ashlar_overlay_kind kind) {
    return overlay->kind == kind && ashlari_box_contains(&overlay->cells, obstacles->cell) &&
           !ashlari_filter_ignores(&obstacles->query->filter, overlay->id);
}

static bool stops(const ashlari_ray_query *query, ashlar_material_id material) {
    return (scene_layers(query, material) & query->filter.layers) != 0;
}

static scene_obstacles scene_obstacles_of(const ashlari_ray_query *query, ashlari_slot view,
                                          const int32_t cell[3]) {
    scene_obstacles obstacles = {.query = query,
                                 .cell = {cell[0], cell[1], cell[2]},
                                 .material = scene_material(query, view, ashlari_cell_index(cell))};
    if (scene_has_overlays(view)) {
        const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
        obstacles.overlays = ashlari_frozen_at(scene_image(query), leaf->overlays);
        obstacles.overlay_count = leaf->overlay_count;
    }
    for (uint32_t i = 0; i < obstacles.overlay_count; i++) {
        if (!sees(&obstacles, &obstacles.overlays[i], ASHLAR_OVERLAY_CELLS)) continue;
        obstacles.overlay = obstacles.overlays[i].id;
        obstacles.material = (ashlar_material_id)obstacles.overlays[i].material;
    }
    if (obstacles.material == ASHLAR_UNKNOWN || stops(query, obstacles.material)) {
        const uint32_t box_count = scene_box_count(query, obstacles.material);
        obstacles.count = box_count ? box_count : 1;
    }
    return obstacles;
}

static bool scene_obstacles_may_exist(const scene_obstacles *obstacles) {
    return obstacles->count != 0 || obstacles->overlay_count != 0;
}

static bool next_object(scene_obstacles *obstacles, ashlari_cell_obstacle *out_obstacle) {
    while (obstacles->overlay_count > 0) {
        const ashlari_frozen_overlay *object = obstacles->overlays++;
        obstacles->overlay_count--;
        const ashlar_material_id material = (ashlar_material_id)object->material;
        if (!sees(obstacles, object, ASHLAR_OVERLAY_OBJECT) || !stops(obstacles->query, material))
            continue;
        int64_t min[3];
        int64_t max[3];
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = (int64_t)object->cells.min[axis] * ASHLARI_OBJECT_STEPS + object->min[axis];
            max[axis] = (int64_t)object->cells.max[axis] * ASHLARI_OBJECT_STEPS + object->max[axis];
        }
        *out_obstacle = ashlari_object_obstacle(material, object->id, min, max, obstacles->cell);
        return true;
    }
    return false;
}

static bool scene_obstacles_next(scene_obstacles *obstacles, ashlari_cell_obstacle *out_obstacle) {
    if (obstacles->next == obstacles->count) return next_object(obstacles, out_obstacle);
    const ashlar_material_id material = obstacles->material;
    const ashlar_material_box *boxes = scene_box_count(obstacles->query, material)
                                           ? scene_boxes(obstacles->query, material)
                                           : NULL;
    ashlari_material_obstacle(material, obstacles->overlay, boxes, obstacles->next++, out_obstacle);
    return true;
}

#include "ray/exact/cast_steps.inl"

void ashlari_frozen_cast_next(ashlari_cast *cast, ashlar_ray_hit *out_hit) {
    cast_next(cast, out_hit);
}

bool ashlari_frozen_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray,
                              double clear_until, ashlar_ray_hit *out_hit) {
    return cast_once(query, ray, clear_until, ashlari_frozen_cast_next, out_hit);
}
