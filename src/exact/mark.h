/* Places on a line where it meets edges and circles, and their exact order.
 *
 * Each is (whole + sign * sqrt(square)) / divisor, with polynomials of degree 2, 4 and 2. */
#ifndef C2D_EXACT_MARK_H
#define C2D_EXACT_MARK_H

#include "exact/predicates.h"

/* The points origin + t * direction. The direction is not zero. */
typedef struct c2d_ruler {
    c2d_site origin;
    c2d_vector direction;
} c2d_ruler;

typedef enum c2d_mark_kind {
    C2D_MARK_FOOT, /* nearest to `start` */
    C2D_MARK_EDGE, /* `radius` to the right of the line from `start` to `end`, which it crosses */
    C2D_MARK_DISC_IN, /* entering the disc about `start`, which it meets */
    C2D_MARK_DISC_OUT /* leaving that disc */
} c2d_mark_kind;

/* A value of t. It owns its frame, and means nothing without its ruler. */
typedef struct c2d_mark {
    double estimate, error;
    c2d_frame frame;
    c2d_vec2 start, end;
    float radius;
    c2d_mark_kind kind;
} c2d_mark;

/* `end` is in the frame of `start`. */
c2d_mark c2d_mark_of(const c2d_ruler *ruler, c2d_mark_kind kind, c2d_site start, c2d_vec2 end,
                     float radius);

/* The sign of a - b. Two marks with radii need degree 16; if they agree to within their errors and
 * their coordinates span too many bits for that, they count as equal. */
int c2d_mark_compare(const c2d_ruler *ruler, const c2d_mark *a, const c2d_mark *b);

/* 1 if a site, once moved `radius` to the right of `edge`, is left of the ruler; -1 if right. */
int c2d_ruler_offset_side(const c2d_ruler *ruler, c2d_site site, const c2d_vector *edge,
                          float radius);

#endif
