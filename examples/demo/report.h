/* What the demo prints: one line for each step, ending in the time that it took. */
#ifndef EXAMPLES_DEMO_REPORT_H
#define EXAMPLES_DEMO_REPORT_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

/* The current time, measured from an arbitrary start. */
double report_milliseconds(void);

/* Prints the line of a step that began at `start`. */
PRINTF_LIKE(3, 4)
void report_step(const char *step, double start, const char *format, ...);

/* Prints the library's version and the instruction set that it uses. */
void report_library(const ashlar_snapshot *snapshot);

/* Updates the world until it is idle, and shows a progress bar. */
bool report_update(const char *step, ashlar_world *world, ashlar_error *error);

/* Prints how many meshes differ. `before` may be NULL. */
bool report_changes(const ashlar_snapshot *before, const ashlar_snapshot *after,
                    ashlar_error *error);

#endif
