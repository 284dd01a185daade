/* An engine's side of a streamed world: the viewer, loads and saves, and rebuilds. A cell is one
 * world unit. */
#ifndef SANDBOX_ENGINE_VOXELS_H
#define SANDBOX_ENGINE_VOXELS_H

#include "common/fail.h"

#include <ashlar/ashlar.h>

/* Makes a chunk that the save does not hold. */
typedef ashlar_status chunk_maker(void *user, const ashlar_world *world, const int32_t chunk[3],
                                  ashlar_chunk **out_chunk);

typedef struct voxels_options {
    double view_distance;
    bool smooth;
    int32_t sky_height; /* All is air from here up. */
    chunk_maker *make_chunk;
    void *user;
    /* The game's own state, which the game keeps up to date. Every save writes it together with the
     * cells. */
    void *record;
    uint32_t record_size;
} voxels_options;

typedef struct voxels {
    voxels_options options;
    ashlar_world *world;
    ashlar_pool *pool;
    ashlar_store *store;
    ashlar_viewer_id viewer;
} voxels;

/* Call voxels_close() after a failure too. */
bool voxels_open(voxels *v, const voxels_options *options, ashlar_error *error);

/* Opens or starts a save, and reads the record if it has one. Define the materials first. */
bool voxels_resume(voxels *v, const char *path, ashlar_error *error);

/* Streams and rebuilds for one frame. It waits only for the meshes around the eye. */
bool voxels_update(voxels *v, const double eye[3], ashlar_error *error);

/* Waits until everything in view is loaded and meshed, as a loading screen would. */
bool voxels_fill_view(voxels *v, const double eye[3], ashlar_error *error);

bool voxels_save(voxels *v, ashlar_error *error);

void voxels_close(voxels *v);

#endif
