/* Writing the public results of convex shapes, which have no parts to name. */
#ifndef C2D_CONVEX_FILTER_RESULT_H
#define C2D_CONVEX_FILTER_RESULT_H

#include "convex/filter/view.h"

#include <string.h>

/* Sets part_a, part_b, subpart_a and subpart_b, which lie together at `offset`, to none. */
C2D_INLINE void c2d_name_nothing(void *result, size_t offset) {
    memset((char *)result + offset, 0xFF, 4 * sizeof(uint32_t));
}

/* Adding zero turns -0 into 0. */
C2D_INLINE c2d_vec2 c2d_tidy(c2d_vec2 v) { return (c2d_vec2){v.x + 0.0F, v.y + 0.0F}; }
C2D_INLINE c2d_vec2 c2d_scalef(c2d_vec2 v, float k) { return (c2d_vec2){v.x * k, v.y * k}; }

C2D_INLINE void c2d_write_contact(c2d_contact *out, c2d_vec2 normal, float depth, bool two_points,
                                  c2d_vec2 first, c2d_vec2 second) {
    out->normal = c2d_tidy(normal);
    out->depth = depth;
    out->point_count = 1U + two_points;
    out->points[0] = first;
    out->points[1] = second;
    c2d_name_nothing(out, offsetof(c2d_contact, part_a));
}

C2D_INLINE void c2d_write_nearest(c2d_nearest *out, c2d_vec2 point_a, c2d_vec2 point_b) {
    out->point_a = point_a;
    out->point_b = point_b;
    c2d_name_nothing(out, offsetof(c2d_nearest, part_a));
}

C2D_INLINE void c2d_write_hit(c2d_hit *out, float fraction, c2d_vec2 point, c2d_vec2 normal,
                              bool started) {
    out->fraction = fraction;
    out->point = point;
    out->normal = c2d_tidy(normal);
    c2d_name_nothing(out, offsetof(c2d_hit, part_a));
    out->started_overlapping = started;
}

/* Where to write a result that is only wanted if `wanted`. A branch on a hit is mispredicted half
 * the time, which costs more than writing a miss to scratch. */
C2D_INLINE void *c2d_target(bool wanted, void *out, void *scratch) {
    void *targets[2] = {scratch, out};
    return targets[wanted];
}

#endif
