/* A search of one shape in an order of the caller's own. */
#ifndef C2D_COLLIDE_TRAVERSAL_RANKED_PARTS_H
#define C2D_COLLIDE_TRAVERSAL_RANKED_PARTS_H

#include "collide/traversal/parts.h"

/* Given a rectangle that holds several parts, returns at most the rank of any of them. */
typedef double c2d_rank_fn(c2d_search *search, const c2d_part *bounds);

/* Offers the parts roughly by rising rank, and passes over rectangles whose rank is more than the
 * scope's margin. The search has no motion. With a probe, no rank is less than the distance from
 * it. False if the visitor stopped it. */
bool c2d_visit_ranked_parts(const c2d_shape *shape, const c2d_pose *pose, c2d_rank_fn *rank,
                            c2d_search *search);

#endif
