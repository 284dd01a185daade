/* Tracing a long ray: a depth-first, front-to-back descent through nodes, chunks and bricks. The
 * child cull picks the children to enter. */
#ifndef ASHLARI_RAY_KERNEL_DESCENT_INL
#define ASHLARI_RAY_KERNEL_DESCENT_INL

#include "ray/kernel/child_cull.inl"
#include "ray/kernel/tracer.inl"

/* A frame's `shift` says what it is: its children are 2^shift cells wide. */
enum { IN_BRICK = 0, IN_CHUNK = 2, IN_LOWEST_NODE = 4, MAX_DEPTH = CULL_MAX_SHIFT / 2 + 1 };

/* A node, chunk or brick with children still to visit. */
typedef struct frame {
    cull_node node;
    uint64_t pending;
    ashlari_slot branch; /* For a brick, its chunk. */
    size_t shift;
} frame;

typedef enum launch { MISSED, LAUNCHED, NEEDS_EXACT } launch;

typedef struct descent {
    cull_segment segment;
    tracer ray;
    /* In mirrored cells. After clip_ray(), the window's corner and the ray's AABB within the
     * window. After find_first(), the first node's corner, and `before` and `after` of a
     * cull_start. */
    ashlari_int4 corner;
    ashlari_int4 bounds[2];
    launch outcome;
    double known_until; /* When the ray leaves the window, if what is outside may not be air. Else
                           negative. */
} descent;

ASHLARI_INLINE const uint64_t *mask_of(ashlari_slot branch, size_t shift, size_t node_mask) {
    return ashlari_branch_of(branch + (shift == IN_CHUNK ? SCENE_LEAF_MASK : node_mask));
}

ASHLARI_INLINE void finish_at_end(const ashlari_ray_query *query, const descent *down) {
    if (ASHLARI_UNLIKELY(down->known_until >= 0)) {
        (void)finish_exactly(query, &down->ray, down->known_until);
    } else {
        ashlari_hit_clear(down->ray.hit, ASHLAR_OUTCOME_MISS, down->ray.given->end);
    }
}

/* The corner of a frame's child, in mirrored cells. */
ASHLARI_INLINE ashlari_int4 corner_of(const descent *down, const frame *parent, size_t child) {
    return int4_add(down->corner,
                    int4_shift_left(cull_position(&parent->node, child), (uint32_t)parent->shift));
}

/* Sets up the child cull for a launched ray, and completes its first frame. */
ASHLARI_INLINE void cull_first(const ashlari_ray_query *query, descent *down, frame *first) {
    const tracer *ray = &down->ray;
    cull_start start = {.before = down->bounds[0],
                        .after = down->bounds[1],
                        .shift = (uint32_t)first->shift,
                        .mirror = (uint32_t)ray->mirror};
    const ashlari_vec4 seconds = vec4_pair_seconds(ray->speed);
    /* For two axes along which the ray does not move, any weight will do. */
    start.weights = vec4_div(seconds, vec4_max(vec4_add(vec4_pair_firsts(ray->speed), seconds),
                                               vec4_repeat(ASHLARI_RAY_MIN_DIVISOR)));
    const ashlari_vec4 offset = vec4_mul(vec4_sub(vec4_from_ints(down->corner), ray->origin),
                                         vec4_repeat(ashlari_power_of_two(-(int32_t)start.shift)));
    const ashlari_vec4 center = vec4_with_last(vec4_add(offset, vec4_repeat(2)), 0);
    start.edges = vec4_sub(
        vec4_mul(vec4_add(vec4_pair_firsts(center), vec4_pair_seconds(center)), start.weights),
        vec4_pair_seconds(center));
    if (vec4_less(vec4_abs(start.edges), vec4_repeat(ASHLARI_RAY_MAX_EDGE)) != 15) {
        first->pending = 0;
        return;
    }
    first->node = cull_begin(&down->segment, &start);
    first->pending = cull_children(&down->segment, &first->node,
                                   mask_of(first->branch, start.shift, scene_node_mask(query)));
}

/* Narrows the times in `span` to those at which the ray is in or near `cells`. */
ASHLARI_INLINE void clip_to_bounds(const tracer *ray, const ashlar_box *cells, double span[2]) {
    const ashlari_vec4 margin = vec4_repeat(ASHLARI_RAY_BOUNDS_MARGIN);
    const ashlari_vec4 min =
        vec4_sub(vec4_from_ints(int4_make(cells->min[0], cells->min[1], cells->min[2], 0)), margin);
    const ashlari_vec4 max =
        vec4_add(vec4_from_ints(int4_make(cells->max[0], cells->max[1], cells->max[2], 0)),
                 vec4_add(margin, vec4_repeat(1)));
    const ashlari_vec4 low = vec4_min(vec4_mul(min, ray->signs), vec4_mul(max, ray->signs));
    const ashlari_vec4 high = vec4_max(vec4_mul(min, ray->signs), vec4_mul(max, ray->signs));
    const ashlari_vec4 end = vec4_add(ray->origin, vec4_mul(ray->speed, vec4_repeat(ray->end)));
    if ((vec4_less(low, ray->origin) & vec4_less(end, high)) == 15) return;
    span[0] = ashlari_fmax(span[0], vec4_max_lane(times_at(ray, low)));
    span[1] = ashlari_fmin(span[1], vec4_min_lane(times_at(ray, high)));
}

/* The mirrored corner of a tree's window, in units of the top's children. */
ASHLARI_INLINE ashlari_int4 window_corner(const ashlari_tree *tree, const tracer *ray) {
    const ashlari_int4 real = int4_make(tree->origin[0], tree->origin[1], tree->origin[2], 0);
    const ashlari_int4 backward = real_cell(ray, int4_repeat(0));
    return int4_xor(int4_add(real, int4_and(backward, int4_repeat(3))), backward);
}

/* Clips a loaded ray to the tree's window and, in open air, to its content. */
ASHLARI_INLINE void clip_ray(const ashlari_ray_query *query, descent *down) {
    ASHLARI_ASSERT(scene_grid(query)->tree.depth < ASHLARI_MAX_TREE_DEPTH);
    const ashlari_grid *grid = scene_grid(query);
    const tracer *ray = &down->ray;
    const int32_t top_shift = IN_LOWEST_NODE + 2 * grid->tree.depth;
    down->corner = int4_shift_left(window_corner(&grid->tree, ray), (uint32_t)top_shift);

    double span[2] = {0, ray->end};
    if (grid->backgrounds.open_air) clip_to_bounds(ray, &grid->bounds, span);
    const ashlari_vec4 size = vec4_repeat(ashlari_power_of_two(top_shift + 2));
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 slack = vec4_repeat(ASHLARI_RAY_POSITION_SLACK);
    const ashlari_vec4 inside = vec4_sub(ray->origin, vec4_from_ints(down->corner));
    const ashlari_vec4 from =
        vec4_add(vec4_sub(inside, slack), vec4_mul(ray->speed, vec4_repeat(span[0])));
    const ashlari_vec4 to =
        vec4_add(vec4_add(inside, slack), vec4_mul(ray->speed, vec4_repeat(span[1])));
    const ashlari_vec4 last = vec4_sub(size, vec4_repeat(1));
    down->bounds[0] = vec4_truncate(vec4_min(vec4_max(from, zero), last));
    down->bounds[1] = vec4_truncate(vec4_min(vec4_max(to, zero), last));
    down->outcome =
        (launch)((span[0] <= span[1]) & ((vec4_less(from, size) & vec4_less(zero, to)) == 15));
    down->known_until = -1;
    if (grid->backgrounds.open_air) return;

    if (down->outcome == MISSED || vec4_less(zero, from) != 15) {
        down->outcome = NEEDS_EXACT;
    } else if (vec4_less(to, size) != 15) {
        down->known_until =
            just_before(vec4_min_lane(times_at(ray, vec4_add(vec4_from_ints(down->corner), size))));
    }
}

/* Finds the smallest node or chunk that contains a clipped ray's AABB, where the descent starts. */
ASHLARI_INLINE launch find_first(const ashlari_ray_query *query, descent *down, frame *out_frame) {
    const ashlari_tree *tree = &scene_grid(query)->tree;
    const ashlari_int4 first = down->bounds[0];
    const uint32_t spread = int4_or_lanes(int4_xor(first, down->bounds[1])) | 1U << IN_CHUNK;
    uint32_t cell[4];
    int4_store((int32_t *)cell, first);
    ashlari_slot branch = scene_top(query);
    uint32_t shift = (uint32_t)(IN_LOWEST_NODE + 2 * tree->depth);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): bit IN_CHUNK ends it. */
    for (; spread >> shift == 0; shift -= 2) {
        const size_t child =
            ashlari_child_index(cell[0] >> shift, cell[1] >> shift, cell[2] >> shift) ^
            down->ray.mirror;
        if (!(*mask_of(branch, shift, scene_node_mask(query)) >> child & 1)) return MISSED;
        if (!ashlari_is_branch(scene_child(query, branch, child))) break;
        branch = scene_child(query, branch, child);
    }
    if (shift > CULL_MAX_SHIFT) return NEEDS_EXACT;
    out_frame->branch = branch;
    out_frame->shift = shift;
    const ashlari_int4 within =
        int4_sub(int4_shift_left(int4_make(4, 4, 4, 0), shift), int4_make(1, 1, 1, 0));
    down->corner = int4_add(down->corner, int4_without(first, within));
    down->bounds[0] = int4_and(first, within);
    down->bounds[1] = int4_without(within, down->bounds[1]);
    return LAUNCHED;
}

/* Starts the descent of a clipped ray. False if the ray is already finished, with its result
 * written. */
ASHLARI_INLINE bool launch_or_finish(const ashlari_ray_query *query, descent *down,
                                     frame *out_frame) {
    const launch outcome =
        down->outcome == LAUNCHED ? find_first(query, down, out_frame) : down->outcome;
    if (outcome == MISSED) finish_at_end(query, down);
    if (outcome == NEEDS_EXACT) (void)finish_exactly(query, &down->ray, 0);
    return outcome == LAUNCHED;
}

/* Follows a launched ray to its end. */
ASHLARI_INLINE void descend(const ashlari_ray_query *query, const descent *down, frame current) {
    const size_t node_mask = scene_node_mask(query);
    frame stack[MAX_DEPTH];
    frame *free_frame = stack;
    for (;;) {
        if (current.pending == 0) {
            if (free_frame == stack) break;
            current = *--free_frame;
        }
        const size_t child = ashlari_lowest_bit(current.pending);
        current.pending &= current.pending - 1;
        if (current.shift == IN_BRICK) {
            if (test_cube(query, &down->ray, corner_of(down, &current, child), 1, current.branch))
                return;
            continue;
        }
        const uint64_t *mask = &scene_words(current.branch)[child ^ down->ray.mirror];
        ashlari_slot branch = current.branch;
        if (current.shift > IN_CHUNK) {
            branch = scene_child(query, branch, child ^ down->ray.mirror);
            if (ASHLARI_UNLIKELY(!ashlari_is_branch(branch))) {
                if (test_cube(query, &down->ray, corner_of(down, &current, child),
                              1 << current.shift, branch))
                    return;
                continue;
            }
            mask = mask_of(branch, current.shift - 2, node_mask);
            ashlari_prefetch_range(scene_words(branch), 512);
        }
        const cull_node node = cull_enter(&down->segment, &current.node, child);
        const uint64_t pending = cull_children(&down->segment, &node, mask);
        if (pending == 0) continue;
        ASHLARI_ASSERT(free_frame < stack + MAX_DEPTH);
        *free_frame = current;
        free_frame += current.pending != 0;
        current = (frame){node, pending, branch, current.shift - 2};
    }
    finish_at_end(query, down);
}

/* Traces one loaded ray to its result, outside a batch. */
static ASHLARI_NOINLINE void descend_alone(const ashlari_ray_query *query, descent *down) {
    frame first;
    clip_ray(query, down);
    if (!launch_or_finish(query, down, &first)) return;
    cull_first(query, down, &first);
    descend(query, down, first);
}

#endif
