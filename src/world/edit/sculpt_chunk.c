/* What a brush does to the samples and the cells of one chunk.
 *
 * Filling is constructive solid geometry: adding takes the greater of the world's field and the
 * shape's, and carving does the same to the negated field. But the surface lies between samples, so
 * a sample that changes can move it outside the shape. Each mode holds such samples back. */
#include "base/error.h"
#include "world/edit/draft.h"
#include "world/edit/sculpt.h"

/* In cells: how far filling may move a crossing that it should leave. It is below what can be seen,
 * and above the rounding of a true distance field. */
#define CROSSING_TOLERANCE (1.0 / 64)

/* The cosine of 120 degrees. Where a shape and the ground face each other more than this, they
 * leave a gap or a thin wedge, and not a crease. */
#define FACING_COSINE (-0.5)

enum {
    /* The most by which two neighbouring samples of a distance field differ, with some room. */
    MAX_DISTANCE_DROP = ASHLAR_DENSITY_PER_CELL * 9 / 8,
    /* With a sample of this size, the one across the surface can place a crossing to 1/32 cell. */
    PRECISE_DENSITY = ASHLAR_DENSITY_PER_CELL / 2,
    /* In cells: how far below itself flattening looks for the material of new ground. */
    MAX_MATERIAL_SEARCH = 64,
    /* A sample's result depends on its neighbour's, which depends on what is within two of that. */
    MARGIN = 3,
    SIDE = 16 + 2 * MARGIN,
    ROWS = SIDE * SIDE
};

static const ptrdiff_t STEPS[6] = {-1, 1, -SIDE, SIDE, -ROWS, ROWS};

/* The samples around one chunk, before the brush. A place is an index into them. */
typedef struct workspace {
    const ashlari_sdf_brush *brush;
    const ashlari_material_table *materials;
    int32_t corner[3]; /* The cell at place 0. */
    int32_t sign;      /* -1 if the brush carves: `old` is then negated, so that it adds. */
    ashlari_view views[27];
    int8_t old[SIDE * ROWS]; /* 0 for an unknown cell. */
} workspace;

static ptrdiff_t place_of(const workspace *work, const int32_t cell[3]) {
    return cell[0] - work->corner[0] + (cell[1] - work->corner[1]) * STEPS[3] +
           (cell[2] - work->corner[2]) * STEPS[5];
}

static void cell_at(const workspace *work, ptrdiff_t place, int32_t out_cell[3]) {
    ASHLARI_ASSERT(place >= 0 && place < (ptrdiff_t)sizeof work->old);
    out_cell[0] = work->corner[0] + (int32_t)place % SIDE;
    out_cell[1] = work->corner[1] + (int32_t)place / SIDE % SIDE;
    out_cell[2] = work->corner[2] + (int32_t)place / ROWS;
}

static ashlari_view view_of(const workspace *work, const int32_t cell[3]) {
    return work->views[ashlari_neighbor_index((cell[0] - work->corner[0] - MARGIN) >> 4,
                                              (cell[1] - work->corner[1] - MARGIN) >> 4,
                                              (cell[2] - work->corner[2] - MARGIN) >> 4)];
}

static ashlar_material_id material_at(const workspace *work, ptrdiff_t place) {
    int32_t cell[3];
    cell_at(work, place, cell);
    return ashlari_view_stored_material(view_of(work, cell), cell);
}

static ashlari_role role_of(const workspace *work, ashlar_material_id material) {
    return ashlari_role_of(ashlari_traits_of(work->materials, material));
}

static void read_samples(workspace *work, const int32_t chunk[3], const ashlar_box *cells) {
    const ashlar_box sides = ashlari_box_cube(-1, 1);
    ASHLARI_EACH_IN_BOX (side, &sides) {
        const int32_t at[3] = {chunk[0] + side[0], chunk[1] + side[1], chunk[2] + side[2]};
        const ashlar_box whole = ashlari_cells_of_chunk(at);
        const ashlar_box part = ashlari_box_intersection(cells, &whole);
        if (ashlari_box_is_empty(&part)) continue;
        const ashlari_view view = ashlari_is_chunk(at) ? ashlari_grid_view(&work->brush->before, at)
                                                       : ASHLARI_UNKNOWN_TILE;
        work->views[ashlari_neighbor_index(side[0], side[1], side[2])] = view;
        const ashlari_blob *densities = ashlari_view_extra(view, ASHLAR_CHANNEL_DENSITY);
        ASHLARI_EACH_IN_BOX (cell, &part) {
            const ashlar_material_id material = ashlari_view_stored_material(view, cell);
            const int8_t value = ashlari_density_resolve(
                ashlari_traits_of(work->materials, material)->opaque_cube,
                (int8_t)ashlari_channel_get(densities, ashlari_cell_index(cell)));
            work->old[place_of(work, cell)] =
                (int8_t)(material == ASHLAR_UNKNOWN ? 0 : work->sign * value);
        }
    }
}

static double depth_at(const workspace *work, ptrdiff_t place) {
    int32_t cell[3];
    cell_at(work, place, cell);
    return ashlari_depth_in_brush(work->brush, ashlari_cell_center(cell));
}

/* Filling */

/* The shape's own sample. */
static int32_t own_at(const workspace *work, ptrdiff_t place) {
    return ashlari_density_for(depth_at(work, place));
}

static int32_t union_at(const workspace *work, ptrdiff_t place) {
    return ashlari_max(work->old[place], own_at(work, place));
}

/* How far from the inside end of an edge the surface crosses it. */
static double crossing_between(int32_t inside, int32_t outside) {
    return (double)inside / (inside - outside);
}

/* Where an edge that the surface crossed should be crossed now: where it was, or at the shape's own
 * surface if that is further out. */
static double wanted_crossing(const workspace *work, ptrdiff_t in, ptrdiff_t out) {
    const int32_t own = own_at(work, in);
    return ashlari_fmax(crossing_between(work->old[in], work->old[out]),
                        own > 0 ? crossing_between(own, own_at(work, out)) : 0);
}

/* Whether the shape meets a distance field in a crease at this edge. The plain union is kept there,
 * since dual contouring recovers both sides from it. */
static bool is_at_crease(const workspace *work, ptrdiff_t in, ptrdiff_t out) {
    if (work->old[in] - work->old[out] > MAX_DISTANCE_DROP) return false;
    ashlari_vec3 ground;
    ashlari_vec3 shape;
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = STEPS[2 * axis + 1];
        ground.at[axis] = work->old[in + step] - work->old[in - step] + work->old[out + step] -
                          work->old[out - step];
        shape.at[axis] = depth_at(work, out + step) - depth_at(work, out - step);
    }
    return vec3_dot(vec3_normalize(ground), vec3_normalize(shape)) > FACING_COSINE;
}

/* Whether the plain union would move the surface on that edge too far. */
static bool overshoots(const workspace *work, ptrdiff_t in, ptrdiff_t out) {
    return crossing_between(union_at(work, in), union_at(work, out)) >
               wanted_crossing(work, in, out) + CROSSING_TOLERANCE &&
           !is_at_crease(work, in, out);
}

/* The only neighbour of an inside sample that stays outside, or 0. A sample with one can take any
 * size, and so keep its crossing in place whatever that neighbour becomes. */
static ptrdiff_t find_sole_exit(const workspace *work, ptrdiff_t in) {
    ptrdiff_t exit = 0;
    for (int face = 0; face < 6; face++) {
        const ptrdiff_t next = in + STEPS[face];
        if (work->old[next] > 0 || (work->old[next] < 0 && own_at(work, next) > 0)) continue;
        if (exit || work->old[next] == 0) return 0;
        exit = next;
    }
    return exit && own_at(work, in) > -ASHLARI_MAX_DENSITY ? exit : 0;
}

/* The inside sample that puts the crossing at `wanted`. */
static int32_t balance(int32_t outside, double wanted) {
    return ashlari_max((int32_t)(-outside * wanted / (1 - wanted) + 0.5), 1);
}

static int32_t fill_outside(const workspace *work, ptrdiff_t out, int32_t own) {
    int32_t value = own;
    for (int face = 0; face < 6; face++) {
        const ptrdiff_t in = out + STEPS[face];
        if (work->old[in] <= 0 || !overshoots(work, in, out)) continue;
        const double wanted = wanted_crossing(work, in, out);
        if (!find_sole_exit(work, in)) {
            value = ashlari_min(value, ashlari_floor(union_at(work, in) * (wanted - 1) / wanted));
        } else if (fabs(crossing_between(balance(own, wanted), own) - wanted) >
                   CROSSING_TOLERANCE) {
            value = ashlari_min(value, -PRECISE_DENSITY);
        }
    }
    return ashlari_max(value, work->old[out]);
}

/* The sample after filling at full strength. */
static int32_t fill(const workspace *work, ptrdiff_t place, int32_t own) {
    const int32_t old = (int32_t)work->old[place];
    if (old < 0) return own > 0 ? own : own > old ? fill_outside(work, place, own) : old;
    const int32_t value = ashlari_max(old, own);
    const ptrdiff_t out = find_sole_exit(work, place);
    if (!out || !overshoots(work, place, out)) return value;
    const int32_t outside = fill_outside(work, out, union_at(work, out));
    return ashlari_min(value, balance(outside, wanted_crossing(work, place, out)));
}

/* The modes that change samples only inside the shape */

/* A binomial blur of the 27 samples around. */
static double blur(const workspace *work, ptrdiff_t place) {
    int32_t sum = 0;
    for (ptrdiff_t i = 0; i < 27; i++) {
        const int8_t value =
            work->old[place + i % 3 - 1 + (i / 3 % 3 - 1) * SIDE + (i / 9 - 1) * ROWS];
        sum += (value ? value : work->old[place]) *
               (1 << ((i % 3 == 1) + (i / 3 % 3 == 1) + (i / 9 == 1)));
    }
    return sum / 64.0;
}

/* Limits a new sample, `depth` inside the shape, so that the parts of its edges which lie outside
 * the shape stay as they were. */
static int32_t confine(const workspace *work, ptrdiff_t place, double depth, int32_t value) {
    const int32_t old = (int32_t)work->old[place];
    for (int face = 0; depth < 1 && face < 6; face++) {
        const int32_t other = (int32_t)work->old[place + STEPS[face]];
        const double beyond = -depth_at(work, place + STEPS[face]);
        if (beyond < 0 || other == 0) continue;
        const double border = depth / (depth + beyond);
        if (old * other < 0 && crossing_between(old, other) > border) return old;
        if (value * other >= 0 || crossing_between(value, other) <= border) continue;
        const int32_t most = (int32_t)(-other * border / (1 - border));
        if (most == 0) return old;
        value = most;
    }
    return value;
}

/* From 0 to 1: how far a sample at `depth` goes toward the brush's result. */
static double weight_at(const ashlari_sdf_brush *brush, double depth) {
    if (brush->falloff == 0 || depth >= brush->falloff) return brush->strength;
    const double x = ashlari_fmax(depth, 0) / brush->falloff;
    return brush->strength * x * x * (3 - 2 * x);
}

static int32_t blend(int32_t old, double target, double weight) {
    return ashlari_density_for((old + weight * (target - old)) / ASHLAR_DENSITY_PER_CELL);
}

static int32_t new_sample(const workspace *work, const int32_t cell[3], double depth) {
    const ashlari_sdf_brush *brush = work->brush;
    const ptrdiff_t place = place_of(work, cell);
    const int32_t old = (int32_t)work->old[place];
    const int32_t own = ashlari_density_for(depth);
    const double weight = weight_at(brush, depth);
    if (brush->mode == ASHLAR_BRUSH_FILL && brush->falloff == 0)
        return own == -ASHLARI_MAX_DENSITY ? old : blend(old, fill(work, place, own), weight);
    if (depth <= 0 || brush->mode == ASHLAR_BRUSH_PAINT) return old;
    double target = ashlari_max(old, own);
    if (brush->mode == ASHLAR_BRUSH_SMOOTH) target = blur(work, place);
    if (brush->mode == ASHLAR_BRUSH_FLATTEN) {
        target = ashlari_density_for(
            vec3_dot(vec3_sub(brush->center, ashlari_cell_center(cell)), brush->normal));
    }
    return confine(work, place, depth, blend(old, target, weight));
}

/* Materials */

/* A number from 0 to 1 for each cell. It differs from one dab of a stroke to the next, so weak dabs
 * add up. */
static double noise_at(const ashlari_sdf_brush *brush, const int32_t cell[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        hash += (uint64_t)(int64_t)(brush->center.at[axis] * 1024) << 32 ^ (uint32_t)cell[axis];
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15U;
        hash = (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9U;
    }
    return (double)(uint32_t)(hash >> 32) * 0x1p-32;
}

/* The material for new ground: that of the deepest neighbour, or else of the first ground below.
 * Air if there is none. */
static ashlar_material_id find_ground(const workspace *work, const int32_t cell[3]) {
    const ashlar_box own = ashlari_box_at(cell);
    const ashlar_box around = ashlari_box_grow(&own, 1);
    ptrdiff_t deepest = place_of(work, cell);
    ASHLARI_EACH_IN_BOX (at, &around) {
        if (work->old[place_of(work, at)] > work->old[deepest]) deepest = place_of(work, at);
    }
    if (work->old[deepest] > 0) return material_at(work, deepest);
    for (int32_t step = 1; step <= MAX_MATERIAL_SEARCH; step++) {
        const ashlari_vec3 point = vec3_move(ashlari_cell_center(cell), work->brush->normal, -step);
        const int32_t below[3] = {ashlari_floor(point.at[0]), ashlari_floor(point.at[1]),
                                  ashlari_floor(point.at[2])};
        if (!ashlari_is_cell(below)) break;
        const ashlar_material_id material = ashlari_grid_material(&work->brush->before, below);
        if (material == ASHLAR_UNKNOWN) break;
        if (role_of(work, material) == ASHLARI_ROLE_GROUND) return material;
    }
    return ASHLAR_AIR;
}

/* What takes the place of ground that is worn away: a liquid that is above or beside it, or air. */
static ashlar_material_id find_filling(const workspace *work, ptrdiff_t place, ashlar_up up) {
    const int below = up == ASHLAR_UP_Z ? 4 : 2;
    for (int face = 0; face < 6; face++) {
        if (face == below || work->old[place + STEPS[face]] >= 0) continue;
        const ashlar_material_id liquid =
            ashlari_liquid_in(work->materials, material_at(work, place + STEPS[face]));
        if (liquid != ASHLAR_AIR) return liquid;
    }
    return ASHLAR_AIR;
}

/* The material of a cell whose sample becomes `value`. */
static ashlar_material_id new_material(const workspace *work, const int32_t cell[3], double depth,
                                       int32_t value, ashlar_up up) {
    const ashlari_sdf_brush *brush = work->brush;
    const ptrdiff_t place = place_of(work, cell);
    const ashlar_material_id old = ashlari_view_stored_material(view_of(work, cell), cell);
    const bool flips = value * work->old[place] < 0;
    const double weight = depth >= 0 ? weight_at(brush, depth) : 0;
    if (brush->mode == ASHLAR_BRUSH_FILL)
        return value > 0 && (flips || weight == 1) ? brush->material : old;
    if (brush->mode == ASHLAR_BRUSH_PAINT)
        return value > 0 && noise_at(brush, cell) < weight ? brush->material : old;
    if (!flips || role_of(work, old) == ASHLARI_ROLE_BLOCK) return old;
    if (value < 0) return find_filling(work, place, up);
    const ashlar_material_id ground = brush->adds ? brush->material : find_ground(work, cell);
    return ground != ASHLAR_AIR ? ground : old;
}

/* Writing */

typedef struct chunk_result {
    ashlari_mask filled; /* The cells that get the brush's material. */
    ashlari_mask has_sample;
    bool any_sample;
    int8_t samples[ASHLAR_CHUNK_CELLS];
} chunk_result;

static ashlar_status sculpt_cell(ashlar_edit *edit, const workspace *work, const int32_t chunk[3],
                                 const int32_t cell[3], chunk_result *result) {
    const double depth = ashlari_depth_in_brush(work->brush, ashlari_cell_center(cell));
    const int32_t old = (int32_t)work->old[place_of(work, cell)];
    const int32_t value = new_sample(work, cell, depth);
    if (value == old && depth < 0) return ASHLAR_OK;
    const ashlar_material_id material =
        new_material(work, cell, depth, value, ashlari_edit_up(edit));
    /* A block is never buried, and ground does not grow out of nothing. */
    if ((role_of(work, material) == ASHLARI_ROLE_GROUND) != (work->sign * value > 0))
        return ASHLAR_OK;
    const uint32_t index = ashlari_cell_index(cell);
    const uint16_t bit = (uint16_t)(1U << (index & 15));
    /* A saturated density is stored as 0, since a channel of zeros takes no memory. */
    result->samples[index] = (int8_t)(work->sign * value % ASHLARI_MAX_DENSITY);
    const ashlari_view view = view_of(work, cell);
    if (work->brush->mode != ASHLAR_BRUSH_PAINT &&
        (uint8_t)result->samples[index] !=
            ashlari_channel_get(ashlari_view_extra(view, ASHLAR_CHANNEL_DENSITY), index)) {
        result->has_sample.rows[index >> 4] |= bit;
        result->any_sample = true;
    }
    if (material == ashlari_view_stored_material(view, cell)) return ASHLAR_OK;
    if (material != work->brush->material)
        return ashlari_draft_fill_run(edit, chunk, index, 1, material);
    result->filled.rows[index >> 4] |= bit;
    return ASHLAR_OK;
}

ashlar_status ashlari_sculpt_chunk(ashlar_edit *edit, const ashlari_sdf_brush *brush,
                                   const int32_t chunk[3]) {
    const ashlar_box whole = ashlari_cells_of_chunk(chunk);
    const ashlar_box cells = ashlari_box_intersection(&brush->reach, &whole);
    const ashlar_box read = ashlari_box_grow(&cells, MARGIN);
    workspace work;
    work.brush = brush;
    work.materials = edit->root->materials;
    work.sign = brush->mode == ASHLAR_BRUSH_FILL && !brush->adds ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) work.corner[axis] = whole.min[axis] - MARGIN;
    read_samples(&work, chunk, &read);

    chunk_result result;
    result.filled = result.has_sample = (ashlari_mask){0};
    result.any_sample = false;
    ASHLARI_EACH_IN_BOX (cell, &cells) ASHLARI_TRY(sculpt_cell(edit, &work, chunk, cell, &result));
    if (result.any_sample) {
        uint8_t *densities;
        ASHLARI_TRY(ashlari_draft_open_channel(edit, chunk, ASHLAR_CHANNEL_DENSITY, &densities));
        for (uint32_t i = 0; i < ASHLAR_CHUNK_CELLS; i++) {
            if (ashlari_mask_get(&result.has_sample, i)) densities[i] = (uint8_t)result.samples[i];
        }
    }
    return ashlari_draft_fill_mask(edit, chunk, &result.filled, brush->material);
}
