#include "ray/smooth/cast.h"

#include "base/vec3.h"
#include "ray/exact/hit.h"
#include "ray/smooth/march.h"
#include "ray/smooth/tolerances.h"
#include "surface/cube_case.h"

/* What the rays of one call share. */
typedef struct reader {
    const ashlari_ray_query *query;
    const ashlari_grid *grid;
    double cell_size;
    ashlari_terrain terrain;
} reader;

static const ashlari_grid *open_snapshot(const ashlari_ray_query *query, ashlari_terrain *terrain,
                                         double *out_cell_size) {
    ashlari_terrain_open(terrain, query->snapshot, &query->filter, 0);
    *out_cell_size = query->snapshot->settings.cell_size;
    return &query->snapshot->grid;
}

const ashlari_smooth_scene ashlari_smooth_snapshot = {open_snapshot, ashlari_cast_once, true};

ASHLARI_INLINE void open_reader(reader *from, const ashlari_ray_query *query) {
    from->query = query;
    from->grid = query->smooth->open(query, &from->terrain, &from->cell_size);
    from->terrain.unknown_is_air = query->pass_unknown;
}

/* A hit's face is the direction nearest to its normal. The other two components, as ratios to that
 * one, fit in its reserved word. For the face of a box they are 0. */
static void store_normal(const double direction[3], ashlar_ray_hit *hit) {
    int along = fabs(direction[0]) > fabs(direction[1]) ? 0 : 1;
    if (fabs(direction[2]) > fabs(direction[along])) along = 2;
    hit->face = (ashlar_face)(2 * along + (direction[along] > 0));
    const double scale = ASHLARI_NORMAL_STEPS / fabs(direction[along]);
    for (int i = 0; i < 2; i++) {
        const int32_t steps = ashlari_floor(direction[(along + 1 + i) % 3] * scale + 0.5);
        hit->reserved |= (uint32_t)(uint16_t)steps << 16 * i;
    }
}

ashlar_status ashlar_ray_hit_get_normal(const ashlar_ray_hit *hit, double out_normal[3]) {
    if (out_normal) memset(out_normal, 0, 3 * sizeof *out_normal);
    if (!hit || !out_normal) return ASHLAR_ERROR_ARGUMENT;
    const bool has_hit =
        hit->outcome == ASHLAR_OUTCOME_HIT || hit->outcome == ASHLAR_OUTCOME_UNKNOWN;
    if (!has_hit || hit->face >= 6) return ASHLAR_OK;
    const int along = hit->face / 2;
    ashlari_vec3 direction =
        vec3_along(along, hit->face & 1 ? ASHLARI_NORMAL_STEPS : -ASHLARI_NORMAL_STEPS);
    for (int i = 0; i < 2; i++)
        direction.at[(along + 1 + i) % 3] = (int16_t)(uint16_t)(hit->reserved >> 16 * i);
    vec3_store(out_normal, vec3_normalize(direction), 1);
    return ASHLAR_OK;
}

/* The inside corner of the hit's cube that is nearest to `point`, which is from the cube's lowest
 * sample. One whose neighbour across `face` is outside comes first, so that the front cell is free.
 */
static uint32_t choose_solid(uint32_t signs, ashlar_face face, const double point[3]) {
    const uint32_t step = 1U << face / 2;
    const uint32_t fronts = ~signs & ashlari_face_corners(face);
    const uint32_t exposed = signs & (face & 1 ? fronts >> step : fronts << step);
    uint32_t nearest = 0;
    double least = DBL_MAX;
    for (uint32_t left = exposed ? exposed : signs; left; left &= left - 1) {
        const uint32_t corner = ashlari_lowest_bit(left);
        double square = 0;
        for (int axis = 0; axis < 3; axis++)
            square += (point[axis] - (corner >> axis & 1)) * (point[axis] - (corner >> axis & 1));
        if (square < least) nearest = corner;
        least = ashlari_fmin(least, square);
    }
    return nearest;
}

static void describe(reader *from, const ashlari_ground_cast *cast, ashlari_ground_hit *found,
                     double end, ashlar_ray_hit *hit) {
    const ashlari_sheared_line *line = &cast->line;
    ashlari_hit_clear(hit, ASHLAR_OUTCOME_HIT, ashlari_fmin(found->t, end));
    const ashlari_vec3 travel =
        vec3_scale(vec3_load(line->direction), found->t > 0 ? found->own_t : 0);
    hit->distance = vec3_length(travel) * from->cell_size;
    for (int axis = 0; axis < 3; axis++)
        hit->point[axis] =
            (line->cell[axis] + line->offset[axis] + travel.at[axis]) * from->cell_size + 0;
    if (found->started_inside) {
        hit->flags = ASHLAR_HIT_STARTED_INSIDE;
    } else {
        double point[3];
        /* A triangle with no area faces the ray. */
        const bool has_area = found->area[0] != 0 || found->area[1] != 0 || found->area[2] != 0;
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = ((double)line->cell[axis] - found->cube[axis]) + line->offset[axis] +
                          travel.at[axis] - 0.5;
            if (!has_area) found->area[axis] = -line->direction[axis];
        }
        store_normal(found->area, hit);
        ashlari_cube_describe(&from->terrain, found->cube,
                              choose_solid(found->signs, hit->face, point), &found->solid);
    }
    memcpy(hit->cell, found->solid.cell, sizeof hit->cell);
    memcpy(hit->front_cell, hit->cell, sizeof hit->cell);
    if (!found->started_inside) hit->front_cell[hit->face / 2] += hit->face & 1 ? 1 : -1;
    hit->material = found->solid.material;
    hit->overlay = found->solid.overlay;
    if (hit->material == ASHLAR_UNKNOWN) hit->outcome = ASHLAR_OUTCOME_UNKNOWN;
    if (from->query->smooth->has_versions)
        hit->version =
            ashlari_view_version(ashlari_terrain_chunk_of(&from->terrain, hit->cell)->view);
}

void ashlari_smooth_cast_begin(ashlari_smooth_cast *cast, const ashlari_ray_query *query,
                               const ashlar_ray *ray) {
    ashlari_ground_cast_begin(&cast->ground, ray, &query->policy);
    cast->next_box = -1;
    cast->first_unknown = INFINITY;
}

/* Looks for the next box on a copy of the exact cast, which the caller keeps unless it holds the
 * hit back. */
static void peek(ashlari_smooth_cast *cast, const ashlari_cast *boxes,
                 ashlari_cast_stepper *next_box, ashlari_cast *out_after, ashlar_ray_hit *out_hit) {
    *out_after = *boxes;
    next_box(out_after, out_hit);
    if (out_after->passed.exists)
        cast->first_unknown = ashlari_time_value(&out_after->line, &out_after->passed.time);
}

static void step(reader *from, ashlari_smooth_cast *cast, ashlari_cast *boxes,
                 ashlari_cast_stepper *next_box, ashlar_ray_hit *out_hit) {
    ashlari_cast after;
    const bool box_is_known = cast->next_box >= 0;
    if (!box_is_known) {
        peek(cast, boxes, next_box, &after, out_hit);
        const bool is_hit = out_hit->outcome != ASHLAR_OUTCOME_MISS &&
                            out_hit->outcome != ASHLAR_OUTCOME_UNFINISHED;
        if (is_hit) cast->next_box = out_hit->t;
        if (!is_hit) *boxes = after;
    }
    const bool ends_in_miss = !box_is_known && out_hit->outcome == ASHLAR_OUTCOME_MISS;
    const double limit = box_is_known ? cast->next_box : ends_in_miss ? INFINITY : out_hit->t;
    ashlari_ground_hit found;
    ashlari_ground_cast_next(&cast->ground, &from->terrain, from->grid, limit,
                             from->query->visit_budget, &found);
    if (found.outcome == ASHLAR_OUTCOME_MISS ||
        (found.outcome == ASHLAR_OUTCOME_HIT && found.t >= limit)) {
        if (box_is_known) peek(cast, boxes, next_box, &after, out_hit);
        *boxes = after;
        cast->next_box = -1;
        return;
    }
    if (found.outcome == ASHLAR_OUTCOME_UNFINISHED) {
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_UNFINISHED, ashlari_fmin(found.t, limit));
    } else {
        describe(from, &cast->ground, &found, boxes->line.end.plane, out_hit);
        if (out_hit->outcome == ASHLAR_OUTCOME_HIT) ashlari_ground_cast_pass(&cast->ground, &found);
    }
    if (cast->first_unknown < out_hit->t) out_hit->flags |= ASHLAR_HIT_PROVISIONAL;
}

void ashlari_smooth_cast_next(ashlari_smooth_cast *cast, ashlari_cast *boxes,
                              ashlari_cast_stepper *next_box, ashlar_ray_hit *out_hit) {
    reader from;
    open_reader(&from, &boxes->query);
    step(&from, cast, boxes, next_box, out_hit);
}

/* For a line of sight: the rounding error of its direction. */
static const double *residue_of(const ashlari_ray_query *query, const ashlar_ray *ray) {
    return query->sights ? query->residues + 3 * (ray - query->sights) : NULL;
}

/* A ray with a budget is the first step of a resumable cast, so both stop at the same place. */
static ASHLARI_NOINLINE void cast_with_budget(reader *from, ashlari_cast_stepper *next_box,
                                              const ashlar_ray *ray, const ashlar_ray *in_cells,
                                              ashlar_ray_hit *out_hit) {
    ashlari_smooth_cast cast;
    ashlari_cast boxes;
    ashlari_smooth_cast_begin(&cast, from->query, in_cells);
    ashlari_cast_begin(&boxes, from->query, in_cells);
    const double *residue = residue_of(from->query, ray);
    if (residue) memcpy(boxes.line.residue, residue, 3 * sizeof *residue);
    step(from, &cast, &boxes, next_box, out_hit);
}

/* Replaces the ground's result if a box comes first. */
static ASHLARI_NOINLINE void meet_boxes(const ashlari_ray_query *query, const ashlar_ray *ray,
                                        const ashlari_ground_cast *ground, ashlar_ray_hit *hit) {
    const bool missed = hit->outcome == ASHLAR_OUTCOME_MISS;
    ashlar_ray shorter = *ray;
    /* It goes a little further, so that an open end does not lose a box that ties. */
    const double beyond = ground->tolerance * ground->scale;
    if (!missed && hit->t < ray->end - beyond) shorter.end = hit->t + beyond;
    ashlari_ray_query own = *query;
    own.residues = residue_of(query, ray);
    own.sights = own.residues ? &shorter : NULL;
    ashlar_ray_hit box;
    (void)query->smooth->cast_once(&own, &shorter, 0, &box);
    if (missed || (box.outcome != ASHLAR_OUTCOME_MISS && box.t <= hit->t)) {
        *hit = box;
    } else {
        hit->flags |= box.flags & ASHLAR_HIT_PROVISIONAL;
    }
}

/* The ground comes first, so the exact cast is needed only up to it, and mostly not at all. */
static void cast_once(reader *from, const ashlar_ray *ray, const ashlar_ray *in_cells,
                      ashlar_ray_hit *out_hit) {
    ashlari_ground_cast cast;
    ashlari_ground_hit found;
    ashlari_ground_cast_begin(&cast, in_cells, &from->query->policy);
    if (!ashlari_ground_march(&cast, &from->terrain, &found))
        ashlari_ground_cast_next(&cast, &from->terrain, from->grid, INFINITY, 0, &found);
    if (found.outcome == ASHLAR_OUTCOME_HIT) {
        describe(from, &cast, &found, in_cells->end, out_hit);
    } else {
        ashlari_hit_clear(out_hit, ASHLAR_OUTCOME_MISS, in_cells->end);
    }
    /* A tall box can reach the ray from a chunk that it does not pass. */
    if (cast.met_boxes || from->query->tall_axis) meet_boxes(from->query, ray, &cast, out_hit);
}

bool ashlari_smooth_cast_all(const ashlari_ray_query *query, ashlari_cast_stepper *next_box,
                             const ashlar_ray *rays, size_t count, ashlar_ray_hit *out_hits) {
    reader from;
    open_reader(&from, query);
    bool all_valid = true;
    for (size_t i = 0; i < count; i++) {
        ashlar_ray in_cells;
        if (!ashlari_ray_to_cells(&rays[i], query->unit, &in_cells)) {
            ashlari_hit_clear(&out_hits[i], ASHLAR_OUTCOME_NONE, 0);
            all_valid = false;
        } else if (query->visit_budget) {
            cast_with_budget(&from, next_box, &rays[i], &in_cells, &out_hits[i]);
        } else {
            cast_once(&from, &rays[i], &in_cells, &out_hits[i]);
        }
    }
    return all_valid;
}
