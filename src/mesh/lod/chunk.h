/* LOD chunks: temporary chunks that hold a mesh's cells at its own LOD, so that the block mesher
 * can treat them like any others.
 *
 * Around the mesh they hold one layer of what each neighbour shows at the neighbour's LOD. A cell
 * of that layer hides a face only if the neighbour covers all of the face, so no crack opens
 * between LODs. */
#ifndef ASHLARI_MESH_LOD_CHUNK_H
#define ASHLARI_MESH_LOD_CHUNK_H

#include "mesh/light/reader.h"
#include "mesh/lod/plan.h"

typedef struct ashlari_lod_chunks {
    int32_t count; /* Along the mesh's side. */
    /* Where the mesh begins in them. One narrower than a chunk shares that with its border. */
    int32_t inset;
    bool owns_views; /* If not, they are the world's own chunks, borrowed from the plan's halo. */
    /* One halo serves every chunk: it has all their views, and only its centre moves. It holds no
     * leases. */
    ashlar_halo *halo;
    int32_t lowest[3];          /* The mesh's lowest chunk in the world. */
    ashlari_light_reader light; /* The halo's, with ASHLAR_MESH_WORLD_LIGHT. */
} ashlari_lod_chunks;

/* They must be destroyed after a failure too, which returns whether their light could be read. */
ashlar_status ashlari_lod_chunks_create(const ashlari_mesh_plan *plan, ashlari_lod_chunks *out_set);
ashlar_status ashlari_lod_chunks_destroy(ashlari_lod_chunks *set);

/* Lends a halo around one of them, until the next call. */
const ashlar_halo *ashlari_lod_chunks_halo(ashlari_lod_chunks *set, const int32_t chunk[3]);

#endif
