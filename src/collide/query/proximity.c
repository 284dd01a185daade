/* The public queries about a body at rest: overlap, nearest obstacle, depenetration and
 * contacts. */
#include "collide/query/contact.h"
#include "collide/query/depenetrate.h"
#include "collide/query/nearby.h"

/* A NULL shape is a point, where the call allows that. */
static bool prepare(ashlari_shape_query *query, const ashlar_snapshot *snapshot,
                    const ashlar_shape *shape, const double position[3],
                    const ashlar_sweep_options *options, ashlari_vec3 *out_position) {
    if (!ashlari_shape_query_init(query, snapshot, options) || query->resume) return false;
    if (!shape) {
        ashlari_body_init_point(&query->body);
    } else if (!ashlari_body_init(&query->body, shape, snapshot->settings.cell_size)) {
        return false;
    }
    return ashlari_shape_query_read_position(query, position, out_position);
}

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

ashlar_status ashlar_snapshot_overlap(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                      const double position[3], const ashlar_sweep_options *options,
                                      ashlar_sweep_hit *out_hit) {
    if (out_hit) ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    ashlari_shape_query query;
    ashlari_vec3 place;
    if (!out_hit || !shape || !prepare(&query, snapshot, shape, position, options, &place))
        return ASHLAR_ERROR_ARGUMENT;
    report_nearest(&query, place, ASHLARI_OVERLAP_DISTANCE, out_hit);
    out_hit->touch.distance *= snapshot->settings.cell_size;
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_find_nearest(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double max_distance, const ashlar_sweep_options *options,
                                           ashlar_sweep_hit *out_hit) {
    if (out_hit) ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    ashlari_shape_query query;
    ashlari_vec3 place;
    double in_cells;
    if (!out_hit || !prepare(&query, snapshot, shape, position, options, &place) ||
        !ashlari_shape_query_read_length(&query, max_distance, &in_cells))
        return ASHLAR_ERROR_ARGUMENT;
    report_nearest(&query, place, in_cells, out_hit);
    out_hit->touch.distance *= snapshot->settings.cell_size;
    return ASHLAR_OK;
}

ashlar_status ashlar_snapshot_push_out(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                                       const double position[3], double max_distance,
                                       const ashlar_sweep_options *options,
                                       ashlar_sweep_hit *out_hit) {
    if (out_hit) ashlari_sweep_hit_clear(out_hit, ASHLAR_OUTCOME_NONE, 0);
    ashlari_shape_query query;
    ashlari_vec3 place;
    double in_cells;
    if (!out_hit || !shape || !prepare(&query, snapshot, shape, position, options, &place) ||
        !ashlari_shape_query_read_length(&query, max_distance, &in_cells))
        return ASHLAR_ERROR_ARGUMENT;
    report_nearest(&query, place, ASHLARI_OVERLAP_DISTANCE, out_hit);
    if (out_hit->outcome != ASHLAR_OUTCOME_MISS)
        ashlari_depenetrate(&query, place, in_cells, &out_hit->touch);
    out_hit->touch.distance *= snapshot->settings.cell_size;
    return ASHLAR_OK;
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
    if (!ashlari_describe_contact(search->query, obstacle, search->position, &touch)) return true;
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

ashlar_status ashlar_snapshot_find_touches(const ashlar_snapshot *snapshot,
                                           const ashlar_shape *shape, const double position[3],
                                           double margin, const ashlar_sweep_options *options,
                                           ashlar_touch *out_touches, size_t capacity,
                                           size_t *out_count) {
    if (out_count) *out_count = 0;
    ashlari_shape_query query;
    touch_list list = {out_touches, capacity, 0};
    ashlari_nearby search = {.query = &query, .visit = list_touch, .user = &list};
    if (!out_count || !out_touches || capacity == 0 || !shape ||
        !prepare(&query, snapshot, shape, position, options, &search.position) ||
        !ashlari_shape_query_read_length(&query, margin, &search.max_distance[0]))
        return ASHLAR_ERROR_ARGUMENT;
    search.max_distance[1] = query.pass_unknown ? -DBL_MAX : search.max_distance[0];
    ashlari_nearby_search(&search);
    for (size_t i = 0; i < list.count; i++) out_touches[i].distance *= snapshot->settings.cell_size;
    *out_count = list.count;
    return ASHLAR_OK;
}
