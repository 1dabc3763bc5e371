/* Fixed-width arithmetic against GMP. */
#include "exact/rational.h"

#include <float.h>

/* Runs of ones and of zeros are what carries and trimming get wrong. */
static double any_double(rng *random, int least, int greatest) {
    uint64_t digits = rng_int(random, 0, 1) ? rng_next(random) : UINT64_MAX;
    int length = rng_int(random, 1, 53);
    double sign = rng_int(random, -1, 1);
    return sign *
           ldexp((double)(digits >> (64 - length)), rng_int(random, least, greatest) - length);
}

static void any_big(rng *random, int most_limbs, c2d_bigfloat *out) {
    out->sign = rng_int(random, 0, 15) ? 1 - 2 * rng_int(random, 0, 1) : 0;
    out->count = out->sign ? rng_int(random, 1, rng_int(random, 0, 1) ? 3 : most_limbs) : 0;
    out->exponent = out->sign ? rng_int(random, 0, 2) - out->count : 0;
    for (int32_t i = 0; i < out->count; i++) {
        const uint32_t limbs[] = {0, 1, UINT32_MAX, (uint32_t)rng_next(random)};
        out->limbs[i] = limbs[rng_int(random, i == 0 || i == out->count - 1, 3)];
    }
}

static void assert_holds(const c2d_bigfloat *big, rational value) {
    assert_true(mpq_equal(q_of_big(big), value));
    assert_int_equal(big->sign, q_sign(value));
    assert_true(big->sign ? big->limbs[0] && big->limbs[big->count - 1] : big->count == 0);
}

static void sums_of_doubles_are_exact(void **state) {
    (void)state;
    rng random = rng_seeded(1);
    for (int round = 0; round < rounds(4000); round++) {
        int least = rng_int(&random, -1080, 1023);
        int greatest = rng_int(&random, least, round % 2 || least > 950 ? 1024 : least + 70);
        uint32_t count = (uint32_t)rng_int(&random, 0, 15);
        double terms[15];
        rational sum = q_of(0);
        for (uint32_t i = 0; i < count; i++) {
            bool cancels = i > 0 && rng_int(&random, 0, 3) == 0;
            terms[i] = cancels ? -terms[i / 2] : any_double(&random, least, greatest);
            sum = q_add(sum, q_of(terms[i]));
        }
        c2d_bigfloat big;
        c2d_bigfloat_sum(&big, terms, count);
        assert_holds(&big, sum);
    }
}

static void the_ends_of_the_range_of_doubles_fit(void **state) {
    (void)state;
    c2d_bigfloat big;
    c2d_bigfloat_sum(&big, (double[]){DBL_MAX, -0x1p-1074, DBL_MAX}, 3);
    assert_holds(&big, q_sub(q_mul(q_of(DBL_MAX), q_of(2)), q_of(0x1p-1074)));
    c2d_bigfloat_set(&big, -0.0);
    assert_holds(&big, q_of(0));
}

static void operations_and_order_are_exact(void **state) {
    (void)state;
    rng random = rng_seeded(2);
    for (int round = 0; round < rounds(8000); round++) {
        c2d_bigfloat a;
        c2d_bigfloat b;
        c2d_bigfloat out;
        any_big(&random, C2D_BIGFLOAT_LIMBS / 2, &a);
        any_big(&random, C2D_BIGFLOAT_LIMBS / 2, &b);
        if (round % 4 == 0 && a.count > 0) {
            b = a;
            b.limbs[rng_int(&random, 0, b.count - 1)] |= 2;
        }
        rational x = q_of_big(&a);
        rational y = q_of_big(&b);
        c2d_bigfloat_add(&out, &a, &b);
        assert_holds(&out, q_add(x, y));
        c2d_bigfloat_sub(&out, &a, &b);
        assert_holds(&out, q_sub(x, y));
        c2d_bigfloat_mul(&out, &a, &b);
        assert_holds(&out, q_mul(x, y));
        assert_int_equal(c2d_bigfloat_compare(&a, &b), q_compare(x, y));
        assert_true(q_is_close(c2d_bigfloat_estimate(&out), q_mul(x, y), 0x1p-51));
    }
}

static void degree_eight_fits_with_the_widest_coordinates(void **state) {
    (void)state;
    c2d_bigfloat_vec v;
    c2d_bigfloat_sum(&v.x, (double[]){0x1p36, -0x1p-298}, 2);
    c2d_bigfloat_sum(&v.y, (double[]){0x1p35, 0x1p-298}, 2);
    rational expected = q_add(q_square(q_of_big(&v.x)), q_square(q_of_big(&v.y)));
    c2d_bigfloat powers[3];
    c2d_bigfloat_dot(&powers[0], &v, &v);
    for (int i = 1; i < 3; i++) {
        assert_true(2 * powers[i - 1].count <= C2D_BIGFLOAT_LIMBS);
        c2d_bigfloat_mul(&powers[i], &powers[i - 1], &powers[i - 1]);
        expected = q_square(expected);
    }
    assert_holds(&powers[2], expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_of_doubles_are_exact),
        cmocka_unit_test(the_ends_of_the_range_of_doubles_fit),
        cmocka_unit_test(operations_and_order_are_exact),
        cmocka_unit_test(degree_eight_fits_with_the_widest_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
