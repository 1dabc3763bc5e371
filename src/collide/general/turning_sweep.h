/* The turning sweep of whole shapes, below the checks on arguments. */
#ifndef C2D_COLLIDE_GENERAL_TURNING_SWEEP_H
#define C2D_COLLIDE_GENERAL_TURNING_SWEEP_H

#include "collide/general/operands.h"
#include "convex/turning.h"

/* Means what c2d_sweep_turning() does, and takes a turn of zero too. If the turning is
 * `penetrating`, a start that penetrates hits at 0, as a penetrating sweep's does. */
bool c2d_shapes_sweep_turning(const c2d_operands *pair, const c2d_turning *turning, c2d_hit *out);

/* The same for shapes that are clear at the start, with a turn, of which one is not convex. */
bool c2d_sweep_turning_composites(const c2d_operands *pair, const c2d_turning *turning,
                                  c2d_hit *out);

/* Fills `out` from a public call's arguments, or reports against `function`. */
bool c2d_check_turning(const char *function, float dx, float dy, float radians, c2d_turning *out);

/* At least the distance from a shape's origin to each of its points. Infinite for a line. */
double c2d_shape_reach(const c2d_shape *shape);

/* At least how far a turn takes a point from where it was, if it is within `reach` of the pivot. */
C2D_INLINE double c2d_turn_deviation(double reach, double radians) {
    return reach * c2d_min(fabs(radians), 2);
}

/* More than the tolerance of any part within `reach` of the pivot, apart from rounding. A part's
 * own bound on its reach is under three times this one. */
C2D_INLINE double c2d_turning_slack(const c2d_turning *turning, double reach) {
    double path = c2d_norm1(c2d_widen(turning->motion)) + fabsf(turning->radians) * reach;
    return 4 * C2D_TURNING_TOLERANCE * path;
}

/* The distance between two of a part's far corners, which is enough to tell small from large. */
C2D_INLINE double c2d_rough_size(const c2d_part *part) {
    c2d_dvec across = c2d_sub(c2d_widen(part->points[part->count / 2]), c2d_widen(part->points[0]));
    return c2d_norm1(across) + 2.0 * part->radius;
}

#endif
