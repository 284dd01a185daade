/* Random walks through random caves, each move held against the dense array of mover_cave.h, and
 * through sealed rooms in which blocks and doors land on the body.
 *
 * Usage: test_mover_soak [MOVES [SEED]] */
#include "collide/mover/mover.h"
#include "collide/mover/mover_cave.h"
#include "collide/mover/mover_room.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOVES_A_WALKER = 100, WALKERS_A_CAVE = 100, TRAIL_CAPACITY = 1 << 15 };
/* These moves are made again with no fast path. */
enum { COMPARED_ONE_IN = 3 };

static const double TOUCH = 0x1p-20;
/* Of a position 2^20 cells out, with room to spare. */
static const double ROUNDING = 0x1p-27;

static unsigned long long move_count = 60000, seed = 1;

typedef struct walker {
    const test_cave *cave;
    test_body body;
    ashlar_move_options options; /* In cells. */
    double position[3];          /* In the world's terms. */
    /* The last move, in the cave's terms. */
    double from[3], motion[3], to[3];
    ashlar_move_result result;
    ashlari_move_trace trail;
} walker;

/* How often the checks that apply only to some moves were made. */
static struct {
    unsigned long long moves, flat, long_flat, sliding, grounded, steps, ledges, castless;
} tally;

static void require(const walker *w, bool holds, const char *promise) {
    if (holds) return;
    print_error("seed %llu, move %llu: %s of half width %g and height %g\n", seed, tally.moves,
                w->body.round ? "capsule" : "box", w->body.half_width, w->body.height);
    print_error("step %g, snap %g, slope %g, flags %u; outcome %u, flags %u\n",
                w->options.step_height, w->options.snap_distance, w->options.slope_cosine,
                w->options.flags, w->result.outcome, w->result.flags);
    for (int axis = 0; axis < 3; axis++)
        print_error("from %.17g by %.17g to %.17g\n", w->from[axis], w->motion[axis], w->to[axis]);
    for (size_t i = 0; i < w->trail.count && i < 20; i++) {
        double corner[3];
        cave_point_from_world(w->cave, w->trail.points[i], corner);
        print_error("through %.9f %.9f %.9f\n", corner[0], corner[1], corner[2]);
    }
    fail_msg("broken: %s", promise);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void make_move(walker *w) {
    static double points[TRAIL_CAPACITY][3];
    const test_cave *cave = w->cave;
    const ashlar_shape shape = shape_of(&w->body, cave->up, cave->cell_size);
    ashlar_move_options options = w->options;
    options.step_height *= cave->cell_size;
    options.snap_distance *= cave->cell_size;
    double motion[3];
    cave_vector_to_world(cave, w->motion, motion);
    w->trail = (ashlari_move_trace){.points = points, .capacity = TRAIL_CAPACITY};
    w->result.struct_size = sizeof w->result;
    assert_ok(
        ashlari_move(cave->snapshot, &shape, w->position, motion, &options, &w->trail, &w->result));
    cave_point_from_world(cave, w->position, w->from);
    cave_point_from_world(cave, w->result.position, w->to);
    if (tally.moves % COMPARED_ONE_IN == 0) {
        ashlari_move_trace slow = {.takes_no_fast_path = true};
        ashlar_move_result general = {.struct_size = sizeof general};
        assert_ok(
            ashlari_move(cave->snapshot, &shape, w->position, motion, &options, &slow, &general));
        require(w, same_bytes(&general, &w->result, sizeof general), "fast paths change nothing");
        tally.castless += w->trail.cast_count == 0;
    }
    memcpy(w->position, w->result.position, sizeof w->position);
}

/* The trail is only a witness: a free line from the start to the end, wherever it came from. */
static void check_nothing_was_entered(const walker *w) {
    require(w, !cave_blocks(w->cave, &w->body, w->to, w->to, TOUCH / 16), "ends outside solids");
    require(w, w->trail.count <= TRAIL_CAPACITY, "the trail fits");
    double corner[3] = {w->from[0], w->from[1], w->from[2]};
    for (size_t i = 0; i <= w->trail.count; i++) {
        double next[3];
        cave_point_from_world(w->cave, i < w->trail.count ? w->trail.points[i] : w->position, next);
        require(w, !cave_blocks(w->cave, &w->body, corner, next, TOUCH + ROUNDING),
                "crosses no solid");
        memcpy(corner, next, sizeof corner);
    }
}

static bool floor_is_clear(const walker *w, const double from[3], const double to[3]) {
    return w->motion[1] <= 0 && cave_floor_is_flat(w->cave, &w->body, from, to) &&
           !cave_blocks(w->cave, &w->body, from, to, ROUNDING);
}

/* The most of the motion, up to a hundredth of a cell, that one axis alone leaves open from here.
 */
static double open_way(const walker *w, const double from[3]) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis += 2) {
        double aside[3] = {from[0], from[1], from[2]};
        aside[axis] += copysign(0.01, w->motion[axis]);
        if (fabs(w->motion[axis]) > 32 * TOUCH && floor_is_clear(w, from, aside))
            longest = fmax(longest, fmin(fabs(w->motion[axis]), 0.01));
    }
    return longest;
}

static void check_flat_floors_stop_nothing(const walker *w) {
    const double goal[3] = {w->from[0] + w->motion[0], w->from[1], w->from[2] + w->motion[2]};
    if (floor_is_clear(w, w->from, goal)) {
        tally.flat++;
        tally.long_flat += fabs(w->motion[0]) > 30;
        for (int axis = 0; axis < 3; axis++)
            require(w, fabs(w->to[axis] - goal[axis]) < 4 * ROUNDING,
                    "a clear floor stops nothing");
        require(w, w->result.flags == ASHLAR_MOVED_GROUNDED, "a clear floor is only ground");
        return;
    }
    const double open = w->options.flags ? 0 : open_way(w, w->from);
    if (open == 0) return;
    tally.sliding++;
    /* It slides, or steps, or has got to a nook that leaves less open. */
    const double moved =
        hypot(hypot(w->to[0] - w->from[0], w->to[2] - w->from[2]), w->to[1] - w->from[1]);
    require(w, moved > open / 2 || (moved > TOUCH && open_way(w, w->to) < open),
            "a wall does not snag");
}

static void check_report(const walker *w, bool stood_firm) {
    const ashlar_move_result *result = &w->result;
    require(w, result->outcome == ASHLAR_OUTCOME_HIT || result->outcome == ASHLAR_OUTCOME_MISS,
            "the move finishes");
    require(w, !(result->flags & ASHLAR_MOVED_OUT_OF_SOLID), "no move leaves it in need of a push");
    const bool grounded = result->flags & ASHLAR_MOVED_GROUNDED;
    if (grounded) {
        require(w, cave_confirms_touch(w->cave, &w->body, w->to, &result->ground, 8 * TOUCH),
                "the ground is there");
    }
    if (stood_firm && w->motion[1] <= 0 && w->options.flags)
        require(w, grounded, "it stays on the ledge");
    if (w->options.step_height == 0) require(w, result->step == 0, "zero is no step");
    if (w->options.step_height == 0 && !w->body.round)
        require(w, w->to[1] - w->from[1] < fmax(w->motion[1], 0) + TOUCH, "a box gains no height");
    tally.grounded += grounded;
    tally.steps += result->step > 0;
    tally.ledges += (result->flags & ASHLAR_MOVED_TO_LEDGE) != 0;
}

static walker new_walker(const test_cave *cave, test_random *random) {
    static const test_body bodies[] = {{false, 0.25, 1.75}, {true, 0.3, 1.8}, {false, 0.3, 1.8},
                                       {true, 0.3, 1.8},    {false, 0.5, 2},  {true, 0.5, 2},
                                       {false, 0.1, 0.3},   {true, 0.4, 0.8}, {true, 0.125, 0.25},
                                       {false, 0.7, 1},     {true, 0.65, 1.5}};
    walker w = {.cave = cave, .body = bodies[random_int(random, 0, COUNT_OF(bodies) - 1)]};
    w.options.struct_size = sizeof w.options;
    w.options.flags = random_int(random, 0, 4) ? 0 : ASHLAR_MOVE_STAY_ON_LEDGE;
    w.options.step_height = PICK(random, 0, 0.1, 0.5, 0.6, 1, 1.5);
    w.options.snap_distance = PICK(random, 0, 0.3, 0.5, 1, 3);
    w.options.slope_cosine = PICK(random, 0, 0, 0.2, 0.9, 1);
    const bool in_hall = random_int(random, 0, 9) == 0;
    do {
        /* Sixteenths make exact fits and ties common. */
        w.to[0] = random_int(random, 0, 16 * CAVE_LENGTH) / 16.0;
        w.to[1] = (in_hall ? 0 : random_int(random, 0, CAVE_HEIGHT)) + w.body.height / 2;
        w.to[2] = random_int(random, 0, 16 * (in_hall ? 6 : CAVE_WIDTH)) / 16.0;
    } while (cave_blocks(cave, &w.body, w.to, w.to, ROUNDING));
    cave_point_to_world(cave, w.to, w.position);
    return w;
}

/* A course is kept for a while, so that bodies press into what they meet and creep over it. */
static void steer(walker *w, test_random *random) {
    if (w->result.outcome != ASHLAR_OUTCOME_NONE && random_int(random, 0, 3) != 0) return;
    const double speed = pow(10, random_real(random, -4, 2));
    const bool on_grid = random_int(random, 0, 2) == 0;
    double horizontal[2];
    for (int i = 0; i < 2; i++)
        horizontal[i] = on_grid ? random_int(random, -1, 1) : random_real(random, -1, 1);
    const double scale = speed / fmax(hypot(horizontal[0], horizontal[1]), 0.01);
    w->motion[0] = horizontal[0] * scale;
    w->motion[2] = horizontal[1] * scale;
    const double slant = speed * random_real(random, 0, 1);
    w->motion[1] = PICK(random, 0, -0.01, -0.3, -0.3, -slant, -slant, slant);
}

TEST(no_move_enters_a_solid_or_snags) {
    test_random random = {seed};
    while (tally.moves < move_count) {
        test_cave *cave = new_cave(&random);
        for (int i = 0; i < WALKERS_A_CAVE && tally.moves < move_count; i++) {
            walker w = new_walker(cave, &random);
            for (int j = 0; j < MOVES_A_WALKER; j++, tally.moves++) {
                const bool stood_firm =
                    (w.result.flags & ASHLAR_MOVED_GROUNDED) &&
                    w.result.ground.normal[cave->up] >=
                        (w.options.slope_cosine ? w.options.slope_cosine : 0.7072);
                steer(&w, &random);
                make_move(&w);
                check_nothing_was_entered(&w);
                check_flat_floors_stop_nothing(&w);
                check_report(&w, stood_firm);
            }
        }
        free_cave(cave);
    }
    print_message("%llu moves: %llu grounded, %llu on clear floors (%llu long), %llu slides, "
                  "%llu with steps, %llu at ledges\n",
                  tally.moves, tally.grounded, tally.flat, tally.long_flat, tally.sliding,
                  tally.steps, tally.ledges);
    assert_true(tally.flat > move_count / 10 && tally.sliding > move_count / 100);
    assert_true(tally.long_flat > 0 && tally.steps > 0 && tally.ledges > 0);
    assert_true(tally.castless > move_count / COMPARED_ONE_IN / 10);
}

/* Finds two neighbouring flat tops such that the body can rise, move horizontally and sink from the
 * middle of the first to the middle of the second. */
static bool pick_walk_edge(walker *w, test_random *random, double out_goal[3]) {
    const int32_t limits[3] = {CAVE_LENGTH - 1, CAVE_HEIGHT - 1, CAVE_WIDTH - 1};
    int32_t a[3], b[3];
    for (int axis = 0; axis < 3; axis++) {
        a[axis] = random_int(random, 0, limits[axis]);
        b[axis] = a[axis] + random_int(random, axis == 1 ? -3 : -1, 1);
        w->to[axis] = a[axis] + 0.5;
        out_goal[axis] = b[axis] + 0.5;
    }
    w->to[1] = cave_flat_top(w->cave, a[0], a[1], a[2]) + w->body.height / 2;
    out_goal[1] = cave_flat_top(w->cave, b[0], b[1], b[2]) + w->body.height / 2;
    const double rise = out_goal[1] - w->to[1];
    if (!(rise <= w->options.step_height && -rise <= w->options.snap_distance)) return false;
    /* Edges with no rise are the commonest and the least likely to fail, so skip most. */
    if ((a[0] == b[0] && a[2] == b[2]) || (rise == 0 && random_int(random, 0, 9))) return false;
    const double top = fmax(w->to[1], out_goal[1]);
    const double way[4][3] = {{w->to[0], w->to[1], w->to[2]},
                              {w->to[0], top, w->to[2]},
                              {out_goal[0], top, out_goal[2]},
                              {out_goal[0], out_goal[1], out_goal[2]}};
    for (int i = 0; i < 3; i++) {
        if (cave_blocks(w->cave, &w->body, way[i], way[i + 1], ROUNDING)) return false;
    }
    cave_point_to_world(w->cave, w->to, w->position);
    return true;
}

/* Whether another riser follows the upper end of a walk edge, so that the two may be too steep. */
static bool may_be_in_a_flight(const walker *w, const double goal[3]) {
    const double *upper = goal[1] > w->to[1] ? goal : w->to, *lower = upper == goal ? w->to : goal;
    const test_body plate = {false, 0.5, 0.01};
    const double from[3] = {upper[0], upper[1] - w->body.height / 2 + 0.01, upper[2]};
    const double to[3] = {2 * upper[0] - lower[0], from[1], 2 * upper[2] - lower[2]};
    return upper[1] > lower[1] &&
           (cave_blocks(w->cave, &plate, from, POINT(to[0], to[1], from[2]), ROUNDING) ||
            cave_blocks(w->cave, &plate, from, POINT(from[0], to[1], to[2]), ROUNDING));
}

static void follow_edge(walker *w, const double goal[3], double speed) {
    for (int moves = 0; moves < 10 + 3 / speed; moves++) {
        const double left = hypot(goal[0] - w->to[0], goal[2] - w->to[2]);
        if (left < TOUCH && fabs(goal[1] - w->to[1]) < TOUCH) return;
        const double share = left > speed ? speed / left : 1;
        for (int axis = 0; axis < 3; axis++)
            w->motion[axis] = axis == 1 ? -0.05 : (goal[axis] - w->to[axis]) * share;
        make_move(w);
    }
    print_error("the goal was %g %g %g\n", goal[0], goal[1], goal[2]);
    require(w, false, "a walk edge can be carried out");
}

TEST(every_walk_edge_can_be_carried_out) {
    enum { EDGES_A_CAVE = 300 };
    test_random random = {seed};
    unsigned long long edges = 0;
    for (; edges < move_count / 100; edges += EDGES_A_CAVE) {
        test_cave *cave = new_cave(&random);
        for (int i = 0; i < EDGES_A_CAVE; i++) {
            walker w = {.cave = cave, .body = i % 3 ? CAPSULE_BODY : BOX_BODY};
            w.options.struct_size = sizeof w.options;
            w.options.step_height = PICK(&random, 0.5, 1);
            w.options.snap_distance = PICK(&random, 0.5, 1, 3);
            double goal[3];
            while (!pick_walk_edge(&w, &random, goal)) continue;
            if (may_be_in_a_flight(&w, goal)) w.options.slope_cosine = 0.01;
            follow_edge(&w, goal, pow(10, random_real(&random, -2.5, 0.5)));
        }
        free_cave(cave);
    }
    print_message("%llu walk edges\n", edges);
}

typedef struct prisoner {
    test_room room;
    test_body body;
    ashlar_move_options options;
    bool keeps_floats; /* Its host rounds its position after each move. */
    double center[3];  /* In the room's terms. */
} prisoner;

static struct {
    unsigned long long rooms, drops, moves, pushes, stuck;
} room_tally;

/* The most that rounding a position in the room to a float moves it, in cells. */
static double float_rounding(const test_room *room) {
    return (abs(room->corner) + 5) * 0x1p-24;
}

static prisoner new_prisoner(test_random *random) {
    static const test_body bodies[] = {{false, 0.3, 1.8}, {true, 0.3, 1.8}, {false, 0.25, 1.75},
                                       {false, 0.1, 0.3}, {true, 0.4, 0.8}, {true, 0.125, 0.25}};
    prisoner p = {.room = new_room(random), .options.struct_size = sizeof p.options};
    p.body = bodies[random_int(random, 0, COUNT_OF(bodies) - 1)];
    p.options.flags = random_int(random, 0, 3) ? 0 : ASHLAR_MOVE_STAY_ON_LEDGE;
    p.options.step_height = p.options.snap_distance = PICK(random, 0, 0.6, 1) * p.room.cell_size;
    p.options.push_distance = PICK(random, 0, 0, 20) * p.room.cell_size;
    p.keeps_floats = float_rounding(&p.room) < p.body.half_width / 8 && random_int(random, 0, 1);
    for (int axis = 0; axis < 3; axis++) p.center[axis] = p.room.size[axis] / 2.0;
    return p;
}

static void require_in_room(bool holds, const char *promise) {
    if (!holds) fail_msg("seed %llu, move %llu in rooms: %s", seed, room_tally.moves, promise);
}

/* Most moves end against a wall, where a push is most likely to cross it. False if it is stuck. */
static bool move_prisoner(prisoner *p, test_random *random) {
    const test_room *room = &p->room;
    const double speed = PICK(random, 0, 0.05, 1, 5) * room->cell_size;
    double start[3], motion[3];
    for (int axis = 0; axis < 3; axis++) {
        start[axis] = (p->center[axis] + room->corner) * room->cell_size;
        if (p->keeps_floats) start[axis] = (float)start[axis];
        motion[axis] = speed * random_real(random, -1, axis == room->up ? 0.4 : 1);
    }
    const ashlar_shape shape = shape_of(&p->body, room->up, room->cell_size);
    ashlar_snapshot *snapshot = take_snapshot(room->world);
    ashlar_move_result result = {.struct_size = sizeof result};
    assert_ok(ashlar_snapshot_move(snapshot, &shape, start, motion, &p->options, &result));
    ashlar_snapshot_release(snapshot);

    double from[3];
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = start[axis] / room->cell_size - room->corner;
        p->center[axis] = result.position[axis] / room->cell_size - room->corner;
    }
    const bool stuck = result.outcome == ASHLAR_OUTCOME_OVERLAP;
    const double rounding = stuck && p->keeps_floats ? float_rounding(room) : 0;
    require_in_room(room_holds(room, &p->body, p->center, rounding + 2 * TOUCH),
                    "no body gets out");
    if (stuck) {
        assert_memory_equal(result.position, start, sizeof start);
    } else {
        require_in_room(!room_drops_overlap(room, &p->body, p->center, 2 * TOUCH), "it ends free");
        room_tally.pushes += room_drops_overlap(room, &p->body, from, 0x1p-10);
    }
    room_tally.stuck += stuck;
    room_tally.moves++;
    return !stuck;
}

TEST(no_block_or_door_puts_a_body_outside_a_sealed_room) {
    enum { ROUNDS_A_ROOM = 50 };
    test_random random = {seed};
    for (; room_tally.drops < move_count / 10; room_tally.rooms++) {
        prisoner p = new_prisoner(&random);
        for (int round = 0; round < ROUNDS_A_ROOM; round++) {
            const int before = p.room.drop_count;
            for (int i = random_int(&random, 0, 3) ? 1 : 2; i > 0; i--)
                room_drop(&p.room, &random, p.center);
            room_tally.drops += (unsigned)(p.room.drop_count - before);
            if (!move_prisoner(&p, &random) || p.room.drop_count == MAX_DROPS) room_clear(&p.room);
            move_prisoner(&p, &random);
        }
        ashlar_world_destroy(p.room.world);
    }
    print_message("%llu blocks and doors dropped in %llu sealed rooms: of %llu moves, %llu pushed "
                  "a body out of one, %llu found no way, and none left the room\n",
                  room_tally.drops, room_tally.rooms, room_tally.moves, room_tally.pushes,
                  room_tally.stuck);
    assert_true(room_tally.pushes > room_tally.drops / 4 && room_tally.stuck > 0);
}

int main(int argc, char **argv) {
    if (!read_soak_arguments(argc, argv, &move_count, &seed)) return 2;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_move_enters_a_solid_or_snags),
        cmocka_unit_test(every_walk_edge_can_be_carried_out),
        cmocka_unit_test(no_block_or_door_puts_a_body_outside_a_sealed_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
