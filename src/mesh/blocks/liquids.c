/* The surface of liquids that have a level, or that something stands in. Plain cubes of liquid are
 * left to the kernel.
 *
 * For each liquid and direction, masks find the cells that do not face the same liquid or rock, so
 * deep water costs no visit. A face that is flat and evenly shaded is set aside, and those are
 * merged greedily. Any other becomes a polygon of its own: a sloping top, or a side that is clipped
 * to the slope and cut around the shape that stands in the cell. */
#include "base/error.h"
#include "mesh/blocks/liquid_body.h"

/* How far a face is moved into its cell, in cells, where a see-through block that stands in the
 * liquid has a face in the same plane. Without it the two would z-fight. */
#define COPLANAR_INSET (1.0F / ASHLARI_FULL_HEIGHT)

/* A face that can merge with its equals. */
typedef struct flat_face {
    ashlar_vertex_light light;
    ashlar_material_id liquid;
    uint8_t depth; /* From the top of the cell down to the liquid, in units of height. */
    uint8_t ambient;
} flat_face;

typedef struct liquid_mesher {
    ashlari_free_geometry *geometry;
    ashlari_liquid_body body;
    int face; /* The direction at hand. */
    ashlari_mask has_flat;
    flat_face flats[ASHLAR_CHUNK_CELLS];
} liquid_mesher;

/* A cell whose face in the direction at hand may be visible. */
typedef struct wet_cell {
    int32_t at[3];
    const ashlari_traits *own;
    ashlar_material_id liquid;
    ashlar_material_id beyond;
    /* Of its top, over the four corners of the face, in the order of mesh/buffers/corners.h. */
    int32_t heights[4];
} wet_cell;

static bool is_top(const liquid_mesher *mesher) {
    return mesher->face == 2 * mesher->body.up + 1;
}

/* Textures lie as on a cube. */
static ashlar_status place_polygon(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk,
                                   const int32_t at[3], uint32_t face, ashlar_material_id liquid,
                                   ashlari_polygon *polygon) {
    const ashlar_halo *halo = chunk->halo;
    const ashlari_definition *definition = ashlari_traits_of(halo->materials, liquid)->definition;
    const uint32_t turn =
        ashlari_upright_turn(halo->settings.up, face) + definition->texture_turns[face];
    for (uint32_t i = 0; i < polygon->count; i++) {
        float *corner = polygon->corners[i];
        ashlari_place_point(chunk, at, corner, corner);
        for (uint32_t v = 0; v < 2; v++) {
            const uint32_t toward = ashlari_texture_direction(face, turn, v);
            polygon->uv[i][v] = toward & 1 ? corner[toward / 2] : 0 - corner[toward / 2];
        }
    }
    polygon->texture = definition->material.textures[face];
    polygon->material = liquid;
    polygon->pass = ASHLAR_PASS_LIQUID;
    return ashlari_add_polygon(geometry, polygon, false);
}

ashlar_status ashlari_add_liquid_polygon(ashlari_free_geometry *geometry,
                                         const ashlari_free_chunk *chunk, const int32_t at[3],
                                         int face, ashlar_material_id liquid,
                                         ashlari_polygon *polygon) {
    for (int axis = 0; axis < 3; axis++)
        polygon->normal[axis] = axis != face / 2 ? 0.0F : face & 1 ? 1.0F : -1.0F;
    return place_polygon(geometry, chunk, at, (uint32_t)face, liquid, polygon);
}

/* The same, but a top has the normal of its slope. */
static ashlar_status add_polygon(const liquid_mesher *mesher, const int32_t at[3],
                                 ashlar_material_id liquid, ashlari_polygon *polygon) {
    const ashlari_free_chunk *chunk = mesher->body.chunk;
    if (is_top(mesher) &&
        ashlari_quad_normal((const float (*)[3])polygon->corners, polygon->normal))
        return place_polygon(mesher->geometry, chunk, at, (uint32_t)mesher->face, liquid, polygon);
    return ashlari_add_liquid_polygon(mesher->geometry, chunk, at, mesher->face, liquid, polygon);
}

/* Makes a polygon of the side of a box that faces the direction at hand. */
static void set_rectangle(const liquid_mesher *mesher, const float min[3], const float max[3],
                          ashlari_polygon *polygon) {
    const int face = mesher->face;
    polygon->count = 4;
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            const bool is_high = face == 2 * axis + 1 || ashlari_corner_is_high(face, corner, axis);
            polygon->corners[corner][axis] = is_high ? max[axis] : min[axis];
        }
    }
}

/* The height of the liquid over a point of the face, in cells. */
static float height_over(const liquid_mesher *mesher, const wet_cell *cell, const float point[3]) {
    const float u = point[ashlari_first_edge_axis(mesher->face)];
    const float v = point[ashlari_last_edge_axis(mesher->face)];
    const int32_t *heights = cell->heights;
    const float near = (float)heights[0] + (float)(heights[1] - heights[0]) * u;
    const float far = (float)heights[3] + (float)(heights[2] - heights[3]) * u;
    return (near + (far - near) * v) / ASHLARI_FULL_HEIGHT;
}

/* Clips a rectangle to what lies under the liquid's top (Sutherland and Hodgman). */
static void clip_to_top(const liquid_mesher *mesher, const wet_cell *cell,
                        ashlari_polygon *polygon) {
    float corners[4][3];
    float depths[4];
    memcpy(corners, polygon->corners, sizeof corners);
    for (int i = 0; i < 4; i++)
        depths[i] = height_over(mesher, cell, corners[i]) - corners[i][mesher->body.up];
    polygon->count = 0;
    for (int i = 0; i < 4; i++) {
        const int next = (i + 1) % 4;
        if (depths[i] >= 0) memcpy(polygon->corners[polygon->count++], corners[i], sizeof *corners);
        if (depths[i] * depths[next] >= 0) continue;
        ASHLARI_ASSERT(polygon->count < 5);
        const double t = (double)depths[i] / (double)(depths[i] - depths[next]);
        for (int axis = 0; axis < 3; axis++)
            polygon->corners[polygon->count][axis] =
                corners[i][axis] + (float)(t * (double)(corners[next][axis] - corners[i][axis]));
        polygon->count++;
    }
}

/* Where only one corner of a top differs, splits it through that corner. The other diagonal would
 * leave a horizontal triangle, which could z-fight with the block that stands in the cell. */
static void choose_diagonal(const wet_cell *cell, ashlari_polygon *polygon) {
    const int32_t *heights = cell->heights;
    if (heights[0] != heights[2] || (heights[1] == heights[0]) == (heights[3] == heights[0]))
        return;
    memcpy(polygon->corners[4], polygon->corners[0], sizeof *polygon->corners);
    memmove(polygon->corners, polygon->corners + 1, 4 * sizeof *polygon->corners);
}

/* A top is lit from the cell above however low it lies, as the top of a plain cube of liquid is. */
static void shade_polygon(const liquid_mesher *mesher, ashlari_cell_shading *shading,
                          ashlari_polygon *polygon) {
    for (uint32_t i = 0; i < polygon->count; i++) {
        float point[3];
        memcpy(point, polygon->corners[i], sizeof point);
        point[mesher->face / 2] = (float)(mesher->face & 1);
        polygon->shades[i] = ashlari_shade_point(shading, mesher->face, point);
    }
}

/* Adds the parts of a face that lie in `rectangles`. */
static ashlar_status add_parts(liquid_mesher *mesher, const wet_cell *cell,
                               const ashlari_rectangle *rectangles, size_t count, float inset) {
    const int face = mesher->face;
    ashlari_cell_shading shading;
    ashlari_liquid_open_shading(&mesher->body, cell->at, mesher->face, &shading);
    for (const ashlari_rectangle *part = rectangles; part < rectangles + count; part++) {
        float min[3];
        float max[3];
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = (float)part->box.min[axis] / 16;
            max[axis] = (float)part->box.max[axis] / 16;
        }
        ashlari_polygon polygon;
        set_rectangle(mesher, min, max, &polygon);
        if (is_top(mesher)) {
            choose_diagonal(cell, &polygon);
        } else {
            clip_to_top(mesher, cell, &polygon);
        }
        if (polygon.count < 3) continue;
        shade_polygon(mesher, &shading, &polygon);
        for (uint32_t i = 0; i < polygon.count; i++) {
            float *corner = polygon.corners[i];
            if (is_top(mesher)) corner[face / 2] = height_over(mesher, cell, corner);
            corner[face / 2] += face & 1 ? -inset : inset;
        }
        ASHLARI_TRY(add_polygon(mesher, cell->at, cell->liquid, &polygon));
    }
    return ASHLAR_OK;
}

/* Adds what a shape's surface covers of the plane that is `depth` sixteenths along the axis of
 * `face`. False if that is nothing. */
static bool add_cover(const ashlari_traits *traits, int face, int depth, ashlari_stencil *cover) {
    if (traits->look != ASHLARI_LOOK_SHAPE) return false;
    const ashlari_outline *outline = ashlari_outline_of(traits);
    uint32_t any = 0;
    for (int row = 0; row < 16 && depth == 16 * (face & 1); row++) {
        cover->rows[row] |= outline->sides[face].rows[row];
        any |= outline->sides[face].rows[row];
    }
    for (uint32_t i = 0; i < outline->inner_count; i++) {
        const ashlar_material_box *box = &outline->inner[i].box;
        if (outline->inner[i].face != face || box->min[face / 2] != depth) continue;
        const int across = (face / 2 + 1) % 3;
        const int down = (face / 2 + 2) % 3;
        any = (uint32_t)ashlari_bit_span(box->min[across], box->max[across] - 1);
        for (int row = box->min[down]; row < box->max[down]; row++)
            cover->rows[row] |= (uint16_t)any;
    }
    return any != 0;
}

/* Adds a face without what opaque shapes cover of it. `cover` is that of the cell's own. */
static ashlar_status add_cut_face(liquid_mesher *mesher, const wet_cell *cell, int depth,
                                  ashlari_stencil cover) {
    const ashlari_traits *beyond =
        ashlari_traits_of(mesher->body.chunk->halo->materials, cell->beyond);
    if (beyond->pass == ASHLAR_PASS_OPAQUE && depth % 16 == 0)
        (void)add_cover(beyond, mesher->face ^ 1, 16 - depth, &cover);
    for (int row = 0; row < 16; row++) cover.rows[row] ^= 0xFFFF;
    ashlari_rectangle rectangles[ASHLARI_MAX_STENCIL_RECTANGLES];
    return add_parts(mesher, cell, rectangles,
                     ashlari_stencil_cut(cover, mesher->face, depth, rectangles), 0);
}

/* Whether all of a face has one shade. */
static bool find_one_shade(liquid_mesher *mesher, const wet_cell *cell,
                           ashlari_point_shade *out_shade) {
    if (ashlari_liquid_has_even_shade(&mesher->body, cell->at, mesher->face, out_shade))
        return true;
    ashlari_cell_shading shading;
    ashlari_liquid_open_shading(&mesher->body, cell->at, mesher->face, &shading);
    ashlari_polygon whole;
    set_rectangle(mesher, (const float[3]){0, 0, 0}, (const float[3]){1, 1, 1}, &whole);
    shade_polygon(mesher, &shading, &whole);
    *out_shade = whole.shades[0];
    return memcmp(whole.shades, whole.shades + 1, 3 * sizeof *whole.shades) == 0;
}

static void read_cell(liquid_mesher *mesher, uint32_t index, wet_cell *out_cell) {
    const ashlar_halo *halo = mesher->body.chunk->halo;
    const int face = mesher->face;
    wet_cell *cell = out_cell;
    for (int axis = 0; axis < 3; axis++) cell->at[axis] = (int32_t)(index >> 4 * axis & 15);
    const ashlar_material_id material =
        ashlari_view_material(ashlari_halo_view(halo, 0, 0, 0), index);
    cell->own = ashlari_traits_of(halo->materials, material);
    cell->liquid = ashlari_liquid_in(halo->materials, material);
    cell->beyond = ashlari_material_beyond(halo, cell->at, face);
    int32_t heights[4];
    ashlari_liquid_corners(&mesher->body, cell->at, heights);
    const int other = 3 - mesher->body.up;
    for (int corner = 0; corner < 4; corner++) {
        const bool high_x = face == ASHLAR_FACE_POS_X || ashlari_corner_is_high(face, corner, 0);
        const bool high_other =
            face == 2 * other + 1 || ashlari_corner_is_high(face, corner, other);
        cell->heights[corner] =
            face == 2 * mesher->body.up ? ASHLARI_FULL_HEIGHT : heights[high_x + 2 * high_other];
    }
}

/* Adds the face of one cell, or sets it aside for merging. */
static ashlar_status add_face(liquid_mesher *mesher, uint32_t index) {
    const int face = mesher->face;
    wet_cell cell;
    read_cell(mesher, index, &cell);
    const int32_t height = cell.heights[0];
    const bool is_flat =
        cell.heights[1] == height && cell.heights[2] == height && cell.heights[3] == height;
    /* The plane of the face in sixteenths, or -1 for a top that lies in no such plane. */
    const int depth = !is_top(mesher)               ? 16 * (face & 1)
                      : is_flat && height % 16 == 0 ? height / 16
                                                    : -1;
    const bool is_on_side = depth % 16 == 0;
    if (is_on_side &&
        ashlari_hides_face(mesher->body.chunk->halo->materials, cell.beyond, cell.liquid, face))
        return ASHLAR_OK;

    ashlari_stencil cover = {{0}};
    const bool is_coplanar = add_cover(cell.own, face, depth, &cover) ||
                             (is_on_side && cell.own->look & ASHLARI_LOOK_CUBES);
    if (is_coplanar && cell.own->pass == ASHLAR_PASS_OPAQUE)
        return add_cut_face(mesher, &cell, depth, cover);
    ashlari_point_shade shade;
    if (is_coplanar || !is_flat || !find_one_shade(mesher, &cell, &shade)) {
        const ashlari_rectangle whole = {{{0, 0, 0}, {16, 16, 16}}, (ashlar_face)face};
        return add_parts(mesher, &cell, &whole, 1, is_coplanar ? COPLANAR_INSET : 0);
    }
    mesher->flats[index] = (flat_face){shade.channels, cell.liquid,
                                       (uint8_t)(ASHLARI_FULL_HEIGHT - height), shade.ambient};
    mesher->has_flat.rows[index >> 4] |= (uint16_t)(1U << (index & 15));
    return ASHLAR_OK;
}

/* Whether `count` flat faces, from `index` on and `stride` apart, all equal `face`. */
static bool are_alike(const liquid_mesher *mesher, const flat_face *face, uint32_t index,
                      uint32_t stride, uint32_t count) {
    for (; count > 0; count--, index += stride) {
        if (!ashlari_mask_get(&mesher->has_flat, index) ||
            memcmp(&mesher->flats[index], face, sizeof *face) != 0)
            return false;
    }
    return true;
}

/* Adds the largest rectangle of equal flat faces that begins at `index`. Sides that are not full
 * never lie above one another, since the lower would then be full. */
static ashlar_status add_merged(liquid_mesher *mesher, uint32_t index) {
    const flat_face *first = &mesher->flats[index];
    const int axes[2] = {mesher->face < 2 ? 1 : 0, mesher->face < 4 ? 2 : 1};
    const int32_t at[3] = {(int32_t)(index & 15), (int32_t)(index >> 4 & 15),
                           (int32_t)(index >> 8)};
    uint32_t size[3] = {1, 1, 1};
    for (int i = 0; i < 2 && mesher->geometry->options->mesher != ASHLAR_MESHER_FACES; i++) {
        const int axis = axes[i];
        while ((uint32_t)at[axis] + size[axis] < 16 &&
               are_alike(mesher, first, index + (size[axis] << 4 * axis), 1U << 4 * axes[!i],
                         size[axes[!i]]))
            size[axis]++;
    }
    ashlar_box cells = ashlari_box_at(at);
    float max[3];
    for (int axis = 0; axis < 3; axis++) {
        cells.max[axis] += (int32_t)size[axis] - 1;
        max[axis] = (float)size[axis];
    }
    ashlari_mask_fill(&mesher->has_flat, &cells, false);
    ASHLARI_ASSERT(first->depth == 0 || size[mesher->body.up] == 1);
    max[mesher->body.up] -= (float)first->depth / ASHLARI_FULL_HEIGHT;
    ashlari_polygon polygon;
    set_rectangle(mesher, (const float[3]){0, 0, 0}, max, &polygon);
    for (int i = 0; i < 4; i++)
        polygon.shades[i] =
            (ashlari_point_shade){first->light, ashlari_brightest(first->light), first->ambient};
    return add_polygon(mesher, at, first->liquid, &polygon);
}

static ashlar_status add_direction(liquid_mesher *mesher, const ashlari_mask *cells) {
    memset(&mesher->has_flat, 0, sizeof mesher->has_flat);
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(cells->rows + row); bits; bits &= bits - 1)
            ASHLARI_TRY(add_face(mesher, 16 * row + ashlari_lowest_bit(bits)));
    }
    for (uint32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits; (bits = ashlari_load64(mesher->has_flat.rows + row)) != 0;)
            ASHLARI_TRY(add_merged(mesher, 16 * row + ashlari_lowest_bit(bits)));
    }
    return ASHLAR_OK;
}

typedef struct liquid_test {
    const ashlari_material_table *materials;
    ashlar_material_id liquid;
    bool or_opaque;
} liquid_test;

static bool holds_liquid(const void *user, ashlar_material_id material) {
    const liquid_test *test = user;
    if (ashlari_traits_of(test->materials, material)->opaque_cube) return test->or_opaque;
    return ashlari_is_same_liquid(test->materials, test->liquid,
                                  ashlari_liquid_in(test->materials, material));
}

bool ashlari_find_exposed(const ashlari_mask *cells, int face, const ashlari_mask *own,
                          const ashlari_mask *next, ashlari_mask *out_exposed) {
    const int32_t step = (face < 4 ? 1 : 16) * (face & 1 ? 1 : -1);
    for (int32_t row = 0; row < 256 && face == ASHLAR_FACE_NEG_X; row++)
        out_exposed->rows[row] = (uint16_t)(own->rows[row] << 1 | next->rows[row] >> 15);
    for (int32_t row = 0; row < 256 && face == ASHLAR_FACE_POS_X; row++)
        out_exposed->rows[row] = (uint16_t)(own->rows[row] >> 1 | next->rows[row] << 15);
    if (face >= 2) {
        /* Shift all rows, and then mend the sixteen whose neighbours are in the next chunk. */
        memcpy(out_exposed->rows + ashlari_max(-step, 0), own->rows + ashlari_max(step, 0),
               (size_t)(256 - ashlari_max(step, -step)) * sizeof *own->rows);
        for (int32_t i = 0; i < 16; i++) {
            const int32_t row = i * (face < 4 ? 16 : 1) + (face & 1 ? 15 * step : 0);
            out_exposed->rows[row] = next->rows[row - 15 * step];
        }
    }
    uint16_t any = 0;
    for (size_t row = 0; row < 256; row++) {
        out_exposed->rows[row] = (uint16_t)(cells->rows[row] & ~out_exposed->rows[row]);
        any |= out_exposed->rows[row];
    }
    return any != 0;
}

/* Adds the surface of the liquid in cell `index`, and removes that liquid's cells from `pending`.
 * `*mesher` is allocated when the first face is found. */
static ashlar_status add_liquid(ashlari_free_geometry *geometry, const ashlari_free_chunk *chunk,
                                uint32_t index, ashlari_mask *pending, liquid_mesher **mesher) {
    const ashlar_halo *halo = chunk->halo;
    const ashlari_view view = ashlari_halo_view(halo, 0, 0, 0);
    liquid_test test = {halo->materials,
                        ashlari_liquid_in(halo->materials, ashlari_view_material(view, index)),
                        false};
    ashlari_mask closed[2]; /* The same liquid, and that with opaque cubes too. */
    for (int i = 0; i < 2; i++, test.or_opaque = true)
        ashlari_view_select(view, holds_liquid, &test, &closed[i]);
    ashlari_mask cells;
    for (size_t row = 0; row < 256; row++) {
        cells.rows[row] = pending->rows[row] & closed[0].rows[row];
        pending->rows[row] ^= cells.rows[row];
    }
    bool is_open = false;
    for (int face = 0; face < 6; face++) {
        /* A top that lies low can be seen under an opaque cube. */
        test.or_opaque =
            face != (halo->settings.up == ASHLAR_UP_Z ? ASHLAR_FACE_POS_Z : ASHLAR_FACE_POS_Y);
        ashlari_mask next;
        ashlari_mask exposed;
        ashlari_view_select(ashlari_view_beyond(halo, face), holds_liquid, &test, &next);
        if (!ashlari_find_exposed(&cells, face, &closed[test.or_opaque], &next, &exposed)) continue;
        if (!*mesher) *mesher = ashlari_allocate(halo->heap, sizeof **mesher);
        if (!*mesher) return ASHLAR_ERROR_MEMORY;
        if (!is_open)
            ashlari_liquid_body_open(&(*mesher)->body, chunk, geometry->options->flags,
                                     test.liquid);
        is_open = true;
        (*mesher)->geometry = geometry;
        (*mesher)->face = face;
        ASHLARI_TRY(add_direction(*mesher, &exposed));
    }
    return ASHLAR_OK;
}

ashlar_status ashlari_add_liquids(ashlari_free_geometry *geometry,
                                  const ashlari_free_chunk *chunk) {
    ashlari_mask pending;
    if (!ashlari_select_features(chunk, ASHLARI_LIQUID_FEATURES, &pending)) return ASHLAR_OK;
    liquid_mesher *mesher = NULL;
    ashlar_status status = ASHLAR_OK;
    for (uint32_t row = 0; row < 256; row++) {
        while (pending.rows[row] && status == ASHLAR_OK)
            status = add_liquid(geometry, chunk, 16 * row + ashlari_lowest_bit(pending.rows[row]),
                                &pending, &mesher);
    }
    ashlari_free(chunk->halo->heap, mesher, sizeof *mesher);
    return status;
}
