/* Weighing the materials around each vertex, and giving each triangle its palette. */
#include "mesh/smooth/blend.h"

#include "base/error.h"
#include "mesh/buffers/mesh.h"

enum { SLOTS = 4, MARGIN = 6, SIDE = 17 + 2 * MARGIN };

#define NONE UINT32_MAX

/* The exposed cells of a chunk and its margin. A row is at [z][y], and x is the bit or the last
 * index, each plus MARGIN. */
typedef struct exposure {
    uint32_t inside[SIDE][SIDE];
    uint32_t exposed[SIDE][SIDE];
    ashlar_material_id materials[SIDE][SIDE][SIDE]; /* Set only for the exposed. */
    uint32_t material_count;                        /* It stops counting above SLOTS. */
} exposure;

/* Distinct materials, in the order in which they were added. It has room for those of a triangle.
 */
typedef struct material_set {
    uint32_t count;
    ashlar_material_id materials[3 * SLOTS];
} material_set;

ASHLARI_INLINE uint32_t find_or_add(material_set *set, ashlar_material_id material) {
    uint32_t slot = 0;
    while (slot < set->count && set->materials[slot] != material) slot++;
    ASHLARI_ASSERT(slot < 3 * SLOTS);
    if (slot == set->count) set->materials[set->count++] = material;
    return slot;
}

static bool is_inside(const void *materials, ashlar_material_id material) {
    return ashlari_traits_of(materials, material)->opaque_cube;
}

static void read_inside(const ashlari_field *field, int32_t reach, exposure *out) {
    memset(out->inside, 0, sizeof out->inside);
    const ashlar_box samples = ashlari_box_cube(-reach, 16 + reach);
    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        const ashlari_view view = field->views[ashlari_neighbor_index(side[0], side[1], side[2])];
        if (view == ASHLARI_AIR_TILE) continue;
        ashlari_mask mask;
        ashlari_view_select(view, is_inside, field->materials, &mask);
        const ashlar_box part = ashlari_box_in_chunk(&samples, side);
        for (int32_t z = part.min[2]; z <= part.max[2]; z++) {
            uint32_t *rows = out->inside[MARGIN + 16 * side[2] + z];
            for (int32_t y = part.min[1]; y <= part.max[1]; y++) {
                const uint64_t row = (uint64_t)mask.rows[y + 16 * z] << (16 + 16 * side[0]);
                rows[MARGIN + 16 * side[1] + y] |= (uint32_t)(row >> (16 - MARGIN));
            }
        }
    }
}

/* Finds the exposed cells among the samples from 1 - reach to 15 + reach. */
static void find_exposed(const ashlari_field *field, int32_t reach, exposure *out) {
    ASHLARI_ASSERT(reach <= MARGIN);
    read_inside(field, reach, out);
    const int32_t first = MARGIN + 1 - reach;
    const int32_t last = SIDE - 1 - first;
    const uint32_t columns = (2U << last) - (1U << first);
    material_set seen = {0};
    for (int32_t z = first; z <= last; z++) {
        for (int32_t y = first; y <= last; y++) {
            const uint32_t row = out->inside[z][y];
            const uint32_t buried = row << 1 & row >> 1 & out->inside[z][y - 1] &
                                    out->inside[z][y + 1] & out->inside[z - 1][y] &
                                    out->inside[z + 1][y];
            out->exposed[z][y] = row & ~buried & columns;
            for (uint32_t bits = out->exposed[z][y]; bits; bits &= bits - 1) {
                const int32_t x = (int32_t)ashlari_lowest_bit(bits);
                const int32_t at[3] = {x - MARGIN, y - MARGIN, z - MARGIN};
                out->materials[z][y][x] =
                    ashlari_view_material(ashlari_field_view(field, at), ashlari_cell_index(at));
                if (seen.count <= SLOTS) find_or_add(&seen, out->materials[z][y][x]);
            }
        }
    }
    out->material_count = seen.count;
}

/* Whether more than four materials are exposed within `radius` of a sample. */
static bool is_crowded(const exposure *cells, const int32_t sample[3], int32_t radius) {
    const uint32_t columns = ((2U << 2 * radius) - 1) << (sample[0] - radius);
    material_set seen = {0};
    for (int32_t z = sample[2] - radius; z <= sample[2] + radius; z++) {
        for (int32_t y = sample[1] - radius; y <= sample[1] + radius; y++) {
            for (uint32_t bits = cells->exposed[z][y] & columns; bits; bits &= bits - 1) {
                if (find_or_add(&seen, cells->materials[z][y][ashlari_lowest_bit(bits)]) == SLOTS)
                    return true;
            }
        }
    }
    return false;
}

/* Scales sums to weights that add up to 255. The heaviest takes what rounding down leaves over. */
static ashlar_vertex_blend normalize(const material_set *set, const uint64_t sums[SLOTS]) {
    const uint64_t total = sums[0] + sums[1] + sums[2] + sums[3];
    ashlar_vertex_blend blend = {{0}, {0}};
    uint32_t heaviest = 0;
    uint32_t rest = 255;
    for (uint32_t slot = 0; slot < set->count; slot++) {
        blend.materials[slot] = set->materials[slot];
        blend.weights[slot] = (uint8_t)(255 * sums[slot] / total);
        rest -= blend.weights[slot];
        if (sums[slot] > sums[heaviest]) heaviest = slot;
    }
    blend.weights[heaviest] = (uint8_t)(blend.weights[heaviest] + rest);
    return blend;
}

/* `at` is a position from the chunk's first sample, in steps of the vertex grid. The arithmetic is
 * exact. */
static ashlar_vertex_blend weigh(const exposure *cells, int32_t extent, const int32_t at[3],
                                 ashlar_material_id own) {
    const int32_t step = (int32_t)ASHLARI_VERTEX_GRID;
    int32_t nearest[3];
    uint64_t spline[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const int32_t moved = ashlari_min(ashlari_max(at[axis], 0), 16 * step) + step / 2;
        const uint64_t past = (uint64_t)(moved % step);
        nearest[axis] = MARGIN + moved / step;
        spline[axis][0] = ((uint64_t)step - past) * ((uint64_t)step - past) >> 8;
        spline[axis][2] = past * past >> 8;
        spline[axis][1] = (uint64_t)(2 * step * step >> 8) - spline[axis][0] - spline[axis][2];
    }
    if (cells->material_count > SLOTS && is_crowded(cells, nearest, extent + 1))
        return ashlari_blend_of(own);
    material_set set = {0};
    uint64_t sums[SLOTS] = {0};
    for (int32_t row = 0; row < 9; row++) {
        const int32_t y = nearest[1] - 1 + row % 3;
        const int32_t z = nearest[2] - 1 + row / 3;
        const ashlar_material_id *materials = &cells->materials[z][y][nearest[0] - 1];
        for (uint32_t bits = cells->exposed[z][y] >> (nearest[0] - 1) & 7; bits; bits &= bits - 1) {
            const uint32_t x = ashlari_lowest_bit(bits);
            sums[find_or_add(&set, materials[x])] +=
                spline[0][x] * spline[1][row % 3] * spline[2][row / 3];
        }
    }
    if (sums[0] + sums[1] + sums[2] + sums[3] == 0) return ashlari_blend_of(own);
    return set.count == 1 ? ashlari_blend_of(set.materials[0]) : normalize(&set, sums);
}

/* Whether a position, as for weigh(), lies in or on a chunk of LOD 0. */
static bool touches_finest(const ashlari_contours *contours, const int32_t at[3]) {
    if (contours->stride == 1) return true;
    ashlar_box sides;
    for (int axis = 0; axis < 3; axis++) {
        sides.min[axis] = -(at[axis] == 0);
        sides.max[axis] = at[axis] == 16 * (int32_t)ASHLARI_VERTEX_GRID;
    }
    ASHLARI_EACH_IN_BOX (side, &sides) {
        if (contours->strides[ashlari_neighbor_index(side[0], side[1], side[2])] == 1) return true;
    }
    return false;
}

/* Appends the weights of the vertices that have none, each with only its own materials. */
static ashlar_status weigh_vertices(ashlari_surface *surface, ashlar_mesher mesher) {
    ashlari_array *blends = &surface->blends;
    ASHLARI_TRY(ashlari_array_reserve(blends, surface->vertices.count - blends->count));
    exposure *cells = NULL;
    for (; blends->count < surface->vertices.count; blends->count++) {
        const ashlar_vertex *vertex = (ashlar_vertex *)surface->vertices.items + blends->count;
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] =
                (int32_t)((vertex->position[axis] - surface->origin[axis]) * ASHLARI_VERTEX_GRID);
        const bool is_fine = touches_finest(surface->contours, at);
        if (is_fine && !cells) {
            cells = ashlari_allocate(blends->heap, sizeof *cells);
            if (!cells) return ASHLAR_ERROR_MEMORY;
            find_exposed(surface->contours->field, ashlari_blend_reach(mesher), cells);
        }
        ((ashlar_vertex_blend *)blends->items)[blends->count] =
            is_fine && cells->material_count > 1
                ? weigh(cells, ashlari_triangle_extent(mesher), at, vertex->material)
                : ashlari_blend_of(vertex->material);
    }
    ashlari_free(blends->heap, cells, sizeof *cells);
    return ASHLAR_OK;
}

/* The bottom of a skirt is buried, and takes the weights of its top. seam.c has the order. */
static void hang_skirts(ashlari_surface *surface, size_t first) {
    ashlar_vertex_blend *blends = surface->blends.items;
    const uint32_t *indices = surface->skirt_indices.items;
    for (size_t i = first; i < surface->skirt_indices.count; i += 6) {
        blends[indices[i + 2]] = blends[indices[i + 1]];
        blends[indices[i + 5]] = blends[indices[i]];
    }
}

/* How a vertex is used. */
typedef struct vertex_use {
    uint32_t palette; /* NONE until a triangle has it. */
    uint32_t next;    /* The next copy of it, or NONE. */
} vertex_use;

typedef struct painter {
    ashlari_surface *surface;
    size_t first_vertex;    /* Of the chunk. */
    ashlari_array uses;     /* From that vertex on. */
    ashlari_array palettes; /* Of material_set. One may gain materials, but never moves them. */
} painter;

static vertex_use *use_of(const painter *work, uint32_t vertex) {
    return (vertex_use *)work->uses.items + (vertex - work->first_vertex);
}

/* The materials that a triangle shows. Only one that joins two LODs can have more than four. It
 * keeps those of its vertices with the most first, since they lie on the border. */
static material_set materials_of(const ashlari_surface *surface, const uint32_t corners[3]) {
    const ashlar_vertex_blend *blends = surface->blends.items;
    material_set set = {0};
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        for (int corner = 0; corner < 3; corner++) {
            const ashlar_vertex_blend *blend = &blends[corners[corner]];
            if ((blend->materials[1] == ASHLAR_AIR) != is_plain) continue;
            for (int slot = 0; slot < SLOTS && blend->materials[slot] != ASHLAR_AIR; slot++)
                find_or_add(&set, blend->materials[slot]);
        }
    }
    if (set.count > SLOTS) set.count = SLOTS;
    return set;
}

/* Adds materials to a palette, if it has room for all of them. */
static bool absorb(material_set *palette, const material_set *set) {
    const uint32_t count = palette->count;
    for (uint32_t i = 0; i < set->count; i++) find_or_add(palette, set->materials[i]);
    if (palette->count <= SLOTS) return true;
    palette->count = count;
    return false;
}

/* It tries the palettes that the corners already have, then the newest, and then makes one. */
static ashlar_status choose_palette(painter *work, const uint32_t corners[3], uint32_t *out_index) {
    const material_set set = materials_of(work->surface, corners);
    material_set *palettes = work->palettes.items;
    for (int corner = 0; corner < 3; corner++) {
        for (uint32_t copy = corners[corner]; copy != NONE; copy = use_of(work, copy)->next) {
            *out_index = use_of(work, copy)->palette;
            if (*out_index != NONE && absorb(&palettes[*out_index], &set)) return ASHLAR_OK;
        }
    }
    *out_index = (uint32_t)work->palettes.count - 1;
    if (*out_index != NONE && absorb(&palettes[*out_index], &set)) return ASHLAR_OK;
    *out_index = (uint32_t)work->palettes.count;
    return ashlari_array_push(&work->palettes, &set);
}

/* Replaces a vertex by its copy that has `palette`, which is made if there is none. */
static ashlar_status use_copy(painter *work, uint32_t palette, uint32_t *vertex) {
    vertex_use *use = use_of(work, *vertex);
    if (use->palette == NONE) use->palette = palette;
    while (use->palette != palette && use->next != NONE) use = use_of(work, *vertex = use->next);
    if (use->palette == palette) return ASHLAR_OK;
    ashlari_surface *surface = work->surface;
    const ashlar_vertex_blend blend = ((ashlar_vertex_blend *)surface->blends.items)[*vertex];
    const ashlar_vertex original = ((ashlar_vertex *)surface->vertices.items)[*vertex];
    *vertex = use->next = ashlari_surface_add_vertex(surface, &original);
    ASHLARI_TRY(surface->status);
    ASHLARI_TRY(ashlari_array_push(&surface->blends, &blend));
    return ashlari_array_push(&work->uses, &(vertex_use){palette, NONE});
}

static ashlar_status paint_triangles(painter *work, const ashlari_array *indices, size_t first) {
    for (size_t i = first; i < indices->count; i += 3) {
        uint32_t *corners = (uint32_t *)indices->items + i;
        uint32_t palette = NONE;
        ASHLARI_TRY(choose_palette(work, corners, &palette));
        for (int corner = 0; corner < 3; corner++)
            ASHLARI_TRY(use_copy(work, palette, &corners[corner]));
    }
    return ASHLAR_OK;
}

/* Reorders weights to follow a palette. That of a material which it lacks goes to the first. */
static ashlar_vertex_blend arrange(ashlar_vertex_blend own, const material_set *palette) {
    ashlar_vertex_blend blend = {{0}, {255}};
    for (uint32_t slot = 0; slot < palette->count; slot++) {
        blend.materials[slot] = palette->materials[slot];
        for (int i = 0; slot > 0 && i < SLOTS; i++) {
            if (own.materials[i] != palette->materials[slot]) continue;
            blend.weights[slot] = own.weights[i];
            blend.weights[0] = (uint8_t)(blend.weights[0] - own.weights[i]);
        }
    }
    return blend;
}

static ashlar_status paint(painter *work, size_t first_index, size_t first_skirt_index) {
    ashlari_surface *surface = work->surface;
    const size_t count = surface->vertices.count - work->first_vertex;
    ASHLARI_TRY(ashlari_array_reserve(&work->uses, count));
    for (; work->uses.count < count; work->uses.count++)
        ((vertex_use *)work->uses.items)[work->uses.count] = (vertex_use){NONE, NONE};
    ASHLARI_TRY(paint_triangles(work, &surface->indices, first_index));
    ASHLARI_TRY(paint_triangles(work, &surface->skirt_indices, first_skirt_index));
    ashlar_vertex_blend *blends = surface->blends.items;
    for (uint32_t i = (uint32_t)work->first_vertex; i < surface->vertices.count; i++) {
        const uint32_t palette = use_of(work, i)->palette;
        if (palette != NONE)
            blends[i] = arrange(blends[i], (material_set *)work->palettes.items + palette);
    }
    return ASHLAR_OK;
}

/* If all of the chunk's vertices together have four materials or fewer, as is usual, one palette
 * serves every triangle. False, with nothing changed, if they have more. */
static bool share_palette(ashlari_surface *surface, size_t first_vertex) {
    ashlar_vertex_blend *blends = surface->blends.items;
    material_set palette = {0};
    for (size_t i = first_vertex; i < surface->blends.count; i++) {
        for (int slot = 0; slot < SLOTS && blends[i].materials[slot] != ASHLAR_AIR; slot++) {
            if (find_or_add(&palette, blends[i].materials[slot]) == SLOTS) return false;
        }
    }
    for (size_t i = first_vertex; palette.count > 1 && i < surface->blends.count; i++)
        blends[i] = arrange(blends[i], &palette);
    return true;
}

void ashlari_surface_blend(ashlari_surface *surface, ashlar_mesher mesher, size_t first_index,
                           size_t first_skirt_index) {
    ashlari_heap *heap = surface->vertices.heap;
    painter work = {.surface = surface,
                    .first_vertex = surface->blends.count,
                    .uses = ashlari_array_make(heap, sizeof(vertex_use)),
                    .palettes = ashlari_array_make(heap, sizeof(material_set))};
    if (surface->status == ASHLAR_OK) surface->status = weigh_vertices(surface, mesher);
    if (surface->status != ASHLAR_OK) return;
    hang_skirts(surface, first_skirt_index);
    if (share_palette(surface, work.first_vertex)) return;
    surface->status = paint(&work, first_index, first_skirt_index);
    ashlari_array_clear(&work.uses);
    ashlari_array_clear(&work.palettes);
}
