/* Validating the records of streaming. See base/validate.h. */
#ifndef ASHLARI_WORLD_STREAM_VALIDATE_H
#define ASHLARI_WORLD_STREAM_VALIDATE_H

#include "base/validate.h"

#include <ashlar/world.h>

/* Checks the records, requests, queues and counts against each other and against the root. A world
 * that does not stream passes. Call it on the writer's thread, between public calls. */
ashlari_fault ashlari_stream_validate(const ashlar_world *world);

#endif
