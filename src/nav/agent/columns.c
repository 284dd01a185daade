/* Columns are rasterized a square patch at a time. Lengths are in units, and the axes are
 * navigation's. */
#include "nav/agent/columns.h"

#include "base/error.h"
#include "nav/agent/clip.h"

#include <math.h>

/* The triangles near a patch's sides are made again for its neighbours, so a large one is quicker.
 */
enum {
    SMALL_PATCH = 8, /* Columns along each side of one that fits on the stack. */
    LARGE_PATCH = 3 * SMALL_PATCH,
    MAX_SPANS = 12 /* In a column. Beyond that, a new one is joined to its neighbour. */
};

enum { FACES_UP = 1, FACES_DOWN = 2 };

/* A range of heights in a column, throughout which there are triangles. */
typedef struct span {
    int32_t low;
    int32_t high;
    float cost;
    uint16_t roles;
    uint16_t facing; /* The FACES_ flags of all its triangles. An upright one has neither. */
} span;

typedef struct column {
    int count;
    span spans[MAX_SPANS]; /* From the lowest up, with gaps between them. */
} column;

typedef struct patch {
    const ashlari_column_source *source;
    ashlari_extent bounds;
    int32_t counts[2]; /* Of its columns. */
    ashlari_column_visitor *visitor;
    void *user;
    ashlari_block pending; /* It may yet grow into the next column. It has no roles at first. */
    column *columns;       /* Row by row. */
} patch;

static column *column_at(const patch *square, int32_t x, int32_t row) {
    ASHLARI_ASSERT(x < square->counts[0] && row < square->counts[1]);
    return &square->columns[row * square->counts[0] + x];
}

/* A walker can stand on the result only if it can on both. */
static span join(span a, span b) {
    const uint32_t of_both = ASHLARI_SUPPORTS | ASHLARI_SLOPE | ASHLARI_CLIMBABLE;
    return (span){ashlari_min(a.low, b.low), ashlari_max(a.high, b.high),
                  a.cost > b.cost ? a.cost : b.cost,
                  (uint16_t)((a.roles & b.roles) | ((a.roles | b.roles) & ~of_both)),
                  (uint16_t)(a.facing | b.facing)};
}

static void add_span(column *within, span added) {
    span *spans = within->spans;
    int first = 0;
    while (first < within->count && spans[first].high < added.low) first++;
    int end = first;
    while (end < within->count && spans[end].low <= added.high) added = join(added, spans[end++]);
    if (end == first && within->count == MAX_SPANS) {
        first = ashlari_min(first, MAX_SPANS - 1);
        end = first + 1;
        added.roles = ASHLARI_BLOCKS;
        added = join(added, spans[first]);
    }
    if (end != first + 1)
        memmove(spans + first + 1, spans + end, (size_t)(within->count - end) * sizeof *spans);
    within->count += first + 1 - end;
    spans[first] = added;
}

/* A sliver's normal is mostly rounding, and the mover steps over it anyway. */
static bool is_tread(const ashlari_profile *profile, const ashlari_fragment *triangle,
                     ashlari_vec3 normal) {
    double heights[2];
    ashlari_fragment_range(triangle, ASHLARI_UP, heights);
    const double *at = normal.at;
    if (at[ASHLARI_UP] <= 0) return false;
    return heights[1] - heights[0] <= ashlari_min(profile->step / 2, profile->height_mask) ||
           sqrt(at[0] * at[0] + at[1] * at[1]) <= profile->max_slope * at[ASHLARI_UP];
}

static span span_of(const ashlari_column_source *source, ashlar_material_id material,
                    bool of_tread) {
    if (material == ASHLAR_UNKNOWN)
        return (span){.cost = 1, .roles = ASHLARI_BLOCKS | ASHLARI_NOT_LOADED};
    const ashlari_block block = ashlari_block_of(source->profile, source->materials, material);
    if (of_tread && block.roles & ASHLARI_SUPPORTS)
        return (span){.cost = block.cost, .roles = block.roles | ASHLARI_SLOPE};
    return (span){.cost = 1, .roles = block.roles & (uint16_t)~ASHLARI_SUPPORTS};
}

/* The columns of the patch along `axis` that a fragment, which is relative to `base`, may be in. */
static void find_columns(const patch *square, const ashlari_fragment *fragment,
                         const int32_t base[3], int axis, int32_t out_range[2]) {
    const int32_t width = square->source->profile->column;
    double range[2];
    ashlari_fragment_range(fragment, axis, range);
    const int32_t offset = base[axis] - square->bounds.low[axis];
    out_range[0] = ashlari_max(ashlari_floor((range[0] + offset) / width), 0);
    out_range[1] = ashlari_min(-ashlari_floor(-(range[1] + offset) / width), square->counts[axis]);
}

static bool clip_to_column(const patch *square, const ashlari_fragment *from, const int32_t base[3],
                           int axis, int32_t index, ashlari_fragment *to) {
    const int32_t width = square->source->profile->column;
    const double low = square->bounds.low[axis] + index * width - base[axis];
    return ashlari_fragment_clip(from, axis, low + ASHLARI_NAV_COLUMN_INSET,
                                 low + width - ASHLARI_NAV_COLUMN_INSET, to);
}

/* Gives a triangle's corners from the origin of its mesh, so that they round alike whoever asks,
 * and returns its normal. */
static ashlari_vec3 load_triangle(const ashlari_column_source *source,
                                  const ashlari_triangle *triangle, int32_t out_base[3],
                                  ashlari_fragment *out_fragment) {
    ashlari_vec3 *corners = out_fragment->corners;
    out_fragment->count = 3;
    for (int axis = 0; axis < 3; axis++) {
        const int own = ashlari_nav_axis(source->up, axis);
        out_base[own] = (triangle->origin[axis] - 16 * source->origin[axis]) * ASHLARI_UNITS;
        for (int i = 0; i < 3; i++)
            corners[i].at[own] = (double)triangle->corners[i][axis] * ASHLARI_UNITS;
    }
    /* With Y up, navigation's axes mirror the world's. */
    const ashlari_vec3 normal =
        vec3_scale(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])),
                   source->up == ASHLAR_UP_Z ? 1 : -1);
    /* A wall between two columns belongs to the one behind it. */
    for (int axis = 0; axis < 2; axis++) {
        if (normal.at[!axis] != 0 || normal.at[ASHLARI_UP] != 0) continue;
        for (int i = 0; i < 3; i++) corners[i].at[axis] -= normal.at[axis] > 0 ? 0.5 : -0.5;
    }
    return normal;
}

static bool rasterize(void *user, const ashlari_triangle *triangle) {
    patch *square = user;
    const ashlari_column_source *source = square->source;
    int32_t base[3];
    ashlari_fragment whole;
    const ashlari_vec3 normal = load_triangle(source, triangle, base, &whole);
    span added = span_of(source, triangle->material, is_tread(source->profile, &whole, normal));
    if (normal.at[ASHLARI_UP] != 0)
        added.facing = normal.at[ASHLARI_UP] > 0 ? FACES_UP : FACES_DOWN;
    int32_t rows[2];
    find_columns(square, &whole, base, 1, rows);
    for (int32_t row = rows[0]; row < rows[1]; row++) {
        ashlari_fragment strip;
        if (!clip_to_column(square, &whole, base, 1, row, &strip)) continue;
        int32_t range[2];
        find_columns(square, &strip, base, 0, range);
        for (int32_t i = range[0]; i < range[1]; i++) {
            ashlari_fragment part;
            if (!clip_to_column(square, &strip, base, 0, i, &part)) continue;
            double heights[2];
            ashlari_fragment_range(&part, ASHLARI_UP, heights);
            added.low = base[ASHLARI_UP] + ashlari_floor(heights[0]);
            added.high = base[ASHLARI_UP] - ashlari_floor(-heights[1]);
            add_span(column_at(square, i, row), added);
        }
    }
    return true;
}

/* Whether the gap from `low` to `high` in the column at `at`, which has no triangles, is solid. */
static bool is_underground(const patch *square, const int32_t at[2], int32_t low, int32_t high) {
    const ashlari_column_source *source = square->source;
    const double half = source->profile->column / 2.0;
    const double point[3] = {at[0] + half, at[1] + half, low / 2.0 + high / 2.0};
    int32_t cell[3];
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        const double cells = point[ashlari_nav_axis(source->up, axis)] / ASHLARI_UNITS;
        cell[axis] = 16 * source->origin[axis] + ashlari_floor(cells);
        offset[axis] = cells - ashlari_floor(cells);
    }
    return !ashlari_is_cell(cell) || ashlari_terrain_contains(source->terrain, cell, offset, NULL);
}

static ashlar_status flush(const patch *square) {
    return square->pending.roles ? square->visitor(square->user, square->pending) : ASHLAR_OK;
}

/* Holds a block back, in case the next continues it along X. */
static ashlar_status emit(patch *square, ashlari_block block) {
    ashlari_block *last = &square->pending;
    bool continues = last->extent.high[0] == block.extent.low[0] && last->roles == block.roles &&
                     last->cost == block.cost && last->sag == block.sag;
    for (int axis = 1; axis < 3; axis++) {
        continues &= last->extent.low[axis] == block.extent.low[axis] &&
                     last->extent.high[axis] == block.extent.high[axis];
    }
    if (continues) {
        last->extent.high[0] = block.extent.high[0];
        return ASHLAR_OK;
    }
    ASHLARI_TRY(flush(square));
    *last = block;
    return ASHLAR_OK;
}

/* The block of a span, with the solid ground under it down to `bottom`. */
static ashlari_block block_of(const ashlari_profile *profile, const int32_t at[2], span top,
                              int32_t bottom) {
    const int32_t mask = profile->height_mask;
    ashlari_block block = {{{at[0], at[1], ashlari_min(bottom, top.high - 1)},
                            {at[0] + profile->column, at[1] + profile->column, top.high}},
                           .cost = 1,
                           .roles = top.roles};
    int32_t *high = &block.extent.high[ASHLARI_UP];
    if (!profile->walks) {
        /* Fewer heights make fewer regions. */
        block.extent.low[ASHLARI_UP] &= ~mask;
        *high = (*high + mask) & ~mask;
    } else if (top.roles & (ASHLARI_SLOPE | ASHLARI_NO_FOOTING)) {
        *high = ((*high - 1 + mask) & ~mask) + 1 + !(top.roles & ASHLARI_SLOPE);
    }
    if (top.roles & ASHLARI_SLOPE) {
        block.cost = top.cost;
        block.sag = (uint16_t)ashlari_min(*high - top.low, UINT16_MAX);
    }
    return block;
}

/* Whether the gap between two spans is solid. To test a point near the surface is slow, and seldom
 * needed: a span that faces only one way has air on that side, and ground on the other. */
static bool is_filled(const patch *square, const int32_t at[2], span below, span above) {
    if (below.high >= above.low) return false;
    if (below.facing == FACES_UP || below.facing == FACES_DOWN) return below.facing == FACES_DOWN;
    if (above.facing == FACES_UP || above.facing == FACES_DOWN) return above.facing == FACES_UP;
    return is_underground(square, at, below.high, above.low);
}

static ashlar_status emit_column(patch *square, const column *within, const int32_t at[2]) {
    const ashlari_profile *profile = square->source->profile;
    span below = {.high = square->bounds.low[ASHLARI_UP]};
    for (const span *next = within->spans; next < within->spans + within->count; below = *next++) {
        const int32_t bottom = is_filled(square, at, below, *next) ? below.high : next->low;
        ASHLARI_TRY(emit(square, block_of(profile, at, *next, bottom)));
    }
    const int32_t top = square->bounds.high[ASHLARI_UP];
    const span lid = {.low = top, .high = top, .roles = ASHLARI_BLOCKS};
    return is_filled(square, at, below, lid) ? emit(square, block_of(profile, at, lid, below.high))
                                             : ASHLAR_OK;
}

/* Emits the small patch that begins at the column `first`: as one block, if it has no triangles. */
static ashlar_status emit_part(patch *square, const int32_t first[2]) {
    const int32_t width = square->source->profile->column;
    ashlari_extent part = square->bounds;
    int32_t end[2];
    for (int axis = 0; axis < 2; axis++) {
        end[axis] = ashlari_min(first[axis] + SMALL_PATCH, square->counts[axis]);
        part.high[axis] = part.low[axis] + end[axis] * width;
        part.low[axis] += first[axis] * width;
    }
    bool is_empty = true;
    for (int32_t row = first[1]; row < end[1]; row++) {
        for (int32_t i = first[0]; i < end[0]; i++) is_empty &= !column_at(square, i, row)->count;
    }
    if (is_empty) {
        return is_underground(square, part.low, part.low[ASHLARI_UP], part.high[ASHLARI_UP])
                   ? emit(square, (ashlari_block){part, .cost = 1, .roles = ASHLARI_BLOCKS})
                   : ASHLAR_OK;
    }
    for (int32_t row = first[1]; row < end[1]; row++) {
        for (int32_t i = first[0]; i < end[0]; i++) {
            const int32_t at[2] = {square->bounds.low[0] + i * width,
                                   square->bounds.low[1] + row * width};
            ASHLARI_TRY(emit_column(square, column_at(square, i, row), at));
        }
    }
    return ASHLAR_OK;
}

static ashlar_status visit_patch(patch *square) {
    const ashlari_column_source *source = square->source;
    const ashlari_extent *bounds = &square->bounds;
    double corners[2][3];
    for (int axis = 0; axis < 3; axis++) {
        const int own = ashlari_nav_axis(source->up, axis);
        corners[0][axis] = 16.0 * source->origin[axis] + (double)bounds->low[own] / ASHLARI_UNITS;
        corners[1][axis] = 16.0 * source->origin[axis] + (double)bounds->high[own] / ASHLARI_UNITS;
    }
    for (int32_t i = 0; i < square->counts[0] * square->counts[1]; i++)
        square->columns[i].count = 0;
    (void)ashlari_terrain_visit(source->terrain, corners[0], corners[1], rasterize, square);
    int32_t first[2];
    for (first[1] = 0; first[1] < square->counts[1]; first[1] += SMALL_PATCH) {
        for (first[0] = 0; first[0] < square->counts[0]; first[0] += SMALL_PATCH)
            ASHLARI_TRY(emit_part(square, first));
    }
    return ASHLAR_OK;
}

/* Covers the bounds of `square` with patches that have at most `side` columns along each side. */
static ashlar_status visit_patches(patch *square, int32_t side) {
    const int32_t width = square->source->profile->column;
    const ashlari_extent all = square->bounds;
    int32_t *low = square->bounds.low;
    for (low[1] = all.low[1]; low[1] < all.high[1]; low[1] += side * width) {
        for (low[0] = all.low[0]; low[0] < all.high[0]; low[0] += side * width) {
            for (int axis = 0; axis < 2; axis++) {
                square->counts[axis] = ashlari_min((all.high[axis] - low[axis]) / width, side);
                square->bounds.high[axis] = low[axis] + square->counts[axis] * width;
            }
            ASHLARI_TRY(visit_patch(square));
        }
    }
    return flush(square);
}

ashlar_status ashlari_columns_visit(const ashlari_column_source *source, const ashlar_box *cells,
                                    ashlari_column_visitor *visitor, void *user) {
    const int32_t width = source->profile->column;
    ashlari_extent all;
    for (int axis = 0; axis < 3; axis++) {
        const int own = ashlari_nav_axis(source->up, axis);
        const int32_t margin = own == ASHLARI_UP ? ashlari_span_margin(source->profile) : 0;
        const int32_t mask = own == ASHLARI_UP ? 0 : width - 1;
        all.low[own] = (cells->min[axis] - margin) * ASHLARI_UNITS & ~mask;
        all.high[own] = ((cells->max[axis] + 1 + margin) * ASHLARI_UNITS + mask) & ~mask;
    }
    column few[SMALL_PATCH * SMALL_PATCH];
    patch square = {source, all, .visitor = visitor, .user = user, .columns = few};
    if (!source->heap) return visit_patches(&square, SMALL_PATCH);
    const size_t size = sizeof(column) * LARGE_PATCH * LARGE_PATCH;
    square.columns = ashlari_allocate(source->heap, size);
    if (!square.columns) return ASHLAR_ERROR_MEMORY;
    const ashlar_status status = visit_patches(&square, LARGE_PATCH);
    ashlari_free(source->heap, square.columns, size);
    return status;
}
