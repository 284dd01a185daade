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
    /* It ends at the first, second or third side that it passes. This has no branch to mispredict.
     */
    const edge ends[3] = {{from.corner, across}, {second, from.axis}, {third, across}};
    return ends[!second_inside * (2 - third_inside)];
}

/* One loop, from any of its edges. Segment n starts at edge n. */
typedef struct traced_loop {
    uint32_t length;
    uint32_t crossed_twice; /* A bit for each face that two segments cross. */
    uint8_t edges[12];
    ashlar_face faces[12];
    uint8_t flags[12];
} traced_loop;

static void trace_loop(uint32_t signs, edge start, traced_loop *out_loop) {
    uint32_t count = 0;
    uint32_t once = 0;
    uint32_t twice = 0;
    edge at = start;
    do {
        ASHLARI_ASSERT(count < 12);
        out_loop->edges[count] = (uint8_t)edge_id(at);
        at = follow(signs, at, &out_loop->faces[count], &out_loop->flags[count]);
        twice |= once & 1U << out_loop->faces[count];
        once |= 1U << out_loop->faces[count++];
    } while (edge_id(at) != edge_id(start));
    out_loop->length = count;
    out_loop->crossed_twice = twice;
}

/* Chooses where a loop starts, which is the apex of its triangle fan: the first edge that is on no
 * face which the loop crosses twice. A fan from any other could put a diagonal in that face, and
 * the neighbouring cube could put the same one there. */
static uint32_t find_apex(const traced_loop *loop) {
    uint32_t apex = 0;
    for (ashlar_face before = loop->faces[loop->length - 1];
         loop->crossed_twice & (1U << before | 1U << loop->faces[apex]);) {
        before = loop->faces[apex++];
        ASHLARI_ASSERT(apex < loop->length);
    }
    return apex;
}

/* Appends a loop to a case that has `first` segments, and returns a bit for each of its edges. */
static uint32_t add_loop(const traced_loop *loop, uint32_t first, ashlari_cube_case *known) {
    ASHLARI_ASSERT(loop->length >= 3 && first + loop->length <= 12);
    uint32_t seen = 0;
    uint32_t from = find_apex(loop);
    for (uint32_t to = first; to < first + loop->length; to++) {
        const uint8_t id = known->edges[to] = loop->edges[from];
        const int32_t corner = id / 3;
        known->offsets[to] =
            (uint16_t)ashlari_edge_index(corner & 1, corner >> 1 & 1, corner >> 2, id % 3);
        known->faces[to] = loop->faces[from];
        known->flags[to] = loop->flags[from];
        seen |= 1U << id;
        from = from + 1 == loop->length ? 0 : from + 1;
    }
    return seen;
}

static void fill_fans(ashlari_cube_case *known) {
    const uint16_t *loop = known->offsets;
    for (size_t i = 0; i < ASHLARI_MAX_CUBE_CORNERS; i++) known->corners[i] = loop[0];
    uint16_t *next = known->corners;
    for (const uint8_t *length = known->loop_lengths; *length; loop += *length++) {
        for (uint32_t i = 2; i < *length; i++) {
            ASHLARI_ASSERT(next < known->corners + ASHLARI_MAX_CUBE_CORNERS);
            *next++ = loop[0];
            *next++ = loop[i - 1];
            *next++ = loop[i];
        }
    }
    known->corner_count = (uint8_t)(next - known->corners);
}

void ashlari_cube_case_derive(uint32_t signs, ashlari_cube_case *out_case) {
    ASHLARI_ASSERT(signs < 256);
    const uint32_t low_corners[3] = {0x55, 0x33, 0x0F};
    uint32_t seen = 0;
    uint32_t count = 0;
    uint8_t *length = out_case->loop_lengths;
    out_case->offsets[0] = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t crossed = (signs ^ signs >> (1U << axis)) & low_corners[axis]; crossed;
             crossed &= crossed - 1) {
            const uint32_t low = ashlari_lowest_bit(crossed);
            const edge start = {low | (signs >> low & 1) << axis, axis};
            if (seen >> edge_id(start) & 1) continue;
            traced_loop loop;
            trace_loop(signs, start, &loop);
            seen |= add_loop(&loop, count, out_case);
            count += loop.length;
            ASHLARI_ASSERT(length < out_case->loop_lengths + 4);
            *length++ = (uint8_t)loop.length;
        }
    }
    *length = 0;
    fill_fans(out_case);
}
