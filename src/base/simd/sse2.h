/* Four floats on x86-64. scalar.h says what each operation means. */
#ifndef C2D_BASE_SIMD_SSE2_H
#define C2D_BASE_SIMD_SSE2_H

#include "base/compiler.h"

#if defined(C2D_USES_AVX2)
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

typedef __m128 c2d_f4;

C2D_INLINE c2d_f4 c2d_f4_load(const void *from) { return _mm_loadu_ps((const float *)from); }
C2D_INLINE void c2d_f4_store(void *to, c2d_f4 a) { _mm_storeu_ps((float *)to, a); }
C2D_INLINE c2d_f4 c2d_f4_load_pair(const void *from) {
    return _mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from));
}
C2D_INLINE void c2d_f4_store_pair(void *to, c2d_f4 a) {
    _mm_storel_epi64((__m128i *)to, _mm_castps_si128(a));
}
C2D_INLINE c2d_f4 c2d_f4_splat(float a) { return _mm_set1_ps(a); }
C2D_INLINE c2d_f4 c2d_f4_set(float a, float b, float c, float d) { return _mm_setr_ps(a, b, c, d); }
C2D_INLINE uint32_t c2d_f4_bits(c2d_f4 a) { return (uint32_t)_mm_movemask_ps(a); }
C2D_INLINE c2d_f4 c2d_f4_sqrt(c2d_f4 a) { return _mm_sqrt_ps(a); }
C2D_INLINE c2d_f4 c2d_f4_add(c2d_f4 a, c2d_f4 b) { return _mm_add_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_sub(c2d_f4 a, c2d_f4 b) { return _mm_sub_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_mul(c2d_f4 a, c2d_f4 b) { return _mm_mul_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_div(c2d_f4 a, c2d_f4 b) { return _mm_div_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_min(c2d_f4 a, c2d_f4 b) { return _mm_min_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_max(c2d_f4 a, c2d_f4 b) { return _mm_max_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_and(c2d_f4 a, c2d_f4 b) { return _mm_and_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_or(c2d_f4 a, c2d_f4 b) { return _mm_or_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_xor(c2d_f4 a, c2d_f4 b) { return _mm_xor_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_and_not(c2d_f4 a, c2d_f4 b) { return _mm_andnot_ps(b, a); }
C2D_INLINE c2d_f4 c2d_f4_less(c2d_f4 a, c2d_f4 b) { return _mm_cmplt_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_at_most(c2d_f4 a, c2d_f4 b) { return _mm_cmple_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_equal(c2d_f4 a, c2d_f4 b) { return _mm_cmpeq_ps(a, b); }

/* Unlike the float shuffle, the integer one needs no copy of its operand. */
#define C2D_PERMUTE(a, order) _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), order))
C2D_INLINE c2d_f4 c2d_f4_swap_pairs(c2d_f4 a) { return C2D_PERMUTE(a, _MM_SHUFFLE(2, 3, 0, 1)); }
C2D_INLINE c2d_f4 c2d_f4_swap_halves(c2d_f4 a) { return C2D_PERMUTE(a, _MM_SHUFFLE(1, 0, 3, 2)); }
C2D_INLINE c2d_f4 c2d_f4_evens(c2d_f4 a) { return C2D_PERMUTE(a, _MM_SHUFFLE(2, 2, 0, 0)); }
C2D_INLINE c2d_f4 c2d_f4_odds(c2d_f4 a) { return C2D_PERMUTE(a, _MM_SHUFFLE(3, 3, 1, 1)); }
C2D_INLINE c2d_f4 c2d_f4_zero_pairs(c2d_f4 a) {
#if defined(C2D_USES_AVX2)
    return _mm_castsi128_ps(_mm_cmpeq_epi64(_mm_castps_si128(a), _mm_setzero_si128()));
#else
    c2d_f4 zeros = _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_castps_si128(a), _mm_setzero_si128()));
    return c2d_f4_and(zeros, c2d_f4_swap_pairs(zeros));
#endif
}
C2D_INLINE c2d_f4 c2d_f4_add_pairs(c2d_f4 a, c2d_f4 b) {
    return _mm_add_ps(_mm_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)),
                      _mm_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1)));
}
C2D_INLINE c2d_f4 c2d_f4_low_halves(c2d_f4 a, c2d_f4 b) { return _mm_movelh_ps(a, b); }
C2D_INLINE c2d_f4 c2d_f4_high_halves(c2d_f4 a, c2d_f4 b) { return _mm_movehl_ps(b, a); }

#endif
