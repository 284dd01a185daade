/* Holds the queries on a gathered set of obstacles against the public ones. */
#ifndef TESTS_COLLIDE_GATHERING_H
#define TESTS_COLLIDE_GATHERING_H

#include "support/support.h"

/* Gathers within `reach` of `position`, which may be too little or too much for a set. Then it
 * sweeps along `motion` and lists the touches within `margin`, with the set and without. Returns
 * the size of the set, or -1 if it overflowed. */
int check_gathering(const ashlar_snapshot *snapshot, const ashlar_shape *shape,
                    const ashlar_sweep_options *options, const double position[3],
                    const double motion[3], double margin, double reach);

#endif
