/* Four floats on 64-bit Arm. scalar.h says what each operation means. */
#ifndef C2D_BASE_SIMD_NEON_H
#define C2D_BASE_SIMD_NEON_H

#include "base/compiler.h"

#include <arm_neon.h>

typedef float32x4_t c2d_f4;

C2D_INLINE c2d_f4 c2d_f4_of_mask(uint32x4_t a) { return vreinterpretq_f32_u32(a); }
C2D_INLINE uint32x4_t c2d_f4_as_mask(c2d_f4 a) { return vreinterpretq_u32_f32(a); }

C2D_INLINE c2d_f4 c2d_f4_load(const void *from) { return vld1q_f32((const float *)from); }
C2D_INLINE void c2d_f4_store(void *to, c2d_f4 a) { vst1q_f32((float *)to, a); }
C2D_INLINE c2d_f4 c2d_f4_load_pair(const void *from) {
    return vcombine_f32(vld1_f32((const float *)from), vdup_n_f32(0));
}
C2D_INLINE void c2d_f4_store_pair(void *to, c2d_f4 a) { vst1_f32((float *)to, vget_low_f32(a)); }
C2D_INLINE c2d_f4 c2d_f4_splat(float a) { return vdupq_n_f32(a); }
C2D_INLINE c2d_f4 c2d_f4_set(float a, float b, float c, float d) {
    const float lanes[4] = {a, b, c, d};
    return vld1q_f32(lanes);
}
C2D_INLINE uint32_t c2d_f4_bits(c2d_f4 a) {
    const int32_t places[4] = {0, 1, 2, 3};
    return vaddvq_u32(vshlq_u32(vshrq_n_u32(c2d_f4_as_mask(a), 31), vld1q_s32(places)));
}
C2D_INLINE c2d_f4 c2d_f4_sqrt(c2d_f4 a) { return vsqrtq_f32(a); }
C2D_INLINE c2d_f4 c2d_f4_add(c2d_f4 a, c2d_f4 b) { return vaddq_f32(a, b); }
C2D_INLINE c2d_f4 c2d_f4_sub(c2d_f4 a, c2d_f4 b) { return vsubq_f32(a, b); }
C2D_INLINE c2d_f4 c2d_f4_mul(c2d_f4 a, c2d_f4 b) { return vmulq_f32(a, b); }
C2D_INLINE c2d_f4 c2d_f4_div(c2d_f4 a, c2d_f4 b) { return vdivq_f32(a, b); }
/* NEON's own minimum and maximum differ from x86's on NaN and on zeros. */
C2D_INLINE c2d_f4 c2d_f4_min(c2d_f4 a, c2d_f4 b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
C2D_INLINE c2d_f4 c2d_f4_max(c2d_f4 a, c2d_f4 b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
C2D_INLINE c2d_f4 c2d_f4_and(c2d_f4 a, c2d_f4 b) {
    return c2d_f4_of_mask(vandq_u32(c2d_f4_as_mask(a), c2d_f4_as_mask(b)));
}
C2D_INLINE c2d_f4 c2d_f4_or(c2d_f4 a, c2d_f4 b) {
    return c2d_f4_of_mask(vorrq_u32(c2d_f4_as_mask(a), c2d_f4_as_mask(b)));
}
C2D_INLINE c2d_f4 c2d_f4_xor(c2d_f4 a, c2d_f4 b) {
    return c2d_f4_of_mask(veorq_u32(c2d_f4_as_mask(a), c2d_f4_as_mask(b)));
}
C2D_INLINE c2d_f4 c2d_f4_and_not(c2d_f4 a, c2d_f4 b) {
    return c2d_f4_of_mask(vbicq_u32(c2d_f4_as_mask(a), c2d_f4_as_mask(b)));
}
C2D_INLINE c2d_f4 c2d_f4_less(c2d_f4 a, c2d_f4 b) { return c2d_f4_of_mask(vcltq_f32(a, b)); }
C2D_INLINE c2d_f4 c2d_f4_at_most(c2d_f4 a, c2d_f4 b) { return c2d_f4_of_mask(vcleq_f32(a, b)); }
C2D_INLINE c2d_f4 c2d_f4_equal(c2d_f4 a, c2d_f4 b) { return c2d_f4_of_mask(vceqq_f32(a, b)); }
C2D_INLINE c2d_f4 c2d_f4_swap_pairs(c2d_f4 a) { return vrev64q_f32(a); }
C2D_INLINE c2d_f4 c2d_f4_swap_halves(c2d_f4 a) { return vextq_f32(a, a, 2); }
C2D_INLINE c2d_f4 c2d_f4_evens(c2d_f4 a) { return vtrn1q_f32(a, a); }
C2D_INLINE c2d_f4 c2d_f4_odds(c2d_f4 a) { return vtrn2q_f32(a, a); }
C2D_INLINE c2d_f4 c2d_f4_zero_pairs(c2d_f4 a) {
    return vreinterpretq_f32_u64(vceqzq_u64(vreinterpretq_u64_f32(a)));
}
C2D_INLINE c2d_f4 c2d_f4_add_pairs(c2d_f4 a, c2d_f4 b) { return vpaddq_f32(a, b); }
C2D_INLINE c2d_f4 c2d_f4_low_halves(c2d_f4 a, c2d_f4 b) {
    return vcombine_f32(vget_low_f32(a), vget_low_f32(b));
}
C2D_INLINE c2d_f4 c2d_f4_high_halves(c2d_f4 a, c2d_f4 b) {
    return vcombine_f32(vget_high_f32(a), vget_high_f32(b));
}

#endif
