/* Sixteen floats in one register. wide_eight.h says what each operation means. */
#ifndef C2D_BASE_SIMD_WIDE_AVX512_H
#define C2D_BASE_SIMD_WIDE_AVX512_H

#include "base/simd.h"

enum { C2D_WIDTH = 16 };
typedef __m512 c2d_fw;
typedef __mmask16 c2d_mask;

C2D_INLINE c2d_fw c2d_fw_load(const float *from) { return _mm512_loadu_ps(from); }
C2D_INLINE void c2d_fw_store(float *to, c2d_fw a) { _mm512_storeu_ps(to, a); }
C2D_INLINE c2d_fw c2d_fw_splat(float a) { return _mm512_set1_ps(a); }
C2D_INLINE c2d_fw c2d_fw_sqrt(c2d_fw a) { return _mm512_sqrt_ps(a); }
C2D_INLINE c2d_fw c2d_fw_add(c2d_fw a, c2d_fw b) { return _mm512_add_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_sub(c2d_fw a, c2d_fw b) { return _mm512_sub_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_mul(c2d_fw a, c2d_fw b) { return _mm512_mul_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_div(c2d_fw a, c2d_fw b) { return _mm512_div_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_min(c2d_fw a, c2d_fw b) { return _mm512_min_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_max(c2d_fw a, c2d_fw b) { return _mm512_max_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_and(c2d_fw a, c2d_fw b) { return _mm512_and_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_or(c2d_fw a, c2d_fw b) { return _mm512_or_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_xor(c2d_fw a, c2d_fw b) { return _mm512_xor_ps(a, b); }
C2D_INLINE c2d_fw c2d_fw_and_not(c2d_fw a, c2d_fw b) { return _mm512_andnot_ps(b, a); }
C2D_INLINE c2d_fw c2d_fw_mul_add(c2d_fw a, c2d_fw b, c2d_fw c) { return _mm512_fmadd_ps(a, b, c); }
C2D_INLINE c2d_fw c2d_fw_mul_sub(c2d_fw a, c2d_fw b, c2d_fw c) { return _mm512_fmsub_ps(a, b, c); }

C2D_INLINE c2d_mask c2d_fw_less(c2d_fw a, c2d_fw b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
C2D_INLINE c2d_mask c2d_fw_at_most(c2d_fw a, c2d_fw b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}
C2D_INLINE c2d_mask c2d_mask_and(c2d_mask a, c2d_mask b) { return a & b; }
C2D_INLINE uint32_t c2d_mask_bits(c2d_mask a) { return a; }
C2D_INLINE c2d_fw c2d_fw_where(c2d_mask mask, c2d_fw a) { return _mm512_maskz_mov_ps(mask, a); }

C2D_INLINE c2d_fw c2d_fw_look_up(const uint8_t *table, c2d_fw places) {
    /* When not optimising, GCC makes this a macro that warns about its own mask. */
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
    __m512i words = _mm512_i32gather_epi32(_mm512_cvttps_epi32(places), table, 1);
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
    return _mm512_cvtepi32_ps(_mm512_and_si512(words, _mm512_set1_epi32(0xFF)));
}

C2D_INLINE uint32_t c2d_store_chosen(uint32_t *to, __m512i words, uint32_t bits) {
    /* Compressing straight into memory is very slow on some processors. */
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32(words, (__mmask16)bits, words));
    return (uint32_t)_mm_popcnt_u32(bits);
}
C2D_INLINE uint32_t c2d_wide_copy_chosen(uint32_t *to, const uint32_t *from, uint32_t bits) {
    return c2d_store_chosen(to, _mm512_loadu_si512(from), bits);
}
C2D_INLINE uint32_t c2d_wide_list_chosen(uint32_t *to, uint32_t first, uint32_t bits) {
    __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    return c2d_store_chosen(to, _mm512_or_si512(_mm512_set1_epi32((int32_t)first), lanes), bits);
}

#endif
