/* Small scenes for the mover, written once and run in many frames.
 *
 * A test speaks in cells, with Y up, near the origin, and places a body by the centre of its feet.
 * A frame shifts all that, may turn Z up, and may give the cells another size. */
#ifndef TESTS_COLLIDE_MOVER_SCENE_H
#define TESTS_COLLIDE_MOVER_SCENE_H

#include "support/support.h"

/* SLAB is half a cell high. A PLATE is a sixteenth high, a TILE a quarter. A LINTEL is the upper
 * half of a cell. A STAIR is a slab and the +X half above it. A PANE is a sixteenth thick in X. */
enum { STONE = 1, SLAB, PLATE, TILE, LINTEL, STAIR, PANE, WATER, SHALLOWS, GHOST };
enum { GHOST_LAYER = 1 << 8 };

typedef struct test_body {
    bool round;
    double half_width;
    double height;
} test_body;

static const test_body BOX_BODY = {false, 0.25, 1.75};
static const test_body CAPSULE_BODY = {true, 0.3, 1.8};

typedef struct test_scene {
    int frame;   /* The next one. */
    bool smooth; /* The frames then take the smooth meshers in turn. */
    int up;
    int32_t shift;
    double cell_size;
    ashlar_world *world;
    ashlar_move_options options; /* In cells. */
    test_body body;
    double position[3]; /* In the world's terms. */
    /* Of the last move, in the test's terms: `position` is that of the feet. */
    ashlar_move_result result;
    bool rides;         /* Each move gets the footing of the last. */
    double velocity[3]; /* For tick(), in cells a second. */
    double gravity;     /* For tick(), in cells a second squared. */
} test_scene;

/* Runs the statement that follows in a fresh world of air for each frame. */
#define EACH_FRAME(name) for (test_scene name##_ = {0}, *(name) = &name##_; next_frame(name);)
/* The same, with a box and then a capsule. */
#define EACH_FRAME_AND_BODY(name)                                                                  \
    for (int round_ = 0; round_ < 2; round_++)                                                     \
        for (test_scene name##_ = {.body = round_ ? CAPSULE_BODY : BOX_BODY}, *(name) = &name##_;  \
             next_frame(name);)

#define assert_feet(scene, x, y, z) check_feet(scene, POINT(x, y, z), __FILE__, __LINE__)
#define assert_flags(scene, expected) assert_int_equal((scene)->result.flags, expected)
#define assert_normal(touch, x, y, z)                                                              \
    assert_true((touch).normal[0] == (x) && (touch).normal[1] == (y) && (touch).normal[2] == (z))

#define PICK(random, ...)                                                                          \
    ((const double[]){__VA_ARGS__})[random_int(                                                    \
        random, 0, (int32_t)COUNT_OF(((const double[]){__VA_ARGS__})) - 1)]

/* Reads [MOVES [SEED]]. There may be no fewer moves than `*moves` has at first. */
bool read_soak_arguments(int argc, char **argv, unsigned long long *moves,
                         unsigned long long *seed);

bool next_frame(test_scene *scene);
void check_feet(const test_scene *scene, const double expected[3], const char *file, int line);
ashlar_shape shape_of(const test_body *body, int up, double cell_size);

ashlar_box world_cells(const test_scene *scene, const ashlar_box *cells);
void build(test_scene *scene, const ashlar_box *cells, ashlar_material_id material);
/* Stone with its top at y = 0, from -128 to 127. */
void build_floor(test_scene *scene);
/* Adds a turned box of stone or, if `rotation` is NULL, a ball whose radius is `half[0]`. */
void sculpt(test_scene *scene, const double center[3], const double half[3],
            const double rotation[4]);
/* Adds an object from `low` to `high`, or a door on `cells`. */
ashlar_overlay_id add_object(test_scene *scene, const double low[3], const double high[3],
                             ashlar_material_id material);
ashlar_overlay_id add_door(test_scene *scene, const ashlar_box *cells, ashlar_material_id material);
void move_object(test_scene *scene, ashlar_overlay_id id, const double low[3],
                 const double high[3]);
/* Makes the chunks of these cells unknown. */
void forget(test_scene *scene, const ashlar_box *cells);

void place(test_scene *scene, double x, double y, double z);
void move(test_scene *scene, double x, double y, double z);
/* Walks `distance` along X in moves of `speed`, pressed down a little. Every move must end on the
 * ground. Returns the sum of the steps taken. */
double walk(test_scene *scene, double distance, double speed);
/* One tick of a game at `rate` ticks a second, as docs/mover.md has it, with this horizontal
 * velocity. Returns whether the body is grounded. */
bool tick(test_scene *scene, double x, double z, double rate);

#endif
