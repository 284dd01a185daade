/* Correcting long rays that pass near evicted chunks.
 *
 * Under a background of open air, the descent treats every absent chunk as air, but an evicted
 * chunk is unknown. Few rays go near one, so the descent's results are checked afterwards against
 * the tree of evicted chunks, and those few rays are cast again exactly. */
#ifndef ASHLARI_RAY_KERNEL_EVICTED_INL
#define ASHLARI_RAY_KERNEL_EVICTED_INL

#include "ray/kernel/descent.inl"

/* Whether the descent could mistake an evicted chunk for air. */
ASHLARI_INLINE bool hides_evicted(const ashlari_grid *grid) {
    return grid->evicted.blocks.top && grid->backgrounds.open_air;
}

/* A mirrored ray, relative to a node and in units of its children. */
typedef struct local_ray {
    ashlari_vec4 origin;
    ashlari_vec4 speed;
    ashlari_vec4 slowness; /* 1 / speed, or vast. */
} local_ray;

/* The children of a node that lie in the AABB of the ray's way through it, up to `end`. If there
 * are any, `out_enter` is when that way begins. */
ASHLARI_INLINE uint64_t children_near(const tracer *ray, const local_ray *local, double end,
                                      double *out_enter) {
    const ashlari_vec4 margin = vec4_repeat(ASHLARI_RAY_EVICTED_MARGIN);
    const ashlari_vec4 low = vec4_sub(local->origin, margin);
    const ashlari_vec4 high = vec4_add(local->origin, margin);
    const ashlari_vec4 zero = vec4_repeat(0);
    const double enter =
        ashlari_fmax(vec4_max_lane(vec4_mul(vec4_sub(zero, high), local->slowness)), 0);
    const double exit =
        ashlari_fmin(vec4_min_lane(vec4_mul(vec4_sub(vec4_repeat(4), low), local->slowness)), end);
    *out_enter = enter;
    if (enter > exit) return 0;

    const ashlari_vec4 ends[2] = {vec4_add(low, vec4_mul(local->speed, vec4_repeat(enter))),
                                  vec4_add(high, vec4_mul(local->speed, vec4_repeat(exit)))};
    const ashlari_int4 flip = int4_and(real_cell(ray, int4_repeat(0)), int4_repeat(3));
    int32_t at[2][4];
    for (int i = 0; i < 2; i++) {
        const ashlari_vec4 inside = vec4_min(vec4_max(ends[i], zero), vec4_repeat(3));
        int4_store(at[i], int4_xor(vec4_truncate(inside), flip));
    }
    uint64_t children = UINT64_MAX;
    for (int axis = 0; axis < 3; axis++) {
        children &= ashlari_children_between(axis, ashlari_min(at[0][axis], at[1][axis]),
                                             ashlari_max(at[0][axis], at[1][axis]));
    }
    return children;
}

/* Lowers `*earliest` to a time before which the ray meets no evicted chunk in `slot`, which is
 * 4^depth blocks wide. False if it clearly meets none up to `*earliest`. */
static bool find_evicted(const tracer *ray, const local_ray *local, ashlari_slot slot,
                         int32_t depth, double *earliest) {
    double enter;
    const uint64_t nearby = children_near(ray, local, *earliest, &enter);
    if (ashlari_is_tile(slot)) {
        if (nearby == 0 || (depth == 0 && !(nearby & ashlari_block_as_cube(slot)))) return false;
        *earliest = enter;
        return true;
    }
    bool found = false;
    const ashlari_node *node = ashlari_branch_of(slot);
    for (uint64_t rest = nearby & node->present; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        const uint32_t mirrored = index ^ (uint32_t)ray->mirror;
        const ashlari_vec4 corner = vec4_from_ints(int4_make(ashlari_child_offset(mirrored, 0),
                                                             ashlari_child_offset(mirrored, 1),
                                                             ashlari_child_offset(mirrored, 2), 0));
        const ashlari_vec4 origin = vec4_mul(vec4_sub(local->origin, corner), vec4_repeat(4));
        const local_ray inner = {vec4_with_last(origin, ASHLARI_RAY_UNUSED_ORIGIN),
                                 vec4_mul(local->speed, vec4_repeat(4)),
                                 vec4_mul(local->slowness, vec4_repeat(0.25))};
        found |= find_evicted(ray, &inner, node->children[index], depth - 1, earliest);
    }
    return found;
}

/* Checks the result that the descent gave for a loaded ray. */
static ASHLARI_NOINLINE void correct_for_evicted(const ashlari_ray_query *query,
                                                 const tracer *ray) {
    const ashlari_tree *tree = &query->snapshot->grid.evicted.blocks;
    const ashlari_vec4 per_cell =
        vec4_mul(vec4_make(1.0 / (16 << ASHLARI_BLOCK_SHIFT_X), 1.0 / (16 << ASHLARI_BLOCK_SHIFT_Y),
                           1.0 / (16 << ASHLARI_BLOCK_SHIFT_Z), 0),
                 vec4_repeat(ashlari_power_of_two(-2 * tree->depth)));
    const ashlari_vec4 origin =
        vec4_sub(vec4_mul(ray->origin, per_cell), vec4_from_ints(window_corner(tree, ray)));
    const ashlari_vec4 speed = vec4_mul(ray->speed, per_cell);
    const local_ray local = {
        vec4_with_last(origin, ASHLARI_RAY_UNUSED_ORIGIN), speed,
        vec4_div(vec4_repeat(1), vec4_max(speed, vec4_repeat(ASHLARI_RAY_MIN_DIVISOR)))};
    double earliest = ashlari_fmin(ray->hit->t, ray->end);
    if (!find_evicted(ray, &local, ashlari_slot_of(tree->top), tree->depth + 1, &earliest)) return;
    /* A ray that passes unknown space must start anew, to report any that lies before that time. */
    (void)finish_exactly(query, ray, query->pass_unknown ? 0 : just_before(earliest));
}

/* As descend_alone(), but right with evicted chunks too. */
ASHLARI_INLINE void descend_and_correct(const ashlari_ray_query *query, descent *down) {
    descend_alone(query, down);
    if (hides_evicted(&query->snapshot->grid)) correct_for_evicted(query, &down->ray);
}

#endif
