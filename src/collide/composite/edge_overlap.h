/* Whether an outline meets a convex shape or another outline, from their edges. */
#ifndef C2D_COLLIDE_COMPOSITE_EDGE_OVERLAP_H
#define C2D_COLLIDE_COMPOSITE_EDGE_OVERLAP_H

#include "collide/composite/sorted_pair.h"

/* What is known for sure about two shapes. */
typedef enum c2d_finding {
    C2D_FOUND_NOTHING,
    C2D_FOUND_APART,
    C2D_FOUND_OVERLAP, /* they touch at least */
    C2D_FOUND_PENETRATION
} c2d_finding;

/* Neither shape is a compound. The search stops at an overlap unless `penetrating`. */
c2d_finding c2d_relate_by_edges(const c2d_sorted_pair *pair, bool penetrating);

#endif
