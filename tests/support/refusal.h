/* Checks that a call fails, and how. */
#ifndef C2D_TESTS_SUPPORT_REFUSAL_H
#define C2D_TESTS_SUPPORT_REFUSAL_H

#include "support/test.h"

/* The call gives NULL, false or 0, and fails with C2D_ERROR_<code> and a message with the words. */
#define assert_refused(call, code, words)                                                          \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_failed_with(C2D_ERROR_##code, words);                                               \
    } while (0)

#endif
