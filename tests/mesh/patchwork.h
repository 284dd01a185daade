/* Eight meshes around the origin, each at a level of its own, built by hand. */
#ifndef TESTS_MESH_PATCHWORK_H
#define TESTS_MESH_PATCHWORK_H

#include "support/support.h"

/* The mesh on the positive side of x, y and z is entry x + 2 * y + 4 * z. Those further out repeat
 * the nearest. */
typedef struct patchwork {
    uint8_t levels[8];
} patchwork;

enum { PAIRINGS = 25 };

/* One mesh at one level and seven at another, which so meet at faces, edges and a corner. After
 * every pairing, the levels are random. */
patchwork patchwork_for(int round, test_random *random);

/* For the caller to release. NULL `levels` builds at the snapshot's. */
ashlar_mesh *build_at(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                      const ashlar_mesh_options *options, const uint8_t *levels);

/* `options` has its span. */
ashlar_mesh *patchwork_build(const patchwork *patches, const ashlar_snapshot *snapshot,
                             const ashlar_mesh_options *options, int which);

ashlar_mesh_info info_of(const ashlar_mesh *mesh);

/* Compares all that is drawn. Either may be NULL. */
void assert_same_mesh(const ashlar_mesh *a, const ashlar_mesh *b);

#endif
