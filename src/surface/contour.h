/* Where a chunk's surface meets the faces of its cubes: closed loops, which both smooth meshers
 * then fill. The idea is that of cubical marching squares (Ho and others, 2005).
 *
 * A cube joins eight samples 2^level apart. An edge or a face on the chunk's border is cut as
 * finely as the finest chunk that touches it. Each square that results is contoured by itself, from
 * its own samples and by a rule that reads the same from both sides: every run of outside samples
 * on its rim is cut off. So two cubes that share a square get the same steps in opposite
 * directions, whatever their sizes, and whatever fills the loops is closed. */
#ifndef ASHLARI_SURFACE_CONTOUR_H
#define ASHLARI_SURFACE_CONTOUR_H

#include "surface/field.h"

enum { ASHLARI_UNIT_EDGES = 3 * 17 * 17 * 17 };

ASHLARI_INLINE int32_t ashlari_edge_index(int32_t x, int32_t y, int32_t z, int axis) {
    return 3 * (x + 17 * (y + 17 * z)) + axis;
}

/* An edge between two adjacent samples, one inside. A longer edge is halved until it is such. */
typedef struct ashlari_crossing {
    uint8_t at[3];
    uint8_t axis;
    bool is_coarse; /* It stands for a longer edge, in every cube that has it. */
} ashlari_crossing;

/* Bits of ashlari_step::flags. */
enum {
    ASHLARI_STEP_CROWDED = 1, /* Its square has another step, or a side that is cut. */
    ASHLARI_STEP_GRAZES = 2   /* Both its ends lie on one side of its square. */
};

/* The part of a loop from one crossing to the next, through one square. */
typedef struct ashlari_step {
    uint16_t crossing;
    ashlar_face face; /* Of the cube. */
    uint8_t flags;
    uint8_t corner[3]; /* The square's lowest, on the two axes of its plane. */
    uint8_t size;
} ashlari_step;

/* Counter-clockwise seen from outside the surface. */
typedef struct ashlari_loop {
    uint16_t first;
    uint16_t count;
    uint8_t cube[3];
    /* No edge of the cube is cut. Then no diagonal from the first crossing lies in a face. */
    bool is_regular;
} ashlari_loop;

/* The loops of a regular cube with one pattern of signs. Steps name edges as axis + 3 * corner. */
typedef struct ashlari_cube_case {
    uint8_t loop_lengths[5]; /* Ended by 0. */
    uint8_t edges[12];
    uint16_t offsets[12]; /* At level 0: from ashlari_edge_index() of the cube's corner. */
    ashlar_face faces[12];
    uint8_t flags[12];
} ashlari_cube_case;

/* Bit x + 2 * y + 4 * z of `signs` is set if that corner is inside. */
void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case);

typedef struct ashlari_contours {
    const ashlari_field *field;
    int32_t stride;
    uint8_t strides[27]; /* Of the chunk and its neighbours. */
    ashlari_crossing *crossings;
    ashlari_step *steps;
    ashlari_loop *loops;
    uint32_t crossing_count;
    uint32_t step_count;
    uint32_t loop_count;
    /* The rest is for tracing. */
    struct ashlari_exit *exits;
    uint16_t *starts;
    uint32_t start_count;
    size_t size;
    uint64_t derived[4];
    ashlari_cube_case cases[256];
    uint16_t crossing_on[ASHLARI_UNIT_EDGES];
} ashlari_contours;

/* `crossed` is what ashlari_field_read() returned, and not 0. NULL if memory ran out. */
ashlari_contours *ashlari_contours_trace(ashlari_heap *heap, const ashlari_field *field,
                                         uint32_t crossed, const uint8_t lods[27]);

static inline const ashlari_step *ashlari_step_after(const ashlari_contours *contours,
                                                     const ashlari_loop *loop, uint32_t index) {
    return &contours->steps[loop->first + (index + 1 == loop->count ? 0 : index + 1)];
}

static inline bool ashlari_step_is_on_border(const ashlari_contours *contours,
                                             const ashlari_step *step) {
    return contours->crossings[step->crossing].at[step->face / 2] % 16 == 0;
}

#endif
