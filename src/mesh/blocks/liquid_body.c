/* Reading the levels and the light around a cell of liquid. */
#include "mesh/blocks/liquid_body.h"

#include "surface/field.h"

/* A fill is a level from 1 to 16, or one of these. A full cell draws its neighbours' tops up to
 * its own, whereas a level of 16 only counts toward their mean. */
enum { FULL = 17, DRY = 18 };

enum { OPEN = 1, CLOSED = 2 };

static const int32_t STRIDES[3] = {1, 18, 18 * 18};

void ashlari_liquid_body_open(ashlari_liquid_body *body, const ashlari_free_chunk *chunk,
                              uint32_t flags, ashlar_material_id liquid) {
    body->chunk = chunk;
    body->flags = flags;
    body->up = chunk->halo->settings.up == ASHLAR_UP_Z ? 2 : 1;
    body->liquid = liquid;
    memset(body->known, 0, sizeof body->known);
    memset(body->fills, 0, sizeof body->fills);
    if (flags & ASHLARI_MESH_SHADED) memset(body->openings, 0, sizeof body->openings);
}

ASHLARI_INLINE int32_t padded_index(const int32_t at[3]) {
    return at[0] + 1 + STRIDES[1] * (at[1] + 1) + STRIDES[2] * (at[2] + 1);
}

ASHLARI_INLINE void find_cell(int32_t index, int32_t out_at[3]) {
    ASHLARI_ASSERT(index >= 0 && index < ASHLARI_PADDED_CELLS);
    out_at[0] = index % 18 - 1;
    out_at[1] = index / 18 % 18 - 1;
    out_at[2] = index / (18 * 18) - 1;
}

/* The fill of a cell of `material` that has no liquid above it. */
ASHLARI_INLINE uint8_t fill_of(ashlari_liquid_body *body, ashlar_material_id material) {
    struct ashlari_known_level *known = &body->known[material % 16];
    if (known->fill && known->material == material) return known->fill;
    const ashlari_material_table *materials = body->chunk->halo->materials;
    const ashlar_material_id liquid = ashlari_liquid_in(materials, material);
    known->material = material;
    if (!ashlari_is_same_liquid(materials, liquid, body->liquid)) return known->fill = DRY;
    const uint8_t level = ashlari_traits_of(materials, liquid)->definition->material.liquid_level;
    return known->fill = level ? level : FULL;
}

/* Above LOD 0 a liquid fills its cells, so finer water rises to meet it. */
static ASHLARI_NOINLINE uint8_t read_fill(ashlari_liquid_body *body, int32_t index) {
    const ashlar_halo *halo = body->chunk->halo;
    int32_t at[3];
    find_cell(index, at);
    const uint8_t fill = fill_of(body, ashlari_material_around(halo, at));
    const bool is_full =
        fill < FULL &&
        (body->chunk->coarse >> ashlari_neighbor_index(at[0] >> 4, at[1] >> 4, at[2] >> 4) & 1 ||
         fill_of(body, ashlari_material_beyond(halo, at, 2 * body->up + 1)) != DRY);
    return body->fills[index] = is_full ? FULL : fill;
}

ASHLARI_INLINE int32_t fill_at(ashlari_liquid_body *body, int32_t index) {
    return body->fills[index] ? body->fills[index] : read_fill(body, index);
}

/* The cell across the corner counts only if the liquid reaches it through a side. */
static int32_t corner_height(int32_t own, int32_t side, int32_t other_side, int32_t across) {
    const int32_t fills[4] = {own, side, other_side,
                              side == DRY && other_side == DRY ? DRY : across};
    int32_t sum = 0;
    int32_t count = 0;
    for (int i = 0; i < 4; i++) {
        if (fills[i] == FULL) return ASHLARI_FULL_HEIGHT;
        if (fills[i] == DRY) continue;
        sum += fills[i] * (ASHLARI_FULL_HEIGHT / 16);
        count++;
    }
    ASHLARI_ASSERT(count > 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the cell's own fill is never dry. */
    return (sum + count / 2) / count;
}

void ashlari_liquid_corners(ashlari_liquid_body *body, const int32_t at[3],
                            int32_t out_heights[4]) {
    const int32_t index = padded_index(at);
    const int32_t own = fill_at(body, index);
    ASHLARI_ASSERT(own != DRY);
    for (int corner = 0; corner < 4; corner++)
        out_heights[corner] = ashlari_min(own, 16) * (ASHLARI_FULL_HEIGHT / 16);
    /* This must come first: where no liquid has a level, the halo lacks the diagonal chunks. */
    if (own == FULL) return;
    const int32_t stride = STRIDES[3 - body->up];
    ASHLARI_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int32_t u = corner & 1 ? 1 : -1;
        const int32_t v = corner & 2 ? stride : -stride;
        const int32_t side = fill_at(body, index + u);
        const int32_t other_side = fill_at(body, index + v);
        const int32_t across = fill_at(body, index + u + v);
        if ((side ^ own) | (other_side ^ own) | (across ^ own))
            out_heights[corner] = corner_height(own, side, other_side, across);
    }
}

static ASHLARI_NOINLINE void read_opening(ashlari_liquid_body *body, int32_t index) {
    int32_t at[3];
    find_cell(index, at);
    const ashlar_vertex_light light = ashlari_cell_light(body->chunk->halo, body->flags, at);
    memcpy(&body->lights[index], &light, sizeof light);
    body->openings[index] = ashlari_is_opaque_around(body->chunk->halo, at) ? CLOSED : OPEN;
}

bool ashlari_liquid_has_even_shade(ashlari_liquid_body *body, const int32_t at[3], int face,
                                   ashlari_point_shade *out_shade) {
    *out_shade = (ashlari_point_shade){{{ASHLARI_FULL_LIGHT}}, ASHLARI_FULL_LIGHT, 255};
    if (!(body->flags & ASHLARI_MESH_SHADED)) return true;
    const int axis = face / 2;
    const int32_t front = padded_index(at) + (face & 1 ? STRIDES[axis] : -STRIDES[axis]);
    const int32_t u = STRIDES[(axis + 1) % 3];
    const int32_t v = STRIDES[(axis + 2) % 3];
    if (!body->openings[front]) read_opening(body, front);
    ASHLARI_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        const int32_t index = front + (i % 3 - 1) * u + (i / 3 - 1) * v;
        if (!body->openings[index]) read_opening(body, index);
        if (body->openings[index] == CLOSED || body->lights[index] != body->lights[front])
            return false;
    }
    memcpy(&out_shade->channels, &body->lights[front], sizeof out_shade->channels);
    out_shade->light = ashlari_brightest(out_shade->channels);
    return true;
}

void ashlari_liquid_open_shading(ashlari_liquid_body *body, const int32_t at[3], int face,
                                 ashlari_cell_shading *out_shading) {
    static const int32_t sample_strides[3] = {1, 3, 9};
    ashlari_cell_shading_open(out_shading, body->chunk->halo, body->flags, at);
    if (!(body->flags & ASHLARI_MESH_SHADED)) return;
    const int32_t middle = padded_index(at);
    const int axes[3] = {face / 2, (face / 2 + 1) % 3, (face / 2 + 2) % 3};
    ASHLARI_UNROLL
    for (int32_t i = 0; i < 9; i++) {
        const int32_t steps[3] = {face & 1 ? 1 : -1, i % 3 - 1, i / 3 - 1};
        int32_t index = middle;
        int32_t sample = 13;
        for (int k = 0; k < 3; k++) {
            index += steps[k] * STRIDES[axes[k]];
            sample += steps[k] * sample_strides[axes[k]];
        }
        if (!body->openings[index]) read_opening(body, index);
        ashlar_vertex_light light;
        memcpy(&light, &body->lights[index], sizeof light);
        ashlari_cell_shading_set(out_shading, sample, body->openings[index] == OPEN, light);
    }
}
