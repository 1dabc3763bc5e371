/* Where a convex core touches the sides of its bounds, which are numbered as c2d_box's fields. */
#ifndef C2D_CONVEX_FACE_H
#define C2D_CONVEX_FACE_H

#include "base/simd.h"
#include "convex/convex_data.h"

/* Reads the vertices two at a time, and so needs two. */
C2D_INLINE c2d_face c2d_scan_for_face(const c2d_convex *convex, uint32_t side) {
    const c2d_vec2 *points = c2d_convex_points(convex);
    uint32_t count = c2d_convex_count(convex);
    c2d_f4 corner = c2d_f4_load_pair((const char *)&convex->core + side / 2 * sizeof(c2d_vec2));
    c2d_f4 corners = c2d_f4_low_halves(corner, corner);
    c2d_f4 start = c2d_f4_splat(FLT_MAX);
    c2d_f4 end = c2d_f4_splat(-FLT_MAX);
    for (uint32_t i = 0; i < count; i += 2) {
        c2d_f4 two = c2d_f4_load(points + i - (i + 1 == count));
        /* A coordinate counts where the other one is on its side. The rest become NaN, which the
         * minimum and the maximum pass over. */
        c2d_f4 off_side = c2d_f4_or(c2d_f4_less(two, corners), c2d_f4_less(corners, two));
        two = c2d_f4_or(two, c2d_f4_swap_pairs(off_side));
        start = c2d_f4_min(two, start);
        end = c2d_f4_max(two, end);
    }
    start = c2d_f4_min(start, c2d_f4_swap_halves(start));
    end = c2d_f4_max(end, c2d_f4_swap_halves(end));
    return (c2d_face){c2d_f4_lane(start, 1 - side % 2), c2d_f4_lane(end, 1 - side % 2)};
}

C2D_INLINE c2d_face c2d_convex_face(const c2d_convex *convex, uint32_t side) {
    if (convex->tag == C2D_TAG_RECT || convex->short_count == 1) {
        c2d_f4 box = c2d_f4_load(&convex->core);
        return (c2d_face){c2d_f4_lane(box, 1 - side % 2), c2d_f4_lane(box, 3 - side % 2)};
    }
    const c2d_long_core *long_core = c2d_convex_storage(convex);
    return convex->short_count ? c2d_scan_for_face(convex, side) : long_core->faces[side];
}

#endif
