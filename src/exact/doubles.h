/* Finding out what a double operation lost. No value here comes near underflow: each is a multiple
 * of 2^-596. */
#ifndef C2D_EXACT_DOUBLES_H
#define C2D_EXACT_DOUBLES_H

#include "base/vec.h"

/* Whether `sum`, the rounded a + b, lost nothing. Taking away the greater operand is always exact,
 * so that half of the test cannot pass by accident. */
C2D_INLINE bool c2d_sum_is_exact(double a, double b, double sum) {
    return (sum - a == b) & (sum - b == a);
}

/* The leading 26 bits of a value; the rest fits in 26 more (Veltkamp's split). */
C2D_INLINE double c2d_leading_half(double value) {
    double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

/* a b - product, exactly, where `product` is the rounded a b (Dekker's product). */
C2D_INLINE double c2d_product_error(double a, double b, double product) {
    double a_high = c2d_leading_half(a);
    double b_high = c2d_leading_half(b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    return (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low;
}

/* The exact sign of u x v. Rounding keeps order, so only equal products need their errors. */
C2D_INLINE int c2d_exact_cross_sign(c2d_dvec u, c2d_dvec v) {
    double first = u.x * v.y;
    double second = u.y * v.x;
    if (first != second || first == 0) {
        return c2d_sign(first - second);
    }
    return c2d_sign(c2d_product_error(u.x, v.y, first) - c2d_product_error(u.y, v.x, second));
}

#endif
