/* The contours of a chunk's surface: the closed loops where it meets the faces of its cubes. Both
 * smooth meshers fill these loops. The idea is that of cubical marching squares (Ho and others,
 * 2005).
 *
 *   cube       eight samples, 2^lod apart; that distance is the stride
 *   crossing   where the surface crosses an edge between two samples
 *   square     a face of a cube, or a part of a face that is subdivided
 *   segment    a line across one square, from one crossing to another
 *   loop       a closed chain of segments around one cube
 *
 * An edge or face on the chunk's border is subdivided to the stride of the finest chunk that
 * touches it. A cube with such an edge is a *transition* cube. Any other is *regular*, unless
 * it has a bank (bank.h).
 *
 * Each square is contoured alone, as in marching squares, by a rule that gives the same result from
 * both sides: a segment cuts off each run of outside samples on its perimeter. So two cubes that
 * share a square get the same segments in opposite directions, whatever their sizes, and any way of
 * filling the loops gives a closed surface. */
#ifndef ASHLARI_SURFACE_CONTOUR_H
#define ASHLARI_SURFACE_CONTOUR_H

#include "surface/cube_case.h"
#include "surface/field.h"

/* A crossing, given by the unit edge that holds it: from the sample `at` to the next along `axis`.
 * On a longer edge, bisection finds that unit edge. */
typedef struct ashlari_crossing {
    uint8_t at[3];
    uint8_t axis;
    bool is_coarse; /* It was found from a longer edge, in every cube that has it. */
} ashlari_crossing;

/* The part of a loop from `crossing` to the next segment's crossing, through one square. */
typedef struct ashlari_contour_segment {
    uint16_t crossing;
    ashlar_face face; /* Of the cube. */
    uint8_t flags;
    uint8_t corner[3]; /* The square's lowest. Only the two axes of its plane are meaningful. */
    uint8_t size;
} ashlari_contour_segment;

/* A range of segments, counter-clockwise as seen from outside the solid. */
typedef struct ashlari_loop {
    uint16_t first;
    uint16_t count;
    uint8_t cube[3];
    /* In a regular cube, a fan from the first crossing has no diagonal in a face. */
    bool is_regular;
} ashlari_loop;

/* A cube at LOD 0 that the surface passes through. */
typedef struct ashlari_mixed_cube {
    uint16_t first_edge; /* ashlari_edge_index() at its lowest corner. */
    uint8_t signs;       /* Its index in ashlari_contours::cases. */
} ashlari_mixed_cube;

typedef struct ashlari_contours {
    const ashlari_field *field;
    int32_t stride;
    uint8_t strides[27]; /* Of the chunk and its neighbours. */
    ashlari_crossing *crossings;
    ashlari_contour_segment *segments;
    ashlari_loop *loops;
    ashlari_mixed_cube *cubes; /* The regular ones, at LOD 0 only. */
    uint32_t cube_count;
    uint32_t corner_count; /* The sum of those of their cases. */
    uint32_t crossing_count;
    uint32_t segment_count;
    uint32_t loop_count;
    /* Working memory of contour.c. */
    struct ashlari_segment_link *links;
    uint16_t *starts; /* The crossings that have a link, in the current transition cube. */
    uint32_t start_count;
    size_t size;         /* Of the whole allocation. */
    uint64_t derived[4]; /* A bit for each of `cases`, which are derived when first needed. */
    ashlari_cube_case cases[256];
    uint16_t crossing_on[ASHLARI_UNIT_EDGES]; /* The crossing on each unit edge. */
} ashlari_contours;

/* Traces a field, given the LODs of its chunk and the 26 neighbours. The surface must cross it. At
 * LOD 0 the cubes and their cases say all that marching cubes needs, so regular cubes get loops
 * there only if `needs_loops`. The result is one allocation of `size` bytes for the caller to free,
 * or NULL if memory runs out. */
ashlari_contours *ashlari_contours_trace(ashlari_heap *heap, const ashlari_field *field,
                                         const uint8_t lods[27], bool needs_loops);

static inline const ashlari_contour_segment *
ashlari_segment_after(const ashlari_contours *contours, const ashlari_loop *loop, uint32_t index) {
    ASHLARI_ASSERT(index < loop->count);
    return &contours->segments[loop->first + (index + 1 == loop->count ? 0 : index + 1)];
}

/* The length of the edge on which a crossing was found. It is the same in every chunk that has it.
 */
int32_t ashlari_crossing_edge_length(const ashlari_contours *contours,
                                     const ashlari_crossing *crossing);

#endif
