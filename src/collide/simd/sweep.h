/* Filters for sweeps. Each is sure only of a clear miss or of a hit that goes on to penetrate, so
 * one answer serves both kinds of sweep. */
#ifndef C2D_COLLIDE_SIMD_SWEEP_H
#define C2D_COLLIDE_SIMD_SWEEP_H

#include "collide/simd/box.h"
#include "collide/simd/ray_clip.h"

/* Completes a view for a sweep. Its error also covers the doubles that time a remote shape. */
C2D_INLINE bool c2d_view_sweep(c2d_view *view, c2d_vec2 motion) {
    if (!c2d_f4_all(c2d_lanes_in_range(c2d_pairs_of(motion))) ||
        !c2d_view_centres(view, fabsf(motion.x) + fabsf(motion.y))) {
        return false;
    }
    view->error += 0x1p-30F * (view->shapes[0]->magnitude + view->shapes[1]->magnitude);
    return true;
}

/* The other shape's motion in each shape's frame. */
C2D_INLINE c2d_f4 c2d_seen_motions(const c2d_view *view, c2d_vec2 motion) {
    return c2d_pairs_unturn(view->rotation,
                            c2d_f4_xor(c2d_pairs_of(motion), c2d_f4_set(-0.0F, -0.0F, 0, 0)));
}

/* The path of a point of one shape, as the other sees it. */
C2D_INLINE c2d_path c2d_path_of(const c2d_view *view, uint32_t which, c2d_dvec point,
                                c2d_vec2 motion) {
    c2d_dvec apart = c2d_sub(c2d_view_position(view, which), c2d_view_position(view, 1 - which));
    return (c2d_path){c2d_add(c2d_view_turn(view, which, point), apart),
                      c2d_scale(c2d_widen(motion), 1 - 2 * (int)which)};
}

/* A disc, which is shape `which`, against a disc, a capsule or a polygon. */
C2D_INLINE c2d_verdict c2d_disc_sweep(const c2d_view *view, uint32_t which, bool at_disc,
                                      c2d_vec2 motion, c2d_hit *out) {
    const c2d_convex *disc = view->shapes[which];
    const c2d_convex *target = view->shapes[1 - which];
    c2d_path path = c2d_path_of(view, which, c2d_widen(disc->centre), motion);
    double radius = (double)disc->radius + target->radius;
    double size = c2d_norm1(path.start) + 2 * (disc->magnitude + target->magnitude);
    c2d_f4 local = which ? c2d_f4_low_halves(c2d_view_seen(view), c2d_seen_motions(view, motion))
                         : c2d_f4_high_halves(c2d_view_seen(view), c2d_seen_motions(view, motion));
    c2d_cast cast =
        at_disc ? c2d_cast_at_disc(
                      c2d_sub(c2d_view_turn(view, 1, c2d_widen(target->centre)), path.start),
                      radius, path.motion, size)
                : c2d_cast_at_grown(view, 1 - which, local, path, radius, size);
    if (!out || !cast.verdict.hit) {
        return cast.verdict;
    }
    if (!cast.verdict.sure || cast.started || !c2d_view_is_precise(view)) {
        return (c2d_verdict){false, false};
    }
    c2d_dvec centre = c2d_add(c2d_view_turn(view, which, c2d_widen(disc->centre)),
                              c2d_view_position(view, which));
    c2d_dvec point =
        c2d_add_scaled(which ? centre : c2d_add_scaled(centre, path.motion, cast.fraction),
                       cast.normal, -disc->radius);
    c2d_f4 both = c2d_pairs_narrow(point, which ? c2d_neg(cast.normal) : cast.normal);
    c2d_write_hit(out, (float)cast.fraction, both, c2d_f4_swap_halves(both), false);
    return cast.verdict;
}

/* Whether the circles that hold the shapes surely pass each other by, which is most misses. */
C2D_INLINE bool c2d_pass_by(const c2d_view *view, c2d_vec2 motion) {
    float aside = c2d_crossf(motion, c2d_pairs_get(view->between, 0));
    float reach = view->shapes[0]->reach + view->shapes[1]->reach + view->error;
    return aside * aside > reach * reach * c2d_dotf(motion, motion) + 0x1p-60F;
}

/* The axes of one shape during a sweep: each gap changes at a steady rate. */
typedef struct c2d_moving_gaps {
    c2d_per_edge gaps, rates;
} c2d_moving_gaps;

C2D_INLINE c2d_moving_gaps c2d_moving_gaps_of(const c2d_view *view, uint32_t which,
                                              c2d_vec2 motion) {
    return (c2d_moving_gaps){
        c2d_view_gaps(view, which, false, NULL),
        c2d_project_own(view, which, c2d_pairs_get(c2d_seen_motions(view, motion), which), true)};
}

/* Until when each closing gap is wider than `clear`; 0 for the others. */
C2D_INLINE c2d_per_edge c2d_open_until(const c2d_moving_gaps *axes, float clear) {
    c2d_per_edge until;
    until.count = axes->gaps.count;
    uint32_t block = 0;
    do {
        c2d_f8 rates = axes->rates.blocks[block];
        until.blocks[block] = c2d_f8_and(
            c2d_f8_less(rates, c2d_f8_splat(0)),
            c2d_f8_div(c2d_f8_sub(c2d_f8_splat(clear), axes->gaps.blocks[block]), rates));
    } while (++block < until.count);
    return until;
}

/* The gaps that are wider than `clear` from a time to the end. */
C2D_INLINE uint32_t c2d_lasting_gaps(const c2d_moving_gaps *axes, float from, float clear) {
    uint32_t lanes = 0;
    for (uint32_t block = 0; block < axes->gaps.count; block++) {
        c2d_f8 rates = axes->rates.blocks[block];
        c2d_f8 change = c2d_f8_min(c2d_f8_mul(rates, c2d_f8_splat(from)), rates);
        lanes |= c2d_f8_above(c2d_f8_add(axes->gaps.blocks[block], change), clear);
    }
    return lanes;
}

/* The shapes are apart until the other's deepest vertex comes within the radius of an edge's line.
 * That is their first touch if it is then beside the edge. False unless that is sure. */
C2D_INLINE bool c2d_vertex_meets_edge(const c2d_view *view, c2d_edge_choice edge, c2d_vec2 motion,
                                      c2d_hit *out) {
    uint32_t which = 1 - edge.which;
    const c2d_convex *own = view->shapes[edge.which];
    const c2d_convex *other = view->shapes[which];
    c2d_f4 outward = c2d_pairs_of(c2d_lane_normal(view, edge.which, edge.lane));
    c2d_f4 normal = c2d_normal_facing(view, edge);
    c2d_per_edge depths =
        c2d_project_own(view, which, c2d_pairs_get(c2d_pairs_scale(normal, -1), 0), false);
    uint32_t deepest =
        c2d_per_edge_from(&depths, c2d_f8_greatest(c2d_per_edge_max(&depths)) - 2 * view->error) &
        (other->count == 2 ? 5 : other->live_lanes);
    c2d_dvec vertex = c2d_lane_exact_start(other, c2d_lowest_bit(deepest));
    c2d_meeting meeting =
        c2d_meet_edge(view, edge.which, edge.lane, c2d_path_of(view, which, vertex, motion),
                      (double)own->radius + other->radius);
    if (C2D_UNLIKELY(!c2d_at_most_one(deepest) || !meeting.is_sure || !c2d_view_is_precise(view))) {
        return false;
    }
    if (out) {
        normal = c2d_pairs_turn(c2d_pairs_repeat(view->rotation, edge.which), outward);
        c2d_dvec point = c2d_add_scaled(c2d_view_turn(view, which, vertex), c2d_widen(motion),
                                        (int)edge.which * meeting.time);
        if (other->radius > 0) {
            point = c2d_add_scaled(point, c2d_widen(c2d_pairs_get(normal, 0)), -other->radius);
        }
        point = c2d_add(point, c2d_view_position(view, which));
        c2d_write_hit(out, (float)meeting.time, c2d_pairs_narrow(point, point),
                      c2d_f4_xor(normal, c2d_f4_splat(c2d_float_of_bits(which << 31))), false);
    }
    return true;
}

/* Shapes are apart until the last closing gap closes, and stay so if another has opened by then. */
C2D_INLINE c2d_verdict c2d_polygons_sweep(const c2d_view *view, c2d_vec2 motion, c2d_hit *out) {
    if (c2d_pass_by(view, motion)) {
        return (c2d_verdict){true, false};
    }
    const c2d_moving_gaps axes[2] = {c2d_moving_gaps_of(view, 0, motion),
                                     c2d_moving_gaps_of(view, 1, motion)};
    float clear = view->radius + view->error;
    const c2d_per_edge until[2] = {c2d_open_until(&axes[0], clear + 0.25F * view->error),
                                   c2d_open_until(&axes[1], clear + 0.25F * view->error)};
    float latest = c2d_f8_greatest(c2d_both_max(until));
    float time = c2d_clampf(latest, 0, 1);
    if (c2d_lasting_gaps(&axes[0], time, clear) | c2d_lasting_gaps(&axes[1], time, clear)) {
        return (c2d_verdict){true, false};
    }
    return (c2d_verdict){
        latest > 0 && c2d_vertex_meets_edge(view, c2d_choose_edge(until, latest), motion, out),
        true};
}

/* Unrotated boxes meet face to face, which the filter above cannot call. Their gaps are good to two
 * roundings of themselves, so the times at which they close and open are good to four. */
C2D_INLINE c2d_verdict c2d_unrotated_boxes_sweep(const c2d_view *view, c2d_vec2 motion,
                                                 c2d_hit *out) {
    c2d_flanks flanks = c2d_flanks_of(view);
    c2d_f4 zero = c2d_f4_splat(0);
    c2d_f4 rough = c2d_f4_sub(flanks.low.rounded, flanks.high.rounded);
    c2d_f4 lost = c2d_f4_sub(flanks.low.lost, flanks.high.lost);
    c2d_f4 gaps = c2d_f4_add(rough, lost);
    c2d_f4 rates = c2d_f4_xor(c2d_pairs_of(motion), c2d_f4_set(0, 0, -0.0F, -0.0F));
    c2d_f4 closing = c2d_f4_less(rates, zero);
    /* A gap that does not close must stay shut: it opens at its time, or has always been open. */
    c2d_f4 times = c2d_f4_div(gaps, c2d_f4_max(c2d_f4_abs(rates), c2d_f4_splat(0x1p-90F)));
    c2d_f4 closes = c2d_f4_and(closing, times);
    c2d_f4 opens = c2d_f4_select(closing, c2d_f4_splat(1), c2d_f4_sub(zero, times));
    c2d_f4 last = c2d_f4_max(closes, c2d_f4_swap_halves(closes));
    last = c2d_f4_max(last, c2d_f4_swap_pairs(last));
    c2d_f4 sound =
        c2d_f4_less(c2d_f4_add(c2d_f4_abs(lost), c2d_f4_splat(C2D_LEAST_LENGTH)), c2d_f4_abs(gaps));
    if (C2D_UNLIKELY(!c2d_f4_all(sound))) {
        return (c2d_verdict){false, false};
    }
    c2d_f4 early = c2d_pairs_scale(last, 1 - 0x1p-19F);
    if (c2d_f4_bits(c2d_f4_less(opens, early)) != 0) {
        return (c2d_verdict){true, false};
    }
    uint32_t flank = c2d_f4_bits(c2d_f4_less(early, closes));
    float time = c2d_f4_lane(last, 0);
    if (flank == 0 || !c2d_at_most_one(flank) || time < 0x1p-100F ||
        !c2d_f4_all(c2d_f4_less(c2d_pairs_scale(last, 1 + 0x1p-19F), opens))) {
        return (c2d_verdict){false, false};
    }
    if (out) {
        /* The middle of the boxes' intersection, which by then is a segment. */
        c2d_dvec shift = c2d_add_scaled(c2d_view_position(view, 0), c2d_widen(motion), time);
        const c2d_box *a = &view->shapes[0]->core;
        const c2d_box *b = &view->shapes[1]->core;
        c2d_dvec at = c2d_view_position(view, 1);
        c2d_dvec point = {c2d_max(a->min.x + shift.x, b->min.x + at.x) +
                              c2d_min(a->max.x + shift.x, b->max.x + at.x),
                          c2d_max(a->min.y + shift.y, b->min.y + at.y) +
                              c2d_min(a->max.y + shift.y, b->max.y + at.y)};
        c2d_f4 both = c2d_pairs_narrow(c2d_scale(point, 0.5),
                                       c2d_neg(c2d_widen(c2d_flank_normal(c2d_lowest_bit(flank)))));
        c2d_write_hit(out, time, both, c2d_f4_swap_halves(both), false);
    }
    return (c2d_verdict){true, true};
}

#endif
