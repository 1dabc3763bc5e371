/* Boxes against boxes, and the exact test of unrotated shapes whose bounds just touch. */
#ifndef C2D_COLLIDE_SIMD_BOX_H
#define C2D_COLLIDE_SIMD_BOX_H

#include "collide/simd/result.h"

/* The four axes of two boxes, one to a lane. */
C2D_INLINE c2d_f4 c2d_box_gaps(const c2d_view *view) {
    c2d_f4 own = c2d_pairs_load(&view->shapes[0]->half, &view->shapes[1]->half);
    c2d_f4 other = c2d_f4_swap_halves(own);
    c2d_f4 turn = c2d_f4_abs(c2d_view_relative(view));
    c2d_f4 reach = c2d_f4_add(c2d_f4_mul(c2d_f4_evens(turn), other),
                              c2d_f4_mul(c2d_f4_odds(turn), c2d_f4_swap_pairs(other)));
    return c2d_f4_sub(c2d_f4_abs(c2d_view_seen(view)), c2d_f4_add(own, reach));
}

C2D_INLINE c2d_verdict c2d_boxes_overlap(const c2d_view *view) {
    c2d_f4 gaps = c2d_box_gaps(view);
    gaps = c2d_f4_max(gaps, c2d_f4_swap_halves(gaps));
    return c2d_verdict_of(view, c2d_f4_lane(c2d_f4_max(gaps, c2d_f4_swap_pairs(gaps)), 0));
}

/* A sum of two floats, held exactly as its rounding and what that lost (Knuth's two-sum). */
typedef struct c2d_sums {
    c2d_f4 rounded, lost;
} c2d_sums;

C2D_INLINE c2d_sums c2d_sums_of(c2d_f4 a, c2d_f4 b) {
    c2d_f4 rounded = c2d_f4_add(a, b);
    c2d_f4 from_b = c2d_f4_sub(rounded, a);
    c2d_f4 from_a = c2d_f4_sub(rounded, from_b);
    return (c2d_sums){rounded, c2d_f4_add(c2d_f4_sub(a, from_a), c2d_f4_sub(b, from_b))};
}

/* Has the sign of a - b. Rounding keeps order, so only equal roundings need what they lost. */
C2D_INLINE c2d_f4 c2d_sums_compare(c2d_sums a, c2d_sums b) {
    c2d_f4 tied = c2d_f4_equal(a.rounded, b.rounded);
    return c2d_f4_add(c2d_f4_sub(a.rounded, b.rounded),
                      c2d_f4_and(tied, c2d_f4_sub(a.lost, b.lost)));
}

/* The sides of unrotated cores' bounds in the world. Each lane holds the low side of one shape and
 * the high side of the other: A's x and y, then B's. */
typedef struct c2d_flanks {
    c2d_sums low, high;
} c2d_flanks;

C2D_INLINE c2d_flanks c2d_flanks_of(const c2d_view *view) {
    c2d_f4 a = c2d_f4_load(&view->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&view->shapes[1]->core);
    return (c2d_flanks){c2d_sums_of(c2d_f4_low_halves(a, b), view->position),
                        c2d_sums_of(c2d_f4_high_halves(b, a), c2d_f4_swap_halves(view->position))};
}

/* Exact, ties included. */
C2D_INLINE bool c2d_unrotated_boxes_overlap(const c2d_view *view, bool penetrating) {
    c2d_flanks flanks = c2d_flanks_of(view);
    uint32_t tied = c2d_f4_bits(c2d_f4_equal(flanks.low.rounded, flanks.high.rounded));
    if (tied == 0) {
        return c2d_f4_all(c2d_f4_less(flanks.low.rounded, flanks.high.rounded));
    }
    c2d_f4 gaps = c2d_sums_compare(flanks.low, flanks.high);
    c2d_f4 zero = c2d_f4_splat(0);
    return c2d_f4_all(penetrating ? c2d_f4_less(gaps, zero) : c2d_f4_at_most(gaps, zero));
}

/* The rounded sum of two terms lost nothing if taking away either term gives back the other. */
C2D_INLINE c2d_f4 c2d_lanes_exact(c2d_f4 a, c2d_f4 b, c2d_f4 sum) {
    return c2d_f4_and(c2d_f4_equal(c2d_f4_sub(sum, a), b), c2d_f4_equal(c2d_f4_sub(sum, b), a));
}

/* Whether an unrotated disc surely just touches a side of a box, or another disc along an axis: one
 * gap between the cores is the radius, the others are shut, and no sum was rounded. */
C2D_INLINE bool c2d_disc_rests_on_side(const c2d_view *view) {
    c2d_f4 a = c2d_f4_load(&view->shapes[0]->core);
    c2d_f4 b = c2d_f4_load(&view->shapes[1]->core);
    c2d_f4 own_low = c2d_f4_low_halves(a, b);
    c2d_f4 own_high = c2d_f4_high_halves(b, a);
    c2d_f4 others = c2d_f4_swap_halves(view->position);
    c2d_f4 low = c2d_f4_add(own_low, view->position);
    c2d_f4 high = c2d_f4_add(own_high, others);
    c2d_f4 radius = c2d_f4_splat(view->radius);
    c2d_f4 exact = c2d_f4_and(c2d_lanes_exact(own_low, view->position, low),
                              c2d_lanes_exact(own_high, others, high));
    c2d_f4 reach = c2d_f4_add(high, radius);
    uint32_t resting =
        c2d_f4_bits(c2d_f4_and(c2d_f4_equal(reach, low), c2d_lanes_exact(high, radius, reach)));
    uint32_t open = c2d_f4_bits(c2d_f4_less(high, low));
    return c2d_f4_all(exact) && resting != 0 && (open & ~resting) == 0 &&
           (open & (open - 1)) == 0 && c2d_view_is_unrotated(view) &&
           view->radius - view->shapes[1]->radius == view->shapes[0]->radius &&
           view->radius - view->shapes[0]->radius == view->shapes[1]->radius;
}

/* The lanes of c2d_flanks in which the bounds of two unrotated shapes, radii included, exactly
 * touch. It finds all but those where rounding is involved and a radius too. */
C2D_INLINE uint32_t c2d_touching_flanks(const c2d_view *view) {
    c2d_flanks flanks = c2d_flanks_of(view);
    c2d_f4 radius_a = c2d_f4_splat(view->shapes[0]->radius);
    c2d_f4 radius_b = c2d_f4_splat(view->shapes[1]->radius);
    c2d_sums low = c2d_sums_of(flanks.low.rounded, c2d_f4_sub(c2d_f4_splat(0), radius_a));
    c2d_sums high = c2d_sums_of(flanks.high.rounded, radius_b);
    c2d_f4 touching = c2d_f4_and(c2d_f4_equal(flanks.low.lost, flanks.high.lost),
                                 c2d_f4_equal(low.lost, high.lost));
    return c2d_f4_bits(c2d_f4_and(touching, c2d_f4_equal(low.rounded, high.rounded)));
}

/* Shapes whose bounds touch along a line meet where their stretches of that line do. */
typedef struct c2d_flush {
    bool meet;
    uint32_t flank;
    float start, end; /* the shared stretch, rounded */
} c2d_flush;

C2D_INLINE bool c2d_find_flush(const c2d_view *view, c2d_flush *out) {
    uint32_t flanks = c2d_touching_flanks(view);
    if (flanks == 0 || !c2d_view_is_unrotated(view)) {
        return false;
    }
    uint32_t flank = c2d_lowest_bit(flanks);
    const c2d_convex *a = view->shapes[0];
    const c2d_convex *b = view->shapes[1];
    float shift_a = c2d_f4_lane(view->position, 1 - flank % 2);
    float shift_b = c2d_f4_lane(view->position, 3 - flank % 2);
    c2d_sums ends = c2d_sums_of(c2d_f4_set(a->face_start[flank], b->face_start[flank ^ 2],
                                           b->face_end[flank ^ 2], a->face_end[flank]),
                                c2d_f4_set(shift_a, shift_b, shift_b, shift_a));
    c2d_sums opposite = {c2d_f4_swap_halves(ends.rounded), c2d_f4_swap_halves(ends.lost)};
    uint32_t in_order =
        c2d_f4_bits(c2d_f4_at_most(c2d_sums_compare(ends, opposite), c2d_f4_splat(0)));
    *out = (c2d_flush){(in_order & 3) == 3, flank,
                       c2d_maxf(c2d_f4_lane(ends.rounded, 0), c2d_f4_lane(ends.rounded, 1)),
                       c2d_minf(c2d_f4_lane(ends.rounded, 2), c2d_f4_lane(ends.rounded, 3))};
    return true;
}

/* From A to B. */
C2D_INLINE c2d_vec2 c2d_flank_normal(uint32_t flank) {
    static const c2d_vec2 normals[4] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    return normals[flank];
}

C2D_INLINE void c2d_flush_contact(const c2d_view *view, const c2d_flush *flush, c2d_contact *out) {
    const c2d_convex *a = view->shapes[0];
    c2d_vec2 normal = c2d_flank_normal(flush->flank);
    c2d_dvec side = c2d_widen(flush->flank < 2 ? a->core.min : a->core.max);
    c2d_vec2 first = c2d_narrow(
        c2d_add_scaled(c2d_add(side, c2d_view_position(view, 0)), c2d_widen(normal), a->radius));
    c2d_vec2 second = first;
    *(flush->flank % 2 ? &first.x : &first.y) = flush->start;
    *(flush->flank % 2 ? &second.x : &second.y) = flush->end;
    c2d_write_contact(out, c2d_pairs_of(normal), 0, flush->start < flush->end,
                      c2d_pairs_load(&first, &second));
}

#endif
