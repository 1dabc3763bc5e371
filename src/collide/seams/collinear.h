/* A straight stretch without width, and the parts that lie along it. Everything here is exact. */
#ifndef C2D_COLLIDE_SEAMS_COLLINEAR_H
#define C2D_COLLIDE_SEAMS_COLLINEAR_H

#include "collide/general/posed_shape.h"

/* The points strictly between `tail` and `head` + `extension`, or their whole line. */
typedef struct c2d_lane {
    c2d_exact_vec direction;
    c2d_exact_point tail, head;
    c2d_vec2 extension;
    bool endless;
} c2d_lane;

/* The sign of how much further along the lane q is than p. */
int c2d_lane_order(const c2d_lane *lane, c2d_exact_point p, c2d_exact_point q);

/* Where a part touches a lane: between the feet of two of its vertices. */
typedef struct c2d_berth {
    int side; /* 1 if the part is on the left, -1 on the right, 0 if it lies in the line */
    uint32_t from, to;
} c2d_berth;

/* False if a bounded part misses the lane, or is on both sides of its line. */
bool c2d_lane_berth(const c2d_lane *lane, const c2d_part *part, c2d_berth *out);

/* Hears of a part that completes a crossing where its berth begins. Returns false to stop. */
typedef bool (*c2d_crossing_visitor)(void *context, const c2d_part *part, const c2d_berth *berth);

/* Follows a shape forward along the lane from one of its parts, to the parts on the other side.
 * Calling it for every part finds each place where the shape passes from one side to the other.
 * Returns false if the visitor stopped it. */
bool c2d_lane_follow(const c2d_lane *lane, const c2d_posed_shape *shape, const c2d_part *start,
                     c2d_crossing_visitor visit, void *context);

#endif
