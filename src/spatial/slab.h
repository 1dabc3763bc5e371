/* A slab: the band between two parallel lines. It bounds a long, slanted shape far more closely
 * than a box does. */
#ifndef C2D_SPATIAL_SLAB_H
#define C2D_SPATIAL_SLAB_H

#include "base/simd.h"
#include "spatial/box.h"

/* The points p with |normal . p - offset| <= half_width + 2^-22 (|p.x| + |p.y|). The last term lets
 * a rounded normal serve for an infinite line. Neither part of the normal exceeds 1. Zeroed, a slab
 * is the whole plane. */
typedef struct c2d_slab {
    c2d_vec2 normal;
    float offset, half_width;
} c2d_slab;

/* The tests below work on twice a box's centre and half size. The two sides of their comparison
 * take under eight roundings of 2^-24 of the box's coordinates, besides the four in the definition,
 * and whoever makes a slab adds 2^-21 of its offset and width to the width. */
#define C2D_SLAB_ROUNDING 0x1p-20F

/* False only if the box and the slab share no point. */
C2D_INLINE bool c2d_slab_meets_box(c2d_slab slab, c2d_box box) {
    c2d_vec2 sum = {box.max.x + box.min.x, box.max.y + box.min.y};
    c2d_vec2 size = {box.max.x - box.min.x, box.max.y - box.min.y};
    float reach = (fabsf(slab.normal.x) + C2D_SLAB_ROUNDING) * size.x +
                  (fabsf(slab.normal.y) + C2D_SLAB_ROUNDING) * size.y +
                  (C2D_SLAB_ROUNDING * (fabsf(sum.x) + fabsf(sum.y)) + 2 * slab.half_width);
    return fabsf(slab.normal.x * sum.x + slab.normal.y * sum.y - 2 * slab.offset) <= reach;
}

/* False only if A shares no point with the part of B that is in a box. A's normal is split into a
 * multiple of B's, along which B's width bounds the points, and a rest, along which the box does.
 * The slack covers both slabs' allowances and the rounding here. */
C2D_INLINE bool c2d_slabs_meet_in_box(c2d_slab a, c2d_slab b, c2d_box box) {
    float share = a.normal.x * b.normal.x + a.normal.y * b.normal.y;
    float width = a.half_width + fabsf(share) * b.half_width;
    float magnitude = c2d_maxf(box.max.x, -box.min.x) + c2d_maxf(box.max.y, -box.min.y);
    float slack = 2 * C2D_SLAB_ROUNDING * (magnitude + width + fabsf(a.offset) + fabsf(b.offset));
    c2d_vec2 rest = {a.normal.x - share * b.normal.x, a.normal.y - share * b.normal.y};
    return c2d_slab_meets_box((c2d_slab){rest, a.offset - share * b.offset, width + slack}, box);
}

/* c2d_slab_meets_box() for eight boxes, with a bit for each. */
C2D_INLINE uint32_t c2d_slab_meets_boxes(c2d_slab slab, c2d_f8 min_x, c2d_f8 min_y, c2d_f8 max_x,
                                         c2d_f8 max_y) {
    c2d_f8 rounding = c2d_f8_splat(C2D_SLAB_ROUNDING);
    c2d_f8 normal_x = c2d_f8_splat(slab.normal.x);
    c2d_f8 normal_y = c2d_f8_splat(slab.normal.y);
    c2d_f8 sum_x = c2d_f8_add(max_x, min_x);
    c2d_f8 sum_y = c2d_f8_add(max_y, min_y);
    c2d_f8 reach = c2d_f8_dot(c2d_f8_add(c2d_f8_abs(normal_x), rounding),
                              c2d_f8_add(c2d_f8_abs(normal_y), rounding), c2d_f8_sub(max_x, min_x),
                              c2d_f8_sub(max_y, min_y));
    c2d_f8 slack = c2d_f8_mul(rounding, c2d_f8_add(c2d_f8_abs(sum_x), c2d_f8_abs(sum_y)));
    reach = c2d_f8_add(reach, c2d_f8_add(slack, c2d_f8_splat(2 * slab.half_width)));
    c2d_f8 away =
        c2d_f8_sub(c2d_f8_dot(normal_x, normal_y, sum_x, sum_y), c2d_f8_splat(2 * slab.offset));
    return c2d_f8_bits(c2d_f8_at_most(c2d_f8_abs(away), reach));
}

#endif
