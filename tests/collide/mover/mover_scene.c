#include "collide/mover/mover_scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_number(const char *text, unsigned long long *out_number) {
    char *end;
    *out_number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && *end == 0;
}

bool read_soak_arguments(int argc, char **argv, unsigned long long *moves,
                         unsigned long long *seed) {
    const unsigned long long fewest = *moves;
    if (argc <= 3 && (argc < 2 || read_number(argv[1], moves)) &&
        (argc < 3 || read_number(argv[2], seed)) && *moves >= fewest)
        return true;
    fprintf(stderr, "usage: %s [MOVES [SEED]], with %llu moves or more\n", argv[0], fewest);
    return false;
}

/* The world's axis for one of the test's, and the other way round. */
static int turn(const test_scene *scene, int axis) {
    return scene->up == 1 || axis == 0 ? axis : 3 - axis;
}

static void define(test_scene *scene, ashlar_material_id id, ashlar_material material) {
    material.struct_size = sizeof material;
    for (uint32_t i = 0; i < material.box_count; i++) {
        const ashlar_material_box box = material.boxes[i];
        for (int axis = 0; axis < 3; axis++) {
            material.boxes[i].min[turn(scene, axis)] = box.min[axis];
            material.boxes[i].max[turn(scene, axis)] = box.max[axis];
        }
    }
    set_material(scene->world, id, &material);
}

static ashlar_material layer(uint8_t bottom, uint8_t top, ashlar_pass pass) {
    return (ashlar_material){
        .pass = pass, .box_count = 1, .boxes = {{{0, bottom, 0}, {16, top, 16}}}};
}

static void define_materials(test_scene *scene) {
    define(scene, SLAB, layer(0, 8, ASHLAR_PASS_OPAQUE));
    define(scene, PLATE, layer(0, 1, ASHLAR_PASS_OPAQUE));
    define(scene, TILE, layer(0, 4, ASHLAR_PASS_OPAQUE));
    define(scene, LINTEL, layer(8, 16, ASHLAR_PASS_OPAQUE));
    define(scene, STAIR,
           (ashlar_material){.box_count = 2,
                             .boxes = {{{0, 0, 0}, {16, 8, 16}}, {{8, 8, 0}, {16, 16, 16}}}});
    define(scene, PANE, (ashlar_material){.box_count = 1, .boxes = {{{0, 0, 0}, {1, 16, 16}}}});
    define(scene, WATER, (ashlar_material){.pass = ASHLAR_PASS_LIQUID});
    define(scene, SHALLOWS, layer(0, 6, ASHLAR_PASS_LIQUID));
    define(scene, GHOST, (ashlar_material){.layers = GHOST_LAYER});
}

bool next_frame(test_scene *scene) {
    static const struct {
        int32_t shift;
        double cell_size;
    } frames[] = {{0, 1}, {1 << 20, 1}, {-(1 << 20), 1}, {0, 0.1}, {-(1 << 20), 2.5}};
    ashlar_world_destroy(scene->world);
    /* Smooth terrain is slow, so boxes and capsules each take three frames of their own: both up
     * axes under marching cubes, and one under dual contouring. */
    const uint32_t taken = scene->body.round ? 1 << 1 | 1 << 6 | 1 << 8 : 1 << 0 | 1 << 3 | 1 << 9;
    while (scene->smooth && scene->frame < 10 && !(taken >> scene->frame & 1)) scene->frame++;
    const int frame = scene->frame++;
    if (frame == 2 * (int)COUNT_OF(frames)) return false;
    scene->up = 1 + frame % 2;
    scene->shift = frames[frame / 2].shift;
    scene->cell_size = frames[frame / 2].cell_size;
    const ashlar_mesh_options *mesh =
        SIZED(ashlar_mesh_options, .mesher = frame / 2 % 2 ? ASHLAR_MESHER_DUAL_CONTOURING
                                                           : ASHLAR_MESHER_MARCHING_CUBES);
    scene->world = new_air_world(SIZED(ashlar_world_options, .cell_size = scene->cell_size,
                                       .mesh = scene->smooth ? mesh : NULL,
                                       .up = scene->up == 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y));
    scene->options = (ashlar_move_options){.struct_size = sizeof scene->options};
    scene->gravity = 20;
    if (scene->body.height == 0) scene->body = BOX_BODY;
    define_materials(scene);
    return true;
}

void check_feet(const test_scene *scene, const double expected[3], const char *file, int line) {
    for (int axis = 0; axis < 3; axis++)
        check_near(scene->result.position[axis], expected[axis], 1e-8, file, line);
}

ashlar_shape shape_of(const test_body *body, int up, double cell_size) {
    const double half_width = body->half_width * cell_size;
    const double half_height = body->height / 2 * cell_size;
    if (!body->round) {
        ashlar_shape box = {.kind = ASHLAR_SHAPE_BOX,
                            .half_extents = {half_width, half_width, half_width}};
        box.half_extents[up] = half_height;
        return box;
    }
    ashlar_shape round = {.kind = ASHLAR_SHAPE_SPHERE, .radius = half_width};
    if (half_height > half_width) {
        round.kind = ASHLAR_SHAPE_CAPSULE;
        round.half_axis[up] = half_height - half_width;
    }
    return round;
}

ashlar_box world_cells(const test_scene *scene, const ashlar_box *cells) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[turn(scene, axis)] = cells->min[axis] + scene->shift;
        box.max[turn(scene, axis)] = cells->max[axis] + scene->shift;
    }
    return box;
}

void build(test_scene *scene, const ashlar_box *cells, ashlar_material_id material) {
    const ashlar_box box = world_cells(scene, cells);
    fill_box(scene->world, &box, material);
}

void build_floor(test_scene *scene) {
    build(scene, BOX(-128, -16, -128, 127, -1, 127), STONE);
}

void sculpt(test_scene *scene, const double center[3], const double half[3],
            const double rotation[4]) {
    double place[3], size[3], turned[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        place[turn(scene, axis)] = (center[axis] + scene->shift) * scene->cell_size;
        size[turn(scene, axis)] = half[axis] * scene->cell_size;
        /* To swap two axes is to look in a mirror, where rotations go the other way. */
        if (rotation) turned[turn(scene, axis)] = scene->up == 1 ? rotation[axis] : -rotation[axis];
    }
    if (rotation) turned[3] = rotation[3];
    ashlar_edit *edit = begin_edit(scene->world);
    assert_ok(rotation ? ashlar_edit_sculpt_box(edit, place, size, turned, STONE)
                       : ashlar_edit_sculpt_sphere(edit, place, size[0], STONE));
    commit_edit(edit);
}

static ashlar_overlay_id add_overlay(test_scene *scene, const ashlar_overlay *overlay) {
    ashlar_edit *edit = begin_edit(scene->world);
    ashlar_overlay_id id;
    assert_ok(ashlar_edit_add_overlay(edit, overlay, &id));
    commit_edit(edit);
    return id;
}

static ashlar_overlay object_of(const test_scene *scene, const double low[3], const double high[3],
                                ashlar_material_id material) {
    ashlar_overlay object = {
        .struct_size = sizeof object, .kind = ASHLAR_OVERLAY_OBJECT, .material = material};
    for (int axis = 0; axis < 3; axis++) {
        object.min[turn(scene, axis)] = (low[axis] + scene->shift) * scene->cell_size;
        object.max[turn(scene, axis)] = (high[axis] + scene->shift) * scene->cell_size;
    }
    return object;
}

ashlar_overlay_id add_object(test_scene *scene, const double low[3], const double high[3],
                             ashlar_material_id material) {
    const ashlar_overlay object = object_of(scene, low, high, material);
    return add_overlay(scene, &object);
}

void move_object(test_scene *scene, ashlar_overlay_id id, const double low[3],
                 const double high[3]) {
    const ashlar_overlay object = object_of(scene, low, high, STONE);
    ashlar_edit *edit = begin_edit(scene->world);
    assert_ok(ashlar_edit_set_overlay(edit, id, &object));
    commit_edit(edit);
}

ashlar_overlay_id add_door(test_scene *scene, const ashlar_box *cells,
                           ashlar_material_id material) {
    return add_overlay(scene, SIZED(ashlar_overlay, .kind = ASHLAR_OVERLAY_CELLS,
                                    .cells = world_cells(scene, cells), .material = material));
}

void forget(test_scene *scene, const ashlar_box *cells) {
    const ashlar_box box = world_cells(scene, cells);
    ashlar_box chunks;
    assert_ok(ashlar_cell_split(box.min, chunks.min, NULL));
    assert_ok(ashlar_cell_split(box.max, chunks.max, NULL));
    unload(scene->world, &chunks);
}

void place(test_scene *scene, double x, double y, double z) {
    const double centre[3] = {x, y + scene->body.height / 2, z};
    memset(scene->velocity, 0, sizeof scene->velocity);
    scene->result.footing = (ashlar_footing){0};
    for (int axis = 0; axis < 3; axis++)
        scene->position[turn(scene, axis)] = (centre[axis] + scene->shift) * scene->cell_size;
}

static ashlar_touch touch_for_test(const test_scene *scene, ashlar_touch touch) {
    const ashlar_touch given = touch;
    for (int axis = 0; axis < 3; axis++) {
        touch.point[axis] = given.point[turn(scene, axis)] / scene->cell_size - scene->shift;
        touch.normal[axis] = given.normal[turn(scene, axis)];
        touch.cell[axis] = given.cell[turn(scene, axis)] - scene->shift;
    }
    return touch;
}

static void keep_result(test_scene *scene, const ashlar_move_result *given) {
    ashlar_move_result *result = &scene->result;
    *result = *given;
    for (int axis = 0; axis < 3; axis++) {
        const int theirs = turn(scene, axis);
        scene->position[axis] = given->position[axis];
        result->position[axis] = given->position[theirs] / scene->cell_size - scene->shift;
        result->push[axis] = given->push[theirs] / scene->cell_size;
        result->carry[axis] = given->carry[theirs] / scene->cell_size;
    }
    result->position[1] -= scene->body.height / 2;
    result->step /= scene->cell_size;
    result->liquid_depth /= scene->cell_size;
    if (given->flags & ASHLAR_MOVED_GROUNDED) result->ground = touch_for_test(scene, given->ground);
    for (uint32_t i = 0; i < given->contact_count; i++)
        result->contacts[i] = touch_for_test(scene, given->contacts[i]);
}

void move(test_scene *scene, double x, double y, double z) {
    double motion[3];
    for (int axis = 0; axis < 3; axis++)
        motion[turn(scene, axis)] = POINT(x, y, z)[axis] * scene->cell_size;
    ashlar_move_options options = scene->options;
    options.step_height *= scene->cell_size;
    options.snap_distance *= scene->cell_size;
    options.push_distance *= scene->cell_size;
    if (scene->rides) options.footing = &scene->result.footing;
    const ashlar_shape shape = shape_of(&scene->body, scene->up, scene->cell_size);
    ashlar_snapshot *snapshot = take_snapshot(scene->world);
    ashlar_move_result result = {.struct_size = sizeof result};
    assert_ok(ashlar_snapshot_move(snapshot, &shape, scene->position, motion, &options, &result));
    ashlar_snapshot_release(snapshot);
    keep_result(scene, &result);
}

double walk(test_scene *scene, double distance, double speed) {
    const int moves = (int)ceil(fabs(distance) / speed);
    double steps = 0;
    for (int i = 0; i < moves; i++) {
        move(scene, distance / moves, -0.01, 0);
        assert_true(scene->result.flags & ASHLAR_MOVED_GROUNDED);
        steps += scene->result.step;
    }
    return steps;
}

bool tick(test_scene *scene, double x, double z, double rate) {
    double *velocity = scene->velocity;
    velocity[0] = x;
    velocity[1] -= scene->gravity / rate;
    velocity[2] = z;
    move(scene, x / rate, velocity[1] / rate, z / rate);
    assert_ok(ashlar_move_clip_velocity(&scene->result, ASHLAR_UP_Y, velocity));
    return scene->result.flags & ASHLAR_MOVED_GROUNDED;
}
