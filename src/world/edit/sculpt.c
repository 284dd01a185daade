/* The public brushes for smooth terrain: checking a brush, and finding the chunks that it touches.
 */
#include "world/edit/sculpt.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/edit/draft.h"
#include "world/edit/regions.h"

/* In cells. This far from the surface the density saturates, so a brush changes nothing beyond. */
#define DENSITY_BAND (128.0 / ASHLAR_DENSITY_PER_CELL)

/* How far outside its shape a brush changes samples. */
static double band_of(const ashlari_sdf_brush *brush) {
    return brush->mode == ASHLAR_BRUSH_FILL && brush->falloff == 0 ? DENSITY_BAND : 0;
}

static ashlar_box reach_of(const ashlari_sdf_brush *brush) {
    const double margin = brush->radius + band_of(brush);
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        double extent = brush->is_box ? 0 : margin;
        for (int i = 0; brush->is_box && i < 3; i++)
            extent += (brush->half_extents[i] + margin) * fabs(brush->axes[i].at[axis]);
        const double low = brush->center.at[axis] + ashlari_fmin(brush->stroke.at[axis], 0);
        const double high = brush->center.at[axis] + ashlari_fmax(brush->stroke.at[axis], 0);
        cells.min[axis] = ashlari_max(ashlari_floor(low - extent), -ASHLAR_CELL_LIMIT);
        cells.max[axis] = ashlari_min(ashlari_floor(high + extent), ASHLAR_CELL_LIMIT - 1);
    }
    return cells;
}

static bool touches_chunk(const ashlari_sdf_brush *brush, const int32_t chunk[3]) {
    const int32_t least = band_of(brush) > 0 ? -ASHLARI_MAX_DENSITY : 0;
    const ashlar_box cells = ashlari_cells_of_chunk(chunk);
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        if (ashlari_density_for(ashlari_depth_in_brush(brush, ashlari_cell_center(cell))) > least)
            return true;
    }
    return false;
}

typedef struct brush_use {
    const ashlari_sdf_brush *brush;
    const ashlari_material_table *materials;
} brush_use;

static ashlar_status expect_tile(void *tile, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    /* Any status but success ends the walk. */
    return view == *(const ashlari_slot *)tile || view == ASHLARI_UNKNOWN_TILE ? ASHLAR_OK
                                                                               : ASHLAR_ERROR_STATE;
}

/* Whether the known chunks around a tile are all like it, so that no surface touches it. */
static bool is_surrounded(const ashlari_sdf_brush *brush, const ashlar_box *chunks,
                          ashlari_slot tile) {
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box grown = ashlari_box_grow(chunks, 1);
    const ashlar_box around = ashlari_box_intersection(&grown, &all);
    return ashlari_grid_visit(&brush->before, &around, expect_tile, &tile) == ASHLAR_OK;
}

/* Whether a brush leaves a tile as it is, wherever that lies in the shape. `height` is that of its
 * middle over the plane of a flattening brush, and `radius` that of a sphere around it. */
static bool spares_tile(const brush_use *use, const ashlar_box *chunks, ashlari_slot tile,
                        double height, double radius) {
    const ashlari_sdf_brush *brush = use->brush;
    const bool is_ground =
        ashlari_traits_of(use->materials, (uint32_t)ashlari_tile_value(tile))->opaque_cube;
    const bool is_own = tile == ashlari_tile(brush->material);
    if (brush->mode == ASHLAR_BRUSH_PAINT) return is_own || !is_ground;
    if (brush->mode == ASHLAR_BRUSH_FLATTEN)
        return (is_ground ? -height : height) > radius + DENSITY_BAND;
    return (is_own || brush->mode == ASHLAR_BRUSH_SMOOTH) && is_surrounded(brush, chunks, tile);
}

/* The field changes by at most the distance moved, so its value at a box's centre bounds all of it.
 */
static ashlari_coverage test_region(const void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const ashlari_sdf_brush *brush = ((const brush_use *)user)->brush;
    ashlari_vec3 middle;
    ashlari_vec3 half;
    for (int axis = 0; axis < 3; axis++) {
        middle.at[axis] = 8.0 * (chunks->min[axis] + chunks->max[axis] + 1);
        half.at[axis] = 8.0 * (chunks->max[axis] - chunks->min[axis] + 1);
    }
    const double radius = vec3_length(half);
    const double depth = ashlari_depth_in_brush(brush, middle);
    if (depth + radius < -band_of(brush)) return ASHLARI_COVERS_NONE;
    if (!ashlari_is_content(tile)) return ASHLARI_COVERS_SOME;
    if (spares_tile(user, chunks, tile, vec3_dot(vec3_sub(middle, brush->center), brush->normal),
                    radius))
        return ASHLARI_COVERS_NONE;
    const bool replaces = brush->strength == 1 &&
                          (brush->mode == ASHLAR_BRUSH_FILL || brush->mode == ASHLAR_BRUSH_PAINT);
    if (!replaces || depth - radius <= ashlari_fmax(DENSITY_BAND, brush->falloff))
        return ASHLARI_COVERS_SOME;
    return tile == ashlari_tile(brush->material) ? ASHLARI_COVERS_NONE : ASHLARI_COVERS_ALL;
}

static ashlar_status sculpt_region(ashlar_edit *edit, const void *user, const ashlar_box *chunks,
                                   ashlari_slot tile) {
    const ashlari_sdf_brush *brush = ((const brush_use *)user)->brush;
    const ashlari_coverage covered = test_region(user, chunks, tile);
    if (covered == ASHLARI_COVERS_NONE) return ASHLAR_OK;
    if (covered == ASHLARI_COVERS_ALL)
        return ashlari_edit_put(edit, chunks, ashlari_tile(brush->material));
    if (ashlari_box_is_single(chunks)) {
        if (tile != ASHLARI_UNKNOWN_TILE) return ashlari_sculpt_chunk(edit, brush, chunks->min);
        return touches_chunk(brush, chunks->min) ? ashlari_edit_meet_unknown(edit, chunks->min)
                                                 : ASHLAR_OK;
    }
    ashlar_box halves[2];
    ashlari_box_halve(chunks, halves);
    ASHLARI_TRY(sculpt_region(edit, user, &halves[0], tile));
    return sculpt_region(edit, user, &halves[1], tile);
}

static ashlar_status apply(ashlar_edit *edit, ashlari_sdf_brush *brush) {
    brush->reach = reach_of(brush);
    if (ashlari_box_is_empty(&brush->reach)) return ASHLAR_OK;
    const brush_use use = {brush, edit->root->materials};
    const ashlar_box chunks = ashlari_chunks_of(&brush->reach);
    /* Drafts are written in place, so a copy of the grid stays as it is only if it has none. */
    ASHLARI_TRY(ashlari_drafts_compact(edit));
    brush->before = ashlari_grid_copy(&edit->root->source);
    ashlar_status status = ashlari_edit_check_brush(edit, &chunks, test_region, &use);
    if (status == ASHLAR_OK) status = ashlari_edit_regions(edit, &chunks, sculpt_region, &use);
    ashlari_grid_clear(&brush->before);
    return status;
}

static bool is_within(double value, double limit) {
    return ashlari_magnitude(value) <= ashlari_magnitude(limit);
}

/* The largest magnitude among `count` values, or -1 if one is not finite. */
static double largest_of(const double *values, int count) {
    double largest = 0;
    for (int i = 0; i < count; i++) {
        if (!is_within(values[i], DBL_MAX)) return -1;
        largest = ashlari_fmax(largest, fabs(values[i]));
    }
    return largest;
}

/* Rotates the three axes by a finite quaternion of any length. One that is zero leaves them. */
static void rotate_axes(const double rotation[4], ashlari_vec3 out_axes[3]) {
    const double largest = largest_of(rotation, 4);
    for (int axis = 0; axis < 3; axis++) out_axes[axis] = vec3_along(axis, 1);
    if (largest < DBL_MIN) return;
    const ashlari_vec3 pole = vec3_divide(vec3_load(rotation), largest);
    const double scalar = rotation[3] / largest;
    const double scale = 2 / (vec3_dot(pole, pole) + scalar * scalar);
    for (int axis = 0; axis < 3; axis++) {
        const ashlari_vec3 unit = out_axes[axis];
        const ashlari_vec3 swing = vec3_move(vec3_cross(pole, unit), unit, scalar);
        out_axes[axis] = vec3_move(unit, vec3_cross(pole, swing), scale);
    }
}

/* NULL if the brush is valid, whatever its size. */
static const char *find_fault(const ashlar_edit *edit, const ashlar_brush *given) {
    const double lengths[5] = {given->radius, given->falloff, given->half_extents[0],
                               given->half_extents[1], given->half_extents[2]};
    for (int i = 0; i < 5; i++) {
        if (!is_within(lengths[i], DBL_MAX) || lengths[i] < 0)
            return "a length is negative or not finite";
    }
    const double center = largest_of(given->center, 3);
    if (center < 0 || center > ASHLAR_CELL_LIMIT * edit->root->settings.cell_size)
        return "the centre is not finite, or out of range";
    if (largest_of(given->rotation, 4) < 0 || largest_of(given->stroke, 3) < 0 ||
        largest_of(given->normal, 3) < 0)
        return "the rotation, the stroke or the normal is not finite";
    if (largest_of(given->stroke, 3) > 0 && largest_of(given->half_extents, 3) > 0)
        return "a box has a stroke";
    if (!is_within(given->strength, 1) || given->strength < 0)
        return "the strength is not from 0 to 1";
    if (given->mode > ASHLAR_BRUSH_PAINT) return "the mode is not an ASHLAR_BRUSH value";
    if (given->reserved[0] | given->reserved[1] | given->reserved[2])
        return "a reserved field is not zero";
    if (given->material == ASHLAR_UNKNOWN) return "the material is ASHLAR_UNKNOWN";
    const bool may_be_any = given->mode == ASHLAR_BRUSH_FILL ||
                            (given->mode != ASHLAR_BRUSH_PAINT && given->material == ASHLAR_AIR);
    return may_be_any || ashlari_traits_of(edit->root->materials, given->material)->opaque_cube
               ? NULL
               : "the material is not an opaque cube";
}

static ashlar_status sculpt(ashlar_edit *edit, const char *call, const ashlar_brush *given,
                            bool is_box) {
    const char *fault = find_fault(edit, given);
    if (fault) return ashlari_edit_reject(edit, call, fault);
    const double cell_size = edit->root->settings.cell_size;
    const double limit = ASHLAR_MAX_BRUSH_REACH * cell_size;
    if (largest_of(given->half_extents, 3) > limit - given->radius ||
        largest_of(given->stroke, 3) > limit || given->falloff > limit) {
        return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT, "%s: a brush reaches %d cells at most",
                                 call, ASHLAR_MAX_BRUSH_REACH);
    }
    if (given->strength == 0) return ASHLAR_OK;
    const double steepest = largest_of(given->normal, 3);
    ashlari_sdf_brush brush = {
        .mode = given->mode,
        .center = vec3_divide(vec3_load(given->center), cell_size),
        .is_box = is_box,
        .radius = given->radius / cell_size,
        .stroke = vec3_divide(vec3_load(given->stroke), cell_size),
        .normal = steepest >= DBL_MIN
                      ? vec3_normalize(vec3_divide(vec3_load(given->normal), steepest))
                      : vec3_along(ashlari_edit_up(edit) == ASHLAR_UP_Z ? 2 : 1, 1),
        .strength = given->strength,
        .falloff = given->falloff / cell_size,
        .material = given->material,
        .adds = ashlari_traits_of(edit->root->materials, given->material)->opaque_cube};
    for (int axis = 0; axis < 3; axis++)
        brush.half_extents[axis] = given->half_extents[axis] / cell_size;
    rotate_axes(given->rotation, brush.axes);
    return ashlari_edit_fail_on(edit, apply(edit, &brush));
}

ashlar_status ashlar_edit_sculpt(ashlar_edit *edit, const ashlar_brush *brush) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    ashlar_brush given;
    if (!brush || !ASHLARI_READ_SIZED(ashlar_brush, &given, brush))
        return ashlari_edit_reject(edit, __func__,
                                   "the brush is NULL, or its struct_size is wrong");
    return sculpt(edit, __func__, &given, largest_of(given.half_extents, 3) > 0);
}

ashlar_status ashlar_edit_sculpt_sphere(ashlar_edit *edit, const double center[3], double radius,
                                        ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!center) return ashlari_edit_reject(edit, __func__, "the centre is NULL");
    ashlar_brush brush = {.radius = radius, .strength = 1, .material = material};
    memcpy(brush.center, center, sizeof brush.center);
    return sculpt(edit, __func__, &brush, false);
}

ashlar_status ashlar_edit_sculpt_box(ashlar_edit *edit, const double center[3],
                                     const double half_extents[3], const double rotation[4],
                                     ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!center || !half_extents)
        return ashlari_edit_reject(edit, __func__, "the centre or the half extents are NULL");
    if (rotation && largest_of(rotation, 4) < DBL_MIN)
        return ashlari_edit_reject(edit, __func__, "the rotation is zero or not finite");
    ashlar_brush brush = {.strength = 1, .material = material};
    memcpy(brush.center, center, sizeof brush.center);
    memcpy(brush.half_extents, half_extents, sizeof brush.half_extents);
    if (rotation) memcpy(brush.rotation, rotation, sizeof brush.rotation);
    return sculpt(edit, __func__, &brush, true);
}
