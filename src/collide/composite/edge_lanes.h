/* Eight edges side by side, and the tests on them that the filters for outlines share. */
#ifndef C2D_COLLIDE_COMPOSITE_EDGE_LANES_H
#define C2D_COLLIDE_COMPOSITE_EDGE_LANES_H

#include "base/simd.h"
#include "convex/part.h"
#include "shape/edge_index.h"

/* Added to the span from which an error is reckoned. Its share of that error outweighs whatever
 * underflows, or is flushed to zero. */
#define C2D_LEAST_SPAN 0x1p-40F

typedef struct c2d_point_lanes {
    c2d_f8 x, y;
} c2d_point_lanes;

C2D_INLINE c2d_point_lanes c2d_points_splat(c2d_vec2 point) {
    return (c2d_point_lanes){c2d_f8_splat(point.x), c2d_f8_splat(point.y)};
}

C2D_INLINE c2d_point_lanes c2d_points_sub(c2d_point_lanes a, c2d_point_lanes b) {
    return (c2d_point_lanes){c2d_f8_sub(a.x, b.x), c2d_f8_sub(a.y, b.y)};
}

C2D_INLINE c2d_f8 c2d_points_dot(c2d_point_lanes a, c2d_point_lanes b) {
    return c2d_f8_dot(a.x, a.y, b.x, b.y);
}

C2D_INLINE c2d_f8 c2d_points_cross(c2d_point_lanes a, c2d_point_lanes b) {
    return c2d_f8_cross(a.x, a.y, b.x, b.y);
}

C2D_INLINE c2d_f8 c2d_points_norm1(c2d_point_lanes v) {
    return c2d_f8_add(c2d_f8_abs(v.x), c2d_f8_abs(v.y));
}

/* Points measured from a centre, turned by (c, s), and then moved. */
C2D_INLINE c2d_point_lanes c2d_points_place(c2d_point_lanes points, c2d_vec2 centre,
                                            c2d_vec2 rotation, c2d_vec2 offset) {
    c2d_point_lanes arm = c2d_points_sub(points, c2d_points_splat(centre));
    c2d_point_lanes turn = c2d_points_splat(rotation);
    return (c2d_point_lanes){
        c2d_f8_add(c2d_f8_cross(turn.x, turn.y, arm.y, arm.x), c2d_f8_splat(offset.x)),
        c2d_f8_add(c2d_f8_dot(turn.x, turn.y, arm.y, arm.x), c2d_f8_splat(offset.y))};
}

/* The squared distance to an edge from a point, which is measured from the edge's start. */
C2D_INLINE c2d_f8 c2d_squared_edge_distances(c2d_point_lanes point, c2d_point_lanes along) {
    c2d_f8 square = c2d_f8_add(c2d_points_dot(along, along), c2d_f8_splat(FLT_MIN));
    c2d_f8 share = c2d_f8_div(c2d_points_dot(point, along), square);
    share = c2d_f8_min(c2d_f8_max(share, c2d_f8_splat(0)), c2d_f8_splat(1));
    c2d_point_lanes foot = {c2d_f8_mul(along.x, share), c2d_f8_mul(along.y, share)};
    c2d_point_lanes gap = c2d_points_sub(point, foot);
    return c2d_points_dot(gap, gap);
}

/* By how much two numbers are on either side of zero, or minus how far both are on one side. */
C2D_INLINE c2d_f8 c2d_lanes_straddle(c2d_f8 a, c2d_f8 b) {
    return c2d_f8_min(c2d_f8_max(a, b), c2d_f8_xor(c2d_f8_min(a, b), c2d_f8_splat(-0.0F)));
}

/* How far the ends of each of two edges straddle the other's line, times that one's length. */
typedef struct c2d_straddles {
    c2d_f8 of_first, of_second; /* whose line */
} c2d_straddles;

/* `between` runs from the first edge's start to the second's. */
C2D_INLINE c2d_straddles c2d_edge_straddles(c2d_point_lanes first, c2d_point_lanes between,
                                            c2d_point_lanes second) {
    c2d_f8 turn = c2d_points_cross(first, second);
    c2d_f8 from_first = c2d_points_cross(first, between);
    c2d_f8 from_second = c2d_points_cross(second, between);
    return (c2d_straddles){c2d_lanes_straddle(from_first, c2d_f8_add(from_first, turn)),
                           c2d_lanes_straddle(from_second, c2d_f8_add(from_second, turn))};
}

/* The points and the count of the run that starts at a vertex of a convex part, which does not
 * mirror. A segment has one edge, and a point one of no length. */
C2D_INLINE void c2d_run_of_part(c2d_edge_run *run, const c2d_part *part, uint32_t first) {
    uint32_t left = part->count == 2 ? 1 : part->count - first;
    run->count = left < C2D_RUN_LENGTH ? left : C2D_RUN_LENGTH;
    run->starts_chain = first == 0;
    for (uint32_t i = 0, k = c2d_part_previous(part, first); i < C2D_RUN_LENGTH + 3; i++) {
        run->x[i] = part->points[k].x;
        run->y[i] = part->points[k].y;
        k = c2d_part_next(part, k);
    }
}

C2D_INLINE c2d_point_lanes c2d_run_starts(const c2d_edge_run *run) {
    return (c2d_point_lanes){c2d_f8_load(run->x + 1), c2d_f8_load(run->y + 1)};
}

C2D_INLINE c2d_point_lanes c2d_run_ends(const c2d_edge_run *run) {
    return (c2d_point_lanes){c2d_f8_load(run->x + 2), c2d_f8_load(run->y + 2)};
}

/* The edges whose own boxes meet a box. */
C2D_INLINE uint32_t c2d_edges_meeting_box(c2d_point_lanes from, c2d_point_lanes to, c2d_box box) {
    c2d_f8 in_x = c2d_f8_and(c2d_f8_at_most(c2d_f8_min(from.x, to.x), c2d_f8_splat(box.max.x)),
                             c2d_f8_at_most(c2d_f8_splat(box.min.x), c2d_f8_max(from.x, to.x)));
    c2d_f8 in_y = c2d_f8_and(c2d_f8_at_most(c2d_f8_min(from.y, to.y), c2d_f8_splat(box.max.y)),
                             c2d_f8_at_most(c2d_f8_splat(box.min.y), c2d_f8_max(from.y, to.y)));
    return c2d_f8_bits(c2d_f8_and(in_x, in_y));
}

C2D_INLINE uint32_t c2d_run_lanes_meeting(const c2d_edge_run *run, c2d_box box) {
    return c2d_run_lanes(run) & c2d_edges_meeting_box(c2d_run_starts(run), c2d_run_ends(run), box);
}

#endif
