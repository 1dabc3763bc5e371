/* Axis-aligned boxes of floats that bound something from outside. */
#ifndef C2D_SPATIAL_BOX_H
#define C2D_SPATIAL_BOX_H

#include "base/vec.h"

C2D_INLINE c2d_box c2d_box_empty(void) {
    return (c2d_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

C2D_INLINE bool c2d_box_is_empty(c2d_box box) { return box.min.x > box.max.x; }

C2D_INLINE c2d_box c2d_box_union(c2d_box a, c2d_box b) {
    return (c2d_box){{c2d_minf(a.min.x, b.min.x), c2d_minf(a.min.y, b.min.y)},
                     {c2d_maxf(a.max.x, b.max.x), c2d_maxf(a.max.y, b.max.y)}};
}

C2D_INLINE c2d_box c2d_box_of_points(const c2d_vec2 *points, uint32_t count) {
    c2d_box box = c2d_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        box = c2d_box_union(box, (c2d_box){points[i], points[i]});
    }
    return box;
}

/* A float at least as great as `value`, and within two steps of it. The value is not -infinity. */
C2D_INLINE float c2d_float_beyond(double value) {
    return (float)(value + (fabs(value) * 0x1p-23 + FLT_MIN));
}

/* A box that holds the one from `low` to `high`. */
C2D_INLINE c2d_box c2d_box_around(c2d_dvec low, c2d_dvec high) {
    return (c2d_box){{-c2d_float_beyond(-low.x), -c2d_float_beyond(-low.y)},
                     {c2d_float_beyond(high.x), c2d_float_beyond(high.y)}};
}

C2D_INLINE float c2d_box_longer_side(c2d_box box) {
    return c2d_maxf(box.max.x - box.min.x, box.max.y - box.min.y);
}

/* At least |x| + |y| of every point in the box. */
C2D_INLINE float c2d_box_magnitude(c2d_box box) {
    return c2d_float_beyond((double)c2d_maxf(-box.min.x, box.max.x) +
                            c2d_maxf(-box.min.y, box.max.y));
}

C2D_INLINE c2d_box c2d_box_intersection(c2d_box a, c2d_box b) {
    return (c2d_box){{c2d_maxf(a.min.x, b.min.x), c2d_maxf(a.min.y, b.min.y)},
                     {c2d_minf(a.max.x, b.max.x), c2d_minf(a.max.y, b.max.y)}};
}

C2D_INLINE c2d_box c2d_box_grown(c2d_box box, float margin) {
    return (c2d_box){{box.min.x - margin, box.min.y - margin},
                     {box.max.x + margin, box.max.y + margin}};
}

C2D_INLINE bool c2d_box_meets(c2d_box a, c2d_box b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

C2D_INLINE bool c2d_box_holds(c2d_box outer, c2d_box inner) {
    return (outer.min.x <= inner.min.x) & (outer.min.y <= inner.min.y) &
           (inner.max.x <= outer.max.x) & (inner.max.y <= outer.max.y);
}

C2D_INLINE c2d_vec2 c2d_box_centre(c2d_box box) {
    return (c2d_vec2){0.5F * (box.min.x + box.max.x), 0.5F * (box.min.y + box.max.y)};
}

#endif
