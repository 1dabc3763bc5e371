/** @file
 * Overlap tests on plain numbers, for code that keeps its own structs.
 *
 * They give exactly the answers of c2d_overlap() on the same shapes, so touching counts. A circle
 * is its centre and radius. A rect has corners (x, y) and the float sums (x + w, y + h), and its
 * sizes may be negative. Each test fails with false on a number that is not finite or is beyond
 * ::C2D_MAX_COORDINATE, and on a negative radius.
 */
#ifndef C2D_PLAIN_H
#define C2D_PLAIN_H

#include <collide2d/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Tells whether two points overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_point_point(float ax, float ay, float bx, float by);

/** Tells whether a point and a segment overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_point_segment(float ax, float ay, float bx1, float by1, float bx2,
                                       float by2);

/** Tells whether a point and a circle overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_point_circle(float ax, float ay, float bx, float by, float br);

/** Tells whether a point and a rect overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_point_rect(float ax, float ay, float bx, float by, float bw, float bh);

/** Tells whether two segments overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_segment_segment(float ax1, float ay1, float ax2, float ay2, float bx1,
                                         float by1, float bx2, float by2);

/** Tells whether a segment and a circle overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_segment_circle(float ax1, float ay1, float ax2, float ay2, float bx,
                                        float by, float br);

/** Tells whether a segment and a rect overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_segment_rect(float ax1, float ay1, float ax2, float ay2, float bx,
                                      float by, float bw, float bh);

/** Tells whether two circles overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_circle_circle(float ax, float ay, float ar, float bx, float by, float br);

/** Tells whether a circle and a rect overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_circle_rect(float ax, float ay, float ar, float bx, float by, float bw,
                                     float bh);

/** Tells whether two rects overlap.
 * @fails On a bad number.
 * @threads Any. */
C2D_API bool c2d_overlap_rect_rect(float ax, float ay, float aw, float ah, float bx, float by,
                                   float bw, float bh);

#ifdef __cplusplus
}
#endif

#endif
