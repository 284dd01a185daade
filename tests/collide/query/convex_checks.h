/* Each of these asks the library about a trial's body where it is, and holds the answer against the
 * reference. Lengths are in cells. */
#ifndef TESTS_COLLIDE_CONVEX_CHECKS_H
#define TESTS_COLLIDE_CONVEX_CHECKS_H

#include "collide/query/convex_trial.h"

ashlar_sweep_hit check_sweep(trial *run, vec motion);
ashlar_outcome check_overlap(trial *run);
ashlar_outcome check_nearest(trial *run, double max_distance);
/* Gives the number of touches. */
size_t check_touches(trial *run, double margin);
/* Gives whether the body needed a way out, and got one. */
bool check_push_out(trial *run, double max_distance);

#endif
