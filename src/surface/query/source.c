/* Snapshots and halos as sources of smooth terrain. */
#include "surface/terrain.h"

ASHLARI_INLINE ashlari_role role_in_query(const ashlari_filter *filter,
                                          ashlar_material_id material) {
    const ashlari_role role = ashlari_role_of(ashlari_traits_of(filter->materials, material));
    if (role != ASHLARI_ROLE_GROUND) return role;
    return ashlari_is_ground(filter->materials, material) && ashlari_filter_stops(filter, material)
               ? ASHLARI_ROLE_GROUND
               : ASHLARI_ROLE_OPEN;
}

static ashlari_role role_of(const ashlari_terrain *terrain, ashlar_material_id material) {
    return role_in_query(&terrain->filter, material);
}

ASHLARI_INLINE void open_uniform(const ashlari_terrain *terrain, ashlar_material_id material,
                                 ashlari_terrain_chunk *chunk) {
    if (material == ASHLAR_AIR) {
        ashlari_terrain_chunk_set_uniform(chunk, false, 0);
    } else if (material == ASHLAR_UNKNOWN) {
        ashlari_terrain_chunk_set_uniform(chunk, !terrain->unknown_is_air,
                                          ASHLARI_CHUNK_UNKNOWN | ASHLARI_CHUNK_HAS_BOXES);
    } else {
        const ashlari_role role = role_in_query(&terrain->filter, material);
        ashlari_terrain_chunk_set_uniform(
            chunk, role == ASHLARI_ROLE_GROUND,
            ashlari_flags_for(role, ashlari_filter_stops(&terrain->filter, material)));
    }
}

ASHLARI_INLINE void open_planes(const ashlari_terrain *terrain, const ashlar_chunk *stored,
                                ashlari_terrain_chunk *chunk) {
    ashlari_terrain_chunk_set_uniform(chunk, false, 0);
    chunk->any = stored->branch.solid;
    if (stored->palette_size == 0 || stored->palette_size > 64) {
        chunk->flags = ASHLARI_CHUNK_HAS_ANYTHING | ASHLARI_CHUNK_READ_BY_CELL;
        return;
    }
    const uint16_t *palette = ashlari_chunk_palette(stored);
    bool is_all_ground = true;
    uint32_t flags = 0;
    uint64_t entries = 0;
    for (uint32_t i = palette[0] == ASHLAR_AIR; i < stored->palette_size; i++) {
        const ashlari_role role = role_in_query(&terrain->filter, palette[i]);
        if (role == ASHLARI_ROLE_GROUND) {
            entries |= ashlari_bit(i);
        } else {
            is_all_ground = false;
            flags |= ashlari_flags_for(role, ashlari_filter_stops(&terrain->filter, palette[i]));
        }
    }
    chunk->flags = (uint8_t)flags;
    chunk->bits = (uint8_t)stored->bits;
    chunk->planes = (const uint8_t *)ashlari_chunk_slice(stored, 0);
    chunk->inside_entries = entries;
    if (is_all_ground) chunk->bricks = stored->payload;
    if (is_all_ground && palette[0] != ASHLAR_AIR) chunk->all = UINT64_MAX;
    if (!entries) chunk->any = 0;
}

static void add_overlays(const ashlari_terrain *terrain, const ashlar_chunk *leaf,
                         ashlari_terrain_chunk *chunk) {
    const uint32_t sorts = ashlari_leaf_patch(leaf)->list->sorts;
    chunk->flags |= ASHLARI_CHUNK_HAS_BOXES;
    if (!(sorts & ashlari_sorts_replacing_cells(terrain->door_keys))) return;
    chunk->flags |= ASHLARI_CHUNK_HAS_ANYTHING | ASHLARI_CHUNK_HAS_COVERS;
    chunk->any |= leaf->branch.solid;
    chunk->all = 0;
    chunk->bricks = NULL;
}

ASHLARI_INLINE void open_view(const ashlari_terrain *terrain, ashlari_view view,
                              ashlari_terrain_chunk *chunk) {
    chunk->view = view;
    const ashlari_view source = ashlari_view_source(view);
    if (ashlari_view_is_uniform(source)) {
        open_uniform(terrain, ashlari_view_material(source, 0), chunk);
    } else {
        open_planes(terrain, ashlari_view_chunk(source), chunk);
    }
    if (source != view) add_overlays(terrain, ashlari_view_chunk(view), chunk);
    const ashlari_blob *densities = ashlari_view_extra(source, ASHLAR_CHANNEL_DENSITY);
    if (!densities) return;
    chunk->densities = densities->bytes;
    chunk->density_mask = (uint16_t)(densities->size - 1);
}

static void open_in_snapshot(const ashlari_terrain *terrain, ashlari_terrain_chunk *chunk) {
    const ashlar_snapshot *snapshot = terrain->scene;
    open_view(terrain,
              ashlari_is_chunk(chunk->at) ? ashlari_grid_view(&snapshot->grid, chunk->at)
                                          : ASHLARI_AIR_TILE,
              chunk);
}

static ashlar_box extent_of(const ashlari_terrain *terrain, const int32_t chunk[3]) {
    ashlar_box extent;
    (void)ashlari_grid_locate(&((const ashlar_snapshot *)terrain->scene)->grid, chunk, &extent);
    return extent;
}

static const uint64_t *occupancy_of(const ashlari_terrain *terrain, const int32_t chunk[3]) {
    const ashlari_view view =
        ashlari_grid_view(&((const ashlar_snapshot *)terrain->scene)->grid, chunk);
    const ashlar_chunk *leaf = ashlari_view_chunk(view);
    if (!leaf) return ashlari_uniform_bricks[view != ASHLARI_AIR_TILE];
    /* A hit needs the palette too, which follows the bricks. */
    ashlari_prefetch_range(leaf->payload, 65 * sizeof(uint64_t));
    return leaf->branch.solid ? leaf->payload : ashlari_uniform_bricks[0];
}

static void open_in_halo(const ashlari_terrain *terrain, ashlari_terrain_chunk *chunk) {
    const ashlar_halo *halo = terrain->scene;
    int32_t offset[3];
    for (int axis = 0; axis < 3; axis++) offset[axis] = chunk->at[axis] - halo->chunk[axis];
    open_view(terrain,
              ashlari_box_contains(&halo->offsets, offset)
                  ? ashlari_halo_view(halo, offset[0], offset[1], offset[2])
                  : ASHLARI_UNKNOWN_TILE,
              chunk);
}

/* The overlay with the highest id that replaces any of `cells` for this query, or NULL. */
static const ashlari_overlay *find_cover(const ashlari_terrain *terrain,
                                         const ashlari_terrain_chunk *chunk,
                                         const ashlar_box *cells) {
    const ashlar_box local = ashlari_box_in_chunk(cells, chunk->at);
    const ashlari_overlay *cover = NULL;
    ASHLARI_EACH_OVERLAY (overlay, ashlari_view_overlays(chunk->view),
                          ashlari_sorts_replacing_cells(terrain->door_keys), &local) {
        if (ashlari_overlay_replaces_cells(overlay, terrain->door_keys) &&
            !ashlari_filter_ignores(&terrain->filter, overlay->id))
            cover = overlay;
    }
    return cover;
}

static bool may_cover(const ashlari_terrain *terrain, const ashlari_terrain_chunk *chunk,
                      const ashlar_box *cells) {
    return find_cover(terrain, chunk, cells) != NULL;
}

static ashlar_material_id read_cell(const ashlari_terrain *terrain,
                                    const ashlari_terrain_chunk *chunk, const int32_t cell[3],
                                    ashlar_overlay_id *out_overlay) {
    *out_overlay = 0;
    if (chunk->flags & ASHLARI_CHUNK_HAS_COVERS) {
        const ashlar_box cells = ashlari_box_at(cell);
        const ashlari_overlay *cover = find_cover(terrain, chunk, &cells);
        if (cover) {
            *out_overlay = cover->id;
            return cover->given.material;
        }
    }
    return ashlari_view_stored_material(ashlari_view_source(chunk->view), cell);
}

typedef struct sign_search {
    const ashlari_terrain *terrain;
    bool has_inside;
    bool has_outside;
} sign_search;

static ashlar_status note_signs(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    sign_search *search = user;
    ashlari_terrain_chunk chunk;
    open_view(search->terrain, view, &chunk);
    search->has_inside |= chunk.any != 0;
    search->has_outside |= chunk.all == 0;
    /* Any status but success ends the walk. */
    return search->has_inside && search->has_outside ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

static bool may_differ(const ashlari_terrain *terrain, const ashlar_box *chunks) {
    const ashlar_snapshot *snapshot = terrain->scene;
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box within = ashlari_box_intersection(chunks, &all);
    return !ashlari_box_is_empty(&within) &&
           ashlari_grid_visit(&snapshot->grid, &within, note_signs,
                              &(sign_search){.terrain = terrain}) != ASHLAR_OK;
}

void ashlari_terrain_open(ashlari_terrain *terrain, const ashlar_snapshot *snapshot,
                          const ashlari_filter *filter, uint32_t door_keys) {
    static const ashlari_terrain_source source = {
        open_in_snapshot, read_cell, role_of, may_cover, extent_of, occupancy_of, may_differ};
    ashlari_terrain_begin(terrain, &source, snapshot, snapshot->settings.surface, filter);
    terrain->door_keys = door_keys;
}

void ashlari_terrain_open_halo(ashlari_terrain *terrain, const ashlar_halo *halo,
                               const ashlari_filter *filter, uint32_t door_keys) {
    static const ashlari_terrain_source source = {open_in_halo, read_cell, role_of, may_cover,
                                                  NULL,         NULL,      NULL};
    ASHLARI_ASSERT(halo->footprint.neighbors == 26);
    ashlari_terrain_begin(terrain, &source, halo, halo->settings.surface, filter);
    terrain->door_keys = door_keys;
}
