/* Each of these makes one query with the trial's body, and holds its result against the mesh. */
#ifndef TESTS_COLLIDE_SMOOTH_CHECKS_H
#define TESTS_COLLIDE_SMOOTH_CHECKS_H

#include "collide/query/smooth_trial.h"

ashlar_sweep_hit check_smooth_sweep(const smooth_trial *smooth, vec motion);
ashlar_outcome check_smooth_overlap(const smooth_trial *smooth);
ashlar_outcome check_smooth_nearest(const smooth_trial *smooth, double max_distance);
size_t check_smooth_touches(const smooth_trial *smooth, double margin);
/* Returns the outcome, or ASHLAR_OUTCOME_NONE for an overlap with no way out. */
ashlar_outcome check_smooth_push_out(const smooth_trial *smooth, double max_distance);

#endif
