/* Two-dimensional vectors in double precision, for estimates and for results. */
#ifndef C2D_BASE_VEC_H
#define C2D_BASE_VEC_H

#include "base/compiler.h"

#include <collide2d/base.h>
#include <math.h>
#include <string.h>

typedef struct c2d_dvec {
    double x, y;
} c2d_dvec;

/* Unlike fmin and fmax these compile to one instruction, and treat zeros alike everywhere. */
C2D_INLINE double c2d_min(double a, double b) { return a < b ? a : b; }
C2D_INLINE double c2d_max(double a, double b) { return a > b ? a : b; }
C2D_INLINE double c2d_clamp(double a, double low, double high) {
    return c2d_min(c2d_max(a, low), high);
}
C2D_INLINE float c2d_minf(float a, float b) { return a < b ? a : b; }
C2D_INLINE float c2d_maxf(float a, float b) { return a > b ? a : b; }
C2D_INLINE int c2d_sign(double a) { return (a > 0) - (a < 0); }

C2D_INLINE uint32_t c2d_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
C2D_INLINE float c2d_float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
/* Whether more than a number of floats lie between two sums of squares, which is a relative measure
 * of their difference. One of them must be at least 2^-95, so that what underflowed, or was flushed
 * to zero, comes to less than a float. Their bits do this off the busy floating-point units. */
C2D_INLINE bool c2d_squares_differ(float a, float b, uint32_t floats) {
    uint32_t a_bits = c2d_bits_of_float(a);
    uint32_t b_bits = c2d_bits_of_float(b);
    return a_bits - b_bits + floats > 2 * floats && (a_bits | b_bits) >= 1U << 28;
}
C2D_INLINE bool c2d_square_is_less(float a, float b) {
    return (c2d_bits_of_float(a) - c2d_bits_of_float(b)) >> 31;
}

C2D_INLINE c2d_dvec c2d_widen(c2d_vec2 a) { return (c2d_dvec){a.x, a.y}; }
/* Adding zero turns -0 into 0, which users would otherwise see in normals. */
C2D_INLINE c2d_vec2 c2d_narrow(c2d_dvec a) {
    return (c2d_vec2){(float)a.x + 0.0F, (float)a.y + 0.0F};
}
C2D_INLINE c2d_dvec c2d_add(c2d_dvec a, c2d_dvec b) { return (c2d_dvec){a.x + b.x, a.y + b.y}; }
C2D_INLINE c2d_dvec c2d_sub(c2d_dvec a, c2d_dvec b) { return (c2d_dvec){a.x - b.x, a.y - b.y}; }
C2D_INLINE c2d_dvec c2d_neg(c2d_dvec a) { return (c2d_dvec){-a.x, -a.y}; }
C2D_INLINE c2d_dvec c2d_scale(c2d_dvec a, double k) { return (c2d_dvec){a.x * k, a.y * k}; }
/* a + k b */
C2D_INLINE c2d_dvec c2d_add_scaled(c2d_dvec a, c2d_dvec b, double k) {
    return c2d_add(a, c2d_scale(b, k));
}
C2D_INLINE double c2d_dot(c2d_dvec a, c2d_dvec b) { return a.x * b.x + a.y * b.y; }
C2D_INLINE double c2d_cross(c2d_dvec a, c2d_dvec b) { return a.x * b.y - a.y * b.x; }
/* "Left" and "counterclockwise" mean the turn from +x toward +y throughout the source. */
C2D_INLINE c2d_dvec c2d_left(c2d_dvec a) { return (c2d_dvec){-a.y, a.x}; }
C2D_INLINE c2d_dvec c2d_right(c2d_dvec a) { return (c2d_dvec){a.y, -a.x}; }
C2D_INLINE double c2d_length(c2d_dvec a) { return sqrt(c2d_dot(a, a)); }
C2D_INLINE double c2d_norm1(c2d_dvec a) { return fabs(a.x) + fabs(a.y); }
/* The vector must not be zero. Dividing keeps an axis direction at exactly 1. */
C2D_INLINE c2d_dvec c2d_unit(c2d_dvec a) {
    double length = c2d_length(a);
    return (c2d_dvec){a.x / length, a.y / length};
}

#endif
