/* Kernel part: one ray's descent through the tree, down to single cells.
 *
 * The sieve offers, in order, every cell that the ray may touch and that is not air. A cell that is
 * clearly missed, or clearly hit through the inside of one face, is the same under every policy.
 * Anything closer or stranger goes to the exact cast, which starts just before that cell. */
#ifndef ASHLARI_RAY_TRACER_H
#define ASHLARI_RAY_TRACER_H

#include "ray/hit.h"
#include "ray/sieve.h"
#include "ray/trace.h"

enum { BRICK_SHIFT = 2, CHUNK_SHIFT = 4, MAX_DEPTH = SIEVE_MAX_SHIFT / 2 + 1 };

_Static_assert(offsetof(ashlari_node, children) == offsetof(ashlar_chunk, payload),
               "a chunk's bricks must lie where a node's children do");

/* What all the rays of one call share. */
typedef struct scene {
    ashlari_vec4 window_low; /* In cells. */
    const ashlari_ray_query *query;
    const ashlari_node *top; /* NULL if every ray needs the exact cast. */
    double unit;
    double window_size;
    size_t node_mask; /* The offset of the mask of a node's children that are not air. */
    uint32_t top_shift;
    bool open_air; /* Whatever has no entry is air. */
} scene;

/* A node with children still to visit. */
typedef struct frame {
    sieve_place place;
    uint64_t pending;
    const uint64_t *children; /* For a brick, those of its chunk. */
    uint64_t corner;          /* From the tracer's, in children, 21 bits an axis. */
    size_t shift;             /* Its children are 2^shift cells wide. */
} frame;

/* Vectors are mirrored, and in cells. */
typedef struct tracer {
    sieve line;
    ashlari_vec4 origin;
    ashlari_vec4 speed;
    ashlari_vec4 signs;
    ashlari_vec4 corner; /* Of the node at which the descent starts. */
    frame *bottom;       /* Of the stack; it is never pending. */
    frame *top;
    size_t mirror;
    double end;
    double known_until; /* Where the ray leaves the window into more than air; else negative. */
    const ashlar_ray *ray;
    ashlar_ray_hit *hit;
} tracer;

ASHLARI_INLINE scene scene_of(const ashlari_ray_query *query, double unit) {
    const ashlari_grid *grid = &query->snapshot->grid;
    const int32_t *origin = grid->tree.origin;
    scene where = {.query = query, .unit = unit, .open_air = grid->backgrounds.open_air};
    where.top_shift = (uint32_t)(CHUNK_SHIFT + 2 * grid->tree.level);
    where.top = grid->tree.level < ASHLARI_MAX_TREE_LEVEL ? grid->tree.top : NULL;
    where.node_mask =
        where.open_air ? offsetof(ashlari_node, stopping) : offsetof(ashlari_node, not_air);
    const double child_size = 1 << where.top_shift;
    where.window_low = vec4_mul(vec4_from_ints(int4_make(origin[0], origin[1], origin[2], 0)),
                                vec4_repeat(child_size));
    where.window_size = 4 * child_size;
    return where;
}

ASHLARI_INLINE const uint64_t *mask_of(const scene *where, ashlari_slot branch, size_t shift) {
    const size_t offset = shift == BRICK_SHIFT ? offsetof(ashlari_branch, solid) : where->node_mask;
    return ashlari_branch_of(branch + offset);
}

ASHLARI_INLINE const uint64_t *children_of(ashlari_slot branch) {
    return ashlari_branch_of(branch + offsetof(ashlari_node, children));
}

ASHLARI_INLINE uint64_t corner_of_child(uint64_t corner, size_t child) {
    return corner + (child * 0x0000004000080001U & 0x00000C0000600003U);
}

/* Sets the ray's vectors, or says false if its numbers are invalid or out of the ordinary. */
ASHLARI_INLINE bool load_ray(const scene *where, tracer *ray) {
    /* Each load takes the number that follows too, so the second brings the end. */
    const char *numbers = (const char *)ray->ray;
    ashlari_vec4 origin = vec4_with_last(vec4_load((const void *)numbers), 0);
    ashlari_vec4 direction = vec4_load((const void *)(numbers + offsetof(ashlar_ray, direction)));
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 least = vec4_repeat(0x1p-100);
    const ashlari_vec4 speed = vec4_abs(direction);
    const ashlari_vec4 distance = vec4_abs(origin);
    const uint32_t still = vec4_equal(direction, zero);
    const uint32_t backward = vec4_less(direction, zero);
    const uint32_t ordinary =
        (vec4_less(least, speed) | still) & (vec4_less(speed, vec4_repeat(0x1p100)) | 8) &
        (vec4_less(least, distance) | vec4_equal(origin, zero)) &
        vec4_less(distance, vec4_repeat((ASHLAR_CELL_LIMIT - 1) * where->unit));
    if (ordinary != 15 || still >= 7 || backward >= 8) return false;

    if (where->unit != 1) {
        origin = vec4_div(origin, vec4_repeat(where->unit));
        direction = vec4_div(vec4_with_last(direction, 1), vec4_repeat(where->unit));
    }
    /* For a ray that lies in a grid plane, the arithmetic below takes the high side. */
    if (still && where->query->policy.plane != ASHLAR_PLANE_HIGH &&
        still & vec4_equal(origin, vec4_from_ints(vec4_truncate(origin)))) {
        return false;
    }
    ray->signs = vec4_if_less(direction, zero, vec4_repeat(-1), vec4_repeat(1));
    ray->origin = vec4_with_last(vec4_mul(origin, ray->signs), 0.5);
    ray->speed = vec4_with_last(vec4_abs(direction), 0);
    ray->mirror = (backward & 1) * 3 + (backward & 2) * 6 + (backward & 4) * 12;
    ray->end = ashlari_least(ray->ray->end, 0x1p300);
    return true;
}

/* When the ray meets the planes through `point`. On an axis along which it does not move, the time
 * is zero or vast. The error is two roundings. */
ASHLARI_INLINE ashlari_vec4 times_at(const tracer *ray, ashlari_vec4 point) {
    return vec4_div(vec4_sub(point, ray->origin), vec4_most(ray->speed, vec4_repeat(0x1p-600)));
}

ASHLARI_INLINE double just_before(double t) {
    return t > 0x1p-200 ? t * (1 - 0x1p-40) : 0;
}

static bool finish_exactly(const scene *where, const tracer *ray, double clear_until) {
    return ashlari_cast_once(where->query, ray->ray, where->unit, clear_until, ray->hit);
}

ASHLARI_INLINE void finish_at_end(const scene *where, const tracer *ray) {
    if (ASHLARI_UNLIKELY(ray->known_until >= 0)) {
        (void)finish_exactly(where, ray, ray->known_until);
    } else {
        ashlari_hit_clear(ray->hit, ASHLAR_OUTCOME_MISS, ray->ray->end);
    }
}

typedef enum launch { LAUNCHED, MISSED, NEEDS_EXACT } launch;

/* Puts the node at `corner` on the stack. */
ASHLARI_INLINE launch push_first(const scene *where, tracer *ray, ashlari_slot node,
                                 sieve_start *start) {
    const double size = 4 << start->shift;
    const ashlari_vec4 firsts = vec4_pair_firsts(ray->speed);
    const ashlari_vec4 seconds = vec4_pair_seconds(ray->speed);
    /* For two axes along which the ray does not move, any weight will do. */
    start->weights = vec4_div(seconds, vec4_most(vec4_add(firsts, seconds), vec4_repeat(0x1p-600)));
    const ashlari_vec4 center = vec4_mul(
        vec4_add(vec4_sub(ray->corner, ray->origin), vec4_repeat(size / 2)), vec4_repeat(4 / size));
    start->edges = vec4_sub(
        vec4_mul(vec4_add(vec4_pair_firsts(center), vec4_pair_seconds(center)), start->weights),
        vec4_pair_seconds(center));
    if (vec4_less(vec4_abs(start->edges), vec4_repeat(2.01)) != 15) return MISSED;

    frame *first = ray->bottom + 1;
    first->place = sieve_begin(&ray->line, start);
    first->pending = sieve_sift(&ray->line, &first->place, mask_of(where, node, start->shift));
    first->children = children_of(node);
    first->corner = 0;
    first->shift = start->shift;
    ray->top = ray->bottom + (first->pending != 0);
    return LAUNCHED;
}

/* Starts a loaded ray at the lowest node that holds all of it that is in the window. */
ASHLARI_INLINE launch launch_ray(const scene *where, tracer *ray) {
    const ashlari_vec4 zero = vec4_repeat(0);
    const ashlari_vec4 size = vec4_repeat(where->window_size);
    const ashlari_vec4 slack = vec4_repeat(0x1p-16); /* Far above the rounding of positions. */
    const ashlari_vec4 low = vec4_if_less(
        ray->signs, zero, vec4_sub(vec4_sub(zero, where->window_low), size), where->window_low);
    const ashlari_vec4 inside = vec4_sub(ray->origin, low);
    const ashlari_vec4 from = vec4_sub(inside, slack);
    const ashlari_vec4 to =
        vec4_add(vec4_add(inside, slack), vec4_mul(ray->speed, vec4_repeat(ray->end)));
    const uint32_t overlaps = vec4_less(from, size) & vec4_less(zero, to);
    ray->known_until = -1;
    if (!where->open_air) {
        if ((overlaps & vec4_less(zero, from)) != 15) return NEEDS_EXACT;
        if (vec4_less(to, size) != 15)
            ray->known_until = just_before(vec4_least_lane(times_at(ray, vec4_add(low, size))));
    }
    if (overlaps != 15) return MISSED;

    const ashlari_int4 first = vec4_truncate(vec4_most(from, zero));
    const ashlari_int4 last = vec4_truncate(vec4_least(to, vec4_sub(size, vec4_repeat(1))));
    uint32_t cell[4];
    uint32_t differs[4];
    int4_store((int32_t *)cell, first);
    int4_store((int32_t *)differs, int4_xor(first, last));
    const uint32_t spread = differs[0] | differs[1] | differs[2] | 1U << BRICK_SHIFT;

    ashlari_slot node = ashlari_slot_of(where->top);
    uint32_t shift = where->top_shift;
    for (; spread >> shift == 0; shift -= 2) {
        const uint32_t child =
            ashlari_child_index(cell[0] >> shift, cell[1] >> shift, cell[2] >> shift) ^
            (uint32_t)ray->mirror;
        if (!(*mask_of(where, node, shift) >> child & 1)) return MISSED;
        if (!ashlari_is_branch(children_of(node)[child])) break;
        node = children_of(node)[child];
    }
    if (shift > SIEVE_MAX_SHIFT) return NEEDS_EXACT;
    const ashlari_int4 within = int4_repeat((4 << shift) - 1);
    ray->corner = vec4_add(low, vec4_from_ints(int4_without(first, within)));
    sieve_start start = {.before = int4_and(first, within),
                         .after = int4_without(within, last),
                         .shift = shift,
                         .mirror = (uint32_t)ray->mirror};
    return push_first(where, ray, node, &start);
}

ASHLARI_INLINE const uint64_t *next_slot(const tracer *ray) {
    return &ray->top->children[ashlari_lowest_bit(ray->top->pending) ^ ray->mirror];
}

/* Whether the next thing on a stack that is not empty is a node, a chunk or a brick to enter. */
ASHLARI_INLINE bool can_enter(const tracer *ray) {
    const frame *top = ray->top;
    const ashlari_slot slot = *next_slot(ray);
    return (top->shift == BRICK_SHIFT) |
           ((top->shift > BRICK_SHIFT) & (~slot & 1) & (slot != ASHLARI_ABSENT));
}

/* Takes the next child off the stack, and puts its own children on. It has no branch. */
ASHLARI_INLINE void enter_next(const scene *where, tracer *ray) {
    frame *top = ray->top;
    const size_t child = ashlari_lowest_bit(top->pending);
    const uint64_t *slot = &top->children[child ^ ray->mirror];
    const size_t shift = top->shift - 2;
    const sieve_place place = sieve_enter(&ray->line, &top->place, child);
    const uint64_t corner = 4 * corner_of_child(top->corner, child);
    const uint64_t *mask = ashlari_branch_of(ashlari_select(
        shift == 0, ashlari_slot_of(slot), ashlari_slot_of(mask_of(where, *slot, shift))));
    const uint64_t *children = ashlari_branch_of(ashlari_select(
        shift == 0, ashlari_slot_of(top->children), ashlari_slot_of(children_of(*slot))));
    const uint64_t pending = sieve_sift(&ray->line, &place, mask);

    top->pending &= top->pending - 1;
    top += top->pending != 0;
    *top = (frame){place, pending, children, corner, shift};
    ray->top = top - (pending == 0);
}

ASHLARI_INLINE void report_hit(const scene *where, const tracer *ray, ashlari_vec4 corner,
                               ashlari_vec4 times, uint32_t axis, const ashlar_chunk *chunk,
                               ashlar_material_id material) {
    const ashlari_vec4 one = vec4_repeat(1);
    const ashlari_vec4 real =
        vec4_if_less(ray->signs, vec4_repeat(0), vec4_sub(vec4_repeat(-1), corner), corner);
    double t[4];
    double origin[4];
    double way[4];
    double low[4];
    double high[4];
    int32_t cell[4];
    vec4_store(t, times);
    vec4_store(origin, vec4_mul(ray->origin, ray->signs));
    vec4_store(way, vec4_mul(vec4_mul(ray->speed, ray->signs), vec4_repeat(t[axis])));
    vec4_store(low, real);
    vec4_store(high, vec4_add(real, one));
    int4_store(cell, vec4_truncate(real));

    ashlar_ray_hit *hit = ray->hit;
    ashlari_hit_clear(hit, ASHLAR_OUTCOME_HIT, t[axis]);
    memcpy(hit->cell, cell, sizeof hit->cell);
    hit->version = chunk->version;
    hit->material = material;
    hit->face = (ashlar_face)(2 * axis + (ray->mirror >> 2 * axis & 1));
    ashlari_hit_locate(hit, origin, way, low, high, where->query->snapshot->settings.cell_size);
}

/* The next child's corner, in cells from the tracer's, 21 bits an axis. */
ASHLARI_INLINE uint64_t next_corner(const tracer *ray) {
    return corner_of_child(ray->top->corner, ashlari_lowest_bit(ray->top->pending))
           << ray->top->shift;
}

/* For a brick on top of the stack: its chunk, and the index of the next cell there. */
ASHLARI_INLINE const ashlar_chunk *next_chunk(const tracer *ray) {
    return ashlari_branch_of(ashlari_slot_of(ray->top->children) - offsetof(ashlar_chunk, payload));
}

ASHLARI_INLINE uint32_t next_cell_index(const tracer *ray) {
    const uint64_t corner = next_corner(ray);
    const uint64_t flipped =
        (ray->mirror & 1) * 0xF | (ray->mirror & 4) * 0x3C | (ray->mirror & 16) * 0xF0;
    return (uint32_t)(((corner & 0xF) | (corner >> 17 & 0xF0) | (corner >> 34 & 0xF00)) ^ flipped);
}

/* Takes a cell or a tile off the stack. True if that has settled the ray. */
ASHLARI_INLINE bool test_next(const scene *where, tracer *ray) {
    frame *top = ray->top;
    const uint64_t packed = next_corner(ray);
    const ashlar_chunk *chunk = next_chunk(ray);
    const ashlari_slot slot = top->shift == 0 ? ashlari_slot_of(chunk) : *next_slot(ray);
    const ashlar_material_id material =
        slot == ASHLARI_ABSENT ? ASHLAR_UNKNOWN : ashlari_view_material(slot, next_cell_index(ray));
    top->pending &= top->pending - 1;
    ray->top -= top->pending == 0;

    const uint32_t at[3] = {(uint32_t)packed & 0x1FFFFF, (uint32_t)(packed >> 21) & 0x1FFFFF,
                            (uint32_t)(packed >> 42)};
    const ashlari_vec4 corner = vec4_add(
        ray->corner, vec4_from_ints(int4_make((int32_t)at[0], (int32_t)at[1], (int32_t)at[2], 0)));
    const ashlari_vec4 times = times_at(ray, corner);
    const double enter = vec4_most_lane(times);
    const double exit =
        vec4_least_lane(times_at(ray, vec4_add(corner, vec4_repeat(1 << top->shift))));
    /* Signs are exact, and all else is judged with room for the rounding. */
    const double early = enter * (1 - 0x1p-48);
    if (exit < 0 || ashlari_least(exit, ray->end) < early) return false;
    if (exit == 0 && !ashlari_start_is_closed(&where->query->policy)) return false;

    const ashlari_traits *traits = ashlari_traits_of(where->query->snapshot->rules, material);
    if (material != ASHLAR_UNKNOWN && !(traits->layers & where->query->layers)) return false;

    const uint32_t axes = vec4_less(vec4_repeat(early), times);
    if (top->shift == 0 && traits->box_count == 0 && enter > 0 && !(axes & (axes - 1)) &&
        enter * (1 + 0x1p-48) < ashlari_least(exit, ray->end)) {
        report_hit(where, ray, corner, times, ashlari_lowest_bit(axes), chunk, material);
    } else {
        (void)finish_exactly(where, ray, just_before(ashlari_least(enter, exit)));
    }
    return true;
}

#endif
