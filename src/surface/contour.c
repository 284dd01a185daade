/* Tracing contour loops. Regular cubes take theirs from the case table. Transition cubes contour
 * each square of each face, and then chain the segments together. */
#include "surface/contour.h"

#include "surface/bank.h"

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

ASHLARI_INLINE const ashlari_cube_case *case_of(ashlari_contours *contours, uint32_t signs) {
    if (ASHLARI_UNLIKELY(!(contours->derived[signs / 64] >> signs % 64 & 1))) {
        contours->derived[signs / 64] |= ashlari_bit(signs % 64);
        ashlari_cube_case_derive(signs, &contours->cases[signs]);
    }
    return &contours->cases[signs];
}

/* Adds the loops of a regular cube from the case table. With a `stride` of 1, add_every_crossing()
 * must have run. */
ASHLARI_INLINE void trace_regular(ashlari_contours *contours, const int32_t cube[3], int32_t stride,
                                  uint32_t signs) {
    const ashlari_cube_case *known = case_of(contours, signs);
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

/* It is one flat loop, since the end of an inner loop over each row would often be mispredicted. */
static void add_every_crossing(ashlari_contours *restrict contours) {
    const ashlari_field *field = contours->field;
    ashlari_crossing *restrict crossings = contours->crossings;
    const uint32_t count = contours->crossing_count = field->crossed_count;
    size_t listed = 0;
    uint64_t bits = field->crossed[0];
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *row = field->crossed_rows[listed];
        const uint32_t bit = ashlari_lowest_bit(bits);
        const uint64_t rest = bits & (bits - 1);
        bits = ashlari_if_zero(rest, field->crossed[listed + 1], rest);
        listed += rest == 0;

        const uint32_t axis = bit / 17;
        const uint32_t x = bit - 17 * axis;
        contours->crossing_on[ashlari_edge_index((int32_t)x, row[0], row[1], (int)axis)] =
            (uint16_t)i;
        crossings[i] = (ashlari_crossing){{(uint8_t)x, row[0], row[1]}, (uint8_t)axis, false};
    }
}

/* The mask of the cubes whose corners differ in sign. */
static void find_mixed_cubes(const ashlari_field *restrict field, ashlari_mask *restrict out_mask) {
    for (int32_t z = 0; z < 16; z++) {
        const uint32_t *near = field->inside + ashlari_field_row_index(0, z);
        const uint32_t *far = field->inside + ashlari_field_row_index(0, z + 1);
        uint16_t *rows = out_mask->rows + (ptrdiff_t)16 * z;
        for (size_t y = 0; y < 16; y++) {
            const uint32_t any = near[y] | near[y + 1] | far[y] | far[y + 1];
            const uint32_t all = near[y] & near[y + 1] & far[y] & far[y + 1];
            rows[y] = (uint16_t)(((any | any >> 1) & ~(all & all >> 1)) >> ASHLARI_FIELD_MARGIN);
        }
    }
}

/* The signs at the corners of a unit cube. One load has the rows at both y and y + 1. */
ASHLARI_INLINE uint32_t signs_of_cube(const ashlari_field *field, int32_t x, int32_t y, int32_t z) {
    const uint64_t pairs = 0x300000003;
    const uint32_t *rows = field->inside + ashlari_field_row_index(y, z);
    const uint64_t corners =
        (ashlari_load64(rows) >> (x + ASHLARI_FIELD_MARGIN) & pairs) |
        (ashlari_load64(rows + ASHLARI_FIELD_SIDE) >> (x + ASHLARI_FIELD_MARGIN) & pairs) << 4;
    return (uint32_t)(corners | corners >> 30) & 0xFF;
}

static void list_mixed_cubes(ashlari_contours *contours) {
    const ashlari_field *field = contours->field;
    ashlari_mask mixed;
    find_mixed_cubes(field, &mixed);
    ashlari_mixed_cube *next = contours->cubes;
    uint32_t corner_count = 0;
    for (int32_t row = 0; row < 256; row += 4) {
        for (uint64_t bits = ashlari_load64(mixed.rows + row); bits; bits &= bits - 1) {
            const int32_t bit = (int32_t)ashlari_lowest_bit(bits);
            const int32_t y = (row & 15) + (bit >> 4);
            const uint32_t signs = signs_of_cube(field, bit & 15, y, row >> 4);
            corner_count += case_of(contours, signs)->corner_count;
            *next++ = (ashlari_mixed_cube){(uint16_t)ashlari_edge_index(bit & 15, y, row >> 4, 0),
                                           (uint8_t)signs};
        }
    }
    contours->cube_count = (uint32_t)(next - contours->cubes);
    contours->corner_count = corner_count;
}

/* The bits of a unit cube's corners in one of the field's masks of 17 x 17 rows. */
ASHLARI_INLINE uint32_t corners_in(const uint32_t *rows, const int32_t cube[3]) {
    rows += cube[1] + 17 * cube[2];
    return (rows[0] >> cube[0] & 3) | (rows[1] >> cube[0] & 3) << 2 |
           (rows[17] >> cube[0] & 3) << 4 | (rows[18] >> cube[0] & 3) << 6;
}

static uint32_t bank_faces_of(const ashlari_field *field, const int32_t cube[3], uint32_t signs) {
    if (!field->has_blocks) return 0;
    return ashlari_bank_faces(signs, corners_in(field->blocks, cube));
}

/* Marks the banks of the loops from `first` on, which are those of one unit cube. */
static void mark_banks(ashlari_contours *contours, uint32_t first, uint32_t faces) {
    for (uint32_t k = first; k < contours->loop_count; k++) {
        ashlari_loop *loop = &contours->loops[k];
        for (uint32_t i = 0; i < loop->count; i++) {
            ashlari_contour_segment *segment = &contours->segments[loop->first + i];
            if (faces >> segment->face & 1) segment->flags |= ASHLARI_SEGMENT_BANK;
        }
        loop->is_regular = false;
    }
}

/* At LOD 0 no neighbour is finer, so there is no transition cube. A cube with a bank is taken off
 * the list of cubes, and always gets loops. */
static void trace_finest(ashlari_contours *contours, bool needs_loops) {
    add_every_crossing(contours);
    list_mixed_cubes(contours);
    if (!needs_loops && !contours->field->has_blocks) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < contours->cube_count; i++) {
        const ashlari_mixed_cube mixed = contours->cubes[i];
        const int32_t sample = mixed.first_edge / 3;
        const int32_t cube[3] = {sample % 17, sample / 17 % 17, sample / (17 * 17)};
        const uint32_t banks = bank_faces_of(contours->field, cube, mixed.signs);
        const uint32_t first = contours->loop_count;
        if (needs_loops || banks) trace_regular(contours, cube, 1, mixed.signs);
        if (banks) {
            mark_banks(contours, first, banks);
            contours->corner_count -= contours->cases[mixed.signs].corner_count;
        } else {
            contours->cubes[kept++] = mixed;
        }
    }
    contours->cube_count = kept;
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

int32_t ashlari_crossing_edge_length(const ashlari_contours *contours,
                                     const ashlari_crossing *crossing) {
    const int32_t at[3] = {crossing->at[0], crossing->at[1], crossing->at[2]};
    return stride_at(contours, at, 1U << crossing->axis);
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

/* Whether a square is part of a bank. Only one that is shared with a chunk at LOD 0 can be. */
static bool is_bank(const ashlari_field *field, const int32_t corner[3], int32_t size,
                    ashlar_face face) {
    if (size > 1) return false;
    int32_t cube[3] = {corner[0], corner[1], corner[2]};
    cube[face / 2] -= face & 1;
    return bank_faces_of(field, cube, signs_of_cube(field, cube[0], cube[1], cube[2])) >> face & 1;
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
            (is_bank(contours->field, corner, size, face) ? ASHLARI_SEGMENT_BANK : 0) |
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
                                         const uint8_t lods[27], bool needs_loops) {
    const size_t crossed = field->crossed_count;
    ASHLARI_ASSERT(crossed > 0 && crossed <= ASHLARI_UNIT_EDGES);
    /* At most four cubes share a crossing. A loop has at least two segments, and that of a regular
     * cube three. */
    const bool is_finest = lods[ashlari_neighbor_index(0, 0, 0)] == 0;
    const size_t max_cubes = is_finest ? 4 * crossed / 3 : 0;
    const size_t looped = needs_loops || !is_finest || field->has_blocks ? crossed : 0;
    const size_t size = sizeof(ashlari_contours) + max_cubes * sizeof(ashlari_mixed_cube) +
                        crossed * sizeof(ashlari_crossing) +
                        looped * (4 * sizeof(ashlari_contour_segment) + 2 * sizeof(ashlari_loop) +
                                  sizeof(ashlari_segment_link) + sizeof(uint16_t));
    ashlari_contours *contours = ashlari_allocate(heap, size);
    if (!contours) return NULL;
    memset(contours, 0, offsetof(ashlari_contours, cases));
    contours->size = size;
    contours->field = field;
    for (int i = 0; i < 27; i++) contours->strides[i] = (uint8_t)(1 << lods[i]);
    contours->stride = contours->strides[ashlari_neighbor_index(0, 0, 0)];
    ASHLARI_ASSERT(contours->stride >= 1 && contours->stride <= 16);
    contours->segments = (ashlari_contour_segment *)(contours + 1);
    contours->loops = (ashlari_loop *)(contours->segments + 4 * looped);
    contours->links = (ashlari_segment_link *)(contours->loops + 2 * looped);
    contours->starts = (uint16_t *)(contours->links + looped);
    contours->cubes = (ashlari_mixed_cube *)(contours->starts + looped);
    contours->crossings = (ashlari_crossing *)(contours->cubes + max_cubes);
    if (is_finest) {
        trace_finest(contours, needs_loops);
    } else {
        trace_coarse(contours);
    }
    ASHLARI_ASSERT(contours->crossing_count <= crossed && contours->cube_count <= max_cubes);
    ASHLARI_ASSERT(contours->segment_count <= 4 * looped && contours->loop_count <= 2 * looped);
    return contours;
}
