/* The penetration depth of two cores that GJK found to overlap. */
#ifndef C2D_CONVEX_EPA_H
#define C2D_CONVEX_EPA_H

#include "convex/support.h"

/* The side of the Minkowski difference that is nearest to the origin, which lies in the triangle of
 * `base` and `third`. The answer is void if `s->failed` is then set. */
c2d_simplex_edge c2d_epa(c2d_support_map *s, const c2d_simplex_edge *base,
                         const c2d_support_point *third);

#endif
