/* Single points of a shape's boundary, within rounding: where two parts' boundaries meet, and
 * whether another part hides such a point.
 *
 * A part is taken as its C-space obstacle for a point, the anchor, from which offsets are measured.
 */
#ifndef C2D_COLLIDE_SEAMS_BOUNDARY_POINTS_H
#define C2D_COLLIDE_SEAMS_BOUNDARY_POINTS_H

#include "collide/general/posed_shape.h"
#include "collide/penetration/cspace.h"

/* Returns false to stop, and then so does the function that called it. */
typedef bool (*c2d_point_visitor)(void *context, c2d_dvec point);

/* Visits the ends of a part's sides and arcs, moved inward by `inset`. A point visits itself. */
bool c2d_visit_corners(const c2d_cspace_obstacle *part, double inset, c2d_point_visitor visit,
                       void *context);

/* Visits where sides and arcs cross or are tangent away from their ends, with those of `b` moved
 * inward by `inset`. At most one part is a line. */
bool c2d_visit_intersections(const c2d_cspace_obstacle *a, const c2d_cspace_obstacle *b,
                             double inset, c2d_point_visitor visit, void *context);

/* A place measured from an anchor, and known to within a tolerance. */
typedef struct c2d_anchored_point {
    const c2d_part *anchor;
    c2d_dvec offset;
    double tolerance;
} c2d_anchored_point;

/* Whether an anchored point is on a shape's boundary, and not inside it or on a seam. If so,
 * `around` holds the tangent cones of the parts that meet there. */
bool c2d_is_on_boundary(const c2d_posed_shape *shape, const c2d_anchored_point *anchored,
                        c2d_cone_union *around);

/* Whether a shape's boundary has the outward unit `normal` at a point of the world, which is known
 * to within `tolerance`. */
bool c2d_boundary_has_normal(const c2d_posed_shape *shape, c2d_dvec point, double tolerance,
                             c2d_dvec normal);

#endif
