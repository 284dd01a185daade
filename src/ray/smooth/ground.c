#include "ray/smooth/ground.h"

#include "base/vec3.h"
#include "ray/smooth/tolerances.h"

/* Within a chunk, positions are in fixed point with this many bits of fraction. */
enum { FRACTION_BITS = 16, ONE = 1 << FRACTION_BITS };

/* After this many slabs of chunks with nothing in them, the walk looks for a longer leap. */
enum { IDLE_SLABS = 4 };

void ashlari_ground_cast_begin(ashlari_ground_cast *cast, const ashlar_ray *ray,
                               const ashlari_policy *policy) {
    int32_t cell[3];
    double offset[3];
    double direction[3];
    double speed = 0;
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        /* Truncating keeps the offset exact. */
        cell[axis] = (int32_t)ray->origin[axis];
        offset[axis] = ray->origin[axis] - cell[axis];
        speed = ashlari_fmax(speed, fabs(ray->direction[axis]));
        size = ashlari_fmax(size, fabs(ray->origin[axis]));
    }
    cast->scale = 1;
    if (speed > ASHLARI_GROUND_MAX_SPEED) cast->scale = 1 / ASHLARI_GROUND_RESCALE;
    if (speed < 1 / ASHLARI_GROUND_MAX_SPEED) cast->scale = ASHLARI_GROUND_RESCALE;
    for (int axis = 0; axis < 3; axis++) direction[axis] = ray->direction[axis] * cast->scale;
    cast->is_point = speed == 0;
    if (cast->is_point) direction[0] = 1;
    ashlari_sheared_line_init(&cast->line, cell, offset, direction);

    const double per_cell = fabs(cast->line.shear[2]);
    const double longest = 4.0 * ASHLAR_CELL_LIMIT * per_cell;
    /* Ordered so that nothing overflows. */
    const double end = cast->scale < 1 ? ashlari_fmin(ray->end, longest * cast->scale) / cast->scale
                                       : ashlari_fmin(ray->end / cast->scale, longest);
    cast->tolerance = (ASHLARI_GROUND_TOUCH + size * ASHLARI_GROUND_TOUCH_RATIO) * per_cell;
    cast->is_point |= end <= 2 * cast->tolerance;
    cast->closed_start = ashlari_start_is_closed(policy);
    cast->after = cast->clear = -cast->tolerance;
    cast->until = ashlari_end_is_closed(policy) ? end + cast->tolerance : end - cast->tolerance;
    cast->is_resuming = cast->has_started = cast->is_outside = cast->met_boxes = false;
}

typedef struct ray_span {
    const ashlari_ground_cast *cast;
    double until;
} ray_span;

static bool may_touch(const void *user, const ashlar_box *cubes) {
    const ray_span *span = user;
    const ashlari_sheared_line *line = &span->cast->line;
    double sides[3][2]; /* From the ray's origin, on the line's axes. */
    for (int i = 0; i < 3; i++) {
        const int axis = line->axes[i];
        const double shift = 0.5 - line->offset[axis] - line->cell[axis];
        sides[i][0] = cubes->min[axis] + shift - ASHLARI_GROUND_MARGIN;
        sides[i][1] = cubes->max[axis] + shift + (1 + ASHLARI_GROUND_MARGIN);
    }
    const double from = span->cast->after * line->direction[line->axes[2]];
    const double to = span->until * line->direction[line->axes[2]];
    const double first = ashlari_fmax(sides[2][0], ashlari_fmin(from, to));
    const double last = ashlari_fmin(sides[2][1], ashlari_fmax(from, to));
    bool touches = first <= last;
    for (int i = 0; i < 2; i++) {
        const double a = first * line->shear[i];
        const double b = last * line->shear[i];
        touches &= ashlari_fmin(a, b) <= sides[i][1];
        touches &= ashlari_fmax(a, b) >= sides[i][0];
    }
    return touches;
}

/* Where the triangles of dual contouring pass through one another, some show their backs to the
 * open air. They stop a ray as they stop a body, unless it starts on them. */
static ASHLARI_NOINLINE bool meets_back(const ashlari_ground_cast *cast, const float corners[3][3],
                                        const ashlari_piercing *found) {
    if (found->least_weight <= ASHLARI_GROUND_MIN_BACK_AREA) return false;
    ashlari_vec3 area;
    ashlari_triangle_area(corners, area.at);
    const double approach = vec3_dot(vec3_normalize(area), vec3_load(cast->line.direction));
    return found->t * (approach * fabs(cast->line.shear[2])) > cast->tolerance;
}

bool ashlari_ground_enter_cube(const ashlari_ground_cast *cast, ashlari_terrain *terrain,
                               const ashlari_octet *octet, const int32_t cube[3], uint32_t signs,
                               ashlari_ground_hit *hit) {
    const int32_t origin[3] = {cube[0] & ~15, cube[1] & ~15, cube[2] & ~15};
    ashlari_cube_triangles triangles;
    ashlari_cube_triangulate(terrain, octet, cube, signs,
                             &(ashlari_cube_filter){may_touch, &(ray_span){cast, hit->own_t}},
                             &triangles);
    bool is_earlier = false;
    for (uint32_t i = 0; i < triangles.count; i++) {
        const ashlari_cube_triangle *triangle = &triangles.items[i];
        ashlari_piercing found;
        if (!ashlari_pierce(&cast->line, origin, triangle->corners, &found) ||
            found.t <= cast->after || found.t > hit->own_t ||
            (found.t == hit->own_t && hit->outcome == ASHLAR_OUTCOME_HIT))
            continue;
        if (!found.enters &&
            !(terrain->is_dual && cast->is_outside && meets_back(cast, triangle->corners, &found)))
            continue;
        is_earlier = true;
        hit->outcome = ASHLAR_OUTCOME_HIT;
        hit->own_t = found.t;
        hit->signs = signs;
        memcpy(hit->cube, cube, sizeof hit->cube);
        ashlari_triangle_area(triangle->corners, hit->area);
        for (int axis = 0; !found.enters && axis < 3; axis++) hit->area[axis] = -hit->area[axis];
    }
    return is_earlier;
}

/* A search along the ray. Its positions are in the grid of cubes, half a cell off that of cells.
 * Its axes are those of the sheared line: two across, and then the one along. */
typedef struct walk {
    ashlari_ground_cast *cast;
    ashlari_terrain *terrain;
    double origin[3];
    double overhang;   /* How far a cube's triangles can be from it, and the margin for rounding. */
    int32_t step;      /* Along: 1 or -1. */
    int32_t cubes[2];  /* The least and the greatest that matter, along. */
    int32_t slopes[2]; /* Across, for each cube along, in fixed point. */
    int32_t margins[2];
    uint32_t visits;
    ashlari_ground_hit *hit; /* Until there is one, its time is the latest that counts. */
} walk;

ASHLARI_INLINE double position_along(const walk *path, double t) {
    const ashlari_sheared_line *line = &path->cast->line;
    return path->origin[2] + t * line->direction[line->axes[2]];
}

ASHLARI_INLINE double position_across(const walk *path, int across, double along) {
    return path->origin[across] + (along - path->origin[2]) * path->cast->line.shear[across];
}

ASHLARI_INLINE double time_at(const walk *path, double along) {
    return (along - path->origin[2]) * path->cast->line.shear[2];
}

/* Makes `t` the first or the last time that matters. */
ASHLARI_INLINE void set_bound(walk *path, double t, bool is_last) {
    const int end = (path->step > 0) == is_last;
    path->cubes[end] =
        ashlari_floor(position_along(path, t) + (end ? path->overhang : -path->overhang));
}

/* The parts of a block of 4 x 4 x 4 that the ray can reach in one slab. Each part is 2^shift cubes
 * wide, and `at` is where the ray crosses the block's lowest plane, from its corner. */
ASHLARI_INLINE uint64_t reach_in_slab(const walk *path, const int32_t at[2], int shift,
                                      int32_t slab) {
    const int *axes = path->cast->line.axes;
    uint64_t parts = ashlari_children_between(axes[2], slab, slab);
    ASHLARI_UNROLL
    for (int i = 0; i < 2; i++) {
        const int32_t rise = path->slopes[i] * (1 << shift);
        const int32_t start = at[i] + slab * rise;
        const int32_t low =
            (start + ashlari_min(rise, 0) - path->margins[i]) >> (FRACTION_BITS + shift);
        const int32_t high =
            (start + ashlari_max(rise, 0) + path->margins[i]) >> (FRACTION_BITS + shift);
        parts &= ashlari_children_between(axes[i], ashlari_min(low, 4), ashlari_max(high, -1));
    }
    return parts;
}

/* The parts of a block whose slabs matter. `first` is its lowest cube along. */
ASHLARI_INLINE uint64_t slabs_that_matter(const walk *path, int32_t first, int shift) {
    const int64_t low = ((int64_t)path->cubes[0] - first) >> shift;
    const int64_t high = ((int64_t)path->cubes[1] - first) >> shift;
    if (low > 3 || high < 0 || low > high) return 0;
    return ashlari_children_between(path->cast->line.axes[2], low < 0 ? 0 : (int32_t)low,
                                    high > 3 ? 3 : (int32_t)high);
}

ASHLARI_INLINE uint64_t reach_in_block(const walk *path, const int32_t at[2], int shift) {
    uint64_t parts = 0;
    ASHLARI_UNROLL
    for (int32_t slab = 0; slab < 4; slab++) parts |= reach_in_slab(path, at, shift, slab);
    return parts;
}

/* Takes from `parts` one that lies in the first slab that has any. */
ASHLARI_INLINE uint32_t take_nearest(const walk *path, uint64_t *parts) {
    const int along = path->cast->line.axes[2];
    int32_t slab = path->step > 0 ? 0 : 3;
    while (!(*parts & ashlari_children_between(along, slab, slab))) slab += path->step;
    const uint32_t part = ashlari_lowest_bit(*parts & ashlari_children_between(along, slab, slab));
    *parts ^= ashlari_bit(part);
    return part;
}

static void test_cube(walk *path, const ashlari_octet *octet, const int32_t cube[3],
                      uint32_t signs) {
    path->visits++;
    if (ashlari_ground_enter_cube(path->cast, path->terrain, octet, cube, signs, path->hit))
        set_bound(path, path->hit->own_t, true);
}

static void walk_brick(walk *path, const ashlari_octet *octet, const int32_t chunk[3],
                       const int32_t chunk_at[2], uint32_t brick) {
    const int *axes = path->cast->line.axes;
    uint64_t corners[8];
    uint64_t cubes = ashlari_brick_read(path->terrain, octet, brick, corners);
    if (!cubes) return;
    int32_t first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = 16 * chunk[axis] + 4 * ashlari_child_offset(brick, axis);
    int32_t at[2];
    for (int i = 0; i < 2; i++) {
        at[i] = chunk_at[i] + 4 * ashlari_child_offset(brick, axes[2]) * path->slopes[i] -
                4 * ONE * ashlari_child_offset(brick, axes[i]);
    }
    cubes &= reach_in_block(path, at, 0);
    while ((cubes &= slabs_that_matter(path, first[axes[2]], 0)) != 0) {
        const uint32_t index = take_nearest(path, &cubes);
        const int32_t cube[3] = {first[0] + ashlari_child_offset(index, 0),
                                 first[1] + ashlari_child_offset(index, 1),
                                 first[2] + ashlari_child_offset(index, 2)};
        test_cube(path, octet, cube, ashlari_corner_signs(corners, index));
    }
}

/* `across` is where the ray crosses the chunk's lowest plane. False if it met nothing there. */
static bool walk_chunk(walk *path, const int32_t chunk[3], const double across[2]) {
    const int *axes = path->cast->line.axes;
    const int32_t at[2] = {(int32_t)((across[0] - 16.0 * chunk[axes[0]]) * ONE),
                           (int32_t)((across[1] - 16.0 * chunk[axes[1]]) * ONE)};
    const int32_t first = 16 * chunk[axes[2]];
    const uint64_t wanted = reach_in_block(path, at, 2) & slabs_that_matter(path, first, 2);
    if (!wanted) return false;
    ashlari_octet octet;
    uint64_t bricks = ashlari_octet_open(path->terrain, chunk, wanted, &octet);
    path->cast->met_boxes |= (octet.flags & ASHLARI_CHUNK_HAS_BOXES) != 0;
    if (!bricks) return false;
    while ((bricks &= slabs_that_matter(path, first, 2)) != 0)
        walk_brick(path, &octet, chunk, at, take_nearest(path, &bricks));
    return true;
}

static bool walk_slab(walk *path, int32_t slab) {
    const ashlari_sheared_line *line = &path->cast->line;
    const double low = 16.0 * slab;
    const double ends[2] = {ashlari_fmax(low, path->cubes[0]) - low,
                            ashlari_fmin(low + 16, path->cubes[1] + 1.0) - low};
    double across[2];
    int32_t ranges[2][2];
    for (int i = 0; i < 2; i++) {
        across[i] = position_across(path, i, low);
        const double margin = (double)path->margins[i] / ONE;
        const int rises = line->shear[i] >= 0;
        ranges[i][0] = ashlari_floor(across[i] + ends[!rises] * line->shear[i] - margin) >> 4;
        ranges[i][1] = ashlari_floor(across[i] + ends[rises] * line->shear[i] + margin) >> 4;
    }
    path->visits++;
    bool met_any = false;
    int32_t chunk[3];
    chunk[line->axes[2]] = slab;
    for (int32_t v = ranges[1][0]; v <= ranges[1][1]; v++) {
        for (int32_t u = ranges[0][0]; u <= ranges[0][1]; u++) {
            chunk[line->axes[0]] = u;
            chunk[line->axes[1]] = v;
            met_any |= walk_chunk(path, chunk, across);
        }
    }
    return met_any;
}

/* The slab to go on with instead of `slab`, if a long way ahead is all air or all solid. A box
 * around the ray holds all the samples that matter to it. That box is smaller than a chunk, so each
 * chunk which it overlaps has one of its corners. So the way is clear until a corner leaves its
 * extent. */
static ASHLARI_NOINLINE int32_t leap(walk *path, int32_t slab) {
    const ashlari_sheared_line *line = &path->cast->line;
    const double along = 16.0 * (slab + (path->step < 0));
    const double reach = 2 * path->overhang + 1;
    double distance = 2.0 * ASHLAR_CELL_LIMIT;
    uint32_t signs = 0;
    for (int corner = 0; corner < 8; corner++) {
        double at[3];
        int32_t chunk[3];
        for (int i = 0; i < 3; i++) {
            at[i] = (i == 2 ? along : position_across(path, i, along)) + 0.5 +
                    (corner >> i & 1 ? reach : -reach);
            chunk[line->axes[i]] = ashlari_floor(at[i]) >> 4;
        }
        const ashlari_terrain_chunk *part =
            ashlari_terrain_chunk_at(path->terrain, chunk[0], chunk[1], chunk[2]);
        signs |= (part->any ? 1U : 0) | (part->all ? 0 : 2U);
        if (signs == 3) return slab;
        path->cast->met_boxes |= (part->flags & ASHLARI_CHUNK_HAS_BOXES) != 0;
        const ashlar_box extent = ashlari_terrain_extent(path->terrain, chunk);
        for (int i = 0; i < 3; i++) {
            const double speed = path->step * (i == 2 ? 1 : line->shear[i]);
            const double room = speed > 0 ? 16.0 * extent.max[line->axes[i]] + 16 - at[i]
                                          : at[i] - 16.0 * extent.min[line->axes[i]];
            if (room < distance * fabs(speed)) distance = room / fabs(speed);
        }
    }
    return slab + path->step * (int32_t)(distance / 16);
}

/* Narrows a span of time to where the ray is within reach of anything. False if it never is. */
static bool clip(const walk *path, const ashlari_grid *grid, double span[2]) {
    const ashlari_sheared_line *line = &path->cast->line;
    const bool is_bounded = grid->backgrounds.open_air && !grid->evicted.blocks.top;
    if (is_bounded && ashlari_box_is_empty(&grid->bounds)) return false;
    const double margin = is_bounded ? path->overhang + 1 : -0.5;
    for (int i = 0; i < 3; i++) {
        const int axis = line->axes[i];
        const double from = path->origin[i] + 0.5;
        const double low = is_bounded ? grid->bounds.min[axis] - margin : -ASHLAR_CELL_LIMIT;
        const double high = is_bounded ? grid->bounds.max[axis] + 1 + margin : ASHLAR_CELL_LIMIT;
        const double speed = line->direction[axis];
        if (fabs(i == 2 ? 1 : line->shear[i]) < ASHLARI_GROUND_MIN_SLOPE) {
            if (from < low || from > high) return false;
            continue;
        }
        const double inverse = 1 / speed;
        span[0] = ashlari_fmax(span[0], ((speed > 0 ? low : high) - from) * inverse);
        span[1] = ashlari_fmin(span[1], ((speed > 0 ? high : low) - from) * inverse);
    }
    return span[0] <= span[1];
}

static void start_walk(walk *path) {
    const ashlari_sheared_line *line = &path->cast->line;
    const int32_t overhang = ashlari_cube_overhang(path->terrain);
    for (int i = 0; i < 3; i++)
        path->origin[i] = line->cell[line->axes[i]] + (line->offset[line->axes[i]] - 0.5);
    path->overhang = overhang + ASHLARI_GROUND_MARGIN;
    path->step = line->shear[2] > 0 ? 1 : -1;
    for (int i = 0; i < 2; i++) {
        path->slopes[i] = (int32_t)(line->shear[i] * ONE);
        path->margins[i] =
            (int32_t)((overhang * (1 + fabs(line->shear[i])) + ASHLARI_GROUND_MARGIN) * ONE);
    }
}

/* Finds the first entry within the span. The budget is checked only between slabs, and not once
 * there is an entry, so every call gets further. */
static void search(walk *path, const double span[2], uint32_t budget) {
    ashlari_ground_cast *cast = path->cast;
    set_bound(path, span[0], false);
    set_bound(path, span[1], true);
    int32_t slab = cast->is_resuming ? cast->slab : path->cubes[path->step < 0] >> 4;
    int32_t idle = cast->is_resuming ? IDLE_SLABS : 0;
    cast->is_resuming = false;
    while (slab >= path->cubes[0] >> 4 && slab <= path->cubes[1] >> 4) {
        const double border = 16.0 * (slab + (path->step < 0));
        /* Near its limit it goes on, since it may have passed over an entry just beyond that. */
        if (budget && path->visits >= budget && path->hit->outcome == ASHLAR_OUTCOME_MISS &&
            time_at(path, border + path->step * path->overhang) < path->hit->own_t) {
            cast->clear =
                ashlari_fmax(cast->clear, time_at(path, border - path->step * path->overhang));
            cast->slab = slab;
            cast->is_resuming = true;
            path->hit->outcome = ASHLAR_OUTCOME_UNFINISHED;
            return;
        }
        idle = walk_slab(path, slab) ? 0 : idle + 1;
        slab += path->step;
        if (idle >= IDLE_SLABS) {
            const int32_t further = leap(path, slab);
            if (further == slab) idle = 0;
            slab = further;
        }
    }
    /* No entry is earlier than this, so the next search need not begin any sooner. */
    cast->clear = ashlari_fmax(cast->clear, path->hit->own_t);
}

/* An open start is tested a hair along the ray, and a closed one a hair before it. */
static bool starts_inside(const ashlari_ground_cast *cast, ashlari_terrain *terrain,
                          ashlari_triangle *out_solid) {
    const ashlari_sheared_line *line = &cast->line;
    const double t = cast->is_point ? 0 : cast->closed_start ? -cast->tolerance : cast->tolerance;
    double offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = line->offset[axis] + t * line->direction[axis];
    return ashlari_terrain_contains(terrain, line->cell, offset, out_solid);
}

static double callers_time(const ashlari_ground_cast *cast, double t) {
    t = ashlari_fmax(t, 0);
    return cast->scale > 1 && t > DBL_MAX / cast->scale ? DBL_MAX : t * cast->scale;
}

void ashlari_ground_cast_next(ashlari_ground_cast *cast, ashlari_terrain *terrain,
                              const ashlari_grid *grid, double limit, uint32_t budget,
                              ashlari_ground_hit *out_hit) {
    out_hit->outcome = ASHLAR_OUTCOME_MISS;
    walk path = {.cast = cast, .terrain = terrain, .hit = out_hit};
    out_hit->own_t = cast->until;
    if (limit < callers_time(cast, cast->until)) out_hit->own_t = limit / cast->scale;
    const bool is_inside = !cast->has_started && starts_inside(cast, terrain, &out_hit->solid);
    /* A ray that enters at its very start has a face to report. */
    if (is_inside) out_hit->own_t = ashlari_fmin(cast->until, cast->tolerance);
    if (!cast->has_started) cast->has_started = cast->is_outside = !is_inside;
    cast->met_boxes |= cast->is_point;

    double span[2] = {cast->clear, out_hit->own_t};
    start_walk(&path);
    if (!cast->is_point && clip(&path, grid, span)) search(&path, span, is_inside ? 0 : budget);
    out_hit->started_inside = is_inside && out_hit->outcome == ASHLAR_OUTCOME_MISS;
    if (out_hit->started_inside) out_hit->outcome = ASHLAR_OUTCOME_HIT;
    if (out_hit->outcome == ASHLAR_OUTCOME_UNFINISHED) out_hit->own_t = cast->clear;
    out_hit->t = is_inside ? 0 : callers_time(cast, out_hit->own_t);
}

void ashlari_ground_cast_pass(ashlari_ground_cast *cast, const ashlari_ground_hit *hit) {
    ASHLARI_ASSERT(hit->outcome == ASHLAR_OUTCOME_HIT);
    cast->has_started = true;
    cast->is_outside = false;
    /* The triangles around an edge may each round the same entry differently. */
    cast->after = hit->own_t + cast->tolerance;
}
