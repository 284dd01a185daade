/* Greedy merging on occupancy masks. Each brick's cubes are cut into boxes with a few bit
 * operations, and each of those joins any recent run with which it shares a whole face. Bricks come
 * in order, so a floor grows into rows, then into a chunk's layer, and then across chunks. */
#include "collide/obstacle/runs.h"

enum {
    /* More would merge rough ground a little better, and make every search for a partner longer. */
    MAX_PENDING = 16,
    /* With more materials in a chunk, reading the cells is quicker than testing them all. */
    MAX_TESTED_PALETTE = 8
};

typedef struct pending_run {
    ashlar_box cells;
    bool unknown;
} pending_run;

typedef struct merger {
    ashlari_box_walk *walk;
    uint32_t count;
    pending_run pending[MAX_PENDING]; /* The oldest first. */
} merger;

static bool visit_run(const ashlari_box_walk *walk, const pending_run *merged) {
    ashlari_obstacle run;
    run.type = ASHLARI_OBSTACLE_RUN;
    run.part = ashlari_cube_obstacle(merged->unknown ? ASHLAR_UNKNOWN : ASHLAR_AIR);
    for (int axis = 0; axis < 3; axis++) {
        run.cell[axis] = merged->cells.min[axis];
        run.part.max[axis] += (float)(merged->cells.max[axis] - merged->cells.min[axis]);
    }
    if (merged->unknown) {
        run.part.max[ashlari_vertical(walk->snapshot->settings.up)] +=
            (float)ashlari_overhang_on(&walk->filter->materials->shapes, walk->filter->layers) / 16;
    }
    return walk->visit(walk->user, &run);
}

/* Whether two boxes that do not overlap share a whole face. */
ASHLARI_INLINE bool share_a_face(const ashlar_box *a, const ashlar_box *b) {
    int score = 0;
    ASHLARI_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const bool equal = (a->min[axis] == b->min[axis]) & (a->max[axis] == b->max[axis]);
        const bool abut = (a->max[axis] + 1 == b->min[axis]) | (b->max[axis] + 1 == a->min[axis]);
        score += 4 * equal + abut;
    }
    return score == 2 * 4 + 1;
}

static void remove_pending(merger *runs, uint32_t index) {
    ASHLARI_ASSERT(index < runs->count);
    runs->count--;
    for (; index < runs->count; index++) runs->pending[index] = runs->pending[index + 1];
}

static bool add_run(merger *runs, pending_run added) {
    for (uint32_t i = runs->count; i-- > 0;) {
        const pending_run *other = &runs->pending[i];
        if (!share_a_face(&other->cells, &added.cells) || other->unknown != added.unknown) continue;
        added.cells = ashlari_box_union(&added.cells, &other->cells);
        remove_pending(runs, i);
        i = runs->count;
    }
    if (runs->count == MAX_PENDING) {
        if (!visit_run(runs->walk, &runs->pending[0])) return false;
        remove_pending(runs, 0);
    }
    runs->pending[runs->count++] = added;
    return true;
}

/* Cuts the `cubes` of a brick into boxes, each grown along x, then z, then y. */
static bool add_cubes(merger *runs, const int32_t brick[3], uint64_t cubes) {
    while (cubes) {
        const uint32_t first = ashlari_lowest_bit(cubes);
        pending_run run = {.unknown = false};
        ashlari_child_corner(brick, first, 1, run.cells.min);
        uint64_t taken = ashlari_bit(first);
        ASHLARI_UNROLL
        for (int turn = 0; turn < 3; turn++) {
            const int axis = 2 * turn % 3;
            int32_t last = run.cells.min[axis];
            for (uint64_t layer = taken; (last & 3) != 3; last++) {
                layer <<= 1 << 2 * axis;
                if (layer & ~cubes) break;
                taken |= layer;
            }
            run.cells.max[axis] = last;
        }
        cubes &= ~taken;
        if (!add_run(runs, run)) return false;
    }
    return true;
}

/* What the cells of a chunk that are not air can be. */
enum { HAS_CUBES = 1, HAS_GROUND = 2, HAS_OTHERS = 4 };

ASHLARI_INLINE uint32_t content_for(const ashlari_box_walk *walk, ashlar_material_id material) {
    const ashlari_material_table *materials = walk->filter->materials;
    if (ashlari_traits_of(materials, material)->layers & ASHLAR_LAYER_LIQUID &&
        material != ASHLAR_UNKNOWN)
        return HAS_OTHERS;
    if (walk->filter->skips_ground && ashlari_is_ground(materials, material)) return HAS_GROUND;
    const ashlari_cell_obstacles boxes = ashlari_obstacles_at(
        walk->snapshot, walk->filter, ashlari_tile(material), (const int32_t[3]){0});
    return ashlari_cell_obstacles_are_a_cube(&boxes) ? HAS_CUBES : HAS_OTHERS;
}

static uint32_t content_of(const ashlari_box_walk *walk, ashlari_view view) {
    if (ashlari_view_is_uniform(view)) return content_for(walk, ashlari_view_material(view, 0));
    const ashlar_chunk *chunk = ashlari_view_chunk(view);
    if (chunk->palette_size == 0 || chunk->palette_size > MAX_TESTED_PALETTE) return HAS_OTHERS;
    const uint16_t *palette = ashlari_chunk_palette(chunk);
    uint32_t content = 0;
    for (uint32_t i = palette[0] == ASHLAR_AIR; i < chunk->palette_size; i++)
        content |= content_for(walk, palette[i]);
    return content;
}

/* Visits the boxes of those `cells` of a brick that are not full cubes, and clears their bits. */
static bool visit_other_boxes(ashlari_box_walk *walk, ashlari_view view, const int32_t brick[3],
                              uint64_t *cells) {
    for (uint64_t rest = *cells; rest; rest &= rest - 1) {
        const uint32_t index = ashlari_lowest_bit(rest);
        ashlari_obstacle box;
        ashlari_child_corner(brick, index, 1, box.cell);
        ashlari_cell_obstacles boxes =
            ashlari_obstacles_at(walk->snapshot, walk->filter, view, box.cell);
        walk->met_passable |=
            boxes.patch ||
            (ashlari_traits_of(walk->filter->materials, boxes.own.material)->layers &
             ASHLAR_LAYER_LIQUID) ||
            boxes.own.count != 1 || boxes.own.filler != ASHLAR_AIR;
        if (ashlari_cell_obstacles_are_a_cube(&boxes)) continue;
        *cells &= ~ashlari_bit(index);
        box.type = ASHLARI_OBSTACLE_BOX;
        while (ashlari_cell_obstacles_next(&boxes, &box.part)) {
            if (!walk->visit(walk->user, &box)) return false;
        }
    }
    return true;
}

static bool add_chunk(merger *runs, const ashlar_box *cells, const int32_t chunk[3]) {
    ashlari_box_walk *walk = runs->walk;
    const ashlari_view view = ashlari_grid_view(&walk->snapshot->grid, chunk);
    if (view == ASHLARI_AIR_TILE) return true;
    const ashlar_chunk *content = ashlari_view_chunk(view);
    const int32_t corner[3] = {16 * chunk[0], 16 * chunk[1], 16 * chunk[2]};
    uint64_t bricks = ashlari_children_in(cells, corner, 2);
    if (content) bricks &= content->branch.solid;
    if (!bricks || (walk->matters && !walk->matters(walk->user, corner, 16, view))) return true;

    const uint32_t found = content_of(walk, view);
    if (found == HAS_GROUND) return true;
    const bool only_cubes = found == HAS_CUBES; /* Then the occupancy mask says it all. */
    if (ashlari_view_is_uniform(view)) {
        const ashlar_box whole = ashlari_cells_of_chunk(chunk);
        const pending_run run = {ashlari_box_intersection(&whole, cells),
                                 view == ASHLARI_UNKNOWN_TILE};
        if (only_cubes || run.unknown) return add_run(runs, run);
        walk->met_passable = true;
        if (!ashlari_filter_stops(walk->filter, ashlari_view_material(view, 0))) return true;
    }
    for (; bricks; bricks &= bricks - 1) {
        const uint32_t index = ashlari_lowest_bit(bricks);
        int32_t brick[3];
        ashlari_child_corner(corner, index, 4, brick);
        uint64_t cubes = ashlari_children_in(cells, brick, 0);
        if (content) cubes &= content->payload[index];
        if (!only_cubes && !visit_other_boxes(walk, view, brick, &cubes)) return false;
        if (!add_cubes(runs, brick, cubes)) return false;
    }
    return true;
}

bool ashlari_visit_boxes(ashlari_box_walk *walk, const ashlar_box *touched) {
    if (ashlari_box_is_empty(touched)) return true;
    const ashlar_box cells = ashlari_cells_reaching(walk->snapshot, walk->filter, touched);
    merger runs;
    runs.walk = walk;
    runs.count = 0;
    const ashlar_box chunks = ashlari_chunks_of(&cells);
    ASHLARI_EACH_IN_BOX (chunk, &chunks) {
        if (!add_chunk(&runs, &cells, chunk)) return false;
    }
    for (uint32_t i = 0; i < runs.count; i++) {
        if (!visit_run(walk, &runs.pending[i])) return false;
    }
    return true;
}

ashlari_obstacle ashlari_run_cell_met(const ashlari_obstacle *run, const ashlari_body *body,
                                      const ashlari_aabb *box, const ashlari_distance *nearest) {
    const ashlari_vec3 normal = ashlari_distance_normal(body, box, nearest);
    const ashlari_aabb touched =
        body->radius > 0 ? *box : ashlari_aabb_translate(box, normal, nearest->distance);
    return ashlari_run_cell_at(
        run, vec3_sub(ashlari_contact_point(body, &touched, normal), touched.min));
}

void ashlari_run_halve(const ashlari_obstacle *run, ashlari_vec3 point,
                       ashlari_obstacle out_halves[2]) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (ashlari_run_length(run, axis) > ashlari_run_length(run, longest)) longest = axis;
    }
    const int32_t length = ashlari_run_length(run, longest);
    const int32_t lower_length = length / 2;
    ASHLARI_ASSERT(lower_length > 0);
    const bool upper_first = point.at[longest] > lower_length;
    out_halves[0] = out_halves[1] = *run;
    out_halves[upper_first].part.max[longest] -= (float)(length - lower_length);
    out_halves[!upper_first].part.max[longest] -= (float)lower_length;
    out_halves[!upper_first].cell[longest] += lower_length;
}
