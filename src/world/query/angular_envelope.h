/* The nearest of many walls in each direction from the origin.
 *
 * A direction is a *bearing* from 0 to 4 that runs counterclockwise round the diamond
 * |x| + |y| = 1, and a point's *nearness* is 1 / (|x| + |y|). Within a quadrant a straight wall's
 * nearness is linear in the bearing, so the view is the upper envelope of line segments. Walls may
 * cross. */
#ifndef C2D_WORLD_QUERY_ANGULAR_ENVELOPE_H
#define C2D_WORLD_QUERY_ANGULAR_ENVELOPE_H

#include "base/vec.h"

/* The piece of a wall in one quadrant. */
typedef struct c2d_wall {
    double from, to;
    double from_nearness, to_nearness;
} c2d_wall;

/* A range of bearings in which one wall is nearest. */
typedef struct c2d_span {
    double from, to;
    size_t wall;
} c2d_span;

/* Start it zeroed but for `function`, against which a lack of memory is reported, once. */
typedef struct c2d_skyline {
    const char *function;
    bool failed;
    c2d_wall *walls;
    size_t wall_count, wall_capacity;
    c2d_span *spans;
    size_t span_count, span_capacity;
} c2d_skyline;

void c2d_skyline_free(c2d_skyline *skyline);

/* Adds a wall that runs counterclockwise about the origin. `cross` is from x to, which is positive,
 * and which the caller may know better than the ends tell. */
void c2d_skyline_add(c2d_skyline *skyline, c2d_dvec from, c2d_dvec to, double cross);

/* Leaves the spans in order of bearing. Those too narrow to be more than rounding, as between two
 * walls that meet, are left out. */
void c2d_skyline_solve(c2d_skyline *skyline);

/* Where a span's wall is at one of its bearings. */
c2d_dvec c2d_skyline_point(const c2d_skyline *skyline, const c2d_span *span, double bearing);

#endif
