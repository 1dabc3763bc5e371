/* Where a point lies in a polygon that is not convex, by the crossings of a ray. */
#ifndef C2D_SHAPE_POLYGON_LOCATE_H
#define C2D_SHAPE_POLYGON_LOCATE_H

#include "shape/composite.h"

/* Inside is the interior of the whole: seams, and edges with solid on both sides, belong to it. */
typedef enum c2d_location { C2D_OUTSIDE, C2D_ON_BOUNDARY, C2D_INSIDE } c2d_location;

/* Indexes the sides of the pieces that are not seams, in one block, or reports and gives NULL. */
void *c2d_locator_new(const char *function, const c2d_pieces *pieces);

/* Exact. The polygon is of kind C2D_KIND_POLYGON and not convex, and the poses are canonical. */
c2d_location c2d_polygon_locate(const c2d_shape *polygon, const c2d_pose *pose, c2d_vec2 point,
                                const c2d_pose *point_pose);

#endif
