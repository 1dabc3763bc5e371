/* Writing the public results of convex shapes, which have no parts to name. */
#ifndef C2D_COLLIDE_SIMD_RESULT_H
#define C2D_COLLIDE_SIMD_RESULT_H

#include "collide/simd/pair_frame.h"

#include <string.h>

/* Sets part_a, part_b, subpart_a and subpart_b, which lie together at `offset`, to none. */
C2D_INLINE void c2d_clear_part_ids(void *result, size_t offset) {
    memset((char *)result + offset, 0xFF, 4 * sizeof(uint32_t));
}

/* Adding zero turns -0 into 0. */
C2D_INLINE void c2d_write_normal(c2d_vec2 *out, c2d_f4 normal) {
    c2d_f4_store_pair(out, c2d_f4_add(normal, c2d_f4_splat(0)));
}

/* A single vector comes as the first pair of four floats. */
C2D_INLINE void c2d_write_contact(c2d_contact *out, c2d_f4 normal, float depth, bool two_points,
                                  c2d_f4 points) {
    c2d_write_normal(&out->normal, normal);
    out->depth = depth;
    out->point_count = 1U + two_points;
    c2d_f4_store(out->points, points);
    c2d_clear_part_ids(out, offsetof(c2d_contact, part_a));
}

C2D_INLINE void c2d_write_nearest(c2d_nearest *out, c2d_f4 points) {
    c2d_f4_store(out, points);
    c2d_clear_part_ids(out, offsetof(c2d_nearest, part_a));
}

C2D_INLINE void c2d_write_hit(c2d_hit *out, float fraction, c2d_f4 point, c2d_f4 normal,
                              bool started) {
    out->fraction = fraction;
    c2d_f4_store_pair(&out->point, point);
    c2d_write_normal(&out->normal, normal);
    c2d_clear_part_ids(out, offsetof(c2d_hit, part_a));
    out->started_overlapping = started;
}

/* Where to write a result that is only wanted if `wanted`. A branch on a hit is mispredicted half
 * the time, which costs more than writing a miss to scratch. */
C2D_INLINE void *c2d_result_or_scratch(bool wanted, void *out, void *scratch) {
    void *targets[2] = {scratch, out};
    return targets[wanted];
}

#endif
