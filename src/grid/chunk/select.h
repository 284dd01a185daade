/* Searching the cells of a chunk by material. The chunk has planes. */
#ifndef ASHLARI_GRID_CHUNK_SELECT_H
#define ASHLARI_GRID_CHUNK_SELECT_H

#include "grid/chunk/chunk.h"

typedef bool ashlari_material_test(const void *user, ashlar_material_id material);

/* Whether any cell's material passes the test. */
bool ashlari_chunk_any(const ashlar_chunk *chunk, ashlari_material_test *test, const void *user);

/* Marks the cells whose material passes the test. */
void ashlari_chunk_select(const ashlar_chunk *chunk, ashlari_material_test *test, const void *user,
                          ashlari_mask *out_mask);

#endif
