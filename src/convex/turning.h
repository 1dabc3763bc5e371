/* The time of impact of a part that turns as it moves, by conservative advancement.
 *
 * Angles are not rational, so this is not exact. It stops when the gap is within a tolerance, which
 * is 2^-21 of the way that the part's furthest point travels, plus the rounding of doubles. Until
 * then the gap is always more than half of that. */
#ifndef C2D_CONVEX_TURNING_H
#define C2D_CONVEX_TURNING_H

#include "convex/pair.h"

/* A steady motion of A, which turns about the position of its pose. */
typedef struct c2d_turning {
    c2d_vec2 motion;
    float radians; /* not zero */
    /* For an A with area. Touching is no hit, at the start or later. The sweep stops only once the
     * parts are sunk into each other by what rounding a pose to floats could do, and by at most two
     * tolerances more. The pose there is therefore not clear, and between composites the normal may
     * be a seam's. */
    bool penetrating;
} c2d_turning;

/* The tolerance's share of the way travelled. */
#define C2D_TURNING_TOLERANCE 0x1p-21

/* The pose that a fraction of the motion leads to, rounded to floats. */
c2d_pose c2d_turning_pose(const c2d_pose *start, const c2d_turning *turning, double fraction);

/* A part of a shape, with that shape at another pose. */
c2d_part c2d_part_at_pose(const c2d_part *part, const c2d_pose *pose);

/* When the parts meet, and how they then lie. The axis's relation is not set. */
typedef struct c2d_turning_impact {
    double fraction;
    c2d_axis axis;
} c2d_turning_impact;

/* Finds the first impact between two fractions of the motion. A stands at the motion's start. Parts
 * that overlap at `from` hit there. */
bool c2d_parts_sweep_turning(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                             double from, double to, c2d_turning_impact *out);

/* How the parts lie at a fraction, as an impact there would give it. */
c2d_axis c2d_parts_turning_axis(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                                double fraction);

/* A whole public hit, part ids included, for parts that did not overlap at the start. */
void c2d_parts_turning_hit(const c2d_part *a, const c2d_turning *turning, const c2d_part *b,
                           const c2d_turning_impact *impact, c2d_hit *out);

#endif
