/* The rules of docs/meshing.md, applied to a dense array one cell at a time. */
#ifndef TESTS_MESH_BLOCK_REFERENCE_H
#define TESTS_MESH_BLOCK_REFERENCE_H

#include "support/model.h"

/* The materials that a block model defines. Any other id is a plain opaque cube. */
enum {
    STONE = 1,
    GLASS, /* Translucent, in no group. */
    DIRT,  /* Opaque, though in the group of the tinted glasses. */
    WATER,
    SLAB,
    LEAVES,
    RED_GLASS, /* These three share a group. */
    BLUE_GLASS,
    GLASS_STEP,
    STAIR,
    SHALLOWS, /* Not quite a cube, in the group of WATER. */
    BARRIER,  /* Invisible. */
    FLOWER,   /* Custom. */
    RUBBLE,   /* This and the next are random boxes. */
    VINES,
    BLOCK_KINDS
};

typedef struct block_model {
    model *dense; /* In air without light. */
    uint8_t light[MODEL_SIZE * MODEL_SIZE * MODEL_SIZE];
    ashlar_material kinds[BLOCK_KINDS];
    bool fills[BLOCK_KINDS][16][16][16];
} block_model;

/* With `plain`, every material is an opaque cube. */
block_model *block_model_create(const int32_t first_chunk[3], test_random *random, bool plain);
void block_model_destroy(block_model *blocks);
uint8_t *block_model_light(block_model *blocks, const int32_t cell[3]);

/* A new world with the model's materials, cells and light. */
ashlar_world *block_model_world(const block_model *blocks, const ashlar_world_options *options);

ashlar_mesh *build_mesh(const ashlar_snapshot *snapshot, const int32_t chunk[3],
                        const ashlar_mesh_options *options);

/* Checks all that a mesh at full detail, which may be NULL, holds and lacks. `chunk` is its lowest.
 */
void check_block_mesh(const block_model *blocks, const int32_t chunk[3], const ashlar_mesh *mesh,
                      const ashlar_mesh_options *options);

/* Compares ranges, bounds and every array, byte for byte. */
void assert_same_blocks(const ashlar_mesh *a, const ashlar_mesh *b);

#endif
