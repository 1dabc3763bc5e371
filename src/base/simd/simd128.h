/* Four floats in WebAssembly. scalar.h says what each operation means. */
#ifndef C2D_BASE_SIMD_SIMD128_H
#define C2D_BASE_SIMD_SIMD128_H

#include "base/compiler.h"

#include <wasm_simd128.h>

typedef v128_t c2d_f4;

/* Before version 16, Clang fuses a load and a splat into one instruction that it may then move past
 * a store to the same place. This hides where a lane's value came from, and emits nothing. */
C2D_INLINE float c2d_opaque_lane(float a) {
#if __clang_major__ < 16
    __asm__("" : "+r"(a));
#endif
    return a;
}

C2D_INLINE c2d_f4 c2d_f4_load(const void *from) { return wasm_v128_load(from); }
C2D_INLINE void c2d_f4_store(void *to, c2d_f4 a) { wasm_v128_store(to, a); }
C2D_INLINE c2d_f4 c2d_f4_load_pair(const void *from) { return wasm_v128_load64_zero(from); }
C2D_INLINE void c2d_f4_store_pair(void *to, c2d_f4 a) { wasm_v128_store64_lane(to, a, 0); }
C2D_INLINE c2d_f4 c2d_f4_splat(float a) { return wasm_f32x4_splat(c2d_opaque_lane(a)); }
C2D_INLINE c2d_f4 c2d_f4_set(float a, float b, float c, float d) {
    return wasm_f32x4_make(c2d_opaque_lane(a), c2d_opaque_lane(b), c2d_opaque_lane(c),
                           c2d_opaque_lane(d));
}
C2D_INLINE uint32_t c2d_f4_bits(c2d_f4 a) { return (uint32_t)wasm_i32x4_bitmask(a); }
C2D_INLINE c2d_f4 c2d_f4_sqrt(c2d_f4 a) { return wasm_f32x4_sqrt(a); }
C2D_INLINE c2d_f4 c2d_f4_add(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_add(a, b); }
C2D_INLINE c2d_f4 c2d_f4_sub(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_sub(a, b); }
C2D_INLINE c2d_f4 c2d_f4_mul(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_mul(a, b); }
C2D_INLINE c2d_f4 c2d_f4_div(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_div(a, b); }
/* The pseudo-minimum and pseudo-maximum give their first operand for a NaN or a tie. */
C2D_INLINE c2d_f4 c2d_f4_min(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_pmin(b, a); }
C2D_INLINE c2d_f4 c2d_f4_max(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_pmax(b, a); }
C2D_INLINE c2d_f4 c2d_f4_and(c2d_f4 a, c2d_f4 b) { return wasm_v128_and(a, b); }
C2D_INLINE c2d_f4 c2d_f4_or(c2d_f4 a, c2d_f4 b) { return wasm_v128_or(a, b); }
C2D_INLINE c2d_f4 c2d_f4_xor(c2d_f4 a, c2d_f4 b) { return wasm_v128_xor(a, b); }
C2D_INLINE c2d_f4 c2d_f4_and_not(c2d_f4 a, c2d_f4 b) { return wasm_v128_andnot(a, b); }
C2D_INLINE c2d_f4 c2d_f4_less(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_lt(a, b); }
C2D_INLINE c2d_f4 c2d_f4_at_most(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_le(a, b); }
C2D_INLINE c2d_f4 c2d_f4_equal(c2d_f4 a, c2d_f4 b) { return wasm_f32x4_eq(a, b); }
C2D_INLINE c2d_f4 c2d_f4_swap_pairs(c2d_f4 a) { return wasm_i32x4_shuffle(a, a, 1, 0, 3, 2); }
C2D_INLINE c2d_f4 c2d_f4_swap_halves(c2d_f4 a) { return wasm_i32x4_shuffle(a, a, 2, 3, 0, 1); }
C2D_INLINE c2d_f4 c2d_f4_evens(c2d_f4 a) { return wasm_i32x4_shuffle(a, a, 0, 0, 2, 2); }
C2D_INLINE c2d_f4 c2d_f4_odds(c2d_f4 a) { return wasm_i32x4_shuffle(a, a, 1, 1, 3, 3); }
C2D_INLINE c2d_f4 c2d_f4_zero_pairs(c2d_f4 a) { return wasm_i64x2_eq(a, wasm_i64x2_splat(0)); }
C2D_INLINE c2d_f4 c2d_f4_add_pairs(c2d_f4 a, c2d_f4 b) {
    return wasm_f32x4_add(wasm_i32x4_shuffle(a, b, 0, 2, 4, 6),
                          wasm_i32x4_shuffle(a, b, 1, 3, 5, 7));
}
C2D_INLINE c2d_f4 c2d_f4_low_halves(c2d_f4 a, c2d_f4 b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
C2D_INLINE c2d_f4 c2d_f4_high_halves(c2d_f4 a, c2d_f4 b) { return wasm_i64x2_shuffle(a, b, 1, 3); }

#endif
