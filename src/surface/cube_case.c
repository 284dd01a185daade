/* Deriving the 256 cases of marching cubes from the rule for squares in contour.h. Unlike the
 * classic table, they agree on ambiguous faces by construction. */
#include "surface/cube_case.h"

/* An edge that the surface crosses, given by its outside corner and its axis. */
typedef struct edge {
    uint32_t corner;
    uint32_t axis;
} edge;

static uint32_t edge_id(edge crossed) {
    return crossed.axis + 3 * (crossed.corner & ~(1U << crossed.axis));
}

/* Follows one segment of a loop, and returns the edge where it ends. Of the two faces at an edge, a
 * loop leaves by the one that has the outside corner on its left. It then passes the outside
 * corners of that face until it meets an inside one. */
static edge follow(uint32_t signs, edge from, ashlar_face *out_face, uint8_t *out_flags) {
    ASHLARI_ASSERT(!(signs >> from.corner & 1) && signs >> (from.corner ^ 1U << from.axis) & 1);
    const uint32_t odd = (from.corner ^ from.corner >> 1 ^ from.corner >> 2) & 1;
    const uint32_t normal = (from.axis + 1 + odd) % 3;
    const uint32_t across = 3 - normal - from.axis;
    const uint32_t second = from.corner ^ 1U << across;
    const uint32_t third = second ^ 1U << from.axis;
    const bool second_inside = signs >> second & 1;
    const bool third_inside = signs >> third & 1;
    *out_face = (ashlar_face)(2 * normal + (from.corner >> normal & 1));
    *out_flags = second_inside && !third_inside ? ASHLARI_SEGMENT_COMPLEX_SQUARE : 0;
    if (second_inside) return (edge){from.corner, across};
    return third_inside ? (edge){second, from.axis} : (edge){third, across};
}

/* Chooses where a loop starts, which is the apex of its triangle fan: the first edge that is on no
 * face which the loop crosses twice. A fan from any other could put a diagonal in that face, and
 * the neighbouring cube could put the same one there. */
static edge find_apex(uint32_t signs, edge start) {
    uint32_t once = 0;
    uint32_t twice = 0;
    ashlar_face face;
    uint8_t flags;
    edge at = start;
    do {
        at = follow(signs, at, &face, &flags);
        twice |= once & 1U << face;
        once |= 1U << face;
    } while (edge_id(at) != edge_id(start));
    for (;;) {
        const ashlar_face before = face;
        const edge next = follow(signs, at, &face, &flags);
        if (!(twice & (1U << before | 1U << face))) return at;
        at = next;
    }
}

void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case) {
    ASHLARI_ASSERT(signs < 256);
    const uint32_t low_corners[3] = {0x55, 0x33, 0x0F};
    uint32_t seen = 0;
    uint32_t count = 0;
    uint8_t *length = out_case->loop_lengths;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t crossed = (signs ^ signs >> (1U << axis)) & low_corners[axis]; crossed;
             crossed &= crossed - 1) {
            const uint32_t low = ashlari_lowest_bit(crossed);
            edge at = {low | (signs >> low & 1) << axis, axis};
            if (seen >> edge_id(at) & 1) continue;
            const uint32_t first = count;
            for (at = find_apex(signs, at); !(seen >> edge_id(at) & 1); count++) {
                ASHLARI_ASSERT(count < 12);
                seen |= 1U << edge_id(at);
                out_case->edges[count] = (uint8_t)edge_id(at);
                const int32_t corner = (int32_t)edge_id(at) / 3;
                out_case->offsets[count] = (uint16_t)ashlari_edge_index(corner & 1, corner >> 1 & 1,
                                                                        corner >> 2, (int)at.axis);
                at = follow(signs, at, &out_case->faces[count], &out_case->flags[count]);
            }
            ASHLARI_ASSERT(count - first >= 3 && length < out_case->loop_lengths + 4);
            *length++ = (uint8_t)(count - first);
        }
    }
    *length = 0;
}
