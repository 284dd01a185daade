/* Brushes that paint whole cells: a single cell, a box, a sphere, and one material over another.
 *
 * A shape is two things. find_coverage() classifies a box of chunks against it, which lets uniform
 * regions change at once (regions.h), and paint_chunk() tests cells where the shape's surface is.
 */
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

/* Rounding is monotonic, so testing a box's nearest and farthest cells decides all between. */
static bool sphere_contains(const brush *shape, const int32_t cell[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = cell[axis] + 0.5 - shape->center[axis];
        squared += offset * offset;
    }
    return squared <= shape->radius_squared;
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

static ashlar_status paint_chunk(ashlar_edit *edit, const brush *shape, const int32_t chunk[3]) {
    ashlari_draft *draft;
    ASHLARI_TRY(ashlari_draft_open(edit, chunk, &draft));
    const ashlar_box local = ashlari_box_in_chunk(&shape->cells, chunk);
    const bool every_cell = !shape->is_sphere && shape->only == ASHLAR_UNKNOWN;
    for (int32_t z = local.min[2]; z <= local.max[2]; z++) {
        for (int32_t y = local.min[1]; y <= local.max[1]; y++) {
            ashlar_material_id *row = &ashlari_draft_cells(draft)[16 * y + 256 * z];
            for (int32_t x = local.min[0]; x <= local.max[0]; x++) {
                const int32_t cell[3] = {16 * chunk[0] + x, 16 * chunk[1] + y, 16 * chunk[2] + z};
                if (every_cell ||
                    (shape->is_sphere ? sphere_contains(shape, cell) : row[x] == shape->only)) {
                    row[x] = shape->material;
                }
            }
        }
    }
    return ASHLAR_OK;
}

static ashlari_coverage test_region(const void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const brush *shape = user;
    const bool is_other = shape->only != ASHLAR_UNKNOWN && ashlari_is_content(tile) &&
                          tile != ashlari_tile(shape->only);
    if (is_other || tile == ashlari_tile(shape->material)) return ASHLARI_COVERS_NONE;
    const ashlari_coverage covered = find_coverage(shape, chunks);
    /* A chunk with cells of its own may have channels or game bytes, which a tile would lose. */
    return covered == ASHLARI_COVERS_ALL && tile == ASHLARI_ABSENT ? ASHLARI_COVERS_SOME : covered;
}

static ashlar_status paint_region(ashlar_edit *edit, const void *shape, const ashlar_box *chunks,
                                  ashlari_slot tile) {
    const ashlari_coverage covered = test_region(shape, chunks, tile);
    if (covered == ASHLARI_COVERS_NONE) return ASHLAR_OK;
    if (tile == ASHLARI_UNKNOWN_TILE) return ashlari_edit_meet_unknown(edit, chunks->min);
    if (covered == ASHLARI_COVERS_ALL)
        return ashlari_edit_put(edit, chunks, ashlari_tile(((const brush *)shape)->material));
    if (ashlari_box_is_single(chunks)) return paint_chunk(edit, shape, chunks->min);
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

/* The fast path for the commonest edit: one cell of a chunk, whose palette stays the same. It sets
 * the bits in a copy of the chunk, with no decoding. A second write to that chunk opens a draft.
 * Returns false if the path does not apply. */
static bool set_in_copy(ashlar_edit *edit, const int32_t cell[3], ashlar_material_id material) {
    int32_t chunk[3];
    ashlari_chunk_of(cell, chunk);
    const ashlari_slot slot = ashlari_tree_get(&edit->root->source.tree, chunk);
    if (!ashlari_is_branch(slot) || edit->root->predictions.chunks.top) return false;
    const ashlar_chunk *content = ashlari_branch_of(slot);
    const uint32_t index = ashlari_cell_index(cell);
    if (content->palette_size == 0 || content->version > edit->world->root->version ||
        !ashlari_chunk_keeps_palette(content, index, material))
        return false;
    if (ashlari_chunk_material(content, index) == material) return true;
    ashlar_chunk *copy = ashlari_chunk_clone(edit->world->heap, content);
    if (copy) ashlari_chunk_set_cell(copy, index, material);
    ashlari_edit_fail_on(edit,
                         copy ? ashlari_edit_install(edit, chunk, copy) : ASHLAR_ERROR_MEMORY);
    return true;
}

ashlar_status ashlar_edit_set_cell(ashlar_edit *edit, const int32_t cell[3],
                                   ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!ashlari_is_cell(cell))
        return ashlari_edit_reject(edit, __func__, "the cell is NULL or out of range");
    if (material == ASHLAR_UNKNOWN) return ashlari_edit_reject(edit, __func__, BAD_MATERIAL);
    if (set_in_copy(edit, cell, material)) return edit->state->error.status;
    return paint(
        edit,
        &(brush){.cells = ashlari_box_at(cell), .only = ASHLAR_UNKNOWN, .material = material});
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
