/* The boundary of a convex part as segments and arcs, in doubles, for measuring areas. */
#ifndef C2D_MEASURE_BOUNDARY_ARCS_H
#define C2D_MEASURE_BOUNDARY_ARCS_H

#include "convex/part.h"

/* A segment, or an arc of at most a quarter turn, with the part on its left. A place on either is
 * its offset along the chord, from -half to half. */
typedef struct c2d_curve {
    c2d_dvec centre; /* of the segment, or of the arc's circle */
    c2d_dvec along;  /* the chord's direction, unit */
    double half;
    double radius;      /* 0 for a segment */
    c2d_dvec low, high; /* a box around it */
} c2d_curve;

/* Integrals over a region: of 1, and of the position. */
typedef struct c2d_mass {
    double size;
    c2d_dvec moment;
} c2d_mass;

/* The most curves that a part has. */
C2D_INLINE size_t c2d_rim_capacity(const c2d_part *part) {
    return part->radius > 0 ? 2 * (size_t)part->count + 4 : part->count;
}

/* Writes the curves of a part that has area, with its vertex 0 put at `start`, and counts them. */
size_t c2d_rim_of(const c2d_part *part, c2d_dvec start, c2d_curve *curves);

/* Scales a rim about a point within it. */
void c2d_rim_scale(c2d_curve *curves, size_t count, double scale);

c2d_dvec c2d_curve_point(const c2d_curve *curve, double place);

enum { C2D_MAX_CURVE_CUTS = 5 };

/* Writes places strictly within `curve` that include all where `other` meets it, or begins or ends
 * on it, and counts them. */
size_t c2d_curve_cuts(const c2d_curve *curve, const c2d_curve *other, double *places);

bool c2d_rim_holds(const c2d_curve *curves, size_t count, c2d_dvec point);

/* The mass that a line from zero sweeps as its end follows a curve, moved by `shift`, from one
 * place to another. Around a closed boundary these add up to the mass within. */
c2d_mass c2d_curve_mass(const c2d_curve *curve, c2d_dvec shift, double from, double to);

#endif
