/* Overlap filters for a capsule or a segment, which is A. */
#ifndef C2D_COLLIDE_SIMD_CAPSULE_H
#define C2D_COLLIDE_SIMD_CAPSULE_H

#include "collide/simd/edges.h"

/* Each segment's half vector, in the world. */
C2D_INLINE c2d_f4 c2d_half_vectors(const c2d_view *view) {
    return c2d_pairs_turn(view->rotation,
                          c2d_pairs_load(&view->shapes[0]->half, &view->shapes[1]->half));
}

/* How far each segment lies off the other's line, times the other's half length. They cross if both
 * are negative.  */
C2D_INLINE c2d_f4 c2d_segment_gaps(const c2d_view *view, c2d_f4 own) {
    c2d_f4 swapped = c2d_f4_swap_pairs(own);
    c2d_f4 centres = c2d_f4_mul(swapped, view->between);
    c2d_f4 halves = c2d_f4_mul(swapped, c2d_f4_swap_halves(own));
    return c2d_f4_sub(c2d_f4_abs(c2d_f4_sub(centres, c2d_f4_swap_pairs(centres))),
                      c2d_f4_abs(c2d_f4_sub(halves, c2d_f4_swap_pairs(halves))));
}

/* The half vectors are no longer than the pair's size. */
C2D_INLINE c2d_verdict c2d_segments_overlap(const c2d_view *view) {
    c2d_f4 gaps = c2d_segment_gaps(view, c2d_half_vectors(view));
    float widest = c2d_f4_lane(c2d_f4_max(gaps, c2d_f4_swap_halves(gaps)), 0);
    return (c2d_verdict){fabsf(widest) > view->error * view->size + 0x1p-126F, widest < 0};
}

/* Where all four ends are more than a few errors from the other segment, the test for a crossing is
 * sure, even for segments on one line. */
C2D_INLINE c2d_verdict c2d_capsules_overlap(const c2d_view *view) {
    if (view->radius == 0) {
        return c2d_segments_overlap(view);
    }
    c2d_f4 own = c2d_half_vectors(view);
    c2d_f4 other = c2d_f4_swap_halves(own);
    c2d_f4 lengths = c2d_f4_add(c2d_pairs_sum(c2d_f4_abs(own)), c2d_f4_splat(C2D_LEAST_LENGTH));
    bool cross = c2d_f4_all(
        c2d_f4_less(c2d_segment_gaps(view, own), c2d_pairs_scale(lengths, -view->error)));

    /* The lanes: B's two ends against A, then A's two ends against B. */
    c2d_f4 ends = c2d_f4_set(0, -0.0F, 0, -0.0F);
    c2d_f4 x = c2d_f4_add(c2d_f4_evens(view->between), c2d_f4_xor(c2d_f4_evens(other), ends));
    c2d_f4 y = c2d_f4_add(c2d_f4_odds(view->between), c2d_f4_xor(c2d_f4_odds(other), ends));
    c2d_f4 hx = c2d_f4_evens(own);
    c2d_f4 hy = c2d_f4_odds(own);
    c2d_f4 span = c2d_f4_add(c2d_pairs_sum(c2d_f4_mul(own, own)), c2d_f4_splat(0x1p-126F));
    c2d_f4 foot = c2d_f4_div(c2d_f4_add(c2d_f4_mul(x, hx), c2d_f4_mul(y, hy)), span);
    foot = c2d_f4_min(c2d_f4_max(foot, c2d_f4_splat(-1)), c2d_f4_splat(1));
    x = c2d_f4_sub(x, c2d_f4_mul(foot, hx));
    y = c2d_f4_sub(y, c2d_f4_mul(foot, hy));
    c2d_f4 squares = c2d_f4_add(c2d_f4_mul(x, x), c2d_f4_mul(y, y));
    float inner = view->radius - view->error;
    float outer = view->radius + 4 * view->error;
    bool hit = cross | (c2d_f4_bits(c2d_f4_less(squares, c2d_f4_splat(inner * fabsf(inner)))) != 0);
    return c2d_either(hit, !cross & c2d_f4_all(c2d_f4_less(c2d_f4_splat(outer * outer), squares)));
}

/* In the polygon's frame: its edges against the two ends, and its vertices against the segment. */
C2D_INLINE c2d_verdict c2d_capsule_polygon_overlap(const c2d_view *view) {
    const c2d_lanes *lanes = view->shapes[1]->lanes;
    c2d_vec2 centre = c2d_pairs_get(c2d_view_seen(view), 1);
    c2d_vec2 half = c2d_turnf(c2d_pairs_get(c2d_view_relative(view), 1), view->shapes[0]->half);
    c2d_edges edges = c2d_edges_from(lanes, centre);
    c2d_f8 hx = c2d_f8_splat(half.x);
    c2d_f8 hy = c2d_f8_splat(half.y);
    c2d_f8 rise = c2d_f8_dot(edges.nx, edges.ny, hx, hy);
    c2d_f8 run = c2d_f8_cross(edges.nx, edges.ny, hx, hy);
    c2d_f8 x = c2d_f8_sub(c2d_f8_load(lanes->x), c2d_f8_splat(centre.x));
    c2d_f8 y = c2d_f8_sub(c2d_f8_load(lanes->y), c2d_f8_splat(centre.y));

    c2d_f8 gaps = c2d_f8_sub(edges.height, c2d_f8_abs(rise));
    c2d_f8 aside = c2d_f8_cross(hx, hy, x, y);
    float margin = view->error * (fabsf(half.x) + fabsf(half.y) + C2D_LEAST_LENGTH);
    uint32_t left = c2d_f8_above(aside, margin);
    uint32_t right = c2d_f8_below(aside, -margin);
    /* A capsule within the polygon is found even if it is too short to have a direction. */
    bool hit = ((c2d_f8_below(gaps, -view->error) == C2D_ALL_LANES) & (left != 0) & (right != 0)) |
               (c2d_f8_below(edges.height, -view->error) == C2D_ALL_LANES);
    bool apart =
        (c2d_f8_above(gaps, view->error) != 0) | (left == C2D_ALL_LANES) | (right == C2D_ALL_LANES);
    if (view->radius == 0) {
        return c2d_either(hit, apart);
    }

    c2d_f8 foot =
        c2d_f8_div(c2d_f8_dot(x, y, hx, hy), c2d_f8_splat(c2d_dotf(half, half) + 0x1p-126F));
    foot = c2d_f8_min(c2d_f8_max(foot, c2d_f8_splat(-1)), c2d_f8_splat(1));
    x = c2d_f8_sub(x, c2d_f8_mul(foot, hx));
    y = c2d_f8_sub(y, c2d_f8_mul(foot, hy));
    c2d_f8 squares = c2d_f8_min(c2d_edges_squares(c2d_f8_add(edges.height, rise),
                                                  c2d_f8_add(edges.progress, run), edges.length),
                                c2d_edges_squares(c2d_f8_sub(edges.height, rise),
                                                  c2d_f8_sub(edges.progress, run), edges.length));
    squares = c2d_f8_min(squares, c2d_f8_dot(x, y, x, y));
    hit |= c2d_any_within(view, squares);
    return c2d_either(hit, apart & c2d_all_beyond(view, squares));
}

#endif
