/* Kernel part: a short ray, cell by cell, with no branch but the one that ends it.
 *
 * Times are integers in which the ray's end is 2^29. Each is wrong by less than one for every step
 * taken, so while the next crossing leads all others by more than that, the order is certain. */
#ifndef ASHLARI_RAY_KERNEL_STEPPER_INL
#define ASHLARI_RAY_KERNEL_STEPPER_INL

#include "ray/kernel/tracer.inl"

enum { SHORT_RAY = 24 /* Cells, summed over the axes. */, CLEAR_LEAD = 64 };

/* A cell's place in the occupancy is its bit and its brick, each a child index. These are of x. */
enum { X_BITS = 0x3 | 0x3 << 6 };

ASHLARI_INLINE bool is_short(const ashlari_ray_query *query, const tracer *ray) {
    /* A closed start would need the cell behind the origin too. */
    return vec4_sum3(ray->speed) * ray->end <= SHORT_RAY &&
           !ashlari_start_is_closed(&query->policy);
}

ASHLARI_INLINE uint32_t place_of(ashlari_int4 cell) {
    const ashlari_int4 spread = int4_xor(int4_and(cell, int4_repeat(3)),
                                         int4_shift_left(int4_and(cell, int4_repeat(12)), 4));
    return int4_or_lanes(int4_mul(spread, int4_make(1, 4, 16, 0)));
}

typedef struct stepper {
    ashlari_int4 next;  /* When each axis crosses next; the last lane is the end. */
    ashlari_int4 steps; /* The time between crossings. */
    ashlari_int4 cell;
    ashlari_slot slot; /* Of that cell's chunk; absent only if that may be more than air. */
    uint32_t place;    /* Of that cell, mirrored too. */
    uint32_t axes;     /* A bit for each lane that led, or nearly, at the last step. */
} stepper;

ASHLARI_INLINE void enter_chunk(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    int32_t chunk[4];
    int4_store(chunk, real_cell(ray, walk->cell));
    ashlari_chunk_of(chunk, chunk);
    const ashlari_slot slot = ashlari_tree_get(&grid->tree, chunk);
    walk->slot =
        ashlari_if_zero(slot, grid->backgrounds.open_air ? ASHLARI_AIR_TILE : ASHLARI_ABSENT, slot);
    /* A prefetch of what is no address would walk the page tables. */
    ashlari_prefetch_range(
        ashlari_pointer_if_zero(
            walk->slot & 1, ashlari_branch_of(walk->slot + offsetof(ashlari_branch, solid)), ray),
        576);
}

ASHLARI_INLINE void begin_steps(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    const ashlari_vec4 never = vec4_repeat(0x1p30);
    const ashlari_vec4 floored = vec4_floor(ray->origin);
    const ashlari_vec4 length =
        vec4_max(vec4_mul(ray->speed, vec4_repeat(ray->end)), vec4_repeat(0x1p-600));
    const ashlari_vec4 spacing = vec4_div(vec4_repeat(0x1p29), length);
    const ashlari_vec4 first =
        vec4_mul(vec4_sub(vec4_add(floored, vec4_repeat(1)), ray->origin), spacing);
    walk->next = vec4_truncate(vec4_with_last(vec4_min(first, never), 0x1p29));
    walk->steps = vec4_truncate(vec4_min(spacing, never));
    walk->cell = vec4_truncate(floored);
    walk->place = place_of(walk->cell);
    walk->axes = 0;
    enter_chunk(grid, ray, walk);
}

typedef enum arrival { IN_SAME_CHUNK, IN_NEXT_CHUNK, AT_SOLID, STOPPED } arrival;

ASHLARI_INLINE arrival step(stepper *walk) {
    static const uint32_t bits_of_axis[16] = {[1] = X_BITS, [2] = X_BITS << 2, [4] = X_BITS << 4};
    const ashlari_int4 crossing =
        int4_less(int4_sub(walk->next, int4_repeat(CLEAR_LEAD)), int4_min_of_all(walk->next));
    walk->next = int4_add(walk->next, int4_and(walk->steps, crossing));
    walk->cell = int4_sub(walk->cell, crossing);
    walk->axes = int4_signs(crossing);
    /* Taking all of an axis's bits away adds one to them. They wrap to zero at the border. */
    const uint32_t bits = bits_of_axis[walk->axes];
    if (bits == 0) return STOPPED;
    const uint32_t moved = ((walk->place & bits) - bits) & bits;
    walk->place = (walk->place & ~bits) | moved;
    return moved != 0 ? IN_SAME_CHUNK : IN_NEXT_CHUNK;
}

/* Walks to the next cell that is not air, or out of the chunk. */
ASHLARI_INLINE arrival find_solid(const tracer *ray, const ashlar_chunk *chunk, stepper *walk) {
    static const uint64_t no_bricks[64] = {0};
    const uint64_t *bricks =
        ashlari_pointer_if_zero(chunk->branch.solid, no_bricks, chunk->payload);
    const uint32_t flip = (uint32_t)ray->mirror * 0x41;
    for (;;) {
        const uint32_t place = walk->place ^ flip;
        if (bricks[place >> 6] >> (place & 63) & 1) return AT_SOLID;
        const arrival where = step(walk);
        if (where != IN_SAME_CHUNK) return where;
    }
}

/* Walks through any chunks to the next cell that is not air. False if it stops first: at its end,
 * near a tie, or in a tile that is not air. */
ASHLARI_INLINE bool walk_on(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    static const ashlar_chunk air = {0};
    for (;;) {
        const ashlar_chunk *chunk = ashlari_pointer_if_zero(walk->slot - ASHLARI_AIR_TILE, &air,
                                                            ashlari_branch_of(walk->slot));
        if (!ashlari_is_branch(ashlari_slot_of(chunk))) return false;
        const arrival where = find_solid(ray, chunk, walk);
        if (where != IN_NEXT_CHUNK) return where == AT_SOLID;
        enter_chunk(grid, ray, walk);
    }
}

/* For a walk that has stopped. False unless that has settled the ray. */
ASHLARI_INLINE bool conclude_walk(const tracer *ray, const stepper *walk) {
    if (walk->axes != 8) return false;
    ashlari_hit_clear(ray->hit, ASHLAR_OUTCOME_MISS, ray->given->end);
    return true;
}

/* Takes a walk to its end. False unless that has settled the ray. */
ASHLARI_INLINE bool step_through(const ashlari_ray_query *query, const tracer *ray, stepper *walk) {
    const ashlari_grid *grid = &query->snapshot->grid;
    while (walk_on(grid, ray, walk)) {
        if (judge(query, ray, walk->cell, 1, walk->slot)) return true;
        const arrival where = step(walk);
        if (where == STOPPED) break;
        if (where == IN_NEXT_CHUNK) enter_chunk(grid, ray, walk);
    }
    return conclude_walk(ray, walk);
}

#endif
