#include "surface/contour.h"

enum { NONE = 0xFFFF };

/* How a loop leaves a crossing, in the cube at hand. */
typedef struct ashlari_exit {
    ashlari_step step;
    uint16_t next; /* NONE once it is in a loop. */
} ashlari_exit;

ASHLARI_INLINE void add_crossing(ashlari_contours *contours, int32_t x, int32_t y, int32_t z,
                                 int axis) {
    contours->crossing_on[ashlari_edge_index(x, y, z, axis)] = (uint16_t)contours->crossing_count;
    contours->crossings[contours->crossing_count++] =
        (ashlari_crossing){{(uint8_t)x, (uint8_t)y, (uint8_t)z}, (uint8_t)axis, false};
}

/* The crossing on an edge whose ends differ. It lies on the finest surface at every level. */
static uint16_t find_crossing(ashlari_contours *contours, const int32_t low[3], int axis,
                              int32_t length) {
    int32_t at[3] = {low[0], low[1], low[2]};
    const bool inside = ashlari_field_is_inside(contours->field, at);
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
    contours->loops[contours->loop_count++] =
        (ashlari_loop){(uint16_t)contours->step_count,
                       (uint16_t)count,
                       {(uint8_t)cube[0], (uint8_t)cube[1], (uint8_t)cube[2]},
                       is_regular};
    contours->step_count += count;
}

/* For an edge of a regular cube, by its name in a case. */
static uint16_t find_coarse_crossing(ashlari_contours *contours, const int32_t cube[3], int edge) {
    int32_t low[3];
    for (int axis = 0; axis < 3; axis++)
        low[axis] = cube[axis] + (edge / 3 >> axis & 1) * contours->stride;
    return find_crossing(contours, low, edge % 3, contours->stride);
}

/* With a `stride` of 1, every crossing has been added. */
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
    ashlari_step *step = contours->steps + contours->step_count;
    uint32_t i = 0;
    for (const uint8_t *length = known->loop_lengths; *length; length++) {
        for (const uint32_t end = i + *length; i < end; i++, step++) {
            step->crossing = stride == 1 ? crossings[known->offsets[i]]
                                         : find_coarse_crossing(contours, cube, known->edges[i]);
            step->face = known->faces[i];
            step->flags = known->flags[i];
            memcpy((char *)step + offsetof(ashlari_step, corner), square, sizeof square);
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

/* At level 0 no neighbour is finer, and whole rows of cubes are sifted at once. */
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

/* The least stride among the chunks that touch an edge or a square at `at`, which extends along the
 * axes in the mask `extent`. */
static int32_t stride_at(const ashlari_contours *contours, const int32_t at[3], uint32_t extent) {
    ashlar_box sides = {{0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        if (extent >> axis & 1) continue;
        sides.min[axis] = -(at[axis] == 0);
        sides.max[axis] = at[axis] == 16;
    }
    int32_t least = contours->stride;
    ASHLARI_EACH_IN_BOX (side, &sides)
        least =
            ashlari_min(least, contours->strides[ashlari_side_index(side[0], side[1], side[2])]);
    return least;
}

/* The crossings around a square, counter-clockwise seen from outside its cube. */
typedef struct rim {
    uint32_t count;
    bool is_cut;
    uint16_t crossings[64];
    uint8_t sides[64];
} rim;

/* Moves `at` by `length`, which may be negative, along one side. */
static void walk_side(ashlari_contours *contours, int32_t at[3], int axis, int32_t length, int side,
                      rim *found) {
    const int32_t size = length < 0 ? -length : length;
    const int32_t stride = stride_at(contours, at, 1U << axis);
    found->is_cut |= stride < size;
    for (int32_t walked = 0; walked < size; walked += stride) {
        const int32_t from[3] = {at[0], at[1], at[2]};
        at[axis] += length < 0 ? -stride : stride;
        if (ashlari_field_is_inside(contours->field, from) ==
            ashlari_field_is_inside(contours->field, at))
            continue;
        found->sides[found->count] = (uint8_t)side;
        found->crossings[found->count++] =
            find_crossing(contours, length < 0 ? at : from, axis, stride);
    }
}

static void trace_square(ashlari_contours *contours, const int32_t corner[3], int32_t size,
                         ashlar_face face) {
    rim found = {0};
    int32_t at[3] = {corner[0], corner[1], corner[2]};
    for (int side = 0; side < 4; side++) {
        const int axis = (face / 2 + ((side ^ face) & 1 ? 1 : 2)) % 3;
        walk_side(contours, at, axis, side < 2 ? size : -size, side, &found);
    }
    /* A step runs from where the rim comes back inside to where it left. */
    for (uint32_t i = ashlari_field_is_inside(contours->field, corner); i < found.count; i += 2) {
        const uint32_t before = (i + found.count - 1) % found.count;
        const int flags = (found.is_cut || found.count > 2 ? ASHLARI_STEP_CROWDED : 0) |
                          (found.sides[i] == found.sides[before] ? ASHLARI_STEP_GRAZES : 0);
        contours->starts[contours->start_count++] = found.crossings[i];
        contours->exits[found.crossings[i]] =
            (ashlari_exit){{found.crossings[i],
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

static void trace_cut(ashlari_contours *contours, const int32_t cube[3]) {
    contours->start_count = 0;
    for (ashlar_face face = 0; face < 6; face++) trace_face(contours, cube, face);
    for (uint32_t i = 0; i < contours->start_count; i++) {
        uint32_t count = 0;
        for (ashlari_exit *way = &contours->exits[contours->starts[i]]; way->next != NONE;) {
            contours->steps[contours->step_count + count++] = way->step;
            ashlari_exit *next = &contours->exits[way->next];
            way->next = NONE;
            way = next;
        }
        if (count > 0) add_loop(contours, cube, count, false);
    }
}

static void trace_coarse_cube(ashlari_contours *contours, const int32_t cube[3], bool may_be_cut) {
    const int32_t stride = contours->stride;
    uint32_t signs = 0;
    bool is_cut = false;
    for (int corner = 0; corner < 8; corner++) {
        int32_t at[3];
        for (int axis = 0; axis < 3; axis++) at[axis] = cube[axis] + (corner >> axis & 1) * stride;
        signs |= (uint32_t)ashlari_field_is_inside(contours->field, at) << corner;
        for (int axis = 0; may_be_cut && !is_cut && axis < 3; axis++)
            is_cut = !(corner >> axis & 1) && stride_at(contours, at, 1U << axis) < stride;
    }
    if (is_cut) {
        trace_cut(contours, cube);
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
    /* Four cubes at most share a crossing, and a loop has two steps at least. */
    const size_t size =
        sizeof(ashlari_contours) +
        crossed * (4 * sizeof(ashlari_step) + 2 * sizeof(ashlari_loop) + sizeof(ashlari_crossing) +
                   sizeof(ashlari_exit) + sizeof(uint16_t));
    ashlari_contours *contours = ashlari_allocate(heap, size);
    if (!contours) return NULL;
    memset(contours, 0, offsetof(ashlari_contours, cases));
    contours->size = size;
    contours->field = field;
    for (int i = 0; i < 27; i++) contours->strides[i] = (uint8_t)(1 << lods[i]);
    contours->stride = contours->strides[ashlari_side_index(0, 0, 0)];
    contours->steps = (ashlari_step *)(contours + 1);
    contours->loops = (ashlari_loop *)(contours->steps + 4 * crossed);
    contours->exits = (ashlari_exit *)(contours->loops + 2 * crossed);
    contours->starts = (uint16_t *)(contours->exits + crossed);
    contours->crossings = (ashlari_crossing *)(contours->starts + crossed);
    if (contours->stride == 1) {
        trace_finest(contours);
    } else {
        trace_coarse(contours);
    }
    return contours;
}
