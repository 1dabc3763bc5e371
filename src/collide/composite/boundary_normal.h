/* Whether a concave polygon's boundary has a normal at a point, from the edges that pass there. */
#ifndef C2D_COLLIDE_COMPOSITE_BOUNDARY_NORMAL_H
#define C2D_COLLIDE_COMPOSITE_BOUNDARY_NORMAL_H

#include "shape/shape.h"

/* Directions further apart than this, in radians, are distinct to the general path too. */
#define C2D_DISTINCT_ANGLE 0x1p-12

typedef enum c2d_exposure { C2D_HIDDEN, C2D_MAYBE_EXPOSED, C2D_EXPOSED } c2d_exposure;

/* A filter for c2d_boundary_has_normal(), which is unsure wherever a tolerance there could decide.
 */
c2d_exposure c2d_polygon_exposure(const c2d_shape *polygon, const c2d_pose *pose, c2d_dvec point,
                                  double tolerance, c2d_dvec normal);

#endif
