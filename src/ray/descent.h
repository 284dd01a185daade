/* Kernel part: a long ray's way down through nodes, chunks and bricks, by the sieve. */
#ifndef ASHLARI_RAY_DESCENT_H
#define ASHLARI_RAY_DESCENT_H

#include "ray/sieve.h"
#include "ray/tracer.h"

/* Each level is known by the width of its children, as a power of two. */
enum { IN_BRICK = 0, IN_CHUNK = 2, IN_LOWEST_NODE = 4, MAX_DEPTH = SIEVE_MAX_SHIFT / 2 + 1 };

_Static_assert(offsetof(ashlari_node, children) == offsetof(ashlar_chunk, payload),
               "a chunk's bricks must lie where a node's children do");

/* A node, chunk or brick with children still to visit. */
typedef struct frame {
    sieve_place place;
    uint64_t pending;
    ashlari_slot branch; /* For a brick, its chunk. */
    size_t shift;
} frame;

typedef struct descent {
    sieve line;
    tracer ray;
    ashlari_int4 corner; /* Of the node at which it starts, in mirrored cells. */
    ashlari_int4 before; /* As in a sieve_start. */
    ashlari_int4 after;
    double known_until; /* Where the ray leaves the window into more than air; else negative. */
} descent;

/* Where a node has the mask of its children that are not air. */
ASHLARI_INLINE size_t node_mask_offset(const ashlari_ray_query *query) {
    return query->snapshot->grid.backgrounds.open_air ? offsetof(ashlari_node, stopping)
                                                      : offsetof(ashlari_node, not_air);
}

ASHLARI_INLINE const uint64_t *mask_of(ashlari_slot branch, size_t shift, size_t node_mask) {
    return ashlari_branch_of(branch +
                             (shift == IN_CHUNK ? offsetof(ashlari_branch, solid) : node_mask));
}

ASHLARI_INLINE const uint64_t *children_of(ashlari_slot branch) {
    return ashlari_branch_of(branch + offsetof(ashlari_node, children));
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
    return int4_add(down->corner, int4_shift_left(sieve_position(&parent->place, child),
                                                  (uint32_t)parent->shift));
}

typedef enum launch { LAUNCHED, MISSED, NEEDS_EXACT } launch;

/* Sets up the sieve for a launched ray, and completes its first frame. */
ASHLARI_INLINE void sift_first(const ashlari_ray_query *query, descent *down, frame *first) {
    const tracer *ray = &down->ray;
    sieve_start start = {.before = down->before,
                         .after = down->after,
                         .shift = (uint32_t)first->shift,
                         .mirror = (uint32_t)ray->mirror};
    const ashlari_vec4 seconds = vec4_pair_seconds(ray->speed);
    /* For two axes along which the ray does not move, any weight will do. */
    start.weights = vec4_div(
        seconds, vec4_most(vec4_add(vec4_pair_firsts(ray->speed), seconds), vec4_repeat(0x1p-600)));
    const ashlari_vec4 offset = vec4_mul(vec4_sub(vec4_from_ints(down->corner), ray->origin),
                                         vec4_repeat(ashlari_power_of_two(-(int32_t)start.shift)));
    const ashlari_vec4 center = vec4_with_last(vec4_add(offset, vec4_repeat(2)), 0);
    start.edges = vec4_sub(
        vec4_mul(vec4_add(vec4_pair_firsts(center), vec4_pair_seconds(center)), start.weights),
        vec4_pair_seconds(center));
    if (vec4_less(vec4_abs(start.edges), vec4_repeat(2.01)) != 15) {
        first->pending = 0;
        return;
    }
    first->place = sieve_begin(&down->line, &start);
    first->pending = sieve_sift(&down->line, &first->place,
                                mask_of(first->branch, start.shift, node_mask_offset(query)));
}

/* Finds the lowest node or chunk that holds all of the window's cells from `first` to `last`. */
ASHLARI_INLINE launch find_start(const ashlari_ray_query *query, size_t mirror, ashlari_int4 first,
                                 ashlari_int4 last, frame *out_frame) {
    const uint32_t spread = int4_or_lanes(int4_xor(first, last)) | 1U << IN_CHUNK;
    uint32_t cell[4];
    int4_store((int32_t *)cell, first);
    for (; spread >> out_frame->shift == 0; out_frame->shift -= 2) {
        const size_t shift = out_frame->shift;
        const size_t child =
            ashlari_child_index(cell[0] >> shift, cell[1] >> shift, cell[2] >> shift) ^ mirror;
        if (!(*mask_of(out_frame->branch, shift, node_mask_offset(query)) >> child & 1))
            return MISSED;
        if (!ashlari_is_branch(children_of(out_frame->branch)[child])) break;
        out_frame->branch = children_of(out_frame->branch)[child];
    }
    return out_frame->shift > SIEVE_MAX_SHIFT ? NEEDS_EXACT : LAUNCHED;
}

/* Clips a loaded ray to the tree's window, and finds the branch of its first frame. */
ASHLARI_INLINE launch launch_ray(const ashlari_ray_query *query, descent *down, frame *out_frame) {
    const ashlari_grid *grid = &query->snapshot->grid;
    const tracer *ray = &down->ray;
    const uint32_t top_shift = (uint32_t)(IN_LOWEST_NODE + 2 * grid->tree.level);
    const ashlari_int4 real_origin =
        int4_make(grid->tree.origin[0], grid->tree.origin[1], grid->tree.origin[2], 0);
    const ashlari_int4 backward = real_cell(ray, int4_repeat(0));
    const ashlari_int4 low = int4_shift_left(
        int4_xor(int4_add(real_origin, int4_and(backward, int4_repeat(3))), backward), top_shift);
    const ashlari_vec4 size = vec4_repeat(ashlari_power_of_two((int32_t)top_shift + 2));
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 slack = vec4_repeat(0x1p-16); /* Far above the rounding of positions. */
    const ashlari_vec4 inside = vec4_sub(ray->origin, vec4_from_ints(low));
    const ashlari_vec4 from = vec4_sub(inside, slack);
    const ashlari_vec4 to =
        vec4_add(vec4_add(inside, slack), vec4_mul(ray->speed, vec4_repeat(ray->end)));
    const uint32_t overlaps = vec4_less(from, size) & vec4_less(zero, to);
    down->known_until = -1;
    if (!grid->backgrounds.open_air) {
        if ((overlaps & vec4_less(zero, from)) != 15) return NEEDS_EXACT;
        if (vec4_less(to, size) != 15) {
            down->known_until =
                just_before(vec4_least_lane(times_at(ray, vec4_add(vec4_from_ints(low), size))));
        }
    }
    if (overlaps != 15) return MISSED;

    const ashlari_int4 first = vec4_truncate(vec4_most(from, zero));
    const ashlari_int4 last = vec4_truncate(vec4_least(to, vec4_sub(size, vec4_repeat(1))));
    out_frame->branch = ashlari_slot_of(grid->tree.top);
    out_frame->shift = top_shift;
    const launch outcome = find_start(query, ray->mirror, first, last, out_frame);
    if (outcome != LAUNCHED) return outcome;

    const ashlari_int4 within = int4_sub(
        int4_shift_left(int4_make(4, 4, 4, 0), (uint32_t)out_frame->shift), int4_make(1, 1, 1, 0));
    down->before = int4_and(first, within);
    down->after = int4_without(within, last);
    down->corner = int4_add(low, int4_without(first, within));
    return LAUNCHED;
}

/* Follows a launched ray to its end. */
ASHLARI_INLINE void descend(const ashlari_ray_query *query, const descent *down, frame current) {
    const size_t node_mask = node_mask_offset(query);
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
            if (judge(query, &down->ray, corner_of(down, &current, child), 1, current.branch))
                return;
            continue;
        }
        const uint64_t *mask = &children_of(current.branch)[child ^ down->ray.mirror];
        ashlari_slot branch = current.branch;
        if (current.shift > IN_CHUNK) {
            branch = *mask;
            if (ASHLARI_UNLIKELY(!ashlari_is_branch(branch))) {
                if (judge(query, &down->ray, corner_of(down, &current, child), 1 << current.shift,
                          branch))
                    return;
                continue;
            }
            mask = mask_of(branch, current.shift - 2, node_mask);
            ashlari_prefetch_range(children_of(branch), 512);
        }
        const sieve_place place = sieve_enter(&down->line, &current.place, child);
        const uint64_t pending = sieve_sift(&down->line, &place, mask);
        if (pending == 0) continue;
        *free_frame = current;
        free_frame += current.pending != 0;
        current = (frame){place, pending, branch, current.shift - 2};
    }
    finish_at_end(query, down);
}

#endif
