/* Brushes for smooth terrain, which write density and cells together. */
#include "base/error.h"
#include "base/vec3.h"
#include "surface/field.h"
#include "world/edit/draft.h"
#include "world/edit/regions.h"

#include <ashlar/terrain.h>

/* From this many cells in or out, the density is at its most. */
#define BAND (128.0 / ASHLAR_DENSITY_PER_CELL)

/* Lengths are in cells. */
typedef struct chisel {
    ashlari_vec3 center;
    bool is_sphere;
    double half_extents[3]; /* Each is a sphere's radius. */
    ashlari_vec3 axes[3];
    ashlar_material_id material;
    bool adds;
} chisel;

/* A box's depth is that below its nearest plane, outside it too. Each face's field so stays linear
 * up to the crease, which is what lets dual contouring find that again. */
static double depth_at(const chisel *tool, ashlari_vec3 point) {
    const ashlari_vec3 offset = vec3_sub(point, tool->center);
    if (tool->is_sphere) return tool->half_extents[0] - vec3_length(offset);
    double depth = DBL_MAX;
    for (int axis = 0; axis < 3; axis++) {
        depth = ashlari_fmin(depth,
                             tool->half_extents[axis] - fabs(vec3_dot(offset, tool->axes[axis])));
    }
    return depth;
}

/* The shape's own density, which is never 0. */
static int32_t density_for(double depth) {
    const double steps = ashlari_fmin(fabs(depth) * ASHLAR_DENSITY_PER_CELL, ASHLARI_MAX_DENSITY);
    const int32_t magnitude = ashlari_max((int32_t)(steps + 0.5), 1);
    return depth >= 0 ? magnitude : -magnitude;
}

static ashlar_status sculpt_chunk(ashlar_edit *edit, const chisel *tool, const ashlar_box *reach,
                                  const int32_t chunk[3]) {
    ashlari_draft *draft;
    uint8_t *densities;
    ASHLARI_TRY(ashlari_draft_open(edit, chunk, &draft));
    ASHLARI_TRY(ashlari_draft_open_channel(draft, ASHLAR_CHANNEL_DENSITY, &densities));
    const ashlar_box whole = ashlari_cells_of_chunk(chunk);
    const ashlar_box cells = ashlari_box_intersection(reach, &whole);
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        const int32_t own = density_for(
            depth_at(tool, (ashlari_vec3){{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}}));
        if (own == -ASHLARI_MAX_DENSITY) continue;
        const uint32_t index = ashlari_cell_index(cell);
        ashlar_material_id *material = &ashlari_draft_cells(draft)[index];
        const int8_t old = ashlari_density_resolve(
            ashlari_traits_of(edit->root->materials, *material)->opaque_cube,
            (int8_t)densities[index]);
        const int32_t density = tool->adds ? ashlari_max(old, own) : ashlari_min(old, -own);
        /* 0 reads as the most, and costs nothing. */
        densities[index] = (uint8_t)(density % ASHLARI_MAX_DENSITY);
        if (own > 0) *material = tool->material;
    }
    return ASHLAR_OK;
}

/* The bounds of the cells whose density the tool can change. */
static ashlar_box reach_of(const chisel *tool) {
    ashlar_box cells;
    for (int axis = 0; axis < 3; axis++) {
        double extent = tool->is_sphere ? tool->half_extents[0] + BAND : 0;
        for (int i = 0; !tool->is_sphere && i < 3; i++)
            extent += (tool->half_extents[i] + BAND) * fabs(tool->axes[i].at[axis]);
        cells.min[axis] =
            ashlari_max(ashlari_floor(tool->center.at[axis] - extent), -ASHLAR_CELL_LIMIT);
        cells.max[axis] =
            ashlari_min(ashlari_floor(tool->center.at[axis] + extent), ASHLAR_CELL_LIMIT - 1);
    }
    return cells;
}

static bool touches_chunk(const chisel *tool, const int32_t chunk[3]) {
    const ashlar_box cells = ashlari_cells_of_chunk(chunk);
    ASHLARI_EACH_IN_BOX (cell, &cells) {
        const ashlari_vec3 point = {{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}};
        if (density_for(depth_at(tool, point)) > -ASHLARI_MAX_DENSITY) return true;
    }
    return false;
}

/* Depth changes by no more than the distance moved, so the middle of a box speaks for all of it. */
static ashlari_coverage test_region(const void *user, const ashlar_box *chunks, ashlari_slot tile) {
    const chisel *tool = user;
    if (tile == ashlari_tile(tool->material)) return ASHLARI_COVERS_NONE;
    ashlari_vec3 middle;
    ashlari_vec3 half;
    for (int axis = 0; axis < 3; axis++) {
        middle.at[axis] = 8.0 * (chunks->min[axis] + chunks->max[axis] + 1);
        half.at[axis] = 8.0 * (chunks->max[axis] - chunks->min[axis] + 1);
    }
    const double depth = depth_at(tool, middle);
    if (depth + vec3_length(half) < -BAND) return ASHLARI_COVERS_NONE;
    return depth - vec3_length(half) > BAND && ashlari_is_content(tile) ? ASHLARI_COVERS_ALL
                                                                        : ASHLARI_COVERS_SOME;
}

static ashlar_status sculpt_region(ashlar_edit *edit, const void *user, const ashlar_box *chunks,
                                   ashlari_slot tile) {
    const chisel *tool = user;
    const ashlari_coverage covered = test_region(tool, chunks, tile);
    if (covered == ASHLARI_COVERS_NONE) return ASHLAR_OK;
    if (covered == ASHLARI_COVERS_ALL)
        return ashlari_edit_put(edit, chunks, ashlari_tile(tool->material));
    if (ashlari_box_is_single(chunks)) {
        if (tile == ASHLARI_UNKNOWN_TILE)
            return touches_chunk(tool, chunks->min) ? ashlari_edit_meet_unknown(edit, chunks->min)
                                                    : ASHLAR_OK;
        const ashlar_box reach = reach_of(tool);
        return sculpt_chunk(edit, tool, &reach, chunks->min);
    }
    ashlar_box halves[2];
    ashlari_box_halve(chunks, halves);
    ASHLARI_TRY(sculpt_region(edit, tool, &halves[0], tile));
    return sculpt_region(edit, tool, &halves[1], tile);
}

static bool is_within(double value, double limit) {
    return ashlari_magnitude(value) <= ashlari_magnitude(limit);
}

/* `tool` has its form, with lengths in world units. */
static ashlar_status sculpt(ashlar_edit *edit, const char *call, const double center[3],
                            chisel *tool) {
    const double cell_size = edit->root->settings.cell_size;
    if (tool->material == ASHLAR_UNKNOWN)
        return ashlari_edit_reject(edit, call, "the material is ASHLAR_UNKNOWN");
    for (int axis = 0; axis < 3; axis++) {
        if (!center || !is_within(center[axis], ASHLAR_CELL_LIMIT * cell_size))
            return ashlari_edit_reject(edit, call,
                                       "the centre is NULL, not finite, or out of range");
        if (!is_within(tool->half_extents[axis], DBL_MAX) || tool->half_extents[axis] < 0)
            return ashlari_edit_reject(edit, call, "a length is negative or not finite");
        if (tool->half_extents[axis] > ASHLAR_MAX_BRUSH_REACH * cell_size) {
            return ashlari_edit_fail(edit, ASHLAR_ERROR_LIMIT,
                                     "%s: a brush reaches %d cells at most", call,
                                     ASHLAR_MAX_BRUSH_REACH);
        }
        tool->center.at[axis] = center[axis] / cell_size;
        tool->half_extents[axis] /= cell_size;
    }
    tool->adds = ashlari_traits_of(edit->root->materials, tool->material)->opaque_cube;
    const ashlar_box cells = reach_of(tool);
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    ashlar_status status = ashlari_edit_check_brush(edit, &chunks, test_region, tool);
    if (status == ASHLAR_OK) status = ashlari_edit_regions(edit, &chunks, sculpt_region, tool);
    return ashlari_edit_note(edit, status);
}

ashlar_status ashlar_edit_sculpt_sphere(ashlar_edit *edit, const double center[3], double radius,
                                        ashlar_material_id material) {
    ASHLARI_TRY(ashlari_edit_check(edit));
    chisel tool = {
        .is_sphere = true, .half_extents = {radius, radius, radius}, .material = material};
    return sculpt(edit, __func__, center, &tool);
}

/* Where a quaternion takes the three axes. False if it is zero or not finite. */
static bool turn_axes(const double rotation[4], ashlari_vec3 out_axes[3]) {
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
    chisel tool = {.half_extents = {half_extents[0], half_extents[1], half_extents[2]},
                   .material = material};
    if (!turn_axes(rotation ? rotation : (const double[4]){0, 0, 0, 1}, tool.axes))
        return ashlari_edit_reject(edit, __func__, "the rotation is zero or not finite");
    return sculpt(edit, __func__, center, &tool);
}
