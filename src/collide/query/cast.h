/* The shape queries for callers in the library, such as the mover, that make many with one body.
 *
 * They prepare an ashlari_shape_query once, and may gather the obstacles around the body into a
 * set. Each query then reads that set if it covers the space that the query needs, and the world if
 * not. So gathering changes only the speed.
 *
 * Lengths are in world units, as in the public calls, unless a comment says otherwise. A call that
 * returns false was given a bad number, or would take the body outside the range of cells. */
#ifndef ASHLARI_COLLIDE_QUERY_CAST_H
#define ASHLARI_COLLIDE_QUERY_CAST_H

#include "collide/query/shape_query.h"

/* Gathers what touches the box from `min` to `max`. The query refers to `set` from then on, unless
 * it overflowed. */
void ashlari_gather(ashlari_shape_query *query, const double min[3], const double max[3],
                    ashlari_obstacle_set *set);

/* ashlar_snapshot_sweep(), except that a body which starts inside a solid gets any of its
 * contacts, and no way out. */
bool ashlari_cast(const ashlari_shape_query *query, const double start[3], const double motion[3],
                  ashlar_sweep_hit *out_hit);

/* Makes the queries ignore one overlay beside the filter's list, or none if `id` is 0. */
void ashlari_shape_query_ignore(ashlari_shape_query *query, ashlar_overlay_id id);

/* ashlar_snapshot_find_touches(). */
bool ashlari_find_touches(const ashlari_shape_query *query, const double position[3], double margin,
                          ashlar_touch *out_touches, size_t capacity, size_t *out_count);

/* ashlar_snapshot_push_out(). */
bool ashlari_push_out(const ashlari_shape_query *query, const double position[3],
                      double max_distance, ashlar_sweep_hit *out_hit);

#endif
