/* `test_simulation SEEDS [FIRST [PATTERN]]` runs more seeds of the tests that match, and names each
 * one that fails. */
#include "world/simulation.h"
#include "world/simulation_light.h"

#include <stdlib.h>

enum { USUAL_SEEDS = 16 };

static uint64_t seed_count = USUAL_SEEDS;
static uint64_t first_seed;
static simulation_plan under_way;

static simulation_report run(simulation_plan plan) {
    under_way = plan;
    const simulation_report report = simulate(&plan);
    under_way.steps = 0;
    return report;
}

static int name_the_failure(void **state) {
    (void)state;
    if (under_way.steps == 0) return 0;
    print_error("in seed %llu, refusing allocation %lld and then every %lld\n",
                (unsigned long long)under_way.seed, (long long)under_way.first_refusal,
                (long long)under_way.refusal_period);
    return 0;
}

TEST(the_promises_hold_at_every_root) {
    simulation_report sum = {0};
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        const simulation_report report = run((simulation_plan){.seed = seed, .steps = 600});
        sum.roots += report.roots;
        sum.unfinished_streams += report.unfinished_streams;
        sum.saves += report.saves;
        sum.dropped_loads += report.dropped_loads;
        for (size_t i = 0; i < COUNT_OF(sum.endings); i++) sum.endings[i] += report.endings[i];
    }
    print_message("%llu roots, %llu saves, %llu loads dropped\n", (unsigned long long)sum.roots,
                  (unsigned long long)sum.saves, (unsigned long long)sum.dropped_loads);
    if (seed_count < USUAL_SEEDS) return;
    assert_true(sum.saves > seed_count && sum.dropped_loads > seed_count);
    assert_true(sum.unfinished_streams > seed_count);
    for (ashlar_ending ending = ASHLAR_ENDING_PUBLISHED; ending <= ASHLAR_ENDING_CANCELLED;
         ending++) {
        const bool possible =
            ending != ASHLAR_ENDING_FAILED && ending != ASHLAR_ENDING_INCOMPATIBLE;
        assert_int_equal(sum.endings[ending] > 0, possible);
    }
}

TEST(they_hold_while_every_nth_allocation_fails) {
    uint64_t failed = 0;
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        test_random random = {seed};
        const int64_t period = random_int(&random, 2, seed % 7 ? 60 : 8);
        failed += run((simulation_plan){seed, 300, ASHLAR_SIMD_BEST, period, period})
                      .endings[ASHLAR_ENDING_FAILED];
    }
    assert_true(failed > 0 || seed_count < USUAL_SEEDS);
}

TEST(they_hold_when_just_the_nth_fails) {
    simulation_plan plan = {.seed = 2 + first_seed * 8, .steps = 100};
    const int64_t allocations = run(plan).allocations;
    const int64_t stride = 1 + 2 * allocations / (int64_t)seed_count;
    for (plan.first_refusal = 1; plan.first_refusal <= allocations; plan.first_refusal += stride)
        run(plan);
}

TEST(every_instruction_set_publishes_the_same_roots) {
    ashlar_simd simds[3];
    const size_t count = available_simds(simds);
    const uint64_t expected =
        run((simulation_plan){first_seed + 6, 300, ASHLAR_SIMD_BEST, 0, 0}).checksum;
    for (size_t i = 0; i + 1 < count; i++)
        assert_int_equal(run((simulation_plan){first_seed + 6, 300, simds[i], 0, 0}).checksum,
                         expected);
}

TEST(no_order_of_calls_loses_a_saved_chunk) {
    saving_report sum = {0};
    /* These games are quick, so each seed plays several. */
    for (uint64_t seed = 16 * first_seed; seed < 16 * (first_seed + seed_count); seed++) {
        under_way = (simulation_plan){.seed = seed / 16, .steps = 200};
        simulate_saving(seed, under_way.steps, &sum);
    }
    under_way.steps = 0;
    print_message("%llu covered, %llu restored, %llu replaced, %llu refused, %llu reopened\n",
                  (unsigned long long)sum.covered, (unsigned long long)sum.restored,
                  (unsigned long long)sum.replaced, (unsigned long long)sum.refused,
                  (unsigned long long)sum.reopened);
    if (seed_count < USUAL_SEEDS) return;
    assert_true(sum.covered > 0 && sum.restored > 0 && sum.reopened > 0);
    assert_true(!HAS_STORE || (sum.replaced > 0 && sum.refused > 0 && sum.tiles > 0));
}

TEST(light_is_a_plain_flood_and_lands_with_its_edit) {
    light_report sum = {0};
    /* These games are slow, so the usual run plays few. Every other one runs out of memory. */
    const uint64_t count = seed_count == USUAL_SEEDS ? 3 : seed_count;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        const int64_t period = seed % 7 % 2 ? random_int(&(test_random){seed}, 20, 400) : 0;
        under_way = (simulation_plan){seed, count > 3 || first_seed ? 400 : 120, 0, period, period};
        simulate_light(seed, under_way.steps, period, &sum);
    }
    under_way.steps = 0;
    print_message("%llu roots, %llu far edits, %llu held, %llu behind, %llu told, %llu refusals\n",
                  (unsigned long long)sum.roots, (unsigned long long)sum.far_edits,
                  (unsigned long long)sum.held, (unsigned long long)sum.behind,
                  (unsigned long long)sum.told_client, (unsigned long long)sum.refusals);
    if (seed_count < USUAL_SEEDS) return;
    assert_true(sum.far_edits > 0 && sum.behind > 0 && sum.told_client > 0 && sum.refusals > 0);
    assert_true(sum.by_hand > 0);
    assert_true(sum.held > 0 || seed_count == USUAL_SEEDS);
}

int main(int argc, char **argv) {
    if (argc > 1) seed_count = strtoull(argv[1], NULL, 10);
    if (argc > 2) first_seed = strtoull(argv[2], NULL, 10);
    if (argc > 3) cmocka_set_test_filter(argv[3]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_promises_hold_at_every_root, name_the_failure),
        cmocka_unit_test_teardown(they_hold_while_every_nth_allocation_fails, name_the_failure),
        cmocka_unit_test_teardown(they_hold_when_just_the_nth_fails, name_the_failure),
        cmocka_unit_test_teardown(no_order_of_calls_loses_a_saved_chunk, name_the_failure),
        cmocka_unit_test_teardown(light_is_a_plain_flood_and_lands_with_its_edit, name_the_failure),
        cmocka_unit_test_teardown(every_instruction_set_publishes_the_same_roots, name_the_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
