/* Errors, memory, growable options and poses. */
#include "support/allocator.h"
#include "support/refusal.h"

#include "base/angle.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"

#include <stdio.h>

static void an_error_stays_until_it_is_cleared_or_replaced(void **state) {
    (void)state;
    c2d_pose pose;
    assert_int_equal(c2d_last_error(), C2D_OK);
    c2d_report_error(C2D_ERROR_IO, "100%s");
    assert_true(c2d_pose_set(&pose, 0, 0, 0));
    c2d_report_error(C2D_OK, "ignored");
    assert_int_equal(c2d_last_error(), C2D_ERROR_IO);
    c2d_report_error(C2D_ERROR_PARSE, c2d_last_error_message() + 1);
    assert_string_equal(c2d_last_error_message(), "00%s");
    c2d_report_error(C2D_ERROR_BUSY, NULL);
    assert_string_equal(c2d_last_error_message(), "");
    c2d_clear_error();
    assert_int_equal(c2d_last_error(), C2D_OK);
}

static void a_long_message_is_cut_between_characters(void **state) {
    (void)state;
    char text[601] = {0};
    for (size_t i = 0; i < 600; i += 2) {
        text[i] = '\xC3';
        text[i + 1] = '\xA9';
    }
    c2d_report_error(C2D_ERROR_IO, text);
    assert_int_equal(strlen(c2d_last_error_message()), 510);
    memset(text, 'a', 600);
    c2d_report_error(C2D_ERROR_IO, text);
    assert_int_equal(strlen(c2d_last_error_message()), 511);
    c2d_clear_error();
}

static void count_and_fail_again(void *context, int32_t code, const char *message) {
    ++*(int *)context;
    assert_int_equal(code, C2D_ERROR_ARGUMENT);
    assert_string_equal(message, "c2d_pose_set: out is NULL");
    c2d_report_error(C2D_ERROR_IO, "from the handler");
}

static void the_handler_hears_each_failure_but_not_its_own(void **state) {
    (void)state;
    int calls = 0;
    c2d_set_error_handler(count_and_fail_again, &calls);
    assert_false(c2d_pose_set(NULL, 0, 0, 0));
    assert_false(c2d_pose_set(NULL, 0, 0, 0));
    c2d_set_error_handler(NULL, NULL);
    assert_refused(c2d_pose_set(NULL, 0, 0, 0), ARGUMENT, "out is NULL");
    assert_int_equal(calls, 2);
}

static void memory_goes_through_the_allocator_in_force(void **state) {
    (void)state;
    heap h = {.fail_at = 3};
    heap_install(&h);
    char *block = c2d_realloc(NULL, 0);
    assert_int_equal(h.bytes, 1);
    block[0] = 'x';
    block = c2d_realloc(block, 100);
    assert_refused(c2d_realloc(block, 200), MEMORY, "c2d_realloc: out of memory for 200 bytes");
    assert_true(block[0] == 'x' && h.bytes == 100);
    assert_refused(c2d_allocate("caller", SIZE_MAX / 2 + 2, 2), MEMORY, "caller: out of memory");
    c2d_free(block);
    c2d_free(NULL);
    heap_uninstall();
    c2d_free(c2d_realloc(NULL, 8));
    assert_true(h.blocks == 0 && h.requests == 3);
}

static void options_of_older_and_newer_sizes_are_understood(void **state) {
    (void)state;
    const uint32_t defaults[3] = {12, 5, 6};
    uint32_t older[3] = {0, 0, 99};
    uint32_t newer[4] = {9, 9, 9, 9};
    assert_true(c2d_options_init("f", older, 8, defaults, 12));
    assert_true(older[0] == 8 && older[1] == 5 && older[2] == 99);
    assert_true(c2d_options_init("f", newer, 16, defaults, 12));
    assert_true(newer[0] == 16 && newer[2] == 6 && newer[3] == 0);

    uint32_t known[3] = {12, 1, 2};
    assert_true(c2d_options_read("f", "options", NULL, known, 12) && known[1] == 1);
    assert_true(c2d_options_read("f", "options", older, known, 12));
    assert_true(known[0] == 12 && known[1] == 5 && known[2] == 2);
    assert_true(c2d_options_read("f", "options", newer, known, 12) && known[2] == 6);
    newer[3] = 0x01010101;
    assert_refused(c2d_options_read("f", "options", newer, known, 12), ARGUMENT, "at byte 12");

    known[1] = 7;
    c2d_options_write(older, known, 12);
    assert_true(older[0] == 8 && older[1] == 7 && older[2] == 99);
    older[0] = 0xCCCCCCCC;
    assert_refused(c2d_options_read("f", "options", older, known, 12), ARGUMENT, "size of options");
    assert_refused(c2d_options_init("f", older, 3, defaults, 12), ARGUMENT, "size of options is 3");
    assert_refused(c2d_options_init("f", NULL, 12, defaults, 12), ARGUMENT, "options is NULL");
}

static void sine_and_cosine_are_as_accurate_as_a_float(void **state) {
    (void)state;
    rng r = rng_seeded(1);
    for (int i = 0; i < 100000; i++) {
        float radians = rng_float(&r, -1, 1) * (i % 3 == 0 ? 7 : i % 3 == 1 ? 1e-3F : 1e9F);
        c2d_pose pose;
        assert_true(c2d_pose_set(&pose, 3, 4, radians));
        assert_true(pose.x == 3 && pose.y == 4);
        double angle = radians;
        if (pose.c != 0 && pose.s != 0) {
            assert_near(pose.c, cos(angle), 0x1p-24 * fabs(cos(angle)) + 1e-14);
            assert_near(pose.s, sin(angle), 0x1p-24 * fabs(sin(angle)) + 1e-14);
        }
        assert_near(c2d_direction(angle).y, sin(angle), 1e-14);
    }
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    const float cosines[] = {1, 0, -1, 0};
    for (int quarters = -400; quarters <= 400; quarters++) {
        c2d_pose pose;
        c2d_pose exact = {0, 0, cosines[(quarters + 400) % 4], cosines[(quarters + 403) % 4]};
        assert_true(c2d_pose_set(&pose, 0, 0, (float)(quarters * C2D_PI / 2)));
        assert_memory_equal(&pose, &exact, sizeof pose);
    }
}

static void poses_are_made_canonical_or_refused(void **state) {
    (void)state;
    const c2d_pose plain = {0, 2, 1, 0};
    c2d_pose out;
    assert_true(c2d_check_pose("f", "p", &(c2d_pose){-0.0F, 2, 0, -0.0F}, &out));
    assert_memory_equal(&out, &plain, sizeof out);
    assert_true(c2d_check_pose("f", "p", NULL, &out) && out.c == 1 && out.y == 0);
    assert_true(c2d_check_pose("f", "p", &(c2d_pose){1e9F, -1e9F, 0, 1.000049F}, &out));
    assert_refused(c2d_check_pose("f", "p", &(c2d_pose){0, 0, 0, 1.000051F}, &out), ARGUMENT,
                   "f: p is no rotation");
    assert_refused(c2d_check_pose("f", "p", &(c2d_pose){0, 0, 1e-30F, 0}, &out), ARGUMENT,
                   "no rotation");
    assert_refused(c2d_check_pose("f", "p", &(c2d_pose){0, 0, NAN, 0}, &out), ARGUMENT, "rotation");
    assert_refused(c2d_check_pose("f", "p", &(c2d_pose){0, 2e9F, 1, 0}, &out), ARGUMENT, "p.y is");
    assert_refused(c2d_pose_set(&out, 0, 0, INFINITY), ARGUMENT, "radians is infinite");
}

static void the_library_and_its_headers_have_one_version(void **state) {
    (void)state;
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", C2D_VERSION_MAJOR, C2D_VERSION_MINOR,
                   C2D_VERSION_PATCH);
    assert_string_equal(c2d_version(), version);
}

static void the_environment_caps_the_instruction_set(void **state) {
    (void)state;
    const char *cap = getenv("COLLIDE2D_SIMD");
    assert_non_null(strstr("scalar sse2 avx2 avx512 neon simd128", c2d_simd_name()));
    /* Only AVX2 and AVX-512 may be missing from a machine that runs the build. */
    if (cap && strncmp(cap, "avx", 3) != 0) {
        assert_string_equal(c2d_simd_name(), cap);
    }
}

static void the_angle_of_a_vector_matches_libm(void **state) {
    (void)state;
    rng random = rng_seeded(1403);
    for (int i = 0; i < 10000; i++) {
        c2d_dvec v = {rng_float(&random, -1, 1), 0};
        v.y = ldexp(rng_float(&random, -1, 1), -(i % 4) * (i % 30));
        assert_near(c2d_angle_of(v), atan2(v.y, v.x), 1e-15);
    }
    assert_near(c2d_angle_of((c2d_dvec){-2, 0}), C2D_PI, 0);
    assert_near(c2d_angle_of((c2d_dvec){2, 0}), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_angle_of_a_vector_matches_libm),
        cmocka_unit_test(an_error_stays_until_it_is_cleared_or_replaced),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(the_handler_hears_each_failure_but_not_its_own),
        cmocka_unit_test(memory_goes_through_the_allocator_in_force),
        cmocka_unit_test(options_of_older_and_newer_sizes_are_understood),
        cmocka_unit_test(sine_and_cosine_are_as_accurate_as_a_float),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(poses_are_made_canonical_or_refused),
        cmocka_unit_test(the_library_and_its_headers_have_one_version),
        cmocka_unit_test(the_environment_caps_the_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
