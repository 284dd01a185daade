/* Where chunks come from: one of two generators, or a MagicaVoxel scene on an endless lawn. */
#ifndef SANDBOX_GAME_CHUNK_SOURCE_H
#define SANDBOX_GAME_CHUNK_SOURCE_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

typedef struct chunk_source {
    ashlar_vox *vox;        /* NULL for a generator. */
    ashlar_snapshot *scene; /* The imported scene, from which chunks are taken. */
    bool smooth;
    uint64_t hash; /* Tells the saves of different worlds apart. */
    int32_t sky_height;
    double start[3]; /* Where a new player stands, looking along -Z. */
} chunk_source;

/* `vox_path` may be NULL. Call chunk_source_close() even after a failure. */
bool chunk_source_open(chunk_source *source, const char *vox_path, bool smooth,
                       ashlar_error *error);

void chunk_source_define_materials(const chunk_source *source, ashlar_edit *edit);

/* A chunk_maker. `user` is a chunk_source. */
ashlar_status chunk_source_make_chunk(void *user, const ashlar_world *world, const int32_t chunk[3],
                                      ashlar_chunk **out_chunk);

void chunk_source_close(chunk_source *source);

#endif
