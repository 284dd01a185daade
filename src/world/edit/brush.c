/* Brushes that paint whole cells: a single cell, a box, a sphere, and one material over another.
 *
 * A shape is two things. find_coverage() classifies a box of chunks against it, which lets uniform
 * regions change at once (regions.h). Where the shape's surface is, paint_chunk() finds its span in
 * each row of cells, and writes them all as one mask. */
#include "base/error.h"
#include "world/edit/draft.h"
#include "world/edit/regions.h"
#include "world/state/world.h"

#include <math.h>

#define BAD_MATERIAL "the material is ASHLAR_UNKNOWN"
#define BAD_BOX "the box is NULL, out of range, or has min > max"

typedef struct brush {
    ashlar_box cells; /* The shape, or the bounds of a sphere. */
    bool is_sphere;
    double center[3]; /* In cells. */
    double radius_squared;
    ashlar_material_id only; /* The one material to paint over, or ASHLAR_UNKNOWN for all. */
    ashlar_material_id material;
} brush;

static double offset_squared(const brush *shape, int axis, int32_t cell) {
    const double offset = cell + 0.5 - shape->center[axis];
    return offset * offset;
}

/* The one test that decides every cell of a sphere, given its squared offsets. Rounding is
 * monotonic, so testing the nearest and the farthest cell of a box or a row decides all between. */
ASHLARI_INLINE bool is_within(const brush *shape, double x, double y, double z) {
    return x + y + z <= shape->radius_squared;
}

static bool sphere_contains(const brush *shape, const int32_t cell[3]) {
    return is_within(shape, offset_squared(shape, 0, cell[0]), offset_squared(shape, 1, cell[1]),
                     offset_squared(shape, 2, cell[2]));
}

static ashlari_coverage find_coverage(const brush *shape, const ashlar_box *chunks) {
    const ashlar_box cells = ashlari_cells_of(chunks);
    if (!ashlari_boxes_overlap(&shape->cells, &cells)) return ASHLARI_COVERS_NONE;
    if (!shape->is_sphere)
        return ashlari_box_covers(&shape->cells, &cells) ? ASHLARI_COVERS_ALL : ASHLARI_COVERS_SOME;
    int32_t nearest[3];
    int32_t farthest[3];
    for (int axis = 0; axis < 3; axis++) {
        const int32_t low = cells.min[axis];
        const int32_t high = cells.max[axis];
        nearest[axis] = ashlari_min(ashlari_max((int32_t)floor(shape->center[axis]), low), high);
        farthest[axis] = 2 * shape->center[axis] > (double)low + high + 1 ? low : high;
    }
    if (!sphere_contains(shape, nearest)) return ASHLARI_COVERS_NONE;
    return sphere_contains(shape, farthest) ? ASHLARI_COVERS_ALL : ASHLARI_COVERS_SOME;
}

/* The 16 cells of a chunk's rows, nearest to a sphere's centre first. */
typedef struct row_order {
    double squared[16]; /* Their offsets along x. */
    uint16_t spans[16]; /* Each one's bit, with those of the ones before it. */
} row_order;

static void order_row(const brush *shape, int32_t first_cell, row_order *out_order) {
    /* The farthest of any span of cells is at one of its ends. */
    int32_t low = 0;
    int32_t high = 15;
    for (int i = 15; i >= 0; i--) {
        const double at_low = offset_squared(shape, 0, first_cell + low);
        const double at_high = offset_squared(shape, 0, first_cell + high);
        out_order->spans[i] = (uint16_t)ashlari_bit_span(low, high);
        out_order->squared[i] = at_low > at_high ? at_low : at_high;
        low += at_low > at_high;
        high -= at_low <= at_high;
    }
}

/* A row's span is its first so many cells in that order, which a binary search finds. */
static void select_sphere(const brush *shape, const int32_t chunk[3], const ashlar_box *local,
                          ashlari_mask *cells) {
    row_order order;
    order_row(shape, 16 * chunk[0], &order);
    double along_y[16];
    for (int32_t y = 0; y < 16; y++) along_y[y] = offset_squared(shape, 1, 16 * chunk[1] + y);
    for (int32_t z = local->min[2]; z <= local->max[2]; z++) {
        const double along_z = offset_squared(shape, 2, 16 * chunk[2] + z);
        for (int32_t y = local->min[1]; y <= local->max[1]; y++) {
            if (!is_within(shape, order.squared[0], along_y[y], along_z)) continue;
            size_t last = 0;
            for (size_t step = 8; step > 0; step /= 2)
                last += step * is_within(shape, order.squared[last + step], along_y[y], along_z);
            cells->rows[y + 16 * z] = order.spans[last];
        }
    }
}

static bool is_painted_over(const void *shape, ashlar_material_id material) {
    return material == ((const brush *)shape)->only;
}

static ashlar_status paint_chunk(ashlar_edit *edit, const brush *shape, const int32_t chunk[3],
                                 ashlari_coverage covered) {
    const ashlar_box local = ashlari_box_in_chunk(&shape->cells, chunk);
    ashlari_mask cells = {0};
    if (shape->is_sphere && covered == ASHLARI_COVERS_SOME) {
        select_sphere(shape, chunk, &local, &cells);
    } else {
        ashlari_mask_fill(&cells, &local, true);
    }
    if (shape->only != ASHLAR_UNKNOWN) {
        ashlari_mask matching;
        ashlari_view_select(ashlari_grid_view(&edit->root->source, chunk), is_painted_over, shape,
                            &matching);
        for (size_t row = 0; row < 256; row++) cells.rows[row] &= matching.rows[row];
    }
    return ashlari_draft_fill_mask(edit, chunk, &cells, shape->material);
}

static ashlari_coverage test_region(const void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const brush *shape = user;
    const bool is_other = shape->only != ASHLAR_UNKNOWN && ashlari_is_content(tile) &&
                          tile != ashlari_tile(shape->only);
    if (is_other || tile == ashlari_tile(shape->material)) return ASHLARI_COVERS_NONE;
    return find_coverage(shape, chunks);
}

/* Whether a chunk with cells of its own can become a tile when the brush covers it. It cannot if
 * the brush spares some materials, or if a tile would lose its channels or game bytes. */
static bool can_become_tile(const ashlar_edit *edit, const brush *shape, const int32_t chunk[3]) {
    const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
    for (uint32_t i = 0; i < ASHLARI_EXTRA_COUNT; i++) {
        if (ashlari_view_extra(view, i)) return false;
    }
    return shape->only == ASHLAR_UNKNOWN;
}

static ashlar_status paint_region(ashlar_edit *edit, const void *user, const ashlar_box *chunks,
                                  ashlari_slot tile) {
    const brush *shape = user;
    const ashlari_coverage covered = test_region(shape, chunks, tile);
    if (covered == ASHLARI_COVERS_NONE) return ASHLAR_OK;
    if (tile == ASHLARI_UNKNOWN_TILE) return ashlari_edit_meet_unknown(edit, chunks->min);
    if (covered == ASHLARI_COVERS_ALL &&
        (tile != ASHLARI_ABSENT || can_become_tile(edit, shape, chunks->min)))
        return ashlari_edit_put(edit, chunks, ashlari_tile(shape->material));
    if (ashlari_box_is_single(chunks)) return paint_chunk(edit, shape, chunks->min, covered);
    ashlar_box halves[2];
    ashlari_box_halve(chunks, halves);
    ASHLARI_TRY(paint_region(edit, shape, &halves[0], tile));
    return paint_region(edit, shape, &halves[1], tile);
}

static ashlar_status paint(ashlar_edit *edit, const brush *shape) {
    const ashlar_box chunks = ashlari_chunks_of(&shape->cells);
    ashlar_status status = ashlari_edit_check_brush(edit, &chunks, test_region, shape);
    if (status == ASHLAR_OK) status = ashlari_edit_regions(edit, &chunks, paint_region, shape);
    return ashlari_edit_fail_on(edit, status);
}

static ASHLARI_NOINLINE ashlar_status check_and_set_cell(ashlar_edit *edit, const int32_t cell[3],
                                                         ashlar_material_id material) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    const ashlar_box single = ashlari_box_at(chunk);
    ASHLARI_TRY(ashlari_edit_check_chunks_unpredicted(edit, &single));
    if (ashlari_grid_view(&edit->root->source, chunk) == ASHLARI_UNKNOWN_TILE)
        return ashlari_edit_meet_unknown(edit, chunk);
    return ashlari_edit_fail_on(
        edit, ashlari_draft_fill_run(edit, chunk, ashlari_cell_index(cell), 1, material));
}

ashlar_status ashlar_edit_set_cell(ashlar_edit *edit, const int32_t cell[3],
                                   ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!ashlari_is_cell(cell))
        return ashlari_edit_reject(edit, __func__, "the cell is NULL or out of range");
    if (material == ASHLAR_UNKNOWN) return ashlari_edit_reject(edit, __func__, BAD_MATERIAL);
    /* Most writes are to a draft, which is known, in a world with no prediction to check. */
    const int32_t chunk[3] = {cell[0] >> 4, cell[1] >> 4, cell[2] >> 4};
    const ashlari_slot slot = ashlari_tree_get(&edit->root->source.tree, chunk);
    const uint32_t row = (uint32_t)((cell[1] & 15) + 16 * (cell[2] & 15));
    if (!edit->root->predictions.chunks.top &&
        ashlari_draft_try_fill_row(slot, row, 1U << (cell[0] & 15), material))
        return ASHLAR_OK;
    return check_and_set_cell(edit, cell, material);
}

ashlar_status ashlar_edit_fill_box(ashlar_edit *edit, const ashlar_box *cells,
                                   ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!ashlari_is_cell_box(cells)) return ashlari_edit_reject(edit, __func__, BAD_BOX);
    if (material == ASHLAR_UNKNOWN) return ashlari_edit_reject(edit, __func__, BAD_MATERIAL);
    return paint(edit, &(brush){.cells = *cells, .only = ASHLAR_UNKNOWN, .material = material});
}

ashlar_status ashlar_edit_replace(ashlar_edit *edit, const ashlar_box *cells,
                                  ashlar_material_id from, ashlar_material_id to) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!ashlari_is_cell_box(cells)) return ashlari_edit_reject(edit, __func__, BAD_BOX);
    if (from == ASHLAR_UNKNOWN || to == ASHLAR_UNKNOWN)
        return ashlari_edit_reject(edit, __func__, BAD_MATERIAL);
    return paint(edit, &(brush){.cells = *cells, .only = from, .material = to});
}

ashlar_status ashlar_edit_fill_sphere(ashlar_edit *edit, const double center[3], double radius,
                                      ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!center || !isfinite(radius) || radius < 0) {
        return ashlari_edit_reject(edit, __func__,
                                   "the centre is NULL, or the radius negative or not finite");
    }
    if (material == ASHLAR_UNKNOWN) return ashlari_edit_reject(edit, __func__, BAD_MATERIAL);

    const double cell_size = edit->root->settings.cell_size;
    const double limit = ASHLAR_CELL_LIMIT;
    /* This radius reaches every cell already, and clamping keeps its square finite. */
    const double reach = fmin(radius, 4 * limit * cell_size) / cell_size;
    brush shape = {.is_sphere = true,
                   .radius_squared = reach * reach,
                   .only = ASHLAR_UNKNOWN,
                   .material = material};
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(center[axis]) || fabs(center[axis]) > limit * cell_size) {
            return ashlari_edit_reject(edit, __func__, "the centre is not finite, or out of range");
        }
        shape.center[axis] = center[axis] / cell_size;
        shape.cells.min[axis] = (int32_t)fmax(floor(shape.center[axis] - reach) - 1, -limit);
        shape.cells.max[axis] = (int32_t)fmin(floor(shape.center[axis] + reach), limit - 1);
    }
    return paint(edit, &shape);
}
