/* Carrying the sides and bottoms of liquids, such as a waterfall's, half a cell into smooth ground.
 * At each corner of a visible face, it goes on over a quarter of each ground cell there. */
#include "base/error.h"
#include "mesh/blocks/shores.h"

/* In cells: dual contouring takes up to this much off the middle of a bare cell beside an edge. */
#define DUAL_ROUNDING (3.0F / 16)

typedef struct liquid_face {
    ashlari_free_geometry *geometry;
    const ashlari_free_chunk *chunk;
    int face;
    int axes[2]; /* In its plane. The second is up, if either is. */
    int up;
    int32_t at[3];
} liquid_face;

static bool is_closed(const void *materials, ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->opaque_cube ||
           ashlari_is_wet(materials, material);
}

static bool has_visible_face(const liquid_face *side, const int32_t at[3]) {
    const ashlar_halo *halo = side->chunk->halo;
    return ashlari_is_wet(halo->materials, ashlari_material_around(halo, at)) &&
           !is_closed(halo->materials, ashlari_material_beyond(halo, at, side->face));
}

/* One of the four cells around a corner of the face. Both count along the two axes. */
static void find_cell(const liquid_face *side, int corner, int member, int32_t out_at[3]) {
    memcpy(out_at, side->at, sizeof side->at);
    for (int k = 0; k < 2; k++) out_at[side->axes[k]] += (corner >> k & 1) + (member >> k & 1) - 1;
}

/* How far behind the face a point of a quarter is. Bit k of `outer` is set if it is half a cell
 * from the corner along axis k. It stays in the face's plane only where it touches the liquid. */
static float depth_of(const liquid_face *side, int corner, int member, int outer) {
    if (outer == 0) return 0;
    int32_t across[3];
    find_cell(side, corner, member ^ 3 ^ outer, across);
    if (has_visible_face(side, across)) return 0;
    const bool is_dual = side->geometry->options->mesher == ASHLAR_MESHER_DUAL_CONTOURING;
    return is_dual ? DUAL_ROUNDING : ASHLARI_SHORE_DEPTH;
}

static ashlar_status add_quarter(const liquid_face *side, int corner, int member) {
    const ashlar_halo *halo = side->chunk->halo;
    const ashlar_material_id own = ashlari_material_around(halo, side->at);
    const uint32_t level =
        side->chunk->lod > 0
            ? 16
            : ashlari_liquid_height(halo->materials, own,
                                    ashlari_material_beyond(halo, side->at, 2 * side->up + 1));
    int32_t front[3] = {side->at[0], side->at[1], side->at[2]};
    front[side->face / 2] += side->face & 1 ? 1 : -1;
    const ashlar_vertex_light light =
        ashlari_cell_light(halo, side->geometry->options->flags, front);
    ashlari_polygon polygon = {.count = 4};
    for (int i = 0; i < 4; i++) {
        float *point = polygon.corners[i];
        int outer = 0;
        for (int k = 0; k < 2; k++) {
            const int halves =
                (member >> k & 1) - !ashlari_corner_is_high(side->face, i, side->axes[k]);
            point[side->axes[k]] = (float)(corner >> k & 1) + (float)halves / 2;
            outer |= (halves != 0) << k;
        }
        const float depth = depth_of(side, corner, member, outer);
        point[side->face / 2] = side->face & 1 ? 1 - depth : depth;
        if (level < 16 && point[side->up] > (float)level / 16) point[side->up] = (float)level / 16;
        polygon.shades[i] = (ashlari_point_shade){light, ashlari_brightest(light), 255};
    }
    if (polygon.corners[0][side->axes[1]] == polygon.corners[2][side->axes[1]]) return ASHLAR_OK;
    return ashlari_add_liquid_polygon(side->geometry, side->chunk, side->at, side->face,
                                      ashlari_liquid_in(halo->materials, own), &polygon);
}

/* Of the faces that share a corner, the last adds its quarters. */
static ashlar_status add_corner(const liquid_face *side, int corner) {
    int32_t at[3];
    for (int member = 4 - corner; member < 4; member++) {
        find_cell(side, corner, member, at);
        if (has_visible_face(side, at)) return ASHLAR_OK;
    }
    for (int member = 0; member < 4; member++) {
        find_cell(side, corner, member, at);
        if (ashlari_is_opaque_around(side->chunk->halo, at))
            ASHLARI_TRY(add_quarter(side, corner, member));
    }
    return ASHLAR_OK;
}

static ashlar_status add_faces(liquid_face *side, const ashlari_mask *cells) {
    const int axis = side->face / 2;
    side->axes[1] = axis == side->up ? 3 - side->up : side->up;
    side->axes[0] = 3 - axis - side->axes[1];
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(cells->rows + row); bits; bits &= bits - 1) {
            const uint32_t index = 16 * row + ashlari_lowest_bit(bits);
            for (int i = 0; i < 3; i++) side->at[i] = (int32_t)(index >> 4 * i & 15);
            if (!ashlari_box_contains(&side->chunk->cells, side->at)) continue;
            for (int corner = 0; corner < 4; corner++) ASHLARI_TRY(add_corner(side, corner));
        }
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_add_shore_sides(ashlari_free_geometry *geometry,
                                      const ashlari_free_chunk *chunk) {
    const ashlar_halo *halo = chunk->halo;
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    if (!ashlari_view_any(view, ashlari_is_wet, halo->materials)) return ASHLAR_OK;
    ashlari_mask wet;
    ashlari_mask closed;
    ashlari_view_select(view, ashlari_is_wet, halo->materials, &wet);
    ashlari_view_select(view, is_closed, halo->materials, &closed);
    liquid_face side = {geometry, chunk, .up = halo->settings.up == ASHLAR_UP_Z ? 2 : 1};
    for (side.face = 0; side.face < 6; side.face++) {
        if (side.face == 2 * side.up + 1) continue;
        ashlari_mask next;
        ashlari_mask exposed;
        ashlari_view_select(ashlari_view_beyond(halo, side.face), is_closed, halo->materials,
                            &next);
        if (ashlari_find_exposed(&wet, side.face, &closed, &next, &exposed))
            ASHLARI_TRY(add_faces(&side, &exposed));
    }
    return ASHLAR_OK;
}
