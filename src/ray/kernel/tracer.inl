/* Kernel part: what the fast paths share, in the scene that was included before.
 *
 * They offer, in order, every cell that the ray may touch and that is not air. A cell that is
 * clearly missed, or clearly hit through the inside of one face, is the same under every policy.
 * Anything closer or stranger goes to the exact cast, which starts just before that cell. */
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

/* False if the ray's numbers are invalid or out of the ordinary. */
ASHLARI_INLINE bool load_ray(const ashlari_ray_query *query, tracer *ray) {
    /* Each load takes the number that follows too, so the second brings the end. */
    const char *numbers = (const char *)ray->given;
    ashlari_vec4 origin = vec4_with_last(vec4_load((const void *)numbers), 0.5);
    const ashlari_vec4 direction =
        vec4_load((const void *)(numbers + offsetof(ashlar_ray, direction)));
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 least = vec4_repeat(0x1p-100);
    const ashlari_vec4 distance = vec4_abs(origin);
    ashlari_vec4 speed = vec4_abs(direction);
    const uint32_t still = vec4_equal(direction, zero);
    const uint32_t backward = vec4_less(direction, zero);
    const uint32_t ordinary =
        (vec4_less(least, speed) | still) & (vec4_less(speed, vec4_repeat(0x1p100)) | 8) &
        (vec4_less(least, distance) | vec4_equal(origin, zero)) &
        vec4_less(distance, vec4_repeat((ASHLAR_CELL_LIMIT - 1) * query->unit));
    if (ASHLARI_UNLIKELY(ordinary != 15 || still >= 7 || backward >= 8)) return false;

    speed = vec4_with_last(speed, 0);
    if (query->unit != 1) {
        origin = vec4_with_last(vec4_div(origin, vec4_repeat(query->unit)), 0.5);
        speed = vec4_div(speed, vec4_repeat(query->unit));
    }
    /* For a ray that lies in a grid plane, the fast paths take the high side. */
    if (query->policy.plane != ASHLAR_PLANE_HIGH && still & vec4_equal(origin, vec4_floor(origin)))
        return false;
    ray->signs = vec4_if_less(direction, zero, vec4_repeat(-1), vec4_repeat(1));
    ray->origin = vec4_mul(origin, ray->signs);
    ray->speed = speed;
    ray->mirror = 0x3F3C33300F0C0300U >> 8 * backward & 63;
    ray->end = ashlari_fmin(ray->given->end, 0x1p300);
    return true;
}

/* When the ray meets the planes through `point`, to within two roundings. On an axis along which it
 * does not move, the time is zero or vast. */
ASHLARI_INLINE ashlari_vec4 times_at(const tracer *ray, ashlari_vec4 point) {
    return vec4_div(vec4_sub(point, ray->origin), vec4_max(ray->speed, vec4_repeat(0x1p-600)));
}

ASHLARI_INLINE ashlari_int4 real_cell(const tracer *ray, ashlari_int4 mirrored) {
    return int4_xor(mirrored, int4_less(vec4_truncate(ray->signs), int4_repeat(0)));
}

ASHLARI_INLINE double just_before(double t) {
    return t > 0x1p-200 ? t * (1 - 0x1p-40) : 0;
}

ASHLARI_INLINE bool finish_exactly(const ashlari_ray_query *query, const tracer *ray,
                                   double clear_until) {
    return scene_cast_once(query, ray->given, clear_until, ray->hit);
}

/* Reports a cube that is entered at `t`, which is the latest of `times`, through the face on
 * `axis`. It rounds as the exact cast does. */
ASHLARI_INLINE void report_hit(const ashlari_ray_query *query, const tracer *ray,
                               ashlari_vec4 corner, ashlari_vec4 times, double t, uint32_t axis,
                               ashlari_slot leaf, ashlar_material_id material) {
    const ashlari_vec4 when = vec4_repeat(t);
    const ashlari_vec4 one = vec4_repeat(1);
    const ashlari_vec4 way = vec4_mul(ray->speed, when);
    const ashlari_vec4 near =
        vec4_min(vec4_max(vec4_add(ray->origin, way), corner), vec4_add(corner, one));
    const ashlari_vec4 point = vec4_mul(vec4_if_less(times, when, near, corner), ray->signs);
    const double cell_size = scene_cell_size(query);

    ashlar_ray_hit *hit = ray->hit;
    hit->outcome = ASHLAR_OUTCOME_HIT;
    hit->flags = 0;
    hit->t = t;
    hit->distance = sqrt(vec4_sum3(vec4_mul(way, way))) * cell_size;
    vec4_store3(hit->point, vec4_add(vec4_mul(point, vec4_repeat(cell_size)), vec4_repeat(0)));
    int4_store3(hit->cell, real_cell(ray, vec4_truncate(corner)));
    int4_store3(
        hit->front_cell,
        real_cell(ray, vec4_truncate(vec4_if_less(times, when, corner, vec4_sub(corner, one)))));
    hit->version = scene_leaf_version(leaf);
    hit->overlay = 0;
    hit->material = material;
    hit->face = (ashlar_face)(2 * axis + (ray->mirror >> 2 * axis & 1));
    hit->box = 0;
    hit->reserved = 0;
}

/* Judges the cube of `size` cells at `corner`: a cell of the chunk `slot`, or else a tile or an
 * absent slot. True if that has settled the ray. */
ASHLARI_INLINE bool judge(const ashlari_ray_query *query, const tracer *ray, ashlari_int4 corner,
                          double size, ashlari_slot slot) {
    const ashlari_vec4 low = vec4_from_ints(corner);
    const ashlari_vec4 times = times_at(ray, low);
    const double enter = vec4_max_lane(times);
    const double exit = vec4_min_lane(times_at(ray, vec4_add(low, vec4_repeat(size))));
    /* Signs are exact, and all else is judged with room for the rounding. */
    const double early = enter * (1 - 0x1p-48);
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
            !(axes & (axes - 1)) && enter * (1 + 0x1p-48) < last) {
            report_hit(query, ray, low, times, enter, ashlari_lowest_bit(axes), slot, material);
            return true;
        }
    }
    (void)finish_exactly(query, ray, just_before(ashlari_fmin(enter, exit)));
    return true;
}

#endif
