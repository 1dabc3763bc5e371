/* A tile map as seen from outside: the exposed sides of its full cells, and its other tiles. */
#ifndef C2D_COLLIDE_TRAVERSAL_TILE_OUTLINE_H
#define C2D_COLLIDE_TRAVERSAL_TILE_OUTLINE_H

#include "collide/traversal/parts.h"

/* A straight run of exposed sides, which has the cells on its left. The points last for the call.
 */
typedef void (*c2d_side_visitor)(c2d_search *search, c2d_exact_point from, c2d_exact_point to);

/* Covers all that the search's filter sees of a map within its margin of `centre`, and some more.
 * Full cells give runs of sides, and the other tiles go to the search's own visitor as parts. Empty
 * and buried cells are passed over 56 at a time. Returns false if that visitor stopped it. */
bool c2d_visit_tile_outline(const c2d_shape *shape, const c2d_pose *pose, c2d_vec2 centre,
                            c2d_search *search, c2d_side_visitor visit_side);

#endif
