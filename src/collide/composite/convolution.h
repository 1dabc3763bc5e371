/* The reduced convolution of two boundaries: the translations of A at which a convex vertex of one
 * shape rests on an edge or a convex vertex of the other, from outside. The boundary of the
 * C-space obstacle of the whole shapes is made of stretches of these curves. */
#ifndef C2D_COLLIDE_COMPOSITE_CONVOLUTION_H
#define C2D_COLLIDE_COMPOSITE_CONVOLUTION_H

#include "collide/composite/near_edges.h"

/* Curves that meet at a smaller angle than this, in radians, are taken to be tangent. */
#define C2D_TANGENT_ANGLE 0x1p-20

enum { C2D_MOST_CURVES = 64 };

typedef enum c2d_curve_kind {
    C2D_ALONG_EDGE_OF_A, /* B's vertex slides along it, so the curve is straight */
    C2D_ALONG_EDGE_OF_B,
    C2D_ROUND_VERTICES /* an arc */
} c2d_curve_kind;

typedef struct c2d_curve {
    const c2d_near_edge *a, *b;
    c2d_curve_kind kind;
    c2d_dvec centre; /* the translation that brings the two vertices together */
    c2d_dvec normal; /* toward free space: a straight curve's, or an arc's where it is nearest */
    double radius;   /* how far the curve is from `centre`, along its normal */
    double length;   /* of a straight curve, which runs to the left of its normal */
    double depth;    /* how far behind the whole line or circle the origin is */
    double distance; /* at most that from the origin to the curve */
} c2d_curve;

typedef struct c2d_convolution {
    double margin; /* a length that is surely no rounding: 64 times the resolution */
    uint32_t count;
    c2d_curve curves[C2D_MOST_CURVES];
} c2d_convolution;

/* Lists the curves within the edges' reach, and maybe a few more. False if there are too many. */
bool c2d_convolve(c2d_convolution *convolution, const c2d_near_edges *near);

/* The normal at a point of a curve's line or circle. */
C2D_INLINE c2d_dvec c2d_curve_normal_at(const c2d_curve *curve, c2d_dvec point) {
    return curve->kind == C2D_ROUND_VERTICES
               ? c2d_scale(c2d_sub(point, curve->centre), 1 / curve->radius)
               : curve->normal;
}

/* How far a point of a straight curve's line is within its nearer end. */
C2D_INLINE double c2d_curve_inset(const c2d_curve *curve, c2d_dvec point) {
    double along = c2d_cross(curve->normal, c2d_sub(point, curve->centre));
    return c2d_min(along, curve->length - along);
}

/* How far past its ends a straight curve is taken to go, at some distance from the origin. That
 * covers the arcs and the corners that are left out for turning by less than the tangent angle. */
C2D_INLINE double c2d_curve_slack(const c2d_curve *curve, double distance, double margin) {
    return 2 * C2D_TANGENT_ANGLE * (distance + curve->radius) + margin;
}

/* Whether a point of a curve's line or circle, at that distance, is on the curve or nearly so. */
bool c2d_curve_reaches(const c2d_curve *curve, c2d_dvec point, double distance, double margin);

/* Where the lines or circles of two curves cross, or come within the margin of touching. Returns
 * the number of points. Straight curves that are all but parallel have none. */
uint32_t c2d_curve_crossings(const c2d_curve *p, const c2d_curve *q, double margin,
                             c2d_dvec points[2]);

#endif
