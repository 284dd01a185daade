/* Tracing contour loops. Regular cubes take theirs from the case table. Transition cubes contour
 * each square of each face, and then chain the segments together. */
#include "surface/contour.h"

enum { NONE = 0xFFFF };
_Static_assert(4 * ASHLARI_UNIT_EDGES < NONE, "crossings and segments have 16-bit indices");

/* The segment that starts at a crossing, in the current transition cube. */
typedef struct ashlari_segment_link {
    ashlari_contour_segment segment;
    uint16_t next; /* The crossing where it ends, or NONE once it is in a loop. */
} ashlari_segment_link;

ASHLARI_INLINE void add_crossing(ashlari_contours *contours, int32_t x, int32_t y, int32_t z,
                                 int axis) {
    contours->crossing_on[ashlari_edge_index(x, y, z, axis)] = (uint16_t)contours->crossing_count;
    contours->crossings[contours->crossing_count++] =
        (ashlari_crossing){{(uint8_t)x, (uint8_t)y, (uint8_t)z}, (uint8_t)axis, false};
}

/* Finds or adds the crossing on an edge whose ends differ in sign. Bisection narrows it to a unit
 * edge, so the vertices of every LOD lie on the full-detail surface. */
static uint16_t find_crossing(ashlari_contours *contours, const int32_t low[3], int axis,
                              int32_t length) {
    int32_t at[3] = {low[0], low[1], low[2]};
    const bool inside = ashlari_field_is_inside(contours->field, at);
    ASHLARI_ASSERT(length > 0 && (length & (length - 1)) == 0 && low[axis] + length <= 16);
    for (int32_t half = length / 2; half > 0; half /= 2) {
        at[axis] += half;
        if (ashlari_field_is_inside(contours->field, at) != inside) at[axis] -= half;
    }
    const uint16_t *known = &contours->crossing_on[ashlari_edge_index(at[0], at[1], at[2], axis)];
    if (*known == NONE) add_crossing(contours, at[0], at[1], at[2], axis);
    contours->crossings[*known].is_coarse = length > 1;
    return *known;
}

ASHLARI_INLINE void add_loop(ashlari_contours *contours, const int32_t cube[3], uint32_t count,
                             bool is_regular) {
    ASHLARI_ASSERT(count >= (is_regular ? 3U : 2U));
    contours->loops[contours->loop_count++] =
        (ashlari_loop){(uint16_t)contours->segment_count,
                       (uint16_t)count,
                       {(uint8_t)cube[0], (uint8_t)cube[1], (uint8_t)cube[2]},
                       is_regular};
    contours->segment_count += count;
}

/* The crossing on an edge of a regular cube. `edge` is as in ashlari_cube_case::edges. */
static uint16_t find_coarse_crossing(ashlari_contours *contours, const int32_t cube[3], int edge) {
    int32_t low[3];
    for (int axis = 0; axis < 3; axis++)
        low[axis] = cube[axis] + (edge / 3 >> axis & 1) * contours->stride;
    return find_crossing(contours, low, edge % 3, contours->stride);
}

/* Adds the loops of a regular cube from the case table. With a `stride` of 1, add_every_crossing()
 * must have run. */
ASHLARI_INLINE void trace_regular(ashlari_contours *contours, const int32_t cube[3], int32_t stride,
                                  uint32_t signs) {
    ashlari_cube_case *known = &contours->cases[signs];
    if (ASHLARI_UNLIKELY(!(contours->derived[signs / 64] >> signs % 64 & 1))) {
        contours->derived[signs / 64] |= ashlari_bit(signs % 64);
        ashlari_cube_case_derive(signs, known);
    }
    const uint16_t *crossings =
        &contours->crossing_on[ashlari_edge_index(cube[0], cube[1], cube[2], 0)];
    const uint8_t square[4] = {(uint8_t)cube[0], (uint8_t)cube[1], (uint8_t)cube[2],
                               (uint8_t)stride};
    ashlari_contour_segment *segment = contours->segments + contours->segment_count;
    uint32_t i = 0;
    for (const uint8_t *length = known->loop_lengths; *length; length++) {
        for (const uint32_t end = i + *length; i < end; i++, segment++) {
            segment->crossing = stride == 1 ? crossings[known->offsets[i]]
                                            : find_coarse_crossing(contours, cube, known->edges[i]);
            segment->face = known->faces[i];
            segment->flags = known->flags[i];
            memcpy((char *)segment + offsetof(ashlari_contour_segment, corner), square,
                   sizeof square);
        }
        add_loop(contours, cube, *length, true);
    }
}

static void add_every_crossing(ashlari_contours *contours) {
    const ashlari_field *field = contours->field;
    for (int32_t z = 0; z <= 16; z++) {
        for (int32_t y = 0; y <= 16; y++) {
            const uint64_t row = ashlari_field_row(field, y, z);
            uint64_t crossed = ((row ^ row >> 1) & 0xFFFF) |
                               (row ^ ashlari_field_row(field, ashlari_min(y + 1, 16), z)) << 17 |
                               (row ^ ashlari_field_row(field, y, ashlari_min(z + 1, 16))) << 34;
            for (; crossed; crossed &= crossed - 1) {
                const uint32_t bit = ashlari_lowest_bit(crossed);
                add_crossing(contours, (int32_t)(bit % 17), y, z, (int)(bit / 17));
            }
        }
    }
}

/* At LOD 0 no neighbour is finer, so every cube is regular. Bit masks find the cubes with mixed
 * signs, a row at a time. */
static void trace_finest(ashlari_contours *contours) {
    add_every_crossing(contours);
    for (int32_t z = 0; z < 16; z++) {
        for (int32_t y = 0; y < 16; y++) {
            uint32_t rows[4];
            for (int i = 0; i < 4; i++)
                rows[i] = ashlari_field_row(contours->field, y + i % 2, z + i / 2);
            const uint32_t any = rows[0] | rows[1] | rows[2] | rows[3];
            const uint32_t all = rows[0] & rows[1] & rows[2] & rows[3];
            for (uint32_t mixed = (any | any >> 1) & ~(all & all >> 1) & 0xFFFF; mixed;
                 mixed &= mixed - 1) {
                const uint32_t x = ashlari_lowest_bit(mixed);
                const uint32_t signs = (rows[0] >> x & 3) | (rows[1] >> x & 3) << 2 |
                                       (rows[2] >> x & 3) << 4 | (rows[3] >> x & 3) << 6;
                trace_regular(contours, (const int32_t[3]){(int32_t)x, y, z}, 1, signs);
            }
        }
    }
}

/* The smallest stride among the chunks that touch an edge or a square. It starts at `at`, and
 * extends along the axes that have a bit in `extent`. */
static int32_t stride_at(const ashlari_contours *contours, const int32_t at[3], uint32_t extent) {
    ashlar_box sides = {{0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        if (extent >> axis & 1) continue;
        sides.min[axis] = -(at[axis] == 0);
        sides.max[axis] = at[axis] == 16;
    }
    int32_t min_stride = contours->stride;
    ASHLARI_EACH_IN_BOX (side, &sides)
        min_stride = ashlari_min(
            min_stride, contours->strides[ashlari_neighbor_index(side[0], side[1], side[2])]);
    return min_stride;
}

enum { MAX_PERIMETER = 4 * 16 }; /* In unit edges. */

/* The crossings on a square's perimeter, counter-clockwise as seen from outside its cube. */
typedef struct perimeter {
    uint32_t count;
    bool is_subdivided;
    uint16_t crossings[MAX_PERIMETER];
    uint8_t sides[MAX_PERIMETER];
} perimeter;

/* Walks one side of a square and collects its crossings. It moves `at` by `length`, which may be
 * negative. */
static void walk_side(ashlari_contours *contours, int32_t at[3], int axis, int32_t length, int side,
                      perimeter *found) {
    const int32_t size = length < 0 ? -length : length;
    const int32_t stride = stride_at(contours, at, 1U << axis);
    found->is_subdivided |= stride < size;
    for (int32_t walked = 0; walked < size; walked += stride) {
        const int32_t from[3] = {at[0], at[1], at[2]};
        at[axis] += length < 0 ? -stride : stride;
        if (ashlari_field_is_inside(contours->field, from) ==
            ashlari_field_is_inside(contours->field, at))
            continue;
        ASHLARI_ASSERT(found->count < MAX_PERIMETER);
        found->sides[found->count] = (uint8_t)side;
        found->crossings[found->count++] =
            find_crossing(contours, length < 0 ? at : from, axis, stride);
    }
}

static void trace_square(ashlari_contours *contours, const int32_t corner[3], int32_t size,
                         ashlar_face face) {
    perimeter found = {0};
    int32_t at[3] = {corner[0], corner[1], corner[2]};
    for (int side = 0; side < 4; side++) {
        const int axis = (face / 2 + ((side ^ face) & 1 ? 1 : 2)) % 3;
        walk_side(contours, at, axis, side < 2 ? size : -size, side, &found);
    }
    ASHLARI_ASSERT(found.count % 2 == 0);
    /* Crossings alternate between leaving the solid and entering it. A segment runs from each entry
     * back to the exit before it, which cuts off the outside samples between them. */
    for (uint32_t i = ashlari_field_is_inside(contours->field, corner); i < found.count; i += 2) {
        const uint32_t before = (i + found.count - 1) % found.count;
        const int flags =
            (found.is_subdivided || found.count > 2 ? ASHLARI_SEGMENT_COMPLEX_SQUARE : 0) |
            (found.sides[i] == found.sides[before] ? ASHLARI_SEGMENT_SAME_SIDE : 0);
        contours->starts[contours->start_count++] = found.crossings[i];
        contours->links[found.crossings[i]] =
            (ashlari_segment_link){{found.crossings[i],
                                    face,
                                    (uint8_t)flags,
                                    {(uint8_t)corner[0], (uint8_t)corner[1], (uint8_t)corner[2]},
                                    (uint8_t)size},
                                   found.crossings[before]};
    }
}

static void trace_face(ashlari_contours *contours, const int32_t cube[3], ashlar_face face) {
    const int axis = face / 2;
    int32_t corner[3] = {cube[0], cube[1], cube[2]};
    corner[axis] += (face & 1) * contours->stride;
    const int32_t size = stride_at(contours, corner, 7U ^ 1U << axis);
    for (int32_t v = 0; v < contours->stride; v += size) {
        for (int32_t u = 0; u < contours->stride; u += size) {
            corner[(axis + 1) % 3] = cube[(axis + 1) % 3] + u;
            corner[(axis + 2) % 3] = cube[(axis + 2) % 3] + v;
            trace_square(contours, corner, size, face);
        }
    }
}

static void trace_transition(ashlari_contours *contours, const int32_t cube[3]) {
    contours->start_count = 0;
    for (ashlar_face face = 0; face < 6; face++) trace_face(contours, cube, face);
    for (uint32_t i = 0; i < contours->start_count; i++) {
        uint32_t count = 0;
        for (ashlari_segment_link *link = &contours->links[contours->starts[i]];
             link->next != NONE;) {
            contours->segments[contours->segment_count + count++] = link->segment;
            ashlari_segment_link *next = &contours->links[link->next];
            link->next = NONE;
            link = next;
        }
        if (count > 0) add_loop(contours, cube, count, false);
    }
}

static void trace_coarse_cube(ashlari_contours *contours, const int32_t cube[3],
                              bool may_be_subdivided) {
    const int32_t stride = contours->stride;
    uint32_t signs = 0;
    bool is_subdivided = false;
    for (int corner = 0; corner < 8; corner++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++) at[axis] = cube[axis] + (corner >> axis & 1) * stride;
        signs |= (uint32_t)ashlari_field_is_inside(contours->field, at) << corner;
        for (int axis = 0; may_be_subdivided && !is_subdivided && axis < 3; axis++)
            is_subdivided = !(corner >> axis & 1) && stride_at(contours, at, 1U << axis) < stride;
    }
    if (is_subdivided) {
        trace_transition(contours, cube);
    } else {
        trace_regular(contours, cube, stride, signs);
    }
}

static void trace_coarse(ashlari_contours *contours) {
    memset(contours->crossing_on, 0xFF, sizeof contours->crossing_on);
    const int32_t stride = contours->stride;
    bool has_finer = false;
    for (int i = 0; i < 27; i++) has_finer |= contours->strides[i] < stride;
    const ashlar_box cubes = ashlari_box_cube(0, 16 / stride - 1);
    const ashlar_box inner = ashlari_box_grow(&cubes, -1);
    ASHLARI_EACH_IN_BOX (at, &cubes) {
        const int32_t cube[3] = {at[0] * stride, at[1] * stride, at[2] * stride};
        trace_coarse_cube(contours, cube, has_finer && !ashlari_box_contains(&inner, at));
    }
}

ashlari_contours *ashlari_contours_trace(ashlari_heap *heap, const ashlari_field *field,
                                         uint32_t crossed, const uint8_t lods[27]) {
    ASHLARI_ASSERT(crossed > 0 && crossed <= ASHLARI_UNIT_EDGES);
    /* At most four cubes share a crossing, and a loop has at least two segments. */
    const size_t size =
        sizeof(ashlari_contours) +
        crossed * (4 * sizeof(ashlari_contour_segment) + 2 * sizeof(ashlari_loop) +
                   sizeof(ashlari_crossing) + sizeof(ashlari_segment_link) + sizeof(uint16_t));
    ashlari_contours *contours = ashlari_allocate(heap, size);
    if (!contours) return NULL;
    memset(contours, 0, offsetof(ashlari_contours, cases));
    contours->size = size;
    contours->field = field;
    for (int i = 0; i < 27; i++) contours->strides[i] = (uint8_t)(1 << lods[i]);
    contours->stride = contours->strides[ashlari_neighbor_index(0, 0, 0)];
    ASHLARI_ASSERT(contours->stride >= 1 && contours->stride <= 16);
    contours->segments = (ashlari_contour_segment *)(contours + 1);
    contours->loops = (ashlari_loop *)(contours->segments + 4 * crossed);
    contours->links = (ashlari_segment_link *)(contours->loops + 2 * crossed);
    contours->starts = (uint16_t *)(contours->links + crossed);
    contours->crossings = (ashlari_crossing *)(contours->starts + crossed);
    if (contours->stride == 1) {
        trace_finest(contours);
    } else {
        trace_coarse(contours);
    }
    ASHLARI_ASSERT(contours->stride == 1 ? contours->crossing_count == crossed
                                         : contours->crossing_count <= crossed);
    ASHLARI_ASSERT(contours->segment_count <= 4 * crossed && contours->loop_count <= 2 * crossed);
    return contours;
}
