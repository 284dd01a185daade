/* Eight meshes around the origin, each at a LOD of its own, built by hand. */
#ifndef TESTS_MESH_LOD_OCTANTS_H
#define TESTS_MESH_LOD_OCTANTS_H

#include "support/support.h"

/* The mesh on the positive side of x, y and z is entry x + 2 * y + 4 * z. Those further out repeat
 * the nearest. */
typedef struct lod_octants {
    uint8_t lods[8];
} lod_octants;

enum { PAIRINGS = 25 };

/* One mesh at one LOD and seven at another, which so meet at faces, edges and a corner. After
 * every pairing, the LODs are random. */
lod_octants lod_octants_for(int round, test_random *random);

/* For the caller to release. NULL `lods` builds at the snapshot's. */
ashlar_mesh *build_at(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                      const ashlar_mesh_options *options, const uint8_t *lods);

/* `options` has its span. */
ashlar_mesh *lod_octants_build(const lod_octants *octants, const ashlar_snapshot *snapshot,
                               const ashlar_mesh_options *options, int which);

ashlar_mesh_info info_of(const ashlar_mesh *mesh);

/* Compares all that is drawn. Either may be NULL. */
void assert_same_mesh(const ashlar_mesh *a, const ashlar_mesh *b);

#endif
