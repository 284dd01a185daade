/* Random worlds: every path can be carried out, and the planner misses none that a flood finds.
 * An argument sets the number of seeds. */
#include "nav/flood.h"
#include "nav/trip.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRIPS = 12, KEY = 1 };

static const ashlar_profile profiles[] = {
    {.radius = 0.3, .height = 1.8, .step_height = 1},
    {.radius = 0.3,
     .height = 1.8,
     .step_height = 0.6,
     .jump_height = 1.5,
     .drop_height = 4,
     .door_keys = KEY},
    {.radius = 0.55, .height = 1.3, .step_height = 0.5, .drop_height = 2},
    {.half_extents = {0.8, 0.3},
     .height = 0.9,
     .step_height = 0.75,
     .jump_height = 2,
     .door_keys = KEY},
    {.gait = ASHLAR_GAIT_FLY, .radius = 0.55, .door_keys = KEY},
    {.half_extents = {0.3, 0.55}, .height = 2.2, .step_height = 1, .drop_height = 3},
    {.gait = ASHLAR_GAIT_FLY, .half_extents = {0.8, 0.3}, .height = 1.6}};

/* The flood cannot judge these, which fit gaps exactly or do more than it does. */
static const ashlar_profile other_profiles[] = {
    {.radius = 0.5, .height = 2, .step_height = 1, .jump_height = 2, .drop_height = 3},
    {.half_extents = {0.25, 0.5},
     .height = 1,
     .step_height = 0.5,
     .max_slope = 0.7,
     .drop_height = 1},
    {.radius = 0.25,
     .height = 1.5,
     .step_height = 0.5,
     .drop_height = 2,
     .climb_height = 9,
     .flags = ASHLAR_PROFILE_SWIMS},
    {.gait = ASHLAR_GAIT_FLY, .radius = 0.5, .flags = ASHLAR_PROFILE_SWIMS}};

static uint64_t seed_count = 2 * COUNT_OF(profiles);
static uint64_t first_seed;

/* A capsule between a step and a pane; a path on stale tiles that the mover slides around; a
 * capsule that is a hair from the corner of a second step; a box that meets two steps in one spot;
 * a capsule that falls past a step; a path on stale tiles over a narrow new gap; a capsule in a
 * groove before a step. */
static const uint64_t hard_seeds[] = {163, 171, 228, 504, 514, 535, 28};

typedef struct trial {
    land scene;
    flood *fill;
    test_random random;
    ashlar_material_id cells[FLOOD_WIDTH][FLOOD_HEIGHT][FLOOD_WIDTH];
    size_t overlay_count;
    int32_t overlays[8][2][3]; /* The solid ones, in quarter cells. */
} trial;

static ashlar_box random_box(trial *run, int32_t wide, int32_t high) {
    ashlar_box box;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t size = axis == 1 ? FLOOD_HEIGHT : FLOOD_WIDTH;
        const int32_t length = random_int(&run->random, 1, axis == 1 ? high : wide);
        box.min[axis] = random_int(&run->random, 0, size - length);
        if (axis == 1) box.min[1] = random_int(&run->random, 0, box.min[1]);
        box.max[axis] = box.min[axis] + length - 1;
    }
    return box;
}

static void fill_cells(trial *run, const ashlar_box *box, ashlar_material_id material) {
    land_fill(&run->scene, box, material);
    EACH_POINT (at, box) run->cells[at[0]][at[1]][at[2]] = material;
}

static void edit_randomly(trial *run, int count) {
    static const ashlar_material_id materials[] = {ROCK, ROCK,  ROCK, MUD,      ASHLAR_AIR,
                                                   SLAB, STAIR, PANE, HIGH_SLAB};
    for (int i = 0; i < count; i++) {
        const ashlar_material_id material =
            materials[random_int(&run->random, 0, COUNT_OF(materials) - 1)];
        const bool is_wall = i % 7 == 0;
        ashlar_box box =
            random_box(run, is_wall ? 16 : 6, is_wall ? 8 : 1 + (material == ASHLAR_AIR));
        if (is_wall) box.max[i & 2] = box.min[i & 2];
        fill_cells(run, &box, material);
    }
}

static void add_overlays(trial *run, const ashlar_profile *profile) {
    for (int i = 0; i < 6; i++) {
        const ashlar_box box = random_box(run, 3, 3);
        int32_t (*quarters)[3] = run->overlays[run->overlay_count];
        double ends[2][3];
        for (int axis = 0; axis < 3; axis++) {
            quarters[0][axis] = 4 * box.min[axis] + (i % 2 ? random_int(&run->random, 0, 1) : 0);
            quarters[1][axis] =
                4 * box.max[axis] + 4 - (i % 2 ? random_int(&run->random, 0, 2) : 0);
            for (int k = 0; k < 2; k++) ends[k][axis] = quarters[k][axis] / 4.0;
        }
        if (i % 2) {
            land_add_object(&run->scene, ends[0], ends[1]);
        } else {
            land_add_door(&run->scene, &box, WOOD, KEY, true);
        }
        run->overlay_count += i % 2 || !profile->door_keys;
    }
}

/* Objects in the rock under the room change no route, but have its tiles built in pieces. */
static void bury_objects(trial *run, uint64_t seed) {
    test_random random = {seed};
    for (int i = 0; i < 250; i++) {
        double ends[2][3];
        for (int axis = 0; axis < 3; axis++) {
            ends[0][axis] = axis == 1 ? random_int(&random, -512, -257) / 1024.0
                                      : random_int(&random, 0, 1024 * FLOOD_WIDTH) / 1024.0;
            ends[1][axis] = ends[0][axis] + 0.25;
        }
        land_add_object(&run->scene, ends[0], ends[1]);
    }
}

static void copy_to_flood(const trial *run) {
    static const int32_t parts[][3][2][3] = {
        [ROCK] = {{{0, 0, 0}, {4, 4, 4}}},
        [MUD] = {{{0, 0, 0}, {4, 4, 4}}},
        [SLAB] = {{{0, 0, 0}, {4, 2, 4}}},
        [STAIR] = {{{0, 0, 0}, {4, 2, 4}}, {{2, 2, 0}, {4, 4, 4}}},
        [PANE] = {{{0, 0, 1}, {4, 4, 2}}},
        [HIGH_SLAB] = {{{0, 3, 0}, {4, 4, 4}}}};
    flood_set(run->fill, AT(0, 0, 0), AT(4 * FLOOD_WIDTH, 4 * FLOOD_HEIGHT, 4 * FLOOD_WIDTH),
              false);
    EACH_POINT (at, BOX(0, 0, 0, FLOOD_WIDTH - 1, FLOOD_HEIGHT - 1, FLOOD_WIDTH - 1)) {
        for (const int32_t (*part)[2][3] = parts[run->cells[at[0]][at[1]][at[2]]]; (*part)[1][0];
             part++) {
            int32_t ends[2][3];
            for (int i = 0; i < 6; i++) ends[i / 3][i % 3] = 4 * at[i % 3] + (*part)[i / 3][i % 3];
            flood_set(run->fill, ends[0], ends[1], true);
        }
    }
    for (size_t i = 0; i < run->overlay_count; i++)
        flood_set(run->fill, run->overlays[i][0], run->overlays[i][1], true);
}

/* These run exactly along the lines at which heights change, as the flood's never do. */
static void make_aligned_trips(trial *run) {
    for (int i = 0; i < TRIPS / 2; i++) {
        double ends[2][3];
        for (int k = 0; k < 6; k++)
            ends[k / 3][k % 3] =
                random_int(&run->random, 0, 2 * (k % 3 == 1 ? FLOOD_HEIGHT / 2 : FLOOD_WIDTH)) /
                2.0;
        if (i % 2) ends[1][i & 2] = ends[0][i & 2];
        land_travel_as_is(&run->scene, ends[0], ends[1],
                          SIZED(ashlar_search_options, .place_distance = 9));
    }
}

/* The flood knows no slope limit, so only that may bar a trip that it makes. */
static void expect_path_at_any_slope(trial *run, const double start[3], const double goal[3]) {
    const ashlar_profile limited = run->scene.profile;
    assert_int_equal(limited.gait, ASHLAR_GAIT_WALK);
    ashlar_profile unlimited = limited;
    unlimited.max_slope = 100;
    land_set_profile(&run->scene, unlimited);
    assert_int_equal(land_travel(&run->scene, start, goal).route, ASHLAR_ROUTE_FOUND);
    land_set_profile(&run->scene, limited);
    update_world(run->scene.world);
}

/* Counts the trips that the flood makes, and those that the planner refuses. */
static void make_trips(trial *run, const ashlar_profile *profile, int counts[2]) {
    double start[3];
    copy_to_flood(run);
    if (!flood_run(run->fill, profile, &run->random, start)) return;
    for (int i = 0; i < TRIPS; i++) {
        double goal[3];
        const bool reached = flood_pick(run->fill, &run->random, goal);
        update_world(run->scene.world);
        const trip made =
            land_travel_as_is(&run->scene, start, goal,
                              SIZED(ashlar_search_options, .place_distance = 1.0 / 256,
                                    .flags = i % 4 == 3   ? ASHLAR_SEARCH_SHOW_STEPS
                                             : i % 4 == 2 ? ASHLAR_SEARCH_PARTIAL
                                                          : 0,
                                    .corner_margin = i % 3 == 0 ? 0.2 : 0));
        if (reached && made.route != ASHLAR_ROUTE_FOUND) expect_path_at_any_slope(run, start, goal);
        assert_true(made.route == ASHLAR_ROUTE_FOUND || made.route == ASHLAR_ROUTE_NO_PATH);
        counts[0] += reached;
        counts[1] += made.route == ASHLAR_ROUTE_NO_PATH;
    }
    make_aligned_trips(run);
    /* Until the update, the tiles know nothing of these. */
    edit_randomly(run, 6);
    for (int i = 0; i < TRIPS / 3; i++) {
        double goal[3];
        flood_pick(run->fill, &run->random, goal);
        land_travel_as_is(&run->scene, start, goal, NULL);
    }
}

TEST(paths_can_be_carried_out_and_none_is_missed) {
    static trial run;
    int counts[2] = {0};
    flood *fill = flood_create();
    for (uint64_t turn = 0; turn < seed_count + COUNT_OF(hard_seeds); turn++) {
        const uint64_t seed = turn < seed_count ? first_seed + turn : hard_seeds[turn - seed_count];
        const ashlar_profile *profile = &profiles[seed % COUNT_OF(profiles)];
        memset(&run, 0, sizeof run);
        run.fill = fill;
        run.random.state = seed;
        run.scene =
            land_create(seed % 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y, 1, random_int(&run.random, -16, 15));
        fill_cells(&run, BOX(0, 0, 0, FLOOD_WIDTH - 1, FLOOD_HEIGHT - 1, FLOOD_WIDTH - 1),
                   ASHLAR_AIR);
        land_set_profile(&run.scene, *profile);
        edit_randomly(&run, profile->gait == ASHLAR_GAIT_FLY ? 400 : 90);
        add_overlays(&run, profile);
        if (turn < seed_count && seed % 5 == 1) bury_objects(&run, seed);
        for (int round = 0; round < 2; round++) make_trips(&run, profile, counts);
        for (int i = 0; i < 8; i++) {
            const ashlar_box box = random_box(&run, i % 2 ? 8 : 2, i % 2 ? 2 : 8);
            land_fill(&run.scene, &box, i % 2 ? WATER : LADDER);
        }
        land_set_profile(&run.scene, other_profiles[seed % COUNT_OF(other_profiles)]);
        update_world(run.scene.world);
        for (int round = 0; round < 4; round++) make_aligned_trips(&run);
        ashlar_world_destroy(run.scene.world);
    }
    flood_destroy(fill);
    print_message("%d trips that the flood makes, %d with no path\n", counts[0], counts[1]);
    assert_true(counts[0] > 8 * (int)seed_count && counts[1] > (int)seed_count);
}

/* Lays treads from x = 2 to 5 between two floors, the first at a height of 3, and returns that of
 * the second. Rough ones do not span the room. All sizes are whole quarter cells. */
static double lay_treads(const land *scene, test_random *random, double step, bool is_rough) {
    const int32_t rise = (int32_t)(4 * step);
    double tops[12];
    for (int32_t z = 0; z < 12; z++) tops[z] = 3;
    land_add_object(scene, POINT(0, 0, 0), POINT(2, 3, 3));
    for (int32_t x = 8, x_end; x < 20; x = x_end) {
        x_end = (int32_t)fmin(x + random_int(random, 1, 4), 20);
        for (int32_t z = 0; z < 12;) {
            const int32_t z_end = is_rough ? (int32_t)fmin(z + random_int(random, 1, 6), 12) : 12;
            const double top = fmin(fmax(tops[z] + random_int(random, -rise, rise) / 4.0, 0.25), 7);
            land_add_object(scene, POINT(x / 4.0, 0, z / 4.0),
                            POINT(x_end / 4.0, top, z_end / 4.0));
            while (z < z_end) tops[z++] = top;
        }
    }
    land_add_object(scene, POINT(5, 0, 0), POINT(10, tops[6], 3));
    return tops[6];
}

/* This is where the planner's slope rule and the mover's are likeliest to part. */
TEST(paths_over_narrow_treads_can_be_carried_out_at_any_pace) {
    static const ashlar_profile walkers[] = {
        {.radius = 0.3, .height = 1.8, .step_height = 1},
        {.radius = 0.25, .height = 1.5, .step_height = 0.5},
        {.radius = 0.55, .height = 2, .step_height = 0.6},
        {.half_extents = {0.25, 0.3}, .height = 1.8, .step_height = 0.75},
        {.radius = 0.5, .height = 2, .step_height = 1, .max_slope = 0.7}};
    /* The footprint rests on a tread beside the centre; in the last three, by a hair. */
    static const uint64_t hard[] = {4, 40, 200, 496, 788};
    const uint64_t count = 8 * seed_count;
    uint64_t found = 0;
    for (uint64_t turn = 0; turn < count + COUNT_OF(hard); turn++) {
        const uint64_t seed = turn < count ? first_seed + turn : hard[turn - count];
        test_random random = {seed};
        land scene = land_create(seed % 2 ? ASHLAR_UP_Z : ASHLAR_UP_Y, 1, 3);
        land_fill(&scene, BOX(0, 0, 0, 9, 9, 2), ASHLAR_AIR);
        const ashlar_profile *walker = &walkers[seed % COUNT_OF(walkers)];
        const double top = lay_treads(&scene, &random, walker->step_height, seed % 3 != 0);
        land_set_profile(&scene, *walker);
        scene.pace = random_real(&random, 0.03, 0.2);
        const double *near = POINT(1, 3, random_real(&random, 1, 2));
        const double *far = POINT(7, top, 1.5);
        found += land_travel(&scene, near, far).route == ASHLAR_ROUTE_FOUND;
        found += land_travel(&scene, far, near).route == ASHLAR_ROUTE_FOUND;
        ashlar_world_destroy(scene.world);
    }
    print_message("%d trips had a path\n", (int)found);
    assert_true(found >= count / 2);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_can_be_carried_out_and_none_is_missed),
        cmocka_unit_test(paths_over_narrow_treads_can_be_carried_out_at_any_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
