/* Random walks over sculpted terrain, each move held against the triangles of the world's meshes.
 *
 * Usage: test_mover_soak_smooth [MOVES [SEED]] */
#include "collide/mover/mover.h"
#include "collide/mover/mover_hills.h"

#include <math.h>
#include <string.h>

enum { MOVES_A_WALKER = 50, TRAIL_CAPACITY = 1 << 15 };
/* The walkers in each pair of worlds. A move costs far more under dual contouring. */
enum { MARCHING_WALKERS = 990, DUAL_WALKERS = 10 };

static const double TOUCH = 0x1p-20;
/* Of a position 2^20 cells out, with room to spare. */
static const double ROUNDING = 0x1p-27;

static unsigned long long move_count = 1000, seed = 1;

static struct {
    unsigned long long moves, grounded, sloped, walls, steps, unhindered;
} tally;

typedef struct walker {
    test_hills *hills;
    test_body body;
    ashlar_move_options options; /* In world units, as `position` is. */
    double position[3];
    double from[3], motion[3], to[3]; /* The last move, in the terms of the hills. */
    ashlar_move_result result;
    ashlari_move_trace trail;
} walker;

static void require(const walker *w, bool holds, const char *promise) {
    if (holds) return;
    const double cell_size = w->hills->cell_size;
    print_error("seed %llu, move %llu: %s of half width %g and height %g, with axis %d up\n", seed,
                tally.moves, w->body.round ? "capsule" : "box", w->body.half_width, w->body.height,
                w->hills->up);
    print_error("step %g, snap %g, slope %g, flags %u; outcome %u, flags %u\n",
                w->options.step_height / cell_size, w->options.snap_distance / cell_size,
                w->options.slope_cosine, w->options.flags, w->result.outcome, w->result.flags);
    for (int axis = 0; axis < 3; axis++)
        print_error("from %.17g by %.17g to %.17g\n", w->from[axis], w->motion[axis], w->to[axis]);
    fail_msg("broken: %s", promise);
}

static void from_world(const test_hills *hills, const double point[3], double out_point[3]) {
    for (int axis = 0; axis < 3; axis++)
        out_point[axis] = point[axis] / hills->cell_size - hills->corner;
}

static walker new_walker(test_hills *hills, test_random *random) {
    static const test_body bodies[] = {{false, 0.3, 1.8}, {true, 0.3, 1.8},    {true, 0.3, 1.8},
                                       {false, 0.1, 0.3}, {true, 0.125, 0.25}, {true, 0.5, 2},
                                       {false, 0.5, 2},   {true, 1.2, 4}};
    walker w = {.hills = hills, .body = bodies[random_int(random, 0, COUNT_OF(bodies) - 1)]};
    w.options.struct_size = sizeof w.options;
    w.options.flags = random_int(random, 0, 7) ? 0 : ASHLAR_MOVE_STAY_ON_LEDGE;
    w.options.step_height = PICK(random, 0, 0.45, 0.45, 1, 1.5) * hills->cell_size;
    w.options.snap_distance = PICK(random, 0, 0.5, 0.5, 1, 3) * hills->cell_size;
    w.options.slope_cosine = PICK(random, 0, 0, 0, 0.2, 0.9);
    do {
        for (int axis = 0; axis < 3; axis++)
            w.to[axis] =
                random_int(random, 32, 16 * (axis == hills->up ? 20 : HILLS_SIZE - 2)) / 16.0;
    } while (hills_block(hills, &w.body, w.to, w.to, -0.01) || hills_contain(hills, w.to) ||
             hills_block(hills, &(test_body){false, 0.5, 0.5}, w.to, w.to, 0));
    for (int axis = 0; axis < 3; axis++)
        w.position[axis] = (w.to[axis] + hills->corner) * hills->cell_size;
    return w;
}

/* The first move is a long fall. A course is then kept for a while, so that bodies press into what
 * they meet and creep over it. */
static void steer(walker *w, test_random *random, int moves_made) {
    const int up = w->hills->up;
    if (moves_made == 0) w->motion[up] = -20;
    if (moves_made == 0 || (moves_made > 1 && random_int(random, 0, 5) != 0)) return;
    const double speed = pow(10, random_real(random, -3, random_int(random, 0, 49) ? -0.5 : 1.3));
    const double angle =
        random_int(random, 0, 3) ? random_real(random, 0, 6.3) : random_int(random, 0, 7) * atan(1);
    w->motion[0] = speed * cos(angle);
    w->motion[3 - up] = speed * sin(angle);
    const double slant = speed * random_real(random, 0, 1);
    w->motion[up] = PICK(random, 0, -0.01, -0.01, -0.3, -0.3, -slant, slant);
}

static void make_move(walker *w) {
    static double points[TRAIL_CAPACITY][3];
    const test_hills *hills = w->hills;
    const ashlar_shape shape = shape_of(&w->body, hills->up, hills->cell_size);
    double motion[3];
    for (int axis = 0; axis < 3; axis++) motion[axis] = w->motion[axis] * hills->cell_size;
    w->trail = (ashlari_move_trace){.points = points, .capacity = TRAIL_CAPACITY};
    w->result.struct_size = sizeof w->result;
    assert_ok(ashlari_move(hills->snapshot, &shape, w->position, motion, &w->options, &w->trail,
                           &w->result));
    from_world(hills, w->position, w->from);
    from_world(hills, w->result.position, w->to);
    memcpy(w->position, w->result.position, sizeof w->position);
}

static void check_nothing_was_entered(const walker *w) {
    require(w, w->result.outcome == ASHLAR_OUTCOME_HIT || w->result.outcome == ASHLAR_OUTCOME_MISS,
            "the move finishes");
    require(w, !(w->result.flags & ASHLAR_MOVED_OUT_OF_SOLID),
            "no move leaves it in need of a push");
    require(w, !hills_contain(w->hills, w->to), "it ends above the ground");
    require(w, w->trail.count <= TRAIL_CAPACITY, "the trail fits");
    double corner[3] = {w->from[0], w->from[1], w->from[2]};
    for (size_t i = 0; i <= w->trail.count; i++) {
        double next[3];
        from_world(w->hills, i < w->trail.count ? w->trail.points[i] : w->position, next);
        require(w, !hills_block(w->hills, &w->body, corner, next, TOUCH + ROUNDING),
                "it cuts no triangle");
        memcpy(corner, next, sizeof corner);
    }
}

static void check_walk(const walker *w, const ashlar_move_result *before) {
    const int up = w->hills->up;
    const bool grounded = w->result.flags & ASHLAR_MOVED_GROUNDED;
    const bool walked =
        (before->flags & ASHLAR_MOVED_GROUNDED) && w->motion[up] <= 0 &&
        before->ground.normal[up] >= (w->options.slope_cosine ? w->options.slope_cosine : 0.7072);
    if (grounded)
        require(w, hills_block(w->hills, &w->body, w->to, w->to, -8 * TOUCH),
                "the ground is there");
    const double shortfall = hypot(w->to[0] - w->from[0] - w->motion[0],
                                   w->to[3 - up] - w->from[3 - up] - w->motion[3 - up]);
    tally.unhindered += walked && grounded && shortfall < 64 * TOUCH;
    tally.grounded += grounded;
    tally.sloped += grounded && w->result.ground.normal[up] < 0.99;
    tally.walls += (w->result.flags & ASHLAR_MOVED_INTO_WALL) != 0;
    tally.steps += w->result.step > 0;
}

TEST(no_move_ends_inside_the_terrain_or_passes_through_it) {
    test_random random = {seed};
    for (int worlds = 0; tally.moves < move_count; worlds++) {
        const bool is_dual = worlds % 2 == 0;
        test_hills *hills = new_hills(&random, is_dual ? ASHLAR_MESHER_DUAL_CONTOURING
                                                       : ASHLAR_MESHER_MARCHING_CUBES);
        const int walkers = !is_dual ? MARCHING_WALKERS : move_count < 10000 ? 1 : DUAL_WALKERS;
        for (int i = 0; i < walkers && tally.moves < move_count; i++) {
            walker w = new_walker(hills, &random);
            for (int j = 0; j < MOVES_A_WALKER; j++, tally.moves++) {
                const ashlar_move_result before = w.result;
                steer(&w, &random, j);
                make_move(&w);
                check_nothing_was_entered(&w);
                check_walk(&w, &before);
            }
        }
        free_hills(hills);
    }
    print_message(
        "%llu moves on sculpted terrain: %llu grounded (%llu on slopes), %llu walked as asked, "
        "%llu into walls, %llu with steps\n",
        tally.moves, tally.grounded, tally.sloped, tally.unhindered, tally.walls, tally.steps);
    assert_true(tally.unhindered > move_count / 5 && tally.sloped > move_count / 10);
    assert_true(tally.walls > move_count / 100 && tally.steps > 0);
}

int main(int argc, char **argv) {
    if (!read_soak_arguments(argc, argv, &move_count, &seed)) return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_move_ends_inside_the_terrain_or_passes_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
