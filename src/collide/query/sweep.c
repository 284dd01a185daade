/* The public sweeps, and the rare cases that need no copy in each kernel. */
#include "collide/query/sweep.h"

#include "collide/query/contact.h"
#include "collide/query/depenetrate.h"
#include "collide/query/nearby.h"
#include "surface/terrain.h"

typedef struct clearance {
    const ashlari_filter *filter;
    bool skip_unknown;
} clearance;

/* Any status but success ends the walk. */
static ashlar_status expect_clear(void *user, const ashlar_box *chunks, ashlari_view view) {
    (void)chunks;
    const clearance *test = user;
    const bool blocks = view == ASHLARI_UNKNOWN_TILE ? !test->skip_unknown
                                                     : ashlari_filter_finds_any(test->filter, view);
    return blocks ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

bool ashlari_sweep_is_clear(const ashlari_shape_query *query, const ashlar_box *cells,
                            bool skip_unknown) {
    const ashlar_box reaching = ashlari_cells_reaching(query->snapshot, &query->filter, cells);
    const ashlar_box read =
        ashlari_box_grow(&reaching, ashlari_terrain_reach(query->snapshot->settings.surface));
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box near = ashlari_chunks_of(&read);
    const ashlar_box chunks = ashlari_box_intersection(&near, &all);
    clearance test = {&query->filter, skip_unknown};
    return ashlari_grid_visit(&query->snapshot->grid, &chunks, expect_clear, &test) == ASHLAR_OK;
}

typedef struct moving_box {
    ashlari_aabb at_start;
    ashlari_vec3 motion;
} moving_box;

/* Any status but success ends the walk. */
static ashlar_status expect_known(void *user, const ashlar_box *chunks, ashlari_view view) {
    if (view != ASHLARI_UNKNOWN_TILE) return ASHLAR_OK;
    const moving_box *box = user;
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double speed = box->motion.at[axis];
        if (fabs(speed) < ASHLARI_NEGLIGIBLE) continue;
        const double low = (16.0 * chunks->min[axis] - box->at_start.max.at[axis]) / speed;
        const double high = (16.0 * chunks->max[axis] + 16 - box->at_start.min.at[axis]) / speed;
        enter = ashlari_fmax(enter, ashlari_fmin(low, high));
        leave = ashlari_fmin(leave, ashlari_fmax(low, high));
    }
    return enter <= leave ? ASHLAR_ERROR_STATE : ASHLAR_OK;
}

bool ashlari_passes_near_unknown(const ashlari_shape_query *query, ashlari_vec3 start,
                                 ashlari_vec3 motion, double margin) {
    ASHLARI_ASSERT(query->terrain && query->pass_unknown);
    margin += ashlari_terrain_reach(query->snapshot->settings.surface);
    moving_box box = {ashlari_shape_query_bounds(query, start, margin), motion};
    ashlar_box near;
    for (int axis = 0; axis < 3; axis++) {
        const double along = motion.at[axis];
        near.min[axis] = ashlari_floor((box.at_start.min.at[axis] + ashlari_fmin(along, 0)) / 16);
        near.max[axis] = ashlari_floor((box.at_start.max.at[axis] + ashlari_fmax(along, 0)) / 16);
    }
    const ashlar_box all = ashlari_all_chunks();
    const ashlar_box chunks = ashlari_box_intersection(&near, &all);
    return ashlari_grid_visit(&query->snapshot->grid, &chunks, expect_known, &box) != ASHLAR_OK;
}

void ashlari_sweep_report_overlap(const ashlari_shape_query *query,
                                  const ashlari_obstacle *obstacle, ashlari_vec3 start,
                                  ashlar_sweep_hit *hit) {
    ASHLARI_ASSERT(hit->t < 0);
    hit->outcome =
        ashlari_obstacle_is_unknown(obstacle) ? ASHLAR_OUTCOME_UNKNOWN : ASHLAR_OUTCOME_OVERLAP;
    hit->flags = ASHLAR_HIT_STARTED_INSIDE;
    hit->t = 0;
    (void)ashlari_describe_contact(query, obstacle, start, &hit->touch);
    hit->touch.distance *= query->snapshot->settings.cell_size;
}

static void mark_if_near_unknown(const ashlari_shape_query *query, const double start[3],
                                 const double motion[3], ashlar_sweep_hit *hit) {
    if (hit->flags & ASHLAR_HIT_PROVISIONAL || hit->outcome == ASHLAR_OUTCOME_NONE ||
        hit->outcome == ASHLAR_OUTCOME_UNFINISHED)
        return;
    const double cell_size = query->snapshot->settings.cell_size;
    if (ashlari_passes_near_unknown(query, vec3_divide(vec3_load(start), cell_size),
                                    vec3_scale(vec3_load(motion), hit->t / cell_size),
                                    fabs(hit->touch.distance) / cell_size))
        hit->flags |= ASHLAR_HIT_PROVISIONAL;
}

bool ashlari_cast(const ashlari_shape_query *query, const double start[3], const double motion[3],
                  ashlar_sweep_hit *out_hit) {
    const bool is_valid = ASHLARI_KERNEL_FOR(query->snapshot->settings.simd,
                                             ashlari_sweep)(query, start, motion, 1, out_hit);
    if (query->terrain && query->pass_unknown) mark_if_near_unknown(query, start, motion, out_hit);
    return is_valid;
}

typedef struct overlap {
    ashlari_vec3 start;
    ashlar_sweep_hit *hit;
} overlap;

/* The obstacle that the sweep found will not do for a body with no way out, since a sweep stops at
 * the first one that it is inside, however shallow. */
static bool add_way_out(ashlari_shape_query *query, void *user) {
    const overlap *found = user;
    ashlar_touch *touch = &found->hit->touch;
    const double cell_size = query->snapshot->settings.cell_size;
    ashlari_nearest nearest[2];
    ashlari_find_nearest(query, found->start, ASHLARI_OVERLAP_DISTANCE, nearest);
    const ashlari_nearest *deepest = &nearest[found->hit->outcome == ASHLAR_OUTCOME_UNKNOWN];
    touch->distance /= cell_size;
    if (deepest->exists)
        (void)ashlari_describe_contact(query, &deepest->obstacle, found->start, touch);
    const ashlari_vec3 size = vec3_sub(query->body.aabb.max, query->body.aabb.min);
    const double width = ashlari_fmax(ashlari_fmax(size.at[0], size.at[1]), size.at[2]);
    ashlari_depenetrate(query, found->start, width + 2, touch);
    touch->distance *= cell_size;
    return true;
}

typedef struct batch {
    const double *starts;
    const double *motions;
    size_t count;
    ashlar_sweep_hit *out_hits;
} batch;

static bool sweep_batch(ashlari_shape_query *query, void *user) {
    const batch *all = user;
    const ashlari_settings *settings = &query->snapshot->settings;
    const bool all_valid = ASHLARI_KERNEL_FOR(settings->simd, ashlari_sweep)(
        query, all->starts, all->motions, all->count, all->out_hits);
    for (size_t i = 0; i < all->count && !query->resume; i++) {
        if (!(all->out_hits[i].flags & ASHLAR_HIT_STARTED_INSIDE)) continue;
        overlap found = {vec3_divide(vec3_load(all->starts + 3 * i), settings->cell_size),
                         &all->out_hits[i]};
        (void)ashlari_shape_query_run_near(query, found.start, ASHLARI_PUSH_MARGIN, add_way_out,
                                           &found);
    }
    for (size_t i = 0; i < all->count && query->terrain && query->pass_unknown; i++)
        mark_if_near_unknown(query, all->starts + 3 * i, all->motions + 3 * i, &all->out_hits[i]);
    return all_valid;
}

ashlar_status ashlar_snapshot_sweep_batch(const ashlar_snapshot *snapshot,
                                          const ashlar_shape *shape, const double *starts,
                                          const double *motions, size_t count,
                                          const ashlar_sweep_options *options,
                                          ashlar_sweep_hit *out_hits) {
    if (count > 0 && !out_hits) return ASHLAR_ERROR_ARGUMENT;
    ashlari_shape_query query;
    ashlari_hull_storage storage;
    if (!ashlari_shape_query_init(&query, snapshot, options) ||
        (count > 0 && (!starts || !motions)) ||
        !ashlari_body_init_any(&query.body, &storage, shape, snapshot->settings.cell_size)) {
        for (size_t i = 0; i < count; i++)
            ashlari_sweep_hit_clear(&out_hits[i], ASHLAR_OUTCOME_NONE, 0);
        return ASHLAR_ERROR_ARGUMENT;
    }
    batch all = {starts, motions, count, out_hits};
    return ashlari_shape_query_run(&query, sweep_batch, &all) ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_snapshot_sweep(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                    const double start[3], const double motion[3],
                                    const ashlar_sweep_options *options,
                                    ashlar_sweep_hit *out_hit) {
    return ashlar_snapshot_sweep_batch(snapshot, shape, start, motion, 1, options, out_hit);
}
