/* Filters for a disc (a point or a circle), which is A, against any small shape. */
#ifndef C2D_CONVEX_FILTER_DISC_H
#define C2D_CONVEX_FILTER_DISC_H

#include "convex/filter/edges.h"
#include "convex/filter/result.h"

C2D_INLINE float c2d_squared_centre_distance(const c2d_view *view) {
    return c2d_f4_lane(c2d_pairs_sum(c2d_f4_mul(view->between, view->between)), 0);
}

/* With u = 2^-24, the distance d is off by at most u (3 d + 12 r), so its square is off by less
 * than 32 u (d^2 + r^2). Rotations scale neither, so their drift plays no part. */
C2D_INLINE c2d_verdict c2d_discs_overlap(const c2d_view *view) {
    float square = c2d_squared_centre_distance(view);
    float limit = view->radius * view->radius;
    return (c2d_verdict){fabsf(square - limit) >
                             0x1p-19F * (square + limit) + C2D_LEAST_LENGTH * C2D_LEAST_LENGTH,
                         square < limit};
}

C2D_INLINE c2d_verdict c2d_disc_box_overlap(const c2d_view *view) {
    c2d_f4 half = c2d_f4_load_pair(&view->shapes[1]->half);
    c2d_f4 gaps = c2d_f4_sub(c2d_f4_swap_halves(c2d_f4_abs(c2d_view_seen(view))), half);
    c2d_f4 outside = c2d_f4_max(gaps, c2d_f4_splat(0));
    float distance = sqrtf(c2d_f4_lane(c2d_pairs_sum(c2d_f4_mul(outside, outside)), 0));
    float inside = c2d_minf(c2d_f4_lane(c2d_f4_max(gaps, c2d_f4_swap_pairs(gaps)), 0), 0);
    return c2d_verdict_of(view, distance + (inside - view->radius));
}

/* A centre that is far from every edge is well inside all of them if it is inside, so one that is
 * outside any is outside. */
C2D_INLINE c2d_verdict c2d_disc_polygon_overlap(const c2d_view *view) {
    c2d_edges edges = c2d_edges_from(view->shapes[1]->lanes, c2d_pairs_get(c2d_view_seen(view), 1));
    c2d_f8 squares = c2d_edges_squares(edges.height, edges.progress, edges.length);
    bool inside = c2d_f8_below(edges.height, -view->error) == C2D_ALL_LANES;
    bool hit = inside | c2d_any_within(view, squares);
    bool miss = (c2d_f8_above(edges.height, 0) != 0) & c2d_all_beyond(view, squares);
    return (c2d_verdict){hit | miss, hit};
}

/* The way from the disc's centre to the nearest point on the boundary of B's core. */
typedef struct c2d_bearing {
    c2d_verdict verdict;
    float distance;  /* negative from inside */
    c2d_vec2 normal; /* from A to B, in the world */
    bool normal_is_sure;
} c2d_bearing;

C2D_INLINE c2d_bearing c2d_disc_bearing(const c2d_view *view) {
    float distance = sqrtf(c2d_squared_centre_distance(view) + 0x1p-126F);
    c2d_verdict verdict = c2d_discs_overlap(view);
    verdict.sure &= distance + view->radius > 0x1p-36F;
    return (c2d_bearing){verdict, distance,
                         c2d_pairs_get(c2d_f4_div(view->between, c2d_f4_splat(distance)), 0),
                         distance > 0x1p17F * view->slack + 0x1p-50F};
}

/* The nearest point is on the edge that the centre is furthest outside, if one edge stands out.
 * Past that edge's end the normal turns by the error over the distance. */
C2D_INLINE c2d_bearing c2d_polygon_bearing(const c2d_view *view) {
    const c2d_convex *polygon = view->shapes[1];
    c2d_edges edges = c2d_edges_from(polygon->lanes, c2d_pairs_get(c2d_view_seen(view), 1));
    float height = c2d_f8_greatest(edges.height);
    uint32_t rivals =
        c2d_f8_above(edges.height, height - 2 * view->error) & c2d_live_lanes(polygon);
    uint32_t lane = c2d_lowest_bit(rivals | 0x80U);

    float progresses[8];
    c2d_f8_store(progresses, edges.progress);
    float progress = progresses[lane];
    float length = polygon->lanes->length[lane];
    float beyond = progress - c2d_clampf(progress, 0, length);
    /* From inside, the foot is always on the edge, and a tiny height stands for its direction. */
    float rise = c2d_maxf(height, C2D_LEAST_LENGTH);
    float run = c2d_clampf(beyond, -0x1p60F * c2d_maxf(height, 0), 0x1p60F * c2d_maxf(height, 0));
    float distance = sqrtf(rise * rise + run * run);
    c2d_vec2 outward =
        c2d_turnf(c2d_pairs_get(view->rotation, 1), c2d_lane_normal(polygon->lanes, lane));

    c2d_bearing bearing;
    bearing.distance = distance + c2d_minf(height, 0);
    bearing.normal = c2d_turnf(outward, (c2d_vec2){-rise / distance, -run / distance});
    bearing.verdict = c2d_verdict_of(view, bearing.distance - view->radius);
    bool on_edge = c2d_minf(progress, length - progress) > view->error;
    bearing.verdict.sure &= c2d_view_is_precise(view) & c2d_at_most_one(rivals) &
                            (on_edge | (fabsf(height) > view->error));
    bearing.normal_is_sure = on_edge | (height < 0) | (distance > 0x1p16F * view->error);
    return bearing;
}

C2D_INLINE c2d_verdict c2d_bearing_contact(const c2d_view *view, const c2d_bearing *bearing,
                                           bool swapped, c2d_contact *out) {
    c2d_verdict verdict = bearing->verdict;
    verdict.sure &= view->valid & (bearing->normal_is_sure | !verdict.hit);
    float depth = view->radius - bearing->distance;
    c2d_vec2 point = c2d_view_point(
        view, 0, c2d_scalef(bearing->normal, view->shapes[0]->radius - 0.5F * depth));
    c2d_contact scratch;
    c2d_write_contact(c2d_target(verdict.sure & verdict.hit, out, &scratch),
                      c2d_scalef(bearing->normal, swapped ? -1.0F : 1.0F), depth, false, point,
                      point);
    return verdict;
}

/* Apart, the two points lie a radius from each core. Overlapping, one point serves for both: the
 * nearest to the centre that is in B. */
C2D_INLINE c2d_verdict c2d_bearing_distance(const c2d_view *view, const c2d_bearing *bearing,
                                            bool swapped, float *distance, c2d_nearest *out) {
    c2d_verdict verdict = bearing->verdict;
    verdict.sure &= view->valid;
    *distance = c2d_maxf(bearing->distance - view->radius, 0);
    if (out && verdict.sure) {
        float to_b = c2d_maxf(bearing->distance - view->shapes[1]->radius, 0);
        float to_a = c2d_minf(view->shapes[0]->radius, to_b);
        c2d_vec2 on_a = c2d_view_point(view, 0, c2d_scalef(bearing->normal, to_a));
        c2d_vec2 on_b = c2d_view_point(view, 0, c2d_scalef(bearing->normal, to_b));
        c2d_write_nearest(out, swapped ? on_b : on_a, swapped ? on_a : on_b);
    }
    return verdict;
}

#endif
