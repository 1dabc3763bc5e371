/* Eight floats as two vectors of four. base/simd.h includes it after choosing those. */
#ifndef C2D_BASE_SIMD_HALVES_H
#define C2D_BASE_SIMD_HALVES_H

typedef struct c2d_f8 {
    c2d_f4 low, high;
} c2d_f8;

C2D_INLINE c2d_f8 c2d_f8_load(const float *from) {
    return (c2d_f8){c2d_f4_load(from), c2d_f4_load(from + 4)};
}
C2D_INLINE void c2d_f8_store(float *to, c2d_f8 a) {
    c2d_f4_store(to, a.low);
    c2d_f4_store(to + 4, a.high);
}
C2D_INLINE c2d_f8 c2d_f8_splat(float a) { return (c2d_f8){c2d_f4_splat(a), c2d_f4_splat(a)}; }
C2D_INLINE c2d_f8 c2d_f8_join(c2d_f4 low, c2d_f4 high) { return (c2d_f8){low, high}; }
C2D_INLINE c2d_f4 c2d_f8_low(c2d_f8 a) { return a.low; }
C2D_INLINE c2d_f4 c2d_f8_high(c2d_f8 a) { return a.high; }
C2D_INLINE uint32_t c2d_f8_bits(c2d_f8 a) { return c2d_f4_bits(a.low) | c2d_f4_bits(a.high) << 4; }
C2D_INLINE c2d_f8 c2d_f8_sqrt(c2d_f8 a) {
    return (c2d_f8){c2d_f4_sqrt(a.low), c2d_f4_sqrt(a.high)};
}

#define C2D_BY_HALVES(name)                                                                        \
    C2D_INLINE c2d_f8 c2d_f8_##name(c2d_f8 a, c2d_f8 b) {                                          \
        return (c2d_f8){c2d_f4_##name(a.low, b.low), c2d_f4_##name(a.high, b.high)};               \
    }
C2D_BY_HALVES(add)
C2D_BY_HALVES(sub)
C2D_BY_HALVES(mul)
C2D_BY_HALVES(div)
C2D_BY_HALVES(min)
C2D_BY_HALVES(max)
C2D_BY_HALVES(and)
C2D_BY_HALVES(or)
C2D_BY_HALVES(xor)
C2D_BY_HALVES(and_not)
C2D_BY_HALVES(less)
C2D_BY_HALVES(at_most)
C2D_BY_HALVES(equal)

/* Copies those of eight words whose bits are set, in order, and returns how many. It may write all
 * eight places. */
C2D_INLINE uint32_t c2d_copy_chosen(uint32_t *to, const uint32_t *from, uint32_t bits) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < 8; lane++) {
        to[count] = from[lane];
        count += bits >> lane & 1;
    }
    return count;
}

#endif
