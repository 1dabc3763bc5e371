/* Vectors of four doubles, under the rules of base/simd.h: one AVX register, or plain C. */
#ifndef C2D_BASE_SIMD_DOUBLES_H
#define C2D_BASE_SIMD_DOUBLES_H

#include "base/simd.h"
#include "base/vec.h"

#if defined(C2D_USES_AVX2)

typedef __m256d c2d_d4;

C2D_INLINE c2d_d4 c2d_d4_set(double a, double b, double c, double d) {
    return _mm256_setr_pd(a, b, c, d);
}
C2D_INLINE c2d_d4 c2d_d4_splat(double a) { return _mm256_set1_pd(a); }
C2D_INLINE c2d_d4 c2d_d4_load(const double *from) { return _mm256_loadu_pd(from); }
C2D_INLINE c2d_d4 c2d_d4_load_twice(const c2d_dvec *from) {
    __m128d pair = _mm_loadu_pd(&from->x);
    return _mm256_set_m128d(pair, pair);
}
C2D_INLINE c2d_d4 c2d_d4_twice(double x, double y) {
    __m128d pair = _mm_setr_pd(x, y);
    return _mm256_set_m128d(pair, pair);
}
C2D_INLINE c2d_d4 c2d_d4_widen(c2d_f4 a) { return _mm256_cvtps_pd(a); }
C2D_INLINE void c2d_d4_store(double *to, c2d_d4 a) { _mm256_storeu_pd(to, a); }
C2D_INLINE void c2d_d4_truncate(int32_t *to, c2d_d4 a) {
    _mm_storeu_si128((__m128i *)to, _mm256_cvttpd_epi32(a));
}
C2D_INLINE c2d_d4 c2d_d4_swap_halves(c2d_d4 a) { return _mm256_permute2f128_pd(a, a, 1); }
C2D_INLINE c2d_d4 c2d_d4_add(c2d_d4 a, c2d_d4 b) { return _mm256_add_pd(a, b); }
C2D_INLINE c2d_d4 c2d_d4_sub(c2d_d4 a, c2d_d4 b) { return _mm256_sub_pd(a, b); }
C2D_INLINE c2d_d4 c2d_d4_mul(c2d_d4 a, c2d_d4 b) { return _mm256_mul_pd(a, b); }
C2D_INLINE c2d_d4 c2d_d4_min(c2d_d4 a, c2d_d4 b) { return _mm256_min_pd(a, b); }
C2D_INLINE c2d_d4 c2d_d4_max(c2d_d4 a, c2d_d4 b) { return _mm256_max_pd(a, b); }
C2D_INLINE c2d_d4 c2d_d4_round(c2d_d4 a) {
    return _mm256_round_pd(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
C2D_INLINE c2d_d4 c2d_d4_one_if_at_most(c2d_d4 a, c2d_d4 b) {
    return _mm256_and_pd(_mm256_cmp_pd(a, b, _CMP_LE_OQ), _mm256_set1_pd(1));
}
C2D_INLINE uint32_t c2d_d4_equal_bits(c2d_d4 a, c2d_d4 b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_EQ_OQ));
}
C2D_INLINE double c2d_d4_greatest(c2d_d4 a) {
    __m128d two = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_max_sd(two, _mm_unpackhi_pd(two, two)));
}

#else

typedef struct c2d_d4 {
    double a, b, c, d;
} c2d_d4;

C2D_INLINE c2d_d4 c2d_d4_set(double a, double b, double c, double d) {
    return (c2d_d4){a, b, c, d};
}
C2D_INLINE c2d_d4 c2d_d4_splat(double a) { return (c2d_d4){a, a, a, a}; }
C2D_INLINE c2d_d4 c2d_d4_load(const double *from) {
    return (c2d_d4){from[0], from[1], from[2], from[3]};
}
C2D_INLINE c2d_d4 c2d_d4_twice(double x, double y) { return (c2d_d4){x, y, x, y}; }
C2D_INLINE c2d_d4 c2d_d4_load_twice(const c2d_dvec *from) {
    return (c2d_d4){from->x, from->y, from->x, from->y};
}
C2D_INLINE c2d_d4 c2d_d4_widen(c2d_f4 v) {
    return (c2d_d4){c2d_f4_lane(v, 0), c2d_f4_lane(v, 1), c2d_f4_lane(v, 2), c2d_f4_lane(v, 3)};
}
C2D_INLINE void c2d_d4_store(double *to, c2d_d4 v) {
    to[0] = v.a;
    to[1] = v.b;
    to[2] = v.c;
    to[3] = v.d;
}
/* Each lane must fit. */
C2D_INLINE void c2d_d4_truncate(int32_t *to, c2d_d4 v) {
    to[0] = (int32_t)v.a;
    to[1] = (int32_t)v.b;
    to[2] = (int32_t)v.c;
    to[3] = (int32_t)v.d;
}
C2D_INLINE c2d_d4 c2d_d4_swap_halves(c2d_d4 v) { return (c2d_d4){v.c, v.d, v.a, v.b}; }
C2D_INLINE c2d_d4 c2d_d4_add(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){u.a + v.a, u.b + v.b, u.c + v.c, u.d + v.d};
}
C2D_INLINE c2d_d4 c2d_d4_sub(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){u.a - v.a, u.b - v.b, u.c - v.c, u.d - v.d};
}
C2D_INLINE c2d_d4 c2d_d4_mul(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){u.a * v.a, u.b * v.b, u.c * v.c, u.d * v.d};
}
C2D_INLINE c2d_d4 c2d_d4_min(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){c2d_min(u.a, v.a), c2d_min(u.b, v.b), c2d_min(u.c, v.c), c2d_min(u.d, v.d)};
}
C2D_INLINE c2d_d4 c2d_d4_max(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){c2d_max(u.a, v.a), c2d_max(u.b, v.b), c2d_max(u.c, v.c), c2d_max(u.d, v.d)};
}
/* To the nearest whole number, for lanes below 2^51. The sign of a zero is not defined. */
C2D_INLINE c2d_d4 c2d_d4_round(c2d_d4 v) {
    return c2d_d4_sub(c2d_d4_add(v, c2d_d4_splat(0x1.8p52)), c2d_d4_splat(0x1.8p52));
}
/* 1 in the lanes where u <= v, and 0 in the others. */
C2D_INLINE c2d_d4 c2d_d4_one_if_at_most(c2d_d4 u, c2d_d4 v) {
    return (c2d_d4){u.a <= v.a, u.b <= v.b, u.c <= v.c, u.d <= v.d};
}
C2D_INLINE uint32_t c2d_d4_equal_bits(c2d_d4 u, c2d_d4 v) {
    return (uint32_t)((u.a == v.a) | (u.b == v.b) << 1 | (u.c == v.c) << 2 | (u.d == v.d) << 3);
}
C2D_INLINE double c2d_d4_greatest(c2d_d4 v) {
    return c2d_max(c2d_max(v.a, v.c), c2d_max(v.b, v.d));
}

#endif

#endif
