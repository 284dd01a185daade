#include "ray/smooth/march.h"

#include "ray/smooth/tolerances.h"

/* The ray is taken in legs of this many cells along its fastest axis, so that the samples of a leg
 * lie in two chunks on each axis. */
enum { LEG = 14, MAX_LEGS = 8 };

/* Distances along that axis are in fixed point, so that a step needs no branch. */
#define UNIT 0x1p32

typedef struct march {
    int32_t cube[3];
    int32_t steps[3];
    int64_t exits[3];  /* The distance at which the ray leaves the cube on each axis. */
    int64_t widths[3]; /* The distance that it takes to cross a cube. */
    int64_t entry;
} march;

ASHLARI_INLINE void begin(const ashlari_sheared_line *line, march *walk) {
    const double speed = fabs(line->direction[line->axes[2]]);
    walk->entry = 0;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const double position = line->offset[axis] - 0.5;
        const int32_t whole = ashlari_floor(position);
        const int32_t rises = line->direction[axis] > 0;
        const double own_speed = fabs(line->direction[axis]);
        const double width =
            UNIT * speed / ashlari_fmax(own_speed, speed * ASHLARI_MARCH_MIN_SLOPE);
        walk->cube[axis] = line->cell[axis] + whole;
        walk->steps[axis] = 2 * rises - 1;
        walk->widths[axis] = (int64_t)width;
        walk->exits[axis] = (int64_t)(fabs(whole + rises - position) * width);
    }
}

ASHLARI_INLINE int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

ASHLARI_INLINE int64_t exit_of(const march *walk) {
    return min64(walk->exits[0], min64(walk->exits[1], walk->exits[2]));
}

ASHLARI_INLINE void advance(march *walk) {
    walk->entry = exit_of(walk);
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int64_t leaves = -(int64_t)(walk->exits[axis] == walk->entry);
        walk->cube[axis] += walk->steps[axis] & (int32_t)leaves;
        walk->exits[axis] += walk->widths[axis] & leaves;
    }
}

/* The occupancy of the 32^3 cells from `corner`. It is indexed by the top bits of a Morton code. */
typedef struct window {
    int32_t corner[3];
    const uint64_t *bricks[1 + 1 + 4 + 16];
} window;

/* Opens the chunks that the ray needs until time `t`. False if all are air. */
ASHLARI_INLINE bool open_window(const ashlari_terrain *terrain, const ashlari_sheared_line *line,
                                const march *walk, double t, window *out) {
    uint32_t crosses = 0;
    int32_t first[3];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int32_t last =
            line->cell[axis] + ashlari_floor(line->offset[axis] - 0.5 + t * line->direction[axis] +
                                             walk->steps[axis] * ASHLARI_GROUND_MARGIN);
        first[axis] = ashlari_min(walk->cube[axis], last) >> 4;
        crosses |= (uint32_t)(((ashlari_max(walk->cube[axis], last) + 1) >> 4) - first[axis])
                   << 2 * axis;
        out->corner[axis] = 16 * first[axis];
    }
    ASHLARI_ASSERT((crosses & ~0x15U) == 0);
    bool has_any = false;
    for (uint32_t part = crosses;; part = (part - 1) & crosses) {
        out->bricks[part] = terrain->source->occupancy_of(
            terrain,
            (const int32_t[3]){first[0] + (int32_t)(part & 1), first[1] + (int32_t)(part >> 2 & 1),
                               first[2] + (int32_t)(part >> 4)});
        has_any |= out->bricks[part] != ashlari_uniform_bricks[0];
        if (part == 0) return has_any;
    }
}

ASHLARI_INLINE uint32_t occupied_corners(const window *around, const int32_t cube[3]) {
    uint32_t codes[3][2];
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *pair = &ashlari_spread_pairs[cube[axis] - around->corner[axis]];
        codes[axis][0] = pair[0] << 2 * axis;
        codes[axis][1] = pair[1] << 2 * axis;
    }
    uint32_t corners = 0;
    ASHLARI_UNROLL
    for (int i = 7; i >= 0; i--) {
        const uint32_t code = codes[0][i & 1] | codes[1][i >> 1 & 1] | codes[2][i >> 2];
        corners =
            2 * corners + (uint32_t)(around->bricks[code >> 12][code >> 6 & 63] >> (code & 63) & 1);
    }
    return corners;
}

/* Opens the chunks of a cube, and returns those of its occupied corners that are inside. */
ASHLARI_INLINE uint32_t read_signs(ashlari_terrain *terrain, const int32_t cube[3],
                                   uint32_t occupied, ashlari_octet *out_octet) {
    const int32_t crosses =
        ((cube[0] & 15) == 15) | ((cube[1] & 15) == 15) << 1 | ((cube[2] & 15) == 15) << 2;
    uint32_t signs = occupied;
    out_octet->flags = 0;
    for (int32_t i = crosses;; i = (i - 1) & crosses) {
        const ashlari_terrain_chunk *part =
            ashlari_terrain_chunk_at(terrain, (cube[0] >> 4) + (i & 1),
                                     (cube[1] >> 4) + (i >> 1 & 1), (cube[2] >> 4) + (i >> 2));
        out_octet->chunks[i] = part;
        out_octet->flags |= part->flags;
        const bool is_all_ground = part->all || (part->bricks && !part->flags);
        for (uint32_t left = is_all_ground ? 0 : occupied; left; left &= left - 1) {
            const int32_t corner = (int32_t)ashlari_lowest_bit(left);
            if ((corner & crosses) != i) continue;
            const int32_t cell[3] = {cube[0] + (corner & 1), cube[1] + (corner >> 1 & 1),
                                     cube[2] + (corner >> 2)};
            ashlar_overlay_id overlay;
            const ashlari_terrain_source *source = terrain->source;
            if (source->role_of(terrain, source->read(terrain, part, cell, &overlay)) !=
                ASHLARI_ROLE_GROUND)
                signs ^= 1U << corner;
        }
        if (i == 0) return signs;
    }
}

/* On how many axes the ray is near a face of its cube at a distance. */
ASHLARI_INLINE int count_near_faces(const march *walk, int64_t distance) {
    int count = 0;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int64_t left = walk->exits[axis] - distance;
        count +=
            min64(left, walk->widths[axis] - left) < walk->widths[axis] >> ASHLARI_MARCH_TIE_BITS;
    }
    return count;
}

typedef enum verdict { GOES_ON, HITS, IS_UNSURE } verdict;

static ASHLARI_NOINLINE verdict test_cube(ashlari_ground_cast *cast, ashlari_terrain *terrain,
                                          const march *walk, uint32_t occupied,
                                          ashlari_ground_hit *hit) {
    ashlari_octet octet;
    const uint32_t signs = read_signs(terrain, walk->cube, occupied, &octet);
    cast->met_boxes |= (octet.flags & ASHLARI_CHUNK_HAS_BOXES) != 0;
    if (signs == 0) return GOES_ON;
    if (signs == 255 || walk->entry == 0 || count_near_faces(walk, walk->entry) > 1 ||
        count_near_faces(walk, exit_of(walk)) > 1)
        return IS_UNSURE;
    /* A hit needs its material. */
    const ashlari_terrain_chunk *own = octet.chunks[0];
    if (own->bits) {
        const size_t slice_bytes = (size_t)32 * own->bits;
        ashlari_prefetch_range(own->planes + (size_t)(walk->cube[2] & 15) * slice_bytes,
                               2 * slice_bytes);
    }
    hit->own_t = cast->until;
    if (!ashlari_ground_enter_cube(cast, terrain, &octet, walk->cube, signs, hit)) return GOES_ON;
    /* On a face of the cube, a triangle of the next one may be hit a rounding earlier. */
    const double speed = fabs(cast->line.direction[cast->line.axes[2]]);
    return count_near_faces(walk, (int64_t)(hit->own_t * speed * UNIT)) ? IS_UNSURE : HITS;
}

bool ashlari_ground_march(ashlari_ground_cast *cast, ashlari_terrain *terrain,
                          ashlari_ground_hit *out_hit) {
    const ashlari_sheared_line *line = &cast->line;
    if (terrain->is_dual || cast->is_point || cast->scale != 1 ||
        !ashlari_within(line->cell, ASHLAR_CELL_LIMIT / 2))
        return false;
    const double per_cell = fabs(line->shear[2]);
    const double length =
        cast->until * fabs(line->direction[line->axes[2]]) + ASHLARI_GROUND_MARGIN;
    march walk;
    begin(line, &walk);
    out_hit->outcome = ASHLAR_OUTCOME_MISS;
    out_hit->started_inside = false;
    verdict found = GOES_ON;
    for (int leg = 1; found == GOES_ON && leg <= MAX_LEGS; leg++) {
        const double end = ashlari_fmin(LEG * leg, length);
        const bool is_last = end == length;
        window around;
        if (!open_window(terrain, line, &walk, end * per_cell, &around)) {
            if (is_last) return true;
            /* The general walk is faster through open air. */
            if (leg > 1) break;
        }
        for (const int64_t last = (int64_t)(end * UNIT); walk.entry <= last; advance(&walk)) {
            const uint32_t occupied = occupied_corners(&around, walk.cube);
            if (!occupied) continue;
            const march here = walk;
            found = test_cube(cast, terrain, &here, occupied, out_hit);
            if (found != GOES_ON) break;
        }
        if (found == GOES_ON && is_last) return true;
    }
    if (found == HITS) {
        out_hit->t = ashlari_fmax(out_hit->own_t, 0);
        return true;
    }
    const double clear = ((double)walk.entry / UNIT - ASHLARI_GROUND_MARGIN) * per_cell;
    cast->has_started = clear > cast->tolerance;
    if (cast->has_started) cast->clear = clear;
    return false;
}
