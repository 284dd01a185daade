// A character controller as block games usually write it: a box that moves one axis at a time.
#ifndef BENCH_BASELINES_AXIS_MOVER_H
#define BENCH_BASELINES_AXIS_MOVER_H

#include "walk.h"

// No body may move a whole cell in a tick, except downward.
void walk_axis_by_axis(const Scene &scene, const Walk &walk, Tracks &tracks);

#endif
