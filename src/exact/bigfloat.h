/* Exact arithmetic on binary fractions, in fixed storage and with integer instructions alone. */
#ifndef C2D_EXACT_BIGFLOAT_H
#define C2D_EXACT_BIGFLOAT_H

#include <stdbool.h>
#include <stdint.h>

/* A placed coordinate is a sum of products of two floats, so it is a multiple of 2^-298, and a
 * difference of two is below 2^36: 334 bits. The storage holds polynomials of degree 8 in such
 * differences, with limbs to spare for their alignment. */
enum { C2D_BIGFLOAT_LIMBS = 100 };

/* sign * sum of limbs[i] * 2^(32 (exponent + i)). Only `count` limbs are touched, so the cost
 * follows the bits in use. */
typedef struct c2d_bigfloat {
    int32_t sign;
    int32_t exponent;
    int32_t count;
    uint32_t limbs[C2D_BIGFLOAT_LIMBS];
} c2d_bigfloat;

void c2d_bigfloat_set(c2d_bigfloat *out, double value);
/* The exact sum of finite doubles. */
void c2d_bigfloat_sum(c2d_bigfloat *out, const double *terms, uint32_t count);

/* `out` must not be one of the operands. */
void c2d_bigfloat_add(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b);
void c2d_bigfloat_sub(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b);
void c2d_bigfloat_mul(c2d_bigfloat *out, const c2d_bigfloat *a, const c2d_bigfloat *b);

/* The sign of a - b. */
int c2d_bigfloat_compare(const c2d_bigfloat *a, const c2d_bigfloat *b);

/* The value to within 2^-51 of itself, provided that a double has the range. */
double c2d_bigfloat_estimate(const c2d_bigfloat *a);

typedef struct c2d_bigfloat_vec {
    c2d_bigfloat x, y;
} c2d_bigfloat_vec;

void c2d_bigfloat_cross(c2d_bigfloat *out, const c2d_bigfloat_vec *a, const c2d_bigfloat_vec *b);
void c2d_bigfloat_dot(c2d_bigfloat *out, const c2d_bigfloat_vec *a, const c2d_bigfloat_vec *b);

#endif
