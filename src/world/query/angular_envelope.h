/* The nearest of many occluders in each direction from the origin.
 *
 * A direction is a *pseudo-angle* from 0 to 4 that runs counterclockwise round the diamond
 * |x| + |y| = 1, and a point's *nearness* is 1 / (|x| + |y|). Within a quadrant a straight
 * occluder's nearness is linear in the pseudo-angle, so the view is the upper envelope of line
 * segments. Occluders may cross. */
#ifndef C2D_WORLD_QUERY_ANGULAR_ENVELOPE_H
#define C2D_WORLD_QUERY_ANGULAR_ENVELOPE_H

#include "base/vec.h"

/* The piece of an occluder in one quadrant. */
typedef struct c2d_occluder {
    double from, to;
    double from_nearness, to_nearness;
} c2d_occluder;

/* A range of pseudo-angles in which one occluder is nearest. */
typedef struct c2d_envelope_span {
    double from, to;
    size_t occluder;
} c2d_envelope_span;

/* Start it zeroed but for `function`, against which a lack of memory is reported, once. */
typedef struct c2d_envelope {
    const char *function;
    bool failed;
    c2d_occluder *occluders;
    size_t occluder_count, occluder_capacity;
    c2d_envelope_span *spans;
    size_t span_count, span_capacity;
} c2d_envelope;

void c2d_envelope_free(c2d_envelope *envelope);

/* Adds an occluder that runs counterclockwise about the origin. `cross` is from x to, which is
 * positive, and which the caller may know better than the ends tell. */
void c2d_envelope_add(c2d_envelope *envelope, c2d_dvec from, c2d_dvec to, double cross);

/* Leaves the spans in order of pseudo-angle. Those too narrow to be more than rounding, as between
 * two occluders that meet, are left out. */
void c2d_envelope_solve(c2d_envelope *envelope);

/* Where a span's occluder is at one of its pseudo-angles. */
c2d_dvec c2d_envelope_point(const c2d_envelope *envelope, const c2d_envelope_span *span,
                            double angle);

#endif
