/* The public queries about a body at rest: overlap, nearest obstacle, depenetration and
 * contacts. */
#include "collide/query/cast.h"
#include "collide/query/contact.h"
#include "collide/query/depenetrate.h"
#include "collide/query/nearby.h"

/* Reports the nearest solid or unknown space. A solid wins a tie, and an overlap with a solid wins
 * however deep the body is in unknown space. */
static void report_nearest(const ashlari_shape_query *query, ashlari_vec3 position,
                           double max_distance, ashlar_sweep_hit *hit) {
    ashlari_nearest nearest[2];
    ashlari_find_nearest(query, position, max_distance, nearest);
    const bool inside = nearest[0].exists && nearest[0].distance <= ASHLARI_OVERLAP_DISTANCE;
    const bool unknown = nearest[1].exists && !inside &&
                         (!nearest[0].exists || nearest[1].distance < nearest[0].distance);
    if (unknown && query->pass_unknown) hit->flags = ASHLAR_HIT_PROVISIONAL;
    const ashlari_nearest *found = &nearest[unknown && !query->pass_unknown];
    if (!found->exists) {
        hit->outcome = ASHLAR_OUTCOME_MISS;
        return;
    }
    hit->outcome = found != nearest ? ASHLAR_OUTCOME_UNKNOWN
                   : inside         ? ASHLAR_OUTCOME_OVERLAP
                                    : ASHLAR_OUTCOME_HIT;
    if (found->distance <= ASHLARI_OVERLAP_DISTANCE) hit->flags |= ASHLAR_HIT_STARTED_INSIDE;
    (void)ashlari_describe_contact(query, &found->obstacle, position, &hit->touch);
}

static bool find_overlap(const ashlari_shape_query *query, const double position[3],
                         double max_distance, ashlar_sweep_hit *out_hit) {
    (void)max_distance;
    ashlari_vec3 place;
    if (!ashlari_shape_query_read_position(query, position, &place)) return false;
    report_nearest(query, place, ASHLARI_OVERLAP_DISTANCE, out_hit);
    out_hit->touch.distance *= query->snapshot->settings.cell_size;
    return true;
}

static bool find_nearest(const ashlari_shape_query *query, const double position[3],
                         double max_distance, ashlar_sweep_hit *out_hit) {
    ashlari_vec3 place;
    double in_cells;
    if (!ashlari_shape_query_read_position(query, position, &place) ||
        !ashlari_shape_query_read_length(query, max_distance, &in_cells))
        return false;
    report_nearest(query, place, in_cells, out_hit);
    out_hit->touch.distance *= query->snapshot->settings.cell_size;
    return true;
}

bool ashlari_push_out(const ashlari_shape_query *query, const double position[3],
                      double max_distance, ashlar_sweep_hit *out_hit) {
    ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    ashlari_vec3 place;
    double in_cells;
    if (!ashlari_shape_query_read_position(query, position, &place) ||
        !ashlari_shape_query_read_length(query, max_distance, &in_cells))
        return false;
    report_nearest(query, place, ASHLARI_OVERLAP_DISTANCE, out_hit);
    if (out_hit->outcome != ASHLAR_OUTCOME_MISS)
        ashlari_depenetrate(query, place, in_cells, &out_hit->touch);
    out_hit->touch.distance *= query->snapshot->settings.cell_size;
    return true;
}

typedef struct touch_list {
    ashlar_touch *touches;
    size_t capacity;
    size_t count;
} touch_list;

/* Inserts a contact into the list, which is sorted by distance and holds each surface once. */
static bool list_touch(ashlari_nearby *search, const ashlari_obstacle *obstacle, double distance) {
    (void)distance;
    touch_list *list = search->user;
    ashlar_touch touch;
    search->was_buried =
        !ashlari_describe_contact(search->query, obstacle, search->position, &touch);
    if (search->was_buried) return true;
    ASHLARI_ASSERT(list->capacity > 0 && list->count <= list->capacity);
    size_t place = 0;
    while (place < list->count && list->touches[place].surface != touch.surface) place++;
    if (place == list->capacity) place--;
    if (place == list->count) {
        list->count++;
    } else if (list->touches[place].distance <= touch.distance) {
        return true;
    }
    for (; place > 0 && list->touches[place - 1].distance > touch.distance; place--)
        list->touches[place] = list->touches[place - 1];
    list->touches[place] = touch;
    return true;
}

bool ashlari_find_touches(const ashlari_shape_query *query, const double position[3], double margin,
                          ashlar_touch *out_touches, size_t capacity, size_t *out_count) {
    *out_count = 0;
    touch_list list = {out_touches, capacity, 0};
    ashlari_nearby search = {.query = query, .visit = list_touch, .user = &list};
    if (!ashlari_shape_query_read_position(query, position, &search.position) ||
        !ashlari_shape_query_read_length(query, margin, &search.max_distance[0]))
        return false;
    search.max_distance[1] = query->pass_unknown ? -DBL_MAX : search.max_distance[0];
    ashlari_nearby_search(&search);
    for (size_t i = 0; i < list.count; i++)
        out_touches[i].distance *= query->snapshot->settings.cell_size;
    *out_count = list.count;
    return true;
}

/* Runs the job of a public call. A NULL shape is a point. */
static ashlar_status run(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                         const ashlar_sweep_options *options, ashlari_shape_job *job, void *user) {
    ashlari_shape_query query;
    if (!ashlari_shape_query_init(&query, snapshot, options) || query.resume)
        return ASHLAR_ERROR_ARGUMENT;
    if (!shape) {
        ashlari_body_init_point(&query.body);
    } else if (!ashlari_body_init(&query.body, shape, snapshot->settings.cell_size)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    return ashlari_shape_query_run(&query, job, user) ? ASHLAR_OK : ASHLAR_ERROR_ARGUMENT;
}

/* The arguments of a call that gives one hit. */
typedef struct hit_call {
    bool (*answer)(const ashlari_shape_query *query, const double position[3], double max_distance,
                   ashlar_sweep_hit *out_hit);
    const double *position;
    double max_distance;
    ashlar_sweep_hit *out_hit;
} hit_call;

static bool answer_with_hit(ashlari_shape_query *query, void *user) {
    const hit_call *call = user;
    return call->answer(query, call->position, call->max_distance, call->out_hit);
}

static ashlar_status run_for_hit(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                 const ashlar_sweep_options *options, hit_call call) {
    if (!call.out_hit) return ASHLAR_ERROR_ARGUMENT;
    ashlari_sweep_hit_clear(call.out_hit, ASHLAR_OUTCOME_NONE, 0);
    if (!shape && call.answer != find_nearest) return ASHLAR_ERROR_ARGUMENT;
    return run(snapshot, shape, options, answer_with_hit, &call);
}

ashlar_status ashlar_snapshot_overlap(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                      const double position[3], const ashlar_sweep_options *options,
                                      ashlar_sweep_hit *out_hit) {
    return run_for_hit(snapshot, shape, options, (hit_call){find_overlap, position, 0, out_hit});
}

ashlar_status ashlar_snapshot_find_nearest(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double max_distance, const ashlar_sweep_options *options,
                                           ashlar_sweep_hit *out_hit) {
    return run_for_hit(snapshot, shape, options,
                       (hit_call){find_nearest, position, max_distance, out_hit});
}

ashlar_status ashlar_snapshot_push_out(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                       const double position[3], double max_distance,
                                       const ashlar_sweep_options *options,
                                       ashlar_sweep_hit *out_hit) {
    return run_for_hit(snapshot, shape, options,
                       (hit_call){ashlari_push_out, position, max_distance, out_hit});
}

typedef struct touches_call {
    const double *position;
    double margin;
    ashlar_touch *out_touches;
    size_t capacity;
    size_t *out_count;
} touches_call;

static bool answer_with_touches(ashlari_shape_query *query, void *user) {
    const touches_call *call = user;
    return ashlari_find_touches(query, call->position, call->margin, call->out_touches,
                                call->capacity, call->out_count);
}

ashlar_status ashlar_snapshot_find_touches(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double margin, const ashlar_sweep_options *options,
                                           ashlar_touch *out_touches, size_t capacity,
                                           size_t *out_count) {
    if (out_count) *out_count = 0;
    if (!out_count || !out_touches || capacity == 0 || !shape) return ASHLAR_ERROR_ARGUMENT;
    touches_call call = {position, margin, out_touches, capacity, out_count};
    return run(snapshot, shape, options, answer_with_touches, &call);
}
