/* Eight floats in one AVX register. */
#ifndef C2D_BASE_SIMD_AVX2_H
#define C2D_BASE_SIMD_AVX2_H

#include "base/simd/sse2.h"

#include <immintrin.h>

typedef __m256 c2d_f8;

C2D_INLINE c2d_f8 c2d_f8_load(const float *from) { return _mm256_loadu_ps(from); }
C2D_INLINE void c2d_f8_store(float *to, c2d_f8 a) { _mm256_storeu_ps(to, a); }
C2D_INLINE c2d_f8 c2d_f8_splat(float a) { return _mm256_set1_ps(a); }
C2D_INLINE c2d_f8 c2d_f8_join(c2d_f4 low, c2d_f4 high) { return _mm256_set_m128(high, low); }
C2D_INLINE c2d_f4 c2d_f8_low(c2d_f8 a) { return _mm256_castps256_ps128(a); }
C2D_INLINE c2d_f4 c2d_f8_high(c2d_f8 a) { return _mm256_extractf128_ps(a, 1); }
C2D_INLINE uint32_t c2d_f8_bits(c2d_f8 a) { return (uint32_t)_mm256_movemask_ps(a); }
C2D_INLINE c2d_f8 c2d_f8_sqrt(c2d_f8 a) { return _mm256_sqrt_ps(a); }
C2D_INLINE c2d_f8 c2d_f8_add(c2d_f8 a, c2d_f8 b) { return _mm256_add_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_sub(c2d_f8 a, c2d_f8 b) { return _mm256_sub_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_mul(c2d_f8 a, c2d_f8 b) { return _mm256_mul_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_div(c2d_f8 a, c2d_f8 b) { return _mm256_div_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_min(c2d_f8 a, c2d_f8 b) { return _mm256_min_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_max(c2d_f8 a, c2d_f8 b) { return _mm256_max_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_and(c2d_f8 a, c2d_f8 b) { return _mm256_and_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_or(c2d_f8 a, c2d_f8 b) { return _mm256_or_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_xor(c2d_f8 a, c2d_f8 b) { return _mm256_xor_ps(a, b); }
C2D_INLINE c2d_f8 c2d_f8_and_not(c2d_f8 a, c2d_f8 b) { return _mm256_andnot_ps(b, a); }
C2D_INLINE c2d_f8 c2d_f8_less(c2d_f8 a, c2d_f8 b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
C2D_INLINE c2d_f8 c2d_f8_at_most(c2d_f8 a, c2d_f8 b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
C2D_INLINE c2d_f8 c2d_f8_equal(c2d_f8 a, c2d_f8 b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }

C2D_INLINE uint32_t c2d_copy_chosen(uint32_t *to, const uint32_t *from, uint32_t bits) {
    uint32_t count = 0;
    for (uint32_t half = 0; half < 8; half += 4) {
        uint32_t four = bits >> half & 15;
        __m128i order = _mm_loadu_si128((const __m128i *)c2d_lanes_set(four));
        c2d_f4_store(to + count, _mm_permutevar_ps(c2d_f4_load(from + half), order));
        count += (uint32_t)_mm_popcnt_u32(four);
    }
    return count;
}

#endif
