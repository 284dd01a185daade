#include "reference.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VISITS = 1024 };

static size_t traverse(const test_ray *query, double cell_size, size_t at_a_time,
                       ashlar_visit *visits) {
    ashlar_traversal traversal;
    assert_ok(ashlar_traversal_begin(&traversal, &query->ray,
                                     SIZED(ashlar_traversal_options, .contact = query->contact,
                                           .plane = query->plane, .ends = query->ends,
                                           .cell_size = cell_size)));
    size_t total = 0;
    for (size_t count = at_a_time; count == at_a_time && total + at_a_time <= MAX_VISITS;
         total += count) {
        assert_ok(ashlar_traversal_next(&traversal, visits + total, at_a_time, &count));
    }
    return total;
}

static void check_order(const test_ray *query, const ashlar_visit *before,
                        const ashlar_visit *visit) {
    assert_true(before->enter <= visit->enter);
    if (query->contact >= ASHLAR_CONTACT_INTERIOR || query->plane == ASHLAR_PLANE_BOTH) return;
    /* An axis order crosses one face at a time. */
    int32_t across[3] = {visit->cell[0], visit->cell[1], visit->cell[2]};
    across[visit->face / 2] += visit->face & 1 ? 1 : -1;
    assert_memory_equal(across, before->cell, sizeof across);
    assert_near(before->exit, visit->enter, 1e-12);
}

TEST(the_cells_are_exactly_those_that_each_box_test_gives) {
    static ashlar_visit visits[MAX_VISITS];
    test_random random = {5};
    size_t touches = 0;
    for (int round = 0; round < 12000; round++) {
        const int32_t far = round % 4 ? 0 : 1 << (round % 29);
        const test_ray query = random_ray(&random, AT(far, -far, round % 3 * 16));
        const size_t count = traverse(&query, 1, 1 + round % 7, visits);
        fraction last = {0, 1};
        for (size_t i = 0; i < count; i++) {
            fraction time;
            assert_true(reference_touch(&query, visits[i].cell, NULL, &time));
            assert_true(fraction_compare(last, time) <= 0);
            assert_near(visits[i].enter, fraction_value(time), 1e-14);
            assert_true(visits[i].enter <= visits[i].exit && visits[i].exit <= query.ray.end);
            for (size_t k = 0; k < i; k++)
                assert_true(memcmp(visits[k].cell, visits[i].cell, sizeof visits[i].cell) != 0);
            if (i > 0) check_order(&query, &visits[i - 1], &visits[i]);
            touches += visits[i].enter == visits[i].exit;
            last = time;
        }
        size_t expected = 0;
        const ashlar_box bounds = reference_bounds(&query);
        EACH_POINT (cell, &bounds) expected += reference_touch(&query, cell, NULL, &last);
        assert_int_equal(count, expected);
    }
    assert_true(touches > 10000);
}

TEST(scaling_by_any_power_of_two_changes_no_cell_and_raises_no_flag) {
    static ashlar_visit plain[MAX_VISITS];
    static ashlar_visit scaled[MAX_VISITS];
    test_random random = {6};
    for (int round = 0; round < 3000; round++) {
        test_ray query = random_ray(&random, AT(0, 0, 0));
        const size_t count = traverse(&query, 1, MAX_VISITS, plain);
        const int speed = random_int(&random, -940, 990);
        const int size = round % 2 ? 0 : random_int(&random, -20, 20);
        for (int axis = 0; axis < 3; axis++) {
            query.ray.origin[axis] = ldexp(query.ray.origin[axis], size);
            query.ray.direction[axis] = ldexp(query.ray.direction[axis], speed + size);
        }
        query.ray.end = ldexp(query.ray.end, -speed);
        feclearexcept(FE_ALL_EXCEPT);
        assert_int_equal(traverse(&query, ldexp(1, size), MAX_VISITS, scaled), count);
        assert_false(fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
        for (size_t i = 0; i < count; i++) {
            assert_memory_equal(scaled[i].cell, plain[i].cell, sizeof plain[i].cell);
            assert_near(ldexp(scaled[i].enter, speed), plain[i].enter, 1e-8);
        }
    }
}

TEST(the_smallest_normal_number_counts_and_a_denormal_does_not) {
    static ashlar_visit visits[MAX_VISITS];
    test_ray query = {.ray = {{0.5, 0, 0.5}, {DBL_MAX, -DBL_MIN, 0}, 0x1p-1022}};
    assert_int_equal(traverse(&query, 1, MAX_VISITS, visits), 5);
    assert_triple(visits[4].cell, 4, -1, 0);
    query.ray.direction[1] = -DBL_MIN / 2;
    assert_int_equal(traverse(&query, 1, MAX_VISITS, visits), 5);
    assert_triple(visits[4].cell, 4, 0, 0);
}

TEST(an_endless_ray_ends_with_the_range_of_cells) {
    static ashlar_visit visits[MAX_VISITS];
    const test_ray query = {.ray = {{ASHLAR_CELL_LIMIT - 1.5, 0.5, 0.5}, {1, 1, 0}, INFINITY},
                            .contact = ASHLAR_CONTACT_SUPERCOVER};
    assert_int_equal(traverse(&query, 1, MAX_VISITS, visits), 5);
    assert_triple(visits[4].cell, ASHLAR_CELL_LIMIT - 1, 2, 0);
}

TEST(the_state_can_be_read) {
    ashlar_traversal traversal;
    ashlar_traversal_state shown = {.struct_size = sizeof shown};
    assert_ok(ashlar_traversal_begin(&traversal,
                                     &(ashlar_ray){{0.25, 0.25, 0.5}, {1, -0.5, 0}, 0.6}, NULL));
    assert_ok(ashlar_traversal_get_state(&traversal, &shown));
    assert_triple(shown.cell, 0, 0, 0);
    assert_triple(shown.step, 1, -1, 0);
    assert_true(shown.next[0] == 0.75 && shown.next[1] == 0.5 && shown.next[2] == INFINITY);
    assert_true(shown.spacing[0] == 1 && shown.spacing[1] == 2 && shown.end == 0.6 &&
                !shown.finished);
    ashlar_visit visits[3];
    size_t count;
    assert_ok(ashlar_traversal_next(&traversal, visits, 3, &count));
    assert_true(count == 2 && visits[0].face == ASHLAR_FACE_NONE &&
                visits[1].face == ASHLAR_FACE_POS_Y && visits[1].exit == 0.6);
    assert_ok(ashlar_traversal_get_state(&traversal, &shown));
    assert_true(shown.finished && shown.cell[1] == -1 && shown.next[1] == 2.5);
}

TEST(bad_input_is_refused_and_leaves_an_iterator_that_gives_nothing) {
    const ashlar_ray good = {{0, 0, 0}, {1, 0, 0}, 1};
    ashlar_traversal traversal;
    assert_refused(
        ashlar_traversal_begin(&traversal, &good, SIZED(ashlar_traversal_options, .contact = 8)));
    assert_refused(
        ashlar_traversal_begin(&traversal, &good, SIZED(ashlar_traversal_options, .ends = 4)));
    assert_refused(ashlar_traversal_begin(&traversal, &good,
                                          SIZED(ashlar_traversal_options, .cell_size = -1)));
    assert_refused(
        ashlar_traversal_begin(&traversal, &good,
                               SIZED(ashlar_traversal_options, .contact = ASHLAR_CONTACT_INTERIOR,
                                     .plane = ASHLAR_PLANE_BETWEEN)));
    assert_refused(
        ashlar_traversal_begin(&traversal, &(ashlar_ray){{0, NAN, 0}, {1, 0, 0}, 1}, NULL));
    ashlar_visit visit;
    size_t count = 9;
    assert_refused(ashlar_traversal_next(&traversal, &visit, 1, &count));
    assert_int_equal(count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cells_are_exactly_those_that_each_box_test_gives),
        cmocka_unit_test(scaling_by_any_power_of_two_changes_no_cell_and_raises_no_flag),
        cmocka_unit_test(the_smallest_normal_number_counts_and_a_denormal_does_not),
        cmocka_unit_test(an_endless_ray_ends_with_the_range_of_cells),
        cmocka_unit_test(the_state_can_be_read),
        cmocka_unit_test(bad_input_is_refused_and_leaves_an_iterator_that_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
