/* Brushes for smooth terrain: constructive solid geometry on a signed distance field.
 *
 * The density channel is a quantised distance to the surface, positive inside. Adding a shape takes
 * the greater of the two fields, and digging takes the lesser of the world's and the shape's
 * negated. A cell inside the shape also gets the brush's material, so cells and density agree. */
#include "base/error.h"
#include "base/vec3.h"
#include "surface/field.h"
#include "world/edit/draft.h"
#include "world/edit/regions.h"

#include <ashlar/terrain.h>

/* In cells. This far from the surface the density saturates, so a brush changes nothing beyond. */
#define DENSITY_BAND (128.0 / ASHLAR_DENSITY_PER_CELL)

/* Lengths are in cells. */
typedef struct sdf_brush {
    ashlari_vec3 center;
    bool is_sphere;
    double half_extents[3]; /* Each is a sphere's radius. */
    ashlari_vec3 axes[3];
    ashlar_material_id material;
    bool adds;
} sdf_brush;

/* The signed distance to the shape, positive inside. For a box it is the distance to the nearest
 * face's plane, even outside. That keeps the field linear up to an edge, so that dual contouring
 * can recover the edge exactly. */
static double distance_inside(const sdf_brush *brush, ashlari_vec3 point) {
    const ashlari_vec3 offset = vec3_sub(point, brush->center);
    if (brush->is_sphere) return brush->half_extents[0] - vec3_length(offset);
    double inside = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        inside = ashlari_fmin(inside, brush->half_extents[axis] -
                                          fabs(vec3_dot(offset, brush->axes[axis])));
    }
    return inside;
}

/* Quantises a distance. The result is never 0, which in the channel means "saturated". */
static int32_t density_for(double inside) {
    const double steps = ashlari_fmin(fabs(inside) * ASHLAR_DENSITY_PER_CELL, ASHLARI_MAX_DENSITY);
    const int32_t magnitude = ashlari_max((int32_t)(steps + 0.5), 1);
    return inside >= 0 ? magnitude : -magnitude;
}

static ashlar_status sculpt_chunk(ashlar_edit *edit, const sdf_brush *brush,
                                  const ashlar_box *reach, const int32_t chunk[3]) {
    uint8_t *densities;
    ASHLARI_TRY(ashlari_draft_open_channel(edit, chunk, ASHLAR_CHANNEL_DENSITY, &densities));
    const ashlari_view view = ashlari_grid_view(&edit->root->source, chunk);
    ashlari_mask inside = {0};
    const ashlar_box whole = ashlari_cells_of_chunk(chunk);
    const ashlar_box cells = ashlari_box_intersection(reach, &whole);
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        const int32_t own = density_for(
            distance_inside(brush, (ashlari_vec3){{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}}));
        if (own == -ASHLARI_MAX_DENSITY) continue;
        const uint32_t index = ashlari_cell_index(cell);
        const ashlar_material_id material = ashlari_view_material(view, index);
        const int8_t old =
            ashlari_density_resolve(ashlari_traits_of(edit->root->materials, material)->opaque_cube,
                                    (int8_t)densities[index]);
        const int32_t density = brush->adds ? ashlari_max(old, own) : ashlari_min(old, -own);
        /* A saturated density is stored as 0, since a channel of zeros takes no memory. */
        densities[index] = (uint8_t)(density % ASHLARI_MAX_DENSITY);
        inside.rows[index >> 4] |= (uint16_t)((own > 0) << (index & 15));
    }
    return ashlari_draft_fill_mask(edit, chunk, &inside, brush->material);
}

/* The bounds of the cells whose density the brush can change. */
static ashlar_box reach_of(const sdf_brush *brush) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        double extent = brush->is_sphere ? brush->half_extents[0] + DENSITY_BAND : 0;
        for (int i = 0; !brush->is_sphere && i < 3; i++)
            extent += (brush->half_extents[i] + DENSITY_BAND) * fabs(brush->axes[i].at[axis]);
        cells.min[axis] =
            ashlari_max(ashlari_floor(brush->center.at[axis] - extent), -ASHLAR_CELL_LIMIT);
        cells.max[axis] =
            ashlari_min(ashlari_floor(brush->center.at[axis] + extent), ASHLAR_CELL_LIMIT - 1);
    }
    return cells;
}

static bool touches_chunk(const sdf_brush *brush, const int32_t chunk[3]) {
    const ashlar_box cells = ashlari_cells_of_chunk(chunk);
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        const ashlari_vec3 point = {{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}};
        if (density_for(distance_inside(brush, point)) > -ASHLARI_MAX_DENSITY) return true;
    }
    return false;
}

/* The field changes by at most the distance moved, so its value at a box's centre bounds all of it.
 */
static ashlari_coverage test_region(const void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const sdf_brush *brush = user;
    if (tile == ashlari_tile(brush->material)) return ASHLARI_COVERS_NONE;
    ashlari_vec3 middle;
    ashlari_vec3 half;
    for (int axis = 0; axis < 3; axis++) {
        middle.at[axis] = 8.0 * (chunks->min[axis] + chunks->max[axis] + 1);
        half.at[axis] = 8.0 * (chunks->max[axis] - chunks->min[axis] + 1);
    }
    const double inside = distance_inside(brush, middle);
    if (inside + vec3_length(half) < -DENSITY_BAND) return ASHLARI_COVERS_NONE;
    return inside - vec3_length(half) > DENSITY_BAND && ashlari_is_content(tile)
               ? ASHLARI_COVERS_ALL
               : ASHLARI_COVERS_SOME;
}

static ashlar_status sculpt_region(ashlar_edit *edit, const void *user, const ashlar_box *chunks,
                                   ashlari_slot tile) {
    const sdf_brush *brush = user;
    const ashlari_coverage covered = test_region(brush, chunks, tile);
    if (covered == ASHLARI_COVERS_NONE) return ASHLAR_OK;
    if (covered == ASHLARI_COVERS_ALL)
        return ashlari_edit_put(edit, chunks, ashlari_tile(brush->material));
    if (ashlari_box_is_single(chunks)) {
        if (tile == ASHLARI_UNKNOWN_TILE)
            return touches_chunk(brush, chunks->min) ? ashlari_edit_meet_unknown(edit, chunks->min)
                                                     : ASHLAR_OK;
        const ashlar_box reach = reach_of(brush);
        return sculpt_chunk(edit, brush, &reach, chunks->min);
    }
    ashlar_box halves[2];
    ashlari_box_halve(chunks, halves);
    ASHLARI_TRY(sculpt_region(edit, brush, &halves[0], tile));
    return sculpt_region(edit, brush, &halves[1], tile);
}

static bool is_within(double value, double limit) {
    return ashlari_magnitude(value) <= ashlari_magnitude(limit);
}

/* `brush` has its form, with lengths in world units. */
static ashlar_status sculpt(ashlar_edit *edit, const char *call, const double center[3],
                            sdf_brush *brush) {
    const double cell_size = edit->root->settings.cell_size;
    if (brush->material == ASHLAR_UNKNOWN)
        return ashlari_edit_reject(edit, call, "the material is ASHLAR_UNKNOWN");
    for (int axis = 0; axis < 3; axis++) {
        if (!center || !is_within(center[axis], ASHLAR_CELL_LIMIT * cell_size))
            return ashlari_edit_reject(edit, call,
                                       "the centre is NULL, not finite, or out of range");
        if (!is_within(brush->half_extents[axis], DBL_MAX) || brush->half_extents[axis] < 0)
            return ashlari_edit_reject(edit, call, "a length is negative or not finite");
        if (brush->half_extents[axis] > ASHLAR_MAX_BRUSH_REACH * cell_size) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                     "%s: a brush reaches %d cells at most", call,
                                     ASHLAR_MAX_BRUSH_REACH);
        }
        brush->center.at[axis] = center[axis] / cell_size;
        brush->half_extents[axis] /= cell_size;
    }
    brush->adds = ashlari_traits_of(edit->root->materials, brush->material)->opaque_cube;
    const ashlar_box cells = reach_of(brush);
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    ashlar_status status = ashlari_edit_check_brush(edit, &chunks, test_region, brush);
    if (status == ASHLAR_OK) status = ashlari_edit_regions(edit, &chunks, sculpt_region, brush);
    return ashlari_edit_fail_on(edit, status);
}

ashlar_status ashlar_edit_sculpt_sphere(ashlar_edit *edit, const double center[3], double radius,
                                        ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    sdf_brush brush = {
        .is_sphere = true, .half_extents = {radius, radius, radius}, .material = material};
    return sculpt(edit, __func__, center, &brush);
}

/* Rotates the three axes by a quaternion of any length. False if it is zero or not finite. */
static bool rotate_axes(const double rotation[4], ashlari_vec3 out_axes[3]) {
    double largest = 0;
    for (int i = 0; i < 4; i++) {
        if (!is_within(rotation[i], DBL_MAX)) return false;
        largest = ashlari_fmax(largest, fabs(rotation[i]));
    }
    if (largest < DBL_MIN) return false;
    const ashlari_vec3 pole = vec3_divide(vec3_load(rotation), largest);
    const double scalar = rotation[3] / largest;
    const double scale = 2 / (vec3_dot(pole, pole) + scalar * scalar);
    for (int axis = 0; axis < 3; axis++) {
        const ashlari_vec3 unit = vec3_along(axis, 1);
        const ashlari_vec3 swing = vec3_move(vec3_cross(pole, unit), unit, scalar);
        out_axes[axis] = vec3_move(unit, vec3_cross(pole, swing), scale);
    }
    return true;
}

ashlar_status ashlar_edit_sculpt_box(ashlar_edit *edit, const double center[3],
                                     const double half_extents[3], const double rotation[4],
                                     ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    if (!half_extents) return ashlari_edit_reject(edit, __func__, "the half extents are NULL");
    sdf_brush brush = {.half_extents = {half_extents[0], half_extents[1], half_extents[2]},
                       .material = material};
    if (!rotate_axes(rotation ? rotation : (const double[4]){0, 0, 0, 1}, brush.axes))
        return ashlari_edit_reject(edit, __func__, "the rotation is zero or not finite");
    return sculpt(edit, __func__, center, &brush);
}
