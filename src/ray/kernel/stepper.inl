/* Tracing a short ray: a branchless 3D DDA over the occupancy bits, cell by cell.
 *
 * Times are integers, scaled so that the ray's end is 2^28. Each step adds an error of less than 1.
 * So the order of crossings is certain while the next one leads all others by CLEAR_LEAD, which is
 * more than a short ray has steps. At a closer tie the DDA gives up. */
#ifndef ASHLARI_RAY_KERNEL_STEPPER_INL
#define ASHLARI_RAY_KERNEL_STEPPER_INL

#include "ray/kernel/tracer.inl"

enum { SHORT_RAY = 16 /* Cells along each axis. */, CLEAR_LEAD = 64 };

/* A cell's bit index in a chunk's occupancy is two child indices: the cell in its brick, and above
 * that the brick in the chunk. These are the bits of it that come from x. */
enum { X_BITS = 0x3 | 0x3 << 6 };

ASHLARI_INLINE bool is_short(const ashlari_ray_query *query, const tracer *ray) {
    /* A closed start would need the cell behind the origin too. */
    return vec4_less(vec4_repeat(SHORT_RAY), vec4_mul(ray->speed, vec4_repeat(ray->end))) == 0 &&
           !ashlari_start_is_closed(&query->policy);
}

/* Enough for a leaf's bricks, and for its summary before them or its palette after them. */
enum { PREFETCHED_BYTES = 576 };

typedef struct stepper {
    ashlari_int4 next;  /* When each axis crosses next. */
    ashlari_int4 steps; /* The time between crossings. */
    ashlari_int4 cell;  /* Mirrored. */
    ashlari_slot slot;  /* The tree's, for the cell's chunk. */
    size_t bit_index;
    size_t mirrored_index; /* The bit index of the mirrored cell, which only ever counts up. */
    size_t axes;           /* A bit for each axis that crossed, or nearly did, at the last step. */
    int32_t steps_left;    /* The crossings up to the ray's end, and any that lie just beyond it. */
} stepper;

ASHLARI_INLINE uint32_t bit_index_of(ashlari_int4 cell) {
    const ashlari_int4 in_brick =
        int4_mul(int4_and(cell, int4_make(3, 3, 3, 0)), int4_make(1, 4, 16, 0));
    const ashlari_int4 brick =
        int4_mul(int4_and(cell, int4_make(12, 12, 12, 0)), int4_make(16, 64, 256, 0));
    return int4_or_lanes(int4_xor(in_brick, brick));
}

ASHLARI_INLINE void get_chunk(const tracer *ray, const stepper *walk, int32_t out_chunk[4]) {
    int4_store(out_chunk, int4_shift_right(real_cell(ray, walk->cell), 4));
}

ASHLARI_INLINE void enter_chunk(const ashlari_grid *grid, const tracer *ray, stepper *walk) {
    int32_t chunk[4];
    get_chunk(ray, walk, chunk);
    walk->slot = ashlari_tree_get(&grid->tree, chunk);
}

ASHLARI_INLINE ashlari_int4 first_cell(const tracer *ray) {
    return vec4_truncate(vec4_floor(ray->origin));
}

/* Sets up all of a walk but its slot, which enter_chunk() finds. */
ASHLARI_INLINE void begin_steps(const tracer *ray, stepper *walk) {
    const ashlari_vec4 never = vec4_repeat(ASHLARI_RAY_DDA_NEVER);
    const ashlari_vec4 floored = vec4_floor(ray->origin);
    const ashlari_vec4 to_plane = vec4_sub(vec4_add(floored, vec4_repeat(1)), ray->origin);
    const ashlari_vec4 length = vec4_mul(ray->speed, vec4_repeat(ray->end));
    const ashlari_vec4 spacing = vec4_div(vec4_repeat(ASHLARI_RAY_DDA_END),
                                          vec4_max(length, vec4_repeat(ASHLARI_RAY_MIN_DIVISOR)));
    walk->cell = first_cell(ray);
    walk->next = vec4_truncate(vec4_min(vec4_mul(to_plane, spacing), never));
    walk->steps = vec4_truncate(vec4_min(spacing, never));
    walk->steps_left = int4_sum(vec4_truncate(
        vec4_sub(vec4_add(length, vec4_repeat(1 + ASHLARI_RAY_DDA_OVERRUN)), to_plane)));
    walk->mirrored_index = bit_index_of(walk->cell);
    walk->bit_index = walk->mirrored_index ^ ray->mirror * 0x41;
    walk->axes = 0;
}

typedef enum arrival { IN_SAME_CHUNK, IN_NEXT_CHUNK, AT_SOLID, AT_END, GAVE_UP } arrival;

ASHLARI_INLINE arrival step(stepper *walk) {
    static const size_t bits_of_axis[8] = {[1] = X_BITS, [2] = X_BITS << 2, [4] = X_BITS << 4};
    if (--walk->steps_left < 0) return AT_END;
    const ashlari_int4 lead = int4_make(CLEAR_LEAD, CLEAR_LEAD, CLEAR_LEAD, 0);
    const ashlari_int4 crossing =
        int4_less(int4_sub(walk->next, lead), int4_min_of_others(walk->next));
    walk->next = int4_select(crossing, int4_add(walk->next, walk->steps), walk->next);
    walk->cell = int4_sub(walk->cell, crossing);
    walk->axes = int4_signs(crossing);
    /* To increment an axis's scattered bits, flip them up to the lowest that is 0. There is none at
     * the chunk's border, nor after a near tie, which has no bits. */
    const size_t bits = bits_of_axis[walk->axes];
    const size_t zeros = bits & ~walk->mirrored_index;
    if (ASHLARI_UNLIKELY(zeros == 0)) {
        walk->mirrored_index ^= bits;
        walk->bit_index ^= bits;
        return bits ? IN_NEXT_CHUNK : GAVE_UP;
    }
    const size_t flipped = (zeros ^ (zeros - 1)) & bits;
    walk->mirrored_index ^= flipped;
    walk->bit_index ^= flipped;
    return IN_SAME_CHUNK;
}

/* The occupancy of the walk's chunk. NULL if that is uniform and not air, or unknown. */
ASHLARI_INLINE const uint64_t *find_bricks(const ashlari_grid *grid, const tracer *ray,
                                           const stepper *walk) {
    /* A leaf of air with bricks. The CPU cannot predict which chunks are air, so this takes their
     * place, without a branch. */
    enum { WORDS = offsetof(ashlar_chunk, payload) / 8 + 64 };
    static const uint64_t air[WORDS] = {[SCENE_LEAF_MASK / 8] = 1};
    const uint64_t *no_bricks = air + WORDS - 64;

    const bool absent_is_air = grid->backgrounds.open_air & !grid->evicted.blocks.top;
    const ashlari_slot leaf = ashlari_if_zero((walk->slot | absent_is_air) ^ ASHLARI_AIR_TILE,
                                              ashlari_slot_of(air), walk->slot);
    if (ASHLARI_UNLIKELY(ashlari_is_tile(leaf))) return NULL;
    if (ASHLARI_UNLIKELY(leaf == ASHLARI_ABSENT)) {
        int32_t chunk[4];
        get_chunk(ray, walk, chunk);
        return ashlari_grid_fallback(grid, chunk) == ASHLARI_AIR_TILE ? no_bricks : NULL;
    }
    ashlari_prefetch_range(scene_words(leaf), PREFETCHED_BYTES);
    /* A real leaf of air has no bricks. */
    const uint64_t summary = ashlari_load64(ashlari_branch_of(leaf + SCENE_LEAF_MASK));
    return ASHLARI_UNLIKELY(summary == 0) ? no_bricks : scene_words(leaf);
}

/* Walks to the next cell that is not air, or out of the chunk. */
ASHLARI_INLINE arrival walk_on(const uint64_t *bricks, stepper *walk) {
    for (;;) {
        const size_t bit_index = walk->bit_index;
        if (ASHLARI_UNLIKELY(bricks[bit_index >> 6] >> (bit_index & 63) & 1)) return AT_SOLID;
        const arrival where = step(walk);
        if (where != IN_SAME_CHUNK) return where;
    }
}

/* A faster test_cube() for the walk's cell. The walk has met no near tie, so the ray enters that
 * cell within the face of its last step, unless it starts inside or ends first. */
ASHLARI_INLINE bool test_walked_cell(const ashlari_ray_query *query, const tracer *ray,
                                     const stepper *walk) {
    const ashlar_chunk *chunk = ashlari_branch_of(walk->slot);
    const double enter = vec4_max_lane(times_at(ray, vec4_from_ints(walk->cell)));
    /* A chunk with overlays has no planes. */
    if (!ASHLARI_UNLIKELY(chunk->bits == 0)) {
        const ashlar_material_id material =
            ashlari_chunk_read_planes(chunk, int4_nibbles(real_cell(ray, walk->cell)));
        if (ASHLARI_UNLIKELY(!(scene_layers(query, material) & query->filter.layers))) return false;
        if (!ASHLARI_UNLIKELY(scene_box_count(query, material) != 0 || walk->axes == 0 ||
                              enter * (1 + ASHLARI_RAY_TIE_TOLERANCE) >= ray->end)) {
            report_hit(query, ray, walk->cell, enter, ashlari_lowest_bit(walk->axes), walk->slot,
                       material);
            return true;
        }
    }
    return test_cube(query, ray, walk->cell, 1, walk->slot);
}

/* Runs the DDA to its end. False if it gave up, and the ray needs the descent. */
ASHLARI_INLINE bool step_through(const ashlari_ray_query *query, const tracer *ray) {
    const ashlari_grid *grid = &query->snapshot->grid;
    /* The chunk comes first, so that its cache misses overlap the rest of the set-up. */
    stepper walk = {.cell = first_cell(ray)};
    enter_chunk(grid, ray, &walk);
    begin_steps(ray, &walk);
    for (;;) {
        const uint64_t *bricks = find_bricks(grid, ray, &walk);
        if (!bricks) return false;
        arrival where;
        while ((where = walk_on(bricks, &walk)) == AT_SOLID) {
            if (test_walked_cell(query, ray, &walk)) return true;
            where = step(&walk);
            if (where != IN_SAME_CHUNK) break;
        }
        if (where == AT_END) ashlari_hit_clear(ray->hit, ASHLAR_OUTCOME_MISS, ray->given->end);
        if (where != IN_NEXT_CHUNK) return where == AT_END;
        enter_chunk(grid, ray, &walk);
    }
}

#endif
