/* Two-dimensional vectors in double precision, for estimates and for results. */
#ifndef C2D_BASE_VEC_H
#define C2D_BASE_VEC_H

#include "base/compiler.h"

#include <collide2d/base.h>
#include <math.h>
#include <string.h>

typedef struct c2d_vec {
    double x, y;
} c2d_vec;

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
/* How many floats lie from one sum of squares to another. As a measure of error it is relative. The
 * constant makes it absolute, and under one float, for squares that underflow or are flushed. */
C2D_INLINE int32_t c2d_floats_between(float from, float to) {
    return (int32_t)(c2d_bits_of_float(to + 0x1p-100F) - c2d_bits_of_float(from + 0x1p-100F));
}
/* Whether a count is beyond a limit on either side of zero. */
C2D_INLINE bool c2d_more_than(int32_t count, uint32_t limit) {
    return (uint32_t)count + limit > 2 * limit;
}

C2D_INLINE c2d_vec c2d_widen(c2d_vec2 a) { return (c2d_vec){a.x, a.y}; }
/* Adding zero turns -0 into 0, which users would otherwise see in normals. */
C2D_INLINE c2d_vec2 c2d_narrow(c2d_vec a) {
    return (c2d_vec2){(float)a.x + 0.0F, (float)a.y + 0.0F};
}
C2D_INLINE c2d_vec c2d_add(c2d_vec a, c2d_vec b) { return (c2d_vec){a.x + b.x, a.y + b.y}; }
C2D_INLINE c2d_vec c2d_sub(c2d_vec a, c2d_vec b) { return (c2d_vec){a.x - b.x, a.y - b.y}; }
C2D_INLINE c2d_vec c2d_neg(c2d_vec a) { return (c2d_vec){-a.x, -a.y}; }
C2D_INLINE c2d_vec c2d_scale(c2d_vec a, double k) { return (c2d_vec){a.x * k, a.y * k}; }
/* a + k b */
C2D_INLINE c2d_vec c2d_add_scaled(c2d_vec a, c2d_vec b, double k) {
    return c2d_add(a, c2d_scale(b, k));
}
C2D_INLINE double c2d_dot(c2d_vec a, c2d_vec b) { return a.x * b.x + a.y * b.y; }
C2D_INLINE double c2d_cross(c2d_vec a, c2d_vec b) { return a.x * b.y - a.y * b.x; }
/* "Left" and "counterclockwise" mean the turn from +x toward +y throughout the source. */
C2D_INLINE c2d_vec c2d_left(c2d_vec a) { return (c2d_vec){-a.y, a.x}; }
C2D_INLINE c2d_vec c2d_right(c2d_vec a) { return (c2d_vec){a.y, -a.x}; }
C2D_INLINE double c2d_length(c2d_vec a) { return sqrt(c2d_dot(a, a)); }
C2D_INLINE double c2d_norm1(c2d_vec a) { return fabs(a.x) + fabs(a.y); }
/* The vector must not be zero. Dividing keeps an axis direction at exactly 1. */
C2D_INLINE c2d_vec c2d_unit(c2d_vec a) {
    double length = c2d_length(a);
    return (c2d_vec){a.x / length, a.y / length};
}

#endif
