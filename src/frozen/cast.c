/* The exact cast, in a frozen image. */
#include "frozen/scene.inl"

typedef struct scene_pieces {
    const ashlari_ray_query *query;
    const ashlari_frozen_overlay *overlays; /* Those of the chunk that are still to be tried. */
    uint32_t overlay_count;
    uint32_t next;
    uint32_t count;
    int32_t cell[3];
    ashlar_overlay_id overlay; /* The one that gave the cell its material. */
    ashlar_material_id material;
} scene_pieces;

static ashlari_slot scene_locate(const ashlari_ray_query *query, const int32_t chunk[3],
                                 ashlar_box *out_extent) {
    const ashlar_frozen *image = scene_image(query);
    int32_t level;
    const ashlari_slot slot = ashlari_frozen_find(image, chunk, &level);
    if (level >= 0) {
        const int32_t block[3] = {chunk[0] >> 2 * level, chunk[1] >> 2 * level,
                                  chunk[2] >> 2 * level};
        *out_extent = ashlari_block_chunks(block, level);
    } else {
        const ashlari_tree *tree = &image->grid.tree;
        ashlar_box blocks = ashlari_box_at(tree->origin);
        for (int axis = 0; axis < 3; axis++) blocks.max[axis] += 3;
        const ashlar_box window = ashlari_box_refine(&blocks, 2 * tree->depth);
        *out_extent = ashlari_all_chunks();
        if (image->header.top) ashlari_box_avoid(out_extent, &window, chunk);
    }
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

static bool sees(const scene_pieces *pieces, const ashlari_frozen_overlay *overlay,
                 ashlar_overlay_kind kind) {
    const ashlari_filter *filter = &pieces->query->filter;
    if (overlay->kind != kind || !ashlari_box_contains(&overlay->cells, pieces->cell)) return false;
    for (size_t i = 0; i < filter->ignored_count; i++) {
        if (filter->ignored[i] == overlay->id) return false;
    }
    return true;
}

static bool stops(const ashlari_ray_query *query, ashlar_material_id material) {
    return (scene_layers(query, material) & query->filter.layers) != 0;
}

static scene_pieces scene_pieces_of(const ashlari_ray_query *query, ashlari_slot view,
                                    const int32_t cell[3]) {
    scene_pieces pieces = {.query = query,
                           .cell = {cell[0], cell[1], cell[2]},
                           .material = scene_material(query, view, ashlari_cell_index(cell))};
    if (scene_has_overlays(view)) {
        const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
        pieces.overlays = ashlari_frozen_at(scene_image(query), leaf->overlays);
        pieces.overlay_count = leaf->overlay_count;
    }
    for (uint32_t i = 0; i < pieces.overlay_count; i++) {
        if (!sees(&pieces, &pieces.overlays[i], ASHLAR_OVERLAY_CELLS)) continue;
        pieces.overlay = pieces.overlays[i].id;
        pieces.material = (ashlar_material_id)pieces.overlays[i].material;
    }
    if (pieces.material == ASHLAR_UNKNOWN || stops(query, pieces.material)) {
        const uint32_t box_count = scene_box_count(query, pieces.material);
        pieces.count = box_count ? box_count : 1;
    }
    return pieces;
}

static bool scene_pieces_may_exist(const scene_pieces *pieces) {
    return pieces->count != 0 || pieces->overlay_count != 0;
}

static bool next_object(scene_pieces *pieces, ashlari_cell_obstacle *out_piece) {
    while (pieces->overlay_count > 0) {
        const ashlari_frozen_overlay *object = pieces->overlays++;
        pieces->overlay_count--;
        const ashlar_material_id material = (ashlar_material_id)object->material;
        if (!sees(pieces, object, ASHLAR_OVERLAY_OBJECT) || !stops(pieces->query, material))
            continue;
        *out_piece = ashlari_cube_obstacle(material);
        out_piece->overlay = object->id;
        for (int axis = 0; axis < 3; axis++) {
            if (pieces->cell[axis] == object->cells.min[axis])
                out_piece->min[axis] = (float)object->min[axis] / ASHLARI_OBJECT_STEPS;
            if (pieces->cell[axis] == object->cells.max[axis])
                out_piece->max[axis] = (float)object->max[axis] / ASHLARI_OBJECT_STEPS;
        }
        return true;
    }
    return false;
}

static bool scene_pieces_next(scene_pieces *pieces, ashlari_cell_obstacle *out_piece) {
    if (pieces->next == pieces->count) return next_object(pieces, out_piece);
    ashlari_cell_obstacles own = {.next = pieces->next++,
                                  .count = pieces->count,
                                  .material = pieces->material,
                                  .overlay = pieces->overlay};
    if (scene_box_count(pieces->query, own.material) != 0)
        own.boxes = scene_boxes(pieces->query, own.material);
    return ashlari_cell_obstacles_next(&own, out_piece);
}

static bool scene_pieces_fill_cell(scene_pieces pieces) {
    for (ashlari_cell_obstacle piece; scene_pieces_next(&pieces, &piece);) {
        bool fills = true;
        for (int axis = 0; axis < 3; axis++) fills &= piece.min[axis] == 0 && piece.max[axis] == 1;
        if (fills) return true;
    }
    return false;
}

#include "ray/exact/cast_steps.inl"

void ashlari_frozen_cast_next(ashlari_cast *cast, ashlar_ray_hit *out_hit) {
    cast_next(cast, out_hit);
}

bool ashlari_frozen_cast_once(const ashlari_ray_query *query, const ashlar_ray *ray,
                              double clear_until, ashlar_ray_hit *out_hit) {
    return cast_once(query, ray, clear_until, ashlari_frozen_cast_next, out_hit);
}
