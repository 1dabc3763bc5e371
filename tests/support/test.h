/* What every test file needs: cmocka, the library, seeded randomness and a few assertions. */
#ifndef C2D_TESTS_SUPPORT_TEST_H
#define C2D_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/random.h"

#include <collide2d/collide2d.h>
#include <math.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike assert_float_equal, this fails on NaN and works in double precision. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *text,
                              const char *file, int line) {
    if (!(actual == expected || fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.17g, not %.17g within %g\n", text, actual, expected, tolerance);
        _fail(file, line);
    }
}

/* The latest failure has this code and its message holds these words. Clears it. */
#define assert_failed_with(code, words) check_failure((code), (words), __FILE__, __LINE__)

static inline void check_failure(int32_t code, const char *words, const char *file, int line) {
    if (c2d_last_error() != code || !strstr(c2d_last_error_message(), words)) {
        print_error("wanted error %d with \"%s\", got %d: \"%s\"\n", code, words, c2d_last_error(),
                    c2d_last_error_message());
        _fail(file, line);
    }
    c2d_clear_error();
}

#endif
