/* Exact signs of the few polynomials that all decisions come down to.
 *
 * They are adaptive, as Shewchuk's are, but end in integers, since expansions would underflow.
 * Each tries doubles under an error bound, then doubles that prove to be exact, then integers. */
#ifndef C2D_EXACT_PREDICATES_H
#define C2D_EXACT_PREDICATES_H

#include "exact/bigfloat.h"
#include "exact/frame.h"

/* An exact point of the world. It borrows its frame. */
typedef struct c2d_exact_point {
    const c2d_frame *frame;
    c2d_vec2 point;
} c2d_exact_point;

/* The exact vector head - tail + shift, and an estimate within `error` of it in each coordinate. */
typedef struct c2d_exact_vec {
    c2d_dvec estimate;
    double error;
    c2d_exact_point head, tail;
    c2d_vec2 shift;
} c2d_exact_vec;

/* to - from */
c2d_exact_vec c2d_exact_vec_between(c2d_exact_point from, c2d_exact_point to);
/* to - from + shift */
c2d_exact_vec c2d_exact_vec_shifted(c2d_exact_point from, c2d_exact_point to, c2d_vec2 shift);
/* A vector given in world coordinates, such as a motion. */
c2d_exact_vec c2d_exact_vec_of(c2d_vec2 value);

/* The exact value, for building other predicates. */
void c2d_exact_vec_value(const c2d_exact_vec *v, c2d_bigfloat_vec *out);
/* Writes the value and returns true if summing it in doubles loses nothing, as with most ties. */
bool c2d_exact_vec_fits_doubles(const c2d_exact_vec *v, c2d_dvec *out);
/* Each coordinate to within 2^-51 of itself, however much cancels. */
c2d_dvec c2d_exact_vec_accurate(const c2d_exact_vec *v);

/* Signs are -1, 0 or 1. */
bool c2d_exact_vec_is_zero(const c2d_exact_vec *v);
int c2d_cross_sign(const c2d_exact_vec *u, const c2d_exact_vec *v);
int c2d_dot_sign(const c2d_exact_vec *u, const c2d_exact_vec *v);
/* u x v to within 2^-30 of itself, so with the exact sign. */
double c2d_cross_accurate(const c2d_exact_vec *u, const c2d_exact_vec *v);
/* The sign of (u1 x v1) / (u1 x d) - (u2 x v2) / (u2 x d): which of two lines, each through v along
 * u, a ray from zero along d meets later. */
int c2d_compare_ratios(const c2d_exact_vec *u1, const c2d_exact_vec *v1, const c2d_exact_vec *u2,
                       const c2d_exact_vec *v2, const c2d_exact_vec *d);

/* The sign of |v| - |r1 + r2|. */
int c2d_length_sign(const c2d_exact_vec *v, float r1, float r2);
/* The sign of (the distance of v from the line along `direction`) - |r1 + r2|. */
int c2d_offset_sign(const c2d_exact_vec *direction, const c2d_exact_vec *v, float r1, float r2);
/* That difference to within 2^-29 of itself. The direction's two points must share a frame. */
double c2d_offset_accurate(const c2d_exact_vec *direction, const c2d_exact_vec *v, float r1,
                           float r2);

/* 1 if c is left of the line from a to b, -1 if right, 0 if on it; for floats of one frame. */
int c2d_orientation(c2d_vec2 a, c2d_vec2 b, c2d_vec2 c);

#endif
