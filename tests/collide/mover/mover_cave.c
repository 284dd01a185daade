#include "collide/mover/mover_cave.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct cell_form {
    uint32_t count;
    ashlar_material_box boxes[2];
} cell_form;

#define WHOLE(bottom, top) {{0, bottom, 0}, {16, top, 16}}

/* Air, a cube, slabs and plates; stairs four ways and upside down; panes, a post and a lip. */
static const cell_form FORMS[CAVE_MATERIALS] = {{0, {WHOLE(0, 0)}},
                                                {1, {WHOLE(0, 16)}},
                                                {1, {WHOLE(0, 8)}},
                                                {1, {WHOLE(0, 1)}},
                                                {1, {WHOLE(0, 4)}},
                                                {1, {WHOLE(8, 16)}},
                                                {1, {WHOLE(15, 16)}},
                                                {2, {WHOLE(0, 8), {{8, 8, 0}, {16, 16, 16}}}},
                                                {2, {WHOLE(0, 8), {{0, 8, 0}, {8, 16, 16}}}},
                                                {2, {WHOLE(0, 8), {{0, 8, 8}, {16, 16, 16}}}},
                                                {2, {WHOLE(0, 8), {{0, 8, 0}, {16, 16, 8}}}},
                                                {2, {WHOLE(8, 16), {{0, 0, 0}, {8, 8, 16}}}},
                                                {1, {{{0, 0, 0}, {1, 16, 16}}}},
                                                {1, {{{0, 0, 7}, {16, 16, 8}}}},
                                                {1, {{{6, 0, 6}, {10, 16, 10}}}},
                                                {1, {{{0, 0, 0}, {16, 3, 2}}}}};

static const int SIZE[3] = {CAVE_LENGTH, CAVE_HEIGHT, CAVE_WIDTH};

static int turn(const test_cave *cave, int axis) {
    return cave->up == 1 || axis == 0 ? axis : 3 - axis;
}

static int material_at(const test_cave *cave, const int32_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < 0 || at[axis] >= SIZE[axis]) return STONE;
    }
    return cave->cells[at[0]][at[1]][at[2]];
}

static void dig(test_cave *cave, const ashlar_box *cells) {
    EACH_POINT (at, cells) {
        if (at[0] < CAVE_LENGTH && at[1] < CAVE_HEIGHT && at[2] < CAVE_WIDTH)
            cave->cells[at[0]][at[1]][at[2]] = ASHLAR_AIR;
    }
}

/* Overlapping rooms, littered on their floors and a little in the air, beside a bare hall that is
 * long enough for the fastest move. */
static void generate(test_cave *cave, test_random *random) {
    memset(cave->cells, STONE, sizeof cave->cells);
    for (int i = 0; i < 260; i++) {
        ashlar_box room;
        for (int axis = 0; axis < 3; axis++) {
            room.min[axis] = random_int(random, 0, SIZE[axis] - 2);
            room.max[axis] = room.min[axis] + random_int(random, axis == 1, axis == 1 ? 4 : 10);
        }
        dig(cave, &room);
    }
    const int litter = random_int(random, 5, 60);
    EACH_POINT (at, BOX(0, 0, 0, CAVE_LENGTH - 1, CAVE_HEIGHT - 1, CAVE_WIDTH - 1)) {
        const bool on_floor = material_at(cave, AT(at[0], at[1] - 1, at[2])) == STONE;
        if (material_at(cave, at) == ASHLAR_AIR &&
            random_int(random, 0, 99) < (on_floor ? litter : 2))
            cave->cells[at[0]][at[1]][at[2]] = (uint8_t)random_int(random, 1, CAVE_MATERIALS - 1);
    }
    dig(cave, BOX(0, 0, 0, CAVE_LENGTH - 1, 3, 5));
}

static void define_forms(const test_cave *cave, ashlar_edit *edit) {
    for (int id = STONE + 1; id < CAVE_MATERIALS; id++) {
        ashlar_material material = {.struct_size = sizeof material, .box_count = FORMS[id].count};
        for (uint32_t i = 0; i < material.box_count; i++) {
            for (int axis = 0; axis < 3; axis++) {
                material.boxes[i].min[turn(cave, axis)] = FORMS[id].boxes[i].min[axis];
                material.boxes[i].max[turn(cave, axis)] = FORMS[id].boxes[i].max[axis];
            }
        }
        assert_ok(ashlar_edit_set_material(edit, (ashlar_material_id)id, &material));
    }
}

test_cave *new_cave(test_random *random) {
    static const int32_t corners[] = {0, -37, (1 << 20) - 9, -(1 << 20) - 9};
    static const double cell_sizes[] = {1, 1, 0.1, 2.5};
    test_cave *cave = malloc(sizeof *cave);
    assert_non_null(cave);
    cave->up = random_int(random, 1, 2);
    cave->corner = corners[random_int(random, 0, 3)];
    cave->cell_size = cell_sizes[random_int(random, 0, 3)];
    generate(cave, random);

    ashlar_world *world = new_world(SIZED(ashlar_world_options, .cell_size = cave->cell_size,
                                          .up = cave->up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y));
    ashlar_edit *edit = begin_edit(world);
    assert_ok(ashlar_edit_add_background(edit, NULL, STONE));
    define_forms(cave, edit);
    EACH_POINT (at, BOX(0, 0, 0, CAVE_LENGTH - 1, CAVE_HEIGHT - 1, CAVE_WIDTH - 1)) {
        int32_t cell[3];
        for (int axis = 0; axis < 3; axis++) cell[turn(cave, axis)] = at[axis] + cave->corner;
        assert_ok(ashlar_edit_set_cell(edit, cell, (ashlar_material_id)material_at(cave, at)));
    }
    commit_edit(edit);
    cave->snapshot = take_snapshot(world);
    ashlar_world_destroy(world);
    return cave;
}

void free_cave(test_cave *cave) {
    ashlar_snapshot_release(cave->snapshot);
    free(cave);
}

void cave_vector_to_world(const test_cave *cave, const double vector[3], double out_vector[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_vector[turn(cave, axis)] = vector[axis] * cave->cell_size;
}

void cave_point_to_world(const test_cave *cave, const double point[3], double out_point[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_point[turn(cave, axis)] = (point[axis] + cave->corner) * cave->cell_size;
}

void cave_point_from_world(const test_cave *cave, const double point[3], double out_point[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_point[axis] = point[turn(cave, axis)] / cave->cell_size - cave->corner;
}

typedef struct bounds {
    double min[3], max[3];
} bounds;

static double half_extent(const test_body *body, int axis) {
    return axis == 1 ? body->height / 2 : body->half_width;
}

/* The places of the centre at which the body's bounding box, less `inset`, meets the box. */
static bounds grow(const int32_t cell[3], const ashlar_material_box *box, const test_body *body,
                   double inset) {
    bounds grown;
    for (int axis = 0; axis < 3; axis++) {
        const double margin = half_extent(body, axis) - inset;
        grown.min[axis] = cell[axis] + box->min[axis] / 16.0 - margin;
        grown.max[axis] = cell[axis] + box->max[axis] / 16.0 + margin;
    }
    return grown;
}

static bool segment_enters(const bounds *box, const double from[3], const double to[3]) {
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double run = to[axis] - from[axis];
        if (run == 0) {
            if (from[axis] <= box->min[axis] || from[axis] >= box->max[axis]) return false;
            continue;
        }
        const double low = (box->min[axis] - from[axis]) / run;
        const double high = (box->max[axis] - from[axis]) / run;
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    return enter < leave;
}

static double square_distance_at(const bounds *box, const double from[3], const double to[3],
                                 double t) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double at = from[axis] + t * (to[axis] - from[axis]);
        const double below = box->min[axis] - at, above = at - box->max[axis];
        const double gap = below > 0 ? below : above > 0 ? above : 0;
        sum += gap * gap;
    }
    return sum;
}

/* The distance is convex along the segment, so a search by thirds finds its least. */
static double segment_distance(const bounds *box, const double from[3], const double to[3]) {
    double low = 0, high = 1;
    for (int i = 0; i < 70; i++) {
        const double third = (high - low) / 3;
        if (square_distance_at(box, from, to, low + third) <
            square_distance_at(box, from, to, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return sqrt(square_distance_at(box, from, to, low));
}

static bool box_blocks(const int32_t cell[3], const ashlar_material_box *box, const test_body *body,
                       const double from[3], const double to[3], double depth) {
    const bounds outer = grow(cell, box, body, depth);
    if (!segment_enters(&outer, from, to)) return false;
    if (!body->round) return true;
    const bounds core = grow(cell, box, body, body->half_width);
    return segment_distance(&core, from, to) < body->half_width - depth;
}

static bool piece_is_blocked(const test_cave *cave, const test_body *body, const double from[3],
                             const double to[3], double depth) {
    ashlar_box near;
    for (int axis = 0; axis < 3; axis++) {
        near.min[axis] = (int32_t)floor(fmin(from[axis], to[axis]) - half_extent(body, axis));
        near.max[axis] = (int32_t)floor(fmax(from[axis], to[axis]) + half_extent(body, axis));
    }
    EACH_POINT (at, &near) {
        const cell_form *form = &FORMS[material_at(cave, at)];
        for (uint32_t i = 0; i < form->count; i++) {
            if (box_blocks(at, &form->boxes[i], body, from, to, depth)) return true;
        }
    }
    return false;
}

bool cave_blocks(const test_cave *cave, const test_body *body, const double from[3],
                 const double to[3], double depth) {
    const int pieces =
        1 + (int)(fabs(to[0] - from[0]) + fabs(to[1] - from[1]) + fabs(to[2] - from[2])) / 2;
    for (int piece = 0; piece < pieces; piece++) {
        double ends[2][3];
        for (int axis = 0; axis < 3; axis++) {
            ends[0][axis] = from[axis] + (to[axis] - from[axis]) * piece / pieces;
            ends[1][axis] = from[axis] + (to[axis] - from[axis]) * (piece + 1) / pieces;
        }
        if (piece_is_blocked(cave, body, ends[0], ends[1], depth)) return true;
    }
    return false;
}

double cave_flat_top(const test_cave *cave, int x, int y, int z) {
    const cell_form *form = &FORMS[material_at(cave, AT(x, y, z))];
    const ashlar_material_box *box = form->boxes;
    const bool whole = box->max[0] - box->min[0] == 16 && box->max[2] - box->min[2] == 16;
    return form->count == 1 && whole ? y + box->max[1] / 16.0 : NAN;
}

bool cave_floor_is_flat(const test_cave *cave, const test_body *body, const double from[3],
                        const double to[3]) {
    const double feet = from[1] - body->height / 2;
    const int y = (int)floor(feet - 0.01);
    EACH_POINT (at, BOX((int)floor(fmin(from[0], to[0])), y, (int)floor(fmin(from[2], to[2])),
                        (int)floor(fmax(from[0], to[0])), y, (int)floor(fmax(from[2], to[2])))) {
        if (!(fabs(cave_flat_top(cave, at[0], y, at[2]) - feet) < 1e-8)) return false;
    }
    return true;
}

bool cave_confirms_touch(const test_cave *cave, const test_body *body, const double position[3],
                         const ashlar_touch *touch, double gap) {
    int32_t cell[3];
    for (int axis = 0; axis < 3; axis++) cell[axis] = touch->cell[turn(cave, axis)] - cave->corner;
    const int material = material_at(cave, cell);
    return material == touch->material && touch->box < FORMS[material].count &&
           box_blocks(cell, &FORMS[material].boxes[touch->box], body, position, position, -gap);
}
