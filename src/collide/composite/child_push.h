/* The push that parts compounds, where one pair of convex children alone resists it. */
#ifndef C2D_COLLIDE_COMPOSITE_CHILD_PUSH_H
#define C2D_COLLIDE_COMPOSITE_CHILD_PUSH_H

#include "collide/composite/relate.h"

/* Each shape is convex and bounded, or a compound. `is_written` tells whether `out` is now what
 * c2d_collide() gives, and is true only with a penetration. */
c2d_finding c2d_find_child_push(const c2d_operands *pair, c2d_contact *out, bool *is_written);

#endif
