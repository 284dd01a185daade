/* Parsing the arguments on a script line. `name` is what an error message calls the argument. */
#ifndef EXAMPLES_REPLAY_ARGUMENTS_H
#define EXAMPLES_REPLAY_ARGUMENTS_H

#include "replay/replay.h"

/* The next word, or NULL if there is none. */
bool take_any_word(replay *r, const char **out_word);
bool take_number(replay *r, const char *name, double *out_number);
/* Three finite numbers. */
bool take_vector(replay *r, const char *name, double out_vector[3]);
/* A whole number from `min` to `max`. */
bool take_integer(replay *r, const char *name, int32_t min, int32_t max, int32_t *out_integer);
/* Three whole numbers in [-limit, limit). */
bool take_coordinates(replay *r, const char *name, int32_t limit, int32_t out_coordinates[3]);
/* Two corners with such coordinates, the lowest first. */
bool take_box(replay *r, const char *name, int32_t limit, ashlar_box *out_box);
/* One of `choices`, which ends with NULL. */
bool take_choice(replay *r, const char *name, const char *const *choices, uint32_t *out_index);
/* The rest of the line up to any comment, without any quotes around it. */
bool take_path(replay *r, const char **out_path);
/* Whether nothing is left. */
bool take_end(replay *r);

#endif
