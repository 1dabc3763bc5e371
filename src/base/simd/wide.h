/* The widest vector of floats that the instruction set has, for code that treats all lanes alike.
 *
 * Its width varies and its multiply-adds may be fused, so it serves only a yes or no that an error
 * bound protects. Operations otherwise mean what they do in base/simd.h. */
#ifndef C2D_BASE_SIMD_WIDE_H
#define C2D_BASE_SIMD_WIDE_H

#include "base/simd.h"

#if defined(C2D_SIMD_AVX512)
#include "base/simd/wide_avx512.h"
#else
#include "base/simd/wide_eight.h"
#endif

enum { C2D_WHOLE_WIDTH = (1 << C2D_WIDTH) - 1, C2D_LOOK_UP_SPARE = 3 };

C2D_INLINE c2d_fw c2d_fw_abs(c2d_fw a) { return c2d_fw_and_not(a, c2d_fw_splat(-0.0F)); }

/* The nearest whole number to one from 0 to 2^23: adding that leaves no room for a fraction. */
C2D_INLINE c2d_fw c2d_fw_round(c2d_fw a) {
    return c2d_fw_sub(c2d_fw_add(a, c2d_fw_splat(0x1p23F)), c2d_fw_splat(0x1p23F));
}

C2D_INLINE c2d_fw c2d_fw_dot(c2d_fw ax, c2d_fw ay, c2d_fw bx, c2d_fw by) {
    return c2d_fw_mul_add(ax, bx, c2d_fw_mul(ay, by));
}
C2D_INLINE c2d_fw c2d_fw_cross(c2d_fw ax, c2d_fw ay, c2d_fw bx, c2d_fw by) {
    return c2d_fw_mul_sub(ax, by, c2d_fw_mul(ay, bx));
}

/* The lanes that are below, or above, a number. */
C2D_INLINE uint32_t c2d_fw_below(c2d_fw a, float limit) {
    return c2d_mask_bits(c2d_fw_less(a, c2d_fw_splat(limit)));
}
C2D_INLINE uint32_t c2d_fw_above(c2d_fw a, float limit) {
    return c2d_mask_bits(c2d_fw_less(c2d_fw_splat(limit), a));
}

#endif
