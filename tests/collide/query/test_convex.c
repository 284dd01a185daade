#include "collide/query/convex_checks.h"
#include "collide/query/gathering.h"

#ifndef SEEDS
#define SEEDS 20 /* Each cell size, near and far, friendly and not. */
#endif

enum { ROUNDS = 8, OUTCOMES = ASHLAR_OUTCOME_OVERLAP + 1 };

/* How often each thing happened, so that no check goes idle unnoticed. */
typedef struct tally {
    int outcomes[OUTCOMES];
    int found;
    int overflows;
} tally;

typedef void trial_step(trial *run, tally *seen);

static void run_trial(uint64_t seed, trial_step *step, tally *seen) {
    trial *run = trial_create(seed);
    for (int round = 0; round < ROUNDS * BODY_KINDS; round++) {
        trial_choose_body(run, (body_kind)(round % BODY_KINDS));
        trial_place(run, trial_random_vec(run, 8));
        step(run, seen);
    }
    trial_destroy(run);
}

static tally run_trials(uint64_t first_seed, trial_step *step) {
    tally seen = {0};
    for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++)
        run_trial(seed, step, &seen);
    return seen;
}

static vec random_motion(trial *run) {
    static const double lengths[] = {0.3, 2, 6, 6, 20};
    vec motion = trial_random_vec(run, lengths[random_int(&run->random, 0, 4)]);
    for (int axis = 0; axis < 3; axis++) {
        if (random_int(&run->random, 0, run->friendly ? 1 : 7) == 0) motion.at[axis] = 0;
    }
    return motion;
}

static vec toward_center(trial *run) {
    return vec_step(random_motion(run), run->position, -1);
}

/* Each sweep starts where the last one stopped, and some slide along what that one hit. */
static void sweep_and_slide(trial *run, tally *seen) {
    vec motion = random_int(&run->random, 0, 1) ? random_motion(run) : toward_center(run);
    for (int iteration = 0; iteration < 4; iteration++) {
        const ashlar_sweep_hit hit = check_sweep(run, motion);
        seen->outcomes[hit.outcome]++;
        if (hit.outcome == ASHLAR_OUTCOME_OVERLAP) return;
        trial_place(run, vec_step(run->position, motion, hit.t));
        const vec normal = {{hit.touch.normal[0], hit.touch.normal[1], hit.touch.normal[2]}};
        motion = hit.outcome == ASHLAR_OUTCOME_MISS ? toward_center(run) : random_motion(run);
        if (random_int(&run->random, 0, 2))
            motion = vec_step(motion, normal, -vec_dot(motion, normal));
    }
}

/* Half of the time, moves the body until it touches something. */
static void maybe_settle(trial *run) {
    if (random_int(&run->random, 0, 1)) return;
    const vec motion = toward_center(run);
    ashlar_sweep_hit hit;
    assert_ok(ashlar_snapshot_sweep(run->snapshot, &run->shape, run->world_position,
                                    vec_scale(motion, run->cell_size).at, &run->options, &hit));
    trial_place(run, vec_step(run->position, motion, hit.t));
}

static void overlap(trial *run, tally *seen) {
    maybe_settle(run);
    seen->outcomes[check_overlap(run)]++;
}

static void find_nearest(trial *run, tally *seen) {
    maybe_settle(run);
    if (run->shape.kind == ASHLAR_SHAPE_SPHERE && random_int(&run->random, 0, 1)) {
        run->shape = (ashlar_shape){0};
        run->body.radius = 0;
        convex_finish(&run->body);
    }
    seen->outcomes[check_nearest(run, random_int(&run->random, 0, 16) / 4.0)]++;
}

static void list_touches(trial *run, tally *seen) {
    maybe_settle(run);
    seen->found += (int)check_touches(run, random_int(&run->random, 0, 6) / 4.0);
}

static void push_out(trial *run, tally *seen) {
    seen->found += check_push_out(run, random_int(&run->random, 1, 12) / 4.0);
}

static void gather(trial *run, tally *seen) {
    maybe_settle(run);
    const vec motion = vec_scale(random_motion(run), run->cell_size);
    const double margin = random_int(&run->random, 0, 6) / 4.0 * run->cell_size;
    const double reach = random_real(&run->random, 2, 9) * run->cell_size;
    const int count = check_gathering(run->snapshot, &run->shape, &run->options,
                                      run->world_position, motion.at, margin, reach);
    seen->found += count > 0;
    seen->overflows += count < 0;
}

TEST(sweeps_match_the_reference) {
    const tally seen = run_trials(0, sweep_and_slide);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_HIT] > 10 * SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_MISS] > 10 * SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_UNKNOWN] > SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_OVERLAP] > SEEDS);
}

TEST(overlaps_match_the_reference) {
    const tally seen = run_trials(1000000, overlap);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_MISS] > SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_UNKNOWN] > SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_OVERLAP] > SEEDS);
}

TEST(the_nearest_solid_matches_the_reference) {
    const tally seen = run_trials(2000000, find_nearest);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_HIT] > 5 * SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_MISS] > SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_UNKNOWN] > SEEDS);
    assert_true(seen.outcomes[ASHLAR_OUTCOME_OVERLAP] > SEEDS);
}

TEST(touches_match_the_reference) {
    assert_true(run_trials(3000000, list_touches).found > 20 * SEEDS);
}

TEST(a_way_out_leads_out) {
    assert_true(run_trials(4000000, push_out).found > 3 * SEEDS);
}

TEST(gathering_changes_no_answer) {
    const tally seen = run_trials(5000000, gather);
    assert_true(seen.found > 10 * SEEDS && seen.overflows > SEEDS);
}

/* The rest are seeds that once found a fault. */

TEST(a_normal_still_parts_the_body_where_a_cover_ends_at_the_point) {
    run_trial(365, sweep_and_slide, &(tally){0});
}

TEST(a_depth_is_measured_along_what_is_left_of_the_normal) {
    run_trial(1000163, overlap, &(tally){0});
    run_trial(1000223, overlap, &(tally){0});
}

TEST(a_deep_overlap_has_no_normal_from_a_buried_edge) {
    run_trial(1000428, overlap, &(tally){0});
    run_trial(3000095, list_touches, &(tally){0});
}

TEST(close_or_nearly_parallel_faces_give_a_steady_normal) {
    run_trial(2000038, find_nearest, &(tally){0});
    run_trial(2000983, find_nearest, &(tally){0});
    run_trial(3000363, list_touches, &(tally){0});
    run_trial(3000954, list_touches, &(tally){0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_match_the_reference),
        cmocka_unit_test(overlaps_match_the_reference),
        cmocka_unit_test(the_nearest_solid_matches_the_reference),
        cmocka_unit_test(touches_match_the_reference),
        cmocka_unit_test(a_way_out_leads_out),
        cmocka_unit_test(gathering_changes_no_answer),
        cmocka_unit_test(a_normal_still_parts_the_body_where_a_cover_ends_at_the_point),
        cmocka_unit_test(a_depth_is_measured_along_what_is_left_of_the_normal),
        cmocka_unit_test(a_deep_overlap_has_no_normal_from_a_buried_edge),
        cmocka_unit_test(close_or_nearly_parallel_faces_give_a_steady_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
