/* Validating a chunk. See base/validate.h. */
#ifndef ASHLARI_GRID_CHUNK_VALIDATE_H
#define ASHLARI_GRID_CHUNK_VALIDATE_H

#include "base/validate.h"
#include "grid/chunk/chunk.h"

/* Checks the palette, planes, occupancy and extras of a chunk that is not a patch. */
ashlari_fault ashlari_chunk_validate(const ashlar_chunk *chunk);

#endif
