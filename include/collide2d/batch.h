/** @file
 * Batches: one shape against arrays of points, circles, rects or moving circles, with no world.
 *
 * Element i is made of entry i of each array, in world coordinates. Each call lists, in rising
 * order, up to @p capacity indices of the elements that hit the shape, and returns how many hit.
 * The answers are exactly those of c2d_overlap() and c2d_sweep(), so touching counts.
 *
 * The shape may be of any kind. Arrays need no special alignment or padding, and may be NULL if
 * @p count is 0. No call allocates or keeps a pointer. Each fails with 0, and leaves @p hits as it
 * was, on a NULL shape or array, a bad pose, a @p count past ::C2D_MAX_BATCH, a negative radius, or
 * a number that is not finite or is beyond ::C2D_MAX_COORDINATE; the message names the entry.
 */
#ifndef C2D_BATCH_H
#define C2D_BATCH_H

#include <collide2d/shape.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Limits on batches. */
enum c2d_batch_limit {
    C2D_MAX_BATCH = 1073741824 /**< Most elements in one call. */
};

/** Lists the points that lie in @p shape.
 * @fails As every batch does.
 * @threads Any. */
C2D_API size_t c2d_batch_points(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                                const float *y, size_t count, uint32_t *hits, size_t capacity);

/** Lists the circles, centred on (x, y), that overlap @p shape.
 * @fails As every batch does.
 * @threads Any. */
C2D_API size_t c2d_batch_circles(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                                 const float *y, const float *radius, size_t count, uint32_t *hits,
                                 size_t capacity);

/** Lists the rects that overlap @p shape. Their corners are those of c2d_rect_new().
 * @fails As every batch does, and if a sum x + w or y + h is out of range.
 * @threads Any. */
C2D_API size_t c2d_batch_rects(const c2d_shape *shape, const c2d_pose *pose, const float *x,
                               const float *y, const float *w, const float *h, size_t count,
                               uint32_t *hits, size_t capacity);

/** Lists the circles that touch @p shape at any moment as they move from (x, y) by (dx, dy).
 * @fails As every batch does.
 * @threads Any. */
C2D_API size_t c2d_batch_moving_circles(const c2d_shape *shape, const c2d_pose *pose,
                                        const float *x, const float *y, const float *radius,
                                        const float *dx, const float *dy, size_t count,
                                        uint32_t *hits, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
