/* Under the project's flags, the compiler must round wherever the source says to. */
#include "support/test.h"

#include "base/vec.h"

static C2D_NOINLINE void remainders(double *restrict out, const double *in) {
    float x = (float)in[0];
    float y = (float)in[1];
    out[0] = in[0] - x;
    out[1] = in[1] - y;
}

static C2D_NOINLINE void all_remainders(double *restrict out, const double *in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i] = in[i] - (float)in[i];
    }
}

static void narrowing_to_float_and_back_loses_the_low_bits(void **state) {
    (void)state;
    static volatile double nearly_one = 1 + 0x1p-40;
    static volatile size_t count = 15;
    double in[15];
    double out[17] = {0};
    for (size_t i = 0; i < COUNT_OF(in); i++) {
        in[i] = nearly_one;
    }
    all_remainders(out, in, count);
    remainders(out + COUNT_OF(in), in);
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        assert_near(out[i], 0x1p-40, 0);
    }
}

static void a_product_is_rounded_before_it_is_added(void **state) {
    (void)state;
    static volatile double nearly_one = 1 + 0x1p-30;
    double a = nearly_one;
    assert_near(a * a - 1, 0x1p-29, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrowing_to_float_and_back_loses_the_low_bits),
        cmocka_unit_test(a_product_is_rounded_before_it_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
