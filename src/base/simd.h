/* Vectors of four and eight floats, with the same results on every instruction set.
 *
 * Each operation rounds as its scalar form does, and none is fused unless it says so. min(a, b) is
 * a < b ? a : b, so it gives b for a NaN or a tie, and max likewise. A comparison gives a mask of
 * all ones or all zeros in each lane, and `bits` packs a mask into an integer, lane 0 lowest.
 *
 * A kernel file is told its instruction set by the build. Any other file gets the baseline. */
#ifndef C2D_BASE_SIMD_H
#define C2D_BASE_SIMD_H

#include "base/compiler.h"

#include <stdbool.h>

#if defined(C2D_SIMD_AVX512)
#define C2D_KERNEL(name) name##_avx512
#define C2D_USES_AVX2
#elif defined(C2D_SIMD_AVX2)
#define C2D_KERNEL(name) name##_avx2
#define C2D_USES_AVX2
#elif defined(C2D_SIMD_SSE2)
#define C2D_KERNEL(name) name##_sse2
#elif defined(C2D_SIMD_NEON)
#define C2D_KERNEL(name) name##_neon
#elif defined(C2D_SIMD_SIMD128)
#define C2D_KERNEL(name) name##_simd128
#elif defined(C2D_SIMD_SCALAR)
#define C2D_KERNEL(name) name##_scalar
#endif

#if !defined(C2D_SIMD_SCALAR) && defined(C2D_HAVE_X86_SIMD)
#include "base/simd/sse2.h"
#elif !defined(C2D_SIMD_SCALAR) && defined(C2D_HAVE_NEON)
#include "base/simd/neon.h"
#elif !defined(C2D_SIMD_SCALAR) && defined(C2D_HAVE_SIMD128)
#include "base/simd/simd128.h"
#else
#include "base/simd/scalar.h"
#endif

C2D_INLINE c2d_f4 c2d_f4_abs(c2d_f4 a) { return c2d_f4_and_not(a, c2d_f4_splat(-0.0F)); }
C2D_INLINE c2d_f4 c2d_f4_select(c2d_f4 mask, c2d_f4 yes, c2d_f4 no) {
    return c2d_f4_or(c2d_f4_and(yes, mask), c2d_f4_and_not(no, mask));
}
C2D_INLINE bool c2d_f4_all(c2d_f4 mask) { return c2d_f4_bits(mask) == 15; }
C2D_INLINE float c2d_f4_lane(c2d_f4 a, uint32_t lane) {
    float lanes[4];
    c2d_f4_store(lanes, a);
    return lanes[lane];
}

/* For four bits, the numbers of the lanes that are set, filled up to four with zeros. */
C2D_INLINE const uint32_t *c2d_lanes_set(uint32_t four) {
    static const uint32_t lanes[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    return lanes[four];
}

#if defined(C2D_USES_AVX2)
#include "base/simd/avx2.h"
#else
#include "base/simd/halves.h"
#endif

C2D_INLINE c2d_f8 c2d_f8_abs(c2d_f8 a) { return c2d_f8_and_not(a, c2d_f8_splat(-0.0F)); }

/* The dot and cross products of (ax, ay) and (bx, by). */
C2D_INLINE c2d_f8 c2d_f8_dot(c2d_f8 ax, c2d_f8 ay, c2d_f8 bx, c2d_f8 by) {
    return c2d_f8_add(c2d_f8_mul(ax, bx), c2d_f8_mul(ay, by));
}
C2D_INLINE c2d_f8 c2d_f8_cross(c2d_f8 ax, c2d_f8 ay, c2d_f8 bx, c2d_f8 by) {
    return c2d_f8_sub(c2d_f8_mul(ax, by), c2d_f8_mul(ay, bx));
}

/* a b + c and a b - c, rounded once or twice as the instruction set prefers. Only for a yes or no
 * that an error bound protects: nothing that reaches a result may depend on them. */
C2D_INLINE c2d_f8 c2d_f8_rough_mul_add(c2d_f8 a, c2d_f8 b, c2d_f8 c) {
#if defined(C2D_USES_AVX2)
    return _mm256_fmadd_ps(a, b, c);
#else
    return c2d_f8_add(c2d_f8_mul(a, b), c);
#endif
}

C2D_INLINE c2d_f8 c2d_f8_rough_mul_sub(c2d_f8 a, c2d_f8 b, c2d_f8 c) {
#if defined(C2D_USES_AVX2)
    return _mm256_fmsub_ps(a, b, c);
#else
    return c2d_f8_sub(c2d_f8_mul(a, b), c);
#endif
}

/* The lanes that are below, or above, a number. */
C2D_INLINE uint32_t c2d_f8_below(c2d_f8 a, float limit) {
    return c2d_f8_bits(c2d_f8_less(a, c2d_f8_splat(limit)));
}
C2D_INLINE uint32_t c2d_f8_above(c2d_f8 a, float limit) {
    return c2d_f8_bits(c2d_f8_less(c2d_f8_splat(limit), a));
}

C2D_INLINE float c2d_f8_lane(c2d_f8 a, uint32_t lane) {
    float lanes[8];
    c2d_f8_store(lanes, a);
    return lanes[lane];
}

/* The least, or greatest, lane. */
C2D_INLINE float c2d_f8_least(c2d_f8 a) {
    c2d_f4 four = c2d_f4_min(c2d_f8_low(a), c2d_f8_high(a));
    c2d_f4 two = c2d_f4_min(four, c2d_f4_swap_halves(four));
    return c2d_f4_lane(c2d_f4_min(two, c2d_f4_swap_pairs(two)), 0);
}
C2D_INLINE float c2d_f8_greatest(c2d_f8 a) {
    c2d_f4 four = c2d_f4_max(c2d_f8_low(a), c2d_f8_high(a));
    c2d_f4 two = c2d_f4_max(four, c2d_f4_swap_halves(four));
    return c2d_f4_lane(c2d_f4_max(two, c2d_f4_swap_pairs(two)), 0);
}

/* The first lane that holds a value, or 7 if none does. */
C2D_INLINE uint32_t c2d_f8_find(c2d_f8 a, float value) {
    return c2d_lowest_bit(c2d_f8_bits(c2d_f8_equal(a, c2d_f8_splat(value))) | 0x80U);
}

#endif
