/* Exact arithmetic on binary fractions, in fixed storage and with integer instructions alone. */
#ifndef C2D_EXACT_BIG_H
#define C2D_EXACT_BIG_H

#include <stdbool.h>
#include <stdint.h>

/* A placed coordinate is a sum of products of two floats, so it is a multiple of 2^-298, and a
 * difference of two is below 2^36: 334 bits. The storage holds polynomials of degree 8 in such
 * differences, with limbs to spare for their alignment. */
enum { C2D_BIG_LIMBS = 100 };

/* sign * sum of limbs[i] * 2^(32 (exponent + i)). Only `count` limbs are touched, so the cost
 * follows the bits in use. */
typedef struct c2d_big {
    int32_t sign;
    int32_t exponent;
    int32_t count;
    uint32_t limbs[C2D_BIG_LIMBS];
} c2d_big;

void c2d_big_set(c2d_big *out, double value);
/* The exact sum of finite doubles. */
void c2d_big_sum(c2d_big *out, const double *terms, uint32_t count);

/* `out` must not be one of the operands. */
void c2d_big_add(c2d_big *out, const c2d_big *a, const c2d_big *b);
void c2d_big_sub(c2d_big *out, const c2d_big *a, const c2d_big *b);
void c2d_big_mul(c2d_big *out, const c2d_big *a, const c2d_big *b);

/* The sign of a - b. */
int c2d_big_compare(const c2d_big *a, const c2d_big *b);

/* The value to within 2^-51 of itself, provided that a double has the range. */
double c2d_big_estimate(const c2d_big *a);

typedef struct c2d_big_vec {
    c2d_big x, y;
} c2d_big_vec;

void c2d_big_cross(c2d_big *out, const c2d_big_vec *a, const c2d_big_vec *b);
void c2d_big_dot(c2d_big *out, const c2d_big_vec *a, const c2d_big_vec *b);

#endif
