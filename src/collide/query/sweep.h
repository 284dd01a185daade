/* The sweep kernel's interface, and the rare cases that it leaves to sweep.c. */
#ifndef ASHLARI_COLLIDE_QUERY_SWEEP_H
#define ASHLARI_COLLIDE_QUERY_SWEEP_H

#include "collide/query/cast.h"

/* Starts and motions are in world units. False if any is invalid. */
typedef bool ashlari_sweeper(const ashlari_shape_query *query, const double *starts,
                             const double *motions, size_t count, ashlar_sweep_hit *out_hits);
ASHLARI_DECLARE_KERNEL(ashlari_sweeper, ashlari_sweep);

/* True if nothing in `cells` can stop the body. It tests whole chunks, so false proves nothing. */
bool ashlari_sweep_is_clear(const ashlari_shape_query *query, const ashlar_box *cells,
                            bool skip_unknown);

/* Fills `hit` for a sweep that starts inside `obstacle`. */
void ashlari_sweep_report_overlap(const ashlari_shape_query *query,
                                  const ashlari_obstacle *obstacle, ashlari_vec3 start,
                                  ashlar_sweep_hit *hit);

/* For a smooth world whose unknown space is passed through: whether any is so near to the body's
 * way, widened by `margin`, that the surface there may change once it is loaded. In cells. */
bool ashlari_passes_near_unknown(const ashlari_shape_query *query, ashlari_vec3 start,
                                 ashlari_vec3 motion, double margin);

#endif
