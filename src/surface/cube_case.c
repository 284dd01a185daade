/* The 256 cases of marching cubes, derived from the rule for squares in contour.h. */
#include "surface/contour.h"

/* A crossed edge, by its outside corner. */
typedef struct edge {
    uint32_t corner;
    uint32_t axis;
} edge;

static uint32_t name_of(edge crossed) {
    return crossed.axis + 3 * (crossed.corner & ~(1U << crossed.axis));
}

/* Of the two faces at an edge, a loop leaves by the one that has the outside corner on its left. It
 * then follows the outside corners around that face. */
static edge follow(uint32_t signs, edge from, ashlar_face *out_face, uint8_t *out_flags) {
    const uint32_t odd = (from.corner ^ from.corner >> 1 ^ from.corner >> 2) & 1;
    const uint32_t normal = (from.axis + 1 + odd) % 3;
    const uint32_t across = 3 - normal - from.axis;
    const uint32_t second = from.corner ^ 1U << across;
    const uint32_t third = second ^ 1U << from.axis;
    const bool second_inside = signs >> second & 1;
    const bool third_inside = signs >> third & 1;
    *out_face = (ashlar_face)(2 * normal + (from.corner >> normal & 1));
    *out_flags = second_inside && !third_inside ? ASHLARI_STEP_CROWDED : 0;
    if (second_inside) return (edge){from.corner, across};
    return third_inside ? (edge){second, from.axis} : (edge){third, across};
}

/* The first edge of a loop that is on no face which the loop passes twice. A fan from any other
 * could lay a diagonal in that face, where the next cube may lay the same. */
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
    } while (name_of(at) != name_of(start));
    for (;;) {
        const ashlar_face before = face;
        const edge next = follow(signs, at, &face, &flags);
        if (!(twice & (1U << before | 1U << face))) return at;
        at = next;
    }
}

void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case) {
    const uint32_t low_corners[3] = {0x55, 0x33, 0x0F};
    uint32_t seen = 0;
    uint32_t count = 0;
    uint8_t *length = out_case->loop_lengths;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t crossed = (signs ^ signs >> (1U << axis)) & low_corners[axis]; crossed;
             crossed &= crossed - 1) {
            const uint32_t low = ashlari_lowest_bit(crossed);
            edge at = {low | (signs >> low & 1) << axis, axis};
            if (seen >> name_of(at) & 1) continue;
            const uint32_t first = count;
            for (at = find_apex(signs, at); !(seen >> name_of(at) & 1); count++) {
                seen |= 1U << name_of(at);
                out_case->edges[count] = (uint8_t)name_of(at);
                const int32_t corner = (int32_t)name_of(at) / 3;
                out_case->offsets[count] = (uint16_t)ashlari_edge_index(corner & 1, corner >> 1 & 1,
                                                                        corner >> 2, (int)at.axis);
                at = follow(signs, at, &out_case->faces[count], &out_case->flags[count]);
            }
            *length++ = (uint8_t)(count - first);
        }
    }
    *length = 0;
}
