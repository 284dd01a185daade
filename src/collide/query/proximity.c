/* The public queries about a body at rest: overlap, nearest obstacle, depenetration and
 * contacts. */
#include "collide/query/cast.h"
#include "collide/query/contact.h"
#include "collide/query/depenetrate.h"
#include "collide/query/nearby.h"
#include "collide/query/sweep.h"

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

static void push_out(const ashlari_shape_query *query, ashlari_vec3 position, double max_distance,
                     ashlar_sweep_hit *hit) {
    report_nearest(query, position, ASHLARI_OVERLAP_DISTANCE, hit);
    if (hit->outcome != ASHLAR_OUTCOME_MISS)
        ashlari_depenetrate(query, position, max_distance, &hit->touch);
}

typedef struct touch_list {
    ashlar_touch *touches;
    size_t capacity;
    size_t count;
} touch_list;

/* Inserts a contact into the list, which is sorted by distance and holds each surface once. */
static bool list_touch(ashlari_nearby *search, const ashlari_obstacle *obstacle, double distance) {
    touch_list *list = search->user;
    /* Describing a contact can only make it deeper in an overlap. */
    if (list->count == list->capacity && distance >= -ASHLARI_SLOP &&
        distance >= list->touches[list->count - 1].distance)
        return true;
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

/* One call about a body at rest. It gives a hit or a list. */
typedef struct request {
    enum { OVERLAP, NEAREST, PUSH_OUT, TOUCHES } kind;
    const double *given_position;
    double given_length;
    ashlar_sweep_hit *hit;
    touch_list list;
    /* The same in cells. */
    ashlari_vec3 position;
    double length;
} request;

static bool read_request(const ashlari_shape_query *query, request *call) {
    return ashlari_shape_query_read_position(query, call->given_position, &call->position) &&
           ashlari_shape_query_read_length(query, call->given_length, &call->length);
}

static void answer(const ashlari_shape_query *query, request *call) {
    const double cell_size = query->snapshot->settings.cell_size;
    if (call->kind == TOUCHES) {
        const double to_unknown = query->pass_unknown ? -DBL_MAX : call->length;
        ashlari_nearby search = {
            query, call->position, {call->length, to_unknown}, list_touch, .user = &call->list};
        ashlari_nearby_search(&search);
        for (size_t i = 0; i < call->list.count; i++) call->list.touches[i].distance *= cell_size;
        return;
    }
    if (call->kind == PUSH_OUT) {
        push_out(query, call->position, call->length, call->hit);
    } else {
        report_nearest(query, call->position,
                       call->kind == NEAREST ? call->length : ASHLARI_OVERLAP_DISTANCE, call->hit);
    }
    const double reach = call->kind == NEAREST && call->hit->outcome == ASHLAR_OUTCOME_MISS
                             ? call->length
                             : fabs(call->hit->touch.distance);
    if (query->terrain && query->pass_unknown &&
        ashlari_passes_near_unknown(query, call->position, (ashlari_vec3){{0}}, reach))
        call->hit->flags |= ASHLAR_HIT_PROVISIONAL;
    call->hit->touch.distance *= cell_size;
}

bool ashlari_push_out(const ashlari_shape_query *query, const double position[3],
                      double max_distance, ashlar_sweep_hit *out_hit) {
    ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    request call = {PUSH_OUT, position, max_distance, .hit = out_hit};
    if (!read_request(query, &call)) return false;
    answer(query, &call);
    return true;
}

bool ashlari_find_touches(const ashlari_shape_query *query, const double position[3], double margin,
                          ashlar_touch *out_touches, size_t capacity, size_t *out_count) {
    request call = {TOUCHES, position, margin, .list = {out_touches, capacity, 0}};
    const bool valid = read_request(query, &call);
    if (valid) answer(query, &call);
    *out_count = call.list.count;
    return valid;
}

static bool answer_job(ashlari_shape_query *query, void *call) {
    answer(query, call);
    return true;
}

static bool gather_and_answer(ashlari_shape_query *query, void *user) {
    request *call = user;
    /* A distance query starts with a radius of one cell, and mostly ends there. */
    const double margin = call->kind == PUSH_OUT  ? ASHLARI_PUSH_MARGIN
                          : call->kind == NEAREST ? ashlari_fmin(call->length, 1)
                                                  : call->length;
    return ashlari_shape_query_run_near(query, call->position, margin, answer_job, call);
}

/* The body of each public call. A NULL shape is a point, where the call allows that. */
static ashlar_status serve(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                           const ashlar_sweep_options *options, request *call) {
    if (call->kind != TOUCHES) {
        if (!call->hit) return ASHLAR_ERROR_ARGUMENT;
        ashlari_sweep_hit_clear(call->hit, ASHLAR_OUTCOME_NONE, 0);
    }
    ashlari_shape_query query;
    ashlari_hull_storage storage;
    if (!ashlari_shape_query_init(&query, snapshot, options) || query.resume)
        return ASHLAR_ERROR_ARGUMENT;
    if (!shape && call->kind == NEAREST) {
        ashlari_body_init_point(&query.body);
    } else if (!ashlari_body_init_any(&query.body, &storage, shape, snapshot->settings.cell_size)) {
        return ASHLAR_ERROR_ARGUMENT;
    }
    return read_request(&query, call) && ashlari_shape_query_run(&query, gather_and_answer, call)
               ? ASHLAR_OK
               : ASHLAR_ERROR_ARGUMENT;
}

ashlar_status ashlar_snapshot_overlap(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                      const double position[3], const ashlar_sweep_options *options,
                                      ashlar_sweep_hit *out_hit) {
    return serve(snapshot, shape, options, &(request){OVERLAP, position, .hit = out_hit});
}

ashlar_status ashlar_snapshot_find_nearest(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double max_distance, const ashlar_sweep_options *options,
                                           ashlar_sweep_hit *out_hit) {
    return serve(snapshot, shape, options,
                 &(request){NEAREST, position, max_distance, .hit = out_hit});
}

ashlar_status ashlar_snapshot_push_out(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                       const double position[3], double max_distance,
                                       const ashlar_sweep_options *options,
                                       ashlar_sweep_hit *out_hit) {
    return serve(snapshot, shape, options,
                 &(request){PUSH_OUT, position, max_distance, .hit = out_hit});
}

ashlar_status ashlar_snapshot_find_touches(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double margin, const ashlar_sweep_options *options,
                                           ashlar_touch *out_touches, size_t capacity,
                                           size_t *out_count) {
    if (out_count) *out_count = 0;
    if (!out_count || !out_touches || capacity == 0) return ASHLAR_ERROR_ARGUMENT;
    request call = {TOUCHES, position, margin, .list = {out_touches, capacity, 0}};
    const ashlar_status status = serve(snapshot, shape, options, &call);
    *out_count = call.list.count;
    return status;
}
