/* The rule of light, cell by cell, on a dense array. It shares no code with the library. */
#ifndef TESTS_LIGHT_REFERENCE_H
#define TESTS_LIGHT_REFERENCE_H

#include "support/support.h"

/* A material as the rule sees it. Its boxes are opaque. */
typedef struct reference_optics {
    uint8_t opacity;
    uint8_t emission[3];
    uint32_t box_count;
    ashlar_material_box boxes[2];
} reference_optics;

typedef struct reference_scene {
    ashlar_box cells; /* It reaches the sky. Light is right 14 cells inside it, and further. */
    const ashlar_material_id *materials; /* x fastest. */
    const reference_optics *optics;      /* For each of the materials, which are below 32. */
    int up;
    int32_t sky_height;
} reference_scene;

/* The light of all the cells, which the caller frees. */
ashlar_light *reference_light(const reference_scene *scene);

size_t reference_index(const ashlar_box *cells, const int32_t cell[3]);

#endif
