/* The parameters at which a line meets edges and circles, and their exact order.
 *
 * Each is (whole + sign * sqrt(square)) / divisor, with polynomials of degree 2, 4 and 2. */
#ifndef C2D_EXACT_LINE_PARAMETER_H
#define C2D_EXACT_LINE_PARAMETER_H

#include "exact/predicates.h"

/* The points origin + t * direction. The direction is not zero. */
typedef struct c2d_parametric_line {
    c2d_exact_point origin;
    c2d_exact_vec direction;
} c2d_parametric_line;

typedef enum c2d_line_parameter_kind {
    C2D_PARAMETER_FOOT,    /* nearest to `start` */
    C2D_PARAMETER_EDGE,    /* crossing the line `start`-`end`, moved `radius` to its right */
    C2D_PARAMETER_DISC_IN, /* entering the disc about `start`, which it meets */
    C2D_PARAMETER_DISC_OUT /* leaving that disc */
} c2d_line_parameter_kind;

/* A value of t. It owns its frame, and means nothing without its line. */
typedef struct c2d_line_parameter {
    double estimate, error;
    c2d_frame frame;
    c2d_vec2 start, end;
    float radius;
    c2d_line_parameter_kind kind;
} c2d_line_parameter;

/* `end` is in the frame of `start`. */
c2d_line_parameter c2d_line_parameter_of(const c2d_parametric_line *line,
                                         c2d_line_parameter_kind kind, c2d_exact_point start,
                                         c2d_vec2 end, float radius);

/* Brings the error to within 2^-44 of 1 + |t|, for a parameter that will serve as a coordinate. */
void c2d_line_parameter_sharpen(const c2d_parametric_line *line, c2d_line_parameter *parameter);

/* The sign of a - b. Two parameters with radii need degree 16; if they agree to within their errors
 * and their coordinates span too many bits for that, they count as equal. */
int c2d_line_parameter_compare(const c2d_parametric_line *line, const c2d_line_parameter *a,
                               const c2d_line_parameter *b);

/* 1 if a point, once moved `radius` to the right of `edge`, is left of the line; -1 if right. */
int c2d_parametric_line_offset_side(const c2d_parametric_line *line, c2d_exact_point point,
                                    const c2d_exact_vec *edge, float radius);

#endif
