/* Making polygons from points that are known to be in range. Each call reports against `function`.
 */
#ifndef C2D_SHAPE_POLYGON_POLYGON_H
#define C2D_SHAPE_POLYGON_POLYGON_H

#include "shape/shape.h"

c2d_shape *c2d_make_polygon(const char *function, const c2d_input_points *given);

/* For one ring. Returns false, and reports nothing, if it is not convex. Otherwise `shape` is the
 * outcome, which is NULL if memory ran out. */
bool c2d_try_convex_polygon(const char *function, const c2d_input_points *given, float radius,
                            c2d_shape **shape);

/* The polygon whose points are the corners of the hull, counterclockwise. */
c2d_shape *c2d_make_hull(const char *function, const c2d_vec2 *points, uint32_t count,
                         float radius);

/* If a ring goes once around a convex polygon, or lies on one line, writes its core by c2d_part's
 * rules to `core`, which has room for `count` points, and returns the core's size. Otherwise 0. */
uint32_t c2d_convex_core(const c2d_vec2 *points, uint32_t count, c2d_vec2 *core);

#endif
