/* A float filter on two circles, which spares most tests a visit to the shapes. */
#ifndef C2D_WORLD_CIRCLES_H
#define C2D_WORLD_CIRCLES_H

#include "base/compiler.h"

#include <stdbool.h>

/* At most one is true. */
typedef struct c2d_circle_verdict {
    bool apart, overlap;
} c2d_circle_verdict;

/* Takes the gap between the centres and the sum of the radii, each rounded at most once. The square
 * of the gap is then off by at most 4 roundings of 2^-24, that of the reach by 3, and the bound
 * takes 2 more, which 2^-20 covers. The constant covers underflow. */
C2D_INLINE c2d_circle_verdict c2d_circles_judge(float dx, float dy, float reach) {
    float gap = dx * dx + dy * dy;
    float square = reach * reach;
    float error = 0x1p-20F * square + 0x1p-120F;
    float excess = gap - square;
    return (c2d_circle_verdict){excess > error, -excess > error};
}

#endif
