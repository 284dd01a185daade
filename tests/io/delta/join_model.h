/* A server and a client of capped deltas, held against a plain description of every chunk. */
#ifndef TESTS_IO_JOIN_MODEL_H
#define TESTS_IO_JOIN_MODEL_H

#include "io/delta/replica.h"

/* Plays one seeded game of `steps` messages, and then lets the client catch up. Meanwhile the
 * server is edited, the window moves, the client predicts, and the network repeats and reorders.
 * After each message, all that the client knows must be current. */
void play_join(uint64_t seed, int steps);

#endif
