/* c2d_volume_test_box() in floats, for the four children of a node at once. It passes more boxes
 * than that test does, and its ranks are never higher.
 *
 * Every number in it comes from fewer than 16 roundings of terms that add up to little more than
 * the volume's scale, so a padding of 2^-19 of that scale covers them. The least padding covers the
 * underflow of a squared gap. */
#ifndef C2D_COLLIDE_TRAVERSAL_QUERY_VOLUME_SIMD_H
#define C2D_COLLIDE_TRAVERSAL_QUERY_VOLUME_SIMD_H

#include "base/simd.h"
#include "collide/traversal/query_volume.h"

typedef struct c2d_volume4 {
    c2d_f4 low[2], high[2]; /* the padded bounds of the probe's core, along x and y */
    c2d_f4 motion[2], inverse_motion[2];
    /* A slower motion is taken as this one, which stays well within the padding. */
    c2d_f4 least_speed;
    /* It is too blurred for the parts, or blind to the probe's true form: test each box as well.
     */
    bool is_rough;
} c2d_volume4;

C2D_INLINE c2d_f4 c2d_volume4_inverse_motion(const c2d_volume4 *volume4, c2d_f4 motion) {
    c2d_f4 sign = c2d_f4_and(motion, c2d_f4_splat(-0.0F));
    c2d_f4 speed = c2d_f4_max(c2d_f4_abs(motion), volume4->least_speed);
    return c2d_f4_div(c2d_f4_or(c2d_f4_splat(1), sign), speed);
}

C2D_INLINE void c2d_volume4_init(c2d_volume4 *volume4, const c2d_query_volume *volume) {
    /* Bounds are kept finite, so that none of their products is NaN. */
    const double utmost = 1e15;
    double padding = volume->scale * 0x1p-19 + 1e-18;
    volume4->low[0] = c2d_f4_splat((float)c2d_max(volume->core.low.x - padding, -utmost));
    volume4->low[1] = c2d_f4_splat((float)c2d_max(volume->core.low.y - padding, -utmost));
    volume4->high[0] = c2d_f4_splat((float)c2d_min(volume->core.high.x + padding, utmost));
    volume4->high[1] = c2d_f4_splat((float)c2d_min(volume->core.high.y + padding, utmost));
    volume4->is_rough =
        volume->slab_count > 0 || volume->is_round || 4 * padding > volume->part_size;
    volume4->least_speed = c2d_f4_splat((float)(padding / 16));
    volume4->motion[0] = c2d_f4_splat((float)volume->motion.x);
    volume4->motion[1] = c2d_f4_splat((float)volume->motion.y);
    c2d_f4 inverse_motion = c2d_volume4_inverse_motion(
        volume4, c2d_f4_low_halves(volume4->motion[0], volume4->motion[1]));
    volume4->inverse_motion[0] = c2d_f4_low_halves(inverse_motion, inverse_motion);
    volume4->inverse_motion[1] = c2d_f4_high_halves(inverse_motion, inverse_motion);
}

/* c2d_shifts, or a span of fractions, for four boxes. */
typedef struct c2d_spans {
    c2d_f4 least, most;
} c2d_spans;

/* The shifts along axis 0 (x) or 1 (y) to boxes that run from `low` to `high` on it. */
C2D_INLINE c2d_spans c2d_volume4_shifts(const c2d_volume4 *volume4, int axis, c2d_f4 low,
                                        c2d_f4 high) {
    return (c2d_spans){c2d_f4_sub(low, volume4->high[axis]), c2d_f4_sub(high, volume4->low[axis])};
}

/* The fractions at which a moving probe is within reach along one axis. */
C2D_INLINE c2d_spans c2d_spans_within(c2d_spans shifts, c2d_f4 reach, c2d_f4 inverse_motion) {
    c2d_f4 first = c2d_f4_mul(c2d_f4_sub(shifts.least, reach), inverse_motion);
    c2d_f4 second = c2d_f4_mul(c2d_f4_add(shifts.most, reach), inverse_motion);
    return (c2d_spans){c2d_f4_min(first, second), c2d_f4_max(first, second)};
}

C2D_INLINE c2d_spans c2d_spans_shared(c2d_spans a, c2d_spans b) {
    return (c2d_spans){c2d_f4_max(a.least, b.least), c2d_f4_min(a.most, b.most)};
}

/* From 0 to the volume's bound. */
C2D_INLINE c2d_spans c2d_spans_wanted(const c2d_query_volume *volume) {
    return (c2d_spans){c2d_f4_splat(0), c2d_f4_splat((float)c2d_volume_max_rank(volume))};
}

/* Writes four ranks, and returns the lanes that are wanted. */
C2D_INLINE uint32_t c2d_spans_rank(c2d_spans spans, float ranks[4]) {
    c2d_f4_store(ranks, spans.least);
    return c2d_f4_bits(c2d_f4_at_most(spans.least, spans.most));
}

C2D_INLINE c2d_f4 c2d_spans_gap(c2d_spans shifts) {
    c2d_f4 zero = c2d_f4_splat(0);
    return c2d_f4_max(c2d_f4_max(shifts.least, c2d_f4_sub(zero, shifts.most)), zero);
}

C2D_INLINE c2d_f4 c2d_gaps_length(c2d_f4 x, c2d_f4 y) {
    return c2d_f4_sqrt(c2d_f4_add(c2d_f4_mul(x, x), c2d_f4_mul(y, y)));
}

/* For a probe at rest: spans from the ranks that gaps from its core stand for, to the bound. */
C2D_INLINE c2d_spans c2d_spans_beyond(const c2d_query_volume *volume, c2d_f4 gaps) {
    c2d_f4 distances = c2d_f4_sub(c2d_f4_mul(gaps, c2d_f4_splat((float)volume->to_world)),
                                  c2d_f4_splat((float)volume->radius));
    c2d_spans wanted = c2d_spans_wanted(volume);
    return (c2d_spans){c2d_f4_max(distances, wanted.least), wanted.most};
}

#endif
