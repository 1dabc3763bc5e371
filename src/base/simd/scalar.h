/* Four floats in plain C: the definition of what every instruction set must compute. */
#ifndef C2D_BASE_SIMD_SCALAR_H
#define C2D_BASE_SIMD_SCALAR_H

#include "base/compiler.h"

#include <math.h>
#include <string.h>

typedef union c2d_f4 {
    float f[4];
    uint32_t u[4];
} c2d_f4;

C2D_INLINE c2d_f4 c2d_f4_set(float a, float b, float c, float d) { return (c2d_f4){{a, b, c, d}}; }
C2D_INLINE c2d_f4 c2d_f4_splat(float a) { return c2d_f4_set(a, a, a, a); }
/* No load or store needs more alignment than a float's. */
C2D_INLINE c2d_f4 c2d_f4_load(const void *from) {
    c2d_f4 a;
    memcpy(&a, from, sizeof a);
    return a;
}
/* Two floats, then zeros. */
C2D_INLINE c2d_f4 c2d_f4_load_pair(const void *from) {
    c2d_f4 a = {{0}};
    memcpy(&a, from, 2 * sizeof(float));
    return a;
}
C2D_INLINE void c2d_f4_store(void *to, c2d_f4 a) { memcpy(to, &a, sizeof a); }
C2D_INLINE void c2d_f4_store_pair(void *to, c2d_f4 a) { memcpy(to, &a, 2 * sizeof(float)); }
/* The lanes' sign bits. */
C2D_INLINE uint32_t c2d_f4_bits(c2d_f4 a) {
    return a.u[0] >> 31 | a.u[1] >> 31 << 1 | a.u[2] >> 31 << 2 | a.u[3] >> 31 << 3;
}
C2D_INLINE c2d_f4 c2d_f4_sqrt(c2d_f4 a) {
    return c2d_f4_set(sqrtf(a.f[0]), sqrtf(a.f[1]), sqrtf(a.f[2]), sqrtf(a.f[3]));
}

#define C2D_BY_LANES(name, view, value)                                                            \
    C2D_INLINE c2d_f4 c2d_f4_##name(c2d_f4 a, c2d_f4 b) {                                          \
        c2d_f4 result;                                                                             \
        for (int i = 0; i < 4; i++) {                                                              \
            result.view[i] = (value);                                                              \
        }                                                                                          \
        return result;                                                                             \
    }
C2D_BY_LANES(add, f, a.f[i] + b.f[i])
C2D_BY_LANES(sub, f, a.f[i] - b.f[i])
C2D_BY_LANES(mul, f, a.f[i] * b.f[i])
C2D_BY_LANES(div, f, a.f[i] / b.f[i])
C2D_BY_LANES(min, f, a.f[i] < b.f[i] ? a.f[i] : b.f[i])
C2D_BY_LANES(max, f, a.f[i] > b.f[i] ? a.f[i] : b.f[i])
C2D_BY_LANES(and, u, a.u[i] & b.u[i])
C2D_BY_LANES(or, u, a.u[i] | b.u[i])
C2D_BY_LANES(xor, u, a.u[i] ^ b.u[i])
C2D_BY_LANES(and_not, u, a.u[i] & ~b.u[i])
C2D_BY_LANES(less, u, a.f[i] < b.f[i] ? UINT32_MAX : 0)
C2D_BY_LANES(at_most, u, a.f[i] <= b.f[i] ? UINT32_MAX : 0)
C2D_BY_LANES(equal, u, a.f[i] == b.f[i] ? UINT32_MAX : 0)

C2D_INLINE c2d_f4 c2d_f4_swap_pairs(c2d_f4 a) {
    return (c2d_f4){.u = {a.u[1], a.u[0], a.u[3], a.u[2]}};
}
C2D_INLINE c2d_f4 c2d_f4_swap_halves(c2d_f4 a) {
    return (c2d_f4){.u = {a.u[2], a.u[3], a.u[0], a.u[1]}};
}
C2D_INLINE c2d_f4 c2d_f4_evens(c2d_f4 a) { return (c2d_f4){.u = {a.u[0], a.u[0], a.u[2], a.u[2]}}; }
C2D_INLINE c2d_f4 c2d_f4_odds(c2d_f4 a) { return (c2d_f4){.u = {a.u[1], a.u[1], a.u[3], a.u[3]}}; }
/* A mask of the halves in which no bit is set. */
C2D_INLINE c2d_f4 c2d_f4_zero_pairs(c2d_f4 a) {
    uint32_t low = (a.u[0] | a.u[1]) ? 0 : UINT32_MAX;
    uint32_t high = (a.u[2] | a.u[3]) ? 0 : UINT32_MAX;
    return (c2d_f4){.u = {low, low, high, high}};
}
C2D_INLINE c2d_f4 c2d_f4_add_pairs(c2d_f4 a, c2d_f4 b) {
    return c2d_f4_set(a.f[0] + a.f[1], a.f[2] + a.f[3], b.f[0] + b.f[1], b.f[2] + b.f[3]);
}
C2D_INLINE c2d_f4 c2d_f4_low_halves(c2d_f4 a, c2d_f4 b) {
    return (c2d_f4){.u = {a.u[0], a.u[1], b.u[0], b.u[1]}};
}
C2D_INLINE c2d_f4 c2d_f4_high_halves(c2d_f4 a, c2d_f4 b) {
    return (c2d_f4){.u = {a.u[2], a.u[3], b.u[2], b.u[3]}};
}

#endif
