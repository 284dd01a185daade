/* Running a replay script. docs/replay.md describes the language. */
#ifndef EXAMPLES_REPLAY_SCRIPT_H
#define EXAMPLES_REPLAY_SCRIPT_H

#include "common/fail.h"

#include <stdio.h>

/* Prints one line to `out` for each query. It stops at the first line that cannot be run, with a
 * message that begins with the line's number. */
bool script_run(const void *text, size_t size, FILE *out, ashlar_error *error);

/* Prints how each verb is written. */
void script_list_verbs(FILE *out);

#endif
