/* Tracing a short ray: a branchless 3D DDA over the occupancy bits, cell by cell.
 *
 * Times are integers, scaled so that the ray's end is 2^29. Each step adds an error of less than 1.
 * So the order of crossings is certain while the next one leads all others by CLEAR_LEAD, which is
 * more than a short ray has steps. At a closer tie the DDA gives up. */
#ifndef ASHLARI_RAY_KERNEL_STEPPER_INL
#define ASHLARI_RAY_KERNEL_STEPPER_INL

#include "ray/kernel/tracer.inl"

enum { SHORT_RAY = 24 /* Cells, summed over the axes. */, CLEAR_LEAD = 64 };

/* A cell's bit index in a chunk's occupancy is two child indices: the cell in its brick, and above
 * that the brick in the chunk. These are the bits of it that come from x. */
enum { X_BITS = 0x3 | 0x3 << 6 };

ASHLARI_INLINE bool is_short(const ashlari_ray_query *query, const tracer *ray) {
    /* A closed start would need the cell behind the origin too. */
    return vec4_sum3(ray->speed) * ray->end <= SHORT_RAY &&
           !ashlari_start_is_closed(&query->policy);
}

ASHLARI_INLINE uint32_t bit_index_of(ashlari_int4 cell) {
    const ashlari_int4 spread = int4_xor(int4_and(cell, int4_repeat(3)),
                                         int4_shift_left(int4_and(cell, int4_repeat(12)), 4));
    return int4_or_lanes(int4_mul(spread, int4_make(1, 4, 16, 0)));
}

typedef struct stepper {
    ashlari_int4 next;  /* When each axis crosses next; the last lane is the end. */
    ashlari_int4 steps; /* The time between crossings. */
    ashlari_int4 cell;
    ashlari_slot slot;  /* The cell's chunk. Absent space is the air tile in open air. */
    uint32_t bit_index; /* The cell's, mirrored like the cell. */
    uint32_t axes;      /* A bit for each lane that crossed, or nearly did, at the last step. */
} stepper;

ASHLARI_INLINE void enter_chunk(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    int32_t chunk[4];
    int4_store(chunk, real_cell(ray, walk->cell));
    ashlari_chunk_of(chunk, chunk);
    const ashlari_slot slot = ashlari_tree_get(&grid->tree, chunk);
    walk->slot =
        ashlari_if_zero(slot, grid->backgrounds.open_air ? ASHLARI_AIR_TILE : ASHLARI_ABSENT, slot);
    /* A tile is not an address, and prefetching it would walk the page tables. */
    ashlari_prefetch_range(
        ashlari_pointer_if_zero(
            walk->slot & 1, ashlari_branch_of(walk->slot + offsetof(ashlari_branch, solid)), ray),
        576);
}

ASHLARI_INLINE void begin_steps(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    const ashlari_vec4 never = vec4_repeat(ASHLARI_RAY_DDA_NEVER);
    const ashlari_vec4 floored = vec4_floor(ray->origin);
    const ashlari_vec4 length =
        vec4_max(vec4_mul(ray->speed, vec4_repeat(ray->end)), vec4_repeat(ASHLARI_RAY_MIN_DIVISOR));
    const ashlari_vec4 spacing = vec4_div(vec4_repeat(ASHLARI_RAY_DDA_END), length);
    const ashlari_vec4 first =
        vec4_mul(vec4_sub(vec4_add(floored, vec4_repeat(1)), ray->origin), spacing);
    walk->next = vec4_truncate(vec4_with_last(vec4_min(first, never), ASHLARI_RAY_DDA_END));
    walk->steps = vec4_truncate(vec4_min(spacing, never));
    walk->cell = vec4_truncate(floored);
    walk->bit_index = bit_index_of(walk->cell);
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
    /* Subtracting an axis's mask increments its scattered bits. They wrap to 0 at the chunk's
     * border. */
    const uint32_t bits = bits_of_axis[walk->axes];
    if (bits == 0) return STOPPED;
    const uint32_t moved = ((walk->bit_index & bits) - bits) & bits;
    walk->bit_index = (walk->bit_index & ~bits) | moved;
    return moved != 0 ? IN_SAME_CHUNK : IN_NEXT_CHUNK;
}

/* Walks to the next cell that is not air, or out of the chunk. */
ASHLARI_INLINE arrival find_solid(const tracer *ray, const ashlar_chunk *chunk, stepper *walk) {
    static const uint64_t no_bricks[64] = {0};
    const uint64_t *bricks =
        ashlari_pointer_if_zero(chunk->branch.solid, no_bricks, chunk->payload);
    const uint32_t flip = (uint32_t)ray->mirror * 0x41;
    for (;;) {
        const uint32_t bit_index = walk->bit_index ^ flip;
        if (bricks[bit_index >> 6] >> (bit_index & 63) & 1) return AT_SOLID;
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

/* Reports a miss if the walk stopped at the ray's end. False if it stopped for another reason. */
ASHLARI_INLINE bool conclude_walk(const tracer *ray, const stepper *walk) {
    if (walk->axes != 8) return false;
    ashlari_hit_clear(ray->hit, ASHLAR_OUTCOME_MISS, ray->given->end);
    return true;
}

/* Runs the DDA to its end. False if it gave up, and the ray needs the descent. */
ASHLARI_INLINE bool step_through(const ashlari_ray_query *query, const tracer *ray, stepper *walk) {
    const ashlari_grid *grid = &query->snapshot->grid;
    while (walk_on(grid, ray, walk)) {
        if (test_cube(query, ray, walk->cell, 1, walk->slot)) return true;
        const arrival where = step(walk);
        if (where == STOPPED) break;
        if (where == IN_NEXT_CHUNK) enter_chunk(grid, ray, walk);
    }
    return conclude_walk(ray, walk);
}

#endif
