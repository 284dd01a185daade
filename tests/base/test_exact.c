#include "base/exact.h"
#include "support/support.h"

#include <math.h>

__extension__ typedef __int128 wide;

TEST(the_sign_of_a_dot_product_matches_integers_at_any_scale) {
    test_random random = {1};
    int zeros = 0;
    for (int round = 0; round < 20000; round++) {
        int64_t a[4];
        int64_t b[4];
        for (int i = 0; i < 4; i++) {
            a[i] = (int64_t)random_bits(&random) >> random_int(&random, 11, 63);
            b[i] = (int64_t)random_bits(&random) >> random_int(&random, 11, 63);
        }
        if (round % 2) { /* Cancel all, or all but a unit. */
            a[2] = -b[0], b[2] = a[0], a[3] = -a[1], b[3] = b[1] + random_int(&random, -1, 1);
        }
        wide sum = 0;
        double x[4];
        double y[4];
        const int scale = random_int(&random, -500, 450);
        for (int i = 0; i < 4; i++) {
            const int trade = random_int(&random, -500, 500);
            sum += (wide)a[i] * b[i];
            x[i] = ldexp((double)a[i], scale + trade);
            y[i] = ldexp((double)b[i], scale - trade);
        }
        assert_int_equal(ashlari_sign_of_dot(x, y, 4), (sum > 0) - (sum < 0));
        zeros += sum == 0;
    }
    assert_true(zeros > 1000);
}

TEST(the_smallest_product_decides_when_the_largest_cancel) {
    const double a[4] = {DBL_MAX, -DBL_MAX, DBL_MIN, 0};
    assert_int_equal(ashlari_sign_of_dot(a, (const double[4]){DBL_MAX, DBL_MAX, DBL_MIN, 1}, 4), 1);
    assert_int_equal(ashlari_sign_of_dot(a, (const double[4]){DBL_MAX, DBL_MAX, -DBL_MIN, 1}, 4),
                     -1);
    assert_int_equal(ashlari_sign_of_dot(a, (const double[4]){DBL_MAX, DBL_MAX, 0, 1}, 4), 0);
}

TEST(multiply_divide_saturates_and_flushes) {
    assert_true(ashlari_multiply_divide(0x1p900, 0x1p900, 0x1p1000) == 0x1p800);
    assert_true(ashlari_multiply_divide(-0x1p900, 0x1p900, 1) == -DBL_MAX);
    assert_true(ashlari_multiply_divide(DBL_MIN, 1, 2) == 0);
    assert_true(ashlari_multiply_divide(0.7, 1, 0.1) == 0.7 / 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sign_of_a_dot_product_matches_integers_at_any_scale),
        cmocka_unit_test(the_smallest_product_decides_when_the_largest_cancel),
        cmocka_unit_test(multiply_divide_saturates_and_flushes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
