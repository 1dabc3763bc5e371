/* Filters for a disc (a point or a circle), which is A, against any small shape. */
#ifndef C2D_COLLIDE_SIMD_DISC_H
#define C2D_COLLIDE_SIMD_DISC_H

#include "collide/simd/edges.h"
#include "collide/simd/result.h"

/* In every lane. */
/* With u = 2^-24, the distance d is off by at most u (3 d + 12 r). Near d = r, its square and that
 * of r then differ from the truth by under 40 u, which is at most 40 floats. Rotations scale
 * neither, so their drift plays no part. */
C2D_INLINE c2d_verdict c2d_discs_overlap(const c2d_view *view) {
    float square = c2d_f4_lane(c2d_squared_centre_distance(view), 0);
    float limit = view->radius * view->radius;
    return (c2d_verdict){c2d_squares_differ(square, limit, 64), c2d_square_is_less(square, limit)};
}

/* The first two lanes test the box shrunk by the error, and the other two the box grown by it. */
C2D_INLINE c2d_verdict c2d_disc_box_overlap(const c2d_view *view) {
    c2d_f4 seen = c2d_f4_abs(c2d_view_seen(view));
    c2d_f4 half = c2d_f4_load_pair(&view->shapes[1]->half);
    c2d_f4 errors = c2d_f4_xor(c2d_f4_splat(view->error), c2d_f4_set(0, 0, -0.0F, -0.0F));
    c2d_f4 gaps = c2d_f4_add(c2d_f4_high_halves(seen, seen),
                             c2d_f4_sub(errors, c2d_f4_low_halves(half, half)));
    c2d_f4 outside = c2d_f4_max(gaps, c2d_f4_splat(0));
    float radius = view->shapes[0]->radius;
    uint32_t within = c2d_f4_bits(
        c2d_f4_at_most(c2d_pairs_sum(c2d_f4_mul(outside, outside)), c2d_f4_splat(radius * radius)));
    return (c2d_verdict){within != 12, within & 1};
}

/* A centre that is far from every edge is well inside all of them if it is inside, so one that is
 * outside any is outside. */
C2D_INLINE c2d_verdict c2d_disc_polygon_overlap(const c2d_view *view) {
    c2d_edges edges = c2d_edges_seen(view, 1, 0);
    c2d_f8 squares = c2d_edges_squares(edges.height, edges.progress, edges.length);
    c2d_f8 heights = edges.height;
    for (uint32_t block = 1; block < c2d_blocks(view, 1); block++) {
        edges = c2d_edges_seen(view, 1, block);
        squares =
            c2d_f8_min(squares, c2d_edges_squares(edges.height, edges.progress, edges.length));
        heights = c2d_f8_max(heights, edges.height);
    }
    bool hit =
        (c2d_f8_below(heights, -view->error) == C2D_ALL_LANES) | c2d_any_within(view, squares);
    bool miss = (c2d_f8_bits(heights) != C2D_ALL_LANES) & c2d_all_beyond(view, squares);
    return c2d_either(hit, miss);
}

/* The way from the disc's centre to the nearest point on the boundary of B's core. */
typedef struct c2d_bearing {
    c2d_verdict verdict;
    float distance; /* negative from inside */
    c2d_f4 normal;  /* from A to B, in the world, in both pairs */
} c2d_bearing;

C2D_INLINE c2d_bearing c2d_disc_bearing(const c2d_view *view) {
    c2d_f4 distance = c2d_f4_sqrt(c2d_squared_centre_distance(view));
    c2d_bearing bearing = {c2d_discs_overlap(view), c2d_f4_lane(distance, 0),
                           c2d_f4_div(c2d_f4_low_halves(view->between, view->between), distance)};
    float least = 0x1p17F * view->slack + 0x1p-36F;
    bearing.verdict.sure &= c2d_f4_lane(c2d_squared_centre_distance(view), 0) > least * least;

    return bearing;
}

/* The direction from the centre to the nearest point of one edge, in doubles. False if even they
 * are too coarse. */
C2D_INLINE bool c2d_refine_normal(const c2d_view *view, uint32_t lane, c2d_f4 *normal) {
    const c2d_convex *disc = view->shapes[0];
    const c2d_convex *polygon = view->shapes[1];
    c2d_dvec start = c2d_lane_exact_start(polygon, lane);
    c2d_dvec edge = c2d_view_turn(view, 1, c2d_sub(c2d_lane_exact_end(polygon, lane), start));
    c2d_dvec way = c2d_add(
        c2d_sub(c2d_view_turn(view, 1, start), c2d_view_turn(view, 0, c2d_widen(disc->centre))),
        c2d_sub(c2d_view_position(view, 1), c2d_view_position(view, 0)));
    way = c2d_add_scaled(way, edge,
                         c2d_clamp(-c2d_dot(way, edge) / (c2d_dot(edge, edge) + DBL_MIN), 0, 1));
    double length = c2d_length(way);
    *normal = c2d_pairs_of(c2d_narrow(c2d_scale(way, 1 / length)));
    return length > 0x1p-28 * (disc->magnitude + polygon->magnitude);
}

/* The edge that the centre is furthest outside, and whether it leads the rest by two errors. */
typedef struct c2d_leader {
    uint32_t lane;
    bool stands_out;
} c2d_leader;

C2D_INLINE c2d_leader c2d_highest_edge(const c2d_view *view) {
    static const float first_lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const c2d_convex *polygon = view->shapes[1];
    /* In each slot: the greatest height of any block, its lane, and the next greatest. */
    c2d_f8 best = c2d_edges_seen(view, 1, 0).height;
    c2d_f8 best_lanes = c2d_f8_load(first_lanes);
    c2d_f8 second = c2d_f8_splat(-FLT_MAX);
    c2d_f8 lanes = best_lanes;
    for (uint32_t block = 1; block < c2d_blocks(view, 1); block++) {
        lanes = c2d_f8_add(lanes, c2d_f8_splat(8));
        c2d_f8 spare = c2d_f8_at_most(c2d_f8_splat((float)polygon->lane_count), lanes);
        c2d_f8 height = c2d_f8_add(c2d_edges_seen(view, 1, block).height,
                                   c2d_f8_and(spare, c2d_f8_splat(-1e30F)));
        best_lanes = c2d_f8_max(best_lanes, c2d_f8_and(c2d_f8_less(best, height), lanes));
        second = c2d_f8_max(second, c2d_f8_min(best, height));
        best = c2d_f8_max(best, height);
    }
    c2d_f8 least = c2d_f8_splat(c2d_f8_greatest(best) - 2 * view->error);
    uint32_t rivals = c2d_f8_bits(c2d_f8_at_most(least, best)) & polygon->live_lanes;
    if (!view->wide) {
        return (c2d_leader){c2d_lowest_bit(rivals), c2d_at_most_one(rivals)};
    }
    return (c2d_leader){(uint32_t)(int32_t)c2d_f8_lane(best_lanes, c2d_lowest_bit(rivals)),
                        c2d_at_most_one(rivals | c2d_f8_bits(c2d_f8_at_most(least, second)) << 8)};
}

/* The nearest point is on the edge that the centre is furthest outside, if one edge stands out.
 * Past that edge's end the normal turns by the error over the distance, and a close
 * contact there is refined. This filter turns no edge, so its true error is under half the view's.
 */
C2D_INLINE c2d_bearing c2d_polygon_bearing(const c2d_view *view) {
    c2d_leader leader = c2d_highest_edge(view);
    uint32_t slot = c2d_slot_of(view, leader.lane);

    /* Working on all eight edges lets this overlap with the choice among them. From inside the foot
     * is always on the edge, and a height of zero needs a direction. */
    c2d_edges e = c2d_edges_seen(view, 1, view->wide ? leader.lane / 8 : 0);
    c2d_f8 zero = c2d_f8_splat(0);
    c2d_f8 drop = c2d_f8_sub(zero, e.height);
    c2d_f8 rise = c2d_f8_min(drop, c2d_f8_splat(-C2D_LEAST_LENGTH));
    c2d_f8 run = c2d_f8_and(c2d_edges_beyond(e.progress, e.length), c2d_f8_less(drop, zero));
    c2d_f8 length = c2d_f8_sqrt(c2d_f8_dot(rise, run, rise, run));
    c2d_f8 distance = c2d_f8_add(length, c2d_f8_min(e.height, zero));
    c2d_f8 gap = c2d_f8_sub(distance, c2d_f8_splat(view->radius));
    c2d_f8 inset = c2d_f8_max(c2d_f8_min(e.progress, c2d_f8_sub(e.length, e.progress)), drop);
    c2d_f8 clarity = c2d_f8_min(c2d_f8_abs(gap), c2d_f8_max(inset, e.height));
    c2d_f8 steadiness =
        c2d_f8_max(c2d_f8_max(inset, gap), c2d_f8_mul(length, c2d_f8_splat(0x1p-16F)));

    c2d_vec2 way = {c2d_f8_lane(c2d_f8_dot(e.nx, e.ny, rise, run), slot),
                    c2d_f8_lane(c2d_f8_cross(e.ny, e.nx, run, rise), slot)};
    c2d_f4 turned =
        c2d_pairs_turn(c2d_f4_high_halves(view->rotation, view->rotation), c2d_pairs_of(way));
    c2d_bearing bearing = {
        {c2d_view_is_precise(view) && leader.stands_out, c2d_f8_bits(gap) >> slot & 1},
        c2d_f8_lane(distance, slot),
        c2d_f4_div(turned, c2d_f4_splat(c2d_f8_lane(length, slot)))};
    if (C2D_UNLIKELY(!(c2d_f8_above(c2d_f8_min(clarity, steadiness), view->error) >> slot & 1))) {
        bearing.verdict.sure = bearing.verdict.sure && c2d_f8_lane(clarity, slot) > view->error &&
                               c2d_refine_normal(view, leader.lane, &bearing.normal);
    }
    return bearing;
}

C2D_INLINE c2d_verdict c2d_bearing_contact(const c2d_view *view, c2d_bearing bearing, bool swapped,
                                           c2d_contact *out) {
    if (C2D_UNLIKELY(!bearing.verdict.sure)) {
        return (c2d_verdict){false, false};
    }
    float midway = 0.5F * (bearing.distance + (view->shapes[0]->radius - view->shapes[1]->radius));
    c2d_contact scratch;
    c2d_write_contact(c2d_target(bearing.verdict.hit, out, &scratch),
                      swapped ? c2d_pairs_scale(bearing.normal, -1) : bearing.normal,
                      view->radius - bearing.distance, false,
                      c2d_view_points(view, 0, c2d_pairs_scale(bearing.normal, midway)));
    return (c2d_verdict){true, bearing.verdict.hit};
}

/* Apart, the two points lie a radius from each core. Overlapping, one point serves for both: the
 * nearest to the centre that is in B. */
C2D_INLINE bool c2d_bearing_distance(const c2d_view *view, c2d_bearing bearing, bool swapped,
                                     float *distance, c2d_nearest *out) {
    *distance = c2d_positive_part(bearing.distance - view->radius);
    if (out && bearing.verdict.sure) {
        float to_b = c2d_positive_part(bearing.distance - view->shapes[1]->radius);
        float to_a = c2d_minf(view->shapes[0]->radius, to_b);
        c2d_f4 ways =
            swapped ? c2d_f4_set(to_b, to_b, to_a, to_a) : c2d_f4_set(to_a, to_a, to_b, to_b);
        c2d_write_nearest(out, c2d_view_points(view, 0, c2d_f4_mul(bearing.normal, ways)));
    }
    return bearing.verdict.sure;
}

#endif
