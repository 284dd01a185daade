/* Where chunks come from: the generator, or a MagicaVoxel scene on an endless lawn. */
#ifndef SANDBOX_GAME_LAND_H
#define SANDBOX_GAME_LAND_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

typedef struct land {
    ashlar_vox *vox;        /* NULL for the generator. */
    ashlar_snapshot *scene; /* The same, as chunks. */
    uint64_t hash;          /* Of the scene, or 0. */
    double start[3];        /* Where a new player stands, looking along -Z. */
} land;

/* `vox_path` may be NULL. Call land_close() after a failure too. */
bool land_open(land *l, const char *vox_path, ashlar_error *error);

void land_define_materials(const land *l, ashlar_edit *edit);

/* A chunk_maker, whose user is a land. */
ashlar_status land_make_chunk(void *user, const ashlar_world *world, const int32_t chunk[3],
                              ashlar_chunk **out_chunk);

void land_close(land *l);

#endif
