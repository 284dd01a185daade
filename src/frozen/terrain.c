#include "frozen/terrain.h"

#include "frozen/cast.h"
#include "frozen/image.h"

static bool stops(const ashlari_terrain *terrain, ashlar_material_id material) {
    return ashlari_frozen_traits(terrain->scene, material)->layers & terrain->filter.layers;
}

static ashlari_role role_of(const ashlari_terrain *terrain, ashlar_material_id material) {
    const ashlari_role role = ashlari_frozen_role(terrain->scene, material);
    return role == ASHLARI_ROLE_GROUND && !stops(terrain, material) ? ASHLARI_ROLE_OPEN : role;
}

static void open_uniform(const ashlari_terrain *terrain, ashlar_material_id material,
                         ashlari_terrain_chunk *chunk) {
    if (material == ASHLAR_UNKNOWN) {
        ashlari_terrain_chunk_set_uniform(chunk, !terrain->unknown_is_air,
                                          ASHLARI_CHUNK_UNKNOWN | ASHLARI_CHUNK_HAS_BOXES);
        return;
    }
    const ashlari_role role = role_of(terrain, material);
    ashlari_terrain_chunk_set_uniform(chunk, role == ASHLARI_ROLE_GROUND,
                                      ashlari_flags_for(role, stops(terrain, material)));
}

static void open_planes(const ashlari_terrain *terrain, const ashlari_frozen_leaf *leaf,
                        ashlari_terrain_chunk *chunk) {
    ashlari_terrain_chunk_set_uniform(chunk, false, 0);
    chunk->any = leaf->occupied;
    if (leaf->palette_size == 0 || leaf->palette_size > 64) {
        chunk->flags = ASHLARI_CHUNK_HAS_ANYTHING | ASHLARI_CHUNK_READ_BY_CELL;
        return;
    }
    const uint16_t *palette = ashlari_frozen_at(terrain->scene, leaf->palette);
    /* A leaf's bricks cover its overlays too. */
    bool is_all_ground = leaf->overlays == 0;
    for (uint32_t i = 0; i < leaf->palette_size; i++) {
        const ashlari_role role = role_of(terrain, palette[i]);
        chunk->inside_entries |= (uint64_t)(role == ASHLARI_ROLE_GROUND) << i;
        chunk->flags |= (uint8_t)ashlari_flags_for(role, stops(terrain, palette[i]));
        is_all_ground &= role == ASHLARI_ROLE_GROUND || palette[i] == ASHLAR_AIR;
    }
    chunk->bits = (uint8_t)leaf->bits;
    chunk->planes = ashlari_frozen_at(terrain->scene, leaf->planes);
    if (is_all_ground && leaf->occupied) chunk->bricks = (const void *)(leaf + 1);
    if (is_all_ground && palette[0] != ASHLAR_AIR) chunk->all = UINT64_MAX;
    if (!chunk->inside_entries) chunk->any = 0;
}

static void add_overlays(const ashlari_terrain *terrain, const ashlari_frozen_leaf *leaf,
                         ashlari_terrain_chunk *chunk) {
    const ashlari_frozen_overlay *overlays = ashlari_frozen_at(terrain->scene, leaf->overlays);
    chunk->flags |= ASHLARI_CHUNK_HAS_BOXES;
    for (uint32_t i = 0; i < leaf->overlay_count; i++) {
        if (overlays[i].kind != ASHLAR_OVERLAY_CELLS) continue;
        chunk->flags |= ASHLARI_CHUNK_HAS_ANYTHING | ASHLARI_CHUNK_HAS_COVERS;
        chunk->any |= leaf->occupied;
        chunk->all = 0;
    }
}

static void open_chunk(const ashlari_terrain *terrain, ashlari_terrain_chunk *chunk) {
    const ashlar_frozen *image = terrain->scene;
    chunk->view =
        ashlari_is_chunk(chunk->at) ? ashlari_frozen_view(image, chunk->at) : ASHLARI_AIR_TILE;
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(chunk->view);
    if (!leaf || leaf->bits == 0) {
        open_uniform(terrain, ashlari_frozen_cell(image, chunk->view, 0), chunk);
    } else {
        open_planes(terrain, leaf, chunk);
    }
    if (!leaf) return;
    if (leaf->overlays) add_overlays(terrain, leaf, chunk);
    const uint32_t densities = leaf->channels[ASHLAR_CHANNEL_DENSITY];
    if (ashlari_is_branch(densities)) {
        chunk->densities = ashlari_frozen_at(image, densities);
        chunk->density_mask = ASHLAR_CHUNK_CELLS - 1;
    } else {
        chunk->sole_density = (uint8_t)ashlari_tile_value(densities);
        chunk->densities = &chunk->sole_density;
    }
}

/* The last overlay that replaces any of `cells` for this query, or NULL. */
static const ashlari_frozen_overlay *find_cover(const ashlari_terrain *terrain,
                                                const ashlari_terrain_chunk *chunk,
                                                const ashlar_box *cells) {
    if (!(chunk->flags & ASHLARI_CHUNK_HAS_COVERS)) return NULL;
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(chunk->view);
    const ashlari_frozen_overlay *overlays = ashlari_frozen_at(terrain->scene, leaf->overlays);
    for (uint32_t i = leaf->overlay_count; i-- > 0;) {
        if (overlays[i].kind == ASHLAR_OVERLAY_CELLS &&
            ashlari_boxes_overlap(&overlays[i].cells, cells) &&
            !ashlari_filter_ignores(&terrain->filter, overlays[i].id))
            return &overlays[i];
    }
    return NULL;
}

static bool may_cover(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                      const ashlar_box *cells) {
    return find_cover(terrain, chunk, cells) != NULL;
}

static ashlar_material_id read_cell(const ashlari_terrain *terrain,
                                    const ashlari_terrain_chunk *chunk, const int32_t cell[3],
                                    ashlar_overlay_id *out_overlay) {
    const ashlar_box cells = ashlari_box_at(cell);
    const ashlari_frozen_overlay *cover = find_cover(terrain, chunk, &cells);
    *out_overlay = cover ? cover->id : 0;
    return cover ? (ashlar_material_id)cover->material
                 : ashlari_frozen_cell(terrain->scene, chunk->view, ashlari_cell_index(cell));
}

static ashlar_box extent_of(const ashlari_terrain *terrain, const int32_t chunk[3]) {
    ashlar_box extent;
    (void)ashlari_frozen_locate(terrain->scene, chunk, &extent);
    return extent;
}

static const uint64_t *occupancy_of(const ashlari_terrain *terrain, const int32_t chunk[3]) {
    const ashlari_slot view = ashlari_frozen_view(terrain->scene, chunk);
    const ashlari_frozen_leaf *leaf = ashlari_frozen_leaf_of(view);
    if (leaf && leaf->occupied) return (const void *)(leaf + 1);
    return ashlari_uniform_bricks[!leaf && view != ASHLARI_AIR_TILE];
}

static const ashlari_grid *open_image(const ashlari_ray_query *query, ashlari_terrain *terrain,
                                      double *out_cell_size) {
    static const ashlari_terrain_source source = {open_chunk, read_cell,    role_of, may_cover,
                                                  extent_of,  occupancy_of, NULL};
    const ashlar_frozen *image = query->scene;
    ashlari_terrain_begin(terrain, &source, image, image->header.surface, &query->filter);
    *out_cell_size = image->header.cell_size;
    return &image->grid;
}

const ashlari_smooth_scene ashlari_smooth_frozen = {open_image, ashlari_frozen_cast_once, false};
