/* The parts that touch an open segment without crossing its line. Everything here is exact. */
#ifndef C2D_COLLIDE_SEAMS_COLLINEAR_H
#define C2D_COLLIDE_SEAMS_COLLINEAR_H

#include "collide/general/posed_shape.h"

/* The points strictly between `tail` and `head` + `extension`, or their whole line. */
typedef struct c2d_open_segment {
    c2d_exact_vec direction;
    c2d_exact_point tail, head;
    c2d_vec2 extension;
    bool endless;
} c2d_open_segment;

/* The sign of how much further along the segment q is than p. */
int c2d_order_along(const c2d_open_segment *segment, c2d_exact_point p, c2d_exact_point q);

/* Where a part touches a segment: between the projections of two of its vertices. */
typedef struct c2d_collinear_contact {
    int side; /* 1 if the part is on the left, -1 on the right, 0 if it lies in the line */
    uint32_t from, to;
} c2d_collinear_contact;

/* False if a bounded part misses the segment, or is on both sides of its line. */
bool c2d_find_collinear_contact(const c2d_open_segment *segment, const c2d_part *part,
                                c2d_collinear_contact *out);

/* Hears of a part that completes a crossing where its contact begins. Returns false to stop. */
typedef bool (*c2d_crossing_visitor)(void *context, const c2d_part *part,
                                     const c2d_collinear_contact *contact);

/* Follows a shape forward along the segment from one of its parts, to the parts on the other side.
 * Calling it for every part finds each place where the shape passes from one side to the other.
 * Returns false if the visitor stopped it. */
bool c2d_follow_collinear(const c2d_open_segment *segment, const c2d_posed_shape *shape,
                          const c2d_part *start, c2d_crossing_visitor visit, void *context);

#endif
