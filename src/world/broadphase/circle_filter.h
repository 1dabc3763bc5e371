/* A float filter on two circles, which spares most tests a visit to the shapes. */
#ifndef C2D_WORLD_BROADPHASE_CIRCLE_FILTER_H
#define C2D_WORLD_BROADPHASE_CIRCLE_FILTER_H

#include "base/simd.h"

#include <stdbool.h>

#define C2D_CIRCLE_ERROR 0x1p-20F
#define C2D_CIRCLE_UNDERFLOW 0x1p-120F

/* At most one is true. */
typedef struct c2d_circle_result {
    bool apart, overlap;
} c2d_circle_result;

/* Takes the gap between the centres and the sum of the radii, each rounded at most once. The square
 * of the gap is then off by at most 4 roundings of 2^-24, that of the reach by 3, and the bound
 * takes 2 more, which 2^-20 covers. The constant covers underflow. */
C2D_INLINE c2d_circle_result c2d_filter_circles(float dx, float dy, float reach) {
    float gap = dx * dx + dy * dy;
    float square = reach * reach;
    float error = C2D_CIRCLE_ERROR * square + C2D_CIRCLE_UNDERFLOW;
    float excess = gap - square;
    return (c2d_circle_result){excess > error, -excess > error};
}

/* A bit for each of four pairs. */
typedef struct c2d_circle_masks {
    uint32_t apart, overlap;
} c2d_circle_masks;

/* The same for four pairs, each given as (dx, dy, reach, anything). A sum's sign is exact. */
C2D_INLINE c2d_circle_masks c2d_filter_circles_four(const c2d_f4 pairs[4]) {
    c2d_f4 even = c2d_f4_less(c2d_f4_splat(0), c2d_f4_set(1, 0, 1, 0));
    c2d_f4 squares[2];
    c2d_f4 reaches[2];
    for (size_t i = 0; i < 2; i++) {
        c2d_f4 both = c2d_f4_low_halves(pairs[2 * i], pairs[2 * i + 1]);
        squares[i] = c2d_f4_mul(both, both);
        reaches[i] = c2d_f4_and(c2d_f4_high_halves(pairs[2 * i], pairs[2 * i + 1]), even);
    }
    c2d_f4 reach = c2d_f4_add_pairs(reaches[0], reaches[1]);
    c2d_f4 square = c2d_f4_mul(reach, reach);
    c2d_f4 error = c2d_f4_add(c2d_f4_mul(c2d_f4_splat(C2D_CIRCLE_ERROR), square),
                              c2d_f4_splat(C2D_CIRCLE_UNDERFLOW));
    c2d_f4 excess = c2d_f4_sub(c2d_f4_add_pairs(squares[0], squares[1]), square);
    return (c2d_circle_masks){c2d_f4_bits(c2d_f4_less(error, excess)),
                              c2d_f4_bits(c2d_f4_add(excess, error))};
}

#endif
