/* What the fast paths share: loading a ray, and testing it against one cube. Include a scene first.
 *
 * Each fast path finds, front to back, every cell that is not air and that the ray may touch. A
 * cell that is clearly missed, or clearly hit inside one face, gives the same result under every
 * tie policy. Anything else goes to the exact cast, which starts just before that cell. */
#ifndef ASHLARI_RAY_KERNEL_TRACER_INL
#define ASHLARI_RAY_KERNEL_TRACER_INL

#include "base/simd/vec4.inl"
#include "ray/exact/hit.h"
#include "ray/kernel/trace.h"

/* A ray in cells, mirrored to run along +x, +y and +z. Mirrored cell c is the real cell -1 - c. */
typedef struct tracer {
    ashlari_vec4 origin;
    ashlari_vec4 speed;
    ashlari_vec4 signs;
    double end;
    size_t mirror; /* XOR with this turns a child's index into its mirror image. */
    const ashlar_ray *given;
    ashlar_ray_hit *hit;
} tracer;

/* The lanes whose magnitude is 0, or in the fast paths' range up to `max`. */
ASHLARI_INLINE uint32_t lanes_in_range(ashlari_vec4 numbers, ashlari_vec4 max) {
    return vec4_between(vec4_repeat(ASHLARI_RAY_MIN_FAST), vec4_abs(numbers), max) |
           vec4_equal(numbers, vec4_repeat(0));
}

/* Converts `ray->given` to mirrored cells. False if it is invalid, or needs the exact cast. */
ASHLARI_INLINE bool load_ray(const ashlari_ray_query *query, tracer *ray) {
    /* Each load reads four doubles, so the direction's fourth lane is the ray's end. */
    const char *numbers = (const char *)ray->given;
    ashlari_vec4 origin =
        vec4_with_last(vec4_load((const void *)numbers), ASHLARI_RAY_UNUSED_ORIGIN);
    ashlari_vec4 direction = vec4_load((const void *)(numbers + offsetof(ashlar_ray, direction)));
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 min = vec4_repeat(ASHLARI_RAY_MIN_FAST);
    const ashlari_vec4 max_speed = vec4_repeat(ASHLARI_RAY_MAX_FAST);
    const ashlari_vec4 max_distance = vec4_repeat((ASHLAR_CELL_LIMIT - 1) * query->unit);
    uint32_t still = 0;
    ray->end = ray->given->end;
    /* Most rays have no zero and a finite end, which is quicker to check. */
    if (ASHLARI_UNLIKELY((vec4_between(min, vec4_abs(origin), max_distance) &
                          vec4_between(min, vec4_abs(direction), max_speed)) != 15)) {
        still = vec4_equal(direction, zero);
        const uint32_t endless = vec4_less(min, direction) & 8;
        if ((lanes_in_range(origin, max_distance) &
             (lanes_in_range(direction, max_speed) | endless)) != 15 ||
            still >= 7)
            return false;
        direction = vec4_add(direction, zero); /* A negative zero must not mirror the ray. */
        ray->end = ashlari_fmin(ray->end, ASHLARI_RAY_MAX_TIME);
    }
    const uint32_t backward = vec4_signs(direction);
    if (ASHLARI_UNLIKELY(backward >= 8)) return false;

    ashlari_vec4 speed = vec4_with_last(vec4_abs(direction), 0);
    if (ASHLARI_UNLIKELY(query->unit < 1 || query->unit > 1)) {
        origin =
            vec4_with_last(vec4_div(origin, vec4_repeat(query->unit)), ASHLARI_RAY_UNUSED_ORIGIN);
        speed = vec4_div(speed, vec4_repeat(query->unit));
    }
    /* For a ray that lies in a grid plane, the fast paths take the high side. */
    if (still && query->policy.plane != ASHLAR_PLANE_HIGH &&
        still & vec4_equal(origin, vec4_floor(origin)))
        return false;
    ray->signs = vec4_flip(vec4_repeat(1), direction);
    ray->origin = vec4_flip(origin, direction);
    ray->speed = speed;
    ray->mirror = 0x3F3C33300F0C0300U >> 8 * backward & 63;
    return true;
}

/* When the ray meets the planes through `point`, to within two roundings. On an axis along which it
 * does not move, the time is zero or vast. */
ASHLARI_INLINE ashlari_vec4 times_at(const tracer *ray, ashlari_vec4 point) {
    return vec4_div(vec4_sub(point, ray->origin),
                    vec4_max(ray->speed, vec4_repeat(ASHLARI_RAY_MIN_DIVISOR)));
}

ASHLARI_INLINE ashlari_int4 real_cell(const tracer *ray, ashlari_int4 mirrored) {
    return int4_xor(mirrored, int4_less(vec4_truncate(ray->signs), int4_repeat(0)));
}

ASHLARI_INLINE double just_before(double t) {
    return t > ASHLARI_RAY_MIN_HANDOVER_TIME ? t * (1 - ASHLARI_RAY_HANDOVER_MARGIN) : 0;
}

ASHLARI_INLINE bool finish_exactly(const ashlari_ray_query *query, const tracer *ray,
                                   double clear_until) {
    return scene_cast_once(query, ray->given, clear_until, ray->hit);
}

/* Reports a hit on `cell` of `leaf`, which is entered at `t` through the
 * face on `axis`. It rounds as the exact cast does. */
ASHLARI_INLINE void report_hit(const ashlari_ray_query *query, const tracer *ray, ashlari_int4 cell,
                               double t, size_t axis, ashlari_slot leaf,
                               ashlar_material_id material) {
    ASHLARI_ASSERT(axis < 3 && t > 0);
    static const double face_sizes[3][4] = {{0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
    static const int32_t steps[3][4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double cell_size = scene_cell_size(query);
    const uint64_t version = scene_leaf_version(leaf);
    const ashlari_vec4 offset = vec4_mul(ray->speed, vec4_repeat(t));
    const ashlari_vec4 corner = vec4_from_ints(cell);
    const ashlari_vec4 on_face = vec4_min(vec4_max(vec4_add(ray->origin, offset), corner),
                                          vec4_add(corner, vec4_load(face_sizes[axis])));
    const ashlari_vec4 point = vec4_mul(on_face, vec4_mul(ray->signs, vec4_repeat(cell_size)));

    ashlar_ray_hit *hit = ray->hit;
    hit->outcome = ASHLAR_OUTCOME_HIT;
    hit->flags = 0;
    hit->t = t;
    hit->distance = sqrt(vec4_sum3(vec4_mul(offset, offset))) * cell_size;
    vec4_store3(hit->point, vec4_add(point, vec4_repeat(0)));
    int4_store3(hit->cell, real_cell(ray, cell));
    int4_store3(hit->front_cell, real_cell(ray, int4_sub(cell, int4_load(steps[axis]))));
    hit->version = version;
    hit->overlay = 0;
    hit->material = material;
    hit->face = (ashlar_face)(2 * axis + (ray->mirror >> 2 * axis & 1));
    hit->box = 0;
    hit->reserved = 0;
}

/* The slab test against the cube, `size` cells wide, at `corner`. It is a cell of the chunk `slot`,
 * or a whole tile or absent slot. True if the ray is finished, with its result written. */
ASHLARI_INLINE bool test_cube(const ashlari_ray_query *query, const tracer *ray,
                              ashlari_int4 corner, double size, ashlari_slot slot) {
    const ashlari_vec4 min = vec4_from_ints(corner);
    const ashlari_vec4 times = times_at(ray, min);
    const double enter = vec4_max_lane(times);
    const double exit = vec4_min_lane(times_at(ray, vec4_add(min, vec4_repeat(size))));
    /* The signs of the times are exact. Every other comparison allows for rounding. */
    const double early = enter * (1 - ASHLARI_RAY_TIE_TOLERANCE);
    const double last = ashlari_fmin(exit, ray->end);
    if (last < ashlari_fmax(early, 0)) return false;
    if (exit == 0 && !ashlari_start_is_closed(&query->policy)) return false;

    const uint32_t index = int4_nibbles(real_cell(ray, corner));
    if (slot != ASHLARI_ABSENT && slot != ASHLARI_UNKNOWN_TILE &&
        !scene_may_cover(query, slot, index)) {
        const ashlar_material_id material = scene_material(query, slot, index);
        if (!(scene_layers(query, material) & query->filter.layers)) return false;
        const uint32_t axes = vec4_less(vec4_repeat(early), times);
        if (size == 1 && scene_box_count(query, material) == 0 && enter > 0 &&
            !(axes & (axes - 1)) && enter * (1 + ASHLARI_RAY_TIE_TOLERANCE) < last) {
            report_hit(query, ray, corner, enter, ashlari_lowest_bit(axes), slot, material);
            return true;
        }
    }
    (void)finish_exactly(query, ray, just_before(ashlari_fmin(enter, exit)));
    return true;
}

#endif
