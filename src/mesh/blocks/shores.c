/* Carrying the tops of liquids into smooth ground, one layer of cells at a time. Heights are in
 * cells, from the bottom of the layer. */
#include "mesh/blocks/shores.h"

#include "base/error.h"
#include "base/exact.h"
#include "surface/field.h"

/* The height of ground that is above every liquid of the layer. */
#define HIGH_GROUND 2.0F

enum {
    SIDE = 16 + 2 * ASHLARI_SHORE_REACH,
    /* The last cell of the reach is the one in which the shore ends. */
    FLOOD_STEPS = ASHLARI_SHORE_REACH - 1,
    DRY = UINT8_MAX,
    FULL = 17 /* Unlike a level of 16, it draws its neighbours' tops up to its own. */
};

typedef struct shore_cell {
    float ground; /* Its height over the cell's centre, or 0 if the cell gets no shore. */
    ashlar_material_id liquid;
    uint8_t level;
    uint8_t steps; /* From a liquid whose top is drawn, or DRY. */
} shore_cell;

typedef struct shore_layer {
    ashlari_free_geometry *geometry;
    const ashlari_free_chunk *chunk;
    const ashlar_halo *world;
    int up;
    int32_t height;   /* Of the layer in the chunk. */
    int32_t range[2]; /* The first and the last cell that is read, on both horizontal axes. */
    shore_cell cells[SIDE * SIDE];
} shore_layer;

bool ashlari_is_wet(const void *materials, ashlar_material_id material) {
    return ashlari_liquid_in(materials, material) != ASHLAR_AIR;
}

static shore_cell *cell_at(shore_layer *layer, int32_t u, int32_t v) {
    return &layer->cells[u + ASHLARI_SHORE_REACH + SIDE * (v + ASHLARI_SHORE_REACH)];
}

static void locate(const shore_layer *layer, int32_t u, int32_t v, int32_t out_at[3]) {
    out_at[0] = u;
    out_at[layer->up] = layer->height;
    out_at[3 - layer->up] = v;
}

static float top_of(const shore_cell *cell) {
    return (float)ashlari_min(cell->level, 16) / 16;
}

static int32_t sample_at(const ashlar_halo *world, const int32_t at[3], bool inside) {
    const ashlari_blob *densities =
        ashlari_view_extra(ashlari_view_around(world, at), ASHLAR_CHANNEL_DENSITY);
    return ashlari_density_resolve(inside,
                                   (int8_t)ashlari_channel_get(densities, ashlari_cell_index(at)));
}

/* Reads the ground of a cell that has no ground above it. `fine` is the cell of level 0 at the
 * middle of its top. Coarse ground with a liquid there is under water. */
static shore_cell read_ground(const shore_layer *layer, const int32_t fine[3],
                              bool is_under_liquid) {
    const ashlar_halo *world = layer->world;
    if (layer->chunk->lod == 0) {
        int32_t above[3] = {fine[0], fine[1], fine[2]};
        above[layer->up]++;
        const int32_t inside = sample_at(world, fine, true);
        const float rise = (float)inside / (float)(inside - sample_at(world, above, false));
        return (shore_cell){.ground = 0.5F + rise, .steps = DRY};
    }
    const ashlar_material_id liquid =
        ashlari_liquid_in(world->materials, ashlari_material_around(world, fine));
    if (liquid != ASHLAR_AIR && !is_under_liquid) return (shore_cell){0.5F, liquid, FULL, 1};
    const float least = 1 - 0.5F / (float)(1 << layer->chunk->lod);
    return (shore_cell){.ground = ashlari_is_opaque_around(world, fine) ? least : 0.5F,
                        .steps = DRY};
}

static shore_cell read_cell(const shore_layer *layer, const int32_t at[3]) {
    const ashlari_free_chunk *chunk = layer->chunk;
    const ashlari_material_table *materials = layer->world->materials;
    const int32_t size = 1 << chunk->lod;
    int32_t fine[3];
    for (int axis = 0; axis < 3; axis++)
        fine[axis] =
            (chunk->offset[axis] + at[axis]) * size + (axis == layer->up ? size - 1 : size / 2);
    /* A chunk's own halo may have only one layer of its neighbours. */
    const ashlar_halo *halo = chunk->lod == 0 ? layer->world : chunk->halo;
    const int32_t *place = chunk->lod == 0 ? fine : at;
    const ashlar_material_id own = ashlari_material_around(halo, place);
    if (own == ASHLAR_AIR) return (shore_cell){.steps = DRY};
    const ashlar_material_id above = ashlari_material_beyond(halo, place, 2 * layer->up + 1);
    const ashlari_role cover = ashlari_role_of(ashlari_traits_of(materials, above));
    if (ashlari_traits_of(materials, own)->opaque_cube) {
        return cover == ASHLARI_ROLE_OPEN
                   ? read_ground(layer, fine, ashlari_is_wet(materials, above))
                   : (shore_cell){.ground = HIGH_GROUND, .steps = DRY};
    }
    const ashlar_material_id liquid = ashlari_liquid_in(materials, own);
    if (liquid == ASHLAR_AIR) return (shore_cell){.steps = DRY};
    if (ashlari_is_wet(materials, above)) return (shore_cell){0, liquid, FULL, DRY};
    uint8_t level = ashlari_traits_of(materials, liquid)->definition->material.liquid_level;
    if (level == 0 ||
        chunk->coarse >> ashlari_neighbor_index(at[0] >> 4, at[1] >> 4, at[2] >> 4) & 1)
        level = FULL;
    /* A top that touches the ground above is not drawn, so the shore goes on there. */
    if (level >= 16 && cover == ASHLARI_ROLE_GROUND)
        return (shore_cell){HIGH_GROUND, liquid, level, DRY};
    return (shore_cell){0, liquid, level, 0};
}

/* Dual contouring rounds off the whole top of a bare cell at the rim of a pool, so that counts as
 * under water, unless it is all that holds the pool. */
static bool is_rounded_rim(const shore_layer *layer, const shore_cell *cell) {
    if (cell->ground != 1 || layer->geometry->options->mesher != ASHLAR_MESHER_DUAL_CONTOURING)
        return false;
    for (ptrdiff_t i = 0; i < 9; i++) {
        const shore_cell *other = cell + i % 3 - 1 + (i / 3 - 1) * SIDE;
        if (other->ground < 1 && other->steps != 0) return false;
    }
    return true;
}

/* Floods a cell from the highest of its neighbours that are fewer than `steps` from a liquid. A dam
 * holds even if its cells touch only at their corners. */
static void flood_cell(shore_cell *cell, uint8_t steps, bool is_rim) {
    for (ptrdiff_t i = 0; i < 9; i++) {
        const ptrdiff_t u = i % 3 - 1;
        const ptrdiff_t v = (i / 3 - 1) * SIDE;
        const shore_cell *from = cell + u + v;
        if (from->steps >= steps || from->level <= cell->level) continue;
        const float top = top_of(from);
        if (is_rim || (cell->ground < top && (cell[u].ground < top || cell[v].ground < top)))
            *cell = (shore_cell){cell->ground, from->liquid, from->level, steps};
    }
}

/* Each step is right for one ring of cells fewer, and the last for the ring around the chunk. */
static void flood(shore_layer *layer) {
    for (int32_t steps = 1; steps <= FLOOD_STEPS; steps++) {
        for (int32_t v = layer->range[0] + steps; v <= layer->range[1] - steps; v++) {
            for (int32_t u = layer->range[0] + steps; u <= layer->range[1] - steps; u++) {
                shore_cell *cell = cell_at(layer, u, v);
                if (cell->ground == 0 || cell->ground > 1 || cell->steps != DRY) continue;
                flood_cell(cell, (uint8_t)steps, steps == 1 && is_rounded_rim(layer, cell));
            }
        }
    }
}

typedef struct shore_corner {
    ashlar_material_id liquid; /* Air if the shore does not reach it. */
    float height;
} shore_corner;

/* The corner between `lowest` and the three cells after it. Where the liquid's own cells touch it,
 * it is as high as they draw it. */
static shore_corner find_corner(const shore_layer *layer, const shore_cell *lowest) {
    const shore_cell *around[4] = {lowest, lowest + 1, lowest + SIDE, lowest + SIDE + 1};
    const shore_cell *nearest = lowest;
    for (int i = 1; i < 4; i++) {
        if (around[i]->steps < nearest->steps) nearest = around[i];
    }
    if (nearest->steps == DRY) return (shore_corner){ASHLAR_AIR, 0};
    int32_t sum = 0;
    int32_t count = 0;
    for (int i = 0; i < 4; i++) {
        const bool is_flooded = around[i]->steps > 0 && around[i]->steps != DRY;
        if (around[i] != nearest &&
            ((is_flooded && nearest->steps == 0) ||
             !ashlari_is_same_liquid(layer->world->materials, nearest->liquid, around[i]->liquid)))
            continue;
        if (around[i]->level == FULL) return (shore_corner){nearest->liquid, 1};
        sum += 16 * around[i]->level;
        count++;
    }
    const int32_t mean = (sum + count / 2) / ashlari_max(count, 1);
    return (shore_corner){nearest->liquid, (float)mean / 256};
}

/* The height of the shore at the corner, the middle of an edge or the centre of a cell: `at` is in
 * half cells. Where the shore ends, it dips under the ground. */
static float height_at(const shore_cell *cell, const shore_corner corners[4], const int32_t at[2]) {
    float sum = 0;
    float count = 0;
    for (int32_t i = 0; i < 4; i++) {
        if (corners[i].liquid == ASHLAR_AIR || at[0] == 2 - 2 * (i % 2) || at[1] == 2 - 2 * (i / 2))
            continue;
        sum += corners[i].height;
        count++;
    }
    ASHLARI_ASSERT(count > 0);
    const shore_cell *other = cell + (at[0] - 1) + (ptrdiff_t)(at[1] - 1) * SIDE;
    if ((at[0] != 1 && at[1] != 1) || cell->steps != DRY || other->steps != DRY) return sum / count;
    const float ground = (cell->ground + (other->ground > 0 ? other->ground : cell->ground)) / 2;
    return (float)ashlari_fmin(sum / count, ground - ASHLARI_SHORE_DEPTH);
}

/* Under other ground, a shore takes the brightest light around. */
static ashlari_point_shade shade_under_ground(const ashlari_cell_shading *cell) {
    ashlari_point_shade shade = {.ambient = cell->flags & ASHLAR_MESH_OCCLUSION ? 85 : 255};
    const ashlar_box own = ashlari_box_at(cell->at);
    const ashlar_box around = ashlari_box_grow(&own, 1);
    ASHLARI_EACH_IN_BOX (at, &around) {
        if (ashlari_is_opaque_around(cell->halo, at)) continue;
        const ashlar_vertex_light light = ashlari_cell_light(cell->halo, cell->flags, at);
        if (ashlari_brightest(light) <= shade.light) continue;
        shade.channels = light;
        shade.light = ashlari_brightest(light);
    }
    return shade;
}

/* Adds the square of a cell that begins at corner `first`, and is `size` half cells wide. */
static ashlar_status add_square(const shore_layer *layer, ashlari_cell_shading *shading,
                                const shore_cell *cell, const shore_corner corners[4], int first,
                                int32_t size) {
    const int face = 2 * layer->up + 1;
    const int axes[2] = {0, 3 - layer->up};
    int32_t above[3] = {shading->at[0], shading->at[1], shading->at[2]};
    above[layer->up]++;
    const bool is_covered = ashlari_is_opaque_around(shading->halo, above);
    ashlari_polygon polygon = {.count = 4};
    for (int i = 0; i < 4; i++) {
        float *point = polygon.corners[i];
        int32_t at[2];
        for (int k = 0; k < 2; k++) {
            at[k] = (first >> k & 1) + size * ashlari_corner_is_high(face, i, axes[k]);
            point[axes[k]] = (float)at[k] / 2;
        }
        point[layer->up] = 1;
        polygon.shades[i] = !is_covered ? ashlari_shade_point(shading, face, point)
                            : i == 0    ? shade_under_ground(shading)
                                        : polygon.shades[0];
        point[layer->up] = height_at(cell, corners, at);
    }
    return ashlari_add_liquid_polygon(layer->geometry, layer->chunk, shading->at, face,
                                      corners[first].liquid, &polygon);
}

/* A flooded cell is covered whole. Any other gets the quarters at the corners that are reached. */
static ashlar_status add_cell(shore_layer *layer, int32_t u, int32_t v) {
    const shore_cell *cell = cell_at(layer, u, v);
    if (cell->ground == 0) return ASHLAR_OK;
    shore_corner corners[4];
    for (int32_t i = 0; i < 4; i++)
        corners[i] = find_corner(layer, cell_at(layer, u - 1 + i % 2, v - 1 + i / 2));
    int32_t at[3];
    locate(layer, u, v, at);
    ashlari_cell_shading shading;
    ashlari_cell_shading_open(&shading, layer->chunk->halo, layer->geometry->options->flags, at);
    if (cell->steps != DRY) return add_square(layer, &shading, cell, corners, 0, 2);
    for (int i = 0; i < 4; i++) {
        if (corners[i].liquid != ASHLAR_AIR)
            ASHLARI_TRY(add_square(layer, &shading, cell, corners, i, 1));
    }
    return ASHLAR_OK;
}

static ashlar_status add_layer(shore_layer *layer) {
    bool is_wet = false;
    for (int32_t v = layer->range[0]; v <= layer->range[1]; v++) {
        for (int32_t u = layer->range[0]; u <= layer->range[1]; u++) {
            int32_t at[3];
            locate(layer, u, v, at);
            *cell_at(layer, u, v) = read_cell(layer, at);
            is_wet |= cell_at(layer, u, v)->steps != DRY;
        }
    }
    if (!is_wet) return ASHLAR_OK;
    if (layer->chunk->lod == 0) flood(layer);
    const ashlar_box *cells = &layer->chunk->cells;
    for (int32_t v = cells->min[0]; v <= cells->max[0]; v++) {
        for (int32_t u = cells->min[0]; u <= cells->max[0]; u++) ASHLARI_TRY(add_cell(layer, u, v));
    }
    return ASHLAR_OK;
}

/* A bit for each layer of a chunk of level 0 in which a liquid with none above it may be in reach.
 * Where one liquid lies on another, only the upper has a shore. */
static uint32_t find_layers_with_tops(const shore_layer *layer) {
    const ashlar_halo *world = layer->world;
    uint32_t layers = 0;
    for (int32_t i = 0; i < 9; i++) {
        int32_t at[3] = {i % 3 - 1, 0, 0};
        at[3 - layer->up] = i / 3 - 1;
        for (int axis = 0; axis < 3; axis++) at[axis] += layer->chunk->offset[axis] / 16;
        const ashlari_view view = ashlari_halo_view(world, at[0], at[1], at[2]);
        if (!ashlari_view_any(view, ashlari_is_wet, world->materials)) continue;
        at[layer->up]++;
        ashlari_mask wet;
        ashlari_mask above;
        ashlari_mask tops;
        ashlari_view_select(view, ashlari_is_wet, world->materials, &wet);
        ashlari_view_select(ashlari_halo_view(world, at[0], at[1], at[2]), ashlari_is_wet,
                            world->materials, &above);
        if (!ashlari_find_exposed(&wet, 2 * layer->up + 1, &wet, &above, &tops)) continue;
        for (uint32_t row = 0; row < 256; row++)
            layers |= (uint32_t)(tops.rows[row] != 0) << (layer->up == 1 ? row % 16 : row / 16);
    }
    return layers;
}

ashlar_status ashlari_add_shores(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk,
                                 const ashlar_halo *world) {
    ASHLARI_TRY(ashlari_add_shore_sides(geometry, chunk));
    shore_layer layer;
    layer.geometry = geometry;
    layer.chunk = chunk;
    layer.world = world;
    layer.up = world->settings.up == ASHLAR_UP_Z ? 2 : 1;
    const ashlar_halo *halo = chunk->halo;
    const uint32_t looks =
        ashlari_view_looks(ashlari_halo_view(halo, 0, 0, 0), halo->materials) |
        ashlari_view_looks(ashlari_view_beyond(halo, 2 * layer.up + 1), halo->materials);
    if (!(looks & ASHLARI_LOOK_OPAQUE)) return ASHLAR_OK;
    const int32_t reach = chunk->lod == 0 ? ASHLARI_SHORE_REACH : 1;
    layer.range[0] = chunk->cells.min[0] - reach;
    layer.range[1] = chunk->cells.max[0] + reach;
    const uint32_t layers = chunk->lod == 0 ? find_layers_with_tops(&layer) : UINT32_MAX;
    for (layer.height = chunk->cells.min[0]; layer.height <= chunk->cells.max[0]; layer.height++) {
        if (layers >> layer.height & 1) ASHLARI_TRY(add_layer(&layer));
    }
    return ASHLAR_OK;
}
