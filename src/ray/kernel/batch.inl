/* Tracing many rays at once, by interleaving their descents.
 *
 * A single ray stalls on a cache miss at each step, and its branches cannot be predicted. Here each
 * ray has a lane, and all lanes take one branchless step in turn, so that their misses overlap.
 * Lanes move between lists by state, as in wavefront ray tracing. */
#ifndef ASHLARI_RAY_KERNEL_BATCH_INL
#define ASHLARI_RAY_KERNEL_BATCH_INL

#include "ray/kernel/evicted.inl"
#include "ray/kernel/stepper.inl"

enum { MAX_LANES = 40, FRAME_COUNT = 256 };

typedef struct lane {
    descent down;
    stepper walk;  /* For a short ray, which uses none of the fields below. */
    frame *bottom; /* A sentinel under its stack. It looks like a brick, so it is never entered. */
    frame *top;
    /* The top frame's first pending child: its index, the address of its mask, and the branch for
     * its own frame. */
    size_t child;
    const uint64_t *mask;
    ashlari_slot branch;
} lane;

/* It has one spare entry, since branchless code writes a lane to the end before deciding whether to
 * count it. */
typedef struct lane_list {
    lane *lanes[MAX_LANES + 1];
    size_t count;
} lane_list;

typedef struct batch {
    frame frames[FRAME_COUNT];
    lane lanes[MAX_LANES];
    lane_list idle;
    lane_list walking; /* Short rays. */
    lane_list moving;
    lane_list resting; /* Have passed a tile, and move again after test_lanes(). */
    lane_list stopped; /* Those with a brick on top, or nothing. */
} batch;

static void batch_init(batch *rays, const ashlari_tree *tree) {
    const size_t depth = (size_t)ashlari_min(tree->depth + 3, MAX_DEPTH) + 1;
    rays->walking.count = rays->moving.count = rays->resting.count = rays->stopped.count = 0;
    rays->idle.count = FRAME_COUNT / depth < MAX_LANES ? FRAME_COUNT / depth : MAX_LANES;
    for (size_t i = 0; i < rays->idle.count; i++) {
        frame *bottom = &rays->frames[i * depth];
        bottom->pending = 1;
        bottom->branch = ashlari_slot_of(tree->top);
        bottom->shift = IN_BRICK;
        rays->lanes[i].bottom = bottom;
        rays->idle.lanes[i] = &rays->lanes[i];
    }
}

/* Pops and tests the top frame's first pending child. False if the ray goes on. */
ASHLARI_INLINE bool test_next(const ashlari_ray_query *query, lane *ray, double size,
                              ashlari_slot slot) {
    ASHLARI_ASSERT(ray->top > ray->bottom && ray->top->pending != 0);
    frame *top = ray->top;
    const ashlari_int4 corner = corner_of(&ray->down, top, ashlari_lowest_bit(top->pending));
    top->pending &= top->pending - 1;
    ray->top = top - (top->pending == 0);
    return test_cube(query, &ray->down.ray, corner, size, slot);
}

/* Moves the lanes that have nothing to enter to `stopped`, and prefetches the next slot of the
 * others. */
ASHLARI_INLINE void partition_lanes(batch *rays) {
    lane **const end = rays->moving.lanes + rays->moving.count;
    lane **moving = rays->moving.lanes;
    lane **stopped = rays->stopped.lanes + rays->stopped.count;
    for (lane **each = moving; each < end; each++) {
        lane *ray = *each;
        const frame *top = ray->top;
        const size_t child = ashlari_lowest_bit(top->pending);
        const uint64_t *slot = &scene_words(top->branch)[child ^ ray->down.ray.mirror];
        const size_t enters = top->shift != IN_BRICK;
        ashlari_prefetch(slot);
        ray->child = child;
        ray->mask = slot;
        *moving = *stopped = ray;
        moving += enters;
        stopped += enters ^ 1;
    }
    rays->moving.count = (size_t)(moving - rays->moving.lanes);
    rays->stopped.count = (size_t)(stopped - rays->stopped.lanes);
}

/* Tests the tile that a moving lane has reached, and takes the lane off that list. */
static ASHLARI_NOINLINE void test_tile(const ashlari_ray_query *query, batch *rays, lane **entry) {
    lane *ray = *entry;
    *entry = rays->moving.lanes[--rays->moving.count];
    lane_list *list =
        test_next(query, ray, 1 << ray->top->shift, *ray->mask) ? &rays->idle : &rays->resting;
    list->lanes[list->count++] = ray;
}

/* Reads the moving lanes' slots, and prefetches the masks that they point at. A brick's slot is
 * itself the mask. */
ASHLARI_INLINE void read_slots(const ashlari_ray_query *query, batch *rays) {
    const size_t node_mask = scene_node_mask(query);
    for (lane **each = rays->moving.lanes + rays->moving.count; each-- > rays->moving.lanes;) {
        lane *ray = *each;
        const size_t shift = ray->top->shift - 2;
        const ashlari_slot branch = ashlari_if_zero(shift, ray->top->branch, *ray->mask);
        if (ASHLARI_UNLIKELY(!ashlari_is_branch(branch))) {
            test_tile(query, rays, each);
            continue;
        }
        const uint64_t *mask =
            ashlari_pointer_if_zero(shift, ray->mask, mask_of(branch, shift, node_mask));
        ashlari_prefetch(mask);
        ray->mask = mask;
        ray->branch = branch;
    }
}

/* Pops each moving lane's child, and pushes a frame for it if the ray may touch any of its
 * children. */
ASHLARI_INLINE void enter_children(const batch *rays) {
    for (lane *const *each = rays->moving.lanes, *const *end = each + rays->moving.count;
         each < end; each++) {
        lane *ray = *each;
        frame *top = ray->top;
        const size_t shift = top->shift - 2;
        const cull_node node = cull_enter(&ray->down.segment, &top->node, ray->child);
        top->pending &= top->pending - 1;
        top = ashlari_pointer_if_zero(top->pending, top, top + 1);
        const uint64_t pending = cull_children(&ray->down.segment, &node, ray->mask);
        ASHLARI_ASSERT(top - ray->bottom <= MAX_DEPTH);
        *top = (frame){node, pending, ray->branch, shift};
        ray->top = ashlari_pointer_if_zero(pending, top - 1, top);
    }
}

/* Prefetches what test_cube() will read for a cell of `chunk`. */
ASHLARI_INLINE void prefetch_material(const tracer *ray, const ashlar_chunk *chunk,
                                      ashlari_int4 cell) {
    const uint32_t index = int4_nibbles(real_cell(ray, cell));
    ashlari_prefetch_range(ashlari_chunk_slice(chunk, index >> 8) + (index >> 4 & 15), 128);
    ashlari_prefetch(ashlari_chunk_palette(chunk));
}

/* Finishes the stopped lanes, or sends them on. Misses and cells each get their own loop. */
ASHLARI_INLINE void test_lanes(const ashlari_ray_query *query, batch *rays) {
    lane *at_cells[MAX_LANES + 1];
    size_t cell_count = 0;
    const size_t first_missed = rays->idle.count;
    size_t idle_count = first_missed;
    for (size_t i = 0; i < rays->stopped.count; i++) {
        lane *ray = rays->stopped.lanes[i];
        at_cells[cell_count] = rays->idle.lanes[idle_count] = ray;
        cell_count += ray->top != ray->bottom;
        idle_count += ray->top == ray->bottom;
    }
    rays->stopped.count = 0;
    for (size_t i = 0; i < cell_count; i++) {
        const lane *ray = at_cells[i];
        prefetch_material(&ray->down.ray, ashlari_branch_of(ray->top->branch),
                          corner_of(&ray->down, ray->top, ray->child));
    }
    for (size_t i = first_missed; i < idle_count; i++)
        finish_at_end(query, &rays->idle.lanes[i]->down);
    for (size_t i = 0; i < cell_count; i++) {
        lane *ray = at_cells[i];
        if (test_next(query, ray, 1, ray->top->branch)) {
            rays->idle.lanes[idle_count++] = ray;
        } else {
            rays->moving.lanes[rays->moving.count++] = ray;
        }
    }
    rays->idle.count = idle_count;
    while (rays->resting.count > 0)
        rays->moving.lanes[rays->moving.count++] = rays->resting.lanes[--rays->resting.count];
}

/* Prefetches what a walk will read of its chunk. */
ASHLARI_INLINE void prefetch_leaf(const stepper *walk) {
    /* Any other slot is not an address, and prefetching it would walk the page tables. */
    const bool is_leaf = (~walk->slot & 1) & (walk->slot != ASHLARI_ABSENT);
    const void *summary = ashlari_branch_of(walk->slot + SCENE_LEAF_MASK);
    ashlari_prefetch_range(ashlari_pointer_if_zero(is_leaf, walk, summary), PREFETCHED_BYTES);
}

/* Takes each walking lane through one chunk. Those that leave it stay in the list, those that meet
 * a cell go to `at_solids`, and the others are finished. */
ASHLARI_INLINE void walk_one_chunk(const ashlari_ray_query *query, lane_list *walking,
                                   lane_list *at_solids) {
    const ashlari_grid *grid = &query->snapshot->grid;
    lane **const end = walking->lanes + walking->count;
    for (lane **each = walking->lanes; each < end; each++)
        enter_chunk(grid, &(*each)->down.ray, &(*each)->walk);
    for (lane **each = walking->lanes; each < end; each++) prefetch_leaf(&(*each)->walk);
    walking->count = 0;
    for (lane **each = walking->lanes; each < end; each++) {
        lane *ray = *each;
        stepper walk = ray->walk;
        const uint64_t *bricks = find_bricks(grid, &ray->down.ray, &walk);
        const arrival where = bricks ? walk_on(bricks, &walk) : GAVE_UP;
        if (where == AT_SOLID) {
            prefetch_material(&ray->down.ray, ashlari_branch_of(walk.slot), walk.cell);
            ray->walk.cell = walk.cell;
            ray->walk.axes = walk.axes;
            at_solids->lanes[at_solids->count++] = ray;
        } else if (where == IN_NEXT_CHUNK) {
            ray->walk = walk;
            walking->lanes[walking->count++] = ray;
        } else if (where == AT_END) {
            ashlari_hit_clear(ray->down.ray.hit, ASHLAR_OUTCOME_MISS, ray->down.ray.given->end);
        } else {
            descend_and_correct(query, &ray->down);
        }
    }
}

/* Finishes the short rays, in stages that each prefetch for the next. */
static ASHLARI_NOINLINE void walk_lanes(const ashlari_ray_query *query, batch *rays) {
    for (size_t i = 0; i < rays->walking.count; i++)
        rays->idle.lanes[rays->idle.count++] = rays->walking.lanes[i];
    lane_list at_solids;
    at_solids.count = 0;
    while (rays->walking.count > 0) walk_one_chunk(query, &rays->walking, &at_solids);
    for (size_t i = 0; i < at_solids.count; i++) {
        lane *ray = at_solids.lanes[i];
        if (!test_walked_cell(query, &ray->down.ray, &ray->walk))
            descend_and_correct(query, &ray->down);
    }
}

/* Launches the moving lanes from `first_new` on, which have only been loaded. Each stage is a loop
 * of its own, so that no branch waits for the arithmetic before it. */
ASHLARI_INLINE void launch_lanes(const ashlari_ray_query *query, batch *rays, size_t first_new) {
    lane **const begin = rays->moving.lanes + first_new;
    lane **const end = rays->moving.lanes + rays->moving.count;
    for (lane **each = begin; each < end; each++) clip_ray(query, &(*each)->down);
    lane **launched = begin;
    for (lane **each = begin; each < end; each++) {
        if (launch_or_finish(query, &(*each)->down, (*each)->bottom + 1)) {
            *launched++ = *each;
        } else {
            rays->idle.lanes[rays->idle.count++] = *each;
        }
    }
    rays->moving.count = (size_t)(launched - rays->moving.lanes);
    for (lane **each = begin; each < launched; each++) {
        frame *first = (*each)->bottom + 1;
        cull_first(query, &(*each)->down, first);
        (*each)->top = ashlari_pointer_if_zero(first->pending, first - 1, first);
    }
}

/* Steps the lanes until half of them have stopped. Every loop ends with a mispredicted branch, so
 * it pays to test and refill many lanes at a time. */
static ASHLARI_NOINLINE void advance_lanes(const ashlari_ray_query *query, batch *rays,
                                           size_t first_new) {
    ASHLARI_ASSERT(first_new <= rays->moving.count && rays->moving.count <= MAX_LANES);
    launch_lanes(query, rays, first_new);
    for (const size_t few = rays->moving.count / 2; rays->moving.count > few;) {
        partition_lanes(rays);
        read_slots(query, rays);
        enter_children(rays);
    }
    test_lanes(query, rays);
}

#endif
