/* Where a point lies in a concave polygon. */
#ifndef C2D_COLLIDE_POINT_H
#define C2D_COLLIDE_POINT_H

#include "shape/composite.h"

/* Inside is the interior of the whole: seams, and edges with solid on both sides, belong to it. */
typedef enum c2d_location { C2D_OUTSIDE, C2D_ON_BOUNDARY, C2D_INSIDE } c2d_location;

/* Exact. The polygon's tag is C2D_TAG_CONCAVE, and the poses are canonical. */
c2d_location c2d_polygon_locate(const c2d_shape *polygon, const c2d_pose *pose, c2d_vec2 point,
                                const c2d_pose *point_pose);

#endif
