/* Directed rounding from doubles to floats. */
#ifndef C2D_MOVER_ROUNDING_H
#define C2D_MOVER_ROUNDING_H

#include "base/vec.h"

/* The least float that is at least `value`. It is never -0. */
C2D_INLINE float c2d_least_float_from(double value) {
    float rounded = (float)value + 0.0F;
    uint32_t bits = c2d_bits_of_float(rounded);
    uint32_t upward = 1 - 2 * (bits >> 31);
    return c2d_float_of_bits(bits + (upward & (0U - (rounded < value)))) + 0.0F;
}

#endif
