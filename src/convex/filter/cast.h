/* Filters for rays and sweeps. Floats choose the features that meet, and doubles time the meeting,
 * because a glancing path magnifies the error of a float beyond what results allow. */
#ifndef C2D_CONVEX_FILTER_CAST_H
#define C2D_CONVEX_FILTER_CAST_H

#include "base/error.h"
#include "convex/filter/edges.h"
#include "convex/filter/result.h"

/* A ray against a disc, with the disc's centre measured from the ray's start. */
typedef struct c2d_disc_cast {
    c2d_verdict verdict;
    bool started;
    double fraction;
    c2d_vec normal;
} c2d_disc_cast;

/* `size` bounds the terms that `centre` was summed from. The path's line and both its ends must be
 * 2^23 errors from the circle, which leaves the half chord and the normal good to 2^-23. */
C2D_INLINE c2d_disc_cast c2d_cast_at_disc(c2d_vec centre, double radius, c2d_vec motion,
                                          double size) {
    double margin = 0x1p-26 * (size + radius + c2d_norm1(motion));
    double band = margin * (2 * radius + margin);
    double path = c2d_dot(motion, motion);
    double ahead = c2d_dot(motion, centre);
    double aside = c2d_cross(motion, centre);
    double chord = radius * radius * path - aside * aside;
    double at_start = c2d_dot(centre, centre) - radius * radius;
    c2d_vec rest = c2d_sub(centre, motion);
    double at_end = c2d_dot(rest, rest) - radius * radius;

    c2d_disc_cast cast;
    cast.started = at_start < 0;
    cast.verdict.sure =
        (c2d_min(fabs(at_start), fabs(at_end)) > band) & (fabs(chord) > band * path);
    cast.verdict.hit =
        (c2d_min(at_start, at_end) < 0) | (c2d_min(chord, c2d_min(ahead, path - ahead)) > 0);
    cast.fraction = c2d_max((ahead - sqrt(fabs(chord))) / path, 0);
    c2d_vec outward = c2d_sub(c2d_scale(motion, cast.fraction), centre);
    cast.normal = c2d_scale(outward, !cast.started / radius);
    return cast;
}

/* A sweep's view, whose error also covers the doubles that time an impact on a remote shape. */
C2D_INLINE c2d_view c2d_view_of_sweep(const c2d_convex *a, const c2d_pose *pa, c2d_vec2 motion,
                                      const c2d_convex *b, const c2d_pose *pb) {
    c2d_view view;
    c2d_view_poses(&view, a, pa, b, pb);
    view.valid &= c2d_in_range(motion.x) & c2d_in_range(motion.y);
    c2d_view_centres(&view, fabsf(motion.x) + fabsf(motion.y));
    view.valid &= c2d_view_is_precise(&view);
    view.error += 0x1p-30F * (a->magnitude + b->magnitude);
    return view;
}

C2D_INLINE c2d_verdict c2d_discs_sweep(const c2d_view *view, c2d_vec2 motion, c2d_hit *out) {
    const c2d_convex *a = view->shapes[0];
    const c2d_convex *b = view->shapes[1];
    c2d_vec arm_b = c2d_view_turn(view, 1, c2d_widen(b->centre));
    c2d_vec apart = c2d_sub(c2d_view_position(view, 1), c2d_view_position(view, 0));
    c2d_vec centre = c2d_add(c2d_sub(arm_b, c2d_view_turn(view, 0, c2d_widen(a->centre))), apart);
    c2d_disc_cast cast = c2d_cast_at_disc(centre, (double)a->radius + b->radius, c2d_widen(motion),
                                          c2d_norm1(apart) + (a->magnitude + b->magnitude));
    cast.verdict.sure &= view->valid & !(cast.started & (out != NULL));
    c2d_vec point =
        c2d_add_scaled(c2d_add(arm_b, c2d_view_position(view, 1)), cast.normal, b->radius);
    c2d_hit scratch;
    c2d_write_hit(c2d_target(cast.verdict.sure & cast.verdict.hit & (out != NULL), out, &scratch),
                  (float)cast.fraction, c2d_narrow(point), c2d_narrow(cast.normal), false);
    return cast.verdict;
}

/* The time at which a point of one shape meets an edge of the other, which is `which`. `motion` is
 * the point's, in the world. */
C2D_INLINE double c2d_time_to_edge(const c2d_view *view, uint32_t which, uint32_t lane,
                                   c2d_vec from_pose, c2d_vec motion) {
    c2d_vec start = c2d_lane_exact_start(view->shapes[which], lane);
    c2d_vec edge =
        c2d_view_turn(view, which, c2d_sub(c2d_lane_exact_end(view->shapes[which], lane), start));
    return c2d_cross(edge, c2d_sub(c2d_view_turn(view, which, start), from_pose)) /
           c2d_cross(edge, motion);
}

/* The axes of one shape during a sweep: each gap changes at a steady rate. */
typedef struct c2d_moving_gaps {
    c2d_f8 gaps, rates;
} c2d_moving_gaps;

/* `motion` is the other shape's, in the world. */
C2D_INLINE c2d_moving_gaps c2d_moving_gaps_of(const c2d_view *view, uint32_t which, c2d_f4 motion) {
    const c2d_lanes *lanes = view->shapes[which]->lanes;
    c2d_vec2 local = c2d_pairs_get(c2d_pairs_unturn(view->rotation, motion), which);
    return (c2d_moving_gaps){c2d_view_separations(view, which),
                             c2d_f8_dot(c2d_f8_load(lanes->nx), c2d_f8_load(lanes->ny),
                                        c2d_f8_splat(local.x), c2d_f8_splat(local.y))};
}

/* Until when each closing gap is surely open; 0 for the others. */
C2D_INLINE c2d_f8 c2d_open_until(const c2d_moving_gaps *axes, float error) {
    c2d_f8 closing = c2d_f8_less(axes->rates, c2d_f8_splat(0));
    return c2d_f8_and(closing,
                      c2d_f8_div(c2d_f8_sub(c2d_f8_splat(error), axes->gaps), axes->rates));
}

C2D_INLINE c2d_f8 c2d_gaps_at(const c2d_moving_gaps *axes, float time) {
    return c2d_f8_add(axes->gaps, c2d_f8_mul(axes->rates, c2d_f8_splat(time)));
}

/* The gaps that may still be open at some time between two. */
C2D_INLINE uint32_t c2d_open_between(const c2d_moving_gaps *axes, float from, float to,
                                     float error) {
    return c2d_f8_above(c2d_f8_max(c2d_gaps_at(axes, from), c2d_gaps_at(axes, to)), -error);
}

/* Finishes a sweep in which an edge of shape `which` is the last to close. False if more than one
 * vertex of the other could be the one that meets it. */
C2D_INLINE bool c2d_write_vertex_hit(const c2d_view *view, uint32_t which, uint32_t lane,
                                     c2d_vec2 motion, c2d_hit *out) {
    const c2d_convex *other = view->shapes[1 - which];
    c2d_vec2 own_normal = c2d_lane_normal(view->shapes[which]->lanes, lane);
    c2d_vec2 normal = c2d_unturnf(c2d_pairs_get(c2d_view_relative(view), which), own_normal);
    c2d_f8 heights = c2d_f8_dot(c2d_f8_load(other->lanes->x), c2d_f8_load(other->lanes->y),
                                c2d_f8_splat(normal.x), c2d_f8_splat(normal.y));
    uint32_t lowest = c2d_f8_below(heights, c2d_f8_least(heights) + 2 * view->error) &
                      (other->count == 2 ? 5 : c2d_live_lanes(other));
    if (C2D_UNLIKELY(!c2d_at_most_one(lowest))) {
        return false;
    }
    double sign = 2 * (int)which - 1;
    c2d_vec arm =
        c2d_view_turn(view, 1 - which, c2d_lane_exact_start(other, c2d_lowest_bit(lowest)));
    c2d_vec position = c2d_view_position(view, 1 - which);
    c2d_vec from_pose = c2d_add(arm, c2d_sub(position, c2d_view_position(view, which)));
    double time =
        c2d_time_to_edge(view, which, lane, from_pose, c2d_scale(c2d_widen(motion), sign));
    c2d_vec point = c2d_add_scaled(c2d_add(arm, position), c2d_widen(motion), which * time);
    c2d_write_hit(
        out, (float)time, c2d_narrow(point),
        c2d_scalef(c2d_turnf(c2d_pairs_get(view->rotation, which), own_normal), (float)sign),
        false);
    return true;
}

/* Cores are apart until the last closing gap closes, and meet then unless another has opened. With
 * a radius the same test can only show a miss. */
C2D_INLINE c2d_verdict c2d_polygons_sweep(const c2d_view *view, c2d_vec2 motion, c2d_hit *out) {
    c2d_f4 motions = c2d_f4_set(-motion.x, -motion.y, motion.x, motion.y);
    c2d_moving_gaps a = c2d_moving_gaps_of(view, 0, motions);
    c2d_moving_gaps b = c2d_moving_gaps_of(view, 1, motions);
    float clear = view->radius + 1.25F * view->error;
    c2d_f8 until_a = c2d_open_until(&a, clear);
    c2d_f8 until_b = c2d_open_until(&b, clear);
    float time = c2d_clampf(c2d_f8_greatest(c2d_f8_max(until_a, until_b)), 0, 1);
    c2d_f8 lasting = c2d_f8_max(c2d_f8_min(c2d_gaps_at(&a, time), c2d_gaps_at(&a, 1)),
                                c2d_f8_min(c2d_gaps_at(&b, time), c2d_gaps_at(&b, 1)));
    if (c2d_f8_above(lasting, view->radius + view->error) != 0) {
        return (c2d_verdict){view->valid, false};
    }

    float rates[16];
    c2d_f8_store(rates, a.rates);
    c2d_f8_store(rates + 8, b.rates);
    uint32_t last =
        c2d_lowest_bit(c2d_f8_bits(c2d_f8_equal(until_a, c2d_f8_splat(time))) |
                       c2d_f8_bits(c2d_f8_equal(until_b, c2d_f8_splat(time))) << 8 | 0x8000U);
    float closed = time - 3 * view->error / rates[last];
    uint32_t open =
        (c2d_open_between(&a, time, closed, view->error) & c2d_live_lanes(view->shapes[0])) |
        (c2d_open_between(&b, time, closed, view->error) & c2d_live_lanes(view->shapes[1])) << 8;
    bool sure = view->valid & (view->radius == 0) & (time > 0) & (closed > time) & (closed < 1) &
                (open == 1U << last);
    return (c2d_verdict){
        sure && (!out || c2d_write_vertex_hit(view, last / 8, last % 8, motion, out)), true};
}

#endif
