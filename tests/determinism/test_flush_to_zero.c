/* Games and audio engines often have the CPU treat subnormal numbers as zero. */
#include "support/test.h"

#include "determinism/scenario.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
static void flush_to_zero(bool on) {
    const unsigned inputs_and_results = 0x8040;
    _mm_setcsr(on ? _mm_getcsr() | inputs_and_results : _mm_getcsr() & ~inputs_and_results);
}
#elif defined(__aarch64__)
static void flush_to_zero(bool on) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    control = on ? control | 1U << 24 : control & ~(uint64_t)(1U << 24);
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}
#else
static void flush_to_zero(bool on) { (void)on; }
#endif

static void skip_unless_it_can_flush(void) {
    static volatile float least = 0x1p-126F;
    static volatile float half;
    flush_to_zero(true);
    half = least / 2;
    flush_to_zero(false);
    if (half != 0) {
        skip();
    }
}

static void the_scenario_gives_the_same_bits(void **state) {
    (void)state;
    skip_unless_it_can_flush();
    const act acts[] = {act_shapes, act_pairs, act_plain, act_batches,
                        act_tiles,  act_world, act_movers};
    for (size_t i = 0; i < COUNT_OF(acts); i++) {
        flush_to_zero(true);
        uint64_t flushed = play(acts[i]);
        flush_to_zero(false);
        assert_int_equal(flushed, play(acts[i]));
    }
}

static unsigned answers(run r, int kind_a, int kind_b) {
    c2d_shape *a = some_shape(&r, kind_a);
    c2d_shape *b = some_shape(&r, kind_b);
    c2d_pose pa = some_pose(&r, 2.5);
    c2d_pose pb = some_pose(&r, 1);
    c2d_vec2 d = some_vector(&r, 6);
    const bool said[] = {c2d_overlap(a, &pa, b, &pb), c2d_penetrates(a, &pa, b, &pb),
                         c2d_raycast(b, &pb, pa.x, pa.y, d.x, d.y, NULL),
                         c2d_sweep(a, &pa, d.x, d.y, b, &pb, 0, NULL),
                         c2d_sweep(a, &pa, d.x, d.y, b, &pb, C2D_SWEEP_PENETRATING, NULL)};
    c2d_shape_release(a);
    c2d_shape_release(b);
    unsigned bits = 0;
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        bits |= (unsigned)said[i] << i;
    }
    return bits;
}

/* At these sizes a product of two coordinates underflows in float, though no input is subnormal. */
static void yes_and_no_stay_exact_for_tiny_shapes(void **state) {
    (void)state;
    skip_unless_it_can_flush();
    const float units[] = {0x1p-62F, 0x1p-70F, 0x1p-100F};
    for (int i = 0; i < 12 * SHAPE_KINDS * SHAPE_KINDS; i++) {
        int round = i / (SHAPE_KINDS * SHAPE_KINDS);
        run r = {
            .random = rng_seeded((uint64_t)i), .unit = units[round % 3], .on_lattice = round % 2};
        int kind_a = i % SHAPE_KINDS;
        int kind_b = i / SHAPE_KINDS % SHAPE_KINDS;
        flush_to_zero(true);
        unsigned flushed = answers(r, kind_a, kind_b);
        flush_to_zero(false);
        unsigned gradual = answers(r, kind_a, kind_b);
        if (flushed != gradual) {
            fail_msg("case %d, kinds %d and %d: %x, not %x", i, kind_a, kind_b, flushed, gradual);
        }
    }
    assert_string_equal(c2d_last_error_message(), "");
}

/* The squares of the centre's coordinates are flushed, and that of the radius is not. */
static void circles_stay_apart_when_only_some_squares_are_flushed(void **state) {
    (void)state;
    skip_unless_it_can_flush();
    const float step = 0x1.Ep-64F;
    const float radius = 0x1.1p-63F;
    c2d_shape *circle = c2d_circle_new(0, 0, radius);
    c2d_shape *point = c2d_point_new(0, 0);
    flush_to_zero(true);
    const bool said[] = {c2d_overlap(circle, NULL, point, &(c2d_pose){step, step, 1, 0}),
                         c2d_overlap_point_circle(step, step, 0, 0, radius),
                         c2d_overlap_circle_rect(0, 0, radius, step, step, 1, 1)};
    flush_to_zero(false);
    c2d_shape_release(circle);
    c2d_shape_release(point);
    for (size_t i = 0; i < COUNT_OF(said); i++) {
        assert_false(said[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scenario_gives_the_same_bits),
        cmocka_unit_test(yes_and_no_stay_exact_for_tiny_shapes),
        cmocka_unit_test(circles_stay_apart_when_only_some_squares_are_flushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
