/* The exact cast in a frozen image, and the scene functions that only it needs. */
#include "frozen/cast.h"

#include "frozen/scene.inl"

typedef struct scene_obstacles {
    const ashlari_ray_query *query;
    const ashlari_frozen_overlay *overlays; /* Those of the chunk that are still to be tried. */
    uint32_t overlay_count;
    int32_t cell[3];
    ashlari_material_obstacles own;
} scene_obstacles;

static ashlari_slot scene_locate(const ashlari_ray_query *query, const int32_t chunk[3],
                                 ashlar_box *out_extent) {
    return ashlari_frozen_locate(scene_image(query), chunk, out_extent);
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

/* Finds a cell's material and the overlays that may be in it, and lists nothing yet. */
static scene_obstacles read_cell(const ashlari_ray_query *query, ashlari_slot view,
                                 const int32_t cell[3]) {
    scene_obstacles obstacles = {.query = query,
                                 .cell = {cell[0], cell[1], cell[2]},
                                 .own.material =
                                     scene_material(query, view, ashlari_cell_index(cell))};
    if (scene_has_overlays(view)) {
        const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
        obstacles.overlays = ashlari_frozen_at(scene_image(query), leaf->overlays);
        obstacles.overlay_count = leaf->overlay_count;
    }
    for (uint32_t i = 0; i < obstacles.overlay_count; i++) {
        if (!sees(&obstacles, &obstacles.overlays[i], ASHLAR_OVERLAY_CELLS)) continue;
        obstacles.own.overlay = obstacles.overlays[i].id;
        obstacles.own.material = (ashlar_material_id)obstacles.overlays[i].material;
    }
    return obstacles;
}

/* As ashlari_liquid_in(), with the liquid's cull group. */
static ashlar_material_id liquid_in(const ashlar_frozen *image, ashlar_material_id id,
                                    uint32_t *out_group) {
    ashlar_material material;
    ashlari_frozen_describe(image, id, &material);
    if (material.liquid) {
        id = material.liquid;
        ashlari_frozen_describe(image, id, &material);
    }
    *out_group = material.cull_group;
    return ashlari_material_is_liquid(&material) ? id : ASHLAR_AIR;
}

/* The liquid fills its cell under the same liquid, and otherwise stands at `level`. */
static void add_liquid(scene_obstacles *obstacles, uint32_t level) {
    const ashlari_ray_query *query = obstacles->query;
    const ashlar_frozen *image = scene_image(query);
    uint32_t groups[2];
    const ashlar_material_id liquid = liquid_in(image, obstacles->own.material, &groups[0]);
    int32_t above[3] = {obstacles->cell[0], obstacles->cell[1], obstacles->cell[2]};
    above[ashlari_vertical(image->header.up)]++;
    if (level < 16 && ashlari_is_cell(above)) {
        int32_t chunk[3];
        ashlari_chunk_of(above, chunk);
        const ashlar_material_id over = liquid_in(
            image, read_cell(query, scene_view(query, chunk), above).own.material, &groups[1]);
        if (over == liquid || (over != ASHLAR_AIR && groups[0] != 0 && groups[0] == groups[1]))
            level = 16;
    }
    ashlari_obstacles_add_filler(&obstacles->own, liquid, image->header.up, level);
}

static scene_obstacles scene_obstacles_of(const ashlari_ray_query *query, ashlari_slot view,
                                          const int32_t cell[3]) {
    const ashlar_frozen *image = scene_image(query);
    const ashlar_layers layers = query->filter.layers;
    scene_obstacles obstacles = read_cell(query, view, cell);
    ashlari_material_obstacles *own = &obstacles.own;
    if (own->material == ASHLAR_UNKNOWN) {
        ashlari_obstacles_add_filler(own, ASHLAR_UNKNOWN, image->header.up,
                                     16 + ashlari_overhang_on(&image->shapes, layers));
        return obstacles;
    }
    own->count = stops(query, own->material) &&
                 !(query->filter.skips_ground && scene_is_ground(query, own->material));
    if (own->count == 0 || scene_box_count(query, own->material) == 0) return obstacles;
    own->count = scene_box_count(query, own->material);
    own->boxes = scene_boxes(query, own->material);
    const ashlari_frozen_extension *extension = ashlari_frozen_extension_of(image, own->material);
    if (!extension) return obstacles;
    ashlari_obstacles_set_boxes(own, &extension->collision, layers);
    if (extension->collision.liquid_layers & layers)
        add_liquid(&obstacles, extension->collision.level);
    return obstacles;
}

static bool scene_obstacles_may_exist(const scene_obstacles *obstacles) {
    return obstacles->own.count != 0 || obstacles->overlay_count != 0;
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
    if (obstacles->own.next == obstacles->own.count) return next_object(obstacles, out_obstacle);
    ashlari_material_obstacles_next(&obstacles->own, out_obstacle);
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
