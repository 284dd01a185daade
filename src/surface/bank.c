#include "surface/bank.h"

/* The corners that are next to one of `corners` along `axis`. */
static uint32_t flip(uint32_t corners, uint32_t axis) {
    const uint32_t low = ashlari_face_corners((ashlar_face)(2 * axis));
    return (corners & low) << (1U << axis) | (corners >> (1U << axis) & low);
}

uint32_t ashlari_bank_faces(uint32_t inside, uint32_t blocks) {
    if (!blocks) return 0;
    uint32_t faces = 0;
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t square = ashlari_face_corners((ashlar_face)face);
        const uint32_t outside = square & ~inside;
        /* A segment that cuts off a single outside corner leaves the centre inside. */
        if (!(outside & (outside - 1)) || ashlari_face_is_ambiguous(inside, (ashlar_face)face))
            continue;
        const uint32_t beside_ground =
            square & (flip(inside, (face / 2 + 1) % 3) | flip(inside, (face / 2 + 2) % 3));
        faces |= (uint32_t)((blocks & beside_ground) != 0) << face;
    }
    return faces;
}

bool ashlari_bank_falls_short(const ashlari_hermite_data *points,
                              const ashlari_contour_segment *segment, uint32_t end,
                              ashlari_vec3 *out_center) {
    ASHLARI_ASSERT(segment->flags == ASHLARI_SEGMENT_BANK && segment->size == 1);
    const int across = segment->face / 2;
    const ashlari_vec3 start = ashlari_point_at(points, segment->crossing);
    for (int axis = 0; axis < 3; axis++)
        out_center->at[axis] = axis == across ? start.at[axis] : segment->corner[axis] + 0.5;
    const ashlari_vec3 outwards = vec3_cross(vec3_along(across, segment->face & 1 ? 1 : -1),
                                             vec3_sub(ashlari_point_at(points, end), start));
    return vec3_dot(vec3_sub(*out_center, start), outwards) > 0;
}

/* Whether a loop with a bank would leave the centre of its cube, or of a square, outside. */
static bool falls_short(const ashlari_hermite_data *points, const ashlari_loop_view *loop,
                        ashlari_vec3 center) {
    double volume = 0; /* Six times that of the fan from the centre, over the flat fan. */
    const ashlari_vec3 first =
        vec3_sub(ashlari_point_at(points, loop->segments[0].crossing), center);
    for (uint32_t i = 0; i < loop->count; i++) {
        const ashlari_contour_segment *segment = &loop->segments[i];
        const uint32_t end = loop->segments[(i + 1) % loop->count].crossing;
        ashlari_vec3 rim;
        if (segment->flags & ASHLARI_SEGMENT_BANK &&
            ashlari_bank_falls_short(points, segment, end, &rim))
            return true;
        volume -= vec3_dot(first,
                           vec3_cross(vec3_sub(ashlari_point_at(points, segment->crossing), center),
                                      vec3_sub(ashlari_point_at(points, end), center)));
    }
    return volume > 0;
}

ashlari_vec3 ashlari_loop_apex(const ashlari_hermite_data *points, const ashlari_loop_view *loop) {
    const ashlari_vec3 mean = ashlari_loop_mean(points, loop);
    const ashlari_vec3 center = ashlari_loop_clamp(points, loop, mean, -0.5);
    if (points->stride == 1 && ashlari_loop_has_bank(loop) && falls_short(points, loop, center))
        return center;
    return ashlari_loop_clamp(points, loop, mean, -ASHLARI_FAN_APEX_INSET);
}
